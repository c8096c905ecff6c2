//! Basic blocks, as ranges of one flat buffer of instructions.

use std::ops::{BitOr, BitOrAssign, Index, IndexMut, Range};

use crate::ir::{Instr, Loc, Op, Operand, Sequence};

/// Names a [`Block`]. Nothing follows into the entry block and it handles no exception, so there it means "none".
pub(crate) type BlockId = u32;
pub(crate) const ENTRY: BlockId = 0;
pub(crate) const NO_BLOCK: BlockId = 0;

/// The flow graph of one code object.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// A slot that is in no block holds a `NOP`, so a pass that needs no order can run straight through this.
    pub instrs: Vec<Instr>,
    /// In order of creation. Their order in the code is given by [`Block::next`].
    pub blocks: Vec<Block>,
    /// What any block had when the graph was built.
    pub has: Has,
    /// The blocks that a search has found and not yet looked at.
    pending: Vec<BlockId>,
}

/// Instructions that run from first to last: only the first is jumped to, and only the last jumps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Block {
    start: u32,
    pub len: u32,
    /// The slots from `start` on that belong to this block. It keeps those of instructions that were removed.
    room: u32,
    /// The block that comes next in the code.
    pub next: BlockId,
    /// The ways into this block, as last counted when looking for unreachable code.
    pub predecessors: u32,
    /// The depth of the stack on entry.
    pub depth: u32,
    pub has: Has,
    /// Whether a label stood here.
    pub labelled: bool,
    /// Whether exceptions arrive here.
    pub is_handler: bool,
    /// Whether such an exception comes with the offset of the instruction that raised it.
    pub wants_offset: bool,
    pub visited: bool,
}

/// What a block may have in it. A pass skips the blocks that have nothing for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Has(u16);

impl Has {
    pub const NOP: Self = Self(1);
    pub const SETUP: Self = Self(2);
    pub const CONST: Self = Self(4);
    pub const LOCAL: Self = Self(8);
    pub const CELL: Self = Self(16);
    pub const SWAP: Self = Self(32);
    /// A pseudo-instruction that stands for one real instruction.
    pub const ALIAS: Self = Self(64);
    /// An instruction without a line, other than a `NOP` that folding has left.
    pub const NO_LINE: Self = Self(128);
    /// A `POP_TOP`.
    pub const POP: Self = Self(256);
    /// An instruction that leaves a local variable without a value.
    pub const UNBIND: Self = Self(512);
    /// An instruction that tests the top of the stack, or copies it for a test.
    pub const TEST: Self = Self(1024);
    const END: Self = Self(2048);

    const BY_OP: &[Self; 256] = &{
        let mut table = [Self(0); 256];
        let mut number = 0;
        while number < 256 {
            if let Some(op) = Op::from_number(number as u8) {
                table[number] = match (op, op.operand()) {
                    (Op::Nop | Op::PopBlock, _) => Self::NOP,
                    (Op::Swap, _) => Self::SWAP,
                    (Op::LoadClosure, _) => Self(Self::ALIAS.0 | Self::CELL.0 | Self::LOCAL.0),
                    (Op::StoreFastMaybeNull, _) => Self(Self::ALIAS.0 | Self::LOCAL.0 | Self::UNBIND.0),
                    (Op::DeleteFast | Op::LoadFastAndClear, _) => Self(Self::LOCAL.0 | Self::UNBIND.0),
                    (Op::PopTop, _) => Self::POP,
                    (Op::ToBool | Op::IsOp | Op::Copy, _) => Self::TEST,
                    (Op::PopJumpIfFalse | Op::PopJumpIfTrue | Op::JumpIfFalse | Op::JumpIfTrue, _) => {
                        Self(Self::TEST.0 | Self::END.0)
                    }
                    _ if op.ends_block() => Self::END,
                    (Op::LoadSmallInt, _) | (_, Operand::Const) => Self::CONST,
                    (_, Operand::Handler) => Self::SETUP,
                    (_, Operand::Local) => Self::LOCAL,
                    (_, Operand::Cell) => Self::CELL,
                    _ => Self(0),
                };
            }
            number += 1;
        }
        table
    };

    #[inline(always)]
    pub fn of_op(op: Op) -> Self {
        Self::BY_OP[op as usize]
    }

    #[inline(always)]
    fn of(instr: &Instr) -> Self {
        Self(Self::of_op(instr.op).0 | (u16::from(instr.loc.line < 0) * Self::NO_LINE.0))
    }

    /// Whether there may be any of `these`.
    #[inline(always)]
    pub fn any(self, these: Self) -> bool {
        self.0 & these.0 != 0
    }

    /// Records whether there are any of `these`.
    #[inline(always)]
    pub fn set(&mut self, these: Self, present: bool) {
        self.0 = (self.0 & !these.0) | (these.0 * u16::from(present));
    }
}

