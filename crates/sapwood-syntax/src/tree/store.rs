//! The small, copyable handles that nodes are made of. Each means something only in the tree that gave it out.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;

use sapwood_source::Span;
use sapwood_value::Value;

use super::Tree;
use super::nodes::{Category, ItemPools, Items, Node};

/// Names a `T` in a tree: read it with `tree[id]`.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline(always)]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// The place in [`Tree::all`], for keeping facts about nodes in a table beside the tree.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Names a list of `T` in a tree: read it with `tree[list]`, which is a slice.
pub struct List<T>(pub(crate) u32, PhantomData<fn() -> T>);

impl<T> List<T> {
    /// The list with no members, in any tree.
    pub const EMPTY: Self = Self(0, PhantomData);

    #[inline(always)]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32, PhantomData)
    }

    /// Whether there are no members.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

/// Derived implementations would ask the same of `T`, which a handle does not hold.
macro_rules! handle_traits {
    ($($Handle:ident),*) => {$(
        impl<T> Clone for $Handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $Handle<T> {}

        impl<T> PartialEq for $Handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T> Eq for $Handle<T> {}

        impl<T> Hash for $Handle<T> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T> fmt::Debug for $Handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($Handle), self.0)
            }
        }
    )*};
}

handle_traits!(Id, List);

/// A run of bytes: of the source where it stands there as it is, or else of a buffer that the tree keeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    start: u32,
    /// The length in the low 30 bits, then `ADDED`; the top bit is always set, which leaves `Option` a niche.
    tagged_len: NonZeroU32,
}

impl Run {
    const ADDED: u32 = 1 << 30;
    const NICHE: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

    #[inline(always)]
    pub(crate) fn in_source(span: Span) -> Self {
        Self { start: span.start, tagged_len: Self::NICHE | span.len() }
    }

    pub(crate) fn added(start: usize, end: usize) -> Self {
        assert!(end - start < Self::ADDED as usize && u32::try_from(end).is_ok(), "text too long for a tree");
        Self { start: start as u32, tagged_len: Self::NICHE | Self::ADDED | (end - start) as u32 }
    }

    #[inline(always)]
    pub(crate) fn is_added(self) -> bool {
        self.tagged_len.get() & Self::ADDED != 0
    }

    #[inline(always)]
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        let start = self.start as usize;
        start..start + (self.tagged_len.get() & (Self::ADDED - 1)) as usize
    }
}

/// An identifier or other text in a tree: read it with `tree[text]`, which is a `str`.
#[derive(Clone, Copy, Debug)]
pub struct Text(pub(crate) Run);

impl Text {
    /// Where the text stands in the source, unless it was normalised, joined from pieces or added later.
    #[inline]
    pub fn source_span(self) -> Option<Span> {
        let range = self.0.range();
        (!self.0.is_added()).then(|| Span::new(range.start as u32, range.end as u32))
    }
}

/// The content of a string or bytes literal: read it with `tree[data]`, which is a byte slice.
#[derive(Clone, Copy, Debug)]
pub struct Data(pub(crate) Run);

/// A number stored without the alignment that would make every expression larger.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub struct Packed<T: Copy>(pub(crate) T);

impl<T: Copy> Packed<T> {
    /// The number.
    #[inline(always)]
    pub fn get(self) -> T {
        self.0
    }
}

/// A constant as a tree stores it. Read it with [`Tree::constant`]; make one with [`Tree::add_constant`].
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Constant {
    None,
    Ellipsis,
    Bool(bool),
    Int(Packed<i64>),
    Float(Packed<f64>),
    Str(Data),
    Bytes(Data),
    /// Anything that the other variants cannot hold: a big integer, a complex number, a folded tuple.
    Other(Id<Value>),
}

/// The `kind` field of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefix {
    /// `None` in Python.
    None,
    /// `'u'` in Python: the literal was written `u"..."`.
    U,
}

/// What follows `!` in a replacement field. The discriminants are the numbers that CPython's tree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i8)]
pub enum Conversion {
    /// Nothing.
    None = -1,
    /// `!s`
    Str = b's' as i8,
    /// `!r`
    Repr = b'r' as i8,
    /// `!a`
    Ascii = b'a' as i8,
}

/// What an [`Id`] can name.
pub trait Stored: Sized {
    #[doc(hidden)]
    fn pool(tree: &Tree) -> &Vec<Self>;
    #[doc(hidden)]
    fn pool_mut(tree: &mut Tree) -> &mut Vec<Self>;
}

/// A type of node that has fields.
pub trait NodeType: Stored {
    /// The type, as a value.
    const CATEGORY: Category;
    /// Forgets the type of `id`.
    fn node(id: Id<Self>) -> Node;
    /// The id of `node`, if it has this type.
    fn id(node: Node) -> Option<Id<Self>>;
}

impl<T: NodeType> From<Id<T>> for Node {
    #[inline(always)]
    fn from(id: Id<T>) -> Self {
        T::node(id)
    }
}

/// What a [`List`] can hold.
pub trait ListItem: Copy {
    #[doc(hidden)]
    fn pool(pools: &ItemPools) -> &Vec<Self>;
    #[doc(hidden)]
    fn pool_mut(pools: &mut ItemPools) -> &mut Vec<Self>;
    #[doc(hidden)]
    fn items(items: &[Self]) -> Items<'_>;
}

pub(crate) fn heap_size<T>(buffer: &Vec<T>) -> usize {
    buffer.capacity() * size_of::<T>()
}
