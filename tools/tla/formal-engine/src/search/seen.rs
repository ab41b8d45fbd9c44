//! The fingerprints of the states found so far. Each worker has its own part of them, so none takes a lock.

const SHARD_BITS: u32 = 6;
pub const SHARDS: usize = 1 << SHARD_BITS;
/// The memory is asked for this many places at once.
const LOOKAHEAD: usize = 32;

/// Open addressing, in which 0 is an empty place.
pub struct Shard {
    places: Vec<u64>,
    len: usize,
}

pub fn new() -> Vec<Shard> {
    (0..SHARDS).map(|_| Shard { places: vec![0; 64], len: 0 }).collect()
}

pub fn shard_of(print: u64) -> usize {
    (print >> (64 - SHARD_BITS)) as usize
}

impl Shard {
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.places)
    }

    fn home(&self, print: u64) -> usize {
        ((u128::from(print << SHARD_BITS) * self.places.len() as u128) >> 64) as usize
    }

    /// Whether it is new.
    fn insert(&mut self, print: u64) -> bool {
        let mut place = self.home(print);
        while self.places[place] != 0 {
            if self.places[place] == print {
                return false;
            }
            place = if place + 1 == self.places.len() { 0 } else { place + 1 };
        }
        self.places[place] = print;
        self.len += 1;
        if self.len * 4 > self.places.len() * 3 {
            self.grow();
        }
        true
    }

    #[cold]
    fn grow(&mut self) {
        let grown = Self { places: vec![0; self.places.len() * 2], len: 0 };
        let old = std::mem::replace(self, grown).places;
        for print in old.into_iter().filter(|print| *print != 0) {
            self.insert(print);
        }
    }
}

/// Adds the fingerprints to `shards`, which start at number `first`. Returns the number that goes with each new one.
pub fn add(shards: &mut [Shard], first: usize, numbered: &[(u64, u32)]) -> Vec<u32> {
    let mut new = Vec::new();
    for numbered in numbered.chunks(LOOKAHEAD) {
        let homes = numbered.iter().map(|(print, _)| (&shards[shard_of(*print) - first], *print));
        std::hint::black_box(homes.fold(0, |bits, (shard, print)| bits ^ shard.places[shard.home(print)]));
        let is_new = |(print, _): &&(u64, u32)| shards[shard_of(*print) - first].insert(*print);
        new.extend(numbered.iter().filter(is_new).map(|(_, number)| *number));
    }
    new
}
