//! Decides the tests whose operand is a constant, as in `while True:` and `if x is None:`, and loads the integers
//! from 0 to 255 without the table of constants.

use super::Work;
use super::fold::small_int;
use super::graph::{Cursor, Graph, Has};
use crate::ir::{Instr, Op, Table};
use crate::object::{Const, Pool};

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        if graph[id].has.any(Has::CONST) && decide(graph.code_mut(id), &mut work.unit.consts, work.pool) {
            graph[id].has |= Has::NOP;
        }
    }
}

/// Returns whether it may have erased an instruction.
fn decide(code: &mut [Instr], consts: &mut Table<Const>, pool: &Pool) -> bool {
    let mut erased = false;
    let mut at = 0;
    while let Some(distance) = code[at..].iter().position(|instr| instr.op == Op::LoadConst) {
        at += distance;
        let load = &mut code[at];
        let constant = consts[load.arg as usize];
        let small = small_int(pool, constant);
        if let Some(value) = small {
            load.set(Op::LoadSmallInt, value);
        }
        erased |= decide_one(&mut code[at..], constant, consts, pool);
        at += 1;
        // A copy of the constant is as good as the constant, though CPython overlooks that for small integers.
        while small.is_none() && code.get(at).is_some_and(|next| (next.op, next.arg) == (Op::Copy, 1)) {
            erased |= decide_one(&mut code[at..], constant, consts, pool);
            at += 1;
        }
    }
    erased
}

/// `code` starts with an instruction that pushes `constant`.
#[inline(always)]
fn decide_one(code: &mut [Instr], constant: Const, consts: &mut Table<Const>, pool: &Pool) -> bool {
    let [load, user, rest @ ..] = code else { return false };
    match user.op {
        Op::PopJumpIfFalse | Op::PopJumpIfTrue | Op::JumpIfFalse | Op::JumpIfTrue => {
            if matches!(user.op, Op::PopJumpIfFalse | Op::PopJumpIfTrue) {
                load.erase();
            }
            if pool.get(constant).is_true() == matches!(user.op, Op::PopJumpIfTrue | Op::JumpIfTrue) {
                user.op = Op::Jump;
            } else {
                user.erase();
            }
        }
        Op::ToBool => {
            load.erase();
            user.set(Op::LoadConst, consts.add(Const::bool(pool.get(constant).is_true())));
        }
        // if x is None:
        Op::IsOp if constant == Const::NONE => {
            let rest = match rest {
                [to_bool, rest @ ..] if to_bool.op == Op::ToBool => {
                    to_bool.erase();
                    rest
                }
                rest => rest,
            };
            if let Some(jump) =
                rest.first_mut().filter(|jump| matches!(jump.op, Op::PopJumpIfFalse | Op::PopJumpIfTrue))
            {
                let jumps_if_none = (user.arg == 0) == (jump.op == Op::PopJumpIfTrue);
                jump.op = if jumps_if_none { Op::PopJumpIfNone } else { Op::PopJumpIfNotNone };
                load.erase();
                user.erase();
            }
        }
        _ => return false,
    }
    true
}
