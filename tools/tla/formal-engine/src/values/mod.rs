//! TLC's values, and one worker's access to them.
//!
//! An operation that fails notes why, and returns some valid value. Whoever started the evaluation looks at the end.

mod collections;
pub mod digests;
pub mod operators;
mod order;
pub mod store;
#[cfg(test)]
mod tests;
pub mod wire;
pub mod word;

use std::cell::Cell;
use store::{Contents, Store};
use word::{FUNCTION, GOLDEN, SET, WIDE_INTEGER};
pub use word::{Kind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// TLC should fail here too.
    Error(&'static str),
    /// TLC may well have a value.
    Unsupported(&'static str),
    OutOfMemory,
}

pub const POSITION_BITS: u32 = 12;
pub const ABSENT: u32 = u32::MAX;
const RECENT_BITS: u32 = 14;
pub const RESULT_BITS: u32 = 14;
const ORDER_BITS: u32 = 14;

/// Where a key is in a domain. Generated code reads these.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Position {
    pub key_and_domain: u64,
    pub index: u32,
}

pub struct Values<'a> {
    pub store: &'a Store,
    pub positions: [Position; 1 << POSITION_BITS],
    /// Each is a result and its three operands.
    pub results: [[Value; 4]; 1 << RESULT_BITS],
    pub empty_set: Value,
    orders_by_domain: bool,
    failure: Cell<Option<Failure>>,
    /// Spares most calls of the store, which take a lock.
    recent: Vec<(u32, Value)>,
    /// Pairs of compound values that are known to be in ascending order.
    orders: Vec<Cell<u64>>,
    /// `1..n`, by `n`.
    indices: Vec<Value>,
    scratch: Vec<Value>,
}

impl<'a> Values<'a> {
    pub fn new(store: &'a Store, orders_by_domain: bool) -> Self {
        let mut values = Self {
            store,
            positions: [Position::default(); 1 << POSITION_BITS],
            empty_set: Value::NONE,
            orders_by_domain,
            failure: Cell::new(None),
            recent: vec![(0, Value::NONE); 1 << RECENT_BITS],
            results: [[Value::NONE; 4]; 1 << RESULT_BITS],
            orders: vec![Cell::new(0); 1 << ORDER_BITS],
            indices: Vec::new(),
            scratch: Vec::new(),
        };
        values.empty_set = values.sorted_set(&[]);
        values
    }

    #[cold]
    pub fn fail(&self, failure: Failure) -> Value {
        self.failure.set(self.failure.get().or(Some(failure)));
        Value::FALSE
    }

    pub fn error(&self, what: &'static str) -> Value {
        self.fail(Failure::Error(what))
    }

    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    pub fn take_failure(&self) -> Option<Failure> {
        self.failure.take()
    }

    pub fn truth(&self, value: Value) -> bool {
        if value != Value::TRUE && value != Value::FALSE {
            self.error("a condition that is no Boolean");
        }
        value == Value::TRUE
    }

    pub fn number(&self, value: Value) -> i64 {
        if value.is_small() {
            (value.0 as i32 >> 1).into()
        } else if value.tag() == WIDE_INTEGER {
            (self.store.extra(value) as i32).into()
        } else {
            self.error("arithmetic on what is no integer");
            1
        }
    }

    pub fn integer(&mut self, number: i64) -> Value {
        match i32::try_from(number) {
            Ok(number @ -0x4000_0000..0x4000_0000) => Value::small(number),
            Ok(number) => self.intern(Contents { tag: WIDE_INTEGER, extra: number as u32, items: &[] }),
            Err(_) => self.error("an integer beyond 32 bits"),
        }
    }

    fn intern(&mut self, contents: Contents<'_>) -> Value {
        let hash = contents.hash();
        let recent = &mut self.recent[hash as usize % (1 << RECENT_BITS)];
        if recent.0 != hash || recent.1 == Value::NONE || !self.store.holds(recent.1, contents) {
            let Some(value) = self.store.intern(contents, hash) else {
                self.fail(Failure::OutOfMemory);
                return self.empty_set;
            };
            *recent = (hash, value);
        }
        recent.1
    }

    /// The elements must be distinct, and in order.
    pub fn sorted_set(&mut self, items: &[Value]) -> Value {
        let counts_from_one = items.is_empty()
            || (items[0], items[items.len() - 1]) == (Value::small(1), Value::small(items.len() as i32));
        self.intern(Contents { tag: SET, extra: counts_from_one.into(), items })
    }

