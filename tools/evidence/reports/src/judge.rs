//! Joins each check's plan with its executions. Whatever is in doubt meets no expectation.

use crate::caveats;
use crate::delivered::DOWNLOAD_FLAG;
use crate::plan::Plan;
use crate::report::{Check, Report, SCHEMA_VERSION, State};
use crate::run::{Execution, Run};
use crate::steps;
use diagnostics::text::counted;
use reviews::change::{self, Change};
use reviews::review::Review;
use std::collections::BTreeMap;
use verdicts::fingerprint::Fingerprint;
use verdicts::result::{CheckResult, Verdict};

struct Standing {
    state: State,
    is_met: bool,
    reason: String,
    changes: Vec<Change>,
}

impl Standing {
    fn unmet(state: State, reason: impl Into<String>) -> Self {
        Self { state, is_met: false, reason: reason.into(), changes: Vec::new() }
    }

    /// Of several shards, the least decides. A defect that one found stands, whatever became of the others.
    fn rank(&self) -> u8 {
        match self.state {
            _ if self.is_met => 5,
            State::Rejected | State::Passed => 0,
            State::Stale => 1,
            State::Incomplete => 2,
            State::NoResult => 3,
            State::Unavailable => 4,
        }
    }
}

pub fn report(run: &Run) -> Report {
    let plans = &run.plans;
    let judged = |label, plan| check(plan, run.executions.get(label).map_or(&[], |found| found), &plans.reviews);
    let gaps = [&run.gaps[..], &plans.gaps].concat();
    let mut report = Report {
        schema_version: SCHEMA_VERSION,
        source: run.source.clone(),
        partial: !gaps.is_empty(),
        gaps,
        checks: plans.checks.iter().map(|(label, plan)| (label.clone(), judged(label, plan))).collect(),
        reviews: plans.reviews.clone(),
        bindings: plans.bindings.clone(),
        next_steps: Vec::new(),
        comparison: None,
    };
    report.next_steps = steps::next(&report);
    report
}

fn check(plan: &Plan, executions: &[Execution], reviews: &BTreeMap<String, Review>) -> Check {
    let mut findings: Vec<_> = match &plan.fingerprint {
        Some(today) => executions.iter().map(|each| (finding(each, today, &plan.claim.expect), each)).collect(),
        None => Vec::new(),
    };
    findings.sort_by_key(|(finding, _)| finding.rank());
    let results: Vec<_> = findings.iter().filter_map(|(_, execution)| execution.result.clone()).collect();
    let ran_out_of_time = findings.iter().any(|(finding, execution)| {
        let is_timeout = execution.status.as_deref() == Some("TIMEOUT") || finding.reason.contains("out of time");
        finding.state == State::Incomplete && is_timeout
    });
    let mut finding = match findings.into_iter().next() {
        Some((finding, _)) => finding,
        None if plan.fingerprint.is_some() => Standing::unmet(State::NoResult, NOT_RUN),
        None => Standing::unmet(State::Incomplete, "It does not build, or a review that it cites does not."),
    };
    if executions.len() > 1 && matches!(finding.state, State::Passed | State::Rejected) {
        finding.reason = format!("It ran in {} parts. {}", executions.len(), of_parts(&finding, &results));
    }
    let lacks_parts = finding.state == State::NoResult && !results.is_empty();
    if lacks_parts {
        let missing = executions.len() - results.len();
        finding.state = State::Incomplete;
        finding.reason = format!("Of its {} parts, {missing} left no result.", executions.len());
    }
    let cited = |wanted: fn(&Review) -> bool| {
        plan.reviews.iter().filter(|label| reviews.get(*label).is_none_or(wanted)).cloned().collect()
    };
    let milliseconds = executions.iter().filter_map(|each| each.milliseconds).reduce(u64::saturating_add);
    Check {
        claim: plan.claim.clone(),
        state: finding.state,
        expectation_met: finding.is_met,
        reason: finding.reason,
        caveats: caveats::of_shards(if finding.state == State::Stale { &[] } else { &results }, &plan.claim.accept),
        changes: finding.changes,
        reviews: plan.reviews.clone(),
        open_reviews: cited(|review| !review.is_current()),
        conditional_on: cited(|review| review.is_summary),
        bindings: plan.bindings.clone(),
        seconds: milliseconds.map(|milliseconds| milliseconds as f64 / 1000.0),
        cached: executions.iter().filter_map(|each| each.cached).reduce(|all, one| all && one),
        builds: plan.fingerprint.is_some(),
        ran_out_of_time,
        lacks_parts,
        results,
    }
}

