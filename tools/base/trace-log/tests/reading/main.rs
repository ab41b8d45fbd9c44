//! What the readers accept, and what they say of the rest.

mod formats;
mod values;

use diagnostics::Location;
use event_table::{Classification, EventTable, Point, State, Step};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use trace_log::{Form, Format, Options, Order, Source, Trace};

const GO: &str = r#"{"action": "Go", "args": [1, "é"], "state": {"x": {"a": [true]}}, "actor": "p"}"#;

fn read_as(name: &str, text: &[u8], options: &Options) -> Result<(Trace, Vec<u8>), String> {
    let directory = tempfile::tempdir().unwrap();
    let (source, packed) =
        (Source { path: directory.path().join(name), shown: name.into() }, directory.path().join("packed"));
    std::fs::write(&source.path, text).unwrap();
    let format = Format::of(&source, options);
    let trace = trace_log::read(&[source], format, options, &packed).and_then(|unpacked| unpacked.finish(&[]));
    Ok((trace.map_err(|error| format!("{error:#}"))?.remove(0), std::fs::read(packed).unwrap()))
}

fn read(text: &str, options: &Options) -> Result<(Trace, Vec<u8>), String> {
    read_as("t", text.as_bytes(), options)
}

fn assert_refused(options: &Options, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = read(text, options).map(drop).expect_err(text);
        assert!(error.starts_with(message), "{text}\ngave: {error}");
    }
}

fn ordered(order: Order) -> Options {
    Options { order, ..Options::default() }
}

fn lines_in_order(text: &str, options: &Options) -> (Vec<u32>, bool) {
    let (trace, _) = read(text, options).unwrap();
    (trace.origins.iter().map(|origin| origin.spot.place.line).collect(), trace.is_in_one_order)
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let packed = |text: &str| read(text, &Options::default()).unwrap().1;
    let reordered =
        r##"{ "state":{"x":{"a":[true]}},"actor":"p","args":[{"#bigint":"1"},"\u00e9"],"action":"Go","before":null }"##;
    for variant in
        [format!("\u{feff}{GO}\r\n{GO}\r\n"), format!("\n{GO}\n \t\n{GO}"), format!("{GO}\n\u{feff}{reordered}  \n\n")]
    {
        assert_eq!(packed(&variant), packed(&format!("{GO}\n{GO}\n")), "{variant}");
    }
}

