//! A pool of permits that threads take and give back.

use std::sync::{Condvar, Mutex};
use std::thread;

const PERMITS: usize = 2;

struct State {
    free: usize,
}

struct Pool {
    state: Mutex<State>,
    returned: Condvar,
}

impl Pool {
    fn take(&self) {
        let mut state = self.state.lock().unwrap();
        while state.free == 0 {
            state = self.returned.wait(state).unwrap();
        }
        state.free -= 1;
    }

    fn give_back(&self) {
        let mut state = self.state.lock().unwrap();
        state.free += 1;
        self.returned.notify_one();
    }
}

fn main() {
    let pool = Pool { state: Mutex::new(State { free: PERMITS }), returned: Condvar::new() };
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for _ in 0..1000 {
                    pool.take();
                    pool.give_back();
                }
            });
        }
    });
    assert_eq!(pool.state.lock().unwrap().free, PERMITS);
}
