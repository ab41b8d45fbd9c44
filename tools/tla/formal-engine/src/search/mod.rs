//! The breadth-first search. Whatever the workers, it finds states in the order of a TLC that has one.
//!
//! Each batch has three phases, with the workers in step: make the successors, find which are new, and test those.

mod graph;
mod ledger;
mod liveness;
mod seen;
mod slice;
mod trail;

use crate::crew::Crew;
use crate::machine::{Fault, Steps};
use crate::model::{Limits, Model};
use crate::program::{Program, Tests};
use crate::report::{Figures, Report, Setback};
use crate::values::Failure;
use crate::values::store::Store;
use crate::worker::Trouble;
use anyhow::Result;
use ledger::{Ledger, Level};
use rayon::prelude::*;
use slice::{OUTSIDE, Slice};
use std::ops::Range;
use std::time::Instant;
use trail::NO_PARENT;

/// Liveness is checked at this many states, whenever they have grown fourfold, and at the end.
const FIRST_LIVENESS_CHECK: u32 = 50_000;
const OUT_OF_MEMORY: Trouble = Trouble::Fault(Fault { failure: Failure::OutOfMemory, term: 0 });

/// Why a search ended before its last state.
enum Halt {
    /// At this state's steps.
    At(u32, Trouble),
    Cycle(Vec<u32>),
    Limit,
}

pub struct Search<'s, 'a, 'o> {
    model: &'s Model,
    limits: &'s Limits,
    program: &'a Program,
    store: &'a Store,
    crew: &'s mut Crew<'a>,
    ledger: Ledger<'s, 'o>,
    seen: Vec<seen::Shard>,
    level: Level,
    batch: Vec<Slice>,
    /// The batch before, which has yet to be entered.
    earlier: Vec<Slice>,
    started: Instant,
}

impl<'s, 'a, 'o> Search<'s, 'a, 'o> {
    pub fn new(
        model: &'s Model,
        limits: &'s Limits,
        crew: &'s mut Crew<'a>,
        report: &'s mut Report<'o>,
    ) -> Result<Self> {
        let (program, store) = {
            let machine = &crew.worker().machine;
            (machine.program, machine.values.store)
        };
        Ok(Self {
            model,
            limits,
            program,
            store,
            crew,
            ledger: Ledger::new(model, limits, program, report)?,
            seen: seen::new(),
            level: Level::default(),
            batch: Vec::new(),
            earlier: Vec::new(),
            started: Instant::now(),
        })
    }

    pub fn run(mut self) -> Result<(Figures, Option<Setback>)> {
        let halt = match self.begin()? {
            None => self.explore()?,
            halt => halt,
        };
        let halt = match halt {
            _ if self.ledger.is_over_budget() => None,
            None | Some(Halt::Limit) => self.check_liveness(),
            halt => halt,
        };
        let Ledger { mut figures, witnesses, mut trail, step_digest, .. } = self.ledger;
        let (trouble, numbers) = match halt {
            Some(Halt::At(_, trouble @ Trouble::Fault(Fault { failure: Failure::OutOfMemory, .. }))) => {
                (Some(trouble), vec![])
            }
            Some(Halt::At(parent, trouble)) => (Some(trouble), trail.way_to(parent)?),
            Some(Halt::Cycle(states)) => (Some(Trouble::Violation), states),
            None | Some(Halt::Limit) => (None, Vec::new()),
        };
        let states = if numbers.is_empty() { Vec::new() } else { trail.states(&numbers, &mut self.crew.worker())? };
        figures.transitions = witnesses.transitions(self.model);
        let uncounted = figures.generated - witnesses.steps.iter().sum::<u64>();
        figures.step_digest = self.limits.budget.map(|_| format!("{step_digest:x}+{uncounted}"));
        Ok((figures, trouble.map(|trouble| Setback { trouble, states })))
    }

