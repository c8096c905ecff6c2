//! Spans, line numbers and diagnostics, for any language.
//!
//! Everything that Sapwood builds points into its source by byte offset. Lines and columns are worked out only when
//! someone asks, by a [`LineIndex`].

mod diagnostic;
mod lang;
mod lines;
mod span;
mod stack;

pub use diagnostic::{Diagnostic, Severity};
pub use lang::Lang;
pub use lines::{LineIndex, Location, Position};
pub use span::Span;
pub use stack::grow_stack;
