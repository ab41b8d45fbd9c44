//! Says how far a result reaches.

use super::Run;
use crate::event::Coverage;
use crate::search::Simulation;
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use serde_json::json;
use verdicts::result::CheckResult;

/// Records the figures and settings that hold whatever the verdict.
pub fn record(run: &Run<'_>, result: &mut CheckResult) {
    let Run { model, transcript, .. } = run;
    if !model.constants.is_empty() {
        result.bounds.insert("constants", json!(model.constants));
    }
    if !model.constraints.is_empty() {
        result.bounds.insert("constraints", json!(model.constraints));
    }
    for (name, setting) in [("symmetry", &model.symmetry), ("view", &model.view)] {
        result.bounds.extend(setting.as_ref().map(|setting| (name, json!(setting))));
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
    result.metrics.extend(counts.into_iter().filter_map(|(name, count)| Some((name, json!(count?)))));
    result.metrics.extend(transcript.coverage.iter().map(|coverage| ("actions", json!(coverage.transitions))));
    let estimates = transcript.success.iter().flat_map(|text| text.lines());
    let estimates = estimates.filter_map(|line| line.split_once("val = ")?.1.trim().parse::<f64>().ok());
    result.metrics.extend(estimates.reduce(f64::max).map(|worst| ("fingerprint_collision_probability", json!(worst))));
}

/// The start of a summary, such as `Checked TypeOK, Live and deadlock`.
fn checked(run: &Run<'_>) -> String {
    let model = run.model;
    let goals = model.invariants.iter().chain(&model.properties).map(|goal| &*goal.name);
    match goals.chain(model.check_deadlock.then_some("freedom from deadlock")).collect::<Vec<_>>()[..] {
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

pub fn of_assumptions(result: &mut CheckResult) -> String {
    result.bounds.insert("scope", json!("assumptions_only"));
    "Checked assumptions only: the configuration names no behaviours, so no state was explored.".to_owned()
}

pub fn of_search(
    run: &Run<'_>,
    coverage: &Coverage,
    distinct: u64,
    bound: Option<u64>,
    result: &mut CheckResult,
) -> String {
    let mut warn = |message: &str| result.diagnostics.push(Diagnostic::warning(message));
    if run.transcript.warned_of_symmetry {
        warn("Liveness was checked with SYMMETRY, as the target allows. TLC can miss violations that way.");
    }
    if coverage.checks_liveness && run.model.view.is_some() {
        warn("Liveness was checked with a VIEW. TLC can miss violations if the view hides what a property depends on.");
    }
    result.bounds.insert("scope", json!(if bound.is_some() { "bounded_depth" } else { "every_reachable_state" }));
    result.bounds.extend(bound.map(|steps| ("max_depth", json!(steps))));
    let (checked, constraints, states) = (checked(run), within_constraints(run), counted(distinct, "distinct state"));
    let merged = [(&run.model.symmetry, ", up to symmetry"), (&run.model.view, ", as the view tells them apart")];
    let merged: String = merged.iter().filter(|(setting, _)| setting.is_some()).map(|(_, words)| *words).collect();
    match bound.map(|steps| counted(steps, "step")) {
        None => format!("{checked} in every reachable state{constraints}: {states}{merged}."),
        Some(steps) => format!(
            "{checked} for up to {steps} (`max_depth`){constraints}: {states}{merged}. Longer behaviours were not checked."
        ),
    }
}

pub fn of_simulation(
    run: &Run<'_>,
    Simulation { traces, depth, seed }: Simulation,
    result: &mut CheckResult,
) -> String {
    let bounds =
        [("scope", json!("sampled")), ("traces", json!(traces)), ("max_depth", json!(depth)), ("seed", json!(seed))];
    result.bounds.extend(bounds);
    if !run.model.properties.is_empty() {
        result
            .diagnostics
            .push(Diagnostic::note("Liveness is tested only on the cycles that a sampled behaviour closes."));
    }
    let (traces, steps) = (counted(traces, "random behaviour"), counted(depth, "step"));
    format!(
        "{} in {traces} of up to {steps}{}, from seed {seed}. Other behaviours were not checked.",
        checked(run),
        within_constraints(run)
    )
}
