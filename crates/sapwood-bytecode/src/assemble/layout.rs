//! Gives each block its offset, and each jump its distance. Offsets count two-byte units.

use super::extensions;
use crate::flow::graph::{BlockId, Cursor, Graph};
use crate::ir::{Instr, Op};

/// `END_ASYNC_FOR` targets its loop's `SEND`, but the distance that it holds is to the `END_SEND` this much further on.
const SEND_TO_END_SEND: u32 = 5;

#[derive(Debug, Default)]
pub(super) struct Layout {
    /// The blocks that have instructions, in the order of the code.
    order: Vec<BlockId>,
    /// By block.
    places: Vec<Place>,
    /// In the order of the code.
    jumps: Vec<Jump>,
}

/// How much comes before some point in the code.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    instrs: u32,
    /// The units that those take, leaving out the `EXTENDED_ARG`s of jumps.
    units: u32,
    jumps: u32,
}

#[derive(Clone, Copy, Debug)]
struct Jump {
    /// Its index in the graph's buffer.
    at: usize,
    target: BlockId,
    /// The units up to its end, counted as in [`Place`].
    end: u32,
    arg: u32,
    /// The `EXTENDED_ARG`s of this jump and all before it.
    extensions: u32,
}

impl Layout {
    /// Makes every jump a real instruction with a distance. Returns the size of the code.
    pub fn resolve_jumps(&mut self, graph: &mut Graph) -> u32 {
        let size = self.measure(graph);
        // A longer distance needs a longer jump, which lengthens other distances. Sizes can settle in more than one
        // way, so we start from CPython's first guess: the index of the target.
        for jump in &mut self.jumps {
            jump.arg = self.places[jump.target as usize].instrs;
        }
        let mut total;
        loop {
            total = 0;
            for jump in &mut self.jumps {
                total += extensions(jump.arg);
                jump.extensions = total;
            }
            let mut settled = true;
            for index in 0..self.jumps.len() {
                let jump = self.jumps[index];
                let mut arg = self.offset(jump.target).abs_diff(jump.end + jump.extensions);
                if graph.instrs[jump.at].op == Op::EndAsyncFor {
                    arg -= SEND_TO_END_SEND;
                }
                settled &= extensions(arg) == extensions(jump.arg);
                self.jumps[index].arg = arg;
                graph.instrs[jump.at].arg = arg;
            }
            if settled {
                return size + total;
            }
        }
    }

    pub fn order(&self) -> &[BlockId] {
        &self.order
    }

    pub fn offset(&self, id: BlockId) -> u32 {
        let place = self.places[id as usize];
        place.units + (place.jumps as usize).checked_sub(1).map_or(0, |last| self.jumps[last].extensions)
    }

    fn measure(&mut self, graph: &mut Graph) -> u32 {
        self.order.clear();
        self.jumps.clear();
        self.places.clear();
        self.places.resize(graph.blocks.len(), Place::default());
        let mut here = Place::default();
        let mut blocks = Cursor::new();
        while let Some(id) = blocks.next(graph) {
            self.places[id as usize] = here;
            let range = graph[id].range();
            if range.is_empty() {
                continue;
            }
            self.order.push(id);
            here.instrs += graph[id].len;
            let size = |instr: &Instr| extensions(instr.arg) + 1 + instr.op.caches();
            let code = &mut graph.instrs[range.clone()];
            // Only a `NOT_TAKEN` can follow a jump in its block.
            let tail = u32::from(code.len() > 1 && code[code.len() - 1].op == Op::NotTaken);
            let at = code.len() - 1 - tail as usize;
            let jump = &mut code[at];
            let target = jump.op.is_jump().then(|| std::mem::take(&mut jump.arg));
            if let Some(target) = target {
                let backwards = self.places[target as usize].instrs > 0;
                jump.op = match (jump.op, backwards) {
                    (Op::Jump | Op::JumpNoInterrupt, false) => Op::JumpForward,
                    (Op::Jump, true) => Op::JumpBackward,
                    (Op::JumpNoInterrupt, true) => Op::JumpBackwardNoInterrupt,
                    (op, _) => op,
                };
            }
            here.units += code.iter().map(size).sum::<u32>();
            if let Some(target) = target {
                here.jumps += 1;
                self.jumps.push(Jump { at: range.start + at, target, end: here.units - tail, arg: 0, extensions: 0 });
            }
        }
        here.units
    }
}
