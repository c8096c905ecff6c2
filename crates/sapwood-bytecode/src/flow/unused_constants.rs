//! Drops the constants that no instruction loads any more. The first always stays, since it may be the docstring.

use std::hint::select_unpredictable;

use super::Work;
use super::graph::Graph;
use crate::ir::{Instr, Op};

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let (consts, new_index) = (&mut work.output.consts, &mut work.scratch.indices);
    work.unit.consts.drain_into(consts);
    if consts.len() <= 1 {
        return;
    }
    new_index.clear();
    new_index.resize(consts.len(), 0);
    new_index[0] = 1;
    // Loads come at random, so it is quicker to let every other instruction stand for the first constant.
    let index = |instr: &Instr| select_unpredictable(instr.op == Op::LoadConst, instr.arg as usize, 0);
    for instr in &graph.instrs {
        new_index[index(instr)] = 1;
    }
    let mut kept = 0;
    let mut renumbered = false;
    for (old, slot) in new_index.iter_mut().enumerate() {
        let used = std::mem::replace(slot, kept as u32) != 0;
        consts[kept] = consts[old];
        renumbered |= used & (kept != old);
        kept += usize::from(used);
    }
    consts.truncate(kept);
    if renumbered {
        for instr in &mut graph.instrs {
            instr.arg = select_unpredictable(instr.op == Op::LoadConst, new_index[index(instr)], instr.arg);
        }
    }
}
