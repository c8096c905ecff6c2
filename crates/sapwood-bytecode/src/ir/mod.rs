//! What code generation writes and the flow graph reads: instructions, labels, and one [`Unit`] for each code object.

mod opcode;
pub mod operand;
mod sequence;
mod unit;

pub use opcode::{CACHE_TAG, MAGIC_NUMBER, Op, Operand, PYTHON_VERSION, STACK_USE_GUIDELINE};
pub use sequence::{Instr, Label, Loc, Sequence};
pub use unit::{Table, Unit};
