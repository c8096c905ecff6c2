//! Sends a jump that lands on another jump straight to where that one goes.

use super::Work;
use super::graph::{BlockId, Cursor, Graph};
use crate::ir::Op;

pub(super) fn run(graph: &mut Graph, _: &mut Work<'_>) {
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        while thread(graph, id) {}
    }
}

/// Takes one step. Returns whether there was one to take.
#[inline]
fn thread(graph: &mut Graph, id: BlockId) -> bool {
    let Some(&jump) = graph.last(id).filter(|last| last.op.is_jump()) else { return false };
    let Some(&landing) = graph.code(jump.arg).first().filter(|first| first.op.is_jump()) else { return false };
    let op = match (jump.op, landing.op) {
        // `(a and b) or c`: when `a` is false, the test for `or` is sure to fail.
        (Op::JumpIfFalse, Op::JumpIfTrue) | (Op::JumpIfTrue, Op::JumpIfFalse) => {
            graph.last_mut(id).arg = graph[jump.arg].next;
            return true;
        }
        (Op::JumpIfFalse, Op::JumpIfFalse) | (Op::JumpIfTrue, Op::JumpIfTrue) => jump.op,
        (Op::Jump | Op::JumpNoInterrupt, Op::JumpNoInterrupt) => jump.op,
        (Op::JumpNoInterrupt, Op::Jump) => Op::Jump,
        // These can only go forwards, or are not jumps at all.
        (Op::ForIter | Op::Send | Op::EndAsyncFor, _) => return false,
        (_, Op::Jump) => jump.op,
        _ => return false,
    };
    // while True: pass
    if landing.arg == jump.arg {
        return false;
    }
    // The old jump stays as a `NOP`, in case a debugger needs to stop at its line.
    graph.erase_last(id);
    graph.push(id, op, landing.arg, landing.loc);
    true
}
