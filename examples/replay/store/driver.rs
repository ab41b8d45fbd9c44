//! Lets Store.tla drive the store.

use formal_driver::{Driver, Value};
use store::{Full, Store};

/// As in Store.cfg.
const CAPACITY: usize = 2;

struct StoreDriver {
    store: Store,
    reply: Value,
}

fn status(word: &str) -> Value {
    Value::record([("status", word.into())])
}

impl StoreDriver {
    fn new() -> Self {
        Self { store: Store::new(CAPACITY), reply: status("ok") }
    }
}

impl Driver for StoreDriver {
    fn reset(&mut self, _initial: &Value) {
        *self = Self::new();
    }

    fn step(&mut self, action: &str, arguments: &Value) {
        self.reply = status("ok");
        match action {
            "Begin" => self.store.begin(),
            "Put" => self.store.put(arguments["key"].str(), arguments["value"].int()),
            "Delete" => self.store.delete(arguments["key"].str()),
            "Get" => {
                let found = |value: u32| Value::record([("status", "found".into()), ("value", value.into())]);
                self.reply = self.store.get(arguments["key"].str()).map_or(status("missing"), found);
            }
            "Commit" => self.store.commit().unwrap_or_else(|Full| self.reply = status("full")),
            "Rollback" => self.store.rollback(),
            _ => panic!("the model has a new action, {action}"),
        }
    }

    fn state(&self) -> Value {
        Value::record([
            ("data", self.store.committed().into()),
            ("open", self.store.is_open().into()),
            ("reply", self.reply.clone()),
        ])
    }
}

fn main() -> std::io::Result<()> {
    formal_driver::run(StoreDriver::new())
}
