//! Replaces pseudo-instructions by those that the interpreter has.

use super::graph::{Cursor, Graph, Has};
use super::{Work, nops};
use crate::ir::{Instr, Op};

/// `and` and `or` keep the value that they test, so they test a copy.
pub(super) fn short_circuits(graph: &mut Graph, _: &mut Work<'_>) {
    for id in graph.ids() {
        let Some(&jump) = graph.last(id) else { continue };
        graph.last_mut(id).op = match jump.op {
            Op::JumpIfFalse => Op::PopJumpIfFalse,
            Op::JumpIfTrue => Op::PopJumpIfTrue,
            _ => continue,
        };
        let test = [Instr { op: Op::Copy, arg: 1, ..jump }, Instr { op: Op::ToBool, arg: 0, ..jump }];
        graph.insert(id, graph[id].len as usize - 1, &test);
    }
}

/// Entering a `try` costs nothing at run time: the exception table takes the place of `SETUP_*`.
pub(super) fn pseudo_instructions(graph: &mut Graph, work: &mut Work<'_>) {
    graph.for_blocks_with(Has::SETUP | Has::ALIAS, |code, has| {
        for instr in code {
            match instr.op {
                Op::LoadClosure => instr.op = Op::LoadFast,
                Op::StoreFastMaybeNull => instr.op = Op::StoreFast,
                op if op.is_setup() => {
                    instr.erase();
                    *has |= Has::NOP;
                }
                _ => {}
            }
        }
    });
    nops::remove_nops_and_jumps(graph, work);
}

/// A conditional jump can only go forwards, so one that goes back becomes the opposite test and a plain jump. Each is
/// followed by `NOT_TAKEN`, where a debugger can watch the branch.
pub(super) fn conditional_jumps(graph: &mut Graph, _: &mut Work<'_>) {
    graph.blocks.iter_mut().for_each(|block| block.visited = false);
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        graph[id].visited = true;
        let Some(&jump) = graph.last(id) else { continue };
        let opposite = match jump.op {
            Op::PopJumpIfFalse => Op::PopJumpIfTrue,
            Op::PopJumpIfTrue => Op::PopJumpIfFalse,
            Op::PopJumpIfNone => Op::PopJumpIfNotNone,
            Op::PopJumpIfNotNone => Op::PopJumpIfNone,
            _ => continue,
        };
        if graph[jump.arg].visited {
            let next = graph[id].next;
            graph.last_mut(id).set(opposite, next);
            let back = graph.insert_block(id);
            graph.push(back, Op::NotTaken, 0, jump.loc);
            graph.push(back, Op::Jump, jump.arg, jump.loc);
        } else {
            graph.push(id, Op::NotTaken, 0, jump.loc);
        }
    }
}
