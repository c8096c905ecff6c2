//! Why lexing stopped, in CPython's words and at CPython's place.

use sapwood_source::LineIndex;
use sapwood_value::is_printable;

use super::{Lexer, Purpose, span};
use crate::{ErrorKind, SyntaxError, TokenKind, Warning, line_and_column};

/// The offset at which to go on, unless lexing is over.
pub(super) type Lexed = Result<usize, Stop>;

/// Lexing is over: the last token is an `EndMarker` or an `Error`.
#[derive(Debug)]
pub(super) struct Stop;

/// A lexical error, with what CPython weighs when the parser has already failed before it.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    /// What CPython reports if its parser gets this far.
    pub error: SyntaxError,
    /// Whether it also replaces an earlier error of the parser. Bad indentation, a bad line continuation and an early
    /// end of the text do not.
    pub overrides: bool,
    /// The offset of the innermost open bracket.
    pub open_bracket: Option<u32>,
    /// Whether an f- or t-string is open.
    pub in_fstring: bool,
}

impl Failure {
    pub(super) fn of_whole_text(error: SyntaxError) -> Self {
        Self { error, overrides: true, open_bracket: None, in_fstring: false }
    }
}

impl Lexer<'_> {
    /// Fails at the character that starts at `at`.
    #[cold]
    pub(super) fn fail(&mut self, message: impl Into<String>, at: usize) -> Stop {
        let (line, column) = self.place(at);
        self.stop(error(ErrorKind::SyntaxError, message, line, column, column), true, at)
    }

    /// Fails at a range within one line. Here CPython counts bytes, not characters.
    #[cold]
    pub(super) fn fail_over(&mut self, message: impl Into<String>, start: usize, end: usize) -> Stop {
        let position = LineIndex::new(self.text).position(start as u32);
        let column = position.column as i32 + 1;
        let end_column = column + (end - start) as i32;
        let error = error(ErrorKind::SyntaxError, message, position.line as i32, column, end_column);
        self.stop(SyntaxError { counts_bytes: true, ..error }, true, start)
    }

    /// Fails in one of the ways that yield to an earlier error of the parser.
    #[cold]
    pub(super) fn fail_softly(&mut self, kind: ErrorKind, message: &str, at: usize, end_column: i32) -> Stop {
        let (line, column) = self.place(at);
        self.stop(error(kind, message, line, column, end_column), false, at)
    }

    /// Fails because the backslash at `at` is not the last character of its line.
    #[cold]
    pub(super) fn bad_continuation(&mut self, at: usize) -> Stop {
        let message = "unexpected character after line continuation character";
        let line_start = |at: usize| self.text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        // CPython counts the column from the first of the lines that strings or backslashes have joined to this one.
        let mut first = at;
        for token in self.out.list.iter().rev() {
            let between = &self.text[(token.span.end as usize).min(first)..first];
            let is_joined = !between.contains('#') && between.matches('\\').count() == count_line_ends(between);
            if !is_joined || matches!(token.kind, TokenKind::Newline | TokenKind::Indent | TokenKind::Dedent) {
                break;
            }
            first = token.span.start as usize;
        }
        let joined = &self.text[line_start(first)..line_start(at)];
        let culprit = (at + 1).min(self.text.len() - 1) + joined.len() - joined.matches("\r\n").count();
        let line_end = self.text[at..].find(['\n', '\r']).map_or(self.text.len(), |end| at + end);
        let is_ended = line_end < self.text.len() || self.gets_final_line_end();
        let (line, column) = self.place(self.text.floor_char_boundary(culprit.min(line_end)));
        let column = column + i32::from(culprit > line_end && is_ended);
        self.stop(error(ErrorKind::SyntaxError, message, line, column, 0), false, at)
    }

    /// Fails because the text ends inside brackets or after a backslash, which is at `at`.
    #[cold]
    pub(super) fn fail_at_end(&mut self, at: usize) -> Stop {
        let error = match self.open_brackets.last() {
            Some(&open) => {
                let (line, column) = self.place(open);
                let message = format!("'{}' was never closed", self.bytes[open] as char);
                error(ErrorKind::SyntaxError, message, line, column, 0)
            }
            None => {
                let (line, column) = self.place(at);
                error(ErrorKind::SyntaxError, "unexpected EOF while parsing", line, column + 1, -1)
            }
        };
        self.stop(error, false, self.text.len())
    }

    #[cold]
    pub(super) fn invalid_character(&mut self, at: usize) -> Stop {
        let character = self.text[at..].chars().next().unwrap_or_default();
        let code = character as u32;
        let message = match character {
            '\0' => "source code cannot contain null bytes".to_owned(),
            _ if is_printable(code) => format!("invalid character '{character}' (U+{code:04X})"),
            _ => format!("invalid non-printable character U+{code:04X}"),
        };
        self.fail(message, at)
    }

    #[cold]
    pub(super) fn warn(&mut self, message: String, start: usize, end: usize) {
        self.out.warnings.push(Warning { message, span: span(start, end) });
    }

    /// The line of `at`, where the end of the text counts as part of its last line.
    pub(super) fn line_of(&self, at: usize) -> i32 {
        self.place(at.min(self.text.len().saturating_sub(1))).0
    }

    fn place(&self, at: usize) -> (i32, i32) {
        match self.purpose {
            Purpose::Parsing => (0, 0),
            _ => line_and_column(self.text, &LineIndex::new(self.text), at as u32),
        }
    }

    fn stop(&mut self, error: SyntaxError, overrides: bool, at: usize) -> Stop {
        let open_bracket = self.open_brackets.last().map(|&open| open as u32);
        self.out.failure = Some(Failure { error, overrides, open_bracket, in_fstring: !self.fstrings.is_empty() });
        self.push(TokenKind::Error, at, at);
        Stop
    }
}

fn error(kind: ErrorKind, message: impl Into<String>, line: i32, column: i32, end_column: i32) -> SyntaxError {
    SyntaxError {
        line,
        column,
        end_line: Some(line),
        end_column: Some(end_column),
        ..SyntaxError::unplaced(kind, message)
    }
}

fn count_line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}
