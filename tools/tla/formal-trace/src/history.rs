//! The steps that led to a rejection: for the log, for the page, and as a list of lines.

use crate::explain::{self, Explainer};
use crate::findings::{Cause, Checked, PastStep, Reason};
use diagnostics::text::shortened;
use harness::Execution;
use model_values::quint::Shown;
use model_values::trace::{Lanes, State, Step};
use std::collections::BTreeSet;
use tla_model::model::Model;
use tla_syntax::printed;
use trace_log::Trace;

pub const PREFIX_FILE: &str = "prefix.txt";
const STEPS_IN_LOG: usize = 5;
const MAX_VALUE_CHARS: usize = 400;
const MAX_CALL_CHARS: usize = 160;

pub struct History {
    steps: Vec<Step>,
    lanes: Lanes,
    /// How many of `steps` are a behaviour of the model.
    behaviour: usize,
    /// How many of them fit.
    fitting: usize,
}

fn past_step(trace: &Trace, step: &PastStep) -> Step {
    let action = match (&step.text, &step.action) {
        (Some(text), Some(action)) if action.starts_with(text) || ["a step", "an event"].contains(&&**text) => {
            Some(action.clone())
        }
        (Some(text), Some(action)) => Some(format!("{}, as {action}", shortened(text, MAX_CALL_CHARS))),
        (Some(text), None) if text == "an event" => Some("No step".to_owned()),
        (Some(text), None) => Some(shortened(text, MAX_CALL_CHARS)),
        (None, Some(action)) => Some(format!("{action} (hidden)")),
        (None, None) => (!step.is_initial).then(|| "The state after the earlier events".to_owned()),
    };
    Step {
        action,
        location: step.event.map(|event| trace.location(event).to_string()),
        state: printed::state(&step.state),
    }
}

impl History {
    /// None if the search gave no states.
    pub fn new(trace: &Trace, checked: &Checked, explainer: Explainer) -> Option<Self> {
        let mut steps: Vec<_> = checked.history.iter().map(|step| past_step(trace, step)).collect();
        let (met, fitting) = (steps.last()?.state.clone(), steps.len());
        let state_after = |reason: &Reason| reason.state.as_deref().map_or_else(|| met.clone(), printed::state);
        steps.extend(checked.stuck.iter().map(|stuck| Step {
            action: Some(shortened(&stuck.text, MAX_CALL_CHARS)),
            location: Some(trace.location(stuck.event).to_string()),
            state: state_after(&stuck.reason),
        }));
        let events =
            checked.history.iter().map(|step| step.event).chain(checked.stuck.iter().map(|each| Some(each.event)));
        let actors: Vec<_> = events.map(|event| trace.actor(event?)).collect();
        let names: Vec<_> = BTreeSet::from_iter(actors.iter().flatten().copied()).into_iter().collect();
        let why = |stuck| format!("{} does not fit: {}", explain::event(trace, stuck), explainer.reason(&stuck.reason));
        let lanes = Lanes {
            of_steps: actors.iter().map(|actor| names.binary_search(&(*actor)?).ok()).collect(),
            names: names.into_iter().map(String::from).collect(),
            misfits: checked.stuck.iter().map(why).collect(),
        };
        let violates = checked.stuck.first().is_some_and(|stuck| matches!(stuck.reason.cause, Cause::Violates { .. }));
        Some(Self { steps, lanes, behaviour: fitting + usize::from(violates), fitting })
    }

    pub fn state_met(&self) -> &State {
        &self.steps[self.fitting - 1].state
    }

    pub fn as_text(&self, model: &Model) -> String {
        let mut text = "The state that it met:".to_owned();
        let quint = model.sources.iter().find_map(|source| source.quint.as_ref());
        let state = self.state_met().clone();
        for (name, value) in if let Some(origin) = quint { origin.variables.restate(state) } else { state } {
            let value = if quint.is_some() { Shown(&value).to_string() } else { value.to_string() };
            text += &format!("\n  {name} = {}", shortened(&value, MAX_VALUE_CHARS));
        }
        let recent = &self.steps[1.max(self.fitting.saturating_sub(STEPS_IN_LOG))..self.fitting];
        text += if recent.is_empty() { "" } else { "\nThe last steps that fit:" };
        for step in recent {
            let location = step.location.as_ref().map_or_else(String::new, |location| format!("  at {location}"));
            text += &format!("\n  {}{location}", step.action.as_deref().unwrap_or_default());
        }
        text
    }

    pub fn into_execution(self) -> Execution {
        Execution { steps: self.steps, lanes: self.lanes, behaviour: self.behaviour }
    }
}

/// The lines of the longest prefix that fits, in the order in which they fit.
pub fn prefix_as_text(trace: &Trace, checked: &Checked) -> String {
    let mut runs: Vec<(usize, u32, u32)> = Vec::new();
    for origin in checked.prefix.iter().flat_map(|(first, last)| &trace.origins[*first..=*last]) {
        let (file, line) = (origin.spot.file, origin.spot.place.line);
        match runs.last_mut() {
            Some((other, _, last)) if *other == file && (*last..=*last + 1).contains(&line) => *last = line,
            _ => runs.push((file, line, line)),
        }
    }
    let line = |(file, first, last): (usize, u32, u32)| {
        let end = if last > first { format!("-{last}") } else { String::new() };
        format!("{}:{first}{end}\n", trace.log.files[file].shown)
    };
    runs.into_iter().map(line).collect()
}
