//! The objects of a running program.
//!
//! A [`Value`] has no identity, yet `b = a; b[0] = 1` must change `a`. So a tuple, list or dict is kept as a *shell*: a
//! value whose members are the numbers of other objects. Joining, repeating, slicing and storing never look inside a
//! member, so `sapwood-value` does them on shells as they are. All else works on a whole copy, from [`Heap::value`].

use sapwood_source::grow_stack;
use sapwood_syntax::Precedence;
use sapwood_value::{Value, ValueRef, iterate};

use super::{Halt, MAX_WORK, Run};

/// Deeper nesting is not compared or shown. A list that holds itself is that deep.
pub(super) const MAX_NESTING: usize = 250;

/// Names an [`Object`]. Equal ones are the same object to Python's `is`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ref(usize);

#[derive(Debug)]
pub(super) enum Object {
    /// A shell, or a value of another type in full.
    Value(Value),
    /// An expression over names that have no value.
    Formula(String, Precedence),
    Iterator(Iteration),
    /// Something that can only be moved about, such as a function.
    Opaque(String),
}

#[derive(Debug)]
pub(super) enum Iteration {
    /// It sees changes to the list.
    List {
        list: Ref,
        next: usize,
    },
    /// The items to come, last first, and what they are the items of, with its length at the start.
    Items {
        rest: Vec<Ref>,
        of: Ref,
        len: usize,
    },
    Range {
        next: i128,
        stop: i128,
        step: i128,
    },
}

/// Nothing is freed before the end: the limit on work is a limit on memory too.
#[derive(Debug, Default)]
pub(super) struct Heap {
    objects: Vec<Object>,
    work: usize,
}

impl Ref {
    /// The reference as a member of a shell.
    pub(super) fn member(self) -> Value {
        Value::Int(self.0 as i64)
    }

    pub(super) fn of_member(member: &Value) -> Self {
        let Value::Int(number) = *member else { unreachable!("a shell holds only numbers") };
        Self(number as usize)
    }
}

impl Heap {
    pub(super) fn get(&self, object: Ref) -> &Object {
        &self.objects[object.0]
    }

    pub(super) fn get_mut(&mut self, object: Ref) -> &mut Object {
        &mut self.objects[object.0]
    }

    pub(super) fn add(&mut self, object: Object) -> Ref {
        self.objects.push(object);
        Ref(self.objects.len() - 1)
    }

    /// Adds a shell, or a value that has none.
    pub(super) fn add_shell(&mut self, mut shell: Value) -> Run<Ref> {
        self.charge(shell.as_ref().size())?;
        settle(&mut shell);
        Ok(self.add(Object::Value(shell)))
    }

    /// Adds a whole value, with an object for each of its members.
    pub(super) fn add_value(&mut self, value: ValueRef<'_>) -> Run<Ref> {
        let mut member = |item: &Value| grow_stack(|| self.add_value(item.as_ref())).map(Ref::member);
        let shell = match value {
            ValueRef::Tuple(items) => Value::Tuple(items.iter().map(member).collect::<Run<_>>()?),
            ValueRef::List(items) => Value::List(items.iter().map(member).collect::<Run<_>>()?),
            ValueRef::Dict(items) => {
                Value::Dict(items.iter().map(|(key, item)| Ok((key.clone(), member(item)?))).collect::<Run<_>>()?)
            }
            other => other.to_value(),
        };
        self.add_shell(shell)
    }

    pub(super) fn shell(&self, object: Ref) -> Run<&Value> {
        match self.get(object) {
            Object::Value(shell) => Ok(shell),
            Object::Formula(..) => Err(Halt::Unknown(object)),
            Object::Iterator(_) | Object::Opaque(_) => Err(Halt::Unsupported),
        }
    }

    pub(super) fn shell_mut(&mut self, object: Ref) -> Run<&mut Value> {
        self.shell(object)?;
        let Object::Value(shell) = self.get_mut(object) else { unreachable!("it was just read") };
        Ok(shell)
    }

    /// A whole copy of an object.
    pub(super) fn value(&mut self, object: Ref) -> Run<Value> {
        let mut allowed = MAX_WORK.saturating_sub(self.work);
        let value = self.copy(object, 0, &mut allowed);
        self.work = MAX_WORK - allowed;
        value
    }

    /// A whole copy, to look for in a container or to keep as a key.
    pub(super) fn key(&mut self, object: Ref) -> Run<Value> {
        let key = self.value(object)?;
        // A NaN is found by identity, which a copy has lost.
        if key.as_ref().has_nan() { Err(Halt::Undecided) } else { Ok(key) }
    }

    /// What iterating over an object would give now.
    pub(super) fn items(&mut self, object: Ref) -> Run<Vec<Ref>> {
        self.charge(self.shell(object)?.as_ref().size())?;
        match self.shell(object)? {
            Value::Tuple(members) | Value::List(members) => Ok(members.iter().map(Ref::of_member).collect()),
            shell if is_unordered(shell.as_ref()) => Err(Halt::SetOrder),
            shell => iterate(shell.as_ref())?.iter().map(|item| self.add_value(item.as_ref())).collect(),
        }
    }

    /// Counts work against [`MAX_WORK`].
    pub(super) fn charge(&mut self, work: usize) -> Run<()> {
        self.work += work;
        if self.work > MAX_WORK { Err(Halt::TooMuchWork) } else { Ok(()) }
    }

    fn copy(&self, object: Ref, depth: usize, allowed: &mut usize) -> Run<Value> {
        let shell = self.shell(object)?;
        *allowed =
            allowed.checked_sub(shell.as_ref().size()).filter(|_| depth < MAX_NESTING).ok_or(Halt::TooMuchWork)?;
        let mut copy = |member: &Value| grow_stack(|| self.copy(Ref::of_member(member), depth + 1, allowed));
        Ok(match shell {
            Value::Tuple(members) => Value::Tuple(members.iter().map(copy).collect::<Run<_>>()?),
            Value::List(members) => Value::List(members.iter().map(copy).collect::<Run<_>>()?),
            Value::Dict(items) => {
                Value::Dict(items.iter().map(|(key, member)| Ok((key.clone(), copy(member)?))).collect::<Run<_>>()?)
            }
            other => other.clone(),
        })
    }
}

/// Puts a set of integers in rising order, which is CPython's for small ones.
pub(super) fn settle(shell: &mut Value) {
    if let Value::Set(members) | Value::FrozenSet(members) = shell
        && members.iter().all(|member| member.as_ref().as_i64().is_some())
    {
        members.sort_by_key(|member| member.as_ref().as_i64());
    }
}

/// Whether this is a set whose order in CPython depends on hashes and on its history. The integers below 8 each have a
/// place of their own in even the smallest table.
pub(super) fn is_unordered(value: ValueRef<'_>) -> bool {
    let (ValueRef::Set(members) | ValueRef::FrozenSet(members)) = value else { return false };
    members.len() > 1 && !members.iter().all(|member| matches!(member.as_ref().as_i64(), Some(0..8)))
}
