use crate::library;
use dafny::judge::Evidence;
use dafny::sources::Sources;
use dafny::verification::Verification;
use std::collections::BTreeMap;
use verdicts::finding::{Finding, Scope};
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Verdict};

const HOLDS: &str = include_str!("../recorded/holds.jsonl");
const FAILS: &str = include_str!("../recorded/fails.jsonl");
const EXHAUSTED: &str = include_str!("../recorded/exhausted.jsonl");
const NO_SOLVER: &str = include_str!("../recorded/no_solver.jsonl");

fn sample() -> Sources {
    library(&[("Sample.dfy", &format!("// A comment.\n{}", include_str!("../recorded/Sample.dfy")))]).unwrap()
}

fn read(transcript: &str) -> Result<Verification, String> {
    let records = transcript.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Verification::from_records(&sample().unit("Sample.dfy"), records).map_err(|error| error.to_string())
}

fn judged(verifications: &[Verification], reruns: &[Verification]) -> CheckResult {
    let mut finding = Finding::default();
    let evidence = Evidence { sources: &sample(), verifications, reruns, trusted: &BTreeMap::new() };
    if let Some(summary) = evidence.judge(&mut finding) {
        finding.finish(Scope::Proved, summary);
    }
    policy::judge(&Terms::new("//:t", "dafny_check", "pass"), finding)
}

fn judge(verifications: &[Verification], reruns: &[Verification]) -> (Verdict, String) {
    let result = judged(verifications, reruns);
    let violations = result.violations.iter().map(ToString::to_string);
    let lines = violations.chain(result.diagnostics.iter().map(ToString::to_string));
    (result.verdict, lines.fold(result.summary.clone(), |text, line| format!("{text}\n{line}")))
}

#[test]
fn each_recording_has_its_verdict() {
    for (transcript, verdict, phrase) in [
        (HOLDS, Verdict::Passed, "Dafny proved 1 obligation of 1 declaration in 1 file."),
        (FAILS, Verdict::Rejected, "proof:Fails\nSample.dfy:3:35: Fails: a postcondition could not be proved"),
        (EXHAUSTED, Verdict::Incomplete, "Sample.dfy:2:7: Holds reached the resource limit"),
    ] {
        let (found, text) = judge(&[read(transcript).unwrap()], &[]);
        assert!(found == verdict && text.contains(phrase), "{found}: {text}");
    }
}

#[test]
fn zero_errors_is_not_enough() {
    let crash = "{\"crash\":{\"message\":\"null reference\"}}\n{\"exit\"";
    let late_error = "{\"message\":{\"is_error\":true,\"is_from_verifier\":true,\"text\":\"prover died\"}}\n{\"exit\"";
    for (from, to, cause) in [
        ("0 errors", "0 errors, 1 out of resource", "do not agree"),
        ("0 errors", "0 errors, 1 time out", "do not agree"),
        ("0 errors", "0 errors, 1 solver exceptions", "do not agree"),
        ("0 errors", "1 error", "do not agree"),
        ("1 verified", "0 verified", "do not agree"),
        ("finished with", "stopped at", "do not agree"),
        ("\"code\":0", "\"code\":4", "do not agree"),
        ("\"proofs\":1", "\"proofs\":2", "do not agree"),
        ("{\"exit\"", crash, "internal error: null reference"),
        ("{\"exit\"", late_error, "could not go on: prover died"),
        ("[\"Sample.dfy\"]", "[\"Sample.dfy\",\"../x.dfy\"]", "in neither `srcs` nor `deps`"),
    ] {
        let error = read(&HOLDS.replace(from, to)).err().unwrap_or_default();
        assert!(error.contains(cause), "{to}: {error}");
    }
}

#[test]
fn what_another_run_might_settle_is_no_verdict() {
    for outcome in ["TimeOut", "OutOfMemory", "Undetermined"] {
        assert!(read(&HOLDS.replace("Valid", outcome)).unwrap_err().contains("the solver failed on Holds"));
    }
    assert!(read(NO_SOLVER).unwrap_err().contains("Z3 not found"));
    for (end, _) in HOLDS.trim_end().match_indices('\n') {
        assert_eq!(read(&HOLDS[..end]).unwrap_err(), "Dafny did not finish");
    }
}

#[test]
fn included_code_must_have_its_own_verification() {
    let own = read(HOLDS).unwrap();
    let including = |digest: &str| {
        let digests = [("Top.dfy", "1"), ("Sample.dfy", digest)].map(|(path, digest)| (path.into(), digest.into()));
        Verification { root: "Top.dfy".to_owned(), digests: digests.into(), ..Verification::default() }
    };
    let current = &own.digests["Sample.dfy"];
    assert_eq!(judge(&[own.clone(), including(current)], &[]).0, Verdict::Passed);
    for verifications in [vec![including(current)], vec![own.clone(), including("other code")], vec![]] {
        let (verdict, text) = judge(&verifications, &[]);
        assert!(verdict == Verdict::Incomplete && text.contains("Sample.dfy was used, but not verified"), "{text}");
    }
}

#[test]
fn a_proof_that_depends_on_the_seed_is_brittle() {
    let seeded = |transcript: &str| read(&transcript.replace("\"seed\":null", "\"seed\":7")).unwrap();
    let (verdict, text) = judge(&[read(HOLDS).unwrap()], &[seeded(EXHAUSTED)]);
    assert_eq!(verdict, Verdict::Rejected);
    assert!(
        text.contains("brittle:Holds\nSample.dfy:2:7: Holds holds as it stands, but runs out of resource with seed 7")
    );

    let mut costly = seeded(HOLDS);
    costly.proofs[0].resources = 9_000_000;
    let (verdict, text) = judge(&[read(HOLDS).unwrap()], &[costly]);
    assert!(verdict == Verdict::Passed && text.contains("to 9,000,000, by seed"), "{text}");
}

#[test]
fn a_second_try_settles_only_what_ran_out_of_resource() {
    let settled = |first, second: &str| {
        let mut verification = read(first).unwrap();
        verification.settle_with(read(second).unwrap());
        judge(&[verification], &[])
    };
    let (verdict, text) = settled(EXHAUSTED, HOLDS);
    assert!(verdict == Verdict::Incomplete && text.contains("Holds was not searched for contradictory"), "{text}");
    assert_eq!(settled(EXHAUSTED, EXHAUSTED).0, Verdict::Incomplete);
    let all_hold = FAILS.replace("Invalid", "Valid").replace("1 verified, 1 error", "2 verified, 0 errors");
    let all_hold: Vec<_> = all_hold.lines().filter(|line| !line.starts_with("{\"message")).collect();
    assert_eq!(settled(FAILS, &all_hold.join("\n").replace("\"code\":4", "\"code\":0")).0, Verdict::Rejected);
}

#[test]
fn an_unsearched_proof_is_a_doubt_only_if_it_promises_something() {
    let mut file =
        Verification { flags: vec!["--warn-contradictory-assumptions=false".into()], ..read(HOLDS).unwrap() };
    assert!(judged(&[file.clone()], &[]).raises("unsearched_contradictions"));
    file.proofs[0].promises_nothing = true;
    assert_eq!(judged(&[file], &[]).verdict, Verdict::Passed);
}
