//! Python's variables have no value until they are assigned.

use super::op::Op;
use crate::code::{Operand, Program, Variable, VariableId};
use crate::syntax::Overflow;

/// Whether each variable starts without a value. Arrays, and all variables of the Dragon language, start as zeros.
pub(super) fn unbound_at_start(program: &Program) -> Vec<bool> {
    let is_python = program.overflow == Overflow::Stop;
    let is_unbound = |variable: &Variable| is_python && variable.outermost && program.types.is_scalar(variable.ty);
    program.variables.iter().map(is_unbound).collect()
}

/// Follows the code from top to bottom, to find the reads that need a check.
pub(super) struct Bindings {
    in_doubt: Vec<bool>,
    /// The furthest instruction that a jump so far may go to.
    reach: usize,
}

impl Bindings {
    pub fn new(program: &Program) -> Self {
        Self { in_doubt: unbound_at_start(program), reach: 0 }
    }

    pub fn before_reading(&self, operand: Operand) -> Option<Op> {
        self.doubted(operand).map(Op::Bound)
    }

    /// What has to follow the instruction `at`. An assignment that no jump passes over ends all doubt below it.
    pub fn after(&mut self, program: &Program, at: usize) -> Option<Op> {
        let op = program.code[at].op;
        if let Some(target) = op.target() {
            self.reach = self.reach.max(program.position(target).unwrap_or(usize::MAX));
        }
        let index = self.doubted(op.result()?)?;
        self.in_doubt[index as usize] = at < self.reach;
        Some(Op::Bind(index))
    }

    fn doubted(&self, operand: Operand) -> Option<u32> {
        let Operand::Variable(VariableId(index)) = operand else { return None };
        self.in_doubt[index as usize].then_some(index)
    }
}
