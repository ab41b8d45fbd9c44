//! The workers of one request, and the compiler that speeds them up as they go.

use crate::machine::Machine;
use crate::model::Limits;
use crate::native::Compiler;
use crate::program::Program;
use crate::units::UnitId;
use crate::values::store::Store;
use crate::worker::Worker;
use anyhow::Result;
use rayon::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// About where compiling a unit costs less than evaluating it has.
const HOT: u32 = 3000;
const MAX_MEMO_BYTES: usize = 24 << 20;
/// Between two batches the clock is read, progress is reported, and hot code is compiled.
const BATCH_TIME: Duration = Duration::from_millis(20);
const MAX_BATCH_PER_WORKER: usize = 2048;

pub struct Crew<'a> {
    workers: Vec<Mutex<Worker<'a>>>,
    /// After the workers, so that it is dropped after them. Never locked: the mutex only lets threads share the crew.
    compiler: Mutex<Compiler>,
    threshold: u32,
    pub compiled_units: usize,
    /// How many states or behaviours to take on at once. It changes no result.
    pub batch: usize,
}

impl<'a> Crew<'a> {
    /// One worker for each thread of the current pool.
    pub fn new(program: &'a Program, store: &'a Store, limits: &Limits) -> Result<Self> {
        let count = rayon::current_num_threads();
        let memo_bytes = (limits.heap_bytes / 8 / count).min(MAX_MEMO_BYTES);
        let worker = |_| Mutex::new(Worker::new(Machine::new(program, store, limits.heap_bytes, memo_bytes)));
        let (workers, threshold) = ((0..count).map(worker).collect(), if limits.shows_all { 1 } else { HOT });
        Ok(Self { workers, compiler: Compiler::new()?.into(), threshold, compiled_units: 0, batch: 8 * count })
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// Into how many parts to cut a batch, so that no worker waits long for another.
    pub fn parts(&self, items: usize) -> usize {
        if self.size() == 1 { 1 } else { items.div_ceil(8).clamp(1, 12 * self.size()) }
    }

    /// The one of this thread.
    pub fn worker(&self) -> MutexGuard<'_, Worker<'a>> {
        own(&self.workers)
    }

    pub fn each<T: Send>(&self, parts: &mut [T], work: impl Fn(&mut Worker<'a>, &mut T) + Sync) {
        let workers = &self.workers;
        parts.par_iter_mut().with_max_len(1).for_each(|part| work(&mut own(workers), part));
    }

    /// Called after each batch, with its size and the time that it took.
    pub fn adapt(&mut self, items: usize, elapsed: Duration) -> Result<()> {
        if elapsed > 2 * BATCH_TIME {
            self.batch = (self.batch / 2).max(self.size());
        } else if elapsed < BATCH_TIME && items >= self.batch {
            self.batch = (self.batch * 2).min(MAX_BATCH_PER_WORKER * self.size());
        }
        let workers = self.workers.iter_mut().map(|worker| worker.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut machines = Vec::from_iter(workers.map(|worker| &mut worker.machine));
        let is_hot = |unit: &usize| {
            let heat = || machines.iter().fold(0u32, |sum, machine| sum.saturating_add(machine.units[*unit].heat));
            machines[0].units[*unit].code.is_none() && heat() >= self.threshold
        };
        let hot = Vec::from_iter((0..machines[0].units.len()).filter(is_hot).map(|unit| unit as UnitId));
        if !hot.is_empty() {
            let compiler = self.compiler.get_mut().unwrap_or_else(PoisonError::into_inner);
            for (unit, code) in hot.iter().zip(compiler.compile(&hot, machines[0])?) {
                machines.iter_mut().for_each(|machine| machine.units[*unit as usize].code = Some(code));
            }
            self.compiled_units += hot.len();
        }
        Ok(())
    }
}

fn own<'w, 'a>(workers: &'w [Mutex<Worker<'a>>]) -> MutexGuard<'w, Worker<'a>> {
    workers[rayon::current_thread_index().unwrap_or(0)].lock().unwrap_or_else(PoisonError::into_inner)
}
