//! `template % arguments`, for `str` and `bytes`.

use std::iter::repeat_n;

use num_bigint::{BigInt, Sign};
use num_traits::FromPrimitive;

use crate::number::{Int, Number};
use crate::repr::decimal;
use crate::text::{code_points, from_code_points};
use crate::{Error, ErrorKind, MAX_SIZE, Value, ValueRef, subscript};

/// The most digits that a float may be asked for. None has more than 1,074 that are not zero.
const MAX_FLOAT_PRECISION: usize = 10_000;

/// `template % arguments`, where `is_bytes` tells which type the template has.
pub(crate) fn format(template: &[u8], is_bytes: bool, arguments: ValueRef<'_>) -> Result<Value, Error> {
    let mut formatter = Formatter {
        template: units(template, is_bytes),
        at: 0,
        is_bytes,
        copied: 0,
        pending: match arguments {
            ValueRef::Tuple(items) => items.iter().rev().cloned().collect(),
            single => vec![single.to_value()],
        },
        // Whatever can be subscripted counts as a mapping, unless it is a tuple or text.
        mapping: match arguments {
            ValueRef::Dict(_) | ValueRef::List(_) => Some(arguments),
            ValueRef::Bytes(_) if !is_bytes => Some(arguments),
            _ => None,
        },
    };
    let mut out = Vec::new();
    while let Some(unit) = formatter.next() {
        if unit != u32::from(b'%') || formatter.eat(b'%') {
            out.push(unit);
            continue;
        }
        formatter.conversion(&mut out)?;
        if out.len().max(formatter.copied) > MAX_SIZE.max(template.len()) {
            return Err(Error::too_many_items());
        }
    }
    if !formatter.pending.is_empty() && formatter.mapping.is_none() {
        let what = if is_bytes { "bytes" } else { "string" };
        return Err(ErrorKind::TypeError.with(format!("not all arguments converted during {what} formatting")));
    }
    Ok(formatter.text(&out))
}

/// The bytes of a `bytes`, or the code points of a `str`.
fn units(text: &[u8], is_bytes: bool) -> Vec<u32> {
    if is_bytes { text.iter().map(|&byte| byte.into()).collect() } else { code_points(text).collect() }
}

struct Formatter<'a> {
    template: Vec<u32>,
    at: usize,
    is_bytes: bool,
    /// The arguments that are still unused, last first.
    pending: Vec<Value>,
    mapping: Option<ValueRef<'a>>,
    /// The size of what was taken from the mapping, which a template may ask for any number of times.
    copied: usize,
}

/// What stands between a `%` and its letter.
#[derive(Default)]
struct Spec {
    flush_left: bool,
    zeros: bool,
    alternate: bool,
    /// What a number that is not negative starts with.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
}

