//! Polynomials over named symbols, with checked arithmetic. A plain number is one too.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

/// A number, or a formula in its simplest expanded form. It serializes as a number if it is one, else as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Poly {
    /// The coefficient, never zero, of each sorted product of symbols.
    terms: BTreeMap<Vec<String>, i128>,
    /// Positive, and with no factor common to all the terms.
    denominator: i128,
}

/// A number passed 127 bits, or a formula [`MOST_TERMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

pub(super) type Checked<T = Poly> = Result<T, TooLarge>;

/// Starts the name of a symbol that stands for a `?`, so that no symbol of the user's is mistaken for it.
pub(super) const UNKNOWN: char = '?';
const MOST_TERMS: usize = 2048;
const HIGHEST_DEGREE: usize = 128;

impl Poly {
    /// The value, if there is no symbol in it.
    pub fn number(&self) -> Option<i128> {
        (self.denominator == 1 && self.symbols().next().is_none()).then(|| self.constant_term())
    }

    pub(super) fn symbol(name: impl Into<String>) -> Self {
        Self { terms: BTreeMap::from([(vec![name.into()], 1)]), denominator: 1 }
    }

    pub(super) fn unknown(name: &str) -> Self {
        Self::symbol(format!("{UNKNOWN}{name}"))
    }

    /// Every use of a symbol.
    pub(super) fn symbols(&self) -> impl Iterator<Item = &str> {
        self.terms.keys().flatten().map(String::as_str)
    }

    pub(super) fn has_unknown(&self) -> bool {
        self.symbols().any(|symbol| symbol.starts_with(UNKNOWN))
    }

    pub(super) fn is_negative(&self) -> bool {
        self.number().is_some_and(i128::is_negative)
    }

    /// The terms of the numerator.
    pub(super) fn terms(&self) -> impl Iterator<Item = (&[String], i128)> {
        self.terms.iter().map(|(symbols, &coefficient)| (symbols.as_slice(), coefficient))
    }

    /// The term of the numerator that has no symbol.
    pub(super) fn constant_term(&self) -> i128 {
        self.terms.get([].as_slice()).copied().unwrap_or(0)
    }

    pub(super) fn plus(&self, other: &Self) -> Checked {
        let scaled = |poly: &Self, by: i128| {
            poly.terms()
                .map(|(symbols, coefficient)| (symbols.to_vec(), coefficient.checked_mul(by)))
                .collect::<Vec<_>>()
        };
        let terms = scaled(self, other.denominator).into_iter().chain(scaled(other, self.denominator));
        Self::collect(terms, self.denominator.checked_mul(other.denominator))
    }

    pub(super) fn minus(&self, other: &Self) -> Checked {
        self.plus(&other.times(&Self::from(-1))?)
    }

    pub(super) fn times(&self, other: &Self) -> Checked {
        let product = |(a, x): (&[String], i128), (b, y): (&[String], i128)| ([a, b].concat(), x.checked_mul(y));
        let terms = self.terms().flat_map(|left| other.terms().map(move |right| product(left, right)));
        Self::collect(terms, self.denominator.checked_mul(other.denominator))
    }

    /// Divides exactly by a number that is not zero.
    pub(super) fn over(&self, divisor: i128) -> Checked {
        let terms = self.terms().map(|(symbols, factor)| (symbols.to_vec(), factor.checked_mul(divisor.signum())));
        Self::collect(terms, self.denominator.checked_mul(divisor).and_then(i128::checked_abs))
    }

    /// The numerator, without any factor common to its coefficients: zero exactly where this is.
    pub(super) fn primitive(&self) -> Checked {
        let common = self.terms.values().fold(0, |common, &coefficient| gcd(common, coefficient));
        Self { denominator: 1, ..self.clone() }.over(common.max(1))
    }

    /// Divides by `symbol`, which is in every term.
    pub(super) fn without(&self, symbol: &str) -> Checked {
        let terms = self.terms().map(|(symbols, coefficient)| {
            let at = symbols.iter().position(|name| name == symbol).expect("the symbol is in every term");
            ([&symbols[..at], &symbols[at + 1..]].concat(), Some(coefficient))
        });
        Self::collect(terms, Some(self.denominator))
    }

    /// Puts `value` in place of `symbol`.
    pub(super) fn with(&self, symbol: &str, value: &Self) -> Checked {
        let mut terms = Vec::new();
        for (symbols, coefficient) in self.terms() {
            let others = symbols.iter().filter(|name| *name != symbol).cloned().collect::<Vec<_>>();
            let power = symbols.len() - others.len();
            let term = Self::collect([(others, Some(coefficient))], Some(self.denominator))?;
            terms.push((0..power).try_fold(term, |term, _| term.times(value))?);
        }
        terms.iter().try_fold(Self::from(0), |sum, term| sum.plus(term))
    }

    /// Whether it can be a factor without parentheses.
    pub(super) fn is_one_factor(&self) -> bool {
        self.terms.len() <= 1 && self.denominator == 1 && self.terms.values().all(|&coefficient| coefficient > 0)
    }

    /// The text with no spaces, as in `n-1`.
    pub fn compact(&self) -> String {
        self.to_string().replace(' ', "")
    }

    fn collect(parts: impl IntoIterator<Item = (Vec<String>, Option<i128>)>, denominator: Option<i128>) -> Checked {
        let mut terms = BTreeMap::<_, i128>::new();
        for (mut symbols, coefficient) in parts {
            if symbols.len() > HIGHEST_DEGREE || terms.len() > MOST_TERMS {
                return Err(TooLarge);
            }
            symbols.sort();
            let sum = terms.entry(symbols).or_default();
            *sum =
                coefficient.and_then(|more| sum.checked_add(more)).filter(|&sum| sum != i128::MIN).ok_or(TooLarge)?;
        }
        terms.retain(|_, coefficient| *coefficient != 0);
        let denominator = denominator.ok_or(TooLarge)?;
        let common = terms.values().fold(denominator, |common, &coefficient| gcd(common, coefficient));
        terms.values_mut().for_each(|coefficient| *coefficient /= common);
        Ok(Self { terms, denominator: denominator / common })
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl From<i128> for Poly {
    fn from(number: i128) -> Self {
        Self { terms: (number != 0).then_some((Vec::new(), number)).into_iter().collect(), denominator: 1 }
    }
}

impl fmt::Display for Poly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms: Vec<_> = self.terms().collect();
        terms.sort_by_key(|&(symbols, coefficient)| (coefficient < 0, Reverse(symbols.len())));
        let mut text = String::new();
        for (symbols, coefficient) in terms {
            text += match (text.is_empty(), coefficient < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            let size = coefficient.unsigned_abs();
            let number = (size != 1 || symbols.is_empty()).then(|| size.to_string());
            let names = symbols.iter().map(|symbol| symbol.trim_start_matches(UNKNOWN));
            text += &number.as_deref().into_iter().chain(names).collect::<Vec<_>>().join("*");
        }
        match (self.terms.len(), self.denominator) {
            (0, _) => f.write_str("0"),
            (_, 1) => f.write_str(&text),
            (1, denominator) => write!(f, "{text}/{denominator}"),
            (_, denominator) => write!(f, "({text})/{denominator}"),
        }
    }
}

impl Serialize for Poly {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number() {
            Some(number) => serializer.serialize_i128(number),
            None => serializer.collect_str(self),
        }
    }
}
