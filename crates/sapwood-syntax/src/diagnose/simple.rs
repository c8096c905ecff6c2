//! Statements that have no block.

use super::finding::Place;
use super::phrase::Use;
use super::reader::Reader;
use crate::{Feature, TokenKind as T};

impl Reader<'_> {
    /// `a; b;` and the line end.
    pub(super) fn simple_statements(&mut self) -> Option<()> {
        self.separated(T::Semicolon, Self::simple_statement)?;
        self.eat(T::Semicolon);
        self.expect(T::Newline).map(drop)
    }

    pub(super) fn simple_statement(&mut self) -> Option<()> {
        let is_read = self.matches(Self::lazy_import)
            || self.matches(Self::assignment)
            || self.matches(Self::type_alias)
            || self.matches(Self::value);
        if is_read { Some(()) } else { self.keyword_statement() }
    }

    fn keyword_statement(&mut self) -> Option<()> {
        let keyword = self.peek();
        self.at += 1;
        match keyword {
            T::Pass | T::Break | T::Continue => {}
            T::Return => drop(self.attempt(Self::star_expressions)),
            T::Raise => drop(self.attempt(Self::expression).and_then(|_| self.after(T::From, Self::expression))),
            T::Assert => drop(self.expression().map(|_| self.after(T::Comma, Self::expression))?),
            T::Global | T::Nonlocal => drop(self.separated(T::Comma, Self::name)?),
            T::Del => self.deleted()?,
            T::Import => self.imported_modules()?,
            T::From => self.import_from()?,
            _ => return None,
        }
        Some(())
    }

    /// `type A[T] = list[T]`
    fn type_alias(&mut self) -> Option<()> {
        self.word("type")?;
        self.name()?;
        self.type_parameters();
        self.after(T::Equal, Self::expression)?;
        self.needs(Feature::TypeParameters, "Type statement is")
    }

    /// What follows `del`.
    fn deleted(&mut self) -> Option<()> {
        let targets = self.attempt(|r| {
            r.comma_list(|r| r.target_primary().filter(|target| target.obstacle(Use::Delete).is_none()))?;
            r.require_next(&[T::Semicolon, T::Newline])
        });
        if targets.is_none() {
            self.hint(|r| r.bad_target(Use::Delete));
        }
        targets
    }

    fn lazy_import(&mut self) -> Option<()> {
        self.version.has(Feature::LazyImports).then_some(())?;
        self.word("lazy")?;
        self.require_next(&[T::Import, T::From])?;
        let start = self.at;
        self.keyword_statement()?;
        let words = [start, start + 1, start + 2].map(|index| self.spelling(index));
        if words == ["from", "__future__", "import"] {
            return self.report(Place::token(start - 1), "lazy from __future__ import is not allowed");
        }
        Some(())
    }

    /// What follows `import` at the start of a statement.
    fn imported_modules(&mut self) -> Option<()> {
        let keyword = self.at - 1;
        self.hint(|r| {
            r.separated(T::Comma, Self::dotted_name)?;
            r.after(T::From, Self::dotted_name)?;
            r.report(Place::From(keyword), "Did you mean to use 'from ... import ...' instead?")
        });
        self.hint(Self::nothing_imported);
        self.separated(T::Comma, |r| r.dotted_name().map(|_| r.alias()))
    }

    /// What follows `from`.
    fn import_from(&mut self) -> Option<()> {
        let start = self.at;
        let is_relative = self.repeated(|r| r.expect_any(&[T::Dot, T::Ellipsis])).is_some();
        (self.matches(Self::dotted_name) || is_relative).then_some(())?;
        let is_future = self.at == start + 1 && self.identifier(start) == "__future__";
        self.expect(T::Import)?;
        self.hint(Self::nothing_imported);
        if self.eat(T::Star) {
            return Some(());
        }
        let is_parenthesized = self.eat(T::LeftParen);
        let mut names_barry = false;
        self.separated(T::Comma, |r| {
            let name = r.name()?;
            names_barry |= is_future && r.identifier(name) == "barry_as_FLUFL";
            r.alias();
            Some(())
        })?;
        let has_last_comma = self.eat(T::Comma);
        if is_parenthesized {
            self.expect(T::RightParen)?;
        } else if has_last_comma {
            self.hint(|r| {
                r.expect(T::Newline)?;
                r.report(Place::Furthest, "trailing comma not allowed without surrounding parentheses")
            });
            return None;
        }
        self.diamond_operator |= names_barry;
        Some(())
    }

    fn nothing_imported(&mut self) -> Option<()> {
        let line_end = self.expect(T::Newline)?;
        self.report(Place::From(line_end), "Expected one or more names after 'import'")
    }

    /// `as name`, if it is there.
    fn alias(&mut self) {
        self.after(T::As, |r| {
            r.hint(|r| {
                let is_name = r.matches(|r| {
                    r.name().and_then(|_| r.require_next(&[T::Comma, T::RightParen, T::Semicolon, T::Newline]))
                });
                let target = (!is_name).then(|| r.expression())??;
                r.report(target.place(), format!("cannot use {} as import target", target.shape()))
            });
            r.name()
        });
    }

    /// `a.b.c`
    pub(super) fn dotted_name(&mut self) -> Option<usize> {
        self.separated(T::Dot, Self::name)
    }
}
