//! The `match` statement and its patterns.

use super::finding::Place;
use super::phrase::{Phrase, Shape};
use super::reader::{Memo, Reader};
use crate::{Feature, TokenKind as T};

/// After a name, these make it the start of something else.
const NAME_GOES_ON: &[T] = &[T::Dot, T::LeftParen, T::Equal];

impl Reader<'_> {
    pub(super) fn match_statement(&mut self) -> Option<()> {
        let keyword = self.word("match")?;
        self.items(Self::element).filter(|subject| subject.has_comma || subject.first.shape() != Shape::Starred)?;
        self.colon(keyword)?;
        self.expect(T::Newline)?;
        self.expect(T::Indent)?;
        self.repeated(Self::case)?;
        self.expect(T::Dedent)?;
        self.needs(Feature::PatternMatching, "Pattern matching is")
    }

    fn case(&mut self) -> Option<()> {
        let keyword = self.word("case")?;
        self.sequence_or_pattern()?;
        self.after(T::If, Self::named_expression);
        self.colon(keyword)?;
        self.block()
    }

    /// `a, *b` or one pattern, which is then given.
    fn sequence_or_pattern(&mut self) -> Option<Option<Phrase>> {
        let items = self.items(Self::sequence_item)?;
        if items.has_comma { Some(None) } else { (items.first.shape() != Shape::Starred).then_some(Some(items.first)) }
    }

    fn sequence_item(&mut self) -> Option<Phrase> {
        let Some(star) = self.expect(T::Star) else { return self.pattern() };
        self.word("_").or_else(|| self.capture())?;
        Some(self.phrase(Shape::Starred, star))
    }

    /// `a | b as c`
    fn pattern(&mut self) -> Option<Phrase> {
        self.remembered(Memo::Pattern, |r| {
            let start = r.at;
            let first = r.closed_pattern()?;
            let has_choice = r.repeated(|r| r.after(T::Bar, Self::closed_pattern)).is_some();
            let is_named = r.after(T::As, Self::capture).is_some();
            if !is_named {
                r.hint(Self::bad_capture);
            }
            Some(if has_choice || is_named { r.phrase(Shape::Other, start) } else { first })
        })
    }

    fn capture(&mut self) -> Option<usize> {
        (!self.is_word("_")).then(|| self.name())?.filter(|_| !self.is_any(NAME_GOES_ON))
    }

    /// `as _` or `as a.b`
    fn bad_capture(&mut self) -> Option<()> {
        self.expect(T::As)?;
        if let Some(wildcard) = self.word("_") {
            return self.report(Place::token(wildcard), "cannot use '_' as a target");
        }
        let target = self.expression()?;
        self.report(target.place(), format!("cannot use {} as pattern target", target.shape()))
    }

    fn closed_pattern(&mut self) -> Option<Phrase> {
        let start = self.at;
        if self.word("_").is_some() {
            // Whatever follows, this is the wildcard.
        } else if self.matches(Self::dotted_name) {
            if self.eat(T::LeftParen) { self.class_arguments() } else { self.forbid_next(NAME_GOES_ON) }?;
        } else if self.eat(T::LeftParen) {
            let only = self.attempt(Self::sequence_or_pattern).flatten();
            self.expect(T::RightParen)?;
            return only.or(Some(self.phrase(Shape::Other, start)));
        } else if self.eat(T::LeftBracket) {
            self.attempt(|r| r.items(Self::sequence_item));
            self.expect(T::RightBracket)?;
        } else if self.eat(T::LeftBrace) {
            self.mapping_entries()?;
        } else {
            self.literal_pattern()?;
        }
        Some(self.phrase(Shape::Other, start))
    }

    fn literal_pattern(&mut self) -> Option<()> {
        if self.is_any(&[T::String, T::FStringStart, T::TStringStart, T::None, T::True, T::False]) {
            return self.atom().map(drop);
        }
        let is_imaginary = |r: &Self, number| r.spelling(number).ends_with(['j', 'J']);
        if !self.eat(T::Minus) && self.version.has(Feature::PlusInPatterns) {
            self.eat(T::Plus);
        }
        let first = self.number()?;
        if self.expect_any(&[T::Plus, T::Minus]).is_none() {
            return Some(());
        }
        if is_imaginary(self, first) {
            return self.report(Place::token(first), "real number required in complex literal");
        }
        let second = self.number()?;
        if !is_imaginary(self, second) {
            return self.report(Place::token(second), "imaginary number required in complex literal");
        }
        Some(())
    }

    /// `"key": a, **rest}`
    fn mapping_entries(&mut self) -> Option<usize> {
        let entry = |r: &mut Self| {
            if r.matches(Self::name) { r.after(T::Dot, Self::dotted_name).map(drop) } else { r.literal_pattern() }?;
            r.after(T::Colon, Self::pattern)
        };
        let may_go_on = !self.matches(|r| r.separated(T::Comma, entry)) || self.eat(T::Comma);
        if may_go_on && self.after(T::DoubleStar, Self::capture).is_some() {
            self.eat(T::Comma);
        }
        self.expect(T::RightBrace)
    }

    /// `a, b=c)`
    fn class_arguments(&mut self) -> Option<()> {
        let start = self.at;
        let close = |r: &mut Self| {
            r.eat(T::Comma);
            r.expect(T::RightParen)
        };
        let is_read = self.eat(T::RightParen)
            || self.matches(|r| r.separated(T::Comma, Self::pattern).and_then(|_| close(r)))
            || self.matches(|r| r.up_to_last_keyword().and_then(|_| close(r)));
        if !is_read {
            self.hint_from(start, |r| {
                r.up_to_last_keyword()?;
                let first = r.after(T::Comma, Self::pattern)?;
                let last = r.repeated(|r| r.after(T::Comma, Self::pattern)).unwrap_or(first);
                r.report(first.through(last), "positional patterns follow keyword patterns")
            });
        }
        is_read.then_some(())
    }

    fn up_to_last_keyword(&mut self) -> Option<Phrase> {
        self.attempt(|r| r.separated(T::Comma, Self::pattern).and_then(|_| r.expect(T::Comma)));
        self.separated(T::Comma, |r| r.name().and_then(|_| r.after(T::Equal, Self::pattern)))
    }
}
