//! Builds a tree from nothing, and changes one that was parsed.
//!
//!     cargo run -p sapwood-syntax --example build_and_change

use sapwood_source::Span;
use sapwood_syntax::tree::{Context, Expr, ExprId, ExprKind, Mod, ModKind, Operator, Prefix};
use sapwood_syntax::{Mode, SyntaxError, Tree, parse, unparse};
use sapwood_value::ValueRef;

fn main() -> Result<(), SyntaxError> {
    let built = build();
    println!("{}", unparse(&built, built.root()));

    let mut tree = parse("area = pi * r ** 2", Mode::Exec)?;
    multiply_out_squares(&mut tree);
    println!("{}", unparse(&tree, tree.root()));
    Ok(())
}

/// `(x + 1) * 2`. Children are added first, and the root last.
fn build() -> Tree {
    let (mut tree, span) = (Tree::default(), Span::default());
    let id = tree.add_text("x");
    let mut body = tree.add(Expr { span, kind: ExprKind::Name { id, ctx: Context::Load } });
    for (op, number) in [(Operator::Add, 1), (Operator::Mult, 2)] {
        let value = tree.add_constant(ValueRef::Int(number));
        let right = tree.add(Expr { span, kind: ExprKind::Constant { value, kind: Prefix::None } });
        body = tree.add(Expr { span, kind: ExprKind::BinOp { left: body, op, right } });
    }
    tree.add(Mod { span, kind: ModKind::Expression { body } });
    tree
}

/// Turns each `name ** 2` into `name * name`. A node that is assigned to keeps its place in its parent.
fn multiply_out_squares(tree: &mut Tree) {
    let all: Vec<ExprId> = tree.all::<Expr>().map(|(id, _)| id).collect();
    for id in all {
        if let ExprKind::BinOp { left, op: Operator::Pow, right } = tree[id].kind
            && let ExprKind::Name { .. } = tree[left].kind
            && let ExprKind::Constant { value, .. } = tree[right].kind
            && tree.constant(value) == ValueRef::Int(2)
        {
            let right = tree.add(tree[left]);
            tree[id].kind = ExprKind::BinOp { left, op: Operator::Mult, right };
        }
    }
}
