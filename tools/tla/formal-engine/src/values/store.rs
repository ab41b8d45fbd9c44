//! Holds each compound value once, for all workers. Nothing in it moves or changes.

use super::word::{GOLDEN, TAG_MASK, Value};
use hashbrown::HashTable;
use memmap2::{MmapOptions, MmapRaw};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A word is a byte offset. The last few are kept for marks that no value may equal.
pub const MAX_BYTES: usize = 0xffff_0000;
/// A value's length, then one more word, then its items.
pub const HEADER_BYTES: usize = 8;
const SHARDS: usize = 64;

#[repr(align(128))]
#[derive(Default)]
struct Shard(Mutex<HashTable<(u32, Value)>>);

#[repr(align(128))]
struct Counter(AtomicUsize);

pub struct Store {
    memory: MmapRaw,
    used: Counter,
    shards: Vec<Shard>,
}

/// A value that may not be in the store yet.
#[derive(Clone, Copy)]
pub struct Contents<'a> {
    pub tag: u32,
    /// A function's domain, a wide integer's bits, or whether a set is `1..n`.
    pub extra: u32,
    pub items: &'a [Value],
}

impl Contents<'_> {
    pub fn hash(&self) -> u32 {
        let add = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(GOLDEN);
        let (pairs, rest) = self.items.as_chunks::<2>();
        let start = add(u64::from(self.extra) + 1, rest.first().map_or(0, |last| last.0.into()));
        (pairs.iter().fold(start, |hash, [low, high]| add(hash, super::word::pair(*low, *high))) >> 32) as u32
    }
}

impl Store {
    /// The system gives it pages only as they are written.
    pub fn new(bytes: usize) -> std::io::Result<Self> {
        let memory = MmapOptions::new().len(bytes.clamp(1 << 16, MAX_BYTES)).no_reserve_swap().map_anon()?.into();
        let shards = (0..SHARDS).map(|_| Shard::default()).collect();
        Ok(Self { memory, used: Counter(AtomicUsize::new(HEADER_BYTES)), shards })
    }

    pub fn address(&self) -> usize {
        self.memory.as_ptr() as usize
    }

    pub fn bytes(&self) -> usize {
        let entries: usize = self.shards.iter().map(|shard| shard.0.lock().map_or(0, |table| table.capacity())).sum();
        self.used.0.load(Relaxed) + entries * 10
    }

    fn header(&self, value: Value) -> *const u32 {
        debug_assert!(((value.0 & !TAG_MASK) as usize) < self.used.0.load(Relaxed) && !value.is_small());
        self.memory.as_ptr().wrapping_add((value.0 & !TAG_MASK) as usize).cast()
    }

    /// The elements of a set in TLC's order, or the values of a function in the order of its domain.
    pub fn items(&self, value: Value) -> &[Value] {
        // SAFETY: callers pass only words that `intern` gave, after it had written all of this.
        unsafe { std::slice::from_raw_parts(self.header(value).add(2).cast(), *self.header(value) as usize) }
    }

    pub fn extra(&self, value: Value) -> u32 {
        // SAFETY: as in `items`.
        unsafe { *self.header(value).add(1) }
    }

    pub fn holds(&self, value: Value, contents: Contents<'_>) -> bool {
        let items = self.items(value);
        value.tag() == contents.tag
            && self.extra(value) == contents.extra
            && items.len() == contents.items.len()
            && items.iter().zip(contents.items).all(|(one, other)| one == other)
    }

    /// None if it is full.
    pub fn intern(&self, contents: Contents<'_>, hash: u32) -> Option<Value> {
        let spread = |hash: u32| u64::from(hash).wrapping_mul(GOLDEN).rotate_left(20);
        let mut table = self.shards[(hash >> 26) as usize].0.lock().ok()?;
        let is_it = |(other, value): &(u32, Value)| *other == hash && self.holds(*value, contents);
        if let Some((_, value)) = table.find(spread(hash), is_it) {
            return Some(*value);
        }
        let bytes = (HEADER_BYTES + size_of_val(contents.items)).next_multiple_of(8);
        let offset = self.used.0.fetch_add(bytes, Relaxed);
        if offset + bytes > self.memory.len() {
            return None;
        }
        // SAFETY: these bytes are within the map and ours alone. Others learn of them through a lock or a join.
        unsafe {
            let header = self.memory.as_mut_ptr().add(offset).cast::<u32>();
            header.write(contents.items.len() as u32);
            header.add(1).write(contents.extra);
            header.add(2).cast::<Value>().copy_from_nonoverlapping(contents.items.as_ptr(), contents.items.len());
        }
        let value = Value(offset as u32 | contents.tag);
        table.insert_unique(spread(hash), (hash, value), |(hash, _)| spread(*hash));
        Some(value)
    }
}
