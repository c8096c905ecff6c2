//! Where a string or bytes literal ends.

use super::failure::Stop;
use super::{Lexed, Lexer, scan};
use crate::TokenKind;

/// What the opening of a literal, such as `rb"""`, says about it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quoting {
    pub raw: bool,
    pub bytes: bool,
    pub formatted: bool,
    pub template: bool,
    pub prefix_len: u8,
    /// `'` or `"`.
    pub quote: u8,
    /// 1 or 3.
    pub quote_len: u8,
}

impl Quoting {
    /// Reads the start of `literal`, which must be a token of a string or the start of an f-string.
    #[inline]
    pub fn of(literal: &[u8]) -> Self {
        let mut quoting = Self::default();
        let mut rest = literal;
        while let [letter @ b'A'..=b'z', after @ ..] = rest {
            match letter | 0x20 {
                b'r' => quoting.raw = true,
                b'b' => quoting.bytes = true,
                b'f' => quoting.formatted = true,
                b't' => quoting.template = true,
                _ => {}
            }
            quoting.prefix_len += 1;
            rest = after;
        }
        quoting.quote = rest[0];
        quoting.quote_len = if rest.starts_with(&[rest[0]; 3]) { 3 } else { 1 };
        quoting
    }

    /// The bytes before the content.
    #[inline]
    pub fn opening_len(self) -> usize {
        usize::from(self.prefix_len + self.quote_len)
    }
}

impl Lexer<'_> {
    /// The literal that starts at `start` and has its first quote at `opening`.
    #[inline(never)]
    pub(super) fn string(&mut self, start: usize, opening: usize) -> Lexed {
        let bytes = self.bytes;
        let quote = bytes[opening];
        let triple = scan::window(bytes, opening) == [quote; 3];
        let (mut at, stop_at) = if triple { (opening + 3, quote) } else { (opening + 1, b'\n') };
        let (mut plain, mut escaped_quote) = (true, false);
        let end = loop {
            at = scan::find(bytes, at, [quote, b'\\', b'\r', stop_at]);
            at = match bytes[at] {
                byte if byte == quote => {
                    if !triple {
                        break at + 1;
                    } else if scan::window(bytes, at) == [quote; 3] {
                        break at + 3;
                    }
                    at + 1
                }
                b'\\' => {
                    plain = false;
                    escaped_quote |= bytes[at + 1] == quote;
                    self.skip_escaped(at)
                }
                b'\r' if triple => {
                    plain = false;
                    at + 1
                }
                _ => return Err(self.unterminated(start, at, escaped_quote)),
            };
        };
        self.push_marked(TokenKind::String, plain, start, end);
        Ok(end)
    }

    /// Skips the backslash at `at` and the byte or line end after it.
    #[inline]
    pub(super) fn skip_escaped(&self, at: usize) -> usize {
        if self.bytes[at + 1] == 0 { at + 1 } else { scan::skip_line_end(self.bytes, at + 1) }
    }

    #[cold]
    fn unterminated(&mut self, start: usize, at: usize, escaped_quote: bool) -> Stop {
        let Quoting { quote, quote_len, .. } = Quoting::of(&self.bytes[start..]);
        // f"{x"
        if self.fstrings.last().is_some_and(|open| (open.quoting.quote, open.quoting.quote_len) == (quote, quote_len)) {
            return self.fail_in_fstring("expecting '}'", start);
        }
        let hint = if escaped_quote && quote_len == 1 { "; perhaps you escaped the end quote?" } else { "" };
        let message = self.unterminated_message("string", quote_len, at) + hint;
        self.fail(message, start)
    }

    pub(super) fn unterminated_message(&self, what: &str, quote_len: u8, at: usize) -> String {
        let quoted = if quote_len == 3 { "triple-quoted " } else { "" };
        format!("unterminated {quoted}{what} literal (detected at line {})", self.line_of(at))
    }
}
