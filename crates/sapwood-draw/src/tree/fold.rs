//! Cutting a tree down to what a picture can hold.

use std::collections::{HashSet, VecDeque};

use super::Tree;
use crate::{Node, Tone};

/// Which nodes of a tree to show.
#[derive(Clone, Debug, Default)]
pub struct Folding {
    /// About how many. Nodes nearer the root come first.
    pub budget: usize,
    /// Nodes whose children are shown even when the budget is spent, as are their ancestors'.
    pub open: Vec<usize>,
    /// Nodes whose children are hidden.
    pub closed: Vec<usize>,
}

impl Tree {
    /// The part of the tree that `folding` shows. Nodes keep their numbers, and say how many they hide.
    #[must_use]
    pub fn folded(&self, folding: &Folding) -> Self {
        let mut sizes = vec![1; self.entries.len()];
        for (index, entry) in self.entries.iter().enumerate().skip(1).rev() {
            sizes[entry.parent] += sizes[index];
        }
        let closed: HashSet<usize> = folding.closed.iter().copied().collect();
        let mut open = HashSet::from([Self::ROOT]);
        for mut index in folding.open.iter().copied().filter(|&index| index < sizes.len()) {
            while open.insert(index) {
                index = self.entries[index].parent;
            }
        }

        // The budget is spent without regard to the reader's choices, so that folding one node moves no other.
        let (mut count, mut affordable, mut nearest) = (1, HashSet::new(), VecDeque::from([Self::ROOT]));
        while let Some(index) = nearest.pop_front() {
            let children = &self.entries[index].children;
            if count + children.len() <= folding.budget {
                count += children.len();
                affordable.insert(index);
                nearest.extend(children);
            }
        }

        let mut shown = Self::new(self.entries[Self::ROOT].node.clone());
        let mut pending = VecDeque::from([(Self::ROOT, Self::ROOT)]);
        while let Some((index, copy)) = pending.pop_front() {
            let children = &self.entries[index].children;
            if closed.contains(&index) || !(affordable.contains(&index) || open.contains(&index)) {
                shown.entries[copy].hidden = sizes[index] - 1;
                continue;
            }
            // Even an open node cannot show a million children. Opening the stand-in for the rest shows some more.
            let last_open = children.iter().rposition(|child| open.contains(child)).unwrap_or(0);
            let (kept, rest) = children.split_at(children.len().min(last_open + folding.budget));
            for &child in kept {
                let entry = &self.entries[child];
                let added = shown.add(copy, entry.label.clone(), entry.node.clone());
                shown.entries[added].number = entry.number;
                pending.push_back((child, added));
            }
            if let Some(&next) = rest.first() {
                let count: usize = rest.iter().map(|&child| sizes[child]).sum();
                let added = shown.add(copy, "", Node::new("…", Tone::Faint));
                (shown.entries[added].number, shown.entries[added].hidden) = (next, count);
            }
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::tree_of;
    use super::*;

    fn check(tree: &Tree, folding: Folding, want: &[(usize, usize)]) {
        let got: Vec<_> = tree.folded(&folding).entries.iter().map(|entry| (entry.number, entry.hidden)).collect();
        assert_eq!(got, want);
    }

    #[test]
    fn hidden_nodes_are_counted() {
        let chain = tree_of([(0, 1); 5]);
        check(&chain, Folding { budget: 3, ..Folding::default() }, &[(0, 0), (1, 0), (2, 3)]);
        check(&chain, Folding { budget: 2, open: vec![2, 99], closed: vec![] }, &[(0, 0), (1, 0), (2, 0), (3, 2)]);
        check(&chain, Folding { budget: 9, open: vec![], closed: vec![1] }, &[(0, 0), (1, 4)]);
        let fan = tree_of([(9, 1); 5]);
        check(&fan, Folding { budget: 2, ..Folding::default() }, &[(0, 0), (1, 0), (2, 0), (3, 3)]);
        check(
            &fan,
            Folding { budget: 2, open: vec![3], closed: vec![] },
            &[(0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 1)],
        );
    }
}
