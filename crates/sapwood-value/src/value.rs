use num_bigint::BigInt;
use sapwood_source::grow_stack;

use crate::text::count_code_points;

/// A Python value that needs no interpreter.
///
/// A `str` is held as UTF-8 in which surrogates may appear, each as three bytes (Python's `surrogatepass`).
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant is the Python type of that name")]
pub enum Value {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    /// An `int` that does not fit in [`Value::Int`], and never one that does.
    BigInt(Box<BigInt>),
    Float(f64),
    Complex(f64, f64),
    Str(Box<[u8]>),
    Bytes(Box<[u8]>),
    Tuple(Vec<Value>),
    List(Vec<Value>),
    /// Distinct keys, in order of insertion.
    Dict(Vec<(Value, Value)>),
    /// Distinct members, in order of insertion.
    Set(Vec<Value>),
    /// Distinct members, in order of insertion.
    FrozenSet(Vec<Value>),
    Slice(Box<[Value; 3]>),
}

/// A borrowed [`Value`]. A tree hands out its literals in this form without allocating.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each variant is that of `Value`")]
pub enum ValueRef<'a> {
    None,
    Ellipsis,
    Bool(bool),
    Int(i64),
    BigInt(&'a BigInt),
    Float(f64),
    Complex(f64, f64),
    Str(&'a [u8]),
    Bytes(&'a [u8]),
    Tuple(&'a [Value]),
    List(&'a [Value]),
    Dict(&'a [(Value, Value)]),
    Set(&'a [Value]),
    FrozenSet(&'a [Value]),
    Slice(&'a [Value; 3]),
}

impl Value {
    /// Borrows the value.
    #[inline]
    pub fn as_ref(&self) -> ValueRef<'_> {
        match self {
            Self::None => ValueRef::None,
            Self::Ellipsis => ValueRef::Ellipsis,
            Self::Bool(value) => ValueRef::Bool(*value),
            Self::Int(value) => ValueRef::Int(*value),
            Self::BigInt(value) => ValueRef::BigInt(value),
            Self::Float(value) => ValueRef::Float(*value),
            Self::Complex(real, imaginary) => ValueRef::Complex(*real, *imaginary),
            Self::Str(text) => ValueRef::Str(text),
            Self::Bytes(bytes) => ValueRef::Bytes(bytes),
            Self::Tuple(items) => ValueRef::Tuple(items),
            Self::List(items) => ValueRef::List(items),
            Self::Dict(items) => ValueRef::Dict(items),
            Self::Set(items) => ValueRef::Set(items),
            Self::FrozenSet(items) => ValueRef::FrozenSet(items),
            Self::Slice(parts) => ValueRef::Slice(parts),
        }
    }
}

impl<'a> ValueRef<'a> {
    /// `type(value).__name__`
    pub const fn type_name(self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Ellipsis => "ellipsis",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::BigInt(_) => "int",
            Self::Float(_) => "float",
            Self::Complex(..) => "complex",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Dict(_) => "dict",
            Self::Set(_) => "set",
            Self::FrozenSet(_) => "frozenset",
            Self::Slice(_) => "slice",
        }
    }

    /// `bool(value)`
    pub fn is_truthy(self) -> bool {
        match self {
            Self::None => false,
            Self::Ellipsis | Self::BigInt(_) | Self::Slice(_) => true,
            Self::Bool(value) => value,
            Self::Int(value) => value != 0,
            Self::Float(value) => value != 0.0,
            Self::Complex(real, imaginary) => real != 0.0 || imaginary != 0.0,
            Self::Str(bytes) | Self::Bytes(bytes) => !bytes.is_empty(),
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::FrozenSet(items) => !items.is_empty(),
            Self::Dict(items) => !items.is_empty(),
        }
    }

    /// `len(value)`, if the type has one. That of a `str` counts code points.
    #[allow(clippy::len_without_is_empty, reason = "`is_truthy` is Python's test for that")]
    pub fn len(self) -> Option<usize> {
        match self {
            Self::Str(text) => Some(count_code_points(text)),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::FrozenSet(items) => Some(items.len()),
            Self::Dict(items) => Some(items.len()),
            _ => None,
        }
    }

    /// `value.bit_length()`, if the value is an `int` or a `bool`.
    pub fn bit_length(self) -> Option<u64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some((u64::BITS - value.unsigned_abs().leading_zeros()).into()),
            Self::BigInt(value) => Some(value.bits()),
            _ => None,
        }
    }

    /// The value of an `int` or a `bool` that fits.
    pub fn as_i64(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            _ => None,
        }
    }

    /// A measure of memory: one for this value and each inside it, and one for each byte of text or of a big `int`.
    pub fn size(self) -> usize {
        1 + match self {
            Self::Str(bytes) | Self::Bytes(bytes) => bytes.len(),
            Self::BigInt(value) => (value.bits() / 8) as usize,
            _ => self.parts().map(|part| grow_stack(|| part.size())).sum(),
        }
    }

    /// The values directly inside a container or a slice. Those of a dict are its keys and values in turn.
    pub fn parts(self) -> impl Iterator<Item = ValueRef<'a>> {
        let (items, pairs): (&[Value], &[(Value, Value)]) = match self {
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::FrozenSet(items) => (items, &[]),
            Self::Slice(parts) => (parts, &[]),
            Self::Dict(pairs) => (&[], pairs),
            _ => (&[], &[]),
        };
        items.iter().chain(pairs.iter().flat_map(|(key, value)| [key, value])).map(Value::as_ref)
    }

    /// Copies the value.
    pub fn to_value(self) -> Value {
        match self {
            Self::None => Value::None,
            Self::Ellipsis => Value::Ellipsis,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(value) => Value::Int(value),
            Self::BigInt(value) => Value::BigInt(Box::new(value.clone())),
            Self::Float(value) => Value::Float(value),
            Self::Complex(real, imaginary) => Value::Complex(real, imaginary),
            Self::Str(text) => Value::Str(text.into()),
            Self::Bytes(bytes) => Value::Bytes(bytes.into()),
            Self::Tuple(items) => Value::Tuple(items.to_vec()),
            Self::List(items) => Value::List(items.to_vec()),
            Self::Dict(items) => Value::Dict(items.to_vec()),
            Self::Set(items) => Value::Set(items.to_vec()),
            Self::FrozenSet(items) => Value::FrozenSet(items.to_vec()),
            Self::Slice(parts) => Value::Slice(Box::new(parts.clone())),
        }
    }
}

impl From<BigInt> for Value {
    fn from(value: BigInt) -> Self {
        i64::try_from(&value).map_or_else(|_| Self::BigInt(Box::new(value)), Self::Int)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.as_bytes().into())
    }
}
