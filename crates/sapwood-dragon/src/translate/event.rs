//! What the translator did, for those who want to watch.

use std::ops::Range;

use sapwood_source::Span;

use crate::code::{FunctionId, JumpList, Operand, VariableId};
use crate::types::{Field, TypeId};

/// One thing that the translator did.
#[derive(Clone, Debug)]
pub struct Event {
    /// What it was.
    pub kind: EventKind,
    /// The source that it concerns.
    pub span: Span,
    /// The code of that source. It ends with the last instruction made so far.
    pub code: Range<usize>,
}

/// A kind of [`Event`]. A `rule` is the production whose semantic rule was applied.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum EventKind {
    /// A variable got its offset.
    Declared(VariableId),
    /// A field got its offset in its record.
    Field(Field),
    /// The translation of a function's body begins.
    Entered(FunctionId),
    /// An expression got its type and address.
    Value { rule: &'static str, ty: TypeId, address: Operand },
    /// A part of an array or record got its type, and the address that holds its offset.
    Part { rule: &'static str, ty: TypeId, offset: Operand },
    /// A conversion was inserted.
    Converted { how: Conversion, from: TypeId, to: TypeId, value: Operand, result: Operand },
    /// A condition became jumps.
    Condition { rule: &'static str, on_true: JumpList, on_false: JumpList },
    /// A statement was finished, but for the jumps to whatever follows it.
    Statement { rule: &'static str, next: JumpList },
    /// Some jumps got their target.
    Patched(JumpList),
}

/// Why a conversion was inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// `widen` was called.
    Widening,
    /// A value was assigned to a narrower type.
    Narrowing,
    /// The program asked for it.
    Cast,
}
