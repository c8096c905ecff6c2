//! The content of string and bytes literals.

use sapwood_source::Span;
use sapwood_value::push_code_point;

use crate::Warning;
use crate::lexer::Quoting;

/// Appends the value of `content`, the part of `source` between a literal's quotes or an f-string's fields.
pub(crate) fn decode_content(
    source: &str,
    content: Span,
    quoting: Quoting,
    out: &mut Vec<u8>,
    warnings: &mut Vec<Warning>,
) -> Result<(), String> {
    let text = &source[content.range()];
    if quoting.bytes && !text.is_ascii() {
        return Err("bytes can only contain ASCII literal characters".to_owned());
    }
    if quoting.raw {
        append_text(text.as_bytes(), out);
        return Ok(());
    }
    let mut decoder = Decoder { text, quoting, out, first_doubtful: None };
    decoder.run()?;
    if let Some((at, len)) = decoder.first_doubtful {
        let escape = &text[at + 1..at + len];
        // The lexer has warned of a backslash before an f-string's brace.
        if !((quoting.formatted || quoting.template) && matches!(escape, "{" | "}")) {
            let start = content.start + at as u32;
            warnings
                .push(Warning { message: invalid_escape_message(escape), span: Span::new(start, start + len as u32) });
        }
    }
    Ok(())
}

/// Appends source text, with each of its line ends as LF.
pub(crate) fn append_text(mut text: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = memchr::memchr(b'\r', text) {
        out.extend_from_slice(&text[..at]);
        text = &text[at + 1..];
        if text.first() != Some(&b'\n') {
            out.push(b'\n');
        }
    }
    out.extend_from_slice(text);
}

/// The warning for a backslash followed by `escape`: one character, or three octal digits.
pub(crate) fn invalid_escape_message(escape: &str) -> String {
    let octal = if escape.len() == 3 { "octal " } else { "" };
    format!(
        r#""\{escape}" is an invalid {octal}escape sequence. Such sequences will not work in the future. Did you mean "\\{escape}"? A raw string is also an option."#
    )
}

struct Decoder<'a> {
    text: &'a str,
    quoting: Quoting,
    out: &'a mut Vec<u8>,
    /// The offset and length of the first escape that earns a warning; later ones get none.
    first_doubtful: Option<(usize, usize)>,
}

