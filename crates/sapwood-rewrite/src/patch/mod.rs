//! Prints a changed tree against its original text, and checks the result.

mod check;
mod draft;
mod import;
mod print;

use std::borrow::Cow;

use sapwood_source::Span;
use sapwood_syntax::tree::{BuildError, Kind, Node};
use sapwood_syntax::{Options, SyntaxError, Tree, Version, parse};

pub(crate) use draft::{Draft, History, Model, NewField};

use crate::document::Document;
use crate::fields::nodes_named;

/// How many times longer than its source a text may become, apart from an allowance for short ones.
pub(crate) const MAX_GROWTH: usize = 32;

/// What to do with a comment whose place is gone, as when the call that it stood in becomes a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StrayComments {
    /// Put it on a line of its own, above the statement that it was in.
    #[default]
    Move,
    /// Leave it out.
    Drop,
    /// Fail with [`PatchError::StrayComments`].
    Refuse,
}

/// Why a changed tree was not printed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatchError {
    /// The original text is not Python.
    #[error(transparent)]
    Source(SyntaxError),
    /// The root of the changed tree is not a `Module`.
    #[error("only a Module can be printed against its source")]
    NotAModule,
    /// The text of the changed tree is refused by the parser, as that of an assignment to a call is.
    #[error("the result would not be Python: {}", .0.message)]
    NotPython(SyntaxError),
    /// A field of the changed tree holds the wrong type of node.
    #[error("the result would not be Python: {0}")]
    IllTyped(#[from] BuildError),
    /// The text of the changed tree means another tree.
    #[error("the result cannot be written so that it reads back as the same tree")]
    OtherTree,
    /// These comments of the original text have no place.
    #[error("a comment would be lost")]
    StrayComments(Vec<Span>),
    /// The text grew out of all proportion, as it does when a rule doubles each of many nested matches.
    #[error("the result would be too long")]
    TooLong,
}

/// `source`, changed as little as it takes to parse to `changed`.
///
/// `changed` is any tree whose root is a `Module`. Where its nodes have the locations that parsing `source` gave them,
/// their text and comments go with them; the rest are recognised by their place and content, or written anew.
/// The result is parsed again and compared with `changed` before it is returned.
///
/// ```
/// use sapwood_rewrite::{StrayComments, patch};
/// use sapwood_syntax::tree::{Expr, ExprKind, Operator};
/// use sapwood_syntax::{Mode, parse};
///
/// let source = "area = w+h * 2  # roughly\n";
/// let mut tree = parse(source, Mode::Exec)?;
/// let (product, _) = tree.all::<Expr>().find(|(_, expr)| matches!(expr.kind, ExprKind::BinOp { .. })).unwrap();
/// if let ExprKind::BinOp { op, .. } = &mut tree[product].kind {
///     *op = Operator::Sub;
/// }
/// assert_eq!(patch(source, &tree, StrayComments::Move)?, "area = w+(h - 2)  # roughly\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn patch(source: &str, changed: &Tree, strays: StrayComments) -> Result<String, PatchError> {
    if changed.kind(changed.root()) != Kind::Module {
        return Err(PatchError::NotAModule);
    }
    let document = Document::new(Cow::Owned(parse_module(source).map_err(PatchError::Source)?));
    let mut draft = Draft::new(&document);
    let root = import::import(&mut draft, changed)?;
    if draft.is_original(root) {
        return Ok(source.to_owned());
    }
    // Names and constants of the changed tree can be of any length.
    draft.print(root, strays, source.len() + changed.heap_size())
}

/// Parses with the newest grammar: which Python a file is for is not the printer's business.
pub(crate) fn parse_module(text: &str) -> Result<Tree, SyntaxError> {
    parse(text, Options { version: Version::NEWEST, ..Options::default() })
}

impl Draft<'_> {
    /// The module `root` as text that has been read back and checked. It may not be far longer than `size`.
    pub(crate) fn print(&self, root: Node, strays: StrayComments, size: usize) -> Result<String, PatchError> {
        let mut printed = print::module(self, root, &[], size)?;
        match strays {
            _ if printed.strays.is_empty() => {}
            StrayComments::Move => printed = print::module(self, root, &printed.strays, size)?,
            StrayComments::Drop => {}
            StrayComments::Refuse => return Err(PatchError::StrayComments(printed.strays)),
        }
        let lost = check::read_back(self, &printed, &nodes_named(&self.tree, root, "body"))?;
        if lost.is_empty() || strays == StrayComments::Drop {
            Ok(printed.text)
        } else {
            Err(PatchError::StrayComments(lost))
        }
    }

    /// Whether some statements can be written at all, whatever becomes of their comments.
    pub(crate) fn try_alone(&self, statements: &[Node], size: usize) -> Result<(), PatchError> {
        check::read_back(self, &print::statements(self, statements, size)?, statements).map(drop)
    }
}
