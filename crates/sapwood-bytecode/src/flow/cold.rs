//! Moves the blocks that only an exception can reach to the end, so that the usual path runs straight through.

use super::graph::{BlockId, ENTRY, Graph, Has, NO_BLOCK};
use super::{Work, nops};
use crate::ir::{Loc, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heat {
    Unreached,
    Warm,
    Cold,
}

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let heat = &mut work.scratch.heat;
    if !graph.has.any(Has::SETUP) {
        return;
    }
    heat.clear();
    heat.resize(graph.blocks.len(), Heat::Unreached);
    graph.start_search();
    spread(graph, heat, Heat::Warm);
    for id in graph.ids() {
        if graph[id].is_handler {
            graph.find(id);
        }
    }
    spread(graph, heat, Heat::Cold);
    if !heat.contains(&Heat::Cold) {
        return;
    }
    // A cold block that ran on into a warm one will have to jump there.
    for id in graph.ids() {
        if heat[id as usize] == Heat::Cold
            && let Some(next) = graph.fallthrough(id).filter(|&next| heat[next as usize] == Heat::Warm)
        {
            let jump = graph.insert_block(id);
            graph.push(jump, Op::JumpNoInterrupt, next, Loc::NONE);
            graph[jump].predecessors = 1;
            heat.push(Heat::Cold);
        }
    }
    move_to_end(graph, heat);
    nops::remove_nops_and_jumps(graph, work);
}

/// Finishes the search that is under way, and marks what it finds.
fn spread(graph: &mut Graph, heat: &mut [Heat], mark: Heat) {
    while let Some(id) = graph.next_found() {
        heat[id as usize] = mark;
        graph.for_successors(id, |graph, successor| _ = graph.find(successor));
    }
}

fn move_to_end(graph: &mut Graph, heat: &[Heat]) {
    let (mut last_warm, mut first_cold, mut last_cold): (BlockId, _, _) = (ENTRY, NO_BLOCK, NO_BLOCK);
    let mut next = graph.after(ENTRY);
    while let Some(id) = next {
        next = graph.after(id);
        if heat[id as usize] != Heat::Cold {
            graph[std::mem::replace(&mut last_warm, id)].next = id;
        } else if first_cold == NO_BLOCK {
            (first_cold, last_cold) = (id, id);
        } else {
            graph[std::mem::replace(&mut last_cold, id)].next = id;
        }
    }
    graph[last_warm].next = first_cold;
    graph[last_cold].next = NO_BLOCK;
}
