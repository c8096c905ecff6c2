//! Whether two trees are the same, and where they are not.

use std::fmt::Write;

use sapwood_source::{Span, grow_stack};

use crate::dump::field_repr;
use crate::tree::{Field, Items, Node, Tree};

/// `ast.compare` of two whole trees: positions, and so spacing, comments and grouping parentheses, do not count.
///
/// ```
/// use sapwood_syntax::{Mode, compare, parse};
///
/// let tree = |text| parse(text, Mode::Exec).unwrap();
/// assert!(compare(&tree("a + b * c"), &tree("a + (b*c)  # note")));
/// assert!(!compare(&tree("a + b * c"), &tree("(a + b) * c")));
/// ```
pub fn compare(left: &Tree, right: &Tree) -> bool {
    Comparison::new(left, right).same(left.root(), right.root())
}

/// Compares nodes of one tree with nodes of another, or of the same.
#[derive(Clone, Copy, Debug)]
pub struct Comparison<'t> {
    /// The tree of the first node.
    pub left: &'t Tree,
    /// The tree of the second node.
    pub right: &'t Tree,
    /// Whether lines and columns must agree too, as with `compare_attributes`.
    pub positions: bool,
}

/// One place where two trees differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The way there in the left tree, such as `body[0].value.op`. The middle of a long way is left out.
    pub path: String,
    /// What the left tree has.
    pub left: Side,
    /// What the right tree has.
    pub right: Side,
}

/// What one tree has at a [`Difference`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// A short `repr`, or `None` where only the other tree has a list member.
    pub has: Option<String>,
    /// The node itself, or else the nearest one that has a place in the source.
    pub span: Span,
}

impl<'t> Comparison<'t> {
    /// A comparison that ignores positions.
    pub fn new(left: &'t Tree, right: &'t Tree) -> Self {
        Self { left, right, positions: false }
    }

    /// `ast.compare(left, right)`
    pub fn same(self, left: impl Into<Node>, right: impl Into<Node>) -> bool {
        self.same_fields(Field::Node(left.into()), Field::Node(right.into()))
    }

    /// The first differences, at most `limit` of them. There is none just when the nodes are the [same](Self::same).
    pub fn differences(self, left: impl Into<Node>, right: impl Into<Node>, limit: usize) -> Vec<Difference> {
        let mut search = Search { trees: self, limit, path: Vec::new(), found: Vec::new() };
        search.fields(Field::Node(left.into()), Field::Node(right.into()), [Span::default(); 2]);
        search.found
    }

    fn same_fields(self, left: Field<'t>, right: Field<'t>) -> bool {
        let same = |(left, right)| self.same_fields(left, right);
        match (left, right) {
            (Field::Absent, Field::Absent) => true,
            (Field::Text(left), Field::Text(right)) => left == right,
            (Field::Int(left), Field::Int(right)) => left == right,
            (Field::Constant(left), Field::Constant(right)) => {
                left.type_name() == right.type_name() && left.equals(right)
            }
            (Field::List(left), Field::List(right)) => {
                left.len() == right.len() && left.iter(self.left).zip(right.iter(self.right)).all(same)
            }
            (Field::Node(left), Field::Node(right)) => {
                self.left.kind(left) == self.right.kind(right)
                    && self.same_positions(left, right)
                    && grow_stack(|| self.left.fields(left).zip(self.right.fields(right)).all(same))
            }
            _ => false,
        }
    }

    fn same_positions(self, left: Node, right: Node) -> bool {
        let location = |tree: &Tree, node| place(tree, Field::Node(node)).map(|span| tree.location(span));
        !self.positions || location(self.left, left) == location(self.right, right)
    }
}

/// The span of a node whose class has positions.
fn place(tree: &Tree, field: Field<'_>) -> Option<Span> {
    let Field::Node(node) = field else { return None };
    tree.span(node).filter(|_| tree.kind(node).category().is_located())
}

#[derive(Clone, Copy)]
enum Turn {
    Field(&'static str),
    Index(usize),
}

struct Search<'t> {
    trees: Comparison<'t>,
    limit: usize,
    path: Vec<Turn>,
    found: Vec<Difference>,
}

