//! Computes an operation on constants, unless it fails or its result would be too large to be worth storing.

use sapwood_value::{BinaryOp, KeyIndex, UnaryOp, Value, ValueRef};

use crate::ir::operand::Binary;
use crate::object::{Const, Pool};

// CPython's limits on what `*`, `**` and `<<` may make.
const MAX_INT_BITS: u64 = 128;
const MAX_TUPLE_LEN: u64 = 256;
/// Counting the items of tuples inside the tuple.
const MAX_TOTAL_ITEMS: u64 = 1024;
const MAX_TEXT_LEN: u64 = 4096;

/// Our own limit. `'a' + 'a' + ...` keeps every partial sum, as it does in CPython, so some 30,000 terms come to this
/// many bytes. Past it, operations are left to run time.
const MAX_POOL_WEIGHT: usize = 512 << 20;

pub(super) fn unary(pool: &mut Pool, operator: UnaryOp, operand: Const) -> Option<Const> {
    if operator == UnaryOp::Not {
        return Some(Const::bool(!pool.get(operand).is_true()));
    }
    let operand = pool.get(operand).scalar()?;
    // `~True` must be left to give its DeprecationWarning.
    if let (UnaryOp::Invert, ValueRef::Bool(_)) = (operator, operand) {
        return None;
    }
    let result = sapwood_value::unary(operator, operand).ok()?;
    Some(pool.value(result.as_ref()))
}

pub(super) fn binary(pool: &mut Pool, left: Const, operator: Binary, right: Const) -> Option<Const> {
    if pool.weight() > MAX_POOL_WEIGHT {
        return None;
    }
    let (left, right) = (pool.to_value(left)?, pool.to_value(right)?);
    let (left, right) = (left.as_ref(), right.as_ref());
    let result = match operator.operator().map(BinaryOp::from) {
        Some(operator) if is_modest(left, operator, right) => sapwood_value::binary(operator, left, right),
        Some(_) => return None,
        None => sapwood_value::subscript(left, right),
    };
    Some(pool.value(result.ok()?.as_ref()))
}

/// The set of `items`. Of those that are equal, as `1` and `1.0` are, it keeps the first.
pub(super) fn frozenset(pool: &mut Pool, items: &[Const]) -> Option<Const> {
    let (mut index, mut values, mut members) = (KeyIndex::default(), Vec::<Value>::new(), Vec::new());
    for &item in items {
        let value = pool.to_value(item)?;
        if index.find_or_add(value.as_ref(), |at| values[at].as_ref()).is_none() {
            values.push(value);
            members.push(item);
        }
    }
    Some(pool.frozenset(&members))
}

/// Whether the result is sure to be small, judging from the operands alone.
fn is_modest(left: ValueRef<'_>, operator: BinaryOp, right: ValueRef<'_>) -> bool {
    match (operator, left.bit_length(), right.bit_length()) {
        (BinaryOp::Mod, ..) => !matches!(left, ValueRef::Str(_) | ValueRef::Bytes(_)),
        (BinaryOp::Mult, Some(_), None) => is_modest_repeat(right, left),
        (BinaryOp::Mult, None, Some(_)) => is_modest_repeat(left, right),
        (BinaryOp::Mult, Some(left @ 1..), Some(right @ 1..)) => left + right <= MAX_INT_BITS,
        (BinaryOp::Pow, Some(bits @ 1..), Some(1..)) => {
            is_negative(right) || count(right).is_some_and(|exponent| bits <= MAX_INT_BITS / exponent)
        }
        (BinaryOp::LShift, Some(bits @ 1..), Some(1..)) => {
            count(right).is_some_and(|shift| bits + shift <= MAX_INT_BITS)
        }
        _ => true,
    }
}

fn is_modest_repeat(sequence: ValueRef<'_>, times: ValueRef<'_>) -> bool {
    let max_len = match sequence {
        ValueRef::Tuple(_) => MAX_TUPLE_LEN,
        ValueRef::Str(_) | ValueRef::Bytes(_) => MAX_TEXT_LEN,
        _ => return true,
    };
    let Some(len @ 1..) = sequence.len() else { return true };
    count(times).is_some_and(|times| times <= max_len / len as u64 && times * total_items(sequence) <= MAX_TOTAL_ITEMS)
}

fn total_items(value: ValueRef<'_>) -> u64 {
    let ValueRef::Tuple(items) = value else { return 0 };
    sapwood_source::grow_stack(|| items.iter().map(|item| 1 + total_items(item.as_ref())).sum())
}

/// An integer that is neither negative nor huge.
fn count(value: ValueRef<'_>) -> Option<u64> {
    value.as_i64()?.try_into().ok()
}

fn is_negative(value: ValueRef<'_>) -> bool {
    sapwood_value::compare(sapwood_value::CompareOp::Lt, value, ValueRef::Int(0)) == Ok(true)
}
