//! Constants: literals, and the whole numbers that bounds and cases need.

use sapwood_source::grow_stack;

use super::{Translator, Value, refuse};
use crate::code::{Bits, Operand};
use crate::messages::translate as say;
use crate::syntax::{ExprId, ExprKind, Literal, MAX_DEPTH, Operator};
use crate::types::TypeId;
use crate::{Basic, Refusable};

impl Translator<'_> {
    #[inline]
    pub fn literal(&self, literal: Literal) -> Value {
        let (address, basic) = match literal {
            Literal::Bool(value) => (Operand::Bool(value), Basic::Bool),
            Literal::Char(value) => (Operand::Char(value), Basic::Char),
            Literal::Integer(value) if Basic::Int.holds(value) => (Operand::integer(value), Basic::Int),
            Literal::Integer(value) | Literal::Long(value) => (Operand::integer(value), Basic::Long),
            Literal::Real(value) => (Operand::Real(Bits(value.to_bits())), self.out.options.model.wide_real()),
            Literal::Float(value) => (self.real(value, Basic::Float), Basic::Float),
        };
        Value { address, ty: TypeId::of(basic) }
    }

    /// `id` as a constant of type `target`, if it is a literal, perhaps negated, that needs narrowing but fits.
    pub fn fitting_literal(&self, id: ExprId, target: Basic) -> Option<Operand> {
        let literal = self.tree.signed_literal(id)?;
        let Value { address, ty } = self.literal(literal);
        // The 2147483648 of `-2147483648` is a long.
        let is_least_int = literal == Literal::Integer(i32::MIN.into()) && target == Basic::Int;
        match literal {
            _ if ty.held_as().widens_to(target) && !is_least_int => None,
            Literal::Real(value) | Literal::Float(value) if target.is_real() => Some(self.real(value, target))
                .filter(|real| real.bits().is_some_and(|bits| f64::from_bits(bits).is_finite())),
            Literal::Real(value) | Literal::Float(value) => {
                let whole = value as i64;
                (whole as f64 == value && whole != i64::MAX && target.holds(whole)).then(|| Operand::integer(whole))
            }
            _ => target.holds(literal.whole()?).then_some(address),
        }
    }

    /// The value of an expression made of whole constants.
    pub fn whole_constant(&self, id: ExprId) -> Option<i64> {
        self.evaluate(id, MAX_DEPTH)
    }

    /// The value of an expression that has to be made of whole constants.
    pub fn required_constant(&self, id: ExprId) -> Refusable<i64> {
        self.whole_constant(id).map_or_else(|| refuse(say::not_constant(self.lang), self.tree[id].span), Ok)
    }

    fn evaluate(&self, id: ExprId, depth_left: u32) -> Option<i64> {
        let value = |id| grow_stack(|| self.evaluate(id, depth_left.checked_sub(1)?));
        match self.tree[id].kind {
            ExprKind::Literal(literal) => literal.whole(),
            ExprKind::Negate(operand) => value(operand)?.checked_neg(),
            ExprKind::Binary(left, operator, right) => {
                let (left, right) = (value(left)?, value(right)?);
                match operator {
                    Operator::Add => left.checked_add(right),
                    Operator::Subtract => left.checked_sub(right),
                    Operator::Multiply => left.checked_mul(right),
                    Operator::Divide => left.checked_div(right),
                    Operator::Remainder => left.checked_rem(right),
                    Operator::RealDivide | Operator::FloorDivide | Operator::Modulo => None,
                }
            }
            _ => None,
        }
    }

    fn real(&self, value: f64, ty: Basic) -> Operand {
        match self.out.options.model.width(ty) {
            4 => Operand::Single(Bits(f64::from(value as f32).to_bits())),
            _ => Operand::Real(Bits(value.to_bits())),
        }
    }
}
