//! Functions and classes, with their parameters.

use sapwood_source::Span;

use super::{Parsed, Parser};
use crate::tree::{Arg, Arguments, ExprId, Exprs, Id, List, StmtKind, TypeParam, TypeParamKind, TypeParams};
use crate::{Feature, TokenKind as T};

impl Parser<'_> {
    /// ('@' named_expression NEWLINE)*
    pub(super) fn decorators(&mut self) -> Parsed<Exprs> {
        let decorators = self.open_list();
        while self.eat(T::At) {
            let decorator = self.named_expression()?;
            self.push(decorator);
            self.expect(T::Newline)?;
        }
        Ok(self.close_list(decorators))
    }

    /// 'class' NAME \[type_params\] \[arguments\] ':' block
    pub(super) fn class(&mut self, decorator_list: Exprs) -> Parsed<StmtKind> {
        self.bump();
        let (name, type_params) = (self.identifier()?, self.type_params()?);
        let (bases, keywords) = if self.at(T::LeftParen) { self.arguments(false)? } else { (List::EMPTY, List::EMPTY) };
        Ok(StmtKind::ClassDef { name, bases, keywords, body: self.suite()?, decorator_list, type_params })
    }

    /// 'def' NAME \[type_params\] '(' parameters ')' \['->' expression\] ':' \[TYPE_COMMENT\] block
    pub(super) fn function(&mut self, decorator_list: Exprs, is_async: bool) -> Parsed<StmtKind> {
        self.bump();
        let (name, type_params) = (self.identifier()?, self.type_params()?);
        self.expect(T::LeftParen)?;
        let args = self.parameters(T::RightParen)?;
        let returns = self.after(T::Arrow, Self::expression)?;
        self.expect(T::Colon)?;
        // The comment is on this line, or has the next to itself.
        let own_line = self.peek() == T::Indent;
        let type_comment = self.type_comment(self.at).or_else(|| own_line.then(|| self.type_comment(self.at + 1))?);
        let body = self.block()?;
        Ok(match is_async {
            true => StmtKind::AsyncFunctionDef { name, args, body, decorator_list, returns, type_comment, type_params },
            false => StmtKind::FunctionDef { name, args, body, decorator_list, returns, type_comment, type_params },
        })
    }

    /// \[parameter,+ '/'\] parameter,* \['*' \[parameter\] parameter,*\] \['**' parameter\] `closer`
    ///
    /// The closer is `:` for a lambda, whose parameters have no annotations.
    pub(super) fn parameters(&mut self, closer: T) -> Parsed<Id<Arguments>> {
        let start = self.start();
        let (names, defaults, kw_defaults) = (self.open_list(), self.open_list(), self.open_list());
        let (mut posonlyargs, mut vararg, mut kwarg) = (List::EMPTY, None, None);
        // The positional parameters, once a `*` has ended them.
        let mut positional = None;
        while !self.at(closer) {
            self.require(kwarg.is_none())?;
            let mut last = None;
            if self.eat(T::Slash) {
                self.require_feature(Feature::PositionalOnlyParameters)?;
                self.require(posonlyargs.is_empty() && positional.is_none() && !self.is_empty(names))?;
                posonlyargs = self.close_list(names);
            } else if self.eat(T::Star) {
                self.require(positional.is_none())?;
                positional = Some(self.close_list(names));
                if self.at(T::Name) {
                    vararg = Some(self.parameter(closer, Self::star_expression)?);
                    last = vararg;
                }
            } else if self.eat(T::DoubleStar) {
                kwarg = Some(self.parameter(closer, Self::expression)?);
                last = kwarg;
            } else {
                let parameter = self.parameter(closer, Self::expression)?;
                self.push(parameter);
                last = Some(parameter);
                match self.after(T::Equal, Self::expression)? {
                    default if positional.is_some() => self.push(default),
                    Some(default) => self.push(default),
                    None => self.require(self.is_empty(defaults))?,
                }
            }
            let more = self.eat(T::Comma);
            self.require(more || self.at(closer))?;
            if let Some(parameter) = last
                && closer == T::RightParen
                && let Some(comment) = self.type_comment(self.at)
            {
                self.tree[parameter].type_comment = Some(comment);
            }
        }
        let span = Span::new(start, self.end().max(start));
        self.bump();
        let names = self.close_list(names);
        // A bare `*` needs a keyword-only parameter after it.
        self.require(positional.is_none() || vararg.is_some() || !names.is_empty())?;
        let (args, kwonlyargs) = positional.map_or((names, List::EMPTY), |positional| (positional, names));
        let (defaults, kw_defaults) = (self.close_list(defaults), self.close_list(kw_defaults));
        Ok(self.tree.add(Arguments { span, posonlyargs, args, vararg, kwonlyargs, kw_defaults, kwarg, defaults }))
    }

    /// NAME \[':' annotation\]
    #[inline(always)]
    fn parameter(&mut self, closer: T, annotation: impl FnOnce(&mut Self) -> Parsed<ExprId>) -> Parsed<Id<Arg>> {
        let (start, arg) = (self.start(), self.identifier()?);
        let annotation = if closer == T::Colon { None } else { self.after(T::Colon, annotation)? };
        Ok(self.tree.add(Arg { span: self.span_from(start), arg, annotation, type_comment: None }))
    }

    /// \['\[' type_param,+ \[','\] '\]'\]
    #[inline]
    pub(super) fn type_params(&mut self) -> Parsed<TypeParams> {
        let list = self.open_list();
        if self.eat(T::LeftBracket) {
            self.require_feature(Feature::TypeParameters)?;
            self.require(!self.at(T::RightBracket))?;
            self.until(T::RightBracket, Self::type_param)?;
        }
        Ok(self.close_list(list))
    }

    /// (NAME \[':' expression\] | '*' NAME | '**' NAME) \['=' default\]
    #[inline(never)]
    fn type_param(&mut self) -> Parsed<()> {
        let start = self.start();
        let kind = if self.eat(T::Star) {
            let name = self.identifier()?;
            TypeParamKind::TypeVarTuple { name, default_value: self.type_param_default(Self::star_expression)? }
        } else if self.eat(T::DoubleStar) {
            let name = self.identifier()?;
            TypeParamKind::ParamSpec { name, default_value: self.type_param_default(Self::expression)? }
        } else {
            let (name, bound) = (self.identifier()?, self.after(T::Colon, Self::expression)?);
            TypeParamKind::TypeVar { name, bound, default_value: self.type_param_default(Self::expression)? }
        };
        self.push_node(TypeParam { span: self.span_from(start), kind });
        Ok(())
    }

    fn type_param_default(&mut self, value: fn(&mut Self) -> Parsed<ExprId>) -> Parsed<Option<ExprId>> {
        self.require(!self.at(T::Equal) || self.options.version.has(Feature::TypeParameterDefaults))?;
        self.after(T::Equal, value)
    }
}
