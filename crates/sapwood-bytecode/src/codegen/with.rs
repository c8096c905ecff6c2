//! `with` and `async with`.

use sapwood_syntax::tree::{Body, Id, WithItem};

use super::Generator;
use super::block::Block;
use super::expr::Awaited;
use crate::error::Result;
use crate::ir::operand::Special;
use crate::ir::{Loc, Op};
use crate::object::Const;

impl Generator<'_> {
    /// `with a, b: ...` is `with a:` around `with b: ...`. While the body runs, `__exit__` and its `self` wait on the stack.
    pub(super) fn with(&mut self, items: &[Id<WithItem>], body: Body, is_async: bool) -> Result {
        let Some((&item, inner_items)) = items.split_first() else { return self.block(body) };
        let WithItem { context_expr: manager, optional_vars: target, .. } = self.tree[item];
        let span = self.tree[manager].span;
        let (loc, [raised, exit_raised, suppressed, end]) = (self.loc(span), self.labels());

        let (enter, exit) =
            if is_async { (Special::AsyncEnter, Special::AsyncExit) } else { (Special::Enter, Special::Exit) };
        self.then(manager, &[(Op::Copy, 1), (Op::LoadSpecial, exit as u32), (Op::Swap, 2), (Op::Swap, 3)], span)?;
        self.emit_all(&[(Op::LoadSpecial, enter as u32), (Op::Call, 0)], loc);
        if is_async {
            self.await_top(Awaited::Enter, loc);
        }
        self.jump(Op::SetupWith, raised, loc);
        self.in_block(Block::With { loc, is_async }, span, |this| {
            match target {
                Some(target) => this.expression(target)?,
                None => this.op(Op::PopTop, loc),
            }
            this.with(inner_items, body, is_async)
        })?;
        self.op(Op::PopBlock, if is_async { loc } else { Loc::NONE });
        self.exit_without_exception(is_async, loc);
        self.jump(Op::Jump, end, loc);

        self.begin_handler(raised, exit_raised, loc);
        self.op(Op::WithExceptStart, loc);
        if is_async {
            self.await_top(Awaited::Exit, loc);
        }
        self.jump_on_top(true, suppressed, Loc::NONE);
        self.emit(Op::Reraise, 2, Loc::NONE);

        self.bind(suppressed);
        self.op(Op::PopTop, Loc::NONE);
        self.end_handler(Loc::NONE);
        self.emit_all(&[(Op::PopTop, 0); 3], Loc::NONE);
        self.skip_to(end);
        self.handler_raised(exit_raised);
        self.bind(end);
        Ok(())
    }

    /// `__exit__(None, None, None)`
    pub(super) fn exit_without_exception(&mut self, is_async: bool, loc: Loc) {
        (0..3).for_each(|_| self.load_const(Const::NONE, loc));
        self.emit(Op::Call, 3, loc);
        if is_async {
            self.await_top(Awaited::Exit, loc);
        }
        self.op(Op::PopTop, loc);
    }
}