impl Decoder<'_> {
    fn run(&mut self) -> Result<(), String> {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(found) = memchr::memchr2(b'\\', b'\r', &bytes[at..]) {
            self.out.extend_from_slice(&bytes[at..at + found]);
            at += found;
            at = if bytes[at] == b'\r' {
                self.out.push(b'\n');
                at + 1 + usize::from(bytes.get(at + 1) == Some(&b'\n'))
            } else {
                self.escape(at)?
            };
        }
        self.out.extend_from_slice(&bytes[at..]);
        Ok(())
    }

    /// Decodes the escape whose backslash is at `at`, and gives its end.
    fn escape(&mut self, at: usize) -> Result<usize, String> {
        let is_text = !self.quoting.bytes;
        let rest = &self.text.as_bytes()[at + 1..];
        let (code, len) = match rest {
            [b'\r', b'\n', ..] => return Ok(at + 3),
            [b'\n' | b'\r', ..] => return Ok(at + 2),
            [byte @ (b'\\' | b'\'' | b'"'), ..] => (u32::from(*byte), 2),
            [b'a', ..] => (0x07, 2),
            [b'b', ..] => (0x08, 2),
            [b't', ..] => (0x09, 2),
            [b'n', ..] => (0x0A, 2),
            [b'v', ..] => (0x0B, 2),
            [b'f', ..] => (0x0C, 2),
            [b'r', ..] => (0x0D, 2),
            [b'0'..=b'7', ..] => {
                let (code, digits) = leading_number(rest, 8, 3);
                if code > 0xFF {
                    self.first_doubtful.get_or_insert((at, 4));
                }
                (code, 1 + digits)
            }
            [b'x', ..] => self.hexadecimal(at, r"\xXX")?,
            [b'u', ..] if is_text => self.hexadecimal(at, r"\uXXXX")?,
            [b'U', ..] if is_text => self.hexadecimal(at, r"\UXXXXXXXX")?,
            [b'N', ..] if is_text => self.named(at)?,
            _ => {
                if rest.first().is_some_and(u8::is_ascii) {
                    self.first_doubtful.get_or_insert((at, 2));
                }
                (u32::from(b'\\'), 1)
            }
        };
        if code < 0x80 || !is_text {
            self.out.push(code as u8);
        } else {
            push_code_point(self.out, code);
        }
        Ok(at + len)
    }

    /// The code and length of an escape that is written like `form`.
    fn hexadecimal(&self, at: usize, form: &str) -> Result<(u32, usize), String> {
        let (code, digits) = leading_number(&self.text.as_bytes()[at + 2..], 16, form.len() - 2);
        let len = 2 + digits;
        if len < form.len() && self.quoting.bytes {
            Err(format!(r"(value error) invalid \x escape at position {}", self.reported_position(at)))
        } else if len < form.len() {
            Err(self.unicode_error(at, len, &format!("truncated {form} escape")))
        } else if code > char::MAX as u32 {
            Err(self.unicode_error(at, len, "illegal Unicode character"))
        } else {
            Ok((code, len))
        }
    }

    /// `\N{BULLET}`
    fn named(&self, at: usize) -> Result<(u32, usize), String> {
        let malformed = |len| self.unicode_error(at, len, r"malformed \N character escape");
        let rest = self.text[at + 2..].strip_prefix('{').ok_or_else(|| malformed(2))?;
        let name = &rest[..rest.find('}').ok_or_else(|| malformed(3 + rest.len()))?];
        if name.is_empty() {
            return Err(malformed(3));
        }
        let len = name.len() + 4;
        let character = character_named(name);
        Ok((character.ok_or_else(|| self.unicode_error(at, len, "unknown Unicode character name"))? as u32, len))
    }

    fn unicode_error(&self, at: usize, len: usize, reason: &str) -> String {
        let (first, last) = (self.reported_position(at), self.reported_position(at + len) - 1);
        format!("(unicode error) 'unicodeescape' codec can't decode bytes in position {first}-{last}: {reason}")
    }

    /// CPython counts in a copy of the text where CRLF is one byte, each character outside ASCII has become a ten-byte
    /// escape, and a backslash before such a character, or at the very end, a six-byte one.
    fn reported_position(&self, offset: usize) -> usize {
        let (mut position, mut escaped) = (0, false);
        for character in self.text[..offset].replace("\r\n", "\n").chars() {
            position += if character.is_ascii() { 1 } else { 10 + 5 * usize::from(escaped) };
            escaped = character == '\\' && !escaped;
        }
        position + 5 * usize::from(escaped && offset == self.text.len())
    }
}

/// The value and count of the digits, at most `most`, that `text` starts with.
fn leading_number(text: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = text.iter().take(most).map_while(|&byte| (byte as char).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1))
}

fn character_named(name: &str) -> Option<char> {
    let name = name.to_ascii_uppercase();
    // The library lacks these computed names.
    if let Some(digits) = name.strip_prefix("TANGUT IDEOGRAPH-") {
        let code = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 5)?;
        return char::from_u32(code).filter(|_| matches!(code, 0x17000..=0x187F7 | 0x18D00..=0x18D08));
    }
    // The library also takes a name with more text after it, and a code with leading zeros.
    let character = unicode_names2::character(&name)?;
    let own_name = unicode_names2::name(character).map(|own| own.to_string()).unwrap_or_default();
    let is_sloppy = !own_name.is_empty() && name.starts_with(&own_name) || name.starts_with("CJK UNIFIED IDEOGRAPH-");
    (name == own_name || !is_sloppy).then_some(character)
}
