//! Statements (Figs. 6.36, 6.46 and 6.49). Each gives its `nextlist`: the jumps to whatever follows it.

use rustc_hash::FxHashSet;
use sapwood_source::{Diagnostic, Span};

use super::jumps::Fall;
use super::{EventKind, Jumps, Translator, refuse};
use crate::code::{Answer, JumpList, Label, NodeLists, Op, Operand};
use crate::messages::translate as say;
use crate::syntax::{Case, ExprId, ExprKind, Relation, StmtId, StmtKind};
use crate::{Basic, Refusable};

/// The jumps that leave a loop or a `switch`.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    /// The index in [`Translator::exits`] of the loop that `continue` means.
    nearest_loop: Option<usize>,
    breaks: JumpList,
    continues: JumpList,
}

impl Translator<'_> {
    /// P → S, where a bare expression at the end is the program's answer.
    pub fn outermost_block(&mut self) -> Refusable<()> {
        let body = &self.tree.body;
        let answer = body.last().and_then(|&last| match self.tree[last].kind {
            StmtKind::Expr(id) if self.has_answer(id) => Some(id),
            _ => None,
        });
        self.closed_sequence(&body[..body.len() - usize::from(answer.is_some())])?;
        let Some(id) = answer else { return Ok(()) };
        let is_condition = matches!(
            self.tree[id].kind,
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..)
        );
        self.out.answer = Some(if is_condition && self.out.options.jumps == Jumps::Backpatch {
            let outcomes = self.condition(id, Fall::OnTrue)?;
            self.aim(outcomes.on_true, Label::TRUE);
            self.aim(outcomes.on_false, Label::FALSE);
            Answer::Jump
        } else {
            self.value(id).map(|value| Answer::Value(value.address, value.ty))?
        });
        Ok(())
    }

    fn has_answer(&self, id: ExprId) -> bool {
        match self.tree[id].kind {
            ExprKind::Assign(..) | ExprKind::Update(..) | ExprKind::PostUpdate(..) | ExprKind::Sequence(..) => false,
            ExprKind::Call(name, _) => self.returns_a_value(name),
            _ => true,
        }
    }

    /// Statements whose last jumps go to the instruction after them.
    pub fn closed_sequence(&mut self, body: &[StmtId]) -> Refusable<()> {
        let after = self.new_label();
        let next = self.sequence(body)?;
        if let Some(&last) = body.last() {
            self.land(next, after, self.tree[last].span);
        }
        Ok(())
    }

    /// S → S₁ S₂
    fn sequence(&mut self, body: &[StmtId]) -> Refusable<JumpList> {
        let Some((&last, others)) = body.split_last() else { return Ok(JumpList::default()) };
        for &id in others {
            let after = self.new_label();
            let next = self.statement(id)?;
            self.land(next, after, self.tree[id].span);
        }
        self.statement(last)
    }

    fn statement(&mut self, id: StmtId) -> Refusable<JumpList> {
        let (start, span) = (self.here(), self.tree[id].span);
        let (next, rule) = self.nested(span, |this| this.statement_code(id, span))?;
        let Some(rule) = rule else { return Ok(next) };
        if self.out.options.jumps == Jumps::Backpatch && !next.is_empty() {
            self.out.lists.push(NodeLists { span, condition: None, next: Some(next) });
        }
        self.tell(span, start, || EventKind::Statement { rule, next });
        Ok(next)
    }

    fn statement_code(&mut self, id: StmtId, span: Span) -> Refusable<(JumpList, Option<&'static str>)> {
        let none = JumpList::default();
        let (next, rule) = match self.tree[id].kind {
            StmtKind::Empty => return Ok((none, None)),
            StmtKind::Declare(ref all) => {
                return all.iter().try_for_each(|one| self.declaration(one)).map(|()| (none, None));
            }
            StmtKind::DeclareRecord(ty) => return self.resolve(ty).map(|_| (none, None)),
            StmtKind::Function(ref function) => return self.function_statement(function).map(|()| (none, None)),
            StmtKind::Block(ref body) => return self.scoped(|this| this.sequence(body)).map(|next| (next, None)),
            StmtKind::Expr(expression) => (none, self.expression_statement(expression)?),
            StmtKind::If { test, then, otherwise } => {
                let rule = if otherwise.is_some() { "S → if ( B ) S₁ else S₂" } else { "S → if ( B ) S₁" };
                (self.if_statement(test, then, otherwise, span)?, rule)
            }
            StmtKind::While { test, body } => (self.while_loop(Some(test), body, None, span)?, "S → while ( B ) S₁"),
            StmtKind::Do { body, test } => (self.do_loop(body, test, span)?, "S → do S₁ while ( B ) ;"),
            StmtKind::For { start, test, step, body } => {
                let next = self.scoped(|this| {
                    this.closed_sequence(&[start])?;
                    this.while_loop(test, body, step, span)
                })?;
                (next, "S → for ( S₁ ; B ; S₂ ) S₃")
            }
            StmtKind::Switch { value, ref cases } => {
                (self.scoped(|this| this.switch(value, cases, span))?, "S → switch ( E ) { C }")
            }
            StmtKind::Break => {
                let Some(&Exits { breaks, .. }) = self.exits.last() else {
                    return refuse(say::stray_break(self.lang), span);
                };
                let (jump, innermost) = (self.jump(Op::Goto, span), self.exits.len() - 1);
                self.exits[innermost].breaks = self.merge(breaks, jump);
                (none, "S → break ;")
            }
            StmtKind::Continue => {
                let Some(nearest) = self.nearest_loop() else { return refuse(say::stray_continue(self.lang), span) };
                let jump = self.jump(Op::Goto, span);
                self.exits[nearest].continues = self.merge(self.exits[nearest].continues, jump);
                (none, "S → continue ;")
            }
            StmtKind::Return(value) => self.return_statement(value, span).map(|()| (none, "S → return E ;"))?,
        };
        Ok((next, Some(rule)))
    }

    fn expression_statement(&mut self, id: ExprId) -> Refusable<&'static str> {
        self.effect(id)?;
        Ok(match self.tree[id].kind {
            ExprKind::Assign(target, _) if matches!(self.tree[target].kind, ExprKind::Name(_)) => "S → id = E ;",
            ExprKind::Assign(..) => "S → L = E ;",
            ExprKind::Update(..) | ExprKind::PostUpdate(..) => "S → L op= E ;",
            ExprKind::Call(..) => "S → id ( A ) ;",
            ExprKind::Compare(_, Relation::Equal, _) => {
                self.warn(|this| Diagnostic::warning(say::unused_comparison(this.lang), this.tree[id].span));
                "S → E ;"
            }
            _ => "S → E ;",
        })
    }

    /// `if (a = 1)`
    fn warn_if_assignment(&mut self, test: ExprId) {
        if let ExprKind::Assign(..) = self.tree[test].kind {
            self.warn(|this| Diagnostic::warning(say::assignment_as_test(this.lang), this.tree[test].span));
        }
    }

    fn if_statement(
        &mut self,
        test: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        span: Span,
    ) -> Refusable<JumpList> {
        let [on_true, on_false] = [(); 2].map(|()| self.new_label());
        self.warn_if_assignment(test);
        let outcomes = self.condition(test, Fall::OnTrue)?;
        self.land(outcomes.on_true, on_true, span);
        let after_then = self.statement(then)?;
        let Some(otherwise) = otherwise else { return Ok(self.merge(outcomes.on_false, after_then)) };
        let over = self.jump(Op::Goto, span);
        self.land(outcomes.on_false, on_false, span);
        let after_otherwise = self.statement(otherwise)?;
        let next = self.merge(after_then, over);
        Ok(self.merge(next, after_otherwise))
    }

    /// `while`, and `for` after its start.
    fn while_loop(
        &mut self,
        test: Option<ExprId>,
        body: StmtId,
        step: Option<ExprId>,
        span: Span,
    ) -> Refusable<JumpList> {
        test.into_iter().for_each(|test| self.warn_if_assignment(test));
        let ([begin, on_true, stepping], top) = ([(); 3].map(|()| self.new_label()), self.here());
        let outcomes = test.map(|test| self.condition(test, Fall::OnTrue)).transpose()?.unwrap_or_default();
        self.land(outcomes.on_true, on_true, span);
        let (again, breaks) = self.loop_body(body)?;
        match step {
            Some(step) => {
                self.land(again, stepping, span);
                let (start, next) = (self.here(), JumpList::default());
                let rule = self.expression_statement(step)?;
                self.tell(self.tree[step].span, start, || EventKind::Statement { rule, next });
            }
            None => self.backpatch(again, begin, top, span),
        }
        let begin = self.use_label(begin, top);
        self.emit(Op::Goto(begin), span);
        Ok(self.merge(outcomes.on_false, breaks))
    }

    fn do_loop(&mut self, body: StmtId, test: ExprId, span: Span) -> Refusable<JumpList> {
        let ([begin, testing], top) = ([(); 2].map(|()| self.new_label()), self.here());
        let (again, breaks) = self.loop_body(body)?;
        self.land(again, testing, span);
        let outcomes = self.condition(test, Fall::OnFalse)?;
        self.backpatch(outcomes.on_true, begin, top, span);
        Ok(self.merge(breaks, outcomes.on_false))
    }

    /// Gives the jumps to the next round, and those that leave the loop.
    fn loop_body(&mut self, body: StmtId) -> Refusable<(JumpList, JumpList)> {
        self.exits.push(Exits { nearest_loop: Some(self.exits.len()), ..Exits::default() });
        let next = self.statement(body)?;
        let exits = self.exits.pop().unwrap_or_default();
        Ok((self.merge(exits.continues, next), exits.breaks))
    }

    pub fn nearest_loop(&self) -> Option<usize> {
        self.exits.last()?.nearest_loop
    }

    /// The tests come after the cases, as in Fig. 6.49. A case runs on into the next unless it breaks, as in C.
    fn switch(&mut self, value: ExprId, cases: &[Case], span: Span) -> Refusable<JumpList> {
        let chosen = self.value(value)?;
        let left = self.whole_number(chosen, self.tree[value].span)?;
        let to_tests = self.jump(Op::Goto, span);
        self.exits.push(Exits { nearest_loop: self.nearest_loop(), ..Exits::default() });
        let (mut tests, mut default, mut seen) = (Vec::new(), None, FxHashSet::default());
        let mut next = JumpList::default();
        for case in cases {
            let constant = case.value.map(|value| self.required_constant(value)).transpose()?;
            if !seen.insert(constant) {
                return refuse(say::case_twice(self.lang), case.span);
            }
            let label = self.new_label();
            self.use_label(label, self.here());
            self.land(next, label, span);
            match constant {
                Some(constant) => tests.push((Operand::integer(constant), label, case.span)),
                None => default = Some(label),
            }
            next = self.sequence(&case.body)?;
        }
        let breaks = self.exits.pop().unwrap_or_default().breaks;
        next = self.merge(breaks, next);
        if self.is_reachable() {
            let over_tests = self.jump(Op::Goto, span);
            next = self.merge(next, over_tests);
        }
        let label = self.new_label();
        self.land(to_tests, label, span);
        for (right, target, span) in tests {
            self.emit(Op::Branch { when: true, ty: Basic::Long, left, relation: Relation::Equal, right, target }, span);
        }
        if let Some(default) = default {
            self.emit(Op::Goto(default), span);
        }
        Ok(next)
    }

    /// Whether control can come to the next instruction, going by the last one and the labels.
    pub fn is_reachable(&self) -> bool {
        self.last_label == Some(self.here()) || self.out.code.last().is_none_or(|last| last.op.falls_through())
    }

    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Refusable<T>) -> Refusable<T> {
        self.scopes.open();
        let result = work(self);
        self.scopes.close();
        result
    }
}
