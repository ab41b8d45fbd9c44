//! What a mismatch tells the user: where it is, the shortest trace that shows it, and how to replay that.

use super::driver::Launcher;
use super::library::{Library, STEPS_FLAG, Selection};
use super::session::{Halt, Mismatch, Session};
use super::shrink;
use diagnostics::Diagnostic;
use harness::Exhibit;
use model_values::trace::{self, Trace};
use replay_protocol::difference::{Difference, MAX_DIFFERENCES, hints};
use replay_protocol::step::{Role, Step};
use replay_protocol::trace_file::{self, CAVEATS_KEY};
use serde_json::json;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};
use trace_generation::ambiguity_warning;
use verdicts::finding::Finding;
use verdicts::result::{Property, Status};

const TIME_TO_SHRINK: Duration = Duration::from_secs(20);

pub struct Rejection {
    label: String,
    /// Of the trace that failed first.
    name: String,
    trace: usize,
    first: Mismatch,
    /// The shortest failing trace that was found, and its mismatch if that is another.
    selection: Selection,
    shorter: Option<Mismatch>,
    diagnostics: Vec<Diagnostic>,
}

impl Rejection {
    pub fn new(library: &Library, label: &str, name: String, selection: Selection, first: Mismatch) -> Self {
        let trace = selection.first_trace();
        let diagnostics = [differences(&first, "The differences:")].into_iter().chain(hint(library, trace, &first));
        Self {
            label: label.to_owned(),
            name,
            trace,
            selection,
            shorter: None,
            diagnostics: diagnostics.collect(),
            first,
        }
    }

    /// Looks for a shorter failing path through the steps of the traces in `pool`.
    pub fn shortened(mut self, library: &Library, launcher: &Launcher, pool: Range<usize>) -> Self {
        self.shorten(library, launcher, pool);
        self
    }

    fn shorten(&mut self, library: &Library, launcher: &Launcher, pool: Range<usize>) -> Option<()> {
        let Some(again) = replay_alone(library, launcher, &self.selection).ok()? else {
            self.diagnostics.push(Diagnostic::warning(
                "Replayed alone, in a new process, this trace passes. Either the driver's reset leaves something behind \
                 from earlier traces, or the program is not deterministic.",
            ));
            return None;
        };
        let now = Instant::now();
        let left = launcher.deadline.map_or(TIME_TO_SHRINK, |end| end.saturating_duration_since(now) / 2);
        let shrunk = shrink::shrink(library, launcher, self.trace, pool, &again, now + left.min(TIME_TO_SHRINK))?;
        let mismatch = replay_alone(library, launcher, &shrunk.selection).ok()??;
        if shrunk.is_minimal {
            self.diagnostics.push(Diagnostic::note("No shorter path through the traces' steps fails."));
        }
        (mismatch.place < self.first.place).then(|| {
            let (step, call) = (mismatch.place + 1, &mismatch.call);
            let heading = format!("The shortest failing trace found is below. At its step {step}, {call}:");
            self.diagnostics.push(differences(&mismatch, &heading));
            (self.selection, self.shorter) = (shrunk.selection.up_to(mismatch.place), Some(mismatch));
        })
    }

    fn shortest(&self) -> &Mismatch {
        self.shorter.as_ref().unwrap_or(&self.first)
    }

    pub fn violations(&self) -> Vec<Property> {
        let mut violations = Vec::from([&self.first, self.shortest()].map(|mismatch| {
            let is_named = mismatch.place > 0 && !mismatch.action.is_empty();
            Property { name: is_named.then(|| mismatch.action.clone()), ..Property::unnamed("mismatch") }
        }));
        violations.dedup();
        violations
    }

