//! Labels, backpatching, and conditions as jumping code (sections 6.6 and 6.7).

use sapwood_source::Span;

use super::{EventKind, Jumps, Translator};
use crate::code::{JumpList, Label, NodeLists, Op, Operand};
use crate::syntax::{ExprId, ExprKind, Literal, Relation};
use crate::types::{Type, TypeId};
use crate::{Basic, Refusable};

/// The outcome of a condition whose code comes next, and so needs no jump: the book's label `fall`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fall {
    OnTrue,
    OnFalse,
}

/// The book's `B.truelist` and `B.falselist`.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcomes {
    pub on_true: JumpList,
    pub on_false: JumpList,
}

/// The position of a label that no jump has needed.
const UNUSED: u32 = u32::MAX;

impl Translator<'_> {
    /// The book's `newlabel`. It is called where the book's rules call it, so that labels get the book's numbers.
    #[inline]
    pub fn new_label(&mut self) -> Label {
        self.out.labels.push(UNUSED);
        Label(self.out.labels.len() as u32 - 1)
    }

    /// Emits a jump whose target is not known yet.
    #[inline]
    pub fn jump(&mut self, op: impl FnOnce(Label) -> Op, span: Span) -> JumpList {
        self.emit(op(Label::TRUE), span);
        JumpList::new(&mut self.out.holes, self.out.code.len() - 1)
    }

    #[inline]
    pub fn merge(&mut self, first: JumpList, second: JumpList) -> JumpList {
        first.merge(second, &mut self.out.holes)
    }

    /// Says that a jump goes to `label`, which stands before the instruction at `position`.
    pub fn use_label(&mut self, label: Label, position: usize) -> Label {
        self.out.labels[label.0 as usize] = position as u32;
        self.last_label = self.last_label.max(Some(position));
        label
    }

    /// The book's `backpatch`: sends the jumps on `list` to `label`, which stands at `position`.
    #[inline]
    pub fn backpatch(&mut self, list: JumpList, label: Label, position: usize, span: Span) {
        if !list.is_empty() {
            self.use_label(label, position);
            self.aim(list, label);
            self.tell(span, self.here(), || EventKind::Patched(list));
        }
    }

    /// Sends the jumps on `list` to the next instruction, under the name `label`.
    #[inline]
    pub fn land(&mut self, list: JumpList, label: Label, span: Span) {
        self.backpatch(list, label, self.here(), span);
    }

    pub fn aim(&mut self, list: JumpList, label: Label) {
        for jump in list.jumps(&self.out.holes) {
            *self.out.code[jump].op.target_mut().expect("only jumps are listed") = label;
        }
    }

    /// Drops the labels that no jump uses, and closes the gaps in the numbers of the others.
    pub fn number_labels(&mut self) {
        let mut used = 0;
        let mut next = |&position: &u32| {
            used += u32::from(position != UNUSED);
            used.wrapping_sub(1)
        };
        let numbers: Vec<_> = self.out.labels.iter().map(&mut next).collect();
        self.out.labels.retain(|&position| position != UNUSED);
        for target in self.out.code.iter_mut().filter_map(|instruction| instruction.op.target_mut()) {
            target.0 = numbers.get(target.0 as usize).copied().unwrap_or(target.0);
        }
    }

    pub fn condition(&mut self, id: ExprId, fall: Fall) -> Refusable<Outcomes> {
        let (start, span) = (self.here(), self.tree[id].span);
        let (Outcomes { on_true, on_false }, rule) = self.nested(span, |this| this.jumping_code(id, fall, span))?;
        if self.out.options.jumps == Jumps::Backpatch {
            self.out.lists.push(NodeLists { span, condition: Some((on_true, on_false)), next: None });
        }
        self.tell(span, start, || EventKind::Condition { rule, on_true, on_false });
        Ok(Outcomes { on_true, on_false })
    }

    /// Figs. 6.37, 6.39, 6.41 and 6.43.
    fn jumping_code(&mut self, id: ExprId, fall: Fall, span: Span) -> Refusable<(Outcomes, &'static str)> {
        Ok(match self.tree[id].kind {
            ExprKind::Or(left, right) => (self.either(left, right, fall, span)?, "B → B₁ || B₂"),
            ExprKind::And(left, right) => (self.both(left, right, fall, span)?, "B → B₁ && B₂"),
            ExprKind::Not(operand) => {
                let inner = self.condition(operand, if fall == Fall::OnTrue { Fall::OnFalse } else { Fall::OnTrue })?;
                (Outcomes { on_true: inner.on_false, on_false: inner.on_true }, "B → ! B₁")
            }
            ExprKind::Compare(left, relation, right) => {
                let (ty, [left, right]) = self.comparable(left, relation, right, span)?;
                (
                    self.branch(fall, span, |when, target| Op::Branch { when, ty, left, relation, right, target }),
                    "B → E₁ rel E₂",
                )
            }
            ExprKind::Literal(Literal::Bool(truth)) => {
                let falls = self.out.options.jumps == Jumps::Fall && truth == (fall == Fall::OnTrue);
                let list = if falls { JumpList::default() } else { self.jump(Op::Goto, span) };
                match truth {
                    true => (Outcomes { on_true: list, ..Outcomes::default() }, "B → true"),
                    false => (Outcomes { on_false: list, ..Outcomes::default() }, "B → false"),
                }
            }
            _ => {
                let found = self.value(id)?;
                let (ty, value) = (found.ty.held_as(), found.address);
                (self.branch(fall, span, |when, target| Op::Test { when, ty, value, target }), "B → E")
            }
        })
    }

    fn either(&mut self, left: ExprId, right: ExprId, fall: Fall, span: Span) -> Refusable<Outcomes> {
        let [middle, after] = [(); 2].map(|()| self.new_label());
        let first = self.condition(left, Fall::OnFalse)?;
        self.land(first.on_false, middle, span);
        let second = self.condition(right, fall)?;
        let on_true = self.decided_early(first.on_true, second.on_true, fall == Fall::OnTrue, after, span);
        Ok(Outcomes { on_true, ..second })
    }

    fn both(&mut self, left: ExprId, right: ExprId, fall: Fall, span: Span) -> Refusable<Outcomes> {
        let [middle, after] = [(); 2].map(|()| self.new_label());
        let first = self.condition(left, Fall::OnTrue)?;
        self.land(first.on_true, middle, span);
        let second = self.condition(right, fall)?;
        let on_false = self.decided_early(first.on_false, second.on_false, fall == Fall::OnFalse, after, span);
        Ok(Outcomes { on_false, ..second })
    }

    /// The jumps for the outcome that the left side of `||` or `&&` can decide alone. If that outcome `falls`, the
    /// left side still has to jump over the right, to `after`.
    fn decided_early(&mut self, left: JumpList, right: JumpList, falls: bool, after: Label, span: Span) -> JumpList {
        if falls && self.out.options.jumps == Jumps::Fall {
            self.land(left, after, span);
            return right;
        }
        self.merge(left, right)
    }

    fn branch(&mut self, fall: Fall, span: Span, op: impl Fn(bool, Label) -> Op) -> Outcomes {
        let mut outcomes = Outcomes::default();
        let may_fall = self.out.options.jumps == Jumps::Fall;
        if may_fall && fall == Fall::OnTrue {
            outcomes.on_false = self.jump(|target| op(false, target), span);
        } else {
            outcomes.on_true = self.jump(|target| op(true, target), span);
        }
        if !may_fall {
            outcomes.on_false = self.jump(Op::Goto, span);
        }
        outcomes
    }

    /// The two sides of a comparison, widened to one type.
    fn comparable(
        &mut self,
        left: ExprId,
        relation: Relation,
        right: ExprId,
        span: Span,
    ) -> Refusable<(Basic, [Operand; 2])> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let as_they_are = match (self.out.types[first.ty], self.out.types[second.ty]) {
            (Type::Basic(Basic::Bool), Type::Basic(Basic::Bool)) if is_equality => true,
            (Type::Basic(_), Type::Basic(_)) => {
                let (left_span, right_span) = (self.tree[left].span, self.tree[right].span);
                let (first, first_type) = self.number(first, relation.symbol(), left_span)?;
                let (second, second_type) = self.number(second, relation.symbol(), right_span)?;
                let ty = Self::max(first_type, second_type);
                return Ok((ty, [self.widen(first, ty, left_span), self.widen(second, ty, right_span)]));
            }
            (Type::Pointer(a), Type::Pointer(b)) => a == b || a == TypeId::VOID || b == TypeId::VOID,
            (Type::Pointer(_), _) => self.is_null(right),
            _ => self.is_null(left),
        };
        if !as_they_are {
            return self.mismatch(relation.symbol(), [first.ty, second.ty], span);
        }
        Ok((Basic::Long, [first.address, second.address]))
    }
}
