//! What the reader finds, and the lines and columns that CPython gives it.

use std::borrow::Cow;

use sapwood_source::{LineIndex, Position};

use crate::{ErrorKind, Mode, SyntaxError, Token, TokenKind as T};

/// Why reading stopped.
pub(super) enum Finding {
    Fault {
        kind: ErrorKind,
        message: Cow<'static, str>,
        place: Place,
    },
    /// The reader came to the place where the lexer failed.
    Lexical,
    TooDeep,
}

impl Finding {
    pub fn fault(kind: ErrorKind, place: Place, message: impl Into<Cow<'static, str>>) -> Self {
        Self::Fault { kind, message: message.into(), place }
    }
}

/// Where an error points, by the indices of tokens.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// From the start of the first to the end of the second.
    Tokens(usize, usize),
    /// The furthest token that was looked at.
    Furthest,
    /// The token after what was read.
    Next(usize),
    /// From this token to just inside the furthest one.
    From(usize),
    /// The last character of these tokens.
    EndOf(usize, usize),
    /// The token's line, with no column.
    LineOf(usize),
    Nowhere,
}

impl Place {
    pub fn token(index: usize) -> Self {
        Self::Tokens(index, index)
    }
}

/// Turns a [`Place`] into numbers, once reading is over.
pub(super) struct Places<'a> {
    text: &'a str,
    lines: LineIndex,
    tokens: &'a [Token],
    mode: Mode,
    furthest: usize,
}

/// A token's ends, in bytes from the start of their lines.
struct Ends {
    start: Position,
    end: Position,
    /// Whether it has text. For an indent or the end of the input, CPython knows only where its lexer stood.
    is_written: bool,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], mode: Mode, furthest: usize) -> Self {
        Self { text, lines: LineIndex::new(text), tokens, mode, furthest }
    }

    pub fn error(&self, kind: ErrorKind, message: impl Into<String>, place: Place) -> SyntaxError {
        let counted_from_one = |ends: &Ends, at: Position| if ends.is_written { at.column as i32 + 1 } else { 0 };
        let (line, column, end_line, end_column) = match place {
            Place::Nowhere => return SyntaxError::unplaced(kind, message),
            Place::Furthest => return self.error(kind, message, Place::Next(self.furthest)),
            Place::Next(index) => match self.ends(index) {
                Ends { is_written: true, .. } => return self.error(kind, message, Place::token(index)),
                Ends { start, .. } => (start.line, self.lexer().column as i32, start.line, -1),
            },
            Place::Tokens(first, last) => {
                let (first, last) = (self.ends(first), self.ends(last));
                (
                    first.start.line,
                    counted_from_one(&first, first.start),
                    last.end.line,
                    counted_from_one(&last, last.end),
                )
            }
            Place::From(first) => {
                let (first, lexer) = (self.ends(first), self.lexer());
                (first.start.line, counted_from_one(&first, first.start), lexer.line, lexer.column as i32)
            }
            Place::EndOf(first, last) => {
                let end = self.ends(last).end;
                (self.ends(first).start.line, end.column as i32, end.line, 0)
            }
            Place::LineOf(index) => {
                let line = self.ends(index).start.line;
                (line, 0, line, 0)
            }
        };
        SyntaxError {
            line: line as i32,
            column: self.in_characters(line, column),
            end_line: Some(end_line as i32),
            // CPython measures the end against the first line too.
            end_column: Some(self.in_characters(line, end_column)),
            ..SyntaxError::unplaced(kind, message)
        }
    }

    /// The error for the bracket at `offset`, if the reader went past its line.
    pub fn never_closed(&self, offset: u32) -> Option<SyntaxError> {
        let bracket = self.tokens.partition_point(|token| token.span.end <= offset);
        (self.ends(bracket).start.line < self.ends(self.furthest).start.line).then(|| {
            let message = format!("'{}' was never closed", self.tokens[bracket].kind.text());
            self.error(ErrorKind::SyntaxError, message, Place::EndOf(bracket, bracket))
        })
    }

    /// Where CPython's lexer stands, which reads no further than the parser has asked.
    fn lexer(&self) -> Position {
        self.ends(self.furthest).end
    }

    fn ends(&self, index: usize) -> Ends {
        let Token { kind, span, .. } = self.tokens[index];
        let is_at_end = span.start as usize == self.text.len();
        let start = self.lines.position(span.start);
        let unwritten = |at| Ends { start: at, end: at, is_written: false };
        match kind {
            T::Newline if !(is_at_end && self.mode == Mode::Single) => {
                Ends { start, end: self.end_of_line(start.line), is_written: true }
            }
            T::Newline | T::Dedent | T::EndMarker if is_at_end => unwritten(self.end_of_line(self.lines.line_count())),
            T::Indent | T::Dedent => unwritten(self.lines.position(span.end)),
            // This takes in the second brace of a pair, which is in no token.
            T::FStringMiddle | T::TStringMiddle if self.tokens[index + 1].span.start == span.end + 1 => {
                Ends { start, end: self.lines.position(span.end + 1), is_written: true }
            }
            _ => Ends { start, end: self.lines.position(span.end), is_written: true },
        }
    }

    /// Just past a line's end, which is one byte to CPython.
    fn end_of_line(&self, line: u32) -> Position {
        let (content, is_ended) = self.line(line);
        Position { line, column: content.len() as u32 + u32::from(is_ended) }
    }

    /// The text of a line, and whether a line end follows it. A module is read as if it had a final one.
    fn line(&self, line: u32) -> (&'a str, bool) {
        let whole = self.lines.line_span(line).map_or("", |span| &self.text[span.range()]);
        let content = whole.trim_end_matches(['\r', '\n']);
        (content, content.len() < whole.len() || (self.mode == Mode::Exec && !whole.is_empty()))
    }

    /// The number of characters in the first `column` bytes of a line. A column past its end stops one after it.
    fn in_characters(&self, line: u32, column: i32) -> i32 {
        let Ok(column) = usize::try_from(column) else { return column };
        let (content, is_ended) = self.line(line);
        // Only the line that the lexer is on still has its line end.
        let beyond = 1 + usize::from(is_ended && self.lexer().line <= line);
        let within = content.char_indices().take_while(|&(at, _)| at < column).count();
        (within + column.saturating_sub(content.len()).min(beyond)) as i32
    }
}
