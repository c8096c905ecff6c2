//! The entries of a node's dictionary, read in place. Asking CPython for each field takes several times as long.
//!
//! Invariant: [`Entries`] assumes the layout that CPython 3.11 to 3.15 give a dictionary whose keys are all strings.
//! [`check_layout`] tries it when the module is imported, and the import fails if it does not hold.

use std::ptr::null_mut;

use pyo3::exceptions::PyImportError;
use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

/// The start of a dictionary's table. A hash index follows it, and then the entries.
#[repr(C)]
struct Table {
    references: isize,
    log2_size: u8,
    log2_index_bytes: u8,
    /// 0 if a key may be other than a string. Entries then have a third word.
    kind: u8,
    version: u32,
    usable: isize,
    entry_count: usize,
}

/// Values that are kept apart from shared keys follow a header from Python 3.13 on. Its first byte is their capacity.
const VALUES_HAVE_HEADER: bool = cfg!(Py_3_13);

/// A view of a dictionary, which is good only until any Python code runs.
#[derive(Clone, Copy)]
pub(super) struct Entries {
    /// Each key is followed by its value, unless the keys are shared.
    keys: *const [*mut PyObject; 2],
    values: *mut *mut PyObject,
    stride: usize,
    pub(super) len: usize,
}

impl Entries {
    /// # Safety
    /// `dict` must be a live dictionary.
    #[inline(always)]
    pub(super) unsafe fn of(dict: *mut PyObject) -> Self {
        // SAFETY: by the module's invariant.
        unsafe {
            let dict = dict.cast::<ffi::PyDictObject>();
            let (table, apart) = ((*dict).ma_keys.cast::<Table>(), (*dict).ma_values.cast::<*mut PyObject>());
            let keys = table.add(1).byte_add(1 << (*table).log2_index_bytes).cast::<[*mut PyObject; 2]>();
            let len = if (*table).kind == 0 { 0 } else { (*table).entry_count };
            if apart.is_null() {
                Self { keys, values: keys.cast::<*mut PyObject>().add(1), stride: 2, len }
            } else if VALUES_HAVE_HEADER {
                Self { keys, values: apart.add(1), stride: 1, len: len.min((*apart.cast::<u8>()).into()) }
            } else {
                Self { keys, values: apart, stride: 1, len }
            }
        }
    }

    /// The value of an entry, or null if it was deleted.
    ///
    /// # Safety
    /// The view must still be good, and `position` less than its length.
    #[inline(always)]
    pub(super) unsafe fn value(self, position: usize) -> *mut PyObject {
        // SAFETY: the caller's promise.
        unsafe { *self.values.add(position * self.stride) }
    }

    /// The value of the entry at `position` if its key is `key` itself, or else null.
    ///
    /// # Safety
    /// The view must still be good.
    #[inline(always)]
    unsafe fn value_of(self, position: usize, key: &Py<PyString>) -> *mut PyObject {
        // SAFETY: the position is checked first.
        unsafe {
            let is_there = position < self.len && (*self.keys.add(position))[0] == key.as_ptr();
            if is_there { self.value(position) } else { null_mut() }
        }
    }
}

/// Where `object` keeps its dictionary, if that is at a fixed place, as it is in a node.
///
/// # Safety
/// `object` must be live.
#[inline(always)]
unsafe fn dict_slot(object: *mut PyObject) -> Option<*mut *mut PyObject> {
    // SAFETY: a positive `tp_dictoffset` is the offset of that slot in each instance.
    unsafe {
        let offset = (*ffi::Py_TYPE(object)).tp_dictoffset;
        (offset > 0).then(|| object.byte_offset(offset).cast())
    }
}

/// The dictionary of a node, unless it has never had an attribute.
///
/// # Safety
/// `node` must be live.
#[inline(always)]
pub(super) unsafe fn dict_pointer(node: *mut PyObject) -> Option<*mut PyObject> {
    // SAFETY: the slot holds null or a dictionary.
    unsafe { dict_slot(node).map(|slot| *slot).filter(|dict| !dict.is_null()) }
}

/// The dictionary of a node, if it has any number of attributes but `usual`.
#[inline(always)]
pub fn unusual_dict<'py>(node: &Bound<'py, PyAny>, usual: usize) -> Option<Bound<'py, PyDict>> {
    // SAFETY: the node is live, and so is its dictionary.
    unsafe {
        let dict =
            dict_pointer(node.as_ptr()).filter(|dict| (*dict.cast::<ffi::PyDictObject>()).ma_used as usize != usual)?;
        Some(Bound::from_borrowed_ptr(node.py(), dict).cast_into_unchecked())
    }
}

