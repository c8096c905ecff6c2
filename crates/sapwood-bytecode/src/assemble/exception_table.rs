//! The format of `co_exceptiontable`: four numbers for each range of code that a handler covers.
//!
//! A number is written six bits to a byte, highest first.

/// Set in each byte of a number but its last.
const MORE: u8 = 0x40;
/// Set in the first byte of an entry, so that the interpreter can search the table.
const FIRST: u8 = 0x80;

/// A range of code and its handler. Offsets count two-byte units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    /// How many values stay on the stack.
    pub depth: u32,
    /// Whether the offset of the instruction that raised is pushed too.
    pub wants_offset: bool,
}

impl Entry {
    pub fn write(self, table: &mut Vec<u8>) {
        let first = table.len();
        for number in [self.start, self.end - self.start, self.target, self.depth << 1 | u32::from(self.wants_offset)] {
            for group in (1..=(number | 1).ilog2() / 6).rev() {
                table.push((number >> (6 * group)) as u8 & 0x3f | MORE);
            }
            table.push(number as u8 & 0x3f);
        }
        table[first] |= FIRST;
    }
}

/// The entries of a table.
pub(crate) fn read(table: &[u8]) -> impl Iterator<Item = Entry> {
    let mut numbers = (table.split_inclusive(|byte| byte & MORE == 0))
        .map(|bytes| bytes.iter().fold(0, |number, byte| number << 6 | u32::from(byte & 0x3f)));
    std::iter::from_fn(move || {
        let (start, len, target, last) = (numbers.next()?, numbers.next()?, numbers.next()?, numbers.next()?);
        Some(Entry { start, end: start + len, target, depth: last >> 1, wants_offset: last & 1 != 0 })
    })
}
