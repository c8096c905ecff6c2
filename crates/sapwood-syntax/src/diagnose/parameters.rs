//! The parameters of functions and lambdas, and type parameters.

use super::finding::Place;
use super::phrase::Shape;
use super::reader::Reader;
use crate::{Feature, TokenKind as T};

/// Whose parameters these are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Function,
    /// It has no annotations and no type comments.
    Lambda,
}

impl Owner {
    /// The token after the last parameter.
    fn end(self) -> T {
        if self == Self::Function { T::RightParen } else { T::Colon }
    }
}

/// Whether a parameter has a default value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Defaulted {
    No,
    Yes,
    Maybe,
}

impl Reader<'_> {
    /// As many parameters as are in a valid order, which may be none.
    pub(super) fn parameters(&mut self, owner: Owner) {
        self.hint(|r| r.order_slips(owner));
        let before_slash = self.attempt(|r| r.positional_only(owner));
        if before_slash != Some(Defaulted::Yes) {
            self.run(owner, Defaulted::No);
        }
        self.run(owner, Defaulted::Yes);
        if self.is(T::Star) {
            self.hint(|r| r.star_slips(owner));
            if self.matches(|r| r.keyword_only(owner)) {
                self.attempt(|r| r.mapping_parameter(owner));
            }
        } else {
            self.attempt(|r| r.mapping_parameter(owner));
        }
        if before_slash.is_some() {
            self.needs(Feature::PositionalOnlyParameters, "Positional-only parameters are");
        }
    }

    /// `a, b=1, /,` and whether there is a default among them.
    fn positional_only(&mut self, owner: Owner) -> Option<Defaulted> {
        let (without, with) = (self.run(owner, Defaulted::No), self.run(owner, Defaulted::Yes));
        (without || with).then_some(())?;
        self.expect(T::Slash)?;
        (self.eat(T::Comma) || self.is(owner.end())).then_some(if with { Defaulted::Yes } else { Defaulted::No })
    }

    /// `*args, a, b=1,` or `*, a,`
    fn keyword_only(&mut self, owner: Owner) -> Option<()> {
        self.expect(T::Star)?;
        let is_bare = self.eat(T::Comma);
        if !is_bare {
            self.name()?;
            if owner == Owner::Function {
                self.after(T::Colon, Self::star_expression);
            }
            self.end_of_parameter(owner)?;
        }
        (self.run(owner, Defaulted::Maybe) || !is_bare).then_some(())
    }

    /// `**kwargs,`
    fn mapping_parameter(&mut self, owner: Owner) -> Option<Place> {
        self.expect(T::DoubleStar)?;
        self.hint(|r| {
            r.annotated_name(owner)?;
            if let Some(equal) = r.expect(T::Equal) {
                return r.report(Place::token(equal), "var-keyword argument cannot have default value");
            }
            r.expect(T::Comma)?;
            let sign = r.expect_any(&[T::Star, T::DoubleStar, T::Slash]);
            let next = sign.map(Place::token).or_else(|| r.annotated_name(owner))?;
            r.report(next, "arguments cannot follow var-keyword argument")
        });
        self.parameter(owner, Defaulted::No)
    }

    /// Reads parameters of one kind, and says whether there were any.
    fn run(&mut self, owner: Owner, defaulted: Defaulted) -> bool {
        self.repeated(|r| r.parameter(owner, defaulted)).is_some()
    }

    /// A parameter and the comma after it. Gives the place of its name and annotation.
    fn parameter(&mut self, owner: Owner, defaulted: Defaulted) -> Option<Place> {
        let place = self.annotated_name(owner)?;
        if defaulted != Defaulted::No && !self.matches(Self::default_value) && defaulted == Defaulted::Yes {
            return None;
        }
        self.end_of_parameter(owner).map(|()| place)
    }

    fn annotated_name(&mut self, owner: Owner) -> Option<Place> {
        let name = self.name()?;
        if owner == Owner::Function {
            self.after(T::Colon, Self::expression);
        }
        Some(Place::Tokens(name, self.at - 1))
    }

    fn default_value(&mut self) -> Option<()> {
        let equal = self.expect(T::Equal)?;
        self.hint(|r| {
            r.require_next(&[T::RightParen, T::Comma])?;
            r.report(Place::token(equal), "expected default value expression")
        });
        self.expression().map(drop)
    }

    fn end_of_parameter(&mut self, owner: Owner) -> Option<()> {
        let has_comma = self.eat(T::Comma);
        if owner == Owner::Function {
            self.eat(T::TypeComment);
        }
        (has_comma || self.is(owner.end())).then_some(())
    }

    /// From the first parameter: a slash or a default in the wrong place.
    fn order_slips(&mut self, owner: Owner) -> Option<()> {
        let start = self.at;
        if let Some(slash) = self.expect(T::Slash) {
            self.expect(T::Comma)?;
            return self.report(Place::token(slash), "at least one argument must precede /");
        }
        let before_slash = self.attempt(|r| r.positional_only(owner));
        if before_slash.is_some() {
            self.hint(|r| r.late_slash(owner, "/ may appear only once"));
        }
        self.hint(|r| {
            if before_slash != Some(Defaulted::Yes) {
                r.run(owner, Defaulted::No);
                r.run(owner, Defaulted::Yes).then_some(())?;
            }
            let place = r.parameter(owner, Defaulted::No)?;
            r.report(place, "parameter without a default follows parameter with a default")
        });
        self.hint_from(start, |r| r.parenthesized_parameters(owner));
        self.hint(|r| {
            r.run(owner, Defaulted::Maybe);
            r.star_parameter(owner)?;
            r.late_slash(owner, "/ must be ahead of *")
        });
        self.at = start;
        self.run(owner, Defaulted::Maybe).then_some(())?;
        self.expect(T::Slash)?;
        let star = self.expect(T::Star)?;
        self.report(Place::token(star), "expected comma between / and *")
    }

    fn late_slash(&mut self, owner: Owner, message: &'static str) -> Option<()> {
        self.run(owner, Defaulted::Maybe);
        let slash = self.expect(T::Slash)?;
        self.report(Place::token(slash), message)
    }

    /// `def f(a, (b, c)):`
    fn parenthesized_parameters(&mut self, owner: Owner) -> Option<()> {
        self.run(owner, Defaulted::No);
        let open = self.expect(T::LeftParen)?;
        let message = match owner {
            Owner::Function => self.run(owner, Defaulted::No).then_some("Function parameters cannot be parenthesized"),
            Owner::Lambda => {
                self.separated(T::Comma, Self::name).map(|_| "Lambda expression parameters cannot be parenthesized")
            }
        }?;
        self.eat(T::Comma);
        let close = self.expect(T::RightParen)?;
        self.report(Place::Tokens(open, close), message)
    }

    /// `*,` or `*args,`
    fn star_parameter(&mut self, owner: Owner) -> Option<usize> {
        let star = self.expect(T::Star)?;
        (self.eat(T::Comma) || self.parameter(owner, Defaulted::No).is_some()).then_some(star)
    }

    /// From a `*`: nothing after it, a default, or another.
    fn star_slips(&mut self, owner: Owner) -> Option<()> {
        self.hint(|r| {
            let star = r.expect(T::Star)?;
            let has_comma = r.eat(T::Comma);
            if r.is(owner.end()) || (has_comma && r.is(T::DoubleStar)) {
                let place = if owner == Owner::Function { Place::token(star) } else { Place::Furthest };
                return r.report(place, "named arguments must follow bare *");
            }
            if has_comma {
                (owner == Owner::Function && r.is(T::TypeComment)).then_some(())?;
                return r.report(Place::Furthest, "bare * has associated type comment");
            }
            r.annotated_name(owner)?;
            let equal = r.expect(T::Equal)?;
            r.report(Place::token(equal), "var-positional argument cannot have default value")
        });
        self.star_parameter(owner)?;
        self.run(owner, Defaulted::Maybe);
        let second = self.star_parameter(owner)?;
        self.report(Place::token(second), "* argument may appear only once")
    }

    /// `[T: int = bool, *Ts, **P]`, if it is there.
    pub(super) fn type_parameters(&mut self) {
        self.after(T::LeftBracket, |r| {
            r.hint(|r| {
                let close = r.expect(T::RightBracket)?;
                r.report(Place::From(close), "Type parameter list cannot be empty")
            });
            r.comma_list(Self::type_parameter)?;
            r.expect(T::RightBracket)?;
            r.needs(Feature::TypeParameters, "Type parameter lists are")
        });
    }

    fn type_parameter(&mut self) -> Option<()> {
        let stars = self.expect_any(&[T::Star, T::DoubleStar]).map(|stars| self.tokens[stars].kind);
        let name = self.name()?;
        match stars {
            None => drop(self.after(T::Colon, Self::expression)),
            Some(stars) => self.hint(|r| {
                let is_tuple = r.after(T::Colon, Self::expression)?.shape() == Shape::Tuple;
                let limit = if is_tuple { "constraints" } else { "bound" };
                let class = if stars == T::Star { "TypeVarTuple" } else { "ParamSpec" };
                r.report(Place::From(name + 1), format!("cannot use {limit} with {class}"))
            }),
        }
        let default = if stars == Some(T::Star) { Self::star_expression } else { Self::expression };
        match self.after(T::Equal, default) {
            Some(_) => self.needs(Feature::TypeParameterDefaults, "Type parameter defaults are"),
            None => Some(()),
        }
    }
}
