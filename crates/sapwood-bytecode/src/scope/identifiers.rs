//! A short cut from an identifier in the source to its [`Name`].
//!
//! Most identifiers were seen a moment ago. Their lengths vary at random, though, so hashing and comparing them in the
//! pool takes branches that the processor cannot predict. Here an identifier is one 128-bit number.

use sapwood_syntax::Tree;
use sapwood_syntax::tree::Text;

use crate::object::{Name, Pool};

const SLOT_BITS: u32 = 9;

/// For each hash, the last identifier that had it.
#[derive(Debug)]
pub(crate) struct RecentIdentifiers {
    /// The bytes, padded with zeros. No identifier in a source is empty or holds a zero.
    keys: Box<[u128; 1 << SLOT_BITS]>,
    names: Box<[Name; 1 << SLOT_BITS]>,
}

impl Default for RecentIdentifiers {
    fn default() -> Self {
        Self { keys: Box::new([0; _]), names: Box::new([Name::default(); _]) }
    }
}

impl RecentIdentifiers {
    /// To be called whenever the pool is cleared.
    pub fn clear(&mut self) {
        self.keys.fill(0);
    }

    /// The same as `pool.name(&tree[text])`.
    #[inline]
    pub fn intern(&mut self, tree: &Tree, text: Text, pool: &mut Pool) -> Name {
        let Some(key) = key(tree, text) else { return pool.name(&tree[text]) };
        let hash = (key as u64 ^ ((key >> 64) as u64).rotate_left(5)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = (hash >> (u64::BITS - SLOT_BITS)) as usize;
        if self.keys[slot] != key {
            (self.keys[slot], self.names[slot]) = (key, pool.name(&tree[text]));
        }
        self.names[slot]
    }
}

/// Reads 16 bytes of the source, and keeps those of the identifier.
#[inline(always)]
fn key(tree: &Tree, text: Text) -> Option<u128> {
    let span = text.source_span().filter(|span| (1..=16).contains(&span.len()))?;
    let bytes = tree.source().as_bytes().get(span.start as usize..)?.first_chunk()?;
    Some(u128::from_le_bytes(*bytes) & u128::MAX >> (128 - 8 * span.len()))
}
