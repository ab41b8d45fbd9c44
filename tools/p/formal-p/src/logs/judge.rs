//! Turns what the monitors said into a finding. A pass needs them to have been given every event.

use super::log::Log;
use crate::bridge::{Offence, Record, Transcript};
use crate::bug::Bug;
use crate::story::{Story, event_text};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use harness::Exhibit;
use p_model::{Datum, Machine, Model};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use trace_log::Order;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Piece, Scope};
use verdicts::policy::Terms;
use verdicts::result::{Property, PropertyResult, Status};

/// How many of the offending key's last events are kept.
pub const EVENTS_KEPT: usize = 100;
const MAX_OFFENCES_NAMED: usize = 10;
const EVENTS_IN_LOG: usize = 20;

pub struct Run<'a> {
    pub model: &'a Model,
    pub specs: &'a [&'a Machine],
    pub log: &'a Log<'a>,
    pub order: Order,
    pub transcript: &'a Transcript,
}

impl Run<'_> {
    /// Also returns the indexes of the traces that a reader will want to see.
    pub fn judge(&self, terms: &Terms, finding: &mut Finding) -> (Exhibit, Vec<usize>) {
        let Self { model, log, transcript, .. } = *self;
        let (observed, unseen) = self.record_figures(finding);
        let every_trace = || (0..log.traces.len()).collect();
        let was_fed = |record: &Record| matches!(record, Record::Fed { keys, observations } if *keys == log.partitions.len() && *observations == observed.values().sum::<u64>());
        let short =
            || (!transcript.records.iter().any(was_fed)).then(|| "The specs did not get every event.".to_owned());
        if let Some(breakdown) = transcript.breakdown().or_else(short) {
            finding.diagnostics.push(Diagnostic::error(breakdown));
            finding.stop("The logs were not checked to their end.");
            return (Exhibit::default(), every_trace());
        }
        let offences = self.offences(terms, finding);
        for (spec, count) in &observed {
            let unviolated = if *count == 0 { Status::Unknown } else { Status::Holds };
            let status = if offences.iter().any(|each| each.spec == *spec) { Status::Violated } else { unviolated };
            finding.properties.push(PropertyResult { property: Property::named("spec", spec), status });
        }
        let mut pieces: Vec<_> =
            log.traces.iter().map(|name| Piece { name: name.clone(), violations: Vec::new() }).collect();
        for offence in &offences {
            pieces[log.partitions[offence.key].trace].violations.extend(bug_of(model, offence, None).violation);
        }
        for Piece { name, violations } in &pieces {
            let status = if violations.is_empty() { Status::Holds } else { Status::Violated };
            finding.properties.push(PropertyResult { property: Property::named("trace", name), status });
        }
        let offending = (0..pieces.len()).filter(|index| !pieces[*index].violations.is_empty()).collect();
        if pieces.len() > 1 {
            finding.pieces = pieces;
        }
        self.raise_doubts(&observed, finding);
        if !offences.is_empty() {
            return (reject(model, log, transcript, &offences, finding), offending);
        }
        if !unseen.is_empty() {
            finding.raise(Caveat::UnseenEvents { events: unseen.join(", ") });
        }
        let watching: Vec<_> = observed.iter().filter(|(_, count)| **count > 0).map(|(spec, _)| *spec).collect();
        let keys = log.partitions.iter().filter(|partition| partition.key.is_some()).count() as u64;
        let keys = if keys > 0 { format!(" of {}", counted(keys, "key")) } else { String::new() };
        let (events, traces) = (counted(log.entries.len() as u64, "event"), counted(log.traces.len() as u64, "trace"));
        let summary = format!("Nothing in {events}{keys}, in {traces}, violates {}.", watching.join(", "));
        finding.finish(Scope::RecordedTraces, summary);
        let is_in_doubt = finding.caveats.iter().any(|caveat| terms.refuses(caveat));
        (Exhibit::default(), if is_in_doubt { every_trace() } else { Vec::new() })
    }

    /// Those of safety come first. A spec that ends hot is one, unless the target accepts that its logs stop in mid-run.
    fn offences(&self, terms: &Terms, finding: &mut Finding) -> Vec<&Offence> {
        let (mut offences, mut excused) = (Vec::new(), BTreeSet::new());
        for record in &self.transcript.records {
            let Record::Offence(offence) = record else { continue };
            let hot_end = Caveat::HotEnd { spec: offence.spec.clone() }.at(self.log.location(offence.position));
            if offence.hot_state.is_none() || terms.refuses(&hot_end) {
                offences.push(offence);
            } else if excused.insert(&offence.spec) {
                finding.raise(hot_end);
            }
        }
        offences.sort_by_key(|each| (each.hot_state.is_some(), each.position));
        offences
    }

    /// Returns how many events each spec is given, and the events that some spec observes and no log has.
    fn record_figures(&self, finding: &mut Finding) -> (BTreeMap<&str, u64>, Vec<&str>) {
        let (log, mut given) = (self.log, BTreeMap::<&str, u64>::new());
        for &position in log.partitions.iter().flat_map(|partition| &partition.positions) {
            *given.entry(log.entries[position].line.event).or_default() += 1;
        }
        let count =
            |spec: &Machine| given.iter().filter(|(event, _)| observes(spec, event)).map(|(_, count)| count).sum();
        let observed: BTreeMap<_, u64> = self.specs.iter().map(|spec| (&*spec.name, count(spec))).collect();
        let wanted = self.specs.iter().flat_map(|spec| &spec.observes).map(String::as_str);
        let unseen: BTreeSet<_> = wanted.filter(|name| !given.contains_key(name)).collect();
        finding.bounds.insert("traces", json!(log.traces.len()));
        finding.metrics.extend([
            ("events", json!(log.entries.len())),
            ("keys", json!(log.partitions.len())),
            ("unobserved_events", json!(log.unobserved)),
            ("skipped_lines", json!(log.skipped_lines)),
            ("observed_events", json!(observed)),
            ("unexercised_events", json!(unseen)),
        ]);
        (observed, unseen.into_iter().collect())
    }

    fn raise_doubts(&self, observed: &BTreeMap<&str, u64>, finding: &mut Finding) {
        for spec in self.specs {
            if observed[&*spec.name] == 0 {
                let doubt = Caveat::IdleSpec { spec: spec.name.clone(), place: "the logs".to_owned() };
                finding.raise(doubt.at(spec.location.clone()));
            } else if let Some(position) = (self.order == Order::Timestamp).then(|| self.first_tie(spec)).flatten() {
                finding.raise(Caveat::TiedEvents { spec: spec.name.clone() }.at(self.log.location(position)));
            }
        }
        let mut told = BTreeSet::new();
        for (position, entry) in self.log.entries.iter().enumerate() {
            if let Some(field) = entry.line.unread.as_ref().filter(|_| told.insert(entry.line.event)) {
                let doubt = Caveat::UnreadPayload { event: entry.line.event.to_owned(), field: shortened(field, 60) };
                finding.raise(doubt.at(self.log.location(position)));
            }
        }
    }

    /// Equal times matter only if another order would show the spec something else.
    fn first_tie(&self, spec: &Machine) -> Option<usize> {
        let entry = |position: &usize| &self.log.entries[*position];
        self.log.partitions.iter().find_map(|partition| {
            let seen: Vec<_> =
                partition.positions.iter().copied().filter(|each| observes(spec, entry(each).line.event)).collect();
            let tie = seen.chunk_by(|one, next| entry(one).line.time == entry(next).line.time).find(|tied| {
                let (first, others) = (entry(&tied[0]), || tied.iter().map(entry));
                others().any(|other| (other.file, &other.line.actor) != (first.file, &first.line.actor))
                    && others()
                        .any(|other| (other.line.event, &other.line.payload) != (first.line.event, &first.line.payload))
            });
            tie.map(|tied| tied[1])
        })
    }
}

