//! Chapter 6 of the Dragon Book: layout, types, three-address code and a machine to run it.
//!
//! Text becomes a [`syntax::Tree`], which [`translate`] turns into a [`code::Program`], which a [`machine::Machine`]
//! runs. [`address`] stands apart: it answers the exercises on array addresses.
//!
//! ```
//! let program = sapwood_dragon::compile("x = a + -(b + c)", Default::default())?;
//! assert_eq!(program.listing(), "t1 = b + c\nt2 = minus t1\nt3 = a + t2\nx = t3\n");
//! # Ok::<(), sapwood_source::Diagnostic>(())
//! ```

pub mod address;
mod basic;
pub mod code;
mod half_width;
pub mod machine;
pub mod messages;
mod order;
pub mod syntax;
mod translate;
pub mod types;

pub use basic::{Basic, Model};
use half_width::half_width;
pub use order::Order;
use sapwood_source::{Diagnostic, Span};
pub use translate::{Conversion, Event, EventKind, Jumps, Options, compile, translate};

/// The error is boxed so that success, which is the rule, stays small.
type Refusable<T> = Result<T, Box<Diagnostic>>;

/// Runs `step`, which is `depth` levels down. Looking at the stack is slow, and its margin holds many levels.
#[inline(always)]
fn descend<T>(depth: u32, step: impl FnOnce() -> T) -> T {
    if depth.is_multiple_of(8) { sapwood_source::grow_stack(step) } else { step() }
}

/// The source at `span`, on one line and cut short, for a message or a table.
pub fn excerpt(source: &str, span: Span) -> String {
    const COLUMNS: usize = 56;
    let text = source.get(span.range()).unwrap_or_default();
    let start = &text[..text.floor_char_boundary(COLUMNS * 16)];
    let line =
        start.split_whitespace().collect::<Vec<_>>().join(" ") + if start.len() < text.len() { "…" } else { "" };
    sapwood_draw::printable(&sapwood_draw::shorten(&line, COLUMNS)).into_owned()
}
