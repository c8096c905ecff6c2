//! Constant folding: an operation on constants becomes a load of its result.

use sapwood_value::UnaryOp;

use super::evaluate;
use crate::backend::{Fold, Observer};
use crate::ir::operand::{Binary, Intrinsic1};
use crate::ir::{Instr, Loc, Op, STACK_USE_GUIDELINE, Table};
use crate::object::{Const, Object, Pool};

/// A shorter list or set is no quicker to build from a constant.
const MIN_DISPLAY: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// Where the operands of the instruction in hand are loaded, and what they are.
    loads: Vec<usize>,
    operands: Vec<Const>,
    /// For each result in this block that may yet be an operand: where it is loaded, and where its expression began.
    /// All between is `NOP`, which saves stepping through it again and again in `1 ** 1 ** 1 ** ...`.
    results: Vec<(usize, usize)>,
}

pub(super) struct Folder<'a, 'o> {
    pub consts: &'a mut Table<Const>,
    pub pool: &'a mut Pool,
    pub observer: Option<&'a mut (dyn Observer + 'o)>,
    pub scratch: &'a mut Scratch,
}

/// The argument for `LOAD_SMALL_INT`, if that can load `constant`.
#[inline(always)]
pub(super) fn small_int(pool: &Pool, constant: Const) -> Option<u32> {
    match pool.get(constant) {
        Object::Int(value @ 0..=255) => Some(value as u32),
        _ => None,
    }
}

impl Folder<'_, '_> {
    #[inline(always)]
    pub fn start_block(&mut self) {
        self.scratch.results.clear();
    }

    /// Folds the instruction at `at` with its operands, if it can. Returns whether it did.
    #[inline(always)]
    pub fn fold(&mut self, code: &mut [Instr], at: usize) -> bool {
        let Instr { op, arg, .. } = code[at];
        match op {
            Op::BuildTuple => self.gather(code, at, arg as usize) && self.tuple(code, at),
            Op::BuildList | Op::BuildSet => self.display(code, at),
            Op::BinaryOp => Binary::from_arg(arg)
                .is_some_and(|operator| self.gather(code, at, 2) && self.binary(code, at, operator)),
            Op::UnaryNot => self.unary(code, at, UnaryOp::Not),
            Op::UnaryInvert => self.unary(code, at, UnaryOp::Invert),
            Op::UnaryNegative => self.unary(code, at, UnaryOp::USub),
            Op::CallIntrinsic1 if arg == Intrinsic1::UnaryPositive as u32 => self.unary(code, at, UnaryOp::UAdd),
            Op::CallIntrinsic1 if arg == Intrinsic1::ListToTuple as u32 => self.long_tuple(code, at),
            _ => false,
        }
    }

    /// Finds the `count` operands of the instruction at `at`. Returns whether all are constants.
    #[inline]
    fn gather(&mut self, code: &[Instr], mut at: usize, count: usize) -> bool {
        let Scratch { loads, results, .. } = &mut *self.scratch;
        loads.clear();
        let mut results = results.iter().rev().peekable();
        while loads.len() < count.min(STACK_USE_GUIDELINE) && at > 0 {
            at -= 1;
            match code[at].op {
                Op::Nop => {}
                Op::LoadConst | Op::LoadSmallInt => {
                    loads.push(at);
                    at = results.next_if(|result| result.0 == at).map_or(at, |result| result.1);
                }
                _ => break,
            }
        }
        loads.len() == count && self.read_operands(code)
    }

    /// Reads the constants at `loads`, which run backwards. Always true, to end a chain of conditions.
    fn read_operands(&mut self, code: &[Instr]) -> bool {
        let Scratch { loads, operands, .. } = &mut *self.scratch;
        operands.clear();
        operands.extend(loads.iter().rev().map(|&at| match code[at] {
            Instr { op: Op::LoadConst, arg, .. } => self.consts[arg as usize],
            Instr { arg, .. } => self.pool.int(arg.into()),
        }));
        true
    }

