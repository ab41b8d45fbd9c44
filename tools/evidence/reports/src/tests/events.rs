use super::*;
use crate::judge;
use crate::report::{Report, State};
use crate::sources::{event_file, events};
use bazel_client::events::Event;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prost::Message;
use serde_json::{Value, json};
use sha2::Digest;
use std::io::Write;
use std::path::Path;
use system::files;

type Hash = fn(&[u8]) -> String;

/// Writes what a remote `bazel test` of one check leaves under `root`, and returns its events.
fn invocation(root: &Path) -> Vec<Value> {
    invocation_with(root, "", files::sha256)
}

/// `function` is what an address says before a digest.
fn invocation_with(root: &Path, function: &str, hash: Hash) -> Vec<Value> {
    let write = |path: &str, value: Value| {
        files::write(&root.join(path), value.to_string()).unwrap();
        hash(value.to_string().as_bytes())
    };
    let output = |name: &str, value| json!({"name": name, "pathPrefix": ["bin"], "digest": write(&format!("bin/{name}"), value)});
    let mut plan = json!(plan("pass").claim);
    let more = json!({"schema_version": 1, "fingerprint": "bin/f.json", "reviews": [], "bindings": {}});
    plan.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let outputs = [output("t.plan.formal.json", plan), output("f.json", json!(fingerprint("2")))];
    let digest = write("testlogs/p/t/test.outputs/result.json", json!(result(Verdict::Passed, "pass", "2")));
    let result =
        json!({"name": "test.outputs/result.json", "uri": format!("bytestream://cache/blobs/{function}{digest}/9")});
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
fn each_digest_function_tells_this_runs_result_from_another_on_the_disk() {
    let functions: [(&str, Hash); 5] = [
        ("", files::sha256),
        ("blake3/", |bytes| blake3::hash(bytes).to_string()),
        ("", |bytes| format!("{:x}", sha1::Sha1::digest(bytes))),
        ("", |bytes| format!("{:x}", sha2::Sha384::digest(bytes))),
        ("", |bytes| format!("{:x}", sha2::Sha512::digest(bytes))),
    ];
    for (function, hash) in functions {
        let root = tempfile::tempdir().unwrap();
        let [bytes, _] = both_forms(&invocation_with(root.path(), function, hash));
        assert_eq!(report(&bytes).checks[LABEL].state, State::Passed);
        let other = CheckResult { summary: "Another.".into(), ..result(Verdict::Passed, "pass", "2") };
        files::write_json(&root.path().join("testlogs/p/t/test.outputs/result.json"), &other).unwrap();
        let check = &report(&bytes).checks[LABEL];
        assert_eq!(check.state, State::Unavailable);
        assert!(check.reason.contains("is from another run"), "{}", check.reason);
    }
}

#[test]
fn an_unknown_digest_vouches_for_nothing() {
    let root = tempfile::tempdir().unwrap();
    let mut events = invocation(root.path());
    events[5]["testResult"]["testActionOutput"][0]["uri"] = json!("bytestream://cache/blobs/other/0123/9");
    let check = &report(&both_forms(&events)[0]).checks[LABEL];
    assert_eq!(check.state, State::Unavailable);
    assert!(check.reason.contains("is not SHA-1, SHA-2 or BLAKE3"), "{}", check.reason);
}

#[test]
fn a_result_is_found_in_the_zip_of_bazel_7() {
    let root = tempfile::tempdir().unwrap();
    let mut events = invocation(root.path());
    let outputs = root.path().join("testlogs/p/t/test.outputs");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(outputs.join("outputs.zip")).unwrap());
    zip.start_file("result.json", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&std::fs::read(outputs.join("result.json")).unwrap()).unwrap();
    zip.finish().unwrap();
    std::fs::remove_file(outputs.join("result.json")).unwrap();
    let uri = format!("bytestream://cache/blobs/{}/9", files::sha256_of_file(&outputs.join("outputs.zip")).unwrap());
    for name in ["test.outputs__outputs.zip", "test.outputs/outputs.zip"] {
        events[5]["testResult"]["testActionOutput"] = json!([{"name": name, "uri": uri}]);
        assert_eq!(report(&both_forms(&events)[0]).checks[LABEL].state, State::Passed);
    }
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
