//! Pictures of trees, arrays, declarations and types, for the terminal and as SVG.

mod array;
mod declarations;
mod dragon;
mod flow;
mod hierarchy;
mod python;

pub use array::ArrayPicture;
pub use declarations::DeclarationsPicture;
pub use dragon::dragon_tree;
pub use flow::{MOST_DRAWN_INSTRUCTIONS, assembly_summary, flow_svg};
pub use hierarchy::Conversion;
pub use python::{MOST_DRAWN_NODES, numbered_python_subtree, numbered_python_tree, python_tree, tree_svg};
