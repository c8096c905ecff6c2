//! Arithmetic on `float`.

use crate::complex::{self, Operand};
use crate::{BinaryOp, Error, ErrorKind, Value};

type Operation = fn(f64, f64) -> Result<Value, Error>;

/// What the operator does to two floats, if they have it.
pub(crate) fn operation(op: BinaryOp) -> Option<Operation> {
    Some(match op {
        BinaryOp::Add => |left, right| Ok(Value::Float(left + right)),
        BinaryOp::Sub => |left, right| Ok(Value::Float(left - right)),
        BinaryOp::Mult => |left, right| Ok(Value::Float(left * right)),
        BinaryOp::Div => |left, right| Ok(Value::Float(left / divisor(right)?)),
        BinaryOp::FloorDiv => |left, right| Ok(Value::Float(floor_divide(left, divisor(right)?))),
        BinaryOp::Mod => |left, right| Ok(Value::Float(modulo(left, divisor(right)?))),
        BinaryOp::Pow => power,
        _ => return None,
    })
}

pub(crate) fn divisor(value: f64) -> Result<f64, Error> {
    if value == 0.0 { Err(Error::division_by_zero()) } else { Ok(value) }
}

/// C's `pow`, except where Python raises or leaves the real line.
pub(crate) fn power(base: f64, exponent: f64) -> Result<Value, Error> {
    let finite = base.is_finite() && exponent.is_finite();
    if finite && base == 0.0 && exponent < 0.0 {
        return Err(ErrorKind::ZeroDivisionError.with("zero to a negative power"));
    }
    // (-8) ** 0.5
    if finite && base < 0.0 && exponent.fract() != 0.0 {
        let (real, imaginary) = complex::power(Operand::real(base), Operand::real(exponent))?;
        return Ok(Value::Complex(real, imaginary));
    }
    let result = if base.is_nan() && exponent != 0.0 { base } else { base.powf(exponent) };
    if finite && result.is_infinite() {
        return Err(ErrorKind::OverflowError.with("(34, 'Numerical result out of range')"));
    }
    Ok(Value::Float(result))
}

/// Whether the truncated division that left `rest` is one above the floored one.
fn overshoots(rest: f64, divisor: f64) -> bool {
    rest != 0.0 && (rest < 0.0) != (divisor < 0.0)
}

/// The remainder, with the sign of the divisor.
fn modulo(dividend: f64, divisor: f64) -> f64 {
    match dividend % divisor {
        0.0 => 0f64.copysign(divisor),
        rest if overshoots(rest, divisor) => rest + divisor,
        rest => rest,
    }
}

/// The quotient that goes with [`modulo`]. Flooring `dividend / divisor` is not the same: `1 // 0.1` is 9.
fn floor_divide(dividend: f64, divisor: f64) -> f64 {
    let rest = dividend % divisor;
    let nearly_whole = (dividend - rest) / divisor - f64::from(overshoots(rest, divisor));
    if nearly_whole == 0.0 {
        return 0f64.copysign(dividend / divisor);
    }
    let below = nearly_whole.floor();
    below + f64::from(nearly_whole - below > 0.5)
}
