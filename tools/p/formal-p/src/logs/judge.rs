//! Turns what the monitors said into a result. A pass needs them to have been given every event.

use super::EVENTS_KEPT;
use super::log::Log;
use crate::bridge::{Finding, Offence, Transcript};
use crate::bug::Bug;
use crate::story::{Story, event_text};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use p_model::{Datum, Machine, Model};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use verdicts::result::{CheckResult, Property, PropertyResult, Status, Verdict};

const MAX_OFFENCES_NAMED: usize = 10;
const EVENTS_IN_LOG: usize = 20;

pub struct Policy<'a> {
    pub specs: &'a [&'a Machine],
    /// Whether each of them must observe something.
    pub must_observe: bool,
    pub allow_hot_end: bool,
}

/// The first offence, and the traces that have any.
pub struct Rejection<'a> {
    pub bug: Bug,
    pub story: Story<'a>,
    pub text: String,
    pub traces: BTreeSet<usize>,
}

pub fn judge<'a>(
    model: &'a Model,
    policy: &Policy,
    log: &Log,
    transcript: &Transcript,
    result: &mut CheckResult,
) -> Option<Rejection<'a>> {
    let observed = record_figures(policy, log, result);
    let was_fed = |finding: &Finding| matches!(finding, Finding::Fed { keys, observations } if *keys == log.partitions.len() && *observations == observed.values().sum::<u64>());
    let short = || (!transcript.findings.iter().any(was_fed)).then(|| "The specs did not get every event.".to_owned());
    if let Some(breakdown) = transcript.breakdown().or_else(short) {
        result.diagnostics.push(Diagnostic::error(breakdown));
        result.conclude(Verdict::Incomplete, "The logs were not checked to their end.");
        return None;
    }
    let all = transcript
        .findings
        .iter()
        .filter_map(|each| if let Finding::Offence(offence) = each { Some(offence) } else { None });
    let (excused, mut offences): (Vec<_>, Vec<_>) =
        all.partition(|each| each.hot_state.is_some() && policy.allow_hot_end);
    offences.sort_by_key(|each| (each.hot_state.is_some(), each.position));
    let traces: BTreeSet<_> = offences.iter().map(|each| log.partitions[each.key].trace).collect();
    let status = |is_violated| if is_violated { Status::Violated } else { Status::Holds };
    for (spec, count) in &observed {
        let is_violated = offences.iter().any(|each| each.spec == *spec);
        let status = if *count == 0 && !is_violated { Status::Unknown } else { status(is_violated) };
        result.properties.push(PropertyResult { property: Property::named("spec", spec), status });
    }
    for (index, trace) in log.traces.iter().enumerate() {
        result.properties.push(PropertyResult {
            property: Property::named("trace", trace),
            status: status(traces.contains(&index)),
        });
    }
    add_remarks(policy, log, &observed, excused.len(), result);
    if offences.is_empty() && result.diagnostics.iter().any(Diagnostic::is_error) {
        result.conclude(Verdict::Incomplete, "A spec that the target names observed nothing.");
    } else if offences.is_empty() {
        let watching: Vec<_> = observed.iter().filter(|(_, count)| **count > 0).map(|(spec, _)| *spec).collect();
        let keys = log.partitions.iter().filter(|partition| partition.key.is_some()).count() as u64;
        let keys = if keys > 0 { format!(" of {}", counted(keys, "key")) } else { String::new() };
        let (events, traces) = (counted(log.entries.len() as u64, "event"), counted(log.traces.len() as u64, "trace"));
        result.bounds.insert("scope", json!("recorded_traces"));
        result.conclude(
            Verdict::Passed,
            format!("Nothing in {events}{keys}, in {traces}, violates {}.", watching.join(", ")),
        );
    } else {
        let (bug, story) = reject(model, log, transcript, &offences, result);
        let subject = log.partitions[offences[0].key]
            .key
            .as_ref()
            .map_or_else(String::new, |key| format!(" of the key {}", shortened(key, 60)));
        let text =
            format!("The events{subject} that lead there, and what they changed:\n{}", story.in_order(EVENTS_IN_LOG));
        return Some(Rejection { bug, story, text, traces });
    }
    None
}

/// Returns how many events each spec is given.
fn record_figures<'a>(policy: &Policy<'a>, log: &Log, result: &mut CheckResult) -> BTreeMap<&'a str, u64> {
    let mut given = BTreeMap::<&str, u64>::new();
    for &position in log.partitions.iter().flat_map(|partition| &partition.positions) {
        *given.entry(log.entries[position].line.event).or_default() += 1;
    }
    let count = |spec: &Machine| {
        given.iter().filter(|(event, _)| spec.observes.iter().any(|name| name == *event)).map(|(_, count)| count).sum()
    };
    let observed: BTreeMap<_, u64> = policy.specs.iter().map(|spec| (&*spec.name, count(spec))).collect();
    let absent: BTreeSet<_> =
        policy.specs.iter().flat_map(|spec| &spec.observes).filter(|name| !given.contains_key(name.as_str())).collect();
    result.bounds.insert("traces", json!(log.traces.len()));
    result.metrics.extend([
        ("events", json!(log.entries.len())),
        ("keys", json!(log.partitions.len())),
        ("unobserved_events", json!(log.unobserved)),
        ("skipped_lines", json!(log.skipped_lines)),
        ("observed_events", json!(observed)),
        ("unexercised_events", json!(absent)),
    ]);
    if !absent.is_empty() {
        let names: Vec<_> = absent.into_iter().map(String::as_str).collect();
        result.diagnostics.push(Diagnostic::note(format!(
            "No trace has these events, which the specs observe: {}.",
            names.join(", ")
        )));
    }
    observed
}