    fn tuple(&mut self, code: &mut [Instr], at: usize) -> bool {
        let tuple = self.pool.tuple(&self.scratch.operands);
        self.replace(code, at, Some(tuple))
    }

    fn binary(&mut self, code: &mut [Instr], at: usize, operator: Binary) -> bool {
        let result = evaluate::binary(self.pool, self.scratch.operands[0], operator, self.scratch.operands[1]);
        self.replace(code, at, result)
    }

    fn unary(&mut self, code: &mut [Instr], at: usize, operator: UnaryOp) -> bool {
        self.gather(code, at, 1) && {
            let result = evaluate::unary(self.pool, operator, self.scratch.operands[0]);
            self.replace(code, at, result)
        }
    }

    /// A tuple too long for the stack, which was to be collected in a list: `BUILD_LIST 0`, then a load and a
    /// `LIST_APPEND 1` for each item.
    fn long_tuple(&mut self, code: &mut [Instr], at: usize) -> bool {
        self.scratch.loads.clear();
        let mut earlier = code[..at].iter().enumerate().rev().filter(|(_, instr)| instr.op != Op::Nop);
        let start = loop {
            match earlier.next().map(|(index, instr)| (index, instr.op, instr.arg)) {
                Some((start, Op::BuildList, 0)) => break start,
                Some((_, Op::ListAppend, 1)) => match earlier.next() {
                    Some((index, Instr { op: Op::LoadConst | Op::LoadSmallInt, .. })) => self.scratch.loads.push(index),
                    _ => return false,
                },
                _ => return false,
            }
        };
        self.read_operands(code);
        code[start..at].iter_mut().filter(|instr| instr.op != Op::Nop).for_each(remove);
        self.tuple(code, at)
    }

    /// A list or set. Where it is only searched or looped over, a tuple or frozenset serves in its place.
    fn display(&mut self, code: &mut [Instr], at: usize) -> bool {
        let Instr { op, arg, loc, .. } = code[at];
        let count = arg as usize;
        let only_read = code.get(at + 1).is_some_and(|next| matches!(next.op, Op::GetIter | Op::ContainsOp));
        if count > STACK_USE_GUIDELINE || (count < MIN_DISPLAY && !only_read) {
            return false;
        }
        if !self.gather(code, at, count) {
            if only_read && op == Op::BuildList {
                code[at].op = Op::BuildTuple;
            }
            return false;
        }
        let (items, extend) = match op {
            Op::BuildList => (Some(self.pool.tuple(&self.scratch.operands)), Op::ListExtend),
            _ => (evaluate::frozenset(self.pool, &self.scratch.operands), Op::SetUpdate),
        };
        let folded = self.replace(code, at, items);
        if folded && !only_read {
            let index = code[at].arg;
            code[at - 2].loc = loc;
            code[at - 2].set(op, 0);
            code[at - 1].set(Op::LoadConst, index);
            code[at].set(extend, 1);
        }
        folded
    }

    /// Makes the instruction at `at` load `result`, if there is one, in place of its operands.
    fn replace(&mut self, code: &mut [Instr], at: usize, result: Option<Const>) -> bool {
        let Some(result) = result else { return false };
        let Scratch { loads, operands, results } = &mut *self.scratch;
        if let Some(observer) = &mut self.observer {
            observer.fold(&Fold { operation: code[at], operands, result, pool: self.pool });
        }
        loads.iter().for_each(|&load| remove(&mut code[load]));
        let mut start = loads.last().copied().unwrap_or(at);
        while let Some((_, began)) = results.pop_if(|&mut (load, _)| load >= start) {
            start = start.min(began);
        }
        results.push((at, start));
        match small_int(self.pool, result) {
            Some(value) => code[at].set(Op::LoadSmallInt, value),
            None => code[at].set(Op::LoadConst, self.consts.add(result)),
        }
        true
    }
}

/// Erases an instruction so that not even its line remains.
fn remove(instr: &mut Instr) {
    instr.erase();
    instr.loc = Loc::NONE;
}
