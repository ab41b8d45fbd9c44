//! The verdict on one trace.

use super::{Failure, Judge};
use crate::explain;
use crate::findings::{Cause, Checked, Incident, Outcome, Reason};
use crate::history::{self, History, PREFIX_FILE};
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped, shortened};
use model_values::value::{Itf, ModelValues};
use serde_json::json;
use system::files;
use trace_log::{Reader, Trace};
use verdicts::caveat::Caveat;

const NO_INITIAL_STATE: &str = "No state satisfies the initial predicate, so the model has no behaviours at all. Check Init against the constants.";
const MAX_LINE_CHARS: usize = 600;
/// Reading a longer log again, only to quote a line, would take as long as checking it.
const MAX_LINE_QUOTED: u32 = 50_000;

impl Judge<'_> {
    /// None if it fits.
    pub(super) fn one_trace(&mut self, trace: &Trace, checked: &Checked) -> Result<Option<Failure>> {
        self.totals.states += checked.states;
        let mut history = History::new(trace, checked, self.explainer);
        let errors = self.misfits(trace, checked, history.as_ref());
        let (name, following) = (trace.name(), &self.request.following);
        let fitted = format!(
            "{} of the {} of {name} fit",
            grouped(checked.consumed),
            counted(trace.origins.len() as u64, "event")
        );
        let failure = match (checked.outcome, &checked.error) {
            (Outcome::Fits, _) if checked.unmet == Some(0) => {
                self.weigh_other_readings(trace, checked);
                return Ok(None);
            }
            (Outcome::Exhausted | Outcome::WrongStart, None) => {
                self.rejection(trace, checked, &fitted, errors, history.as_ref())?
            }
            (Outcome::Exhausted, Some(error)) => {
                let summary = format!("TLC could not evaluate the model on {name}, so nothing says whether it fits.");
                let is_explained = checked.stuck.iter().any(|stuck| matches!(stuck.reason.cause, Cause::Fails { .. }));
                let bare = self.incident(trace, error);
                let altered =
                    Some(Vec::from_iter(trace.log.altered_fields.clone()).join(", ")).filter(|names| !names.is_empty());
                let altered = altered.map(|names| {
                    Diagnostic::error(format!(
                        "These fields hold a number that TLC cannot, and reach the mapping as strings: {names}."
                    ))
                });
                Failure::incomplete(summary, if is_explained { errors } else { vec![bare] }.into_iter().chain(altered))
            }
            (Outcome::OutOfStates, _) => Failure::incomplete(
                format!(
                    "The search used up its budget of {}. By then {fitted}. Raise `max_states`, or record more of the state or of the order.",
                    counted(following.max_states, "extra state")
                ),
                errors,
            ),
            (Outcome::OutOfHiddenSteps, _) => Failure::incomplete(
                format!(
                    "Only {fitted} within the budget of {} in a row, but the hidden actions can go on. Raise `max_hidden_steps`, or bound them with `constraints`.",
                    counted(following.max_hidden_steps.into(), "hidden step")
                ),
                errors,
            ),
            (Outcome::NoInitialState, _) => Failure::incomplete(NO_INITIAL_STATE, []),
            (Outcome::InitFailed, Some(error)) => {
                let cause = Diagnostic::error(self.explainer.message(&error.text));
                Failure::incomplete("TLC could not compute the initial states.", [cause])
            }
            (Outcome::Refused, _) if let Some(refusal) = &checked.refusal => {
                let event = checked.shape.and_then(|shape| trace.first_with_shape(shape));
                let (cause, location) =
                    (explain::refusal(refusal), event.map_or(trace.log.start(), |event| trace.location(event)));
                Failure::incomplete(
                    format!("{name} cannot be checked: {cause}"),
                    [Diagnostic::error(cause).at(location)],
                )
            }
            _ => Failure::incomplete(format!("The search's report on {name} makes no sense. See tlc.log."), []),
        };
        self.history = self.history.take().or(history.take());
        Ok(Some(failure))
    }

    fn incident(&self, trace: &Trace, incident: &Incident) -> Diagnostic {
        let during = if incident.event.is_some() { "at this event" } else { "in a hidden step" };
        Diagnostic::error(format!(
            "TLC could not evaluate the model {during}: {}",
            self.explainer.message(&incident.text)
        ))
        .at(incident.event.map(|event| trace.location(event)))
    }

    /// Of a trace that fits.
    fn weigh_other_readings(&mut self, trace: &Trace, checked: &Checked) {
        let caveat = match &checked.fault {
            Some(fault) if fault.kind == "error" => Caveat::UnevaluatedReading { trace: trace.name() },
            Some(Incident { kind, text, .. }) => {
                let named = || format!("the {kind} {}", self.explainer.goal_name(text));
                let violation = if kind == "assertion" { "an assertion".to_owned() } else { named() };
                Caveat::ViolatingReading { trace: trace.name(), violation }
            }
            None if !checked.has_untried_readings => return,
            None if self.has_obligations => Caveat::UntriedReadings { trace: trace.name() },
            None => return self.finding.raise(Caveat::SomeReadings),
        };
        let event = checked.fault.as_ref().and_then(|fault| fault.event);
        self.finding.raise(caveat.at(event.map_or_else(|| trace.log.start(), |event| trace.location(event))));
        self.totals.doubted += 1;
        if self.totals.doubted <= super::MAX_FAILURES_SHOWN {
            self.totals.has_new_doubt = true;
            let cause =
                checked.fault.iter().filter(|fault| fault.kind == "error").map(|fault| self.incident(trace, fault));
            let notes: Vec<_> = cause.map(|error| Diagnostic::note(error.message).at(error.location)).collect();
            self.finding.diagnostics.extend(notes);
        }
    }

    /// The event as it was written, for one that a mapping reads.
    fn quote(&self, trace: &Trace, event: usize) -> Option<String> {
        let (spot, reading) = (trace.origins[event].spot, &self.request.reading);
        let source =
            Some(&trace.log.files[spot.file]).filter(|_| reading.is_mapped && spot.place.line <= MAX_LINE_QUOTED)?;
        let mut reader = Reader::open(source, &reading.form).ok()?;
        reader.written = Some(String::new());
        let event = std::iter::from_fn(|| Some((reader.next_object().ok()??, reader.place)))
            .find(|each| each.1 == spot.place)?
            .0;
        Some(shortened(
            &reader.written.filter(|text| !text.is_empty()).unwrap_or_else(|| event.to_string()),
            MAX_LINE_CHARS,
        ))
    }

    fn misfits(&self, trace: &Trace, checked: &Checked, history: Option<&History>) -> Vec<Diagnostic> {
        let state = history.map_or_else(String::new, |history| format!("\n{}", history.as_text(self.explainer.model)));
        let state = state + &explain::ids(trace, &checked.members);
        if let Some(reason) = &checked.start {
            let why =
                self.explainer.reason(reason).replacen("the state before it differs", "the closest one differs", 1);
            return vec![Diagnostic::error(format!("no initial state fits: {why}{state}")).at(trace.log.start())];
        }
        let mut errors = Vec::new();
        for (index, stuck) in checked.stuck.iter().enumerate() {
            let (event, why) = (explain::event(trace, stuck), self.explainer.reason(&stuck.reason));
            let mut text = match (index, &stuck.reason.cause) {
                (0, Cause::Fails { .. } | Cause::Untried) => format!("{event}: {why}"),
                (0, _) => format!("{event} does not fit: {why}"),
                _ => format!(
                    "{event} could come next instead, but {}",
                    why.lines().take(2).collect::<Vec<_>>().join("\n")
                ),
            };
            if index == 0 {
                text.extend(trace.source(stuck.event).map(|source| format!("\nIt was recorded at {source}.")));
                text.extend(self.quote(trace, stuck.event).map(|line| format!("\nThe event is: {line}")));
                if checked.candidates > 1 {
                    text += &format!(
                        "\nThe model could be in {} here. This is the closest.",
                        counted(checked.candidates, "state")
                    );
                }
                text += &state;
            }
            errors.push(Diagnostic::error(text).at(trace.location(stuck.event)));
        }
        errors
    }

    fn rejection(
        &mut self,
        trace: &Trace,
        checked: &Checked,
        fitted: &str,
        errors: Vec<Diagnostic>,
        history: Option<&History>,
    ) -> Result<Failure> {
        let stuck = checked.stuck.first();
        let reason: Option<&Reason> = stuck.map(|stuck| &stuck.reason).or(checked.start.as_ref());
        let Some(reason) = reason.filter(|reason| !matches!(reason.cause, Cause::Fails { .. } | Cause::Untried)) else {
            return Ok(Failure::incomplete(
                format!("Only {fitted}, but the search cannot say why. See tlc.log."),
                errors,
            ));
        };
        let violations = self.explainer.violations(reason, stuck.map(|stuck| trace.names_of(stuck.event)));
        let violation = &violations[0];
        let fault = if violation.kind == "event" || violation.kind == "initial_state" {
            "does not".to_owned()
        } else {
            format!("violates {violation}")
        };
        let summary = match stuck {
            Some(stuck) => format!(
                "{fitted}, and then {} on line {} {fault}.",
                explain::event(trace, stuck),
                trace.origins[stuck.event].spot.place.line
            ),
            None if violation.kind == "initial_state" => {
                format!("No initial state of the model fits the start of {}.", trace.name())
            }
            None => format!("The initial state of {} {fault}.", trace.name()),
        };
        if !self.finding.sections.contains_key("rejection") {
            let location = stuck.map_or(trace.log.start(), |stuck| trace.location(stuck.event));
            let mut rejection = json!({
                "trace": trace.name(),
                "events": trace.origins.len(),
                "prefix": checked.consumed,
                "event": {"path": location.path, "line": location.line},
                "reason": self.explainer.reason_as_json(reason),
            });
            trace.key.iter().for_each(|key| rejection["key"] = json!(key));
            if let Some(stuck) = stuck {
                let (event, name) = (stuck.event, trace.names_of(stuck.event).first().map(String::as_str));
                for (key, value) in [
                    ("text", Some(&*stuck.text)),
                    ("name", name),
                    ("actor", trace.actor(event)),
                    ("source", trace.source(event)),
                ] {
                    value.into_iter().for_each(|value| rejection["event"][key] = json!(value));
                }
                files::write(&self.setting.test.outputs.join(PREFIX_FILE), history::prefix_as_text(trace, checked))?;
            }
            for (name, value) in history.map(History::state_met).into_iter().flatten() {
                rejection["state"][name] = json!(Itf(value, ModelValues::AsStrings));
            }
            self.finding.sections.insert("rejection", rejection);
        }
        Ok(Failure { violations, summary, errors })
    }
}
