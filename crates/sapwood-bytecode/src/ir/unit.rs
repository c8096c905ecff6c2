//! Everything that code generation knows about one code object.

use std::ops::Deref;

use super::Sequence;
use crate::object::{Const, Index, Name};

/// A module, class body, function or other scope, ready for [`Backend::finish`](crate::Backend::finish).
///
/// Keep finished units and [`Unit::clear`] them for the next scope: their buffers are then allocated only once.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// `co_name`
    pub name: Name,
    /// `co_qualname`
    pub qualname: Name,
    /// `co_firstlineno`
    pub first_line: i32,
    /// `co_flags`: see [`flags`](super::operand::flags).
    pub flags: u32,
    /// The number of parameters before `/`.
    pub positional_only: u32,
    /// The number of parameters between `/` and `*`.
    pub positional_or_keyword: u32,
    /// The number of parameters after `*`, without `**kwargs`.
    pub keyword_only: u32,
    /// How many of `locals` have a value on entry: every parameter.
    pub parameters: u32,
    /// The name that the code object shows for its first parameter, if not the one in `locals`.
    pub first_parameter_alias: Option<Name>,
    /// The instructions. The last must not fall off the end.
    pub code: Sequence,
    /// What `LOAD_CONST` indexes. Small integers go here too; the flow graph makes `LOAD_SMALL_INT`.
    pub consts: Table<Const>,
    /// `co_names`
    pub names: Table<Name>,
    /// What `LOAD_FAST` indexes: the parameters, then other variables in order of first use.
    pub locals: Table<Name>,
    /// What `LOAD_DEREF`, `LOAD_CLOSURE` and `MAKE_CELL` index.
    pub cells: Table<Name>,
    /// The free variables. Instructions index them from `cells.len()` on.
    pub frees: Table<Name>,
    /// Those of `locals` that belong to an inlined comprehension in a module or class, which `locals()` hides.
    pub hidden: Table<Name>,
}

impl Unit {
    /// Empties the unit and keeps its memory.
    pub fn clear(&mut self) {
        (self.flags, self.parameters, self.first_parameter_alias) = (0, 0, None);
        (self.positional_only, self.positional_or_keyword, self.keyword_only) = (0, 0, 0);
        self.code.clear();
        self.consts.clear();
        for table in [&mut self.names, &mut self.locals, &mut self.cells, &mut self.frees, &mut self.hidden] {
            table.clear();
        }
    }
}

/// Distinct items, numbered in order of arrival. It reads as a slice.
#[derive(Clone, Debug)]
pub struct Table<T> {
    items: Vec<T>,
    index: Index,
}

impl<T: Copy + Into<Const>> Table<T> {
    /// The index of `item`, which is added if it is new.
    #[inline]
    pub fn add(&mut self, item: T) -> u32 {
        self.index_of(item).unwrap_or_else(|| {
            let index = self.items.len() as u32;
            self.items.push(item);
            self.index.add(Self::hash(item), index);
            index
        })
    }

    /// The index of `item`, if it is there.
    #[inline(always)]
    pub fn index_of(&self, item: T) -> Option<u32> {
        self.index.find(Self::hash(item), |_| true)
    }

    /// Takes the items out, into `items`.
    pub(crate) fn drain_into(&mut self, items: &mut Vec<T>) {
        std::mem::swap(&mut self.items, items);
        self.clear();
    }

    /// Empties the table and keeps its memory.
    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
        self.index.clear(0);
    }

    /// The factor is odd, so no two items have the same hash.
    #[inline(always)]
    fn hash(item: T) -> u32 {
        (item.into().index() as u32).wrapping_mul(0x9e37_79b9)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { items: Vec::new(), index: Index::default() }
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}
