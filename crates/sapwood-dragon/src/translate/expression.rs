//! Expressions that have a value (Figs. 6.19, 6.22 and 6.27).

use sapwood_source::Span;

use super::jumps::Fall;
use super::place::{Base, Place};
use super::{Conversion, EventKind, Translator, Value, refuse};
use crate::code::{Op, Operand};
use crate::messages::translate as say;
use crate::syntax::{ExprId, ExprKind, Literal, Operator};
use crate::types::{Type, TypeId};
use crate::{Basic, Refusable};

impl Translator<'_> {
    pub fn value(&mut self, id: ExprId) -> Refusable<Value> {
        let (start, span) = (self.here(), self.tree[id].span);
        let (value, rule) = match self.tree[id].kind {
            ExprKind::Name(name) => {
                let variable = self.variable(name, span)?;
                (self.load(self.whole(variable), span)?, "E → id")
            }
            ExprKind::Literal(Literal::Bool(truth)) => (self.literal(Literal::Bool(truth)), "E → true | false"),
            ExprKind::Literal(literal) => (self.literal(literal), "E → num"),
            ExprKind::Keep(inner) => return self.nested(span, |this| this.keep(inner, span)),
            ExprKind::Again(inner) => return Ok(*self.kept.get(&inner).expect("`Again` comes after its `Keep`")),
            _ => self.nested(span, |this| this.compound(id, span))?,
        };
        self.tell(span, start, || EventKind::Value { rule, ty: value.ty, address: value.address });
        Ok(value)
    }

    fn keep(&mut self, id: ExprId, span: Span) -> Refusable<Value> {
        let value = self.value(id).map(|value| self.snapshot(value, span))?;
        self.kept.insert(id, value);
        Ok(value)
    }

    /// `value`, at an address that no later assignment changes.
    fn snapshot(&mut self, Value { address: value, ty }: Value, span: Span) -> Value {
        let is_variable = matches!(value, Operand::Variable(_));
        Value {
            address: if is_variable {
                self.compute(span, |to| Op::Copy { to: Operand::Temp(to), value })
            } else {
                value
            },
            ty,
        }
    }

    /// Translates an expression whose value nobody wants.
    pub fn effect(&mut self, id: ExprId) -> Refusable<()> {
        let span = self.tree[id].span;
        match self.tree[id].kind {
            ExprKind::Assign(target, value) => {
                self.place(target).and_then(|to| self.assign_to(to, value, span)).map(drop)
            }
            ExprKind::Update(target, operator, by) | ExprKind::PostUpdate(target, operator, by) => {
                self.update(target, operator, by, false, span).map(drop)
            }
            ExprKind::Call(name, arguments) => self.call(name, &self.tree[arguments], false, span).map(drop),
            ExprKind::Sequence(first, second) => {
                self.nested(span, |this| this.effect(first).and_then(|()| this.effect(second)))
            }
            _ => self.value(id).map(drop),
        }
    }

    fn compound(&mut self, id: ExprId, span: Span) -> Refusable<(Value, &'static str)> {
        Ok(match self.tree[id].kind {
            ExprKind::Binary(left, operator, right) => {
                let operands = [(self.value(left)?, self.tree[left].span), (self.value(right)?, self.tree[right].span)];
                (self.binary(operator, operands, span)?, production(operator))
            }
            ExprKind::Negate(operand) => {
                let operand = self.value(operand)?;
                let (Value { address: value, ty }, basic) = self.number(operand, "-", span)?;
                (Value { address: self.compute(span, |to| Op::Negate { to, ty: basic, value }), ty }, "E → - E₁")
            }
            ExprKind::Index(..) | ExprKind::Field(..) => {
                (self.place(id).and_then(|place| self.load(place, span))?, "E → L")
            }
            ExprKind::Follow(_) => (self.place(id).and_then(|place| self.load(place, span))?, "E → * E₁"),
            ExprKind::AddressOf(operand) => {
                let place = self.place(operand)?;
                let ty = if self.snippet { TypeId::INT } else { self.out.types.pointer(place.ty) };
                (Value { address: self.address_of(place, span)?, ty }, "E → & L")
            }
            ExprKind::Cast(ty, operand) => {
                let (ty, value) = (self.resolve(ty)?, self.value(operand)?);
                (Value { address: self.cast(value, ty, span)?, ty }, "E → ( T ) E₁")
            }
            ExprKind::Assign(target, value) => {
                let assigned = self.place(target).and_then(|place| self.assign_to(place, value, span))?;
                (assigned.map_or_else(|| refuse(say::record_as_value(self.lang), span), Ok)?, "E → L = E₁")
            }
            ExprKind::Update(target, operator, by) => (self.update(target, operator, by, false, span)?, "E → L op= E₁"),
            ExprKind::PostUpdate(target, operator, by) => (self.update(target, operator, by, true, span)?, "E → L ++"),
            ExprKind::Call(name, arguments) => match self.call(name, &self.tree[arguments], true, span)? {
                Some(value) => (value, "E → id ( A )"),
                None => return refuse(say::returns_nothing(self.lang, &self.out.names[name]), span),
            },
            ExprKind::Sequence(first, second) => (self.effect(first).and_then(|()| self.value(second))?, "E → E₁ , E₂"),
            ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) => {
                (self.choose(id, None, span)?, "E → B")
            }
            ExprKind::Choose(test, yes, no) => (self.choose(test, Some([yes, no]), span)?, "E → B ? E₁ : E₂"),
            ExprKind::List(_) => return refuse(say::stray_braces(self.lang), span),
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::Keep(_) | ExprKind::Again(_) => {
                unreachable!("`value` translates these itself")
            }
        })
    }

    /// E → E₁ + E₂, with `max` and `widen`.
    fn binary(&mut self, operator: Operator, operands: [(Value, Span); 2], span: Span) -> Refusable<Value> {
        let [(left, left_span), (right, right_span)] = operands;
        if left.ty.basic().is_none() || right.ty.basic().is_none() {
            return self.pointer_arithmetic(operator, operands, span);
        }
        let (left, left_type) = self.number(left, operator.symbol(), left_span)?;
        let (right, right_type) = self.number(right, operator.symbol(), right_span)?;
        let ty = match (operator, Self::max(left_type, right_type)) {
            (Operator::Remainder, ty) if ty.is_real() => return refuse(say::remainder_of_real(self.lang, ty), span),
            (Operator::RealDivide, ty) => Self::max(ty, self.out.options.model.wide_real()),
            (_, ty) => ty,
        };
        let (left, right) = (self.widen(left, ty, left_span), self.widen(right, ty, right_span));
        Ok(Value { address: self.compute(span, |to| Op::Binary { to, ty, left, operator, right }), ty: TypeId::of(ty) })
    }

    /// `p + i`, `i + p`, `p - i` and `p - q`, which count in elements.
    fn pointer_arithmetic(&mut self, operator: Operator, operands: [(Value, Span); 2], span: Span) -> Refusable<Value> {
        let [left, right] = operands;
        let swap = operator == Operator::Add && left.0.ty.basic().is_some();
        let ((pointer, _), (other, other_span)) = if swap { (right, left) } else { (left, right) };
        let is_difference = operator == Operator::Subtract && other.ty == pointer.ty;
        let is_move = matches!(operator, Operator::Add | Operator::Subtract) && other.ty.basic().is_some();
        let (Type::Pointer(target), true) = (self.out.types[pointer.ty], is_difference || is_move) else {
            return self.mismatch(operator.symbol(), [left.0.ty, right.0.ty], span);
        };
        let width = Operand::integer(self.out.types.width(self.sized(target, span)?));
        if is_difference {
            let bytes = self.address_arithmetic(pointer.address, operator, other.address, span);
            let address = self.address_arithmetic(bytes, Operator::Divide, width, span);
            return Ok(Value { address, ty: TypeId::of(Basic::Long) });
        }
        let count = self.whole_number(other, other_span)?;
        let bytes = self.address_arithmetic(count, Operator::Multiply, width, other_span);
        Ok(Value { address: self.address_arithmetic(pointer.address, operator, bytes, span), ty: pointer.ty })
    }

    pub fn mismatch<T>(&self, operator: &str, types: [TypeId; 2], span: Span) -> Refusable<T> {
        let [left, right] = types.map(|ty| self.out.describe(ty));
        refuse(say::mismatch(self.lang, operator, left, right), span)
    }

    /// S → L = E ; The assignment of a record has no value.
    pub fn assign_to(&mut self, place: Place, value: ExprId, span: Span) -> Refusable<Option<Value>> {
        match self.out.types[place.ty] {
            Type::Array(..) => refuse(say::assign_to_array(self.lang, self.out.describe(place.ty)), span),
            Type::Record(_) => {
                let source = self.aggregate(value, place.ty)?;
                let (to, from) = (self.address_of(place, span)?, self.address_of(source, span)?);
                self.emit(Op::CopyRecord { width: self.out.types.width(place.ty), to, from }, span);
                Ok(None)
            }
            _ => self.value_as(value, place.ty).and_then(|value| self.assigned(place, value, span)).map(Some),
        }
    }

    fn assigned(&mut self, place: Place, value: Operand, span: Span) -> Refusable<Value> {
        self.store(place, value, span)?;
        let address = match (place.base, place.offset) {
            (Base::Variable(variable), None) => Operand::Variable(variable),
            _ => value,
        };
        Ok(Value { address, ty: place.ty })
    }

    /// `x += y`, which finds the place of `x` once.
    fn update(
        &mut self,
        target: ExprId,
        operator: Operator,
        by: ExprId,
        give_old: bool,
        span: Span,
    ) -> Refusable<Value> {
        let (place, target_span) = (self.place(target)?, self.tree[target].span);
        if let Type::Array(..) = self.out.types[place.ty] {
            return refuse(say::assign_to_array(self.lang, self.out.describe(place.ty)), span);
        }
        let mut old = self.load(place, target_span)?;
        if give_old {
            old = self.snapshot(old, span);
        }
        let amount = self.value(by)?;
        self.warn_if_narrowed(by, amount.ty, place.ty);
        let new = self.binary(operator, [(old, target_span), (amount, self.tree[by].span)], span)?;
        let new = self.assignable(new, place.ty, span)?;
        let new = self.assigned(place, new, span)?;
        Ok(if give_old { old } else { new })
    }

    /// `test ? yes : no`. With no `arms` they are `true` and `false`, as in Fig. 6.42.
    fn choose(&mut self, test: ExprId, arms: Option<[ExprId; 2]>, span: Span) -> Refusable<Value> {
        let [on_true, on_false, after] = [(); 3].map(|()| self.new_label());
        let exits = self.condition(test, Fall::OnTrue)?;
        let arm = |this: &mut Self, which: usize| match arms {
            Some(arms) => this.value(arms[which]),
            None => Ok(this.literal(Literal::Bool(which == 0))),
        };
        self.land(exits.on_true, on_true, span);
        let yes = arm(self, 0)?;
        let (to, first_copy) = (self.new_temp(), self.here());
        self.emit(Op::Copy { to: Operand::Temp(to), value: yes.address }, span);
        let done = self.jump(Op::Goto, span);
        self.land(exits.on_false, on_false, span);
        let no = arm(self, 1)?;
        let ty = match (yes.ty.basic(), no.ty.basic()) {
            _ if yes.ty == no.ty => yes.ty,
            (Some(_), Some(_)) => {
                TypeId::of(Self::max(self.number(yes, "?:", span)?.1, self.number(no, "?:", span)?.1))
            }
            (None, _) if arms.is_some_and(|[_, no]| self.is_null(no)) => yes.ty,
            (_, None) if arms.is_some_and(|[yes, _]| self.is_null(yes)) => no.ty,
            _ => return self.mismatch("?:", [yes.ty, no.ty], span),
        };
        self.emit(Op::Copy { to: Operand::Temp(to), value: no.address }, span);
        // Only now is it known which of the two copies has to widen.
        for (at, Value { address: value, ty: from }) in [(first_copy, yes), (self.here() - 1, no)] {
            if from != ty {
                self.out.code[at].op = Op::Convert { to, from: from.held_as(), ty, value };
                let (how, result) = (Conversion::Widening, Operand::Temp(to));
                self.tell(span, at, || EventKind::Converted { how, from, to: ty, value, result });
            }
        }
        self.land(done, after, span);
        Ok(Value { address: Operand::Temp(to), ty })
    }
}

fn production(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "E → E₁ + E₂",
        Operator::Subtract => "E → E₁ - E₂",
        Operator::Multiply => "E → E₁ * E₂",
        Operator::Divide | Operator::RealDivide => "E → E₁ / E₂",
        Operator::Remainder | Operator::Modulo => "E → E₁ % E₂",
        Operator::FloorDivide => "E → E₁ // E₂",
    }
}