impl Formatter<'_> {
    fn conversion(&mut self, out: &mut Vec<u32>) -> Result<(), Error> {
        if self.eat(b'(') {
            self.pending = vec![self.named_argument()?];
        }
        let spec = self.spec()?;
        let unit = self.next().ok_or_else(|| ErrorKind::ValueError.with("incomplete format"))?;
        let argument = self.argument()?;
        let (argument, letter) = (argument.as_ref(), u8::try_from(unit).map_or('?', char::from));
        // Zeros go between the sign of a number and its digits.
        let number = |(lead, digits): (String, String)| (Some(lead), units(digits.as_bytes(), true));
        let (lead, body) = match letter {
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => number(integer(letter, argument, &spec)?),
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => number(float(letter, self.real(argument)?, &spec)?),
            'c' => (None, vec![self.character(argument)?]),
            's' | 'r' | 'a' | 'b' if letter != 'b' || self.is_bytes => {
                let mut text = self.string(letter, argument)?;
                text.truncate(spec.precision.unwrap_or(usize::MAX));
                (None, text)
            }
            _ => {
                let (shown, at) = (if self.is_bytes || (31..127).contains(&unit) { letter } else { '?' }, self.at - 1);
                return Err(ErrorKind::ValueError
                    .with(format!("unsupported format character '{shown}' ({unit:#x}) at index {at}")));
            }
        };
        let zeros = spec.zeros && lead.is_some() && !spec.flush_left;
        let lead = lead.unwrap_or_default();
        let room = spec.width.saturating_sub(lead.len() + body.len());
        let fill = |with: u8, wanted: bool| repeat_n(u32::from(with), if wanted { room } else { 0 });
        out.extend(fill(b' ', !zeros && !spec.flush_left).chain(lead.bytes().map(u32::from)).chain(fill(b'0', zeros)));
        out.extend(body.into_iter().chain(fill(b' ', spec.flush_left)));
        Ok(())
    }

    /// `%(name)s`, after the parenthesis.
    fn named_argument(&mut self) -> Result<Value, Error> {
        let mapping = self.mapping.ok_or_else(|| ErrorKind::TypeError.with("format requires a mapping"))?;
        let (start, mut depth) = (self.at, 1);
        while depth > 0 {
            let unit = self.next().ok_or_else(|| ErrorKind::ValueError.with("incomplete format key"))?;
            depth += i64::from(unit == u32::from(b'(')) - i64::from(unit == u32::from(b')'));
        }
        let argument = subscript(mapping, self.text(&self.template[start..self.at - 1]).as_ref())?;
        self.copied += argument.as_ref().size() + mapping.len().unwrap_or(0);
        Ok(argument)
    }

    fn spec(&mut self) -> Result<Spec, Error> {
        let mut spec = Spec::default();
        while let Some(flag) = b"-+ #0".iter().find(|&&flag| self.eat(flag)) {
            match flag {
                b'-' => spec.flush_left = true,
                b'+' => spec.plus = "+",
                b' ' if spec.plus.is_empty() => spec.plus = " ",
                b'#' => spec.alternate = true,
                b'0' => spec.zeros = true,
                _ => {}
            }
        }
        let width = self.count()?;
        spec.flush_left |= width < 0;
        spec.width = width.unsigned_abs() as usize;
        if self.eat(b'.') {
            spec.precision = Some(self.count()?.max(0) as usize);
        }
        // C's lengths mean nothing here.
        _ = b"hlL".iter().any(|&length| self.eat(length));
        Ok(spec)
    }

    /// A width or precision: digits, or `*` for the next argument.
    fn count(&mut self) -> Result<i64, Error> {
        let mut count: i64 = 0;
        if self.eat(b'*') {
            let given = Int::of(self.argument()?.as_ref()).map(Int::saturated);
            count = given.ok_or_else(|| ErrorKind::TypeError.with("* wants int"))?;
        } else {
            while let Some(digit) = (0..10).find(|digit| self.eat(b'0' + digit)) {
                count = count.saturating_mul(10).saturating_add(digit.into());
            }
        }
        if count.unsigned_abs() > MAX_SIZE as u64 { Err(Error::too_many_items()) } else { Ok(count) }
    }

    fn string(&self, letter: char, argument: ValueRef<'_>) -> Result<Vec<u32>, Error> {
        let mut text = Vec::new();
        match (letter, self.is_bytes, argument) {
            ('s', false, _) => argument.write_str(&mut text)?,
            ('r', false, _) => argument.write_repr(&mut text)?,
            ('r' | 'a', ..) => argument.write_ascii(&mut text)?,
            (_, _, ValueRef::Bytes(bytes)) => text.extend_from_slice(bytes),
            _ => {
                let wanted = "a bytes-like object, or an object that implements __bytes__";
                return Err(ErrorKind::TypeError.with(format!("%b requires {wanted}, not '{}'", argument.type_name())));
            }
        }
        Ok(units(&text, self.is_bytes))
    }

    fn character(&self, argument: ValueRef<'_>) -> Result<u32, Error> {
        let (limit, range, wanted) = match self.is_bytes {
            true => (256, "256", "an integer in range(256) or a single byte"),
            false => (0x11_0000, "0x110000", "an int or a unicode character"),
        };
        let given = match (argument, Int::of(argument)) {
            (_, Some(number)) => {
                let unit = u32::try_from(number.saturated()).ok().filter(|&unit| unit < limit);
                return unit.ok_or_else(|| ErrorKind::OverflowError.with(format!("%c arg not in range({range})")));
            }
            (ValueRef::Str(text) | ValueRef::Bytes(text), _)
                if matches!(argument, ValueRef::Bytes(_)) == self.is_bytes =>
            {
                match units(text, self.is_bytes)[..] {
                    [unit] => return Ok(unit),
                    ref all => {
                        format!("a {} of length {}", if self.is_bytes { "bytes object" } else { "string" }, all.len())
                    }
                }
            }
            _ => argument.type_name().into(),
        };
        Err(ErrorKind::TypeError.with(format!("%c requires {wanted}, not {given}")))
    }

    fn real(&self, argument: ValueRef<'_>) -> Result<f64, Error> {
        match Number::of(argument).map(Number::to_float) {
            Some(converted) if converted.is_ok() || !self.is_bytes => converted,
            _ => {
                let complaint = if self.is_bytes { "float argument required" } else { "must be real number" };
                Err(ErrorKind::TypeError.with(format!("{complaint}, not {}", argument.type_name())))
            }
        }
    }

    fn argument(&mut self) -> Result<Value, Error> {
        self.pending.pop().ok_or_else(|| ErrorKind::TypeError.with("not enough arguments for format string"))
    }

    fn text(&self, units: &[u32]) -> Value {
        match self.is_bytes {
            true => Value::Bytes(units.iter().map(|&unit| unit as u8).collect()),
            false => Value::Str(from_code_points(units.iter().copied())),
        }
    }

    fn next(&mut self) -> Option<u32> {
        self.template.get(self.at).copied().inspect(|_| self.at += 1)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.template.get(self.at) == Some(&byte.into());
        self.at += usize::from(is_next);
        is_next
    }
}

