//! The lists of jumps that wait for a target (section 6.7).

use sapwood_draw::{Align, Table};
use sapwood_source::Span;

use super::Program;
use crate::excerpt;
use crate::messages::forms as say;

/// A list of jumps. Merging only links one list to the end of another, so each stays readable afterwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JumpList {
    first: u32,
    last: u32,
    length: u32,
}

/// One member of a [`JumpList`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole {
    jump: u32,
    next: u32,
}

/// The lists of one condition or statement.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeLists {
    /// Where it is written.
    pub span: Span,
    /// A condition's `truelist` and `falselist`.
    pub condition: Option<(JumpList, JumpList)>,
    /// A statement's `nextlist`.
    pub next: Option<JumpList>,
}

impl NodeLists {
    /// The `truelist`, the `falselist` and the `nextlist`.
    pub fn all(&self) -> [Option<JumpList>; 3] {
        [self.condition.map(|lists| lists.0), self.condition.map(|lists| lists.1), self.next]
    }
}

impl JumpList {
    /// The most members that are written out. Each node of a long chain of `||` has a long list.
    pub const MOST_SHOWN: usize = 32;

    /// Whether it has no members.
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The book's `makelist`.
    pub(crate) fn new(holes: &mut Vec<Hole>, jump: usize) -> Self {
        let only = holes.len() as u32;
        holes.push(Hole { jump: jump as u32, next: only });
        Self { first: only, last: only, length: 1 }
    }

    /// The book's `merge`.
    pub(crate) fn merge(self, other: Self, holes: &mut [Hole]) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        holes[self.last as usize].next = other.first;
        Self { first: self.first, last: other.last, length: self.length + other.length }
    }

    pub(crate) fn jumps(self, holes: &[Hole]) -> impl ExactSizeIterator<Item = usize> {
        let mut at = self.first;
        (0..self.length).map(move |_| {
            let hole = holes[at as usize];
            at = hole.next;
            hole.jump as usize
        })
    }
}

impl Program {
    /// The indices of the instructions on a list.
    pub fn jumps(&self, list: JumpList) -> impl ExactSizeIterator<Item = usize> {
        list.jumps(&self.holes)
    }

    /// A list as the book writes it: `{102, 104}`.
    pub fn list_text(&self, list: JumpList) -> String {
        let mut members: Vec<_> =
            self.jumps(list).take(JumpList::MOST_SHOWN).map(|at| self.number(at).to_string()).collect();
        if list.length as usize > JumpList::MOST_SHOWN {
            members.push(say::more(self.options.lang, list.length as usize - JumpList::MOST_SHOWN));
        }
        format!("{{{}}}", members.join(", "))
    }

    /// The lists of every condition, and of every statement that has jumps left over.
    pub fn lists_table(&self, source: &str) -> Table {
        let headings = [&*say::source(self.options.lang), "truelist", "falselist", "nextlist"];
        let has_next = self.lists.iter().any(|lists| lists.next.is_some());
        let columns = if has_next { 4 } else { 3 };
        let mut table = Table::new(headings.into_iter().take(columns).map(|heading| (heading, Align::Left)));
        for node in &self.lists {
            let cells = node.all().map(|list| list.map(|list| self.list_text(list)).unwrap_or_default());
            table.row([excerpt(source, node.span)].into_iter().chain(cells).take(columns));
        }
        table
    }
}
