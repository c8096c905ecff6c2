//! Values as JSON.

use crate::repr::write_each;
use crate::text::first_code_point;
use crate::{Error, ErrorKind, Value, ValueRef};

impl ValueRef<'_> {
    /// Appends `json.dumps(value, ensure_ascii=False)`, except that the result is always valid JSON in UTF-8: an
    /// infinity is `1e999`, a surrogate is escaped, and a set is an array.
    ///
    /// # Errors
    /// For bytes, complex numbers, `...`, a NaN and a key that is a container, none of which JSON has.
    pub fn write_json(self, out: &mut Vec<u8>) -> Result<(), Error> {
        match self {
            Self::None => out.extend_from_slice(b"null"),
            Self::Bool(true) => out.extend_from_slice(b"true"),
            Self::Bool(false) => out.extend_from_slice(b"false"),
            Self::Float(f64::INFINITY) => out.extend_from_slice(b"1e999"),
            Self::Float(f64::NEG_INFINITY) => out.extend_from_slice(b"-1e999"),
            Self::Float(value) if value.is_nan() => {
                return Err(ErrorKind::ValueError.with("Out of range float values are not JSON compliant: nan"));
            }
            Self::Int(_) | Self::BigInt(_) | Self::Float(_) => self.write_repr(out)?,
            Self::Str(text) => write_json_str(text, out),
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::FrozenSet(items) => {
                write_each("[", items, "]", out, |item, out| item.as_ref().write_json(out))?;
            }
            Self::Dict(items) => write_each("{", items, "}", out, write_item)?,
            Self::Ellipsis | Self::Complex(..) | Self::Bytes(_) | Self::Slice(_) => {
                return Err(
                    ErrorKind::TypeError.with(format!("Object of type {} is not JSON serializable", self.type_name()))
                );
            }
        }
        Ok(())
    }
}

/// Appends a `str`, which may hold surrogates, as a JSON string.
pub fn write_json_str(mut text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    while let Some(at) = text.iter().position(|&byte| matches!(byte, ..b' ' | b'"' | b'\\' | 0xED)) {
        let (point, len) = first_code_point(&text[at..]);
        out.extend_from_slice(&text[..at]);
        match text[at] {
            byte @ (b'"' | b'\\') => out.extend_from_slice(&[b'\\', byte]),
            byte @ (0x08..=0x0A | 0x0C | 0x0D) => out.extend_from_slice(&[b'\\', b"btn fr"[usize::from(byte - 0x08)]]),
            // Hangul starts with the same byte as the surrogates do.
            0xED if point < 0xD800 => out.extend_from_slice(&text[at..at + len]),
            _ => out.extend_from_slice(format!("\\u{point:04x}").as_bytes()),
        }
        text = &text[at + len..];
    }
    out.extend_from_slice(text);
    out.push(b'"');
}

fn write_item((key, value): &(Value, Value), out: &mut Vec<u8>) -> Result<(), Error> {
    match key {
        Value::Str(text) => write_json_str(text, out),
        Value::None | Value::Bool(_) | Value::Int(_) | Value::BigInt(_) | Value::Float(_) => {
            out.push(b'"');
            key.as_ref().write_json(out)?;
            out.push(b'"');
        }
        _ => {
            let given = key.as_ref().type_name();
            return Err(ErrorKind::TypeError.with(format!("keys must be str, int, float, bool or None, not {given}")));
        }
    }
    out.extend_from_slice(b": ");
    value.as_ref().write_json(out)
}
