//! What statements do to values: augmented assignment, storing and deleting items, and iteration.

use crate::operators::{supported, unsupported};
use crate::sequence::{index_place, key_position, missing_key, slice_places};
use crate::text::{code_points, from_code_points};
use crate::{BinaryOp, Error, ErrorKind, Value, ValueRef};

/// What `left` is after `left op= right`. Pairs to update a dict with must come as a dict.
pub fn augmented(op: BinaryOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Value, Error> {
    match (op, left) {
        // Unlike `+`, it takes anything that can be iterated.
        (BinaryOp::Add, ValueRef::List(items)) => Ok(Value::List([items, &iterate(right)?].concat())),
        _ => supported(op, left, right)?.ok_or_else(|| unsupported(&format!("{}=", op.symbol()), left, right)),
    }
}

/// `list(value)`. The members of a set come in order of insertion, which is not CPython's.
pub fn iterate(value: ValueRef<'_>) -> Result<Vec<Value>, Error> {
    Ok(match value {
        ValueRef::Str(text) => code_points(text).map(|point| Value::Str(from_code_points([point]))).collect(),
        ValueRef::Bytes(bytes) => bytes.iter().map(|&byte| Value::Int(byte.into())).collect(),
        ValueRef::Tuple(items) | ValueRef::List(items) | ValueRef::Set(items) | ValueRef::FrozenSet(items) => {
            items.to_vec()
        }
        ValueRef::Dict(items) => items.iter().map(|(key, _)| key.clone()).collect(),
        _ => return Err(ErrorKind::TypeError.with(format!("'{}' object is not iterable", value.type_name()))),
    })
}

/// `container[key] = item`
pub fn set_item(container: &mut Value, key: ValueRef<'_>, item: Value) -> Result<(), Error> {
    match (container, key) {
        (Value::Dict(items), _) => match key_position(items, key)? {
            Some(at) => items[at].1 = item,
            None => items.push((key.to_value(), item)),
        },
        (Value::List(items), ValueRef::Slice(parts)) => {
            let places = slice_places(parts, items.len())?;
            let new = iterate(item.as_ref())
                .map_err(|_| ErrorKind::TypeError.with("must assign iterable to extended slice"))?;
            if places.step == 1 {
                items.splice(places.next as usize..places.stop.max(places.next) as usize, new);
            } else if places.count() == new.len() {
                places.zip(new).for_each(|(at, item)| items[at] = item);
            } else {
                let (given, wanted) = (new.len(), places.count());
                let message = format!("attempt to assign sequence of size {given} to extended slice of size {wanted}");
                return Err(ErrorKind::ValueError.with(message));
            }
        }
        (Value::List(items), _) => {
            let at = place_in_list(items, key)?;
            items[at] = item;
        }
        (other, _) => {
            let name = other.as_ref().type_name();
            return Err(ErrorKind::TypeError.with(format!("'{name}' object does not support item assignment")));
        }
    }
    Ok(())
}

/// `del container[key]`
pub fn delete_item(container: &mut Value, key: ValueRef<'_>) -> Result<(), Error> {
    match (container, key) {
        (Value::Dict(items), _) => drop(items.remove(key_position(items, key)?.ok_or_else(|| missing_key(key))?)),
        (Value::List(items), ValueRef::Slice(parts)) => {
            let mut kept = vec![true; items.len()];
            slice_places(parts, items.len())?.for_each(|at| kept[at] = false);
            let mut kept = kept.into_iter();
            items.retain(|_| kept.next() == Some(true));
        }
        (Value::List(items), _) => drop(items.remove(place_in_list(items, key)?)),
        (other, _) => {
            // CPython has two ways here, by whether it takes the key for an index into a sequence.
            let is_index = other.as_ref().len().is_some() && key.bit_length().is_some();
            let (name, does_not) = (other.as_ref().type_name(), if is_index { "doesn't" } else { "does not" });
            return Err(ErrorKind::TypeError.with(format!("'{name}' object {does_not} support item deletion")));
        }
    }
    Ok(())
}

fn place_in_list(items: &[Value], index: ValueRef<'_>) -> Result<usize, Error> {
    let place = index_place(ValueRef::List(items), index, items.len())?;
    place.ok_or_else(|| ErrorKind::IndexError.with("list assignment index out of range"))
}
