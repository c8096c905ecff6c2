//! The few things that PyO3 has no safe way to do, or none fast enough.
//!
//! Invariant: the module declares that it uses the GIL, so whoever holds a `Python` token is the only thread here.
#![allow(unsafe_code)]

mod dict;
mod prefetch;

use std::cell::RefCell;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

pub use dict::{Blank, Unfilled, attribute_at, check_layout, unusual_dict};
pub use prefetch::{BATCH, fetch_children, fetch_fields, fetch_members, fetch_successors};

/// A `RefCell` that threads can share, because the GIL lets one in at a time.
pub struct GilCell<T>(RefCell<T>);

// SAFETY: the contents are reached only with a `Python` token, or dropped with a Python object. The `Rc`s kept here are
// likewise cloned and dropped only by code that holds a token.
unsafe impl<T> Sync for GilCell<T> {}
// SAFETY: as above.
unsafe impl<T> Send for GilCell<T> {}

impl<T> GilCell<T> {
    /// Wraps `value`.
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    /// The cell.
    #[inline(always)]
    pub fn get<'a>(&'a self, _: Python<'a>) -> &'a RefCell<T> {
        &self.0
    }

    /// The cell, for the garbage collector, which holds the GIL but gives no token.
    pub fn get_while_traversing<'a>(&'a self, _: &pyo3::PyVisit<'_>) -> &'a RefCell<T> {
        &self.0
    }
}

/// Keeps the garbage collector off until dropped. It would search a growing tree again and again, and find nothing.
pub struct CollectorPause<'py> {
    was_enabled: bool,
    _py: Python<'py>,
}

impl<'py> CollectorPause<'py> {
    /// No Python code may run during the pause, since it could see the setting.
    pub fn new(py: Python<'py>) -> Self {
        // SAFETY: the GIL is held.
        Self { was_enabled: unsafe { ffi::PyGC_Disable() } != 0, _py: py }
    }
}

impl Drop for CollectorPause<'_> {
    fn drop(&mut self) {
        if self.was_enabled {
            // SAFETY: the GIL is still held.
            unsafe { ffi::PyGC_Enable() };
        }
    }
}

/// A number that only the present state of the class of `object` has ever had, or 0.
#[inline(always)]
pub fn class_version(object: &Bound<'_, PyAny>) -> u32 {
    // SAFETY: a live object has a live type.
    unsafe { (*object.get_type_ptr()).tp_version_tag }
}

/// Whether instances of `class` look up attributes in the ordinary way.
pub fn has_plain_lookup(class: &Bound<'_, PyType>) -> bool {
    static PLAIN: pyo3::sync::PyOnceLock<usize> = pyo3::sync::PyOnceLock::new();
    // SAFETY: both are live types.
    let lookup = |class: *const ffi::PyTypeObject| unsafe { (*class).tp_getattro }.map_or(0, |lookup| lookup as usize);
    lookup(class.as_type_ptr()) == *PLAIN.get_or_init(class.py(), || lookup(&raw const ffi::PyBaseObject_Type))
}

/// Whether `object` is an instance of `base`, which must be `ast.AST`.
#[inline(always)]
pub fn is_node(object: &Bound<'_, PyAny>, base: &Py<PyType>) -> bool {
    let (class, base) = (object.get_type_ptr(), base.as_ptr().cast());
    // SAFETY: both are live types, and one with a dictionary is not `object`, so it has a `tp_base`.
    unsafe {
        (*class).tp_dictoffset > 0 && ((*(*class).tp_base).tp_base == base || ffi::PyType_IsSubtype(class, base) != 0)
    }
}

/// `object` if it is a list. Unlike a cast, this makes no error for what is not.
#[inline(always)]
pub fn as_list<'a, 'py>(object: &'a Bound<'py, PyAny>) -> Option<&'a Bound<'py, PyList>> {
    // SAFETY: the type has just been checked.
    object.is_instance_of::<PyList>().then(|| unsafe { object.cast_unchecked() })
}

/// The member of `list` at `index`, if it is that long.
#[inline(always)]
pub fn member_at<'py>(list: &Bound<'py, PyList>, index: usize) -> Option<Bound<'py, PyAny>> {
    // SAFETY: the index has just been checked, and no other thread runs.
    (index < list.len()).then(|| unsafe { list.get_item_unchecked(index) })
}
