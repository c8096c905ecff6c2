//! What lies between tokens: line ends, indentation, comments, continuations and the end of the text.

use std::cmp::Ordering;

use super::failure::Stop;
use super::{CLASSES, Class, Lexed, Lexer, Purpose, TypeComment, scan, span};
use crate::{ErrorKind, Mode, TokenKind, TypeComments};

const MAX_INDENTS: usize = 99;

/// The width of an indentation, measured twice: Python refuses one whose meaning depends on the width of a tab.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Indent {
    /// With tab stops every eight columns.
    wide: usize,
    /// With a tab as one column.
    narrow: usize,
}

impl Lexer<'_> {
    /// Passes the line end at `at`. A comment before it starts at `start`.
    #[inline]
    pub(super) fn end_line(&mut self, start: usize, at: usize) -> Lexed {
        let next_line = scan::skip_line_end(self.bytes, at);
        if self.depth == 0 {
            self.push(TokenKind::Newline, start, next_line);
            return self.start_line(next_line);
        }
        if self.is_listing() {
            self.push(TokenKind::Nl, at, next_line);
        }
        Ok(scan::skip_spaces(self.bytes, next_line))
    }

    /// Skips to the first token of the next statement, and opens or closes blocks for its indentation.
    #[inline(never)]
    pub(super) fn start_line(&mut self, mut line: usize) -> Lexed {
        loop {
            let mut at = scan::skip_spaces(self.bytes, line);
            let mut indent = Indent { wide: at - line, narrow: at - line };
            if matches!(CLASSES[self.bytes[at] as usize], Class::Blank | Class::Backslash) {
                (line, at, indent) = self.measure_odd_indent(line)?;
            }
            let line_end = match self.bytes[at] {
                b'\n' | b'\r' => at,
                b'#' => self.comment_line(at),
                0 if at > line && self.gets_final_line_end() => at,
                _ => {
                    if indent != self.indent {
                        self.change_indent(indent, line, at)?;
                    }
                    return Ok(at);
                }
            };
            if self.bytes[line_end] == 0 {
                if self.is_listing() {
                    self.push(TokenKind::Nl, line_end, line_end);
                }
                return Err(self.finish(line_end));
            }
            line = scan::skip_line_end(self.bytes, line_end);
            if self.is_listing() {
                self.push(TokenKind::Nl, line_end, line);
            }
        }
    }

    /// Indentation with tabs, form feeds or continuations. Also gives the line that it ends on, and where.
    #[inline(never)]
    fn measure_odd_indent(&mut self, mut line: usize) -> Result<(usize, usize, Indent), Stop> {
        let (mut at, mut indent) = (line, Indent::default());
        // The first backslash that is indented at all decides for the line that it continues on.
        let mut decided = None;
        loop {
            indent = match self.bytes[at] {
                b' ' => Indent { wide: indent.wide + 1, narrow: indent.narrow + 1 },
                b'\t' => Indent { wide: (indent.wide + 1).next_multiple_of(8), narrow: indent.narrow + 1 },
                b'\x0c' => Indent::default(),
                b'\\' => {
                    decided = decided.or((indent.wide > 0).then_some(Indent { narrow: indent.wide, ..indent }));
                    line = self.continue_line(at)?;
                    at = line;
                    continue;
                }
                _ => return Ok((line, at, decided.unwrap_or(indent))),
            };
            at += 1;
        }
    }

    #[inline]
    fn change_indent(&mut self, indent: Indent, line: usize, at: usize) -> Result<(), Stop> {
        if indent.wide > self.indent.wide {
            if self.outer_indents.len() == MAX_INDENTS {
                return Err(self.fail_softly(ErrorKind::IndentationError, "too many levels of indentation", line, 0));
            }
            if indent.narrow <= self.indent.narrow {
                return Err(self.mixed_tabs(line));
            }
            self.outer_indents.push(std::mem::replace(&mut self.indent, indent));
            self.push(TokenKind::Indent, line, at);
            return Ok(());
        }
        let before_dedents = self.out.list.len();
        while indent.wide < self.indent.wide {
            self.indent = self.outer_indents.pop().unwrap_or_default();
            self.push(TokenKind::Dedent, at, at);
        }
        if indent == self.indent {
            return Ok(());
        }
        self.out.list.truncate(before_dedents);
        Err(match indent.wide.cmp(&self.indent.wide) {
            Ordering::Equal => self.mixed_tabs(line),
            _ => {
                let line_end = scan::find(self.bytes, at, [b'\n', b'\r']);
                let message = "unindent does not match any outer indentation level";
                let is_ended = line_end < self.text.len() || self.gets_final_line_end();
                let last = self.text.floor_char_boundary(line_end - usize::from(!is_ended));
                self.fail_softly(ErrorKind::IndentationError, message, last, -1)
            }
        })
    }

    fn mixed_tabs(&mut self, line: usize) -> Stop {
        self.fail_softly(ErrorKind::TabError, "inconsistent use of tabs and spaces in indentation", line, 0)
    }

    /// Passes the backslash at `at` and the line end after it.
    #[inline(never)]
    pub(super) fn continue_line(&mut self, at: usize) -> Lexed {
        let next_line = match self.bytes[at + 1] {
            b'\n' | b'\r' => scan::skip_line_end(self.bytes, at + 1),
            0 if self.gets_final_line_end() => at + 1,
            _ => return Err(self.bad_continuation(at)),
        };
        if next_line >= self.text.len() { Err(self.fail_at_end(at)) } else { Ok(next_line) }
    }

    /// A comment after code, or inside brackets, with its line end.
    #[inline(never)]
    pub(super) fn trailing_comment(&mut self, at: usize) -> Lexed {
        let end = scan::find(self.bytes, at, [b'\n', b'\r']);
        // CPython's parser sees a dropped comment as the start of the line end.
        let start = if self.keep_comment(at, end) { end } else { at };
        if self.bytes[end] == 0 { Err(self.end_text(start, end)) } else { self.end_line(start, end) }
    }

    /// Finds the end of a comment that has its line to itself.
    #[inline]
    fn comment_line(&mut self, at: usize) -> usize {
        let end = scan::find(self.bytes, at, [b'\n', b'\r']);
        let count = self.out.list.len();
        if self.keep_comment(at, end) && self.purpose == Purpose::Diagnosing && self.out.list.len() > count {
            // To CPython's parser, a line with a type comment is not blank.
            self.push(TokenKind::Newline, end, end);
        }
        end
    }

    /// Records a comment if anyone wants it, and says whether anyone did.
    #[inline]
    fn keep_comment(&mut self, start: usize, end: usize) -> bool {
        if self.is_listing() {
            self.push(TokenKind::Comment, start, end);
            return true;
        }
        self.type_comments != TypeComments::Ignore && self.keep_type_comment(start, end)
    }

    #[inline(never)]
    fn keep_type_comment(&mut self, start: usize, end: usize) -> bool {
        const BLANKS: [char; 2] = [' ', '\t'];
        let Some(rest) = self.text[start + 1..end].trim_start_matches(BLANKS).strip_prefix("type:") else {
            return false;
        };
        let rest = rest.trim_start_matches(BLANKS);
        let continues_word = |letter: char| letter.is_ascii_alphanumeric() || !letter.is_ascii();
        match (rest.strip_prefix("ignore").filter(|tag| !tag.starts_with(continues_word)), self.purpose) {
            (Some(tag), _) => self.out.type_ignores.push(span(end - tag.len(), end)),
            (None, Purpose::Parsing) => {
                let comment = TypeComment { before: self.out.list.len(), text: span(end - rest.len(), end) };
                self.out.type_comments.push(comment);
            }
            (None, _) if self.type_comments == TypeComments::Lenient => return false,
            (None, _) => self.push(TokenKind::TypeComment, end - rest.len(), end),
        }
        true
    }

    /// Whether the text is read as if it had the final line end that it lacks. Only a module is.
    pub(super) fn gets_final_line_end(&self) -> bool {
        self.mode == Mode::Exec && !self.text.is_empty() && !self.text.ends_with(['\n', '\r'])
    }

    /// The zero at `at` ends a line that holds code or is inside brackets. A comment before it starts at `start`.
    #[cold]
    pub(super) fn end_text(&mut self, start: usize, at: usize) -> Stop {
        if at == self.text.len() && self.depth > 0 {
            return self.fail_at_end(at);
        }
        if at == self.text.len() && self.gets_final_line_end() {
            self.push(TokenKind::Newline, start, at);
        }
        self.finish(at)
    }

    fn finish(&mut self, at: usize) -> Stop {
        if at < self.text.len() {
            return self.invalid_character(at);
        }
        // At the prompt, the end of the input is the blank line that ends a statement, and then one for its blocks.
        let at_prompt = self.mode == Mode::Single && !self.out.list.is_empty();
        if at_prompt {
            self.push(TokenKind::Newline, at, at);
        }
        if !self.outer_indents.is_empty() && (at_prompt || self.mode == Mode::Exec) {
            while self.outer_indents.pop().is_some() {
                self.push(TokenKind::Dedent, at, at);
            }
            if at_prompt {
                self.push(TokenKind::Newline, at, at);
            }
        }
        self.push(TokenKind::EndMarker, at, at);
        Stop
    }
}
