use crate::Span;

/// A place in a text, as CPython's trees count it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Counted from 1.
    pub line: u32,
    /// UTF-8 bytes since the start of the line, counted from 0.
    pub column: u32,
}

/// A [`Span`] as lines and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The first byte.
    pub start: Position,
    /// One past the last byte.
    pub end: Position,
}

/// Turns byte offsets into lines and columns in constant time. LF, CRLF and a lone CR each end a line.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    blocks: Vec<Block>,
    len: u32,
}

/// The lines that start in 32 bytes of text.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    starts_before: u32,
    start_bits: u32,
}

impl LineIndex {
    /// Indexes `text`, which must be shorter than 4 GiB.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = Vec::with_capacity(bytes.len() / 24 + 2);
        starts.push(0);
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
                starts.push(at as u32 + 1);
            }
        }
        let mut blocks = vec![Block::default(); bytes.len() / 32 + 1];
        for &start in &starts {
            blocks[start as usize / 32].start_bits |= 1 << (start % 32);
        }
        let mut seen = 0;
        for block in &mut blocks {
            block.starts_before = seen;
            seen += block.start_bits.count_ones();
        }
        Self { starts, blocks, len: bytes.len() as u32 }
    }

    /// The line and column of `offset`. An offset past the end counts as the end.
    #[inline]
    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.len);
        let block = self.blocks[offset as usize / 32];
        let line = block.starts_before + (block.start_bits << (31 - offset % 32)).count_ones();
        Position { line, column: offset - self.starts[line as usize - 1] }
    }

    /// The lines and columns of both ends of `span`.
    #[inline]
    pub fn location(&self, span: Span) -> Location {
        Location { start: self.position(span.start), end: self.position(span.end) }
    }

    /// The bytes of a line (counted from 1) with its line end, if there is such a line.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let start = *self.starts.get((line as usize).checked_sub(1)?)?;
        Some(Span::new(start, self.starts.get(line as usize).copied().unwrap_or(self.len)))
    }

    /// The number of lines, not counting the empty one after a final line end.
    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - u32::from(self.starts.last() == Some(&self.len))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_offset_agrees_with_counting() {
        let text = "a\r\nbb\rccc\n\n".repeat(9) + &"x".repeat(70) + "\nend";
        let index = LineIndex::new(&text);
        let mut want = Position { line: 1, column: 0 };
        for (at, byte) in text.bytes().enumerate() {
            assert_eq!(index.position(at as u32), want);
            want.column += 1;
            if byte == b'\n' || (byte == b'\r' && !text[at..].starts_with("\r\n")) {
                want = Position { line: want.line + 1, column: 0 };
            }
        }
        assert_eq!(index.position(u32::MAX), want);
        assert_eq!(index.line_count(), 38);
        assert_eq!(index.line_span(2), Some(Span::new(3, 6)));
    }

    #[test]
    fn a_final_line_end_starts_no_line() {
        assert_eq!(["", "a", "a\n", "a\n\n"].map(|text| LineIndex::new(text).line_count()), [0, 1, 1, 2]);
    }
}
