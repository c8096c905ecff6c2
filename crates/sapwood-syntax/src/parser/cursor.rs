//! The parser's small vocabulary: looking at tokens, taking them, and making nodes and lists.

use std::marker::PhantomData;

use sapwood_source::{Span, grow_stack};
use unicode_normalization::UnicodeNormalization;

use super::{Failed, Parsed, Parser};
use crate::tree::{Expr, ExprId, ExprKind, Id, List, ListItem, Run, Stored, Text};
use crate::{Feature, MAX_DEPTH, Token, TokenKind as T, TypeComments};

/// Levels of nesting that fit in the stack that [`grow_stack`] guarantees on entry.
const SHALLOW: usize = 12;

/// Where a list's members start on the scratch stack.
#[derive(Clone, Copy)]
pub(super) struct OpenList<I>(usize, PhantomData<I>);

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn token(&self) -> Token {
        self.tokens[self.at]
    }

    /// The kind of the token after the next.
    #[inline(always)]
    pub(super) fn peek(&self) -> T {
        self.tokens.get(self.at + 1).map_or(T::EndMarker, |token| token.kind)
    }

    #[inline(always)]
    pub(super) fn at(&self, kind: T) -> bool {
        self.kind == kind
    }

    /// Whether the next token is a soft keyword.
    #[inline]
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.at(T::Name) && self.source.as_bytes()[self.token().span.range()] == *word.as_bytes()
    }

    /// Takes the next token, whose kind the caller has seen and which therefore is not the last.
    #[inline(always)]
    pub(super) fn bump(&mut self) -> Token {
        let [token, next] = self.tokens[self.at..][..2] else { unreachable!() };
        self.at += 1;
        self.kind = next.kind;
        token
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, kind: T) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, kind: T) -> Parsed<Token> {
        if self.at(kind) { Ok(self.bump()) } else { Err(Failed) }
    }

    #[inline(always)]
    pub(super) fn require(&self, condition: bool) -> Parsed<()> {
        if condition { Ok(()) } else { Err(Failed) }
    }

    #[inline(always)]
    pub(super) fn require_feature(&self, feature: Feature) -> Parsed<()> {
        self.require(self.options.version.has(feature))
    }

    /// \[`introducer` rule\]
    #[inline(always)]
    pub(super) fn after<R>(&mut self, introducer: T, rule: impl FnOnce(&mut Self) -> Parsed<R>) -> Parsed<Option<R>> {
        if self.eat(introducer) { rule(self).map(Some) } else { Ok(None) }
    }

    /// rule (',' rule)*
    #[inline(always)]
    pub(super) fn comma_separated<I: ListItem>(&mut self, rule: impl Fn(&mut Self) -> Parsed<I>) -> Parsed<List<I>> {
        let list = self.open_list();
        loop {
            let member = rule(self)?;
            self.push(member);
            if !self.eat(T::Comma) {
                return Ok(self.close_list(list));
            }
        }
    }

    /// \[rule (',' rule)* \[','\]\] `closer`
    #[inline(always)]
    pub(super) fn until(&mut self, closer: T, mut rule: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.at(closer) {
            rule(self)?;
            if !self.eat(T::Comma) {
                break;
            }
        }
        self.expect(closer).map(drop)
    }

    /// Where the next token starts.
    #[inline(always)]
    pub(super) fn start(&self) -> u32 {
        self.token().span.start
    }

    /// Where the last token that was taken ends.
    #[inline(always)]
    pub(super) fn end(&self) -> u32 {
        self.tokens[self.at - 1].span.end
    }

    #[inline(always)]
    pub(super) fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.end())
    }

    /// Adds the expression that started at `start` and has just ended.
    #[inline(always)]
    pub(super) fn expr(&mut self, start: u32, kind: ExprKind) -> ExprId {
        self.tree.add(Expr { span: self.span_from(start), kind })
    }

    #[inline(always)]
    pub(super) fn identifier(&mut self) -> Parsed<Text> {
        let token = self.expect(T::Name)?;
        if token.plain { Ok(Text(Run::in_source(token.span))) } else { self.normalised(token.span) }
    }

    #[inline(never)]
    pub(super) fn normalised(&mut self, span: Span) -> Parsed<Text> {
        let written = &self.source[span.range()];
        if unicode_normalization::is_nfkc(written) {
            return Ok(Text(Run::in_source(span)));
        }
        let name: String = written.nfkc().collect();
        self.require(!matches!(&*name, "None" | "True" | "False"))?;
        Ok(self.tree.add_text(&name))
    }

    /// The content of a [`Text`] while the tree does not own the source yet.
    pub(super) fn text(&self, Text(run): Text) -> &str {
        &(if run.is_added() { &self.tree.added_text } else { self.source })[run.range()]
    }

    /// Claims the type comment that stands before the token at index `before`.
    #[inline(always)]
    pub(super) fn type_comment(&mut self, before: usize) -> Option<Text> {
        if self.type_comments.is_empty() { None } else { self.find_type_comment(before) }
    }

    #[inline(never)]
    fn find_type_comment(&mut self, before: usize) -> Option<Text> {
        // In strict mode a comment that was passed stays first in line, which fails the parse at its end.
        if self.options.type_comments == TypeComments::Lenient {
            self.type_comments =
                &self.type_comments[self.type_comments.partition_point(|found| found.before < before)..];
        }
        let (comment, rest) = self.type_comments.split_first().filter(|(comment, _)| comment.before == before)?;
        self.type_comments = rest;
        Some(Text(Run::in_source(comment.text)))
    }

    #[inline(always)]
    pub(super) fn open_list<I: ListItem>(&self) -> OpenList<I> {
        OpenList(I::pool(&self.scratch).len(), PhantomData)
    }

    /// Adds a member to the innermost open list of its type.
    #[inline(always)]
    pub(super) fn push<I: ListItem>(&mut self, member: I) {
        I::pool_mut(&mut self.scratch).push(member);
    }

    #[inline(always)]
    pub(super) fn push_node<N: Stored>(&mut self, node: N)
    where
        Id<N>: ListItem,
    {
        let id = self.tree.add(node);
        self.push(id);
    }

    #[inline(always)]
    pub(super) fn is_empty<I: ListItem>(&self, list: OpenList<I>) -> bool {
        I::pool(&self.scratch).len() == list.0
    }

    #[inline(always)]
    pub(super) fn close_list<I: ListItem>(&mut self, list: OpenList<I>) -> List<I> {
        if self.is_empty(list) {
            return List::EMPTY;
        }
        let scratch = I::pool_mut(&mut self.scratch);
        let list_id = self.tree.add_list(&scratch[list.0..]);
        scratch.truncate(list.0);
        list_id
    }

    /// Runs a rule that can lead back to itself.
    #[inline(always)]
    pub(super) fn nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<R>) -> Parsed<R> {
        self.depth += 1;
        let parsed = if self.depth < SHALLOW { rule(self) } else { self.deeply_nested(rule) };
        self.depth -= 1;
        parsed
    }

    #[inline(never)]
    fn deeply_nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<R>) -> Parsed<R> {
        self.too_deep |= self.depth > MAX_DEPTH;
        if self.too_deep { Err(Failed) } else { grow_stack(|| rule(self)) }
    }

    /// The tokens that have not been taken.
    pub(super) fn rest(&self) -> &'a [Token] {
        &self.tokens[self.at..]
    }
}
