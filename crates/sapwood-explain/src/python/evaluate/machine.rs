//! Runs the instructions of a module, as far as they only compute.

use sapwood_bytecode::ir::Op;
use sapwood_bytecode::ir::operand::{Binary, Common, Comparison, Convert, IN_PLACE, Intrinsic1};
use sapwood_bytecode::object::{Code, Object as Constant, Pool};
use sapwood_syntax::Precedence;
use sapwood_syntax::tree::{Operator, UnaryOp};
use sapwood_value::{BinaryOp, CompareOp, Error, ErrorKind, Value, ValueRef, dict_of, iterate, set_of};

use super::heap::{Heap, Iteration, Object, Ref};
use super::{Halt, Run};

/// Where to go after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    Following,
    Target,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variable {
    /// It may have a value that we were not told.
    Unknown,
    Unbound,
    Bound(Ref),
}

/// What the panel of variables must catch up with.
#[derive(Debug, Default)]
pub(super) struct Dirt {
    pub(super) variables: Vec<usize>,
    /// A container changed, which any variable may hold.
    pub(super) everything: bool,
}

pub(super) struct Machine<'m> {
    pool: &'m Pool,
    code: &'m Code,
    pub(super) heap: Heap,
    pub(super) stack: Vec<Ref>,
    /// The module's names, then the variables of its comprehensions.
    pub(super) variables: Vec<(&'m str, Variable)>,
    pub(super) dirt: Dirt,
    /// What was last returned, or shown as the prompt would.
    pub(super) last_value: Option<Ref>,
    first_local: usize,
    constants: Vec<Option<Ref>>,
    null: Ref,
}

impl<'m> Machine<'m> {
    pub(super) fn new(pool: &'m Pool, code: &'m Code) -> Self {
        let named = |table, start| {
            pool.members(table).iter().map(move |&name| (str::from_utf8(pool.data(name)).unwrap_or_default(), start))
        };
        let mut heap = Heap::default();
        Self {
            pool,
            code,
            null: heap.add(Object::Opaque("NULL".into())),
            heap,
            stack: Vec::new(),
            variables: named(code.names, Variable::Unknown).chain(named(code.variables, Variable::Unbound)).collect(),
            dirt: Dirt { variables: Vec::new(), everything: true },
            last_value: None,
            first_local: pool.members(code.names).len(),
            constants: vec![None; pool.members(code.consts).len()],
        }
    }

    /// Gives a name its first value, if the module uses it.
    pub(super) fn bind(&mut self, name: &str, value: ValueRef<'_>) -> Run<()> {
        if let Some(at) = self.variables[..self.first_local].iter().position(|&(known, _)| known == name) {
            self.variables[at].1 = Variable::Bound(self.heap.add_value(value)?);
        }
        Ok(())
    }

    pub(super) fn execute(&mut self, op: Op, arg: u32) -> Run<Next> {
        let jump_if = |taken: bool| Ok(if taken { Next::Target } else { Next::Following });
        match op {
            Op::JumpForward | Op::JumpBackward | Op::JumpBackwardNoInterrupt => Ok(Next::Target),
            Op::PopJumpIfTrue | Op::PopJumpIfFalse => {
                let test = self.pop();
                jump_if(self.heap.is_true(test)? == (op == Op::PopJumpIfTrue))
            }
            Op::PopJumpIfNone | Op::PopJumpIfNotNone => {
                let test = self.pop();
                jump_if(matches!(self.heap.shell(test)?, Value::None) == (op == Op::PopJumpIfNone))
            }
            Op::ForIter => {
                let item = self.next_item(self.peek(1))?;
                self.stack.extend(item);
                jump_if(item.is_none())
            }
            Op::ReturnValue => Ok(Next::End),
            _ => self.act(op, arg as usize).map(|()| Next::Following),
        }
    }

