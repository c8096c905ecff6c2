//! Gives a line to the instructions that the compiler made up, wherever only one line can have run before them.
//!
//! A debugger must be told the right line when a function ends (PEP 626). So an implicit `return None` that several
//! branches share is first copied for each of them.

use super::Work;
use super::graph::{Block, BlockId, Cursor, Graph, Has, NO_BLOCK};
use crate::ir::{Instr, Loc};

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    // Only a block that starts without a line has anything to learn from another.
    let starts_without =
        |block: &Block| block.has.any(Has::NO_LINE) && block.len > 0 && graph.instrs[block.range().start].loc.line < 0;
    if !graph.blocks.iter().any(starts_without) {
        return graph.for_blocks_with(Has::NO_LINE, |code, has| has.set(Has::NO_LINE, fill_in(code)));
    }
    if graph.ids().any(|id| needs_line(graph, id)) {
        copy_shared_exits(graph);
        locate_exits_after_fallthrough(graph);
    }
    propagate(graph);
}

/// Whether the block is one that must have a line, and has none.
#[inline(always)]
fn needs_line(graph: &Graph, id: BlockId) -> bool {
    graph[id].has.any(Has::NO_LINE)
        && graph.has_no_line(id)
        && graph.code(id).iter().any(|instr| instr.op.exits() || instr.op.checks_interrupts())
}

fn copy_shared_exits(graph: &mut Graph) {
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        let Some(target) = graph.jump_target(id) else { continue };
        let target = graph.skip_empty(target);
        if target != NO_BLOCK && needs_line(graph, target) && graph[target].predecessors > 1 {
            let copy = graph.insert_block(target);
            graph.append(copy, target);
            let jump = graph.last_mut(id);
            jump.arg = copy;
            let loc = jump.loc;
            graph.code_mut(copy)[0].loc = loc;
            (graph[copy].predecessors, graph[copy].labelled) = (1, true);
            graph[target].predecessors -= 1;
        }
    }
}

fn locate_exits_after_fallthrough(graph: &mut Graph) {
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        if let Some(next) = graph.after(id)
            && needs_line(graph, next)
            && let Some(&last) = graph.last(id).filter(|last| !last.op.never_continues())
        {
            graph.code_mut(next)[0].loc = last.loc;
        }
    }
}

fn propagate(graph: &mut Graph) {
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        if graph[id].len == 0 {
            continue;
        }
        if graph[id].has.any(Has::NO_LINE) {
            let some_left = fill_in(graph.code_mut(id));
            graph[id].has.set(Has::NO_LINE, some_left);
        }
        graph.for_successors(id, |graph, successor| {
            if graph[successor].has.any(Has::NO_LINE) && graph[successor].predecessors == 1 {
                let loc = graph.last_mut(id).loc;
                if let Some(first) =
                    graph.code_mut(successor).first_mut().filter(|first| first.loc.line == Loc::NONE.line)
                {
                    first.loc = loc;
                }
            }
        });
    }
}

/// Passes locations on within a block. Returns whether any instruction is left without.
fn fill_in(code: &mut [Instr]) -> bool {
    let (mut previous, mut some_left) = (&Loc::NONE, false);
    for Instr { loc, .. } in code {
        if loc.line < 0 {
            if loc.line == Loc::NONE.line {
                *loc = *previous;
            }
            some_left |= loc.line < 0;
        }
        previous = loc;
    }
    some_left
}
