//! Evaluates one constant expression for each line of input, by matching on the tree's typed nodes.
//!
//!     echo '2 ** 100 // 7 % 10' | cargo run -p sapwood-syntax --example calculate

use std::error::Error;
use std::io::{self, BufWriter, Write};

use sapwood_source::grow_stack;
use sapwood_syntax::tree::{ExprId, ExprKind, Exprs, ModKind};
use sapwood_syntax::{Mode, Tree, literal_value, parse};
use sapwood_value::{Value, binary, compare, iterate, set_of, subscript, unary};

type Answer<T = Value> = Result<T, Box<dyn Error>>;

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    for line in io::stdin().lines() {
        writeln!(out, "{}", answer(&line?).unwrap_or_else(|error| error.to_string()))?;
    }
    out.flush()
}

fn answer(line: &str) -> Answer<String> {
    let tree = parse(line, Mode::Eval)?;
    let ModKind::Expression { body } = tree[tree.root()].kind else { unreachable!("the mode decides the root") };
    Ok(evaluate(&tree, body)?.as_ref().repr()?)
}

fn evaluate(tree: &Tree, id: ExprId) -> Answer {
    // A tree can be far deeper than a thread's stack allows for.
    let value = |id| grow_stack(|| evaluate(tree, id));
    let values = |list: Exprs| tree[list].iter().map(|&item| value(item)).collect::<Answer<Vec<_>>>();
    let optional = |id: Option<ExprId>| id.map_or(Ok(Value::None), value);
    Ok(match tree[id].kind {
        ExprKind::UnaryOp { op, operand } => unary(op.into(), value(operand)?.as_ref())?,
        ExprKind::BinOp { left, op, right } => binary(op.into(), value(left)?.as_ref(), value(right)?.as_ref())?,
        ExprKind::Compare { left, ops, comparators } if tree[ops].len() == 1 => {
            Value::Bool(compare(tree[ops][0].into(), value(left)?.as_ref(), value(tree[comparators][0])?.as_ref())?)
        }
        ExprKind::Subscript { value: container, slice, .. } => {
            subscript(value(container)?.as_ref(), value(slice)?.as_ref())?
        }
        ExprKind::Slice { lower, upper, step } => {
            Value::Slice(Box::new([optional(lower)?, optional(upper)?, optional(step)?]))
        }
        ExprKind::Tuple { elts, .. } => Value::Tuple(values(elts)?),
        ExprKind::Call { func, args, .. }
            if matches!(tree[func].kind, ExprKind::Name { id, .. } if &tree[id] == "frozenset")
                && tree[args].len() == 1 =>
        {
            Value::FrozenSet(set_of(iterate(value(tree[args][0])?.as_ref())?)?)
        }
        _ => literal_value(tree, id)?,
    })
}
