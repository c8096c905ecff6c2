//! The reader's state, and the small vocabulary that the reading functions are written in.
//!
//! A function that gives `None` leaves the position anywhere; [`Reader::attempt`] puts it back. Once there is a finding,
//! every token looks like an `Error`, so all that is under way fails at once.

use std::borrow::Cow;

use sapwood_source::grow_stack;
use unicode_normalization::UnicodeNormalization;

use super::finding::{Finding, Place};
use super::phrase::{Phrase, Shape};
use crate::{ErrorKind, Feature, MAX_DEPTH, Options, Token, TokenKind as T, Version, Warning};

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub version: Version,
    /// The lean parser took the tokens before this one.
    pub accepted: usize,
    /// The index of the next token.
    pub at: usize,
    /// The last token that has been looked at, in either reading.
    pub furthest: usize,
    pub hinting: bool,
    pub finding: Option<Finding>,
    pub warnings: Vec<Warning>,
    /// Whether `from __future__ import barry_as_FLUFL` has been read.
    pub diamond_operator: bool,
    depth: usize,
    /// For each token and [`Memo`]: [`UNREAD`], [`NOT_THERE`], or how far past those its index in `phrases` is.
    memos: Vec<[u32; MEMOS]>,
    /// Phrases, each with the index of the token after it.
    phrases: Vec<(Phrase, u32)>,
    /// For each token, how many brackets are open before it.
    open_brackets: Vec<u8>,
    /// For each token, a bit for each [`Check`] that has been made there.
    checks: Vec<u8>,
}

/// The phrases that are read only once at each token, which keeps the time linear. It also decides messages: what was
/// first read with hints off gets none later.
#[derive(Clone, Copy)]
pub(super) enum Memo {
    Expression,
    Disjunction,
    Operand,
    Primary,
    Atom,
    Arguments,
    Template,
    Pattern,
}

const MEMOS: usize = Memo::Pattern as usize + 1;
const UNREAD: u32 = 0;
const NOT_THERE: u32 = 1;
const FIRST_PHRASE: u32 = 2;

