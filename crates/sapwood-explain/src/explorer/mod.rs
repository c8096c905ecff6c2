//! What the explorer shows: a [`Request`] describes one view with its inputs, and [`answer`] fills it.
//!
//! Everything comes from the real stages. The page only arranges the notes, tables and pictures of the [`Reply`], and
//! links them by their spans.

mod bytecode;
mod calculators;
mod dragon;
mod model;
mod program;
mod python;
mod rewrite;
mod tools;

use sapwood_draw::{self as draw, Folding};
use sapwood_source::{Lang, LineIndex, Span};
use serde::Deserialize;

pub use self::model::Reply;
use self::model::{Mood, Pane, Table};
pub use self::program::{Language, playable};
use crate::messages::{explorer as say, pictures};

/// What the page asks for, in JSON.
#[derive(Debug, Deserialize)]
pub struct Request {
    lang: Lang,
    #[serde(flatten)]
    view: View,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "view", rename_all = "lowercase")]
enum View {
    Explore(program::Exploration),
    Steps { program: program::Program },
    Compare { first: String, second: String },
    Rewrite(rewrite::Trial),
    Literal { source: String },
    Array(calculators::ArrayForm),
    Types { from: String, to: String },
}

/// About how many nodes of a tree are drawn before the reader opens more.
const NODES_AT_FIRST: usize = 150;
/// A graph with more lines of text would take a browser seconds to draw.
const MOST_GRAPH_LINES: usize = 1500;

/// Fills one view.
pub fn answer(&Request { lang, ref view }: &Request) -> Reply {
    match view {
        View::Explore(exploration) => exploration.answer(lang),
        View::Steps { program } => program.steps(lang),
        View::Compare { first, second } => tools::compare(first, second, lang),
        View::Rewrite(trial) => trial.answer(lang),
        View::Literal { source } => tools::literal(source, lang),
        View::Array(form) => calculators::array(form, lang),
        View::Types { from, to } => calculators::types(from, to, lang),
    }
}

fn token_table<'a>(text: &str, tokens: impl Iterator<Item = (Span, &'a str)>, lang: Lang) -> Pane {
    let lines = LineIndex::new(text);
    let mut table = Table::new([(say::line(lang), "faint right"), (say::kind(lang), "blue"), (say::text(lang), "")]);
    for (span, kind) in tokens {
        let line = lines.position(span.start).line.to_string();
        table
            .row([&line, kind, text.get(span.range()).unwrap_or_default()], Some(span).filter(|span| !span.is_empty()));
    }
    table.into()
}

fn tree_pane(tree: &draw::Tree, open: &[usize], closed: &[usize], lang: Lang) -> Pane {
    let tree = tree.folded(&Folding { budget: NODES_AT_FIRST, open: open.to_vec(), closed: closed.to_vec() });
    tree.to_svg(tree.best_direction(), &pictures::syntax_tree(lang)).into()
}

/// What to show in place of a graph with so many lines of text, if they are too many.
fn too_large_to_draw(lines: usize, lang: Lang) -> Option<Pane> {
    (lines > MOST_GRAPH_LINES)
        .then(|| Pane::default().note(Mood::Plain, say::too_large_to_draw(lang, lines, MOST_GRAPH_LINES)))
}

/// The parts of a field such as `a=2; b=3`.
fn items(field: &str) -> impl Iterator<Item = &str> {
    field.split([';', '；']).map(str::trim).filter(|item| !item.is_empty())
}
