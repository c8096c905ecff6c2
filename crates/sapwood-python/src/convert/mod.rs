//! Between a `Tree` and the host's objects. Both ways follow the tree's own declaration of its fields.

mod from_objects;
mod to_objects;
mod value;

pub use from_objects::{Positions, ReadError, read_tree};
pub use to_objects::{Substitutes, make_objects};
pub use value::{DEEPEST_CONSTANT, make_str, make_value, utf8_of};

/// The attributes of a node that has a place in the source.
pub const POSITIONS: [&str; 4] = ["lineno", "col_offset", "end_lineno", "end_col_offset"];
