//! The cold pass: after the lean parser has failed, finds what CPython says and where.
//!
//! CPython's answer depends on how it reads, so this follows the same course without building a tree:
//!
//! 1. Read the tokens and note the furthest one looked at. A few faults, such as a bad escape, are named at once.
//! 2. Read them again with *hints* on: wherever a well-known slip could be, look ahead for it. The first one found is
//!    the answer. With none, the answer is "invalid syntax" at the furthest token of the first reading.
//! 3. Weigh that against a lexical error further down, which usually wins.
//!
//! Each reading function takes the longest phrase that it can, and leaves the rest to its caller: in `a + (b`, the
//! expression is `a`. The hints are beside the phrases that they are about.

mod assignment;
mod call;
mod compound;
mod display;
mod expression;
mod finding;
mod parameters;
mod pattern;
mod phrase;
mod reader;
mod simple;
mod skip;
mod strings;

use crate::lexer::{Failure, Padded, Purpose, lex};
use crate::{ErrorKind, Mode, Options, SyntaxError, TokenKind as T, TypeComments, Warning};
use finding::{Finding, Place, Places};
use reader::Reader;

/// CPython's error for `source`, in which the lean parser took every token before the offset `stop`. Adds the warnings
/// that come before the error to `warnings`.
#[cold]
pub(crate) fn explain(source: &Padded, options: Options, stop: u32, warnings: &mut Vec<Warning>) -> SyntaxError {
    let text = source.text();
    if memchr::memchr(0, text.as_bytes()).is_some() {
        return SyntaxError::null_bytes();
    }
    let tokens = lex(source, Purpose::Diagnosing, options);
    // The lean parser finds a misplaced type comment only at the end, so then nothing is known to be right.
    let accepted = if options.type_comments == TypeComments::Strict { 0 } else { stop };
    let accepted = tokens.list.partition_point(|token| token.span.start < accepted);
    let mut reader = Reader::new(text, &tokens.list, options, accepted);
    let (finding, looks_ahead) = reader.find(options.mode);

    let places = Places::new(text, &tokens.list, options.mode, reader.furthest);
    let error = match (finding, tokens.failure) {
        (Finding::Fault { kind, message, place }, later) => {
            let error = places.error(kind, message, place);
            later.filter(|_| looks_ahead).and_then(|later| overriding(later, &places)).unwrap_or(error)
        }
        (Finding::Lexical, failure) => failure.expect("an `Error` token has a failure").error,
        (Finding::TooDeep, _) => crate::parser::too_deep(),
    };

    let lexed = if looks_ahead { u32::MAX } else { tokens.list[reader.furthest].span.end };
    let mut found = reader.warnings;
    found.extend(tokens.warnings.into_iter().filter(|warning| warning.span.start < lexed));
    found.sort_by_key(|warning| warning.span.start);
    found.dedup();
    warnings.append(&mut found);
    error
}

/// The error that a failure of the lexer puts in the place of one that the parser met before it, if any.
fn overriding(later: Failure, places: &Places) -> Option<SyntaxError> {
    match later {
        // What is wrong inside a field says more than the missing brace that follows from it.
        Failure { in_fstring: true, .. } => None,
        Failure { overrides: true, error, .. } => Some(error),
        Failure { open_bracket, .. } => places.never_closed(open_bracket?),
    }
}

impl Reader<'_> {
    /// What is wrong, and whether CPython then lexes the rest of the text in search of something worse.
    fn find(&mut self, mode: Mode) -> (Finding, bool) {
        let is_whole = self.input(mode).is_some();
        if is_whole && mode == Mode::Single && self.finding.is_none() {
            let message = "multiple statements found while compiling a single statement";
            return (Finding::fault(ErrorKind::SyntaxError, Place::Furthest, message), false);
        }
        let stuck_at = self.furthest;
        if self.finding.is_none() {
            self.restart_with_hints();
            self.input(mode);
            // Looking for hints nests more deeply than the text does, and is only given up.
            self.finding.take_if(|finding| matches!(finding, Finding::TooDeep));
        }
        let unexpected = |message| Finding::fault(ErrorKind::IndentationError, Place::Furthest, message);
        match (self.finding.take(), self.tokens[stuck_at].kind) {
            (Some(finding @ Finding::Fault { kind: ErrorKind::ValueError, .. }), _) => (finding, false),
            (Some(finding), _) => (finding, !self.has_met_end(mode)),
            (None, T::Indent) => (unexpected("unexpected indent"), false),
            (None, T::Dedent) => (unexpected("unexpected unindent"), false),
            (None, _) => (Finding::fault(ErrorKind::SyntaxError, Place::token(stuck_at), "invalid syntax"), true),
        }
    }

    /// Whether CPython's lexer ran into the end of the text to find the end of the furthest token.
    fn has_met_end(&self, mode: Mode) -> bool {
        let last = self.tokens[self.furthest];
        let ends_itself = matches!(last.kind, T::String | T::FStringEnd | T::TStringEnd | T::Ellipsis | T::Newline);
        mode != Mode::Exec && last.span.end as usize == self.text.len() && !ends_itself
    }

    fn input(&mut self, mode: Mode) -> Option<()> {
        match mode {
            Mode::Exec => {
                self.statements();
                return self.require_next(&[T::EndMarker]);
            }
            Mode::Single => return self.statement_at_prompt(),
            Mode::Eval => drop(self.expressions()?),
            Mode::FuncType => self.signature()?,
        }
        while self.eat(T::Newline) {}
        self.require_next(&[T::EndMarker])
    }

    fn statement_at_prompt(&mut self) -> Option<()> {
        let is_whole = self.matches(|r| r.compound_statement().and_then(|()| r.expect(T::Newline)))
            || self.matches(Self::simple_statements)
            || self.eat(T::Newline);
        is_whole.then_some(())
    }

    /// `(int, *str, **bool) -> None`
    fn signature(&mut self) -> Option<()> {
        self.expect(T::LeftParen)?;
        let mut is_first = !self.matches(|r| r.separated(T::Comma, Self::expression));
        for stars in [T::Star, T::DoubleStar] {
            is_first &= !self.matches(|r| {
                (is_first || r.eat(T::Comma)).then_some(())?;
                r.expect(stars)?;
                r.expression()
            });
        }
        self.expect(T::RightParen)?;
        self.expect(T::Arrow)?;
        self.expression().map(drop)
    }
}

#[cfg(test)]
mod tests;
