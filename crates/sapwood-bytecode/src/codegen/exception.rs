//! `try` with `except`, `except*` and `finally`.
//!
//! `SETUP_*` and `POP_BLOCK` bracket the code that a handler covers. They never run: the flow graph turns them into
//! the exception table.

use sapwood_source::Span;
use sapwood_syntax::tree::{Body, Context, ExceptHandler, Id, List, Text};

use super::Generator;
use super::block::Block;
use crate::error::Result;
use crate::ir::operand::Intrinsic2;
use crate::ir::{Label, Loc, Op};
use crate::object::Const;

/// The parts of a `try` statement.
#[derive(Clone, Copy)]
pub(super) struct Try {
    pub body: Body,
    pub handlers: List<Id<ExceptHandler>>,
    pub orelse: Body,
    pub finalbody: Body,
    pub is_star: bool,
    pub span: Span,
}

impl Generator<'_> {
    /// The `finally` block is written twice, for the two ways to reach it, and again for each early exit.
    pub(super) fn try_statement(&mut self, parts: Try) -> Result {
        let Try { finalbody, span, .. } = parts;
        if finalbody.is_empty() {
            return self.without_finally(parts);
        }
        let [raised, finally_raised, end] = self.labels();
        self.jump(Op::SetupFinally, raised, self.loc(span));
        self.in_block(Block::TryFinally(finalbody), span, |this| this.without_finally(parts))?;
        self.op(Op::PopBlock, Loc::NONE);
        self.finally_body(finalbody)?;
        self.skip_to(end);

        self.begin_handler(raised, finally_raised, Loc::NONE);
        self.in_block(Block::FinallyWithException, span, |this| this.finally_body(finalbody))?;
        self.emit(Op::Reraise, 0, Loc::NONE);
        self.handler_raised(finally_raised);
        self.bind(end);
        Ok(())
    }

    pub(super) fn finally_body(&mut self, body: Body) -> Result {
        self.check_size()?;
        self.block(body)
    }

    /// Where an exception arrives. It becomes the one being handled, and the one before it is saved beneath it.
    pub(super) fn begin_handler(&mut self, raised: Label, handler_raised: Label, loc: Loc) {
        self.bind(raised);
        self.jump(Op::SetupCleanup, handler_raised, loc);
        self.op(Op::PushExcInfo, loc);
    }

    /// Goes back to the exception that [`Self::begin_handler`] saved.
    pub(super) fn end_handler(&mut self, loc: Loc) {
        self.emit_all(&[(Op::PopBlock, 0), (Op::PopExcept, 0)], loc);
    }

    /// Does the same for a handler that itself raises, and lets the new exception go on.
    pub(super) fn handler_raised(&mut self, label: Label) {
        self.bind(label);
        self.emit_all(&[(Op::Copy, 3), (Op::PopExcept, 0), (Op::Reraise, 1)], Loc::NONE);
    }

    /// `name = None; del name`, which works even if the handler has deleted the name itself.
    pub(super) fn unbind_exception(&mut self, name: Option<Text>, loc: Loc) {
        if let Some(name) = name {
            let name = self.identifier(name);
            self.load_const(Const::NONE, loc);
            self.variable(name, Context::Store, loc);
            self.variable(name, Context::Del, loc);
        }
    }

    fn without_finally(&mut self, Try { body, handlers, orelse, is_star, span, .. }: Try) -> Result {
        if handlers.is_empty() {
            return self.block(body);
        }
        let handlers = &self.tree[handlers];
        let [raised, handler_raised, otherwise, end] = self.labels();
        self.jump(Op::SetupFinally, raised, self.loc(span));
        self.in_block(Block::Try, span, |this| this.block(body))?;
        self.op(Op::PopBlock, Loc::NONE);
        // The `else` block comes before `except` clauses, but after `except*` clauses.
        let (before, after) = if is_star { (Body::EMPTY, orelse) } else { (orelse, Body::EMPTY) };
        self.block(before)?;
        self.skip_to(otherwise);

        self.begin_handler(raised, handler_raised, Loc::NONE);
        if is_star {
            self.in_block(Block::GroupHandlers, span, |this| this.group_handlers(handlers, end))?;
        } else {
            self.in_block(Block::Counted, span, |this| this.handlers(handlers, end))?;
        }
        self.emit(Op::Reraise, 0, Loc::NONE);
        self.handler_raised(handler_raised);
        self.bind(otherwise);
        self.block(after)?;
        self.bind(end);
        Ok(())
    }

    /// Falls through if no clause matches the exception on the stack.
    fn handlers(&mut self, mut handlers: &[Id<ExceptHandler>], end: Label) -> Result {
        while let Some(&handler) = handlers.split_off_first() {
            let ExceptHandler { r#type, name, body, span } = self.tree[handler];
            let (loc, [body_raised, next]) = (self.loc(span), self.labels());
            if let Some(class) = r#type {
                self.then(class, &[(Op::CheckExcMatch, 0)], span)?;
                self.jump(Op::PopJumpIfFalse, next, loc);
            } else if !handlers.is_empty() {
                return self.fail(span, "default 'except:' must be last");
            }
            self.bind_exception(name, loc);
            if name.is_some() {
                self.jump(Op::SetupCleanup, body_raised, loc);
            }
            self.in_block(Block::Handler(name), span, |this| this.block(body))?;
            if name.is_some() {
                self.op(Op::PopBlock, Loc::NONE);
            }
            self.end_handler(Loc::NONE);
            self.unbind_exception(name, Loc::NONE);
            self.skip_to(end);
            if name.is_some() {
                self.bind(body_raised);
                self.unbind_exception(name, Loc::NONE);
                self.emit(Op::Reraise, 1, Loc::NONE);
            }
            self.bind(next);
        }
        Ok(())
    }

    /// Every clause gets its turn. Meanwhile the stack holds the original group, a list of what the clauses have
    /// raised, and what is left of the group. Falls through if there is something to raise in the end.
    fn group_handlers(&mut self, handlers: &[Id<ExceptHandler>], end: Label) -> Result {
        self.emit_all(&[(Op::BuildList, 0), (Op::Copy, 2)], self.loc(self.tree[handlers[0]].span));
        for &handler in handlers {
            let ExceptHandler { r#type, name, body, span } = self.tree[handler];
            let (loc, [body_raised, handled, no_match, next]) = (self.loc(span), self.labels());
            self.then(r#type.expect("`except*` has a type"), &[(Op::CheckEgMatch, 0), (Op::Copy, 1)], span)?;
            self.jump(Op::PopJumpIfNone, no_match, loc);
            self.bind_exception(name, loc);
            self.jump(Op::SetupCleanup, body_raised, loc);
            self.in_block(Block::Handler(name), span, |this| this.block(body))?;
            self.op(Op::PopBlock, Loc::NONE);
            self.unbind_exception(name, Loc::NONE);
            self.skip_to(handled);

            self.bind(body_raised);
            self.unbind_exception(name, Loc::NONE);
            self.emit_all(&[(Op::ListAppend, 3), (Op::PopTop, 0)], Loc::NONE);
            self.skip_to(next);

            // This `NOP` will take the last line of the body.
            self.bind(handled);
            self.op(Op::Nop, Loc::NONE);
            self.skip_to(next);

            self.bind(no_match);
            self.op(Op::PopTop, loc);
            self.bind(next);
        }
        let [combine, reraise] = self.labels();
        self.emit(Op::ListAppend, 1, Loc::NONE);
        self.skip_to(combine);
        self.bind(combine);
        self.emit_all(&[(Op::CallIntrinsic2, Intrinsic2::PrepReraiseStar as u32), (Op::Copy, 1)], Loc::NONE);
        self.jump(Op::PopJumpIfNotNone, reraise, Loc::NONE);
        self.op(Op::PopTop, Loc::NONE);
        self.end_handler(Loc::NONE);
        self.skip_to(end);

        self.bind(reraise);
        self.emit_all(&[(Op::PopBlock, 0), (Op::Swap, 2), (Op::PopExcept, 0)], Loc::NONE);
        Ok(())
    }

    fn bind_exception(&mut self, name: Option<Text>, loc: Loc) {
        match name {
            Some(name) => self.store(name, loc),
            None => self.op(Op::PopTop, loc),
        }
    }
}
