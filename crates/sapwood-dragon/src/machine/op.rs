//! What the machine dispatches on: instructions with their addresses resolved, and common runs of them joined.

use crate::syntax::{Operator, Relation};
use crate::{Basic, Model};

/// The index of a 64-bit register. Whole numbers are kept sign-extended, and reals as doubles.
pub(super) type Register = u32;

/// Always 0.
pub(super) const ZERO: Register = 0;
/// Where in memory the frame of the running function starts.
pub(super) const FRAME: Register = 1;
/// For the values of variables that stay in memory, on their way to or from an operation.
pub(super) const SCRATCH: [Register; 3] = [2, 3, 4];

/// `to = a op b`
#[derive(Clone, Copy)]
pub(super) struct Three {
    pub to: Register,
    pub a: Register,
    pub b: Register,
}

/// `to = op a`
#[derive(Clone, Copy)]
pub(super) struct Two {
    pub to: Register,
    pub a: Register,
}

/// A position in memory: a register plus a constant.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub base: Register,
    pub displacement: i32,
}

#[derive(Clone, Copy)]
pub(super) struct Jump {
    /// The index of an operation.
    pub target: u32,
    /// How far back this goes in the three-address code. Steps are counted by these alone.
    pub steps: i32,
}

/// One subscript: `(index - lower) * stride`, checked against its dimension.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub index: Register,
    pub lower: i32,
    pub length: u32,
    pub stride: u32,
    /// The index of the instruction that scales it.
    pub origin: u32,
}

/// How a value is kept in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    One,
    Two,
    Four,
    Eight,
    Single,
}

#[derive(Clone, Copy)]
pub(super) enum Op {
    Move(Two),
    AddInt(Three),
    SubtractInt(Three),
    MultiplyInt(Three),
    AddLong(Three),
    SubtractLong(Three),
    MultiplyLong(Three),
    DivideLong(Three),
    RemainderLong(Three),
    AddReal(Three),
    SubtractReal(Three),
    MultiplyReal(Three),
    DivideReal(Three),
    /// `to = c + a * b`
    MultiplyAddInt(Three, Register),
    MultiplyAddReal(Three, Register),
    /// Whole arithmetic that stops rather than wrap.
    Exact(Operator, Three),
    /// Floor division of reals, or what it leaves.
    FloorReal(Operator, Three),
    NegateReal(Two),
    /// Keeps the low bits: all but this many.
    Wrap(u8, Two),
    RoundToSingle(Two),
    WholeToReal(Two),
    WholeToSingle(Two),
    RealToWhole(Two),
    /// As the two above, but they stop rather than lose a digit.
    WholeToRealExactly(Two),
    RealToWholeExactly(Two),
    WholeToBool(Two),
    RealToBool(Two),
    /// Notes that the variable with this index has a value.
    Bind(u32),
    /// Stops unless the variable with this index has a value.
    Bound(u32),
    /// Stops unless the type holds the value.
    Fits(Basic, Register),
    /// Stops at a real so large that its neighbours are more than 1 apart.
    CountsExactly(Register),
    /// The offset from the axis with this index.
    Offset1 {
        to: Register,
        axis: u32,
    },
    /// The offset from this axis and the next.
    Offset2 {
        to: Register,
        axis: u32,
    },
    /// An offset and a load, of four or of eight bytes.
    Element1 {
        to: Register,
        axis: u32,
        at: Address,
        eight: bool,
    },
    Element2 {
        to: Register,
        axis: u32,
        at: Address,
        eight: bool,
    },
    Load {
        cell: Cell,
        to: Register,
        at: Address,
        offset: Register,
    },
    Store {
        cell: Cell,
        value: Register,
        at: Address,
        offset: Register,
    },
    AddressOf {
        to: Register,
        at: Address,
    },
    CopyBytes {
        to: Register,
        from: Register,
        width: u32,
    },
    Clear {
        at: Address,
        width: u32,
    },
    Goto(Jump),
    IfLess(Register, Register, Jump),
    IfLessOrEqual(Register, Register, Jump),
    IfEqual(Register, Register, Jump),
    IfNotEqual(Register, Register, Jump),
    IfReal(Relation, bool, Register, Register, Jump),
    /// The end of a counting loop: `counter += by`, and a jump while it is below `limit`.
    Count {
        counter: Register,
        by: Register,
        limit: Register,
        jump: Jump,
    },
    Param(Register),
    /// Takes the last parameter that was passed.
    Argument(Register),
    Call {
        function: u32,
        to: Register,
    },
    Return(Register),
    /// The end of a function that owes a value.
    NoReturn,
    /// Hands control back before the instruction with this index.
    Pause(u32),
    /// Ends the run, before the instruction with this index, and with the value of a bare condition.
    Halt(u32, Option<bool>),
}

impl Op {
    /// The register that it computes, if it could as well compute another.
    pub fn result(&mut self) -> Option<&mut Register> {
        use Op::*;
        match self {
            AddInt(o) | SubtractInt(o) | MultiplyInt(o) | AddLong(o) | SubtractLong(o) | MultiplyLong(o) => {
                Some(&mut o.to)
            }
            DivideLong(o) | RemainderLong(o) | AddReal(o) | SubtractReal(o) | MultiplyReal(o) | DivideReal(o) => {
                Some(&mut o.to)
            }
            MultiplyAddInt(o, _) | MultiplyAddReal(o, _) | Exact(_, o) => Some(&mut o.to),
            Move(o) | Wrap(_, o) | RoundToSingle(o) | WholeToReal(o) => Some(&mut o.to),
            Element1 { to, .. } | Element2 { to, .. } | Load { to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn jump(&mut self) -> Option<&mut Jump> {
        use Op::*;
        match self {
            Goto(jump) | Count { jump, .. } | IfReal(.., jump) => Some(jump),
            IfLess(.., jump) | IfLessOrEqual(.., jump) | IfEqual(.., jump) | IfNotEqual(.., jump) => Some(jump),
            _ => None,
        }
    }
}

impl Cell {
    pub fn of(ty: Basic, model: Model) -> Self {
        match model.width(ty) {
            1 => Self::One,
            2 => Self::Two,
            4 if ty.is_real() => Self::Single,
            4 => Self::Four,
            _ => Self::Eight,
        }
    }

    /// None if the bytes are not all in `memory`.
    #[inline(always)]
    pub fn load(self, memory: &[u8], at: usize) -> Option<u64> {
        let bytes = memory.get(at..)?;
        Some(match self {
            Self::Four => i32::from_le_bytes(*bytes.first_chunk()?) as u64,
            Self::Eight => u64::from_le_bytes(*bytes.first_chunk()?),
            Self::One => *bytes.first()? as i8 as u64,
            Self::Two => i16::from_le_bytes(*bytes.first_chunk()?) as u64,
            Self::Single => f64::from(f32::from_le_bytes(*bytes.first_chunk()?)).to_bits(),
        })
    }

    /// None if the bytes are not all in `memory`.
    #[inline(always)]
    pub fn store(self, memory: &mut [u8], at: usize, value: u64) -> Option<()> {
        let bytes = memory.get_mut(at..)?;
        match self {
            Self::Four => *bytes.first_chunk_mut()? = (value as u32).to_le_bytes(),
            Self::Eight => *bytes.first_chunk_mut()? = value.to_le_bytes(),
            Self::One => *bytes.first_mut()? = value as u8,
            Self::Two => *bytes.first_chunk_mut()? = (value as u16).to_le_bytes(),
            Self::Single => *bytes.first_chunk_mut()? = (f64::from_bits(value) as f32).to_le_bytes(),
        }
        Some(())
    }
}
