//! Arithmetic on `complex`, by the rules of C's Annex G that Python follows from 3.14.
//!
//! A real operand has no imaginary part, rather than a zero one. That keeps the sign in `1 - 0j`, and keeps a NaN out
//! of `1e999 * (1 + 1j)`.

use crate::{BinaryOp, Error, ErrorKind, float};

/// The real part and the imaginary part.
type Complex = (f64, f64);
type Operation = fn(Operand, Operand) -> Result<Complex, Error>;

/// One side of an operation whose other side may be complex.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    real: f64,
    imaginary: Option<f64>,
}

impl Operand {
    pub(crate) fn real(real: f64) -> Self {
        Self { real, imaginary: None }
    }

    pub(crate) fn complex(real: f64, imaginary: f64) -> Self {
        Self { real, imaginary: Some(imaginary) }
    }

    fn widened(self) -> Complex {
        (self.real, self.imaginary.unwrap_or(0.0))
    }
}

/// What the operator does where a side is complex, if complex numbers have it.
pub(crate) fn operation(op: BinaryOp) -> Option<Operation> {
    Some(match op {
        BinaryOp::Add => |left, right| Ok((left.real + right.real, plus(left.imaginary, right.imaginary))),
        BinaryOp::Sub => |left, right| Ok((left.real - right.real, minus(left.imaginary, right.imaginary))),
        BinaryOp::Mult => |left, right| {
            Ok(match (left.imaginary, right.imaginary) {
                (Some(imaginary), None) => (left.real * right.real, imaginary * right.real),
                (None, Some(imaginary)) => (right.real * left.real, imaginary * left.real),
                _ => multiply(left.widened(), right.widened()),
            })
        },
        BinaryOp::Div => |left, right| match right.imaginary {
            Some(_) => divide(left, right.widened()).ok_or_else(Error::division_by_zero),
            None => Ok((left.real / float::divisor(right.real)?, left.widened().1 / right.real)),
        },
        BinaryOp::Pow => power,
        _ => return None,
    })
}

pub(crate) fn power(base: Operand, exponent: Operand) -> Result<Complex, Error> {
    let result = match (base.widened(), exponent.widened()) {
        (base, (whole, 0.0)) if whole.fract() == 0.0 && whole.abs() <= 100.0 => {
            let product = repeated_product(base, whole.abs() as u32);
            if whole > 0.0 { Some(product) } else { divide(Operand::complex(1.0, 0.0), product) }
        }
        ((0.0, 0.0), (real, imaginary)) => {
            if imaginary != 0.0 || real < 0.0 {
                None
            } else {
                Some((0.0, 0.0))
            }
        }
        (base, exponent) => polar_power(base, exponent),
    };
    match result {
        None => Err(ErrorKind::ZeroDivisionError.with("zero to a negative or complex power")),
        Some(result) if is_infinite(result) => Err(ErrorKind::OverflowError.with("complex exponentiation")),
        Some(result) => Ok(result),
    }
}

fn repeated_product(base: Complex, count: u32) -> Complex {
    let squares = std::iter::successors(Some(base), |&square| Some(multiply(square, square)));
    let wanted = (0..u32::BITS - count.leading_zeros()).zip(squares).filter(|(bit, _)| count >> bit & 1 == 1);
    wanted.fold((1.0, 0.0), |product, (_, square)| multiply(product, square))
}

/// `None` for an infinite angle, whose cosine CPython reports as it does a power of zero.
fn polar_power((x, y): Complex, (real, imaginary): Complex) -> Option<Complex> {
    let (radius, angle) = (x.hypot(y), y.atan2(x));
    let (mut new_radius, mut new_angle) = (radius.powf(real), angle * real);
    if imaginary != 0.0 {
        new_radius *= (-angle * imaginary).exp();
        new_angle += imaginary * radius.ln();
    }
    (!new_angle.is_infinite()).then(|| (new_radius * new_angle.cos(), new_radius * new_angle.sin()))
}

fn multiply(left: Complex, right: Complex) -> Complex {
    let schoolbook = |(a, b): Complex, (c, d): Complex| (a * c - b * d, a * d + b * c);
    let product = schoolbook(left, right);
    let terms = [left.0 * right.0, left.1 * right.1, left.0 * right.1, left.1 * right.0];
    let has_infinity = is_infinite(left) || is_infinite(right) || terms.iter().any(|term| term.is_infinite());
    if !(is_lost(product) && has_infinity) {
        return product;
    }
    let zero_if_nan = |part: f64| if part.is_nan() { 0f64.copysign(part) } else { part };
    let tamed = |z: Complex| if is_infinite(z) { direction(z) } else { (zero_if_nan(z.0), zero_if_nan(z.1)) };
    scaled(f64::INFINITY, schoolbook(tamed(left), tamed(right)))
}

/// Smith's method, which scales by the larger part of the divisor to avoid overflow. `None` if the divisor is zero.
fn divide(top: Operand, bottom @ (c, d): Complex) -> Option<Complex> {
    let times_conjugate = |top: Operand, (c, d): Complex| {
        let real = plus(Some(top.real * c), top.imaginary.map(|b| b * d));
        (real, minus(top.imaginary.map(|b| b * c), Some(top.real * d)))
    };
    if bottom == (0.0, 0.0) {
        return None;
    }
    let quotient = if c.is_nan() || d.is_nan() {
        (f64::NAN, f64::NAN)
    } else {
        let (unit, norm) =
            if c.abs() >= d.abs() { ((1.0, d / c), c + d * (d / c)) } else { ((c / d, 1.0), c * (c / d) + d) };
        let (real, imaginary) = times_conjugate(top, unit);
        (real / norm, imaginary / norm)
    };
    let is_finite = |(real, imaginary): Complex| real.is_finite() && imaginary.is_finite();
    Some(if !is_lost(quotient) {
        quotient
    } else if top.imaginary.is_some() && is_infinite(top.widened()) && is_finite(bottom) {
        let (real, imaginary) = direction(top.widened());
        scaled(f64::INFINITY, times_conjugate(Operand::complex(real, imaginary), bottom))
    } else if is_infinite(bottom) && is_finite(top.widened()) {
        scaled(0.0, times_conjugate(top, direction(bottom)))
    } else {
        quotient
    })
}

/// The sum of those terms that exist.
fn plus(left: Option<f64>, right: Option<f64>) -> f64 {
    left.zip(right).map(|(left, right)| left + right).or(left).or(right).unwrap_or(0.0)
}

/// The difference of those terms that exist.
fn minus(left: Option<f64>, right: Option<f64>) -> f64 {
    left.zip(right).map(|(left, right)| left - right).or(left).or(right.map(|right| -right)).unwrap_or(0.0)
}

/// Whether both parts came out as NaN, though the true result may be an infinity or a zero.
fn is_lost((real, imaginary): Complex) -> bool {
    real.is_nan() && imaginary.is_nan()
}

fn is_infinite((real, imaginary): Complex) -> bool {
    real.is_infinite() || imaginary.is_infinite()
}

/// Where an infinite number points: each part becomes a signed one or zero.
fn direction((real, imaginary): Complex) -> Complex {
    let unit = |part: f64| f64::from(part.is_infinite()).copysign(part);
    (unit(real), unit(imaginary))
}

fn scaled(factor: f64, (real, imaginary): Complex) -> Complex {
    (factor * real, factor * imaginary)
}
