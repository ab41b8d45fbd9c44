//! The test of a review or a summary, which passes only while that is current.

use anyhow::Result;
use diagnostics::Diagnostic;
use harness::report;
use reviews::review::{Review, Status};
use serde::Deserialize;
use serde_json::json;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Property, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    state: String,
}

pub fn run(request: &Request) -> Result<u8> {
    let review: Review = files::read_json(&Runfiles::locate()?.path(&request.state)?)?;
    let (label, status) = (&review.obligation.label, review.status);
    let mut result =
        CheckResult::new(&request.label, if review.is_summary { "tla_summary" } else { "formal_review" }, "pass");
    result.diagnostics = review.diagnostics.clone();
    result.sections.insert("review", json!({"status": status, "changes": review.changes}));
    if !matches!(status, Status::Accepted | Status::Incomplete) {
        result.diagnostics.push(Diagnostic::note(format!(
            "The claim: {}\nJudge it, and then run this, or the same with `reject`:\n\
             bazel run @rules_formal//:formal -- review accept {label} --rationale \"...\"",
            review.obligation.claim
        )));
    }
    let verdict = match status {
        _ if review.is_current() => Verdict::Passed,
        Status::Rejected => Verdict::Rejected,
        _ => Verdict::Incomplete,
    };
    result.violations.extend((verdict == Verdict::Rejected).then(|| Property::named("review", label)));
    result.conclude(verdict, format!("The review {label} is {}. {}", status.name(), review.reason()));
    report::publish(&BazelTest::from_environment()?, &result, None, None)?;
    Ok(result.exit_code())
}
