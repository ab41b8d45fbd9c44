//! What to do next, cheapest first. We only suggest these, and never run them.

use crate::delivered::DOWNLOAD_FLAG;
use crate::report::{Check, Report, State, Step, duration};
use diagnostics::text::counted;
use reviews::review::Status;

/// The command line, as the user reaches it.
pub fn formal() -> &'static str {
    if std::env::var_os("BUILD_WORKSPACE_DIRECTORY").is_some() {
        "bazel run @rules_formal//:formal --"
    } else {
        "formal"
    }
}

/// `command` has `{}` where the labels go.
fn step(kind: &str, labels: &[&str], reason: &str, command: &str) -> Option<Step> {
    let words: Vec<_> = labels.iter().map(|label| shlex::try_quote(label).unwrap_or_default()).collect();
    (!labels.is_empty()).then(|| Step {
        kind: kind.to_owned(),
        labels: labels.iter().map(|label| (*label).to_owned()).collect(),
        reason: reason.to_owned(),
        command: command.replacen("{}", &words.join(" "), 1),
    })
}

pub fn next(report: &Report) -> Vec<Step> {
    let mut checks: Vec<_> = report.checks.values().collect();
    checks.sort_by(|one, other| one.seconds.unwrap_or(0.0).total_cmp(&other.seconds.unwrap_or(0.0)));
    let labels = |wanted: &dyn Fn(&Check) -> bool| -> Vec<&str> {
        checks.iter().filter(|check| wanted(check)).map(|check| &*check.claim.label).collect()
    };
    let explain = format!("{} explain {{}}", formal());
    let mut steps = vec![step(
        "build",
        &labels(&|check| !check.builds),
        "Fix what does not build",
        "bazel build {} --output_groups=+formal_plan",
    )];

    let is_stuck = |check: &Check| check.state == State::Incomplete && check.builds && !check.ran_out_of_time;
    let is_unfinished = |check: &Check| check.results.is_empty() || check.lacks_parts;
    for label in labels(&|check| check.is_unexpected() || (is_stuck(check) && !is_unfinished(check))) {
        steps.push(step("investigate", &[label], &format!("Find out why {label} is not as expected"), &explain));
    }
    for (label, review) in &report.reviews {
        let (origin, status) = (review.obligation.origin, review.status.name());
        steps.push(match review.status {
            Status::Accepted => None,
            Status::Rejected | Status::Incomplete => {
                step("investigate", &[label], &format!("Find out why the review {label} is {status}"), &explain)
            }
            Status::Pending | Status::Stale => step(
                "review",
                &[label],
                &format!("Review {label} ({status}, origin {origin}), and then accept or reject it"),
                &format!("{} review accept {{}} --rationale \"...\"", formal()),
            ),
        });
    }
    let unavailable = labels(&|check| check.state == State::Unavailable);
    steps.push(step(
        "download",
        &unavailable,
        "Fetch the missing results",
        &format!("bazel test {{}} {DOWNLOAD_FLAG}"),
    ));

    let outdated = labels(&|check| {
        matches!(check.state, State::Stale | State::NoResult) || (is_stuck(check) && is_unfinished(check))
    });
    let last_time: Option<f64> = outdated.iter().map(|label| report.checks[*label].seconds).sum();
    let cost = last_time.map(|seconds| format!(", which last took {}", duration(seconds)));
    let reason = format!("Run {}{}", counted(outdated.len() as u64, "check"), cost.unwrap_or_default());
    steps.push(step("rerun", &outdated, &reason, "bazel test {}"));

    for check in checks.iter().filter(|check| check.ran_out_of_time) {
        let (label, seconds) = (&*check.claim.label, larger_budget(check));
        let reason = format!("Search {label} with a larger budget");
        steps.push(step("larger_budget", &[label], &reason, &format!("bazel test {{}} --test_timeout={seconds}")));
    }
    steps.into_iter().flatten().collect()
}

/// Bazel's next class of timeout, or four times the last attempt if that is more.
fn larger_budget(check: &Check) -> u64 {
    let next_class = match check.claim.timeout.as_str() {
        "short" => 300,
        "moderate" => 900,
        "long" => 3600,
        _ => 14400,
    };
    let last = check.seconds.unwrap_or(0.0) / f64::from(check.claim.shards.max(1));
    next_class.max((last * 4.0).ceil() as u64)
}