    fn begin(&mut self) -> Result<Option<Halt>> {
        let (tests, variables, mut all) = (&self.program.initial_tests, self.program.variables, Steps::default());
        let generation = self.crew.worker().initial_states(&mut all);
        let (mut digests, mut done) = (Vec::new(), 0);
        while done < all.steps.len() {
            let (started, end) = (Instant::now(), all.steps.len().min(done + 4 * self.crew.batch));
            for (range, slice) in self.cut(done..end).into_iter().zip(&mut self.batch) {
                slice.reset(0..0);
                slice.steps.steps.extend(&all.steps[range.clone()]);
                slice.steps.states.extend(&all.states[range.start * variables..range.end * variables]);
            }
            let share = self.share();
            self.crew.each(&mut self.batch, |worker, slice| {
                slice.test_new_steps(worker, tests);
                slice.route(share);
            });
            self.test_fresh_states(tests);
            let mut worker = self.crew.worker();
            let trouble = self.ledger.enter(&self.batch, &self.level, &mut worker)?;
            if let halt @ Some(_) = self.halt(trouble) {
                return Ok(halt);
            }
            for Slice { steps, prints, .. } in &self.batch {
                let inside = steps.states.chunks(variables).zip(prints).filter(|(_, print)| **print != OUTSIDE);
                digests.extend(inside.map(|(state, _)| worker.digest(state)));
            }
            drop(worker);
            self.crew.adapt(end - done, started.elapsed())?;
            done = end;
        }
        self.ledger.report.initial_states(digests)?;
        Ok(generation.err().map(|fault| Halt::At(NO_PARENT, fault.into())))
    }

    /// Gives the batch a slice for each part of `range`, and returns the parts.
    fn cut(&mut self, range: Range<usize>) -> Vec<Range<usize>> {
        let size = range.len().div_ceil(self.crew.parts(range.len()));
        let parts = Vec::from_iter(range.clone().step_by(size).map(|start| start..range.end.min(start + size)));
        self.batch.resize_with(parts.len(), Slice::default);
        parts
    }

    /// How many shards of fingerprints each worker has.
    fn share(&self) -> usize {
        seen::SHARDS.div_ceil(self.crew.size().min(self.batch.len()))
    }

    fn explore(&mut self) -> Result<Option<Halt>> {
        let mut next_liveness_check = FIRST_LIVENESS_CHECK;
        while !self.ledger.next.is_empty() {
            let (states, first) = (std::mem::take(&mut self.ledger.next), self.level.numbers.end);
            let end = first + (states.len() / self.program.variables) as u32;
            self.level = Level { number: self.level.number + 1, numbers: first..end, states };
            if let halt @ Some(_) = self.explore_level()? {
                return Ok(halt);
            }
            if end >= next_liveness_check && !self.ledger.next.is_empty() {
                next_liveness_check = end.saturating_mul(4);
                if let halt @ Some(_) = self.check_liveness() {
                    return Ok(halt);
                }
            }
        }
        Ok(None)
    }

