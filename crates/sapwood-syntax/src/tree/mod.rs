//! Python's syntax tree, in flat buffers.
//!
//! A [`Tree`] owns its source and all its nodes. A node names its children by [`Id`], its lists by [`List`] and its
//! identifiers by [`Text`]; index the tree with any of them. Code for one kind of node matches on [`ExprKind`] or
//! [`StmtKind`]. Code for all kinds uses [`Node`], [`Kind`] and [`Field`].

mod declare;
mod field;
mod nodes;
mod operators;
mod store;
mod walk;

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use sapwood_source::{LineIndex, Location, Position, Span};
use sapwood_value::{Value, ValueRef};

pub use field::{BuildError, Field, FieldInfo, FieldType, Shape};
pub use nodes::*;
pub(crate) use store::Run;
use store::heap_size;
pub use store::{Constant, Conversion, Data, Id, List, ListItem, NodeType, Packed, Prefix, Stored, Text};
pub use walk::Walk;

/// A syntax tree with the text that it was parsed from.
///
/// Nodes are only ever added. To change a tree, add the new nodes and assign to the field that should point to them.
#[derive(Clone, Debug)]
pub struct Tree {
    pub(crate) source: String,
    pub(crate) nodes: NodePools,
    pub(crate) items: ItemPools,
    /// Where each list is in its pool. The first is the empty list.
    pub(crate) lists: Vec<Span>,
    pub(crate) added_text: String,
    pub(crate) added_data: Vec<u8>,
    constants: Vec<Constant>,
    values: Vec<Value>,
    /// The root that the parser made, until anything is changed.
    pub(crate) parsed_root: Option<ModId>,
    /// What the spans from [`Tree::add_location`] index.
    positions: Vec<Position>,
    lines: OnceLock<LineIndex>,
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            source: String::new(),
            nodes: NodePools::default(),
            items: ItemPools::default(),
            lists: vec![Span::default()],
            added_text: String::new(),
            added_data: Vec::new(),
            constants: Vec::new(),
            values: Vec::new(),
            parsed_root: None,
            positions: Vec::new(),
            lines: OnceLock::new(),
        }
    }
}

impl Tree {
    /// Marks a span as indices into `positions`. No source is long enough to have such an offset.
    const ADDED_LOCATION: u32 = 1 << 31;

    /// The root: the [`Mod`] that was added last.
    ///
    /// # Panics
    /// If the tree is being built by hand and has none yet.
    pub fn root(&self) -> ModId {
        Id::from_index(self.nodes.mods.len().checked_sub(1).expect("a tree needs a `Mod` as its root"))
    }

    /// Whether this is still just what the parser made, and so needs no validation.
    pub fn is_as_parsed(&self) -> bool {
        self.parsed_root.is_some_and(|root| root == self.root())
    }

    /// The text that was parsed, with its own line endings. Empty for a tree built by hand.
    #[inline]
    pub fn source(&self) -> &str {
        &self.source
    }

    /// False if no identifier can be `text`. This is much quicker than looking at each.
    pub fn may_contain_text(&self, text: &str) -> bool {
        let finder = memchr::memmem::Finder::new(text);
        [&self.source, &self.added_text].iter().any(|buffer| finder.find(buffer.as_bytes()).is_some())
    }

