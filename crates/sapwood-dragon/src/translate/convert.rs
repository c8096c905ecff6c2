//! Type conversions (section 6.5.2).

use sapwood_source::{Diagnostic, Span};

use super::{Conversion, EventKind, Translator, Value, refuse, refuse_with_help};
use crate::code::{Op, Operand};
use crate::messages::translate as say;
use crate::syntax::{ExprId, ExprKind, Literal, Overflow};
use crate::types::{Type, TypeId};
use crate::{Basic, Refusable};

impl Translator<'_> {
    /// The book's `widen` (Fig. 6.26).
    #[inline]
    pub fn widen(&mut self, value: Value, to: Basic, span: Span) -> Operand {
        self.convert(value, TypeId::of(to), Conversion::Widening, span)
    }

    /// `value`, which `operator` needs to be a number, with its basic type.
    #[inline]
    pub fn number(&self, value: Value, operator: &str, span: Span) -> Refusable<(Value, Basic)> {
        match value.ty.basic() {
            Some(basic) if basic.is_numeric() => Ok((value, basic)),
            // All the scalars of a snippet are ints.
            Some(_) if self.snippet => Ok((Value { ty: TypeId::INT, ..value }, Basic::Int)),
            Some(basic) => {
                refuse_with_help(say::not_a_number(self.lang, operator, basic), span, say::cast_bool(self.lang))
            }
            None => refuse(say::not_a_number(self.lang, operator, self.out.describe(value.ty)), span),
        }
    }

    /// The book's `max`, for two numbers.
    #[inline]
    pub fn max(left: Basic, right: Basic) -> Basic {
        if left == right { left } else { left.max(right).expect("two numbers widen to double at least") }
    }

    /// Translates `id`, whose value is to be assigned, passed or returned as a `target`.
    #[inline]
    pub fn value_as(&mut self, id: ExprId, target: TypeId) -> Refusable<Operand> {
        let span = self.tree[id].span;
        let fitting = match target.basic() {
            Some(to) => self.fitting_literal(id, to),
            None => self.is_null(id).then_some(Operand::integer(0)),
        };
        if let Some(address) = fitting {
            self.tell(span, self.here(), || EventKind::Value { rule: "E → num", ty: target, address });
            return Ok(address);
        }
        let value = self.value(id)?;
        if value.ty == target {
            return Ok(value.address);
        }
        self.warn_if_narrowed(id, value.ty, target);
        self.assignable(value, target, span)
    }

    /// `value` as a `target`, converted without a cast if that is allowed.
    pub fn assignable(&mut self, value: Value, target: TypeId, span: Span) -> Refusable<Operand> {
        let is_untyped = |ty| self.out.types[ty] == Type::Pointer(TypeId::VOID);
        let mismatch = || say::cannot_assign(self.lang, self.out.describe(value.ty), self.out.describe(target));
        match (self.out.types[value.ty], self.out.types[target]) {
            _ if value.ty == target => Ok(value.address),
            (Type::Basic(from), Type::Basic(to)) if from.is_numeric() && to.is_numeric() => {
                let how = if from.widens_to(to) { Conversion::Widening } else { Conversion::Narrowing };
                Ok(self.convert(value, target, how, span))
            }
            (Type::Basic(Basic::Bool), Type::Basic(Basic::Int)) if self.snippet => Ok(value.address),
            (Type::Basic(_), Type::Basic(to)) => refuse_with_help(mismatch(), span, say::write_cast(self.lang, to)),
            (Type::Pointer(_), Type::Pointer(_)) if is_untyped(value.ty) || is_untyped(target) => Ok(value.address),
            _ => refuse(mismatch(), span),
        }
    }

    /// Warns that `id`, of type `from`, loses something as a `target`, unless it is a constant that fits.
    pub fn warn_if_narrowed(&mut self, id: ExprId, from: TypeId, target: TypeId) {
        let (Some(from), Some(to)) = (from.basic(), target.basic()) else { return };
        if from.widens_to(to) || !from.is_numeric() || !to.is_numeric() || self.out.overflow == Overflow::Stop {
            return;
        }
        if self.fitting_literal(id, to).is_none() && !self.whole_constant(id).is_some_and(|value| to.holds(value)) {
            self.warn(|this| {
                Diagnostic::warning(say::narrowing(this.lang, from, to), this.tree[id].span)
                    .with_help(say::write_cast(this.lang, to))
            });
        }
    }

    /// `(target) value`
    pub fn cast(&mut self, value: Value, target: TypeId, span: Span) -> Refusable<Operand> {
        let allowed = match (self.out.types[value.ty], self.out.types[target]) {
            (Type::Basic(_), Type::Basic(_)) | (Type::Pointer(_), Type::Pointer(_)) => true,
            (Type::Basic(basic), Type::Pointer(_)) | (Type::Pointer(_), Type::Basic(basic)) => !basic.is_real(),
            _ => false,
        };
        if !allowed {
            return refuse(say::cannot_cast(self.lang, self.out.describe(value.ty), self.out.describe(target)), span);
        }
        Ok(self.convert(value, target, Conversion::Cast, span))
    }

    /// Whether `id` is `0`, which is also a pointer to nothing.
    pub fn is_null(&self, id: ExprId) -> bool {
        matches!(self.tree[id].kind, ExprKind::Literal(Literal::Integer(0)))
    }

    #[inline]
    fn convert(
        &mut self,
        Value { address: value, ty: from }: Value,
        to: TypeId,
        how: Conversion,
        span: Span,
    ) -> Operand {
        if from == to {
            return value;
        }
        let result = self.compute(span, |temp| Op::Convert { to: temp, from: from.held_as(), ty: to, value });
        self.tell(span, self.here() - 1, || EventKind::Converted { how, from, to, value, result });
        result
    }
}
