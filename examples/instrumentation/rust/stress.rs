//! Makes two workers race for a permit, and then runs many jobs on four, one of which is cancelled.

use formal_recorder as recorder;
use pool::Pool;
use std::sync::Barrier;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, io, panic, thread};

const JOBS: u64 = 25;

fn race(pool: &Pool) -> [recorder::Handoff; 2] {
    let (looks, both_looked, both_hold) = (AtomicU32::new(0), Barrier::new(2), &Barrier::new(2));
    recorder::set_hook(move |_step, _point, _actor| {
        if looks.fetch_add(1, Ordering::Relaxed) < 2 {
            both_looked.wait();
        }
    });
    thread::scope(|scope| {
        let work = |worker| {
            pool.run(worker, || _ = both_hold.wait());
            recorder::capture_handoff()
        };
        [1, 2].map(|worker| scope.spawn(move || work(worker))).map(|thread| thread.join().unwrap())
    })
}

fn work(pool: &Pool, worker: u32, cancelled: (u32, u64)) {
    for job in 0..JOBS {
        let body = || if (worker, job) == cancelled { panic::resume_unwind(Box::new(())) } else { thread::yield_now() };
        _ = panic::catch_unwind(|| pool.run(worker, body));
    }
}

fn main() -> io::Result<()> {
    let seed: u64 = env::var("FORMAL_SEED").map_or(Ok(0), |seed| seed.parse()).map_err(io::Error::other)?;
    let pool = &Pool::new(2);
    let raced = &race(pool);
    thread::scope(|scope| {
        for worker in 1..=4 {
            scope.spawn(move || {
                raced.iter().for_each(recorder::accept_handoff);
                work(pool, worker, (1 + (seed % 4) as u32, seed % JOBS));
            });
        }
    });
    recorder::complete()
}