/// The sign and prefix, then the digits.
fn integer(letter: char, argument: ValueRef<'_>, spec: &Spec) -> Result<(String, String), Error> {
    let is_decimal = matches!(letter, 'd' | 'i' | 'u');
    let value = match Number::of(argument) {
        Some(Number::Int(value)) => value.to_big().into_owned(),
        Some(Number::Float(value)) if is_decimal => {
            BigInt::from_f64(value.trunc()).ok_or_else(|| match value.is_nan() {
                true => ErrorKind::ValueError.with("cannot convert float NaN to integer"),
                false => ErrorKind::OverflowError.with("cannot convert float infinity to integer"),
            })?
        }
        _ => {
            let (wanted, given) = (if is_decimal { "a real number" } else { "an integer" }, argument.type_name());
            return Err(ErrorKind::TypeError.with(format!("%{letter} format: {wanted} is required, not {given}")));
        }
    };
    let digits = match letter {
        'o' => format!("{:o}", value.magnitude()),
        'x' => format!("{:x}", value.magnitude()),
        'X' => format!("{:X}", value.magnitude()),
        _ => decimal(&value)?.replace('-', ""),
    };
    let sign = if value.sign() == Sign::Minus { "-" } else { spec.plus };
    let lead = if spec.alternate && !is_decimal { format!("{sign}0{letter}") } else { sign.into() };
    Ok((lead, "0".repeat(spec.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits))
}

/// The sign, then the digits.
fn float(letter: char, value: f64, spec: &Spec) -> Result<(String, String), Error> {
    let (magnitude, precision) = (value.abs(), spec.precision.unwrap_or(6));
    if precision > MAX_FLOAT_PRECISION {
        return Err(ErrorKind::TooLarge.with(format!("the result would have more than {MAX_FLOAT_PRECISION} digits")));
    }
    let fixed = |places: usize| (format!("{magnitude:.places$}"), None);
    let scientific = |places: usize| {
        let text = format!("{magnitude:.places$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
        (digits.to_owned(), exponent.parse::<i64>().ok())
    };
    let (mut digits, exponent) = match letter.to_ascii_lowercase() {
        _ if !value.is_finite() => (if value.is_nan() { "nan" } else { "inf" }.into(), None),
        'f' => fixed(precision),
        'e' => scientific(precision),
        _ => {
            let places = precision.max(1) - 1;
            let (mut digits, exponent) = match scientific(places) {
                (_, Some(exponent)) if (-4..=places as i64).contains(&exponent) => {
                    fixed((places as i64 - exponent) as usize)
                }
                other => other,
            };
            if digits.contains('.') && !spec.alternate {
                digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
            }
            (digits, exponent)
        }
    };
    if spec.alternate && value.is_finite() && !digits.contains('.') {
        digits.push('.');
    }
    digits.extend(exponent.map(|exponent| format!("e{exponent:+03}")));
    if letter.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    Ok((if value.is_sign_negative() && !value.is_nan() { "-" } else { spec.plus }.into(), digits))
}
