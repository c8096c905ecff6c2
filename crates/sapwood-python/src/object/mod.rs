//! Reading the host's node objects in place.
//!
//! The answers are those of `getattr`. They come straight from a node's dictionary when its class cannot interfere.

mod children;
mod class;
mod depth;

use std::rc::Rc;

use pyo3::intern;
use pyo3::prelude::*;

pub use children::{Children, Place};
pub use class::{Class, Member};
pub use depth::Depth;

use crate::host::Host;
use crate::raw;

/// A node, with what is known of its class.
#[derive(Clone)]
pub struct NodeObject<'py> {
    /// The node itself.
    pub object: Bound<'py, PyAny>,
    /// Its fields and attributes.
    pub class: Rc<Class>,
    host: &'static Host,
}

impl<'py> NodeObject<'py> {
    /// Looks at `object`, which need only have `_fields`.
    #[inline(always)]
    pub fn new(host: &'static Host, object: Bound<'py, PyAny>) -> PyResult<Self> {
        raw::fetch_successors(&object);
        Self::alone(host, object)
    }

    /// The same, for a caller that does not go depth first.
    #[inline(always)]
    pub fn alone(host: &'static Host, object: Bound<'py, PyAny>) -> PyResult<Self> {
        let class = match Class::of(host, &object)? {
            Some(class) if !has_own_members(&object, &class)? => class,
            _ => Class::of_instance(host, &object)?,
        };
        Ok(Self { object, class, host })
    }

    /// The value of a field or attribute, unless it is missing.
    #[inline(always)]
    pub fn get(&self, member: &Member) -> PyResult<Option<Bound<'py, PyAny>>> {
        let expected = raw::attribute_at(&self.object, member.position, &member.name).filter(|_| self.class.is_plain);
        if expected.is_some() { Ok(expected) } else { self.look_up(member) }
    }

    #[cold]
    fn look_up(&self, member: &Member) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.host.attribute(&self.object, member.name.bind(self.object.py()))
    }
}

impl Host {
    /// `isinstance(object, ast.AST)`
    #[inline(always)]
    pub fn is_node(&self, object: &Bound<'_, PyAny>) -> bool {
        raw::is_node(object, &self.base)
    }
}

/// `node._fields += ("parent",)`
#[inline(always)]
fn has_own_members(node: &Bound<'_, PyAny>, class: &Class) -> PyResult<bool> {
    match raw::unusual_dict(node, class.fields.len() + class.attributes.len()) {
        Some(dict) => {
            Ok(dict.contains(intern!(node.py(), "_fields"))? || dict.contains(intern!(node.py(), "_attributes"))?)
        }
        None => Ok(false),
    }
}
