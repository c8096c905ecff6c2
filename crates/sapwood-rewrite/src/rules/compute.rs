//! `$( ... )`: a constant computed from captured ones, by Python's rules. Nothing is ever called.

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{BoolOp, ExprId, ExprKind, Kind, Node};
use sapwood_value::{Value, binary, compare, subscript, unary};

use super::SkipReason;
use super::shape::{Pattern, variable_name};

/// Finds what can never be computed, whatever is captured.
pub(super) fn check(tree: &Tree, root: ExprId, pattern: &Pattern) -> Result<(), (Span, String)> {
    for node in tree.walk(root) {
        let Node::Expr(id) = node else { continue };
        let problem = match (tree[id].kind, tree.kind(id)) {
            (ExprKind::Name { id, .. }, _) => match variable_name(&tree[id]) {
                Some((name, false)) if pattern.variable(name).is_some_and(|known| !pattern.variables[known].is_run) => {
                    continue;
                }
                Some((name, false)) => format!("${name} is not in the pattern"),
                _ => "only constants and $NAMEs can be computed with".into(),
            },
            (_, Kind::Constant | Kind::UnaryOp | Kind::BinOp | Kind::BoolOp | Kind::Compare | Kind::IfExp) => continue,
            (_, Kind::Tuple | Kind::Subscript | Kind::Slice) => continue,
            _ => "only operators, subscripts and `if`-`else` can be computed".into(),
        };
        return Err((tree[id].span, problem));
    }
    Ok(())
}

/// The value of an expression in which `names` gives that of each name.
pub(super) fn evaluate(
    tree: &Tree,
    id: ExprId,
    names: &dyn Fn(&str) -> Result<Value, SkipReason>,
) -> Result<Value, SkipReason> {
    let value = |id| grow_stack(|| evaluate(tree, id, names));
    Ok(match tree[id].kind {
        ExprKind::Constant { value, .. } => tree.constant(value).to_value(),
        ExprKind::Name { id, .. } => names(&tree[id])?,
        ExprKind::UnaryOp { op, operand } => unary(op.into(), value(operand)?.as_ref())?,
        ExprKind::BinOp { left, op, right } => binary(op.into(), value(left)?.as_ref(), value(right)?.as_ref())?,
        ExprKind::IfExp { test, body, orelse } => value(if value(test)?.as_ref().is_truthy() { body } else { orelse })?,
        ExprKind::BoolOp { op, values } => {
            let mut last = Value::None;
            for &operand in &tree[values] {
                last = value(operand)?;
                if last.as_ref().is_truthy() == (op == BoolOp::Or) {
                    break;
                }
            }
            last
        }
        ExprKind::Compare { left, ops, comparators } => {
            let mut left = value(left)?;
            for (&op, &right) in tree[ops].iter().zip(&tree[comparators]) {
                let right = value(right)?;
                if !compare(op.into(), left.as_ref(), right.as_ref())? {
                    return Ok(Value::Bool(false));
                }
                left = right;
            }
            Value::Bool(true)
        }
        ExprKind::Tuple { elts, .. } => Value::Tuple(tree[elts].iter().map(|&id| value(id)).collect::<Result<_, _>>()?),
        ExprKind::Subscript { value: whole, slice, .. } => subscript(value(whole)?.as_ref(), value(slice)?.as_ref())?,
        ExprKind::Slice { lower, upper, step } => {
            let bound = |bound: Option<ExprId>| bound.map_or(Ok(Value::None), value);
            Value::Slice(Box::new([bound(lower)?, bound(upper)?, bound(step)?]))
        }
        _ => return Err(SkipReason::NotConstant),
    })
}
