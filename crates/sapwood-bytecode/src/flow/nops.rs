//! Removes instructions that do nothing. A `NOP` stays only if it is the sole trace of its line, such as a `pass`.

use std::ops::Range;

use super::Work;
use super::graph::{BlockId, Cursor, Graph, Has, NO_BLOCK};
use crate::ir::{Instr, Op};

/// Removes values that are pushed only to be popped, as in a statement that is just `...`.
pub(super) fn remove_unused_values(graph: &mut Graph, _: &mut Work<'_>) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // The block that is the only way into this one.
        let mut previous = None;
        let mut blocks = Cursor::new();
        while let Some(id) = blocks.next(graph) {
            sweep_block(graph, id);
            if graph[id].labelled {
                previous = None;
            }
            let Some(last) = graph.last(id) else { continue };
            let before = std::mem::replace(&mut previous, (!last.op.ends_block()).then_some(id));
            if graph[id].has.any(Has::POP) {
                changed |= erase_pairs(graph, before, id);
            }
        }
    }
}

/// Returns whether there were any. The first of a pair may be the end of the block `before`.
fn erase_pairs(graph: &mut Graph, before: Option<BlockId>, id: BlockId) -> bool {
    let only_pushes =
        |instr: &Instr| matches!((instr.op, instr.arg), (Op::LoadConst | Op::LoadSmallInt, _) | (Op::Copy, 1));
    let mut erased = false;
    if graph.code(id)[0].op == Op::PopTop
        && let Some(before) = before.filter(|&before| graph.last(before).is_some_and(only_pushes))
    {
        graph.erase_last(before);
        graph.code_mut(id)[0].erase();
        erased = true;
    }
    let code = graph.code_mut(id);
    for at in 1..code.len() {
        if code[at].op == Op::PopTop && only_pushes(&code[at - 1]) {
            code[at - 1..=at].iter_mut().for_each(Instr::erase);
            erased = true;
        }
    }
    if erased {
        graph[id].has |= Has::NOP;
    }
    erased
}

/// Removes `NOP`s, and jumps to the next instruction, until none is left to remove.
pub(super) fn remove_nops_and_jumps(graph: &mut Graph, _: &mut Work<'_>) {
    while sweep(graph) | erase_jumps_to_next(graph) {}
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
    let (mut kept, mut at, mut some_left) = (0, 0, false);
    // What lies between the `NOP`s that go is moved down a run at a time.
    let mut run_start = 0;
    while let Some(distance) = code[at..].iter().position(|instr| instr.op == Op::Nop) {
        let nop = at + distance;
        at = nop + 1;
        let previous = if run_start < nop { Some(nop - 1) } else { usize::checked_sub(kept, 1) };
        let (loc, line_before) = (code[nop].loc, previous.map(|previous| code[previous].loc.line));
        let goes = (loc.line < 0 || line_before == Some(loc.line))
            || match code.get_mut(at) {
                Some(next) if next.loc.line < 0 => {
                    next.loc = loc;
                    true
                }
                Some(next) => next.loc.line == loc.line,
                None => line_after == Some(loc.line),
            };
        if goes {
            kept += move_down(code, run_start..nop, kept);
            run_start = at;
        }
        some_left |= !goes;
    }
    kept += move_down(code, run_start..len, kept);
    graph.truncate(id, kept);
    graph[id].has.set(Has::NOP, some_left);
    kept < len
}

/// Returns the length of the run.
#[inline(always)]
fn move_down(code: &mut [Instr], run: Range<usize>, to: usize) -> usize {
    if run.start != to && !run.is_empty() {
        code.copy_within(run.clone(), to);
    }
    run.len()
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
