//! Turns the searches' reports into a finding. It is finished only with a behaviour for every trace, and a trace that
//! is left open outranks a rejection.

mod bounds;
mod one_trace;
mod unread;

use crate::explain::{self, Explainer};
use crate::findings::Loaded;
use crate::history::History;
use crate::request::Check;
use crate::session::{self, Packed, Session};
use crate::setup::{Constants, Setup};
use anyhow::Result;
use bounds::Totals;
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use harness::Exhibit;
use std::collections::BTreeSet;
use system::process::Ending;
use tlc::run::Setting;
use trace_log::Format;
use trace_log::recording::Recording;
use unread::Vocabulary;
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
    has_obligations: bool,
    totals: Totals,
    /// The summaries of the first trace that was rejected, and of the first that was left open.
    first_rejected: Option<String>,
    first_incomplete: Option<String>,
    history: Option<History>,
    /// The paths in `fields` that no log has. None before the first log.
    absent_paths: Option<BTreeSet<String>>,
}

impl<'a> Judge<'a> {
    pub fn new(request: &'a Check, setting: &'a Setting<'a>, has_obligations: bool, finding: &'a mut Finding) -> Self {
        let explainer = Explainer { model: setting.model, is_mapped: request.reading.is_mapped };
        let (totals, first_rejected, first_incomplete, history, absent_paths) = Default::default();
        Self {
            request,
            setting,
            finding,
            explainer,
            has_obligations,
            totals,
            first_rejected,
            first_incomplete,
            history,
            absent_paths,
        }
    }

    pub fn unreadable(&mut self, recording: &Recording, error: anyhow::Error) -> Result<()> {
        let (name, errors) = (&recording.files[0].shown, diagnostics::from_error(error));
        let cause = errors.first().map_or("", |error| error.message.lines().next().unwrap_or_default());
        let place = errors.first().and_then(|error| error.location.as_ref()).map_or(name.clone(), ToString::to_string);
        let summary = format!("A trace could not be read. {place}: {}.", cause.trim_end_matches('.'));
        self.totals.traces += 1;
        self.record(recording, name, vec![(name.clone(), Failure::incomplete(summary, errors))])
    }

    pub fn session(&mut self, mut session: Session, constants: &Constants, logs: &[Packed]) -> Result<()> {
        let has_finished = session.ending == Ending::Exited(0) && session.coverage.is_some();
        let mut breakdown = (!has_finished).then(|| self.breakdown(&session, logs));
        let vocabulary = Vocabulary::new(self.setting.model, constants, session.loaded.as_ref());
        if let Some(loaded) = session.loaded.take() {
            let features = self.setting.runtime.read_features()?;
            self.finding.tools = self.setting.tools(features, loaded.tlc.clone(), loaded.java.clone());
            self.totals.add_session(loaded, session.coverage, constants);
        }
        // What a JVM reported counts only if it went on to finish, or was merely stopped.
        let traces: usize = logs.iter().map(|log| log.traces.len()).sum();
        let is_trusted = has_finished || session.ending == Ending::TimedOut || session.checked.len() < traces;
        let mut checked = session.checked.into_iter().filter(|_| is_trusted);
        for Packed { recording, traces, .. } in logs {
            let (log, mut failures, mut open) = (&*traces[0].log, Vec::new(), Vec::new());
            self.totals.add_log(recording.format, traces);
            if recording.format == Format::Log {
                let absent = self.absent_paths.get_or_insert_with(|| log.absent_paths.clone());
                absent.retain(|path| log.absent_paths.contains(path));
            }
            for trace in traces {
                let failure = match checked.next() {
                    Some(mut checked) => {
                        open.append(&mut checked.open);
                        self.one_trace(trace, &checked)?
                    }
                    None => {
                        Some(breakdown.take().unwrap_or_else(|| Failure::incomplete("A trace was not reached.", [])))
                    }
                };
                failures.extend(failure.map(|failure| (trace.name(), failure)));
            }
            self.finding.caveats.extend(vocabulary.doubts(log, &open));
            let chosen = open.iter().filter(|open| !open.parameters.is_empty());
            self.totals.without_arguments.extend(chosen.filter_map(|open| log.names[open.shape].first().cloned()));
            self.record(recording, &log.name(), failures)?;
        }
        Ok(())
    }

    fn breakdown(&self, session: &Session, logs: &[Packed]) -> Failure {
        let output = Vec::from(session.last_lines.clone()).join("\n");
        let reached =
            session.progress.and_then(|progress| Some(session::describe(progress, session::trace_at(logs, progress)?)));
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

    /// `failures` has the name of each trace of the recording that did not pass.
    fn record(&mut self, recording: &Recording, name: &str, failures: Vec<(String, Failure)>) -> Result<()> {
        let status_of =
            |failure: &Failure| if failure.violations.is_empty() { Status::Unknown } else { Status::Violated };
        let statuses: Vec<_> = failures.iter().map(|(_, failure)| status_of(failure)).collect();
        let status = [Status::Unknown, Status::Violated].into_iter().find(|status| statuses.contains(status));
        let (property, status) = (Property::named("trace", name), status.unwrap_or(Status::Holds));
        self.finding.properties.push(PropertyResult { property, status });
        let (mut piece, mut is_shown) = (Piece { name: name.to_owned(), violations: Vec::new() }, false);
        for ((trace, Failure { violations, summary, errors }), status) in failures.into_iter().zip(statuses) {
            if trace != name {
                self.finding.properties.push(PropertyResult { property: Property::named("trace", &trace), status });
            }
            for violation in violations {
                for known in [&mut piece.violations, &mut self.finding.violations] {
                    known.extend(Some(violation.clone()).filter(|violation| !known.contains(violation)));
                }
            }
            let (first, count) = match status {
                Status::Violated => (&mut self.first_rejected, &mut self.totals.rejected),
                _ => (&mut self.first_incomplete, &mut self.totals.incomplete),
            };
            first.get_or_insert(summary);
            *count += 1;
            if *count <= MAX_FAILURES_SHOWN {
                self.finding.diagnostics.extend(errors);
                is_shown = true;
            }
        }
        self.finding.pieces.push(piece);
        if is_shown || std::mem::take(&mut self.totals.has_new_doubt) {
            recording.keep(self.setting.test)?;
            let repeat = |seed| {
                format!("{name} is among this test's outputs. To run it alone, set `seed = {seed}` and `runs = 1`.")
            };
            self.finding.diagnostics.extend(recording.seed.map(repeat).map(Diagnostic::note));
        }
        Ok(())
    }

    pub fn conclude(self, setup: &Setup) -> Exhibit {
        let Totals { traces, rejected, incomplete, .. } = self.totals;
        let tally = if traces > 1 {
            format!(" Of {}, {rejected} did not fit and {incomplete} could not be checked.", counted(traces, "trace"))
        } else {
            String::new()
        };
        if self.finding.pieces.len() == 1 {
            self.finding.pieces.clear();
        }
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
