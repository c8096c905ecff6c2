//! How the stages before the flow graph refuse a tree.

use sapwood_source::{Location, Position, Span};
use sapwood_syntax::{ErrorKind, SyntaxError, Tree};

use crate::ir::Loc;

/// The error is boxed so that the result of every visit fits in a register.
pub(crate) type Result<T = (), E = Box<SyntaxError>> = std::result::Result<T, E>;

/// A `SyntaxError` at `span`.
#[cold]
pub(crate) fn syntax_error(tree: &Tree, span: Span, message: impl Into<String>) -> Box<SyntaxError> {
    Box::new(SyntaxError::in_bytes(message, tree.location(span)))
}

/// A `SyntaxError` at `loc`, which may be unknown.
#[cold]
pub(crate) fn syntax_error_at(loc: Loc, message: impl Into<String>) -> Box<SyntaxError> {
    let position = |line: i32, column: i32| Position { line: line as u32, column: column as u32 };
    let (start, end) = (position(loc.line, loc.column), position(loc.end_line, loc.end_column));
    Box::new(SyntaxError::in_bytes(message, Location { start, end }))
}

/// An error for which CPython names no place.
#[cold]
pub(crate) fn unplaced(kind: ErrorKind, message: impl Into<String>) -> Box<SyntaxError> {
    Box::new(SyntaxError::unplaced(kind, message))
}

#[cold]
pub(crate) fn too_deep() -> Box<SyntaxError> {
    unplaced(ErrorKind::RecursionError, "maximum recursion depth exceeded during compilation")
}
