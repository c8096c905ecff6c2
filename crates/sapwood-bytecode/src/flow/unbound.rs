//! Finds the loads of a local variable that may have no value yet, and makes them check. The others need not.

use super::Work;
use super::graph::{BlockId, ENTRY, Graph, Has, NO_BLOCK};
use crate::ir::{Instr, Op, Operand};

/// Only so many variables are followed from block to block, one bit each, which keeps the pass linear.
const FOLLOWED: u32 = u64::BITS;

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let count = work.unit.locals.len() as u32;
    if count == work.unit.parameters && count <= FOLLOWED && !graph.has.any(Has::UNBIND) {
        return;
    }
    if count > FOLLOWED {
        check_within_blocks(graph, count, &mut work.scratch.indices);
    }
    let first_bits = |count: u32| u64::MAX.unbounded_shr(FOLLOWED - count.min(FOLLOWED));
    // For each block, the variables that may be unbound on entry.
    let unbound = &mut work.scratch.masks;
    unbound.clear();
    unbound.resize(graph.blocks.len(), 0);
    unbound[ENTRY as usize] = first_bits(count) & !first_bits(work.unit.parameters);
    // Any block may `del` a variable, so each is scanned at least once. `visited` marks those that are still to be.
    graph.start_search();
    graph.next_found();
    graph.blocks.iter_mut().for_each(|block| block.visited = true);
    let mut next = Some(ENTRY);
    while let Some(id) = next {
        scan(graph, id, unbound);
        next = graph.after(id);
    }
    while let Some(id) = graph.next_found() {
        scan(graph, id, unbound);
    }
}

#[inline(always)]
fn scan(graph: &mut Graph, id: BlockId, on_entry: &mut [u64]) {
    graph[id].visited = false;
    let mut unbound = on_entry[id as usize];
    let mut flow_into = |graph: &mut Graph, target: BlockId, unbound: u64| {
        if unbound & !on_entry[target as usize] != 0 {
            on_entry[target as usize] |= unbound;
            graph.find(target);
        }
    };
    if unbound == 0 && !graph[id].has.any(Has::UNBIND) {
        return;
    }
    if graph.has.any(Has::SETUP) {
        for at in graph[id].range() {
            let handler = graph.instrs[at].handler;
            if handler != NO_BLOCK {
                flow_into(graph, handler, unbound);
            }
            step(&mut graph.instrs[at], &mut unbound);
        }
    } else if graph[id].has.any(Has::LOCAL) {
        graph.code_mut(id).iter_mut().for_each(|instr| step(instr, &mut unbound));
    }
    graph.for_successors(id, |graph, successor| flow_into(graph, successor, unbound));
}

#[inline(always)]
fn step(instr: &mut Instr, unbound: &mut u64) {
    if instr.op.operand() == Operand::Local {
        let bit = 1u64.unbounded_shl(instr.arg);
        if *unbound & bit != 0 && instr.op == Op::LoadFast {
            instr.op = Op::LoadFastCheck;
        }
        // After a load that does not raise, the variable is as sure to have a value as after a store.
        *unbound = if unbinds(instr.op) { *unbound | bit } else { *unbound & !bit };
    }
}

/// Trusts a variable past the first 64 only where its own block has stored or loaded it.
fn check_within_blocks(graph: &mut Graph, count: u32, bound_in: &mut Vec<u32>) {
    bound_in.clear();
    bound_in.resize(count as usize, 0);
    let mut block = 0;
    graph.for_blocks_with(Has::LOCAL, |code, _| {
        block += 1;
        for instr in code.iter_mut().filter(|instr| instr.arg >= FOLLOWED) {
            match instr.op {
                Op::StoreFast => bound_in[instr.arg as usize] = block,
                Op::LoadFast if std::mem::replace(&mut bound_in[instr.arg as usize], block) != block => {
                    instr.op = Op::LoadFastCheck;
                }
                op if unbinds(op) => bound_in[instr.arg as usize] = 0,
                _ => {}
            }
        }
    });
}

#[inline(always)]
fn unbinds(op: Op) -> bool {
    matches!(op, Op::DeleteFast | Op::LoadFastAndClear | Op::StoreFastMaybeNull)
}