    fn explore_level(&mut self) -> Result<Option<Halt>> {
        let (limits, program, number) = (self.limits, self.program, self.level.number);
        let is_last = limits.max_depth.is_some_and(|steps| number > steps);
        let enter = |ledger: &mut Ledger<'_, '_>, batch: &[Slice], level: &Level, crew: &Crew<'_>| {
            let trouble = ledger.enter(batch, level, &mut crew.worker())?;
            if let (Some(first), Some(last), None, false) = (batch.first(), batch.last(), trouble, is_last) {
                ledger.sample(level, first.parents.start..last.parents.end, &mut crew.worker())?;
            }
            ledger.report.progress(&ledger.figures)?;
            anyhow::Ok(trouble)
        };
        let (mut rest, mut is_waiting) = (self.level.numbers.start as usize..self.level.numbers.end as usize, false);
        while !rest.is_empty() {
            // The first level is always finished, so that there is a depth to state.
            if number > 1 && limits.millis.is_some_and(|millis| self.started.elapsed().as_millis() >= millis.into()) {
                self.ledger.figures.steps_in_time = Some(number - 2);
                self.ledger.figures.queued = self.ledger.figures.queued.saturating_sub(1);
                return Ok(Some(Halt::Limit));
            }
            let (started, size) = (Instant::now(), rest.len().min(self.crew.batch));
            for (range, slice) in self.cut(rest.start..rest.start + size).into_iter().zip(&mut self.batch) {
                slice.reset(range.start as u32..range.end as u32);
            }
            rest.start += size;
            let (share, Self { crew, ledger, level, batch, earlier, .. }) = (self.share(), &mut *self);
            let mut expand = || {
                crew.each(batch, |worker, slice| {
                    let states = level.states_from(slice.parents.start, program.variables);
                    if is_last {
                        slice.probe(worker, states, limits)
                    } else {
                        slice.expand(worker, states, limits)
                    }
                    slice.route(share);
                });
            };
            if is_waiting {
                let trouble = rayon::join(|| enter(ledger, earlier, level, crew), expand).0?;
                if let halt @ Some(_) = self.halt(trouble) {
                    return Ok(halt);
                }
            } else {
                expand();
            }
            self.test_fresh_states(&program.tests);
            is_waiting = self.crew.size() > 1 && !rest.is_empty() && self.batch.iter().all(|it| it.trouble.is_none());
            if is_waiting {
                std::mem::swap(&mut self.batch, &mut self.earlier);
            } else {
                let trouble = enter(&mut self.ledger, &self.batch, &self.level, self.crew)?;
                if let halt @ Some(_) = self.halt(trouble) {
                    return Ok(halt);
                }
            }
            self.crew.adapt(size, started.elapsed())?;
        }
        Ok(None)
    }

    /// The second and third phases.
    fn test_fresh_states(&mut self, tests: &Tests) {
        let (share, batch) = (self.share(), &self.batch);
        let fresh = self.seen.par_chunks_mut(share).enumerate().map(|(owner, shards)| {
            Vec::from_iter(batch.iter().map(|slice| seen::add(shards, owner * share, &slice.routed[owner])))
        });
        for of_owner in fresh.collect::<Vec<_>>() {
            self.batch.iter_mut().zip(of_owner).for_each(|(slice, fresh)| slice.fresh.extend(fresh));
        }
        let witnesses = &self.ledger.witnesses;
        self.crew.each(&mut self.batch, |worker, slice| slice.test_fresh_states(worker, tests, witnesses));
    }

    /// Whether the search ends with the batch that was just entered.
    fn halt(&self, trouble: Option<(u32, Trouble)>) -> Option<Halt> {
        let is_full =
            self.bytes() > self.limits.heap_bytes || self.ledger.figures.distinct > u64::from(u32::MAX - (1 << 28));
        match trouble {
            Some((parent, trouble)) => Some(Halt::At(parent, trouble)),
            None if self.ledger.is_over_budget() => Some(Halt::Limit),
            None => is_full.then_some(Halt::At(NO_PARENT, OUT_OF_MEMORY)),
        }
    }

    fn bytes(&self) -> usize {
        let seen: usize = self.seen.iter().map(seen::Shard::bytes).sum();
        self.store.bytes() + seen + self.ledger.bytes() + size_of_val(&*self.level.states)
    }

    fn check_liveness(&self) -> Option<Halt> {
        let graph = self.ledger.graph.as_ref()?;
        let widest = self.model.tableaux.iter().map(|tableau| tableau.particles.len()).max()?;
        let nodes = widest * graph.explored() as usize;
        let spare = self.limits.heap_bytes.saturating_sub(self.bytes());
        let at_once = spare / (nodes * liveness::BYTES_PER_NODE).max(1);
        if nodes >= u32::MAX as usize || at_once == 0 {
            return Some(Halt::At(NO_PARENT, OUT_OF_MEMORY));
        }
        let mut groups = self.model.tableaux.chunks(at_once);
        groups.find_map(|group| group.par_iter().find_map_first(|it| liveness::violation(graph, it))).map(Halt::Cycle)
    }
}
