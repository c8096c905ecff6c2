use wide::u8x32;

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
        let (whole, rest) = bytes.as_chunks::<32>();
        let mut last = [0; 32];
        last[..rest.len()].copy_from_slice(rest);
        // What the block before ended with. The text starts as if after a line feed.
        let (mut after_feed, mut after_return, mut count) = (1, 0, 0);
        let block = |&chunk| {
            let find = |byte| u8x32::from_array(chunk).simd_eq(u8x32::splat(byte)).to_bitmask();
            let (feeds, returns) = (find(b'\n'), find(b'\r'));
            let start_bits = (feeds << 1 | after_feed) | (returns << 1 | after_return) & !feeds;
            (after_feed, after_return) = (feeds >> 31, returns >> 31);
            let starts_before = count;
            count += start_bits.count_ones();
            Block { starts_before, start_bits }
        };
        let blocks: Vec<_> = whole.iter().chain([&last]).map(block).collect();

        // Two starts are written whether or not the block has them, which is quicker than asking.
        let mut starts = vec![0; count as usize + 2];
        for (block, offset) in blocks.iter().zip((0u32..).step_by(32)) {
            let (mut at, mut left) = (block.starts_before as usize, block.start_bits);
            loop {
                for start in &mut starts[at..at + 2] {
                    *start = offset + left.trailing_zeros();
                    left &= left.wrapping_sub(1);
                }
                at += 2;
                if left == 0 {
                    break;
                }
            }
        }
        starts.truncate(count as usize);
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
