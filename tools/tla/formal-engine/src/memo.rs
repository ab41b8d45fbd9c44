//! One unit's remembered values. It grows while that helps, and rests while it does not.

use crate::tree::Slot;
use crate::units::cost_of_lookup;
use crate::values::Value;
use crate::values::word::GOLDEN;

const FIRST_BITS: u32 = 6;
/// Below this, a table that seldom helps may only be too small.
const FAIR_BITS: u32 = 12;
const MAX_BITS: u32 = 16;
/// Lookups to skip before it is tried again.
const REST: u32 = 1 << 17;

pub struct Memo {
    keys: Box<[Slot]>,
    /// For each entry its value, then its keys.
    entries: Vec<Value>,
    bits: u32,
    cost: u32,
    hits: u64,
    misses: u64,
    rest: u32,
}

pub enum Lookup {
    Found(Value),
    Missing,
    Resting,
}

impl Memo {
    pub fn new(keys: Box<[Slot]>, cost: u32) -> Self {
        let entries = vec![Value::NONE; (keys.len() + 1) << FIRST_BITS];
        Self { keys, entries, bits: FIRST_BITS, cost, hits: 0, misses: 0, rest: 0 }
    }

    fn place(&self, words: impl Iterator<Item = Value>) -> usize {
        let hash = words.fold(0u64, |hash, word| (hash.rotate_left(23) ^ u64::from(word.0)).wrapping_mul(GOLDEN));
        (hash >> (64 - self.bits)) as usize * (self.keys.len() + 1)
    }

    #[inline]
    pub fn look_up(&mut self, slots: &[Value]) -> Lookup {
        if self.rest > 0 {
            self.rest -= 1;
            return Lookup::Resting;
        }
        let words = self.keys.iter().map(|slot| slots[*slot as usize]);
        let entry = &self.entries[self.place(words.clone())..];
        if entry[0] == Value::NONE || !words.zip(&entry[1..]).all(|(word, key)| word == *key) {
            return Lookup::Missing;
        }
        self.hits += 1;
        Lookup::Found(entry[0])
    }

    /// The value, if it reads nothing and has been evaluated.
    pub fn constant(&self) -> Option<Value> {
        Some(self.entries[0]).filter(|value| self.keys.is_empty() && *value != Value::NONE)
    }

    /// It may take some of `spare_bytes`.
    pub fn store(&mut self, slots: &[Value], value: Value, spare_bytes: &mut usize) {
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
            self.rest = REST;
        } else if can_grow && (self.bits < FAIR_BITS || misses * cost > 2 * hits * lookup) {
            *spare_bytes -= 3 * size_of_val(&*self.entries);
            let grown = vec![Value::NONE; 4 * self.entries.len()];
            self.bits += 2;
            for entry in std::mem::replace(&mut self.entries, grown).chunks(self.keys.len() + 1) {
                let place = self.place(entry[1..].iter().copied());
                self.entries[place..][..entry.len()].copy_from_slice(entry);
            }
        }
    }
}
