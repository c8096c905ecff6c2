//! Lets a load of a local variable skip the reference count, where the variable is sure to outlive the loaded value.
//!
//! Every load starts out as borrowed. It is made to own its value after all if that value is stored in a variable, is
//! still on the stack at the end of the block, or is on the stack when its variable is overwritten.

use super::Work;
use super::graph::{Graph, Has};
use crate::ir::{Instr, Op};

/// A value on the stack that came from a load. Other values are only counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Loan {
    /// Its place on the stack, counted from the depth at the start of the block.
    place: i32,
    load: u32,
    variable: u32,
}

const NO_VARIABLE: u32 = u32::MAX;

/// The operations that [`Stack::step`] names. Any other just uses up what it pops.
const NEEDS_CARE: &[bool; 256] = &Op::set(&{
    use Op::*;
    [
        LoadFast,
        LoadFastLoadFast,
        GetAnext,
        GetLen,
        ImportFrom,
        MatchKeys,
        MatchMapping,
        MatchSequence,
        WithExceptStart,
        StoreFast,
        StoreFastStoreFast,
        StoreFastLoadFast,
        DeleteFast,
        LoadFastAndClear,
        Copy,
        Swap,
        EndSend,
        SetFunctionAttribute,
        LoadSpecial,
        PushExcInfo,
        LoadAttr,
        LoadSuperAttr,
        FormatSimple,
        GetYieldFromIter,
        ForIter,
        CheckExcMatch,
        Send,
        Reraise,
        DictMerge,
        DictUpdate,
        ListAppend,
        ListExtend,
        SetAdd,
        SetUpdate,
        MapAdd,
    ]
});

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    if !graph.has.any(Has::LOCAL) {
        return;
    }
    // Like CPython, this goes neither into handlers nor on past an empty block.
    graph.start_search();
    while let Some(id) = graph.next_found() {
        if graph[id].has.any(Has::LOCAL) {
            Stack { code: graph.code_mut(id), loans: &mut work.scratch.loans, depth: 0 }.run();
        }
        let (jump, last) = match *graph.code(id) {
            [] => continue,
            [.., jump, last] if last.op == Op::NotTaken => (jump, last),
            [.., last] => (last, last),
        };
        if jump.op.is_jump() {
            graph.find(jump.arg);
        }
        if let Some(next) = graph.after(id).filter(|_| !last.op.never_continues()) {
            graph.find(next);
        }
    }
}

struct Stack<'a> {
    code: &'a mut [Instr],
    /// In order of place.
    loans: &'a mut Vec<Loan>,
    depth: i32,
}

impl Stack<'_> {
    fn run(mut self) {
        for at in 0..self.code.len() {
            let Instr { op, arg, .. } = self.code[at];
            if NEEDS_CARE[op as usize] {
                self.step(at);
            } else if !self.loans.is_empty() {
                self.consume(op.pops(arg), op, arg);
            }
        }
        while let Some(loan) = self.loans.pop() {
            own(&mut self.code[loan.load as usize]);
        }
    }

    #[inline(always)]
    fn step(&mut self, at: usize) {
        let Instr { op, arg, .. } = self.code[at];
        let (high, low) = (arg >> 4, arg & 15);
        match op {
            Op::LoadFast => {
                self.code[at].op = Op::LoadFastBorrow;
                self.lend(at as u32, arg);
            }
            Op::LoadFastLoadFast => {
                self.code[at].op = Op::LoadFastBorrowLoadFastBorrow;
                self.lend(at as u32, high);
                self.lend(at as u32, low);
            }
            // CPython takes what these push for the value of the block's first instruction.
            Op::GetAnext
            | Op::GetLen
            | Op::ImportFrom
            | Op::MatchKeys
            | Op::MatchMapping
            | Op::MatchSequence
            | Op::WithExceptStart => self.lend(0, NO_VARIABLE),
            // Places matter only relative to a loan.
            _ if self.loans.is_empty() => {}
            Op::StoreFast => self.store(arg),
            Op::StoreFastStoreFast => {
                self.store(high);
                self.store(low);
            }
            Op::StoreFastLoadFast => {
                self.store(high);
                self.depth += 1;
            }
            Op::DeleteFast | Op::LoadFastAndClear => {
                self.overwrite(arg);
                self.depth += op.stack_effect(arg);
            }
            Op::Copy => match self.loans.iter().rfind(|loan| loan.place == self.depth - arg as i32) {
                Some(&Loan { load, variable, .. }) => self.lend(load, variable),
                None => self.depth += 1,
            },
            Op::Swap => self.swap(self.depth - 1, self.depth - arg as i32),
            // These pass the top value on, as the new top. For `x.f()` it may be `self`.
            Op::EndSend | Op::SetFunctionAttribute | Op::LoadSpecial | Op::PushExcInfo => self.pass_on(op, arg),
            Op::LoadAttr | Op::LoadSuperAttr if arg & 1 != 0 => self.pass_on(op, arg),
            // These leave alone what is under the values that they use up.
            Op::FormatSimple | Op::GetYieldFromIter | Op::ForIter => self.consume(0, op, arg),
            Op::CheckExcMatch | Op::Send | Op::Reraise => self.consume(1, op, arg),
            Op::DictMerge | Op::DictUpdate | Op::ListAppend | Op::ListExtend | Op::SetAdd | Op::SetUpdate => {
                self.consume(1, op, arg);
            }
            Op::MapAdd => self.consume(2, op, arg),
            _ => self.consume(op.pops(arg), op, arg),
        }
    }

    #[inline(always)]
    fn lend(&mut self, load: u32, variable: u32) {
        self.loans.push(Loan { place: self.depth, load, variable });
        self.depth += 1;
    }

    /// Runs an instruction that is done with the top `count` values.
    #[inline(always)]
    fn consume(&mut self, count: i32, op: Op, arg: u32) {
        let floor = self.depth - count;
        while self.loans.pop_if(|loan| loan.place >= floor).is_some() {}
        self.depth += op.stack_effect(arg);
    }

    #[inline(always)]
    fn take_top(&mut self) -> Option<Loan> {
        let top = self.depth - 1;
        self.loans.pop_if(|loan| loan.place == top)
    }

    #[inline(always)]
    fn pass_on(&mut self, op: Op, arg: u32) {
        let top = self.take_top();
        self.consume(op.pops(arg), op, arg);
        self.loans.extend(top.map(|loan| Loan { place: self.depth - 1, ..loan }));
    }

    fn store(&mut self, variable: u32) {
        if let Some(loan) = self.take_top() {
            own(&mut self.code[loan.load as usize]);
        }
        self.depth -= 1;
        self.overwrite(variable);
    }

    fn overwrite(&mut self, variable: u32) {
        for loan in self.loans.iter().filter(|loan| loan.variable == variable) {
            own(&mut self.code[loan.load as usize]);
        }
    }

    fn swap(&mut self, top: i32, other: i32) {
        let first = self.loans.partition_point(|loan| loan.place < other);
        let moved = &mut self.loans[first..];
        for loan in moved.iter_mut().filter(|loan| loan.place == top || loan.place == other) {
            loan.place = top + other - loan.place;
        }
        moved.sort_unstable_by_key(|loan| loan.place);
    }
}

fn own(load: &mut Instr) {
    match load.op {
        Op::LoadFastBorrow => load.op = Op::LoadFast,
        Op::LoadFastBorrowLoadFastBorrow => load.op = Op::LoadFastLoadFast,
        _ => {}
    }
}