impl BitOr for Has {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Has {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Block {
    /// Where the instructions are in [`Graph::instrs`].
    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Goes through the blocks in the order of the code, while they may be changed and added to.
pub(crate) struct Cursor(Option<BlockId>);

impl Cursor {
    #[inline(always)]
    pub fn new() -> Self {
        Self(None)
    }

    #[inline(always)]
    pub fn next(&mut self, graph: &Graph) -> Option<BlockId> {
        self.0 = Some(match self.0 {
            None => ENTRY,
            Some(id) => graph.after(id)?,
        });
        self.0
    }
}

impl Graph {
    /// Takes the instructions of `sequence` and cuts them into blocks, at each label and after each jump.
    pub fn build(&mut self, sequence: &mut Sequence) {
        std::mem::swap(&mut self.instrs, &mut sequence.instrs);
        self.blocks.clear();
        self.has = Has::default();
        // No instruction has a handler yet, so that field can say where labels stand, and then which block that is.
        let place = |label: u32| sequence.labels[label as usize] as usize;
        for &label in &sequence.targets {
            self.instrs[place(label)].handler = 1;
        }
        let mut start = 0;
        while let Some(first) = self.instrs.get_mut(start) {
            let id = self.blocks.len() as BlockId;
            let labelled = first.handler != 0;
            first.handler *= id;
            let (len, has) = measure_block(&self.instrs[start..]);
            self.blocks.push(Block {
                start: start as u32,
                len,
                room: len,
                next: id + 1,
                has,
                labelled,
                ..Block::default()
            });
            self.has |= has;
            start += len as usize;
        }
        self.blocks.last_mut().expect("a code object has instructions").next = NO_BLOCK;
        for block in &self.blocks {
            let Range { start, end } = block.range();
            for at in if block.has.any(Has::SETUP) { start } else { end - 1 }..end {
                if self.instrs[at].op.has_target() {
                    self.instrs[at].arg = self.instrs[place(self.instrs[at].arg)].handler;
                }
            }
        }
        for &label in &sequence.targets {
            self.instrs[place(label)].handler = NO_BLOCK;
        }
    }

    /// Every block, in no useful order.
    #[inline(always)]
    pub fn ids(&self) -> Range<BlockId> {
        0..self.blocks.len() as BlockId
    }

    /// Every block, in the order of the code.
    #[inline(always)]
    pub fn in_order(&self) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(ENTRY), |&id| self.after(id))
    }

    /// Calls `change` on each block that may have any of `these`, in no useful order.
    #[inline(always)]
    pub fn for_blocks_with(&mut self, these: Has, mut change: impl FnMut(&mut [Instr], &mut Has)) {
        for block in &mut self.blocks {
            if block.has.any(these) {
                change(&mut self.instrs[block.range()], &mut block.has);
            }
        }
    }

    #[inline(always)]
    pub fn code(&self, id: BlockId) -> &[Instr] {
        &self.instrs[self[id].range()]
    }

    #[inline(always)]
    pub fn code_mut(&mut self, id: BlockId) -> &mut [Instr] {
        let range = self[id].range();
        &mut self.instrs[range]
    }

    #[inline(always)]
    pub fn last(&self, id: BlockId) -> Option<&Instr> {
        let block = &self[id];
        if block.len == 0 { None } else { self.instrs.get(block.range().end - 1) }
    }

    /// The last instruction of a block that has one.
    #[inline(always)]
    pub fn last_mut(&mut self, id: BlockId) -> &mut Instr {
        let end = self[id].range().end;
        &mut self.instrs[end - 1]
    }

    /// The block that comes next in the code.
    #[inline(always)]
    pub fn after(&self, id: BlockId) -> Option<BlockId> {
        Some(self[id].next).filter(|&next| next != NO_BLOCK)
    }

    /// The first block from `id` on that has instructions. `id` is not the entry block.
    #[inline(always)]
    pub fn skip_empty(&self, mut id: BlockId) -> BlockId {
        while id != NO_BLOCK && self[id].len == 0 {
            id = self[id].next;
        }
        id
    }

    /// Whether control can run off the end of a block.
    #[inline(always)]
    pub fn falls_through(&self, id: BlockId) -> bool {
        !self.last(id).is_some_and(|last| last.op.never_continues())
    }

    /// The block that control reaches by running off the end of this one.
    #[inline(always)]
    pub fn fallthrough(&self, id: BlockId) -> Option<BlockId> {
        if self.falls_through(id) { self.after(id) } else { None }
    }

    /// Calls `reach` with each block that control can pass to from the end of this one.
    #[inline(always)]
    pub fn for_successors(&mut self, id: BlockId, mut reach: impl FnMut(&mut Self, BlockId)) {
        let (op, target) = self.last(id).map_or((Op::Nop, 0), |last| (last.op, last.arg));
        if op.is_jump() {
            reach(self, target);
        }
        if let Some(next) = self.after(id)
            && !op.never_continues()
        {
            reach(self, next);
        }
    }

