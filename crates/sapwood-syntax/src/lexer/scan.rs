//! Finding the end of a run of bytes, 16 at a time.

use wide::u8x16;

/// Room for the longest load, from wherever the lean loop may stand.
const PADDING: &str = match str::from_utf8(&[0; 192]) {
    Ok(zeros) => zeros,
    Err(_) => unreachable!(),
};

/// A text followed by enough zeros for a vector load at its very end. Every scan stops at a zero.
pub(crate) struct Padded(String);

impl Padded {
    pub fn new(text: &str) -> Self {
        Self([text, PADDING].concat())
    }

    pub fn text(&self) -> &str {
        &self.0[..self.0.len() - PADDING.len()]
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub fn into_text(mut self) -> String {
        self.0.truncate(self.0.len() - PADDING.len());
        self.0
    }
}

/// A constant table with one entry for each byte.
macro_rules! byte_table {
    (|$byte:ident| $entry:expr) => {{
        let mut table = [{
            let $byte = 0_u8;
            $entry
        }; 256];
        let mut index = 0;
        while index < 256 {
            let $byte = index as u8;
            table[index] = $entry;
            index += 1;
        }
        table
    }};
}

pub(super) use byte_table;

/// The `N` bytes from `at`.
#[inline(always)]
pub(super) fn window<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..at + N].first_chunk().expect("the slice has N bytes")
}

/// The first offset from `at` whose bit `stops` sets.
#[inline(always)]
fn scan(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u32) -> usize {
    loop {
        let found = stops(u8x16::from_array(window(bytes, at)));
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += 16;
    }
}

#[inline(always)]
fn is(chunk: u8x16, byte: u8) -> u8x16 {
    chunk.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_between(chunk: u8x16, low: u8, high: u8) -> u8x16 {
    let above_low = chunk - u8x16::splat(low);
    above_low.min(u8x16::splat(high - low)).simd_eq(above_low)
}

/// Marks ASCII letters, digits and underscores.
#[inline(always)]
fn word_bits(chunk: u8x16) -> u32 {
    let letters = is_between(chunk | u8x16::splat(0x20), b'a', b'z');
    (letters | is_between(chunk, b'0', b'9') | is(chunk, b'_')).to_bitmask()
}

/// Two maps of `bytes`, with a bit for each: whether it is part of a word, and whether it is a space.
pub(super) fn words_and_spaces(bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let chunks = bytes.as_chunks().0.iter().map(|&chunk| u8x16::from_array(chunk));
    let words: Vec<_> = chunks.clone().map(|chunk| (word_bits(chunk) as u16).to_le_bytes()).collect();
    let spaces: Vec<_> = chunks.map(|chunk| (is(chunk, b' ').to_bitmask() as u16).to_le_bytes()).collect();
    (words.into_flattened(), spaces.into_flattened())
}

#[inline(always)]
pub(super) fn skip_word(bytes: &[u8], at: usize) -> usize {
    scan(bytes, at, |chunk| word_bits(chunk) ^ 0xFFFF)
}

#[inline(always)]
pub(super) fn skip_digits(bytes: &[u8], at: usize) -> usize {
    scan(bytes, at, |chunk| is_between(chunk, b'0', b'9').to_bitmask() ^ 0xFFFF)
}

#[inline(always)]
pub(super) fn skip_spaces(bytes: &[u8], at: usize) -> usize {
    scan(bytes, at, |chunk| is(chunk, b' ').to_bitmask() ^ 0xFFFF)
}

/// Finds the first of `wanted`, or a zero.
#[inline(always)]
pub(super) fn find<const N: usize>(bytes: &[u8], at: usize, wanted: [u8; N]) -> usize {
    scan(bytes, at, |chunk| wanted.iter().fold(is(chunk, 0), |found, &byte| found | is(chunk, byte)).to_bitmask())
}

/// Skips the LF, CRLF or CR at `at`.
#[inline(always)]
pub(super) fn skip_line_end(bytes: &[u8], at: usize) -> usize {
    at + 1 + usize::from(window(bytes, at) == *b"\r\n")
}
