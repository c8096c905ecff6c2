//! Python's operators on objects: by `sapwood-value` where the operands are known, or else as a formula.

use sapwood_syntax::Precedence;
use sapwood_syntax::tree::{self, Operator};
use sapwood_value::{
    BinaryOp, CompareOp, UnaryOp, Value, ValueRef, augmented, binary, compare, delete_item, set_item, subscript, unary,
};

use super::heap::{Heap, Object, Ref, is_unordered, settle};
use super::{Halt, Run};

impl Heap {
    pub(super) fn unary(&mut self, op: tree::UnaryOp, operand: Ref) -> Run<Ref> {
        let known = self.shell(operand).and_then(|shell| Ok(unary(UnaryOp::from(op), shell.as_ref())?));
        let known = known.and_then(|result| self.add_shell(result));
        self.or_formula(known, op.precedence(), |heap| {
            let space = if op == tree::UnaryOp::Not { " " } else { "" };
            format!("{}{space}{}", op.symbol(), heap.operand(operand, op.precedence()))
        })
    }

    pub(super) fn truth(&mut self, operand: Ref) -> Run<Ref> {
        let known = self.is_true(operand).and_then(|truth| self.add_shell(Value::Bool(truth)));
        self.or_formula(known, Precedence::Atom, |heap| format!("bool({})", heap.show(operand)))
    }

    pub(super) fn is_true(&self, operand: Ref) -> Run<bool> {
        Ok(self.shell(operand)?.as_ref().is_truthy())
    }

    pub(super) fn binary(&mut self, op: Operator, in_place: bool, left: Ref, right: Ref) -> Run<Ref> {
        if in_place && matches!(self.shell(left), Ok(Value::List(_) | Value::Set(_) | Value::Dict(_))) {
            return self.change(op.into(), left, right).map(|()| left);
        }
        let operation = if in_place { augmented } else { binary };
        let known = (|| {
            let result = if op == Operator::Mod && matches!(self.shell(left)?, Value::Str(_) | Value::Bytes(_)) {
                let arguments = self.printable(right)?;
                operation(op.into(), self.shell(left)?.as_ref(), arguments.as_ref())?
            } else {
                self.charge_for(left, right)?;
                operation(op.into(), self.shell(left)?.as_ref(), self.shell(right)?.as_ref())?
            };
            self.add_shell(result)
        })();
        self.or_formula(known, op.precedence(), |heap| heap.infix(left, op.symbol(), right, op.operands()))
    }

    pub(super) fn compare(&mut self, op: CompareOp, left: Ref, right: Ref) -> Run<Ref> {
        let known = match op {
            CompareOp::Is | CompareOp::IsNot => {
                self.is_identical(left, right).map(|same| same == (op == CompareOp::Is))
            }
            _ => self.compare_values(op, left, right),
        };
        let (known, operands) =
            (known.and_then(|truth| self.add_shell(Value::Bool(truth))), Precedence::Comparison.tighter());
        self.or_formula(known, Precedence::Comparison, |heap| {
            heap.infix(left, op.symbol(), right, (operands, operands))
        })
    }

    pub(super) fn subscript(&mut self, container: Ref, key: Ref) -> Run<Ref> {
        let known = self.key_in(container, key).and_then(|key| {
            let shell = self.shell(container)?;
            let found = subscript(shell.as_ref(), key.as_ref())?;
            match (shell, key) {
                (Value::Tuple(_) | Value::List(_), Value::Slice(_)) | (Value::Str(_) | Value::Bytes(_), _) => {
                    self.add_shell(found)
                }
                _ => Ok(Ref::of_member(&found)),
            }
        });
        self.or_formula(known, Precedence::Atom, |heap| {
            format!("{}[{}]", heap.operand(container, Precedence::Atom), heap.index(key))
        })
    }

    /// `start:stop` or `start:stop:step`
    pub(super) fn slice(&mut self, parts: &[Ref]) -> Run<Ref> {
        let mut part = |at: usize| parts.get(at).map_or(Ok(Value::None), |&part| self.value(part));
        let known =
            (|| Ok(Value::Slice(Box::new([part(0)?, part(1)?, part(2)?]))))().and_then(|slice| self.add_shell(slice));
        self.or_formula(known, Precedence::Atom, |heap| {
            let shown =
                |&part: &Ref| if matches!(heap.shell(part), Ok(Value::None)) { String::new() } else { heap.show(part) };
            parts.iter().map(shown).collect::<Vec<_>>().join(":")
        })
    }

    /// A key as it is written between square brackets.
    pub(super) fn index(&self, key: Ref) -> String {
        let Ok(Value::Slice(parts)) = self.shell(key) else { return self.show(key) };
        let shown = |part: &Value| part.as_ref().as_i64().map(|number| number.to_string()).unwrap_or_default();
        if parts.iter().any(|part| !matches!(part, Value::None | Value::Int(_))) {
            return self.show(key);
        }
        parts[..if parts[2] == Value::None { 2 } else { 3 }].iter().map(shown).collect::<Vec<_>>().join(":")
    }

