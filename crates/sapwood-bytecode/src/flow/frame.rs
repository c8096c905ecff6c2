//! Gives every variable its slot in the frame (locals, then cells, then free variables), and adds the instructions
//! that set the frame up.

use super::graph::{ENTRY, Graph, Has};
use super::{Output, Work};
use crate::ir::operand::{flags, kind};
use crate::ir::{Instr, Loc, Op, Operand, Unit};

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let (unit, slots) = (&*work.unit, &mut work.scratch.indices);
    lay_out(unit, work.output, slots);
    if !slots.is_empty() {
        graph.for_blocks_with(Has::CELL, |code, _| {
            for instr in code.iter_mut().filter(|instr| instr.op.operand() == Operand::Cell) {
                instr.arg = slots[instr.arg as usize];
            }
        });
    }

    let prologue = &mut work.scratch.instrs;
    prologue.clear();
    if !unit.frees.is_empty() {
        prologue.push(Instr::new(Op::CopyFreeVars, unit.frees.len() as u32, Loc::NONE));
    }
    let cells = &mut slots[..unit.cells.len()];
    cells.sort_unstable();
    prologue.extend(cells.iter().map(|&slot| Instr::new(Op::MakeCell, slot, Loc::NONE)));
    if unit.flags & (flags::GENERATOR | flags::COROUTINE | flags::ASYNC_GENERATOR) != 0 {
        let loc = Loc::new(unit.first_line, unit.first_line, -1, -1);
        prologue.extend([Instr::new(Op::ReturnGenerator, 0, loc), Instr::new(Op::PopTop, 0, loc)]);
    }
    if !prologue.is_empty() {
        graph.insert(ENTRY, 0, prologue);
    }
}

/// Lists the variables and their kinds in `output`, and the slot of each cell and free variable in `slots`.
fn lay_out(unit: &Unit, output: &mut Output, slots: &mut Vec<u32>) {
    let Output { variables, kinds, .. } = output;
    variables.extend_from_slice(&unit.locals);
    if let Some(alias) = unit.first_parameter_alias {
        variables[0] = alias;
    }
    let has = |flag: u32| u32::from(unit.flags & flag != 0);
    for (count, parameter) in [
        (unit.positional_only, kind::POSITIONAL),
        (unit.positional_or_keyword, kind::POSITIONAL | kind::KEYWORD),
        (unit.keyword_only, kind::KEYWORD),
        (has(flags::VARARGS), kind::VARIADIC | kind::POSITIONAL),
        (has(flags::VARKEYWORDS), kind::VARIADIC | kind::KEYWORD),
    ] {
        (0..count).for_each(|_| kinds.push(kind::LOCAL | parameter));
    }
    kinds.resize(variables.len(), kind::LOCAL);
    for slot in unit.hidden.iter().filter_map(|&name| unit.locals.index_of(name)) {
        kinds[slot as usize] |= kind::HIDDEN;
    }

    slots.clear();
    // A parameter that an inner function uses is a local and a cell in one slot.
    let cells = unit.cells.iter().map(|&name| (name, unit.locals.index_of(name), kind::CELL));
    for (name, shared, kind) in cells.chain(unit.frees.iter().map(|&name| (name, None, kind::FREE))) {
        let slot = shared.unwrap_or_else(|| {
            variables.push(name);
            kinds.push(0);
            kinds.len() as u32 - 1
        });
        kinds[slot as usize] |= kind;
        slots.push(slot);
    }
}
