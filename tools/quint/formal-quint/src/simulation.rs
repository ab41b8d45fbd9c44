//! The test behind `quint_simulate`.

use crate::evaluation::{self, ASSERTION_FAILED, Evaluation};
use anyhow::{Context as _, Result, ensure};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use harness::{Check, Context, Exhibit};
use quint::answers::{Answer, Simulated, SimulationFailure};
use quint::sources::Sources;
use serde::Deserialize;
use serde_json::json;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, PropertyResult, Status};

const BEHAVIOUR_FLAG: &str = "--behaviour=";

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    evaluation: Evaluation,
    traces: u64,
    depth: u64,
    seed: i64,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let shard = context.test.accept_sharding()?;
        ensure!(shard.count <= self.traces, "there are more shards ({}) than `traces` ({})", shard.count, self.traces);
        let (choices, others): (Vec<_>, Vec<_>) =
            context.arguments.iter().cloned().partition(|each| each.starts_with(BEHAVIOUR_FLAG));
        evaluation::refuse_arguments(&others)?;
        ensure!(
            choices.is_empty() || !self.evaluation.is_in_rust(),
            "the Rust evaluator cannot draw one behaviour alone. Remove --behaviour, or `evaluator`."
        );
        let choice = choices.last().map(|flag| flag[BEHAVIOUR_FLAG.len()..].parse::<u32>().map(u64::from)).transpose();
        let (first, end, stride) = match choice.context("--behaviour takes the number of a behaviour")? {
            Some(number) => (number, number + 1, 1),
            // A control must find its violation, whichever shard would draw it.
            None if context.terms.expect != "pass" => (0, self.traces, 1),
            None => (shard.index, self.traces, shard.count),
        };
        let options = json!({"first": first, "end": end, "stride": stride, "depth": self.depth, "seed": self.seed});
        let (sources, session) = self.evaluation.run("simulate", options, context, finding)?;
        let simulated =
            session.answers.iter().find_map(|each| if let Answer::Simulated(all) = each { Some(all) } else { None });
        let (Some(simulated), None) = (simulated, &session.breakdown) else {
            finding.stop(session.breakdown.unwrap_or_else(|| "Quint reported no simulation.".to_owned()));
            return Ok(Exhibit::default());
        };
        self.describe(simulated, finding);
        let Some(failure) = &simulated.failure else {
            judge_pass(simulated, first == 0 && choices.is_empty(), finding);
            return Ok(Exhibit::default());
        };
        judge_failure(failure, &sources, finding);
        if let Some(number) = failure.behaviour {
            let command =
                format!("bazel test {} --test_arg={BEHAVIOUR_FLAG}{number}", shlex::try_quote(&context.terms.label)?);
            finding
                .diagnostics
                .push(Diagnostic::note(format!("To draw this behaviour alone, with the same seed: {command}")));
        }
        Ok(Exhibit { trace: evaluation::trace(&failure.steps, &sources)?, ..Exhibit::default() })
    }
}

impl Request {
    fn describe(&self, simulated: &Simulated, finding: &mut Finding) {
        finding.bounds.extend([
            ("traces", json!(simulated.started)),
            ("depth", json!(self.depth)),
            ("seed", json!(self.seed)),
        ]);
        finding.metrics.extend(simulated.steps.map(|steps| ("steps", json!(steps))));
        finding.metrics.insert("longest", json!(simulated.longest));
        let reached = simulated.witnesses.iter().map(|(name, count)| (name.clone(), json!(count)));
        finding.metrics.insert("witnesses", serde_json::Map::from_iter(reached).into());
        for name in &simulated.invariants {
            let is_violated = simulated.failure.iter().flat_map(|each| &each.violated).any(|(each, _)| each == name);
            let status = if is_violated { Status::Violated } else { Status::Unknown };
            finding.properties.push(PropertyResult { property: Property::named("invariant", name), status });
        }
    }
}

fn judge_failure(failure: &SimulationFailure, sources: &Sources, finding: &mut Finding) {
    let when = match failure.steps.len() as u64 {
        0 => "in `init`".to_owned(),
        1 => "in an initial state".to_owned(),
        states => format!("after {}", counted(states - 1, "step")),
    };
    finding.diagnostics.extend(failure.fault.iter().map(|fault| sources.diagnostic(fault)));
    for place in failure.violated.iter().filter_map(|(_, place)| place.as_ref()) {
        finding.diagnostics.push(sources.error_at(Some(place), "this is violated."));
    }
    let names: Vec<_> = failure.violated.iter().map(|(name, _)| name.as_str()).collect();
    let violations = names.iter().map(|name| Property::named("invariant", name));
    match (&names[..], &failure.fault) {
        ([], Some(fault)) if fault.code == ASSERTION_FAILED => {
            finding.violate([Property::unnamed("assertion")], format!("An assertion fails {when}."));
        }
        ([], _) => finding.stop(format!("Quint could not evaluate the model {when}.")),
        ([name], _) => finding.violate(violations, format!("Invariant {name} is violated {when}.")),
        _ => finding.violate(violations, format!("Invariants {} are violated {when}.", names.join(" and "))),
    }
}

/// The first shard answers for the witnesses.
fn judge_pass(simulated: &Simulated, owes_witnesses: bool, finding: &mut Finding) {
    let Simulated { started, longest, invariants, witnesses, .. } = simulated;
    let missed: Vec<_> = witnesses.iter().filter(|(_, count)| *count == 0).map(|(name, _)| name.as_str()).collect();
    if *started == 0 {
        return finding
            .stop("`init` was false each time, so there were no behaviours. Check it against the constants.");
    }
    if *longest == 0 {
        return finding.stop("`step` was false in every initial state, so no behaviour took a step.");
    }
    if owes_witnesses && !missed.is_empty() {
        let drawn = counted(*started, "behaviour");
        return finding.stop(format!(
            "None of {drawn} reached {}. Raise `traces` or `depth`, or use quint_check.",
            missed.join(" or ")
        ));
    }
    finding.properties.iter_mut().for_each(|each| each.status = Status::Holds);
    let mut shown = invariants.clone();
    for (name, _) in witnesses.iter().filter(|(_, count)| *count > 0) {
        finding.properties.push(PropertyResult { property: Property::named("reachable", name), status: Status::Holds });
        shown.push(format!("that {name} is reached"));
    }
    if invariants.is_empty() && witnesses.is_empty() {
        finding.raise(Caveat::NothingToCheck);
    }
    finding.caveats.extend([Caveat::SampledBehaviours.into(), Caveat::DeadlocksNotChecked.into()]);
    let shown = if shown.is_empty() { "only assertions".to_owned() } else { shown.join(" and ") };
    let (drawn, steps) = (counted(*started, "random behaviour"), counted(*longest, "step"));
    finding.finish(Scope::Sampled, format!("Checked {shown} in {drawn} of up to {steps}."));
}
