//! What to say, and to ask, about an instruction that has run.

use sapwood_bytecode::dis::Row;
use sapwood_bytecode::ir::Op;
use sapwood_bytecode::ir::operand::Intrinsic1;
use sapwood_syntax::Precedence;
use sapwood_value::{BinaryOp, Value, binary};

use super::super::{excerpt, mention};
use super::heap::{Object, Ref};
use super::machine::{Machine, Next, arithmetic, comparison};
use crate::messages::evaluation as say;
use crate::steps::Script;

/// The top of the stack just before an instruction, which may change what it works on.
pub(super) struct Before {
    /// Deepest first.
    operands: Vec<Ref>,
    shown: Vec<String>,
    /// The instruction as Python over its operands, if it is an operator.
    expression: Option<String>,
}

pub(super) struct Told {
    pub(super) text: String,
    /// The value of the expression that the instruction belongs to, if it is now known.
    pub(super) value: Option<String>,
}

impl Before {
    pub(super) fn of(Machine { heap, stack, .. }: &Machine<'_>, row: &Row) -> Self {
        let (op, arg) = (row.op, row.arg.unwrap_or(0));
        let operands = stack[stack.len().saturating_sub(op.pops(arg).min(4) as usize)..].to_vec();
        let atom = |operand| heap.operand(operand, Precedence::Atom);
        let infix = |left, symbol: &str, right, (on_left, on_right)| {
            Some(format!("{} {symbol} {}", heap.operand(left, on_left), heap.operand(right, on_right)))
        };
        let expression = match (op, &operands[..]) {
            (Op::BinaryOp, &[left, right]) => match arithmetic(arg) {
                Some((op, _)) => infix(left, op.symbol(), right, op.operands()),
                None => Some(format!("{}[{}]", atom(left), heap.index(right))),
            },
            (Op::CompareOp | Op::IsOp | Op::ContainsOp, &[left, right]) => {
                infix(left, comparison(op, arg).symbol(), right, (Precedence::BitOr, Precedence::BitOr))
            }
            (Op::BinarySlice, &[container, start, stop]) => {
                Some(format!("{}[{}:{}]", atom(container), atom(start), atom(stop)))
            }
            (Op::UnaryNegative, &[operand]) => Some(format!("-{}", atom(operand))),
            (Op::UnaryInvert, &[operand]) => Some(format!("~{}", atom(operand))),
            (Op::UnaryNot, &[operand]) => Some(format!("not {}", atom(operand))),
            (Op::CallIntrinsic1, &[operand]) if arg == Intrinsic1::UnaryPositive as u32 => {
                Some(format!("+{}", atom(operand)))
            }
            _ => None,
        };
        Self { shown: operands.iter().map(|&operand| heap.show(operand)).collect(), operands, expression }
    }

