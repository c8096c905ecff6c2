//! Says what an instruction's argument stands for: the text that `dis` shows in brackets.

use std::borrow::Cow;
use std::fmt::Write;

use sapwood_source::grow_stack;

use crate::State;
use crate::ir::operand::{
    Binary, COMPARE_TO_BOOL, Common, Comparison, Convert, FunctionAttribute, IN_PLACE, Intrinsic1, Intrinsic2, Special,
};
use crate::ir::{Op, Operand};
use crate::object::{Code, Const, Name, Object, Pool};

/// What the arguments of one code object index.
pub(super) struct Tables<'a> {
    pool: &'a Pool,
    filename: &'a str,
    consts: &'a [Const],
    names: Cow<'a, [Const]>,
    locals: Cow<'a, [Const]>,
    cells: Cow<'a, [Const]>,
}

impl<'a> Tables<'a> {
    pub fn of_code(pool: &'a Pool, code: &Code, filename: &'a str) -> Self {
        let (consts, names, variables) =
            (pool.members(code.consts), pool.members(code.names), pool.members(code.variables));
        Self { pool, filename, consts, names: names.into(), locals: variables.into(), cells: variables.into() }
    }

    pub fn of_state(&State { unit, output, pool, .. }: &State<'a>, filename: &'a str) -> Self {
        let joined = |tables: &[&[Name]]| tables.concat().into_iter().map(Const::from).collect::<Cow<'_, [Const]>>();
        let (locals, cells) = match &output.variables[..] {
            [] => (joined(&[&unit.locals]), joined(&[&unit.cells, &unit.frees])),
            slots => (joined(&[slots]), joined(&[slots])),
        };
        let consts = if output.consts.is_empty() { &unit.consts[..] } else { &output.consts };
        Self { pool, filename, consts, names: joined(&[&unit.names]), locals, cells }
    }

    /// Appends the meaning of `arg`, if it has one to show. Targets are left to the caller.
    pub fn describe(&self, op: Op, arg: u32, out: &mut String) {
        let name = |table: &[Const], index: u32| String::from_utf8_lossy(self.pool.data(table[index as usize]));
        let if_odd = |text| if arg & 1 == 0 { "" } else { text };
        match (op, op.operand()) {
            (_, Operand::Const) => write_constant(self.pool, self.consts[arg as usize], self.filename, out),
            (Op::LoadGlobal, _) => out.extend([&name(&self.names, arg >> 1), if_odd(" + NULL")]),
            (Op::LoadAttr, _) => out.extend([&name(&self.names, arg >> 1), if_odd(" + NULL|self")]),
            (Op::LoadSuperAttr, _) => out.extend([&name(&self.names, arg >> 2), if_odd(" + NULL|self")]),
            (_, Operand::Name) => out.push_str(&name(&self.names, arg)),
            (_, Operand::Local) => out.push_str(&name(&self.locals, arg)),
            (_, Operand::Locals) => out.extend([&name(&self.locals, arg >> 4), ", ", &name(&self.locals, arg & 15)]),
            (_, Operand::Cell) => out.push_str(&name(&self.cells, arg)),
            (Op::CompareOp, _) if arg & COMPARE_TO_BOOL != 0 => out.extend(["bool(", choice(op, arg), ")"]),
            (Op::BinaryOp, _) if Binary::from_arg(arg).is_none() => out.extend([choice(op, arg - IN_PLACE), "="]),
            _ => out.push_str(choice(op, arg)),
        }
    }
}

/// The name of the choice that `arg` makes, or nothing.
pub(super) fn choice(op: Op, arg: u32) -> &'static str {
    let text = match op {
        Op::BinaryOp => Binary::from_arg(arg).map(Binary::text),
        Op::CompareOp => Comparison::from_arg(arg >> 5).map(Comparison::text),
        Op::CallIntrinsic1 => Intrinsic1::from_arg(arg).map(Intrinsic1::text),
        Op::CallIntrinsic2 => Intrinsic2::from_arg(arg).map(Intrinsic2::text),
        Op::ConvertValue => Convert::from_arg(arg).map(Convert::text),
        Op::LoadCommonConstant => Common::from_arg(arg).map(Common::text),
        Op::LoadSpecial => Special::from_arg(arg).map(Special::text),
        Op::SetFunctionAttribute => FunctionAttribute::from_arg(arg).map(FunctionAttribute::text),
        Op::IsOp => Some(if arg == 0 { "is" } else { "is not" }),
        Op::ContainsOp => Some(if arg == 0 { "in" } else { "not in" }),
        _ => None,
    };
    text.unwrap_or("")
}

/// Appends the `repr` of a constant. That of a code object has no address.
pub(super) fn write_constant(pool: &Pool, id: Const, filename: &str, out: &mut String) {
    let object = pool.get(id);
    let repr = match (object, object.scalar()) {
        (Object::Code(code), _) => {
            let _ =
                write!(out, "<code object {}, file \"{filename}\", line {}>", pool.text(code.name), code.first_line);
            return;
        }
        (_, Some(value)) => value.repr().ok(),
        (_, None) => pool.to_value(id).and_then(|value| value.as_ref().repr().ok()),
    };
    match (repr, object) {
        (Some(repr), _) => out.push_str(&repr),
        // CPython refuses to write an integer of over 4,300 digits in decimal.
        (None, Object::BigInt(value)) => out.push_str(&format!("{value:#x}")),
        (None, _) => {
            for (index, &member) in pool.members(id).iter().enumerate() {
                out.push_str(if index == 0 { "(" } else { ", " });
                grow_stack(|| write_constant(pool, member, filename, out));
            }
            out.push(')');
        }
    }
}
