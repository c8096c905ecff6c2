//! The format of `co_linetable`: the source location of each run of code units.
//!
//! An entry starts with the byte `1ffffnnn`, for a run of `nnn + 1` units in form `ffff`. Lines are given as the
//! difference from the entry before. A longer number is written six bits to a byte, lowest first.

use std::hint::select_unpredictable;

use crate::ir::Loc;

/// Forms 0 to 9 stay on the line, with the column's high bits as the form; a byte holds its low bits and the width.
const ONE_LINE: u8 = 10;
/// Forms 10 to 12 go down 0 to 2 lines; a byte holds each column. This one has a line and nothing else.
const NO_COLUMNS: u8 = 13;
const LONG: u8 = 14;
const NO_LOCATION: u8 = 15;
const LONGEST_RUN: u32 = 8;
/// The first byte, and four numbers of up to six.
const LONGEST_ENTRY: usize = 25;
/// Set in each byte of a number but its last.
const MORE: u8 = 0x40;

/// Writes the table for `runs`, each a location and a number of units, at the start of a buffer that it only ever
/// lengthens. Returns the length of the table.
#[inline(always)]
pub(super) fn write<'a>(buffer: &mut Vec<u8>, first_line: i32, runs: impl Iterator<Item = (&'a Loc, u32)>) -> usize {
    let (mut len, mut line) = (0, first_line);
    for (loc, mut units) in runs {
        while units > 0 {
            match buffer[len..].first_chunk_mut() {
                Some(room) => {
                    let covered = units.min(LONGEST_RUN);
                    len += entry(room, 0x80 | (covered - 1) as u8, loc, &mut line);
                    units -= covered;
                }
                None => lengthen(buffer),
            }
        }
    }
    len
}

#[cold]
fn lengthen(buffer: &mut Vec<u8>) {
    buffer.resize(2 * (buffer.len() + LONGEST_ENTRY), 0);
}

/// Writes one entry, given its first byte but for the form. Returns its length.
#[inline(always)]
fn entry(out: &mut [u8; LONGEST_ENTRY], head: u8, loc: &Loc, previous_line: &mut i32) -> usize {
    let Loc { line, end_line, column, end_column } = *loc;
    let down = line.wrapping_sub(*previous_line);
    if (end_line == line) & ((down as u32) < 3) & (((column | end_column) as u32) < 128) {
        *previous_line = line;
        // Which of the two forms fits is too random for a branch to guess.
        let width = (end_column - column) as u32;
        let is_short = (down == 0) & (column < 80) & (width < 16);
        let (column, end_column) = (column as u8, end_column as u8);
        out[0] = head | select_unpredictable(is_short, column >> 3, ONE_LINE + down as u8) << 3;
        out[1] = select_unpredictable(is_short, (column & 7) << 4 | width as u8, column);
        out[2] = end_column;
        return 3 - usize::from(is_short);
    }
    let len = rare_entry(out, head, loc, down);
    *previous_line = if line == Loc::NONE.line { *previous_line } else { line };
    len
}

#[inline(never)]
fn rare_entry(out: &mut [u8; LONGEST_ENTRY], head: u8, loc: &Loc, down: i32) -> usize {
    let Loc { line, end_line, column, end_column } = *loc;
    if line == Loc::NONE.line {
        out[0] = head | NO_LOCATION << 3;
        return 1;
    }
    let mut len = write_number(out, 1, signed(down));
    if (column < 0 || end_column < 0) && (end_line == line || end_line < 0) {
        out[0] = head | NO_COLUMNS << 3;
    } else {
        out[0] = head | LONG << 3;
        len = write_number(out, len, end_line.wrapping_sub(line) as u32);
        len = write_number(out, len, column.wrapping_add(1) as u32);
        len = write_number(out, len, end_column.wrapping_add(1) as u32);
    }
    len
}

/// Returns where the number ends.
#[inline(always)]
fn write_number(out: &mut [u8], mut at: usize, mut number: u32) -> usize {
    while number >= 64 {
        out[at] = number as u8 & 0x3f | MORE;
        (at, number) = (at + 1, number >> 6);
    }
    out[at] = number as u8;
    at + 1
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_read_back() {
        let runs = [
            (Loc::new(7, 7, 79, 94), 1, 2),
            (Loc::new(7, 7, 80, 81), 8, 3),
            (Loc::new(9, 9, 0, 4), 9, 3 + 2),
            (Loc::NONE, 2, 1),
            (Loc::new(3, 3, -1, -1), 1, 2),
            (Loc::new(3, 3, 0, 128), 1, 6),
            (Loc::new(i32::MAX, i32::MAX, 5, 2), 1, 10),
        ];
        let mut table = Vec::new();
        let len = write(&mut table, 7, runs.iter().map(|(loc, units, _)| (loc, *units)));
        assert_eq!(len, runs.iter().map(|(.., bytes)| bytes).sum());
        assert!(read(&table[..len], 7).eq(runs.iter().flat_map(|&(loc, units, _)| vec![loc; units as usize])));
    }
}
