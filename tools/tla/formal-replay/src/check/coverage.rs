//! Which actions and transitions were replayed, in memory that has a fixed limit.

use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use replay_protocol::step::{Role, Step, Steps};
use replay_protocol::trace_file::{BOUNDS_KEY, CAVEATS_KEY};
use serde::Deserialize;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use verdicts::caveat::{Caveat, Raised};
use verdicts::finding::{Finding, Scope};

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

/// What limits the model of a trace.
#[derive(Deserialize)]
struct ModelBounds {
    constants: Option<BTreeMap<String, String>>,
    constraints: Option<Vec<String>>,
    view: Option<String>,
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
    /// Those that the traces carry, by their JSON.
    caveats: BTreeMap<String, Vec<Raised>>,
    uncompared: BTreeSet<String>,
    digests: HashSet<u64>,
    previous_state: u64,
}

impl Coverage {
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `set` tells apart the directories that traces came in.
    pub fn begin(&mut self, set: Option<usize>, steps: &Steps<'_>) -> serde_json::Result<()> {
        self.traces += 1;
        let ignored = steps.variables.iter().filter(|variable| variable.role == Role::Ignored);
        self.uncompared.extend(ignored.map(|variable| variable.name.clone()));
        if let Some(caveats) = steps.meta(CAVEATS_KEY).filter(|caveats| !self.caveats.contains_key(*caveats)) {
            self.caveats.insert(caveats.to_owned(), serde_json::from_str(caveats)?);
        }
        let bounds = steps.meta(BOUNDS_KEY).unwrap_or("{}");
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
        Ok(())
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

    pub fn record(&self, finding: &mut Finding) {
        finding.caveats.extend(self.caveats.values().flatten().cloned());
        let (taken, total) = self.taken_of_covers();
        finding.metrics.extend([
            ("traces", json!(self.traces)),
            ("steps", json!(self.steps)),
            ("actions", json!(self.actions)),
        ]);
        if !self.covers.is_empty() {
            finding.metrics.extend([("transitions", json!(taken)), ("model_transitions", json!(total))]);
        } else if self.digests.len() < MAX_DIGESTS {
            finding.metrics.insert("transitions", json!(self.digests.len()));
        }
    }

    /// Says how far a pass reaches. `shard` is a sentence, if other shards have the other traces.
    pub fn conclude_pass(&self, shard: Option<String>, finding: &mut Finding) {
        let (taken, total) = self.taken_of_covers();
        let max_depth = self.covers.values().filter_map(|cover| cover.max_depth).min();
        let is_whole = !self.covers.is_empty() && taken == total;
        let is_covered = is_whole || (shard.is_some() && !self.covers.is_empty());
        finding.raise(if is_covered { Caveat::UntakenPaths } else { Caveat::UntakenTransitions });
        finding.bounds.insert("traces", json!(self.traces));
        if let Some(depth) = max_depth {
            finding.bounds.insert("max_depth", json!(depth));
            finding.raise(Caveat::DepthLimit);
        }
        if !self.uncompared.is_empty() {
            finding.bounds.insert("ignore_vars", json!(self.uncompared));
            finding.raise(Caveat::VariablesNotCompared { names: Vec::from_iter(self.uncompared.clone()).join(", ") });
        }
        let models: Vec<ModelBounds> = self.bounds.iter().filter_map(|text| serde_json::from_str(text).ok()).collect();
        for model in &models {
            let constraints = model.constraints.as_ref().map(|constraints| constraints.join(" and "));
            finding
                .caveats
                .extend(constraints.map(|constraints| Caveat::TracesWithinConstraints { constraints }.into()));
            finding.caveats.extend(model.view.clone().map(|view| Caveat::MergedByView { view }.into()));
        }
        if let [common] = &models[..] {
            finding.bounds.extend(common.constants.as_ref().map(|constants| ("constants", json!(constants))));
            finding.bounds.extend(common.constraints.as_ref().map(|constraints| ("constraints", json!(constraints))));
            finding.bounds.extend(common.view.as_ref().map(|view| ("view", json!(view))));
        }
        finding.diagnostics.extend(self.actions_note());

        let scope = match max_depth {
            _ if !is_whole => Scope::GivenTraces,
            Some(_) => Scope::BoundedDepth,
            None => Scope::EveryTransition,
        };
        let (steps, traces) = (counted(self.steps, "step"), counted(self.traces, "trace"));
        let (reach, shard) = (self.reach(&models, max_depth), shard.unwrap_or_default());
        finding.finish(scope, format!("The driver matched the model in {steps} of {traces}. {reach}{shard}"));
    }

    fn reach(&self, models: &[ModelBounds], max_depth: Option<u64>) -> String {
        let (taken, total) = self.taken_of_covers();
        let at_least = if self.digests.len() < MAX_DIGESTS { "" } else { "at least " };
        let others = format!("{at_least}{}", counted(self.digests.len() as u64, "distinct transition"));
        if self.covers.is_empty() {
            return format!("That takes {others}.");
        }
        let mut text = match taken == total {
            true => format!("That takes all of the model's {}", counted(total, "transition")),
            false => format!("That takes {} of the model's {}", grouped(taken), counted(total, "transition")),
        };
        if let Some(depth) = max_depth {
            text += &format!(" within {}", counted(depth, "step"));
        }
        text.extend(models.iter().any(|model| model.constraints.is_some()).then_some(", under its constraints"));
        text.extend(models.iter().any(|model| model.view.is_some()).then_some(", as its view tells them apart"));
        if self.has_other_traces {
            text += &format!(". The other traces take {others}");
        }
        text + "."
    }

    fn actions_note(&self) -> Option<Diagnostic> {
        let entry = |(name, count): (&String, &u64)| {
            format!("{} {}", if name.is_empty() { "(unnamed)" } else { name }, grouped(*count))
        };
        let entries: Vec<_> = self.actions.iter().map(entry).collect();
        (!entries.is_empty()).then(|| Diagnostic::note(format!("Steps by action: {}.", entries.join(", "))))
    }
}