    pub fn conclude(&self, library: &Library, finding: &mut Finding) -> Exhibit {
        let Self { label, name, first, selection, .. } = self;
        let command = format!("bazel test {label} --test_arg={STEPS_FLAG}{selection}");
        finding.diagnostics.extend_from_slice(&self.diagnostics);
        finding.diagnostics.push(Diagnostic::note(format!("To replay just these steps:\n{command}")));
        let [at_first, shortest] = [first, self.shortest()].map(
            |mismatch| json!({"step": mismatch.place + 1, "action": mismatch.call, "hints": hints(&mismatch.differences)}),
        );
        let trace = library.file(self.trace).1;
        let section = json!({"trace": trace, "first": at_first, "shortest": shortest, "command": command});
        finding.sections.insert("mismatch", section);
        finding.properties[0].status = Status::Violated;
        let summary = format!("The driver and the model differ at step {} of {name}, {}.", first.place + 1, first.call);
        finding.violate(self.violations(), summary);

        let shown = |step: Step| {
            let mut state: trace::State = step
                .with_role(|role| matches!(role, Role::Compared | Role::Ignored))
                .map(|(name, value)| (name.to_owned(), value.clone().normalized()))
                .collect();
            state.sort();
            trace::Step { action: (step.index > 0).then(|| step.call()), location: None, state }
        };
        let steps = Box::new(library.steps_of(selection).map(move |step| step.map(shown).map_err(io::Error::other)));
        Exhibit {
            trace: Some(Trace { len: self.shortest().place as usize + 1, steps, lasso: None }),
            ..Exhibit::default()
        }
    }

    pub fn write_itf(&self, library: &Library, path: &Path) -> anyhow::Result<()> {
        let origin = library.open(self.selection.first_trace())?;
        let names = |only_parameters: bool| {
            let wanted = origin.variables.iter().filter(|each| !only_parameters || each.role == Role::Parameter);
            wanted.map(|variable| &variable.written).collect::<Vec<_>>()
        };
        let mut meta = trace_file::meta(&self.label);
        meta.insert("description", "A trace on which the driver failed".to_owned());
        meta.extend(origin.meta(CAVEATS_KEY).map(|caveats| (CAVEATS_KEY, caveats.to_owned())));
        let states = library.steps_of(&self.selection).map(|step| {
            let step = step.map_err(io::Error::other)?;
            let mut state = trace_file::call(&step.action, &step.parameters);
            state.extend(step.variables.iter().map(|variable| variable.written.clone()).zip(step.values));
            Ok(state)
        });
        Ok(trace_file::write(path, &json!({"#meta": meta, "vars": names(false), "param_vars": names(true)}), states)?)
    }
}

fn differences(mismatch: &Mismatch, heading: &str) -> Diagnostic {
    let mut lines: Vec<_> = mismatch.differences.iter().take(MAX_DIFFERENCES).map(ToString::to_string).collect();
    if mismatch.differences.len() > MAX_DIFFERENCES {
        lines.push("... and more".to_owned());
    }
    Diagnostic::error(format!("{}\n{}", heading, lines.join("\n")))
}

/// A likely cause that is no fault of the program's.
fn hint(library: &Library, trace: usize, mismatch: &Mismatch) -> Option<Diagnostic> {
    let is_unreported = |each: &Difference| each.path.len() == 1 && each.actual.is_none() && !each.is_element;
    if mismatch.differences.iter().any(is_unreported) {
        return Some(Diagnostic::note("The driver must report every variable that is not in `ignore_vars`."));
    }
    if mismatch.place > 0 && mismatch.action.is_empty() {
        return Some(Diagnostic::note(
            "This trace does not name its actions. Record them in a variable `action_taken`, or use `quint run --mbt`.",
        ));
    }
    let steps = library.open(trace).ok()?;
    steps.meta("ambiguous_actions")?.split(',').find(|action| *action == mismatch.action).map(ambiguity_warning)
}

/// Replays a selection in a new process, as the user's command will.
fn replay_alone(library: &Library, launcher: &Launcher, selection: &Selection) -> Result<Option<Mismatch>, Halt> {
    let mut session = Session::start(launcher, None).map_err(|error| Diagnostic::error(error.to_string()))?;
    let found = session.replay(library.steps_of(selection), &String::new, |_| {})?;
    session.abandon();
    Ok(found)
}
