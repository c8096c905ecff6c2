//! Python constants: representation, `repr` and arithmetic.

mod value;

pub use num_bigint::BigInt;
pub use value::{Value, ValueRef};
