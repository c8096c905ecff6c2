//! Statements that fit on a line.

use sapwood_source::Span;

use super::expression::operator;
use super::{Failed, Parsed, Parser};
use crate::tree::{Alias, Context, ExprId, ExprKind, Id, Operator, Run, Stmt, StmtKind, Text};
use crate::{Feature, TokenKind as T};

impl Parser<'_> {
    /// simple_statement (';' simple_statement)* \[';'\] NEWLINE, added to the open list of statements.
    #[inline]
    pub(super) fn simple_statements(&mut self) -> Parsed<()> {
        loop {
            let start = self.start();
            let kind = self.simple_statement()?;
            self.block_end = match kind {
                // CPython counts the comment as the statement's last token.
                StmtKind::Assign { type_comment: Some(Text(comment)), .. } => comment.range().end as u32,
                _ => self.end(),
            };
            self.push_node(Stmt { span: Span::new(start, self.block_end), kind });
            if self.eat(T::Newline) {
                return Ok(());
            }
            self.block_end = self.expect(T::Semicolon)?.span.end;
            if self.eat(T::Newline) {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        match self.kind {
            // Two words in a row start no expression.
            T::Name if matches!(self.peek(), T::Name | T::Import | T::From) => self.soft_keyword_statement(),
            T::Name | T::String => self.expression_or_assignment(),
            T::Return => {
                self.bump();
                Ok(StmtKind::Return { value: self.optional_star_expressions()? })
            }
            _ => self.keyword_statement(),
        }
    }

    #[inline(never)]
    fn keyword_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.kind;
        match keyword {
            T::Import | T::From => return self.import(false),
            T::Pass | T::Break | T::Continue | T::Raise | T::Assert | T::Del | T::Global | T::Nonlocal => self.bump(),
            T::Yield => return Ok(StmtKind::Expr { value: self.yield_expression()? }),
            _ => return self.expression_or_assignment(),
        };
        Ok(match keyword {
            T::Pass => StmtKind::Pass,
            T::Break => StmtKind::Break,
            T::Continue => StmtKind::Continue,
            T::Raise if !self.at_operand() => StmtKind::Raise { exc: None, cause: None },
            T::Raise => {
                StmtKind::Raise { exc: Some(self.expression()?), cause: self.after(T::From, Self::expression)? }
            }
            T::Assert => StmtKind::Assert { test: self.expression()?, msg: self.after(T::Comma, Self::expression)? },
            T::Global => StmtKind::Global { names: self.comma_separated(Self::identifier)? },
            T::Nonlocal => StmtKind::Nonlocal { names: self.comma_separated(Self::identifier)? },
            _ => self.delete()?,
        })
    }

    /// 'type' NAME \[type_params\] '=' expression | 'lazy' import
    #[inline(never)]
    fn soft_keyword_statement(&mut self) -> Parsed<StmtKind> {
        if self.at_word("lazy") {
            self.require_feature(Feature::LazyImports)?;
            self.bump();
            return self.import(true);
        }
        self.require(self.at_word("type"))?;
        self.require_feature(Feature::TypeParameters)?;
        self.bump();
        let (start, id) = (self.start(), self.identifier()?);
        let name = self.expr(start, ExprKind::Name { id, ctx: Context::Store });
        let type_params = self.type_params()?;
        self.expect(T::Equal)?;
        Ok(StmtKind::TypeAlias { name, type_params, value: self.expression()? })
    }

    #[inline]
    fn expression_or_assignment(&mut self) -> Parsed<StmtKind> {
        let start = self.start();
        let first = self.star_expressions()?;
        match self.kind {
            T::Equal => self.assignment(first),
            T::Newline | T::Semicolon => Ok(StmtKind::Expr { value: first }),
            T::Colon => self.annotated_assignment(start, first),
            _ => self.augmented_assignment(first),
        }
    }

    /// (star_targets '=')+ assigned_value \[TYPE_COMMENT\]
    #[inline(always)]
    fn assignment(&mut self, mut value: ExprId) -> Parsed<StmtKind> {
        let targets = self.open_list();
        while self.eat(T::Equal) {
            self.make_target(value, Context::Store)?;
            self.push(value);
            value = self.assigned_value()?;
        }
        Ok(StmtKind::Assign { targets: self.close_list(targets), value, type_comment: self.type_comment(self.at) })
    }

    /// single_target ':' expression \['=' assigned_value\]
    #[inline(never)]
    fn annotated_assignment(&mut self, start: u32, target: ExprId) -> Parsed<StmtKind> {
        self.require_feature(Feature::VariableAnnotations)?;
        self.require(!self.starts_with_grouped_target(target, start))?;
        self.make_single_target(target)?;
        let simple = matches!(self.tree[target].kind, ExprKind::Name { .. }) && self.tree[target].span.start == start;
        self.bump();
        let annotation = self.expression()?;
        Ok(StmtKind::AnnAssign { target, annotation, value: self.after(T::Equal, Self::assigned_value)?, simple })
    }

    /// single_target '+=' assigned_value, and the like
    #[inline(never)]
    fn augmented_assignment(&mut self, target: ExprId) -> Parsed<StmtKind> {
        // A plain `+` cannot be next, since the expression would have taken it; but it can after `a,`.
        let op = operator(self.kind).ok_or(Failed)?;
        self.require(self.options.version.has(Feature::MatrixMultiplication) || op != Operator::MatMult)?;
        self.make_single_target(target)?;
        self.bump();
        Ok(StmtKind::AugAssign { target, op, value: self.assigned_value()? })
    }

    /// target (',' target)* \[','\]
    fn delete(&mut self) -> Parsed<StmtKind> {
        let targets = self.open_list();
        loop {
            let target = self.target(Context::Del)?;
            self.push(target);
            if !self.eat(T::Comma) || !self.at_operand() {
                return Ok(StmtKind::Delete { targets: self.close_list(targets) });
            }
        }
    }

    /// 'import' alias,+ | 'from' '.'* \[dotted_name\] 'import' ('*' | alias,+ | '(' alias,+ \[','\] ')')
    fn import(&mut self, is_lazy: bool) -> Parsed<StmtKind> {
        if self.eat(T::Import) {
            let names = self.comma_separated(|parser| parser.alias(Self::dotted_name))?;
            return Ok(StmtKind::Import { names, is_lazy });
        }
        self.expect(T::From)?;
        let mut level = 0;
        while matches!(self.kind, T::Dot | T::Ellipsis) {
            level += self.bump().span.len() as i32;
        }
        let module = if level > 0 && self.at(T::Import) { None } else { Some(self.dotted_name()?) };
        self.expect(T::Import)?;
        let names = if self.at(T::Star) {
            let span = self.bump().span;
            let star = self.tree.add(Alias { span, name: Text(Run::in_source(span)), asname: None });
            self.tree.add_list(&[star])
        } else if self.eat(T::LeftParen) {
            let names = self.open_list();
            self.require(!self.at(T::RightParen))?;
            self.until(T::RightParen, |parser| parser.alias(Self::identifier).map(|alias| parser.push(alias)))?;
            self.close_list(names)
        } else {
            self.comma_separated(|parser| parser.alias(Self::identifier))?
        };
        if level == 0 && module.is_some_and(|module| self.text(module) == "__future__") {
            self.require(!is_lazy)?;
            let imported = &self.tree[names];
            self.diamond_operator |= imported.iter().any(|&alias| self.text(self.tree[alias].name) == "barry_as_FLUFL");
        }
        Ok(StmtKind::ImportFrom { module, names, level: Some(level), is_lazy })
    }

    /// name \['as' NAME\]
    fn alias(&mut self, name: impl FnOnce(&mut Self) -> Parsed<Text>) -> Parsed<Id<Alias>> {
        let (start, name) = (self.start(), name(self)?);
        let asname = self.after(T::As, Self::identifier)?;
        Ok(self.tree.add(Alias { span: self.span_from(start), name, asname }))
    }

    /// NAME ('.' NAME)*
    fn dotted_name(&mut self) -> Parsed<Text> {
        let first = self.at;
        self.expect(T::Name)?;
        while self.eat(T::Dot) {
            self.expect(T::Name)?;
        }
        let tokens = &self.tokens[first..self.at];
        let span = self.span_from(tokens[0].span.start);
        let plain_len: u32 =
            tokens.iter().filter(|part| part.plain || part.kind == T::Dot).map(|part| part.span.len()).sum();
        if plain_len == span.len() {
            return Ok(Text(Run::in_source(span)));
        }
        // `a . b`, or a name to normalise.
        let mut parts = Vec::new();
        for name in tokens.iter().step_by(2) {
            let part = self.normalised(name.span)?;
            parts.push(self.text(part).to_owned());
        }
        Ok(self.tree.add_text(&parts.join(".")))
    }
}
