//! The format of `co_linetable`: the source location of each run of code units.
//!
//! An entry starts with the byte `1ffffnnn`, for a run of `nnn + 1` units in form `ffff`. Lines are given as the
//! difference from the entry before. A longer number is written six bits to a byte, lowest first.

use crate::ir::Loc;

/// Forms 0 to 9 stay on the line, with the column's high bits as the form; a byte holds its low bits and the width.
const ONE_LINE: u8 = 10;
/// Forms 10 to 12 go down 0 to 2 lines; a byte holds each column. This one has a line and nothing else.
const NO_COLUMNS: u8 = 13;
const LONG: u8 = 14;
const NO_LOCATION: u8 = 15;
const LONGEST_RUN: u32 = 8;
/// Set in each byte of a number but its last.
const MORE: u8 = 0x40;

/// Writes a table, joining neighbours that have the same location.
pub(super) struct Writer<'a> {
    table: &'a mut Vec<u8>,
    line: i32,
    /// The run that is not yet written.
    loc: &'a Loc,
    units: u32,
}

impl<'a> Writer<'a> {
    pub fn new(table: &'a mut Vec<u8>, first_line: i32) -> Self {
        table.clear();
        Self { table, line: first_line, loc: &Loc::NONE, units: 0 }
    }

    /// Records that the next `units` come from `loc`.
    #[inline(always)]
    pub fn cover(&mut self, loc: &'a Loc, units: u32) {
        if loc != self.loc {
            self.finish();
            self.loc = loc;
        }
        self.units += units;
    }

    /// Writes what is left.
    #[inline(always)]
    pub fn finish(&mut self) {
        while self.units > 0 {
            let units = self.units.min(LONGEST_RUN);
            self.entry(units);
            self.units -= units;
        }
    }

    #[inline(always)]
    fn entry(&mut self, units: u32) {
        let Loc { line, end_line, column, end_column } = *self.loc;
        let head = |form: u8| 0x80 | form << 3 | (units - 1) as u8;
        if line == Loc::NONE.line {
            return self.table.push(head(NO_LOCATION));
        }
        let down = line.wrapping_sub(std::mem::replace(&mut self.line, line));
        let width = end_column.wrapping_sub(column);
        if end_line == line && down == 0 && (0..80).contains(&column) && (0..16).contains(&width) {
            self.table.extend([head(column as u8 >> 3), (column as u8 & 7) << 4 | width as u8]);
        } else if end_line == line && (0..3).contains(&down) && (0..128).contains(&(column | end_column)) {
            self.table.extend([head(ONE_LINE + down as u8), column as u8, end_column as u8]);
        } else if (column < 0 || end_column < 0) && (end_line == line || end_line < 0) {
            self.table.push(head(NO_COLUMNS));
            self.number(signed(down));
        } else {
            self.table.push(head(LONG));
            self.number(signed(down));
            for number in [end_line.wrapping_sub(line), column.wrapping_add(1), end_column.wrapping_add(1)] {
                self.number(number as u32);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, mut number: u32) {
        while number >= 64 {
            self.table.push(number as u8 & 0x3f | MORE);
            number >>= 6;
        }
        self.table.push(number as u8);
    }
}

/// The sign goes in the lowest bit.
#[inline(always)]
fn signed(number: i32) -> u32 {
    number.unsigned_abs() << 1 | u32::from(number < 0)
}

/// The location of each code unit.
pub(crate) fn read(table: &[u8], first_line: i32) -> impl Iterator<Item = Loc> {
    let mut line = first_line;
    table.chunk_by(|_, next| next & 0x80 == 0).flat_map(move |entry| {
        let (form, units, body) = (entry[0] >> 3 & 15, usize::from(entry[0] & 7) + 1, &entry[1..]);
        let mut numbers = (body.split_inclusive(|byte| byte & MORE == 0))
            .map(|bytes| bytes.iter().rfold(0, |number, byte| number << 6 | u32::from(byte & 0x3f)));
        let mut number = || numbers.next().unwrap_or(0);
        if let NO_COLUMNS | LONG = form {
            let down = number();
            line = line.wrapping_add(if down & 1 == 0 { (down >> 1) as i32 } else { -((down >> 1) as i32) });
        }
        let loc = match form {
            NO_LOCATION => Loc::NONE,
            NO_COLUMNS => Loc::new(line, line, -1, -1),
            LONG => Loc::new(
                line,
                line.wrapping_add(number() as i32),
                number().wrapping_sub(1) as i32,
                number().wrapping_sub(1) as i32,
            ),
            ONE_LINE.. => {
                line += i32::from(form - ONE_LINE);
                Loc::new(line, line, body[0].into(), body[1].into())
            }
            _ => {
                let column = i32::from(form << 3 | body[0] >> 4);
                Loc::new(line, line, column, column + i32::from(body[0] & 15))
            }
        };
        std::iter::repeat_n(loc, units)
    })
}
