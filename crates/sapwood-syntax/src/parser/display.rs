//! What stands in brackets: groups, tuples, lists, sets, dictionaries and their comprehensions.

use super::expression::Level;
use super::{Parsed, Parser};
use crate::tree::{Comprehension, Context, Expr, ExprId, ExprKind, Exprs, Id, List, UnaryOp};
use crate::{Feature, TokenKind as T};

impl Parser<'_> {
    /// '(' \[yield_expression | named_expression | tuple_members | generator\] ')'
    #[inline(never)]
    pub(super) fn parenthesised(&mut self) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        if self.eat(T::RightParen) {
            return Ok(self.expr(start, ExprKind::Tuple { elts: List::EMPTY, ctx: Context::Load }));
        } else if self.at(T::Yield) {
            let value = self.yield_expression()?;
            return self.expect(T::RightParen).map(|_| value);
        }
        let starred = self.at(T::Star);
        let first = self.star_named_expression()?;
        if self.at(T::Comma) {
            let elts = self.members(first, T::RightParen)?;
            return Ok(self.expr(start, ExprKind::Tuple { elts, ctx: Context::Load }));
        }
        let inside = if self.at_comprehension() {
            self.generator_argument(start, first)?
        } else {
            self.require(!starred)?;
            first
        };
        self.expect(T::RightParen).map(|_| inside)
    }

    /// The rest of a generator expression, which takes in the parentheses around it and leaves the closing one.
    #[inline(never)]
    pub(super) fn generator_argument(&mut self, opening: u32, elt: ExprId) -> Parsed<ExprId> {
        let generators = self.generators(elt)?;
        self.require(self.at(T::RightParen))?;
        let span = sapwood_source::Span::new(opening, self.token().span.end);
        Ok(self.tree.add(Expr { span, kind: ExprKind::GeneratorExp { elt, generators } }))
    }

    /// '[' \[star_named_expression,+ | comprehension\] ']'
    #[inline(never)]
    pub(super) fn list_display(&mut self) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        let kind = if self.eat(T::RightBracket) {
            ExprKind::List { elts: List::EMPTY, ctx: Context::Load }
        } else {
            let elt = self.star_named_expression()?;
            if self.at_comprehension() {
                ExprKind::ListComp { elt, generators: self.generators_until(elt, T::RightBracket)? }
            } else {
                ExprKind::List { elts: self.members(elt, T::RightBracket)?, ctx: Context::Load }
            }
        };
        Ok(self.expr(start, kind))
    }

    /// A dictionary, a set, or a comprehension of either.
    #[inline(never)]
    pub(super) fn brace_display(&mut self) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        let kind = if self.eat(T::RightBrace) {
            ExprKind::Dict { keys: List::EMPTY, values: List::EMPTY }
        } else if self.at(T::DoubleStar) {
            self.dictionary(None)?
        } else {
            let may_be_key = !self.at(T::Star) && self.peek() != T::ColonEqual;
            let elt = self.star_named_expression()?;
            if may_be_key && self.at(T::Colon) {
                self.dictionary(Some(elt))?
            } else if self.at_comprehension() {
                ExprKind::SetComp { elt, generators: self.generators_until(elt, T::RightBrace)? }
            } else {
                ExprKind::Set { elts: self.members(elt, T::RightBrace)? }
            }
        };
        Ok(self.expr(start, kind))
    }

    /// (expression ':' expression | '**' bitwise_or),+ '}', from after the first key.
    fn dictionary(&mut self, mut key: Option<ExprId>) -> Parsed<ExprKind> {
        let (keys, values) = (self.open_list(), self.open_list());
        loop {
            self.expect(if key.is_some() { T::Colon } else { T::DoubleStar })?;
            let value = if key.is_some() { self.expression()? } else { self.unpacked_mapping()? };
            if self.at_comprehension() && self.is_empty(values) {
                self.require(key.is_some() || self.options.version.has(Feature::UnpackingInComprehensions))?;
                let generators = self.generators_until(value, T::RightBrace)?;
                return Ok(ExprKind::DictComp { key: key.unwrap_or(value), value: key.and(Some(value)), generators });
            }
            self.push(key);
            self.push(value);
            if !self.eat(T::Comma) || self.at(T::RightBrace) {
                self.expect(T::RightBrace)?;
                return Ok(ExprKind::Dict { keys: self.close_list(keys), values: self.close_list(values) });
            }
            key = if self.at(T::DoubleStar) { None } else { Some(self.expression()?) };
        }
    }

    /// bitwise_or, or any expression before the `for` of `{**a or b for ...}`
    fn unpacked_mapping(&mut self) -> Parsed<ExprId> {
        let (start, value) = (self.start(), self.expression()?);
        let Expr { span, kind } = self.tree[value];
        let is_loose = matches!(
            kind,
            ExprKind::Compare { .. }
                | ExprKind::UnaryOp { op: UnaryOp::Not, .. }
                | ExprKind::BoolOp { .. }
                | ExprKind::IfExp { .. }
                | ExprKind::Lambda { .. }
        );
        self.require(!is_loose || span.start != start || self.at_comprehension())?;
        Ok(value)
    }

    /// `first` (',' star_named_expression)* \[','\] `closer`
    fn members(&mut self, first: ExprId, closer: T) -> Parsed<Exprs> {
        let list = self.open_list();
        self.push(first);
        while self.eat(T::Comma) && !self.at(closer) {
            let member = self.star_named_expression()?;
            self.push(member);
        }
        self.expect(closer)?;
        Ok(self.close_list(list))
    }

    #[inline(always)]
    pub(super) fn at_comprehension(&self) -> bool {
        matches!(self.kind, T::For | T::Async)
    }

    fn generators_until(&mut self, element: ExprId, closer: T) -> Parsed<List<Id<Comprehension>>> {
        let generators = self.generators(element)?;
        self.expect(closer).map(|_| generators)
    }

    /// (\['async'\] 'for' targets 'in' disjunction ('if' disjunction)*)+
    fn generators(&mut self, element: ExprId) -> Parsed<List<Id<Comprehension>>> {
        if let ExprKind::Starred { .. } = self.tree[element].kind {
            self.require_feature(Feature::UnpackingInComprehensions)?;
        }
        let generators = self.open_list();
        while self.at_comprehension() {
            let start = self.start();
            let is_async = self.eat(T::Async);
            self.require(!is_async || self.options.version.has(Feature::AsyncComprehensions))?;
            let target = self.loop_target()?;
            let iter = self.above(Level::Conditional)?;
            let ifs = self.open_list();
            while self.eat(T::If) {
                let condition = self.above(Level::Conditional)?;
                self.push(condition);
            }
            let ifs = self.close_list(ifs);
            self.push_node(Comprehension { span: self.span_from(start), target, iter, ifs, is_async });
        }
        Ok(self.close_list(generators))
    }
}
