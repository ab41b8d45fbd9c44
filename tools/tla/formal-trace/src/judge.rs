//! Turns the searches' reports into a finding. It is finished only with a behaviour for every trace, and a trace that
//! is left open outranks a rejection.

mod bounds;
mod one_trace;

use crate::explain::{self, Explainer};
use crate::findings::Loaded;
use crate::history::History;
use crate::request::Check;
use crate::session::{self, Session};
use crate::setup::{Constants, Setup};
use anyhow::Result;
use bounds::Totals;
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use harness::Exhibit;
use std::collections::BTreeSet;
use system::process::Ending;
use tlc::run::Setting;
use trace_log::recording::Recording;
use trace_log::{Format, Trace};
use verdicts::finding::{Finding, Piece, Scope};
use verdicts::result::{Property, PropertyResult, Status};

/// Further traces that fail are only counted, and named in `properties`.
const MAX_FAILURES_SHOWN: u64 = 10;

/// Why one trace did not pass.
struct Failure {
    /// Empty if the trace was left open.
    violations: Vec<Property>,
    summary: String,
    errors: Vec<Diagnostic>,
}

impl Failure {
    fn incomplete(summary: impl Into<String>, errors: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { violations: Vec::new(), summary: summary.into(), errors: errors.into_iter().collect() }
    }
}

pub struct Judge<'a> {
    request: &'a Check,
    setting: &'a Setting<'a>,
    finding: &'a mut Finding,
    explainer: Explainer<'a>,
    totals: Totals,
    /// The summaries of the first trace that was rejected, and of the first that was left open.
    first_rejected: Option<String>,
    first_incomplete: Option<String>,
    history: Option<History>,
    /// The paths in `fields` that no log has. None before the first log.
    absent_paths: Option<BTreeSet<String>>,
}

impl<'a> Judge<'a> {
    pub fn new(request: &'a Check, setting: &'a Setting<'a>, finding: &'a mut Finding) -> Self {
        let explainer = Explainer { model: setting.model, is_mapped: request.reading.is_mapped };
        let (totals, first_rejected, first_incomplete, history, absent_paths) = Default::default();
        Self { request, setting, finding, explainer, totals, first_rejected, first_incomplete, history, absent_paths }
    }

    pub fn unreadable(&mut self, recording: &Recording, error: anyhow::Error) -> Result<()> {
        let (name, errors) = (&recording.files[0].shown, diagnostics::from_error(error));
        let cause = errors.first().map_or("", |error| error.message.lines().next().unwrap_or_default());
        let place = errors.first().and_then(|error| error.location.as_ref()).map_or(name.clone(), ToString::to_string);
        let summary = format!("A trace could not be read. {place}: {}.", cause.trim_end_matches('.'));
        self.record(recording, name, Some(Failure::incomplete(summary, errors)))
    }

    pub fn session(
        &mut self,
        mut session: Session,
        constants: &Constants,
        traces: &[(&Recording, &Trace)],
    ) -> Result<()> {
        let has_finished = session.ending == Ending::Exited(0) && session.coverage.is_some();
        let mut breakdown = (!has_finished).then(|| self.breakdown(&session, traces));
        if let Some(loaded) = session.loaded.take() {
            let features = self.setting.runtime.read_features()?;
            self.finding.tools = self.setting.tools(features, loaded.tlc.clone(), loaded.java.clone());
            self.totals.add_session(loaded, session.coverage, constants);
        }
        // What a JVM reported counts only if it went on to finish, or was merely stopped.
        let is_trusted = has_finished || session.ending == Ending::TimedOut || session.checked.len() < traces.len();
        let mut checked = session.checked.into_iter().filter(|_| is_trusted);
        for (recording, trace) in traces {
            self.totals.add_trace(trace);
            if recording.format == Format::Log {
                let absent = self.absent_paths.get_or_insert_with(|| trace.absent_paths.clone());
                absent.retain(|path| trace.absent_paths.contains(path));
            }
            let failure = match checked.next() {
                Some(checked) => self.one_trace(trace, &checked)?,
                None => Some(breakdown.take().unwrap_or_else(|| Failure::incomplete("A trace was not reached.", []))),
            };
            self.record(recording, &trace.name(), failure)?;
        }
        Ok(())
    }

