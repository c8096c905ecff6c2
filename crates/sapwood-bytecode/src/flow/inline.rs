//! Replaces a jump by a copy of the block that it goes to, where that block is a short way out or has no line.

use super::Work;
use super::graph::{BlockId, Cursor, Graph};
use crate::ir::Op;

/// The most instructions that a block which returns or raises may have, to be copied.
const SHORT_EXIT: u32 = 4;

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut blocks = Cursor::new();
        while let Some(id) = blocks.next(graph) {
            changed |= inline_target(graph, id);
        }
    }
}

#[inline]
fn inline_target(graph: &mut Graph, id: BlockId) -> bool {
    let Some(&jump) = graph.last(id).filter(|last| last.op.always_jumps()) else { return false };
    let target = jump.arg;
    let short_exit = graph[target].len <= SHORT_EXIT && graph.last(target).is_some_and(|last| last.op.exits());
    if !(short_exit || (!graph.falls_through(target) && graph.has_no_line(target))) {
        return false;
    }
    graph.erase_last(id);
    graph.append(id, target);
    // A loop must still notice Ctrl-C.
    let last = graph.last_mut(id);
    if jump.op == Op::Jump && last.op.always_jumps() {
        last.op = Op::Jump;
    }
    true
}
