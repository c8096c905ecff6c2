//! A hash table from hashes to numbers, for callers that keep the items themselves.
//!
//! Every identifier in the source is looked up in one or two of these. A general table takes twice as long for that.

/// Open addressing with linear probing, at most half full.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    /// Empty, or a power of two long.
    slots: Vec<Slot>,
    used: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    hash: u32,
    /// One more than the number, or 0 in a free slot.
    entry: u32,
}

impl Index {
    const LEAST: usize = 64;

    /// The number that was added with `hash` and is the `wanted` one. The high bits of a hash must be well mixed.
    #[inline(always)]
    pub fn find(&self, hash: u32, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let mut at = self.home(hash);
        loop {
            let slot = self.slots.get(at)?;
            let number = slot.entry.checked_sub(1)?;
            if slot.hash == hash && wanted(number) {
                return Some(number);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Adds a number that is not there yet.
    #[inline(always)]
    pub fn add(&mut self, hash: u32, number: u32) {
        self.used += 1;
        if 2 * self.used > self.slots.len() {
            self.grow();
        }
        self.place(Slot { hash, entry: number + 1 });
    }

    /// Empties the table, and shrinks it to what suits `expected` numbers. It keeps its memory.
    #[inline]
    pub fn clear(&mut self, expected: usize) {
        if std::mem::take(&mut self.used) > 0 {
            self.slots.clear();
            self.slots.resize((2 * expected).next_power_of_two().max(Self::LEAST), Slot::default());
        }
    }

    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn place(&mut self, slot: Slot) {
        let mut at = self.home(slot.hash);
        while self.slots[at].entry != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = slot;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); (4 * self.slots.len()).max(Self::LEAST)];
        let old = std::mem::replace(&mut self.slots, larger);
        old.into_iter().filter(|slot| slot.entry != 0).for_each(|slot| self.place(slot));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_with_the_same_hash_are_told_apart_as_the_table_grows() {
        let hash = |number: u32| u32::MAX - number % 7;
        let mut index = Index::default();
        for number in 0..300 {
            assert_eq!(index.find(hash(number), |found| found == number), None);
            index.add(hash(number), number);
        }
        assert!((0..300).all(|number| index.find(hash(number), |found| found == number) == Some(number)));
        index.clear(0);
        assert_eq!(index.find(hash(1), |_| true), None);
    }
}
