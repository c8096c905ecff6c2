//! Text whose indentation is put in only as it is written out.

use std::io;

/// The most bytes of indentation in a dump. A sum of 10,000 terms with its positions stays just below this.
pub const MAX_DUMP_INDENTATION: u64 = 2 << 30;

/// A finished dump.
///
/// The indentation of a chain such as `a + b + ...` grows with the square of its length. It is not stored, so memory
/// stays in proportion to the tree if the dump is streamed with [`Dump::write_to`].
#[derive(Clone, Debug)]
pub struct Dump {
    /// The dump on one line.
    text: Vec<u8>,
    breaks: Vec<Break>,
    /// A line end, then the indentation of the deepest line.
    margin: Vec<u8>,
    indent_len: usize,
}

/// Why a tree has no dump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DumpError {
    /// CPython's `ValueError` for an `int` that is too long to print.
    #[error(transparent)]
    Value(#[from] sapwood_value::Error),
    /// The indentation would pass [`MAX_DUMP_INDENTATION`].
    #[error("the tree is too deep to indent: that would take more than {} GiB", MAX_DUMP_INDENTATION >> 30)]
    TooDeep,
}

/// A place where a new line starts. After a comma, it replaces the space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Break {
    pub(super) at: usize,
    pub(super) level: usize,
}

impl Dump {
    pub(super) fn new(text: Vec<u8>, breaks: Vec<Break>, indent: &str) -> Result<Self, DumpError> {
        let levels: u64 = breaks.iter().map(|line| line.level as u64).sum();
        if levels.saturating_mul(indent.len() as u64) > MAX_DUMP_INDENTATION {
            return Err(DumpError::TooDeep);
        }
        let deepest = breaks.iter().map(|line| line.level).max().unwrap_or(0);
        let margin = [b"\n", indent.repeat(deepest).as_bytes()].concat();
        Ok(Self { text, breaks, margin, indent_len: indent.len() })
    }

    /// Writes the text in many small pieces, so `out` should be buffered. There is no final line end.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        let mut start = 0;
        for &Break { at, level } in &self.breaks {
            out.write_all(&self.text[start..at])?;
            out.write_all(&self.margin[..1 + level * self.indent_len])?;
            start = at + usize::from(self.text[at - 1] == b',');
        }
        out.write_all(&self.text[start..])
    }

    /// The whole text, as UTF-8.
    pub fn into_bytes(self) -> Vec<u8> {
        if self.breaks.is_empty() {
            return self.text;
        }
        let margins: usize = self.breaks.iter().map(|line| 1 + line.level * self.indent_len).sum();
        let mut bytes = Vec::with_capacity(self.text.len() + margins);
        self.write_to(&mut bytes).expect("a vector takes every write");
        bytes
    }

    /// The whole text.
    pub fn into_string(self) -> String {
        String::from_utf8(self.into_bytes())
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}
