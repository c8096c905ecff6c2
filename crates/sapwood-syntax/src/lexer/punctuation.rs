//! Operators and brackets.

use super::failure::Stop;
use super::{Lexed, Lexer, scan};
use crate::TokenKind;

const MAX_BRACKET_DEPTH: u32 = 200;

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn lean_punctuation(&mut self, at: usize) -> Lexed {
        let [first, second] = scan::window(self.bytes, at);
        let sign = SIGNS[first as usize];
        if sign.longer_with & SIGNS[second as usize].lengthens != 0 {
            return self.long_operator(at);
        }
        // Closing a bracket that is not open wraps around, and so fails the same test.
        self.depth = self.depth.wrapping_add_signed(sign.nesting.into());
        if self.depth > MAX_BRACKET_DEPTH {
            return Err(self.fail("unbalanced brackets", at));
        }
        self.push(sign.kind, at, at + 1);
        Ok(at + 1)
    }

    #[inline]
    pub(super) fn careful_punctuation(&mut self, at: usize) -> Lexed {
        match self.bytes[at] {
            b'(' | b'[' | b'{' => self.open_bracket(at),
            b')' | b']' | b'}' => self.close_bracket(at),
            b':' if self.is_at_top_of_field() => {
                self.push(TokenKind::Colon, at, at + 1);
                self.fstring_text(at + 1, true)
            }
            _ => self.lean_punctuation(at),
        }
    }

    pub(super) fn open_bracket(&mut self, at: usize) -> Lexed {
        if self.depth >= MAX_BRACKET_DEPTH {
            return Err(self.fail("too many nested parentheses", at));
        }
        self.depth += 1;
        self.open_brackets.push(at);
        self.push(SIGNS[self.bytes[at] as usize].kind, at, at + 1);
        Ok(at + 1)
    }

    fn close_bracket(&mut self, at: usize) -> Lexed {
        let closing = self.bytes[at];
        let ends_field = self.is_at_top_of_field();
        match self.open_brackets.pop() {
            Some(open) => {
                self.depth -= 1;
                let pairs = matches!([self.bytes[open], closing], [b'(', b')'] | [b'[', b']'] | [b'{', b'}']);
                // A listing lets a mismatch pass, unless it would leave an f-string without its end.
                if !pairs && (ends_field || !self.is_listing()) {
                    return Err(self.mismatch(open, at, ends_field));
                }
            }
            None if self.is_listing() => {}
            None => return Err(self.fail(format!("unmatched '{}'", closing as char), at)),
        }
        self.push(SIGNS[closing as usize].kind, at, at + 1);
        if ends_field { self.close_field(at + 1) } else { Ok(at + 1) }
    }

    #[cold]
    fn mismatch(&mut self, open: usize, at: usize, ends_field: bool) -> Stop {
        let (opening, closing) = (self.bytes[open] as char, self.bytes[at] as char);
        if ends_field {
            return self.fail_in_fstring(&format!("unmatched '{closing}'"), at);
        }
        let mut message = format!("closing parenthesis '{closing}' does not match opening parenthesis '{opening}'");
        if self.line_of(open) != self.line_of(at) {
            message += &format!(" on line {}", self.line_of(open));
        }
        self.fail(message, at)
    }

    /// The longest operator at `at`, whose second byte may belong to it.
    #[inline(never)]
    fn long_operator(&mut self, at: usize) -> Lexed {
        use TokenKind as T;
        let next: [u8; 3] = scan::window(self.bytes, at);
        let (kind, len) = match next {
            [b'.', b'0'..=b'9', _] => return self.number(at),
            [b'.', b'.', b'.'] => (T::Ellipsis, 3),
            [b'*', b'*', b'='] => (T::DoubleStarEqual, 3),
            [b'/', b'/', b'='] => (T::DoubleSlashEqual, 3),
            [b'<', b'<', b'='] => (T::LeftShiftEqual, 3),
            [b'>', b'>', b'='] => (T::RightShiftEqual, 3),
            [b'*', b'*', _] => (T::DoubleStar, 2),
            [b'/', b'/', _] => (T::DoubleSlash, 2),
            [b'<', b'<', _] => (T::LeftShift, 2),
            [b'>', b'>', _] => (T::RightShift, 2),
            [b'<', b'>', _] => (T::LessGreater, 2),
            [b'-', b'>', _] => (T::Arrow, 2),
            [first, b'=', _] => (WITH_EQUAL[first as usize], 2),
            [first, ..] => (SIGNS[first as usize].kind, 1),
        };
        self.push(kind, at, at + len);
        Ok(at + len)
    }
}

/// What a byte means in an operator.
#[derive(Clone, Copy)]
struct Sign {
    /// The token that it is alone.
    kind: TokenKind,
    /// 1 for an opening bracket and -1 for a closing one.
    nesting: i8,
    /// A token may be longer than its first byte only if this shares a bit with the `lengthens` of the second.
    longer_with: u8,
    lengthens: u8,
}

static SIGNS: [Sign; 256] = scan::byte_table!(|byte| {
    const EQUAL: u8 = 1;
    const DOT: u8 = 2;
    const DOUBLED: u8 = 4;
    let with_equal = if matches!(spelled(&[byte, b'=']), TokenKind::Stray) { 0 } else { EQUAL };
    Sign {
        kind: spelled(&[byte]),
        nesting: matches!(byte, b'(' | b'[' | b'{') as i8 - matches!(byte, b')' | b']' | b'}') as i8,
        longer_with: match byte {
            b'.' => DOT,
            b'*' | b'/' | b'<' | b'>' | b'-' => EQUAL | DOUBLED,
            _ => with_equal,
        },
        lengthens: match byte {
            b'=' => EQUAL,
            b'.' | b'0'..=b'9' => DOT,
            b'*' | b'/' | b'<' | b'>' => DOUBLED,
            _ => 0,
        },
    }
});

static WITH_EQUAL: [TokenKind; 256] = scan::byte_table!(|byte| spelled(&[byte, b'=']));

/// The operator that is written with these one or two bytes.
const fn spelled(text: &[u8]) -> TokenKind {
    let mut index = 0;
    while index < TokenKind::OPERATORS.len() {
        let candidate = TokenKind::OPERATORS[index].text().as_bytes();
        let last = text.len() - 1;
        if candidate.len() == text.len() && candidate[0] == text[0] && candidate[last] == text[last] {
            return TokenKind::OPERATORS[index];
        }
        index += 1;
    }
    TokenKind::Stray
}
