mod archives;
mod events;
mod formats;
mod judging;

use crate::plan::{Claim, Plan};
use crate::run::{Execution, Run};
use verdicts::finding::{Finding, Scope};
use verdicts::fingerprint::{Fingerprint, Part};
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Property, Verdict};

const LABEL: &str = "//p:t";

fn fingerprint(size: &str) -> Fingerprint {
    Fingerprint { schema_version: 1, parts: vec![Part::new("constant", "N", size)] }
}

/// Of a checker that no code here knows.
fn plan(expect: &str) -> Plan {
    let claim = Claim {
        label: LABEL.into(),
        check: "future_check".into(),
        expect: expect.into(),
        models: vec!["p/M.tla".into()],
        shards: 1,
        timeout: "short".into(),
        ..Claim::default()
    };
    Plan { claim, fingerprint: Some(fingerprint("2")), ..Plan::default() }
}

fn result(verdict: Verdict, expect: &str, size: &str) -> CheckResult {
    let mut finding = Finding::default();
    match verdict {
        Verdict::Passed => finding.finish(Scope::Sampled, "It ended."),
        Verdict::Rejected => finding.violate([Property::unnamed("deadlock")], "It ended."),
        Verdict::Incomplete => finding.stop("It ended."),
    }
    let result = policy::judge(&Terms::new(LABEL, "future_check", expect), finding);
    CheckResult { fingerprint: Some(fingerprint(size)), ..result }
}

fn ran(result: CheckResult) -> Execution {
    let status = if result.expectation_met { "PASSED" } else { "FAILED" };
    Execution { status: Some(status.into()), milliseconds: Some(1000), result: Some(result), ..Execution::default() }
}

fn run_of(plan: Plan, executions: Vec<Execution>) -> Run {
    let mut run = Run::default();
    run.plans.checks.insert(LABEL.into(), plan);
    run.executions.insert(LABEL.into(), executions);
    run
}

fn passing_run() -> Run {
    run_of(plan("pass"), vec![ran(result(Verdict::Passed, "pass", "2"))])
}
