//! What one thread does with one state: find its steps, test them, and tell states apart.

use crate::gates::Gates;
use crate::machine::{Fault, Machine, Step, Steps};
use crate::program::{Tests, View};
use crate::units::UnitId;
use crate::values::Value;
use crate::values::digests::Digests;
use crate::values::word::fingerprint;
use std::cmp::Ordering;

/// Why a search cannot go on. Either way, TLC is taken to the place, and says what is wrong there.
#[derive(Clone, Copy, Debug)]
pub enum Trouble {
    Violation,
    Fault(Fault),
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

pub struct Worker<'a> {
    pub machine: Box<Machine<'a>>,
    /// The actions that the current state may enable.
    pub actions: Vec<u32>,
    gates: Gates,
    bits: Vec<u64>,
    exact: Option<Digests>,
    symmetric: Option<Digests>,
    viewed: Vec<Value>,
}

impl<'a> Worker<'a> {
    pub fn new(machine: Box<Machine<'a>>) -> Self {
        let program = machine.program;
        let is_symmetric = !program.symmetry.is_empty() && !matches!(program.view, Some(View::Parts(_)));
        let symmetric = is_symmetric.then(|| Digests::new(program.variables, &program.symmetry));
        let gates = Gates::new(program);
        Self { machine, actions: Vec::new(), gates, bits: Vec::new(), exact: None, symmetric, viewed: Vec::new() }
    }

    pub fn set_next(&mut self, state: &[Value]) {
        self.machine.slots[state.len()..2 * state.len()].copy_from_slice(state);
    }

    /// Makes it the current state, whose steps are to bear the number `parent`.
    pub fn stand_at(&mut self, state: &[Value], parent: u32) {
        self.machine.slots[..state.len()].copy_from_slice(state);
        self.machine.step = Step { parent, ways: 1, ..Step::default() };
        self.gates.open(&mut self.machine, &mut self.bits, &mut self.actions);
    }

    /// Adds the action's steps to `steps`, as far as they can be evaluated.
    pub fn take(&mut self, action: u32, steps: &mut Steps) -> Result<(), Fault> {
        self.emitting_to(steps, |machine, _| Self::run_action(machine, action))
    }

    /// The same for every action.
    pub fn expand(&mut self, state: &[Value], parent: u32, steps: &mut Steps) -> Result<(), Fault> {
        self.stand_at(state, parent);
        self.emitting_to(steps, |machine, actions| actions.iter().try_for_each(|each| Self::run_action(machine, *each)))
    }

    pub fn initial_states(&mut self, steps: &mut Steps) -> Result<(), Fault> {
        self.machine.step = Step { parent: u32::MAX, ways: 1, ..Step::default() };
        self.emitting_to(steps, |machine, _| machine.run(machine.program.initial).map(drop))
    }

    fn emitting_to<T>(&mut self, steps: &mut Steps, run: impl FnOnce(&mut Machine<'a>, &[u32]) -> T) -> T {
        std::mem::swap(&mut self.machine.emitted, steps);
        let result = run(&mut self.machine, &self.actions);
        std::mem::swap(&mut self.machine.emitted, steps);
        result
    }

    #[inline]
    fn run_action(machine: &mut Machine<'_>, number: u32) -> Result<(), Fault> {
        let action = &machine.program.actions[number as usize];
        action.arguments.iter().for_each(|(slot, value)| machine.slots[*slot as usize] = *value);
        machine.step.action = number;
        machine.run(machine.program.groups[action.group].steps).map(drop)
    }

    /// Of the next state, or of the step to it.
    pub fn require(&mut self, test: Option<UnitId>) -> Result<(), Trouble> {
        if test.map_or(Ok(true), |test| self.machine.holds(test))? { Ok(()) } else { Err(Trouble::Violation) }
    }

    /// Makes `state` the next state, and tells whether the constraints admit it. As in TLC, one that they exclude
    /// must satisfy the invariants too.
    pub fn admits(&mut self, state: &[Value], tests: &Tests) -> Result<bool, Trouble> {
        self.set_next(state);
        let is_inside = tests.is_inside.map_or(Ok(true), |test| self.machine.holds(test))?;
        self.require(tests.of_state.filter(|_| !is_inside))?;
        self.require(tests.of_step).map(|()| is_inside)
    }

    /// Adds a bit for each check, in whole words.
    pub fn label(&mut self, checks: &[UnitId], label: &mut Vec<u32>) -> Result<(), Fault> {
        for checks in checks.chunks(32) {
            let mut bits = checks.iter().enumerate().map(|(at, it)| Ok(u32::from(self.machine.holds(*it)?) << at));
            label.push(bits.try_fold(0, |word, bit: Result<u32, Fault>| bit.map(|bit| word | bit))?);
        }
        Ok(())
    }

    pub fn digest(&mut self, state: &[Value]) -> u64 {
        self.exact.get_or_insert_with(|| Digests::new(state.len(), &[])).of(&mut self.machine.values, state)
    }

    /// Equal for the states that count as one, and never 0. It may change the next state.
    #[inline]
    pub fn fingerprint(&mut self, state: &[Value]) -> Result<u64, Fault> {
        let viewed = match &self.machine.program.view {
            None => state,
            Some(View::Prefix(variables)) => &state[..*variables],
            Some(View::Parts(parts)) => return Ok(self.through(parts, state)?.max(1)),
        };
        let print = match &mut self.symmetric {
            Some(digests) => digests.of(&mut self.machine.values, viewed),
            None => fingerprint(viewed),
        };
        Ok(print.max(1))
    }

    /// TLC views the least of a state's permutations.
    fn through(&mut self, view: &[UnitId], state: &[Value]) -> Result<u64, Fault> {
        let Machine { values, program, slots, .. } = &mut *self.machine;
        let least = &mut slots[state.len()..2 * state.len()];
        least.copy_from_slice(state);
        for permutation in &program.symmetry {
            let mut order = Ordering::Equal;
            for (value, least) in state.iter().zip(&mut *least) {
                let image = values.permuted(*value, *permutation);
                order = order.then_with(|| values.compare(image, *least));
                if order.is_gt() {
                    break;
                }
                *least = image;
            }
        }
        self.machine.check(0)?;
        self.viewed.clear();
        for part in view {
            self.viewed.push(self.machine.run(*part)?);
        }
        Ok(fingerprint(&self.viewed))
    }
}
