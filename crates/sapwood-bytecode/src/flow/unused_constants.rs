//! Drops the constants that no instruction loads any more. The first always stays, since it may be the docstring.

use super::Work;
use super::graph::{Graph, Has};
use crate::ir::Op;

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let (consts, new_index) = (&mut work.output.consts, &mut work.scratch.indices);
    work.unit.consts.drain_into(consts);
    if consts.len() <= 1 {
        return;
    }
    new_index.clear();
    new_index.resize(consts.len(), 0);
    new_index[0] = 1;
    graph.for_blocks_with(Has::CONST, |code, _| {
        for instr in code.iter().filter(|instr| instr.op == Op::LoadConst) {
            new_index[instr.arg as usize] = 1;
        }
    });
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
        graph.for_blocks_with(Has::CONST, |code, _| {
            for instr in code.iter_mut().filter(|instr| instr.op == Op::LoadConst) {
                instr.arg = new_index[instr.arg as usize];
            }
        });
    }
}
