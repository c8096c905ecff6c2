//! A census of trees.

use std::cmp::Reverse;
use std::ops::AddAssign;

use crate::tree::{
    Alias, Arg, Arguments, Comprehension, Context, ExceptHandler, Expr, ExprKind, Keyword, Kind, MatchCase, Mod,
    Pattern, Stmt, StmtId, StmtKind, Tree, TypeIgnore, TypeParam, WithItem,
};

/// How many lines, and nodes of each kind, some trees have. Operators and contexts count, as they do in `ast.walk`.
///
/// ```
/// use sapwood_syntax::tree::Kind;
/// use sapwood_syntax::{Mode, Stats, parse};
///
/// let stats = Stats::of(&parse("x = a + b\n", Mode::Exec)?);
/// assert_eq!((stats.lines, stats.nodes(), stats.count(Kind::Name)), (1, 10, 3));
/// # Ok::<(), sapwood_syntax::SyntaxError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stats {
    /// The number of trees.
    pub files: u64,
    /// The lines of their sources, blank ones included.
    pub lines: u64,
    /// The bytes of their sources, as UTF-8.
    pub bytes: u64,
    counts: [u64; Kind::ALL.len()],
}

/// A function or class, as [`definitions`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition<'t> {
    /// The statement.
    pub id: StmtId,
    /// `FunctionDef`, `AsyncFunctionDef` or `ClassDef`.
    pub kind: Kind,
    /// Its name.
    pub name: &'t str,
    /// The line of its `def` or `class`.
    pub line: u32,
}

/// The functions and classes of a tree that is fresh from the parser, at any depth and in source order.
pub fn definitions(tree: &Tree) -> Vec<Definition<'_>> {
    let found = tree.all::<Stmt>().filter_map(|(id, stmt)| match stmt.kind {
        StmtKind::FunctionDef { name, .. }
        | StmtKind::AsyncFunctionDef { name, .. }
        | StmtKind::ClassDef { name, .. } => Some(Definition {
            id,
            kind: stmt.kind.kind(),
            name: &tree[name],
            line: tree.location(stmt.span).start.line,
        }),
        _ => None,
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|definition| definition.line);
    found
}

impl Stats {
    /// The census of a tree that is fresh from the parser. It reads the tree's buffers straight through, so for a tree
    /// that was changed, count along [`Tree::walk`] instead.
    pub fn of(tree: &Tree) -> Self {
        let source = tree.source().as_bytes();
        let mut stats = Self { files: 1, lines: count_lines(source), bytes: source.len() as u64, ..Self::default() };
        let mut add = |kind: Kind, count: usize| stats.counts[kind as usize] += count as u64;

        // One `match` for contexts and operators would be a jump that the processor mostly guesses wrong.
        let (mut loads, mut stores, mut deletes) = (0, 0, 0);
        for (_, expr) in tree.all::<Expr>() {
            add(expr.kind.kind(), 1);
            let context = context(&expr.kind);
            loads += usize::from(context == Some(Context::Load));
            stores += usize::from(context == Some(Context::Store));
            deletes += usize::from(context == Some(Context::Del));
        }
        for (_, expr) in tree.all::<Expr>() {
            match expr.kind {
                ExprKind::BoolOp { op, .. } => add(op.kind(), 1),
                ExprKind::BinOp { op, .. } => add(op.kind(), 1),
                ExprKind::UnaryOp { op, .. } => add(op.kind(), 1),
                _ => {}
            }
        }
        add(Kind::Load, loads);
        add(Kind::Store, stores);
        add(Kind::Del, deletes);
        // No comparison shares its list with another.
        tree.items.cmp_ops.iter().for_each(|op| add(op.kind(), 1));
        for (_, stmt) in tree.all::<Stmt>() {
            add(stmt.kind.kind(), 1);
            if let StmtKind::AugAssign { op, .. } = stmt.kind {
                add(op.kind(), 1);
            }
        }
        tree.all::<Mod>().for_each(|(_, root)| add(root.kind.kind(), 1));
        tree.all::<Pattern>().for_each(|(_, pattern)| add(pattern.kind.kind(), 1));
        tree.all::<TypeParam>().for_each(|(_, parameter)| add(parameter.kind.kind(), 1));
        add(Kind::Comprehension, tree.all::<Comprehension>().len());
        add(Kind::ExceptHandler, tree.all::<ExceptHandler>().len());
        add(Kind::Arguments, tree.all::<Arguments>().len());
        add(Kind::Arg, tree.all::<Arg>().len());
        add(Kind::Keyword, tree.all::<Keyword>().len());
        add(Kind::Alias, tree.all::<Alias>().len());
        add(Kind::WithItem, tree.all::<WithItem>().len());
        add(Kind::MatchCase, tree.all::<MatchCase>().len());
        add(Kind::TypeIgnore, tree.all::<TypeIgnore>().len());
        stats
    }

    /// The number of nodes of one kind.
    pub fn count(&self, kind: Kind) -> u64 {
        self.counts[kind as usize]
    }

    /// The number of all nodes.
    pub fn nodes(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The kinds that occur, with their counts: the commonest first, then by name.
    pub fn kinds(&self) -> Vec<(Kind, u64)> {
        let mut kinds: Vec<_> = Kind::ALL.iter().copied().zip(self.counts).filter(|&(_, count)| count > 0).collect();
        kinds.sort_by_key(|&(kind, count)| (Reverse(count), kind.name()));
        kinds
    }
}

impl Default for Stats {
    fn default() -> Self {
        Self { files: 0, lines: 0, bytes: 0, counts: [0; _] }
    }
}

impl AddAssign<&Self> for Stats {
    fn add_assign(&mut self, other: &Self) {
        self.files += other.files;
        self.lines += other.lines;
        self.bytes += other.bytes;
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
    }
}

#[inline(always)]
fn context(expr: &ExprKind) -> Option<Context> {
    use ExprKind::*;
    match *expr {
        Attribute { ctx, .. }
        | Subscript { ctx, .. }
        | Starred { ctx, .. }
        | Name { ctx, .. }
        | List { ctx, .. }
        | Tuple { ctx, .. } => Some(ctx),
        _ => None,
    }
}

/// What `LineIndex::line_count` gives, several times sooner than an index can be made.
fn count_lines(text: &[u8]) -> u64 {
    let lone_returns = memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n')).count();
    let unended = !matches!(text.last(), None | Some(b'\n' | b'\r'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns + usize::from(unended)) as u64
}