    /// `range(...)`, the one call that is followed, and only as what a loop runs over.
    pub(super) fn call_range(&mut self, count: usize) -> Run<Next> {
        if !(1..=3).contains(&count)
            || !matches!(self.heap.get(self.peek(count + 2)), Object::Formula(name, _) if name == "range")
        {
            return Err(Halt::Call);
        }
        let number = |&argument: &Ref| self.heap.shell(argument)?.as_ref().as_i64().map(i128::from).ok_or(Halt::Call);
        let (next, stop, step) =
            match self.stack[self.stack.len() - count..].iter().map(number).collect::<Run<Vec<_>>>()?[..] {
                [stop] => (0, stop, 1),
                [start, stop] => (start, stop, 1),
                [start, stop, step] if step != 0 => (start, stop, step),
                _ => return Err(raised(ErrorKind::ValueError, "range() arg 3 must not be zero".into())),
            };
        self.pop_many(count + 2);
        self.stack.push(self.heap.add(Object::Iterator(Iteration::Range { next, stop, step })));
        Ok(Next::Following)
    }

    /// An instruction that leaves no one new value on the stack.
    fn act(&mut self, op: Op, arg: usize) -> Run<()> {
        let (local, high, low) = (self.first_local + arg, self.first_local + (arg >> 4), self.first_local + (arg & 15));
        match op {
            _ if is_silent(op) => {}
            Op::PopTop | Op::PopIter => drop(self.pop()),
            Op::Swap => {
                let len = self.stack.len();
                self.stack.swap(len - 1, len - arg);
            }
            Op::LoadName => self.load(arg)?,
            Op::LoadGlobal if arg & 1 == 0 => self.load(arg >> 1)?,
            Op::LoadFast | Op::LoadFastBorrow | Op::LoadFastCheck => self.load(local)?,
            Op::LoadFastLoadFast | Op::LoadFastBorrowLoadFastBorrow => self.load(high).and_then(|()| self.load(low))?,
            Op::LoadFastAndClear => {
                self.stack.push(if let Variable::Bound(value) = self.variables[local].1 { value } else { self.null });
                self.assign(local, Variable::Unbound);
            }
            Op::StoreName | Op::StoreGlobal => self.store(arg),
            Op::StoreFast => self.store(local),
            Op::StoreFastStoreFast => [high, low].into_iter().for_each(|at| self.store(at)),
            Op::StoreFastLoadFast => {
                self.store(high);
                self.load(low)?;
            }
            Op::DeleteName | Op::DeleteGlobal => {
                self.load(arg)?;
                self.pop();
                self.assign(arg, Variable::Unbound);
            }
            Op::UnpackSequence => self.unpack(arg, None)?,
            Op::UnpackEx => self.unpack(arg & 0xFF, Some(arg >> 8))?,
            Op::StoreSubscr
            | Op::StoreSlice
            | Op::DeleteSubscr
            | Op::ListAppend
            | Op::ListExtend
            | Op::SetAdd
            | Op::SetUpdate
            | Op::MapAdd
            | Op::DictUpdate => {
                self.dirt.everything = true;
                self.change_container(op, arg)?;
            }
            _ => {
                let value = self.compute(op, arg)?;
                self.stack.push(value);
            }
        }
        Ok(())
    }

