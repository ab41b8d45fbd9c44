//! What a search has found. One thread enters each batch here, in TLC's order, while the others begin the next.

use super::graph::Graph;
use super::slice::{OUTSIDE, Slice};
use super::trail::{NO_PARENT, Trail};
use crate::model::{Limits, Model};
use crate::program::Program;
use crate::report::{Figures, Report};
use crate::values::Value;
use crate::values::word::mix;
use crate::witnesses::Witnesses;
use crate::worker::{Trouble, Worker};
use anyhow::Result;
use std::ops::Range;

/// Besides one state of each level, TLC audits one in this many.
const STATES_PER_SAMPLE: u64 = 10_000;
/// In a deeper search, ever fewer of the narrow levels have a sample.
const SAMPLED_LEVELS: u64 = 64;

/// The states at one distance from the initial ones.
#[derive(Default)]
pub struct Level {
    /// From 1. Level 0 has no states, and leads to the initial ones.
    pub number: u64,
    /// The numbers of its states.
    pub numbers: Range<u32>,
    pub states: Vec<Value>,
}

impl Level {
    pub fn states_from(&self, state: u32, variables: usize) -> &[Value] {
        &self.states[(state - self.numbers.start) as usize * variables..]
    }
}

pub struct Ledger<'s, 'o> {
    limits: &'s Limits,
    variables: usize,
    pub report: &'s mut Report<'o>,
    pub figures: Figures,
    pub witnesses: Witnesses,
    pub trail: Trail,
    pub graph: Option<Graph>,
    /// The states of the next level.
    pub next: Vec<Value>,
    initial_states: u64,
    pub step_digest: u64,
}

impl<'s, 'o> Ledger<'s, 'o> {
    pub fn new(model: &Model, limits: &'s Limits, program: &Program, report: &'s mut Report<'o>) -> Result<Self> {
        Ok(Self {
            limits,
            variables: program.variables,
            report,
            figures: Figures::default(),
            witnesses: Witnesses::new(model),
            trail: Trail::new()?,
            graph: (!model.tableaux.is_empty()).then(|| Graph::new(program)),
            next: Vec::new(),
            initial_states: 0,
            step_digest: 0,
        })
    }

    pub fn bytes(&self) -> usize {
        self.graph.as_ref().map_or(0, Graph::bytes) + size_of_val(&*self.next)
    }

    pub fn is_over_budget(&self) -> bool {
        self.limits.budget.is_some_and(|budget| self.figures.distinct > budget)
    }

    /// Enters the slices up to the first that has trouble, and returns that.
    pub fn enter(&mut self, batch: &[Slice], level: &Level, worker: &mut Worker<'_>) -> Result<Option<(u32, Trouble)>> {
        for slice in batch {
            self.count_steps(slice, level, worker)?;
            self.queue_states(slice, level, worker)?;
            self.figures.depth = level.number + u64::from(!self.next.is_empty());
            if level.number > 0 {
                let explored = slice.trouble.map_or(slice.parents.end, |(parent, _)| parent + 1);
                self.figures.queued =
                    u64::from(level.numbers.end - explored) + (self.next.len() / self.variables) as u64;
            }
            if slice.trouble.is_some() {
                return Ok(slice.trouble);
            }
            self.graph.iter_mut().for_each(|graph| graph.add(slice));
        }
        Ok(None)
    }

    fn count_steps(&mut self, slice: &Slice, level: &Level, worker: &mut Worker<'_>) -> Result<()> {
        let Self { figures, witnesses, report, .. } = self;
        let (variables, mut audited) = (self.variables, NO_PARENT);
        for ((step, print), index) in slice.steps.steps.iter().zip(&slice.prints).zip(0..) {
            figures.generated += u64::from(step.ways);
            if step.parent == NO_PARENT {
                continue;
            } else if *print == OUTSIDE {
                figures.cut_steps += u64::from(step.ways);
                continue;
            }
            let parent = || &level.states_from(step.parent, variables)[..variables];
            if witnesses.count(step) && std::mem::replace(&mut audited, step.parent) != step.parent {
                report.sample(worker, parent())?;
            }
            if witnesses.is_news(step) {
                witnesses.step(step, [parent(), slice.state(index, variables)], worker, report)?;
            }
        }
        for (goal, step) in &slice.met {
            witnesses.goal(*goal, slice.state(*step, variables), worker, report)?;
        }
        figures.depth_limited |= slice.has_cut_states;
        self.step_digest = self.step_digest.wrapping_add(slice.step_digest);
        Ok(())
    }

    fn queue_states(&mut self, slice: &Slice, level: &Level, worker: &Worker<'_>) -> Result<()> {
        let Self { figures, limits, .. } = self;
        for step in &slice.fresh {
            figures.distinct += 1;
            self.initial_states += u64::from(level.number == 0);
            figures.state_limited |=
                limits.max_states.is_some_and(|most| figures.distinct - self.initial_states > most);
            if !figures.state_limited {
                self.trail.add(&slice.steps.steps[*step as usize])?;
                self.next.extend_from_slice(slice.state(*step, self.variables));
            }
            if limits.shows_all {
                self.report.show("state", worker, slice.state(*step, self.variables))?;
            }
        }
        Ok(())
    }

    /// Which states are audited depends only on their level and their place in it.
    pub fn sample(&mut self, level: &Level, explored: Range<u32>, worker: &mut Worker<'_>) -> Result<()> {
        let (number, len) = (level.number, level.numbers.len() as u64);
        let has_own = number.is_multiple_of((number / SAMPLED_LEVELS + 1).next_power_of_two());
        let count = len / STATES_PER_SAMPLE + u64::from(has_own);
        for part in 0..count {
            let (start, end) = (len * part / count, len * (part + 1) / count);
            let state = level.numbers.start + (start + mix(number << 32 | part) % (end - start)) as u32;
            if explored.contains(&state) {
                self.report.sample(worker, &level.states_from(state, self.variables)[..self.variables])?;
            }
        }
        Ok(())
    }
}
