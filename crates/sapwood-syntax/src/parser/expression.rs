//! Operators and what they apply to, by one precedence loop.

use sapwood_source::Span;

use super::{Failed, Parsed, Parser};
use crate::constants::number_value;
use crate::tree::{
    BoolOp, CmpOp, Constant, Context, Expr, ExprId, ExprKind, Exprs, Id, Keyword, List, Operator, Packed, Prefix, Run,
    Text, UnaryOp,
};
use crate::{Feature, TokenKind as T};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Not an operator.
    None,
    Conditional,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Term,
    Sign,
    Power,
    Await,
    Trailer,
}

/// The level of a token that follows an operand.
#[inline(always)]
fn level(kind: T) -> Level {
    static LEVELS: [Level; 256] = {
        let mut levels = [Level::None; 256];
        let groups: [(Level, &[T]); 12] = [
            (Level::Conditional, &[T::If]),
            (Level::Or, &[T::Or]),
            (Level::And, &[T::And]),
            (
                Level::Comparison,
                &[
                    T::EqualEqual,
                    T::NotEqual,
                    T::LessGreater,
                    T::Less,
                    T::LessEqual,
                    T::Greater,
                    T::GreaterEqual,
                    T::Is,
                    T::In,
                    T::Not,
                ],
            ),
            (Level::BitOr, &[T::Bar]),
            (Level::BitXor, &[T::Caret]),
            (Level::BitAnd, &[T::Ampersand]),
            (Level::Shift, &[T::LeftShift, T::RightShift]),
            (Level::Sum, &[T::Plus, T::Minus]),
            (Level::Term, &[T::Star, T::Slash, T::DoubleSlash, T::Percent, T::At]),
            (Level::Power, &[T::DoubleStar]),
            (Level::Trailer, &[T::Dot, T::LeftParen, T::LeftBracket]),
        ];
        let mut rest = groups.as_slice();
        while let [(level, kinds), later @ ..] = rest {
            let mut kinds = *kinds;
            while let [kind, others @ ..] = kinds {
                levels[*kind as usize] = *level;
                kinds = others;
            }
            rest = later;
        }
        levels
    };
    LEVELS[kind as usize]
}

