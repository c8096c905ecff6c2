//! Finds the exception handler of each instruction, by following `SETUP_*` and `POP_BLOCK` along every path.

use super::Work;
use super::graph::{BlockId, Graph, Has, NO_BLOCK};
use crate::ir::Op;
use crate::ir::operand::{RESUME_OUTSIDE_TRY, Resume};

/// A stack of active handlers, as its top and a link to the rest. The first in [`Scratch::stacks`] is empty.
#[derive(Clone, Copy, Debug)]
struct Stack {
    handler: BlockId,
    outer: u32,
    height: u32,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    stacks: Vec<Stack>,
    on_entry: Vec<u32>,
}

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let Scratch { stacks, on_entry } = &mut work.scratch.handlers;
    if !graph.has.any(Has::SETUP) {
        return;
    }
    stacks.clear();
    stacks.push(Stack { handler: NO_BLOCK, outer: 0, height: 0 });
    on_entry.clear();
    on_entry.resize(graph.blocks.len(), 0);
    graph.start_search();
    while let Some(id) = graph.next_found() {
        let mut top = on_entry[id as usize];
        let mut reach = |graph: &mut Graph, target: BlockId, stack: u32| {
            if graph.find(target) {
                on_entry[target as usize] = stack;
            }
        };
        let mut height_at_yield = 0;
        for at in graph[id].range() {
            let stack = stacks[top as usize];
            let instr = &mut graph.instrs[at];
            match instr.op {
                op if op.is_setup() => {
                    let handler = instr.arg;
                    reach(graph, handler, top);
                    graph[handler].is_handler = true;
                    graph[handler].wants_offset |= op != Op::SetupFinally;
                    stacks.push(Stack { handler, outer: top, height: stack.height + 1 });
                    top = stacks.len() as u32 - 1;
                    continue;
                }
                Op::PopBlock => {
                    instr.erase();
                    top = stack.outer;
                    continue;
                }
                Op::YieldValue => height_at_yield = stack.height,
                // A generator paused outside any `try` can be closed without running it.
                Op::Resume if instr.arg != Resume::Start as u32 && std::mem::take(&mut height_at_yield) == 1 => {
                    instr.arg |= RESUME_OUTSIDE_TRY;
                }
                _ => {}
            }
            instr.handler = stack.handler;
        }
        graph.for_successors(id, |graph, successor| reach(graph, successor, top));
    }
}
