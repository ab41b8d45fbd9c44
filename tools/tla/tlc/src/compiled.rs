//! What became of a search that the compiled engine took over. Its `Takeover.java` says so, among TLC's own output.

use diagnostics::Diagnostic;
use diagnostics::text::counted;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use tla_model::source_map::{SourceMap, spans};
use verdicts::finding::Finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// TLC has audited it.
    Passed,
    /// TLC then explores the way to it, and must find it too.
    Violation,
    /// The same, but the engine may be stricter than TLC. If TLC finds nothing, it has to search by itself.
    Error,
    Declined,
    /// The audit found a difference.
    Differs,
    OutOfMemory,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Figures {
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
    pub depth: u64,
    pub transitions: BTreeMap<String, u64>,
    pub cut_steps: i64,
    pub depth_limited: bool,
    pub state_limited: bool,
    pub steps_in_time: Option<u64>,
    pub step_digest: Option<String>,
    /// Of a simulation.
    pub traces: Option<u64>,
    pub failed_behaviour: Option<String>,
    pub compiled_units: u64,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Compiled {
    pub outcome: Outcome,
    /// Why TLC has to search, as a clause about the engine. Or else the difference.
    pub reason: Option<String>,
    pub location: Option<String>,
    pub figures: Option<Figures>,
    pub initial_states: u64,
    pub audited_states: u64,
    pub audited_steps: u64,
}

impl Compiled {
    pub fn declined(reason: &str) -> Self {
        let (reason, outcome) = (Some(reason.to_owned()), Outcome::Declined);
        Self { outcome, reason, location: None, figures: None, initial_states: 0, audited_states: 0, audited_steps: 0 }
    }

    /// Those of the search that the verdict rests on, unless that is TLC's.
    pub fn own_figures(&self) -> Option<&Figures> {
        self.figures.as_ref().filter(|_| self.outcome != Outcome::Declined)
    }

    /// Says in the result which engine searched, and what TLC checked of it.
    pub(crate) fn record(&self, map: SourceMap<'_>, finding: &mut Finding) {
        let Some(figures) = self.own_figures() else {
            let reason = self.reason.as_deref().unwrap_or_default();
            let place =
                self.location.iter().flat_map(|text| spans(text)).find(|(it, _)| map.source(&it.module).is_some());
            let place = place.map(|(span, _)| map.describe(&span));
            let at = place.as_ref().map(|place| format!(", at {place}")).unwrap_or_default();
            finding
                .diagnostics
                .push(Diagnostic::note(format!("This ran on TLC, not on the compiled engine: {reason}{at}.")));
            finding.sections.insert("engine", json!({"name": "tlc", "reason": reason, "location": place}));
            return;
        };
        let mut section = json!({"name": "compiled", "compiled_units": figures.compiled_units});
        if self.outcome == Outcome::Passed {
            let Self { initial_states, audited_states, audited_steps, .. } = *self;
            section["audit"] =
                json!({"initial_states": initial_states, "states": audited_states, "steps": audited_steps});
            let mut note = format!(
                "This ran on the compiled engine. TLC agrees on the initial states, and on a sample of {} with {}.",
                counted(audited_states, "state"),
                counted(audited_steps, "step")
            );
            if figures.traces.is_none() {
                // Each pair of states has one chance in 2^64.
                let chance = ((figures.distinct as f64).powi(2) / 2f64.powi(65)).min(1.0);
                finding.metrics.insert("fingerprint_collision_probability", json!(chance));
                note += &format!(" The chance that two states shared a fingerprint is {chance:.1e}.");
            }
            finding.diagnostics.push(Diagnostic::note(note));
        }
        finding.sections.insert("engine", section);
    }
}
