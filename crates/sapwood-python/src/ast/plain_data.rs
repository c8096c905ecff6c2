//! A short cut for `literal_eval` on one line of data as `repr` writes it, where setting up a parse would take most of
//! the time. It knows a small part of the grammar, refuses nothing, and leaves everything else to the parser.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

/// Longer text is parsed, which lets other threads run and costs as little for each byte.
const LONGEST: usize = 2048;
const DEEPEST: usize = 32;

/// The value of `text`, if it is made only of decimal numbers, strings without escapes, `True`, `False`, `None`, tuples,
/// lists and dictionaries.
pub fn read<'py>(py: Python<'py>, text: &str) -> Option<Bound<'py, PyAny>> {
    let mut reader = Reader { py, rest: Some(text).filter(|text| text.len() <= LONGEST)?, members: Vec::new() };
    reader.value(0).filter(|_| matches!(reader.rest, "" | "\n"))
}

struct Reader<'a, 'py> {
    py: Python<'py>,
    rest: &'a str,
    /// The members of the tuples and lists that are still open.
    members: Vec<Bound<'py, PyAny>>,
}

impl<'a, 'py> Reader<'a, 'py> {
    fn value(&mut self, depth: usize) -> Option<Bound<'py, PyAny>> {
        let py = self.py;
        match *self.rest.as_bytes().first()? {
            _ if depth > DEEPEST => None,
            quote @ (b'\'' | b'"') => {
                let length =
                    self.rest.bytes().skip(1).position(|byte| byte == quote || byte == b'\\' || byte < b' ')?;
                let content = self.take(length + 2).strip_suffix(char::from(quote))?;
                Some(PyString::new(py, &content[1..]).into_any())
            }
            opener @ (b'[' | b'(') => {
                let first = self.members.len();
                let ends_in_comma = self.bracketed(if opener == b'[' { b']' } else { b')' }, |reader| {
                    reader.value(depth + 1).map(|member| reader.members.push(member))
                })?;
                let mut members = self.members.drain(first..);
                match opener {
                    b'[' => PyList::new(py, members).ok().map(Bound::into_any),
                    // (1)
                    _ if members.len() == 1 && !ends_in_comma => members.next(),
                    _ => PyTuple::new(py, members).ok().map(Bound::into_any),
                }
            }
            b'{' => {
                let dict = PyDict::new(py);
                self.bracketed(b'}', |reader| {
                    let key = reader.value(depth + 1).filter(|_| reader.eat(b':'))?;
                    dict.set_item(key, reader.value(depth + 1)?).ok()
                })?;
                Some(dict.into_any())
            }
            _ => {
                let length = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte));
                word(py, self.take(length.count()))
            }
        }
    }

    /// Reads from an opening bracket to `closer`, and says whether a comma came last.
    fn bracketed(&mut self, closer: u8, mut member: impl FnMut(&mut Self) -> Option<()>) -> Option<bool> {
        self.take(1);
        while !self.eat(closer) {
            member(self)?;
            if !self.eat(b',') {
                return self.eat(closer).then_some(false);
            }
        }
        Some(true)
    }

    fn eat(&mut self, sign: u8) -> bool {
        let is_next = self.rest.as_bytes().first() == Some(&sign);
        if is_next {
            self.take(1);
        }
        is_next
    }

    /// Takes `length` bytes, which end in an ASCII character, and the spaces after them.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = &rest[rest.bytes().take_while(|&byte| byte == b' ').count()..];
        taken
    }
}

fn word<'py>(py: Python<'py>, word: &str) -> Option<Bound<'py, PyAny>> {
    match word.strip_prefix('-').unwrap_or(word).as_bytes() {
        // Python refuses `007`.
        [b'0', b'0'..=b'9', ..] => return None,
        [b'0'..=b'9', ..] if word.bytes().any(|byte| matches!(byte, b'.' | b'e')) => {
            word.parse::<f64>().ok()?.into_bound_py_any(py)
        }
        [b'0'..=b'9', ..] => word.parse::<i64>().ok()?.into_bound_py_any(py),
        _ if word == "None" => Ok(py.None().into_bound(py)),
        _ if word == "True" || word == "False" => (word == "True").into_bound_py_any(py),
        _ => return None,
    }
    .ok()
}
