//! Python constants: representation, `repr` and arithmetic, with CPython's results and messages.
//!
//! ```
//! use sapwood_value::{BinaryOp, ValueRef, binary};
//!
//! let third = binary(BinaryOp::Div, ValueRef::Int(1), ValueRef::Int(3))?;
//! assert_eq!(third.as_ref().repr()?, "0.3333333333333333");
//!
//! let error = binary(BinaryOp::Add, ValueRef::Int(1), ValueRef::Str(b"1")).unwrap_err();
//! assert_eq!(error.to_string(), "TypeError: unsupported operand type(s) for +: 'int' and 'str'");
//! # Ok::<(), sapwood_value::Error>(())
//! ```
//!
//! There are two equalities. Rust's `==` and `Hash` mean "the same constant", so `1`, `1.0` and `True` all differ.
//! Python's `==` is [`ValueRef::equals`].

mod change;
mod complex;
mod equality;
mod error;
mod float;
mod int;
mod json;
mod keys;
mod number;
mod operators;
mod printf;
mod repr;
mod sequence;
mod text;
mod value;

pub use change::{augmented, delete_item, iterate, set_item};
pub use error::{Error, ErrorKind};
pub use json::write_json_str;
pub use keys::{DictBuilder, KeyIndex, SetBuilder, dict_of, set_of};
pub use num_bigint::BigInt;
pub use operators::{BinaryOp, CompareOp, UnaryOp, binary, compare, contains, unary};
pub use repr::write_str_repr;
pub use sequence::subscript;
pub use text::{code_points, count_code_points, is_printable, push_code_point};
pub use value::{Value, ValueRef};

/// The most digits that CPython converts an `int` to or from, unless the base is a power of two.
pub const MAX_STR_DIGITS: usize = 4300;

/// The most bits in an `int` that `*`, `**` or `<<` may make.
pub const MAX_INT_BITS: u64 = 1 << 20;

/// The greatest [`ValueRef::size`] that repeating or padding may make.
pub const MAX_SIZE: usize = 1 << 22;
