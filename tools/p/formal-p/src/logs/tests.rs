//! Logs for the specs of e2e/p/Bank.p, up to the point where the monitors get them.

use super::*;
use crate::bridge::Transcript;
use crate::tests::{model, said, terms};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;
use system::process::Ending;
use trace_log::{Order, Source};
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Verdict};

fn with_log<T>(reading: Json, texts: &[&str], then: impl FnOnce(&Model, &Log) -> T) -> Result<T, String> {
    let (mut model, directory) = (model("bank"), tempfile::tempdir().unwrap());
    model.events.iter_mut().filter(|(name, _)| name == "eAll").for_each(|(_, payload)| *payload = p_model::Type::Any);
    let reading: Reading = serde_json::from_value(reading).unwrap();
    let layout =
        Layout::new(&model, &select_specs(&model, &[]).unwrap(), &reading).map_err(|error| error.to_string())?;
    let source = |(index, text): (usize, &&str)| {
        let path = directory.path().join(index.to_string());
        std::fs::write(&path, text).unwrap();
        Source { path, shown: format!("log{index}") }
    };
    let mut log = Log::default();
    log.read(&texts.iter().enumerate().map(source).collect::<Vec<_>>(), &layout).map_err(|error| error.to_string())?;
    Ok(then(&model, &log))
}

/// Each key, with the places of its events.
fn keys(reading: Json, texts: &[&str]) -> Result<String, String> {
    with_log(reading, texts, |_, log| {
        let lines = |positions: &[usize]| {
            positions
                .iter()
                .map(|each| log.location(*each))
                .map(|at| format!("{}:{}", at.path, at.line))
                .collect::<Vec<_>>()
        };
        let each = log
            .partitions
            .iter()
            .map(|each| format!("{}={}", each.key.as_deref().unwrap_or("all"), lines(&each.positions).join(",")));
        each.collect::<Vec<_>>().join(" ")
    })
}

const OPEN: &str = r#"{"event": "eOpen", "key": 1}"#;

#[test]
fn broadcasts_reach_every_key_in_the_order_of_time() {
    let line = |event: &str, key: &str, time: u32| {
        format!("{}\n", json!({"event": event, "payload": 1, "key": key, "timestamp": time}))
    };
    let (first, second) = (line("eOpen", "b", 9) + &line("eOpen", "a", 1), line("eLimit", "", 5));
    let reading = json!({"order": "timestamp", "broadcast_events": ["eLimit"]});
    assert_eq!(keys(reading, &[&first, &second]).unwrap(), "a=log0:2,log1:1 b=log1:1,log0:1");
}

#[test]
fn a_mark_line_ends_and_blank_lines_change_nothing() {
    let text = format!("\u{feff}{OPEN}\r\n\r\n  {{\"key\": \"1\", \"event\": \"eClose\"}}");
    assert_eq!(keys(json!({}), &[&text]).unwrap(), "1=log0:1,log0:3");
}

