//! The patterns of `case` clauses.

use super::{Failed, Parsed, Parser};
use crate::tree::{
    Constant, Context, ExprId, ExprKind, Kind, Operator, Pattern, PatternId, PatternKind, Text, UnaryOp,
};
use crate::{Feature, TokenKind as T};

impl Parser<'_> {
    /// maybe_star_pattern ',' maybe_star_pattern,* | pattern
    pub(super) fn patterns(&mut self) -> Parsed<PatternId> {
        let (start, first) = (self.start(), self.maybe_star_pattern()?);
        if !self.at(T::Comma) {
            return self.unstarred(first);
        }
        let list = self.open_list();
        self.push(first);
        while self.eat(T::Comma) && !matches!(self.kind, T::Colon | T::If) {
            self.push_maybe_star_pattern()?;
        }
        let patterns = self.close_list(list);
        Ok(self.pattern_node(start, PatternKind::MatchSequence { patterns }))
    }

    /// '*' NAME | pattern
    fn maybe_star_pattern(&mut self) -> Parsed<PatternId> {
        let start = self.start();
        if !self.eat(T::Star) {
            return self.pattern();
        }
        let name = self.capture_or_wildcard()?;
        Ok(self.pattern_node(start, PatternKind::MatchStar { name }))
    }

    fn push_maybe_star_pattern(&mut self) -> Parsed<()> {
        self.maybe_star_pattern().map(|pattern| self.push(pattern))
    }

    fn unstarred(&self, pattern: PatternId) -> Parsed<PatternId> {
        self.require(self.tree.kind(pattern) != Kind::MatchStar).map(|()| pattern)
    }

    /// closed_pattern ('|' closed_pattern)* \['as' NAME\]
    fn pattern(&mut self) -> Parsed<PatternId> {
        let start = self.start();
        let mut pattern = self.nested(Self::closed_pattern)?;
        if self.at(T::Bar) {
            let list = self.open_list();
            self.push(pattern);
            while self.eat(T::Bar) {
                let alternative = self.nested(Self::closed_pattern)?;
                self.push(alternative);
            }
            let patterns = self.close_list(list);
            pattern = self.pattern_node(start, PatternKind::MatchOr { patterns });
        }
        if let Some(name) = self.after(T::As, Self::capture)? {
            pattern = self.pattern_node(start, PatternKind::MatchAs { pattern: Some(pattern), name: Some(name) });
        }
        Ok(pattern)
    }

    fn closed_pattern(&mut self) -> Parsed<PatternId> {
        let start = self.start();
        let kind = match self.kind {
            T::None | T::True | T::False => {
                let keyword = self.bump().kind;
                let value = if keyword == T::None { Constant::None } else { Constant::Bool(keyword == T::True) };
                PatternKind::MatchSingleton { value }
            }
            // CPython takes a leading `_` for the wildcard, whatever follows.
            T::Name if self.at_word("_") || !matches!(self.peek(), T::Dot | T::LeftParen) => {
                PatternKind::MatchAs { pattern: None, name: self.capture_or_wildcard()? }
            }
            T::Name => {
                let value = self.name_or_attribute()?;
                if self.eat(T::LeftParen) { self.class_pattern(value)? } else { PatternKind::MatchValue { value } }
            }
            T::LeftParen | T::LeftBracket => {
                let closer = if self.bump().kind == T::LeftParen { T::RightParen } else { T::RightBracket };
                let list = self.open_list();
                if closer == T::RightParen && !self.at(closer) {
                    let first = self.maybe_star_pattern()?;
                    if self.eat(closer) {
                        return self.unstarred(first);
                    }
                    self.push(first);
                    self.expect(T::Comma)?;
                }
                self.until(closer, Self::push_maybe_star_pattern)?;
                PatternKind::MatchSequence { patterns: self.close_list(list) }
            }
            T::LeftBrace => self.mapping_pattern()?,
            _ => PatternKind::MatchValue { value: self.literal()? },
        };
        Ok(self.pattern_node(start, kind))
    }

    /// '{' ((literal | attribute) ':' pattern),* \['**' NAME\] '}'
    fn mapping_pattern(&mut self) -> Parsed<PatternKind> {
        self.bump();
        let (keys, patterns) = (self.open_list(), self.open_list());
        let mut rest = None;
        self.until(T::RightBrace, |parser| {
            parser.require(rest.is_none())?;
            rest = parser.after(T::DoubleStar, Self::capture)?;
            if rest.is_none() {
                let key = match parser.kind {
                    T::Name if parser.peek() == T::Dot => parser.name_or_attribute()?,
                    T::None | T::True | T::False if parser.peek() == T::Colon => parser.expression()?,
                    _ => parser.literal()?,
                };
                parser.push(key);
                parser.expect(T::Colon)?;
                let pattern = parser.pattern()?;
                parser.push(pattern);
            }
            Ok(())
        })?;
        Ok(PatternKind::MatchMapping { keys: self.close_list(keys), patterns: self.close_list(patterns), rest })
    }

    /// pattern,* (NAME '=' pattern),* ')'
    fn class_pattern(&mut self, cls: ExprId) -> Parsed<PatternKind> {
        let (names, members) = (self.open_list(), self.open_list());
        // The positional patterns, once a keyword has ended them.
        let mut positional = None;
        self.until(T::RightParen, |parser| {
            if parser.peek() == T::Equal {
                positional.get_or_insert_with(|| parser.close_list(members));
                let name = parser.identifier()?;
                parser.push(name);
                parser.bump();
            } else {
                parser.require(positional.is_none())?;
            }
            parser.pattern().map(|pattern| parser.push(pattern))
        })?;
        let patterns = positional.unwrap_or_else(|| self.close_list(members));
        let (kwd_attrs, kwd_patterns) = (self.close_list(names), self.close_list(members));
        Ok(PatternKind::MatchClass { cls, patterns, kwd_attrs, kwd_patterns })
    }

    /// strings | \['-' | '+'\] NUMBER \[('+' | '-') IMAGINARY\]
    fn literal(&mut self) -> Parsed<ExprId> {
        if matches!(self.kind, T::String | T::FStringStart | T::TStringStart) {
            return self.strings();
        }
        let (start, negative) = (self.start(), self.eat(T::Minus));
        let positive = !negative && self.options.version.has(Feature::PlusInPatterns) && self.eat(T::Plus);
        let (mut left, left_is_imaginary) = self.pattern_number()?;
        if negative || positive {
            let op = if negative { UnaryOp::USub } else { UnaryOp::UAdd };
            left = self.expr(start, ExprKind::UnaryOp { op, operand: left });
        }
        if !matches!(self.kind, T::Plus | T::Minus) {
            return Ok(left);
        }
        let op = if self.bump().kind == T::Plus { Operator::Add } else { Operator::Sub };
        let (right, right_is_imaginary) = self.pattern_number()?;
        self.require(!left_is_imaginary && right_is_imaginary)?;
        Ok(self.expr(start, ExprKind::BinOp { left, op, right }))
    }

    /// A number, and whether it is imaginary.
    fn pattern_number(&mut self) -> Parsed<(ExprId, bool)> {
        self.require(self.at(T::Number))?;
        let is_imaginary = self.source[self.token().span.range()].ends_with(['j', 'J']);
        Ok((self.number()?, is_imaginary))
    }

    /// NAME ('.' NAME)*
    fn name_or_attribute(&mut self) -> Parsed<ExprId> {
        let (start, id) = (self.start(), self.identifier()?);
        let mut value = self.expr(start, ExprKind::Name { id, ctx: Context::Load });
        while let Some(attr) = self.after(T::Dot, Self::identifier)? {
            value = self.expr(start, ExprKind::Attribute { value, attr, ctx: Context::Load });
        }
        Ok(value)
    }

    fn capture(&mut self) -> Parsed<Text> {
        self.capture_or_wildcard()?.ok_or(Failed)
    }

    fn capture_or_wildcard(&mut self) -> Parsed<Option<Text>> {
        let is_wildcard = self.at_word("_");
        self.identifier().map(|name| (!is_wildcard).then_some(name))
    }

    fn pattern_node(&mut self, start: u32, kind: PatternKind) -> PatternId {
        self.tree.add(Pattern { span: self.span_from(start), kind })
    }
}
