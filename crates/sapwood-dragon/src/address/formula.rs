//! A formula that keeps its shape, so that one value can be shown in general, with values put in, and simplified.

use std::ops::{Add, Mul, Sub};

use super::poly::{Checked, Poly};

#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// A quantity: its name in the general formula, and its value here.
    Named(String, Poly),
    /// A part in parentheses, such as `(i - l)`, that simplifies to one polynomial.
    Group(Box<Self>),
    Binary(Box<Self>, Operator, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Plus,
    Minus,
    Times,
    /// Exact division by a number.
    Over,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum View {
    /// `(i1 - l1)*n2 + (i2 - l2)`
    General,
    /// `(i - 1)*20 + (5 - 1)`
    Substituted,
    /// `(i-1)*20 + 4`
    Simplified,
}

/// A formula in one [`View`].
#[derive(Clone)]
pub(super) struct Shown {
    pub text: String,
    pub value: Poly,
    binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    /// A quantity such as `n-1` or `-3`, which is in parentheses beside any operator.
    Loose,
    Sum,
    Product,
}

impl Formula {
    pub fn named(name: impl Into<String>, value: &Poly) -> Self {
        Self::Named(name.into(), value.clone())
    }

    pub fn number(number: i128) -> Self {
        Self::Named(number.to_string(), number.into())
    }

    pub fn group(self) -> Self {
        Self::Group(self.into())
    }

    pub fn half(self) -> Self {
        Self::Binary(self.into(), Operator::Over, Self::number(2).into())
    }

    pub fn value(&self) -> Checked {
        Ok(self.show(View::General)?.value)
    }

    pub fn show(&self, view: View) -> Checked<Shown> {
        Ok(match self {
            Self::Named(name, value) if view == View::General => {
                Shown { text: name.clone(), value: value.clone(), binding: Binding::Product }
            }
            Self::Named(_, value) => Shown::quantity(value.clone()),
            Self::Group(inner) if view == View::Simplified => Shown::quantity(inner.value()?),
            Self::Group(inner) => Shown { binding: Binding::Loose, ..inner.show(view)? },
            Self::Binary(left, operator, right) => {
                let (left, right) = (left.show(view)?, right.show(view)?);
                if view == View::Simplified { left.simplify(*operator, right)? } else { left.join(*operator, right)? }
            }
        })
    }
}

impl Shown {
    pub fn quantity(value: Poly) -> Self {
        let binding = if value.is_one_factor() { Binding::Product } else { Binding::Loose };
        Self { text: value.compact(), value, binding }
    }

    pub fn join(self, operator: Operator, right: Self) -> Checked<Self> {
        let (value, sign, binding) = match operator {
            Operator::Plus => (self.value.plus(&right.value)?, " + ", Binding::Sum),
            Operator::Minus => (self.value.minus(&right.value)?, " - ", Binding::Sum),
            Operator::Times => (self.value.times(&right.value)?, "*", Binding::Product),
            Operator::Over => (self.value.over(right.value.constant_term())?, "/", Binding::Product),
        };
        let right_binding = if operator == Operator::Plus { Binding::Sum } else { Binding::Product };
        Ok(Self { text: [self.operand(binding), right.operand(right_binding)].join(sign), value, binding })
    }

    fn simplify(self, operator: Operator, right: Self) -> Checked<Self> {
        let joined = match (self.value.number(), operator, right.value.number()) {
            (Some(0), Operator::Plus, _) | (Some(1), Operator::Times, _) => right,
            (_, Operator::Plus, Some(0)) | (_, Operator::Times, Some(1)) => self,
            _ => self.join(operator, right)?,
        };
        Ok(if joined.value.number().is_some() { Self::quantity(joined.value) } else { joined })
    }

    fn operand(self, least: Binding) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text }
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident $operator:ident),*) => {$(
        impl $Trait for Formula {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                Self::Binary(self.into(), Operator::$operator, right.into())
            }
        }
    )*};
}

operators!(Add add Plus, Sub sub Minus, Mul mul Times);
