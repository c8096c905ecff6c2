//! The basic types: their widths, and the conversions between them (Fig. 6.25).

use std::fmt;

use serde::Serialize;

use self::Basic::{Bool, Byte, Char, Double, Float, Int, Long, Short};

/// A type with no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Basic {
    Bool,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

/// How many bytes each type takes, and where it may start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// The book's widths, in which a float takes 8 bytes, with no padding.
    #[default]
    Book,
    /// The sizes and alignment of C on x86-64.
    C,
}

impl Basic {
    /// Every basic type, each before those it widens to.
    pub const ALL: [Self; 8] = [Bool, Byte, Char, Short, Int, Long, Float, Double];

    /// The keyword.
    pub const fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            Byte => "byte",
            Char => "char",
            Short => "short",
            Int => "int",
            Long => "long",
            Float => "float",
            Double => "double",
        }
    }

    /// The type with this keyword.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|basic| basic.name() == name)
    }

    /// Whether it holds whole numbers.
    pub const fn is_integer(self) -> bool {
        matches!(self, Byte | Char | Short | Int | Long)
    }

    /// Whether it is `float` or `double`.
    pub const fn is_real(self) -> bool {
        matches!(self, Float | Double)
    }

    /// Whether it is in the hierarchy, as everything but `bool` is.
    pub const fn is_numeric(self) -> bool {
        !matches!(self, Bool)
    }

    /// Whether it is a type of whole numbers, and `value` is one of them. A `char` is signed, as in C on x86-64.
    #[inline]
    pub const fn holds(self, value: i64) -> bool {
        match self {
            Byte | Char => value as i8 as i64 == value,
            Short => value as i16 as i64 == value,
            Int => value as i32 as i64 == value,
            Long => true,
            Bool | Float | Double => false,
        }
    }

    /// The next type up in the hierarchy: an edge of Fig. 6.25(a).
    pub const fn wider(self) -> Option<Self> {
        match self {
            Byte => Some(Short),
            Char | Short => Some(Int),
            Int => Some(Long),
            Long => Some(Float),
            Float => Some(Double),
            Bool | Double => None,
        }
    }

    /// The types one narrowing step away: edges of Fig. 6.25(b).
    pub const fn narrower(self) -> &'static [Self] {
        match self {
            Double => &[Float],
            Float => &[Long],
            Long => &[Int],
            Int => &[Char, Short, Byte],
            Char => &[Short, Byte],
            Short => &[Char, Byte],
            Byte => &[Char, Short],
            Bool => &[],
        }
    }

    /// This type, then each one above it.
    pub fn upwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |basic| basic.wider())
    }

    /// Whether `target` is this type or above it. The order is partial: `char` and `short` widen neither way.
    #[inline]
    pub fn widens_to(self, target: Self) -> bool {
        self.upwards().any(|basic| basic == target)
    }

    /// The book's `max`: the lowest type that both widen to. There is none for `bool` and a number.
    #[inline]
    pub fn max(self, other: Self) -> Option<Self> {
        self.upwards().find(|&basic| other.widens_to(basic))
    }

    /// The types passed on the way up to `target`, with both ends.
    pub fn widening_path(self, target: Self) -> Option<Vec<Self>> {
        let steps = self.upwards().position(|basic| basic == target)?;
        Some(self.upwards().take(steps + 1).collect())
    }

    /// The shortest way down to `target`, with both ends, if a conversion exists and does not widen.
    pub fn narrowing_path(self, target: Self) -> Option<Vec<Self>> {
        if self.widens_to(target) || !self.is_numeric() || !target.is_numeric() {
            return None;
        }
        let (mut path, mut at) = (vec![self], self);
        while !at.narrower().contains(&target) {
            at = at.narrower()[0];
            path.push(at);
        }
        path.push(target);
        Some(path)
    }
}

impl fmt::Display for Basic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Model {
    /// The bytes that a value of the type takes.
    pub const fn width(self, basic: Basic) -> u32 {
        match (basic, self) {
            (Bool | Byte | Char, _) => 1,
            (Short, _) => 2,
            (Int, _) | (Float, Self::C) => 4,
            (Long | Double, _) | (Float, Self::Book) => 8,
        }
    }

    /// The lowest type that holds an IEEE double, which is the type of `1.5`.
    pub const fn wide_real(self) -> Basic {
        match self {
            Self::Book => Float,
            Self::C => Double,
        }
    }

    /// What the offset of a value of the type must be a multiple of.
    pub const fn align(self, basic: Basic) -> u32 {
        match self {
            Self::Book => 1,
            Self::C => self.width(basic),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn max_is_the_least_upper_bound() {
        for (a, b) in Basic::ALL.into_iter().flat_map(|a| Basic::ALL.map(|b| (a, b))) {
            let above: Vec<_> = Basic::ALL.into_iter().filter(|&t| a.widens_to(t) && b.widens_to(t)).collect();
            let least = above.iter().copied().find(|t| above.iter().all(|&other| t.widens_to(other)));
            assert_eq!(a.max(b), least, "max({a}, {b})");
        }
        assert_eq!([Char.max(Short), Char.max(Byte), Long.max(Float)], [Some(Int), Some(Int), Some(Float)]);
        assert_eq!(Bool.max(Int), None);
    }

    #[test]
    fn two_numbers_either_widen_or_narrow() {
        for (a, b) in Basic::ALL[1..].iter().flat_map(|&a| Basic::ALL[1..].iter().map(move |&b| (a, b))) {
            assert_ne!(a.widening_path(b).is_some(), a.narrowing_path(b).is_some(), "{a} to {b}");
        }
        assert_eq!(Char.widening_path(Float), Some(vec![Char, Int, Long, Float]));
        assert_eq!(Float.narrowing_path(Byte), Some(vec![Float, Long, Int, Byte]));
        assert_eq!(Char.narrowing_path(Short), Some(vec![Char, Short]));
        assert_eq!(Int.narrowing_path(Bool), None);
    }

    #[test]
    fn widths() {
        assert_eq!(Basic::ALL.map(|basic| Model::Book.width(basic)), [1, 1, 1, 2, 4, 8, 8, 8]);
        assert_eq!(Basic::ALL.map(|basic| Model::C.width(basic)), [1, 1, 1, 2, 4, 8, 4, 8]);
    }
}
