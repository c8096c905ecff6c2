//! What the page is sent. `web/model.js` declares the same shapes.

use sapwood_draw::{Picture, columns, printable, shorten};
use sapwood_source::{Diagnostic, Severity, Span};
use serde::Serialize;

use crate::steps::Trace;

/// All that one view shows.
#[derive(Debug, Default, Serialize)]
pub struct Reply {
    /// One for each editor.
    pub(super) sources: Vec<Source>,
    /// `None` where an error in the source leaves nothing to show.
    pub(super) panes: Vec<Option<Pane>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) trace: Option<Trace>,
}

/// What an editor draws over its text.
#[derive(Debug, Default, Serialize)]
pub(super) struct Source {
    /// The start, end and [`Class`] of each token, one after another.
    tokens: Vec<u32>,
    findings: Vec<Finding>,
}

/// The colour of a token.
#[derive(Clone, Copy, Debug)]
pub(super) enum Class {
    Plain,
    Keyword,
    Name,
    Number,
    String,
    Comment,
    Operator,
}

#[derive(Debug, Serialize)]
struct Finding {
    error: bool,
    message: String,
    help: Option<String>,
    span: Option<[u32; 2]>,
}

/// Notes, then a picture or a table.
#[derive(Debug, Default, Serialize)]
pub(super) struct Pane {
    notes: Vec<Note>,
    /// The value and label of each variant that the reader may choose.
    choices: Vec<(String, String)>,
    chosen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Table>,
}

#[derive(Debug, Serialize)]
struct Note {
    tone: Mood,
    text: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mood {
    Plain,
    Good,
    Bad,
}

#[derive(Debug, Serialize)]
pub(super) struct Table {
    columns: Vec<Column>,
    rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
struct Column {
    heading: String,
    /// In characters.
    width: usize,
    /// Classes of `web/panes.css`.
    style: &'static str,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Row {
    cells: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spans: Vec<[u32; 2]>,
    /// A class of `web/panes.css`.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub tone: &'static str,
    /// The length of a bar in the last cell, up to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<f32>,
}

/// A row of this tone has one cell, which runs across the columns.
pub(super) const HEADING: &str = "heading";
const MOST_FINDINGS: usize = 50;
const WIDEST_CELL: usize = 400;
/// A longer cell pushes the rest of its row along.
const WIDEST_INNER_COLUMN: usize = 20;
const LONGEST_NOTE: usize = 4000;

impl Source {
    /// `tokens` are in order.
    pub fn new(tokens: impl Iterator<Item = (Span, Class)>) -> Self {
        let tokens = tokens.filter(|(span, _)| !span.is_empty());
        let tokens = tokens.flat_map(|(span, class)| [span.start, span.end, class as u32]).collect();
        Self { tokens, findings: Vec::new() }
    }

    /// Errors are listed first.
    pub fn report(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.findings.extend(diagnostics.into_iter().map(|diagnostic| Finding {
            error: diagnostic.severity == Severity::Error,
            message: shorten(&headline(&diagnostic), WIDEST_CELL).into(),
            help: diagnostic.help,
            span: diagnostic.span.map(pair),
        }));
        self.findings.sort_by_key(|finding| !finding.error);
        self.findings.truncate(MOST_FINDINGS);
    }
}

impl Pane {
    pub fn note(mut self, tone: Mood, text: impl AsRef<str>) -> Self {
        self.notes.push(Note { tone, text: shorten(text.as_ref(), LONGEST_NOTE).into() });
        self
    }

    /// Says why there is nothing more to show.
    pub fn refusal(self, diagnostic: &Diagnostic) -> Self {
        diagnostic
            .help
            .iter()
            .fold(self.note(Mood::Bad, headline(diagnostic)), |pane, help| pane.note(Mood::Plain, help))
    }

    pub fn choose(self, choices: Vec<(String, String)>, chosen: &str) -> Self {
        Self { choices, chosen: chosen.into(), ..self }
    }
}

impl From<Picture> for Pane {
    fn from(picture: Picture) -> Self {
        Self { svg: Some(picture.inline()), ..Self::default() }
    }
}

impl From<Table> for Pane {
    fn from(table: Table) -> Self {
        Self { table: Some(table), ..Self::default() }
    }
}

impl Table {
    /// An empty table, with the heading and style of each column.
    pub fn new(headings: impl IntoIterator<Item = (String, &'static str)>) -> Self {
        let column = |(heading, style): (String, _)| Column { width: columns(&heading), heading, style };
        Self { columns: headings.into_iter().map(column).collect(), rows: Vec::new() }
    }

    /// An empty table with no headings.
    pub fn bare<const N: usize>(styles: [&'static str; N]) -> Self {
        Self::new(styles.map(|style| (String::new(), style)))
    }

    /// Adds a row that stands for `spans`.
    pub fn row(
        &mut self,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
        spans: impl IntoIterator<Item = Span>,
    ) -> &mut Row {
        let cells: Vec<String> =
            cells.into_iter().map(|cell| printable(&shorten(cell.as_ref(), WIDEST_CELL)).into()).collect();
        let last = self.columns.len() - 1;
        for (index, (column, cell)) in self.columns.iter_mut().zip(&cells).enumerate() {
            let widest = if index == last { WIDEST_CELL } else { WIDEST_INNER_COLUMN };
            column.width = column.width.max(columns(cell).min(widest));
        }
        self.rows.push_mut(Row { cells, spans: spans.into_iter().map(pair).collect(), ..Row::default() })
    }

    /// Adds a line across all the columns.
    pub fn heading(&mut self, text: &str, span: Option<Span>) {
        let (cells, spans) =
            (vec![printable(&shorten(text, WIDEST_CELL)).into()], span.into_iter().map(pair).collect());
        self.rows.push(Row { cells, spans, tone: HEADING, bar: None });
    }
}

pub(super) fn pair(span: Span) -> [u32; 2] {
    [span.start, span.end]
}

/// `SyntaxError: invalid syntax`
fn headline(diagnostic: &Diagnostic) -> String {
    diagnostic.kind.map_or_else(|| diagnostic.message.clone(), |kind| format!("{kind}: {diagnostic}"))
}
