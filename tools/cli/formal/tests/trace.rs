//! What `formal trace suggest` makes of a model and a log.

use serde_json::{Value, json};
use std::process::{Command, Output};

const MODEL: &str = r#"---- MODULE Dock ----
CONSTANT Ships
VARIABLES berth, visits
Init == berth = "empty" /\ visits = [s \in Ships |-> 0]
\* Sink(s) == berth' = s
Moor(s) == berth = "empty" /\ berth' = s /\ visits' = [visits EXCEPT ![s] = @ + 1]
Leave(s) == berth = s /\ berth' = "empty" /\ UNCHANGED visits
Next == \E ship \in Ships : Moor(ship) \/ Leave(ship)
Spec == Init /\ [][Next]_<<berth, visits>>
====
"#;

fn run(log: &str, flags: &[&str]) -> Output {
    let directory = tempfile::tempdir().unwrap();
    for (name, text) in
        [("Dock.tla", MODEL), ("Dock.cfg", "SPECIFICATION Spec CONSTANT Ships = {a, b}"), ("dock.log", log)]
    {
        std::fs::write(directory.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_formal"));
    command.args(["trace", "suggest", "Dock.tla", "dock.log"]).args(flags).current_dir(&directory).output().unwrap()
}

fn suggested(log: &str) -> Value {
    let mut report: Value = serde_json::from_slice(&run(log, &["--format", "json"]).stdout).unwrap();
    report["attributes"].as_object_mut().unwrap().retain(|key, _| !["name", "module", "traces"].contains(&&**key));
    report
}

#[test]
fn what_can_be_placed_is() {
    let cases = [
        (r#"{"action": "Moor", "args": ["a"]}"#, json!({})),
        (
            "ts=2 level=info op=ship.moored hull=a\nts=1 level=info op=leaving hull=b",
            json!({"format": "logfmt", "order": "timestamp", "fields": {"action": "op", "timestamp": "ts"},
                   "events": {"ship.moored": "Moor(hull)", "leaving": "Leave(hull)"}}),
        ),
        (
            "started\nINFO {\"action\": \"Moor\", \"ship_id\": 9007199254740993, \"berth\": null}",
            json!({"line_pattern": "\\{\\s*\"", "events": {"Moor": "Moor(ship_id)"}, "ids": {"ship_id": "Ships"},
                   "fields": {"state.berth": "berth"}, "nulls": {"berth": "empty"}}),
        ),
        (
            r#"{"log": "{\"action\": \"Moor\", \"state\": {\"visits\": {\"a\": 1}}}\n"}
               {"log": "{\"action\": \"Moor\", \"state\": {\"visits\": {\"b\": 1}}}\n"}"#,
            json!({"format": "docker", "partial_state": ["visits"]}),
        ),
    ];
    cases.into_iter().for_each(|(log, attributes)| assert_eq!(suggested(log)["attributes"], attributes, "{log}"));
}

#[test]
fn what_cannot_be_placed_is_named_and_stays_in_its_comment() {
    let log = r#"{"event": "moored", "ship": "a", "port": "x", "took_ms": 0.5} {"event": "sailed\n)", "ship": "a"}"#;
    let report = suggested(log);
    assert_eq!(report["unplaced_events"], json!({"sailed\n)": ["ship"]}));
    assert_eq!([&report["unplaced_fields"], &report["unplaced_actions"]], [&json!(["port"]), &json!(["Leave(s)"])]);
    assert!(String::from_utf8(run(log, &[]).stdout).unwrap().contains("#   \"sailed\\n)\", with \"ship\"\n"));
}

#[test]
fn plain_text_needs_a_pattern() {
    let refused = run("a moored", &[]);
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("--log-format text"));
    let told = run("a moored", &["--log-format", "text", "--line-pattern", r"(?P<ship>\w+) (?P<action>\w+)"]);
    assert!(String::from_utf8(told.stdout).unwrap().contains(r#"events = {"moored": "Moor(ship)"},"#));
}
