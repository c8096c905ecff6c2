//! Reads the bytes of a code object back into instructions.

use crate::assemble::line_table;
use crate::ir::{Loc, Op};
use crate::object::{Code, Pool};

/// An assembled instruction. Offsets count two-byte units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decoded {
    pub offset: u32,
    pub op: Op,
    /// With the bytes of any `EXTENDED_ARG`s before it.
    pub arg: u32,
    pub loc: Loc,
}

impl Decoded {
    /// The offset that a jump names.
    pub fn target(&self) -> Option<u32> {
        let end = self.offset + 1 + self.op.caches();
        match self.op {
            Op::JumpBackward | Op::JumpBackwardNoInterrupt | Op::EndAsyncFor => Some(end - self.arg),
            op => op.is_jump().then(|| end + self.arg),
        }
    }
}

pub(super) fn decode(pool: &Pool, code: &Code) -> Vec<Decoded> {
    let (units, _) = pool.data(code.bytecode).as_chunks::<2>();
    let mut units = (0..).zip(units).zip(line_table::read(pool.data(code.line_table), code.first_line));
    let (mut instrs, mut high_bytes) = (Vec::new(), 0);
    while let Some(((offset, &[number, low_byte]), loc)) = units.next() {
        let op = Op::from_number(number).expect("the assembler writes known operations");
        let arg = high_bytes | u32::from(low_byte);
        high_bytes = if op == Op::ExtendedArg { arg << 8 } else { 0 };
        instrs.push(Decoded { offset, op, arg, loc });
        units.by_ref().take(op.caches() as usize).for_each(drop);
    }
    instrs
}
