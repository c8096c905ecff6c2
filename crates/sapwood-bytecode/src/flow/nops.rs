//! Removes instructions that do nothing. A `NOP` stays only if it is the sole trace of its line, such as a `pass`.

use super::Work;
use super::graph::{BlockId, Cursor, Graph, Has, NO_BLOCK};
use crate::ir::{Instr, Op};

/// Removes values that are pushed only to be popped, as in a statement that is just `...`.
pub(super) fn remove_unused_values(work: &mut Work<'_>) {
    let graph = &mut *work.graph;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // The instruction before this one, even if it is in the block before.
        let mut previous: Option<(BlockId, usize)> = None;
        let mut blocks = Cursor::new();
        while let Some(id) = blocks.next(graph) {
            sweep_block(graph, id);
            if graph[id].labelled {
                previous = None;
            }
            let range = graph[id].range();
            if range.is_empty() {
                continue;
            }
            if let Some((before, at)) = previous
                && cancel(&graph.instrs[at], &graph.instrs[range.start])
            {
                graph.erase_last(before);
                graph.instrs[range.start].erase();
                graph[id].has |= Has::NOP;
                changed = true;
            }
            let code = graph.code_mut(id);
            let mut erased = false;
            for at in 1..code.len() {
                if cancel(&code[at - 1], &code[at]) {
                    code[at - 1..=at].iter_mut().for_each(Instr::erase);
                    erased = true;
                }
            }
            previous = (!code[code.len() - 1].op.ends_block()).then_some((id, range.end - 1));
            if erased {
                graph[id].has |= Has::NOP;
                changed = true;
            }
        }
    }
}

#[inline(always)]
fn cancel(push: &Instr, pop: &Instr) -> bool {
    // No short cut on `POP_TOP`: it is common, and a pair is not.
    (pop.op == Op::PopTop)
        & (matches!(push.op, Op::LoadConst | Op::LoadSmallInt) | ((push.op == Op::Copy) & (push.arg == 1)))
}

/// Removes `NOP`s, and jumps to the next instruction, until none is left to remove.
pub(super) fn remove_nops_and_jumps(work: &mut Work<'_>) {
    while sweep(work.graph) | erase_jumps_to_next(work.graph) {}
}

/// Removes `NOP`s once. Returns whether there were any to remove.
pub(super) fn sweep(graph: &mut Graph) -> bool {
    let mut removed = false;
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        removed |= sweep_block(graph, id);
    }
    removed
}

#[inline(always)]
fn sweep_block(graph: &mut Graph, id: BlockId) -> bool {
    debug_assert!(graph[id].has.any(Has::NOP) || graph.code(id).iter().all(|instr| instr.op != Op::Nop));
    graph[id].has.any(Has::NOP) && compact(graph, id)
}

fn compact(graph: &mut Graph, id: BlockId) -> bool {
    let line_after = match graph.last(id) {
        Some(last) if last.op == Op::Nop => first_line_after(graph, id),
        _ => None,
    };
    let code = graph.code_mut(id);
    let len = code.len();
    let first = code.iter().position(|instr| instr.op == Op::Nop).unwrap_or(len);
    let (mut kept, mut some_left) = (first, false);
    for at in first..len {
        let instr = code[at];
        if instr.op == Op::Nop {
            let line = instr.loc.line;
            if line < 0 || (kept > 0 && code[kept - 1].loc.line == line) {
                continue;
            }
            match code.get_mut(at + 1) {
                Some(next) if next.loc.line == line => continue,
                Some(next) if next.loc.line < 0 => {
                    next.loc = instr.loc;
                    continue;
                }
                None if line_after == Some(line) => continue,
                _ => some_left = true,
            }
        }
        code[kept] = instr;
        kept += 1;
    }
    graph[id].len = kept as u32;
    graph[id].has.set(Has::NOP, some_left);
    kept < len
}

/// The line of the first instruction after a block that is sure to stay.
fn first_line_after(graph: &Graph, id: BlockId) -> Option<i32> {
    let next = Some(graph.skip_empty(graph[id].next)).filter(|&next| next != NO_BLOCK)?;
    graph.code(next).iter().find(|instr| instr.op != Op::Nop || instr.loc.line >= 0).map(|instr| instr.loc.line)
}

fn erase_jumps_to_next(graph: &mut Graph) -> bool {
    let mut erased = false;
    for id in graph.ids() {
        if let Some(jump) = graph.last(id).filter(|last| last.op.always_jumps())
            && graph.skip_empty(jump.arg) == graph.skip_empty(graph[id].next)
        {
            graph.erase_last(id);
            erased = true;
        }
    }
    erased
}
