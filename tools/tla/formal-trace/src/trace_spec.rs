//! Runs a team's own trace spec on plain TLC, once for each file.

use crate::request::{Check, TraceSpec};
use anyhow::{Context, Result, bail};
use diagnostics::text::{counted, grouped};
use diagnostics::{Diagnostic, Location};
use model_values::trace::Trace;
use model_values::value::Value;
use serde_json::json;
use std::path::PathBuf;
use system::files;
use tla_syntax::printed;
use tlc::judge;
use tlc::run::Setting;
use tlc::transcript::Transcript;
use trace_log::Source;
use trace_log::lines::{LineFilter, Lines};
use trace_log::recording::Recording;
use verdicts::result::{CheckResult, Property, Verdict};

/// A file as the spec gets it.
struct Log<'a> {
    source: &'a Source,
    filter: &'a LineFilter,
    path: PathBuf,
    /// Of each event, in the user's file.
    lines: Vec<u32>,
}

impl<'a> Log<'a> {
    /// Only what must be counted or filtered need be JSON lines.
    fn read(source: &'a Source, filter: &'a LineFilter, is_counted: bool, setting: &Setting) -> Result<Self> {
        let (mut lines, mut text) = (Vec::new(), Vec::new());
        if is_counted || !filter.is_empty() {
            let mut reader = Lines::open(source, filter)?;
            while reader.next_object()?.is_some() {
                lines.push(reader.number);
                text.extend(reader.text().iter().chain(b"\n"));
            }
        } else {
            text = std::fs::read(&source.path).with_context(|| format!("cannot read {}", source.shown))?;
            let numbered = (1..).zip(text.split(|byte| *byte == b'\n'));
            lines.extend(numbered.filter(|(_, line)| !line.trim_ascii().is_empty()).map(|(number, _)| number));
        }
        if lines.is_empty() {
            bail!(Diagnostic::error("the trace has no events, so it shows nothing").at(Location::new(
                &source.shown,
                1,
                1
            )));
        }
        let path = setting.test.scratch.join("log").join(source.path.file_name().unwrap_or_default());
        files::write(&path, text)?;
        Ok(Self { source, filter, path, lines })
    }

    /// The line of the event at `index`, or of the last one.
    fn line(&self, index: u64) -> u32 {
        self.lines[(index as usize).min(self.lines.len() - 1)]
    }

    /// The one line that equals a record which the spec printed last.
    fn printed_line(&self, printed: &str) -> Option<u32> {
        let starts = printed.match_indices("<<").map(|(start, _)| start).chain(printed.find('['));
        let values = starts.flat_map(|start| {
            printed::state(&format!("x = {}", printed[start..].trim_end().trim_end_matches("FALSE")))
        });
        let parts = values.flat_map(|(_, value)| if let Value::Seq(items) = value { items } else { vec![value] });
        let records: Vec<_> = parts.filter(|part| matches!(part, Value::Record(_))).map(Value::canonical).collect();
        let (mut reader, mut found) = (Lines::open(self.source, self.filter).ok()?, Vec::new());
        while let Some(event) = reader.next_object().ok()?.filter(|_| !records.is_empty()) {
            found.extend(records.contains(&event.canonical()).then_some(reader.number));
        }
        found.first().copied().filter(|_| found.len() == 1)
    }

    /// Where the spec stopped, and how that is known.
    fn misfit(&self, transcript: &Transcript) -> Option<(u32, String)> {
        if let Some(position) = transcript.greatest_watched() {
            return Some((
                self.line(position.max(1) as u64 - 1),
                "`trace_position` never got past this event".to_owned(),
            ));
        }
        if let Some(line) = self.printed_line(&transcript.last_printed()) {
            return Some((line, "the trace spec printed this event when it stopped".to_owned()));
        }
        let steps = transcript.depth()?.saturating_sub(1);
        let guess = "If each takes one line, in the file's order, this is the event that does not fit; `trace_position` would tell";
        Some((self.line(steps), format!("the longest behaviour has {}. {guess}", counted(steps, "step"))))
    }
}

/// Stops at the first file that does not pass, and returns TLC's counterexample for it.
pub fn check<'a>(
    request: &Check,
    spec: &TraceSpec,
    setting: &Setting<'a>,
    recordings: &[Recording],
    result: &mut CheckResult,
) -> Result<Option<Trace<'a>>> {
    let (model, mut search) = (setting.model, request.search.clone());
    if model.postconditions.is_empty() && search.watched_variable.is_none() {
        bail!(
            "TLC also succeeds on a trace that it cannot follow, so something must show that it reached the end. Give the \
             cfg a POSTCONDITION, or name in `trace_position` the variable that counts the events."
        );
    }
    let (blank, mut events) = (result.clone(), 0);
    let sources: Vec<_> =
        recordings.iter().flat_map(|recording| recording.files.iter().map(move |file| (recording, file))).collect();
    for (passed, (recording, source)) in sources.iter().enumerate() {
        *result = blank.clone();
        let log = Log::read(source, &request.reading.filter, search.watched_variable.is_some(), setting)
            .inspect_err(|_| drop(recording.keep(setting.test)))?;
        search.env.insert(spec.env.clone(), log.path.to_string_lossy().into_owned());
        let (transcript, ending) = setting.search(&search, result)?;
        let (position, misfit) = (transcript.greatest_watched(), log.misfit(&transcript));
        let (counterexample, _) = judge::judge(model, &search, transcript, ending, result)?;
        let (mut verdict, mut summary) = (result.verdict, result.summary.clone());
        if let (Verdict::Passed, Some(variable)) = (verdict, &search.watched_variable) {
            match position {
                Some(position) if position > log.lines.len() as i64 => {}
                Some(position) => {
                    result.violations.push(Property::unnamed("event"));
                    let fitted = grouped(position.max(1) as u64 - 1);
                    (verdict, summary) = (
                        Verdict::Rejected,
                        format!("Only {fitted} of its {} fit.", counted(log.lines.len() as u64, "event")),
                    );
                }
                None => {
                    (verdict, summary) = (
                        Verdict::Incomplete,
                        format!("`trace_position` names {variable}, which is no integer variable."),
                    )
                }
            }
        }
        if verdict == Verdict::Passed {
            events += log.lines.len() as u64;
            continue;
        }
        if let (Verdict::Rejected, Some((line, how))) = (verdict, misfit) {
            result
                .diagnostics
                .insert(0, Diagnostic::error(format!("{how}.")).at(Location::new(&source.shown, line, 1)));
            result.sections.insert("rejection", json!({"trace": source.shown, "events": log.lines.len(), "event": {"path": source.shown, "line": line}}));
        }
        recording.keep(setting.test)?;
        let left = (sources.len() - passed - 1) as u64;
        let left = if left == 0 { String::new() } else { format!(" That left {} unchecked.", counted(left, "file")) };
        result.bounds = blank.bounds;
        result.conclude(verdict, format!("{} does not accept {}. {summary}{left}", model.root, source.shown));
        return Ok(counterexample);
    }
    let traces = sources.len() as u64;
    result.metrics = blank.metrics;
    result.metrics.extend([("traces", json!(traces)), ("events", json!(events))]);
    result.bounds.extend([("scope", json!("recorded_traces")), ("traces", json!(traces)), ("events", json!(events))]);
    let (traces, events) = (counted(traces, "trace"), counted(events, "line"));
    let limit = "This shows nothing of executions that were not recorded, and is only as strict as that spec";
    result.conclude(Verdict::Passed, format!("The trace spec {} accepts {traces}, of {events}. {limit}.", model.root));
    Ok(None)
}
