//! A flow graph as plain data, to be shown: either that of finished code, or that between two passes.

use std::fmt;

use sapwood_source::{LineIndex, Position, Span};

use super::decode::{Decoded, decode};
use super::describe::Tables;
use super::text::write_operation;
use crate::State;
use crate::assemble::exception_table;
use crate::flow::graph::{BlockId, NO_BLOCK};
use crate::ir::{Loc, Op, Operand};
use crate::object::{Code, Pool};

/// The basic blocks of one code object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// In the order of the code. The first is the entry, and none is empty.
    pub blocks: Vec<Block>,
}

/// Instructions that run from first to last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The block is shown as `B` and this number, which it keeps from pass to pass.
    pub id: u32,
    /// Its instructions.
    pub rows: Vec<Row>,
    /// Where control may go next.
    pub edges: Vec<Edge>,
}

/// A way out of a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The [`Block::id`] of where it leads.
    pub to: u32,
    /// How.
    pub kind: EdgeKind,
}

/// How control leaves a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EdgeKind {
    /// By running off its end.
    Next,
    /// By its last instruction's jump.
    Jump,
    /// By an exception.
    Exception,
}

/// An instruction. It displays as in a disassembly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Its offset in bytes, in finished code.
    pub offset: Option<u32>,
    /// What it does.
    pub op: Op,
    /// Its argument, if it has one. A jump has none until it is assembled.
    pub arg: Option<u32>,
    /// What the argument stands for, or nothing.
    pub detail: String,
    /// Where it came from.
    pub loc: Loc,
}

impl Flow {
    /// The graph of a finished code object. `filename` is for showing the code objects that it loads.
    pub fn of_code(pool: &Pool, code: &Code, filename: &str) -> Self {
        let (instrs, tables) = (decode(pool, code), Tables::of_code(pool, code, filename));
        let handlers: Vec<_> = exception_table::read(pool.data(code.exception_table)).collect();
        let mut starts = vec![0];
        starts.extend(instrs.iter().filter(|instr| instr.op != Op::EndAsyncFor).filter_map(Decoded::target));
        starts.extend(handlers.iter().map(|entry| entry.target));
        starts.extend(instrs.windows(2).filter(|pair| pair[0].op.ends_block()).map(|pair| pair[1].offset));
        starts.sort_unstable();
        starts.dedup();
        let block_at = |offset: u32| starts.partition_point(|&start| start <= offset) as u32 - 1;
        let handler_at = |offset: u32| {
            let entry = handlers.get(handlers.partition_point(|entry| entry.end <= offset))?;
            (entry.start <= offset).then(|| block_at(entry.target))
        };
        let blocks =
            instrs.chunk_by(|_, next| starts.binary_search(&next.offset).is_err()).zip(0..).map(|(instrs, id)| {
                let row = |instr: &Decoded| {
                    let row = Row::new(&tables, instr.op, instr.arg, instr.target().map(block_at), instr.loc);
                    Row { offset: Some(2 * instr.offset), arg: row.arg.or(instr.target().map(|_| instr.arg)), ..row }
                };
                let (rows, jump) =
                    (instrs.iter().map(row).collect(), instrs.last().and_then(Decoded::target).map(block_at));
                Block::new(id, rows, id + 1, jump, instrs.iter().filter_map(|instr| handler_at(instr.offset)))
            });
        Self { blocks: blocks.collect() }
    }

    /// The graph as a pass has left it.
    pub fn of_state(state: &State<'_>, filename: &str) -> Self {
        let (graph, tables) = (state.graph, Tables::of_state(state, filename));
        let blocks = graph.in_order().filter(|&id| graph[id].len > 0).map(|id: BlockId| {
            let code = graph.code(id);
            let target = |op: Op, arg: u32| op.has_target().then(|| graph.skip_empty(arg));
            let rows =
                code.iter().map(|instr| Row::new(&tables, instr.op, instr.arg, target(instr.op, instr.arg), instr.loc));
            let jump = code.iter().rfind(|instr| instr.op.is_jump()).map(|jump| graph.skip_empty(jump.arg));
            let handlers = code.iter().map(|instr| instr.handler).filter(|&handler| handler != NO_BLOCK);
            Block::new(id, rows.collect(), graph.skip_empty(graph[id].next), jump, handlers)
        });
        Self { blocks: blocks.collect() }
    }
}

impl Block {
    fn new(id: u32, rows: Vec<Row>, next: u32, jump: Option<u32>, handlers: impl Iterator<Item = u32>) -> Self {
        let last = rows.last().map_or(Op::Nop, |row| row.op);
        let mut edges = Vec::new();
        if !last.never_continues() && next != NO_BLOCK {
            edges.push(Edge { to: next, kind: EdgeKind::Next });
        }
        edges.extend(jump.filter(|_| last != Op::EndAsyncFor).map(|to| Edge { to, kind: EdgeKind::Jump }));
        let mut handlers: Vec<u32> = handlers.collect();
        handlers.sort_unstable();
        handlers.dedup();
        edges.extend(handlers.into_iter().map(|to| Edge { to, kind: EdgeKind::Exception }));
        Self { id, rows, edges }
    }
}

impl Row {
    fn new(tables: &Tables<'_>, op: Op, arg: u32, target: Option<u32>, loc: Loc) -> Self {
        let mut detail = String::new();
        match target {
            Some(target) => detail = format!("{} B{target}", if op == Op::EndAsyncFor { "from" } else { "to" }),
            None => tables.describe(op, arg, &mut detail),
        }
        Self { offset: None, op, arg: (op.operand() != Operand::None && target.is_none()).then_some(arg), detail, loc }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        write_operation(self.op.name(), self.arg, &self.detail, &mut text);
        f.write_str(&text)
    }
}

impl Loc {
    /// The bytes of source that this stands for, if it is a range in the text that `lines` indexes.
    pub fn span(self, lines: &LineIndex) -> Option<Span> {
        let offset = |Position { line, column }| lines.line_span(line).map(|line| (line.start + column).min(line.end));
        let location = self.location()?;
        Some(Span::new(offset(location.start)?, offset(location.end)?)).filter(|span| span.start < span.end)
    }
}

/// The blocks one under another, each instruction with its line.
impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in &self.blocks {
            write!(f, "  B{}:", block.id)?;
            for edge in block.edges.iter().filter(|edge| edge.kind == EdgeKind::Exception) {
                write!(f, " [except B{}]", edge.to)?;
            }
            writeln!(f)?;
            for row in &block.rows {
                match row.loc.line {
                    line @ 0.. => writeln!(f, "{line:8}   {row}")?,
                    _ => writeln!(f, "{:>8}   {row}", "--")?,
                }
            }
        }
        Ok(())
    }
}
