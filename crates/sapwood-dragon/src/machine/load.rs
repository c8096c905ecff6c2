//! Turns three-address code into the machine's operations.

use std::ops::Range;

use sapwood_source::Diagnostic;

use super::FIRST_ADDRESS;
use super::binding::Bindings;
use super::op::{Address, Axis, Cell, FRAME, Jump, Op, Register, SCRATCH, Three, Two, ZERO};
use super::registers::Registers;
use crate::Basic;
use crate::code::{self, Answer, FunctionId, Label, Operand, Program, Temp, VariableId};
use crate::messages::machine as say;
use crate::syntax::{Operator, Overflow, Relation};
use crate::types::{Type, TypeId};

/// A program that is ready to run.
pub(super) struct Loaded {
    pub ops: Vec<Op>,
    /// The index of the instruction that each operation comes from.
    pub origins: Vec<u32>,
    pub axes: Vec<Axis>,
    pub routines: Vec<Routine>,
    pub registers: Registers,
}

/// A function that is ready to run.
#[derive(Clone, Default)]
pub(super) struct Routine {
    /// The index of its first operation.
    pub entry: usize,
    /// The registers that are its own, which a call saves and clears.
    pub registers: Range<usize>,
}

/// If the run is `watched`, no instructions are joined and there is a pause before each.
pub(super) fn load(program: &Program, watched: bool) -> Result<Loaded, Diagnostic> {
    check_runnable(program)?;
    let mut is_target = vec![false; program.code.len() + 1];
    program.labels.iter().for_each(|&at| is_target[at as usize] = true);
    let routines = vec![Routine::default(); program.functions.len()];
    let registers = Registers::new(program, watched);
    let out = Loaded { ops: Vec::new(), origins: Vec::new(), axes: Vec::new(), routines, registers };
    let bindings = Bindings::new(program);
    let mut loader =
        Loader { program, out, bindings, watched, is_target, starts: Vec::new(), at: 0, settled: 0, function: None };

    let outside = program.variables.partition_point(|variable| variable.function.is_none());
    loader.out.registers.begin(program, 0..outside);
    loader.instructions(0..program.bodies().first().map_or(program.code.len(), |function| function.code.start));
    (0..program.functions.len() as u32).for_each(|id| loader.function(FunctionId(id)));
    // The end, and the two exits of a bare condition.
    for decided in [None, Some(true), Some(false)] {
        loader.starts.push(loader.out.ops.len() as u32);
        if let (None, Some(Answer::Value(answer, _))) = (decided, program.answer) {
            loader.at = program.code.len();
            loader.check_bound(answer);
        }
        loader.emit(Op::Halt(program.code.len() as u32, decided));
    }
    for jump in loader.out.ops.iter_mut().filter_map(Op::jump) {
        jump.target = loader.starts[jump.target as usize];
    }
    Ok(loader.out)
}

fn check_runnable(program: &Program) -> Result<(), Diagnostic> {
    let lang = program.options.lang;
    for instruction in &program.code {
        let message = match instruction.op {
            code::Op::Binary { right: Operand::Width(array, _), .. } => say::unknown_width(lang, program.alias(array)),
            code::Op::Call { function, .. } if program[function].code.is_empty() => {
                say::no_body(lang, &program.names[program[function].name])
            }
            _ => continue,
        };
        return Err(Diagnostic::error(message, instruction.span));
    }
    Ok(())
}

struct Loader<'a> {
    program: &'a Program,
    out: Loaded,
    bindings: Bindings,
    watched: bool,
    is_target: Vec<bool>,
    /// The first operation of each instruction so far.
    starts: Vec<u32>,
    /// The index of the instruction being loaded.
    at: usize,
    /// The operations before this one cannot be joined to later ones, since a jump may come in between.
    settled: usize,
    function: Option<FunctionId>,
}

