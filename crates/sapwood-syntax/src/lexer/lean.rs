//! The loop that lexes most tokens of a text that is about to be parsed.
//!
//! A first sweep notes, one bit for each byte, where the words and spaces are. The start and length of a token then
//! come from counting bits, without waiting for the token before. Names, keywords and one-byte signs all take the same
//! path with no branch between them, which leaves the processor little to guess. Any other token goes to
//! [`Lexer::token`]. Brackets are only counted: the parser notices a mismatch.

use super::name::kind_of;
use super::punctuation::{MAX_BRACKET_DEPTH, SIGNS};
use super::{Lexed, Lexer, scan};

/// The bits that one eight-byte load is sure to have, wherever in a byte they start.
const STRETCH: usize = 56;

impl Lexer<'_> {
    pub(super) fn run_lean(&mut self, mut at: usize) -> Lexed {
        let (words, spaces) = scan::words_and_spaces(self.bytes);
        let bits_from = |bits: &[u8], at: usize| u64::from_le_bytes(scan::window(bits, at / 8)) >> (at % 8);
        'stretch: loop {
            let stretch: &[u8; 128] = self.bytes[at..].first_chunk().expect("the text is padded");
            let in_word = bits_from(&words, at) & ((1 << STRETCH) - 1);
            let mut starts = !bits_from(&spaces, at) & !(in_word & in_word << 1) & ((1 << STRETCH) - 1);
            // Set for each byte but the last of a word.
            let goes_on = in_word & in_word >> 1;
            let mut ends = !bits_from(&spaces, at) & !goes_on;
            let mut depth = self.depth;
            while starts != 0 {
                let (start, last) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize % 64);
                starts &= starts - 1;
                ends &= ends - 1;
                let sign = SIGNS[stretch[start] as usize];
                if sign.longer_with & SIGNS[stretch[last + 1] as usize].lengthens != 0 {
                    self.depth = depth;
                    at = self.token(at + start)?;
                    continue 'stretch;
                }
                // Closing a bracket that is not open wraps around, and so fails the same test.
                depth = depth.wrapping_add_signed(sign.nesting.into());
                if depth > MAX_BRACKET_DEPTH {
                    return Err(self.fail("unbalanced brackets", at));
                }
                let kind = kind_of(scan::window(stretch, start), usize::from((last + 1 - start) as u8));
                self.push_marked(kind, true, at + start, at + last + 1);
            }
            self.depth = depth;
            at += STRETCH;
        }
    }
}
