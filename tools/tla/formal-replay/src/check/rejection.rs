//! What a mismatch tells the user: where it is, the shortest trace that shows it, and how to replay that.

use super::driver::Launcher;
use super::library::{Library, Selection};
use super::session::{Halt, Mismatch, Session};
use super::{STEPS_FLAG, shrink};
use replay_protocol::difference::{MAX_DIFFERENCES, hints};
use trace_generation::ambiguity_warning;
use replay_protocol::step::{ACTION_KEY, ARGUMENTS_KEY, Role, Step};
use replay_protocol::wire::write_object;
use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use harness::report::{self, COUNTEREXAMPLE_FILE};
use model_values::trace::{self, Trace};
use model_values::value::Value;
use serde_json::json;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};
use system::bazel_test::BazelTest;
use verdicts::result::{CheckResult, Property, Status, Verdict};

const TIME_TO_SHRINK: Duration = Duration::from_secs(20);

pub struct Rejection {
    library: Library,
    /// The shortest failing trace that was found.
    selection: Selection,
    len: usize,
}

impl Rejection {
    pub fn conclude(
        library: Library,
        launcher: &Launcher,
        found: Selection,
        first: Mismatch,
        shrinks: bool,
        result: &mut CheckResult,
    ) -> Self {
        let trace = found.first_trace();
        let name = if shrinks { library.describe(trace) } else { format!("{STEPS_FLAG}{found}") };
        let summary = format!("The driver and the model differ at step {} of {name}, {}.", first.place + 1, first.call);
        result.diagnostics.push(differences(&first, "The differences:"));
        result.diagnostics.extend(hint(&library, trace, &first));

        let shortest = shrinks.then(|| shorten(&library, launcher, &found, &first, result)).flatten();
        let (selection, last) =
            shortest.as_ref().map_or((&found, &first), |(selection, mismatch)| (selection, mismatch));
        let command = format!("bazel test {} --test_arg={STEPS_FLAG}{selection}", result.label);
        result.diagnostics.push(Diagnostic::note(format!("To replay just these steps:\n{command}")));
        let described = |mismatch: &Mismatch| json!({"step": mismatch.place + 1, "action": mismatch.call, "hints": hints(&mismatch.differences)});
        let section = json!({"trace": library.file(trace).1, "first": described(&first), "shortest": described(last), "command": command});
        result.sections.insert("mismatch", section);

        for mismatch in [&first, last] {
            let is_named = mismatch.place > 0 && !mismatch.action.is_empty();
            result.violations.push(if is_named {
                Property::named("mismatch", &mismatch.action)
            } else {
                Property::unnamed("mismatch")
            });
        }
        result.violations.dedup();
        result.properties[0].status = Status::Violated;
        result.conclude(Verdict::Rejected, summary);
        Self { selection: selection.clone(), len: last.place as usize + 1, library }
    }

    pub fn publish(&self, test: &BazelTest, result: &CheckResult) -> Result<()> {
        let shown = |step: Step| {
            let mut state: trace::State = step
                .with_role(|role| matches!(role, Role::Compared | Role::Ignored))
                .map(|(name, value)| (name.to_owned(), value.clone().normalized()))
                .collect();
            state.sort();
            trace::Step { action: (step.index > 0).then(|| step.call()), location: None, state }
        };
        let steps = self.library.steps_of(&self.selection).map(|step| step.map(shown).map_err(io::Error::other));
        report::publish(test, result, Some(Trace { len: self.len, steps: Box::new(steps), lasso: None }), None)?;
        // That file has no named arguments, which a replay needs.
        let file = File::create(test.outputs.join(COUNTEREXAMPLE_FILE))?;
        self.write_itf(BufWriter::new(file), &result.label).context("cannot write the failing trace")
    }

    fn write_itf(&self, mut file: impl Write, label: &str) -> Result<()> {
        let variables = self.library.open(self.selection.first_trace())?.variables;
        let names = |only_parameters: bool| {
            let wanted = variables.iter().filter(|variable| !only_parameters || variable.role == Role::Parameter);
            json!(wanted.map(|variable| &variable.written).collect::<Vec<_>>())
        };
        let meta = json!({"format": "ITF", "source": label, "description": "A trace on which the driver failed", "rules_formal": "1"});
        write!(file, "{{\"#meta\":{meta},\n\"vars\":{},\n\"param_vars\":{},\n\"states\":[", names(false), names(true))?;
        for (index, step) in self.library.steps_of(&self.selection).enumerate() {
            let step = step?;
            let some = |value: &Value| {
                Value::Record(vec![("tag".into(), Value::Str("Some".into())), ("value".into(), value.clone())])
            };
            let picks =
                Value::Record(step.parameters.iter().map(|(name, value)| (name.clone(), some(value))).collect());
            let action = Value::Str(step.action.clone());
            let values = variables.iter().map(|variable| &*variable.written).zip(&step.values);
            let mut members = Vec::new();
            write_object(&mut members, [(ACTION_KEY, &action), (ARGUMENTS_KEY, &picks)].into_iter().chain(values));
            write!(file, "{}\n{{\"#meta\":{{\"index\":{index}}},", if index == 0 { "" } else { "," })?;
            file.write_all(&members[1..])?;
        }
        file.write_all(b"\n]}\n")?;
        Ok(file.flush()?)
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
    let is_unreported =
        |each: &replay_protocol::difference::Difference| each.path.len() == 1 && each.actual.is_none() && !each.is_element;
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

fn shorten(
    library: &Library,
    launcher: &Launcher,
    found: &Selection,
    first: &Mismatch,
    result: &mut CheckResult,
) -> Option<(Selection, Mismatch)> {
    let Some(again) = replay_alone(library, launcher, found).ok()? else {
        result.diagnostics.push(Diagnostic::warning(
            "Replayed alone, in a new process, this trace passes. Either the driver's reset leaves something behind from \
             earlier traces, or the program is not deterministic.",
        ));
        return None;
    };
    let now = Instant::now();
    let time =
        launcher.deadline.map_or(TIME_TO_SHRINK, |end| (end.saturating_duration_since(now) / 2).min(TIME_TO_SHRINK));
    let shrunk = shrink::shrink(library, launcher, found.first_trace(), &again, now + time)?;
    let mismatch = replay_alone(library, launcher, &shrunk.selection).ok()??;
    if shrunk.is_minimal {
        result.diagnostics.push(Diagnostic::note("No shorter path through the traces' steps fails."));
    }
    (mismatch.place < first.place).then(|| {
        let heading = format!(
            "The shortest failing trace found is below. At its step {}, {}:",
            mismatch.place + 1,
            mismatch.call
        );
        result.diagnostics.push(differences(&mismatch, &heading));
        (shrunk.selection.up_to(mismatch.place), mismatch)
    })
}