#[test]
fn faults_are_named_at_their_lines() {
    let second = |line: &str| format!("{OPEN}\n{line}");
    let cases = [
        (json!({}), second(r#"{"event": "eOpne"}"#), "log0:2:1: `eOpne` is no event of the model. Did you mean eOpen?"),
        (json!({}), second(r#"{"action": "eOpen"}"#), "log0:2:1: this line has no `event`"),
        (json!({}), second(r#"{"event": "eClose"}"#), "log0:2:1: this event has no key, unlike those before it"),
        (json!({}), second(r#"{"event": "eLimit", "key": 1}"#), "log0:2:1: in this eLimit, `payload` is missing"),
        (json!({}), second(r#"{"event": "eClose", "#), "log0:2:"),
        (json!({}), second(r#"{"end": {"events": 2}}"#), "log0:2:1: this line says that the file has 2 events"),
        (json!({}), format!("{}\n{OPEN}", json!({"header": {"has_end": true}})), "the trace is unfinished"),
        (json!({}), json!({"header": {"constants": {"fee": 1}}}).to_string(), "a P model has no `constants`"),
        (json!({}), String::new(), "log0:1:1: no spec observes anything in this trace"),
        (json!({"select": {"tag": "p"}}), OPEN.into(), "and `line_pattern` or `select` left out 1 line"),
        (json!({"broadcast_events": ["eOpen"]}), OPEN.into(), "and broadcasts that reach no key"),
        (json!({"order": "timestamp"}), OPEN.into(), "log0:1:1: this event has no `timestamp`"),
        (json!({"fields": {"eOpen.key": "id"}}), OPEN.into(), "log0:1:1: this eOpen has no `id`, which is its key"),
        (json!({"fields": {"action": "msg"}}), OPEN.into(), "Did you mean event?"),
        (json!({"fields": {"eOpne.key": "id"}}), OPEN.into(), "`fields` has `eOpne`, which is no event"),
        (json!({"events": {"open": "eOpne"}}), OPEN.into(), "`events` has `eOpne`, which is no event"),
        (json!({"ignored_events": ["eClose"]}), OPEN.into(), "but a spec observes eClose"),
    ];
    for (reading, text, phrase) in cases {
        let error = keys(reading, &[&text]).unwrap_err();
        assert!(error.contains(phrase), "{error}");
    }
}

#[test]
fn specs_and_params_must_be_the_models() {
    let model = model("bank");
    assert!(select_specs(&model, &["Close".into()]).unwrap_err().message.contains("Did you mean Closes?"));
    let specs = select_specs(&model, &[]).unwrap();
    let read = |given: Json| {
        read_params(&model, &specs, &serde_json::from_value(given).unwrap()).map_err(|error| error.message)
    };
    assert_eq!(read(json!({"fee": "3"})).unwrap()["fee"], Datum::Int(3));
    assert_eq!(read(json!({})).unwrap_err(), "WithinLimit reads the param `fee`. Give its value in `params`.");
    assert_eq!(read(json!({"fee": "3x"})).unwrap_err(), "in `params`, `fee` is \"3x\", but must be an integer");
    assert_eq!(read(json!({"fee": "3", "tax": "1"})).unwrap_err(), "in `params`, `tax` is no `param` of the model");
}

const END: &str = r#"{"finished": {}}"#;

fn fed(observations: u64) -> String {
    json!({"fed": {"keys": 1, "observations": observations}}).to_string()
}

fn judged(reading: Json, texts: &[&str], specs: &[&str], records: &[&str], terms: &Terms) -> CheckResult {
    let transcript = &Transcript::read(&(records.join("\n") + "\n"), Ending::Exited(0)).unwrap();
    let order = if reading["order"] == "timestamp" { Order::Timestamp } else { Order::File };
    let judge = |model: &Model, log: &Log| {
        let (specs, mut finding) = (specs.iter().map(|name| model.machine(name).unwrap()), Finding::default());
        judge::Run { model, specs: &specs.collect::<Vec<_>>(), log, order, transcript }.judge(terms, &mut finding);
        policy::judge(terms, finding)
    };
    with_log(reading, texts, judge).unwrap()
}

#[test]
fn a_pass_needs_the_monitors_to_have_had_every_event() {
    let judged = |records: &[&str], accept: &[&str]| judged(json!({}), &[OPEN], &["Closes"], records, &terms(accept));
    let hot = r#"{"offence": {"spec": "Closes", "key": 0, "position": 0, "hot_state": "Open"}}"#;
    let cases = [
        (judged(&[&fed(1), END], &[]), Verdict::Passed, "No spec was given eClose."),
        (judged(&[&fed(1)], &[]), Verdict::Incomplete, "before it had finished"),
        (judged(&[&fed(0), END], &[]), Verdict::Incomplete, "did not get every event"),
        (judged(&[hot, &fed(1), END], &[]), Verdict::Rejected, "Line 1 of log0 leads to a liveness bug"),
        (judged(&[hot, &fed(1), END], &["hot_end"]), Verdict::Passed, "Closes was still hot"),
    ];
    for (result, expected, phrase) in &cases {
        assert!(result.verdict == *expected && said(result).contains(phrase), "{}", said(result));
    }
    assert!(cases[0].0.raises("unseen_events"));
    assert!(cases[4].0.raises("hot_end"));
}

#[test]
fn a_spec_that_no_log_concerns_is_a_doubt() {
    let judged = |accept| judged(json!({}), &[OPEN], &["Closes", "ReadsAll"], &[&fed(1), END], &terms(accept));
    assert!(judged(&[]).raises("idle_spec"));
    assert_eq!([judged(&[]).verdict, judged(&["idle_spec"]).verdict], [Verdict::Incomplete, Verdict::Passed]);
}

#[test]
fn equal_times_are_a_doubt_only_where_their_order_could_matter() {
    let is_doubted = |events: [(&str, &str, u32); 2], observations| {
        let line = |(event, actor, time)| {
            format!("{}\n", json!({"event": event, "payload": 1, "actor": actor, "timestamp": time}))
        };
        let (text, reading) = (events.map(line).concat(), json!({"order": "timestamp"}));
        judged(reading, &[&text], &["Closes"], &[&fed(observations), END], &terms(&[])).raises("tied_events")
    };
    assert!(is_doubted([("eOpen", "a", 1), ("eClose", "b", 1)], 2));
    assert!(!is_doubted([("eOpen", "a", 1), ("eClose", "b", 2)], 2));
    assert!(!is_doubted([("eOpen", "a", 1), ("eClose", "a", 1)], 2));
    assert!(!is_doubted([("eOpen", "a", 1), ("eOpen", "b", 1)], 2));
    assert!(!is_doubted([("eOpen", "a", 1), ("eLimit", "b", 1)], 1));
}

#[test]
fn a_payload_that_may_sit_in_another_field_is_a_doubt() {
    let is_doubted = |reading, line: Json| {
        judged(reading, &[&line.to_string()], &["ReadsAll"], &[&fed(1), END], &terms(&[])).raises("unread_payload")
    };
    let nested = || json!({"fields": {"event": "data.name", "payload": "data.args"}});
    assert!(is_doubted(json!({}), json!({"event": "eAll", "params": 3})));
    assert!(is_doubted(nested(), json!({"data": {"name": "eAll", "params": 3}})));
    assert!(!is_doubted(nested(), json!({"data": {"name": "eAll"}})));
    assert!(!is_doubted(json!({}), json!({"event": "eAll", "payload": null, "level": "info"})));
    assert!(!is_doubted(json!({"select": {"tag": "p"}}), json!({"event": "eAll", "tag": "p", "actor": "a", "key": 1})));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_line_is_read_or_refused_at_its_place(start in 0..55usize, length in 0..6usize, patch in "[\\]\\[{}\":,0-9a-zé.-]{0,3}") {
        let mut line = r#"{"event": "eSpend", "key": 1, "payload": {"amount": 12345678}}"#.to_owned();
        line.replace_range(start..start + length, &patch);
        match keys(json!({}), &[&format!("{OPEN}\n{line}")]) {
            Ok(keys) => prop_assert!(keys.contains("log0:1") && keys.contains("log0:2")),
            Err(error) => prop_assert!(error.starts_with("log0:2:"), "{}", error),
        }
    }
}
