//! `from __future__ import ...`

use sapwood_source::Location;
use sapwood_syntax::tree::{StmtId, StmtKind};
use sapwood_syntax::{Futures, SyntaxError, Tree};

use crate::Options;
use crate::error::{Result, syntax_error};

/// The bit of `co_flags` for `from __future__ import annotations`.
pub const FUTURE_ANNOTATIONS: u32 = 0x100_0000;
/// The bits of `co_flags` for all future imports, old ones included.
pub const FUTURE_FLAGS: u32 = 0x1FE_0000;
const FUTURE_BARRY_AS_FLUFL: u32 = 0x40_0000;

/// The options of one compilation, with what the source's own future imports add to them.
pub(crate) struct Context {
    pub optimize: u8,
    pub allow_top_level_await: bool,
    /// The bits that every code object gets in its flags.
    pub future_flags: u32,
    last_future_import: Option<Location>,
}

impl Context {
    pub fn new(tree: &Tree, options: Options) -> Result<Self, SyntaxError> {
        let Futures { annotations, barry_as_flufl, last } = Futures::of(tree)?;
        let imported =
            (u32::from(annotations) * FUTURE_ANNOTATIONS) | (u32::from(barry_as_flufl) * FUTURE_BARRY_AS_FLUFL);
        Ok(Self {
            optimize: options.optimize,
            allow_top_level_await: options.allow_top_level_await,
            future_flags: (options.future_flags & FUTURE_FLAGS) | imported,
            last_future_import: last.map(|statement| tree.location(tree[statement].span)),
        })
    }

    /// Whether annotations are kept as their source text and never evaluated.
    pub fn annotations_are_text(&self) -> bool {
        self.future_flags & FUTURE_ANNOTATIONS != 0
    }

    /// Refuses a future import that comes after those at the top. As in CPython, places decide and not structure.
    pub fn check_place_of_import(&self, tree: &Tree, statement: StmtId) -> Result {
        let span = tree[statement].span;
        let is_late = |last: Location| {
            let start = tree.location(span).start;
            start.line > last.start.line || (start.line == last.end.line && start.column > last.end.column)
        };
        let is_future = matches!(tree[statement].kind,
            StmtKind::ImportFrom { module: Some(module), level: None | Some(0), .. } if &tree[module] == "__future__");
        if is_future && self.last_future_import.is_none_or(is_late) {
            return Err(syntax_error(tree, span, "from __future__ imports must occur at the beginning of the file"));
        }
        Ok(())
    }
}
