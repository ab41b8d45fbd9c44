//! Limits how many jobs run at once.

use std::sync::{Condvar, Mutex};

struct State {
    free: u32,
    last_user: u32,
}

pub struct Pool {
    state: Mutex<State>,
    released: Condvar,
}

struct Permit<'a> {
    pool: &'a Pool,
    worker: u32,
}

impl Pool {
    pub fn new(permits: u32) -> Self {
        Self { state: Mutex::new(State { free: permits, last_user: 0 }), released: Condvar::new() }
    }

    /// A job is cancelled by unwinding.
    pub fn run(&self, worker: u32, job: impl FnOnce()) {
        let _permit = self.take(worker);
        job();
    }

    pub fn last_user(&self) -> u32 {
        self.state.lock().unwrap().last_user
    }

    fn available(&self) -> u32 {
        self.released.wait_while(self.state.lock().unwrap(), |state| state.free == 0).unwrap().free
    }

    fn take(&self, worker: u32) -> Permit<'_> {
        loop {
            let seen = self.available();
            let mut state = self.state.lock().unwrap();
            if state.free == seen {
                state.free = seen - 1;
                return Permit { pool: self, worker };
            }
        }
    }

    fn release(&self, worker: u32) {
        let mut state = self.state.lock().unwrap();
        state.free += 1;
        state.last_user = worker;
        self.released.notify_all();
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.pool.release(self.worker);
    }
}
