//! Shows TLC a state for each goal and a step for each action, so that it is TLC that says they were met.

use crate::machine::Step;
use crate::model::Model;
use crate::report::Report;
use crate::values::Value;
use crate::worker::Worker;
use std::io;

/// An action's step is audited when it is the first of its group, and again each time they grow by this factor.
const AUDIT_FACTOR: u64 = 1024;

pub struct Witnesses {
    pub missing_goals: Vec<usize>,
    missing_marks: u32,
    /// By action. A definition above an action leaves no mark, so TLC sees each one's first step.
    is_unshown: Vec<bool>,
    /// By action, the mark of its own name.
    own_marks: Vec<u32>,
    /// By action, its group. By group, how many steps may pass before the next is audited, and the next such gap.
    groups: Vec<usize>,
    audits: Vec<(u64, u64)>,
    /// By action.
    pub steps: Vec<u64>,
}

impl Witnesses {
    pub fn new(model: &Model) -> Self {
        let mark = |name| model.must_fire.iter().position(|wanted| wanted == name).map_or(0, |bit| 1 << bit);
        Self {
            missing_goals: (0..model.goals.len()).collect(),
            missing_marks: (0..model.must_fire.len()).fold(0, |marks, bit| marks | 1 << bit),
            is_unshown: vec![!model.must_fire.is_empty(); model.actions.len()],
            own_marks: model.actions.iter().map(|action| mark(&action.name)).collect(),
            groups: model.actions.iter().map(|action| action.group).collect(),
            audits: vec![(0, AUDIT_FACTOR); model.groups.len()],
            steps: vec![0; model.actions.len()],
        }
    }

    /// Whether more behaviours might show TLC something new.
    pub fn are_missing(&self) -> bool {
        !self.missing_goals.is_empty() || self.missing_marks != 0
    }

    /// Whether TLC should see this step.
    pub fn is_news(&self, step: &Step) -> bool {
        step.marks & self.missing_marks != 0 || self.is_unshown[step.action as usize]
    }

    /// Which of the missing goals the worker's next state meets. One that cannot be evaluated is for TLC to judge.
    pub fn met_by(&self, worker: &mut Worker<'_>) -> impl Iterator<Item = usize> {
        let goals = &worker.machine.program.goals;
        self.missing_goals.iter().copied().filter(move |goal| !matches!(worker.machine.holds(goals[*goal]), Ok(false)))
    }

    pub fn goal(
        &mut self,
        goal: usize,
        state: &[Value],
        worker: &Worker<'_>,
        report: &mut Report<'_>,
    ) -> io::Result<()> {
        let Some(index) = self.missing_goals.iter().position(|missing| *missing == goal) else { return Ok(()) };
        self.missing_goals.remove(index);
        report.show(format_args!("goal {goal}"), worker, state)
    }

    /// For each step within the constraints. Returns whether the state before it should be audited.
    #[inline]
    pub fn count(&mut self, step: &Step) -> bool {
        self.steps[step.action as usize] += u64::from(step.ways);
        let (left, gap) = &mut self.audits[self.groups[step.action as usize]];
        let is_due = *left == 0;
        (*left, *gap) = if is_due { (*gap, gap.saturating_mul(AUDIT_FACTOR)) } else { (*left - 1, *gap) };
        is_due
    }

    pub fn step(
        &mut self,
        step: &Step,
        states: [&[Value]; 2],
        worker: &Worker<'_>,
        report: &mut Report<'_>,
    ) -> io::Result<()> {
        self.missing_marks &= !(step.marks | self.own_marks[step.action as usize]);
        self.is_unshown[step.action as usize] = false;
        report.show(format_args!("step {}", step.marks), worker, &states.concat())
    }

    pub fn transitions(&self, model: &Model) -> std::collections::BTreeMap<String, u64> {
        let mut by_name = std::collections::BTreeMap::new();
        for (action, steps) in model.actions.iter().zip(&self.steps) {
            *by_name.entry(action.name.clone()).or_default() += steps;
        }
        by_name
    }
}
