//! The breadth-first search. Whatever the workers, it finds states in the order of a TLC that has one.
//!
//! Each batch has three phases, with the workers in step: make the successors, find which are new, and test those.

mod graph;
mod liveness;
mod seen;
mod slice;
mod trail;

use crate::crew::Crew;
use crate::machine::{Fault, Steps};
use crate::model::{Limits, Model};
use crate::program::{Program, Tests};
use crate::report::{Figures, Report, Setback};
use crate::values::store::Store;
use crate::values::word::mix;
use crate::values::{Failure, Value};
use crate::witnesses::Witnesses;
use crate::worker::{Trouble, Worker};
use anyhow::Result;
use graph::Graph;
use rayon::prelude::*;
use slice::{OUTSIDE, Slice};
use std::time::Instant;
use trail::{NO_PARENT, Trail};

/// Besides one state of each level, TLC audits one in this many.
const STATES_PER_SAMPLE: u64 = 10_000;
/// In a deeper search, ever fewer of the narrow levels have a sample.
const SAMPLED_LEVELS: u64 = 64;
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
    report: &'s mut Report<'o>,
    figures: Figures,
    witnesses: Witnesses,
    seen: Vec<seen::Shard>,
    trail: Trail,
    graph: Option<Graph>,
    slices: Vec<Slice>,
    /// The level that is being explored, the number of its first state, and the level that it leads to.
    level: Vec<Value>,
    first: u32,
    next: Vec<Value>,
    initial_states: u64,
    step_digest: u64,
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
            report,
            figures: Figures::default(),
            witnesses: Witnesses::new(model),
            seen: seen::new(),
            trail: Trail::new()?,
            graph: (!model.tableaux.is_empty()).then(|| Graph::new(program)),
            slices: Vec::new(),
            level: Vec::new(),
            first: 0,
            next: Vec::new(),
            initial_states: 0,
            step_digest: 0,
            started: Instant::now(),
        })
    }

    pub fn run(mut self) -> Result<(Figures, Option<Setback>)> {
        let halt = match self.begin()? {
            None => self.explore()?,
            halt => halt,
        };
        let is_over_budget = self.limits.budget.is_some_and(|budget| self.figures.distinct > budget);
        let halt = match halt {
            _ if is_over_budget => None,
            None | Some(Halt::Limit) => self.check_liveness(),
            halt => halt,
        };
        let (trouble, numbers) = match halt {
            Some(Halt::At(_, trouble @ Trouble::Fault(Fault { failure: Failure::OutOfMemory, .. }))) => {
                (Some(trouble), vec![])
            }
            Some(Halt::At(parent, trouble)) => (Some(trouble), self.trail.way_to(parent)?),
            Some(Halt::Cycle(states)) => (Some(Trouble::Violation), states),
            None | Some(Halt::Limit) => (None, Vec::new()),
        };
        let states =
            if numbers.is_empty() { Vec::new() } else { self.trail.states(&numbers, &mut self.crew.worker())? };
        self.figures.transitions = self.witnesses.transitions(self.model);
        let uncounted = self.figures.generated - self.witnesses.steps.iter().sum::<u64>();
        self.figures.step_digest = self.limits.budget.map(|_| format!("{:x}+{uncounted}", self.step_digest));
        Ok((self.figures, trouble.map(|trouble| Setback { trouble, states })))
    }

    fn begin(&mut self) -> Result<Option<Halt>> {
        let (program, variables, mut all) = (self.program, self.program.variables, Steps::default());
        let generation = self.crew.worker().initial_states(&mut all);
        let (mut digests, mut done) = (Vec::new(), 0);
        while done < all.steps.len() {
            let (started, end) = (Instant::now(), all.steps.len().min(done + 4 * self.crew.batch));
            let ranges = self.cut(done..end);
            for (slice, range) in self.slices.iter_mut().zip(ranges) {
                slice.reset(0..0);
                slice.steps.steps.extend(&all.steps[range.clone()]);
                slice.steps.states.extend(&all.states[range.start * variables..range.end * variables]);
            }
            let tests = &program.initial_tests;
            if let halt @ Some(_) = self.absorb(&[], tests, |worker, slice| slice.test_new_steps(worker, tests))? {
                return Ok(halt);
            }
            let mut worker = self.crew.worker();
            for Slice { steps, prints, .. } in &self.slices {
                let inside = steps.states.chunks(variables).zip(prints).filter(|(_, print)| **print != OUTSIDE);
                digests.extend(inside.map(|(state, _)| worker.digest(state)));
            }
            drop(worker);
            self.crew.adapt(end - done, started.elapsed())?;
            done = end;
        }
        self.report.initial_states(digests)?;
        self.initial_states = self.figures.distinct;
        Ok(generation.err().map(|fault| Halt::At(NO_PARENT, fault.into())))
    }

    /// Makes a slice for each part of `range`, and returns the parts.
    fn cut(&mut self, range: std::ops::Range<usize>) -> Vec<std::ops::Range<usize>> {
        let size = range.len().div_ceil(self.crew.parts(range.len()));
        let parts = Vec::from_iter(range.clone().step_by(size).map(|start| start..range.end.min(start + size)));
        self.slices.resize_with(parts.len(), Slice::default);
        parts
    }

    fn explore(&mut self) -> Result<Option<Halt>> {
        let (limits, program, variables) = (self.limits, self.program, self.program.variables);
        let (mut number, mut next_liveness_check) = (0, FIRST_LIVENESS_CHECK);
        while !self.next.is_empty() {
            self.first += (self.level.len() / variables) as u32;
            self.level = std::mem::take(&mut self.next);
            number += 1;
            let (len, mut done) = (self.level.len() / variables, 0);
            let is_last = limits.max_depth.is_some_and(|steps| number > steps);
            while done < len {
                // The first level is always finished, so that there is a depth to state.
                if number > 1 && limits.millis.is_some_and(|millis| self.started.elapsed().as_millis() >= millis.into())
                {
                    self.figures.steps_in_time = Some(number - 2);
                    self.figures.queued = self.figures.queued.saturating_sub(1);
                    return Ok(Some(Halt::Limit));
                }
                let (started, end, first) = (Instant::now(), len.min(done + self.crew.batch), self.first);
                for (index, range) in self.cut(done..end).into_iter().enumerate() {
                    self.slices[index].reset(first + range.start as u32..first + range.end as u32);
                }
                let level = std::mem::take(&mut self.level);
                let halt = self.absorb(&level, &program.tests, |worker, slice| {
                    let states = &level[(slice.parents.start - first) as usize * variables..];
                    if is_last { slice.probe(worker, states, limits) } else { slice.expand(worker, states, limits) }
                })?;
                self.level = level;
                self.figures.depth = number + u64::from(!self.next.is_empty());
                let explored = match halt {
                    Some(Halt::At(parent, _)) if parent != NO_PARENT => (parent - first) as usize + 1,
                    _ => end,
                };
                self.figures.queued = (len - explored + self.next.len() / variables) as u64;
                if halt.is_some() {
                    return Ok(halt);
                }
                self.crew.adapt(end - done, started.elapsed())?;
                if !is_last {
                    self.sample(number, done..end)?;
                }
                self.report.progress(&self.figures)?;
                done = end;
            }
            if self.graph.as_ref().is_some_and(|graph| graph.explored() >= next_liveness_check) && !self.next.is_empty()
            {
                next_liveness_check = (self.first + len as u32).saturating_mul(4);
                if let halt @ Some(_) = self.check_liveness() {
                    return Ok(halt);
                }
            }
        }
        Ok(None)
    }

    /// Which states are audited depends only on their level and their place in it.
    fn sample(&mut self, level: u64, explored: std::ops::Range<usize>) -> Result<()> {
        let variables = self.program.variables;
        let len = (self.level.len() / variables) as u64;
        let count =
            len / STATES_PER_SAMPLE + u64::from(level.is_multiple_of((level / SAMPLED_LEVELS + 1).next_power_of_two()));
        for part in 0..count {
            let (start, end) = (len * part / count, len * (part + 1) / count);
            let index = (start + mix(level << 32 | part) % (end - start)) as usize;
            if explored.contains(&index) {
                self.report.sample(&mut self.crew.worker(), &self.level[index * variables..][..variables])?;
            }
        }
        Ok(())
    }

    /// Runs the three phases on the slices, which come from `level`.
    fn absorb(
        &mut self,
        level: &[Value],
        tests: &Tests,
        fill: impl Fn(&mut Worker<'a>, &mut Slice) + Sync,
    ) -> Result<Option<Halt>> {
        let share = seen::SHARDS.div_ceil(self.crew.size().min(self.slices.len()));
        self.crew.each(&mut self.slices, |worker, slice| {
            fill(worker, slice);
            slice.route(share);
        });
        let slices = &self.slices;
        let fresh = self.seen.par_chunks_mut(share).enumerate().map(|(owner, shards)| {
            Vec::from_iter(slices.iter().map(|slice| seen::add(shards, owner * share, &slice.routed[owner])))
        });
        for of_owner in fresh.collect::<Vec<_>>() {
            self.slices.iter_mut().zip(of_owner).for_each(|(slice, fresh)| slice.fresh.extend(fresh));
        }
        let witnesses = &self.witnesses;
        self.crew.each(&mut self.slices, |worker, slice| slice.test_fresh_states(worker, tests, witnesses));

        for index in 0..self.slices.len() {
            self.commit(index, level)?;
            if let Some((parent, trouble)) = self.slices[index].trouble {
                return Ok(Some(Halt::At(parent, trouble)));
            }
            self.graph.iter_mut().for_each(|graph| graph.add(&self.slices[index]));
        }
        if self.limits.budget.is_some_and(|budget| self.figures.distinct > budget) {
            return Ok(Some(Halt::Limit));
        }
        let is_full =
            self.bytes(level) > self.limits.heap_bytes || self.figures.distinct > u64::from(u32::MAX - (1 << 28));
        Ok(is_full.then_some(Halt::At(NO_PARENT, OUT_OF_MEMORY)))
    }

    fn bytes(&self, level: &[Value]) -> usize {
        let seen: usize = self.seen.iter().map(seen::Shard::bytes).sum();
        let graph = self.graph.as_ref().map_or(0, Graph::bytes);
        self.store.bytes() + seen + graph + size_of_val(level) + size_of_val(&*self.next)
    }

    /// Counts a slice's steps, and queues its new states.
    fn commit(&mut self, index: usize, level: &[Value]) -> Result<()> {
        let Self { figures, witnesses, report, limits, .. } = self;
        let (slice, variables, mut worker) = (&self.slices[index], self.program.variables, self.crew.worker());
        let mut audited = NO_PARENT;
        for ((step, print), index) in slice.steps.steps.iter().zip(&slice.prints).zip(0..) {
            figures.generated += u64::from(step.ways);
            if step.parent == NO_PARENT {
                continue;
            } else if *print == OUTSIDE {
                figures.cut_steps += u64::from(step.ways);
                continue;
            }
            let parent = || &level[(step.parent - self.first) as usize * variables..][..variables];
            if witnesses.count(step) && std::mem::replace(&mut audited, step.parent) != step.parent {
                report.sample(&mut worker, parent())?;
            }
            if witnesses.is_news(step) {
                witnesses.step(step, [parent(), slice.state(index, variables)], &worker, report)?;
            }
        }
        for (goal, step) in &slice.met {
            witnesses.goal(*goal, slice.state(*step, variables), &worker, report)?;
        }
        for step in &slice.fresh {
            figures.distinct += 1;
            figures.state_limited |= !level.is_empty()
                && limits.max_states.is_some_and(|most| figures.distinct - self.initial_states > most);
            if !figures.state_limited {
                self.trail.add(&slice.steps.steps[*step as usize])?;
                self.next.extend_from_slice(slice.state(*step, variables));
            }
            if limits.shows_all {
                report.show("state", &worker, slice.state(*step, variables))?;
            }
        }
        figures.depth_limited |= slice.has_cut_states;
        self.step_digest = self.step_digest.wrapping_add(slice.step_digest);
        Ok(())
    }

    fn check_liveness(&self) -> Option<Halt> {
        let graph = self.graph.as_ref()?;
        let widest = self.model.tableaux.iter().map(|tableau| tableau.particles.len()).max()?;
        let nodes = widest * graph.explored() as usize;
        let spare = self.limits.heap_bytes.saturating_sub(self.bytes(&self.level));
        let at_once = spare / (nodes * liveness::BYTES_PER_NODE).max(1);
        if nodes >= u32::MAX as usize || at_once == 0 {
            return Some(Halt::At(NO_PARENT, OUT_OF_MEMORY));
        }
        let mut groups = self.model.tableaux.chunks(at_once);
        groups.find_map(|group| group.par_iter().find_map_first(|it| liveness::violation(graph, it))).map(Halt::Cycle)
    }
}
