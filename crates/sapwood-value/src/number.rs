//! The real numbers, and how mixed operands meet: `bool` is an `int`, which gives way to `float`, then to `complex`.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::complex::{self, Operand};
use crate::{BinaryOp, Error, ErrorKind, Value, ValueRef, float, int};

#[derive(Clone, Copy)]
pub(crate) enum Number<'a> {
    Int(Int<'a>),
    Float(f64),
}

#[derive(Clone, Copy)]
pub(crate) enum Int<'a> {
    Small(i64),
    Big(&'a BigInt),
}

impl<'a> Int<'a> {
    #[inline]
    pub(crate) fn of(value: ValueRef<'a>) -> Option<Self> {
        match value {
            ValueRef::Bool(value) => Some(Self::Small(value.into())),
            ValueRef::Int(value) => Some(Self::Small(value)),
            ValueRef::BigInt(value) => Some(Self::Big(value)),
            _ => None,
        }
    }

    pub(crate) fn to_big(self) -> Cow<'a, BigInt> {
        match self {
            Self::Small(value) => Cow::Owned(value.into()),
            Self::Big(value) => Cow::Borrowed(value),
        }
    }

    /// The nearest `i64`.
    pub(crate) fn saturated(self) -> i64 {
        match self {
            Self::Small(value) => value,
            Self::Big(value) if *value < BigInt::ZERO => i64::MIN,
            Self::Big(_) => i64::MAX,
        }
    }

    /// The value as an index or a count, or else an error of the class that the caller's operation raises.
    pub(crate) fn to_index(self, kind: ErrorKind) -> Result<i64, Error> {
        match self {
            Self::Small(value) => Ok(value),
            Self::Big(_) => Err(kind.with("cannot fit 'int' into an index-sized integer")),
        }
    }
}

impl<'a> Number<'a> {
    #[inline]
    pub(crate) fn of(value: ValueRef<'a>) -> Option<Self> {
        if let ValueRef::Float(value) = value { Some(Self::Float(value)) } else { Int::of(value).map(Self::Int) }
    }

    pub(crate) fn to_float(self) -> Result<f64, Error> {
        match self {
            Self::Float(value) => Ok(value),
            Self::Int(Int::Small(value)) => Ok(value as f64),
            Self::Int(Int::Big(value)) => (value.to_f64().filter(|value| value.is_finite()))
                .ok_or_else(|| ErrorKind::OverflowError.with("int too large to convert to float")),
        }
    }

    /// Exact, with no rounding of an `int` to a `float`. A NaN has no order.
    pub(crate) fn order(self, other: Number<'_>) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(Int::Small(left)), Number::Int(Int::Small(right))) => Some(left.cmp(&right)),
            (Self::Int(left), Number::Int(right)) => Some(left.to_big().cmp(&right.to_big())),
            (Self::Float(left), Number::Float(right)) => left.partial_cmp(&right),
            (Self::Float(_), Number::Int(_)) => other.order(self).map(Ordering::reverse),
            (Self::Int(left), Number::Float(right)) => match BigInt::from_f64(right.trunc()) {
                Some(whole) => Some((*left.to_big()).cmp(&whole).then(0.0.partial_cmp(&right.fract())?)),
                None => 0.0.partial_cmp(&right),
            },
        }
    }
}

/// `left op right`, or `None` unless both are numbers that have the operator.
pub(crate) fn binary(op: BinaryOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Option<Value>, Error> {
    use BinaryOp::*;
    match (op, left, right) {
        (BitAnd, ValueRef::Bool(left), ValueRef::Bool(right)) => return Ok(Some(Value::Bool(left & right))),
        (BitOr, ValueRef::Bool(left), ValueRef::Bool(right)) => return Ok(Some(Value::Bool(left | right))),
        (BitXor, ValueRef::Bool(left), ValueRef::Bool(right)) => return Ok(Some(Value::Bool(left ^ right))),
        _ => {}
    }
    if let (Some(left), Some(right)) = (Int::of(left), Int::of(right)) {
        return int::binary(op, left, right);
    }
    if let (Some(left), Some(right)) = (Number::of(left), Number::of(right)) {
        let Some(operation) = float::operation(op) else { return Ok(None) };
        return operation(left.to_float()?, right.to_float()?).map(Some);
    }
    let operand = |value| match value {
        ValueRef::Complex(real, imaginary) => Some(Ok(Operand::complex(real, imaginary))),
        _ => Number::of(value).map(|number| number.to_float().map(Operand::real)),
    };
    let (Some(operation), Some(left), Some(right)) = (complex::operation(op), operand(left), operand(right)) else {
        return Ok(None);
    };
    operation(left?, right?).map(|(real, imaginary)| Some(Value::Complex(real, imaginary)))
}
