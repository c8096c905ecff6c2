//! A short cut for data as `repr` and `pprint` write it: from text to value in one pass, with no tokens and no tree.
//!
//! It takes a strict subset of literals and gives up at anything else, errors included. The parser then decides.

use sapwood_source::{Span, grow_stack};
use sapwood_value::{DictBuilder, SetBuilder, UnaryOp, Value, unary};

use crate::MAX_SOURCE_LEN;
use crate::constants::{decode_content, number_value};
use crate::lexer::Quoting;

/// Well inside the lexer's limit on brackets.
const MAX_NESTING: usize = 100;

/// The value of a text that is one container of plain data.
pub(super) fn read(text: &str) -> Option<Value> {
    // Only inside brackets do line ends and indentation mean nothing.
    if !text.starts_with(['[', '{', '(']) || text.len() > MAX_SOURCE_LEN || text.contains('\0') {
        return None;
    }
    let mut reader = Reader { text, at: 0, depth: 0 };
    let value = reader.value()?;
    text[reader.at..].bytes().all(|byte| matches!(byte, b'\n' | b'\r')).then_some(value)
}

/// What follows a value is left to its container, which takes only a comma, a colon or its closing bracket. That rules
/// out `'a' 'b'`, `1j`, `1 + 2j` and `Nonesuch`.
struct Reader<'t> {
    text: &'t str,
    at: usize,
    depth: usize,
}

impl Reader<'_> {
    #[inline]
    fn value(&mut self) -> Option<Value> {
        match self.peek() {
            b'\'' | b'"' | b'b' => self.string(),
            b'0'..=b'9' => self.number(),
            b'-' => {
                self.at += 1;
                unary(UnaryOp::USub, self.number()?.as_ref()).ok()
            }
            bracket @ (b'[' | b'(' | b'{') if self.depth < MAX_NESTING => {
                self.at += 1;
                self.depth += 1;
                let container = grow_stack(|| self.container(bracket));
                self.depth -= 1;
                container
            }
            b'N' => self.word("None", Value::None),
            b'T' => self.word("True", Value::Bool(true)),
            b'F' => self.word("False", Value::Bool(false)),
            _ => self.word("set()", Value::Set(Vec::new())),
        }
    }

    fn container(&mut self, bracket: u8) -> Option<Value> {
        let mut items = Vec::new();
        match bracket {
            b'[' => {
                self.members(b']', |reader| reader.value().map(|item| items.push(item))).map(|()| Value::List(items))
            }
            b'(' if self.eat(b')') => Some(Value::Tuple(items)),
            b'(' => {
                items.push(self.value()?);
                // (1)
                if self.eat(b')') {
                    return items.pop();
                }
                self.more_members(b')', |reader| reader.value().map(|item| items.push(item)))?;
                Some(Value::Tuple(items))
            }
            _ if self.eat(b'}') => Some(Value::Dict(Vec::new())),
            _ => {
                let first = self.value()?;
                if self.eat(b':') { self.dict(first) } else { self.set(first) }
            }
        }
    }

    fn dict(&mut self, first_key: Value) -> Option<Value> {
        let mut dict = DictBuilder::default();
        dict.insert(first_key, self.value()?).ok()?;
        self.more_members(b'}', |reader| {
            let key = reader.value().filter(|_| reader.eat(b':'))?;
            dict.insert(key, reader.value()?).ok()
        })?;
        Some(Value::Dict(dict.finish()))
    }

    fn set(&mut self, first: Value) -> Option<Value> {
        let mut set = SetBuilder::default();
        set.insert(first).ok()?;
        self.more_members(b'}', |reader| set.insert(reader.value()?).ok())?;
        Some(Value::Set(set.finish()))
    }

    /// members: close | member more_members
    #[inline]
    fn members(&mut self, close: u8, mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        while !self.eat(close) {
            member(self)?;
            if !self.eat(b',') {
                return self.eat(close).then_some(());
            }
        }
        Some(())
    }

    /// more_members: close | ',' members
    #[inline]
    fn more_members(&mut self, close: u8, member: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        if self.eat(b',') { self.members(close, member) } else { self.eat(close).then_some(()) }
    }

    /// A `str` or `bytes` on one line.
    fn string(&mut self) -> Option<Value> {
        let bytes = self.byte() == b'b';
        self.at += usize::from(bytes);
        let quote = Some(self.byte()).filter(|quote| matches!(quote, b'\'' | b'"'))?;
        let (start, mut is_plain) = (self.at + 1, !bytes);
        loop {
            self.at += 1;
            self.skip(|byte| byte != quote && !matches!(byte, b'\\' | b'\n' | b'\r'));
            match self.text.as_bytes().get(self.at..)? {
                [found, ..] if *found == quote => break,
                [b'\\', b' '..=b'~', ..] => (self.at, is_plain) = (self.at + 1, false),
                _ => return None,
            }
        }
        let (content, mut decoded) = (Span::new(start as u32, self.at as u32), Vec::new());
        self.at += 1;
        if is_plain {
            return Some(self.text[content.range()].into());
        }
        decode_content(self.text, content, Quoting { bytes, ..Quoting::default() }, &mut decoded, &mut Vec::new())
            .ok()?;
        Some(if bytes { Value::Bytes(decoded.into()) } else { Value::Str(decoded.into()) })
    }

    /// number: digits ['.' digits] ['e' sign digits], with no needless zero in front.
    fn number(&mut self) -> Option<Value> {
        let start = self.at;
        self.digits()?;
        let whole = &self.text[start..self.at];
        if whole.len() > 1 && whole.starts_with('0') {
            return None;
        }
        if self.byte() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if let [b'e', b'+' | b'-', ..] = self.text.as_bytes()[self.at..] {
            self.at += 2;
            self.digits()?;
        }
        match &self.text[start..self.at] {
            number if number.len() > whole.len() => number.parse().ok().map(Value::Float),
            _ => whole.parse().map(Value::Int).or_else(|_| number_value(whole)).ok(),
        }
    }

    #[inline]
    fn digits(&mut self) -> Option<()> {
        self.byte().is_ascii_digit().then(|| self.skip(|byte| byte.is_ascii_digit()))
    }

    fn word(&mut self, word: &str, value: Value) -> Option<Value> {
        self.text[self.at..].starts_with(word).then(|| self.at += word.len()).map(|()| value)
    }

    #[inline]
    fn eat(&mut self, sign: u8) -> bool {
        let is_next = self.peek() == sign;
        self.at += usize::from(is_next);
        is_next
    }

    /// The next byte that is neither blank nor in a comment.
    #[inline]
    fn peek(&mut self) -> u8 {
        loop {
            match self.byte() {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                b'#' => self.skip(|byte| !matches!(byte, b'\n' | b'\r')),
                byte => return byte,
            }
        }
    }

    /// Zero at the end.
    #[inline]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&byte| is_skipped(byte)).count();
    }
}

