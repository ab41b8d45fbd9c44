//! Why an event does not fit, in words and as data.

use crate::findings::{Cause, Reason, Refusal, Stuck};
use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, shortened};
use serde_json::json;
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use tlc::advice;
use tlc::culprit::{Conjunct, on_one_line};
use trace_log::Trace;
use verdicts::result::Property;

const MAX_CODE_CHARS: usize = 240;
const MAX_VALUE_CHARS: usize = 600;

#[derive(Clone, Copy)]
pub struct Explainer<'a> {
    pub model: &'a Model,
    pub is_mapped: bool,
}

pub fn refusal(refusal: &Refusal) -> String {
    refusal.text.clone() + &did_you_mean(&refusal.name, refusal.candidates.iter().map(String::as_str))
}

/// The event as a call, and who recorded it.
pub fn event(trace: &Trace, stuck: &Stuck) -> String {
    let actor = trace.actor(stuck.event).map_or_else(String::new, |actor| format!(" by {actor}"));
    format!("{}{actor}", shortened(&stuck.text, MAX_CODE_CHARS))
}

/// A line that says which of the model's values the trace's ids stand for, if it has any.
pub fn ids(trace: &Trace, members: &[Vec<String>]) -> String {
    let pairs = trace.ids.iter().flat_map(|(set, ids)| members.get(*set).into_iter().flatten().zip(ids));
    let pairs: Vec<_> = pairs.map(|(member, id)| format!("{member} is {id}")).collect();
    if pairs.is_empty() {
        String::new()
    } else {
        format!("\nThe ids: {}", shortened(&pairs.join(", "), MAX_VALUE_CHARS))
    }
}

impl<'a> Explainer<'a> {
    fn map(&self) -> SourceMap<'a> {
        SourceMap { sources: &self.model.sources, ignores_layout: self.model.ignores_layout }
    }

    /// One of TLC's messages, with the user's positions.
    pub fn message(&self, text: &str) -> String {
        self.map().rewrite(&advice::without_boilerplate(text))
    }

    /// As the target wrote it.
    pub fn goal_name(&self, definition: &str) -> String {
        let mut goals = self.model.invariants.iter().chain(&self.model.properties);
        goals.find(|goal| goal.definition == definition).map_or(definition, |goal| &goal.name).to_owned()
    }

    /// All that `expect` can name, which is never nothing. `event` has the event's own names, or is None for the start
    /// of the trace.
    pub fn violations(&self, reason: &Reason, event: Option<&[String]>) -> Vec<Property> {
        vec![match (&reason.cause, event) {
            (Cause::Violates { property_kind, name }, _) => Property::named(property_kind, &self.goal_name(name)),
            (Cause::Asserts { .. }, _) => Property::unnamed("assertion"),
            (_, None) => Property::unnamed("initial_state"),
            (_, Some([])) => Property::unnamed("event"),
            (_, Some(names)) => return names.iter().map(|name| Property::named("event", name)).collect(),
        }]
    }

    /// A clause, and then lines of detail.
    pub fn reason(&self, reason: &Reason) -> String {
        let conjunct =
            |has_failed| reason.conjunct.as_ref().map_or_else(String::new, |each| self.conjunct(each, has_failed));
        match &reason.cause {
            Cause::Disabled if self.is_mapped => format!("the mapping allows no step here.{}", conjunct(false)),
            Cause::Disabled => format!("the model does not allow it here.{}", conjunct(false)),
            Cause::NotOffered { offers } => {
                let offers =
                    if offers.is_empty() { String::new() } else { format!("\nIt offers: {}", offers.join(", ")) };
                format!("the next-state relation does not offer the action with these arguments here.{offers}")
            }
            Cause::NotAStep => "it leads to a state that no action of the next-state relation leads to.".to_owned(),
            Cause::Differs { is_before, differences, count } => {
                let lines = differences.iter().map(|each| {
                    let (model, recorded) = (on_one_line(&each.model), on_one_line(&each.recorded));
                    format!("\n{}: the model has {model}, and the trace has {recorded}", each.path)
                });
                let more = count - differences.len();
                let more = if more == 0 { String::new() } else { format!("\n... and {more} more") };
                format!(
                    "the state {} it differs.{}{more}",
                    if *is_before { "before" } else { "after" },
                    lines.collect::<String>()
                )
            }
            Cause::Violates { property_kind, name } => {
                format!("it violates the {property_kind} {}.{}", self.goal_name(name), conjunct(false))
            }
            Cause::Asserts { cause } => format!("an assertion fails.\n{}{}", self.message(cause), conjunct(true)),
            Cause::Fails { cause } => {
                format!("TLC could not evaluate it.\n{}{}", self.message(cause), conjunct(true))
            }
            Cause::Untried => "the search stopped before it had tried this event here.".to_owned(),
        }
    }

    fn conjunct(&self, conjunct: &Conjunct, has_failed: bool) -> String {
        let Diagnostic { location, message, .. } = conjunct.diagnostic(has_failed, self.map());
        format!("\n{}{message}", location.map(|place| format!("{place}: ")).unwrap_or_default())
    }

    pub fn reason_as_json(&self, reason: &Reason) -> serde_json::Value {
        let kind = match &reason.cause {
            Cause::Disabled | Cause::NotOffered { .. } | Cause::NotAStep => "disabled",
            Cause::Differs { .. } => "differs",
            Cause::Violates { .. } | Cause::Asserts { .. } => "violates",
            Cause::Fails { .. } | Cause::Untried => "unknown",
        };
        let mut data = json!({"kind": kind, "text": self.reason(reason)});
        if let Cause::Differs { differences, .. } = &reason.cause {
            data["differences"] = json!(differences);
        }
        if let Some(conjunct) = &reason.conjunct {
            let location = conjunct.span().and_then(|span| self.map().location(&span));
            data["conjunct"] = json!({"location": location, "code": conjunct.code(self.map())});
        }
        data
    }
}
