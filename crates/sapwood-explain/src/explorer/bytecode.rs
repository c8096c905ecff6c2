//! The panes that show bytecode, after any pass.

use std::collections::BTreeSet;

use sapwood_bytecode::dis::{Flow, Recorder, Row};
use sapwood_bytecode::object::{Code, Const};
use sapwood_bytecode::{Module, PASSES};
use sapwood_source::{Lang, LineIndex};

use super::model::{Mood, Pane, Table};
use super::too_large_to_draw;
use crate::messages::explorer as say;
use crate::pictures::flow_svg;

/// What code objects call their file.
pub(super) const FILENAME: &str = "<source>";

/// Every code object as the pass whose position is `choice` left it, or else finished.
pub(super) fn listing(module: &Module, recorder: &Recorder, choice: &str, lines: &LineIndex, lang: Lang) -> Pane {
    let chosen = choice.parse().ok().filter(|&position| position < PASSES.len());
    let changed = module.codes().flat_map(|(id, _)| recorder.history(id)).map(|stage| stage.position);
    let offered: BTreeSet<usize> = changed.chain(chosen).collect();
    let choices =
        offered.iter().zip(1..).map(|(&at, number)| (at.to_string(), format!("{number}. {}", PASSES[at].name)));
    let choices = choices.chain([(String::new(), say::finished_code(lang))]).collect();

    let mut table = Table::bare(["faint right", "violet", "blue", ""]);
    let mut folds = Vec::new();
    for (id, code) in module.codes() {
        let stage = recorder.history(id).iter().rfind(|stage| Some(stage.position) <= chosen);
        let finished = stage.is_none().then(|| Flow::of_code(&module.pool, code, FILENAME));
        folds.extend(stage.iter().filter(|stage| Some(stage.position) == chosen).flat_map(|stage| &stage.folds));
        table.heading(name(module, code), None);
        let mut last_line = 0;
        for block in finished.iter().chain(stage.map(|stage| &stage.flow)).flat_map(|flow| &flow.blocks) {
            for (index, row) in block.rows.iter().enumerate() {
                let line = if row.loc.line > 0 && row.loc.line != last_line {
                    row.loc.line.to_string()
                } else {
                    String::new()
                };
                last_line = row.loc.line;
                let label = if index == 0 { format!("B{}", block.id) } else { String::new() };
                table.row([&line, &label, row.op.name(), &operand(row)], row.loc.span(lines));
            }
        }
    }
    let pane = Pane::from(table).choose(choices, chosen.map_or("", |_| choice));
    let pane = chosen.into_iter().fold(pane, |pane, at| pane.note(Mood::Plain, PASSES[at].summary(lang)));
    let folds: Vec<_> = folds.iter().take(8).map(|fold| format!("{} → {}", fold.expression, fold.result)).collect();
    if folds.is_empty() { pane } else { pane.note(Mood::Good, folds.join("\n")) }
}

/// The flow graph of the finished code object whose number is `choice`.
pub(super) fn flow(module: &Module, choice: &str, lines: &LineIndex, lang: Lang) -> Pane {
    let codes: Vec<(Const, &Code)> = module.codes().collect();
    let chosen = choice.parse().ok().filter(|&number| number < codes.len()).unwrap_or(0);
    let flow = Flow::of_code(&module.pool, codes[chosen].1, FILENAME);
    let draw = || flow_svg([(name(module, codes[chosen].1), &flow)], lines, lang).into();
    let pane = too_large_to_draw(flow.blocks.iter().map(|block| 1 + block.rows.len()).sum(), lang).unwrap_or_else(draw);
    let choices = codes.iter().enumerate().map(|(number, (_, code))| (number.to_string(), name(module, code).into()));
    pane.choose(choices.filter(|_| codes.len() > 1).collect(), &chosen.to_string())
}

fn name<'m>(module: &'m Module, code: &Code) -> &'m str {
    module.pool.text(code.qualname)
}

/// What the argument stands for, or else the argument itself.
fn operand(row: &Row) -> String {
    if row.detail.is_empty() { row.arg.map(|arg| arg.to_string()).unwrap_or_default() } else { row.detail.clone() }
}
