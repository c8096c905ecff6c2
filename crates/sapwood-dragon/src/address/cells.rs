//! An array as cells to count through: the inverse of the address formula, and what pictures need.

use std::ops::RangeInclusive;

use super::array::{Array, Packing, Storage};
use super::formula::Formula;
use super::poly::{Checked, Poly, TooLarge};

/// An array whose bounds are all numbers. A cell's position is the number of cells before it.
#[derive(Clone, Debug)]
pub struct Cells<'a> {
    /// The array.
    pub array: &'a Array,
    /// The values of each index.
    pub ranges: Vec<RangeInclusive<i128>>,
    /// How many cells there are.
    pub count: i128,
}

/// Where an element is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The number of cells before it.
    pub position: i128,
    /// Whether the cell belongs to the element across the diagonal.
    pub is_mirrored: bool,
}

/// Nothing computed about a [`Cells`] overflows, since its size and its addresses were checked when it was made.
const CHECKED: &str = "the last cell's address fits in 64 bits";

impl<'a> Cells<'a> {
    /// The cells of `array`, unless a bound is a symbol.
    pub(super) fn new(array: &'a Array) -> Checked<Option<Self>> {
        let count = array.count()?;
        let mut ranges = Vec::new();
        for dimension in &array.dimensions {
            let (Some(lower), Some(upper)) = (dimension.lower.number(), dimension.upper()?.number()) else {
                return Ok(None);
            };
            ranges.push(lower..=upper);
        }
        let last = array.address(Formula::named("", &count.minus(&1.into())?)).value()?;
        let is_huge = |number: i128| number.unsigned_abs() > u64::MAX.into();
        let numbers = array.quantities().chain([&count, &last]).flat_map(Poly::terms).map(|(_, number)| number);
        if numbers.into_iter().any(is_huge) {
            return Err(TooLarge);
        }
        Ok(count.number().map(|count| Self { array, ranges, count }))
    }

    /// Where the element at `index`, which is within bounds, is kept, if it is.
    pub fn cell(&self, index: &[i128]) -> Option<Cell> {
        let index: Vec<Poly> = index.iter().map(|&index| index.into()).collect();
        let (index, is_mirrored) = match self.array.storage(&index).expect(CHECKED) {
            Storage::Stored => (index, false),
            Storage::Mirrored => (self.array.mirror(&index).expect(CHECKED), true),
            Storage::Absent | Storage::Undecided => return None,
        };
        Some(Cell { position: self.array.elements_before(&index).value().expect(CHECKED).number()?, is_mirrored })
    }

    /// The indices of the element in the cell at `position`, which is less than the count.
    pub fn index(&self, position: i128) -> Vec<i128> {
        let steps = steps_to(self.array, position).expect(CHECKED).expect("the bounds are numbers");
        self.ranges.iter().zip(steps).map(|(range, step)| range.start() + step).collect()
    }

    /// The address of the cell at `position`.
    pub fn address(&self, position: i128) -> Poly {
        self.array.address(Formula::number(position)).value().expect(CHECKED)
    }
}

/// How far from its lower bound each index of the cell at `position` is, unless that depends on a symbol.
/// `position` is not negative, and is less than the count of cells if that is known.
pub(super) fn steps_to(array: &Array, position: i128) -> Checked<Option<Vec<i128>>> {
    let order = array.slowest_first();
    let mut steps = vec![0; order.len()];
    if array.packing.is_some() {
        let Some((line, along)) = packed_steps_to(array, position)? else { return Ok(None) };
        (steps[order[0]], steps[order[1]]) = (line, along);
        return Ok(Some(steps));
    }
    let mut rest = position;
    for &at in order[1..].iter().rev() {
        let Some(count) = array.dimensions[at].count.number() else { return Ok(None) };
        (rest, steps[at]) = (rest / count, rest % count);
    }
    steps[order[0]] = rest;
    Ok(Some(steps))
}

/// Finds the last row or column that starts at or before `position`, by bisection on the address formula itself.
fn packed_steps_to(array: &Array, position: i128) -> Checked<Option<(i128, i128)>> {
    let first_stored = |line: i128| match array.packing {
        Some(Packing::Tridiagonal) => (line - 1).max(0),
        Some(packing) if packing.grows(array.order) => 0,
        _ => line,
    };
    let start = |line: i128| -> Checked<Option<i128>> {
        let mut index: Vec<Poly> = array.dimensions.iter().map(|dimension| dimension.lower.clone()).collect();
        for (at, step) in array.slowest_first().into_iter().zip([line, first_stored(line)]) {
            index[at] = index[at].plus(&step.into())?;
        }
        Ok(array.elements_before(&index).value()?.number())
    };
    // Any line but the last of a triangle is longer than half its number, which keeps the squares small.
    let is_band = array.packing == Some(Packing::Tridiagonal);
    let reach = if is_band { position } else { 2 * position.isqrt() + 2 };
    let (mut low, mut high) = (0, array.dimensions[0].count.number().map_or(reach, |count| reach.min(count - 1)));
    while low < high {
        let middle = low + (high - low + 1) / 2;
        let Some(start) = start(middle)? else { return Ok(None) };
        if start <= position { low = middle } else { high = middle - 1 }
    }
    Ok(start(low)?.map(|start| (low, first_stored(low) + position - start)))
}