    /// Also gives the step its quiz.
    pub(super) fn tell(&self, script: &mut Script, machine: &Machine<'_>, row: &Row, next: Next) -> Told {
        let (lang, heap, name) = (script.lang, &machine.heap, excerpt(&row.detail));
        let top = machine.stack.last().map_or_else(String::new, |&top| heap.show(top));
        let is_formula = machine.stack.last().is_some_and(|&top| matches!(heap.get(top), Object::Formula(..)));
        let popped = self.shown.last().map_or("", String::as_str);
        let plain = |text| Told { text, value: None };
        let rising = |text| Told { text, value: Some(top.clone()) };

        if let Some(expression) = &self.expression {
            if is_formula {
                return rising(say::stays_formula(lang, &top));
            }
            // xs += [1]
            if row.op == Op::BinaryOp && machine.peek(1) == self.operands[0] && row.detail.ends_with('=') {
                return rising(say::changed(lang, &self.shown[0], &top));
            }
            script.ask(say::what_does_it_give(lang, expression), &top, self.wrong_results(machine));
            return rising(say::computed(lang, expression, &top));
        }
        match row.op {
            Op::LoadConst | Op::LoadSmallInt => rising(say::pushed_constant(lang, &top)),
            Op::LoadName | Op::LoadGlobal if is_formula && top == name => rising(say::pushed_name(lang, name)),
            Op::LoadName | Op::LoadGlobal | Op::LoadFast | Op::LoadFastBorrow | Op::LoadFastCheck => {
                rising(say::pushed_variable(lang, name, &top))
            }
            Op::StoreFast if popped == "NULL" => plain(say::comprehension_ends(lang, name)),
            Op::StoreName | Op::StoreGlobal | Op::StoreFast => {
                Told { text: say::stored(lang, popped, name), value: Some(popped.into()) }
            }
            Op::LoadFastAndClear => plain(say::comprehension_starts(lang, name)),
            Op::StoreFastLoadFast
            | Op::StoreFastStoreFast
            | Op::LoadFastLoadFast
            | Op::LoadFastBorrowLoadFastBorrow => plain(say::two_variables(lang, mention(row))),
            Op::DeleteName | Op::DeleteGlobal => plain(say::deleted(lang, name)),
            Op::StoreSubscr | Op::StoreSlice => plain(say::changed(lang, &self.shown[1], heap.show(self.operands[1]))),
            Op::DeleteSubscr => plain(say::changed(lang, &self.shown[0], heap.show(self.operands[0]))),
            Op::BuildList | Op::BuildSet | Op::BuildMap | Op::BuildTuple if self.operands.is_empty() => {
                rising(say::built_empty(lang, &top))
            }
            Op::BuildList | Op::BuildSet | Op::BuildMap | Op::BuildTuple | Op::BuildSlice | Op::BuildString => {
                rising(say::built(lang, &top))
            }
            Op::ListAppend | Op::ListExtend | Op::SetAdd | Op::SetUpdate | Op::MapAdd | Op::DictUpdate => {
                let container = heap.show(machine.peek(row.arg.unwrap_or(1) as usize));
                let is_whole = matches!(row.op, Op::ListExtend | Op::SetUpdate | Op::DictUpdate);
                Told { text: say::added(lang, popped, &container), value: is_whole.then_some(container) }
            }
            Op::UnpackSequence | Op::UnpackEx => plain(say::unpacked(lang, popped)),
            Op::ToBool => {
                script.ask(say::what_does_it_give(lang, format!("bool({popped})")), &top, ["True", "False"]);
                plain(say::truth(lang, popped, &top))
            }
            Op::PopJumpIfFalse | Op::PopJumpIfTrue | Op::PopJumpIfNone | Op::PopJumpIfNotNone => {
                let (yes, no) = (say::it_jumps(lang), say::it_goes_on(lang));
                script.ask(
                    say::does_it_jump(lang, row.op.name(), popped),
                    if next == Next::Target { &yes } else { &no },
                    [&yes, &no],
                );
                plain(if next == Next::Target { say::jumps(lang, popped) } else { say::goes_on(lang, popped) })
            }
            Op::JumpBackward => plain(say::jumps_back(lang)),
            Op::JumpForward | Op::JumpBackwardNoInterrupt => plain(say::jumps_on(lang)),
            Op::Call => plain(say::ranged(lang, &top)),
            Op::GetIter => plain(say::iterates(lang, popped)),
            Op::ForIter if next == Next::Target => plain(say::exhausted(lang)),
            Op::ForIter => plain(say::next_item(lang, &top)),
            Op::PopTop | Op::PopIter => plain(say::dropped(lang, popped)),
            Op::Copy => plain(say::copied(lang, &top)),
            Op::Swap => plain(say::swapped(lang, popped, &top)),
            Op::PushNull => plain(say::pushed_null(lang)),
            Op::MakeFunction | Op::SetFunctionAttribute => rising(say::made_function(lang, &top)),
            Op::CallIntrinsic1 if row.arg == Some(Intrinsic1::Print as u32) => plain(say::shown(lang, popped)),
            _ if popped == top => rising(say::unconverted(lang, popped)),
            _ => rising(say::converted(lang, popped, &top)),
        }
    }

    /// What a learner might answer instead: the results of other operators, and the operands themselves.
    fn wrong_results(&self, Machine { heap, stack, .. }: &Machine<'_>) -> Vec<String> {
        if matches!(stack.last().map(|&top| heap.shell(top)), Some(Ok(Value::Bool(_)))) {
            return vec!["True".into(), "False".into()];
        }
        let number =
            |&operand: &Ref| heap.shell(operand).ok().filter(|shell| matches!(shell, Value::Int(_) | Value::Float(_)));
        let mut results = Vec::new();
        if let [Some(left), Some(right)] = self.operands.iter().map(number).collect::<Vec<_>>()[..] {
            let others = [BinaryOp::Add, BinaryOp::Mult, BinaryOp::Sub, BinaryOp::FloorDiv].into_iter();
            results
                .extend(others.filter_map(|op| binary(op, left.as_ref(), right.as_ref()).ok()?.as_ref().repr().ok()));
        }
        results.extend(self.shown.iter().cloned().chain(["None".into()]));
        results
    }
}
