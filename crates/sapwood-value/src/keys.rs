//! Finding equal keys, in linear time whatever the keys are.

use std::hash::{BuildHasher, Hasher, RandomState};

use hashbrown::HashTable;

use crate::{Error, ErrorKind, Value, ValueRef};

/// Gathers the members of a set, as a display does: of equal ones, the first stays.
#[derive(Debug, Default)]
pub struct SetBuilder {
    members: Vec<Value>,
    index: KeyIndex,
}

impl SetBuilder {
    /// Adds a member, unless it is unhashable.
    pub fn insert(&mut self, item: Value) -> Result<(), Error> {
        item.as_ref().check_set_member()?;
        if self.index.find_or_add(item.as_ref(), |at| self.members[at].as_ref()).is_none() {
            self.members.push(item);
        }
        Ok(())
    }

    /// The members, for a [`Value::Set`] or a [`Value::FrozenSet`].
    pub fn finish(self) -> Vec<Value> {
        self.members
    }
}

/// Gathers the items of a dict, as a display does: of equal keys, the first stays, with the last value.
#[derive(Debug, Default)]
pub struct DictBuilder {
    items: Vec<(Value, Value)>,
    index: KeyIndex,
}

impl DictBuilder {
    /// A builder with room for `len` items.
    pub fn with_capacity(len: usize) -> Self {
        Self { items: Vec::with_capacity(len), index: KeyIndex::default() }
    }

    /// Adds an item, unless its key is unhashable.
    #[inline]
    pub fn insert(&mut self, key: Value, value: Value) -> Result<(), Error> {
        key.as_ref().check_dict_key()?;
        match self.index.find_or_add(key.as_ref(), |at| self.items[at].0.as_ref()) {
            Some(at) => self.items[at].1 = value,
            None => self.items.push((key, value)),
        }
        Ok(())
    }

    /// The items, for a [`Value::Dict`].
    pub fn finish(self) -> Vec<(Value, Value)> {
        self.items
    }
}

/// The members of the display `{a, b, ...}`.
pub fn set_of(items: impl IntoIterator<Item = Value>) -> Result<Vec<Value>, Error> {
    let mut set = SetBuilder::default();
    items.into_iter().try_for_each(|item| set.insert(item))?;
    Ok(set.finish())
}

/// The items of the display `{a: b, ...}`.
pub fn dict_of(items: impl IntoIterator<Item = (Value, Value)>) -> Result<Vec<(Value, Value)>, Error> {
    let mut dict = DictBuilder::default();
    items.into_iter().try_for_each(|(key, value)| dict.insert(key, value))?;
    Ok(dict.finish())
}

impl ValueRef<'_> {
    /// CPython's `TypeError` if the value cannot be in a set.
    #[inline]
    pub fn check_set_member(self) -> Result<(), Error> {
        self.check_hashable("set element")
    }

    /// CPython's `TypeError` if the value cannot be a key of a dict.
    #[inline]
    pub fn check_dict_key(self) -> Result<(), Error> {
        self.check_hashable("dict key")
    }

    #[inline]
    fn check_hashable(self, role: &str) -> Result<(), Error> {
        let Some(culprit) = self.first_unhashable() else { return Ok(()) };
        let (whole, culprit) = (self.type_name(), culprit.type_name());
        Err(ErrorKind::TypeError.with(format!("cannot use '{whole}' as a {role} (unhashable type: '{culprit}')")))
    }

    fn first_unhashable(self) -> Option<Self> {
        match self {
            Self::List(_) | Self::Dict(_) | Self::Set(_) => Some(self),
            Self::Tuple(_) | Self::Slice(_) => {
                sapwood_source::grow_stack(|| self.parts().find_map(Self::first_unhashable))
            }
            _ => None,
        }
    }
}

/// An index by Python's equality of distinct keys that the caller keeps, numbered from 0 as they are added.
///
/// The hash is keyed at random, so no input can make keys collide, as multiples of `2**61 - 1` do in CPython.
#[derive(Debug, Default)]
pub struct KeyIndex {
    len: usize,
    /// The hash and number of each key, once there are more than [`KeyIndex::FEW`].
    table: Option<(HashTable<(u64, usize)>, RandomState)>,
}

impl KeyIndex {
    /// This many keys are found sooner by looking at each than by hashing.
    const FEW: usize = 16;

    /// The number of the key that equals `key`. If there is none, `key` gets the next number.
    #[inline]
    pub fn find_or_add<'k>(&mut self, key: ValueRef<'_>, key_at: impl Fn(usize) -> ValueRef<'k>) -> Option<usize> {
        if self.len == Self::FEW && self.table.is_none() {
            let (mut table, state) = (HashTable::new(), RandomState::new());
            for at in 0..self.len {
                let hash = hash(&state, key_at(at));
                table.insert_unique(hash, (hash, at), |entry| entry.0);
            }
            self.table = Some((table, state));
        }
        let hash = self.table.as_ref().map_or(0, |(_, state)| hash(state, key));
        let found = self.find_hashed(hash, key, key_at);
        if found.is_none() {
            if let Some((table, _)) = &mut self.table {
                table.insert_unique(hash, (hash, self.len), |entry| entry.0);
            }
            self.len += 1;
        }
        found
    }

    #[inline]
    fn find_hashed<'k>(&self, hash: u64, key: ValueRef<'_>, key_at: impl Fn(usize) -> ValueRef<'k>) -> Option<usize> {
        match &self.table {
            Some((table, _)) => {
                table.find(hash, |&(other, at)| other == hash && key_at(at).equals(key)).map(|entry| entry.1)
            }
            None => (0..self.len).find(|&at| key_at(at).equals(key)),
        }
    }
}

fn hash(state: &RandomState, key: ValueRef<'_>) -> u64 {
    let mut hasher = state.build_hasher();
    key.hash_as_key(&mut hasher);
    hasher.finish()
}

/// The keys of a finished set or dict, ready for many look-ups.
pub(crate) struct Members<'a> {
    keys: Vec<ValueRef<'a>>,
    index: KeyIndex,
}

impl<'a> Members<'a> {
    pub(crate) fn new(distinct: impl Iterator<Item = ValueRef<'a>>) -> Self {
        let (keys, mut index) = (distinct.collect::<Vec<_>>(), KeyIndex::default());
        for &key in &keys {
            index.find_or_add(key, |at| keys[at]);
        }
        Self { keys, index }
    }

    pub(crate) fn position(&self, key: ValueRef<'_>) -> Option<usize> {
        let hash = self.index.table.as_ref().map_or(0, |(_, state)| hash(state, key));
        self.index.find_hashed(hash, key, |at| self.keys[at])
    }
}
