//! `repr`, `ascii` and `str`, appended to a byte buffer.

use num_bigint::BigInt;
use sapwood_source::grow_stack;

use crate::text::{first_code_point, is_printable};
use crate::{Error, ErrorKind, MAX_STR_DIGITS, Value, ValueRef};

impl ValueRef<'_> {
    /// `repr(value)`. Set members come in order of insertion.
    ///
    /// # Errors
    /// CPython's `ValueError`, for an `int` of more than [`MAX_STR_DIGITS`] digits. So too for the next two.
    pub fn repr(self) -> Result<String, Error> {
        let mut out = Vec::new();
        self.write_repr(&mut out)?;
        Ok(String::from_utf8_lossy(&out).into_owned())
    }

    /// Appends `repr(value)`, which is valid UTF-8.
    #[inline]
    pub fn write_repr(self, out: &mut Vec<u8>) -> Result<(), Error> {
        write_value(self, false, out)
    }

    /// Appends `ascii(value)`.
    pub fn write_ascii(self, out: &mut Vec<u8>) -> Result<(), Error> {
        write_value(self, true, out)
    }

    /// Appends `str(value)`, which may hold surrogates.
    pub fn write_str(self, out: &mut Vec<u8>) -> Result<(), Error> {
        let Self::Str(text) = self else { return self.write_repr(out) };
        out.extend_from_slice(text);
        Ok(())
    }
}

/// Appends the `repr` of a `str`, given as UTF-8 that may hold surrogates.
#[inline]
pub fn write_str_repr(text: &[u8], out: &mut Vec<u8>) {
    write_quoted(text, Beyond::Printable, out);
}

/// Appends the `repr` of a `bytes`.
fn write_bytes_repr(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'b');
    write_quoted(bytes, Beyond::Bytes, out);
}

/// Appends the `repr` of a `float`.
fn write_float_repr(value: f64, out: &mut Vec<u8>) {
    if !value.is_finite() {
        let name = match value {
            f64::INFINITY => "inf",
            f64::NEG_INFINITY => "-inf",
            _ => "nan",
        };
        return out.extend_from_slice(name.as_bytes());
    }
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(value);
    if value == 0.0 || value.abs() >= 1e-4 {
        return out.extend_from_slice(text.as_bytes());
    }
    // Python turns to an exponent one place sooner than the library, and gives it at least two digits.
    match (text.split_once("e-"), text.split_once("0.0000")) {
        (Some((digits, exponent)), _) if exponent.len() == 1 => out.extend([digits, "e-0", exponent].concat().bytes()),
        (None, Some((sign, digits))) => {
            let point = if digits.len() > 1 { "." } else { "" };
            out.extend([sign, &digits[..1], point, &digits[1..], "e-05"].concat().bytes());
        }
        _ => out.extend_from_slice(text.as_bytes()),
    }
}

/// The decimal digits of a big `int`, with its sign.
pub(crate) fn decimal(value: &BigInt) -> Result<String, Error> {
    // A digit holds less than four bits, which spares a slow conversion of what is surely too long.
    let text = (value.bits() <= 4 * MAX_STR_DIGITS as u64).then(|| value.to_string());
    text.filter(|text| text.trim_start_matches('-').len() <= MAX_STR_DIGITS).ok_or_else(|| {
        ErrorKind::ValueError.with(format!(
            "Exceeds the limit ({MAX_STR_DIGITS} digits) for integer string conversion; \
             use sys.set_int_max_str_digits() to increase the limit"
        ))
    })
}

fn write_value(value: ValueRef<'_>, ascii: bool, out: &mut Vec<u8>) -> Result<(), Error> {
    let members = |open: &str, items: &[Value], close: &str, out: &mut Vec<u8>| {
        write_each(open, items, close, out, |item, out| write_value(item.as_ref(), ascii, out))
    };
    match value {
        ValueRef::None => out.extend_from_slice(b"None"),
        ValueRef::Ellipsis => out.extend_from_slice(b"Ellipsis"),
        ValueRef::Bool(true) => out.extend_from_slice(b"True"),
        ValueRef::Bool(false) => out.extend_from_slice(b"False"),
        ValueRef::Int(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        ValueRef::BigInt(value) => out.extend_from_slice(decimal(value)?.as_bytes()),
        ValueRef::Float(value) => write_float_repr(value, out),
        ValueRef::Complex(real, imaginary) => write_complex(real, imaginary, out),
        ValueRef::Str(text) => write_quoted(text, if ascii { Beyond::Escaped } else { Beyond::Printable }, out),
        ValueRef::Bytes(bytes) => write_bytes_repr(bytes, out),
        ValueRef::Tuple(items) => members("(", items, if items.len() == 1 { ",)" } else { ")" }, out)?,
        ValueRef::List(items) => members("[", items, "]", out)?,
        ValueRef::Set([]) => out.extend_from_slice(b"set()"),
        ValueRef::Set(items) => members("{", items, "}", out)?,
        ValueRef::FrozenSet([]) => out.extend_from_slice(b"frozenset()"),
        ValueRef::FrozenSet(items) => members("frozenset({", items, "})", out)?,
        ValueRef::Slice(parts) => members("slice(", parts, ")", out)?,
        ValueRef::Dict(items) => write_each("{", items, "}", out, |(key, value), out| {
            write_value(key.as_ref(), ascii, out)?;
            out.extend_from_slice(b": ");
            write_value(value.as_ref(), ascii, out)
        })?,
    }
    Ok(())
}

#[inline]
pub(crate) fn write_each<T>(
    open: &str,
    items: &[T],
    close: &str,
    out: &mut Vec<u8>,
    write: impl Fn(&T, &mut Vec<u8>) -> Result<(), Error>,
) -> Result<(), Error> {
    grow_stack(|| {
        out.extend_from_slice(open.as_bytes());
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                out.extend_from_slice(b", ");
            }
            write(item, out)?;
        }
        out.extend_from_slice(close.as_bytes());
        Ok(())
    })
}

