//! Visiting whole subtrees without recursion.

use super::{Field, Kind, Node, Tree};

impl Kind {
    /// The kind whose class has this name in the `ast` module.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl Tree {
    /// `node` and everything below it, each parent before its children and fields in order.
    pub fn walk(&self, node: impl Into<Node>) -> Walk<'_> {
        Walk { tree: self, pending: vec![node.into()] }
    }

    /// The fields of `node`, in the order of [`Kind::fields`]. [`Tree::for_each_field`] is the faster way.
    pub fn fields(&self, node: impl Into<Node>) -> impl Iterator<Item = Field<'_>> + Clone {
        const MOST_FIELDS: usize = 7;
        let (mut fields, mut count) = ([Field::Absent; MOST_FIELDS], 0);
        self.for_each_field(node, |_, field| {
            fields[count] = field;
            count += 1;
        });
        fields.into_iter().take(count)
    }

    /// Whether some path down from `node` has more than `limit` nodes. True of a tree with a cycle.
    pub fn is_deeper_than(&self, node: impl Into<Node>, limit: usize) -> bool {
        let mut pending = vec![(node.into(), 1)];
        while let Some((node, depth)) = pending.pop() {
            if depth > limit {
                return true;
            }
            self.for_each_child(node, |child| pending.push((child, depth + 1)));
        }
        false
    }
}

/// The iterator of [`Tree::walk`].
#[derive(Clone, Debug)]
pub struct Walk<'t> {
    tree: &'t Tree,
    pending: Vec<Node>,
}

impl Iterator for Walk<'_> {
    type Item = Node;

    fn next(&mut self) -> Option<Node> {
        let node = self.pending.pop()?;
        let first_child = self.pending.len();
        self.tree.for_each_child(node, |child| self.pending.push(child));
        self.pending[first_child..].reverse();
        Some(node)
    }
}
