//! Python text to CPython's exact tree, and back.

mod encoding;
mod error;
mod options;
mod token;
pub mod tree;

pub use encoding::{Decoded, EncodeError, decode};
pub use error::{ErrorKind, SyntaxError, Warning, line_and_column};
pub use options::{Feature, Mode, Options, TypeComments, Version};
pub use token::{Token, TokenKind};
pub use tree::Tree;

/// The most nodes on a path from the root of a tree to a leaf. CPython itself gives up before 60,000.
pub const MAX_DEPTH: usize = 100_000;

/// The longest source text, in bytes.
pub const MAX_SOURCE_LEN: usize = 512 << 20;
