//! Names, keywords, and the prefixes of strings.

use unicode_xid::UnicodeXID;

use super::{Lexed, Lexer, Quoting, scan};
use crate::TokenKind;

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn name<const CAREFUL: bool>(&mut self, start: usize) -> Lexed {
        let end = scan::skip_word(self.bytes, start);
        if NEEDS_SECOND_LOOK[self.bytes[end] as usize] {
            let at = self.unusual_name(start, end)?;
            return if CAREFUL || self.fstrings.is_empty() { Ok(at) } else { self.run::<true>(at) };
        }
        self.push_word(start, end);
        Ok(end)
    }

    #[inline(always)]
    fn push_word(&mut self, start: usize, end: usize) {
        let len = end - start;
        let letters = u64::from_le_bytes(scan::window(self.bytes, start)) & MASKS[len.min(9)];
        let (keyword, kind) = KEYWORDS[slot(letters)];
        let kind = std::hint::select_unpredictable(keyword == letters, kind, TokenKind::Name);
        self.push_marked(kind, true, start, end);
    }

    /// A word that runs into a quote or a character outside ASCII.
    #[inline(never)]
    fn unusual_name(&mut self, start: usize, mut end: usize) -> Lexed {
        if self.bytes[end].is_ascii() {
            return self.word_before_quote(start, end);
        }
        while !self.bytes[end].is_ascii() {
            end = scan::skip_word(self.bytes, end + 1);
        }
        let fits =
            |at, letter: char| if at == 0 { letter == '_' || letter.is_xid_start() } else { letter.is_xid_continue() };
        if !self.is_listing()
            && let Some((at, _)) = self.text[start..end].char_indices().find(|&(at, letter)| !fits(at, letter))
        {
            return Err(self.invalid_character(start + at));
        }
        self.push(TokenKind::Name, start, end);
        Ok(end)
    }

    fn word_before_quote(&mut self, start: usize, quote: usize) -> Lexed {
        let word = &self.bytes[start..quote];
        let count = |letter: u8| word.iter().filter(|byte| byte.to_ascii_lowercase() == letter).count();
        if word.len() > 5 || b"ubftr".iter().filter(|&&letter| count(letter) > 0).count() < word.len() {
            // `else"x"`
            self.push_word(start, quote);
            return Ok(quote);
        }
        if word.len() > 1 {
            const CLASHES: [&[u8; 2]; 7] = [b"ub", b"ur", b"uf", b"ut", b"bf", b"bt", b"ft"];
            if let Some(&&[one, other]) = CLASHES.iter().find(|pair| pair.iter().all(|&letter| count(letter) > 0)) {
                let message = format!("'{}' and '{}' prefixes are incompatible", one as char, other as char);
                return Err(self.fail_over(message, start, quote));
            }
        }
        let quoting = Quoting::of(&self.bytes[start..]);
        if quoting.formatted || quoting.template {
            self.open_fstring(start, quoting)
        } else {
            self.string(start, quote)
        }
    }
}

static NEEDS_SECOND_LOOK: [bool; 256] = scan::byte_table!(|byte| matches!(byte, b'\'' | b'"' | 0x80..));

/// Keeps the first `n` bytes of a word; a word too long to be a keyword becomes zero, which no keyword is.
static MASKS: [u64; 10] = {
    let mut masks = [0; 10];
    let mut len = 1;
    while len <= 8 {
        masks[len] = u64::MAX >> (64 - 8 * len);
        len += 1;
    }
    masks
};

/// A hash with no collision among the keywords, as building [`KEYWORDS`] checks.
#[inline(always)]
const fn slot(letters: u64) -> usize {
    (letters.wrapping_mul(MULTIPLIER) >> 57) as usize
}

const MULTIPLIER: u64 = 0x2AA3_300B_2B71_1343;

static KEYWORDS: [(u64, TokenKind); 128] = {
    let mut table = [(0, TokenKind::Name); 128];
    let mut index = 0;
    while index < TokenKind::KEYWORDS.len() {
        let kind = TokenKind::KEYWORDS[index];
        let mut word = [0; 8];
        word.split_at_mut(kind.text().len()).0.copy_from_slice(kind.text().as_bytes());
        let letters = u64::from_le_bytes(word);
        assert!(table[slot(letters)].0 == 0, "two keywords share a slot: choose another multiplier");
        table[slot(letters)] = (letters, kind);
        index += 1;
    }
    table
};