impl Loader<'_> {
    fn function(&mut self, id: FunctionId) {
        let function = &self.program[id];
        if function.code.is_empty() {
            return;
        }
        let (entry, first_register) = (self.out.ops.len(), self.out.registers.initial.len());
        (self.function, self.at) = (Some(id), function.code.start);
        self.out.registers.begin(self.program, function.variables.clone());
        for index in function.variables.clone().take(function.parameters.len()).rev() {
            self.take_argument(VariableId(index as u32));
        }
        self.instructions(function.code.clone());
        self.out.routines[id.0 as usize] =
            Routine { entry, registers: first_register..self.out.registers.initial.len() };
    }

    fn take_argument(&mut self, parameter: VariableId) {
        let (variable, at) = (&self.program[parameter], self.home(parameter));
        let register = self.out.registers.holding(Operand::Variable(parameter));
        let value = register.unwrap_or(SCRATCH[0]);
        self.emit(Op::Argument(value));
        if let Type::Record(_) = self.program.types[variable.ty] {
            self.emit(Op::AddressOf { to: SCRATCH[1], at });
            self.emit(Op::CopyBytes { to: SCRATCH[1], from: value, width: variable.width });
        } else if register.is_none() || variable.by_reference {
            self.emit(Op::Store { cell: self.cell(variable.ty.held_as()), value, at, offset: ZERO });
        }
    }

    fn instructions(&mut self, code: Range<usize>) {
        self.settled = self.out.ops.len();
        for at in code {
            self.at = at;
            self.starts.push(self.out.ops.len() as u32);
            if self.watched {
                self.emit(Op::Pause(at as u32));
            }
            if self.is_target[at] || self.watched {
                self.settled = self.out.ops.len();
            }
            let op = &self.program.code[at].op;
            op.operands().for_each(|operand| self.check_bound(operand));
            if self.lower_bound_taken_at(at).is_none() {
                self.instruction(op);
            }
            if let Some(bind) = self.bindings.after(self.program, at) {
                self.emit(bind);
            }
        }
    }

    fn check_bound(&mut self, operand: Operand) {
        if let Some(check) = self.bindings.before_reading(operand) {
            self.emit(check);
        }
    }

    /// If the instruction `at` only takes the lower bound from an index, which the axis after it can do, that index.
    fn lower_bound_taken_at(&self, at: usize) -> Option<Operand> {
        match (self.program.code[at].op, self.program.code.get(at + 1)?.op) {
            (code::Op::Binary { left, .. }, code::Op::Scale { array, .. }) if !self.watched => {
                matches!(self.program.types[array], Type::Array(dimension, _) if dimension.lower != 0).then_some(left)
            }
            _ => None,
        }
    }

    fn instruction(&mut self, op: &code::Op) {
        match *op {
            code::Op::Binary { to, ty, left, operator, right } => self.binary(to, ty, [left, right], operator),
            code::Op::Negate { to, ty, value } if ty.is_real() => {
                let two = self.two(to, value);
                self.emit(Op::NegateReal(two));
            }
            code::Op::Negate { to, ty, value } => self.binary(to, ty, [Operand::integer(0), value], Operator::Subtract),
            code::Op::Convert { to, from, ty, value } => self.convert(to, value, from, ty.held_as()),
            code::Op::Copy { to, value } => self.copy(to, value),
            code::Op::Scale { to, index, stride, array, .. } => self.scale(to, index, stride, array),
            code::Op::Load { to, ty, base, offset } => self.element(to, self.cell(ty), base, offset),
            code::Op::Store { ty, base, offset, value } => {
                let [offset, value] = self.read([offset, value]);
                self.check_fit(ty, value);
                self.emit(Op::Store { cell: self.cell(ty), value, at: self.contents(base), offset });
            }
            code::Op::AddressOf { to, variable } => {
                let to = self.out.registers.assign(to);
                self.emit(Op::AddressOf { to, at: self.contents(variable) });
            }
            code::Op::Fetch { to, ty, pointer } => {
                let Two { to, a } = self.two(to, pointer);
                self.emit(Op::Load { cell: self.cell(ty), to, at: pointed_to(a), offset: ZERO });
            }
            code::Op::Put { ty, pointer, value } => {
                let [pointer, value] = self.read([pointer, value]);
                self.emit(Op::Store { cell: self.cell(ty), value, at: pointed_to(pointer), offset: ZERO });
            }
            code::Op::CopyRecord { width, to, from } => {
                let [to, from] = self.read([to, from]);
                self.emit(Op::CopyBytes { to, from, width });
            }
            code::Op::Clear(variable) => {
                self.emit(Op::Clear { at: self.home(variable), width: self.program[variable].width })
            }
            code::Op::Goto(target) => self.goto(target),
            code::Op::Branch { target, .. } | code::Op::Test { target, .. } => {
                self.branch(op, false, self.jump_from(self.at, target));
            }
            code::Op::Param(Operand::Variable(whole)) if !self.program.types.is_scalar(self.program[whole].ty) => {
                self.emit(Op::AddressOf { to: SCRATCH[0], at: self.contents(whole) });
                self.emit(Op::Param(SCRATCH[0]));
            }
            code::Op::Param(value) => {
                let [value] = self.read([value]);
                self.emit(Op::Param(value));
            }
            code::Op::Call { to, function, .. } => {
                let to = to.map_or(SCRATCH[0], |to| self.out.registers.assign(to));
                self.emit(Op::Call { function: function.0, to });
            }
            code::Op::Return(None) if self.owes_a_value() => self.emit(Op::NoReturn),
            code::Op::Return(value) => {
                let [value] = self.read([value.unwrap_or(Operand::integer(0))]);
                self.emit(Op::Return(value));
            }
            code::Op::Halt => self.emit(Op::Halt(self.at as u32 + 1, None)),
        }
        self.out.registers.release(op, self.at);
    }

    fn owes_a_value(&self) -> bool {
        self.function != self.program.main && self.function.is_some_and(|id| self.program[id].returns != TypeId::VOID)
    }

    fn binary(&mut self, to: Temp, ty: Basic, operands: [Operand; 2], operator: Operator) {
        let [a, b] = self.read(operands);
        let three @ Three { to, .. } = Three { to: self.out.registers.assign(to), a, b };
        let cell = self.cell(ty);
        let must_be_exact = ty.is_real() && self.program.may_be_whole.contains(&self.program.code[self.at].span);
        if must_be_exact && operator == Operator::FloorDivide {
            self.emit(Op::CountsExactly(a));
        }
        if operator == Operator::Add && cell != Cell::Single && !must_be_exact && self.join_sum(three, ty, operands) {
            return;
        }
        let op = match (operator, ty) {
            (Operator::Add, Basic::Float | Basic::Double) => Op::AddReal(three),
            (Operator::Subtract, Basic::Float | Basic::Double) => Op::SubtractReal(three),
            (Operator::Multiply, Basic::Float | Basic::Double) => Op::MultiplyReal(three),
            (Operator::Divide | Operator::RealDivide, Basic::Float | Basic::Double) => Op::DivideReal(three),
            (_, Basic::Float | Basic::Double) => Op::FloorReal(operator, three),
            _ if self.program.overflow == Overflow::Stop => return self.emit(Op::Exact(operator, three)),
            (Operator::Add, Basic::Int) => return self.emit(Op::AddInt(three)),
            (Operator::Subtract, Basic::Int) => return self.emit(Op::SubtractInt(three)),
            (Operator::Multiply, Basic::Int) => return self.emit(Op::MultiplyInt(three)),
            (Operator::Remainder, _) => return self.emit(Op::RemainderLong(three)),
            (Operator::Add, _) => Op::AddLong(three),
            (Operator::Subtract, _) => Op::SubtractLong(three),
            (Operator::Multiply, _) => Op::MultiplyLong(three),
            (Operator::Divide, _) => Op::DivideLong(three),
            (Operator::RealDivide | Operator::FloorDivide | Operator::Modulo, _) => Op::Exact(operator, three),
        };
        self.emit(op);
        if must_be_exact {
            self.emit(Op::CountsExactly(to));
        }
        if cell != Cell::Eight {
            self.emit(narrow(cell, Two { to, a: to }));
        }
    }

    /// Joins a sum to the two offsets, or to the product, just before it.
    fn join_sum(&mut self, Three { to, a, b }: Three, ty: Basic, operands: [Operand; 2]) -> bool {
        let [left_dies, right_dies] = operands.map(|operand| self.out.registers.dies(operand, self.at));
        if !right_dies || a == b {
            return false;
        }
        let (count, joined) = match self.out.ops[self.settled..] {
            [.., Op::Offset1 { to: first, axis }, Op::Offset1 { to: second, .. }]
                if left_dies && (first, second) == (a, b) =>
            {
                (2, Op::Offset2 { to, axis })
            }
            [.., Op::MultiplyInt(product)] if product.to == b && ty == Basic::Int => {
                (1, Op::MultiplyAddInt(Three { to, ..product }, a))
            }
            [.., Op::MultiplyReal(product)] if product.to == b => (1, Op::MultiplyAddReal(Three { to, ..product }, a)),
            _ => return false,
        };
        self.replace(count, joined);
        true
    }

    fn convert(&mut self, to: Temp, value: Operand, from: Basic, ty: Basic) {
        let two @ Two { to, .. } = self.two(to, value);
        let (cell, exact) = (self.cell(ty), self.program.overflow == Overflow::Stop);
        self.emit(match (from.is_real(), ty.is_real()) {
            (true, _) if ty == Basic::Bool => Op::RealToBool(two),
            (false, _) if ty == Basic::Bool => Op::WholeToBool(two),
            (false, true) if cell == Cell::Single => Op::WholeToSingle(two),
            (false, true) if exact => Op::WholeToRealExactly(two),
            (false, true) => Op::WholeToReal(two),
            (true, false) if exact => Op::RealToWholeExactly(two),
            (true, false) => Op::RealToWhole(two),
            _ if exact || from.widens_to(ty) => Op::Move(two),
            _ => narrow(cell, two),
        });
        if from.is_real() && ty.is_integer() && !exact {
            self.emit(narrow(cell, Two { to, a: to }));
        }
    }

    fn copy(&mut self, target: Operand, value: Operand) {
        let [a] = self.read([value]);
        let to = match target {
            Operand::Temp(temp) => self.out.registers.assign(temp),
            Operand::Variable(variable) => {
                let ty = self.program[variable].ty.held_as();
                self.check_fit(ty, a);
                let Some(register) = self.out.registers.holding(target) else {
                    return self.emit(Op::Store {
                        cell: self.cell(ty),
                        value: a,
                        at: self.home(variable),
                        offset: ZERO,
                    });
                };
                register
            }
            _ => unreachable!("a constant is never assigned"),
        };
        // `t = a + b; x = t` can compute `x` at once.
        let last = self.out.ops[self.settled..].last_mut().and_then(Op::result);
        match last.filter(|result| **result == a && self.out.registers.dies(value, self.at)) {
            Some(result) => *result = to,
            None => self.emit(Op::Move(Two { to, a })),
        }
    }

    fn check_fit(&mut self, ty: Basic, value: Register) {
        if self.program.overflow == Overflow::Stop && ty.is_integer() && ty != Basic::Long {
            self.emit(Op::Fits(ty, value));
        }
    }

    fn scale(&mut self, to: Temp, position: Operand, stride: u32, array: TypeId) {
        let Type::Array(dimension, _) = self.program.types[array] else { unreachable!("only an array is subscripted") };
        let unshifted = self.at.checked_sub(1).and_then(|before| self.lower_bound_taken_at(before));
        let Two { to, a: index } = self.two(to, unshifted.unwrap_or(position));
        let lower = if unshifted.is_some() { dimension.lower } else { 0 };
        self.emit(Op::Offset1 { to, axis: self.out.axes.len() as u32 });
        self.out.axes.push(Axis { index, lower, length: dimension.length, stride, origin: self.at as u32 });
        if unshifted.is_some() {
            self.out.registers.release(&self.program.code[self.at - 1].op, self.at - 1);
        }
    }

    fn element(&mut self, to: Temp, cell: Cell, base: VariableId, offset: Operand) {
        let joins = matches!(cell, Cell::Four | Cell::Eight) && self.out.registers.dies(offset, self.at);
        let (Two { to, a: offset }, at, eight) = (self.two(to, offset), self.contents(base), cell == Cell::Eight);
        match self.out.ops[self.settled..] {
            [.., Op::Offset1 { to: last, axis }] if joins && last == offset => {
                self.replace(1, Op::Element1 { to, axis, at, eight })
            }
            [.., Op::Offset2 { to: last, axis }] if joins && last == offset => {
                self.replace(1, Op::Element2 { to, axis, at, eight })
            }
            _ => self.emit(Op::Load { cell, to, at, offset }),
        }
    }

    /// A jump back to the test of a loop makes that test here first, which saves an operation in each round.
    fn goto(&mut self, target: Label) {
        let jump = self.jump_from(self.at, target);
        let top = jump.target as usize;
        if let Some(test) = self.program.code.get(top).map(|test| &test.op).filter(|_| top < self.at && !self.watched)
            && let code::Op::Branch { target, .. } | code::Op::Test { target, .. } = *test
            && test.operands().all(|operand| !matches!(operand, Operand::Temp(_)))
        {
            let taken = self.jump_from(top, target);
            let stays = (top..=self.at).contains(&(taken.target as usize));
            let onward = if stays { taken } else { Jump { target: jump.target + 1, steps: 0 } };
            self.branch(test, !stays, Jump { steps: jump.steps + onward.steps, ..onward });
        }
        self.emit(Op::Goto(jump));
    }

    fn branch(&mut self, test: &code::Op, invert: bool, jump: Jump) {
        let (when, ty, relation, operands) = match *test {
            code::Op::Branch { when, ty, left, relation, right, .. } => (when, ty, relation, [left, right]),
            code::Op::Test { when, ty, value, .. } => (when, ty, Relation::NotEqual, [value, Operand::integer(0)]),
            _ => unreachable!("only a conditional jump has a test"),
        };
        let ([a, b], when) = (self.read(operands), when != invert);
        let op = match (relation, when) {
            _ if ty.is_real() => Op::IfReal(relation, when, a, b, jump),
            (Relation::Less, true) | (Relation::GreaterOrEqual, false) => Op::IfLess(a, b, jump),
            (Relation::Greater, true) | (Relation::LessOrEqual, false) => Op::IfLess(b, a, jump),
            (Relation::LessOrEqual, true) | (Relation::Greater, false) => Op::IfLessOrEqual(a, b, jump),
            (Relation::GreaterOrEqual, true) | (Relation::Less, false) => Op::IfLessOrEqual(b, a, jump),
            (Relation::Equal, true) | (Relation::NotEqual, false) => Op::IfEqual(a, b, jump),
            (Relation::NotEqual, true) | (Relation::Equal, false) => Op::IfNotEqual(a, b, jump),
        };
        match (&self.out.ops[self.settled..], op) {
            (&[.., Op::AddInt(Three { to, a, b: by })], Op::IfLess(counter, limit, jump))
                if [to, a] == [counter; 2] =>
            {
                self.replace(1, Op::Count { counter, by, limit, jump });
            }
            _ => self.emit(op),
        }
    }

    /// Until all is loaded, the target is the index of an instruction.
    fn jump_from(&self, from: usize, label: Label) -> Jump {
        let end = self.program.code.len();
        let target = self.program.position(label).unwrap_or(end + if label == Label::TRUE { 1 } else { 2 });
        Jump { target: target as u32, steps: from as i32 + 1 - target.min(end) as i32 }
    }

    /// The registers of some operands, after loading those that are in memory.
    fn read<const N: usize>(&mut self, operands: [Operand; N]) -> [Register; N] {
        std::array::from_fn(|index| {
            self.out.registers.holding(operands[index]).unwrap_or_else(|| {
                let Operand::Variable(variable) = operands[index] else { unreachable!("only variables are in memory") };
                let cell = self.cell(self.program[variable].ty.held_as());
                self.emit(Op::Load { cell, to: SCRATCH[index], at: self.home(variable), offset: ZERO });
                SCRATCH[index]
            })
        })
    }

    fn two(&mut self, to: Temp, value: Operand) -> Two {
        let [a] = self.read([value]);
        Two { to: self.out.registers.assign(to), a }
    }

    /// Where a variable lies.
    fn home(&self, variable: VariableId) -> Address {
        let variable = &self.program[variable];
        Address { base: if variable.function.is_some() { FRAME } else { ZERO }, displacement: variable.offset as i32 }
    }

    /// Where the parts of a variable lie, which for an array parameter is not its own place.
    fn contents(&self, variable: VariableId) -> Address {
        let reference =
            self.out.registers.holding(Operand::Variable(variable)).filter(|_| self.program[variable].by_reference);
        reference.map_or_else(|| self.home(variable), pointed_to)
    }

    fn cell(&self, ty: Basic) -> Cell {
        Cell::of(ty, self.program.options.model)
    }

    fn emit(&mut self, op: Op) {
        self.out.ops.push(op);
        self.out.origins.push(self.at as u32);
    }

    /// Puts `op` in place of the last `count` operations.
    fn replace(&mut self, count: usize, op: Op) {
        let kept = self.out.ops.len() - count;
        self.out.ops.truncate(kept);
        self.out.origins.truncate(kept);
        self.emit(op);
    }
}

fn pointed_to(pointer: Register) -> Address {
    Address { base: pointer, displacement: -(FIRST_ADDRESS as i32) }
}

/// Cuts a value down to what a cell can hold.
fn narrow(cell: Cell, two: Two) -> Op {
    match cell {
        Cell::One => Op::Wrap(56, two),
        Cell::Two => Op::Wrap(48, two),
        Cell::Four => Op::Wrap(32, two),
        Cell::Single => Op::RoundToSingle(two),
        Cell::Eight => Op::Move(two),
    }
}
