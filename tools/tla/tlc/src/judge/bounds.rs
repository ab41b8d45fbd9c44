//! Says how far a result reaches.

use super::{Cut, Run};
use crate::event::Coverage;
use crate::simulation::{Share, Simulation};
use diagnostics::text::counted;
use serde_json::json;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::Status;

/// Records the figures and settings that hold whatever the verdict.
pub fn record(run: &Run<'_>, finding: &mut Finding) {
    let Run { model, transcript, .. } = run;
    if !model.constants.is_empty() {
        finding.bounds.insert("constants", json!(model.constants));
    }
    if !model.constraints.is_empty() {
        finding.bounds.insert("constraints", json!(model.constraints));
    }
    for (name, setting) in [("symmetry", &model.symmetry), ("view", &model.view)] {
        finding.bounds.extend(setting.as_ref().map(|setting| (name, json!(setting))));
    }
    if !model.has_behaviour {
        return;
    }

    let (last, progress) = (transcript.statistics, transcript.progress);
    let generated = last.map(|last| last.generated).or(progress.map(|progress| progress.generated));
    let counts = [
        ("distinct_states", last.map(|last| last.distinct).or(progress.map(|progress| progress.distinct))),
        ("generated_states", generated.or(transcript.simulated.map(|simulated| simulated.generated))),
        ("unexplored_states", last.map(|last| last.queued).or(progress.map(|progress| progress.queued))),
        ("depth", transcript.depth.or(progress.map(|progress| progress.depth).filter(|_| last.is_none()))),
        ("traces", transcript.simulated.map(|simulated| simulated.traces)),
    ];
    finding.metrics.extend(counts.into_iter().filter_map(|(name, count)| Some((name, json!(count?)))));
    finding.metrics.extend(transcript.coverage.iter().map(|coverage| ("actions", json!(coverage.transitions))));
    let estimates = transcript.success.iter().flat_map(|text| text.lines());
    let estimates = estimates.filter_map(|line| line.split_once("val = ")?.1.trim().parse::<f64>().ok());
    finding.metrics.extend(estimates.reduce(f64::max).map(|worst| ("fingerprint_collision_probability", json!(worst))));
}

/// The start of a summary, such as `Checked TypeOK, Live and deadlock`.
fn checked(run: &Run<'_>) -> String {
    let model = run.model;
    let goals = model.invariants.iter().chain(&model.properties).map(|goal| &*goal.name);
    match goals.chain(model.check_deadlock.then_some("freedom from deadlock")).collect::<Vec<_>>()[..] {
        [] if model.has_assertions => "Checked the model's assertions".to_owned(),
        [] => "Checked no invariant, property or deadlock, only that TLC can evaluate the model".to_owned(),
        [only] => format!("Checked {only}"),
        [ref others @ .., last] => format!("Checked {} and {last}", others.join(", ")),
    }
}

fn within_constraints(run: &Run<'_>) -> String {
    if run.model.constraints.is_empty() {
        String::new()
    } else {
        format!(" within {}", run.model.constraints.join(" and "))
    }
}

/// What limits every finished check.
fn qualify(run: &Run<'_>, finding: &mut Finding) {
    let model = run.model;
    let only_assumptions = usize::from(!model.has_behaviour);
    if finding.properties.len() == only_assumptions && !model.has_assertions {
        finding.raise(Caveat::NothingToCheck);
    }
    if let Some(operator) = model.random_operator.clone().filter(|_| run.search.simulation.is_none()) {
        finding.raise(Caveat::RandomChoice { operator });
    }
}

pub fn of_assumptions(run: &Run<'_>, finding: &mut Finding) {
    qualify(run, finding);
    let summary = "Checked assumptions only: the configuration names no behaviours, so no state was explored.";
    finding.finish(Scope::AssumptionsOnly, summary);
}

pub fn of_search(run: &Run<'_>, coverage: &Coverage, distinct: u64, bound: Option<Cut>, finding: &mut Finding) {
    let model = run.model;
    qualify(run, finding);
    finding.caveats.extend(model.symmetry.clone().map(|symmetry| Caveat::AssumedSymmetry { symmetry }.into()));
    if let Some(view) = &model.view {
        finding.raise(Caveat::MergedByView { view: view.clone() });
        finding
            .caveats
            .extend(coverage.checks_liveness.then(|| Caveat::LivenessUnderView { view: view.clone() }.into()));
    }
    if !model.constraints.is_empty() && coverage.cut_steps != Some(0) {
        let steps =
            coverage.cut_steps.map_or_else(|| "some steps".to_owned(), |count| counted(count.unsigned_abs(), "step"));
        finding.raise(Caveat::WithinConstraints { steps });
        if coverage.checks_liveness {
            finding.raise(Caveat::LivenessUnderConstraint { constraints: model.constraints.join(" and ") });
        }
    }
    let (checked, constraints, states) = (checked(run), within_constraints(run), counted(distinct, "distinct state"));
    let merged = [(&model.symmetry, ", up to symmetry"), (&model.view, ", as the view tells them apart")];
    let merged: String = merged.iter().filter(|(setting, _)| setting.is_some()).map(|(_, words)| *words).collect();
    let Some(cut @ Cut { steps, attribute }) = bound else {
        let summary = format!("{checked} in every reachable state{constraints}: {states}{merged}.");
        return finding.finish(Scope::EveryReachableState, summary);
    };
    finding.bounds.insert("max_depth", json!(steps));
    finding.raise(Caveat::DepthLimit);
    if cut.is_by_time() {
        finding.bounds.insert("duration_seconds", json!(run.search.duration));
        // The state that met the limit had left the queue.
        let queued = run.transcript.statistics.map_or(0, |last| last.queued) + 1;
        finding.raise(Caveat::TimeLimit { unexplored: counted(queued, "state") });
        if coverage.checks_liveness {
            let properties = finding.properties.iter_mut().filter(|each| each.property.kind == "property");
            properties.for_each(|each| each.status = Status::Unknown);
            let names = Vec::from_iter(model.properties.iter().map(|goal| &*goal.name));
            finding.raise(Caveat::LivenessOutOfTime { properties: names.join(", ") });
        }
    }
    let steps = counted(steps, "step");
    finding.finish(
        Scope::BoundedDepth,
        format!("{checked} for up to {steps} (`{attribute}`){constraints}: {states}{merged}."),
    );
}

pub fn of_simulation(run: &Run<'_>, simulation: Simulation, drawn: u64, finding: &mut Finding) {
    qualify(run, finding);
    let (depth, seed) = (simulation.depth, simulation.seed_of_shard());
    finding.bounds.extend([("traces", json!(drawn)), ("max_depth", json!(depth)), ("seed", json!(seed))]);
    finding.bounds.extend(run.search.duration.map(|seconds| ("duration_seconds", json!(seconds))));
    finding.raise(Caveat::SampledBehaviours);
    if !run.model.properties.is_empty() {
        finding.raise(Caveat::SampledLiveness);
    }
    let manner = match simulation.share {
        Share::One { number, .. } => format!(", namely {seed}:{number}"),
        Share::All if simulation.shards > 1 => format!(", as {} shards draw them", simulation.shards),
        Share::OfShard(1..) => ", with varied depths and weights of actions".to_owned(),
        _ => String::new(),
    };
    let (traces, steps, constraints) =
        (counted(drawn, "random behaviour"), counted(depth, "step"), within_constraints(run));
    finding.finish(
        Scope::Sampled,
        format!("{} in {traces} of up to {steps}{constraints}, from seed {seed}{manner}.", checked(run)),
    );
}
