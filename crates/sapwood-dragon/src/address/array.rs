//! An array in memory, and the formula for the place of an element.

use std::fmt;

use super::formula::Formula;
use super::poly::{Checked, Poly};
use crate::Order;

/// An array with all that decides where its elements are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    /// What it is called.
    pub name: String,
    /// Its dimensions, as declared.
    pub dimensions: Vec<Dimension>,
    /// The bytes in an element.
    pub width: Poly,
    /// The address of the first element.
    pub base: Poly,
    /// Whether rows or columns are kept together.
    pub order: Order,
    /// Which elements of a square matrix are stored, if not all.
    pub packing: Option<Packing>,
}

/// The values that one index takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dimension {
    /// The least.
    pub lower: Poly,
    /// How many.
    pub count: Poly,
}

/// A way to store only part of a square matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// The diagonal and what is below it.
    Lower,
    /// The diagonal and what is above it.
    Upper,
    /// As `Lower`; an element above the diagonal is its mirror image.
    SymmetricLower,
    /// As `Upper`; an element below the diagonal is its mirror image.
    SymmetricUpper,
    /// The diagonal and its two neighbours.
    Tridiagonal,
}

/// How an element within bounds is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Stored,
    /// In the cell of the element across the diagonal.
    Mirrored,
    Absent,
    /// The indices are symbols, so it depends on their values.
    Undecided,
}

impl Packing {
    /// Every packing, with its name on the command line.
    pub const NAMED: [(&'static str, Self); 5] = [
        ("lower", Self::Lower),
        ("upper", Self::Upper),
        ("symmetric-lower", Self::SymmetricLower),
        ("symmetric-upper", Self::SymmetricUpper),
        ("tridiagonal", Self::Tridiagonal),
    ];

    /// The packing with this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, packing)| packing)
    }

    pub(super) fn is_symmetric(self) -> bool {
        matches!(self, Self::SymmetricLower | Self::SymmetricUpper)
    }

    pub(super) fn is_lower(self) -> bool {
        matches!(self, Self::Lower | Self::SymmetricLower)
    }

    /// Whether each line of a triangle starts at the matrix's edge and ends on the diagonal, not the reverse.
    pub(super) fn grows(self, order: Order) -> bool {
        self.is_lower() == (order == Order::Row)
    }
}

impl Dimension {
    pub(super) fn upper(&self) -> Checked {
        self.lower.plus(&self.count)?.minus(&1.into())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count.number().is_some_and(|count| count < 1)
    }

    /// Whether `index` is outside whatever values the symbols have.
    pub(super) fn excludes(&self, index: &Poly) -> Checked<bool> {
        Ok(index.minus(&self.lower)?.is_negative() || self.upper()?.minus(index)?.is_negative())
    }
}

impl fmt::Display for Dimension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show =
            |bound: Checked| bound.ok().filter(|bound| !bound.has_unknown()).map_or("?".into(), |it| it.compact());
        write!(f, "{}..{}", show(Ok(self.lower.clone())), show(self.upper()))
    }
}

impl Array {
    /// `A[4,5]`
    pub fn element_name(&self, index: impl IntoIterator<Item = impl ToString>) -> String {
        let index: Vec<_> = index.into_iter().map(|index| index.to_string().replace(' ', "")).collect();
        format!("{}[{}]", self.name, index.join(","))
    }

    /// The positions of the dimensions, from the one whose index changes most slowly in memory.
    pub fn slowest_first(&self) -> Vec<usize> {
        let positions = 0..self.dimensions.len();
        if self.order == Order::Row { positions.collect() } else { positions.rev().collect() }
    }

    /// How many elements are stored.
    pub(super) fn count(&self) -> Checked {
        let n = &self.dimensions[0].count;
        match self.packing {
            None => self.dimensions.iter().try_fold(Poly::from(1), |count, dimension| count.times(&dimension.count)),
            Some(Packing::Tridiagonal) => n.times(&3.into())?.minus(&2.into()),
            Some(_) => n.times(&n.plus(&1.into())?)?.over(2),
        }
    }

    /// The number of elements stored before the one at `index`, which must be stored itself.
    pub(super) fn elements_before(&self, index: &[Poly]) -> Formula {
        let step = |at: usize| {
            let lower = Formula::named(format!("l{}", at + 1), &self.dimensions[at].lower);
            (Formula::named(format!("i{}", at + 1), &index[at]) - lower).group()
        };
        let count = |at: usize| Formula::named(format!("n{}", at + 1), &self.dimensions[at].count);
        let order = self.slowest_first();
        let Some(packing) = self.packing else {
            return order[1..].iter().fold(step(order[0]), |before, &at| before * count(at) + step(at));
        };
        let (line, along) = (|| step(order[0]), step(order[1]));
        let [one, two] = [1, 2].map(Formula::number);
        match packing {
            Packing::Tridiagonal => two * line() + along,
            _ if packing.grows(self.order) => (line() * (line() + one).group()).half() + along,
            _ => (line() * (two * count(0) - line() + one).group()).half() + (along - line()).group(),
        }
    }

    /// The address of what has `elements` before it.
    pub(super) fn address(&self, elements: Formula) -> Formula {
        Formula::named("base", &self.base) + elements * Formula::named("w", &self.width)
    }

    pub(super) fn storage(&self, index: &[Poly]) -> Checked<Storage> {
        let Some(packing) = self.packing else { return Ok(Storage::Stored) };
        let [row, column] = self.steps(index)?;
        let Some(below_diagonal) = row.minus(&column)?.number() else { return Ok(Storage::Undecided) };
        let is_stored = match packing {
            Packing::Tridiagonal => below_diagonal.abs() <= 1,
            _ if packing.is_lower() => below_diagonal >= 0,
            _ => below_diagonal <= 0,
        };
        Ok(match (is_stored, packing.is_symmetric()) {
            (true, _) => Storage::Stored,
            (false, true) => Storage::Mirrored,
            (false, false) => Storage::Absent,
        })
    }

    /// How far a matrix's element is from the first row and from the first column.
    pub(super) fn steps(&self, index: &[Poly]) -> Checked<[Poly; 2]> {
        Ok([index[0].minus(&self.dimensions[0].lower)?, index[1].minus(&self.dimensions[1].lower)?])
    }

    /// The element across the diagonal.
    pub(super) fn mirror(&self, index: &[Poly]) -> Checked<Vec<Poly>> {
        let [row, column] = self.steps(index)?;
        Ok(vec![self.dimensions[0].lower.plus(&column)?, self.dimensions[1].lower.plus(&row)?])
    }

    /// Every quantity that may hold symbols.
    pub(super) fn quantities(&self) -> impl Iterator<Item = &Poly> {
        let bounds = self.dimensions.iter().flat_map(|dimension| [&dimension.lower, &dimension.count]);
        [&self.base, &self.width].into_iter().chain(bounds)
    }

    /// Puts `value` in place of `symbol`.
    pub(super) fn with(&self, symbol: &str, value: &Poly) -> Checked<Self> {
        let mut array = self.clone();
        let bounds = array.dimensions.iter_mut().flat_map(|dimension| [&mut dimension.lower, &mut dimension.count]);
        for quantity in [&mut array.base, &mut array.width].into_iter().chain(bounds) {
            *quantity = quantity.with(symbol, value)?;
        }
        Ok(array)
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.element_name(&self.dimensions))
    }
}
