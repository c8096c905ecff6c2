//! Writes the text of a [`Draft`].
//!
//! An unchanged node is copied. A changed one follows its model, the text of the node that it came from: `inline`
//! keeps what still fits within a line, `commas` and `block` keep the layout of lists and of statements, and `place`
//! adds parentheses. Whatever no model has comes from the unparser.

mod block;
mod commas;
mod inline;
mod output;
mod place;
mod strings;

use rustc_hash::FxHashSet;
use sapwood_source::Span;
use sapwood_syntax::tree::{Category, Kind, Node};

use super::{Draft, Model, PatchError};
use crate::document::Document;
use crate::fields::is_compound;
use output::Output;

/// The text of a module, and the comments of the source that are not in it.
pub(super) struct Printed {
    pub text: String,
    pub strays: Vec<Span>,
    pub copied: Vec<Copied>,
}

/// Statements in a row that did not change, and are meant to be in the text as they are in the source.
pub(super) struct Copied {
    pub statements: Vec<Node>,
    /// Where they are in the source.
    pub span: Span,
    /// Where they start in the text.
    pub at: usize,
}

/// Prints the module `root`, with each of `strays` above the statement that it was in.
pub(super) fn module(draft: &Draft<'_>, root: Node, strays: &[Span], size: usize) -> Result<Printed, PatchError> {
    let mut printer = Printer::new(draft, strays, size);
    printer.out.reserve(size + size / 8);
    printer.module(root);
    let strays = printer.out.comments_left_out();
    Ok(Printed { text: printer.out.finish()?, strays, copied: printer.copied })
}

/// Prints some statements as if they were a module.
pub(super) fn statements(draft: &Draft<'_>, nodes: &[Node], size: usize) -> Result<Printed, PatchError> {
    let mut printer = Printer::new(draft, &[], size);
    printer.lines(nodes, None, block::Role::Statement);
    Ok(Printed { text: printer.out.finish()?, strays: Vec::new(), copied: printer.copied })
}

struct Printer<'p, 'd> {
    draft: &'p Draft<'d>,
    out: Output<'d>,
    copied: Vec<Copied>,
    /// The indentation of the block being written.
    indent: String,
    /// The comments still to be put above a statement.
    strays: &'p [Span],
    /// The parentheses and line ends of the source that were written already, by offset.
    spent: FxHashSet<u32>,
    /// The quote of the f-string whose field is being written.
    field_quote: Option<u8>,
    /// Whether the handlers being written are `except*`.
    in_try_star: bool,
}

impl<'p, 'd> Printer<'p, 'd> {
    fn new(draft: &'p Draft<'d>, strays: &'p [Span], size: usize) -> Self {
        let (out, indent, spent) = (Output::new(draft.source, size), String::new(), FxHashSet::default());
        Self { draft, out, copied: Vec::new(), indent, strays, spent, field_quote: None, in_try_star: false }
    }

    /// The text that `node` follows, given the `old` node whose place it takes.
    ///
    /// A node of the source follows itself. Any other follows `old` if that is of its kind and has a layout to keep.
    fn model(&self, node: Node, old: Option<Model<'d>>) -> Option<Model<'d>> {
        let draft = self.draft;
        let (own, kind) = (draft.model(node), draft.tree.kind(node));
        let has_body = |kind: Kind| kind.category() == Category::Stmt && is_compound(kind) && kind != Kind::Match;
        let is_worth_keeping = |old: &Model<'d>| {
            draft.is_source(old.document)
                && (old.kind() == kind || has_body(old.kind()) && has_body(kind))
                && !draft.is_reused(old.node)
                && (own.is_none() || kind != Kind::Constant && old.document.is_multiline(old.extent()))
        };
        draft.home(node).or_else(|| old.filter(is_worth_keeping)).or(own)
    }

    /// The text of `document` that `node` is or stands for.
    fn anchor(&self, node: Node, document: &Document<'_>) -> Option<Span> {
        let model = self.draft.model(node).filter(|model| std::ptr::addr_eq(model.document, document));
        let own = || self.draft.tree.span(node).filter(|span| !span.is_empty() && self.draft.is_source(document));
        model.map(Model::extent).or_else(own)
    }

    /// Whether `node` has text of its own that lies outside `span`.
    fn is_from_elsewhere(&self, node: Node, document: &Document<'_>, span: Span) -> bool {
        self.anchor(node, document).is_some_and(|anchor| anchor.end <= span.start || span.end <= anchor.start)
    }
}
