//! Arithmetic on `int`.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::number::{Int, Number};
use crate::{BinaryOp, Error, ErrorKind, MAX_INT_BITS, Value, float};

/// `left op right`, or `None` for `@`.
pub(crate) fn binary(op: BinaryOp, left: Int<'_>, right: Int<'_>) -> Result<Option<Value>, Error> {
    use BinaryOp::*;
    if let (Int::Small(left), Int::Small(right)) = (left, right)
        && let Some(result) = in_a_word(op, left, right)
    {
        return Ok(Some(Value::Int(result)));
    }
    let (a, b, count) = (&*left.to_big(), &*right.to_big(), right.saturated());
    let result = match op {
        MatMult => return Ok(None),
        Div | FloorDiv | Mod if count == 0 => return Err(Error::division_by_zero()),
        LShift | RShift if count < 0 => return Err(ErrorKind::ValueError.with("negative shift count")),
        Pow if count < 0 => {
            return float::power(Number::Int(left).to_float()?, Number::Int(right).to_float()?).map(Some);
        }
        Div => return divide(a, b).map(|quotient| Some(Value::Float(quotient))),
        Add => a + b,
        Sub => a - b,
        FloorDiv => a.div_floor(b),
        Mod => a.mod_floor(b),
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        RShift => a >> count.unsigned_abs().min(a.bits()),
        Mult | LShift if a.is_zero() || b.is_zero() => {
            if op == Mult {
                BigInt::ZERO
            } else {
                a.clone()
            }
        }
        Mult => bounded(a.bits() + b.bits() - 1, || a * b)?,
        LShift => bounded(a.bits().saturating_add(count as u64), || a << count)?,
        // The powers of -1, 0 and 1 repeat, so an exponent of any size is fine.
        Pow if a.bits() <= 1 => a.pow(count.min(if b.is_odd() { 1 } else { 2 }) as u32),
        Pow => bounded((a.bits() - 1).saturating_mul(count as u64), || a.pow(count as u32))?,
    };
    Ok(Some(result.into()))
}

/// The common case, which needs no allocation. Declines whatever overflows or fails.
#[inline]
fn in_a_word(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    use BinaryOp::*;
    match op {
        Add => left.checked_add(right),
        Sub => left.checked_sub(right),
        Mult => left.checked_mul(right),
        FloorDiv if right > 0 => Some(left.div_euclid(right)),
        Mod if right > 0 => Some(left.rem_euclid(right)),
        Pow => left.checked_pow(right.try_into().ok()?),
        LShift if (0..63).contains(&right) => left.checked_mul(1 << right),
        RShift if right >= 0 => Some(left >> right.min(63)),
        BitAnd => Some(left & right),
        BitOr => Some(left | right),
        BitXor => Some(left ^ right),
        _ => None,
    }
}

/// Computes a result of at least `least_bits` bits and at most about twice that, unless it is too large.
fn bounded(least_bits: u64, compute: impl FnOnce() -> BigInt) -> Result<BigInt, Error> {
    let result = (least_bits <= MAX_INT_BITS).then(compute).filter(|result| result.bits() <= MAX_INT_BITS);
    result.ok_or_else(|| ErrorKind::TooLarge.with(format!("the result would have more than {MAX_INT_BITS} bits")))
}

/// The float nearest to the exact quotient. Dividing the two as floats would round three times.
fn divide(dividend: &BigInt, divisor: &BigInt) -> Result<f64, Error> {
    const LEAST_UNIT: i64 = -1074;
    const FRACTION_BITS: i64 = 52;
    let (top, bottom) = (dividend.magnitude(), divisor.magnitude());
    let scaled = |power: i64| -> (BigUint, BigUint) { (top << (-power).max(0), bottom << power.max(0)) };

    let estimate = top.bits() as i64 - bottom.bits() as i64;
    let (high, low) = scaled(estimate);
    let exponent = estimate - i64::from(high < low);
    // The quotient is a whole number of units in the last place, plus a rest that decides the rounding.
    let unit = if top.is_zero() { LEAST_UNIT } else { (exponent - FRACTION_BITS).max(LEAST_UNIT) };
    let (high, low) = scaled(unit);
    let (units, rest) = high.div_rem(&low);
    let rounds_up = (rest << 1u8, units.is_odd()) > (low, false);
    // The leading bit of `units` carries into the exponent field, as does rounding up to a power of two.
    let bits = (BigUint::from((unit - LEAST_UNIT) as u64) << FRACTION_BITS) + units + u8::from(rounds_up);
    let magnitude = (bits.to_u64().filter(|&bits| bits < f64::INFINITY.to_bits()).map(f64::from_bits))
        .ok_or_else(|| ErrorKind::OverflowError.with("integer division result too large for a float"))?;
    Ok(if (dividend.sign() == Sign::Minus) == (divisor.sign() == Sign::Minus) { magnitude } else { -magnitude })
}
