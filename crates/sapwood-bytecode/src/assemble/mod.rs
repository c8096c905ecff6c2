//! Turns a finished flow graph into bytes: the bytecode, and the tables of locations and exception handlers.

pub(crate) mod exception_table;
mod layout;
pub(crate) mod line_table;

use crate::flow::graph::{BlockId, ENTRY, Graph, Has, NO_BLOCK};
use crate::ir::{Loc, Op};
use exception_table::Entry;
use layout::Layout;

/// The buffers that assembly writes into.
#[derive(Debug, Default)]
pub(crate) struct Assembler {
    layout: Layout,
    bytecode: Vec<u8>,
    line_table: Vec<u8>,
    exception_table: Vec<u8>,
}

/// The assembled parts of a code object.
pub(crate) struct Assembled<'a> {
    pub bytecode: &'a [u8],
    pub line_table: &'a [u8],
    pub exception_table: &'a [u8],
}

impl Assembler {
    #[inline(never)]
    pub fn assemble(&mut self, graph: &mut Graph, first_line: i32) -> Assembled<'_> {
        let size = self.layout.resolve_jumps(graph);
        self.borrow_next_locations(graph);
        let line_table = self.write_code(graph, size, first_line);
        self.write_exception_table(graph);
        Assembled {
            bytecode: &self.bytecode,
            line_table: &self.line_table[..line_table],
            exception_table: &self.exception_table,
        }
    }

    /// Gives [`Loc::NEXT`] its meaning, now that the order of instructions is settled.
    fn borrow_next_locations(&self, graph: &mut Graph) {
        if !graph.blocks.iter().any(|block| block.has.any(Has::NO_LINE)) {
            return;
        }
        let mut next = Loc::NONE;
        for &id in self.layout.order().iter().rev() {
            if graph[id].has.any(Has::NO_LINE) {
                for instr in graph.code_mut(id).iter_mut().rev() {
                    if instr.loc == Loc::NEXT {
                        instr.loc = if instr.op.ends_block() { Loc::NONE } else { next };
                    }
                    next = instr.loc;
                }
            }
            next = graph.code(id)[0].loc;
        }
    }

    /// Returns the length of the line table.
    #[inline(never)]
    fn write_code(&mut self, graph: &Graph, size: u32, first_line: i32) -> usize {
        // Inline caches are zero, so skipping over them writes them.
        self.bytecode.clear();
        self.bytecode.resize(2 * size as usize, 0);
        let (units, _) = self.bytecode.as_chunks_mut::<2>();
        let mut lines = line_table::Writer::new(&mut self.line_table, first_line);
        // The run of instructions with one location: that location, and where it starts.
        let (mut loc, mut start, mut at) = (&graph.code(ENTRY)[0].loc, 0, 0);
        for &id in self.layout.order() {
            for instr in graph.code(id) {
                if instr.loc != *loc {
                    lines.write(loc, at - start);
                    (loc, start) = (&instr.loc, at);
                }
                if instr.arg > 0xff {
                    for extension in (1..=extensions(instr.arg)).rev() {
                        units[at] = [Op::ExtendedArg as u8, (instr.arg >> (8 * extension)) as u8];
                        at += 1;
                    }
                }
                units[at] = [instr.op as u8, instr.arg as u8];
                at += 1 + instr.op.caches() as usize;
            }
        }
        lines.write(loc, at - start);
        lines.len()
    }

    fn write_exception_table(&mut self, graph: &Graph) {
        self.exception_table.clear();
        if !graph.has.any(Has::SETUP) {
            return;
        }
        let mut close = |handler: BlockId, start: u32, end: u32| {
            if handler != NO_BLOCK {
                let wants_offset = graph[handler].wants_offset;
                // The handler starts with the exception, and perhaps the offset, on top of what it keeps.
                let depth = graph[handler].depth.saturating_sub(1 + u32::from(wants_offset));
                Entry { start, end, target: self.layout.offset(handler), depth, wants_offset }
                    .write(&mut self.exception_table);
            }
        };
        let (mut handler, mut start, mut at) = (NO_BLOCK, 0, 0);
        for instr in self.layout.order().iter().flat_map(|&id| graph.code(id)) {
            if instr.handler != handler {
                close(handler, start, at);
                (handler, start) = (instr.handler, at);
            }
            at += extensions(instr.arg) + 1 + instr.op.caches();
        }
        close(handler, start, at);
    }
}

/// How many `EXTENDED_ARG`s must go before an instruction, to hold all but the lowest byte of its argument.
#[inline(always)]
fn extensions(arg: u32) -> u32 {
    (arg | 1).ilog2() / 8
}
