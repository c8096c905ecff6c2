//! Decides the tests whose operand is a constant, as in `while True:` and `if x is None:`, and loads the integers
//! from 0 to 255 without the table of constants.

use std::hint::select_unpredictable;

use super::Work;
use super::fold::small_int;
use super::graph::{Cursor, Graph, Has};
use crate::ir::{Instr, Op, Table};
use crate::object::{Const, Pool};

pub(super) fn run(graph: &mut Graph, work: &mut Work<'_>) {
    let (consts, pool) = (&mut work.unit.consts, &*work.pool);
    let mut blocks = Cursor::new();
    while let Some(id) = blocks.next(graph) {
        if graph[id].has.any(Has::CONST) & graph[id].has.any(Has::TEST) {
            let (code, mut decided) = (graph.code_mut(id), false);
            for at in 1..code.len() {
                if (code[at - 1].op == Op::LoadConst) & Has::of_op(code[at].op).any(Has::TEST) {
                    decide(&mut code[at - 1..], consts, pool);
                    decided = true;
                }
            }
            if decided {
                graph[id].has |= Has::NOP;
            }
        }
    }

    // Loads come at random, so choosing without a branch is quicker than skipping the other instructions.
    const NOT_SMALL: u32 = u32::MAX;
    let small = &mut work.scratch.indices;
    small.clear();
    small.extend(consts.iter().map(|&constant| small_int(pool, constant).unwrap_or(NOT_SMALL)));
    if small.iter().any(|&value| value != NOT_SMALL) {
        for instr in &mut graph.instrs {
            let is_load = instr.op == Op::LoadConst;
            let value = small[select_unpredictable(is_load, instr.arg as usize, 0)];
            let is_small = is_load & (value != NOT_SMALL);
            instr.set(
                select_unpredictable(is_small, Op::LoadSmallInt, instr.op),
                select_unpredictable(is_small, value, instr.arg),
            );
        }
    }
}

/// `code` starts with a `LOAD_CONST`.
fn decide(code: &mut [Instr], consts: &mut Table<Const>, pool: &Pool) {
    let constant = consts[code[0].arg as usize];
    // A copy of the constant is as good as the constant, though CPython overlooks that for small integers.
    let copies = code[1..].iter().take_while(|instr| (instr.op, instr.arg) == (Op::Copy, 1)).count();
    if copies == 0 || small_int(pool, constant).is_none() {
        decide_one(&mut code[copies..], constant, consts, pool);
    }
}

/// `code` starts with an instruction that pushes `constant`.
fn decide_one(code: &mut [Instr], constant: Const, consts: &mut Table<Const>, pool: &Pool) {
    let [load, user, rest @ ..] = code else { return };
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
        _ => {}
    }
}
