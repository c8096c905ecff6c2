//! Blocks, and the statements that have them.

use sapwood_source::LineIndex;

use super::finding::Place;
use super::parameters::Owner;
use super::phrase::Use;
use super::reader::Reader;
use crate::{ErrorKind, Feature, TokenKind as T};

const MIXED_HANDLERS: &str = "cannot have both 'except' and 'except*' on the same 'try'";

impl Reader<'_> {
    /// As many statements as are valid. Says whether there were any.
    pub(super) fn statements(&mut self) -> bool {
        let start = self.at;
        self.skip_accepted();
        while self.matches(Self::compound_statement) || self.matches(Self::simple_statements) {
            self.skip_accepted();
        }
        self.at > start
    }

    pub(super) fn compound_statement(&mut self) -> Option<()> {
        let is_decorated = self.repeated(|r| r.after(T::At, Self::named_expression).and_then(|_| r.expect(T::Newline)));
        let is_async = self.eat(T::Async);
        let subject = match self.peek() {
            T::Def => self.function().map(|()| "Async functions are"),
            T::Class if !is_async => return self.class(),
            _ if is_decorated.is_some() => None,
            T::For => self.for_loop().map(|()| "Async for loops are"),
            T::With => self.with(is_async).map(|()| "Async with statements are"),
            _ if is_async => None,
            T::If => return self.if_chain(),
            T::While => return self.conditional_block(T::While).map(|()| self.else_block()),
            T::Try => return self.try_statement(),
            _ => return self.match_statement(),
        }?;
        if is_async { self.needs(Feature::Async, subject) } else { Some(()) }
    }

    /// What follows a colon: the rest of the line, or indented lines.
    pub(super) fn block(&mut self) -> Option<()> {
        if !self.eat(T::Newline) {
            return self.simple_statements();
        }
        if !self.eat(T::Indent) {
            self.hint(|r| r.report_as(ErrorKind::IndentationError, Place::Furthest, "expected an indented block"));
            return None;
        }
        self.nested(|r| r.statements().then_some(()))?;
        self.expect(T::Dedent).map(drop)
    }

    /// The colon of the header that starts with the token `keyword`.
    pub(super) fn colon(&mut self, keyword: usize) -> Option<()> {
        self.hint(Self::missing_colon);
        self.hint(|r| r.missing_block(keyword));
        self.expect(T::Colon).map(drop)
    }

    fn missing_colon(&mut self) -> Option<()> {
        self.expect(T::Newline)?;
        self.report(Place::Furthest, "expected ':'")
    }

    /// From the colon of the header that starts with the token `keyword`.
    fn missing_block(&mut self, keyword: usize) -> Option<()> {
        self.expect(T::Colon)?;
        self.expect(T::Newline)?;
        self.forbid_next(&[T::Indent, T::Error])?;
        let header = match (self.tokens[keyword].kind, self.tokens[keyword + 1].kind) {
            (T::Def, _) => "function definition".to_owned(),
            (T::Class, _) => "class definition".to_owned(),
            (T::Except, T::Star) => "'except*' statement".to_owned(),
            _ => format!("'{}' statement", self.spelling(keyword)),
        };
        let line = LineIndex::new(self.text).position(self.tokens[keyword].span.start).line;
        let message = format!("expected an indented block after {header} on line {line}");
        self.report_as(ErrorKind::IndentationError, Place::Furthest, message)
    }

    /// A clause that is just a keyword, a colon and a block.
    fn bare_clause(&mut self, keyword: T) -> Option<()> {
        self.bare_header(keyword)?;
        self.block()
    }

    fn bare_header(&mut self, keyword: T) -> Option<usize> {
        let keyword = self.expect(keyword)?;
        self.hint(|r| r.missing_block(keyword));
        self.insist(T::Colon)
    }

    fn if_chain(&mut self) -> Option<()> {
        self.conditional_block(T::If)?;
        self.repeated(|r| r.conditional_block(T::Elif));
        self.else_block();
        Some(())
    }

    fn conditional_block(&mut self, keyword: T) -> Option<()> {
        let keyword = self.expect(keyword)?;
        self.named_expression()?;
        self.colon(keyword)?;
        self.block()
    }

    /// An `else` clause, if it is there.
    fn else_block(&mut self) {
        if self.matches(|r| r.bare_clause(T::Else)) {
            self.hint(|r| {
                r.expect(T::Elif).and_then(|_| r.report(Place::Furthest, "'elif' block follows an 'else' block"))
            });
        }
    }

    fn for_loop(&mut self) -> Option<()> {
        let keyword = self.expect(T::For)?;
        if !self.matches(Self::loop_targets) {
            self.hint(|r| r.bad_target(Use::Loop));
            return None;
        }
        self.star_expressions()?;
        self.colon(keyword)?;
        self.eat(T::TypeComment);
        self.block().map(|()| self.else_block())
    }

    fn with(&mut self, is_async: bool) -> Option<()> {
        let keyword = self.expect(T::With)?;
        self.hint_after_managers(|r| r.missing_block(keyword));
        let has_header = self.matches(|r| {
            r.after(T::LeftParen, |r| r.comma_list(Self::manager))?;
            r.expect(T::RightParen)?;
            r.expect(T::Colon).filter(|_| !(is_async && r.is(T::TypeComment)))
        }) || self.matches(|r| r.separated(T::Comma, Self::manager).and_then(|()| r.expect(T::Colon)));
        if !has_header {
            self.hint_after_managers(Self::missing_colon);
            return None;
        }
        self.eat(T::TypeComment);
        self.block()
    }

    /// `open(path) as file`
    fn manager(&mut self) -> Option<()> {
        const ENDS: &[T] = &[T::Comma, T::RightParen, T::Colon];
        self.expression()?;
        if self.after(T::As, |r| r.target().and_then(|_| r.require_next(ENDS))).is_none() {
            self.hint(|r| {
                let target = r.after(T::As, Self::expression)?;
                r.require_next(ENDS)?;
                r.refuse_target(target, Use::Assign)
            });
        }
        Some(())
    }

    /// Looks for a slip after the items of a `with`, read first without parentheses around them and then with.
    fn hint_after_managers(&mut self, look: impl Fn(&mut Self) -> Option<()>) {
        self.hint(|r| {
            r.separated(T::Comma, |r| r.expression().map(|_| r.after(T::As, Self::target)))?;
            look(r)
        });
        self.hint(|r| {
            r.expect(T::LeftParen)?;
            r.comma_list(|r| r.expressions().map(|_| r.after(T::As, Self::target)))?;
            r.expect(T::RightParen)?;
            look(r)
        });
    }

    fn try_statement(&mut self) -> Option<()> {
        self.bare_header(T::Try)?;
        if !self.matches(Self::block) {
            self.hint(|r| r.handlers().map(drop));
            return None;
        }
        self.hint(|r| {
            r.forbid_next(&[T::Except, T::Finally])?;
            r.report(Place::Furthest, "expected 'except' or 'finally' block")
        });
        if self.is(T::Finally) {
            return self.bare_clause(T::Finally);
        }
        let are_starred = self.handlers()?;
        self.else_block();
        self.attempt(|r| r.bare_clause(T::Finally));
        if are_starred { self.needs(Feature::ExceptStar, "Exception groups are") } else { Some(()) }
    }

    /// One `except` clause or more, all of the same kind. Says whether that is `except*`.
    fn handlers(&mut self) -> Option<bool> {
        let start = self.expect(T::Except)?;
        let are_starred = self.is(T::Star);
        self.at = start;
        self.repeated(|r| r.handler(are_starred))?;
        self.hint(|r| {
            let keyword = r.expect(T::Except)?;
            let last = if are_starred { keyword } else { r.expect(T::Star)? };
            (r.matches(Self::caught) || are_starred).then_some(())?;
            r.expect(T::Colon)?;
            r.report(Place::Tokens(keyword, last), MIXED_HANDLERS)
        });
        Some(are_starred)
    }

    fn handler(&mut self, is_starred: bool) -> Option<()> {
        let keyword = self.expect(T::Except)?;
        (self.eat(T::Star) == is_starred).then_some(())?;
        let start = self.at;
        if !self.matches(Self::caught) && is_starred {
            self.hint(|r| {
                r.require_next(&[T::Newline, T::Colon])?;
                r.report(Place::Furthest, "expected one or more exception types")
            });
            return None;
        }
        if self.colon(keyword).is_some() {
            return self.block();
        }
        self.at = start;
        if self.matches(|r| r.expressions().and_then(|_| r.expect(T::Colon))) {
            self.block()?;
            return self.needs(Feature::BareExceptTuples, "except expressions without parentheses are");
        }
        self.hint(|r| r.handler_slips(is_starred));
        None
    }

    /// `ValueError as error`
    fn caught(&mut self) -> Option<()> {
        self.expression()?;
        self.after(T::As, Self::name);
        Some(())
    }

    /// `except A, B as c:` or `except A as b.c:`
    fn handler_slips(&mut self, is_starred: bool) -> Option<()> {
        let first = self.expression()?;
        if self.after(T::Comma, Self::expressions).is_some() {
            self.after(T::As, Self::name)?;
            self.expect(T::Colon)?;
            let message = "multiple exception types must be parenthesized when using 'as'";
            return self.report(Place::From(first.first()), message);
        }
        let target = self.after(T::As, Self::expression)?;
        self.after(T::Colon, Self::block)?;
        let keyword = if is_starred { "except*" } else { "except" };
        self.report(target.place(), format!("cannot use {keyword} statement with {}", target.shape()))
    }

    fn function(&mut self) -> Option<()> {
        let keyword = self.expect(T::Def)?;
        self.name()?;
        self.type_parameters();
        self.hint(|r| r.insist(T::LeftParen).map(drop));
        self.expect(T::LeftParen)?;
        self.parameters(Owner::Function);
        self.expect(T::RightParen)?;
        self.after(T::Arrow, Self::expression);
        self.hint(|r| r.missing_block(keyword));
        self.hint(|r| r.insist(T::Colon).map(drop));
        self.expect(T::Colon)?;
        self.signature_comment();
        self.block()
    }

    /// A type comment after the colon of a `def` or on the next line, if it is there.
    fn signature_comment(&mut self) {
        let on_own_line = |r: &mut Self| {
            r.expect(T::Newline)?;
            let comment = r.expect(T::TypeComment)?;
            r.expect(T::Newline)?;
            r.expect(T::Indent)?;
            r.at = comment + 1;
            Some(())
        };
        if !self.matches(on_own_line) && self.eat(T::TypeComment) {
            self.hint(|r| {
                on_own_line(r).and_then(|()| r.report(Place::Furthest, "Cannot have two type comments on def"))
            });
        }
    }

    fn class(&mut self) -> Option<()> {
        let keyword = self.expect(T::Class)?;
        self.name()?;
        self.type_parameters();
        self.attempt(Self::argument_list);
        self.colon(keyword)?;
        self.block()
    }
}
