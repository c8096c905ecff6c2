//! Calls and subscripts.

use super::expression::MEANT_COMPARISON;
use super::finding::Place;
use super::phrase::{Phrase, Shape};
use super::reader::{Memo, Reader};
use crate::{Feature, TokenKind as T};

const BARE_GENERATOR: &str = "Generator expression must be parenthesized";

/// The kinds of argument, in the order in which they may start.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Positional,
    /// After `a=1`: more of those, or `*a`.
    Keyword,
    /// After `**a`: more of those, or `a=1`.
    Mapping,
}

/// The arguments that have been read.
#[derive(Clone, Copy, Default)]
struct Arguments {
    stage: Stage,
    /// Those with no keyword and at most one star.
    positional: usize,
    last_positional: Option<Phrase>,
}

impl Reader<'_> {
    /// `(a, b=1)` or `(a for a in b)`
    pub(super) fn call(&mut self) -> Option<()> {
        let is_generator = self.matches(|r| {
            r.expect(T::LeftParen)?;
            let may_unpack = r.is(T::Star) && r.version.has(Feature::UnpackingInComprehensions);
            if may_unpack { r.unpacked() } else { r.plain_argument() }?;
            r.clauses()?;
            r.expect(T::RightParen)
        });
        if is_generator {
            return Some(());
        }
        self.hint(Self::comprehension_slips);
        self.argument_list()
    }

    /// `(a, b=1)`
    pub(super) fn argument_list(&mut self) -> Option<()> {
        self.expect(T::LeftParen)?;
        if !self.is(T::RightParen) {
            self.remembered(Memo::Arguments, |r| {
                let start = r.at;
                let arguments = r.attempt(Self::arguments);
                let end = r.at;
                if arguments.is_some() {
                    r.eat(T::Comma);
                    if r.is(T::RightParen) {
                        return Some(r.phrase(Shape::Other, start));
                    }
                }
                r.hint_from(end, |r| r.argument_slips(start, arguments));
                None
            })?;
        }
        self.expect(T::RightParen).map(drop)
    }

    /// As many arguments as are in a valid order.
    fn arguments(&mut self) -> Option<Arguments> {
        let mut arguments = Arguments::default();
        self.separated(T::Comma, |r| r.argument(&mut arguments))?;
        Some(arguments)
    }

    fn argument(&mut self, so_far: &mut Arguments) -> Option<()> {
        let positional = match so_far.stage {
            Stage::Positional | Stage::Keyword if self.is(T::Star) => Some(self.unpacked()?),
            Stage::Positional => self.attempt(|r| r.plain_argument().filter(|_| !r.is(T::Equal))),
            _ => None,
        };
        if positional.is_some() {
            *so_far = Arguments { positional: so_far.positional + 1, last_positional: positional, ..*so_far };
            return Some(());
        }
        self.hint(Self::keyword_slips);
        let stage = if self.eat(T::DoubleStar) { Stage::Mapping } else { self.keyword().map(|_| Stage::Keyword)? };
        self.expression()?;
        so_far.stage = so_far.stage.max(stage);
        Some(())
    }

    fn plain_argument(&mut self) -> Option<Phrase> {
        self.attempt(Self::walrus).or_else(|| self.expression_without_walrus())
    }

    /// `name=`
    fn keyword(&mut self) -> Option<Place> {
        Some(Place::Tokens(self.name()?, self.expect(T::Equal)?))
    }

    /// `*a` among arguments or indices.
    pub(super) fn unpacked(&mut self) -> Option<Phrase> {
        self.require_next(&[T::Star])?;
        self.hint(|r| r.assigned_unpacking(T::Star, "cannot assign to iterable argument unpacking"));
        let starred = self.starred(Self::expression);
        if starred.is_none() {
            self.hint(|r| r.report(Place::Furthest, "Invalid star expression"));
        }
        starred
    }

    /// `f(*a=1)` or `f(**a=1)`
    fn assigned_unpacking(&mut self, stars: T, message: &'static str) -> Option<()> {
        let first = self.at;
        self.after(stars, Self::expression)?;
        let value = self.after(T::Equal, Self::expression)?;
        self.report(Place::Tokens(first, value.last()), message)
    }

    /// What can be wrong with an argument that has an `=`.
    fn keyword_slips(&mut self) -> Option<()> {
        if self.is(T::DoubleStar) {
            return self.assigned_unpacking(T::DoubleStar, "cannot assign to keyword argument unpacking");
        }
        // `f(a=b for b in c)`
        if let Some(keyword) = self.attempt(Self::keyword) {
            self.expression()?;
            self.clauses()?;
            return self.report(keyword, MEANT_COMPARISON);
        }
        let target = self.expression()?;
        let place = Place::Tokens(target.first(), self.expect(T::Equal)?);
        match target.shape() {
            constant @ (Shape::True | Shape::False | Shape::None) if !target.is_grouped => {
                self.report(place, format!("cannot assign to {constant}"))
            }
            _ => self.report(place, "expression cannot contain assignment, perhaps you meant \"==\"?"),
        }
    }

    /// What can be wrong after the `valid` arguments, which begin at `start`.
    fn argument_slips(&mut self, start: usize, valid: Option<Arguments>) -> Option<()> {
        if valid.is_some_and(|valid| valid.stage == Stage::Mapping) {
            self.hint(Self::unpacking_after_mapping);
        }
        self.hint_from(start, Self::generator_before_comma);
        self.hint(|r| {
            (valid.is_none() || r.eat(T::Comma)).then_some(())?;
            let keyword = r.keyword()?;
            r.require_next(&[T::Comma, T::RightParen])?;
            r.report(keyword, "expected argument value expression")
        });
        let valid = valid?;
        if let Some(end) = self.attempt(Self::clauses) {
            let result = valid.last_positional.filter(|_| valid.positional > 1)?;
            return self.report(result.through(end), BARE_GENERATOR);
        }
        self.expect(T::Comma)?;
        self.hint(|r| r.bare_generator().and_then(|place| r.report(place, BARE_GENERATOR)));
        self.arguments()?;
        let unpacking = if valid.stage == Stage::Mapping { " unpacking" } else { "" };
        self.report(Place::Furthest, format!("positional argument follows keyword argument{unpacking}"))
    }

    /// `f(**a, *b)`
    fn unpacking_after_mapping(&mut self) -> Option<()> {
        let comma = self.expect(T::Comma)?;
        self.separated(T::Comma, |r| r.unpacked().filter(|_| !r.is(T::Equal)))?;
        self.report(Place::From(comma), "iterable argument unpacking follows keyword argument unpacking")
    }

    /// `f(a for a in b, c)`
    fn generator_before_comma(&mut self) -> Option<()> {
        let place = self.bare_generator()?;
        self.expect(T::Comma)?;
        // A slip in what follows comes first.
        if !self.matches(Self::arguments) {
            self.bare_generator();
        }
        self.report(place, BARE_GENERATOR)
    }

    fn bare_generator(&mut self) -> Option<Place> {
        Some(self.expression()?.through(self.clauses()?))
    }

    /// `[a, b:c, *d]`
    pub(super) fn subscript(&mut self) -> Option<()> {
        self.expect(T::LeftBracket)?;
        self.comma_list(|r| if r.is(T::Star) { r.unpacked().map(drop) } else { r.index() })?;
        self.expect(T::RightBracket).map(drop)
    }

    fn index(&mut self) -> Option<()> {
        let start = self.at;
        self.attempt(Self::expression);
        if !self.eat(T::Colon) {
            self.at = start;
            return self.named_expression().map(drop);
        }
        self.attempt(Self::expression);
        if self.eat(T::Colon) {
            self.attempt(Self::expression);
        }
        Some(())
    }
}
