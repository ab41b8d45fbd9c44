//! A key-value store of limited capacity, which is changed in transactions.

use std::collections::BTreeMap;

pub struct Full;

pub struct Store {
    capacity: usize,
    data: BTreeMap<String, u32>,
    open: bool,
    /// None is a deletion.
    pending: BTreeMap<String, Option<u32>>,
}

impl Store {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, data: BTreeMap::new(), open: false, pending: BTreeMap::new() }
    }

    pub fn committed(&self) -> &BTreeMap<String, u32> {
        &self.data
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    pub fn begin(&mut self) {
        self.open = true;
    }

    pub fn put(&mut self, key: &str, value: u32) {
        self.pending.insert(key.to_owned(), Some(value));
    }

    pub fn delete(&mut self, key: &str) {
        self.pending.insert(key.to_owned(), None);
    }

    pub fn get(&self, key: &str) -> Option<u32> {
        self.pending.get(key).copied().unwrap_or(self.data.get(key).copied())
    }

    /// Applies all of the transaction, or none of it.
    pub fn commit(&mut self) -> Result<(), Full> {
        self.open = false;
        let mut next = self.data.clone();
        for (key, write) in std::mem::take(&mut self.pending) {
            match write {
                Some(value) => next.insert(key, value),
                None => next.remove(&key),
            };
        }
        if next.len() > self.capacity {
            return Err(Full);
        }
        self.data = next;
        Ok(())
    }

    pub fn rollback(&mut self) {
        self.open = false;
        self.pending.clear();
    }
}