/// The shards of a search or of an induction each show something else, and those of a sample more of the same.
fn of_parts(deciding: &Standing, results: &[CheckResult]) -> String {
    let drawn = results.iter().map(|result| result.bounds.get("traces")?.as_u64()).sum::<Option<u64>>();
    match drawn {
        _ if !deciding.is_met => format!("One of them: {}", deciding.reason),
        Some(count) => format!("Together they drew {}. The first: {}", counted(count, "behaviour"), deciding.reason),
        None if results.len() <= MOST_PARTS_TOLD && results.iter().any(|each| each.headline() != deciding.reason) => {
            Vec::from_iter(results.iter().map(CheckResult::headline)).join(" ")
        }
        None => format!("All ended alike. The first: {}", deciding.reason),
    }
}

const MOST_PARTS_TOLD: usize = 4;
const NOT_RUN: &str = "Its test has not run, or not in every shard.";

fn finding(execution: &Execution, today: &Fingerprint, expect: &str) -> Standing {
    let Some(result) = &execution.result else { return without_result(execution) };
    let last = State::from(result.verdict).name();
    let Some(then) = result.fingerprint.as_ref().filter(|then| then.schema_version == today.schema_version) else {
        return Standing::unmet(
            State::Stale,
            format!("Its last result ({last}) is from another version of rules_formal."),
        );
    };
    let changes = change::between(&then.parts, &today.parts);
    if !changes.is_empty() {
        let reason = format!("Since its last result ({last}), {}.", change::listed(&changes));
        return Standing { changes, ..Standing::unmet(State::Stale, reason) };
    }

    let is_met = result.meets(expect);
    let status = execution.status.as_deref();
    if is_met && (execution.retries > 0 || status == Some("FLAKY")) {
        return Standing::unmet(State::Incomplete, "It is flaky: it met its expectation only when Bazel tried again.");
    }
    if is_met != result.expectation_met || status.is_some_and(|status| is_met != (status == "PASSED")) {
        let status = status.unwrap_or("not known");
        return Standing::unmet(
            State::Incomplete,
            format!("Its result ({last}) does not agree with its test's status ({status})."),
        );
    }
    let remark = result.expectation_remark().filter(|_| !is_met && result.verdict != Verdict::Incomplete);
    let reason = [Some(result.headline().to_owned()), remark].into_iter().flatten().collect::<Vec<_>>().join(" ");
    Standing { state: result.verdict.into(), is_met, reason, changes }
}

fn without_result(execution: &Execution) -> Standing {
    let lack = match &execution.fault {
        Some(fault) => format!("its result cannot be used: {fault}"),
        None => "its result.json was not delivered".to_owned(),
    };
    let remedy = format!("With a remote cache, Bazel delivers it only when given {DOWNLOAD_FLAG}.");
    match execution.status.as_deref() {
        Some("PASSED") => Standing::unmet(State::Unavailable, format!("Its test passed, but {lack}. {remedy}")),
        Some("TIMEOUT") => Standing::unmet(State::Incomplete, "Bazel stopped its test, which ran out of time."),
        Some(status) => {
            Standing::unmet(State::Incomplete, format!("Its test ended as {status}, and {lack}. See its test.log."))
        }
        None if execution.files.is_empty() => Standing::unmet(State::NoResult, NOT_RUN),
        None => Standing::unmet(State::Unavailable, format!("Its test ran, but {lack}. {remedy}")),
    }
}
