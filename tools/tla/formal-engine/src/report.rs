//! What the engine tells the bridge: one message in a line, as a word and then numbers. `Takeover.java` reads them.

use crate::machine::Steps;
use crate::model::{Model, Term};
use crate::values::word::{GOLDEN, mix};
use crate::values::{Failure, Value};
use crate::worker::{Trouble, Worker};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

/// The `Figures` of the tlc crate's compiled.rs.
#[derive(Default, Serialize)]
pub struct Figures {
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    pub depth: u64,
    pub transitions: BTreeMap<String, u64>,
    pub cut_steps: u64,
    pub depth_limited: bool,
    pub state_limited: bool,
    pub steps_in_time: Option<u64>,
    pub step_digest: Option<String>,
    pub traces: Option<u64>,
    pub failed_behaviour: Option<String>,
    pub compiled_units: usize,
}

/// What went wrong, and the states that TLC must explore to see it.
pub struct Setback {
    pub trouble: Trouble,
    pub states: Vec<Vec<Value>>,
}

pub struct Report<'o> {
    out: &'o mut (dyn Write + Send),
    last_progress: Instant,
}

impl<'o> Report<'o> {
    pub fn new(out: &'o mut (dyn Write + Send)) -> Self {
        Self { out, last_progress: Instant::now() }
    }

    pub fn line(&mut self, text: impl Display) -> io::Result<()> {
        writeln!(self.out, "{text}")
    }

    fn values(&mut self, start: impl Display, worker: &Worker<'_>, values: &[Value]) -> io::Result<()> {
        let mut numbers = Vec::new();
        values.iter().for_each(|value| worker.machine.values.encode(*value, &mut numbers));
        write!(self.out, "{start}")?;
        numbers.iter().try_for_each(|number| write!(self.out, " {number}"))
    }

    pub fn show(&mut self, start: impl Display, worker: &Worker<'_>, values: &[Value]) -> io::Result<()> {
        self.values(start, worker, values).and_then(|()| self.line(""))
    }

    /// Also sends what has been written. That fails if the bridge has gone, and so ends the engine.
    pub fn progress(&mut self, figures: &Figures) -> io::Result<()> {
        if self.last_progress.elapsed() >= PROGRESS_INTERVAL {
            self.last_progress = Instant::now();
            let Figures { depth, generated, distinct, queued, traces, .. } = figures;
            self.line(format_args!("progress {depth} {generated} {distinct} {queued} {}", traces.unwrap_or(0)))?;
        }
        self.out.flush()
    }

    /// How many distinct ones there are, and the sum of their digests.
    pub fn initial_states(&mut self, mut digests: Vec<u64>) -> io::Result<()> {
        digests.sort_unstable();
        digests.dedup();
        let sum = digests.iter().fold(0u64, |sum, digest| sum.wrapping_add(*digest));
        self.line(format_args!("initial {} {}", digests.len(), sum as i64))
    }

    /// A state for TLC to audit, with all that the engine makes of it. One with trouble is left to the search.
    pub fn sample(&mut self, worker: &mut Worker<'_>, state: &[Value]) -> io::Result<()> {
        let Ok(numbers) = account_of(worker, state) else { return Ok(()) };
        self.values("sample", worker, state)?;
        numbers.iter().try_for_each(|number| write!(self.out, " {}", *number as i64))?;
        self.line("")
    }

    pub fn end(
        &mut self,
        model: &Model,
        worker: &Worker<'_>,
        figures: &Figures,
        setback: Option<Setback>,
    ) -> io::Result<()> {
        setback.iter().flat_map(|setback| &setback.states).try_for_each(|state| self.show("path", worker, state))?;
        self.line(format_args!("figures {}", serde_json::to_string(figures)?))?;
        match setback.map(|setback| setback.trouble) {
            None => self.line("end passed"),
            Some(trouble) => self.line(format_args!("end {}", describe(model, trouble))),
        }
    }
}

/// Its kind and, for a fault, the term and what is wrong with it.
pub fn describe(model: &Model, trouble: Trouble) -> String {
    let Trouble::Fault(fault) = trouble else { return "violation".to_owned() };
    let (kind, what) = match fault.failure {
        Failure::OutOfMemory => return "out_of_memory".to_owned(),
        Failure::Error(what) => ("error", what),
        Failure::Unsupported(what) => ("unsupported", what),
    };
    let what = match model.terms.get(fault.term as usize).filter(|_| what.is_empty()) {
        Some(Term::Apply(name, _) | Term::Operator(name)) => format!("`{}`", model.symbols[*name as usize].name),
        Some(Term::Unsupported(what)) => what.clone(),
        _ => what.to_owned(),
    };
    format!("{kind} {} {what}", fault.term)
}

/// The state's label, then for each step its action, its digest and its fingerprint. `Audit.java` computes the same.
fn account_of(worker: &mut Worker<'_>, state: &[Value]) -> Result<Vec<u64>, Trouble> {
    let (program, mut steps) = (worker.machine.program, Steps::default());
    let folded = |worker: &mut Worker<'_>, checks: &[u32]| {
        let fold = |sum: u64, check: &u32| {
            worker.machine.holds(*check).map(|holds| sum.wrapping_add(holds.into()).wrapping_mul(GOLDEN))
        };
        checks.iter().try_fold(1, fold)
    };
    worker.expand(state, 0, &mut steps)?;
    worker.set_next(state);
    let mut numbers = vec![folded(worker, &program.state_checks)? ^ mix(folded(worker, &program.step_checks)?)];
    for (step, next) in steps.steps.iter().zip(steps.states.chunks(state.len())) {
        let is_inside = worker.admits(next, &program.tests)?;
        let label = if is_inside { folded(worker, &program.step_checks)? } else { 0 };
        let print = if is_inside && program.merges_states() { worker.fingerprint(next)? } else { 0 };
        numbers.extend([step.action.into(), worker.digest(next) ^ mix(label), print]);
    }
    Ok(numbers)
}
