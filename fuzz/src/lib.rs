//! What the fuzz targets share.

mod mutate;

pub use mutate::{mutate_python, mutate_words};

use sapwood_source::{Diagnostic, LineIndex};

/// Any refusal can be drawn, and says something.
pub fn draw(diagnostic: &Diagnostic, text: &str) {
    assert!(!diagnostic.message.is_empty());
    diagnostic.render("input", text, &LineIndex::new(text), false);
}
