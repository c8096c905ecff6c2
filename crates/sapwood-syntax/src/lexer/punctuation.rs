//! Operators and brackets.

use super::failure::Stop;
use super::name::kind_of;
use super::{Lexed, Lexer, scan};
use crate::TokenKind;

pub(super) const MAX_BRACKET_DEPTH: u32 = 200;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn punctuation(&mut self, at: usize) -> Lexed {
        match self.bytes[at] {
            b'(' | b'[' | b'{' => self.open_bracket(at),
            b')' | b']' | b'}' => self.close_bracket(at),
            b':' if self.is_at_top_of_field() => {
                self.push(TokenKind::Colon, at, at + 1);
                self.fstring_text(at + 1, true)
            }
            _ => self.operator(at),
        }
    }

    pub(super) fn open_bracket(&mut self, at: usize) -> Lexed {
        if self.depth >= MAX_BRACKET_DEPTH {
            return Err(self.fail("too many nested parentheses", at));
        }
        self.depth += 1;
        self.open_brackets.push(at);
        self.push(kind_of(scan::window(self.bytes, at), 1), at, at + 1);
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
        self.push(kind_of(scan::window(self.bytes, at), 1), at, at + 1);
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

    /// The longest operator at `at`.
    fn operator(&mut self, at: usize) -> Lexed {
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
            [first, b'=', _] if WITH_EQUAL[first as usize] != T::Stray => (WITH_EQUAL[first as usize], 2),
            _ => (kind_of(scan::window(self.bytes, at), 1), 1),
        };
        self.push(kind, at, at + len);
        Ok(at + len)
    }
}

/// What a byte means at the start of a token, and right after one.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Sign {
    /// 1 for an opening bracket and -1 for a closing one.
    pub nesting: i8,
    /// A word or one-byte sign is a whole token unless this shares a bit with the `lengthens` of the byte after it.
    pub longer_with: u8,
    pub lengthens: u8,
}

pub(super) static SIGNS: [Sign; 256] = scan::byte_table!(|byte| {
    const ANY: u8 = 1;
    const EQUAL: u8 = 2;
    const DOT: u8 = 4;
    const DOUBLED: u8 = 8;
    const WORD: u8 = 16;
    let starts_word = byte.is_ascii_alphabetic() || byte == b'_';
    Sign {
        nesting: matches!(byte, b'(' | b'[' | b'{') as i8 - matches!(byte, b')' | b']' | b'}') as i8,
        longer_with: match byte {
            _ if starts_word => WORD,
            _ if matches!(spelled(&[byte]), TokenKind::Stray) => ANY,
            b'.' => DOT,
            b'*' | b'/' | b'<' | b'>' | b'-' => EQUAL | DOUBLED,
            _ if matches!(spelled(&[byte, b'=']), TokenKind::Stray) => 0,
            _ => EQUAL,
        },
        lengthens: ANY
            | match byte {
                b'=' => EQUAL,
                b'.' => DOT,
                b'0'..=b'9' => DOT | WORD,
                b'*' | b'/' | b'<' | b'>' => DOUBLED,
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\'' | b'"' | 0x80.. => WORD,
                _ => 0,
            },
    }
});

static WITH_EQUAL: [TokenKind; 256] = scan::byte_table!(|byte| spelled(&[byte, b'=']));

/// The operator that is written with these one or two bytes.
pub(super) const fn spelled(text: &[u8]) -> TokenKind {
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
