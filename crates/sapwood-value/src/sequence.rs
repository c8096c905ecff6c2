//! Joining, repeating, indexing and slicing.

use crate::number::Int;
use crate::text::{code_points, from_code_points};
use crate::{Error, ErrorKind, MAX_SIZE, Value, ValueRef};

/// `container[key]`, where `key` may be a slice.
pub fn subscript(container: ValueRef<'_>, key: ValueRef<'_>) -> Result<Value, Error> {
    if let ValueRef::Dict(items) = container {
        return Ok(items[key_position(items, key)?.ok_or_else(|| missing_key(key))?].1.clone());
    }
    let Some(len) = container.len().filter(|_| is_sequence(container)) else {
        return Err(ErrorKind::TypeError.with(format!("'{}' object is not subscriptable", container.type_name())));
    };
    if let ValueRef::Slice(parts) = key {
        let places = slice_places(parts, len)?;
        return Ok(match container {
            ValueRef::Str(text) => {
                let points: Vec<u32> = code_points(text).collect();
                Value::Str(from_code_points(places.map(|at| points[at])))
            }
            ValueRef::Bytes(bytes) => Value::Bytes(places.map(|at| bytes[at]).collect()),
            ValueRef::Tuple(items) => Value::Tuple(places.map(|at| items[at].clone()).collect()),
            ValueRef::List(items) => Value::List(places.map(|at| items[at].clone()).collect()),
            _ => unreachable!("only sequences get here"),
        });
    }
    let at = index_place(container, key, len)?.ok_or_else(|| {
        ErrorKind::IndexError.with(match container {
            ValueRef::Str(_) => "string index out of range".to_owned(),
            ValueRef::Bytes(_) => "index out of range".to_owned(),
            _ => format!("{} index out of range", container.type_name()),
        })
    })?;
    Ok(match container {
        ValueRef::Str(text) => Value::Str(from_code_points(code_points(text).nth(at))),
        ValueRef::Bytes(bytes) => Value::Int(bytes[at].into()),
        ValueRef::Tuple(items) | ValueRef::List(items) => items[at].clone(),
        _ => unreachable!("only sequences get here"),
    })
}

pub(crate) fn is_sequence(value: ValueRef<'_>) -> bool {
    matches!(value, ValueRef::Str(_) | ValueRef::Bytes(_) | ValueRef::Tuple(_) | ValueRef::List(_))
}

/// `left + right`, where `left` is a sequence.
pub(crate) fn join(left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Value, Error> {
    let (ours, theirs) = (left.type_name(), right.type_name());
    match (left, right) {
        (ValueRef::Str(left), ValueRef::Str(right)) => Ok(Value::Str([left, right].concat().into())),
        (ValueRef::Bytes(left), ValueRef::Bytes(right)) => Ok(Value::Bytes([left, right].concat().into())),
        (ValueRef::Tuple(left), ValueRef::Tuple(right)) => Ok(Value::Tuple([left, right].concat())),
        (ValueRef::List(left), ValueRef::List(right)) => Ok(Value::List([left, right].concat())),
        (ValueRef::Bytes(_), _) => Err(ErrorKind::TypeError.with(format!("can't concat {theirs} to bytes"))),
        _ => Err(ErrorKind::TypeError.with(format!("can only concatenate {ours} (not \"{theirs}\") to {ours}"))),
    }
}

/// `sequence * count`
pub(crate) fn repeat(sequence: ValueRef<'_>, count: ValueRef<'_>) -> Result<Value, Error> {
    let Some(count) = Int::of(count) else {
        let message = format!("can't multiply sequence by non-int of type '{}'", count.type_name());
        return Err(ErrorKind::TypeError.with(message));
    };
    let count = usize::try_from(count.to_index(ErrorKind::OverflowError)?.max(0)).unwrap_or(usize::MAX);
    if count > 1 && (sequence.size() - 1).saturating_mul(count) > MAX_SIZE {
        return Err(Error::too_many_items());
    }
    let repeated = |items: &[Value]| items.iter().cycle().take(items.len() * count).cloned().collect();
    Ok(match sequence {
        ValueRef::Str(text) => Value::Str(text.repeat(count).into()),
        ValueRef::Bytes(bytes) => Value::Bytes(bytes.repeat(count).into()),
        ValueRef::Tuple(items) => Value::Tuple(repeated(items)),
        ValueRef::List(items) => Value::List(repeated(items)),
        _ => unreachable!("only sequences get here"),
    })
}

/// Where `key` is among the items of a dict.
pub(crate) fn key_position(items: &[(Value, Value)], key: ValueRef<'_>) -> Result<Option<usize>, Error> {
    key.check_dict_key()?;
    Ok(items.iter().position(|(other, _)| other.as_ref().equals(key)))
}

pub(crate) fn missing_key(key: ValueRef<'_>) -> Error {
    ErrorKind::KeyError.with(key.repr().unwrap_or_default())
}

/// The place that an index names in a sequence of `len` items, if it is in range.
pub(crate) fn index_place(sequence: ValueRef<'_>, index: ValueRef<'_>, len: usize) -> Result<Option<usize>, Error> {
    let Some(index) = Int::of(index) else {
        let given = index.type_name();
        return Err(ErrorKind::TypeError.with(match sequence {
            ValueRef::Str(_) => format!("string indices must be integers, not '{given}'"),
            ValueRef::Bytes(_) => format!("byte indices must be integers or slices, not {given}"),
            _ => format!("{} indices must be integers or slices, not {given}", sequence.type_name()),
        }));
    };
    let index = index.to_index(ErrorKind::IndexError)?;
    Ok(usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&at| at < len))
}

/// The places that a slice selects in a sequence of `len` items.
pub(crate) fn slice_places([start, stop, step]: &[Value; 3], len: usize) -> Result<Places, Error> {
    let number = |part: &Value| match (part, Int::of(part.as_ref())) {
        (Value::None, _) => Ok(None),
        (_, Some(number)) => Ok(Some(number.saturated())),
        _ => Err(ErrorKind::TypeError.with("slice indices must be integers or None or have an __index__ method")),
    };
    let (step, len) = (number(step)?.unwrap_or(1), len as i64);
    if step == 0 {
        return Err(ErrorKind::ValueError.with("slice step cannot be zero"));
    }
    // A walk may begin at the first item and end one past the last, in the direction of the step.
    let (first, past) = if step > 0 { (0, len) } else { (len - 1, -1) };
    let place = |at: i64| (if at < 0 { at + len } else { at }).clamp(first.min(past), first.max(past));
    Ok(Places { next: number(start)?.map_or(first, place), stop: number(stop)?.map_or(past, place), step })
}

/// The iterator of [`slice_places`].
#[derive(Clone, Copy)]
pub(crate) struct Places {
    pub(crate) next: i64,
    pub(crate) stop: i64,
    pub(crate) step: i64,
}

impl Iterator for Places {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let at = self.next;
        if (self.stop - at).signum() != self.step.signum() {
            return None;
        }
        self.next = at.saturating_add(self.step).clamp(-1, i64::MAX / 2);
        Some(at as usize)
    }
}
