//! Expressions. Each function carries its grammar rule.

use sapwood_source::Diagnostic;

use super::lexer::Token;
use super::parser::Parser;
use super::{ExprId, ExprKind, Literal, Operator, Relation};
use crate::Refusable;
use crate::messages::syntax as say;

/// How tightly operators bind, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Assignment,
    Choice,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Unary,
}

impl Parser<'_> {
    /// sequence → expression (, expression)*
    pub fn sequence(&mut self) -> Refusable<ExprId> {
        let start = self.span.start;
        let mut left = self.expression()?;
        while self.eat_mark(b',')? {
            let right = self.expression()?;
            left = self.add(ExprKind::Sequence(left, right), start);
        }
        Ok(left)
    }

    /// ( expression )
    pub fn parenthesised(&mut self) -> Refusable<ExprId> {
        self.expect(b'(')?;
        let inside = self.expression()?;
        self.expect(b')').map(|()| inside)
    }

    /// condition → ( expression ) | expression
    ///
    /// The second is as exams write it: `then` or `do` follows, and `=` compares. The flag is set for it.
    pub fn condition(&mut self) -> Refusable<(ExprId, bool)> {
        let place = self.lexer.place();
        self.assignment = None;
        if self.token == Token::Mark(b'(') {
            let test = self.parenthesised()?;
            // `if (a = 1) then`, `while (a < b) and (c < d) do`
            if !matches!(self.token, Token::Then | Token::And | Token::Or | Token::Relation(_) | Token::Mark(b'=')) {
                return Ok((test, false));
            }
            self.lexer.return_to(place);
            self.advance()?;
        }
        (self.equals_compares, self.assignment) = (true, None);
        let test = self.expression()?;
        self.equals_compares = false;
        Ok((test, true))
    }

    pub fn expression(&mut self) -> Refusable<ExprId> {
        self.operand(Level::Assignment)
    }

    /// An expression whose operators are all at `lowest` or above.
    fn operand(&mut self, lowest: Level) -> Refusable<ExprId> {
        self.nested(|parser| parser.operators(lowest))
    }

    #[inline]
    fn operators(&mut self, lowest: Level) -> Refusable<ExprId> {
        let start = self.span.start;
        let mut left = self.unary()?;
        loop {
            let token = match self.token {
                Token::Mark(b'=') if self.equals_compares && self.lexer.is_equals_sign() => {
                    Token::Relation(Relation::Equal)
                }
                token => token,
            };
            let (level, right_level) = match token {
                Token::Mark(b'=') | Token::Update(_) => (Level::Assignment, Level::Assignment),
                Token::Mark(b'?') => (Level::Choice, Level::Assignment),
                Token::Or => (Level::Or, Level::And),
                Token::And => (Level::And, Level::Equality),
                Token::Relation(Relation::Equal | Relation::NotEqual) => (Level::Equality, Level::Comparison),
                Token::Relation(_) => (Level::Comparison, Level::Sum),
                Token::Operator(Operator::Add | Operator::Subtract) => (Level::Sum, Level::Product),
                Token::Operator(_) => (Level::Product, Level::Unary),
                _ => return Ok(left),
            };
            if level < lowest {
                return Ok(left);
            }
            if token == Token::Mark(b'=') {
                self.assignment = Some(self.span);
            }
            let sign = self.span;
            self.advance()?;
            // C would read `a ** b` as `a * *b`.
            if [token, self.token] == [Token::Operator(Operator::Multiply); 2] && sign.end == self.span.start {
                return Err(Box::new(Diagnostic::error(say::no_power(self.lang), sign.cover(self.span))));
            }
            let right = self.operand(right_level)?;
            let kind = match token {
                Token::Operator(operator) => ExprKind::Binary(left, operator, right),
                Token::Relation(relation) => ExprKind::Compare(left, relation, right),
                Token::Update(operator) => ExprKind::Update(left, operator, right),
                Token::Or => ExprKind::Or(left, right),
                Token::And => ExprKind::And(left, right),
                Token::Mark(b'?') => {
                    self.expect(b':')?;
                    ExprKind::Choose(left, right, self.operand(Level::Choice)?)
                }
                _ => ExprKind::Assign(left, right),
            };
            left = self.add(kind, start);
        }
    }

    /// unary → (- | + | ! | * | & | ++ | -- | ( type )) unary | postfix
    #[inline]
    fn unary(&mut self) -> Refusable<ExprId> {
        let (token, span) = (self.token, self.span);
        let primary = match token {
            Token::Name(name) => {
                self.advance()?;
                match self.eat_mark(b'(')? {
                    true => self
                        .separated(b')', Self::expression)
                        .map(|all| ExprKind::Call(name, self.tree.add_list(&all)))?,
                    false => ExprKind::Name(name),
                }
            }
            Token::Literal(literal) => self.advance().map(|()| ExprKind::Literal(literal))?,
            // `not a < b` is `!(a < b)`.
            Token::Not => {
                self.advance()?;
                let operand = self.operand(Level::Equality)?;
                return Ok(self.add(ExprKind::Not(operand), span.start));
            }
            Token::Mark(b'(') => return self.cast_or_group(),
            Token::Operator(Operator::Add | Operator::Subtract | Operator::Multiply)
            | Token::Mark(b'!' | b'&')
            | Token::Twice(_) => {
                self.advance()?;
                let operand = self.operand(Level::Unary)?;
                let kind = match token {
                    Token::Operator(Operator::Add) => return Ok(operand),
                    Token::Operator(Operator::Subtract) => ExprKind::Negate(operand),
                    Token::Mark(b'!') => ExprKind::Not(operand),
                    Token::Mark(_) => ExprKind::AddressOf(operand),
                    Token::Twice(operator) => ExprKind::Update(operand, operator, self.tree.add_expr(ONE, span)),
                    _ => ExprKind::Follow(operand),
                };
                return Ok(self.add(kind, span.start));
            }
            _ => return Err(self.expected(&say::an_expression(self.lang))),
        };
        let primary = self.add(primary, span.start);
        self.postfix(primary, span.start)
    }

    fn cast_or_group(&mut self) -> Refusable<ExprId> {
        let start = self.span.start;
        self.advance()?;
        if !matches!(self.token, Token::Basic(_) | Token::Void | Token::Record) {
            let inside = self.expression()?;
            self.expect(b')')?;
            return self.postfix(inside, start);
        }
        let base = self.base_type()?;
        let ty = self.pointers(base)?;
        self.expect(b')')?;
        let operand = self.operand(Level::Unary)?;
        Ok(self.add(ExprKind::Cast(ty, operand), start))
    }

    /// postfix → primary ([ expression (, expression)* ] | . name | -> name | ++ | --)*
    #[inline]
    fn postfix(&mut self, mut left: ExprId, start: u32) -> Refusable<ExprId> {
        loop {
            let kind = match self.token {
                Token::Mark(b'[') => {
                    self.advance()?;
                    let mut index = self.expression()?;
                    while self.token == Token::Mark(b',') {
                        left = self.add(ExprKind::Index(left, index), start);
                        self.advance()?;
                        index = self.expression()?;
                    }
                    self.expect(b']')?;
                    ExprKind::Index(left, index)
                }
                Token::Mark(b'.') => {
                    self.advance()?;
                    ExprKind::Field(left, self.name()?)
                }
                Token::Arrow => {
                    self.advance()?;
                    ExprKind::Field(self.add(ExprKind::Follow(left), start), self.name()?)
                }
                Token::Twice(operator) => {
                    let one = self.tree.add_expr(ONE, self.span);
                    self.advance()?;
                    ExprKind::PostUpdate(left, operator, one)
                }
                _ => return Ok(left),
            };
            left = self.add(kind, start);
        }
    }
}

const ONE: ExprKind = ExprKind::Literal(Literal::Integer(1));
