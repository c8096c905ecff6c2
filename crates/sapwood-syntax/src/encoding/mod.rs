//! From the bytes of a file to its text, as CPython reads them, and back.

mod codec;
mod codecs;

use std::borrow::Cow;

use crate::{ErrorKind, SyntaxError};
use codec::Codec;
use codecs::Lookup;

/// The UTF-8 byte order mark. It is no part of a text, and columns are counted after it.
pub const BOM: &[u8] = b"\xEF\xBB\xBF";
const UTF_8: &str = "utf-8";

/// The text of a source file.
#[derive(Clone, Debug)]
pub struct Decoded<'a> {
    /// The text, with its own line endings and without a byte order mark. UTF-8 is borrowed.
    pub text: Cow<'a, str>,
    /// The name that `tokenize` gives the encoding: `utf-8`, `iso-8859-1`, or the name as the file spells it.
    pub encoding: &'a str,
    /// Whether the file starts with a UTF-8 byte order mark.
    pub has_bom: bool,
    /// The bytes after that mark.
    body: &'a [u8],
    /// `None` for UTF-8.
    codec: Option<&'static Codec>,
}

/// Why a changed text cannot be written in the encoding of its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EncodeError {
    /// The encoding has no bytes for a character of the new text.
    #[error("{character:?} cannot be written in {encoding}, the encoding of this file")]
    Missing {
        /// The first such character.
        character: char,
        /// The codec's name.
        encoding: &'static str,
    },
    /// The file has two different byte sequences for one character, and text alone cannot keep them apart.
    #[error("this file spells one character in two ways in {0}, so writing it back would change other bytes")]
    Ambiguous(&'static str),
    /// A comment with `coding:` in it has come onto the first two lines, or has left them.
    #[error("the first two lines would declare another encoding; reword the comment that has `coding` in it")]
    Redeclared,
}

/// Reads a source file: UTF-8, unless a comment on one of its first two lines declares another encoding.
///
/// ```
/// let file = sapwood_syntax::decode(b"# coding: gbk\nx = '\xd6\xd0'\n")?;
/// assert_eq!(file.text, "# coding: gbk\nx = '中'\n");
/// assert_eq!(file.encode("# coding: gbk\ny = '中文'")?, b"# coding: gbk\ny = '\xd6\xd0\xce\xc4'");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, SyntaxError> {
    read(bytes).map_err(|error| match memchr::memchr(0, bytes) {
        Some(_) => SyntaxError::null_bytes(),
        None => error,
    })
}

/// Text that never was a file, in which a coding declaration is only a comment.
impl<'a> From<&'a str> for Decoded<'a> {
    fn from(text: &'a str) -> Self {
        Self { text: text.into(), encoding: UTF_8, has_bom: false, body: text.as_bytes(), codec: None }
    }
}

impl Decoded<'_> {
    /// The bytes of the file if its text were `text`. Each character that the file already has keeps its bytes, and so
    /// does the byte order mark.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, EncodeError> {
        let bytes = match self.codec {
            Some(_) if text == self.text => self.body.to_vec(),
            Some(codec) => codec.encode_like(self.body, text)?,
            None => [if self.has_bom { BOM } else { b"" }, text.as_bytes()].concat(),
        };
        // Without its first line, `import os\n# coding: latin-1` is no longer read as UTF-8.
        let [old, new] = [self.body, text.as_bytes()].map(|body| Declaration::find(body).map(|found| found.name));
        if old != new && !read(&bytes).is_ok_and(|file| file.text == text) {
            return Err(EncodeError::Redeclared);
        }
        Ok(bytes)
    }
}

fn read(bytes: &[u8]) -> Result<Decoded<'_>, SyntaxError> {
    let body = bytes.strip_prefix(BOM).unwrap_or(bytes);
    let has_bom = body.len() < bytes.len();
    let decoded = |text, encoding, codec| Decoded { text, encoding, has_bom, body, codec };
    let utf8 = || simdutf8::basic::from_utf8(body).map(Cow::Borrowed);
    let Some(declared) = Declaration::find(body).filter(|declared| declared.name != UTF_8) else {
        return utf8().map(|text| decoded(text, UTF_8, None)).map_err(|_| undeclared(body));
    };
    if has_bom {
        return Err(declared.against_bom());
    }
    let name = declared.name;
    let result = match codecs::lookup(name) {
        Lookup::Utf8 => utf8().map(|text| decoded(text, name, None)).map_err(|_| bad_utf8(&with_plain_newlines(body))),
        Lookup::Table(codec) => match codec.decode(body) {
            Ok(text) => Ok(decoded(text, name, Some(codec))),
            Err(fault) => Err(codec.decode(&with_plain_newlines(body)).err().unwrap_or(fault)),
        },
        Lookup::Unsupported => Err(format!("Sapwood cannot read the encoding '{name}': save the file as UTF-8")),
        Lookup::NotText => {
            Err(format!("'{name}' is not a text encoding; use codecs.decode() to handle arbitrary codecs"))
        }
        Lookup::Unknown => Err(format!("unknown encoding: {name}")),
    };
    result.map_err(|message| SyntaxError { column: -1, ..SyntaxError::unplaced(ErrorKind::SyntaxError, message) })
}

