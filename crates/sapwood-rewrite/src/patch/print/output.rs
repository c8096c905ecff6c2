//! The text being written: copies pieces of documents, shifts their indentation, and notes which comments came along.

use std::cell::OnceCell;
use std::rc::Rc;

use sapwood_source::Span;
use sapwood_syntax::tree::{Field, Stmt, StmtId};

use crate::document::{Document, is_word_char, leading_blanks, overlapping};
use crate::fields::{DECORATORS, fields, holds_lines};
use crate::patch::{MAX_GROWTH, PatchError};

/// In copied lines, the indentation to take away and the one to put in its place.
pub(super) type Shift<'d> = Option<(&'d str, Rc<str>)>;

pub(super) struct Output<'d> {
    source: &'d Document<'d>,
    text: String,
    newline: &'d str,
    indent_unit: OnceCell<&'d str>,
    pub shift: Shift<'d>,
    /// For each comment of the source, whether it was written.
    is_written: Vec<bool>,
    /// The address after the last text that was written: text that goes on from there needs no space.
    follows: usize,
    limit: usize,
}

impl<'d> Output<'d> {
    pub fn new(source: &'d Document<'d>, size: usize) -> Self {
        let first_break = source.text(Span::new(source.line_end(0), source.next_line(0)));
        Self {
            source,
            text: String::new(),
            newline: if first_break.is_empty() { "\n" } else { first_break },
            indent_unit: OnceCell::new(),
            shift: None,
            is_written: vec![false; source.comments().len()],
            follows: 0,
            limit: MAX_GROWTH * size + (256 << 10),
        }
    }

    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes);
    }

    pub fn finish(self) -> Result<String, PatchError> {
        if self.is_full() { Err(PatchError::TooLong) } else { Ok(self.text) }
    }

    pub fn is_full(&self) -> bool {
        self.text.len() > self.limit
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// For the few changes to what is written already.
    pub fn edit(&mut self) -> &mut String {
        &mut self.text
    }

    pub fn comments_left_out(&self) -> Vec<Span> {
        let comments = self.source.comments().iter().zip(&self.is_written);
        comments.filter(|&(_, &is_written)| !is_written).map(|(&comment, _)| comment).collect()
    }

    /// The last of the source's comments in `span` that was written.
    pub fn last_written_comment(&self, span: Span) -> Option<Span> {
        self.source.comments_in(span).rfind(|&index| self.is_written[index]).map(|index| self.source.comments()[index])
    }

    /// What the source adds to the indentation for a block.
    pub fn indent_unit(&self) -> &'d str {
        let (source, tree) = (self.source, &*self.source.tree);
        let of_statement = |(id, stmt): (StmtId, &Stmt)| {
            let block = fields(tree, id.into()).find(|(info, _)| holds_lines(info) && info.name != DECORATORS);
            let Some((_, Field::List(block))) = block else { return None };
            let Field::Node(first) = block.iter(tree).next()? else { return None };
            let inner = source.indent(tree.span(first)?.start);
            inner.strip_prefix(source.indent(stmt.span.start)).filter(|unit| !unit.is_empty())
        };
        self.indent_unit.get_or_init(|| tree.all::<Stmt>().find_map(of_statement).unwrap_or("    "))
    }

    /// The indentation of the line being written.
    pub fn indent(&self) -> &str {
        let line = memchr::memrchr2(b'\n', b'\r', self.text.as_bytes()).map_or(0, |at| at + 1);
        leading_blanks(self.text[line..].trim_start_matches('\x0c'))
    }

    pub fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with(['\n', '\r'])
    }

    /// Ends the line, unless that was done.
    pub fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.line_break();
        }
    }

    pub fn line_break(&mut self) {
        self.text.push_str(self.newline);
    }

    /// Writes text that has only LF for line breaks.
    pub fn write(&mut self, text: &str) {
        if self.newline != "\n" && text.contains('\n') {
            self.push(&text.replace('\n', self.newline));
        } else {
            self.push(text);
        }
    }

    /// Lets the next text join the last, even if both are words.
    pub fn join(&mut self) {
        self.follows = usize::MAX;
    }

    /// Copies text, with its lines shifted but not those inside a string.
    pub fn copy(&mut self, document: &Document<'_>, span: Span) {
        let is_source = std::ptr::addr_eq(document, self.source);
        if is_source {
            self.is_written[document.comments_in(span)].fill(true);
            if self.shift.is_none() {
                return self.push(document.text(span));
            }
        }
        let literals = if self.shift.is_some() { document.long_literals(span) } else { Vec::new() };
        let mut at = span.start;
        while at < span.end {
            let rest = document.text(Span::new(at, span.end));
            let (line, line_break) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
            let line_break = &line_break[..if line_break.starts_with("\r\n") { 2 } else { line_break.len().min(1) }];
            let starts_line = at == 0 || matches!(document.byte(at - 1), b'\n' | b'\r');
            let is_blank = !line_break.is_empty() && leading_blanks(line).len() == line.len();
            match self.shift.clone() {
                Some((from, to))
                    if starts_line
                        && self.is_at_line_start()
                        && !is_blank
                        && overlapping(&literals, Span::at(at)).is_empty()
                        && let Some(content) = line.strip_prefix(from) =>
                {
                    self.text.push_str(&to);
                    self.push(content);
                }
                _ => self.push(line),
            }
            self.push(if is_source || line_break.is_empty() { line_break } else { self.newline });
            at += (line.len() + line_break.len()) as u32;
        }
    }

    /// `return-x` may become `return y`, never `returny`.
    fn push(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let is_apart = self.follows != text.as_ptr().addr() && self.follows != usize::MAX;
        let could_join = |first: char| is_word_char(first) || first == '"' || first == '\'';
        if is_apart && self.text.ends_with(is_word_char) && text.starts_with(could_join) {
            self.text.push(' ');
        }
        self.text.push_str(text);
        self.follows = text.as_ptr().addr() + text.len();
    }
}

/// The shift from one indentation to another.
pub(super) fn shift<'d>(from: &'d str, to: &str) -> Shift<'d> {
    (from != to).then(|| (from, to.into()))
}
