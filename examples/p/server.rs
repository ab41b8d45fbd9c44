//! A lock server, with a few clients that take turns at it. It logs what it does as P events.

use std::collections::VecDeque;

#[derive(Default)]
struct Lock {
    holder: Option<u64>,
    waiting: VecDeque<u64>,
}

fn log(event: &str, client: u64) {
    println!(r#"{{"event": "{event}", "payload": {{"client": {client}, "lock": "printer"}}}}"#);
}

impl Lock {
    fn acquire(&mut self, client: u64) {
        log("eAcquire", client);
        if self.holder.is_some() {
            self.waiting.push_back(client);
        } else {
            self.grant(client);
        }
    }

    fn release(&mut self) {
        let Some(client) = self.holder.take() else { return };
        log("eRelease", client);
        if let Some(next) = self.waiting.pop_front() {
            self.grant(next);
        }
    }

    fn grant(&mut self, client: u64) {
        self.holder = Some(client);
        log("eGrant", client);
    }
}

fn main() {
    let seed: u64 = std::env::var("FORMAL_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let mut lock = Lock::default();
    for client in 0..8 {
        lock.acquire(client);
        if (seed >> client) & 1 == 1 {
            lock.release();
        }
    }
    while lock.holder.is_some() {
        lock.release();
    }
}