    /// An instruction that pops its operands and has one result.
    fn compute(&mut self, op: Op, arg: usize) -> Run<Ref> {
        match op {
            Op::Copy => return Ok(self.peek(arg)),
            Op::Call | Op::CallKw | Op::CallFunctionEx => return Err(Halt::Call),
            Op::ImportName => return Err(Halt::Import),
            _ => {}
        }
        let operands = self.pop_many((op.pops(arg as u32) as usize).min(self.stack.len()));
        let (heap, members) = (&mut self.heap, || operands.iter().map(|item| item.member()).collect());
        match (op, &operands[..]) {
            (Op::LoadConst, _) => self.constant(arg),
            (Op::LoadSmallInt, _) => heap.add_shell(Value::Int(arg as i64)),
            (Op::LoadCommonConstant, _) if arg == Common::AssertionError as usize => Err(Halt::Assertion),
            (Op::PushNull, _) => Ok(self.null),
            (Op::MakeFunction, &[code]) => {
                Ok(heap.add(Object::Opaque(heap.show(code).replacen("code", "function", 1))))
            }
            (Op::SetFunctionAttribute, &[_, function]) => Ok(function),
            (Op::UnaryNegative, &[operand]) => heap.unary(UnaryOp::USub, operand),
            (Op::UnaryInvert, &[operand]) => heap.unary(UnaryOp::Invert, operand),
            (Op::UnaryNot, &[operand]) => heap.unary(UnaryOp::Not, operand),
            (Op::ToBool, &[operand]) => heap.truth(operand),
            (Op::BinaryOp, &[left, right]) => match arithmetic(arg as u32) {
                Some((op, in_place)) => {
                    self.dirt.everything |=
                        in_place && matches!(heap.shell(left), Ok(Value::List(_) | Value::Set(_) | Value::Dict(_)));
                    heap.binary(op, in_place, left, right)
                }
                None => heap.subscript(left, right),
            },
            (Op::CompareOp | Op::IsOp | Op::ContainsOp, &[left, right]) => {
                heap.compare(comparison(op, arg as u32), left, right)
            }
            (Op::BinarySlice, &[container, start, stop]) => {
                heap.slice(&[start, stop]).and_then(|key| heap.subscript(container, key))
            }
            (Op::BuildSlice, parts) => heap.slice(parts),
            (Op::BuildTuple, _) => heap.add_shell(Value::Tuple(members())),
            (Op::BuildList, _) => heap.add_shell(Value::List(members())),
            (Op::BuildSet, items) => {
                let items = items.iter().map(|&item| heap.key(item)).collect::<Run<Vec<_>>>()?;
                heap.add_shell(Value::Set(set_of(items)?))
            }
            (Op::BuildMap, items) => {
                let items =
                    items.chunks(2).map(|pair| Ok((heap.key(pair[0])?, pair[1].member()))).collect::<Run<Vec<_>>>()?;
                heap.add_shell(Value::Dict(dict_of(items)?))
            }
            (Op::BuildString, &[first, ref rest @ ..]) => {
                rest.iter().try_fold(first, |text, &part| heap.binary(Operator::Add, false, text, part))
            }
            (Op::ConvertValue, &[value]) if arg == Convert::Repr as usize => {
                heap.text(value, |value, out| value.write_repr(out))
            }
            (Op::ConvertValue, &[value]) if arg == Convert::Ascii as usize => {
                heap.text(value, |value, out| value.write_ascii(out))
            }
            (Op::ConvertValue | Op::FormatSimple, &[value]) => heap.text(value, |value, out| value.write_str(out)),
            (Op::GetIter, &[iterable]) => self.iterator(iterable),
            (Op::CallIntrinsic1, &[operand]) => match Intrinsic1::from_arg(arg as u32) {
                Some(Intrinsic1::UnaryPositive) => heap.unary(UnaryOp::UAdd, operand),
                Some(Intrinsic1::ListToTuple) => {
                    let members = heap.items(operand)?.into_iter().map(Ref::member).collect();
                    heap.add_shell(Value::Tuple(members))
                }
                Some(Intrinsic1::Print) => {
                    self.last_value = Some(operand);
                    heap.add_shell(Value::None)
                }
                _ => Err(Halt::Unsupported),
            },
            _ => Err(Halt::Unsupported),
        }
    }