    /// The block that this one's last instruction may jump to.
    #[inline(always)]
    pub fn jump_target(&self, id: BlockId) -> Option<BlockId> {
        self.last(id).filter(|last| last.op.is_jump()).map(|last| last.arg)
    }

    /// Whether no instruction of the block has a line.
    #[inline(always)]
    pub fn has_no_line(&self, id: BlockId) -> bool {
        self.code(id).iter().all(|instr| instr.loc.line < 0)
    }

    /// Turns the last instruction of a block into a `NOP`.
    #[inline]
    pub fn erase_last(&mut self, id: BlockId) {
        self.last_mut(id).erase();
        self[id].has |= Has::NOP;
    }

    /// Drops all but the first `len` instructions of a block.
    #[inline]
    pub fn truncate(&mut self, id: BlockId, len: usize) {
        self.code_mut(id)[len..].iter_mut().for_each(Instr::erase);
        self[id].len = len as u32;
    }

    /// Adds an empty block after `id`.
    pub fn insert_block(&mut self, id: BlockId) -> BlockId {
        let new = self.blocks.len() as BlockId;
        let next = std::mem::replace(&mut self[id].next, new);
        self.blocks.push(Block { start: self.instrs.len() as u32, next, ..Block::default() });
        new
    }

    /// Adds an instruction to a block.
    ///
    /// As in CPython, it takes over the handler of whichever removed instruction last had its slot, or else has none.
    /// That is harmless, since only jumps and `NOT_TAKEN` are added so, but it shows in the exception table.
    #[inline]
    pub fn push(&mut self, id: BlockId, op: Op, arg: u32, loc: Loc) {
        let end = self.lengthen(id, 1);
        let slot = &mut self.instrs[end];
        *slot = Instr { op, arg, loc, handler: slot.handler };
        self.blocks[id as usize].has |= Has::of(slot);
    }

    /// Adds a copy of the instructions of `from` to the end of `id`.
    pub fn append(&mut self, id: BlockId, from: BlockId) {
        let source = self[from];
        let end = self.lengthen(id, source.len);
        self.instrs.copy_within(source.range(), end);
        self[id].has |= source.has;
    }

    /// Puts `new` before the instruction at index `at` of a block.
    pub fn insert(&mut self, id: BlockId, at: usize, new: &[Instr]) {
        self.lengthen(id, new.len() as u32);
        let code = &mut self.code_mut(id)[at..];
        code.copy_within(..code.len() - new.len(), new.len());
        code[..new.len()].copy_from_slice(new);
        for instr in new {
            self[id].has |= Has::of(instr);
        }
    }

    /// Starts a search from the entry block: call [`Graph::next_found`] until there is none.
    #[inline]
    pub fn start_search(&mut self) {
        self.pending.clear();
        for block in &mut self.blocks {
            block.visited = false;
        }
        self.find(ENTRY);
    }

    /// Adds a block to the search. Returns whether it is new.
    #[inline(always)]
    pub fn find(&mut self, id: BlockId) -> bool {
        let new = !std::mem::replace(&mut self[id].visited, true);
        if new {
            self.pending.push(id);
        }
        new
    }

    /// The block that was found last, of those not yet looked at.
    #[inline(always)]
    pub fn next_found(&mut self) -> Option<BlockId> {
        self.pending.pop()
    }

    /// Gives a block `extra` more slots, moving it to the end of the buffer if need be. Returns the first of them.
    #[inline]
    fn lengthen(&mut self, id: BlockId, extra: u32) -> usize {
        let block = &mut self.blocks[id as usize];
        if block.len + extra > block.room {
            let (start, end) = (block.start as usize, (block.start + block.room) as usize);
            if end != self.instrs.len() {
                block.start = self.instrs.len() as u32;
                self.instrs.extend_from_within(start..end);
                self.instrs[start..end].iter_mut().for_each(Instr::erase);
            }
            block.room = block.len + extra;
            self.instrs.resize((block.start + block.room) as usize, Instr::new(Op::Nop, 0, Loc::NONE));
        }
        block.len += extra;
        block.range().end - extra as usize
    }
}

/// The length and contents of the block that `instrs` starts with.
#[inline(always)]
fn measure_block(instrs: &[Instr]) -> (u32, Has) {
    let (mut has, mut all_lines, mut len) = (Has::default(), 0, 0);
    for instr in instrs {
        if instr.handler != 0 && len > 0 {
            break;
        }
        has |= Has::of_op(instr.op);
        all_lines |= instr.loc.line;
        len += 1;
        if has.any(Has::END) {
            break;
        }
    }
    has.set(Has::NO_LINE, all_lines < 0);
    (len, has)
}

impl Index<BlockId> for Graph {
    type Output = Block;

    #[inline(always)]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id as usize]
    }
}

impl IndexMut<BlockId> for Graph {
    #[inline(always)]
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id as usize]
    }
}