/// A comment such as `# -*- coding: latin-1 -*-`.
struct Declaration<'a> {
    name: &'a str,
    line: i32,
    line_len: usize,
}

impl<'a> Declaration<'a> {
    /// The second line counts only after a first that is blank or a comment.
    fn find(mut rest: &'a [u8]) -> Option<Self> {
        for line in 1..=2 {
            let indent = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0c')).count();
            if !matches!(rest.get(indent), Some(b'#' | b'\r' | b'\n')) {
                return None;
            }
            let line_len = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
            let (comment, after) = rest.split_at(line_len);
            if let Some(name) = declared_name(comment) {
                return Some(Self { name: usual_spelling(name), line, line_len });
            }
            rest = after.strip_prefix(b"\r\n").or(after.get(1..))?;
        }
        None
    }

    fn against_bom(&self) -> SyntaxError {
        SyntaxError {
            line: self.line,
            end_line: Some(self.line),
            // CPython counts the line end of the second line, and not that of the first.
            end_column: Some(self.line_len as i32 + self.line - 1),
            ..SyntaxError::unplaced(ErrorKind::SyntaxError, format!("encoding problem: {} with BOM", self.name))
        }
    }
}

/// The first match of `coding[:=][ \t]*([-\w.]+)`.
fn declared_name(comment: &[u8]) -> Option<&str> {
    memchr::memmem::find_iter(comment, b"coding").find_map(|at| {
        let [b':' | b'=', rest @ ..] = &comment[at + "coding".len()..] else { return None };
        let rest = &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
        let len = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte)).count();
        str::from_utf8(&rest[..len]).ok().filter(|name| !name.is_empty())
    })
}

/// Emacs adds the kind of line end to a name, as in `utf-8-unix`. CPython knows this of two encodings.
fn usual_spelling(name: &str) -> &str {
    let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    let is = |stem: &str| {
        let mut folded = name.bytes().map(fold);
        folded.by_ref().take(stem.len()).eq(stem.bytes()) && folded.next().is_none_or(|byte| byte == b'-')
    };
    if is(UTF_8) {
        UTF_8
    } else if ["latin-1", "iso-8859-1", "iso-latin-1"].into_iter().any(is) {
        "iso-8859-1"
    } else {
        name
    }
}

/// The bytes as CPython hands them to a codec, whose messages count positions in them.
fn with_plain_newlines(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(bytes.len() + 1);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
            b'\r' => plain.push(b'\n'),
            _ => plain.push(byte),
        }
    }
    if plain.last() != Some(&b'\n') {
        plain.push(b'\n');
    }
    plain
}

/// The text before the first byte that is not UTF-8, and the bytes of the broken character.
fn first_broken(bytes: &[u8]) -> (&str, &[u8]) {
    bytes.utf8_chunks().next().map_or(("", b""), |chunk| (chunk.valid(), chunk.invalid()))
}

/// The error for bytes that are not UTF-8 in a file that is read as UTF-8 without a codec.
#[cold]
fn undeclared(bytes: &[u8]) -> SyntaxError {
    let (before, broken) = first_broken(bytes);
    let end = sapwood_source::Span::at(before.len() as u32);
    let mut error = SyntaxError::at(ErrorKind::SyntaxError, "", before, end);
    error.message = format!(
        "Non-UTF-8 code starting with '\\x{:02x}' on line {}, but no encoding declared; \
         see https://peps.python.org/pep-0263/ for details",
        broken[0], error.line
    );
    error
}

/// The message of Python's UTF-8 codec, which reads a file that declares another name for it, such as `utf8`.
#[cold]
fn bad_utf8(bytes: &[u8]) -> String {
    let (before, broken) = first_broken(bytes);
    let reason = if matches!(broken[0], 0xC2..=0xF4) { "invalid continuation byte" } else { "invalid start byte" };
    codec::cannot_decode(UTF_8, before.len(), broken, reason)
}

#[cfg(test)]
mod tests;