    fn change_container(&mut self, op: Op, depth: usize) -> Run<()> {
        let count = match op {
            Op::StoreSlice => 4,
            Op::StoreSubscr => 3,
            Op::DeleteSubscr | Op::MapAdd => 2,
            _ => 1,
        };
        let operands = self.pop_many(count);
        match (op, &operands[..]) {
            (Op::StoreSubscr, &[item, container, key]) => self.heap.set_item(container, key, item),
            (Op::StoreSlice, &[item, container, start, stop]) => {
                self.heap.slice(&[start, stop]).and_then(|key| self.heap.set_item(container, key, item))
            }
            (Op::DeleteSubscr, &[container, key]) => self.heap.delete_item(container, key),
            (Op::MapAdd, &[key, item]) => self.heap.set_item(self.peek(depth), key, item),
            (Op::ListAppend, &[item]) => self.heap.append(self.peek(depth), [item]),
            (Op::ListExtend, &[items]) => {
                self.require_len(items, |name| format!("Value after * must be an iterable, not {name}"))?;
                self.heap.change(BinaryOp::Add, self.peek(depth), items)
            }
            (Op::DictUpdate, &[items]) => match self.heap.shell(items)?.as_ref() {
                ValueRef::Dict(_) => self.heap.change(BinaryOp::BitOr, self.peek(depth), items),
                other => Err(raised(ErrorKind::TypeError, format!("'{}' object is not a mapping", other.type_name()))),
            },
            (_, operands) => {
                let given = self.heap.key(operands[0])?;
                let items = if op == Op::SetAdd { vec![given] } else { iterate(given.as_ref())? };
                let items = self.heap.add_shell(Value::Set(set_of(items)?))?;
                self.heap.change(BinaryOp::BitOr, self.peek(depth), items)
            }
        }
    }

    /// `a, b = ...`, or `a, *rest, b = ...` with `after` targets after the star.
    fn unpack(&mut self, before: usize, after: Option<usize>) -> Run<()> {
        let iterable = self.pop();
        self.require_len(iterable, |name| format!("cannot unpack non-iterable {name} object"))?;
        let mut items = self.heap.items(iterable)?;
        let (wanted, got) = (before + after.unwrap_or(0), items.len());
        if got < wanted {
            let least = if after.is_some() { "at least " } else { "" };
            return Err(raised(
                ErrorKind::ValueError,
                format!("not enough values to unpack (expected {least}{wanted}, got {got})"),
            ));
        }
        if let Some(after) = after {
            let rest = items[before..got - after].iter().map(|item| item.member()).collect();
            items.splice(before..got - after, [self.heap.add_shell(Value::List(rest))?]);
        } else if got > wanted {
            let is_counted = matches!(self.heap.shell(iterable)?, Value::Tuple(_) | Value::List(_) | Value::Dict(_));
            let count = if is_counted { format!(", got {got}") } else { String::new() };
            return Err(raised(ErrorKind::ValueError, format!("too many values to unpack (expected {wanted}{count})")));
        }
        self.stack.extend(items.into_iter().rev());
        Ok(())
    }

    /// The values that can be iterated are those that have a length.
    fn require_len(&self, object: Ref, complaint: impl FnOnce(&str) -> String) -> Run<()> {
        let shell = self.heap.shell(object)?.as_ref();
        shell.len().map(drop).ok_or_else(|| raised(ErrorKind::TypeError, complaint(shell.type_name())))
    }

    fn iterator(&mut self, iterable: Ref) -> Run<Ref> {
        let iteration = match self.heap.get(iterable) {
            Object::Iterator(_) => return Ok(iterable),
            Object::Value(Value::List(_)) => Iteration::List { list: iterable, next: 0 },
            _ => {
                let rest: Vec<Ref> = self.heap.items(iterable)?.into_iter().rev().collect();
                Iteration::Items { of: iterable, len: rest.len(), rest }
            }
        };
        Ok(self.heap.add(Object::Iterator(iteration)))
    }

    fn next_item(&mut self, iterator: Ref) -> Run<Option<Ref>> {
        let Object::Iterator(iteration) = self.heap.get_mut(iterator) else { return Err(Halt::Unsupported) };
        match iteration {
            Iteration::Range { next, stop, step } if (*stop - *next).signum() == step.signum() => {
                let item = Value::Int(*next as i64);
                *next += *step;
                self.heap.add_shell(item).map(Some)
            }
            Iteration::Range { .. } => Ok(None),
            Iteration::List { list, next } => {
                let (list, at) = (*list, std::mem::replace(next, *next + 1));
                let Value::List(members) = self.heap.shell(list)? else { return Err(Halt::Unsupported) };
                Ok(members.get(at).map(Ref::of_member))
            }
            Iteration::Items { rest, of, len } => {
                let (at, item, of, len) = (*len - rest.len(), rest.pop(), *of, *len);
                let key = item.map(|item| self.heap.value(item));
                // What CPython does when the keys of a dict or set change under a loop depends on its table.
                let is_unchanged = match self.heap.shell(of)? {
                    Value::Dict(items) => {
                        items.len() == len && items.get(at).map(|(key, _)| key) == key.transpose()?.as_ref()
                    }
                    Value::Set(members) => members.len() == len && members.get(at) == key.transpose()?.as_ref(),
                    _ => true,
                };
                if is_unchanged { Ok(item) } else { Err(Halt::Resized) }
            }
        }
    }

