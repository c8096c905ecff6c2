//! Improves neighbouring instructions, and [folds](super::fold) those whose operands are all constants.
//!
//! The two go together in one sweep since each makes work for the other: `not not 1`, `for x in [1, 2]`.

use super::Work;
use super::fold::Folder;
use super::graph::{Cursor, Graph, Has};
use crate::ir::operand::{COMPARE_TO_BOOL, Intrinsic1};
use crate::ir::{Instr, Op};

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let Work { unit, pool, observer, scratch, .. } = work;
    let mut folder =
        Folder { consts: &mut unit.consts, pool, observer: observer.as_deref_mut(), scratch: &mut scratch.fold };
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        let code = graph.code_mut(id);
        let mut gained = Has::default();
        folder.start_block();
        let mut before = Op::Nop;
        for at in 0..code.len() {
            let (op, after) = (code[at].op, code.get(at + 1).map_or(Op::Nop, |next| next.op));
            if ROLES[op as usize].needs & (ROLES[before as usize].as_before | ROLES[after as usize].as_after) != 0 {
                gained |= match improve_pair(&mut code[at..]) {
                    Some(gained) => gained,
                    None if !folder.fold(code, at) => Has::default(),
                    // The items of a list or set are loaded where the last of them was erased, line and all.
                    None if matches!(code[at].op, Op::ListExtend | Op::SetUpdate) => Has::NOP | Has::NO_LINE,
                    None => Has::NOP | Has::CONST,
                };
            }
            before = code[at].op;
        }
        graph[id].has |= gained;
    }
}

/// The kinds of pattern that an operation can take part in, a bit for each. Most instructions are in none with their
/// neighbours, and one test passes them by.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Role {
    needs: u8,
    as_before: u8,
    as_after: u8,
}

const ROLES: &[Role; 256] = &{
    use Op::*;
    // What may be before it, the operation in hand, and what may be after it. Either neighbour will do.
    let patterns: [(&[Op], &[Op], &[Op]); 5] = [
        (&[LoadConst, LoadSmallInt, Nop], &[BinaryOp, UnaryInvert, UnaryNegative, UnaryNot], &[]),
        (&[], &[LoadGlobal], &[PushNull]),
        (&[], &[StoreFast], &[StoreFast]),
        (&[], &[CompareOp, ContainsOp, IsOp, ToBool, UnaryNot], &[ToBool, UnaryNot]),
        (&[], &[BuildList, BuildSet, BuildTuple, CallIntrinsic1, Swap], &[]),
    ];
    const ALWAYS: u8 = 1 << 4;
    let mut roles = [Role { needs: 0, as_before: ALWAYS, as_after: 0 }; 256];
    let mut kind = 0;
    while kind < patterns.len() {
        let (before, own, after) = (Op::set(patterns[kind].0), Op::set(patterns[kind].1), Op::set(patterns[kind].2));
        let mut number = 0;
        while number < 256 {
            roles[number].as_before |= (before[number] as u8) << kind;
            roles[number].needs |= (own[number] as u8) << kind;
            roles[number].as_after |= (after[number] as u8) << kind;
            number += 1;
        }
        kind += 1;
    }
    roles
};

/// Improves the first two instructions of `code`, if they make a known pair. Returns what the block may now have.
#[inline(always)]
fn improve_pair(code: &mut [Instr]) -> Option<Has> {
    if (code[0].op, code[0].arg) == (Op::Swap, 1) {
        code[0].erase();
        return Some(Has::NOP);
    }
    let [first, second, ..] = code else { return None };
    match (first.op, second.op) {
        // f(): the global can push the empty `self` too.
        (Op::LoadGlobal, Op::PushNull) if first.arg & 1 == 0 => {
            first.arg |= 1;
            second.erase();
            return Some(Has::NOP);
        }
        // _, _ = pair
        (Op::StoreFast, Op::StoreFast) if first.arg == second.arg && first.loc.line == second.loc.line => {
            first.set(Op::PopTop, 0);
            return Some(Has::POP);
        }
        // a, b = b, a
        (Op::BuildTuple, Op::UnpackSequence) if first.arg == second.arg && matches!(first.arg, 2 | 3) => {
            first.erase();
            second.op = Op::Swap;
            return Some(Has::NOP | Has::SWAP);
        }
        (Op::BuildTuple, Op::UnpackSequence) if (first.arg, second.arg) == (1, 1) => second.erase(),
        (Op::UnaryNot, Op::UnaryNot) => second.erase(),
        (Op::CompareOp, Op::ToBool) => second.set(Op::CompareOp, first.arg | COMPARE_TO_BOOL),
        // These give a `bool` already.
        (Op::ContainsOp | Op::IsOp | Op::ToBool | Op::UnaryNot, Op::ToBool) => second.set(first.op, first.arg),
        (Op::ContainsOp | Op::IsOp, Op::UnaryNot) => second.set(first.op, first.arg ^ 1),
        // for x in (*a, *b): the list will do.
        (Op::CallIntrinsic1, Op::GetIter) if first.arg == Intrinsic1::ListToTuple as u32 => {}
        _ => return None,
    }
    first.erase();
    Some(Has::NOP)
}
