//! Steps: what a compiler did to one source, in a form that a player can show without knowing either language.
//!
//! A [`Trace`] has [`Panel`]s, each a row of numbered slots that are empty at first. A [`Step`] lists the slots that it
//! changes, with what they held and what they hold now, so a player goes forward by storing each `new` and back by
//! storing each `old`. A [`Script`] writes a trace; its JSON form is these types as they are declared.

mod script;
mod text;

use sapwood_draw as draw;
use sapwood_source::{Lang, Span};
use serde::{Serialize, Serializer};

pub use script::Script;

use crate::messages::steps as say;
use crate::pictures::tree_svg;

/// The most steps that are told in one phase, unless the caller asks for another number. One step sums up the rest.
pub const STEPS_PER_PHASE: usize = 2000;

/// All the steps of one source.
#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    /// The `repr` of the value of a Python source that ends with an expression, if it was reached.
    pub result: Option<String>,
    /// How the last phase ended.
    pub ending: Ending,
    /// The text that spans point into.
    pub source: String,
    /// The phases that have steps, in order of their first.
    pub phases: Vec<Heading>,
    /// What the steps draw on.
    pub panels: Vec<Panel>,
    /// The steps in order.
    pub steps: Vec<Step>,
}

/// How a program's run ended. The last step says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It ran to its end.
    Finished,
    /// It met something that is not stepped, such as a call, or a limit.
    Stopped,
    /// The program is at fault, as when it divides by zero.
    Failed,
}

/// A stage of the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The text is cut into tokens.
    Tokens,
    /// The tree grows.
    Tree,
    /// Python: constants are folded and instructions improved.
    Optimise,
    /// Python: the finished instructions are listed.
    Bytecode,
    /// Python: the instructions run on the value stack.
    Evaluate,
    /// Dragon: declarations get their offsets.
    Declare,
    /// Dragon: rules make three-address code, with conversions and backpatching.
    Translate,
    /// Dragon: the machine runs.
    Run,
    /// Annotated Python: each statement is shown as stack code beside three-address code.
    Compare,
}

/// A phase with its name for people.
#[derive(Clone, Debug, Serialize)]
pub struct Heading {
    /// Which phase.
    pub phase: Phase,
    /// Its name.
    pub title: String,
}

/// One thing that happened.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// When.
    pub phase: Phase,
    /// One sentence, with code between backticks.
    pub text: String,
    /// The source that it concerns, in JSON as `[start, end]` in UTF-8 bytes.
    #[serde(serialize_with = "span_as_pair")]
    pub span: Span,
    /// The slots that it changes, each at most once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// Other slots to point at, such as the instruction that runs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub focus: Vec<Slot>,
    /// What to ask just before this step is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiz: Option<Quiz>,
}

/// The place of a panel in [`Trace::panels`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PanelId(pub usize);

/// A panel and the number of one of its slots.
pub type Slot = (PanelId, usize);

/// What a step does to one slot.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Which.
    pub slot: Slot,
    /// What it held, unless it was empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<Item>,
    /// What it holds now, unless it is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Item>,
}

/// What a slot holds. [`View`] says what the cells mean.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Item {
    /// Its texts.
    pub cells: Vec<String>,
    /// The source that it stands for.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "optional_span_as_pair")]
    pub span: Option<Span>,
}

/// A question with one right answer.
#[derive(Clone, Debug, Serialize)]
pub struct Quiz {
    /// The question, with code between backticks.
    pub question: String,
    /// Two to four answers, all different.
    pub options: Vec<String>,
    /// The place of the right one.
    pub answer: usize,
}

/// Something to look at beside the source.
#[derive(Clone, Debug, Serialize)]
pub struct Panel {
    /// Its name.
    pub title: String,
    /// The phases during which to show it.
    pub phases: Vec<Phase>,
    /// How to draw it. In JSON its fields stand beside these, with its name as `"view"`.
    #[serde(flatten)]
    pub view: View,
}

/// How the slots of a panel are drawn. An empty slot is not drawn at all, except in a grid.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "view", rename_all = "lowercase")]
pub enum View {
    /// Small boxes that flow like words, each with its first cell and a caption: tokens.
    Chips,
    /// A slot is the node of that `data-node` number, with the edges to its children. Cells are notes beside the node.
    Tree {
        /// The whole tree, in JSON as SVG. In a very large tree, some nodes are not drawn.
        #[serde(rename = "svg")]
        picture: TreePicture,
    },
    /// A slot is a row: instructions, variables, a symbol table.
    Table {
        /// The heading of each cell.
        columns: Vec<String>,
    },
    /// Slot 0 is at the bottom, and each has one cell.
    Stack,
    /// The slots run along each row in turn: an array in memory. A cell is the value, and a second one a caption.
    Grid {
        /// The label of each row.
        rows: Vec<String>,
        /// The label of each column.
        columns: Vec<String>,
    },
}

/// A tree that is laid out only if it is asked for as SVG.
#[derive(Clone, Debug)]
pub struct TreePicture {
    /// The nodes.
    pub tree: draw::Tree,
    /// The language of its description.
    pub lang: Lang,
}

impl Phase {
    /// The name for people.
    pub fn title(self, lang: Lang) -> String {
        match self {
            Self::Tokens => say::tokens(lang),
            Self::Tree => say::tree(lang),
            Self::Optimise => say::optimise(lang),
            Self::Bytecode => say::bytecode(lang),
            Self::Evaluate => say::evaluate(lang),
            Self::Declare => say::declare(lang),
            Self::Translate => say::translate(lang),
            Self::Run => say::run(lang),
            Self::Compare => say::compare(lang),
        }
    }
}

impl Item {
    /// An item with these cells, for the source at `span`.
    pub fn new(cells: impl IntoIterator<Item = impl Into<String>>, span: impl Into<Option<Span>>) -> Self {
        Self { cells: cells.into_iter().map(Into::into).collect(), span: span.into() }
    }
}

impl Serialize for TreePicture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&tree_svg(&self.tree, self.lang))
    }
}

fn span_as_pair<S: Serializer>(span: &Span, serializer: S) -> Result<S::Ok, S::Error> {
    [span.start, span.end].serialize(serializer)
}

fn optional_span_as_pair<S: Serializer>(span: &Option<Span>, serializer: S) -> Result<S::Ok, S::Error> {
    span.map(|span| [span.start, span.end]).serialize(serializer)
}
