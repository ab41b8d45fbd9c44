//! Runs a team's own trace spec on plain TLC, once for each file.

use crate::request::{Check, TraceSpec};
use anyhow::{Context, Result, bail};
use diagnostics::text::{counted, grouped};
use diagnostics::{Diagnostic, Location};
use harness::Exhibit;
use model_values::value::Value;
use serde_json::json;
use std::path::PathBuf;
use system::files;
use tla_syntax::printed;
use tlc::judge;
use tlc::run::Setting;
use tlc::search::Search;
use tlc::transcript::Transcript;
use trace_log::recording::Recording;
use trace_log::{Form, Reader, Source, Syntax};
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Piece, Scope};
use verdicts::policy::Terms;
use verdicts::result::Property;

/// A file as the spec gets it.
struct Log<'a> {
    source: &'a Source,
    form: &'a Form,
    path: PathBuf,
    /// Of each event, in the user's file.
    lines: Vec<u32>,
}

impl<'a> Log<'a> {
    /// Only what must be counted or filtered need be JSON lines.
    fn read(source: &'a Source, form: &'a Form, is_counted: bool, setting: &Setting) -> Result<Self> {
        let (mut lines, mut text) = (Vec::new(), Vec::new());
        if is_counted || !form.format.is_empty() || !form.line_pattern.is_empty() || !form.select.is_empty() {
            let mut reader = Reader::open(source, form)?;
            if reader.syntax != Syntax::Json {
                bail!("a `trace_spec` gets JSON lines, and {} is not JSON", source.shown);
            }
            reader.written = Some(String::new());
            while reader.next_object()?.is_some() {
                lines.push(reader.place.line);
                text.extend(reader.written.iter().flat_map(|written| written.bytes()).chain(*b"\n"));
            }
        } else {
            let read = trace_log::uncompressed(&source.path).and_then(|mut file| file.read_to_end(&mut text));
            read.with_context(|| format!("cannot read {}", source.shown))?;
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
        Ok(Self { source, form, path, lines })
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
        let (mut reader, mut found) = (Reader::open(self.source, self.form).ok()?, Vec::new());
        while let Some(event) = reader.next_object().ok()?.filter(|_| !records.is_empty()) {
            found.extend(records.contains(&event.canonical()).then_some(reader.place.line));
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

/// Runs the spec on one file.
fn check_file(log: &Log, search: &Search, setting: &Setting, finding: &mut Finding) -> Result<Exhibit> {
    let (transcript, ending) = setting.search(&setting.test.outputs, search, finding)?;
    let (position, misfit) = (transcript.greatest_watched(), log.misfit(&transcript));
    let exhibit = judge::judge(setting.model, search, transcript, ending, finding)?;
    match (search.watched_variable.as_ref().filter(|_| finding.is_finished()), position) {
        (Some(_), Some(position)) if position <= log.lines.len() as i64 => {
            let (fitted, events) = (grouped(position.max(1) as u64 - 1), counted(log.lines.len() as u64, "event"));
            finding.violate([Property::unnamed("event")], format!("Only {fitted} of its {events} fit."));
        }
        (Some(variable), None) => {
            finding.stop(format!("`trace_position` names {variable}, which is no integer variable."))
        }
        _ => {}
    }
    if let Some((line, how)) = misfit.filter(|_| !finding.violations.is_empty()) {
        let path = &log.source.shown;
        finding.diagnostics.insert(0, Diagnostic::error(format!("{how}.")).at(Location::new(path, line, 1)));
        let rejection = json!({"trace": path, "events": log.lines.len(), "event": {"path": path, "line": line}});
        finding.sections.insert("rejection", rejection);
    }
    Ok(exhibit)
}

/// Stops at the first file that does not pass, unless the target is a control, which each file must meet.
pub fn check(
    request: &Check,
    spec: &TraceSpec,
    setting: &Setting,
    terms: &Terms,
    recordings: &[Recording],
    finding: &mut Finding,
) -> Result<Exhibit> {
    let (model, mut search) = (setting.model, request.search.clone());
    if model.postconditions.is_empty() && search.watched_variable.is_none() {
        bail!(
            "TLC also succeeds on a trace that it cannot follow, so something must show that it reached the end. Give the \
             cfg a POSTCONDITION, or name in `trace_position` the variable that counts the events."
        );
    }
    let sources: Vec<_> =
        recordings.iter().flat_map(|recording| recording.files.iter().map(move |file| (recording, file))).collect();
    let (blank, mut events, mut pieces, mut caveats, mut failure) = (finding.clone(), 0, Vec::new(), Vec::new(), None);
    for (recording, source) in &sources {
        *finding = blank.clone();
        let log = Log::read(source, &request.reading.form, search.watched_variable.is_some(), setting)
            .inspect_err(|_| drop(recording.keep(setting.test)))?;
        search.env.insert(spec.env.clone(), log.path.to_string_lossy().into_owned());
        let exhibit = check_file(&log, &search, setting, finding)?;
        pieces.push(Piece { name: source.shown.clone(), violations: finding.violations.clone() });
        if finding.is_finished() {
            events += log.lines.len() as u64;
            caveats.append(&mut finding.caveats);
            continue;
        }
        recording.keep(setting.test)?;
        let is_open = finding.violations.is_empty();
        if is_open || failure.is_none() {
            failure = Some((finding.clone(), exhibit, source));
        }
        if is_open || terms.expect == "pass" {
            break;
        }
    }
    if let Some((first, exhibit, source)) = failure {
        let left = (sources.len() - pieces.len()) as u64;
        let left = if left == 0 { String::new() } else { format!(" That left {} unchecked.", counted(left, "file")) };
        let summary = format!("{} does not accept {}. {}{left}", model.root, source.shown, first.summary());
        *finding = first;
        (finding.bounds, finding.pieces) = (blank.bounds, if pieces.len() > 1 { pieces } else { Vec::new() });
        if finding.violations.is_empty() {
            finding.stop(summary)
        } else {
            finding.violate([], summary)
        }
        return Ok(exhibit);
    }
    let counts = [("traces", json!(sources.len())), ("events", json!(events))];
    finding.metrics = blank.metrics;
    finding.metrics.extend(counts.clone());
    finding.bounds.extend(counts);
    // Reaching the end of the trace is the check.
    caveats.retain(|caveat| *caveat != verdicts::caveat::Caveat::NothingToCheck.into());
    finding.caveats = caveats;
    finding.raise(Caveat::RecordedExecutions);
    finding.raise(Caveat::OwnTraceSpec);
    let (traces, events) = (counted(sources.len() as u64, "trace"), counted(events, "line"));
    finding.finish(Scope::RecordedTraces, format!("The trace spec {} accepts {traces}, of {events}.", model.root));
    Ok(Exhibit::default())
}
