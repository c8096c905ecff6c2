//! Tokens as `python -m tokenize` prints them.

use std::io::{self, Write};

use sapwood_source::LineIndex;
use sapwood_value::{count_code_points, write_str_repr};

use crate::{Token, TokenKind};

const RANGE_WIDTH: usize = 20;
const WIDTH: usize = 15;

/// Writes a line for each of the `tokens` of `source`. A file's listing starts with its `encoding`; `exact` names each
/// operator, as `-e` does.
pub fn write_tokens(
    source: &str,
    tokens: &[Token],
    encoding: Option<&str>,
    exact: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut buffer = Vec::with_capacity(4096);
    if let Some(encoding) = encoding {
        write_line([(0, 0); 2], "ENCODING", encoding, &mut buffer);
    }
    let mut places = Places { source, lines: LineIndex::new(source), is_ascii: source.is_ascii(), last: (0, 0) };
    for token in tokens.iter().take_while(|token| token.kind != TokenKind::Error) {
        let name = if exact { token.kind.exact_name() } else { token.kind.name() };
        write_line(places.range(*token), name, &source[token.span.range()], &mut buffer);
        if buffer.len() >= 64 << 10 {
            out.write_all(&buffer)?;
            buffer.clear();
        }
    }
    out.write_all(&buffer)
}

/// A line, and a column in characters.
type Place = (u32, u32);

/// Finds the places of offsets that never decrease, in time linear in the length of a line.
struct Places<'a> {
    source: &'a str,
    lines: LineIndex,
    is_ascii: bool,
    /// The last offset that was asked for, and its column.
    last: (u32, u32),
}

impl Places<'_> {
    #[inline]
    fn range(&mut self, Token { kind, span, .. }: Token) -> [Place; 2] {
        let start = self.place(span.start);
        match kind {
            // A line end stays on its line, and a missing last one is as wide as LF.
            TokenKind::Newline | TokenKind::Nl => [start, (start.0, start.1 + span.len().max(1))],
            TokenKind::Dedent | TokenKind::EndMarker if span.start as usize == self.source.len() => {
                [(self.lines.line_count() + 1, 0); 2]
            }
            _ => [start, self.place(span.end)],
        }
    }

    #[inline]
    fn place(&mut self, offset: u32) -> Place {
        let position = self.lines.position(offset);
        if self.is_ascii {
            return (position.line, position.column);
        }
        let line_start = offset - position.column;
        let (from, column) = if self.last.0 >= line_start { self.last } else { (line_start, 0) };
        self.last =
            (offset, column + count_code_points(&self.source.as_bytes()[from as usize..offset as usize]) as u32);
        (position.line, self.last.1)
    }
}

#[inline]
fn write_line([start, end]: [Place; 2], name: &str, text: &str, out: &mut Vec<u8>) {
    let from = out.len();
    for (number, separator) in [(start.0, b','), (start.1, b'-'), (end.0, b','), (end.1, b':')] {
        out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        out.push(separator);
    }
    pad::<RANGE_WIDTH>(out.len() - from, out);
    out.extend_from_slice(name.as_bytes());
    pad::<WIDTH>(name.len(), out);
    let from = out.len();
    write_str_repr(text.as_bytes(), out);
    pad::<WIDTH>(if text.is_ascii() { out.len() - from } else { count_code_points(&out[from..]) }, out);
    out.push(b'\n');
}

/// Fills up a column of which `used` characters are written. A copy of fixed size is quicker than an exact one.
#[inline(always)]
fn pad<const COLUMN: usize>(used: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(&[b' '; COLUMN]);
    out.truncate(out.len() - used.min(COLUMN));
}