/// The operator of a token such as `+` or `+=`.
#[inline(always)]
pub(super) fn operator(kind: T) -> Option<Operator> {
    Some(match kind {
        T::Plus | T::PlusEqual => Operator::Add,
        T::Minus | T::MinusEqual => Operator::Sub,
        T::Star | T::StarEqual => Operator::Mult,
        T::At | T::AtEqual => Operator::MatMult,
        T::Slash | T::SlashEqual => Operator::Div,
        T::Percent | T::PercentEqual => Operator::Mod,
        T::DoubleStar | T::DoubleStarEqual => Operator::Pow,
        T::LeftShift | T::LeftShiftEqual => Operator::LShift,
        T::RightShift | T::RightShiftEqual => Operator::RShift,
        T::Bar | T::BarEqual => Operator::BitOr,
        T::Caret | T::CaretEqual => Operator::BitXor,
        T::Ampersand | T::AmpersandEqual => Operator::BitAnd,
        T::DoubleSlash | T::DoubleSlashEqual => Operator::FloorDiv,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Whether the next token can start an expression or a starred one: what tells `a,` from `a, b`.
    #[inline]
    pub(super) fn at_operand(&self) -> bool {
        use T::*;
        matches!(
            self.kind,
            Name | Number
                | String
                | FStringStart
                | TStringStart
                | LeftParen
                | LeftBracket
                | LeftBrace
                | Ellipsis
                | None
                | True
                | False
                | Plus
                | Minus
                | Tilde
                | Not
                | Lambda
                | Await
                | Star
        )
    }

    /// yield_expression | star_expressions
    #[inline]
    pub(super) fn assigned_value(&mut self) -> Parsed<ExprId> {
        if self.at(T::Yield) { self.yield_expression() } else { self.star_expressions() }
    }

    /// 'yield' ('from' expression | \[star_expressions\])
    #[inline(never)]
    pub(super) fn yield_expression(&mut self) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        let kind = match self.after(T::From, Self::expression)? {
            Some(value) => ExprKind::YieldFrom { value },
            None => ExprKind::Yield { value: self.optional_star_expressions()? },
        };
        Ok(self.expr(start, kind))
    }

    #[inline]
    pub(super) fn optional_star_expressions(&mut self) -> Parsed<Option<ExprId>> {
        if self.at_operand() { self.star_expressions().map(Some) } else { Ok(None) }
    }

    #[inline]
    pub(super) fn star_expressions(&mut self) -> Parsed<ExprId> {
        self.one_or_tuple(Self::star_expression)
    }

    pub(super) fn expressions(&mut self) -> Parsed<ExprId> {
        self.one_or_tuple(Self::expression)
    }

    /// member (',' member)* \[','\], which is a tuple if there is a comma.
    #[inline(always)]
    pub(super) fn one_or_tuple(&mut self, member: impl Fn(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        let start = self.start();
        let first = member(self)?;
        if self.at(T::Comma) { self.bare_tuple(start, first, member) } else { Ok(first) }
    }

    #[inline(never)]
    pub(super) fn bare_tuple(
        &mut self,
        start: u32,
        first: ExprId,
        member: impl Fn(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        let list = self.open_list();
        self.push(first);
        while self.eat(T::Comma) && self.at_operand() {
            let next = member(self)?;
            self.push(next);
        }
        let elts = self.close_list(list);
        Ok(self.expr(start, ExprKind::Tuple { elts, ctx: Context::Load }))
    }

    /// '*' bitwise_or | expression
    #[inline(always)]
    pub(super) fn star_expression(&mut self) -> Parsed<ExprId> {
        if self.at(T::Star) { self.starred(Level::Comparison) } else { self.expression() }
    }

    /// '*' bitwise_or | named_expression
    #[inline(always)]
    pub(super) fn star_named_expression(&mut self) -> Parsed<ExprId> {
        if self.at(T::Star) { self.starred(Level::Comparison) } else { self.named_expression() }
    }

    #[inline(never)]
    pub(super) fn starred(&mut self, floor: Level) -> Parsed<ExprId> {
        let start = self.bump().span.start;
        let value = self.above(floor)?;
        Ok(self.expr(start, ExprKind::Starred { value, ctx: Context::Load }))
    }

    /// NAME ':=' expression | expression
    #[inline(always)]
    pub(super) fn named_expression(&mut self) -> Parsed<ExprId> {
        let first = self.at;
        let parsed = self.expression()?;
        if self.at(T::ColonEqual) { self.assignment_expression(first, parsed) } else { Ok(parsed) }
    }

    #[inline(never)]
    fn assignment_expression(&mut self, first: usize, target: ExprId) -> Parsed<ExprId> {
        self.require(self.at == first + 1)?;
        self.require_feature(Feature::AssignmentExpressions)?;
        self.make_target(target, Context::Store)?;
        self.bump();
        let value = self.expression()?;
        Ok(self.expr(self.tokens[first].span.start, ExprKind::NamedExpr { target, value }))
    }

    #[inline]
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        self.above(Level::None)
    }

    /// An expression whose operators all bind more tightly than `floor`.
    #[inline(always)]
    pub(super) fn above(&mut self, floor: Level) -> Parsed<ExprId> {
        let token = self.token();
        // Most operands are a lone name. Inlined, each use of this gets its own history in the branch predictor.
        let operand = if token.kind == T::Name && token.plain {
            self.bump();
            let kind = ExprKind::Name { id: Text(Run::in_source(token.span)), ctx: Context::Load };
            self.tree.add(Expr { span: token.span, kind })
        } else {
            self.operand(floor)?
        };
        if level(self.kind) <= floor { Ok(operand) } else { self.operators(token.span.start, operand, floor) }
    }

    /// An atom, or a prefix operator with its operand.
    #[inline(never)]
    fn operand(&mut self, floor: Level) -> Parsed<ExprId> {
        match self.kind {
            T::String | T::FStringStart | T::TStringStart => self.strings(),
            T::Number => self.number(),
            T::None => Ok(self.constant(Constant::None)),
            T::True | T::False => Ok(self.constant(Constant::Bool(self.kind == T::True))),
            T::LeftParen => self.nested(Self::parenthesised),
            T::LeftBracket => self.nested(Self::list_display),
            T::LeftBrace => self.nested(Self::brace_display),
            _ => self.nested(|parser| parser.rare_operand(floor)),
        }
    }

    #[inline(never)]
    fn rare_operand(&mut self, floor: Level) -> Parsed<ExprId> {
        let (start, first) = (self.start(), self.kind);
        let mut unary = |op, operand_floor| {
            self.require(floor <= operand_floor)?;
            self.bump();
            Ok(ExprKind::UnaryOp { op, operand: self.above(operand_floor)? })
        };
        let kind = match first {
            T::Minus => unary(UnaryOp::USub, Level::Sign)?,
            T::Plus => unary(UnaryOp::UAdd, Level::Sign)?,
            T::Tilde => unary(UnaryOp::Invert, Level::Sign)?,
            T::Not => unary(UnaryOp::Not, Level::Not)?,
            T::Await if floor < Level::Await => {
                self.require_feature(Feature::Async)?;
                self.bump();
                ExprKind::Await { value: self.above(Level::Await)? }
            }
            T::Lambda if floor == Level::None => {
                self.bump();
                ExprKind::Lambda { args: self.parameters(T::Colon)?, body: self.expression()? }
            }
            T::Name => ExprKind::Name { id: self.identifier()?, ctx: Context::Load },
            T::Ellipsis => return Ok(self.constant(Constant::Ellipsis)),
            _ => return Err(Failed),
        };
        Ok(self.expr(start, kind))
    }

    /// Takes the next token as a literal with this value.
    #[inline(always)]
    fn constant(&mut self, value: Constant) -> ExprId {
        let span = self.bump().span;
        self.tree.add(Expr { span, kind: ExprKind::Constant { value, kind: Prefix::None } })
    }

    #[inline]
    pub(super) fn number(&mut self) -> Parsed<ExprId> {
        let token = self.token();
        if !token.plain {
            return self.unusual_number(token.span);
        }
        let digits = &self.source.as_bytes()[token.span.range()];
        let value = digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        Ok(self.constant(Constant::Int(Packed(value))))
    }

    #[inline(never)]
    fn unusual_number(&mut self, span: Span) -> Parsed<ExprId> {
        let text = &self.source[span.range()];
        self.require(self.options.version.has(Feature::NumberUnderscores) || !text.contains('_'))?;
        let value = number_value(text).map_err(|_| Failed)?;
        let value = self.tree.add_constant(value.as_ref());
        Ok(self.constant(value))
    }

    /// Applies trailers and binary operators to `left`, which started at `start`, for as long as they bind above `floor`.
    #[inline(never)]
    fn operators(&mut self, start: u32, mut left: ExprId, floor: Level) -> Parsed<ExprId> {
        loop {
            left = if self.eat(T::Dot) {
                let attr = self.identifier()?;
                self.expr(start, ExprKind::Attribute { value: left, attr, ctx: Context::Load })
            } else if self.at(T::LeftParen) {
                self.nested(|parser| parser.call(start, left))?
            } else {
                self.nested(|parser| parser.infix(start, left))?
            };
            if level(self.kind) <= floor {
                return Ok(left);
            }
        }
    }

    #[inline(never)]
    fn call(&mut self, start: u32, func: ExprId) -> Parsed<ExprId> {
        let (args, keywords) = self.arguments(true)?;
        Ok(self.expr(start, ExprKind::Call { func, args, keywords }))
    }

    #[inline(never)]
    fn infix(&mut self, start: u32, left: ExprId) -> Parsed<ExprId> {
        match level(self.kind) {
            Level::Trailer => {
                let slice = self.slices()?;
                Ok(self.expr(start, ExprKind::Subscript { value: left, slice, ctx: Context::Load }))
            }
            Level::Comparison => self.comparison(start, left),
            level @ (Level::And | Level::Or) => self.boolean(start, left, level),
            Level::Conditional => self.conditional(start, left),
            level => {
                let op = operator(self.bump().kind).ok_or(Failed)?;
                self.require(self.options.version.has(Feature::MatrixMultiplication) || op != Operator::MatMult)?;
                // `**` groups to the right, and takes a sign there: `a ** -b ** c`.
                let right = self.above(if level == Level::Power { Level::Sign } else { level })?;
                Ok(self.expr(start, ExprKind::BinOp { left, op, right }))
            }
        }
    }

    /// 'if' disjunction 'else' expression
    #[inline(never)]
    fn conditional(&mut self, start: u32, body: ExprId) -> Parsed<ExprId> {
        self.bump();
        let test = self.above(Level::Conditional)?;
        self.expect(T::Else)?;
        let orelse = self.expression()?;
        Ok(self.expr(start, ExprKind::IfExp { test, body, orelse }))
    }

    /// ('and' inversion)+ | ('or' conjunction)+
    #[inline(never)]
    fn boolean(&mut self, start: u32, first: ExprId, level: Level) -> Parsed<ExprId> {
        let (keyword, list) = (self.kind, self.open_list());
        self.push(first);
        while self.eat(keyword) {
            let value = self.above(level)?;
            self.push(value);
        }
        let op = if keyword == T::And { BoolOp::And } else { BoolOp::Or };
        let values = self.close_list(list);
        Ok(self.expr(start, ExprKind::BoolOp { op, values }))
    }

    /// (comparison_operator bitwise_or)+
    #[inline(never)]
    fn comparison(&mut self, start: u32, left: ExprId) -> Parsed<ExprId> {
        let (ops, comparators) = (self.open_list(), self.open_list());
        while level(self.kind) == Level::Comparison {
            let op = match self.bump().kind {
                T::EqualEqual => CmpOp::Eq,
                T::NotEqual if !self.diamond_operator => CmpOp::NotEq,
                T::LessGreater if self.diamond_operator => CmpOp::NotEq,
                T::Less => CmpOp::Lt,
                T::LessEqual => CmpOp::LtE,
                T::Greater => CmpOp::Gt,
                T::GreaterEqual => CmpOp::GtE,
                T::In => CmpOp::In,
                T::Is if self.eat(T::Not) => CmpOp::IsNot,
                T::Is => CmpOp::Is,
                T::Not if self.eat(T::In) => CmpOp::NotIn,
                _ => return Err(Failed),
            };
            self.push(op);
            let comparator = self.above(Level::Comparison)?;
            self.push(comparator);
        }
        let (ops, comparators) = (self.close_list(ops), self.close_list(comparators));
        Ok(self.expr(start, ExprKind::Compare { left, ops, comparators }))
    }

    /// '(' (positional | '*' expression | NAME '=' expression | '**' expression),* ')'
    ///
    /// A call, unlike a class, may share its parentheses with a generator expression.
    #[inline(always)]
    pub(super) fn arguments(&mut self, is_call: bool) -> Parsed<(Exprs, List<Id<Keyword>>)> {
        let opening = self.bump().span.start;
        let (args, keywords) = (self.open_list(), self.open_list());
        let mut double_starred = false;
        self.until(T::RightParen, |parser| {
            let start = parser.start();
            let is_named = parser.peek() == T::Equal;
            if is_named || parser.at(T::DoubleStar) {
                let arg = if is_named { Some(parser.identifier()?) } else { None };
                double_starred |= !is_named;
                parser.bump();
                let value = parser.expression()?;
                parser.push_node(Keyword { span: parser.span_from(start), arg, value });
                return Ok(());
            }
            let mut argument = if parser.at(T::Star) {
                parser.require(!double_starred)?;
                parser.starred(Level::None)?
            } else {
                parser.require(parser.is_empty(keywords))?;
                parser.named_expression()?
            };
            if parser.at_comprehension() {
                parser.require(is_call && parser.is_empty(args) && parser.is_empty(keywords))?;
                argument = parser.generator_argument(opening, argument)?;
            }
            parser.push(argument);
            Ok(())
        })?;
        Ok((self.close_list(args), self.close_list(keywords)))
    }

    /// '[' (slice | '*' expression),+ ']'
    #[inline(never)]
    fn slices(&mut self) -> Parsed<ExprId> {
        self.bump();
        let (start, starred) = (self.start(), self.at(T::Star));
        let mut slice = self.slice()?;
        if starred || self.at(T::Comma) {
            let list = self.open_list();
            self.push(slice);
            while self.eat(T::Comma) && !self.at(T::RightBracket) {
                let next = self.slice()?;
                self.push(next);
            }
            let elts = self.close_list(list);
            slice = self.expr(start, ExprKind::Tuple { elts, ctx: Context::Load });
        }
        self.expect(T::RightBracket)?;
        Ok(slice)
    }

    /// \[expression\] ':' \[expression\] \[':' \[expression\]\] | named_expression
    #[inline]
    fn slice(&mut self) -> Parsed<ExprId> {
        if self.at(T::Star) {
            return self.starred(Level::None);
        } else if self.peek() == T::ColonEqual {
            return self.named_expression();
        }
        let start = self.start();
        let lower = self.slice_bound()?;
        if !self.eat(T::Colon) {
            return lower.ok_or(Failed);
        }
        let upper = self.slice_bound()?;
        let step = self.after(T::Colon, Self::slice_bound)?.flatten();
        Ok(self.expr(start, ExprKind::Slice { lower, upper, step }))
    }

    #[inline(always)]
    fn slice_bound(&mut self) -> Parsed<Option<ExprId>> {
        if matches!(self.kind, T::Colon | T::Comma | T::RightBracket) { Ok(None) } else { self.expression().map(Some) }
    }
}
