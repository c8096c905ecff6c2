//! What is done to a tree before its scopes are looked at: future imports, one warning, and a few rewrites.
//!
//! Most folding happens later, on instructions. The rewrites here are those that `ast.parse(optimize=1)` shows:
//!
//! | Before | After |
//! |---|---|
//! | `__debug__` | `True`, or `False` from level 1 |
//! | `'%s!' % (x,)` | `f'{x!s}!'` |
//! | `case -1 + 2j` | one constant |
//! | a docstring, at level 2 | nothing |
//!
//! Each needs to see only a node and its children, so they scan the tree's flat buffers and do not walk it.

mod docstring;
mod finally;
mod format;
mod future;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use sapwood_syntax::tree::{
    Arg, Constant, Context as Access, Expr, ExprId, ExprKind, Node, Operator, Pattern, PatternKind, Prefix, Stmt,
    StmtKind, UnaryOp,
};
use sapwood_syntax::{SyntaxError, Tree};
use sapwood_value::{BinaryOp, Value};

pub(crate) use docstring::{clean_docstring, docstring};
pub(crate) use finally::warn_of_exits_from_finally;
pub(crate) use future::Context;
pub use future::{FUTURE_ANNOTATIONS, FUTURE_FLAGS};

use crate::Options;

/// `tree` as `ast.parse(source, optimize=options.optimize)` gives it, for a level of 1 or 2.
///
/// At level 0 this is what `compile` gives with `ast.PyCF_OPTIMIZED_AST`. The tree is copied only if it changes.
pub fn optimize_tree(tree: &Tree, options: Options) -> Result<Cow<'_, Tree>, SyntaxError> {
    if !tree.is_as_parsed() {
        crate::validate(tree)?;
    }
    let context = Context::new(tree, options)?;
    Ok(rewrite(tree, &context))
}

pub(crate) fn rewrite<'t>(original: &'t Tree, context: &Context) -> Cow<'t, Tree> {
    let mut tree = Cow::Borrowed(original);
    fold_expressions(original, &mut tree, context);
    fold_patterns(original, &mut tree);
    if context.optimize >= 2 {
        docstring::remove_all(original, &mut tree);
    }
    tree
}

fn fold_expressions(original: &Tree, tree: &mut Cow<'_, Tree>, context: &Context) {
    let mut spared = None;
    let mut is_spared = |id| spared.get_or_insert_with(|| spared_expressions(original, context)).contains(&id);
    for (id, expr) in original.all::<Expr>() {
        if let ExprKind::BinOp { left, op: Operator::Mod, right } = expr.kind
            && let Some(parts) = format::parts(original, left, right)
            && !is_spared(id)
        {
            let tree = tree.to_mut();
            tree[id].kind = format::joined_string(tree, &parts);
        }
    }
    if !original.may_contain_text("__debug__") {
        return;
    }
    for (id, expr) in original.all::<Expr>() {
        if let ExprKind::Name { id: name, ctx: Access::Load } = expr.kind
            && &original[name] == "__debug__"
            && !is_spared(id)
        {
            let value = Constant::Bool(context.optimize == 0);
            tree.to_mut()[id].kind = ExprKind::Constant { value, kind: Prefix::None };
        }
    }
}

/// The expressions that stay as written: in the values of patterns, and in annotations that are kept as text.
fn spared_expressions(tree: &Tree, context: &Context) -> FxHashSet<ExprId> {
    let mut roots: Vec<ExprId> = matched_values(tree).collect();
    if context.annotations_are_text() {
        roots.extend(tree.all::<Arg>().filter_map(|(_, arg)| arg.annotation));
        roots.extend(tree.all::<Stmt>().filter_map(|(_, stmt)| match stmt.kind {
            StmtKind::FunctionDef { returns, .. } | StmtKind::AsyncFunctionDef { returns, .. } => returns,
            StmtKind::AnnAssign { annotation, .. } => Some(annotation),
            _ => None,
        }));
    }
    // Validation has not seen nodes that the root does not reach, so this must survive a cycle.
    let mut spared = FxHashSet::default();
    let mut pending: Vec<Node> = roots.into_iter().map(Node::from).collect();
    while let Some(node) = pending.pop() {
        if !matches!(node, Node::Expr(id) if !spared.insert(id)) {
            tree.for_each_child(node, |child| pending.push(child));
        }
    }
    spared
}

/// The expressions that patterns compare a subject or its keys with.
fn matched_values(tree: &Tree) -> impl Iterator<Item = ExprId> {
    tree.all::<Pattern>()
        .flat_map(|(_, pattern)| match &pattern.kind {
            PatternKind::MatchValue { value } => std::slice::from_ref(value),
            PatternKind::MatchMapping { keys, .. } => &tree[*keys],
            _ => &[],
        })
        .copied()
}

fn fold_patterns(original: &Tree, tree: &mut Cow<'_, Tree>) {
    for id in matched_values(original) {
        let folded = match original[id].kind {
            ExprKind::UnaryOp { .. } => signed_number(original, id),
            ExprKind::BinOp { left, op: op @ (Operator::Add | Operator::Sub), right } => {
                let op = if op == Operator::Add { BinaryOp::Add } else { BinaryOp::Sub };
                let operands = signed_number(original, left).zip(signed_number(original, right));
                operands.and_then(|(left, right)| sapwood_value::binary(op, left.as_ref(), right.as_ref()).ok())
            }
            _ => None,
        };
        if let Some(folded) = folded {
            let tree = tree.to_mut();
            tree[id].kind = ExprKind::Constant { value: tree.add_constant(folded.as_ref()), kind: Prefix::None };
        }
    }
}

fn signed_number(tree: &Tree, id: ExprId) -> Option<Value> {
    let constant = |id: ExprId| match tree[id].kind {
        ExprKind::Constant { value, .. } => Some(tree.constant(value)),
        _ => None,
    };
    match tree[id].kind {
        ExprKind::UnaryOp { op: UnaryOp::USub, operand } => {
            sapwood_value::unary(sapwood_value::UnaryOp::USub, constant(operand)?).ok()
        }
        _ => constant(id).map(|value| value.to_value()),
    }
}
