//! The store of names and constants. Equal objects get the same number, so comparing them is comparing numbers.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use sapwood_source::{Span, grow_stack};
use sapwood_value::{BigInt, Value, ValueRef};

use super::{Code, Index};

/// Names an object in a [`Pool`]. `1`, `1.0` and `True` are different objects, and so are `0.0` and `-0.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Const(u32);

#[allow(missing_docs, reason = "the objects that every pool starts with")]
impl Const {
    pub const NONE: Self = Self(0);
    pub const ELLIPSIS: Self = Self(1);
    pub const FALSE: Self = Self(2);
    pub const TRUE: Self = Self(3);

    /// `True` or `False`.
    pub const fn bool(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// A number below [`Pool::count`], for keeping facts in a table beside the pool.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An identifier in a [`Pool`]. It is also a `str` constant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Name(Const);

impl Name {
    /// A number below [`Pool::count`], for keeping facts in a table beside the pool.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0.index()
    }
}

impl From<Name> for Const {
    #[inline(always)]
    fn from(name: Name) -> Self {
        name.0
    }
}

/// An object as a [`Pool`] hands it out.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant is the Python type of that name")]
pub enum Object<'p> {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    BigInt(&'p BigInt),
    Float(f64),
    Complex(f64, f64),
    Str(&'p [u8]),
    Bytes(&'p [u8]),
    Tuple(&'p [Const]),
    /// In the order of the source.
    FrozenSet(&'p [Const]),
    /// Start, stop and step.
    Slice(&'p [Const]),
    Code(&'p Code),
}

impl<'p> Object<'p> {
    /// The value, unless the object holds other objects.
    #[inline(always)]
    pub fn scalar(self) -> Option<ValueRef<'p>> {
        Some(match self {
            Self::None => ValueRef::None,
            Self::Ellipsis => ValueRef::Ellipsis,
            Self::Bool(value) => ValueRef::Bool(value),
            Self::Int(value) => ValueRef::Int(value),
            Self::BigInt(value) => ValueRef::BigInt(value),
            Self::Float(value) => ValueRef::Float(value),
            Self::Complex(real, imaginary) => ValueRef::Complex(real, imaginary),
            Self::Str(text) => ValueRef::Str(text),
            Self::Bytes(bytes) => ValueRef::Bytes(bytes),
            Self::Tuple(_) | Self::FrozenSet(_) | Self::Slice(_) | Self::Code(_) => return None,
        })
    }

    /// `bool(object)`
    #[inline]
    pub fn is_true(self) -> bool {
        match self {
            Self::Tuple(members) | Self::FrozenSet(members) => !members.is_empty(),
            _ => self.scalar().is_none_or(ValueRef::is_truthy),
        }
    }
}

/// The names, constants and code objects of one module, in flat buffers.
#[derive(Clone, Debug)]
pub struct Pool {
    entries: Vec<Entry>,
    /// The content of every string and bytes object.
    data: Vec<u8>,
    /// The members of every tuple, frozenset and slice.
    members: Vec<Const>,
    numbers: Vec<Value>,
    codes: Vec<Code>,
    index: Index,
}

#[derive(Clone, Copy, Debug)]
enum Entry {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A big integer or a complex number.
    Number(u32),
    Str(Span),
    Bytes(Span),
    Tuple(Span),
    FrozenSet(Span),
    Slice(Span),
    Code(u32),
}

/// Few modules have more.
const TYPICAL_OBJECTS: usize = 2048;
const SINGLETONS: [Entry; 4] = [Entry::None, Entry::Ellipsis, Entry::Bool(false), Entry::Bool(true)];

impl Default for Pool {
    fn default() -> Self {
        Self {
            entries: SINGLETONS.to_vec(),
            data: Vec::new(),
            members: Vec::new(),
            numbers: Vec::new(),
            codes: Vec::new(),
            index: Index::default(),
        }
    }
}

impl Pool {
    /// Forgets every object and keeps the memory, for the next module.
    pub fn clear(&mut self) {
        self.index.clear(TYPICAL_OBJECTS);
        self.entries.truncate(SINGLETONS.len());
        self.data.clear();
        self.members.clear();
        self.numbers.clear();
        self.codes.clear();
    }

    /// The number of objects.
    #[inline]
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Adds an identifier.
    #[inline]
    pub fn name(&mut self, text: &str) -> Name {
        Name(self.str(text.as_bytes()))
    }

    /// Adds a `str`, given as [`Value::Str`] holds it.
    pub fn str(&mut self, text: &[u8]) -> Const {
        let make = |pool: &mut Self| Entry::Str(append(&mut pool.data, text));
        let Some(key) = short_key(text) else {
            let same = |pool: &Self, entry| matches!(entry, Entry::Str(span) if pool.data[span.range()] == *text);
            return self.intern(hash(text), same, make);
        };
        let same =
            |pool: &Self, entry| matches!(entry, Entry::Str(span) if short_key(&pool.data[span.range()]) == Some(key));
        self.intern(mix(key.0 ^ key.2 as u64, key.1), same, make)
    }

    /// Adds a `bytes`.
    pub fn bytes(&mut self, bytes: &[u8]) -> Const {
        let same = |pool: &Self, entry| matches!(entry, Entry::Bytes(span) if pool.data[span.range()] == *bytes);
        self.intern(!hash(bytes), same, |pool| Entry::Bytes(append(&mut pool.data, bytes)))
    }

    /// Adds an `int`.
    #[inline]
    pub fn int(&mut self, value: i64) -> Const {
        self.intern(hash(value), |_, entry| matches!(entry, Entry::Int(other) if other == value), |_| Entry::Int(value))
    }

    /// Adds a tuple of constants or of names.
    pub fn tuple<T: Copy + Into<Const>>(&mut self, members: &[T]) -> Const {
        let members = || members.iter().map(|&member| member.into());
        let same = |pool: &Self, entry| matches!(entry, Entry::Tuple(span) if pool.members[span.range()].iter().copied().eq(members()));
        self.intern(hash_members(members()), same, |pool| {
            let start = pool.members.len() as u32;
            pool.members.extend(members());
            Entry::Tuple(Span::new(start, pool.members.len() as u32))
        })
    }

    /// Adds a slice, given its start, stop and step.
    pub fn slice(&mut self, parts: [Const; 3]) -> Const {
        let same = |pool: &Self, entry| matches!(entry, Entry::Slice(span) if pool.members[span.range()] == parts);
        self.intern(hash(parts), same, |pool| Entry::Slice(append(&mut pool.members, &parts)))
    }

    /// Adds a frozenset, of members no two of which are equal in Python.
    pub fn frozenset(&mut self, members: &[Const]) -> Const {
        let sorted = |members: &[Const]| {
            let mut members = members.to_vec();
            members.sort_unstable();
            members
        };
        let key = sorted(members);
        let same =
            |pool: &Self, entry| matches!(entry, Entry::FrozenSet(span) if sorted(&pool.members[span.range()]) == key);
        self.intern(hash(&key), same, |pool| Entry::FrozenSet(append(&mut pool.members, members)))
    }

    /// Adds any constant.
    ///
    /// # Panics
    /// If `value` is or holds a list, dict or set. Validation refuses a tree with such a constant.
    #[inline(always)]
    pub fn value(&mut self, value: ValueRef<'_>) -> Const {
        match value {
            ValueRef::None => Const::NONE,
            ValueRef::Bool(value) => Const::bool(value),
            ValueRef::Int(value) => self.int(value),
            ValueRef::Str(text) => self.str(text),
            rare => self.rare_value(rare),
        }
    }

    /// The text of an identifier.
    #[inline]
    pub fn text(&self, name: Name) -> &str {
        str::from_utf8(self.data(name.0)).expect("a name is made from a `str`")
    }

    /// The content of a `str` or `bytes`. Empty for anything else.
    #[inline]
    pub fn data(&self, id: impl Into<Const>) -> &[u8] {
        match self.entries[id.into().index()] {
            Entry::Str(span) | Entry::Bytes(span) => &self.data[span.range()],
            _ => &[],
        }
    }

    /// The members of a tuple, frozenset or slice. Empty for anything else.
    #[inline]
    pub fn members(&self, id: Const) -> &[Const] {
        match self.entries[id.index()] {
            Entry::Tuple(span) | Entry::FrozenSet(span) | Entry::Slice(span) => &self.members[span.range()],
            _ => &[],
        }
    }

    /// The object that `id` names.
    #[inline(always)]
    pub fn get(&self, id: Const) -> Object<'_> {
        match self.entries[id.index()] {
            Entry::None => Object::None,
            Entry::Ellipsis => Object::Ellipsis,
            Entry::Bool(value) => Object::Bool(value),
            Entry::Int(value) => Object::Int(value),
            Entry::Float(value) => Object::Float(value),
            Entry::Number(index) => match &self.numbers[index as usize] {
                Value::BigInt(value) => Object::BigInt(value),
                Value::Complex(real, imaginary) => Object::Complex(*real, *imaginary),
                _ => unreachable!("other numbers are held in their entries"),
            },
            Entry::Str(span) => Object::Str(&self.data[span.range()]),
            Entry::Bytes(span) => Object::Bytes(&self.data[span.range()]),
            Entry::Tuple(span) => Object::Tuple(&self.members[span.range()]),
            Entry::FrozenSet(span) => Object::FrozenSet(&self.members[span.range()]),
            Entry::Slice(span) => Object::Slice(&self.members[span.range()]),
            Entry::Code(index) => Object::Code(&self.codes[index as usize]),
        }
    }

    /// A copy of a constant, unless it is or holds a code object.
    pub fn to_value(&self, id: Const) -> Option<Value> {
        let all = |members: &[Const]| -> Option<Vec<Value>> {
            grow_stack(|| members.iter().map(|&member| self.to_value(member)).collect())
        };
        match self.get(id) {
            Object::Tuple(members) => all(members).map(Value::Tuple),
            Object::FrozenSet(members) => all(members).map(Value::FrozenSet),
            Object::Slice(parts) => all(parts)?.try_into().ok().map(Value::Slice),
            other => other.scalar().map(ValueRef::to_value),
        }
    }

    /// The bytes of memory that the strings and tuples would take in CPython, roughly.
    pub(crate) fn weight(&self) -> usize {
        self.data.len() + 8 * self.members.len()
    }

    /// Adds a code object.
    pub(crate) fn code(&mut self, code: Code) -> Const {
        let identity = code.identity();
        let same =
            |pool: &Self, entry| matches!(entry, Entry::Code(at) if pool.codes[at as usize].identity() == identity);
        self.intern(hash(&identity), same, |pool| {
            pool.codes.push(code);
            Entry::Code(pool.codes.len() as u32 - 1)
        })
    }

    #[inline(never)]
    fn rare_value(&mut self, value: ValueRef<'_>) -> Const {
        // No NaN equals another, so each is a constant of its own.
        let same_float = |a: f64, b: f64| a == b && a.to_bits() == b.to_bits();
        let add_number = |pool: &mut Self| {
            pool.numbers.push(value.to_value());
            Entry::Number(pool.numbers.len() as u32 - 1)
        };
        let mut add_all = |items: &[Value]| -> Vec<Const> {
            grow_stack(|| items.iter().map(|item| self.value(item.as_ref())).collect())
        };
        match value {
            ValueRef::Ellipsis => Const::ELLIPSIS,
            ValueRef::Tuple(items) => {
                let members = add_all(items);
                self.tuple(&members)
            }
            ValueRef::FrozenSet(items) => {
                let members = add_all(items);
                self.frozenset(&members)
            }
            ValueRef::Slice(parts) => {
                let parts = add_all(parts);
                self.slice([parts[0], parts[1], parts[2]])
            }
            ValueRef::Bytes(bytes) => self.bytes(bytes),
            ValueRef::Float(value) if value.is_nan() => self.push(Entry::Float(value)),
            ValueRef::Float(value) => {
                let same = |_: &Self, entry| matches!(entry, Entry::Float(other) if same_float(other, value));
                self.intern(hash(value.to_bits().swap_bytes()), same, |_| Entry::Float(value))
            }
            ValueRef::Complex(real, imaginary) if real.is_nan() || imaginary.is_nan() => {
                let entry = add_number(self);
                self.push(entry)
            }
            ValueRef::Complex(real, imaginary) => {
                let same = |pool: &Self, entry| {
                    matches!(entry, Entry::Number(at) if matches!(pool.numbers[at as usize],
                        Value::Complex(a, b) if same_float(a, real) && same_float(b, imaginary)))
                };
                self.intern(hash([real, imaginary].map(f64::to_be_bytes)), same, add_number)
            }
            ValueRef::BigInt(value) => {
                let same = |pool: &Self, entry| {
                    matches!(entry, Entry::Number(at) if matches!(&pool.numbers[at as usize],
                        Value::BigInt(other) if **other == *value))
                };
                self.intern(hash(value), same, add_number)
            }
            ValueRef::List(_) | ValueRef::Dict(_) | ValueRef::Set(_) => panic!("a constant must be immutable"),
            common => self.value(common),
        }
    }

    /// The object with this `hash` that is the `same`, or else the one that `make` stores.
    #[inline(always)]
    fn intern(
        &mut self,
        hash: u32,
        same: impl Fn(&Self, Entry) -> bool,
        make: impl FnOnce(&mut Self) -> Entry,
    ) -> Const {
        if let Some(found) = self.index.find(hash, |id| same(self, self.entries[id as usize])) {
            return Const(found);
        }
        let entry = make(self);
        let id = self.push(entry);
        self.index.add(hash, id.0);
        id
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) -> Const {
        self.entries.push(entry);
        Const(self.entries.len() as u32 - 1)
    }
}

/// All of a text of up to 16 bytes, as most names are, in numbers that take no loop to hash or compare.
#[inline(always)]
fn short_key(text: &[u8]) -> Option<(u64, u64, usize)> {
    let (start, end) = match (text.len(), text) {
        (17.., _) => return None,
        (8.., _) => (u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?)),
        (4.., _) => (u32::from_le_bytes(*text.first_chunk()?).into(), u32::from_le_bytes(*text.last_chunk()?).into()),
        (len, [first, ..]) => (u64::from(*first) << 8, u64::from(text[len / 2]) << 8 | u64::from(text[len - 1])),
        (_, []) => (0, 0),
    };
    Some((start, end, text.len()))
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u32 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    ((product as u64 ^ (product >> 64) as u64) >> 32) as u32
}

#[inline(always)]
fn hash(value: impl std::hash::Hash) -> u32 {
    mix(FxBuildHasher.hash_one(value), 0)
}

#[inline(always)]
fn hash_members(members: impl Iterator<Item = Const>) -> u32 {
    let step =
        |sum: u64, member: Const| (sum.rotate_left(26) ^ u64::from(member.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(members.fold(1, step), 0)
}

#[inline(always)]
fn append<T: Copy>(buffer: &mut Vec<T>, items: &[T]) -> Span {
    let start = buffer.len() as u32;
    buffer.extend_from_slice(items);
    Span::new(start, u32::try_from(buffer.len()).expect("a module's constants take less than 4 GiB"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_constant_has_the_same_number() {
        let mut values = vec![Value::Int(0), Value::Bool(false), Value::Float(0.0), Value::Float(-0.0)];
        values.extend([Value::Complex(0.0, -0.0), Value::Complex(-0.0, 0.0), Value::Bytes([0].into())]);
        values.extend(values.clone().into_iter().map(|value| Value::Tuple(vec![value])));
        // Texts of every length that differ in one byte.
        for len in 1..20 {
            values.extend((0..=len).map(|odd| Value::Str((0..len).map(|at| u8::from(at == odd)).collect())));
        }
        let mut pool = Pool::default();
        let ids: Vec<Const> = values.iter().map(|value| pool.value(value.as_ref())).collect();
        for (value, id) in values.iter().zip(ids) {
            assert_eq!((pool.value(value.as_ref()), pool.to_value(id).as_ref()), (id, Some(value)));
        }
        assert_ne!(pool.value(ValueRef::Float(f64::NAN)), pool.value(ValueRef::Float(f64::NAN)));
    }
}
