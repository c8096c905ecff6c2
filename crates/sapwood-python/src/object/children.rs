use pyo3::prelude::*;
use pyo3::types::PyList;

use super::NodeObject;
use crate::raw;

/// The children of a node, each read when its turn comes, so that changes made meanwhile count as they do in Python.
pub struct Children<'py> {
    /// Their parent.
    pub node: NodeObject<'py>,
    /// The list field that is being gone through.
    pub list: Option<Bound<'py, PyList>>,
    /// What comes next.
    pub place: Place,
}

/// How far [`Children`] has got.
#[derive(Clone, Copy, Default)]
pub struct Place {
    field: usize,
    item: usize,
}

impl<'py> NodeObject<'py> {
    /// The children, as `ast.iter_child_nodes` gives them.
    #[inline(always)]
    pub fn children(self) -> Children<'py> {
        Children { node: self, list: None, place: Place::default() }
    }

    /// The same children, for a caller that changes nothing on the way.
    #[inline(always)]
    pub fn for_each_child(&self, mut visit: impl FnMut(Bound<'py, PyAny>)) -> PyResult<()> {
        for field in &self.class.fields {
            let Some(value) = self.get(field)? else { continue };
            if let Some(list) = raw::as_list(&value) {
                (0..)
                    .map_while(|index| raw::member_at(list, index))
                    .filter(|item| self.host.is_node(item))
                    .for_each(&mut visit);
            } else if self.host.is_node(&value) {
                visit(value);
            }
        }
        Ok(())
    }
}

impl<'py> Children<'py> {
    /// The next child.
    #[inline(always)]
    pub fn next(&mut self) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            let candidate = match self.list.as_ref().and_then(|list| raw::member_at(list, self.place.item)) {
                Some(member) => {
                    self.place.item += 1;
                    member
                }
                None => {
                    self.list = None;
                    let Some(field) = self.node.class.fields.get(self.place.field) else { return Ok(None) };
                    self.place = Place { field: self.place.field + 1, item: 0 };
                    let Some(value) = self.node.get(field)? else { continue };
                    if let Some(list) = raw::as_list(&value) {
                        self.list = Some(list.clone());
                    }
                    value
                }
            };
            if self.node.host.is_node(&candidate) {
                return Ok(Some(candidate));
            }
        }
    }
}
