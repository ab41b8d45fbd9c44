//! Runs jobs in order of priority, within a budget of credits.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex};

const BYTES_PER_CREDIT: u32 = 1024;

/// The fewest credits that cover a job of this size.
pub fn price(bytes: u32) -> u32 {
    bytes.div_ceil(BYTES_PER_CREDIT)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Queued,
    Running,
    /// Still running, but asked to stop.
    Cancelling,
}

struct State {
    free: u32,
    open: bool,
    /// Each job's phase and the credits that it holds. A lower number goes first.
    jobs: BTreeMap<u32, (Phase, u32)>,
}

pub struct Dispatcher {
    credits: u32,
    state: Mutex<State>,
    refunded: Condvar,
    announced: AtomicBool,
    on_close: fn(),
}

impl Dispatcher {
    pub fn new(credits: u32, on_close: fn()) -> Self {
        let state = Mutex::new(State { free: credits, open: true, jobs: BTreeMap::new() });
        Self { credits, state, refunded: Condvar::new(), announced: AtomicBool::new(false), on_close }
    }

    /// Queues a job, unless the dispatcher is closed, has that job already, or lacks the credits.
    pub fn submit(&self, job: u32, bytes: u32) -> bool {
        let cost = price(bytes);
        let mut state = self.state.lock().unwrap();
        if !state.open || state.jobs.contains_key(&job) || cost > state.free {
            return false;
        }
        state.jobs.insert(job, (Phase::Queued, cost));
        state.free -= cost;
        true
    }

    /// Gives a worker the most urgent queued job, which it must then `finish`.
    pub fn start(&self) -> Option<u32> {
        let mut state = self.state.lock().unwrap();
        let (&job, &(_, cost)) = state.jobs.iter().find(|(_, (phase, _))| *phase == Phase::Queued)?;
        state.jobs.insert(job, (Phase::Running, cost));
        Some(job)
    }

    /// Drops a queued job. A running one keeps its credits until its worker finishes it.
    pub fn cancel(&self, job: u32) {
        let mut state = self.state.lock().unwrap();
        let Some(&(phase, cost)) = state.jobs.get(&job) else { return };
        if phase == Phase::Queued {
            let refund = cost;
            state.jobs.remove(&job);
            state.free += refund;
            self.refunded.notify_all();
        } else if phase == Phase::Running {
            state.jobs.insert(job, (Phase::Cancelling, cost));
        }
    }

    pub fn finish(&self, job: u32) {
        let mut state = self.state.lock().unwrap();
        let (_, cost) = state.jobs.remove(&job).expect("only a started job is finished");
        state.free += cost;
        self.refunded.notify_all();
    }

    /// Refuses further jobs. Those that were accepted still run.
    pub fn close(&self) {
        let mut state = self.state.lock().unwrap();
        state.open = false;
        drop(state);
        if !self.announced.swap(true, Ordering::AcqRel) {
            self.announce();
        }
    }

    fn announce(&self) {
        (self.on_close)();
    }

    /// Closes, and waits for every credit to come back.
    pub fn shut_down(&self) {
        self.close();
        let mut state = self.state.lock().unwrap();
        while state.free < self.credits {
            state = self.refunded.wait(state).unwrap();
        }
    }

    pub fn free_credits(&self) -> u32 {
        let state = self.state.lock().unwrap();
        state.free
    }

    pub fn is_open(&self) -> bool {
        let state = self.state.lock().unwrap();
        state.open
    }

    pub fn phase(&self, job: u32) -> Option<Phase> {
        let state = self.state.lock().unwrap();
        state.jobs.get(&job).map(|&(phase, _)| phase)
    }
}