fn write_complex(real: f64, imaginary: f64, out: &mut Vec<u8>) {
    let write_part = |part: f64, out: &mut Vec<u8>| {
        write_float_repr(part, out);
        if out.ends_with(b".0") {
            out.truncate(out.len() - 2);
        }
    };
    // Only a positive zero is left out: `-1j` is `(-0-1j)`.
    let shows_real = real.to_bits() != 0;
    if shows_real {
        out.push(b'(');
        write_part(real, out);
        if imaginary.is_nan() || imaginary.is_sign_positive() {
            out.push(b'+');
        }
    }
    write_part(imaginary, out);
    out.extend_from_slice(if shows_real { b"j)" } else { b"j" });
}

/// How the bytes beyond ASCII are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Beyond {
    /// As characters, where they are printable.
    Printable,
    /// As one escape for each character.
    Escaped,
    /// As one escape for each byte.
    Bytes,
}

#[inline]
fn write_quoted(text: &[u8], beyond: Beyond, out: &mut Vec<u8>) {
    if is_short_and_plain(text) || plain_prefix(text, b'\'') == text.len() {
        out.reserve(text.len() + 2);
        out.push(b'\'');
        out.extend_from_slice(text);
        out.push(b'\'');
    } else {
        write_escaped(text, beyond, out);
    }
}

fn write_escaped(mut text: &[u8], beyond: Beyond, out: &mut Vec<u8>) {
    let has = |byte| memchr::memchr(byte, text).is_some();
    let quote = if has(b'\'') && !has(b'"') { b'"' } else { b'\'' };
    out.push(quote);
    loop {
        let (plain, rest) = text.split_at(plain_prefix(text, quote));
        out.extend_from_slice(plain);
        let Some(&byte) = rest.first() else { break };
        let (point, len) = if beyond == Beyond::Bytes { (byte.into(), 1) } else { first_code_point(rest) };
        match byte {
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            b'\\' | b'\'' | b'"' => out.extend_from_slice(&[b'\\', byte]),
            _ if beyond == Beyond::Printable && is_printable(point) => out.extend_from_slice(&rest[..len]),
            _ => write_hex_escape(point, out),
        }
        text = &rest[len..];
    }
    out.push(quote);
}

fn write_hex_escape(point: u32, out: &mut Vec<u8>) {
    let (letter, digits) = match point {
        0..0x100 => (b'x', 2),
        0x100..0x1_0000 => (b'u', 4),
        _ => (b'U', 8),
    };
    out.extend_from_slice(&[b'\\', letter]);
    out.extend((0..digits).rev().map(|place| b"0123456789abcdef"[(point >> (4 * place) & 0xF) as usize]));
}

/// Tests a text of 4 to 16 bytes, as most names are, in four pieces that overlap: a loop's end would be mispredicted.
#[inline(always)]
fn is_short_and_plain(text: &[u8]) -> bool {
    let Some(last @ ..=12) = text.len().checked_sub(4) else { return false };
    let mut window = [0; 16];
    for (piece, at) in window.as_chunks_mut::<4>().0.iter_mut().zip([0, last.min(4), last.min(8), last]) {
        piece.copy_from_slice(&text[at..at + 4]);
    }
    all_plain(&window, b'\'')
}

/// With no early exit, this compiles to a few vector instructions.
#[inline(always)]
fn all_plain(chunk: &[u8; 16], quote: u8) -> bool {
    chunk.iter().fold(true, |all, &byte| all & is_plain(byte, quote))
}

#[inline(always)]
fn is_plain(byte: u8, quote: u8) -> bool {
    (b' '..=b'~').contains(&byte) & (byte != b'\\') & (byte != quote)
}

/// The number of leading bytes that stand for themselves between two of `quote`.
#[inline]
fn plain_prefix(text: &[u8], quote: u8) -> usize {
    let skipped = 16 * text.as_chunks::<16>().0.iter().take_while(|chunk| all_plain(chunk, quote)).count();
    skipped + text[skipped..].iter().take_while(|&&byte| is_plain(byte, quote)).count()
}
