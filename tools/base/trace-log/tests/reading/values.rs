//! What a target says of its logs' values gives the trace that a tidy log would.

use crate::{assert_refused, read, read_as};
use serde_json::{Value, json};
use trace_log::Options;

fn options(attributes: Value) -> Options {
    serde_json::from_value(attributes).unwrap()
}

#[test]
fn an_ordinary_log_packs_as_a_tidy_one() {
    let tidy = r#"{"action": "Take", "args": ["a"], "state": {"free": 1, "holder": "none"}}"#;
    let cases = [
        (r#"{"action": "Take", "args": "a", "state": {"free": 1.0, "holder": "none"}}"#, json!({})),
        (
            r#"{"action": "Take", "args": "a", "state": {"free": null, "holder": null}}"#,
            json!({"nulls": {"*": "1", "state.holder": "none"}}),
        ),
        (
            r#"{"e": "got", "by": {"user.name": ["a"]}, "left": 10e-1, "owner": "none"}"#,
            json!({"events": {"got": "Take(by.user.name.0)"}, "fields": {"action": "e", "state.free": "left", "state.holder": "owner"}}),
        ),
        (
            "{\"action\": \"gc\"}\n{\"msg\": \"up\"}\n{\"action\": 7, \"state.free\": 1, \"state.holder\": \"none\"}",
            json!({"events": {"7": "Take(\"a\")"}, "ignored_events": ["gc", ""]}),
        ),
    ];
    for (text, attributes) in cases {
        assert_eq!(read(text, &options(attributes)).unwrap().1, read(tidy, &Options::default()).unwrap().1, "{text}");
    }
}

#[test]
fn only_a_field_that_is_read_must_be_sound() {
    let line = |field: &str| {
        [b"{\"action\": \"A\", \"", field.as_bytes(), b"\": [\"caf\xe9\", \"\\ud800\"], \"k\": 1, \"k\": 2}"].concat()
    };
    assert!(read_as("t", &line("msg"), &Options::default()).is_ok());
    assert!(
        read_as("t", &line("args"), &Options::default()).unwrap_err().contains("`args.0` has bytes that are not UTF-8")
    );
    assert!(
        read_as("t", &line("msg"), &options(json!({"partition_by": "k"}))).unwrap_err().contains("`k` is given twice")
    );
}

#[test]
fn ids_that_are_equal_as_doubles_stay_apart() {
    let text = r#"{"action": "A", "args": [9007199254740993, 9007199254740992, "none"], "state": {"n": {"9007199254740993": 1, "x": 2}}}"#;
    let attributes = json!({"ids": {"args": "Clients", "keys(state.n)": "Clients"}, "nulls": {"args": "none"}});
    let (trace, _) = read(text, &options(attributes)).unwrap();
    assert_eq!(Vec::from_iter(trace.ids.into_values()), [["9007199254740993", "9007199254740992", "x"]]);
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let cases = [
        (json!({"events": {"A": "B(who)"}}), r#"{"action": "A"}"#, "t:1:1: this A has no `who`"),
        (json!({"events": {"A": "B(who"}}), "", "`events` gives `B(who` for A"),
        (json!({"fields": {"stat.x": "x"}}), "", "`fields` has the key `stat.x`"),
        (json!({"fields": {"state.x[i]": "x"}}), r#"{"action": "A", "x": 1}"#, "t:1:1: this event has `x`, but no `i`"),
        (json!({"partition_by": "k"}), r#"{"action": "A"}"#, "t:1:1: this event has no `k`, which is its key"),
        (
            json!({"ranks": {"args": "n"}}),
            r#"{"action": "A", "args": 1e-30}"#,
            "t:1:1: `args` is 1e-30, which has too many",
        ),
        (json!({"ids": {"args": "S"}}), r#"{"action": "A", "args": [null]}"#, "t:1:1: `args.0` is null"),
        (json!({"format": "jepsen", "order": "causal"}), "", "each of Jepsen's histories is a trace"),
    ];
    cases.into_iter().for_each(|(attributes, text, message)| assert_refused(&options(attributes), &[(text, message)]));
}
