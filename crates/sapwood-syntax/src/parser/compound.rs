//! Blocks, and the statements that hold them.

use sapwood_source::Span;

use super::{Failed, Parsed, Parser};
use crate::tree::{Body, Context, ExceptHandler, ExprId, Id, List, MatchCase, Stmt, StmtId, StmtKind, WithItem};
use crate::{Feature, TokenKind as T};

impl Parser<'_> {
    /// statement* &`end`
    pub(super) fn statements_until(&mut self, end: T) -> Parsed<Body> {
        let body = self.open_list();
        while !self.at(end) {
            self.statement()?;
        }
        Ok(self.close_list(body))
    }

    /// Adds a compound statement or a line of simple ones to the open list, and says whether it was compound.
    #[inline]
    pub(super) fn statement(&mut self) -> Parsed<bool> {
        let statement = match self.kind {
            T::If => self.if_statement()?,
            T::Def | T::Class | T::At | T::Async | T::For | T::While | T::With | T::Try => self.compound_statement()?,
            T::Name if self.at_word("match") && self.line_ends_with_colon() => self.compound_statement()?,
            _ => return self.simple_statements().map(|()| false),
        };
        self.push(statement);
        Ok(true)
    }

    /// What tells `match (a), b:` from `match (a), b`, since no simple statement ends that way.
    fn line_ends_with_colon(&self) -> bool {
        self.rest().iter().take_while(|token| token.kind != T::Newline).last().is_some_and(|last| last.kind == T::Colon)
    }

    #[inline(never)]
    fn compound_statement(&mut self) -> Parsed<StmtId> {
        let decorators = self.decorators()?;
        let start = self.start();
        let is_async = self.eat(T::Async);
        self.require(!is_async || self.options.version.has(Feature::Async))?;
        let kind = match self.kind {
            T::Def => self.function(decorators, is_async)?,
            T::Class if !is_async => self.class(decorators)?,
            _ if !decorators.is_empty() => return Err(Failed),
            T::For => self.for_statement(is_async)?,
            T::With => self.with_statement(is_async)?,
            _ if is_async => return Err(Failed),
            T::While => self.while_statement()?,
            T::Try => self.try_statement()?,
            _ => self.match_statement()?,
        };
        Ok(self.tree.add(Stmt { span: self.block_span(start), kind }))
    }

    fn block_span(&self, start: u32) -> Span {
        Span::new(start, self.block_end)
    }

    /// ':' block
    #[inline]
    pub(super) fn suite(&mut self) -> Parsed<Body> {
        self.expect(T::Colon)?;
        self.block()
    }

    /// NEWLINE INDENT statement+ DEDENT | simple_statements
    pub(super) fn block(&mut self) -> Parsed<Body> {
        if !self.eat(T::Newline) {
            let body = self.open_list();
            self.simple_statements()?;
            return Ok(self.close_list(body));
        }
        self.expect(T::Indent)?;
        let body = self.nested(|parser| parser.statements_until(T::Dedent))?;
        self.bump();
        Ok(body)
    }

    /// \[`keyword` ':' block\]
    #[inline]
    fn clause(&mut self, keyword: T) -> Parsed<Body> {
        Ok(self.after(keyword, Self::suite)?.unwrap_or(List::EMPTY))
    }

    /// 'if' named_expression ':' block ('elif' named_expression ':' block)* \['else' ':' block\]
    #[inline(never)]
    fn if_statement(&mut self) -> Parsed<StmtId> {
        let start = self.bump().span.start;
        let (test, body) = (self.named_expression()?, self.suite()?);
        let orelse = if self.at(T::Elif) {
            let elif = self.nested(Self::if_statement)?;
            self.tree.add_list(&[elif])
        } else {
            self.clause(T::Else)?
        };
        Ok(self.tree.add(Stmt { span: self.block_span(start), kind: StmtKind::If { test, body, orelse } }))
    }

    /// 'while' named_expression ':' block \['else' ':' block\]
    fn while_statement(&mut self) -> Parsed<StmtKind> {
        self.bump();
        Ok(StmtKind::While { test: self.named_expression()?, body: self.suite()?, orelse: self.clause(T::Else)? })
    }

    /// 'for' star_targets 'in' star_expressions ':' \[TYPE_COMMENT\] block \['else' ':' block\]
    fn for_statement(&mut self, is_async: bool) -> Parsed<StmtKind> {
        let (target, iter) = (self.loop_target()?, self.star_expressions()?);
        let type_comment = self.type_comment(self.at + 1);
        let (body, orelse) = (self.suite()?, self.clause(T::Else)?);
        Ok(match is_async {
            true => StmtKind::AsyncFor { target, iter, body, orelse, type_comment },
            false => StmtKind::For { target, iter, body, orelse, type_comment },
        })
    }

    /// 'with' ('(' with_item,+ \[','\] ')' | with_item,+) ':' \[TYPE_COMMENT\] block
    fn with_statement(&mut self, is_async: bool) -> Parsed<StmtKind> {
        self.bump();
        let parenthesised = self.at(T::LeftParen) && self.parentheses_hold_items();
        let items = if parenthesised {
            self.bump();
            let items = self.open_list();
            self.until(T::RightParen, |parser| parser.with_item().map(|item| parser.push(item)))?;
            self.close_list(items)
        } else {
            self.comma_separated(Self::with_item)?
        };
        let type_comment = self.type_comment(self.at + 1);
        let body = self.suite()?;
        Ok(match is_async {
            true => StmtKind::AsyncWith { items, body, type_comment },
            false => StmtKind::With { items, body, type_comment },
        })
    }

    /// Whether the parentheses after `with` go around its items, and not around or at the start of an expression.
    fn parentheses_hold_items(&self) -> bool {
        let (mut depth, mut open_lambdas) = (0, 0);
        for pair in self.rest().windows(2) {
            match (pair[0].kind, pair[1].kind) {
                (T::LeftParen | T::LeftBracket | T::LeftBrace, _) => depth += 1,
                (T::RightParen | T::RightBracket | T::RightBrace, next) if depth == 1 => return next == T::Colon,
                (T::RightParen | T::RightBracket | T::RightBrace, _) => depth -= 1,
                (T::Lambda, _) if depth == 1 => open_lambdas += 1,
                (T::Colon, _) if depth == 1 => open_lambdas -= 1,
                _ => {}
            }
            // `()`, `(*a, b)`, `(a := b)`, `(yield)` and `(a for a in b)` can only be expressions.
            let only_in_expression = matches!(
                (pair[0].kind, pair[1].kind),
                (T::LeftParen, T::RightParen)
                    | (T::LeftParen | T::Comma, T::Star)
                    | (_, T::ColonEqual | T::Yield | T::For)
            );
            if depth == 1 && open_lambdas == 0 && only_in_expression {
                return false;
            }
        }
        false
    }

    /// expression \['as' star_target\]
    fn with_item(&mut self) -> Parsed<Id<WithItem>> {
        let (start, context_expr) = (self.start(), self.expression()?);
        let optional_vars = self.after(T::As, |parser| parser.target(Context::Store))?;
        Ok(self.tree.add(WithItem { span: self.span_from(start), context_expr, optional_vars }))
    }

    /// 'try' ':' block (handler+ \['else' ':' block\] \['finally' ':' block\] | 'finally' ':' block)
    fn try_statement(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let body = self.suite()?;
        let starred = self.at(T::Except) && self.peek() == T::Star;
        let handlers = self.open_list();
        while self.at(T::Except) {
            let handler = self.handler(starred)?;
            self.push_node(handler);
        }
        let handlers = self.close_list(handlers);
        self.require(!handlers.is_empty() || self.at(T::Finally))?;
        let (orelse, finalbody) = (self.clause(T::Else)?, self.clause(T::Finally)?);
        Ok(match starred {
            true => StmtKind::TryStar { body, handlers, orelse, finalbody },
            false => StmtKind::Try { body, handlers, orelse, finalbody },
        })
    }

    /// 'except' \['*'\] \[expression \['as' NAME\] | expressions\] ':' block
    fn handler(&mut self, starred: bool) -> Parsed<ExceptHandler> {
        let start = self.bump().span.start;
        if starred {
            self.require_feature(Feature::ExceptStar)?;
            self.expect(T::Star)?;
        }
        let (mut caught, mut name) = (None, None);
        if starred || !self.at(T::Colon) {
            let (first_start, first) = (self.start(), self.expression()?);
            caught = Some(if self.at(T::Comma) {
                self.require_feature(Feature::BareExceptTuples)?;
                self.bare_tuple(first_start, first, Self::expression)?
            } else {
                name = self.after(T::As, Self::identifier)?;
                first
            });
        }
        let body = self.suite()?;
        Ok(ExceptHandler { span: self.block_span(start), r#type: caught, name, body })
    }

    /// 'match' subject ':' NEWLINE INDENT ('case' patterns \['if' named_expression\] ':' block)+ DEDENT
    fn match_statement(&mut self) -> Parsed<StmtKind> {
        self.require_feature(Feature::PatternMatching)?;
        self.bump();
        let subject = self.subject()?;
        for kind in [T::Colon, T::Newline, T::Indent] {
            self.expect(kind)?;
        }
        let cases = self.open_list();
        while !self.eat(T::Dedent) {
            self.require(self.at_word("case"))?;
            let start = self.bump().span.start;
            let (pattern, guard) = (self.patterns()?, self.after(T::If, Self::named_expression)?);
            let body = self.suite()?;
            self.push_node(MatchCase { span: self.block_span(start), pattern, guard, body });
        }
        Ok(StmtKind::Match { subject, cases: self.close_list(cases) })
    }

    /// star_named_expression ',' star_named_expression,* | named_expression
    fn subject(&mut self) -> Parsed<ExprId> {
        let subject = self.one_or_tuple(Self::star_named_expression)?;
        self.require(self.tree.kind(subject) != crate::tree::Kind::Starred).map(|()| subject)
    }
}
