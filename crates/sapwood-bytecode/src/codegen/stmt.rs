//! Statements: which method writes each, and the simplest of them.

use std::mem;

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{Body, Context, ExprId, Kind, StmtId, StmtKind};

use super::Generator;
use super::block::Block;
use super::exception::Try;
use crate::error::Result;
use crate::ir::operand::{Common, Intrinsic1};
use crate::ir::{Label, Loc, Op};
use crate::object::Const;
use crate::prepare::{clean_docstring, docstring};
use crate::scope::ScopeKind;

impl Generator<'_> {
    pub(super) fn block(&mut self, body: Body) -> Result {
        if body.is_empty() { Ok(()) } else { self.statements(&self.tree[body]) }
    }

    pub(super) fn statements(&mut self, statements: &[StmtId]) -> Result {
        grow_stack(|| statements.iter().try_for_each(|&id| self.statement(id)))
    }

    /// The body of a module or class, whose docstring and annotations become variables.
    pub(super) fn namespace_body(&mut self, body: Body, loc: Loc) -> Result {
        let tree = self.tree;
        if self.context.annotations_are_text() && self.scopes[self.frame.scope].annotations.is_some() {
            self.op(Op::SetupAnnotations, loc);
        }
        let mut statements = &tree[body];
        if let Some((id, text)) = docstring(tree, body).filter(|_| !self.prints_expressions()) {
            let text = self.cleaned(text)?;
            self.load_const(text, self.loc(tree[id].span));
            self.implicit("__doc__", Context::Store, Loc::NONE);
            statements = &statements[1..];
        }
        self.statements(statements)?;
        self.annotate_variables(loc)
    }

    pub(super) fn cleaned(&mut self, docstring: &[u8]) -> Result<Const> {
        clean_docstring(docstring, &mut self.buffers.text)?;
        Ok(self.pool.str(&self.buffers.text))
    }

    fn prints_expressions(&self) -> bool {
        self.is_interactive && self.frame.kind == ScopeKind::Module
    }

    fn statement(&mut self, id: StmtId) -> Result {
        let tree = self.tree;
        let span = tree[id].span;
        match tree[id].kind {
            StmtKind::Expr { value } => self.expression_statement(value, span),
            StmtKind::Assign { targets, value, .. } => self.assign(targets, value, span),
            StmtKind::AugAssign { target, op, value } => self.augmented_assign(target, op, value, span),
            StmtKind::AnnAssign { target, annotation, value, simple } => {
                self.annotated_assign(id, target, annotation, value, simple)
            }
            StmtKind::Delete { targets } => self.expressions(targets),
            StmtKind::Return { value } => self.return_statement(value, span),
            StmtKind::Break => self.break_or_continue(true, span),
            StmtKind::Continue => self.break_or_continue(false, span),
            StmtKind::Raise { exc, cause } => self.raise(exc, cause, span),
            StmtKind::Assert { test, msg } => self.assert(test, msg, span),
            StmtKind::Import { is_lazy: true, .. } | StmtKind::ImportFrom { is_lazy: true, .. } => {
                self.too_new(span, "a lazy import")
            }
            StmtKind::Import { names, .. } => {
                self.import(names, self.loc(span));
                Ok(())
            }
            StmtKind::ImportFrom { module, names, level, .. } => {
                self.import_from(module, names, level.unwrap_or(0), self.loc(span));
                Ok(())
            }
            StmtKind::Pass => {
                self.op(Op::Nop, self.loc(span));
                Ok(())
            }
            StmtKind::Global { .. } | StmtKind::Nonlocal { .. } => Ok(()),
            StmtKind::FunctionDef { .. } | StmtKind::AsyncFunctionDef { .. } => self.function(id),
            StmtKind::ClassDef { .. } => self.class(id),
            StmtKind::TypeAlias { name, type_params, value } => self.type_alias(id, name, type_params, value),
            StmtKind::If { test, body, orelse } => self.conditionally(|this| this.if_statement(test, body, orelse)),
            StmtKind::While { test, body, orelse } => {
                self.conditionally(|this| this.while_loop(test, body, orelse, span))
            }
            StmtKind::For { target, iter, body, orelse, .. } => {
                self.conditionally(|this| this.for_loop(target, iter, body, orelse, span))
            }
            StmtKind::AsyncFor { target, iter, body, orelse, .. } => {
                self.conditionally(|this| this.async_for_loop(target, iter, body, orelse, span))
            }
            StmtKind::With { items, body, .. } | StmtKind::AsyncWith { items, body, .. } => {
                self.conditionally(|this| this.with(&tree[items], body, tree.kind(id) == Kind::AsyncWith))
            }
            StmtKind::Try { body, handlers, orelse, finalbody }
            | StmtKind::TryStar { body, handlers, orelse, finalbody } => {
                let is_star = tree.kind(id) == Kind::TryStar;
                self.conditionally(|this| this.try_statement(Try { body, handlers, orelse, finalbody, is_star, span }))
            }
            StmtKind::Match { subject, cases } => {
                self.conditionally(|this| this.match_statement(subject, &tree[cases]))
            }
        }
    }

    #[inline(never)]
    fn conditionally(&mut self, write: impl FnOnce(&mut Self) -> Result) -> Result {
        let before = mem::replace(&mut self.frame.is_conditional, true);
        write(self)?;
        self.frame.is_conditional = before;
        Ok(())
    }

    fn expression_statement(&mut self, value: ExprId, span: Span) -> Result {
        if self.tree.kind(value) == Kind::Constant && !self.prints_expressions() {
            self.op(Op::Nop, self.loc(span));
            return Ok(());
        }
        self.expression(value)?;
        if self.prints_expressions() {
            self.emit(Op::CallIntrinsic1, Intrinsic1::Print as u32, self.loc(span));
        }
        self.op(Op::PopTop, Loc::NONE);
        Ok(())
    }

    fn raise(&mut self, exception: Option<ExprId>, cause: Option<ExprId>, span: Span) -> Result {
        let mut count = 0;
        for value in exception.into_iter().chain(cause) {
            self.expression(value)?;
            count += 1;
        }
        self.emit(Op::RaiseVarargs, count, self.loc(span));
        Ok(())
    }

    fn assert(&mut self, test: ExprId, message: Option<ExprId>, span: Span) -> Result {
        self.lint_assertion(test, span);
        if self.context.optimize > 0 {
            return Ok(());
        }
        let (loc, end) = (self.loc(span), self.label());
        self.jump_if(test, true, end)?;
        self.emit(Op::LoadCommonConstant, Common::AssertionError as u32, loc);
        if let Some(message) = message {
            self.expression(message)?;
            // The message stands where `self` would.
            self.emit(Op::Call, 0, loc);
        }
        self.emit(Op::RaiseVarargs, 1, self.loc(self.tree[test].span));
        self.bind(end);
        Ok(())
    }

    fn if_statement(&mut self, test: ExprId, body: Body, orelse: Body) -> Result {
        let [otherwise, end] = self.labels();
        self.jump_if(test, false, otherwise)?;
        self.block(body)?;
        if !orelse.is_empty() {
            self.skip_to(end);
        }
        self.bind(otherwise);
        self.block(orelse)?;
        self.bind(end);
        Ok(())
    }

    fn while_loop(&mut self, test: ExprId, body: Body, orelse: Body, span: Span) -> Result {
        let [next, otherwise, exit] = self.labels();
        self.bind(next);
        self.in_block(Block::Loop { next, exit, has_iterator: false }, span, |this| {
            this.jump_if(test, false, otherwise)?;
            this.block(body)
        })?;
        self.jump(Op::Jump, next, Loc::NONE);
        self.bind(otherwise);
        self.block(orelse)?;
        self.bind(exit);
        Ok(())
    }

    fn for_loop(&mut self, target: ExprId, iterable: ExprId, body: Body, orelse: Body, span: Span) -> Result {
        let [next, exhausted, exit] = self.labels();
        self.in_block(Block::Loop { next, exit, has_iterator: true }, span, |this| {
            let loc = this.iterator(iterable, false)?;
            this.bind(next);
            this.jump(Op::ForIter, exhausted, loc);
            this.op(Op::Nop, this.loc(this.tree[target].span));
            this.expression(target)?;
            this.block(body)
        })?;
        self.jump(Op::Jump, next, Loc::NONE);
        self.end_for(exhausted);
        self.block(orelse)?;
        self.bind(exit);
        Ok(())
    }

    fn async_for_loop(&mut self, target: ExprId, iterable: ExprId, body: Body, orelse: Body, span: Span) -> Result {
        let [next, exhausted, exit] = self.labels();
        let (loc, iterable_loc) = (self.loc(span), self.iterator(iterable, true)?);
        self.bind(next);
        let send = self.await_next(exhausted, loc);
        self.op(Op::NotTaken, loc);
        self.in_block(Block::Loop { next, exit, has_iterator: true }, span, |this| {
            this.expression(target)?;
            this.block(body)
        })?;
        self.jump(Op::Jump, next, Loc::NONE);
        self.bind(exhausted);
        self.jump(Op::EndAsyncFor, send, iterable_loc);
        self.block(orelse)?;
        self.bind(exit);
        Ok(())
    }

    /// Pushes an iterator over `iterable`, and returns where that is.
    pub(super) fn iterator(&mut self, iterable: ExprId, is_async: bool) -> Result<Loc> {
        self.expression(iterable)?;
        let loc = self.loc(self.tree[iterable].span);
        self.op(if is_async { Op::GetAiter } else { Op::GetIter }, loc);
        Ok(loc)
    }

    /// Where `FOR_ITER` goes when there are no more items.
    pub(super) fn end_for(&mut self, exhausted: Label) {
        self.bind(exhausted);
        self.emit_all(&[(Op::EndFor, 0), (Op::PopIter, 0)], Loc::NONE);
    }

    /// Pushes the next item of an asynchronous iterator. Returns the place that `END_ASYNC_FOR` must point back to.
    pub(super) fn await_next(&mut self, exhausted: Label, loc: Loc) -> Label {
        self.jump(Op::SetupFinally, exhausted, loc);
        self.op(Op::GetAnext, loc);
        let send = self.delegate(true, loc);
        self.op(Op::PopBlock, loc);
        send
    }
}