    /// The same object each time, as in CPython.
    fn constant(&mut self, index: usize) -> Run<Ref> {
        if let Some(known) = self.constants[index] {
            return Ok(known);
        }
        let id = self.pool.members(self.code.consts)[index];
        let object = match self.pool.get(id) {
            Constant::Code(code) => self.heap.add(Object::Opaque(format!("<code {}>", self.pool.text(code.name)))),
            _ => self.heap.add_value(self.pool.to_value(id).ok_or(Halt::Unsupported)?.as_ref())?,
        };
        Ok(*self.constants[index].insert(object))
    }

    fn load(&mut self, at: usize) -> Run<()> {
        let value = match self.variables[at] {
            (_, Variable::Bound(value)) => value,
            (name, Variable::Unknown) => self.heap.add(Object::Formula(name.into(), Precedence::Atom)),
            (name, Variable::Unbound) if at < self.first_local => return Err(Halt::NotDefined(name.into())),
            (_, Variable::Unbound) => return Err(Halt::Unsupported),
        };
        self.stack.push(value);
        Ok(())
    }

    fn store(&mut self, at: usize) {
        let value = self.pop();
        self.assign(at, if value == self.null { Variable::Unbound } else { Variable::Bound(value) });
    }

    fn assign(&mut self, at: usize, variable: Variable) {
        self.variables[at].1 = variable;
        self.dirt.variables.push(at);
    }

    /// The top of the stack is at depth 1.
    pub(super) fn peek(&self, depth: usize) -> Ref {
        self.stack[self.stack.len() - depth]
    }

    fn pop(&mut self) -> Ref {
        self.stack.pop().expect("compiled code keeps its stack in balance")
    }

    fn pop_many(&mut self, count: usize) -> Vec<Ref> {
        self.stack.split_off(self.stack.len() - count)
    }
}

/// Whether an instruction does nothing that shows. `FOR_ITER` really jumps past the `END_FOR` that it names.
pub(super) fn is_silent(op: Op) -> bool {
    matches!(op, Op::Resume | Op::Nop | Op::NotTaken | Op::ExtendedArg | Op::MakeCell | Op::EndFor)
}

/// The operator of a `BINARY_OP` that is no subscript, and whether it is augmented.
pub(super) fn arithmetic(arg: u32) -> Option<(Operator, bool)> {
    let plain = Binary::from_arg(arg);
    Some((plain.or_else(|| Binary::from_arg(arg - IN_PLACE))?.operator()?, plain.is_none()))
}

pub(super) fn comparison(op: Op, arg: u32) -> CompareOp {
    match (op, arg, Comparison::from_arg(arg >> 5)) {
        (Op::IsOp, 0, _) => CompareOp::Is,
        (Op::IsOp, ..) => CompareOp::IsNot,
        (Op::ContainsOp, 0, _) => CompareOp::In,
        (Op::ContainsOp, ..) => CompareOp::NotIn,
        (.., Some(Comparison::Lt)) => CompareOp::Lt,
        (.., Some(Comparison::LtE)) => CompareOp::LtE,
        (.., Some(Comparison::Eq)) => CompareOp::Eq,
        (.., Some(Comparison::NotEq)) => CompareOp::NotEq,
        (.., Some(Comparison::Gt)) => CompareOp::Gt,
        (.., Some(Comparison::GtE) | None) => CompareOp::GtE,
    }
}

fn raised(kind: ErrorKind, message: String) -> Halt {
    Halt::Raised(Error { kind, message: message.into() })
}
