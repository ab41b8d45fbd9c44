//! Three clients submit and cancel jobs while two workers run them.

use dispatcher::Dispatcher;
use std::{env, io, thread};

const ROUNDS: u32 = 40;

/// Chance alone might never cancel a job in each of its phases.
fn cancel_in_each_phase(dispatcher: &Dispatcher) {
    dispatcher.submit(1, 2000);
    dispatcher.cancel(1);
    dispatcher.submit(1, 2000);
    dispatcher.start();
    dispatcher.cancel(1);
    dispatcher.finish(1);
}

fn submit_and_cancel(dispatcher: &Dispatcher, job: u32, seed: u32) {
    for round in seed..seed + ROUNDS {
        dispatcher.submit(job, 1 + (round * 613 + job * 389) % 2048);
        thread::yield_now();
        if (round + job).is_multiple_of(3) {
            dispatcher.cancel(job);
        }
    }
}

fn work(dispatcher: &Dispatcher) {
    loop {
        let was_open = dispatcher.is_open();
        let job = dispatcher.start();
        thread::yield_now();
        match job {
            Some(job) => dispatcher.finish(job),
            None if was_open => {}
            None => return,
        }
    }
}

fn main() -> io::Result<()> {
    let seed = env::var("FORMAL_SEED").map_or(Ok(0), |seed| seed.parse()).map_err(io::Error::other)?;
    let dispatcher = &Dispatcher::new(3, || {});
    cancel_in_each_phase(dispatcher);
    thread::scope(|workers| {
        workers.spawn(|| work(dispatcher));
        workers.spawn(|| work(dispatcher));
        thread::scope(|clients| {
            for job in 1..=3 {
                clients.spawn(move || submit_and_cancel(dispatcher, job, seed));
            }
        });
        // Not `shut_down`, which a leak would hang.
        dispatcher.close();
    });
    formal_recorder::complete()
}
