//! One worker's share of a batch: some states in a row, and their steps in TLC's order.

use super::seen;
use crate::machine::Steps;
use crate::model::Limits;
use crate::program::Tests;
use crate::values::Value;
use crate::values::word::mix;
use crate::witnesses::Witnesses;
use crate::worker::{Trouble, Worker};
use std::ops::Range;

/// The fingerprint of a state that a constraint excludes.
pub const OUTSIDE: u64 = 0;

#[derive(Default)]
pub struct Slice {
    /// The numbers of its states.
    pub parents: Range<u32>,
    pub steps: Steps,
    /// By step.
    pub prints: Vec<u64>,
    /// For each worker, the fingerprints that it looks up, with their steps.
    pub routed: Vec<Vec<(u64, u32)>>,
    /// The steps that lead to new states.
    pub fresh: Vec<u32>,
    /// Where it ended early, if it did. The steps after that are dropped.
    pub trouble: Option<(u32, Trouble)>,
    /// Goals, each with a step that meets it.
    pub met: Vec<(usize, u32)>,
    /// For liveness. A state's label is followed by that of its stuttering step.
    pub state_labels: Vec<u32>,
    pub step_labels: Vec<u32>,
    pub step_digest: u64,
    pub has_cut_states: bool,
}

impl Slice {
    pub fn reset(&mut self, parents: Range<u32>) {
        self.steps.truncate(0, 0);
        self.prints.clear();
        self.fresh.clear();
        self.met.clear();
        self.state_labels.clear();
        self.step_labels.clear();
        (self.parents, self.trouble, self.step_digest, self.has_cut_states) = (parents, None, 0, false);
    }

    pub fn state(&self, step: u32, variables: usize) -> &[Value] {
        &self.steps.states[step as usize * variables..][..variables]
    }

    fn stop(&mut self, steps: usize, parent: u32, trouble: Trouble, variables: usize) {
        self.steps.truncate(steps, variables);
        self.prints.resize(steps, OUTSIDE);
        self.fresh.retain(|step| (*step as usize) < steps);
        self.trouble = Some((parent, trouble));
    }

    pub fn expand(&mut self, worker: &mut Worker<'_>, states: &[Value], limits: &Limits) {
        let program = worker.machine.program;
        for (parent, state) in self.parents.clone().zip(states.chunks_exact(program.variables)) {
            let start = self.steps.steps.len();
            let expansion = worker.expand(state, parent, &mut self.steps);
            self.test_new_steps(worker, &program.tests);
            if self.trouble.is_some() {
                return;
            }
            let is_stuck = self.steps.steps.len() == start && limits.checks_deadlock;
            let ending = expansion.map_err(Trouble::Fault).and(if is_stuck { Err(Trouble::Violation) } else { Ok(()) });
            if let Err(trouble) = ending.and_then(|()| self.label_state(worker, state)) {
                return self.stop(self.prints.len(), parent, trouble, program.variables);
            }
            if limits.budget.is_some() {
                self.digest_steps(worker, state, start, limits.digests_actions);
            }
        }
    }

    /// For states at the limit of depth, which are only checked for deadlock.
    pub fn probe(&mut self, worker: &mut Worker<'_>, states: &[Value], limits: &Limits) {
        let variables = worker.machine.program.variables;
        for (parent, state) in self.parents.clone().zip(states.chunks_exact(variables)) {
            let goes_on = worker.expand(state, parent, &mut self.steps).is_err() || !self.steps.steps.is_empty();
            self.steps.truncate(0, variables);
            self.has_cut_states |= goes_on;
            let ending = if !goes_on && limits.checks_deadlock { Err(Trouble::Violation) } else { Ok(()) };
            if let Err(trouble) = ending.and_then(|()| self.label_state(worker, state)) {
                return self.stop(0, parent, trouble, variables);
            }
        }
    }

    fn label_state(&mut self, worker: &mut Worker<'_>, state: &[Value]) -> Result<(), Trouble> {
        let program = worker.machine.program;
        if !program.state_checks.is_empty() || !program.step_checks.is_empty() {
            worker.set_next(state);
            worker.label(&program.state_checks, &mut self.state_labels)?;
            worker.label(&program.step_checks, &mut self.state_labels)?;
        }
        Ok(())
    }

    pub fn test_new_steps(&mut self, worker: &mut Worker<'_>, tests: &Tests) {
        let program = worker.machine.program;
        let needs_next = tests.is_inside.is_some() || tests.of_step.is_some() || !program.step_checks.is_empty();
        for index in self.prints.len()..self.steps.steps.len() {
            let (step, state) =
                (self.steps.steps[index], &self.steps.states[index * program.variables..][..program.variables]);
            let mut test = || -> Result<u64, Trouble> {
                if needs_next && !worker.admits(state, tests)? {
                    return Ok(OUTSIDE);
                }
                if step.parent != super::trail::NO_PARENT {
                    worker.label(&program.step_checks, &mut self.step_labels)?;
                }
                Ok(worker.fingerprint(state)?)
            };
            match test() {
                Ok(print) => self.prints.push(print),
                Err(trouble) => return self.stop(index + 1, step.parent, trouble, program.variables),
            }
        }
    }

    /// As the mutation check's `StepDigest.java` does.
    fn digest_steps(&mut self, worker: &mut Worker<'_>, state: &[Value], start: usize, tells_actions: bool) {
        let (from, mut digests) = (worker.digest(state), Vec::new());
        for index in (start..self.prints.len()).filter(|index| self.prints[*index] != OUTSIDE) {
            let to = worker.digest(self.state(index as u32, state.len()));
            let action = if tells_actions { self.steps.steps[index].action.into() } else { 0 };
            digests.extend((to != from).then(|| mix(mix(mix(from).wrapping_add(to)).wrapping_add(action))));
        }
        digests.sort_unstable();
        digests.dedup();
        self.step_digest = digests.into_iter().fold(self.step_digest, u64::wrapping_add);
    }

    /// Each worker has `share` of the shards.
    pub fn route(&mut self, share: usize) {
        self.routed.resize(seen::SHARDS.div_ceil(share), Vec::new());
        self.routed.iter_mut().for_each(Vec::clear);
        let owners: [u8; seen::SHARDS] = std::array::from_fn(|shard| (shard / share) as u8);
        for (print, step) in self.prints.iter().zip(0..).filter(|(print, _)| **print != OUTSIDE) {
            self.routed[usize::from(owners[seen::shard_of(*print)])].push((*print, step));
        }
    }

    pub fn test_fresh_states(&mut self, worker: &mut Worker<'_>, tests: &Tests, witnesses: &Witnesses) {
        let variables = worker.machine.program.variables;
        self.fresh.sort();
        for index in 0..if tests.of_state.is_some() { self.fresh.len() } else { 0 } {
            let step = self.fresh[index];
            worker.set_next(self.state(step, variables));
            if let Err(trouble) = worker.require(tests.of_state) {
                self.stop(step as usize + 1, self.steps.steps[step as usize].parent, trouble, variables);
                break;
            }
        }
        if witnesses.missing_goals.is_empty() {
            return;
        }
        // A goal may hold only of a state that counts as one with an earlier one.
        let inside = (0..self.prints.len() as u32).filter(|step| self.prints[*step as usize] != OUTSIDE);
        for step in if worker.machine.program.merges_states() { inside.collect() } else { self.fresh.clone() } {
            worker.set_next(self.state(step, variables));
            for goal in witnesses.met_by(worker) {
                if self.met.iter().all(|(known, _)| *known != goal) {
                    self.met.push((goal, step));
                }
            }
        }
    }
}
