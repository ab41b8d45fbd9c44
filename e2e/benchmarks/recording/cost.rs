//! Usage: THREADS STEPS [bare]. Each step changes a counter under a lock.

use std::sync::Mutex;

struct State {
    // state free: guard=state
    free: u64,
}

fn captured(state: &Mutex<State>, worker: u64) {
    let mut held = state.lock().unwrap();
    // step add: commit actor=worker operation=$call observe=free
    held.free += worker;
}

fn bare(state: &Mutex<State>, worker: u64) {
    let mut held = state.lock().unwrap();
    // step bare:
    held.free += worker;
}

fn main() -> std::io::Result<()> {
    let numbers: Vec<u64> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let step = if std::env::args().len() > 3 { bare } else { captured };
    let (state, threads, steps) = (&Mutex::new(State { free: 0 }), numbers[0], numbers[1]);
    captured(state, 0);
    std::thread::scope(|scope| {
        for worker in 0..threads {
            scope.spawn(move || (0..steps / threads).for_each(|_| step(state, worker)));
        }
    });
    formal_recorder::complete()
}
