//! The text of f- and t-strings. Their fields are ordinary code, lexed as anywhere else.

use super::failure::Stop;
use super::{Lexed, Lexer, Quoting, scan};
use crate::TokenKind;
use crate::constants::invalid_escape_message;

const MAX_NESTED_STRINGS: usize = 149;
/// As in `f"{a:{b:{c}}}"`.
const MAX_NESTED_FIELDS: u32 = 3;

/// An f- or t-string that has not ended yet.
#[derive(Clone, Copy)]
pub(super) struct FString {
    pub quoting: Quoting,
    start: usize,
    /// How many brackets were open outside it.
    outer_depth: u32,
    /// How many of its fields are open: more than one inside a format specification.
    fields: u32,
}

impl FString {
    fn name(self) -> &'static str {
        if self.quoting.template { "t-string" } else { "f-string" }
    }

    /// The tokens for its start, text and end.
    fn kinds(self) -> [TokenKind; 3] {
        use TokenKind as T;
        if self.quoting.template {
            [T::TStringStart, T::TStringMiddle, T::TStringEnd]
        } else {
            [T::FStringStart, T::FStringMiddle, T::FStringEnd]
        }
    }
}

impl Lexer<'_> {
    pub(super) fn open_fstring(&mut self, start: usize, quoting: Quoting) -> Lexed {
        let content = start + quoting.opening_len();
        if self.fstrings.len() == MAX_NESTED_STRINGS {
            return Err(self.fail("too many nested f-strings or t-strings", content - 1));
        }
        let fstring = FString { quoting, start, outer_depth: self.depth, fields: 0 };
        let is_outermost = self.fstrings.is_empty();
        self.fstrings.push(fstring);
        self.push(fstring.kinds()[0], start, content);
        let mut at = self.fstring_text(content, false)?;
        // The outermost string is lexed whole, since the lean loop would not see where its fields end.
        while is_outermost && !self.fstrings.is_empty() {
            at = self.token(at)?;
        }
        Ok(at)
    }

    /// Whether the innermost open bracket is the brace of a field.
    #[inline]
    pub(super) fn is_at_top_of_field(&self) -> bool {
        self.fstrings.last().is_some_and(|open| open.outer_depth + open.fields == self.depth)
    }

    pub(super) fn close_field(&mut self, after: usize) -> Lexed {
        self.innermost().fields -= 1;
        self.fstring_text(after, false)
    }

    /// Lexes text up to the next code or the end of the string. `after_colon` is true of a format specification up to
    /// its first field, where `{{` opens a field and a display.
    pub(super) fn fstring_text(&mut self, mut start: usize, after_colon: bool) -> Lexed {
        let fstring = *self.innermost();
        let Quoting { quote, quote_len, raw, .. } = fstring.quoting;
        let [_, middle, end] = fstring.kinds();
        let bytes = self.bytes;
        let (mut at, mut plain, mut in_character_name) = (start, true, false);
        loop {
            at = scan::find(bytes, at, [quote, b'{', b'}', b'\\', b'\n', b'\r']);
            let [byte, next] = scan::window(bytes, at);
            let doubled = next == byte;
            match byte {
                // Each of these ends a token of text with the brace, and a second brace belongs to no token.
                b'{' | b'}' if self.is_literal_brace(byte, doubled, after_colon, in_character_name) => {
                    self.push_marked(middle, plain, start, at + 1);
                    at += if byte == b'}' && in_character_name { 1 } else { 2 };
                    (start, plain, in_character_name) = (at, true, false);
                }
                b'{' => {
                    let opens_at_once = at == start && !doubled;
                    if fstring.fields == MAX_NESTED_FIELDS {
                        return Err(self.fail_in_fstring("expressions nested too deeply", at - 1));
                    }
                    if !opens_at_once {
                        self.push_marked(middle, plain, start, at);
                    }
                    self.innermost().fields += 1;
                    return self.open_bracket(at);
                }
                b'}' => {
                    self.push_marked(middle, plain, start, at);
                    return match fstring.fields {
                        0 => Err(self.fail_in_fstring("single '}' is not allowed", at)),
                        _ => Ok(at),
                    };
                }
                b'\\' => {
                    plain = false;
                    if matches!(next, b'{' | b'}') {
                        if !raw {
                            self.warn(invalid_escape_message(&self.text[at + 1..at + 2]), at, at + 2);
                        }
                        at += 1;
                    } else if !raw && bytes[at + 1..].starts_with(b"N{") {
                        in_character_name = true;
                        at += 3;
                    } else {
                        at = self.skip_escaped(at);
                    }
                }
                b'\n' | b'\r' if quote_len == 3 => {
                    plain &= byte == b'\n';
                    at += 1;
                }
                _ if byte != quote => return Err(self.unterminated_fstring(at, after_colon)),
                _ if quote_len == 3 && scan::window(bytes, at) != [quote; 3] => at += 1,
                _ => {
                    if at > start {
                        self.push_marked(middle, plain, start, at);
                    }
                    self.push(end, at, at + usize::from(quote_len));
                    self.fstrings.pop();
                    return Ok(at + usize::from(quote_len));
                }
            }
        }
    }

    fn is_literal_brace(&mut self, brace: u8, doubled: bool, after_colon: bool, in_character_name: bool) -> bool {
        match brace {
            b'{' => doubled && !after_colon,
            _ => in_character_name || (doubled && self.innermost().fields == 0),
        }
    }

    #[cold]
    pub(super) fn fail_in_fstring(&mut self, problem: &str, at: usize) -> Stop {
        let name = self.innermost().name();
        self.fail(format!("{name}: {problem}"), at)
    }

    #[cold]
    fn unterminated_fstring(&mut self, at: usize, after_colon: bool) -> Stop {
        let fstring = *self.innermost();
        let name = fstring.name();
        let is_escaped = self.bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        let at_line_end = self.bytes[at] != 0 || (self.gets_final_line_end() && !is_escaped);
        if after_colon && at_line_end && fstring.quoting.quote_len == 1 {
            let problem = format!("newlines are not allowed in format specifiers for single quoted {name}s");
            return self.fail_in_fstring(&problem, at);
        }
        let message = self.unterminated_message(name, fstring.quoting.quote_len, at);
        self.fail(message, fstring.start)
    }

    fn innermost(&mut self) -> &mut FString {
        self.fstrings.last_mut().expect("an f-string is open")
    }
}
