//! Finding the base, the width and missing bounds from the addresses of some elements.
//!
//! Each known address gives a polynomial equation over the integers. The base is eliminated first. After that the
//! width, or the count of the fastest dimension still unknown, divides every term but the constant, so it is one of the
//! constant's divisors: trying each finds all the solutions.

use super::array::Array;
use super::poly::{Checked, Poly, TooLarge};

/// An array that fits the equations. What they leave open is still a symbol in it.
#[derive(Clone, Debug)]
pub(super) struct Solution {
    pub array: Array,
    /// Each symbol that was solved for.
    pub values: Vec<(String, Poly)>,
    /// Polynomials that must be zero. Any that are left in the end have too many symbols to solve.
    pub equations: Vec<Poly>,
}

/// The search gives up after about a second's work, counted in trial divisions.
const MOST_WORK: u64 = 50_000_000;
/// What trying one value costs at least, and what each pair of an unknown and a symbol in an equation adds.
const TRY_COST: u64 = 2500;
const PAIR_COST: u64 = 10;

/// Every way to make the `equations` zero by choosing the symbols in `array`.
pub(super) fn solve(array: &Array, equations: Vec<Poly>) -> Checked<Vec<Solution>> {
    let mut pending = vec![Solution { array: array.clone(), values: Vec::new(), equations }];
    let mut solutions = Vec::new();
    let mut work = 0;
    while let Some(mut partial) = pending.pop() {
        partial.equations = partial.equations.iter().map(|it| partial.reduce(it)).collect::<Checked<_>>()?;
        partial.equations.retain(|equation| equation.number() != Some(0));
        if partial.is_impossible() {
            continue;
        }
        match partial.choices(&mut work)? {
            Some((symbol, values)) => {
                spend(&mut work, partial.cost().saturating_mul(values.len() as u64))?;
                for value in values.iter().rev() {
                    pending.push(partial.with(&symbol, value)?);
                }
            }
            None => solutions.push(partial),
        }
    }
    Ok(solutions)
}

impl Solution {
    /// `quantity` with the solved values put in.
    pub fn apply(&self, quantity: &Poly) -> Checked {
        self.values.iter().try_fold(quantity.clone(), |quantity, (symbol, value)| quantity.with(symbol, value))
    }

    /// Divides out what cannot be zero.
    fn reduce(&self, equation: &Poly) -> Checked {
        let mut equation = equation.primitive()?;
        for size in self.sizes().filter(|size| size.is_one_factor()) {
            for symbol in size.symbols() {
                if equation.number().is_none() && equation.terms().all(|(term, _)| term.iter().any(|it| it == symbol)) {
                    equation = equation.without(symbol)?;
                }
            }
        }
        Ok(equation)
    }

    /// The quantities that must be positive.
    fn sizes(&self) -> impl Iterator<Item = &Poly> {
        self.array.dimensions.iter().map(|dimension| &dimension.count).chain([&self.array.width])
    }

    fn cost(&self) -> u64 {
        let unknowns = self.array.quantities().flat_map(Poly::symbols).count();
        TRY_COST + PAIR_COST * (unknowns * self.equations.iter().flat_map(Poly::symbols).count()) as u64
    }

    fn is_impossible(&self) -> bool {
        self.equations.iter().any(|equation| equation.number().is_some())
            || self.sizes().any(|size| size.number().is_some_and(|size| size < 1))
    }

    /// A symbol, and all the values that it can have.
    fn choices(&self, work: &mut u64) -> Checked<Option<(String, Vec<Poly>)>> {
        let pairs = |symbols: Vec<&'_ str>| -> Vec<(String, &Poly)> {
            let pairs =
                symbols.into_iter().flat_map(|symbol| self.equations.iter().map(move |it| (symbol.to_owned(), it)));
            pairs.collect()
        };
        let isolated = |pairs: &[(String, &Poly)]| {
            let (symbol, equation) = pairs.iter().find(|(symbol, equation)| stands_alone(symbol, equation))?;
            Some(isolate(symbol, equation).map(|value| (symbol.clone(), vec![value])))
        };
        let all = pairs(self.array.quantities().flat_map(Poly::symbols).collect());
        let (single, several): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|(symbol, equation)| equation.symbols().all(|other| other == symbol));
        if let Some(choice) = isolated(&pairs(self.array.base.symbols().collect())).or_else(|| isolated(&single)) {
            return choice.map(Some);
        }
        for (symbol, equation) in &all {
            let constant = equation.constant_term();
            if constant != 0 && equation.terms().all(|(term, _)| term.is_empty() || term.contains(symbol)) {
                return Ok(Some((symbol.clone(), divisors(constant, work)?)));
            }
        }
        isolated(&several).transpose()
    }

    fn with(&self, symbol: &str, value: &Poly) -> Checked<Self> {
        let values = self.values.iter().map(|(name, old)| Ok((name.clone(), old.with(symbol, value)?)));
        Ok(Self {
            array: self.array.with(symbol, value)?,
            values: values.chain([Ok((symbol.to_owned(), value.clone()))]).collect::<Checked<_>>()?,
            equations: self.equations.iter().map(|equation| equation.with(symbol, value)).collect::<Checked<_>>()?,
        })
    }
}

/// Whether the equation is `±symbol + rest`, with no `symbol` in the rest.
fn stands_alone(symbol: &str, equation: &Poly) -> bool {
    equation.symbols().filter(|&other| other == symbol).count() == 1
        && equation.terms().any(|(term, coefficient)| term == [symbol] && coefficient.abs() == 1)
}

fn isolate(symbol: &str, equation: &Poly) -> Checked {
    let rest = equation.with(symbol, &0.into())?;
    let sign = equation.with(symbol, &1.into())?.minus(&rest)?;
    Poly::from(0).minus(&rest)?.times(&sign)
}

fn spend(work: &mut u64, more: u64) -> Checked<()> {
    *work = work.saturating_add(more);
    if *work <= MOST_WORK { Ok(()) } else { Err(TooLarge) }
}

/// The positive divisors in order, then the negative.
fn divisors(number: i128, work: &mut u64) -> Checked<Vec<Poly>> {
    let size = u64::try_from(number.unsigned_abs()).map_err(|_| TooLarge)?;
    spend(work, size.isqrt())?;
    let small = (1..=size.isqrt()).filter(|divisor| size % divisor == 0);
    let mut divisors: Vec<i128> = small.flat_map(|divisor| [divisor, size / divisor]).map(i128::from).collect();
    divisors.sort_unstable();
    divisors.dedup();
    Ok([1, -1].into_iter().flat_map(|sign| divisors.iter().map(move |divisor| (sign * divisor).into())).collect())
}