    fn breakdown(&self, session: &Session, traces: &[(&Recording, &Trace)]) -> Failure {
        let output = Vec::from(session.last_lines.clone()).join("\n");
        let reached =
            session.progress.and_then(|progress| Some(session::describe(progress, traces.get(progress.trace)?.1)));
        let reached = reached.map_or_else(String::new, |reached| format!(" It had reached {reached}."));
        let last_output = Some(Diagnostic::error(format!("The last output:\n{output}"))).filter(|_| !output.is_empty());
        match (&session.loaded, session.ending) {
            (Some(Loaded { refusal: Some(refusal), .. }), _) => Failure::incomplete(
                "The target names something that the model lacks.",
                [Diagnostic::error(explain::refusal(refusal))],
            ),
            (Some(Loaded { failure: Some(cause), .. }), _) => {
                let cause = Diagnostic::error(self.explainer.message(cause));
                Failure::incomplete("TLC could not load the model with these constants.", [cause])
            }
            (_, Ending::TimedOut) => Failure::incomplete(
                format!(
                    "The search ran out of time.{reached} Raise `timeout` or `shard_count`, or record more of the state or of the order."
                ),
                [],
            ),
            _ if output.contains("OutOfMemoryError") => {
                let heap = self.request.search.heap_megabytes;
                Failure::incomplete(
                    format!("The search ran out of memory, with a heap of {heap} MB.{reached} Raise `heap`."),
                    [],
                )
            }
            (_, Ending::Signalled(signal)) => {
                Failure::incomplete(format!("The search was killed by signal {signal}.{reached}"), last_output)
            }
            _ => Failure::incomplete(format!("The search broke off.{reached} See tlc.log."), last_output),
        }
    }

    fn record(&mut self, recording: &Recording, name: &str, failure: Option<Failure>) -> Result<()> {
        let status = match &failure {
            None => Status::Holds,
            Some(failure) if failure.violations.is_empty() => Status::Unknown,
            Some(_) => Status::Violated,
        };
        self.finding.properties.push(PropertyResult { property: Property::named("trace", name), status });
        let violations = failure.as_ref().map_or_else(Vec::new, |failure| failure.violations.clone());
        self.finding.pieces.push(Piece { name: name.to_owned(), violations });
        let Some(Failure { violations, summary, errors }) = failure else { return Ok(()) };
        let (first, count) = match status {
            Status::Violated => (&mut self.first_rejected, &mut self.totals.rejected),
            _ => (&mut self.first_incomplete, &mut self.totals.incomplete),
        };
        for violation in violations {
            if !self.finding.violations.contains(&violation) {
                self.finding.violations.push(violation);
            }
        }
        first.get_or_insert(summary);
        *count += 1;
        if *count <= MAX_FAILURES_SHOWN {
            self.finding.diagnostics.extend(errors);
            recording.keep(self.setting.test)?;
            if let Some(seed) = recording.seed {
                let repeat = format!("To run it alone, set `seed = {seed}` and `runs = 1`");
                self.finding
                    .diagnostics
                    .push(Diagnostic::note(format!("{name} is among this test's outputs. {repeat}.")));
            }
        }
        Ok(())
    }

    pub fn conclude(self, setup: &Setup) -> Exhibit {
        let Totals { rejected, incomplete, .. } = self.totals;
        let traces = self.finding.properties.len() as u64;
        let tally = if traces > 1 {
            format!(" Of {}, {rejected} did not fit and {incomplete} could not be checked.", counted(traces, "trace"))
        } else {
            String::new()
        };
        let violations = self.finding.violations.clone();
        match (self.first_incomplete, self.first_rejected) {
            (Some(summary), _) => self.finding.stop(summary + &tally),
            (None, Some(summary)) => self.finding.violate([], summary + &tally),
            (None, None) if traces == 0 => self.finding.stop("There was no trace to check."),
            (None, None) if let Some(path) = self.absent_paths.iter().flatten().next() => self.finding.stop(format!(
                "`fields` names `{path}`, which no event has, so less was checked than meant. Correct the path, or \
                 remove the entry."
            )),
            (None, None) => {
                let summary = self.totals.shown(self.request.module.as_ref().unwrap_or(&setup.model.root));
                self.finding.finish(Scope::RecordedTraces, summary)
            }
        }
        self.totals.record(&violations, self.request, setup, self.explainer, self.finding);
        Exhibit { execution: self.history.map(History::into_execution), ..Exhibit::default() }
    }
}
