//! The mirror's messages in detail. examples/replay/protocol checks their order, and e2e/tests what needs TLC.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

fn write(directory: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = directory.path().join(name);
    std::fs::write(&path, text).unwrap();
    path
}

fn converse_in_bytes(input: &[u8]) -> (Vec<Value>, i32) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_formal-mirror")).stdin(file).output().unwrap();
    let replies =
        String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    (replies, output.status.code().unwrap())
}

fn converse(messages: &[Value]) -> Vec<Value> {
    converse_in_bytes(messages.iter().map(|message| format!("{message}\n")).collect::<String>().as_bytes()).0
}

fn report(state: Value) -> Value {
    json!({"proto_step": "report_state", "state": state})
}

fn inline(x: Value) -> Value {
    json!({"proto_step": "register_traces", "itfTraces": [{"vars": ["x"], "states": [{"x": x}]}]})
}

fn hints(expected: Value, actual: Value) -> Value {
    converse(&[inline(expected), report(json!({"x": actual}))])[2]["hints"].clone()
}

fn int(number: i32) -> Value {
    json!({"#bigint": number.to_string()})
}

#[test]
fn a_whole_exchange_in_the_newer_shape() {
    let states = [
        json!({"N": 1, "litres": 0, "action_taken": "open", "parameters": {"amount": 0}}),
        json!({"litres": 4, "action_taken": "pour", "parameters": {"amount": 4}}),
    ];
    let (directory, vars) = (TempDir::new().unwrap(), ["litres", "action_taken", "parameters"]);
    write(&directory, "notes.txt", "not a trace");
    let file = write(&directory, "t.itf.json", &json!({"params": ["N"], "vars": vars, "states": states}).to_string());
    let config = json!({"specPath": "", "paramVars": "parameters", "invariant": null});
    let replies = converse(&[
        json!({"proto_step": "register_traces", "apalacheConfig": config, "itfTracePaths": [file.parent(), file], "new": 0.5}),
        report(json!({"litres": int(0), "#meta": {}, "action_taken": "?", "parameters": null})),
        report(json!({"litres": 3})),
    ]);
    let hint = json!({"kind": "value_mismatch", "path": [{"field": "litres"}], "expected": int(4), "actual": int(3)});
    let expected = [
        json!({"proto_step": "spec_validated", "result": "valid"}),
        json!({"proto_step": "initial_state", "action": "open", "state": {"action_taken": "open", "litres": int(0)}}),
        json!({"proto_step": "step_ok"}),
        json!({"proto_step": "next_step", "action": "pour", "parameters": {"parameters": {"amount": int(4)}}}),
        json!({"proto_step": "step_mismatch", "expected": {"litres": int(4)}, "actual": {"litres": int(3)}, "hints": [hint]}),
        json!({"proto_step": "all_steps_done"}),
    ];
    assert_eq!(replies, expected);
}

#[test]
fn only_inline_traces_name_their_own_parameter_variables() {
    let trace = json!({"vars": ["p"], "states": [{"p": 1}], "param_vars": ["p"]});
    let directory = TempDir::new().unwrap();
    let paths = [write(&directory, "t.itf.json", &trace.to_string())];
    let from_file =
        json!({"proto_step": "register_traces", "apalacheConfig": {"specPath": ""}, "itfTracePaths": paths});
    assert_eq!(converse(&[from_file])[1]["state"], json!({"action_taken": "", "p": int(1)}));
    assert_eq!(
        converse(&[json!({"proto_step": "register_traces", "itfTraces": [trace]})])[1]["state"],
        json!({"action_taken": ""})
    );
}

#[test]
fn integer_keys_are_sent_as_text_and_taken_either_way() {
    let map = json!({"#map": [[7, {"#tup": [true]}]]});
    for actual in [map.clone(), json!({"#map": [["7", [true]]]}), json!({"7": {"#tup": [true]}})] {
        let replies = converse(&[inline(map.clone()), report(json!({"x": actual}))]);
        assert_eq!(replies[1]["state"]["x"], json!({"#map": [["7", {"#tup": [true]}]]}));
        assert_eq!(replies[2]["proto_step"], "step_ok");
    }
    assert_eq!(hints(map, json!({"07": [true]})).as_array().unwrap().len(), 2);
}

