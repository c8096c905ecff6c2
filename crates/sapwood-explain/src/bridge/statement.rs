//! Python's statements as Dragon statements.

use sapwood_dragon::Basic;
use sapwood_dragon::syntax::{self as dragon, Relation, StmtKind as To};
use sapwood_source::{Diagnostic, Span, grow_stack};
use sapwood_syntax::tree::{Body, Constant, ExprId, ExprKind, Operator, StmtId, StmtKind};

use super::{Bridge, Lowered, Shape, Typed, integer_of, name_of};
use crate::messages::bridge as say;

impl Bridge<'_> {
    pub fn statement(&mut self, id: StmtId, outermost: bool) -> Lowered<dragon::StmtId> {
        let span = self.python[id].span;
        grow_stack(|| self.statement_kind(id, outermost, span)).map(|kind| self.out.add_stmt(kind, span))
    }

    fn statement_kind(&mut self, id: StmtId, outermost: bool, span: Span) -> Lowered<To> {
        let python = self.python;
        Ok(match python[id].kind {
            StmtKind::AnnAssign { target, annotation, value, .. } => {
                self.annotated(target, annotation, value, outermost, span)?
            }
            StmtKind::Assign { targets, value, .. } => match python[targets] {
                [target] if self.is_list(value) => self.new_list(target, None, value, outermost)?,
                _ => self.assignment(&python[targets], value, span)?,
            },
            StmtKind::AugAssign { target, op, value } => self.update(target, op, value, span)?,
            StmtKind::If { test, body, orelse } => {
                let (test, then) = (self.condition(test)?, self.block(None, body, span)?);
                To::If {
                    test,
                    then,
                    otherwise: (!orelse.is_empty()).then(|| self.block(None, orelse, span)).transpose()?,
                }
            }
            StmtKind::While { orelse, .. } if !orelse.is_empty() => return self.unsupported("while ... else", span),
            StmtKind::For { orelse, .. } if !orelse.is_empty() => return self.unsupported("for ... else", span),
            StmtKind::While { test, body, .. } => {
                self.loops += 1;
                let (test, body) = (self.condition(test)?, self.block(None, body, span)?);
                self.loops -= 1;
                To::While { test, body }
            }
            StmtKind::For { target, iter, body, .. } => self.for_range(target, iter, body, span)?,
            StmtKind::Expr { value } => match python[value].kind {
                ExprKind::Constant { value: Constant::Str(_) | Constant::Ellipsis, .. } => To::Empty,
                _ => To::Expr(self.value(value)?.id),
            },
            StmtKind::Pass => To::Empty,
            StmtKind::Break => To::Break,
            StmtKind::Continue => To::Continue,
            StmtKind::TypeAlias { .. } => return self.unsupported("type", span),
            // Every other statement is known by its first word.
            _ => {
                let word =
                    python.source()[span.range()].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
                return self.unsupported(word, Span::new(span.start, span.start + word.len() as u32));
            }
        })
    }

    fn block(&mut self, first: Option<dragon::StmtId>, body: Body, span: Span) -> Lowered<dragon::StmtId> {
        let rest = self.python[body].iter().map(|&id| self.statement(id, false));
        let all = first.map(Ok).into_iter().chain(rest).collect::<Lowered<_>>()?;
        Ok(self.out.add_stmt(To::Block(all), span))
    }

    fn annotated(
        &mut self,
        target: ExprId,
        annotation: ExprId,
        value: Option<ExprId>,
        outermost: bool,
        span: Span,
    ) -> Lowered<To> {
        let Some(name) = name_of(self.python, target) else { return self.unsupported_target(target) };
        let (shape, is_open) = self.annotation(annotation)?;
        if let Some(list) = value.filter(|_| is_open || !shape.lengths.is_empty()) {
            return self.new_list(target, Some((shape, is_open)), list, outermost);
        }
        if is_open {
            return Err(Diagnostic::error(say::no_length(self.lang), self.python[annotation].span));
        }
        match self.variables.get(name) {
            None => self.declare(name, self.python[target].span, shape, None),
            Some(known) if *known == shape => {}
            Some(_) => return Err(Diagnostic::error(say::changes_type(self.lang, name), span)),
        }
        value.map_or(Ok(To::Empty), |value| self.assignment(&[target], value, span))
    }

    fn assignment(&mut self, targets: &[ExprId], value: ExprId, span: Span) -> Lowered<To> {
        let python = self.python;
        let members =
            |id: ExprId| if let ExprKind::Tuple { elts, .. } = python[id].kind { Some(&python[elts]) } else { None };
        let (values, places) = match (targets, members(targets[0]), members(value)) {
            (&[target], None, _) => return self.value(value).and_then(|value| self.assign(target, value, span)),
            // `a, b = b, a + b`
            ([_], Some(places), Some(values)) if places.len() == values.len() => (values, places),
            // `a = b = 0`
            _ => (&[value][..], targets),
        };
        let (mut steps, mut kept) = (Vec::new(), Vec::new());
        for &value in values {
            let [first, again] = self.value(value).map(|value| self.kept(value))?;
            steps.push(To::Expr(first.id));
            kept.push(again);
        }
        for (&place, &value) in places.iter().zip(kept.iter().cycle()) {
            steps.push(self.assign(place, value, span)?);
        }
        Ok(To::Block(steps.into_iter().map(|step| self.out.add_stmt(step, span)).collect()))
    }

    /// A name with no annotation takes the type of its first value.
    fn assign(&mut self, target: ExprId, value: Typed, span: Span) -> Lowered<To> {
        if let Some(name) = name_of(self.python, target).filter(|name| !self.variables.contains_key(name)) {
            self.declare(name, self.python[target].span, Shape::scalar(inferred(value.ty)), None);
        }
        let place = self.target(target)?;
        let value = self.assignable(value, place.ty)?;
        Ok(To::Expr(self.out.add_expr(dragon::ExprKind::Assign(place.id, value.id), span)))
    }

    fn update(&mut self, target: ExprId, op: Operator, value: ExprId, span: Span) -> Lowered<To> {
        let (place, operator) = (self.target(target)?, self.operator(op, span)?);
        let amount = self.number(value)?;
        let ty = if place.ty == Basic::Bool { Basic::Int } else { self.result_type(place.ty, operator, amount.ty) };
        let update = self.add(dragon::ExprKind::Update(place.id, operator, amount.id), ty, span);
        self.assignable(update, place.ty).map(|_| To::Expr(update.id))
    }

    fn target(&mut self, id: ExprId) -> Lowered<Typed> {
        match self.python[id].kind {
            ExprKind::Name { .. } | ExprKind::Subscript { .. } => self.place(id),
            _ => self.unsupported_target(id),
        }
    }

    pub fn unsupported_target<T>(&self, id: ExprId) -> Lowered<T> {
        self.unsupported(self.python.kind(id).name().to_lowercase(), self.python[id].span)
    }

    /// Python converts nothing when it assigns, so only a value that the variable can hold as it is may go there.
    pub fn assignable(&mut self, value: Typed, to: Basic) -> Lowered<Typed> {
        if (value.ty.is_real() && !to.is_real()) || (to == Basic::Bool && value.ty != to) {
            let from = if value.ty.is_real() { "float" } else { "int" };
            return Err(Diagnostic::error(say::would_convert(self.lang, from, to), self.span(value)));
        }
        Ok(if to == Basic::Bool { value } else { self.as_number(value) })
    }

    /// The loop counts in a variable of its own, so the body may change the target, which ends on its last value.
    fn for_range(&mut self, target: ExprId, iter: ExprId, body: Body, span: Span) -> Lowered<To> {
        let (range, target_span) = (self.python[iter].span, self.python[target].span);
        let (start, stop, step) = match self.builtin_call(iter) {
            Some(("range", &[stop])) => (None, stop, 1),
            Some(("range", &[start, stop])) => (Some(start), stop, 1),
            Some(("range", &[start, stop, step])) => match integer_of(self.python, step) {
                Some(step) if step != 0 => (Some(start), stop, step),
                _ => return Err(Diagnostic::error(say::step(self.lang), self.python[step].span)),
            },
            _ => return Err(Diagnostic::error(say::only_range(self.lang), range)),
        };
        let Some(name) = name_of(self.python, target) else { return self.unsupported_target(target) };
        let start = if let Some(start) = start { self.whole_number(start)? } else { self.integer(0, range) };
        let (limit, by) = (self.whole_number(stop)?, self.integer(step.abs(), range));
        let ty = if [start, limit, by].iter().any(|part| part.ty == Basic::Long) { Basic::Long } else { Basic::Int };

        let mut declarators = Vec::new();
        let mut hidden = |this: &mut Self, role: &str, value: Typed| {
            let mut spelling = format!("{name}_{role}");
            while this.spelt.contains(&*spelling) {
                spelling.push('_');
            }
            let declarator = this.declarator(&spelling, range, &Shape::scalar(ty));
            declarators.push(dragon::Declarator { value: Some(value.id), hidden: true, ..declarator });
            this.add(dragon::ExprKind::Name(declarator.name), ty, range)
        };
        let counter = hidden(self, "next", start);
        let limit = match integer_of(self.python, stop) {
            Some(constant) => self.integer(constant, self.span(limit)),
            None => hidden(self, "stop", limit),
        };
        let (relation, operator) = if step > 0 {
            (Relation::Less, dragon::Operator::Add)
        } else {
            (Relation::Greater, dragon::Operator::Subtract)
        };
        let test = self.compare(counter, relation, limit, range).id;
        let step = self.out.add_expr(dragon::ExprKind::Update(counter.id, operator, by.id), range);
        let take = self.assign(target, counter, target_span).map(|take| self.out.add_stmt(take, target_span))?;
        self.loops += 1;
        let body = self.block(Some(take), body, span)?;
        self.loops -= 1;
        let start = self.out.add_stmt(To::Declare(declarators.into()), range);
        Ok(To::For { start, test: Some(test), step: Some(step), body })
    }
}

/// The type of a variable whose first value has the type `ty`.
pub(super) fn inferred(ty: Basic) -> Basic {
    ty.max(Basic::Int).unwrap_or(Basic::Bool)
}
