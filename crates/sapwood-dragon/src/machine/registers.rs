//! Gives registers to constants, variables and temporaries.

use rustc_hash::FxHashMap;

use super::op::{Register, SCRATCH, ZERO};
use crate::code::{Answer, Op, Operand, Program, Temp, VariableId};

pub(super) struct Registers {
    /// What each register holds at the start.
    pub initial: Vec<u64>,
    /// None for a variable that stays in memory.
    pub of_variable: Vec<Option<Register>>,
    pub of_temp: Vec<Option<Register>>,
    of_constant: FxHashMap<u64, Register>,
    /// The index of the last instruction that mentions each temporary.
    last_use: Vec<usize>,
    free: Vec<Register>,
    /// Whether scalars stay in memory, because a pointer or a watcher may look there.
    in_memory: bool,
}

impl Registers {
    /// Gives out the registers of constants, which no call has to save.
    pub fn new(program: &Program, watched: bool) -> Self {
        let temps = program.last_temp as usize + 1;
        let mut registers = Self {
            initial: vec![0; SCRATCH[2] as usize + 1],
            of_variable: vec![None; program.variables.len()],
            of_temp: vec![None; temps],
            of_constant: FxHashMap::from_iter([(0, ZERO)]),
            last_use: vec![0; temps],
            free: Vec::new(),
            in_memory: watched,
        };
        for (at, instruction) in program.code.iter().enumerate() {
            let op = &instruction.op;
            registers.in_memory |= matches!(op, Op::Fetch { .. } | Op::Put { .. });
            registers.in_memory |=
                matches!(*op, Op::AddressOf { variable, .. } if program.types.is_scalar(program[variable].ty));
            op.operands().chain(op.result()).for_each(|operand| registers.note(operand, at));
        }
        if let Some(Answer::Value(operand, _)) = program.answer {
            registers.note(operand, usize::MAX);
        }
        registers
    }

    /// Starts the outermost block or a function, whose registers are all those made until the next.
    pub fn begin(&mut self, program: &Program, variables: std::ops::Range<usize>) {
        self.free.clear();
        for index in variables {
            let variable = &program.variables[index];
            if variable.by_reference || (!self.in_memory && program.types.is_scalar(variable.ty)) {
                self.of_variable[index] = Some(self.fresh(0));
            }
        }
    }

    /// The register that holds an operand, unless it is a variable in memory.
    pub fn holding(&self, operand: Operand) -> Option<Register> {
        match operand {
            Operand::Variable(VariableId(index)) => self.of_variable[index as usize],
            Operand::Temp(temp) => self.of_temp[temp.0 as usize],
            constant => self.of_constant.get(&constant.bits()?).copied(),
        }
    }

    /// The register of a temporary that is being assigned.
    pub fn assign(&mut self, temp: Temp) -> Register {
        let register = self.of_temp[temp.0 as usize].or_else(|| self.free.pop()).unwrap_or_else(|| self.fresh(0));
        *self.of_temp[temp.0 as usize].insert(register)
    }

    /// Whether `operand` is a temporary that nothing after the instruction `at` needs.
    pub fn dies(&self, operand: Operand, at: usize) -> bool {
        matches!(operand, Operand::Temp(temp) if self.last_use[temp.0 as usize] == at)
    }

    /// Frees the registers of the temporaries that die in `op`.
    pub fn release(&mut self, op: &Op, at: usize) {
        for operand in op.operands().chain(op.result()) {
            if let (Operand::Temp(temp), true) = (operand, self.dies(operand, at)) {
                self.free.extend(self.of_temp[temp.0 as usize]);
                // `t * t` names it twice.
                self.last_use[temp.0 as usize] = usize::MAX;
            }
        }
    }

    fn note(&mut self, operand: Operand, at: usize) {
        if let Operand::Temp(temp) = operand {
            self.last_use[temp.0 as usize] = self.last_use[temp.0 as usize].max(at);
        } else if let Some(bits) = operand.bits().filter(|bits| !self.of_constant.contains_key(bits)) {
            let register = self.fresh(bits);
            self.of_constant.insert(bits, register);
        }
    }

    fn fresh(&mut self, value: u64) -> Register {
        self.initial.push(value);
        self.initial.len() as Register - 1
    }
}
