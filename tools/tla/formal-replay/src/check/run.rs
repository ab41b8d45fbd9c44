//! Takes the driver through a choice of traces, up to the first mismatch.

use super::coverage::Coverage;
use super::driver::Launcher;
use super::library::{Library, STEPS_FLAG, Selection};
use super::rejection::Rejection;
use super::session::{Halt, Session};
use diagnostics::Diagnostic;
use replay_protocol::step::{Role, Steps};
use std::fs::File;
use system::bazel_test::Shard;
use verdicts::result::Property;

/// None if every step matched, and the driver then left as it should.
pub type Outcome = Result<Option<Rejection>, Halt>;

pub struct Run<'a> {
    library: &'a Library,
    launcher: &'a Launcher,
    log: File,
    label: &'a str,
    pub coverage: Coverage,
}

impl<'a> Run<'a> {
    pub fn new(library: &'a Library, launcher: &'a Launcher, log: File, label: &'a str) -> Self {
        Self { library, launcher, log, label, coverage: Coverage::default() }
    }

    pub fn replay_shard(&mut self, shard: Shard) -> Outcome {
        // How many traces there are is not the user's choice, so a spare shard repeats one.
        let (first, all) = ((shard.index % self.library.len() as u64) as usize, 0..self.library.len());
        let found = self.replay((first..all.end).step_by(shard.count as usize))?;
        Ok(found.map(|rejection| rejection.shortened(self.library, self.launcher, all)))
    }

    /// `is_to_be_shortened` is given the first violation.
    pub fn replay_input(&mut self, input: usize, is_to_be_shortened: impl FnOnce(&Property) -> bool) -> Outcome {
        let traces = self.library.traces_of(input);
        Ok(self.replay(traces.clone())?.map(|rejection| match is_to_be_shortened(&rejection.violations()[0]) {
            true => rejection.shortened(self.library, self.launcher, traces),
            false => rejection,
        }))
    }

    pub fn replay_selection(&mut self, selection: &Selection) -> Outcome {
        let mut session = self.start()?;
        self.begin(selection.first_trace())?;
        let name = || format!("{STEPS_FLAG}{selection}");
        let Some(mismatch) =
            session.replay(self.library.steps_of(selection), &name, |step| self.coverage.step(step))?
        else {
            return session.finish().map(|()| None);
        };
        session.abandon();
        let found = selection.up_to(mismatch.place);
        Ok(Some(Rejection::new(self.library, self.label, format!("{STEPS_FLAG}{found}"), found, mismatch)))
    }

    fn replay(&mut self, traces: impl Iterator<Item = usize>) -> Outcome {
        let mut session = self.start()?;
        for trace in traces {
            let steps = self.begin(trace)?;
            let name = || self.library.describe(trace);
            if let Some(mismatch) = session.replay(steps, &name, |step| self.coverage.step(step))? {
                session.abandon();
                let found = Selection::prefix(trace, mismatch.place);
                return Ok(Some(Rejection::new(self.library, self.label, name(), found, mismatch)));
            }
        }
        session.finish().map(|()| None)
    }

    fn start(&self) -> Result<Session<'a>, Diagnostic> {
        Session::start(self.launcher, self.log.try_clone().ok())
            .map_err(|error| Diagnostic::error(format!("{error:#}")))
    }

    fn begin(&mut self, trace: usize) -> Result<Steps<'static>, Diagnostic> {
        let (steps, name) = (self.library.open(trace)?, || self.library.describe(trace));
        if !steps.variables.iter().any(|variable| variable.role == Role::Compared) {
            let advice = "Check `ignore_vars` and `param_vars`.";
            return Err(Diagnostic::error(format!("No variable of {} is left to compare. {advice}", name())));
        }
        let unreadable = |error| Diagnostic::error(format!("`#meta.caveats` of {} cannot be read: {error}", name()));
        self.coverage.begin(self.library.generated_set_of(trace), &steps).map_err(unreadable)?;
        Ok(steps)
    }
}