fn observes(spec: &Machine, event: &str) -> bool {
    spec.observes.iter().any(|name| name == event)
}

fn bug_of(model: &Model, offence: &Offence, state: Option<&str>) -> Bug {
    match (&offence.hot_state, &offence.message) {
        (Some(state), _) => Bug::hot(model, &offence.spec, state, "when the log ends"),
        (None, message) => Bug::new(model, message.as_deref().unwrap_or_default(), &offence.spec, state),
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
    for record in &transcript.records {
        if let Record::Consumed { position, index } = *record {
            if story.is_empty() {
                story.omitted = index;
            }
            let at = log.location(position);
            let text = format!("logs {} on line {}", text_of(model, log, position), at.line);
            story.push(log.entries[position].line.actor.as_ref().unwrap_or(&at.path), text, Some(at.to_string()));
        }
        story.hear(record);
    }
    story
}

fn reject(model: &Model, log: &Log, transcript: &Transcript, offences: &[&Offence], finding: &mut Finding) -> Exhibit {
    let story = history(model, log, transcript);
    let first = offences[0];
    for (index, offence) in offences.iter().enumerate() {
        let bug = bug_of(model, offence, story.state_of(&offence.spec).filter(|_| index == 0));
        finding.violations.extend(bug.violation.clone().filter(|violation| !finding.violations.contains(violation)));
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
            finding.diagnostics.push(Diagnostic::error(message).at(log.location(offence.position)));
        }
    }
    let (bug, at, line) = (
        bug_of(model, first, story.state_of(&first.spec)),
        log.location(first.position),
        &log.entries[first.position].line,
    );
    let partition = &log.partitions[first.key];
    let event =
        json!({"path": at.path, "line": at.line, "name": line.event, "actor": line.actor, "source": line.source});
    let reason = bug.diagnostic().to_string();
    finding.sections.insert("rejection", json!({"trace": log.traces[partition.trace], "key": partition.key, "spec": first.spec, "event": event, "reason": reason}));
    finding.metrics.insert("offences", json!(offences.len()));
    let mut summary = format!("Line {} of {} leads to {}: {}.", at.line, at.path, bug.kind(), bug.headline);
    if offences.len() > 1 {
        summary += &format!(" There are {} in all.", counted(offences.len() as u64, "offence"));
    }
    if first.hot_state.is_some() {
        finding.diagnostics.push(Diagnostic::note("If the log stops in mid-run, set `allow_hot_end`."));
    }
    finding.violate([], summary);
    let subject = partition.key.as_ref().map_or_else(String::new, |key| format!(" of the key {}", shortened(key, 60)));
    let text =
        format!("The events{subject} that lead there, and what they changed:\n{}", story.in_order(EVENTS_IN_LOG));
    Exhibit { execution: Some(story.execution(Some(&bug))), text: Some(text), ..Exhibit::default() }
}
