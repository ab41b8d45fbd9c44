//! Which actions and transitions were replayed, in memory that has a fixed limit.

use trace_generation::Bounds;
use replay_protocol::step::{Step, Steps};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use verdicts::result::CheckResult;

/// Transitions that have no numbers are told apart by digests, up to this many.
const MAX_DIGESTS: usize = 100_000;
const MAX_ACTIONS: usize = 1000;

/// The traces that `tla_traces` wrote to take every transition of a graph.
struct Cover {
    total: u32,
    max_depth: Option<u64>,
    /// A bit for each transition.
    taken: Vec<u64>,
}

#[derive(Default)]
pub struct Coverage {
    traces: u64,
    steps: u64,
    actions: BTreeMap<String, u64>,
    covers: BTreeMap<usize, Cover>,
    current_cover: Option<usize>,
    has_other_traces: bool,
    /// The distinct `bounds` of the traces' models, as JSON.
    bounds: BTreeSet<String>,
    digests: HashSet<u64>,
    previous_state: u64,
}

impl Coverage {
    pub fn traces(&self) -> u64 {
        self.traces
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `set` tells apart the directories that traces came in.
    pub fn begin(&mut self, set: Option<usize>, steps: &Steps<'_>) {
        self.traces += 1;
        let bounds = steps.meta("bounds").unwrap_or("{}");
        if !self.bounds.contains(bounds) {
            self.bounds.insert(bounds.to_owned());
        }
        let cover = set.zip(steps.meta("transitions").and_then(|total| total.parse().ok()));
        if let Some((set, total)) = cover {
            let max_depth = steps.meta("max_depth").and_then(|depth| depth.parse().ok());
            self.covers.entry(set).or_insert(Cover { total, max_depth, taken: Vec::new() });
        }
        self.current_cover = cover.map(|(set, _)| set);
        self.has_other_traces |= cover.is_none();
    }

    pub fn step(&mut self, step: &Step) {
        if let Some(cover) = self.current_cover.and_then(|set| self.covers.get_mut(&set)) {
            if let Some(number) = step.transition.filter(|number| *number < cover.total).map(|number| number as usize) {
                cover.taken.resize(cover.taken.len().max(number / 64 + 1), 0);
                cover.taken[number / 64] |= 1 << (number % 64);
            }
        } else if self.digests.len() < MAX_DIGESTS {
            let state = step.state_digest();
            self.digests.extend((step.index > 0).then(|| step.transition_digest(self.previous_state, state)));
            self.previous_state = state;
        }
        if step.index == 0 {
            return;
        }
        self.steps += 1;
        if let Some(count) = self.actions.get_mut(&step.action) {
            *count += 1;
        } else if self.actions.len() < MAX_ACTIONS {
            self.actions.insert(step.action.clone(), 1);
        }
    }

    fn taken_of_covers(&self) -> (u64, u64) {
        let taken = self.covers.values().flat_map(|cover| &cover.taken).map(|bits| u64::from(bits.count_ones()));
        (taken.sum(), self.covers.values().map(|cover| u64::from(cover.total)).sum())
    }

    pub fn record(&self, result: &mut CheckResult) {
        let (taken, total) = self.taken_of_covers();
        result.metrics.extend([
            ("traces", json!(self.traces)),
            ("steps", json!(self.steps)),
            ("actions", json!(self.actions)),
        ]);
        if !self.covers.is_empty() {
            result.metrics.extend([("transitions", json!(taken)), ("model_transitions", json!(total))]);
        } else if self.digests.len() < MAX_DIGESTS {
            result.metrics.insert("transitions", json!(self.digests.len()));
        }
    }

    /// Says how far a pass reaches, and puts that in its bounds.
    pub fn describe(&self, result: &mut CheckResult) -> String {
        let (taken, total) = self.taken_of_covers();
        let max_depth = self.covers.values().filter_map(|cover| cover.max_depth).min();
        let is_whole = !self.covers.is_empty() && taken == total;
        let scope = if !is_whole {
            "given_traces"
        } else if max_depth.is_some() {
            "bounded_depth"
        } else {
            "every_transition"
        };
        result.bounds.extend([("scope", json!(scope)), ("traces", json!(self.traces))]);
        result.bounds.extend(max_depth.map(|depth| ("max_depth", json!(depth))));
        let bounds: Vec<Bounds> = self.bounds.iter().filter_map(|text| serde_json::from_str(text).ok()).collect();
        if let [common] = &bounds[..] {
            let is_about_the_model = |(name, _): &(String, _)| ["constants", "constraints", "view"].contains(&&**name);
            result.bounds.extend(common.clone().into_iter().filter(is_about_the_model));
        }

        let at_least = if self.digests.len() < MAX_DIGESTS { "" } else { "at least " };
        let others = format!("{at_least}{}", counted(self.digests.len() as u64, "distinct transition"));
        if self.covers.is_empty() {
            return format!("That takes {others}. The model may have others.");
        }
        let mut text = match is_whole {
            true => format!("That takes all of the model's {}", counted(total, "transition")),
            false => format!("That takes {} of the model's {}", grouped(taken), counted(total, "transition")),
        };
        if let Some(depth) = max_depth {
            text += &format!(" within {}", counted(depth, "step"));
        }
        for (bound, words) in [("constraints", ", under its constraints"), ("view", ", as its view tells them apart")] {
            text.extend(bounds.iter().any(|each| each.contains_key(bound)).then_some(words));
        }
        if self.has_other_traces {
            text += &format!(". The other traces take {others}");
        }
        text + "."
    }

    pub fn actions_note(&self) -> Option<Diagnostic> {
        let entry = |(name, count): (&String, &u64)| {
            format!("{} {}", if name.is_empty() { "(unnamed)" } else { name }, grouped(*count))
        };
        let entries: Vec<_> = self.actions.iter().map(entry).collect();
        (!entries.is_empty()).then(|| Diagnostic::note(format!("Steps by action: {}.", entries.join(", "))))
    }
}
