//! Comparisons, `and`, `or` and `x if c else y`: as values, and as jumps where only their truth matters.

use sapwood_source::{Span, grow_stack};
use sapwood_syntax::tree::{BoolOp, CmpOp, ExprId, ExprKind, UnaryOp};

use super::Generator;
use crate::error::Result;
use crate::ir::operand::Comparison;
use crate::ir::{Label, Loc, Op};

impl Generator<'_> {
    /// Jumps to `target` if the truth of `test` is `wanted`, and otherwise falls through. Leaves nothing on the stack.
    pub(super) fn jump_if(&mut self, test: ExprId, wanted: bool, target: Label) -> Result {
        let tree = self.tree;
        let span = tree[test].span;
        match tree[test].kind {
            ExprKind::UnaryOp { op: UnaryOp::Not, operand } => grow_stack(|| self.jump_if(operand, !wanted, target)),
            ExprKind::BoolOp { op, values } => grow_stack(|| {
                let (&last, others) = tree[values].split_last().expect("`and` and `or` have operands");
                // One true operand decides `or`, and one false operand decides `and`.
                let (decisive, after) = (op == BoolOp::Or, self.label());
                let decided = if decisive == wanted { target } else { after };
                others.iter().try_for_each(|&operand| self.jump_if(operand, decisive, decided))?;
                self.jump_if(last, wanted, target)?;
                self.bind(after);
                Ok(())
            }),
            ExprKind::IfExp { test, body, orelse } => {
                grow_stack(|| self.either(test, body, orelse, |this, arm| this.jump_if(arm, wanted, target)))
            }
            ExprKind::Compare { left, ops, comparators } if tree[ops].len() > 1 => {
                let (loc, [broken, end]) = (self.loc(span), self.labels());
                self.chain(left, &tree[ops], &tree[comparators], span, |this| this.jump_on_top(false, broken, loc))?;
                self.jump_on_top(wanted, target, loc);
                self.skip_to(end);
                self.bind(broken);
                self.op(Op::PopTop, loc);
                if !wanted {
                    self.skip_to(target);
                }
                self.bind(end);
                Ok(())
            }
            _ => {
                self.expression(test)?;
                self.jump_on_top(wanted, target, self.loc(span));
                Ok(())
            }
        }
    }

    /// Pops a value, and jumps if its truth is `wanted`.
    pub(super) fn jump_on_top(&mut self, wanted: bool, target: Label, loc: Loc) {
        self.op(Op::ToBool, loc);
        self.jump(if wanted { Op::PopJumpIfTrue } else { Op::PopJumpIfFalse }, target, loc);
    }

    /// `body if test else orelse`, with `write` for each arm.
    pub(super) fn either(
        &mut self,
        test: ExprId,
        body: ExprId,
        orelse: ExprId,
        write: impl Fn(&mut Self, ExprId) -> Result,
    ) -> Result {
        let [otherwise, end] = self.labels();
        self.jump_if(test, false, otherwise)?;
        write(self, body)?;
        self.skip_to(end);
        self.bind(otherwise);
        write(self, orelse)?;
        self.bind(end);
        Ok(())
    }

    /// The value of `a or b` is the operand that decided it.
    pub(super) fn and_or(&mut self, op: BoolOp, mut operands: &[ExprId], span: Span) -> Result {
        let (loc, end) = (self.loc(span), self.label());
        while let Some(&operand) = operands.split_off_first() {
            self.expression(operand)?;
            if !operands.is_empty() {
                self.jump(if op == BoolOp::Or { Op::JumpIfTrue } else { Op::JumpIfFalse }, end, loc);
                self.op(Op::PopTop, loc);
            }
        }
        self.bind(end);
        Ok(())
    }

    pub(super) fn comparison(&mut self, left: ExprId, ops: &[CmpOp], rights: &[ExprId], span: Span) -> Result {
        if ops.len() == 1 {
            return self.chain(left, ops, rights, span, |_| {});
        }
        let (loc, [broken, end]) = (self.loc(span), self.labels());
        self.chain(left, ops, rights, span, |this| {
            this.emit(Op::Copy, 1, loc);
            this.jump_on_top(false, broken, loc);
            this.op(Op::PopTop, loc);
        })?;
        self.skip_to(end);
        self.bind(broken);
        self.emit_all(&[(Op::Swap, 2), (Op::PopTop, 0)], loc);
        self.bind(end);
        Ok(())
    }

    /// `a < b < c`. After each comparison but the last, `test` finds its result above a copy of its right operand.
    fn chain(
        &mut self,
        left: ExprId,
        ops: &[CmpOp],
        rights: &[ExprId],
        span: Span,
        test: impl Fn(&mut Self),
    ) -> Result {
        self.lint_identity(left, ops, rights, span);
        self.expression(left)?;
        let loc = self.loc(span);
        for (index, (&op, &right)) in ops.iter().zip(rights).enumerate() {
            self.expression(right)?;
            if index + 1 == ops.len() {
                self.compare(op, loc);
            } else {
                self.emit_all(&[(Op::Swap, 2), (Op::Copy, 2)], loc);
                self.compare(op, loc);
                test(self);
            }
        }
        Ok(())
    }

    pub(super) fn compare(&mut self, op: CmpOp, loc: Loc) {
        let (op, arg) = match op {
            CmpOp::Is | CmpOp::IsNot => (Op::IsOp, u32::from(op == CmpOp::IsNot)),
            CmpOp::In | CmpOp::NotIn => (Op::ContainsOp, u32::from(op == CmpOp::NotIn)),
            CmpOp::Eq => (Op::CompareOp, Comparison::Eq.arg()),
            CmpOp::NotEq => (Op::CompareOp, Comparison::NotEq.arg()),
            CmpOp::Lt => (Op::CompareOp, Comparison::Lt.arg()),
            CmpOp::LtE => (Op::CompareOp, Comparison::LtE.arg()),
            CmpOp::Gt => (Op::CompareOp, Comparison::Gt.arg()),
            CmpOp::GtE => (Op::CompareOp, Comparison::GtE.arg()),
        };
        self.emit(op, arg, loc);
    }
}
