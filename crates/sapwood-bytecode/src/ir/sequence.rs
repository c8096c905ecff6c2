//! A flat list of instructions, with labels for jumps to name.

use sapwood_source::{Location, Position};

use super::Op;

/// The source that an instruction came from, as a code object records it. A negative number is unknown.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Loc {
    /// Counted from 1.
    pub line: i32,
    /// The line of the last byte.
    pub end_line: i32,
    /// UTF-8 bytes since the start of the line.
    pub column: i32,
    /// One past the last byte.
    pub end_column: i32,
}

impl Loc {
    /// No source of its own: the instruction inherits that of the one before it, where that is certain.
    pub const NONE: Self = Self::new(-1, -1, -1, -1);
    /// The same source as whichever instruction ends up following this one.
    pub const NEXT: Self = Self::new(-2, -2, -2, -2);

    /// Note the order: both lines, then both columns.
    #[inline(always)]
    pub const fn new(line: i32, end_line: i32, column: i32, end_column: i32) -> Self {
        Self { line, end_line, column, end_column }
    }

    /// The lines and columns, if all four are known.
    pub fn location(self) -> Option<Location> {
        let position =
            |line: i32, column: i32| Some(Position { line: line.try_into().ok()?, column: column.try_into().ok()? });
        Some(Location { start: position(self.line, self.column)?, end: position(self.end_line, self.end_column)? })
    }
}

/// One wide comparison, where the derived one would branch four times.
impl PartialEq for Loc {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let bytes = |loc: &Self| [loc.line, loc.end_line, loc.column, loc.end_column].map(i32::to_ne_bytes);
        bytes(self) == bytes(other)
    }
}

impl From<Location> for Loc {
    #[inline(always)]
    fn from(Location { start, end }: Location) -> Self {
        Self::new(start.line as i32, end.line as i32, start.column as i32, end.column as i32)
    }
}

/// One instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instr {
    /// What to do.
    pub op: Op,
    /// See [`Op::operand`]. A target is a [`Label`] in a sequence, and a block in a flow graph.
    pub arg: u32,
    /// Where it came from.
    pub loc: Loc,
    /// The block that catches an exception raised here, or 0. The flow graph works this out.
    pub(crate) handler: u32,
}

impl Instr {
    /// An instruction that no handler covers yet.
    #[inline(always)]
    pub const fn new(op: Op, arg: u32, loc: Loc) -> Self {
        Self { op, arg, loc, handler: 0 }
    }

    /// Makes this another instruction, from the same source.
    #[inline(always)]
    pub(crate) fn set(&mut self, op: Op, arg: u32) {
        (self.op, self.arg) = (op, arg);
    }

    /// Makes this a `NOP`, which stays for as long as it is the only trace of its line.
    #[inline(always)]
    pub(crate) fn erase(&mut self) {
        self.set(Op::Nop, 0);
    }
}

/// A place in a [`Sequence`], which a jump may name before it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

/// The instructions of one code object, in the order that they were generated.
#[derive(Clone, Debug, Default)]
pub struct Sequence {
    pub(crate) instrs: Vec<Instr>,
    /// For each label, the index of the instruction that it stands before.
    pub(crate) labels: Vec<u32>,
    /// The label of each jump. A label that nothing jumps to does not start a block.
    pub(crate) targets: Vec<u32>,
}

impl Sequence {
    const UNBOUND: u32 = u32::MAX;

    /// Adds an instruction. `arg` is 0 if `op` takes none.
    #[inline(always)]
    pub fn emit(&mut self, op: Op, arg: u32, loc: Loc) {
        debug_assert!(!op.has_target());
        self.instrs.push(Instr::new(op, arg, loc));
    }

    /// Adds a jump or a `SETUP_*` instruction.
    #[inline(always)]
    pub fn jump(&mut self, op: Op, target: Label, loc: Loc) {
        debug_assert!(op.has_target());
        self.instrs.push(Instr::new(op, target.0, loc));
        self.targets.push(target.0);
    }

    /// Makes a label. If anything jumps to it, [`Sequence::bind`] must be called for it.
    #[inline]
    pub fn label(&mut self) -> Label {
        self.labels.push(Self::UNBOUND);
        Label(self.labels.len() as u32 - 1)
    }

    /// Puts `label` before the next instruction to be added.
    #[inline]
    pub fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.instrs.len() as u32;
    }

    /// The index that the next instruction will have.
    #[inline]
    pub fn position(&self) -> usize {
        self.instrs.len()
    }

    /// Moves the instructions added since position `from` back to position `to`. Labels stay with the instructions
    /// that are passed over, so none may be bound among those that move.
    ///
    /// This is for code that runs first but is known last, such as that which makes a module's `__annotate__`.
    pub fn move_tail(&mut self, from: usize, to: usize) {
        let count = self.instrs.len() - from;
        self.instrs[to..].rotate_right(count);
        for label in &mut self.labels {
            if (to..=from).contains(&(*label as usize)) {
                *label += count as u32;
            }
        }
    }

    /// Empties the sequence and keeps its memory.
    pub fn clear(&mut self) {
        self.instrs.clear();
        self.labels.clear();
        self.targets.clear();
    }
}
