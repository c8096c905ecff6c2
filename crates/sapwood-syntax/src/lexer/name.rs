//! Names, keywords, and the prefixes of strings.

use unicode_xid::UnicodeXID;

use super::punctuation::spelled;
use super::{Lexed, Lexer, Quoting, scan};
use crate::TokenKind;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn name(&mut self, start: usize) -> Lexed {
        let end = scan::skip_word(self.bytes, start);
        match self.bytes[end] {
            b'\'' | b'"' => self.word_before_quote(start, end),
            0x80.. => self.non_ascii_name(start, end),
            _ => Ok(self.push_word(start, end)),
        }
    }

    fn push_word(&mut self, start: usize, end: usize) -> usize {
        self.push_marked(kind_of(scan::window(self.bytes, start), end - start), true, start, end);
        end
    }

    fn non_ascii_name(&mut self, start: usize, mut end: usize) -> Lexed {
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
            return Ok(self.push_word(start, quote));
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

/// The kind of the ASCII word or one-byte sign that is the first `len` of `bytes`.
#[inline(always)]
pub(super) fn kind_of(bytes: [u8; 8], len: usize) -> TokenKind {
    let letters = u64::from_le_bytes(bytes) & MASKS[len.min(255)];
    let slot = slot(letters);
    // Choosing between two indices, not two loads, is what keeps this free of a branch.
    TABLE.kinds
        [std::hint::select_unpredictable(TABLE.keywords[slot] == letters, SLOTS + slot, bytes[0] as usize % SLOTS)]
}

/// Keeps the first `n` bytes of a word; a word too long to be a keyword becomes zero, which no keyword is.
static MASKS: [u64; 256] = {
    let mut masks = [0; 256];
    let mut len = 1;
    while len <= 8 {
        masks[len] = u64::MAX >> (64 - 8 * len);
        len += 1;
    }
    masks
};

/// A hash with no collision among the keywords, as building [`TABLE`] checks.
#[inline(always)]
const fn slot(letters: u64) -> usize {
    (letters.wrapping_mul(MULTIPLIER) >> 57) as usize
}

const MULTIPLIER: u64 = 0x2AA3_300B_2B71_1343;

const SLOTS: usize = 128;

struct Table {
    /// The letters of the keyword in each slot.
    keywords: [u64; SLOTS],
    /// First by ASCII byte, the kind of a token that starts so and is no keyword; then by slot, that of each keyword.
    kinds: [TokenKind; 2 * SLOTS],
}

static TABLE: Table = {
    let kinds = scan::byte_table!(|byte| if byte.is_ascii_alphabetic() || byte == b'_' {
        TokenKind::Name
    } else {
        spelled(&[byte])
    });
    let mut table = Table { keywords: [u64::MAX; SLOTS], kinds };
    let mut rest = TokenKind::KEYWORDS;
    while let [kind, others @ ..] = rest {
        let mut word = [0; 8];
        word.split_at_mut(kind.text().len()).0.copy_from_slice(kind.text().as_bytes());
        let letters = u64::from_le_bytes(word);
        assert!(table.keywords[slot(letters)] == u64::MAX, "two keywords share a slot: choose another multiplier");
        table.keywords[slot(letters)] = letters;
        table.kinds[SLOTS + slot(letters)] = *kind;
        rest = others;
    }
    table
};
