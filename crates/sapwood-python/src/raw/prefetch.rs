//! Asking for memory before it is needed. A node is spread over four or five allocations, so going through a large tree
//! is mostly waiting for them. Nothing here changes any result.

use pyo3::ffi::{self, PyObject};
use pyo3::prelude::*;
use pyo3::types::PyList;

use super::dict::{Entries, dict_pointer};

const LINE: isize = 64;

/// For going depth first, the order in which parsers allocate: fetches what lies a few nodes from `node`. Fresh memory
/// is handed out upwards and reused memory often downwards.
#[inline(always)]
pub fn fetch_successors(node: &Bound<'_, PyAny>) {
    // SAFETY: the node is live, and so is its dictionary.
    unsafe {
        if let Some(dict) = dict_pointer(node.as_ptr()) {
            for way in [-1, 1] {
                fetch(node.as_ptr(), way * 24 * LINE, 6);
                fetch(own_table(dict), way * 32 * LINE, 6);
            }
        }
    }
}

/// For going through a list: every few members, fetches the tables of the next few together. A table is made after all
/// that is below its node, so [`fetch_successors`] misses those of large nodes.
#[inline(always)]
pub fn fetch_members(list: &Bound<'_, PyList>, index: usize) {
    const FEW: usize = 8;
    if index.is_multiple_of(FEW) && index + 1 < list.len() {
        for at in index..list.len().min(index + FEW) {
            // SAFETY: the index is in range, and a live list's members and their dictionaries are live.
            unsafe {
                if let Some(dict) = dict_pointer(ffi::PyList_GET_ITEM(list.as_ptr(), at as isize)) {
                    fetch(own_table(dict), 0, 3);
                }
            }
        }
    }
}

/// For reading a node's first `count` attributes: fetches the table of each that is a node, and the members of each list.
#[inline(always)]
pub fn fetch_fields(node: &Bound<'_, PyAny>, count: usize) {
    // SAFETY: no Python code runs, so the node's values and their dictionaries stay live.
    unsafe {
        let Some(entries) = dict_pointer(node.as_ptr()).map(|dict| Entries::of(dict)) else { return };
        for value in (0..count.min(entries.len)).map(|at| entries.value(at)).filter(|value| !value.is_null()) {
            if let Some(dict) = dict_pointer(value) {
                fetch(own_table(dict), 0, 3);
            } else if ffi::PyList_CheckExact(value) != 0 {
                fetch((*value.cast::<ffi::PyListObject>()).ob_item, 0, 1);
            }
        }
    }
}

/// The most nodes that [`fetch_children`] takes.
pub const BATCH: usize = 64;

/// For going by levels: fetches all that finding the children of `nodes` will read, one step for all of them at a time.
pub fn fetch_children<'a>(_: Python<'_>, nodes: impl Iterator<Item = &'a Py<PyAny>>) {
    let (mut dicts, mut values) = (Pointers::<BATCH>::new(), Pointers::<{ 4 * BATCH }>::new());
    let mut lists = Pointers::<{ 2 * BATCH }>::new();
    // SAFETY: the GIL is held and no Python code runs, so all that the live nodes lead to stays as it is.
    unsafe {
        for node in nodes.take(BATCH) {
            let dict = dict_pointer(node.as_ptr());
            dicts.push_if(dict.is_some(), dict.unwrap_or(node.as_ptr()));
        }
        dicts.all().for_each(|dict| fetch(dict, 0, 1));
        dicts.all().for_each(|dict| fetch(own_table(dict), 0, 3));
        for entries in dicts.all().map(|dict| Entries::of(dict)) {
            for position in 0..entries.len.min(4) {
                let value = entries.value(position);
                fetch(value, 0, 1);
                values.push_if(!value.is_null(), value);
            }
        }
        values.all().for_each(|value| lists.push_if(ffi::PyList_CheckExact(value) != 0, value));
        let members = |list: *mut PyObject| (*list.cast::<ffi::PyListObject>()).ob_item;
        lists.all().for_each(|list| fetch(members(list), 0, 1));
        for list in lists.all() {
            (0..ffi::PyList_GET_SIZE(list).min(16)).for_each(|index| fetch(*members(list).offset(index), 0, 1));
        }
    }
}

/// Where the values of `dict` are.
#[inline(always)]
unsafe fn own_table(dict: *mut PyObject) -> *const u8 {
    // SAFETY: the caller gives a live dictionary.
    let dict = unsafe { &*dict.cast::<ffi::PyDictObject>() };
    if dict.ma_values.is_null() { dict.ma_keys.cast() } else { dict.ma_values.cast() }
}

/// A list on the stack that forgets what it has no room for.
struct Pointers<const N: usize> {
    items: [*mut PyObject; N],
    len: usize,
}

impl<const N: usize> Pointers<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { items: [std::ptr::null_mut(); N], len: 0 }
    }

    /// Without a branch, which could not be predicted.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, item: *mut PyObject) {
        if let Some(place) = self.items.get_mut(self.len) {
            *place = item;
            self.len += usize::from(wanted);
        }
    }

    #[inline(always)]
    fn all(&self) -> impl Iterator<Item = *mut PyObject> {
        self.items[..self.len].iter().copied()
    }
}

/// Fetches `lines` cache lines from `offset` bytes past `start`. Any address will do.
#[inline(always)]
fn fetch<T>(start: *const T, offset: isize, lines: isize) {
    for address in (0..lines).map(|line| start.cast::<i8>().wrapping_offset(offset + line * LINE)) {
        // SAFETY: a prefetch never faults, and has no effect but on the cache.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
        }
        // SAFETY: as above.
        #[cfg(target_arch = "aarch64")]
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
        }
        let _ = address;
    }
}
