//! Works out how deep the stack is at the start of each block, and at its deepest.

use super::Work;
use super::graph::{BlockId, Graph, Has};
use crate::ir::Op;

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    // CPython gives every frame at least one slot.
    let mut deepest = 1;
    graph.start_search();
    while let Some(id) = graph.next_found() {
        let mut depth = graph[id].depth;
        if graph[id].has.any(Has::SETUP) {
            for at in graph[id].range() {
                let instr = graph.instrs[at];
                deepest = deepest.max(depth);
                let after = depth.wrapping_add_signed(instr.op.stack_effect(instr.arg));
                if instr.op.is_setup() {
                    reach(graph, instr.arg, after);
                } else {
                    depth = after;
                }
            }
        } else {
            for instr in graph.code(id) {
                deepest = deepest.max(depth);
                depth = depth.wrapping_add_signed(instr.op.stack_effect(instr.arg));
            }
        }
        if let Some(jump) = graph.last(id).filter(|last| last.op.is_jump() && last.op != Op::EndAsyncFor) {
            reach(graph, jump.arg, depth);
        }
        if let Some(next) = graph.fallthrough(id) {
            reach(graph, next, depth);
        }
    }
    work.output.stack_size = deepest;
}

/// Every path into a block brings the same depth, so the first will do.
#[inline(always)]
fn reach(graph: &mut Graph, id: BlockId, depth: u32) {
    if graph.find(id) {
        graph[id].depth = depth;
    }
}
