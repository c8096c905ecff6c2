//! Which operations Python may do on whole numbers. After `x: float = 1`, Python's `x` is still an `int`, and never rounds.

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_source::Span;
use sapwood_syntax::tree::{Constant, Expr, ExprId, ExprKind, Operator, Stmt, StmtKind, Tree, UnaryOp};

use super::{call_of, name_of, subscripts_of};

/// Something that may hold a whole number. A list counts as its cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'t> {
    Value(ExprId),
    Variable(&'t str),
}

/// The spans of the operations whose operands may both be whole, given the variables of whole types.
pub(super) fn operations<'t>(tree: &'t Tree, variables: impl Iterator<Item = &'t str>) -> FxHashSet<Span> {
    let whole = spread(tree, variables);
    let keeps_whole = |left, op, right| {
        op != Operator::Div && [left, right].iter().all(|&operand| whole.contains(&Holder::Value(operand)))
    };
    let binary = tree.all::<Expr>().filter_map(|(_, expr)| match expr.kind {
        ExprKind::BinOp { left, op, right } => keeps_whole(left, op, right).then_some(expr.span),
        _ => None,
    });
    let updates = tree.all::<Stmt>().filter_map(|(_, statement)| match statement.kind {
        StmtKind::AugAssign { target, op, value } => keeps_whole(target, op, value).then_some(statement.span),
        _ => None,
    });
    binary.chain(updates).collect()
}

fn spread<'t>(tree: &'t Tree, variables: impl Iterator<Item = &'t str>) -> FxHashSet<Holder<'t>> {
    let mut pending: Vec<_> = variables.map(Holder::Variable).collect();
    let mut feeds: FxHashMap<Holder<'t>, Vec<Holder<'t>>> = FxHashMap::default();
    // Arithmetic is whole only once both of its operands are.
    let mut awaits_another = FxHashSet::default();
    for (id, expr) in tree.all::<Expr>() {
        let this = Holder::Value(id);
        let mut fed_by =
            |parts: &[ExprId]| parts.iter().for_each(|&part| feeds.entry(Holder::Value(part)).or_default().push(this));
        match expr.kind {
            ExprKind::Constant { value: Constant::Float(_), .. } | ExprKind::BinOp { op: Operator::Div, .. } => {}
            ExprKind::Name { id, .. } => feeds.entry(Holder::Variable(&tree[id])).or_default().push(this),
            ExprKind::UnaryOp { op: UnaryOp::UAdd | UnaryOp::USub, operand: part }
            | ExprKind::Subscript { value: part, .. }
            | ExprKind::ListComp { elt: part, .. } => fed_by(&[part]),
            ExprKind::BinOp { left, right, .. } => {
                awaits_another.insert(this);
                fed_by(&[left, right]);
            }
            ExprKind::IfExp { body, orelse, .. } => fed_by(&[body, orelse]),
            ExprKind::BoolOp { values: parts, .. } | ExprKind::List { elts: parts, .. } => fed_by(&tree[parts]),
            _ => match call_of(tree, id) {
                Some(("float", _)) => {}
                Some(("abs" | "min" | "max", arguments)) => fed_by(arguments),
                _ => pending.push(this),
            },
        }
    }
    let mut assign = |target: ExprId, value: ExprId| {
        let name = name_of(tree, subscripts_of(tree, target).0);
        feeds.entry(Holder::Value(value)).or_default().extend(name.map(Holder::Variable));
    };
    for (_, statement) in tree.all::<Stmt>() {
        match statement.kind {
            StmtKind::Assign { targets, value, .. } => match (tree[tree[targets][0]].kind, tree[value].kind) {
                (ExprKind::Tuple { elts: places, .. }, ExprKind::Tuple { elts: values, .. }) => {
                    tree[places].iter().zip(&tree[values]).for_each(|(&place, &value)| assign(place, value))
                }
                _ => tree[targets].iter().for_each(|&target| assign(target, value)),
            },
            StmtKind::AnnAssign { target, value: Some(value), .. } | StmtKind::For { target, iter: value, .. } => {
                assign(target, value)
            }
            _ => {}
        }
    }
    let mut whole = FxHashSet::default();
    while let Some(holder) = pending.pop() {
        if !awaits_another.remove(&holder) && whole.insert(holder) {
            pending.extend(feeds.remove(&holder).unwrap_or_default());
        }
    }
    whole
}
