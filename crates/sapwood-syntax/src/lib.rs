//! Python text to CPython's exact tree, and back.
//!
//! [`decode`] turns a file's bytes into text, and [`parse`] turns text into a [`Tree`], or into the [`SyntaxError`] that
//! CPython raises. [`dump`](fn@dump), [`unparse`](fn@unparse), [`compare`](fn@compare) and [`literal_eval`] are those
//! of Python's `ast` module. The [`tree`] module says how to read and change a tree.
//!
//! ```
//! use sapwood_syntax::tree::{ExprKind, Node, Operator};
//! use sapwood_syntax::{Mode, parse, unparse};
//!
//! let mut tree = parse("area = width + height  # oops", Mode::Exec)?;
//! let nodes: Vec<Node> = tree.walk(tree.root()).collect();
//! for node in nodes {
//!     if let Node::Expr(id) = node
//!         && let ExprKind::BinOp { op, .. } = &mut tree[id].kind
//!     {
//!         *op = Operator::Mult;
//!     }
//! }
//! assert_eq!(unparse(&tree, tree.root()), "area = width * height");
//! # Ok::<(), sapwood_syntax::SyntaxError>(())
//! ```

mod compare;
mod constants;
mod diagnose;
mod dump;
mod encoding;
mod error;
mod future;
mod lexer;
mod literal;
mod options;
mod parser;
mod stats;
mod token;
pub mod tree;
mod unparse;

pub use compare::{Comparison, Difference, Side, compare};
pub use dump::{
    Dump, DumpError, DumpOptions, DumpWriter, MAX_DUMP_INDENTATION, OpenList, OpenNode, dump, dump_json, node_repr,
};
pub use encoding::{BOM, Decoded, EncodeError, decode};
pub use error::{ErrorKind, SyntaxError, Warning, line_and_column};
pub use future::Futures;
pub use lexer::{Tokens, tokenize, write_tokens};
pub use literal::{LiteralError, Refusal, literal_eval, literal_text, literal_value};
pub use options::{Feature, Mode, Options, TypeComments, Version};
pub use parser::{parse, parse_with_warnings};
pub use stats::{Definition, Stats, definitions};
pub use token::{Token, TokenKind};
pub use tree::Tree;
pub use unparse::{Outline, Precedence, UnparseError, Unparser, unparse, write_annotation};

/// The most nodes on a path from the root of a tree to a leaf. CPython itself gives up before 60,000.
pub const MAX_DEPTH: usize = 100_000;

/// The longest source text, in bytes.
pub const MAX_SOURCE_LEN: usize = 512 << 20;

fn refuse_if_too_long(source: &str) -> Result<(), SyntaxError> {
    if source.len() <= MAX_SOURCE_LEN {
        return Ok(());
    }
    let message = format!("the source is too long: the limit is {} MiB", MAX_SOURCE_LEN >> 20);
    Err(SyntaxError::unplaced(ErrorKind::MemoryError, message))
}
