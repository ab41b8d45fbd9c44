use super::*;
use crate::judge;
use crate::report::{Report, State};
use crate::sources::{event_file, events};
use bazel_client::events::Event;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prost::Message;
use serde_json::{Value, json};
use std::path::Path;
use system::files;

/// Writes what a remote `bazel test` of one check leaves under `root`, and returns its events.
fn invocation(root: &Path) -> Vec<Value> {
    let write = |path: &str, value: Value| {
        files::write(&root.join(path), value.to_string()).unwrap();
        files::sha256(value.to_string().as_bytes())
    };
    let output = |name: &str, value| json!({"name": name, "pathPrefix": ["bin"], "digest": write(&format!("bin/{name}"), value)});
    let mut plan = json!(plan("pass").claim);
    let more = json!({"schema_version": 1, "fingerprint": "bin/f.json", "reviews": [], "bindings": {}});
    plan.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let outputs = [output("t.plan.formal.json", plan), output("f.json", json!(fingerprint("2")))];
    let digest = write("testlogs/p/t/test.outputs/result.json", json!(result(Verdict::Passed, "pass", "2")));
    let result = json!({"name": "test.outputs/result.json", "uri": format!("bytestream://cache/blobs/{digest}/9")});
    let id = json!({"label": LABEL, "configuration": {"id": "c"}, "run": 1, "shard": 1, "attempt": 1});
    let completed = json!({"success": true, "outputGroup": [{"name": "formal_plan", "fileSets": [{"id": "0"}]}]});
    vec![
        json!({"id": {}, "started": {"command": "test", "uuid": "u"}}),
        json!({"id": {}, "workspaceInfo": {"localExecRoot": root}}),
        json!({"id": {"configuration": {"id": "c"}}, "configuration": {"makeVariable": {"BINDIR": "bin"}}}),
        json!({"id": {"namedSet": {"id": "0"}}, "namedSetOfFiles": {"files": outputs}}),
        json!({"id": {"targetCompleted": id}, "children": [{"testResult": id}], "completed": completed}),
        json!({"id": {"testResult": id}, "testResult": {"status": "PASSED", "cachedLocally": true, "testActionOutput": [result]}}),
        json!({"id": {}, "finished": {"exitCode": {"name": "SUCCESS"}}, "lastMessage": true}),
    ]
}

fn both_forms(events: &[Value]) -> [Vec<u8>; 2] {
    let binary =
        |event: &Value| serde_json::from_value::<Event>(event.clone()).unwrap().encode_length_delimited_to_vec();
    [
        events.iter().map(Value::to_string).collect::<Vec<_>>().join("\n").into(),
        events.iter().flat_map(binary).collect(),
    ]
}

fn report(bytes: &[u8]) -> Report {
    judge::report(&events::read(&event_file::parse(bytes, "e").unwrap(), &bazel_client::Bazel::default()))
}

#[test]
fn a_file_that_is_cut_anywhere_gives_a_partial_report() {
    let root = tempfile::tempdir().unwrap();
    for bytes in both_forms(&invocation(root.path())) {
        let whole = report(&bytes);
        assert_eq!((whole.exit_code(), whole.checks[LABEL].cached), (0, Some(true)));
        let mut states = Vec::new();
        for length in 0..bytes.len() {
            let cut = report(&bytes[..length]);
            assert!(cut.partial && cut.exit_code() == 2, "cut at {length}");
            states.push(cut.checks.get(LABEL).map(|check| check.state));
        }
        states.dedup();
        assert_eq!(states, [None, Some(State::NoResult), Some(State::Passed)]);
    }
}

#[test]
fn another_runs_result_on_the_disk_is_not_taken_for_this_ones() {
    let root = tempfile::tempdir().unwrap();
    let [bytes, _] = both_forms(&invocation(root.path()));
    let other = CheckResult { summary: "Another.".into(), ..result(Verdict::Passed, "pass", "2") };
    files::write_json(&root.path().join("testlogs/p/t/test.outputs/result.json"), &other).unwrap();
    let check = &report(&bytes).checks[LABEL];
    assert_eq!(check.state, State::Unavailable);
    assert!(check.reason.contains("is from another run"), "{}", check.reason);
}

#[test]
fn other_files_are_refused_with_a_place() {
    let started = r#"{"started": {}}"#;
    let cases = [
        (format!("{started}\n{{\"id\": ]"), "e:2:8: this is not a build event"),
        (format!("{started}\n{started}"), "e does not hold the build events of one Bazel command"),
        (r#"{"verdict": "passed"}"#.to_owned(), "e does not hold the build events of a Bazel command"),
        ("INFO: Build completed".to_owned(), "e, at byte 0: this is not a build event"),
    ];
    for (text, expected) in cases {
        let error = event_file::parse(text.as_bytes(), "e").err().unwrap().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn noise_is_never_a_finished_run(json in any::<bool>(), noise in prop::collection::vec(any::<u8>(), 0..200)) {
        let start = both_forms(&[json!({"id": {}, "started": {}})]);
        let read = event_file::parse(&[&start[usize::from(json)][..], &noise].concat()[..], "e");
        prop_assert!(!read.is_ok_and(|invocation| invocation.is_whole));
    }
}
