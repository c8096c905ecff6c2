//! Lays out trees, graphs and grids, and draws them as text, DOT and SVG.
//!
//! Describe a [`Tree`] or a [`Graph`] of [`Node`]s and ask for the format you want, or draw freely on an [`Svg`].
//! Every string is escaped on its way out, so a caller passes users' text as it is. Nothing here recurses.
//!
//! ```
//! use sapwood_draw::{Node, Tone, Tree};
//!
//! let mut tree = Tree::new(Node::new("+", Tone::Blue));
//! tree.add(Tree::ROOT, "left", Node::new("a", Tone::Green));
//! tree.add(Tree::ROOT, "right", Node::new("b", Tone::Green));
//! assert_eq!(tree.to_text(false), "+\n├─ left: a\n└─ right: b\n");
//! ```

mod dot;
mod graph;
mod node;
mod svg;
mod table;
mod text;
mod theme;
mod tree;

pub use graph::{Edge, Graph};
pub use node::{Line, Node, span_data};
pub use svg::{Anchor, Ink, Picture, Point, Rect, Stroke, Svg, text_width};
pub use table::{Align, Table};
pub use text::{columns, escape_xml, pad, printable, printable_lines, shorten};
pub use theme::{Tone, stylesheet};
pub use tree::{Direction, Folding, Tree};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