    pub(super) fn set_item(&mut self, container: Ref, key: Ref, item: Ref) -> Run<()> {
        let key = self.key_in(container, key)?;
        let item = match (self.shell(container)?, &key) {
            (Value::List(_), Value::Slice(_)) => self.as_list(item)?,
            _ => item.member(),
        };
        Ok(set_item(self.shell_mut(container)?, key.as_ref(), item)?)
    }

    pub(super) fn delete_item(&mut self, container: Ref, key: Ref) -> Run<()> {
        let key = self.key_in(container, key)?;
        self.charge_for(container, container)?;
        Ok(delete_item(self.shell_mut(container)?, key.as_ref())?)
    }

    /// `container op= other`, for a container that changes rather than being replaced.
    pub(super) fn change(&mut self, op: BinaryOp, container: Ref, other: Ref) -> Run<()> {
        match (op, self.shell(container)?, self.shell(other)?) {
            (BinaryOp::Add, Value::List(_), _) => {
                let items = self.items(other)?;
                return self.append(container, items);
            }
            // d |= [(key, value)]
            (BinaryOp::BitOr, Value::Dict(_), other) if !matches!(other, Value::Dict(_)) => {
                return Err(Halt::Unsupported);
            }
            _ => self.charge_for(container, other)?,
        }
        let mut result = augmented(op, self.shell(container)?.as_ref(), self.shell(other)?.as_ref())?;
        self.charge(result.as_ref().size())?;
        settle(&mut result);
        *self.shell_mut(container)? = result;
        Ok(())
    }

    pub(super) fn append(&mut self, list: Ref, items: impl IntoIterator<Item = Ref>) -> Run<()> {
        let Value::List(members) = self.shell_mut(list)? else { return Err(Halt::Unsupported) };
        members.extend(items.into_iter().map(Ref::member));
        Ok(())
    }

    /// `str(object)`, `repr(object)` or `ascii(object)`, as `write` has it.
    pub(super) fn text(
        &mut self,
        object: Ref,
        write: fn(ValueRef<'_>, &mut Vec<u8>) -> Result<(), sapwood_value::Error>,
    ) -> Run<Ref> {
        let mut text = Vec::new();
        write(self.printable(object)?.as_ref(), &mut text)?;
        self.add_shell(Value::Str(text.into()))
    }

    /// A whole copy, unless its text would show the order of a set.
    fn printable(&mut self, object: Ref) -> Run<Value> {
        let value = self.value(object)?;
        let mut pending = vec![value.as_ref()];
        while let Some(part) = pending.pop() {
            if is_unordered(part) {
                return Err(Halt::SetOrder);
            }
            pending.extend(part.parts());
        }
        Ok(value)
    }

    /// The shell of `list(object)`. What cannot be iterated stays as it is, for the error that it will cause.
    fn as_list(&mut self, object: Ref) -> Run<Value> {
        match self.items(object) {
            Err(Halt::Raised(_)) => self.shell(object).cloned(),
            items => Ok(Value::List(items?.into_iter().map(Ref::member).collect())),
        }
    }

    /// A copy of `key`, with the cost of finding it in `container` paid.
    fn key_in(&mut self, container: Ref, key: Ref) -> Run<Value> {
        let key = if matches!(self.shell(container)?, Value::Dict(_)) { self.key(key)? } else { self.value(key)? };
        if matches!(key, Value::Slice(_)) || !matches!(self.shell(container)?, Value::Tuple(_) | Value::List(_)) {
            self.charge(self.shell(container)?.as_ref().size() / 4)?;
        }
        Ok(key)
    }

    fn compare_values(&mut self, op: CompareOp, left: Ref, right: Ref) -> Run<bool> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        // Inside containers CPython tries identity before equality, and only for a NaN do the two disagree.
        if left.as_ref().has_nan() && right.as_ref().parts().any(ValueRef::has_nan) {
            return Err(Halt::Undecided);
        }
        Ok(compare(op, left.as_ref(), right.as_ref())?)
    }

    fn is_identical(&mut self, left: Ref, right: Ref) -> Run<bool> {
        if left == right {
            return Ok(true);
        }
        let shells = [self.shell(left)?, self.shell(right)?];
        if shells.iter().any(|shell| matches!(shell, Value::List(_) | Value::Set(_) | Value::Dict(_))) {
            return Ok(false);
        }
        Ok(compare(CompareOp::Is, self.value(left)?.as_ref(), self.value(right)?.as_ref())?)
    }

    fn charge_for(&mut self, left: Ref, right: Ref) -> Run<()> {
        self.charge((self.shell(left)?.as_ref().size() + self.shell(right)?.as_ref().size()) / 2)
    }

    fn infix(&self, left: Ref, symbol: &str, right: Ref, wanted: (Precedence, Precedence)) -> String {
        format!("{} {symbol} {}", self.operand(left, wanted.0), self.operand(right, wanted.1))
    }

    fn or_formula(&mut self, known: Run<Ref>, precedence: Precedence, text: impl FnOnce(&Self) -> String) -> Run<Ref> {
        match known {
            Err(Halt::Unknown(_)) => Ok(self.add(Object::Formula(text(self), precedence))),
            known => known,
        }
    }
}
