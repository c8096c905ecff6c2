//! Empties the blocks that no path reaches, and counts the ways into the others.

use super::Work;
use super::graph::{BlockId, ENTRY, Graph, Has};

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    for block in &mut graph.blocks {
        block.predecessors = 0;
    }
    graph[ENTRY].predecessors = 1;
    graph.start_search();
    while let Some(id) = graph.next_found() {
        graph.for_successors(id, reach);
        if graph[id].has.any(Has::SETUP) {
            for at in graph[id].range() {
                if graph.instrs[at].op.is_setup() {
                    reach(graph, graph.instrs[at].arg);
                }
            }
        }
    }
    for id in graph.ids() {
        if !graph[id].visited {
            graph.truncate(id, 0);
            (graph[id].has, graph[id].is_handler) = (Has::default(), false);
        }
    }
}

#[inline(always)]
fn reach(graph: &mut Graph, id: BlockId) {
    graph.find(id);
    graph[id].predecessors += 1;
}
