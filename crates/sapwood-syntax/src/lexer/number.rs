//! Where a number ends.

use super::{Lexed, Lexer, scan};
use crate::TokenKind;

/// Any integer of this many digits fits an `i64`.
const PLAIN_DIGITS: usize = 18;

impl Lexer<'_> {
    #[inline]
    pub(super) fn number(&mut self, start: usize) -> Lexed {
        let digits_end = scan::skip_digits(self.bytes, start);
        let most_digits = if self.bytes[start] == b'0' { 1 } else { PLAIN_DIGITS };
        let next = self.bytes[digits_end];
        let plain = digits_end - start <= most_digits && next != b'.' && !is_word_byte(next);
        let end = if plain { digits_end } else { self.end_of_number(start)? };
        self.push_marked(TokenKind::Number, plain, start, end);
        Ok(end)
    }

    #[inline(never)]
    fn end_of_number(&mut self, start: usize) -> Lexed {
        match (self.bytes[start], self.bytes[start + 1] | 0x20) {
            (b'0', b'x') => self.end_of_based(start, 16, "hexadecimal"),
            (b'0', b'o') => self.end_of_based(start, 8, "octal"),
            (b'0', b'b') => self.end_of_based(start, 2, "binary"),
            _ => self.end_of_decimal(start),
        }
    }

    /// `0x_ff`, `0o17`, `0b1_0`
    fn end_of_based(&mut self, start: usize, radix: u32, name: &str) -> Lexed {
        let is_digit = |byte: u8| (byte as char).is_digit(radix);
        let mut at = start + 2;
        loop {
            at += usize::from(self.bytes[at] == b'_');
            let group = at;
            at += self.bytes[at..].iter().take_while(|&&byte| is_digit(byte)).count();
            match self.bytes[at] {
                digit @ b'0'..=b'9' => {
                    return Err(self.fail(format!("invalid digit '{}' in {name} literal", digit as char), at));
                }
                _ if at == group => return self.malformed(name, at),
                b'_' => {}
                _ => return self.check_what_follows(start, at, name),
            }
        }
    }

    /// `1_000`, `1.`, `.5e-3`, `2j`
    fn end_of_decimal(&mut self, start: usize) -> Lexed {
        let whole_end = self.digit_groups(start)?;
        let mut at = whole_end;
        if self.bytes[at] == b'.' {
            at = self.digit_groups(at + 1)?;
        }
        if self.bytes[at] | 0x20 == b'e' {
            let signed = matches!(self.bytes[at + 1], b'+' | b'-');
            let exponent = at + 1 + usize::from(signed);
            match self.bytes[exponent] {
                b'0'..=b'9' => at = self.digit_groups(exponent)?,
                _ if signed => return self.malformed("decimal", exponent),
                // `1else`
                _ => return self.check_what_follows(start, at, "decimal"),
            }
        }
        if self.bytes[at] | 0x20 == b'j' {
            return self.check_what_follows(start, at + 1, "imaginary");
        }
        let zeros = self.bytes[start..at].iter().take_while(|byte| matches!(byte, b'0' | b'_')).count();
        if at == whole_end && zeros > 0 && start + zeros < at && !self.is_listing() {
            let message =
                "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers";
            return Err(self.fail_over(message, start, start + zeros));
        }
        self.check_what_follows(start, at, "decimal")
    }

    /// Skips digits, if there are any, and single underscores between them.
    fn digit_groups(&mut self, start: usize) -> Lexed {
        let mut at = scan::skip_digits(self.bytes, start);
        while at > start && self.bytes[at] == b'_' {
            if !self.bytes[at + 1].is_ascii_digit() {
                return self.malformed("decimal", at + 1);
            }
            at = scan::skip_digits(self.bytes, at + 1);
        }
        Ok(at)
    }

    /// A number may touch a keyword, as in `1if x else 2`, at the price of a warning. It may touch no other word.
    fn check_what_follows(&mut self, start: usize, end: usize, name: &str) -> Lexed {
        if !is_word_byte(self.bytes[end]) || self.is_listing() {
            return Ok(end);
        }
        let word_end = scan::skip_word(self.bytes, end);
        let is_keyword = match &self.bytes[end..word_end] {
            [b'i', b'f' | b'n' | b's', ..] => true,
            b"and" | b"else" | b"for" | b"or" | b"not" => self.bytes[word_end].is_ascii(),
            _ => false,
        };
        if !is_keyword {
            return self.malformed(name, end);
        }
        self.warn(format!("invalid {name} literal"), start, end);
        Ok(end)
    }

    /// The number cannot go on at `at`.
    fn malformed(&mut self, name: &str, at: usize) -> Lexed {
        Err(self.fail(format!("invalid {name} literal"), at - 1))
    }
}

#[inline(always)]
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
