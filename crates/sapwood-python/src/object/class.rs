//! What a class of nodes declares, remembered until the class is changed.

use std::rc::Rc;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};
use rustc_hash::{FxBuildHasher, FxHashMap};
use sapwood_syntax::tree::Kind;

use crate::host::Host;
use crate::raw::{self, GilCell};

/// A standard class of nodes, or one of the user's.
pub struct Class {
    /// `__name__`
    pub name: String,
    /// The name of a visitor's method for it.
    pub method: Py<PyString>,
    /// The standard class that this is, or derives from.
    pub kind: Option<Kind>,
    /// Whether it is that standard class itself.
    pub is_standard: bool,
    /// Whether its fields are those that the host's grammar gives that standard class.
    pub follows_grammar: bool,
    /// `_fields`
    pub fields: Vec<Member>,
    /// `_attributes`
    pub attributes: Vec<Member>,
    /// Whether a member that is in a node's dictionary is what `getattr` would give.
    pub(super) is_plain: bool,
}

/// A field or an attribute.
pub struct Member {
    /// Its name, interned.
    pub name: Py<PyString>,
    /// Its name.
    pub text: String,
    /// Whether the class gives it the default `None`.
    pub is_optional: bool,
    /// Whether `_field_types` declares it a list.
    pub is_list: bool,
    /// Whether `_field_types` declares it an `expr_context`.
    pub is_context: bool,
    /// Where it is in the dictionary of a node that came from a parser.
    pub(super) position: usize,
}

/// By [`raw::class_version`]. `None` stands for a class whose instances must each be asked.
static KNOWN: GilCell<FxHashMap<u32, Option<Rc<Class>>>> = GilCell::new(FxHashMap::with_hasher(FxBuildHasher));

/// A program that keeps making classes should not keep their descriptions for ever.
const MOST_KNOWN: usize = 4096;

impl Class {
    /// The class of `node`, unless its instances may differ from each other.
    #[inline(always)]
    pub fn of(host: &Host, node: &Bound<'_, PyAny>) -> PyResult<Option<Rc<Self>>> {
        let known = KNOWN.get(node.py()).borrow().get(&raw::class_version(node)).cloned();
        known.map_or_else(|| Self::learn(host, node), Ok)
    }

    /// The class as `node` alone has it.
    #[cold]
    pub(super) fn of_instance(host: &Host, node: &Bound<'_, PyAny>) -> PyResult<Rc<Self>> {
        Self::describe(host, &node.get_type(), node).map(Rc::new)
    }

    #[cold]
    fn learn(host: &Host, node: &Bound<'_, PyAny>) -> PyResult<Option<Rc<Self>>> {
        let class = node.get_type();
        let is_uniform = host.is_node(node) && raw::has_plain_lookup(&class);
        let described = is_uniform.then(|| Self::describe(host, &class, &class).ok()).flatten().map(Rc::new);
        // Looking up an attribute has given the class a version, unless the interpreter has run out of them.
        let version = raw::class_version(node);
        if version != 0 {
            let mut known = KNOWN.get(node.py()).borrow_mut();
            if known.len() == MOST_KNOWN {
                known.clear();
            }
            known.insert(version, described.clone());
        }
        Ok(described)
    }

    /// `holder` is the class or instance whose `_fields` count.
    fn describe(host: &Host, class: &Bound<'_, PyType>, holder: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = class.py();
        let fields = Member::all(host, class, &holder.getattr(intern!(py, "_fields"))?, 0)?;
        let attributes = match holder.getattr_opt(intern!(py, "_attributes"))? {
            Some(names) => Member::all(host, class, &names, fields.len())?,
            None => Vec::new(),
        };
        let mut is_plain = raw::has_plain_lookup(class);
        for member in fields.iter().chain(&attributes) {
            // A property comes before the dictionary.
            if let Some(default) = class.getattr_opt(&member.name)? {
                is_plain &= !default.get_type().hasattr(intern!(py, "__get__"))?;
            }
        }
        let standard = |base: &Bound<'_, PyAny>| {
            Kind::ALL.iter().copied().find(|&kind| host.class(py, kind).is_some_and(|class| class.is(base)))
        };
        let name = class.name()?.to_str()?.to_owned();
        let kind = class.mro().iter().find_map(|base| standard(&base));
        let names = fields.iter().map(|field| field.text.as_str());
        Ok(Self {
            follows_grammar: kind.is_some_and(|kind| names.eq(host.field_names(kind))),
            method: PyString::intern(py, &format!("visit_{name}")).unbind(),
            kind,
            is_standard: standard(class).is_some(),
            name,
            fields,
            attributes,
            is_plain,
        })
    }
}

impl Member {
    fn all(host: &Host, class: &Bound<'_, PyType>, names: &Bound<'_, PyAny>, first: usize) -> PyResult<Vec<Self>> {
        (first..).zip(names.try_iter()?).map(|(position, name)| Self::new(host, class, &name?, position)).collect()
    }

    fn new(host: &Host, class: &Bound<'_, PyType>, name: &Bound<'_, PyAny>, position: usize) -> PyResult<Self> {
        let py = class.py();
        let text = name.cast::<PyString>()?.to_str()?.to_owned();
        let declared = class.getattr_opt(intern!(py, "_field_types"))?.and_then(|types| types.get_item(name).ok());
        let origin = declared.as_ref().and_then(|declared| declared.getattr(intern!(py, "__origin__")).ok());
        let context = host.standard(py, "expr_context")?;
        Ok(Self {
            name: PyString::intern(py, &text).unbind(),
            is_optional: class.getattr_opt(&text)?.is_some_and(|default| default.is_none()),
            is_list: origin.is_some_and(|origin| origin.is(py.get_type::<PyList>())),
            is_context: declared.is_some_and(|declared| declared.is(context)),
            text,
            position,
        })
    }
}
