//! Pictures of trees, arrays, declarations and types, for the terminal and as SVG.

mod array;
mod hierarchy;
mod python;

pub use array::ArrayPicture;
pub use hierarchy::Conversion;
pub use python::{MOST_DRAWN_NODES, python_tree, tree_svg};
