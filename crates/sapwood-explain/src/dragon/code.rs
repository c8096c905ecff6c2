//! The panel of three-address code.

use std::ops::Range;

use sapwood_dragon::code::Program;

use crate::messages::dragon as say;
use crate::steps::{Item, PanelId, Phase, Script, View};

/// The listing, which is shown one instruction after another.
pub(super) struct CodePanel {
    pub panel: PanelId,
    /// Each line, and the index of its instruction.
    lines: Vec<(Item, Option<usize>)>,
    /// The line of each instruction.
    pub slots: Vec<usize>,
    /// Whether each instruction is a jump that still waits for its target.
    open: Vec<bool>,
    /// How many instructions have been shown.
    pub shown: usize,
}

/// The most instructions that one sentence quotes.
const MOST_QUOTED: usize = 4;

impl CodePanel {
    /// The jumps at `open` are shown without their targets until they are [closed](Self::close).
    pub fn new(script: &mut Script, program: &Program, open: impl Iterator<Item = usize>) -> Self {
        let view = View::Table { columns: vec![say::instruction(script.lang)] };
        let panel = script.add_panel(say::code(script.lang), view, &[Phase::Translate]);
        let (mut lines, mut slots) = (Vec::new(), Vec::new());
        program.for_each_line(|line| {
            slots.extend(line.instruction.map(|_| lines.len()));
            lines.push((Item::new([line.text], line.span), line.instruction));
        });
        let mut code = Self { panel, lines, open: vec![false; slots.len()], slots, shown: 0 };
        open.for_each(|jump| code.open[jump] = true);
        code
    }

    /// Shows the instructions before `end`, and gives the indices of those that are new.
    pub fn show(&mut self, script: &mut Script, program: &Program, end: usize) -> Range<usize> {
        let new = self.shown..end.max(self.shown);
        let line_after = |count: usize| count.checked_sub(1).map_or(0, |last| self.slots[last] + 1);
        (line_after(new.start)..line_after(new.end)).for_each(|slot| self.draw(script, program, slot));
        self.shown = new.end;
        new
    }

    /// Shows the rest, with the labels at the end.
    pub fn show_all(&mut self, script: &mut Script, program: &Program) {
        self.show(script, program, self.slots.len());
        (self.slots.last().map_or(0, |last| last + 1)..self.lines.len())
            .for_each(|slot| self.draw(script, program, slot));
    }

    pub fn close(&mut self, script: &mut Script, program: &Program, jump: usize) {
        self.open[jump] = false;
        self.draw(script, program, self.slots[jump]);
    }

    /// Some instructions as they stand now, each between backticks.
    pub fn quote(&self, program: &Program, code: Range<usize>) -> String {
        let quoted =
            code.clone().take(MOST_QUOTED).map(|at| format!("`{}`", program.instruction_text(at, self.open[at])));
        let all: Vec<_> = quoted.chain((code.len() > MOST_QUOTED).then(|| "…".into())).collect();
        all.join(&say::comma(program.options.lang))
    }

    fn draw(&self, script: &mut Script, program: &Program, slot: usize) {
        let (mut item, instruction) = self.lines[slot].clone();
        if let Some(at) = instruction.filter(|&at| self.open[at]) {
            item.cells[0] = format!("{}: {}", program.number(at), program.instruction_text(at, true));
        }
        script.set(self.panel, slot, item);
    }
}