#[cfg(test)]
mod tests {
    use super::super::parsed_literal;
    use super::read;

    const SAMPLE: &str = "{'a\\'é': [0, -12, 1.5e-07, 99999999999999999999, None], # c\r\n \
                          (1,): {True, b\"\\x00\", (2)}, -0.0: (set(), {}, (), False,)}\n";

    #[test]
    fn plain_data_is_taken() {
        assert_eq!(read(SAMPLE), Some(parsed_literal(SAMPLE).unwrap()));
        assert!(SAMPLE.trim_end().char_indices().all(|(end, _)| read(&SAMPLE[..end]).is_none()));
    }

    #[test]
    fn whatever_is_taken_after_a_slip_has_the_parsers_value() {
        let slips = ["", " ", "\n", "\r", "\x0c", "\0", "é", "'''", "\\\n", "\\N", "e+1", "\u{feff}"].map(String::from);
        let slips = slips.into_iter().chain("'\"\\#,:()[]{}-+.0_1ejbxN".chars().map(String::from));
        let mut taken = 0;
        for slip in slips {
            for (at, character) in SAMPLE.char_indices() {
                for end in [at, at + character.len_utf8()] {
                    let text = [&SAMPLE[..at], &slip, &SAMPLE[end..]].concat();
                    if let Some(value) = read(&text) {
                        assert_eq!(Ok(value), parsed_literal(&text), "{text}");
                        taken += 1;
                    }
                }
            }
        }
        assert!(taken > 500);
    }
}