#[test]
fn each_kind_of_hint() {
    let x = json!({"field": "x"});
    let variant = |tag, value| json!({"tag": tag, "value": value});
    let cases = [
        (json!("a"), json!(true), json!([{"kind": "type_mismatch", "path": [x], "expected": "a", "actual": true}])),
        (json!(["a", "b"]), json!(["a"]), json!([{"kind": "missing", "path": [x, {"index": 1}], "expected": "b"}])),
        (
            json!({"#map": []}),
            json!({"#map": [[5, "a"]]}),
            json!([{"kind": "extra", "path": [x, {"field": "5"}], "actual": "a"}]),
        ),
        (
            json!({"#set": ["a"]}),
            json!({"#set": ["b"]}),
            json!([{"kind": "missing_elem", "path": [x], "expected": "a"}, {"kind": "extra_elem", "path": [x], "actual": "b"}]),
        ),
        (
            variant("On", "a"),
            variant("On", "b"),
            json!([{"kind": "value_mismatch", "path": [x, {"field": "On"}], "expected": "a", "actual": "b"}]),
        ),
        (
            variant("On", "a"),
            variant("Off", "a"),
            json!([{"kind": "value_mismatch", "path": [x], "expected": variant("On", "a"), "actual": variant("Off", "a")}]),
        ),
    ];
    cases.into_iter().for_each(|(expected, actual, wanted)| assert_eq!(hints(expected, actual), wanted));
}

#[test]
fn hints_end_at_8_segments_and_after_50() {
    let nested = |leaf| (0..12).fold(json!(leaf), |inner, _| json!([inner]));
    let deep = hints(nested(1), nested(2));
    assert_eq!((deep[0]["path"].as_array().unwrap().len(), &deep[0]["kind"]), (8, &json!("value_mismatch")));
    assert_eq!(hints(json!(vec![0; 50]), json!(vec![1; 50])).as_array().unwrap().len(), 50);
    let many = hints(json!(vec![0; 99]), json!(vec![1; 99]));
    assert_eq!(many.as_array().unwrap()[50..], [json!({"kind": "truncated", "path": [{"field": "x"}, {"index": 50}]})]);
}

#[test]
fn a_faulty_registration_gets_one_reply_with_the_cause() {
    let register = |config: Value| json!({"proto_step": "register", "apalacheConfig": config, "traceConfig": {}});
    for (message, kind, cause) in [
        (json!({"proto_step": "query_job"}), "protocol_error", "Unknown ClientMessage tag: query_job"),
        (report(json!({})), "protocol_error", "Expected Register message"),
        (json!({"proto_step": "register", "apalacheConfig": {}}), "protocol_error", "no `traceConfig`"),
        (register(json!({"lengthBound": "3"})), "protocol_error", "in `apalacheConfig`: invalid type"),
        (register(json!({"lengthBound": -1})), "register_error", "`lengthBound` is -1"),
        (register(json!({"specPath": "M.tla"})), "register_error", "cannot find TLC"),
        (json!({"proto_step": "register_explore_session"}), "protocol_error", "no `spec`"),
        (
            json!({"proto_step": "register_explore_session", "spec": {"sources": ["---- MODULE M ----\n===="]}}),
            "register_error",
            "exploring needs Apalache",
        ),
        (inline(json!(0.5)), "register_error", "itfTraces[0]:1:17: `0.5` is not written as an integer"),
    ] {
        let [reply] = &converse(&[message])[..] else { panic!("not one reply") };
        assert!(reply["proto_step"] == kind && reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
}

#[test]
fn layout_changes_nothing_and_a_line_has_a_limit() {
    let input = format!("\u{feff}{}\r\n\r\n{}", inline(json!("é")), report(json!({"x": "é"})));
    assert_eq!(converse_in_bytes(input.as_bytes()).0[2], json!({"proto_step": "step_ok"}));
    let (replies, _) = converse_in_bytes(&vec![b'x'; 65 << 20]);
    assert_eq!(replies[0]["error"], "the line is longer than the limit of 64 MiB");
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_input_gets_an_orderly_end(at: prop::sample::Index, byte in prop::sample::select(&b"\0\n\"\\#,:[]{}-1e\xff"[..])) {
        let value = json!({"#map": [[{"#set": [1]}, {"a": ["b"]}]]});
        let mut input = format!("{}\n{}\n", inline(value.clone()), report(json!({"x": value}))).into_bytes();
        let at = at.index(input.len());
        input[at] = byte;
        let (replies, code) = converse_in_bytes(&input);
        let last = replies.last().unwrap()["proto_step"].as_str().unwrap();
        prop_assert!(matches!((last, code), ("all_steps_done" | "register_error", 0) | ("protocol_error", 0 | 1)));
    }
}
