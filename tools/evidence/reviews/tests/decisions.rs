use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reviews::decision::{self, Decision, Disposition, Origin};
use reviews::review::{Obligation, Review, Status};
use reviews::{change, decision_file};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, thread};
use verdicts::fingerprint::Part;

use Disposition::{Accepted as Yes, Rejected as No};
use Origin::{Agent, Human};

/// A review of one file, whose digest is `version`.
fn review(origin: Origin, version: &str) -> Review {
    let obligation = Obligation {
        label: "//:r".into(),
        claim: "Is it so?".into(),
        assumptions: vec!["It is day.".into()],
        limits: Vec::new(),
        origin,
        build_file: "BUILD".into(),
        decision_file: "r.decisions.jsonl".into(),
    };
    Review::new(obligation, vec![Part::new("file", "a.rs", version)])
}

fn decision(disposition: Disposition, origin: Origin, covered: &Review) -> Decision {
    Decision {
        schema_version: decision::SCHEMA_VERSION,
        disposition,
        origin,
        reviewer: "test".into(),
        recorded_at: "2030-01-01T00:00:00Z".into(),
        rationale: "Because \"é\"\nand more.".into(),
        id: String::new(),
        follows: Vec::new(),
        covers: covered.covers.clone(),
    }
}

type Steps<'a> = &'a [(Disposition, Origin, &'a str)];

fn extended(mut log: Vec<Decision>, needs: Origin, steps: Steps) -> Vec<Decision> {
    for &(disposition, origin, version) in steps {
        log.push(decision(disposition, origin, &review(needs, version)).after(&log));
    }
    log
}

fn status(needs: Origin, log: &[Decision]) -> Status {
    let mut today = review(needs, "today");
    today.judge(log);
    today.status
}

fn text(log: &[Decision]) -> String {
    log.iter().map(Decision::line).collect()
}

#[test]
fn only_a_latest_acceptance_of_todays_inputs_by_the_right_origin_counts() {
    let cases: [(Origin, Steps, Status); 13] = [
        (Human, &[], Status::Pending),
        (Human, &[(Yes, Human, "today")], Status::Accepted),
        (Human, &[(Yes, Human, "old")], Status::Stale),
        (Human, &[(No, Human, "old")], Status::Stale),
        (Human, &[(Yes, Human, "today"), (No, Human, "today")], Status::Rejected),
        (Human, &[(No, Human, "today"), (Yes, Human, "today")], Status::Accepted),
        (Human, &[(Yes, Human, "today"), (Yes, Human, "reverted")], Status::Stale),
        (Human, &[(Yes, Agent, "today")], Status::Pending),
        (Human, &[(Yes, Human, "old"), (Yes, Agent, "today")], Status::Stale),
        (Human, &[(Yes, Human, "today"), (No, Agent, "today"), (Yes, Agent, "today")], Status::Rejected),
        (Human, &[(No, Human, "today"), (Yes, Agent, "today"), (Yes, Human, "today")], Status::Accepted),
        (Agent, &[(Yes, Agent, "today")], Status::Accepted),
        (Agent, &[(Yes, Human, "today")], Status::Accepted),
    ];
    for (needs, steps, expected) in cases {
        assert_eq!(status(needs, &extended(Vec::new(), needs, steps)), expected, "{needs} {steps:?}");
    }
}

#[test]
fn lowering_the_origin_does_not_revive_an_agents_acceptance() {
    assert_eq!(status(Agent, &extended(Vec::new(), Human, &[(Yes, Agent, "today")])), Status::Stale);
}

#[test]
fn after_a_merge_an_unseen_rejection_stands_until_the_next_decision() {
    let base = extended(Vec::new(), Human, &[(Yes, Human, "base")]);
    let merged = |ours: Steps, theirs: Steps| [ours, theirs].map(|steps| extended(base.clone(), Human, steps)).concat();
    assert_eq!(status(Human, &merged(&[(Yes, Human, "today")], &[(Yes, Human, "theirs")])), Status::Accepted);
    assert_eq!(status(Human, &merged(&[(Yes, Human, "ours")], &[(Yes, Human, "theirs")])), Status::Stale);
    let disputed = merged(&[(Yes, Human, "today")], &[(No, Human, "base")]);
    assert_eq!(status(Human, &disputed), Status::Rejected);
    assert_eq!(status(Human, &extended(disputed, Human, &[(Yes, Human, "today")])), Status::Accepted);
}

#[test]
fn a_change_is_named_by_its_innermost_part() {
    let model = |digest: &str, init: &str, size: &str| {
        let file = Part { parts: vec![Part::new("symbol", "Init", init)], ..Part::new("file", "M.tla", digest) };
        let parts = vec![file, Part::new("constant", "N", size)];
        [Part { parts, ..Part::new("file", "bazel-bin/t.json", format!("{digest}{size}")) }]
    };
    let since = |now: &[Part]| change::listed(&change::between(&model("a", "a", "2"), now));
    assert_eq!(since(&model("a", "a", "2")), "");
    assert_eq!(since(&model("b", "b", "3")), "constant N changed from 2 to 3; symbol Init in M.tla changed");
    assert_eq!(since(&model("b", "a", "2")), "file M.tla changed, in its layout or outside its symbols");
    assert_eq!(since(&[Part::new("tool", "tlc", "1")]), "file bazel-bin/t.json was removed; tool tlc was added");
    let twins = |second| [Part::new("link", "a", "1"), Part::new("link", "a", second)];
    assert_eq!(change::listed(&change::between(&twins("2"), &twins("3"))), "link a changed");
}

#[test]
fn a_bad_line_is_refused_with_its_place_and_cause() {
    let line = text(&extended(Vec::new(), Human, &[(No, Agent, "today")]));
    let cases = [
        (line.replace("rejected", "accepted"), "d:2:1: this decision was edited"),
        (line.replace("\"agent\"", "\"human\""), "d:2:1: this decision was edited"),
        (line.replace("\"schema_version\":1", "\"schema_version\":2"), "d:2:1: this decision is of version 2"),
        (line[..30].to_owned(), "d:2:30: this is not a decision: EOF"),
        ("<<<<<<< ours".to_owned(), "d:2:1: a merge left a conflict"),
    ];
    for (bad, expected) in cases {
        let error = decision::parse(&format!("{line}{bad}"), "d").unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn deleting_a_rejection_does_not_revive_the_acceptance_before_it() {
    let mut log = extended(Vec::new(), Human, &[(Yes, Human, "today"), (No, Human, "today"), (Yes, Agent, "today")]);
    let deleted = log.remove(1);
    let error = decision::parse(&text(&log), "d").unwrap_err().to_string();
    assert!(error.starts_with(&format!("d:2:1: this decision follows {}", deleted.id)), "{error}");
}

fn append(path: &Path) -> anyhow::Result<Decision> {
    decision_file::append(path, "d", decision(Yes, Agent, &review(Agent, "today")))
}

#[test]
fn appending_keeps_every_byte_and_leaves_a_bad_file_alone() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("d");
    let line = text(&extended(Vec::new(), Agent, &[(No, Agent, "today")]));
    let saved = format!("\u{feff}\r\n{}", line.trim_end());
    fs::write(&path, &saved).unwrap();
    let added = append(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("{saved}\r\n{}\r\n", added.line().trim_end()));
    assert_eq!(status(Agent, &decision_file::read(&path, "d").unwrap()), Status::Accepted);

    fs::write(&path, "nonsense").unwrap();
    assert!(append(&path).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "nonsense");
}

#[cfg(unix)]
#[test]
fn writers_at_the_same_time_lose_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("d");
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| append(&path).unwrap()))));
    let log = decision_file::read(&path, "d").unwrap();
    assert_eq!((log.len(), decision::latest(&log, |_| true).len()), (8, 1));
}

