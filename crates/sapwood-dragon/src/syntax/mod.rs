//! The language's text and tree.

mod expression;
mod fold;
mod lexer;
mod parser;
mod tokens;
mod tree;

pub use parser::parse;
pub(crate) use parser::parse_value;
pub use tokens::{Lexeme, tokens};
pub use tree::*;

/// How deeply a program may nest. Each operator of a chain such as `a + b + c` counts as a level.
pub const MAX_DEPTH: u32 = 100_000;
