//! Errors and warnings, with the places that CPython gives them.

use sapwood_source::{Diagnostic, LineIndex, Location, Span};

/// A refusal of Python source. The fields are those of CPython's exception.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message} (line {line})")]
pub struct SyntaxError {
    /// The class of the exception.
    pub kind: ErrorKind,
    /// `msg`
    pub message: String,
    /// `lineno`: counted from 1, or 0 where CPython names no line.
    pub line: i32,
    /// `offset`: characters counted from 1. CPython also gives 0 and -1.
    pub column: i32,
    /// `end_lineno`
    pub end_line: Option<i32>,
    /// `end_offset`
    pub end_column: Option<i32>,
    /// Whether the columns count bytes instead, as CPython's compiler does.
    pub counts_bytes: bool,
}

/// The class of exception that CPython raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ErrorKind {
    SyntaxError,
    IndentationError,
    TabError,
    ValueError,
    TypeError,
    UnicodeEncodeError,
    SystemError,
    /// The source is nested more deeply than [`MAX_DEPTH`](crate::MAX_DEPTH).
    RecursionError,
    /// The source is longer than [`MAX_SOURCE_LEN`](crate::MAX_SOURCE_LEN).
    MemoryError,
}

impl ErrorKind {
    /// The name of the class.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SyntaxError => "SyntaxError",
            Self::IndentationError => "IndentationError",
            Self::TabError => "TabError",
            Self::ValueError => "ValueError",
            Self::TypeError => "TypeError",
            Self::UnicodeEncodeError => "UnicodeEncodeError",
            Self::SystemError => "SystemError",
            Self::RecursionError => "RecursionError",
            Self::MemoryError => "MemoryError",
        }
    }
}

impl SyntaxError {
    /// An error that covers `span` of `text`.
    pub fn at(kind: ErrorKind, message: impl Into<String>, text: &str, span: Span) -> Self {
        let lines = LineIndex::new(text);
        let (line, column) = line_and_column(text, &lines, span.start);
        let (end_line, end_column) = line_and_column(text, &lines, span.end);
        Self { line, column, end_line: Some(end_line), end_column: Some(end_column), ..Self::unplaced(kind, message) }
    }

    /// An error from CPython's compiler, which unlike its parser counts columns in bytes.
    pub fn in_bytes(message: impl Into<String>, Location { start, end }: Location) -> Self {
        Self {
            line: start.line as i32,
            column: start.column.wrapping_add(1) as i32,
            end_line: Some(end.line as i32),
            end_column: Some(end.column.wrapping_add(1) as i32),
            counts_bytes: true,
            ..Self::unplaced(ErrorKind::SyntaxError, message)
        }
    }

    /// An error about the text as a whole.
    pub fn unplaced(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            line: 0,
            column: 0,
            end_line: None,
            end_column: None,
            counts_bytes: false,
        }
    }

    /// Whether CPython gives a `lineno` and an `offset`, even if only 0 and -1, and not `None`.
    pub fn has_place(&self) -> bool {
        (self.line, self.column, self.end_line) != (0, 0, None)
    }

    /// CPython refuses a text with a zero byte before it looks at anything else.
    pub(crate) fn null_bytes() -> Self {
        Self::unplaced(ErrorKind::SyntaxError, "source code string cannot contain null bytes")
    }

    /// The error in a form that can be drawn. `lines` is the index of `text`.
    pub fn to_diagnostic(&self, text: &str, lines: &LineIndex) -> Diagnostic {
        let offset = |line: i32, column: i32| {
            let span = lines.line_span(u32::try_from(line).ok()?)?;
            let content = text[span.range()].trim_end_matches(['\r', '\n']);
            let skipped = column.max(1) as usize - 1;
            let before = match self.counts_bytes {
                true => content.floor_char_boundary(skipped),
                false => content.char_indices().nth(skipped).map_or(content.len(), |(at, _)| at),
            };
            Some(span.start + before as u32)
        };
        let span = offset(self.line, self.column).map(|start| {
            let end = self.end_line.zip(self.end_column).and_then(|(line, column)| offset(line, column));
            Span::new(start, end.unwrap_or(start).max(start))
        });
        Diagnostic { kind: Some(self.kind.name()), ..Diagnostic::error(&*self.message, span) }
    }
}

/// The line and character column of `offset`, both counted from 1 as in a `SyntaxError`.
pub fn line_and_column(text: &str, lines: &LineIndex, offset: u32) -> (i32, i32) {
    let position = lines.position(offset);
    let end = (offset as usize).min(text.len());
    let before = &text.as_bytes()[end - position.column as usize..end];
    (position.line as i32, sapwood_value::count_code_points(before) as i32 + 1)
}

/// What CPython reports as a `SyntaxWarning`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// CPython's text.
    pub message: String,
    /// What it is about. CPython reports the line on which this starts.
    pub span: Span,
}

impl Warning {
    /// The warning in a form that can be drawn.
    pub fn to_diagnostic(&self) -> Diagnostic {
        Diagnostic { kind: Some("SyntaxWarning"), ..Diagnostic::warning(&*self.message, self.span) }
    }
}
