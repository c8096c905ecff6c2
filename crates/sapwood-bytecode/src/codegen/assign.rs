//! Assignments. A target is an expression like any other, whose context makes it store.

use sapwood_source::Span;
use sapwood_syntax::ErrorKind;
use sapwood_syntax::tree::{Context, ExprId, ExprKind, Exprs, Kind, Operator};

use super::Generator;
use super::expr::binary;
use crate::error::{Result, unplaced};
use crate::ir::Op;
use crate::ir::operand::{Binary, IN_PLACE};

impl Generator<'_> {
    pub(super) fn assign(&mut self, targets: Exprs, value: ExprId, span: Span) -> Result {
        self.expression(value)?;
        let mut targets = &self.tree[targets];
        while let Some(&target) = targets.split_off_first() {
            if !targets.is_empty() {
                self.emit(Op::Copy, 1, self.loc(span));
            }
            self.expression(target)?;
        }
        Ok(())
    }

    /// `a[i] += v` evaluates `a` and `i` once, and keeps copies of them under the value for the store.
    pub(super) fn augmented_assign(&mut self, target: ExprId, op: Operator, value: ExprId, span: Span) -> Result {
        let loc = self.loc(self.tree[target].span);
        let operate = |this: &mut Self| -> Result {
            this.expression(value)?;
            this.emit(Op::BinaryOp, binary(op) as u32 + IN_PLACE, this.loc(span));
            Ok(())
        };
        match self.tree[target].kind {
            ExprKind::Name { .. } => {
                let name = self.scopes.identifier(target);
                self.variable(name, Context::Load, loc);
                operate(self)?;
                self.variable(name, Context::Store, loc);
            }
            ExprKind::Attribute { value: object, attr, .. } => {
                self.expression(object)?;
                self.emit(Op::Copy, 1, loc);
                let (loc, index) = (self.starting_at_name(loc, loc, attr), self.attribute_index(attr));
                self.emit(Op::LoadAttr, index << 1, loc);
                operate(self)?;
                self.emit_all(&[(Op::Swap, 2), (Op::StoreAttr, index)], loc);
            }
            ExprKind::Subscript { value: container, slice, .. } => {
                self.expression(container)?;
                let (kept, load, store) = if self.index_or_bounds(slice)? {
                    (3, (Op::BinarySlice, 0), Op::StoreSlice)
                } else {
                    (2, (Op::BinaryOp, Binary::Subscript as u32), Op::StoreSubscr)
                };
                (0..kept).for_each(|_| self.emit(Op::Copy, kept, loc));
                self.emit_all(&[load], loc);
                operate(self)?;
                self.sink(kept, loc);
                self.op(store, loc);
            }
            _ => return self.impossible_target(target, "augmented"),
        }
        Ok(())
    }

    /// `a, *b = ...`
    pub(super) fn unpack_into(&mut self, targets: Exprs, span: Span) -> Result {
        let (tree, targets) = (self.tree, &self.tree[targets]);
        let mut stars = (0..targets.len()).filter(|&at| tree.kind(targets[at]) == Kind::Starred);
        self.unpack(targets.len(), stars.next(), "assignment", span)?;
        if stars.next().is_some() {
            return self.fail(span, "multiple starred expressions in assignment");
        }
        targets.iter().try_for_each(|&target| self.expression(self.starred(target).unwrap_or(target)))
    }

    /// Replaces an iterable by its `count` items, the first on top. The one at `star` is a list of any spare items.
    pub(super) fn unpack(&mut self, count: usize, star: Option<usize>, place: &str, span: Span) -> Result {
        let (op, arg) = match star.map(|before| (before, count - before - 1)) {
            None => (Op::UnpackSequence, count),
            Some((before @ ..0x100, after @ ..0x7F_FFFF)) => (Op::UnpackEx, before | after << 8),
            Some(_) => return self.fail(span, format!("too many expressions in star-unpacking {place}")),
        };
        self.emit(op, arg as u32, self.loc(span));
        Ok(())
    }

    /// Validation lets `(a, b) += c` through, as CPython's does. Its message numbers the kinds of expression from 1.
    pub(super) fn impossible_target(&self, target: ExprId, assignment: &str) -> Result {
        let number = self.tree.kind(target) as u8 - Kind::BoolOp as u8 + 1;
        Err(unplaced(ErrorKind::SystemError, format!("invalid node type ({number}) for {assignment} assignment")))
    }
}
