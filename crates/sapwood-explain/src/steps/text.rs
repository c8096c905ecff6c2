//! A trace for the terminal.

use std::collections::BTreeMap;
use std::fmt::Write;

use sapwood_draw::{Align, Table, Tone, printable};
use sapwood_source::LineIndex;
use sapwood_syntax::line_and_column;

use super::{Item, PanelId, Step, Trace, View};

/// The slots of a panel that are filled.
type Filled<'t> = BTreeMap<usize, &'t Item>;

/// Of a deeper stack, only the top is shown after each step.
const DEEPEST_STACK: usize = 8;

impl Trace {
    /// Each step on a line, with the stack after it. Each phase ends with the panels that it filled.
    pub fn to_text(&self, colour: bool) -> String {
        let (lines, width) = (LineIndex::new(&self.source), self.steps.len().to_string().len());
        let mut panels = vec![Filled::new(); self.panels.len()];
        let (mut text, mut number) = (String::new(), 0);
        for steps in self.steps.chunk_by(|step, next| step.phase == next.phase) {
            let phase = steps[0].phase;
            for heading in self.phases.iter().filter(|heading| heading.phase == phase) {
                let gap = if text.is_empty() { "" } else { "\n" };
                _ = writeln!(text, "{gap}{}\n", Tone::Violet.paint(&format!("== {} ==", heading.title), colour));
            }
            for step in steps {
                number += 1;
                let (line, column) = line_and_column(&self.source, &lines, step.span.start);
                let lead = format!("{number:width$}  {:7} ", format!("{line}:{column}"));
                _ = writeln!(text, "{}{}", Tone::Faint.paint(&lead, colour), printable(&step.text));
                for change in &step.changes {
                    let (PanelId(panel), at) = change.slot;
                    _ = match &change.new {
                        Some(item) => panels[panel].insert(at, item),
                        None => panels[panel].remove(&at),
                    };
                }
                for (index, panel) in self.panels.iter().enumerate() {
                    if matches!(panel.view, View::Stack) && changes(step, index) {
                        let stack = format!("{}: {}", panel.title, stack_line(&panels[index]));
                        _ = writeln!(text, "{:1$}{2}", "", lead.len(), Tone::Teal.paint(&printable(&stack), colour));
                    }
                }
            }
            for (index, panel) in self.panels.iter().enumerate() {
                // A tree is drawn once, when it has grown; the steps have said what was noted on it.
                let is_old_tree = matches!(panel.view, View::Tree { .. }) && panel.phases.first() != Some(&phase);
                if !is_old_tree
                    && steps.iter().any(|step| changes(step, index))
                    && let Some(drawing) = draw(&panel.view, &panels[index], colour)
                {
                    _ = write!(text, "\n{}\n{drawing}", Tone::Faint.paint(&printable(&panel.title), colour));
                }
            }
        }
        text
    }
}

fn changes(step: &Step, panel: usize) -> bool {
    step.changes.iter().any(|change| change.slot.0 == PanelId(panel))
}

fn first_cell(item: &Item) -> &str {
    item.cells.first().map_or("", String::as_str)
}

/// `[ 2 │ 12 ]`, with the top on the right.
fn stack_line(stack: &Filled<'_>) -> String {
    let mut shown: Vec<&str> = stack.values().rev().take(DEEPEST_STACK).map(|item| first_cell(item)).collect();
    if stack.len() > DEEPEST_STACK {
        shown.push("…");
    }
    shown.reverse();
    if shown.is_empty() { "[ ]".into() } else { format!("[ {} ]", shown.join(" │ ")) }
}

/// Nothing for a panel whose steps have shown all of it.
fn draw(view: &View, filled: &Filled<'_>, colour: bool) -> Option<String> {
    match view {
        View::Chips | View::Stack => None,
        View::Tree { picture } => Some(picture.tree.to_text(colour)),
        View::Table { columns } => {
            let mut table = Table::new(columns.iter().map(|heading| (heading, Align::Left)));
            filled.values().for_each(|item| table.row(&item.cells));
            (!filled.is_empty()).then(|| table.to_string())
        }
        View::Grid { rows, columns } => {
            let headings = std::iter::once("").chain(columns.iter().map(String::as_str));
            let mut table = Table::new(headings.map(|heading| (heading, Align::Right)));
            for (row, label) in rows.iter().enumerate() {
                let cell = |column| filled.get(&(row * columns.len() + column)).map_or("", |item| first_cell(item));
                table.row(std::iter::once(label.as_str()).chain((0..columns.len()).map(cell)));
            }
            Some(table.to_string())
        }
    }
}
