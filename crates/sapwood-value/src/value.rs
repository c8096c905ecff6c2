use num_bigint::BigInt;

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

impl ValueRef<'_> {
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
