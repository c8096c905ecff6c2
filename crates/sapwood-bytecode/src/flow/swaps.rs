//! Shortens runs of `SWAP`, and does without a `SWAP` by reordering the stores that follow it.

use super::Work;
use super::graph::{Graph, Has};
use crate::ir::{Instr, Op};

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    graph.for_blocks_with(Has::SWAP, |code, has| {
        let mut at = 0;
        while at < code.len() {
            if code[at].op == Op::Swap {
                let run = code[at..].iter().take_while(|instr| matches!(instr.op, Op::Swap | Op::Nop)).count();
                if code[at + 1..at + run].iter().any(|instr| instr.op == Op::Swap) {
                    shorten(&mut code[at..at + run]);
                    at += run - 1;
                }
                reorder_stores(code, at);
            }
            at += 1;
        }
        *has |= Has::NOP;
    });
}

/// Replaces `SWAP`s and `NOP`s by the fewest `SWAP`s that leave the stack in the same order.
fn shorten(run: &mut [Instr]) {
    // Which item ends up at each distance from the top.
    let depth = run.iter().map(|instr| instr.arg).max().unwrap_or(0) as usize;
    let mut order: Vec<Option<usize>> = (0..depth).map(Some).collect();
    for swap in run.iter().filter(|instr| instr.op == Op::Swap) {
        order.swap(0, swap.arg as usize - 1);
    }
    // A permutation is a set of cycles. Going round one, back to its start, and swapping each item with the top undoes
    // it; so the same swaps, written from the end of the run backwards, do it.
    let mut slots = run.iter_mut().rev();
    for start in 0..depth {
        if order[start].is_none_or(|item| item == start) {
            continue;
        }
        let cycle = std::iter::successors(Some(start), |&place| order[place].take());
        for (place, slot) in cycle.filter(|&place| place != 0).zip(&mut slots) {
            slot.set(Op::Swap, place as u32 + 1);
        }
    }
    slots.for_each(Instr::erase);
}

/// `SWAP 2; STORE_FAST a; STORE_FAST b` becomes `STORE_FAST b; STORE_FAST a`, for each swap from `last` backwards.
fn reorder_stores(code: &mut [Instr], last: usize) {
    for at in (0..=last).rev() {
        match code[at].op {
            Op::Swap => {
                let Some((near, far)) = stores_to_exchange(&code[at + 1..], code[at].arg as usize) else { return };
                code[at].erase();
                code[at + 1..].swap(near, far);
            }
            op if op == Op::Nop || only_pops(op) => {}
            _ => return,
        }
    }
}

/// The instructions that take the first and the `depth`th item off the stack, if no one can tell their order.
fn stores_to_exchange(code: &[Instr], depth: usize) -> Option<(usize, usize)> {
    let near = code.iter().position(|instr| instr.op != Op::Nop).filter(|&near| only_pops(code[near].op))?;
    let line = code[near].loc.line;
    // A debugger sees the variables between one line and the next.
    let (far, _) = (code.iter().enumerate().skip(near))
        .take_while(|(_, instr)| (line < 0 || instr.loc.line == line) && (instr.op == Op::Nop || only_pops(instr.op)))
        .filter(|(_, instr)| instr.op != Op::Nop)
        .nth(depth - 1)?;
    let variable = |instr: &Instr| matches!(instr.op, Op::StoreFast | Op::StoreFastMaybeNull).then_some(instr.arg);
    let stored_twice = |end: usize| {
        variable(&code[end]).is_some()
            && (near..=far).any(|other| other != end && variable(&code[other]) == variable(&code[end]))
    };
    (!stored_twice(near) && !stored_twice(far)).then_some((near, far))
}

/// Whether an instruction takes the top of the stack and can neither fail nor run other code.
fn only_pops(op: Op) -> bool {
    matches!(op, Op::StoreFast | Op::StoreFastMaybeNull | Op::PopTop)
}
