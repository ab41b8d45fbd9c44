use super::*;
use crate::judge;
use crate::report::State;
use crate::sources::test_logs;
use system::files;
use verdicts::result::Verdict::{Incomplete, Passed, Rejected};

fn bare(status: &str) -> Execution {
    Execution { status: Some(status.into()), ..Execution::default() }
}

#[test]
fn only_a_current_consistent_result_in_every_shard_meets_an_expectation() {
    let of = |verdict| ran(result(verdict, "pass", "2"));
    let control = |verdict| vec![ran(result(verdict, "deadlock", "2"))];
    let boastful = ran(CheckResult { expectation_met: true, ..result(Rejected, "pass", "2") });
    let unmarked = ran(CheckResult { fingerprint: None, ..result(Passed, "pass", "2") });
    let cases = [
        ("pass", vec![of(Passed), of(Passed)], State::Passed, 0, "", "It ran in 2 parts"),
        ("deadlock", control(Rejected), State::Rejected, 0, "", "It ended"),
        ("deadlock", control(Passed), State::Passed, 1, "investigate", "nothing was violated"),
        ("deadlock", control(Incomplete), State::Incomplete, 2, "investigate", "It ended"),
        ("pass", vec![of(Incomplete), of(Rejected)], State::Rejected, 1, "investigate", "One of them"),
        ("pass", vec![of(Passed), of(Incomplete)], State::Incomplete, 2, "investigate", "It ended"),
        ("pass", vec![of(Passed), Execution::default()], State::Incomplete, 2, "rerun", "1 left no result"),
        ("pass", vec![], State::NoResult, 2, "rerun", "has not run"),
        ("pass", vec![of(Passed), ran(result(Passed, "pass", "1"))], State::Stale, 2, "rerun", "N changed from 1 to 2"),
        ("pass", vec![ran(result(Rejected, "pass", "1"))], State::Stale, 2, "rerun", "last result (rejected)"),
        ("pass", vec![unmarked], State::Stale, 2, "rerun", "another version"),
        ("pass", vec![bare("PASSED")], State::Unavailable, 2, "download", "--remote_download_regex"),
        ("pass", vec![bare("TIMEOUT")], State::Incomplete, 2, "larger_budget", "out of time"),
        ("pass", vec![bare("FAILED")], State::Incomplete, 2, "rerun", "FAILED"),
        ("pass", vec![boastful], State::Incomplete, 2, "investigate", "does not agree"),
        (
            "pass",
            vec![Execution { status: Some("FAILED".into()), ..of(Passed) }],
            State::Incomplete,
            2,
            "investigate",
            "agree",
        ),
        ("pass", vec![Execution { retries: 1, ..of(Passed) }], State::Incomplete, 2, "investigate", "flaky"),
    ];
    for (expect, executions, state, code, step, says) in cases {
        let report = judge::report(&run_of(plan(expect), executions));
        let (check, steps) = (&report.checks[LABEL], report.next_steps.iter().map(|step| &*step.kind));
        assert_eq!((check.state, report.exit_code(), &*steps.collect::<String>()), (state, code, step), "{says}");
        assert!(check.reason.contains(says), "{}", check.reason);
    }
}

#[test]
fn a_pass_does_not_survive_a_broken_build_a_missing_review_or_a_gap() {
    let with = |plan| judge::report(&Run { executions: passing_run().executions, ..run_of(plan, Vec::new()) });
    assert_eq!(with(plan("pass")).exit_code(), 0);
    assert_eq!(with(Plan { fingerprint: None, ..plan("pass") }).checks[LABEL].state, State::Incomplete);
    assert_eq!(with(Plan { reviews: vec!["//:r".into()], ..plan("pass") }).checks[LABEL].open_reviews, ["//:r"]);
    assert_eq!(judge::report(&Run { gaps: vec!["Cut.".into()], ..passing_run() }).exit_code(), 2);
    assert_eq!(judge::report(&Run::default()).exit_code(), 2);
}

#[test]
fn the_logs_of_an_earlier_number_of_shards_are_ignored() {
    let logs = tempfile::tempdir().unwrap();
    let state_with = |directory: &str, verdict| {
        let directory = logs.path().join("p/t").join(directory);
        files::write(&directory.join("test.log"), "").unwrap();
        files::write_json(&directory.join("test.outputs/result.json"), &result(verdict, "pass", "2")).unwrap();
        let mut plan = Plan { test_logs: Some(logs.path().into()), ..plan("pass") };
        plan.claim.shards = 2;
        judge::report(&test_logs::read(run_of(plan, Vec::new()).plans)).checks[LABEL].state
    };
    assert_eq!(state_with("shard_1_of_2", Passed), State::Incomplete);
    assert_eq!(state_with("shard_2_of_2", Passed), State::Passed);
    assert_eq!(state_with("shard_3_of_3", Rejected), State::Passed);
    assert_eq!(state_with("shard_2_of_2", Rejected), State::Rejected);
}

#[test]
fn patterns_are_relative_to_where_the_user_is() {
    let typed =
        [":t", "...", "sub:t", "-:t", "//q:t", "@r//:t"].map(|pattern| crate::commands::from_root("p", pattern));
    assert_eq!(typed, ["p:t", "p/...", "p/sub:t", "-p:t", "//q:t", "@r//:t"]);
}
