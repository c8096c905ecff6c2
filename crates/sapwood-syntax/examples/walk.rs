//! Lists the calls in a Python file, by walking its tree.
//!
//!     cargo run -p sapwood-syntax --example walk -- script.py

use std::error::Error;

use sapwood_syntax::tree::{ExprKind, Node};
use sapwood_syntax::{Mode, decode, parse, unparse};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a Python file")?;
    let bytes = std::fs::read(path)?;
    let tree = parse(&decode(&bytes)?.text, Mode::Exec)?;

    for node in tree.walk(tree.root()) {
        // A node is a small handle. Index the tree with it, or with any of its fields, to read what it names.
        if let Node::Expr(id) = node
            && let ExprKind::Call { func, args, keywords } = tree[id].kind
        {
            let line = tree.location(tree[id].span).start.line;
            println!(
                "line {line}: {} with {} arguments",
                unparse(&tree, func),
                tree[args].len() + tree[keywords].len()
            );
        }
    }
    Ok(())
}