/// A limit on file sizes has the kernel kill the writer in the middle of its write, at each block in turn.
#[cfg(unix)]
#[test]
fn a_writer_that_is_killed_leaves_the_file_as_it_was() {
    use std::os::unix::process::ExitStatusExt;
    if let Some(path) = env::var_os("DECISION_FILE") {
        return append(path.as_ref()).map(drop).unwrap();
    }
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("d");
    let before = text(&extended(Vec::new(), Agent, &[(No, Agent, "today"); 6]));
    fs::write(&path, &before).unwrap();
    for blocks in 0.. {
        let script = format!("ulimit -c 0; ulimit -f {blocks}; exec \"$0\" a_writer_that_is_killed");
        let mut writer = Command::new("sh");
        writer.args(["-c", &script]).arg(env::current_exe().unwrap()).env("DECISION_FILE", &path);
        let ending = writer.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        if ending.success() {
            assert!(blocks > 2, "the writer was killed only {blocks} times");
            break;
        }
        assert!(ending.signal().is_some(), "{ending}");
        assert_eq!(fs::read_to_string(&path).unwrap(), before);
    }
    assert_eq!(decision_file::read(&path, "d").unwrap().len(), 7);
}

fn steps() -> impl Strategy<Value = Vec<(Disposition, Origin, &'static str)>> {
    use proptest::sample::select;
    prop::collection::vec((select(&[Yes, No][..]), select(&[Human, Agent][..]), select(&["today", "old"][..])), 0..4)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_order_of_merged_lines_changes_nothing(base in steps(), ours in steps(), theirs in steps()) {
        let base = extended(Vec::new(), Human, &base);
        let merged = [ours, theirs].map(|steps| extended(base.clone(), Human, &steps)).concat();
        let reversed: Vec<_> = merged.iter().rev().cloned().collect();
        let [one, other] = [&merged, &reversed].map(|log| decision::parse(&text(log), "d").unwrap());
        prop_assert!(merged.iter().all(|decision| one.contains(decision) && other.contains(decision)));
        prop_assert_eq!(status(Human, &one), status(Human, &other));
        let has_human_yes = merged.iter().any(|each| (each.origin, each.disposition) == (Human, Yes));
        prop_assert!(has_human_yes || status(Human, &one) != Status::Accepted);
    }

    #[test]
    fn an_edited_line_is_refused_or_means_the_same(at in any::<prop::sample::Index>(), insert in ".{0,2}", cut in 0..3usize) {
        let log = extended(Vec::new(), Human, &[(No, Agent, "today")]);
        let mut line: Vec<_> = text(&log).chars().collect();
        let at = at.index(line.len() - cut);
        line.splice(at..at + cut, insert.chars());
        if let Ok(read) = decision::parse(&String::from_iter(line), "d") {
            prop_assert_eq!(read, log);
        }
    }
}
