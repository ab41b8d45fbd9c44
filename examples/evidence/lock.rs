//! A ticket lock: each thread draws a number, and waits until that number is served.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Default)]
pub struct Dispenser {
    next: AtomicU64,
}

impl Dispenser {
    pub fn draw(&self) -> u64 {
        self.next.fetch_add(1, Ordering::Relaxed)
    }
}

#[derive(Default)]
pub struct TicketLock {
    dispenser: Dispenser,
    serving: AtomicU64,
}

impl TicketLock {
    pub fn lock(&self) {
        let ticket = self.dispenser.draw();
        while self.serving.load(Ordering::Acquire) != ticket {
            std::thread::yield_now();
        }
    }

    pub fn unlock(&self) {
        self.serving.fetch_add(1, Ordering::Release);
    }
}

#[test]
fn no_update_is_lost() {
    let (lock, total) = (TicketLock::default(), AtomicU64::new(0));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                for _ in 0..100 {
                    lock.lock();
                    let seen = total.load(Ordering::Relaxed);
                    std::thread::yield_now();
                    total.store(seen + 1, Ordering::Relaxed);
                    lock.unlock();
                }
            });
        }
    });
    assert_eq!(total.into_inner(), 200);
}
