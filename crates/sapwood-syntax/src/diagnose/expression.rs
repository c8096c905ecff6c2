//! Expressions, from lists of them down to atoms.
//!
//! No tree is built, so precedence does not matter: operands with operators between them are read by a flat loop.

use super::finding::Place;
use super::parameters::Owner;
use super::phrase::{Obstacles, Phrase, Shape, Use};
use super::reader::{Check, Memo, Reader};
use crate::{Feature, TokenKind as T};

pub(super) const MEANT_COMPARISON: &str = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?";
const NOT_AFTER_OPERATOR: &str = "'not' after an operator must be parenthesized";
const SIGNS: &[T] = &[T::Plus, T::Minus, T::Tilde];

/// Expressions with commas between them.
#[derive(Clone, Copy)]
pub(super) struct Items {
    pub first: Phrase,
    pub last: Phrase,
    pub has_comma: bool,
    pub obstacles: Obstacles,
}

impl Reader<'_> {
    /// One item or more, and perhaps a comma at the end.
    pub(super) fn items(&mut self, item: fn(&mut Self) -> Option<Phrase>) -> Option<Items> {
        let first = item(self)?;
        let mut items = Items { first, last: first, has_comma: self.is(T::Comma), obstacles: Obstacles::default() };
        items.obstacles.add(first);
        while self.eat(T::Comma)
            && let Some(next) = self.attempt(item)
        {
            items.last = next;
            items.obstacles.add(next);
        }
        Some(items)
    }

    /// One item, or a tuple of them without parentheses.
    fn bare_tuple(&mut self, item: fn(&mut Self) -> Option<Phrase>) -> Option<Phrase> {
        let start = self.at;
        let items = self.items(item)?;
        Some(if items.has_comma { self.phrase(Shape::Tuple, start).holding(items.obstacles) } else { items.first })
    }

    /// `a, b`
    pub(super) fn expressions(&mut self) -> Option<Phrase> {
        self.bare_tuple(Self::expression)
    }

    /// `a, *b`
    pub(super) fn star_expressions(&mut self) -> Option<Phrase> {
        self.bare_tuple(Self::star_expression)
    }

    /// What can follow the `=` of an assignment.
    pub(super) fn value(&mut self) -> Option<Phrase> {
        if self.is(T::Yield) { self.yield_expression() } else { self.star_expressions() }
    }

    pub(super) fn yield_expression(&mut self) -> Option<Phrase> {
        let start = self.expect(T::Yield)?;
        self.after(T::From, Self::expression).or_else(|| self.attempt(Self::star_expressions));
        Some(self.phrase(Shape::Yield, start))
    }

    pub(super) fn star_expression(&mut self) -> Option<Phrase> {
        if self.is(T::Star) { self.starred(Self::operand) } else { self.expression() }
    }

    /// An item of a list, tuple or set.
    pub(super) fn element(&mut self) -> Option<Phrase> {
        if self.is(T::Star) { self.starred(Self::operand) } else { self.named_expression() }
    }

    pub(super) fn starred(&mut self, inner: fn(&mut Self) -> Option<Phrase>) -> Option<Phrase> {
        let start = self.expect(T::Star)?;
        let inner = inner(self)?;
        Some(self.phrase(Shape::Starred, start).as_good_as(Some(inner), &[Use::Assign, Use::Loop]))
    }

    /// An expression or `name := expression`, in a place where `=` is probably a slip.
    pub(super) fn named_expression(&mut self) -> Option<Phrase> {
        self.attempt(Self::walrus).or_else(|| {
            self.hint(Self::walrus_without_name);
            self.hint(Self::assignment_in_expression);
            self.expression_without_walrus()
        })
    }

    pub(super) fn walrus(&mut self) -> Option<Phrase> {
        let start = self.name()?;
        self.expect(T::ColonEqual)?;
        self.expression()?;
        self.needs(Feature::AssignmentExpressions, "Assignment expressions are")?;
        Some(self.phrase(Shape::Walrus, start))
    }

    pub(super) fn expression_without_walrus(&mut self) -> Option<Phrase> {
        self.expression().filter(|_| !self.is(T::ColonEqual))
    }

    /// `(a.b := 1)`
    fn walrus_without_name(&mut self) -> Option<()> {
        let target = self.expression()?;
        self.after(T::ColonEqual, Self::expression)?;
        self.report(target.place(), format!("cannot use assignment expressions with {}", target.shape()))
    }

    /// `if a = 1:`
    fn assignment_in_expression(&mut self) -> Option<()> {
        let start = self.at;
        let opening = self.atom();
        let is_display =
            |it: Phrase| !it.is_grouped && matches!(it.shape(), Shape::List | Shape::Tuple | Shape::Generator);
        self.at = start;
        if opening.is_some_and(is_display) || self.is_any(&[T::True, T::False, T::None]) {
            return None;
        }
        let target = self.operand()?;
        let value = self.after(T::Equal, Self::operand)?;
        self.forbid_next(&[T::Equal, T::ColonEqual])?;
        if target.shape() == Shape::Name && !target.is_grouped {
            return self.report(target.through(value), MEANT_COMPARISON);
        }
        let message = format!("cannot assign to {} here. Maybe you meant '==' instead of '='?", target.shape());
        self.report(target.place(), message)
    }

    pub(super) fn expression(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Expression, |r| {
            let start = r.at;
            r.hint(Self::quotes_inside_string);
            r.hint(Self::missing_comma);
            r.hint(Self::statement_before_if);
            let expression = r.conditional_or_lambda();
            r.hint_from(start, Self::print_statement);
            expression
        })
    }

    fn conditional_or_lambda(&mut self) -> Option<Phrase> {
        if self.is(T::Lambda) {
            return self.lambda();
        }
        let start = self.at;
        let body = self.disjunction()?;
        let conditional = self.after(T::If, |r| {
            let test = r.disjunction()?;
            r.hint(|r| {
                r.forbid_next(&[T::Else, T::Colon])?;
                r.report(body.through(test), "expected 'else' after 'if' expression")
            });
            r.expect(T::Else)?;
            if !r.matches(Self::expression) {
                r.hint(|r| r.report(Place::Next(r.at), "expected expression after 'else', but statement is given"));
                return None;
            }
            Some(r.phrase(Shape::Conditional, start))
        });
        conditional.or(Some(body))
    }

    fn lambda(&mut self) -> Option<Phrase> {
        let start = self.expect(T::Lambda)?;
        self.parameters(Owner::Lambda);
        let colon = self.expect(T::Colon)?;
        self.hint(|r| {
            let text = r.expect_any(&[T::FStringMiddle, T::TStringMiddle])?;
            let letter = if r.tokens[text].kind == T::FStringMiddle { 'f' } else { 't' };
            let message = format!("{letter}-string: lambda expressions are not allowed without parentheses");
            r.report(Place::Tokens(start, colon), message)
        });
        self.expression()?;
        Some(self.phrase(Shape::Lambda, start))
    }

    /// `"a "quoted" word"`
    fn quotes_inside_string(&mut self) -> Option<()> {
        self.expect(T::String)?;
        let inner = |r: &mut Self| r.forbid_next(&[T::String]).and_then(|()| r.quietly(Self::conditional_or_lambda));
        let first = inner(self)?;
        let last = self.repeated(inner).unwrap_or(first);
        self.expect(T::String)?;
        self.report(first.through(last), "invalid syntax. Is this intended to be part of the string?")
    }

    /// `[a b]`
    fn missing_comma(&mut self) -> Option<()> {
        let start = self.at;
        // `kf"text"` has a bad prefix, and `match x` is the start of a statement.
        if self.eat(T::Name) && (self.is(T::String) || matches!(self.spelling(start), "_" | "case" | "match" | "type"))
        {
            return None;
        }
        self.at = start;
        let first = self.disjunction()?;
        let second = self.quietly(Self::conditional_or_lambda)?;
        let is_print = first.shape() == Shape::Name && self.was_statement(first.first());
        if is_print || !self.is_in_brackets(start) {
            return None;
        }
        self.report(first.through(second), "invalid syntax. Perhaps you forgot a comma?")
    }

    /// `x = pass if a else b`
    fn statement_before_if(&mut self) -> Option<()> {
        let keyword = self.expect_any(&[T::Pass, T::Break, T::Continue])?;
        self.after(T::If, Self::disjunction)?;
        self.after(T::Else, Self::simple_statement)?;
        self.report(Place::token(keyword), "expected expression before 'if', but statement is given")
    }

    /// `print "text"`
    fn print_statement(&mut self) -> Option<()> {
        let name = self.name()?;
        self.forbid_next(&[T::LeftParen])?;
        if self.was_statement(name) {
            let (last, called) = (self.star_expressions()?.last(), self.identifier(name));
            let message = format!("Missing parentheses in call to '{called}'. Did you mean {called}(...)?");
            return self.report(Place::Tokens(name, last), message);
        }
        // CPython reads on after any name, and may find other slips on the way.
        self.star_expression()?;
        while self.is_due(Check::RestOfList) {
            self.after(T::Comma, Self::star_expression)?;
        }
        None
    }

    /// Whether a name was a statement in Python 2.
    fn was_statement(&self, name: usize) -> bool {
        matches!(&*self.identifier(name), "print" | "exec")
    }

    /// Comparisons joined by `and`, `or` and `not`.
    pub(super) fn disjunction(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Disjunction, |r| {
            let start = r.at;
            let first = r.negation()?;
            let more = r.repeated(|r| r.expect_any(&[T::And, T::Or]).and_then(|_| r.negation()));
            Some(if more.is_some() { r.phrase(Shape::Operation, start) } else { first })
        })
    }

    fn negation(&mut self) -> Option<Phrase> {
        let start = self.at;
        let is_negated = self.repeated(|r| r.expect(T::Not)).is_some();
        let comparison = self.comparison()?;
        Some(if is_negated { self.phrase(Shape::Operation, start) } else { comparison })
    }

    fn comparison(&mut self) -> Option<Phrase> {
        let start = self.at;
        let left = self.operand()?;
        let is_membership = self.is(T::In);
        Some(match self.repeated(|r| r.comparison_operator().and_then(|()| r.operand())) {
            Some(_) => self.phrase(Shape::Comparison, start).as_good_as(is_membership.then_some(left), &[Use::Loop]),
            None => left,
        })
    }

    fn comparison_operator(&mut self) -> Option<()> {
        let kind = self.peek();
        self.at += 1;
        match kind {
            T::EqualEqual | T::Less | T::LessEqual | T::Greater | T::GreaterEqual | T::In => Some(()),
            T::NotEqual if self.diamond_operator => {
                self.report(Place::Furthest, "with Barry as BDFL, use '<>' instead of '!='")
            }
            T::NotEqual => Some(()),
            T::LessGreater => self.diamond_operator.then_some(()),
            T::Not => self.expect(T::In).map(drop),
            T::Is => {
                self.eat(T::Not);
                Some(())
            }
            _ => None,
        }
    }

    /// Factors with arithmetic and bitwise operators between them.
    pub(super) fn operand(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Operand, |r| {
            let start = r.at;
            // CPython looks for `a + not b` only in a sum that no shift comes before.
            let mut checks_sum = r.is_due(Check::NotAfterOperator);
            let mut operand = r.first_factor()?;
            while r.matches(|r| r.operation(&mut checks_sum)) {
                operand = r.phrase(Shape::Operation, start);
            }
            Some(operand)
        })
    }

    /// An operator and its right operand.
    fn operation(&mut self, checks_sum: &mut bool) -> Option<()> {
        let operator = self.peek();
        self.at += 1;
        match operator {
            T::Bar | T::Caret | T::Ampersand => *checks_sum = self.is_due(Check::NotAfterOperator),
            T::LeftShift | T::RightShift => *checks_sum = false,
            T::Plus | T::Minus | T::Star | T::Slash | T::DoubleSlash | T::Percent | T::At if *checks_sum => {
                self.hint(|r| r.misplaced_not(Self::negation));
            }
            T::Plus | T::Minus | T::Star | T::Slash | T::DoubleSlash | T::Percent | T::At => {}
            _ => return None,
        }
        match operator {
            T::At => self.factor().and_then(|_| self.needs(Feature::MatrixMultiplication, "The '@' operator is")),
            T::Star | T::Slash | T::DoubleSlash | T::Percent => self.factor().map(drop),
            _ => self.first_factor().map(drop),
        }
    }

    /// The first factor of a product, which is where CPython looks for `-not a`.
    fn first_factor(&mut self) -> Option<Phrase> {
        if self.is_due(Check::NotAfterSign) {
            self.hint(|r| r.expect_any(SIGNS).and_then(|_| r.misplaced_not(Self::factor)));
        }
        self.factor()
    }

    fn misplaced_not(&mut self, negated: fn(&mut Self) -> Option<Phrase>) -> Option<()> {
        let not = self.expect(T::Not)?;
        let last = negated(self)?.last();
        self.report(Place::Tokens(not, last), NOT_AFTER_OPERATOR)
    }

    /// `-a ** -b`
    fn factor(&mut self) -> Option<Phrase> {
        let start = self.at;
        let base = self.signed()?;
        let power = self.repeated(|r| r.after(T::DoubleStar, Self::signed));
        Some(if power.is_some() { self.phrase(Shape::Operation, start) } else { base })
    }

    /// `-await a`
    fn signed(&mut self) -> Option<Phrase> {
        let start = self.at;
        let is_signed = self.repeated(|r| r.expect_any(SIGNS)).is_some();
        let is_awaited = self.eat(T::Await);
        let primary = self.primary()?;
        if is_awaited {
            self.needs(Feature::Async, "Await expressions are")?;
        }
        Some(match (is_signed, is_awaited) {
            (true, _) => self.phrase(Shape::Operation, start),
            (false, true) => self.phrase(Shape::Await, start),
            (false, false) => primary,
        })
    }

    /// An atom with its attributes, calls and subscripts.
    fn primary(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Primary, |r| {
            let start = r.at;
            let atom = r.atom()?;
            Some(r.repeated(Self::trailer).map_or(atom, |shape| r.phrase(shape, start)))
        })
    }

    pub(super) fn trailer(&mut self) -> Option<Shape> {
        match self.peek() {
            T::Dot => self.after(T::Dot, Self::name).map(|_| Shape::Attribute),
            T::LeftParen => self.call().map(|()| Shape::Call),
            T::LeftBracket | T::LeftBrace => {
                self.hint(Self::comprehension_slips);
                self.subscript().map(|()| Shape::Subscript)
            }
            _ => None,
        }
    }

    pub(super) fn atom(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Atom, |r| {
            let kind = r.peek();
            let (first, shape) = match kind {
                T::LeftParen => return r.parenthesized(),
                T::LeftBracket => return r.bracketed(),
                T::LeftBrace => return r.braced(),
                T::String | T::FStringStart | T::TStringStart => return r.strings(),
                T::Name => (r.name()?, Shape::Name),
                T::Number => (r.number()?, Shape::Literal),
                T::None => (r.expect(kind)?, Shape::None),
                T::True => (r.expect(kind)?, Shape::True),
                T::False => (r.expect(kind)?, Shape::False),
                T::Ellipsis => (r.expect(kind)?, Shape::Ellipsis),
                _ => return None,
            };
            Some(r.phrase(shape, first))
        })
    }
}
