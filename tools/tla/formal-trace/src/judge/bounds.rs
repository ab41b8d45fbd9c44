//! How far a verdict reaches: what was followed, what was not checked, and which actions no trace took.

use crate::explain::Explainer;
use crate::findings::{Coverage, Loaded};
use crate::request::Check;
use crate::setup::{Constants, Setup};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use trace_log::{Format, Order, Trace};
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::result::{Property, PropertyResult, Status};

const MAX_UNREAD_NAMED: usize = 20;

#[derive(Default)]
pub struct Totals {
    pub states: u64,
    pub rejected: u64,
    pub incomplete: u64,
    pub traces: u64,
    /// How many traces have a reading that is in doubt, and whether the last log has one that is shown.
    pub doubted: u64,
    pub has_new_doubt: bool,
    /// The actions for which the search chose arguments.
    pub without_arguments: BTreeSet<String>,
    events: u64,
    skipped_lines: u64,
    orders: BTreeSet<Order>,
    has_open_order: bool,
    has_fairness: bool,
    unchecked: BTreeSet<String>,
    exercised: BTreeMap<String, u64>,
    /// None until a search has finished.
    unexercised: Option<Vec<String>>,
    /// Each value that a header gave.
    constants: BTreeMap<String, BTreeSet<String>>,
    left_open: Option<String>,
    ids_in_order: BTreeSet<String>,
    has_tlalink: bool,
    unread: BTreeSet<String>,
}

fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    names.into_iter().map(|name| name.as_ref().to_owned()).collect::<Vec<_>>().join(", ")
}

impl Totals {
    pub fn add_log(&mut self, format: Format, traces: &[Trace]) {
        let log = &traces[0].log;
        self.traces += traces.len() as u64;
        self.events += traces.iter().map(|trace| trace.origins.len() as u64).sum::<u64>();
        self.skipped_lines += log.skipped_lines;
        self.orders.insert(log.order);
        self.has_open_order |= traces.iter().any(|trace| !trace.is_in_one_order);
        self.has_tlalink |= format == Format::TlaLink;
        self.unread.extend(log.unread.iter().flat_map(|unread| unread.0.keys()).cloned());
    }

    pub fn add_session(&mut self, loaded: Loaded, coverage: Option<Coverage>, constants: &Constants) {
        self.unchecked.extend(loaded.unchecked);
        self.has_fairness |= loaded.has_fairness;
        for (name, value) in constants {
            self.constants.entry(name.clone()).or_default().insert(value.to_string());
        }
        let Some(Coverage { exercised, unexercised, left_open, ids_in_order }) = coverage else { return };
        self.ids_in_order.extend(ids_in_order);
        self.left_open = self.left_open.take().or(left_open);
        exercised.into_iter().for_each(|(action, steps)| *self.exercised.entry(action).or_default() += steps);
        self.unexercised.get_or_insert_with(|| unexercised.clone()).retain(|action| unexercised.contains(action));
    }

    /// The summary of a pass.
    pub fn shown(&self, module: &str) -> String {
        let subject =
            if self.traces == 1 { "the trace".to_owned() } else { format!("each of {} traces", grouped(self.traces)) };
        let order = if self.has_open_order { ", in some order that was not ruled out" } else { "" };
        format!("A behaviour of {module} explains {subject}{order}: {}.", counted(self.events, "event"))
    }

