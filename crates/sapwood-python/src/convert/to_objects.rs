//! From a `Tree` to the objects that the host's `ast.parse` would give.

use std::hash::BuildHasher;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};
use rustc_hash::{FxBuildHasher, FxHashMap};
use sapwood_syntax::tree::{ExprId, Field, Kind, Node, Tree};

use super::{POSITIONS, make_value};
use crate::host::Host;
use crate::raw::{Blank, CollectorPause, GilCell, Unfilled};

/// Objects that already exist for some of a tree's f-strings and t-strings.
pub type Substitutes<'py> = FxHashMap<ExprId, Bound<'py, PyAny>>;

/// The object for the root of `tree`, with everything below it.
pub fn make_objects<'py>(py: Python<'py>, tree: &Tree, strings: &Substitutes<'py>) -> PyResult<Bound<'py, PyAny>> {
    static MOULDS: PyOnceLock<Vec<Option<Mould>>> = PyOnceLock::new();
    static ATOMS: GilCell<Atoms> = GilCell::new(Atoms { names: Vec::new(), numbers: Vec::new() });
    let host = Host::get(py)?;
    let moulds = MOULDS.get_or_try_init(py, || Kind::ALL.iter().map(|&kind| Mould::new(py, host, kind)).collect())?;
    // From here on no Python code runs, so no other thread can ask for the atoms.
    let _pause = CollectorPause::new(py);
    let mut maker =
        Maker { py, tree, strings, moulds, atoms: &mut ATOMS.get(py).borrow_mut(), unfilled: Vec::with_capacity(32) };
    let object = maker.start(tree.root().into())?;
    while let Some((node, mould, attributes)) = maker.unfilled.pop() {
        let first_child = maker.unfilled.len();
        maker.fill(node, mould, &attributes)?;
        // Objects made in reading order are quicker to go through later.
        maker.unfilled[first_child..].reverse();
    }
    Ok(object)
}

/// What all nodes of one kind start from.
struct Mould {
    /// Has the host's fields, then the positions if there are any.
    blank: Blank,
    field_count: usize,
    is_located: bool,
    /// All uses of an operator or context are one object.
    shared: Option<Py<PyAny>>,
}

impl Mould {
    fn new(py: Python<'_>, host: &Host, kind: Kind) -> PyResult<Option<Self>> {
        let Some(class) = host.class(py, kind) else { return Ok(None) };
        let mut keys: Vec<_> = host.field_names(kind).collect();
        let (field_count, is_located) = (keys.len(), kind.category().is_located());
        keys.extend(POSITIONS.iter().filter(|_| is_located));
        let shared = keys.is_empty().then(|| class.call0().map(Bound::unbind)).transpose()?;
        Ok(Some(Self { blank: Blank::new(class, &keys)?, field_count, is_located, shared }))
    }
}

struct Maker<'a, 'py> {
    py: Python<'py>,
    tree: &'a Tree,
    strings: &'a Substitutes<'py>,
    moulds: &'static [Option<Mould>],
    atoms: &'a mut Atoms,
    /// Nodes whose objects exist, but are still blank.
    unfilled: Vec<(Node, &'static Mould, Unfilled<'py>)>,
}

impl<'py> Maker<'_, 'py> {
    #[inline]
    fn start(&mut self, node: Node) -> PyResult<Bound<'py, PyAny>> {
        let kind = self.tree.kind(node);
        let Some(mould) = &self.moulds[kind as usize] else {
            return Err(PyValueError::new_err(format!("this version of Python has no ast.{}", kind.name())));
        };
        if let Some(shared) = &mould.shared {
            return Ok(shared.bind(self.py).clone());
        }
        if let (Kind::JoinedStr | Kind::TemplateStr, Node::Expr(id)) = (kind, node)
            && let Some(object) = self.strings.get(&id)
        {
            return Ok(object.clone());
        }
        let (object, attributes) = mould.blank.make(self.py)?;
        self.unfilled.push((node, mould, attributes));
        Ok(object)
    }

    #[inline]
    fn fill(&mut self, node: Node, mould: &Mould, attributes: &Unfilled<'py>) -> PyResult<()> {
        let (mut position, mut failure) = (0, None);
        self.tree.for_each_field(node, |_, field| {
            if position < mould.field_count && !matches!(field, Field::Absent) {
                match self.field(field) {
                    Ok(value) => attributes.set(position, value),
                    Err(error) => failure = Some(error),
                }
            }
            position += 1;
        });
        if let (true, Some(span)) = (mould.is_located, self.tree.span(node)) {
            let at = self.tree.location(span);
            for (position, number) in
                (mould.field_count..).zip([at.start.line, at.start.column, at.end.line, at.end.column])
            {
                attributes.set(position, self.atoms.number(self.py, number)?);
            }
        }
        failure.map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn field(&mut self, field: Field<'_>) -> PyResult<Bound<'py, PyAny>> {
        let Field::List(items) = field else { return self.single(field) };
        Ok(PyList::new(self.py, items.iter(self.tree).map(|item| Made(self.single(item))))?.into_any())
    }

    #[inline(always)]
    fn single(&mut self, field: Field<'_>) -> PyResult<Bound<'py, PyAny>> {
        match field {
            Field::Node(node) => self.start(node),
            Field::Text(text) => Ok(self.atoms.name(self.py, text)),
            Field::Constant(value) => make_value(self.py, value),
            Field::Int(number) => number.into_bound_py_any(self.py),
            Field::Absent => Ok(self.py.None().into_bound(self.py)),
            Field::List(_) => unreachable!("no field is a list of lists"),
        }
    }
}

/// Lets a list be filled straight from an iterator that may fail.
struct Made<'py>(PyResult<Bound<'py, PyAny>>);

impl<'py> IntoPyObject<'py> for Made<'py> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    #[inline(always)]
    fn into_pyobject(self, _: Python<'py>) -> PyResult<Self::Output> {
        self.0
    }
}

/// Names and numbers that nodes share. Both tables are bounded.
struct Atoms {
    /// Recent names by hash. A newcomer replaces the one in its place.
    names: Vec<Option<Py<PyString>>>,
    /// Each number at its own index.
    numbers: Vec<Py<PyAny>>,
}

impl Atoms {
    const NAMES: usize = 1 << 13;
    const NUMBERS: u32 = 1 << 16;

    #[inline]
    fn name<'py>(&mut self, py: Python<'py>, text: &str) -> Bound<'py, PyAny> {
        if self.names.is_empty() {
            self.names.resize_with(Self::NAMES, || None);
        }
        let name = match &mut self.names[FxBuildHasher.hash_one(text) as usize % Self::NAMES] {
            Some(name) if name.to_str(py).is_ok_and(|name| name == text) => name,
            place => place.insert(PyString::intern(py, text).unbind()),
        };
        name.bind(py).clone().into_any()
    }

    #[inline(always)]
    fn number<'py>(&mut self, py: Python<'py>, number: u32) -> PyResult<Bound<'py, PyAny>> {
        if number >= Self::NUMBERS {
            return number.into_bound_py_any(py);
        }
        while self.numbers.len() <= number as usize {
            self.numbers.push(self.numbers.len().into_py_any(py)?);
        }
        Ok(self.numbers[number as usize].bind(py).clone())
    }
}