impl<'t> Search<'t> {
    /// `around` holds the spans of the nearest nodes above that have one.
    fn fields(&mut self, left: Field<'t>, right: Field<'t>, around: [Span; 2]) {
        let trees = self.trees;
        let spans = [place(trees.left, left).unwrap_or(around[0]), place(trees.right, right).unwrap_or(around[1])];
        match (left, right) {
            _ if self.is_done() => {}
            (Field::List(left), Field::List(right)) => self.lists(left, right, spans),
            (Field::Node(left), Field::Node(right)) if trees.left.kind(left) == trees.right.kind(right) => {
                if !trees.same_positions(left, right) {
                    let shown = |tree: &Tree, span| {
                        let (kind, at) = (trees.left.kind(left).name(), tree.location(span));
                        Some(format!(
                            "{kind} at {},{}-{},{}",
                            at.start.line, at.start.column, at.end.line, at.end.column
                        ))
                    };
                    self.report([shown(trees.left, spans[0]), shown(trees.right, spans[1])], spans);
                }
                let pairs = trees.left.fields(left).zip(trees.right.fields(right));
                for (info, (left, right)) in trees.left.kind(left).fields().iter().zip(pairs) {
                    self.within(Turn::Field(info.name), |search| search.fields(left, right, spans));
                }
            }
            (Field::Node(_), Field::Node(_)) => self.report_fields(left, right, spans),
            _ if trees.same_fields(left, right) => {}
            _ => self.report_fields(left, right, spans),
        }
    }

    /// Pairs the members off. Where one list is longer, a run of its members is taken as added if the lists agree again
    /// after it, so that one new statement does not make all those after it differ.
    fn lists(&mut self, left: Items<'t>, right: Items<'t>, around: [Span; 2]) {
        let (trees, lists) = (self.trees, [left, right]);
        let tree = |side: usize| [trees.left, trees.right][side];
        let member = |side: usize, index: usize| lists[side].get(tree(side), index);
        let (long, short) = if left.len() > right.len() { (0, 1) } else { (1, 0) };
        let mut next = [0, 0];
        while next[long] < lists[long].len() && !self.is_done() {
            let spare = (lists[long].len() - next[long]) - (lists[short].len() - next[short]);
            let pair_after = |skipped: usize| {
                let mut at = next;
                at[long] += skipped;
                (member(0, at[0]), member(1, at[1]))
            };
            let is_alike =
                |pair| matches!(pair, (Field::Node(a), Field::Node(b)) if tree(0).kind(a) == tree(1).kind(b));
            let added = match spare {
                0 => 0,
                _ if next[short] == lists[short].len() => spare,
                _ => ((0..=spare).map(pair_after).position(|(left, right)| trees.same_fields(left, right)))
                    .or_else(|| (0..=spare).map(pair_after).position(is_alike))
                    .unwrap_or(0),
            };
            if added == 0 {
                self.within(Turn::Index(next[0]), |search| {
                    search.fields(member(0, next[0]), member(1, next[1]), around)
                });
                next = next.map(|index| index + 1);
            }
            for _ in 0..added {
                let (extra, mut has, mut spans) = (member(long, next[long]), [None, None], around);
                has[long] = Some(describe(tree(long), extra));
                spans[long] = place(tree(long), extra).unwrap_or(around[long]);
                // Where it would go in the other text: after the member before it, or else before the first.
                if let Some(neighbour) = lists[short].iter(tree(short)).nth(next[short].saturating_sub(1))
                    && let Some(span) = place(tree(short), neighbour)
                {
                    spans[short] = Span::at(if next[short] == 0 { span.start } else { span.end });
                }
                self.within(Turn::Index(next[0]), |search| search.report(has, spans));
                next[long] += 1;
                if self.is_done() {
                    return;
                }
            }
        }
    }

    fn is_done(&self) -> bool {
        self.found.len() >= self.limit
    }

    fn within(&mut self, turn: Turn, search: impl FnOnce(&mut Self)) {
        self.path.push(turn);
        grow_stack(|| search(self));
        self.path.pop();
    }

    fn report_fields(&mut self, left: Field<'t>, right: Field<'t>, spans: [Span; 2]) {
        self.report([Some(describe(self.trees.left, left)), Some(describe(self.trees.right, right))], spans);
    }

    fn report(&mut self, [left, right]: [Option<String>; 2], spans: [Span; 2]) {
        const TURNS_AT_EACH_END: usize = 8;
        let written = |turns: &[Turn]| {
            let mut path = String::new();
            for turn in turns {
                let _ = match turn {
                    Turn::Field(name) => write!(path, "{}{name}", if path.is_empty() { "" } else { "." }),
                    Turn::Index(index) => write!(path, "[{index}]"),
                };
            }
            path
        };
        let path = match self.path.len().checked_sub(TURNS_AT_EACH_END).filter(|&tail| tail > TURNS_AT_EACH_END) {
            Some(tail) => format!("{} ... {}", written(&self.path[..TURNS_AT_EACH_END]), written(&self.path[tail..])),
            None => written(&self.path),
        };
        let (left, right) = (Side { has: left, span: spans[0] }, Side { has: right, span: spans[1] });
        self.found.push(Difference { path, left, right });
    }
}

/// The class of a node, or the `repr` of anything else.
fn describe(tree: &Tree, field: Field<'_>) -> String {
    if let Field::Node(node) = field { tree.kind(node).name().into() } else { field_repr(tree, field, 0) }
}