    pub fn record(
        &self,
        violations: &[Property],
        request: &Check,
        setup: &Setup,
        explainer: Explainer,
        finding: &mut Finding,
    ) {
        let (model, following, has_passed) = (setup.model, &request.following, finding.is_finished());
        let goals = model
            .invariants
            .iter()
            .map(|goal| ("invariant", goal))
            .chain(model.properties.iter().map(|goal| ("property", goal)));
        for (kind, goal) in goals {
            let property = Property::named(kind, &goal.name);
            let is_settled = has_passed && !(kind == "property" && self.unchecked.contains(&goal.definition));
            let status = match (violations.contains(&property), is_settled) {
                (true, _) => Status::Violated,
                (_, true) => Status::Holds,
                _ => Status::Unknown,
            };
            finding.properties.push(PropertyResult { property, status });
        }

        let mut constants = model.constants.clone();
        constants.extend(
            self.constants.iter().map(|(name, values)| (name.clone(), Vec::from_iter(values.clone()).join(" or "))),
        );
        let liveness = self.unchecked.iter().map(|definition| format!("PROPERTY {}", explainer.goal_name(definition)));
        let postconditions = model.postconditions.iter().map(|goal| format!("POSTCONDITION {}", goal.name));
        let others = [(self.has_fairness, "fairness"), (model.check_deadlock, "deadlock")];
        let others = others.into_iter().filter(|(applies, _)| *applies).map(|(_, name)| name.to_owned());
        let unchecked: Vec<_> = liveness.chain(postconditions).chain(others).collect();
        let bounds = [
            ("traces", true, json!(self.traces)),
            ("events", true, json!(self.events)),
            (
                "order",
                !self.orders.is_empty(),
                json!(
                    self.orders.iter().map(|order| format!("{order:?}").to_lowercase()).collect::<Vec<_>>().join(", ")
                ),
            ),
            ("constants", !constants.is_empty(), json!(constants)),
            ("hidden_actions", !following.hidden_actions.is_empty(), json!(following.hidden_actions)),
            ("trusted_initial_state", following.trust_initial_state, json!(true)),
            ("unchecked", !unchecked.is_empty(), json!(unchecked)),
            ("set_aside", !setup.set_aside.is_empty(), json!(setup.set_aside)),
        ];
        let metrics = [
            ("traces", true, json!(self.traces)),
            ("events", true, json!(self.events)),
            ("skipped_lines", self.skipped_lines > 0, json!(self.skipped_lines)),
            ("distinct_states", self.states > 0, json!(self.states)),
            ("actions", has_passed, json!(self.exercised)),
            ("unexercised_actions", has_passed, json!(self.unexercised)),
        ];
        let applying = |(name, applies, value): (&'static str, bool, _)| applies.then_some((name, value));
        finding.bounds.extend(bounds.into_iter().filter_map(applying));
        finding.metrics.extend(metrics.into_iter().filter_map(applying));

        let (unexercised, reading) = (self.unexercised.as_deref().unwrap_or_default(), &request.reading);
        let caveats = [
            Some(Caveat::RecordedExecutions),
            (!unexercised.is_empty()).then(|| Caveat::ActionsNotTraced { actions: listed(unexercised) }),
            (!self.unchecked.is_empty() || !model.postconditions.is_empty())
                .then(|| Caveat::BeyondATrace { properties: listed(&unchecked) }),
            (!self.without_arguments.is_empty())
                .then(|| Caveat::ArgumentsNotRecorded { actions: listed(&self.without_arguments) }),
            (!reading.partition_by.is_empty())
                .then(|| Caveat::KeysCheckedApart { field: reading.partition_by.clone() }),
            self.has_tlalink.then_some(Caveat::RecordingOfUnknownCode),
            following.trust_initial_state.then_some(Caveat::TrustedInitialState),
        ];
        let whatever_the_verdict = [
            self.left_open.as_ref().map(|place| Caveat::OpenMapping { place: explainer.message(place) }),
            (!reading.meanings.ranks.is_empty())
                .then(|| Caveat::RankedNumbers { fields: listed(reading.meanings.ranks.keys()) }),
            (!self.ids_in_order.is_empty()).then(|| Caveat::IdsInOrder { sets: listed(&self.ids_in_order) }),
        ];
        let caveats = caveats.into_iter().filter(|_| has_passed).chain(whatever_the_verdict);
        caveats.flatten().for_each(|caveat| finding.raise(caveat));
        let actor = reading.fields.get("actor").map_or("actor", String::as_str);
        let unread = listed(self.unread.iter().filter(|path| *path != actor).take(MAX_UNREAD_NAMED));
        let notes = [
            (!unread.is_empty(), format!("These fields of the events were not read: {unread}.")),
            (
                !setup.set_aside.is_empty(),
                format!("These parts of the cfg do not apply to a trace: {}.", listed(&setup.set_aside)),
            ),
            (
                !self.constants.is_empty(),
                format!("These constants came from a trace's header: {}.", listed(self.constants.keys())),
            ),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note);
        finding.diagnostics.extend(notes.map(Diagnostic::note));
    }
}
