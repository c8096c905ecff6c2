//! What brackets enclose: tuples, lists, sets, dicts and comprehensions.

use super::expression::Items;
use super::finding::Place;
use super::phrase::{Phrase, Shape, Use};
use super::reader::Reader;
use crate::{Feature, TokenKind as T};

impl Reader<'_> {
    /// `()`, `(a)`, `(a, b)`, `(yield)` or `(a for a in b)`.
    pub(super) fn parenthesized(&mut self) -> Option<Phrase> {
        let open = self.expect(T::LeftParen)?;
        let phrase = self.rest_of_parentheses(open);
        if phrase.is_none() {
            self.hint_from(open + 1, Self::lone_unpacking);
            self.hint_from(open, Self::comprehension_slips);
        }
        phrase
    }

    fn rest_of_parentheses(&mut self, open: usize) -> Option<Phrase> {
        if self.eat(T::RightParen) {
            return Some(self.phrase(Shape::Tuple, open));
        }
        let inner = if self.is(T::Yield) {
            self.yield_expression()?
        } else {
            let items = self.items(Self::element)?;
            if self.is_comprehension(items) {
                return self.close(T::RightParen, Shape::Generator, open);
            } else if items.has_comma {
                return Some(self.close(T::RightParen, Shape::Tuple, open)?.holding(items.obstacles));
            }
            Some(items.first).filter(|only| only.shape() != Shape::Starred)?
        };
        self.expect(T::RightParen)?;
        let mut group = inner;
        group.is_grouped = true;
        Some(group)
    }

    /// `(*a)` or `(**a)`
    fn lone_unpacking(&mut self) -> Option<()> {
        let (place, message) = match self.expect(T::DoubleStar) {
            Some(stars) => {
                self.expression().map(|_| (Place::token(stars), "cannot use double starred expression here"))
            }
            None => self.unpacked().map(|starred| (starred.place(), "cannot use starred expression here")),
        }?;
        self.expect(T::RightParen)?;
        self.report(place, message)
    }

    /// A list or its comprehension.
    pub(super) fn bracketed(&mut self) -> Option<Phrase> {
        let open = self.expect(T::LeftBracket)?;
        let phrase = match self.attempt(|r| r.items(Self::element)) {
            Some(items) if self.is_comprehension(items) => self.close(T::RightBracket, Shape::ListComprehension, open),
            Some(items) => self.close(T::RightBracket, Shape::List, open).map(|list| list.holding(items.obstacles)),
            None => self.close(T::RightBracket, Shape::List, open),
        };
        if phrase.is_none() {
            self.hint_from(open, Self::comprehension_slips);
        }
        phrase
    }

    /// A dict, a set, or a comprehension of either.
    pub(super) fn braced(&mut self) -> Option<Phrase> {
        let open = self.expect(T::LeftBrace)?;
        let phrase = self.attempt(|r| r.rest_of_dict(open)).or_else(|| {
            let items = self.items(Self::element)?;
            let shape = if self.is_comprehension(items) { Shape::SetComprehension } else { Shape::Set };
            self.close(T::RightBrace, shape, open)
        });
        if phrase.is_none() {
            self.hint_from(open, Self::comprehension_slips);
        }
        phrase
    }

    fn rest_of_dict(&mut self, open: usize) -> Option<Phrase> {
        let is_unpacking = self.is(T::DoubleStar);
        if self.version.has(Feature::UnpackingInComprehensions)
            && self.after(T::DoubleStar, |r| r.expression().and_then(|_| r.clauses())).is_some()
        {
            return self.close(T::RightBrace, Shape::DictComprehension, open);
        }
        if !self.matches(Self::entry) {
            // Unlike other slips, these two are looked for with hints off too.
            self.attempt(|r| r.expression().and_then(|_| r.bad_value()));
        } else if self.is(T::Comma) {
            while self.eat(T::Comma) {
                if !self.matches(Self::entry) {
                    self.attempt(Self::bad_later_entry);
                    break;
                }
            }
        } else if is_unpacking {
            self.hint(|r| {
                r.clauses()?;
                r.expect(T::RightBrace)?;
                r.report(Place::token(open + 1), "dict unpacking cannot be used in dict comprehension")
            });
        } else if self.matches(Self::clauses) {
            return self.close(T::RightBrace, Shape::DictComprehension, open);
        }
        self.close(T::RightBrace, Shape::Dict, open)
    }

    /// `key: value` or `**others`
    fn entry(&mut self) -> Option<Phrase> {
        if self.eat(T::DoubleStar) {
            return self.operand();
        }
        self.expression()?;
        self.after(T::Colon, Self::expression)
    }

    /// `{a: 1, b}`
    fn bad_later_entry(&mut self) -> Option<()> {
        let key = self.expression()?;
        if self.is(T::Colon) {
            return self.bad_value();
        }
        self.report(Place::EndOf(key.first(), key.last()), "':' expected after dictionary key")
    }

    /// After a key: `: *a` or `:}`
    fn bad_value(&mut self) -> Option<()> {
        let colon = self.expect(T::Colon)?;
        if self.is_any(&[T::RightBrace, T::Comma]) {
            return self.report(Place::token(colon), "expression expected after dictionary key and ':'");
        }
        self.after(T::Star, Self::operand)?;
        self.report(Place::From(colon + 1), "cannot use a starred expression in a dictionary value")
    }

    fn close(&mut self, bracket: T, shape: Shape, open: usize) -> Option<Phrase> {
        self.expect(bracket)?;
        Some(self.phrase(shape, open))
    }

    /// Reads the clauses of a comprehension, if they are there and `items` can be its result.
    fn is_comprehension(&mut self, items: Items) -> bool {
        let may_be_result =
            items.first.shape() != Shape::Starred || self.version.has(Feature::UnpackingInComprehensions);
        !items.has_comma && may_be_result && self.matches(Self::clauses)
    }

    /// `for a in b if c for ...`, giving the last expression.
    pub(super) fn clauses(&mut self) -> Option<Phrase> {
        self.repeated(Self::clause)
    }

    fn clause(&mut self) -> Option<Phrase> {
        let is_async = self.eat(T::Async);
        self.expect(T::For)?;
        if !self.matches(Self::loop_targets) {
            self.hint(|r| {
                r.items(Self::operand)?;
                r.forbid_next(&[T::In])?;
                r.report(Place::Furthest, "'in' expected after for-loop variables")
            });
            self.hint(|r| r.bad_target(Use::Loop));
            return None;
        }
        let iterable = self.disjunction()?;
        let last = self.repeated(|r| r.after(T::If, Self::disjunction)).unwrap_or(iterable);
        if is_async {
            self.needs(Feature::AsyncComprehensions, "Async comprehensions are")?;
        }
        Some(last)
    }

    /// From an opening bracket: `[*a for ...]` or `[a, b for ...]`.
    pub(super) fn comprehension_slips(&mut self) -> Option<()> {
        let open = self.expect_any(&[T::LeftParen, T::LeftBracket, T::LeftBrace])?;
        if !self.version.has(Feature::UnpackingInComprehensions) {
            self.hint(|r| {
                let starred = r.unpacked()?;
                r.clauses()?;
                r.report(starred.place(), "iterable unpacking cannot be used in comprehension")
            });
        }
        if self.tokens[open].kind == T::LeftParen {
            return None;
        }
        let items = self.items(Self::element).filter(|items| items.has_comma)?;
        let last = if items.first == items.last { self.at - 1 } else { items.last.last() };
        self.clauses()?;
        let message = "did you forget parentheses around the comprehension target?";
        self.report(Place::Tokens(items.first.first(), last), message)
    }
}