fn add_remarks(policy: &Policy, log: &Log, observed: &BTreeMap<&str, u64>, still_hot: usize, result: &mut CheckResult) {
    for spec in policy.specs.iter().filter(|spec| observed[&*spec.name] == 0) {
        let message = format!("{} observed no event, so the logs say nothing of it.", spec.name);
        let remark = if policy.must_observe { Diagnostic::error(message) } else { Diagnostic::warning(message) };
        result.diagnostics.push(remark.at(spec.location.clone()));
    }
    if let Some(&first) = log.ties.first() {
        let message = format!(
            "This event has the same time as one of another actor or file ({} in all). Such events are taken in the order of the files and their lines, and in no other.",
            counted(log.ties.len() as u64, "tie")
        );
        result.diagnostics.push(Diagnostic::warning(message).at(log.location(first)));
    }
    if still_hot > 0 {
        let message = format!(
            "At the end, a spec was still hot in {}, which `allow_hot_end` allows.",
            counted(still_hot as u64, "case")
        );
        result.diagnostics.push(Diagnostic::note(message));
    }
}

fn text_of(model: &Model, log: &Log, position: usize) -> String {
    let line = &log.entries[position].line;
    event_text(
        model,
        line.event,
        serde_json::from_str(&line.payload).unwrap_or_else(|_| Datum::Foreign("...".to_owned())),
    )
}

fn history<'a>(model: &'a Model, log: &Log, transcript: &Transcript) -> Story<'a> {
    let mut story = Story::new(model, EVENTS_KEPT);
    for finding in &transcript.findings {
        if let Finding::Consumed { position, index } = *finding {
            if story.is_empty() {
                story.omitted = index;
            }
            let at = log.location(position);
            let text = format!("logs {} on line {}", text_of(model, log, position), at.line);
            story.push(log.entries[position].line.actor.as_ref().unwrap_or(&at.path), text, Some(at.to_string()));
        }
        story.hear(finding);
    }
    story
}

fn reject<'a>(
    model: &'a Model,
    log: &Log,
    transcript: &Transcript,
    offences: &[&Offence],
    result: &mut CheckResult,
) -> (Bug, Story<'a>) {
    let story = history(model, log, transcript);
    let bug_of = |offence: &Offence, state| match (&offence.hot_state, &offence.message) {
        (Some(state), _) => Bug::hot(model, &offence.spec, state, "when the log ends"),
        (None, message) => Bug::new(model, message.as_deref().unwrap_or_default(), &offence.spec, state),
    };
    let first = offences[0];
    for (index, offence) in offences.iter().enumerate() {
        let bug = bug_of(offence, story.state_of(&offence.spec).filter(|_| index == 0));
        result.violations.extend(bug.violation.clone().filter(|violation| !result.violations.contains(violation)));
        if index < MAX_OFFENCES_NAMED {
            let key = log.partitions[offence.key]
                .key
                .as_ref()
                .map_or_else(String::new, |key| format!(", for the key {}", shortened(key, 60)));
            let effect = if offence.hot_state.is_some() { "starts a wait that never ends in" } else { "is refused by" };
            let mut message = format!(
                "{} {effect} {}{key}.\n{}",
                text_of(model, log, offence.position),
                offence.spec,
                bug.diagnostic()
            );
            message.extend(
                log.entries[offence.position].line.source.iter().map(|source| format!("\nIt was logged at {source}")),
            );
            result.diagnostics.push(Diagnostic::error(message).at(log.location(offence.position)));
        }
    }
    let (bug, at, line) =
        (bug_of(first, story.state_of(&first.spec)), log.location(first.position), &log.entries[first.position].line);
    let partition = &log.partitions[first.key];
    let event =
        json!({"path": at.path, "line": at.line, "name": line.event, "actor": line.actor, "source": line.source});
    let reason = bug.diagnostic().to_string();
    result.sections.insert("rejection", json!({"trace": log.traces[partition.trace], "key": partition.key, "spec": first.spec, "event": event, "reason": reason}));
    result.metrics.insert("offences", json!(offences.len()));
    let mut summary = format!("Line {} of {} leads to {}: {}.", at.line, at.path, bug.kind(), bug.headline);
    if offences.len() > 1 {
        summary += &format!(" There are {} in all.", counted(offences.len() as u64, "offence"));
    }
    if first.hot_state.is_some() {
        result.diagnostics.push(Diagnostic::note("If the log stops in mid-run, set `allow_hot_end`."));
    }
    result.conclude(Verdict::Rejected, summary);
    (bug, story)
}
