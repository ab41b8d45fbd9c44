//! Verdicts on what the real engines wrote, and on that with one thing changed.

use crate::bridge::Transcript;
use crate::bug::Bug;
use crate::check::outcome::Outcome;
use crate::check::search::Search;
use crate::check::{judge, selection};
use crate::pex::output::Output;
use crate::proof::answer::{Answer, Judge, Proof};
use p_model::Model;
use serde_json::json;
use system::bazel_test::Shard;
use system::process::Ending::{self, Exited, Signalled, TimedOut};
use verdicts::finding::Finding;
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Verdict};

pub fn recorded(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/recorded/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn model(name: &str) -> Model {
    serde_json::from_str(&recorded(&format!("{name}.json"))).unwrap()
}

pub fn said(result: &CheckResult) -> String {
    result.diagnostics.iter().fold(result.summary.clone(), |text, each| format!("{text}\n{each}"))
}

fn search() -> Search {
    Search { schedules: 5, seed: 1, strategy: "random".into(), strategy_bound: 0, max_steps: 100 }
}

pub fn terms(accept: &[&str]) -> Terms {
    Terms { accept: accept.iter().map(ToString::to_string).collect(), ..Terms::new("//:t", "p_check", "pass") }
}

fn judged_on(terms: &Terms, tests: &[&str], report: &str, ending: Ending) -> CheckResult {
    let (model, mut finding) = (model("lock"), Finding::default());
    let tests = selection::select(&model, &tests.iter().map(ToString::to_string).collect::<Vec<_>>()).unwrap();
    judge::judge(&model, &tests, &search(), &Transcript::read(report, ending).unwrap(), &mut finding);
    policy::judge(terms, finding)
}

fn judged(tests: &[&str], report: &str, ending: Ending) -> CheckResult {
    judged_on(&terms(&[]), tests, report, ending)
}

#[test]
fn a_cut_schedule_passes_only_if_that_is_accepted() {
    let report = recorded("tcSound.ndjson").replace("\"cut\":0", "\"cut\":2");
    let result = judged_on(&terms(&["cut_schedules"]), &["tcSound___clients_2"], &report, Exited(0));
    assert_eq!(result.verdict, Verdict::Passed);
    assert!(result.raises("cut_schedules") && result.raises("undrawn_schedules"));
}

#[test]
fn each_test_case_of_a_control_must_have_the_bug() {
    let (bug, sound) = (recorded("tcEager.ndjson").replace("{\"finished\":{}}\n", ""), recorded("tcSound.ndjson"));
    let control = Terms::new("//:t", "p_check", "safety:MutualExclusion");
    let both = judged_on(&control, &["tcEager", "tcSound___clients_2"], &(bug.clone() + &sound), Exited(0));
    assert_eq!((both.verdict, both.expectation_met), (Verdict::Rejected, false));
    assert_eq!(both.expectation_unmet_in, ["tcSound___clients_2"]);
    let instances = bug.replace("tcEager", "tcSound___clients_2") + &sound.replace("clients_2", "clients_3");
    assert!(judged_on(&control, &["tcSound"], &instances, Exited(0)).expectation_met);
}

#[test]
fn a_pass_needs_every_schedule_of_every_test_case_and_a_clean_end() {
    let (report, test) = (recorded("tcSound.ndjson"), "tcSound___clients_2");
    assert_eq!(judged(&[test], &report, Exited(0)).verdict, Verdict::Passed);
    let edited = |old, new| judged(&[test], &report.replace(old, new), Exited(0));
    let doubtful = [
        (edited("\"schedules\":5", "\"schedules\":1"), "P ran 1 of tcSound___clients_2's 5 schedules"),
        (edited("\"cut\":0", "\"cut\":1"), "1 schedule reached `max_steps`, 100"),
        (edited("\"bugs\":0", "\"bugs\":1"), "counts 1 bug without naming one"),
        (edited("{}}\n", ""), "exited with code 0 before it had finished"),
        (judged(&[test], "", Exited(0)), "tcSound___clients_2 did not finish"),
        (judged(&[test], &report, Signalled(6)), "was ended by signal 6"),
        (judged(&[test], &report, TimedOut), "ran out of time"),
        (judged(&[test, "tcEager"], &report, Exited(0)), "the search was not finished"),
        (judged(&["tcEager"], &report, Exited(0)), "the search was not finished"),
    ];
    for (result, phrase) in doubtful {
        assert_eq!(result.verdict, Verdict::Incomplete, "{phrase}");
        assert!(said(&result).contains(phrase), "{}", said(&result));
    }
}

#[test]
fn a_bug_stands_although_a_later_test_case_runs_out_of_time() {
    let result =
        judged(&["tcEager", "tcForgetful"], &recorded("tcEager.ndjson").replace("{\"finished\":{}}\n", ""), TimedOut);
    assert_eq!(
        (result.verdict, result.violations[0].to_string()),
        (Verdict::Rejected, "safety:MutualExclusion".into())
    );
    assert!(said(&result).contains("tcForgetful did not finish"));
}

#[test]
fn threads_in_foreign_code_are_no_violation() {
    assert_eq!(
        Bug::new(&model("lock"), "Uncontrolled task '7' invoked a runtime method.", "Server(2)", None).violation,
        None
    );
}

#[test]
fn names_are_exact_and_each_instance_runs_once() {
    let select = |model: &Model, names: &[&str]| {
        selection::select(model, &names.iter().map(ToString::to_string).collect::<Vec<_>>())
            .map(|selection| selection.instances)
            .map_err(|error| error.to_string())
    };
    let mut lock = model("lock");
    assert_eq!(
        select(&lock, &["tcSound___clients_3", "tcSound"]).unwrap(),
        ["tcSound___clients_3", "tcSound___clients_2"]
    );
    assert_eq!(select(&lock, &[]).unwrap().len(), 4);
    for name in ["tc", "", "tcSound___clients", "tceager"] {
        assert!(select(&lock, &[name]).unwrap_err().contains("no test has exactly that name"));
    }
    assert!(select(&model("bank"), &[]).unwrap_err().contains("declares no `test`"));
    lock.tests[0].instances.clear();
    assert!(select(&lock, &[]).unwrap_err().contains("no choice of tcSound's parameters meets its `assume`"));
}

#[test]
fn no_shard_is_left_without_schedules() {
    assert!(search().share(Shard { index: 0, count: 6 }).is_err());
    assert_eq!(search().share(Shard { index: 4, count: 5 }).unwrap().schedules, 1);
}

#[test]
fn pex_passes_only_a_search_that_it_exhausted() {
    let model = model("exhaustive");
    let outcome = |statistics: String, trace: String, ending| match (Output {
        ending,
        statistics,
        trace,
        specs: "started A\nstarted B\nobserved B\n".into(),
        errors: String::new(),
    })
    .outcome(&model, "tc")
    {
        Outcome::Holds(observed) => format!("{observed:?}"),
        Outcome::Violated(found) => {
            format!(
                "{}\n{}\n{}",
                found.bug.violation.clone().unwrap(),
                found.bug.diagnostic(),
                found.story.by_machine()
            )
        }
        Outcome::Unknown(reason) => reason,
    };
    let (pass, bug) = (|| recorded("pex_pass.stats"), || recorded("pex_bug.stats"));
    assert_eq!(outcome(pass(), String::new(), Exited(0)), r#"{"A": 0, "B": 1}"#);
    let cases = [
        (outcome(pass(), String::new(), Exited(5)), "PEx did not settle tc"),
        (outcome(pass().replace("#-tasks-pending", "x"), String::new(), Exited(0)), "PEx did not settle tc"),
        (outcome(String::new(), String::new(), Exited(0)), "PEx did not settle tc"),
        (outcome(recorded("pex_cut.stats"), String::new(), Exited(0)), "A schedule of tc was cut"),
        (
            outcome(bug(), recorded("pex_liveness.txt"), Exited(2)),
            "liveness:Finishes\nExhaustive.p:8:3: Finishes is still",
        ),
        (
            outcome(bug(), recorded("pex_assertion.txt"), Exited(2)),
            "safety:Twins\nExhaustive.p:21:17: an assertion of Twins(2)",
        ),
    ];
    for (text, start) in &cases {
        assert!(text.starts_with(start), "{text}");
    }
    assert!(cases[5].0.contains("2. sends eStart to Twins(2)\n      3. takes eStart\n"), "{}", cases[5].0);
}

#[test]
fn a_proof_needs_every_obligation_and_an_initial_state() {
    let (model, failed) = (model("counter"), recorded("uclid_base.log"));
    let query = "\n".repeat(69) + "x; // Failed to verify invariant natural at base case\ncontrol { induction(1); }";
    let declared = |name| json!({"name": name, "location": {"path": "Counter.p", "line": 15, "column": 1}});
    let plain = json!({"invariants": [declared("natural")], "trusted": [], "idle_specs": [], "unhandled": [], "queries": [query]});
    let judged_with = |proof: &serde_json::Value, output: &str, contradiction: &str| {
        let proof: Proof = serde_json::from_value(proof.clone()).unwrap();
        let (mut judge, mut finding) = (Judge::new(&model, &proof), Finding::default());
        let _ = judge.hear(&proof.queries[0], &Answer { ending: Exited(0), output: output.to_owned() });
        if let Some(query) = judge.query_for_contradiction().unwrap() {
            judge.hear_of_contradiction(
                &query,
                &Answer { ending: Exited(0), output: contradiction.replace("line 70", "line 71") },
            );
        }
        judge.conclude(&mut finding);
        policy::judge(&terms(&[]), finding)
    };
    let judged = |output: &str, contradiction: &str| judged_with(&plain, output, contradiction);
    let none_failed = failed.replace("1 assertions failed", "0 assertions failed");
    let passed = none_failed.replace("FAILED", "PASSED").replace("7 assertions", "8 assertions");
    let undecided = none_failed.replace("FAILED", "UNDEF").replace("0 assertions ind", "1 assertions ind");
    let cases = [
        (judged(&passed, &failed), Verdict::Passed, "Proved by induction: 1 invariant"),
        (judged(&failed, ""), Verdict::Rejected, "Counter.p:15:1: natural may be false in the initial state"),
        (judged(&failed.replace("line 70", "line 3"), ""), Verdict::Rejected, "this obligation can fail"),
        (judged(&undecided, ""), Verdict::Incomplete, "the solver could not rule out"),
        (judged(&none_failed, ""), Verdict::Incomplete, "UCLID5 did not answer query 1"),
        (judged("", ""), Verdict::Incomplete, "UCLID5 did not answer query 1"),
        (judged(&passed, &passed), Verdict::Incomplete, "No state meets the axioms"),
        (judged(&passed, ""), Verdict::Incomplete, "did not finish looking for an initial state"),
    ];
    for (result, expected, phrase) in cases {
        assert!(result.verdict == expected && said(&result).contains(phrase), "{}", said(&result));
    }
    let unsure = judged(&passed, &undecided);
    assert!(unsure.verdict == Verdict::Incomplete && unsure.raises("undecided_axioms"));
    let with = |field: &str, entry| {
        let mut proof = plain.clone();
        proof[field] = json!([entry]);
        judged_with(&proof, &passed, &failed)
    };
    assert!(with("idle_specs", declared("Watch")).raises("idle_spec"));
    assert!(with("unhandled", json!([declared("Watch.Open"), "eUp"])).raises("missing_spec_handler"));
    assert!(with("trusted", json!("Counter.p:13:1")).raises("taken_on_trust"));
}
