//! The cold pass: after the lean parser has failed, finds what CPython says and where.

use sapwood_source::Span;

use crate::lexer::{Padded, Purpose, lex};
use crate::{ErrorKind, Options, SyntaxError, Warning};

/// How far the lean parser came.
pub(crate) struct Stop {
    /// The start of the token that it could not take.
    pub offset: u32,
    /// The lexer's warnings for all that it read, and those of the literals that were parsed, in order of place.
    pub warnings: Vec<Warning>,
}

/// CPython's error for `source`. Adds the warnings that come before it to `warnings`.
#[cold]
pub(crate) fn explain(source: &Padded, options: Options, mut stop: Stop, warnings: &mut Vec<Warning>) -> SyntaxError {
    warnings.append(&mut stop.warnings);
    let text = source.text();
    if text.contains('\0') {
        return SyntaxError::unplaced(ErrorKind::SyntaxError, "source code string cannot contain null bytes");
    }
    match lex(source, Purpose::Diagnosing, options).failure {
        Some(failure) => failure.error,
        None => SyntaxError::at(ErrorKind::SyntaxError, "invalid syntax", text, Span::at(stop.offset)),
    }
}
