//! Joins two loads or stores of local variables into one instruction, which saves the interpreter a dispatch.

use super::graph::{Graph, Has};
use super::{Work, nops};
use crate::ir::Op;

const JOINS: &[bool; 256] = &Op::set(&[Op::LoadFast, Op::StoreFast]);

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    graph.for_blocks_with(Has::LOCAL, |code, has| {
        for at in 1..code.len() {
            let (first, second) = (code[at - 1].op, code[at].op);
            if !(JOINS[first as usize] & JOINS[second as usize]) {
                continue;
            }
            let joined = match (first, second) {
                (Op::LoadFast, Op::LoadFast) => Op::LoadFastLoadFast,
                (Op::StoreFast, Op::LoadFast) => Op::StoreFastLoadFast,
                (Op::StoreFast, _) => Op::StoreFastStoreFast,
                _ => continue,
            };
            let (first, second) = (code[at - 1], code[at]);
            let same_line = first.loc.line == second.loc.line || first.loc.line < 0 || second.loc.line < 0;
            if same_line && first.arg < 16 && second.arg < 16 {
                code[at - 1].set(joined, first.arg << 4 | second.arg);
                code[at].erase();
                *has |= Has::NOP;
            }
        }
    });
    nops::sweep(graph);
}