#[test]
fn a_faulty_line_is_named_with_its_cause() {
    let deep = format!(r#"{{"action": "Go", "args": {}{}}}"#, "[".repeat(1000), "]".repeat(1000));
    assert_refused(
        &Options::default(),
        &[
            ("", "t:1:1: the trace has no events"),
            ("\nINFO {}", "t:2:1: this line is not a JSON object"),
            (r#"{"action": "Go", "args": [1"#, "t:1:28: the JSON is cut off here"),
            ("{\"action\": \"A\"\n{\"action\": \"B\"}", "t:1:15: this is not JSON: expected `,` or `}`"),
            ("[{\"action\": \"A\"},", "t:1:18: the array of events is cut off"),
            (r#"{"action": "A", "state": {"x": 1, "x": 2}}"#, "t:1:1: `state.x` is given twice"),
            (
                r#"{"action": "A", "state": {"x": {"y": [0, null]}}}"#,
                "t:1:1: `state.x.y.1` is null, which is no TLA+ value",
            ),
            (r#"{"action": "A", "args": [0.5]}"#, "t:1:1: `args.0` is 0.5, which is no TLA+ value"),
            (r#"{"action": "A", "args": [2147483648]}"#, "t:1:1: `args.0` is 2147483648, which TLC cannot hold"),
            (
                r##"{"action": "A", "args": [{"#set": [{"#bigint": "-99999999999999999999"}]}]}"##,
                "t:1:1: `args.0` is -9999",
            ),
            (r#"{"action": "A", "state": []}"#, "t:1:1: `state` must be an object"),
            (r#"{"action": 3}"#, "t:1:1: `action` must be a name"),
            (r#"{"N": 3}"#, "t:1:1: this event has no `action`"),
            (r#"{"header": {"version": 2}}"#, "t:1:1: this trace has version 2"),
            (r#"{"header": {"constant": {}}}"#, "t:1:1: a header has no `constant`"),
            (
                "{\"action\": \"A\"}\n{\"end\": {\"events\": 2}}",
                "t:2:1: this line says that the file has 2 events, but it has 1",
            ),
            ("{\"end\": {\"events\": 0}}\n{\"action\": \"A\"}", "t:2:1: this line comes after"),
            (&deep, "t:1:625: arrays and objects nest deeper"),
        ],
    );
    assert!(read_as("t", b"\xff\xfe{\0", &Options::default()).unwrap_err().contains("UTF-16"));
    assert!(read(r#"{"action": "A", "args": [-2147483648, 2147483647]}"#, &Options::default()).is_ok());
}

#[test]
fn a_filter_keeps_the_lines_own_numbers_and_columns() {
    let select = [("meta.on".to_owned(), "true".to_owned())].into();
    let options =
        Options { form: Form { line_pattern: "TRACE".into(), select, ..Form::default() }, ..Options::default() };
    let event = |on: bool| format!(r#"é {{1}} TRACE {{"action": "A", "meta": {{"on": {on}}}}} (3 ms)"#);
    let text = ["other".to_owned(), event(true), event(false), event(true)].join("\n");
    assert_eq!(lines_in_order(&text, &options), (vec![2, 4], true));
    assert_refused(
        &options,
        &[
            (
                "other",
                "t:1:1: the trace has no events, so it shows nothing. `line_pattern`, `select` and `ignored_events` left out all 1",
            ),
            ("TRACE {\"action\": \"A\"} { \"action\": \"B\"}", "t:1:23: this line has a second object"),
            ("TRACE {\"action\": \"A\"}\rTRACE {}", "t:1:1: lines end in a carriage return"),
            ("TRACE cut", "t:1:1: this line matches `line_pattern`, but has no JSON object"),
            ("é TRACE {\"a\" 1}", "t:1:14: this is not JSON: expected `:`"),
            ("TRACE {\"action\": \"A\"} TRACE {\"action\": \"B\"}", "t:1:29: this line has a second object"),
        ],
    );
}

#[test]
fn a_filter_does_not_hide_the_header_or_the_end() {
    let by_field = Form { select: [("actor".to_owned(), "p".to_owned())].into(), ..Form::default() };
    for form in [by_field, Form { line_pattern: "Go".into(), ..Form::default() }] {
        let options = Options { form, ..Options::default() };
        let cut = [r#"{"header": {"has_end": true}}"#, r#"{"header": {"host": "a"}}"#, GO].join("\n");
        assert_refused(&options, &[(&cut, "t:4:1: the trace is unfinished")]);
        assert_eq!(lines_in_order(&(cut + "\n{\"end\": {\"events\": 2}}"), &options), (vec![3], true));
    }
}

#[test]
fn nothing_that_constrains_a_trace_is_dropped() {
    let late = format!("{GO}\n{{\"header\": {{\"has_end\": true}}}}");
    assert_refused(&Options { is_mapped: true, ..Options::default() }, &[(&late, "t:2:1: a header must come before")]);
    assert_refused(&Options { header: true, ..Options::default() }, &[(GO, "t:1:1: this line has `action`")]);
    let misspelt = r#"{"action": "A", "lock": 1, "predecessor": 1}"#;
    assert_refused(&ordered(Order::Causal), &[(misspelt, "t:1:1: this event has `predecessor`")]);

    let itf = |more: &str| {
        let text = format!(r#"{{"vars": ["x"], "states": [{{"x": 1, "y": 2}}]{more}}}"#);
        read_as("t.ITF.JSON", text.as_bytes(), &Options::default()).map(drop)
    };
    assert!(itf("").unwrap_err().starts_with("t.ITF.JSON:1:28: this state has `y`"));
    assert_eq!(itf(r#", "params": ["y"]"#), Ok(()));

    let fields = [("before", "state.x"), ("args", "state.x.b"), ("source", "file")];
    let options =
        Options { fields: fields.map(|(field, path)| (field.into(), path.into())).into(), ..Options::default() };
    assert_eq!(read(GO, &options).unwrap().0.log.absent_paths, ["state.x.b".to_owned()].into());
}

fn events(fields: &[&str]) -> String {
    fields.iter().map(|fields| format!("{{\"action\": \"A\", {fields}}}\n")).collect()
}

#[test]
fn each_order_has_its_own_fields() {
    let times = events(&[r#""timestamp": 1712329729.6024537"#, r#""timestamp": 1712329729.6024536"#]);
    assert_eq!(lines_in_order(&times, &ordered(Order::Timestamp)), (vec![2, 1], true));
    let tie = events(&[r#""timestamp": 1, "actor": 1"#, r#""timestamp": 1, "actor": 2"#]);
    assert_eq!(lines_in_order(&tie, &ordered(Order::Timestamp)), (vec![1, 2], false));
    let named = events(&[r#""actor": 1, "predecessors": ["x"]"#, r#""actor": 2, "id": "x""#]);
    assert_eq!(lines_in_order(&named, &ordered(Order::Causal)), (vec![2, 1], true));
    let clocks =
        events(&[r#""actor": 0, "clock": [4, 1]"#, r#""actor": 1, "clock": [2, 1]"#, r#""actor": 0, "clock": [1, 0]"#]);
    assert_eq!(lines_in_order(&clocks, &ordered(Order::Causal)), (vec![3, 2, 1], true));
}

#[test]
fn an_order_that_makes_no_sense_is_refused() {
    assert_refused(
        &ordered(Order::Interval),
        &[
            (&events(&[r#""start": 1"#]), "t:1:1: this event has no `end`"),
            (&events(&[r#""start": 2, "end": 1"#]), "t:1:1: this event ends before it starts"),
            (&events(&[r#""start": "noon", "end": 1"#]), "t:1:1: `start` is \"noon\", but must be a number"),
        ],
    );
    let cycle =
        [r#""actor": 0, "predecessors": [2]"#, r#""actor": 1, "id": 1, "predecessors": [2]"#, r#""actor": 1, "id": 2"#];
    assert_refused(
        &ordered(Order::Causal),
        &[
            (&events(&cycle), "t:2:1: this event would have to come before itself"),
            (&events(&[r#""predecessors": [7]"#]), "t:1:1: no event has the id `7`"),
            (&events(&[r#""id": 7"#, r#""id": 7"#]), "t:2:1: the event on line 1 has the id `7` too"),
            (
                &events(&[r#""actor": "p", "clock": {"q": 1}"#]),
                "t:1:1: this event's clock has no entry for its own actor",
            ),
            (
                &events(&[r#""actor": "p", "clock": {"p": 1}"#, r#""actor": "p""#]),
                "t:2:1: either every event has a `clock`",
            ),
        ],
    );
}

fn bound() -> Options {
    let step = Step {
        binding: "pool::take".into(),
        point: Point::Commit,
        classification: Classification::Transition,
        action: "Take".into(),
        arity: 2,
        has_actor: true,
        has_operation: true,
        has_entity: false,
        argument_count: 1,
        parameters: Vec::new(),
        observe: vec!["pool::free".into()],
        location: Location::new("Pool.cs", 9, 5),
    };
    let states = vec![State { binding: "pool::free".into(), endpoint: "free".into(), arity: 0 }];
    let table = EventTable {
        label: "//:links".into(),
        alias: "pool".into(),
        binding_id: "today".into(),
        steps: vec![step],
        states,
        ..Default::default()
    };
    Options { table: Some(table), ..Options::default() }
}

fn captured(sequence: u32, more: &str) -> String {
    format!(
        r#"{{"sequence":{sequence},"step":"pool::take","point":"commit","actor":{sequence},"operation":"call:{sequence}","arguments":[1],"observations":{{"pool::free":4}},"thread":{sequence}{more}}}"#
    )
}

fn recorded(events: &[String]) -> String {
    format!(
        "{{\"header\":{{\"version\":1,\"binding_id\":\"today\"}}}}\n{}\n{{\"end\":{{\"events\":{}}}}}\n",
        events.join("\n"),
        events.len()
    )
}

#[test]
fn only_guards_threads_operations_and_causes_order_captured_events() {
    let is_ordered =
        |first: &str, second: &str| lines_in_order(&recorded(&[captured(1, first), captured(2, second)]), &bound()).1;
    assert_eq!(
        [is_ordered("", ""), is_ordered(r#","guard":1"#, r#","guard":1"#), is_ordered("", r#","causes":[1]"#)],
        [false, true, true]
    );
}

#[test]
fn events_that_name_no_one_are_not_ordered_by_that() {
    let mut options = bound();
    let step = &mut options.table.as_mut().unwrap().steps[0];
    (step.has_actor, step.has_operation, step.arity) = (false, false, 1);
    let event = |number| captured(number, "").replace(&format!(r#""actor":{number},"operation":"call:{number}","#), "");
    assert!(!lines_in_order(&recorded(&[event(1), event(2)]), &options).1);
}

#[test]
fn a_recorders_trace_must_be_whole_and_of_todays_binding() {
    let good = recorded(&[captured(1, r#","guard":1"#), captured(2, r#","guard":1"#)]);
    assert_eq!(read(&good, &bound()).unwrap().0.source(0), Some("Pool.cs:9:5"));
    assert_refused(&Options::default(), &[(&good, "t:1:1: this trace names links, so the target needs `binding`")]);
    assert_refused(
        &bound(),
        &[
            (&good.replace("today", "yesterday"), "t:1:1: this trace is outdated"),
            (&good.replace("{\"end\":{\"events\":2}}\n", ""), "t:4:1: the trace is unfinished"),
            (&good[..good.len() - 40], "t:3:134: the trace is unfinished"),
            (&good.replace("today", "other").replace("pool::", "disk::"), "t:1:1: this trace is of a binding with the"),
            (&good.replace("\"actor\":1,", ""), "t:2:1: this event's `actor` is not as the capture"),
            (&good.replace("\"sequence\":2", "\"sequence\":3"), "t:3:1: this event's `sequence` must be 2"),
            (
                &good.replace("pool::take", "pool::tale"),
                "t:2:1: //:links captures no step pool::tale at the point commit. Did you",
            ),
            (&good.replace("[1]", "[1,2]"), "t:2:1: this event's `arguments` is not as the capture"),
            (&good.replace("\"pool::free\":4", ""), "t:2:1: this event's `observations` is not as the capture"),
            (&good.replacen("\"guard\":1", "\"guard\":2", 1), "t:3:1: pool::free is observed under another guard"),
            (&good.replacen("\"guard\":1", "\"causes\":[1]", 1), "t:2:1: `causes` has 1, which is no earlier event"),
        ],
    );
}

#[test]
fn what_a_programs_collection_tells_apart_is_not_merged() {
    let with =
        |value: &str| recorded(&[captured(1, "").replace("\"pool::free\":4", &format!("\"pool::free\":{value}"))]);
    assert!(read(&with(r##"[{"#set":[{"size":1},{"size":2}]},{"#map":[[1,0],[2,0]]},[1,1]]"##), &bound()).is_ok());
    for value in [
        r##"{"#set":[{"size":1},{"size":1}]}"##,
        r##"{"jobs":[{"#map":[[{"size":1},0],[{"size":1},0]]}]}"##,
        r##"{"#map":[[1,{"#set":[{"#set":[1,2]},{"#set":[2,1]}]}]]}"##,
    ] {
        assert_refused(&bound(), &[(&with(value), "t:2:1: `pool::free` has two members or keys that are both")]);
    }
}

#[test]
fn tlalinks_file_is_read_and_its_own_claims_are_checked() {
    let more = |predecessors: &str| {
        format!(
            r#","model":"pool","classification":"transition","connection":0,"guard":1,"causes":[],"predecessors":{predecessors}"#
        )
    };
    let file = format!(
        "{{\"schema_version\":4,\"kind\":\"trace\",\"binding_id\":\"x\",\"complete\":true,\"event_count\":2,\"events\":[\n{},\n{}]}}",
        captured(1, &more("[]")),
        captured(2, &more("[1]"))
    );
    let outcome = |text: &str| read_as("t.json", text.as_bytes(), &bound()).map(|(trace, _)| trace.location(1).line);
    assert_eq!(outcome(&file), Ok(3));
    for (from, to, message) in [
        ("\"predecessors\":[1]", "\"predecessors\":[]", "t.json:3:1: `predecessors` must be [1]"),
        ("\"complete\":true", "\"complete\":false", "t.json:1:1: `complete` must be true"),
        ("\"event_count\":2", "\"event_count\":3", "t.json:1:1: `event_count` must be 2"),
        ("\"schema_version\":4", "\"schema_version\":3", "t.json:1:1: `schema_version` must be 4"),
    ] {
        assert!(outcome(&file.replace(from, to)).unwrap_err().starts_with(message), "{message}");
    }
}

fn damage(bytes: &mut Vec<u8>, edits: Vec<(prop::sample::Index, u8, u8)>) {
    for (place, byte, how) in edits {
        let place = place.index(bytes.len());
        match how {
            0 => bytes[place] = byte,
            1 => bytes.insert(place, b"{}[]\",:-0e\n"[byte as usize % 11]),
            _ => drop(bytes.remove(place)),
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_file_is_read_or_refused_with_a_position(kind in 0..4usize, edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..3u8), 1..4)) {
        let timed = events(&[r#""actor": "p", "clock": {"p": 1}, "start": 1.5, "end": 2e0"#, r#""actor": "q", "clock": {"p": 1, "q": 1}, "start": 2, "end": 3"#]);
        let (text, options) = [
            (format!("{{\"header\": {{\"init\": {{\"x\": 1}}}}}}\n{GO}\n"), Options::default()),
            (timed.clone(), ordered(Order::Interval)),
            (timed, Options { is_mapped: true, ..ordered(Order::Causal) }),
            (recorded(&[captured(1, ""), captured(2, r#","causes":[1]"#)]), bound()),
        ][kind].clone();
        let mut bytes = text.into_bytes();
        damage(&mut bytes, edits);
        if let Err(error) = read_as("t", &bytes, &options) {
            prop_assert!(error.starts_with("t:") && error.as_bytes()[2].is_ascii_digit(), "{}", error);
        }
    }
}
