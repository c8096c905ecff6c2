//! `compare`, on the objects themselves.

use std::rc::Rc;

use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::host::Host;
use crate::object::{Depth, Member, NodeObject};
use crate::raw;

/// Whether two trees are the same. Positions count only if `compare_attributes` is true.
#[pyfunction]
#[pyo3(signature = (a, b, /, *, compare_attributes = None), text_signature = "(a, b, /, *, compare_attributes=False)")]
pub fn compare<'py>(
    a: Bound<'py, PyAny>,
    b: Bound<'py, PyAny>,
    compare_attributes: Option<&Bound<'py, PyAny>>,
) -> PyResult<bool> {
    let mut comparison = Comparison {
        host: Host::get(a.py())?,
        attributes: compare_attributes.map_or(Ok(false), Bound::is_truthy)?,
        pending: Vec::with_capacity(32),
    };
    let mut same = comparison.nodes(a, b, Depth::default())?;
    while same && let Some((a, b, depth)) = comparison.pending.pop() {
        same = comparison.values(a, b, depth)?;
    }
    Ok(same)
}

struct Comparison<'py> {
    host: &'static Host,
    attributes: bool,
    /// The next pair is the last.
    pending: Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>, Depth)>,
}

impl<'py> Comparison<'py> {
    /// False if the two differ on this level. Their members are left pending.
    fn values(&mut self, a: Bound<'py, PyAny>, b: Bound<'py, PyAny>, depth: Depth) -> PyResult<bool> {
        if self.host.is_node(&a) {
            return self.nodes(a, b, depth);
        }
        let Some(list) = raw::as_list(&a) else { return Ok(a.get_type_ptr() == b.get_type_ptr() && a.eq(b)?) };
        if list.len() != b.len()? {
            return Ok(false);
        }
        let (depth, first) = (depth.enter_list(list)?, self.pending.len());
        match b.cast::<PyList>() {
            Ok(other) => self.pending.extend(list.iter().zip(other).map(|(a, b)| (a, b, depth))),
            Err(_) => {
                for (a, b) in list.iter().zip(b.try_iter()?) {
                    self.pending.push((a, b?, depth));
                }
            }
        }
        self.pending[first..].reverse();
        Ok(true)
    }

    fn nodes(&mut self, a: Bound<'py, PyAny>, b: Bound<'py, PyAny>, depth: Depth) -> PyResult<bool> {
        if a.get_type_ptr() != b.get_type_ptr() {
            return Ok(false);
        }
        let depth = depth.enter(&a)?;
        let (a, b) = (NodeObject::new(self.host, a)?, NodeObject::new(self.host, b)?);
        let same_names = |x: &[Member], y: &[Member]| {
            Rc::ptr_eq(&a.class, &b.class)
                || x.iter().map(|member| &member.text).eq(y.iter().map(|member| &member.text))
        };
        if !same_names(&a.class.fields, &b.class.fields) {
            return Ok(false);
        }
        for field in a.class.fields.iter().rev() {
            match (a.get(field)?, b.get(field)?) {
                (Some(a), Some(b)) => self.pending.push((a, b, depth)),
                (None, None) => {}
                _ => return Ok(false),
            }
        }
        if self.attributes {
            for attribute in &a.class.attributes {
                match (a.get(attribute)?, b.get(attribute)?) {
                    (Some(a), Some(b)) if !a.ne(&b)? => {}
                    (None, None) => {}
                    _ => return Ok(false),
                }
            }
        }
        Ok(!self.attributes || same_names(&a.class.attributes, &b.class.attributes))
    }
}