/// The attribute `key` of `node`, if it is at `position` in the node's dictionary.
#[inline(always)]
pub fn attribute_at<'py>(node: &Bound<'py, PyAny>, position: usize, key: &Py<PyString>) -> Option<Bound<'py, PyAny>> {
    // SAFETY: the node is live, and nothing runs while the view is used.
    unsafe {
        Bound::from_borrowed_ptr_or_opt(node.py(), Entries::of(dict_pointer(node.as_ptr())?).value_of(position, key))
    }
}

/// A node class with a dictionary to copy for each new node, which is much quicker than growing one.
pub struct Blank {
    class: Py<PyType>,
    dict: Py<PyDict>,
    len: usize,
}

/// The attributes of a node that nothing else has seen yet.
pub struct Unfilled<'py>(Bound<'py, PyDict>, usize);

impl Blank {
    /// For nodes of a standard `class`, with each of `keys` set to `None`.
    pub fn new(class: &Bound<'_, PyType>, keys: &[&str]) -> PyResult<Self> {
        Ok(Self { class: class.clone().unbind(), dict: with_shared_keys(class.py(), keys)?.unbind(), len: keys.len() })
    }

    /// A new node, made as `ast.parse` makes one: without `__init__`.
    #[inline(always)]
    pub fn make<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Unfilled<'py>)> {
        let dict = self.dict.bind(py).copy()?;
        // SAFETY: a new node is a header and empty slots, one of which takes over a reference to the dictionary. Before
        // 3.14, a dictionary is unknown to the collector until CPython sees it gain a container, which here it will not.
        unsafe {
            if !cfg!(Py_3_14) && ffi::PyObject_GC_IsTracked(dict.as_ptr()) == 0 {
                ffi::PyObject_GC_Track(dict.as_ptr().cast());
            }
            let node = Bound::from_owned_ptr_or_err(py, ffi::PyType_GenericAlloc(self.class.as_ptr().cast(), 0))?;
            *dict_slot(node.as_ptr()).expect("nodes have dictionaries") = dict.clone().into_ptr();
            Ok((node, Unfilled(dict, self.len)))
        }
    }
}

impl<'py> Unfilled<'py> {
    /// Gives the key at `position` its value. No Python code may have run since the node was made.
    #[inline(always)]
    pub fn set(&self, position: usize, value: Bound<'py, PyAny>) {
        assert!(position < self.1);
        // SAFETY: the dictionary is as the blank was, so this entry has a value, which is swapped for another.
        unsafe {
            let entries = Entries::of(self.0.as_ptr());
            ffi::Py_DECREF(entries.values.add(position * entries.stride).replace(value.into_ptr()));
        }
    }
}

/// The dictionary of an ordinary instance shares its keys with its copies, which makes each copy a third the size.
fn with_shared_keys<'py>(py: Python<'py>, keys: &[&str]) -> PyResult<Bound<'py, PyDict>> {
    let ordinary = py.get_type::<PyType>().call1(("Blank", PyTuple::empty(py), PyDict::new(py)))?;
    let filled = || {
        let instance = ordinary.call0()?;
        keys.iter().try_for_each(|&key| instance.setattr(key, py.None())).map(|()| instance)
    };
    // CPython gives each of a class's first 30 instances less spare room than the last.
    (0..30).try_for_each(|_| filled().map(drop))?;
    filled()?.getattr("__dict__")?.cast_into::<PyDict>()?.copy()
}

/// Refuses an interpreter whose dictionaries are not laid out as expected.
pub fn check_layout(py: Python<'_>) -> PyResult<()> {
    let names = ["left", "op", "right"];
    let keys = names.map(|name| PyString::intern(py, name).unbind());
    for dict in [PyDict::new(py), with_shared_keys(py, &names)?] {
        keys.iter().try_for_each(|key| dict.set_item(key, key))?;
        // SAFETY: only pointers are compared, after the sizes have been found sensible.
        let is_as_expected = unsafe {
            let entries = Entries::of(dict.as_ptr());
            entries.len == keys.len()
                && keys.iter().enumerate().all(|(at, key)| entries.value_of(at, key) == key.as_ptr())
        };
        if !is_as_expected {
            return Err(PyImportError::new_err("Sapwood does not support this build of Python"));
        }
    }
    Ok(())
}
