//! Numbers.

use sapwood_value::{BigInt, MAX_STR_DIGITS, Value};

/// The value of a `Number` token.
pub(crate) fn number_value(token: &str) -> Result<Value, String> {
    if token.contains('_') {
        return number_value(&token.replace('_', ""));
    }
    let float = |text: &str| text.parse().expect("the lexer checked the number");
    Ok(match token.as_bytes() {
        [b'0', b'x' | b'X', ..] => integer(&token[2..], 16),
        [b'0', b'o' | b'O', ..] => integer(&token[2..], 8),
        [b'0', b'b' | b'B', ..] => integer(&token[2..], 2),
        [.., b'j' | b'J'] => Value::Complex(0.0, float(&token[..token.len() - 1])),
        digits if !digits.iter().all(u8::is_ascii_digit) => Value::Float(float(token)),
        // Only zero itself may have leading zeros.
        [b'0', ..] => Value::Int(0),
        digits if digits.len() > MAX_STR_DIGITS => {
            return Err(format!(
                "Exceeds the limit ({MAX_STR_DIGITS} digits) for integer string conversion: value has {} digits; \
                 use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer \
                 literals to avoid decimal conversion limits.",
                digits.len()
            ));
        }
        _ => integer(token, 10),
    })
}

fn integer(digits: &str, radix: u32) -> Value {
    i64::from_str_radix(digits, radix).map_or_else(
        |_| BigInt::parse_bytes(digits.as_bytes(), radix).expect("the lexer checked the digits").into(),
        Value::Int,
    )
}