    pub fn set(&mut self, items: &mut [Value]) -> Value {
        items.sort_unstable_by(|one, other| self.compare(*one, *other));
        let mut len = items.len().min(1);
        for index in 1..items.len() {
            items[len] = items[index];
            len += usize::from(items[len] != items[len - 1]);
        }
        self.sorted_set(&items[..len])
    }

    pub fn function(&mut self, domain: Value, items: &[Value]) -> Value {
        // Generated code trusts a function to have a value for each key.
        if self.elements(domain).len() != items.len() || self.has_failed() {
            return self.error("a function that is not whole");
        }
        self.intern(Contents { tag: FUNCTION, extra: domain.0, items })
    }

    /// The keys must be distinct.
    pub fn function_of_pairs(&mut self, mut pairs: Vec<(Value, Value)>) -> Value {
        pairs.sort_unstable_by(|one, other| self.compare(one.0, other.0));
        let (keys, items): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let domain = self.sorted_set(&keys);
        self.function(domain, &items)
    }

    pub fn indices(&mut self, len: usize) -> Value {
        if self.indices.len() <= len {
            self.indices.resize(len + 1, Value::NONE);
        }
        if self.indices[len] == Value::NONE {
            self.indices[len] = self.sorted_set(&Vec::from_iter((1..=len as i32).map(Value::small)));
        }
        self.indices[len]
    }

    pub fn tuple(&mut self, items: &[Value]) -> Value {
        let domain = self.indices(items.len());
        self.function(domain, items)
    }

    pub fn elements(&self, set: Value) -> &'a [Value] {
        if set.tag() != SET {
            self.error("what is no set, where a set is needed");
            return &[];
        }
        self.store.items(set)
    }

    /// A function's domain and values.
    pub fn parts(&self, function: Value) -> (Value, &'a [Value]) {
        if function.tag() != FUNCTION {
            self.error("what is no function, where a function is needed");
            return (self.empty_set, &[]);
        }
        (Value(self.store.extra(function)), self.store.items(function))
    }

    pub fn is_sequence(&self, value: Value) -> bool {
        value.tag() == FUNCTION && self.store.extra(Value(self.store.extra(value))) == 1
    }

    pub fn sequence(&self, value: Value) -> &'a [Value] {
        if self.is_sequence(value) {
            return self.store.items(value);
        }
        self.fail(match value.kind() {
            Kind::Text => Failure::Unsupported("a string that is used as a sequence"),
            _ => Failure::Error("what is no sequence, where a sequence is needed"),
        });
        &[]
    }

    /// Where `key` is in the set `domain`, or [`ABSENT`].
    pub fn position(&mut self, domain: Value, key: Value) -> u32 {
        let key_and_domain = word::pair(key, domain);
        let place = (key_and_domain.wrapping_mul(GOLDEN) >> (64 - POSITION_BITS)) as usize;
        if self.positions[place].key_and_domain != key_and_domain {
            let index = self.find(self.elements(domain), key).map_or(ABSENT, |index| index as u32);
            if self.has_failed() {
                return ABSENT;
            }
            self.positions[place] = Position { key_and_domain, index };
        }
        self.positions[place].index
    }

    /// `key` must tell the operation from all others.
    #[inline]
    pub fn remembered(&mut self, key: [Value; 3], compute: impl FnOnce(&mut Self) -> Value) -> Value {
        let hash = (0..3).map(|at| u64::from(key[at].0).wrapping_mul(word::weight(at))).fold(0, u64::wrapping_add);
        let place = (hash >> (64 - RESULT_BITS)) as usize;
        let [result, first, second, third] = self.results[place];
        if [first, second, third] == key {
            return result;
        }
        let result = compute(self);
        if !self.has_failed() {
            self.results[place] = [result, key[0], key[1], key[2]];
        }
        result
    }

    /// Lends `build` an empty buffer.
    fn with_scratch(&mut self, build: impl FnOnce(&mut Self, &mut Vec<Value>) -> Value) -> Value {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        let value = build(self, &mut scratch);
        self.scratch = scratch;
        value
    }
}

/// A word that is no value, to stand for an operation in the key of [`Values::remembered`].
pub fn mark(number: u8) -> Value {
    Value(u32::MAX << 12 | u32::from(number) << 3)
}