    /// The line index of the source, made on first use.
    #[inline]
    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.source))
    }

    /// The lines and columns of a node's span.
    #[inline]
    pub fn location(&self, span: Span) -> Location {
        if span.start < Self::ADDED_LOCATION {
            return self.lines().location(span);
        }
        let position = |index: u32| self.positions[(index - Self::ADDED_LOCATION) as usize];
        Location { start: position(span.start), end: position(span.end) }
    }

    /// A span that stands for `location`, and for no text of the source. A negative number is its `u32`.
    pub fn add_location(&mut self, location: Location) -> Span {
        let index = Self::ADDED_LOCATION + self.positions.len() as u32;
        self.positions.extend([location.start, location.end]);
        Span::new(index, index + 1)
    }

    /// The value of a constant.
    #[inline]
    pub fn constant(&self, constant: Constant) -> ValueRef<'_> {
        match constant {
            Constant::None => ValueRef::None,
            Constant::Ellipsis => ValueRef::Ellipsis,
            Constant::Bool(value) => ValueRef::Bool(value),
            Constant::Int(value) => ValueRef::Int(value.get()),
            Constant::Float(value) => ValueRef::Float(value.get()),
            Constant::Str(data) => ValueRef::Str(&self[data]),
            Constant::Bytes(data) => ValueRef::Bytes(&self[data]),
            Constant::Other(id) => self[id].as_ref(),
        }
    }

    /// Adds a node, which is not part of the tree proper until a field points to it.
    #[inline(always)]
    pub fn add<T: Stored>(&mut self, node: T) -> Id<T> {
        let pool = T::pool_mut(self);
        let id = Id::from_index(pool.len());
        pool.push(node);
        id
    }

    /// Adds a list.
    #[inline]
    pub fn add_list<T: ListItem>(&mut self, members: &[T]) -> List<T> {
        let pool = T::pool_mut(&mut self.items);
        let start = pool.len();
        match members {
            // The commonest length is not worth a call of `memcpy`.
            &[only] => pool.push(only),
            _ => pool.extend_from_slice(members),
        }
        self.close_list(start)
    }

    /// Makes a list of the members that were pushed to their pool since it had length `start`.
    #[inline(always)]
    pub(crate) fn close_list<T: ListItem>(&mut self, start: usize) -> List<T> {
        let end = T::pool(&self.items).len();
        if start == end {
            return List::EMPTY;
        }
        self.lists.push(Span::new(start as u32, end as u32));
        List::from_index(self.lists.len() - 1)
    }

    /// Adds an identifier or other text.
    pub fn add_text(&mut self, text: &str) -> Text {
        let start = self.added_text.len();
        self.added_text.push_str(text);
        Text(Run::added(start, self.added_text.len()))
    }

    /// Adds a constant.
    pub fn add_constant(&mut self, value: ValueRef<'_>) -> Constant {
        let mut add_data = |bytes: &[u8]| {
            let start = self.added_data.len();
            self.added_data.extend_from_slice(bytes);
            Data(Run::added(start, self.added_data.len()))
        };
        match value {
            ValueRef::None => Constant::None,
            ValueRef::Ellipsis => Constant::Ellipsis,
            ValueRef::Bool(value) => Constant::Bool(value),
            ValueRef::Int(value) => Constant::Int(Packed(value)),
            ValueRef::Float(value) => Constant::Float(Packed(value)),
            ValueRef::Str(text) => Constant::Str(add_data(text)),
            ValueRef::Bytes(bytes) => Constant::Bytes(add_data(bytes)),
            other => Constant::Other(self.add(other.to_value())),
        }
    }

    /// Every node of one type, without walking. Fresh from the parser these are exactly the nodes under the root,
    /// children before parents; a tree that was changed also holds those that it no longer uses.
    #[inline]
    pub fn all<'t, T: NodeType + 't>(&'t self) -> impl DoubleEndedIterator<Item = (Id<T>, &'t T)> + ExactSizeIterator {
        T::pool(self).iter().enumerate().map(|(index, node)| (Id::from_index(index), node))
    }

    /// The bytes of heap that the nodes, lists and decoded text take. The source is not counted.
    pub fn heap_size(&self) -> usize {
        let text = self.added_text.capacity() + heap_size(&self.added_data);
        let constants = heap_size(&self.constants) + heap_size(&self.values);
        self.nodes.heap_size() + self.items.heap_size() + heap_size(&self.lists) + text + constants
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.items.shrink_to_fit();
        self.lists.shrink_to_fit();
        self.added_data.shrink_to_fit();
    }
}

impl Stored for Constant {
    fn pool(tree: &Tree) -> &Vec<Self> {
        &tree.constants
    }

    fn pool_mut(tree: &mut Tree) -> &mut Vec<Self> {
        &mut tree.constants
    }
}

impl Stored for Value {
    fn pool(tree: &Tree) -> &Vec<Self> {
        &tree.values
    }

    fn pool_mut(tree: &mut Tree) -> &mut Vec<Self> {
        &mut tree.values
    }
}

impl<T: Stored> Index<Id<T>> for Tree {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id<T>) -> &T {
        &T::pool(self)[id.index()]
    }
}

impl<T: Stored> IndexMut<Id<T>> for Tree {
    #[inline(always)]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        self.parsed_root = None;
        &mut T::pool_mut(self)[id.index()]
    }
}

impl<T: ListItem> Index<List<T>> for Tree {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: List<T>) -> &[T] {
        &T::pool(&self.items)[self.lists[list.0 as usize].range()]
    }
}

impl<T: ListItem> IndexMut<List<T>> for Tree {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        self.parsed_root = None;
        &mut T::pool_mut(&mut self.items)[self.lists[list.0 as usize].range()]
    }
}

impl Index<Text> for Tree {
    type Output = str;

    #[inline(always)]
    fn index(&self, Text(run): Text) -> &str {
        &(if run.is_added() { &self.added_text } else { &self.source })[run.range()]
    }
}

impl Index<Data> for Tree {
    type Output = [u8];

    #[inline(always)]
    fn index(&self, Data(run): Data) -> &[u8] {
        &(if run.is_added() { &self.added_data[..] } else { self.source.as_bytes() })[run.range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Speed and memory both follow from these.
    #[test]
    fn node_sizes_are_pinned() {
        assert_eq!([size_of::<Expr>(), size_of::<Stmt>(), size_of::<Arg>(), size_of::<Keyword>()], [24, 48, 28, 20]);
        assert_eq!([size_of::<Option<ExprId>>(), size_of::<Exprs>(), size_of::<Option<Text>>()], [4, 4, 8]);
        assert_eq!(size_of::<Node>(), 8);
    }
}
