//! The instructions (section 6.2.1).

use sapwood_source::Span;

use super::{FunctionId, VariableId};
use crate::Basic;
use crate::syntax::{Name, Operator, Relation};
use crate::types::TypeId;

/// One line of three-address code.
#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// The source that it comes from.
    pub span: Span,
}

/// What an instruction does. `ty` is the type of the values that it works on.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Op {
    /// `t = x + y`
    Binary { to: Temp, ty: Basic, left: Operand, operator: Operator, right: Operand },
    /// `t = minus x`
    Negate { to: Temp, ty: Basic, value: Operand },
    /// `t = (float) x`
    Convert { to: Temp, from: Basic, ty: TypeId, value: Operand },
    /// `x = y`
    Copy { to: Operand, value: Operand },
    /// `t = i * 12`, where `i` counts from 0 in the first dimension of `array`. That is dimension `number` of `name`.
    Scale { to: Temp, index: Operand, stride: u32, array: TypeId, name: Name, number: u8 },
    /// `t = a[i]`
    Load { to: Temp, ty: Basic, base: VariableId, offset: Operand },
    /// `a[i] = x`
    Store { ty: Basic, base: VariableId, offset: Operand, value: Operand },
    /// `t = &x`
    AddressOf { to: Temp, variable: VariableId },
    /// `t = *p`
    Fetch { to: Temp, ty: Basic, pointer: Operand },
    /// `*p = x`
    Put { ty: Basic, pointer: Operand, value: Operand },
    /// `*p = *q`, for a record.
    CopyRecord { width: u32, to: Operand, from: Operand },
    /// `a = {}`, which zeroes all of a variable.
    Clear(VariableId),
    /// `goto L`
    Goto(Label),
    /// `if x < y goto L`, or `ifFalse` if `when` is false.
    Branch { when: bool, ty: Basic, left: Operand, relation: Relation, right: Operand, target: Label },
    /// `if x goto L`, or `ifFalse` if `when` is false.
    Test { when: bool, ty: Basic, value: Operand, target: Label },
    /// `param x`
    Param(Operand),
    /// `t = call f, 2`
    Call { to: Option<Temp>, function: FunctionId, count: u32 },
    /// `return x`
    Return(Option<Operand>),
    /// `halt`, which keeps the outermost block from running on into the first function.
    Halt,
}

/// An address: a name, a temporary or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// `x`
    Variable(VariableId),
    /// `t1`
    Temp(Temp),
    /// `1`
    Integer(Bits),
    /// `1.5`
    Real(Bits),
    /// `1.5`, already rounded to four bytes.
    Single(Bits),
    /// `'A'`
    Char(i8),
    /// `true`
    Bool(bool),
    /// `a.w1`: the unknown width that one step in a dimension of an undeclared array passes.
    Width(VariableId, u16),
}

/// The 64 bits of a constant. They are aligned to 32, which keeps instructions small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub struct Bits(pub u64);

/// A temporary, by the number that it is printed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Temp(pub u32);

/// A label. `Label(0)` is printed as `L1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

impl Label {
    /// Where a bare condition goes when it holds: a jump that is never filled in.
    pub const TRUE: Self = Self(u32::MAX);
    /// Where a bare condition goes when it fails.
    pub const FALSE: Self = Self(u32::MAX - 1);
}

impl Operand {
    /// A whole number.
    pub fn integer(value: impl Into<i64>) -> Self {
        Self::Integer(Bits(value.into() as u64))
    }

    /// A constant's value, as the machine holds it.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        match self {
            Self::Integer(bits) | Self::Real(bits) | Self::Single(bits) => Some(bits.0),
            Self::Char(value) => Some(i64::from(value) as u64),
            Self::Bool(value) => Some(value.into()),
            Self::Variable(_) | Self::Temp(_) | Self::Width(..) => None,
        }
    }
}

impl Op {
    /// The variable or temporary that it assigns.
    #[inline]
    pub fn result(&self) -> Option<Operand> {
        match *self {
            Self::Binary { to, .. }
            | Self::Negate { to, .. }
            | Self::Convert { to, .. }
            | Self::Scale { to, .. }
            | Self::Load { to, .. }
            | Self::AddressOf { to, .. }
            | Self::Fetch { to, .. }
            | Self::Call { to: Some(to), .. } => Some(Operand::Temp(to)),
            Self::Copy { to, .. } => Some(to),
            Self::Clear(variable) => Some(Operand::Variable(variable)),
            _ => None,
        }
    }

    /// The addresses that it reads, from left to right.
    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = Operand> + use<> {
        let operands = match *self {
            Self::Binary { left, right, .. }
            | Self::Branch { left, right, .. }
            | Self::Put { pointer: left, value: right, .. }
            | Self::CopyRecord { to: left, from: right, .. } => [Some(left), Some(right), None],
            Self::Negate { value, .. }
            | Self::Convert { value, .. }
            | Self::Copy { value, .. }
            | Self::Fetch { pointer: value, .. }
            | Self::Test { value, .. }
            | Self::Param(value)
            | Self::Return(Some(value)) => [Some(value), None, None],
            Self::Scale { index, stride, .. } => [Some(index), Some(Operand::integer(stride)), None],
            Self::Load { base, offset, .. } => [Some(Operand::Variable(base)), Some(offset), None],
            Self::Store { base, offset, value, .. } => [Operand::Variable(base), offset, value].map(Some),
            Self::AddressOf { variable, .. } => [Some(Operand::Variable(variable)), None, None],
            Self::Clear(_) | Self::Goto(_) | Self::Call { .. } | Self::Return(None) | Self::Halt => [None; 3],
        };
        operands.into_iter().flatten()
    }

    /// Where it may jump.
    #[inline]
    pub fn target(mut self) -> Option<Label> {
        self.target_mut().copied()
    }

    #[inline]
    pub(crate) fn target_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Goto(target) | Self::Branch { target, .. } | Self::Test { target, .. } => Some(target),
            _ => None,
        }
    }

    /// Whether control can go on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Self::Goto(_) | Self::Return(_) | Self::Halt)
    }
}

#[cfg(test)]
mod tests {
    /// The speed of translation follows from this.
    #[test]
    fn an_instruction_is_small() {
        assert_eq!(size_of::<super::Instruction>(), 40);
    }
}