/// The checks that are likewise made only once at each token.
#[derive(Clone, Copy)]
pub(super) enum Check {
    NotAfterOperator,
    NotAfterSign,
    RestOfList,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token], options: Options, accepted: usize) -> Self {
        Self {
            text,
            tokens,
            version: options.version,
            accepted,
            at: 0,
            furthest: 0,
            hinting: false,
            finding: None,
            warnings: Vec::new(),
            diamond_operator: false,
            depth: 0,
            memos: vec![[UNREAD; MEMOS]; tokens.len()],
            phrases: Vec::new(),
            open_brackets: tokens.iter().scan(0, count_brackets).collect(),
            checks: vec![0; tokens.len()],
        }
    }

    pub fn restart_with_hints(&mut self) {
        (self.at, self.hinting) = (0, true);
        self.memos[..=self.furthest].fill([UNREAD; MEMOS]);
        self.phrases.clear();
        self.checks.fill(0);
    }

    /// Looks at the next token. Every look counts, as errors point at the furthest.
    pub fn peek(&mut self) -> T {
        if self.finding.is_some() {
            return T::Error;
        }
        self.furthest = self.furthest.max(self.at);
        let kind = self.tokens[self.at].kind;
        if kind == T::Error {
            self.finding = Some(Finding::Lexical);
        }
        kind
    }

    pub fn is(&mut self, kind: T) -> bool {
        self.peek() == kind
    }

    pub fn is_any(&mut self, kinds: &[T]) -> bool {
        kinds.contains(&self.peek())
    }

    pub fn eat(&mut self, kind: T) -> bool {
        self.expect(kind).is_some()
    }

    /// Takes a token of this kind, and gives its index.
    pub fn expect(&mut self, kind: T) -> Option<usize> {
        self.expect_any(&[kind])
    }

    pub fn expect_any(&mut self, kinds: &[T]) -> Option<usize> {
        self.require_next(kinds)?;
        self.at += 1;
        Some(self.at - 1)
    }

    /// Fails unless one of these is next, and takes nothing.
    pub fn require_next(&mut self, kinds: &[T]) -> Option<()> {
        self.is_any(kinds).then_some(())
    }

    /// Fails if one of these is next.
    pub fn forbid_next(&mut self, kinds: &[T]) -> Option<()> {
        (!self.is_any(kinds)).then_some(())
    }

    /// Takes a token that nothing else could stand in for.
    pub fn insist(&mut self, kind: T) -> Option<usize> {
        self.expect(kind).or_else(|| self.report(Place::token(self.at), format!("expected '{}'", kind.text())))
    }

    pub fn name(&mut self) -> Option<usize> {
        let index = self.expect(T::Name)?;
        // `Ｎｏｎｅ`
        if !self.tokens[index].plain
            && let constant @ ("None" | "True" | "False") = &*self.identifier(index)
        {
            let message = format!("identifier field can't represent '{constant}' constant");
            return self.report_as(ErrorKind::ValueError, Place::Nowhere, message);
        }
        Some(index)
    }

    /// Takes a soft keyword.
    pub fn word(&mut self, word: &str) -> Option<usize> {
        self.is_word(word).then(|| self.name())?
    }

    pub fn is_word(&mut self, word: &str) -> bool {
        self.is(T::Name) && self.spelling(self.at) == word
    }

    pub fn spelling(&self, index: usize) -> &'a str {
        &self.text[self.tokens[index].span.range()]
    }

    /// The name that a token stands for.
    pub fn identifier(&self, index: usize) -> Cow<'a, str> {
        let spelling = self.spelling(index);
        if self.tokens[index].plain { spelling.into() } else { spelling.nfkc().collect() }
    }

    pub fn is_in_brackets(&self, index: usize) -> bool {
        self.open_brackets[index] > 0
    }

    /// The phrase from `first` to here.
    pub fn phrase(&self, shape: Shape, first: usize) -> Phrase {
        Phrase::new(shape, first, self.at)
    }

    /// Reads something, or else stays where it was.
    pub fn attempt<R>(&mut self, read: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        let start = self.at;
        let result = read(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    pub fn matches<R>(&mut self, read: impl FnOnce(&mut Self) -> Option<R>) -> bool {
        self.attempt(read).is_some()
    }

    /// Reads something as often as it is there, and gives the last.
    pub fn repeated<R>(&mut self, mut read: impl FnMut(&mut Self) -> Option<R>) -> Option<R> {
        std::iter::from_fn(|| self.attempt(&mut read)).last()
    }

    /// Reads `lead` and what follows it, if both are there.
    pub fn after<R>(&mut self, lead: T, read: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        self.attempt(|r| r.expect(lead).and_then(|_| read(r)))
    }

    /// Reads one item or more, and gives the last. A separator at the end is left.
    pub fn separated<R>(&mut self, separator: T, mut item: impl FnMut(&mut Self) -> Option<R>) -> Option<R> {
        let first = item(self)?;
        Some(self.repeated(|r| r.after(separator, &mut item)).unwrap_or(first))
    }

    /// Reads one item or more with commas between, and perhaps one at the end.
    pub fn comma_list<R>(&mut self, item: impl FnMut(&mut Self) -> Option<R>) -> Option<R> {
        let last = self.separated(T::Comma, item)?;
        self.eat(T::Comma);
        Some(last)
    }

    /// With hints on, looks for a slip that starts here. `look` ends by reporting it.
    pub fn hint(&mut self, look: impl FnOnce(&mut Self) -> Option<()>) {
        self.hint_from(self.at, look);
    }

    /// Likewise for one that starts at an earlier token.
    pub fn hint_from(&mut self, start: usize, look: impl FnOnce(&mut Self) -> Option<()>) {
        if self.hinting {
            let here = std::mem::replace(&mut self.at, start);
            look(self);
            self.at = here;
        }
    }

    /// Reads with hints off.
    pub fn quietly<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        let hinting = std::mem::replace(&mut self.hinting, false);
        let result = read(self);
        self.hinting = hinting;
        result
    }

    /// Reads a phrase, unless that has been done here before. All recursion passes through this or a block.
    pub fn remembered(&mut self, memo: Memo, read: impl FnOnce(&mut Self) -> Option<Phrase>) -> Option<Phrase> {
        let start = self.at;
        self.forbid_next(&[T::Error])?;
        if self.memos[start][memo as usize] == UNREAD {
            let result = self.nested(read).map(|phrase| (phrase, self.at as u32));
            // A lone name is every kind of phrase at once.
            self.phrases.extend(result.filter(|result| self.phrases.last() != Some(result)));
            let last = self.phrases.len() as u32 + FIRST_PHRASE - 1;
            self.memos[start][memo as usize] = if result.is_some() { last } else { NOT_THERE };
        }
        let (phrase, end) = self.phrases[self.memos[start][memo as usize].checked_sub(FIRST_PHRASE)? as usize];
        self.at = end as usize;
        Some(phrase)
    }

    pub fn nested<R>(&mut self, read: impl FnOnce(&mut Self) -> Option<R>) -> Option<R> {
        // The slack is for the levels of a leaf, and for those that brackets and blocks can add.
        if self.depth > MAX_DEPTH + 2000 {
            self.finding.get_or_insert(Finding::TooDeep);
            return None;
        }
        self.depth += 1;
        let result = grow_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// Whether `check` is yet to be made at the next token. From now on it is not.
    pub fn is_due(&mut self, check: Check) -> bool {
        let (made, bit) = (&mut self.checks[self.at], 1 << check as u8);
        std::mem::replace(made, *made | bit) & bit == 0
    }

    /// Ends the reading with a `SyntaxError`, unless it has ended already.
    pub fn report<R>(&mut self, place: Place, message: impl Into<Cow<'static, str>>) -> Option<R> {
        self.report_as(ErrorKind::SyntaxError, place, message)
    }

    pub fn report_as<R>(&mut self, kind: ErrorKind, place: Place, message: impl Into<Cow<'static, str>>) -> Option<R> {
        self.finding.get_or_insert_with(|| Finding::fault(kind, place, message));
        None
    }

    /// Refuses what has just been read if the version is too old for it. `subject` ends in "is" or "are".
    pub fn needs(&mut self, feature: Feature, subject: &str) -> Option<()> {
        if self.version.has(feature) {
            return Some(());
        }
        self.report(Place::Furthest, format!("{subject} only supported in Python {} and greater", feature.since()))
    }
}

/// The lexer has stopped at any bracket that does not pair, and at the 201st that is open.
fn count_brackets(open: &mut u8, token: &Token) -> Option<u8> {
    let after = match token.kind {
        T::LeftParen | T::LeftBracket | T::LeftBrace => *open + 1,
        T::RightParen | T::RightBracket | T::RightBrace => *open - 1,
        _ => *open,
    };
    Some(std::mem::replace(open, after))
}
