//! Reads what a Chinese keyboard types, or a PDF gives when copied from, as the ASCII that was meant.

use std::borrow::Cow;

use sapwood_source::Span;

use crate::half_width;

/// A source with its look-alike characters replaced, and the way back to its own offsets.
pub(super) struct Folded<'a> {
    source: &'a str,
    text: Cow<'a, str>,
    /// Where each replacement ends, in the text and in the source.
    ends: Vec<(usize, usize)>,
}

impl<'a> Folded<'a> {
    pub fn new(source: &'a str) -> Self {
        if source.is_ascii() {
            return Self { source, text: source.into(), ends: Vec::new() };
        }
        let (mut text, mut ends) = (String::with_capacity(source.len()), Vec::new());
        for (at, character) in source.char_indices() {
            let before = text.len();
            match half_width(character) {
                '…' => text.push_str(".."),
                '≤' => text.push_str("<="),
                '≥' => text.push_str(">="),
                '≠' => text.push_str("!="),
                '∧' => text.push_str("&&"),
                '∨' => text.push_str("||"),
                '￢' => text.push('¬'),
                other => text.push(other),
            }
            if text.len() - before != character.len_utf8() {
                ends.push((text.len(), at + character.len_utf8()));
            }
        }
        Self { source, text: text.into(), ends }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn source_span(&self, start: usize, end: usize) -> Span {
        if self.ends.is_empty() {
            return Span::new(start as u32, end as u32);
        }
        Span::new(self.source_offset(start), self.source_offset(end))
    }

    fn source_offset(&self, at: usize) -> u32 {
        let before = self.ends[..self.ends.partition_point(|&(end, _)| end <= at)].last();
        let (in_text, in_source) = before.copied().unwrap_or_default();
        self.source.ceil_char_boundary(in_source + at - in_text) as u32
    }
}
