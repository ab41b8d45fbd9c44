//! One unit's remembered values. It grows while that helps, and rests while it does not.

use crate::tree::Slot;
use crate::units::{MAX_KEYS, cost_of_lookup};
use crate::values::Value;
use crate::values::word::weight;

const FIRST_BITS: u32 = 6;
/// Below this, a table that seldom helps may only be too small.
const FAIR_BITS: u32 = 12;
const MAX_BITS: u32 = 16;
/// Misses to let pass before it is tried again.
const REST: u32 = 1 << 17;
const WEIGHTS: [u64; MAX_KEYS] = {
    let (mut weights, mut index) = ([0; MAX_KEYS], 0);
    while index < MAX_KEYS {
        (weights[index], index) = (weight(index), index + 1);
    }
    weights
};

/// Generated code reads the public fields, and does what `look_up` does.
#[derive(Default)]
pub struct Memo {
    /// Where `entries` is.
    pub address: usize,
    /// Takes a hash to an entry. While it rests, that leaves two, which stay in the processor's cache.
    pub shift: u64,
    pub hits: u64,
    keys: Box<[Slot]>,
    /// For each entry its value, then its keys.
    entries: Vec<Value>,
    bits: u32,
    cost: u32,
    misses: u64,
    rest: u32,
}

impl Memo {
    pub fn new(keys: Box<[Slot]>, cost: u32) -> Self {
        let mut memo = Self { keys, cost, ..Self::default() };
        memo.resize(FIRST_BITS);
        memo
    }

    fn resize(&mut self, bits: u32) {
        let old = std::mem::replace(&mut self.entries, vec![Value::NONE; (self.keys.len() + 1) << bits]);
        (self.bits, self.shift, self.address) = (bits, (64 - bits).into(), self.entries.as_ptr().expose_provenance());
        for entry in old.chunks(self.keys.len() + 1).filter(|entry| entry[0] != Value::NONE) {
            let place = self.place(entry[1..].iter().copied());
            self.entries[place..][..entry.len()].copy_from_slice(entry);
        }
    }

    fn place(&self, words: impl Iterator<Item = Value>) -> usize {
        let terms = words.zip(&WEIGHTS).map(|(word, weight)| u64::from(word.0).wrapping_mul(*weight));
        (terms.fold(0, u64::wrapping_add) >> self.shift) as usize * (self.keys.len() + 1)
    }

    pub fn look_up(&mut self, slots: &[Value]) -> Option<Value> {
        let words = self.keys.iter().map(|slot| slots[*slot as usize]);
        let entry = &self.entries[self.place(words.clone())..];
        let is_found = entry[0] != Value::NONE && words.zip(&entry[1..]).all(|(word, key)| word == *key);
        self.hits += u64::from(is_found);
        is_found.then_some(entry[0])
    }

    /// The value, if it reads nothing and has been evaluated.
    pub fn constant(&self) -> Option<Value> {
        self.entries.first().copied().filter(|value| self.keys.is_empty() && *value != Value::NONE)
    }

    /// It may take some of `spare_bytes`.
    #[inline]
    pub fn store(&mut self, slots: &[Value], value: Value, spare_bytes: &mut usize) {
        if self.rest > 0 {
            self.rest -= 1;
            if self.rest == 0 {
                (self.shift, self.hits) = ((64 - self.bits).into(), 0);
            }
            return;
        }
        let place = self.place(self.keys.iter().map(|slot| slots[*slot as usize]));
        self.entries[place] = value;
        for (key, slot) in self.entries[place + 1..].iter_mut().zip(&self.keys) {
            *key = slots[*slot as usize];
        }
        self.misses += 1;
        if self.misses >> self.bits > 0 {
            self.adapt(spare_bytes);
        }
    }

    #[cold]
    fn adapt(&mut self, spare_bytes: &mut usize) {
        let (hits, misses) = (std::mem::take(&mut self.hits), std::mem::take(&mut self.misses));
        let (lookup, cost) = (u64::from(cost_of_lookup(self.keys.len())), u64::from(self.cost));
        let can_grow = self.bits < MAX_BITS && 3 * size_of_val(&*self.entries) <= *spare_bytes;
        // A miss pays for the lookup, and about as much again for the store.
        if (self.bits >= FAIR_BITS || !can_grow) && hits.saturating_mul(cost) < (hits + 2 * misses) * lookup {
            (self.rest, self.shift) = (REST, 63);
        } else if can_grow && (misses * cost).saturating_mul(1 << FAIR_BITS) > (hits * lookup) << self.bits {
            // The larger it is, the more each lookup costs.
            *spare_bytes -= 3 * size_of_val(&*self.entries);
            self.resize(self.bits + 2);
        }
    }
}
