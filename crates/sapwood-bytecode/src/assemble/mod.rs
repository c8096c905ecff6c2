//! Turns a finished flow graph into bytes: the bytecode, and the tables of locations and exception handlers.

pub(crate) mod exception_table;
mod layout;
pub(crate) mod line_table;

use crate::flow::graph::{BlockId, Graph, Has, NO_BLOCK};
use crate::ir::{Loc, Op};
use exception_table::Entry;
use layout::Layout;

/// The buffers that assembly writes into.
#[derive(Debug, Default)]
pub(crate) struct Assembler {
    layout: Layout,
    /// Only ever lengthened. The first `run_count` are in use, and the one after says where the last ends.
    runs: Vec<Run>,
    run_count: usize,
    bytecode: Vec<u8>,
    line_table: Vec<u8>,
    exception_table: Vec<u8>,
}

/// Neighbouring instructions that have the same location.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    /// The first, as its index in the graph's buffer.
    instr: u32,
    /// Its offset.
    start: u32,
}

/// The assembled parts of a code object.
pub(crate) struct Assembled<'a> {
    pub bytecode: &'a [u8],
    pub line_table: &'a [u8],
    pub exception_table: &'a [u8],
}

impl Assembler {
    pub fn assemble(&mut self, graph: &mut Graph, first_line: i32) -> Assembled<'_> {
        let size = self.layout.resolve_jumps(graph);
        self.borrow_next_locations(graph);
        self.write_bytecode(graph, size);
        let line_table = self.write_line_table(graph, first_line);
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

    fn write_bytecode(&mut self, graph: &Graph, size: u32) {
        // Inline caches are zero, so skipping over them writes them.
        self.bytecode.clear();
        self.bytecode.resize(2 * size as usize, 0);
        let (units, _) = self.bytecode.as_chunks_mut::<2>();
        if self.runs.len() <= graph.instrs.len() {
            self.runs.resize(graph.instrs.len() + 1, Run::default());
        }
        let (runs, mut count) = (&mut self.runs[..], 0);
        let (mut previous, mut at) = (&Loc::NEXT, 0);
        for &id in self.layout.order() {
            let range = graph[id].range();
            for (index, instr) in range.clone().zip(&graph.instrs[range]) {
                // Whether a run starts here is too random for a branch, so one is written and then kept or not.
                runs[count] = Run { instr: index as u32, start: at as u32 };
                count += usize::from(instr.loc != *previous);
                previous = &instr.loc;
                if instr.arg > 0xff {
                    at += write_extensions(&mut units[at..], instr.arg);
                }
                units[at] = [instr.op as u8, instr.arg as u8];
                at += 1 + instr.op.caches() as usize;
            }
        }
        runs[count].start = size;
        self.run_count = count;
    }

    /// Returns its length.
    fn write_line_table(&mut self, graph: &Graph, first_line: i32) -> usize {
        let runs = self.runs[..=self.run_count].array_windows();
        let runs = runs.map(|[run, next]| (&graph.instrs[run.instr as usize].loc, next.start - run.start));
        line_table::write(&mut self.line_table, first_line, runs)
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

/// Returns how many there are.
#[cold]
fn write_extensions(units: &mut [[u8; 2]], arg: u32) -> usize {
    for (unit, byte) in units.iter_mut().zip((1..=extensions(arg)).rev()) {
        *unit = [Op::ExtendedArg as u8, (arg >> (8 * byte)) as u8];
    }
    extensions(arg) as usize
}

/// How many `EXTENDED_ARG`s must go before an instruction, to hold all but the lowest byte of its argument.
#[inline(always)]
fn extensions(arg: u32) -> u32 {
    u32::from(arg > 0xff) + u32::from(arg > 0xffff) + u32::from(arg > 0xff_ffff)
}
