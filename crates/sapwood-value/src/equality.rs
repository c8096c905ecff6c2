//! Python's equality and order, and the stricter "same constant" that Rust's `==` stands for.

use std::cmp::Ordering;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use num_bigint::BigInt;
use num_traits::FromPrimitive;
use rustc_hash::{FxBuildHasher, FxHashSet};
use sapwood_source::grow_stack;

use crate::keys::Members;
use crate::number::Number;
use crate::{Value, ValueRef};

impl ValueRef<'_> {
    /// Python's `==`. Values have no identity, so a NaN equals nothing, inside a container too.
    #[inline]
    pub fn equals(self, other: ValueRef<'_>) -> bool {
        match (self, other) {
            (ValueRef::Str(left), ValueRef::Str(right)) => left == right,
            (ValueRef::Int(left), ValueRef::Int(right)) => left == right,
            _ => grow_stack(|| equals(self, other)),
        }
    }

    /// Feeds `state` so that hashable values that are [equal](Self::equals) hash alike.
    pub fn hash_as_key(self, state: &mut impl Hasher) {
        match self {
            Self::Bool(value) => ValueRef::Int(value.into()).hash(state),
            Self::Float(value) if value.fract() == 0.0 => {
                Value::from(BigInt::from_f64(value).unwrap_or_default()).hash(state);
            }
            Self::Complex(real, imaginary) => {
                Self::Float(real).hash_as_key(state);
                if imaginary != 0.0 {
                    state.write_u64(imaginary.to_bits());
                }
            }
            Self::Tuple(items) => hash_in_order(items, state, ValueRef::hash_as_key),
            Self::Slice(parts) => hash_in_order(parts, state, ValueRef::hash_as_key),
            Self::Set(items) | Self::FrozenSet(items) => hash_in_any_order(items, state, |item| {
                let mut state = DefaultHasher::new();
                item.hash_as_key(&mut state);
                state.finish()
            }),
            _ => self.hash(state),
        }
    }

    /// Whether a NaN is in the value. CPython never merges two such constants, though `==` here may call them the same.
    pub fn has_nan(self) -> bool {
        match self {
            Self::Float(value) => value.is_nan(),
            Self::Complex(real, imaginary) => real.is_nan() || imaginary.is_nan(),
            _ => self.parts().any(|part| grow_stack(|| part.has_nan())),
        }
    }
}

fn equals(left: ValueRef<'_>, right: ValueRef<'_>) -> bool {
    use ValueRef::*;
    let all_equal = |left: &[Value], right: &[Value]| {
        left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left.as_ref().equals(right.as_ref()))
    };
    match (left, right) {
        (None, None) | (Ellipsis, Ellipsis) => true,
        (Bytes(left), Bytes(right)) => left == right,
        (Tuple(left), Tuple(right)) | (List(left), List(right)) => all_equal(left, right),
        (Slice(left), Slice(right)) => all_equal(left, right),
        (Set(left) | FrozenSet(left), Set(right) | FrozenSet(right)) => {
            left.len() == right.len() && is_subset(left, right)
        }
        (Dict(left), Dict(right)) => {
            let keys = Members::new(right.iter().map(|(key, _)| key.as_ref()));
            let has = |(key, value): &(Value, Value)| {
                keys.position(key.as_ref()).is_some_and(|at| right[at].1.as_ref().equals(value.as_ref()))
            };
            left.len() == right.len() && left.iter().all(has)
        }
        (Complex(a, b), Complex(c, d)) => a == c && b == d,
        (Complex(real, imaginary), other) | (other, Complex(real, imaginary)) => {
            imaginary == 0.0 && equals(Float(real), other)
        }
        _ => Number::of(left)
            .zip(Number::of(right))
            .is_some_and(|(left, right)| left.order(right) == Some(Ordering::Equal)),
    }
}

pub(crate) fn is_subset(part: &[Value], whole: &[Value]) -> bool {
    let whole = Members::new(whole.iter().map(Value::as_ref));
    part.iter().all(|member| whole.position(member.as_ref()).is_some())
}

/// The same constant: the same types throughout, and floats with the same bits.
impl PartialEq for ValueRef<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        use ValueRef::*;
        match (*self, *other) {
            (None, None) | (Ellipsis, Ellipsis) => true,
            (Bool(left), Bool(right)) => left == right,
            (Int(left), Int(right)) => left == right,
            (BigInt(left), BigInt(right)) => left == right,
            (Float(left), Float(right)) => left.to_bits() == right.to_bits(),
            (Complex(a, b), Complex(c, d)) => a.to_bits() == c.to_bits() && b.to_bits() == d.to_bits(),
            (Str(left), Str(right)) | (Bytes(left), Bytes(right)) => left == right,
            (Tuple(left), Tuple(right)) | (List(left), List(right)) => grow_stack(|| left == right),
            (Slice(left), Slice(right)) => grow_stack(|| left == right),
            (Dict(left), Dict(right)) => grow_stack(|| left == right),
            (Set(left), Set(right)) | (FrozenSet(left), FrozenSet(right)) => same_members(left, right),
            _ => false,
        }
    }
}

fn same_members(left: &[Value], right: &[Value]) -> bool {
    left.len() == right.len() && grow_stack(|| left.iter().collect::<FxHashSet<_>>() == right.iter().collect())
}

impl Eq for ValueRef<'_> {}

impl Hash for ValueRef<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self).hash(state);
        match *self {
            Self::None | Self::Ellipsis => {}
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::BigInt(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Complex(real, imaginary) => (real.to_bits(), imaginary.to_bits()).hash(state),
            Self::Str(bytes) | Self::Bytes(bytes) => bytes.hash(state),
            Self::Tuple(items) | Self::List(items) => grow_stack(|| items.hash(state)),
            Self::Slice(parts) => grow_stack(|| parts.hash(state)),
            Self::Dict(items) => grow_stack(|| items.hash(state)),
            Self::Set(items) | Self::FrozenSet(items) => {
                hash_in_any_order(items, state, |item| FxBuildHasher.hash_one(item))
            }
        }
    }
}

/// The same constant, as for [`ValueRef`].
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl Eq for Value {}

/// The hash of [`Value::as_ref`].
impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_ref().hash(state);
    }
}

fn hash_in_order<'a, H: Hasher>(items: &'a [Value], state: &mut H, hash: impl Fn(ValueRef<'a>, &mut H)) {
    state.write_usize(!items.len());
    grow_stack(|| items.iter().for_each(|item| hash(item.as_ref(), state)));
}

fn hash_in_any_order(items: &[Value], state: &mut impl Hasher, hash: impl Fn(ValueRef<'_>) -> u64) {
    state.write_u64(grow_stack(|| items.iter().fold(0, |sum: u64, item| sum.wrapping_add(hash(item.as_ref())))));
}
