//! Each format gives the events that plain JSON lines would, at their own lines.

use flate2::{Compression, write::GzEncoder};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::io::Write;
use trace_log::{Form, Reader, Source, json};

const LINES: &str = "{\"action\": \"Get\", \"who\": \"é, \\\"x\\\"\"}\n{\"action\": \"Put\", \"who\": \"b\"}\n";
const DOCKER: &str = r#"{"log":"{\"action\": \"Get\", ","stream":"stdout","time":"2030-01-31T12:00:00Z"}
{"log":"{\"action\": \"Put\", \"who\": \"b\"}\r\n","stream":"stderr","time":"2030-01-31T12:00:01Z"}
{"log":"\"who\": \"a\"}\n","stream":"stdout","time":"2030-01-31T12:00:02Z"}
"#;
const KUBERNETES: &str = "2030-01-31T12:00:00Z stdout P action=Get w\n2030-01-31T12:00:01Z stdout F ho=a\n";
const LOGFMT: &str = "action=Get who=\"é, \\\"x\\\"\" flag\r\n\naction=Put empty= who=b";
const CSV: &str = "\u{feff}action, who,note\r\nGet,\"é, \"\"x\"\"\",\"two\r\nlines\"\r\n,,\r\n\r\nPut, b ,\r\n";
const OTEL: &str = r#"{"resourceLogs": [{"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "s"}}]},
 "scopeLogs": [{"logRecords": [
  {"timeUnixNano": "7", "body": {"stringValue": "Get"}, "attributes": [{"key": "who", "value": {"intValue": "12"}}]},
  {"eventName": "Put", "attributes": [{"key": "who", "value": {"arrayValue": {"values": [{"boolValue": true}]}}}]}]}]}]}
{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "Go", "startTimeUnixNano": "1", "endTimeUnixNano": "2"}]}]}]}"#;
const EDN: &str = "[{:type :invoke, :f :read, :value nil, :process 0}
 {:type :invoke, :f :cas, :value [1 2], :process 1} {:type :info, :f :start, :process :nemesis}
 #jepsen.history.Op{:type :ok, :f :read,
   :value 3, :process 0}
 {:type :invoke, :f :write, :value 4, :process 0}
 {:type :fail, :f :write, :value 4, :process 0}]";
const PRINTED: &str =
    "INFO  jepsen.util - 0\t:invoke\t:write\t4\n0\t:info\t:write\t:timed-out\n:nemesis :info :stop \"x\"\n";

fn form(format: &str, line_pattern: &str) -> Form {
    Form { format: format.into(), line_pattern: line_pattern.into(), ..Form::default() }
}

/// Each event as its line and those of its fields.
fn events(name: &str, bytes: &[u8], form: &Form, paths: &str) -> Result<String, String> {
    let directory = tempfile::tempdir().unwrap();
    let source = Source { path: directory.path().join(name), shown: name.into() };
    std::fs::write(&source.path, bytes).unwrap();
    let (mut reader, mut events) = (Reader::open(&source, form).map_err(|error| error.to_string())?, Vec::new());
    while let Some(event) = reader.next_object().map_err(|error| error.to_string())? {
        let fields: Vec<_> = paths.split(' ').filter_map(|path| json::at(&event, path)).map(json::label).collect();
        events.push(format!("{} {}", reader.place.line, fields.join(" ")));
    }
    Ok(events.join(" | "))
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &str) -> Vec<u8> {
    compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)
}

#[test]
fn each_format_gives_its_events() {
    let both = |first, second| format!("{first} Get é, \"x\" | {second} Put b");
    let pattern = r"(?P<action>Get) by (?P<who>.*)|(?P<who[2]>\w+) did (?P<action[2]>Put)";
    let cases = [
        ("t", LINES.to_owned(), form("", ""), both(1, 2)),
        ("t.json", format!("[\n{}\n]", LINES.trim().replace('\n', ",\n")), form("", ""), both(2, 3)),
        ("t.json", LINES.replace(", \"w", ",\n  \"w"), form("", ""), both(1, 3)),
        ("t.log", LOGFMT.to_owned(), form("logfmt", ""), both(1, 3)),
        ("t.CSV.1", CSV.to_owned(), form("", ""), both(2, 6)),
        ("t", "sep=;\naction;who\nGet;a".to_owned(), form("semicolon_csv", ""), "3 Get a".to_owned()),
        ("t", "action;who\nGet;1,5".to_owned(), form("semicolon_csv", ""), "2 Get 1,5".to_owned()),
        ("t", "Get by é, \"x\"\nother\nb did Put".to_owned(), form("text", pattern), both(1, 3)),
        ("t", "Get by Zoë".to_owned(), form("text", r"(?P<action>\w+) by (?P<who>\w+)"), "1 Get Zoë".to_owned()),
        ("t", "\x1b[2maction=\x1b[0mGet who=a".to_owned(), form("logfmt", ""), "1 Get a".to_owned()),
        ("t", DOCKER.to_owned(), form("docker", ""), "2 Put b | 1 Get a".to_owned()),
        ("t", KUBERNETES.to_owned(), form("kubernetes+logfmt", ""), "1 Get a".to_owned()),
        ("t", OTEL.to_owned(), form("otel", ""), "3 Get 12 | 4 Put <<TRUE>> | 5 Go".to_owned()),
    ];
    for (name, text, form, wanted) in cases {
        assert_eq!(events(name, text.as_bytes(), &form, "action who"), Ok(wanted), "{text}");
    }
    let more = |text: &str, format, paths| events("t", text.as_bytes(), &form(format, ""), paths).unwrap();
    assert_eq!(more(OTEL, "otel", "resource.service.name timestamp end"), "3 s 7 | 4 s | 5 1 2");
    assert_eq!(more(KUBERNETES, "kubernetes+logfmt", "timestamp"), "1 2030-01-31T12:00:00Z");
}

#[test]
fn a_call_and_its_return_are_one_event() {
    let history = |text: &str| events("h.edn", text.as_bytes(), &Form::default(), "action args actor start end");
    assert_eq!(history(EDN).unwrap(), "3 read <<3>> 0 1 3 | 5 write:fail <<4>> 0 4 5 | 2 cas <<1, 2>> 1 2");
    assert_eq!(history(PRINTED).unwrap(), "1 write <<4>> 0 1");
}

#[test]
fn compression_changes_nothing_and_damage_to_it_is_named() {
    let read = |bytes: &[u8]| events("t", bytes, &Form::default(), "action");
    let skippable = b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec();
    for parts in [[gzip(LINES), gzip(LINES), Vec::new()], [zstd(LINES), skippable, zstd(LINES)]] {
        let whole = parts.concat();
        assert_eq!(read(&whole).unwrap(), "1 Get | 2 Put | 3 Get | 4 Put");
        assert!(read(&whole[..whole.len() - 2]).unwrap_err().contains("damaged or cut off"));
    }
}

#[test]
fn a_window_may_end_anywhere() {
    let event = "{\"action\": \"é\\u00e9\", \"n\": -1.5e3, \"on\": true}\n";
    for padding in 0..event.len() {
        let text = " ".repeat((64 << 10) - padding) + event;
        assert_eq!(events("t", text.as_bytes(), &Form::default(), "action n on").unwrap(), "1 éé -1500 true");
    }
}

#[test]
fn numbers_that_are_not_finite_are_read_as_python_writes_them() {
    let event = "{\"a\": -Infinity, \"b\": {\"c\": [NaN]},\n\"action\": \"NaN} \\\"\", \"d\": Infinity}\n";
    for padding in 0..event.len() {
        let text = " ".repeat((64 << 10) - padding) + event + event;
        let read = events("t", text.as_bytes(), &Form::default(), "action a b.c.0").unwrap();
        assert_eq!(read, "1 NaN} \" -Infinity NaN | 3 NaN} \" -Infinity NaN");
    }
    let faulty = events("t", b"{\"a\": NaN, oops}", &Form::default(), "a").unwrap_err();
    assert!(faulty.starts_with("t:1:12: this is not JSON"), "{faulty}");
}

#[test]
fn a_file_that_is_not_in_its_format_is_refused_with_the_cause() {
    let cases = [
        ("", LOGFMT, "t:1:1: this line is not a JSON object. If the log is not JSON, set `format`."),
        ("docker", LINES, "t:1:1: this is no line of Docker's"),
        ("kubernetes", LINES, "t:1:1: this is no line of Kubernetes's"),
        ("docker", "{\"log\": \"{\\\"action\\\"\"}", "t:1:1: the JSON is cut off"),
        ("logfmt", "a=1\nstarted", "t:2:1: this line has no `key=value`"),
        ("logfmt", "a=1 who=\"cut", "t:1:1: a quoted value does not end"),
        ("csv", "action;who\nGet;a", "t:1:1: the first row must name the fields, but it has only one cell"),
        ("csv", "action,who\nGet", "t:2:1: this row has 1 cells"),
        ("csv", "action,who\nGet,\"a\nPut,b", "t:2:1: a quoted cell of this row does not end"),
        ("text", "Get", "`text` needs a `line_pattern` with named groups"),
        ("otel", LINES, "t:1:1: this object has neither `resourceLogs` nor `resourceSpans`"),
        ("jepsen", "0 :ok :read 1", "t:1:1: this `:ok` answers no such call of process 0"),
        ("jepsen", "0 :invoke :read nil\n0 :invoke :read nil", "t:2:1: process 0 calls again"),
        ("jepsen", "{:type :ok,\n:f", "t:1:1: this operation is cut off"),
        ("jepsen", "Running test", "t:1:1: this line is no operation of Jepsen's"),
    ];
    for (format, text, message) in cases {
        let error = events("t", text.as_bytes(), &form(format, ""), "").expect_err(text);
        assert!(error.contains(message), "{text}\ngave: {error}");
    }
}

#[test]
fn rotated_files_sort_oldest_first() {
    let logs = [
        &["a.log.10.gz", "a.log.2.zst", "a.log.1", "a.log"][..],
        &["a.log-20291231.gz", "a.log-20300101", "a.log"],
        &["n1-2030-01-31T09-00-00.000.log", "n1-2030-01-31T10-00-00.000.log.gz", "n1.log"],
        &["a.2030-01-31.2.log", "a.2030-01-31.10.log", "a.log"],
        &["0.log.20300131-120000.gz", "0.log"],
    ];
    for names in logs {
        let ages: Vec<_> =
            names.iter().map(|name| Source { path: name.into(), shown: (*name).into() }.before_rotation()).collect();
        assert!(ages.is_sorted_by(|one, next| one.0 == next.0 && one.1 < next.1), "{names:?}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_log_is_read_or_refused_with_a_position(kind in 0..9usize, edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..3u8), 1..4)) {
        let texts = [("docker", DOCKER), ("kubernetes+logfmt", KUBERNETES), ("logfmt", LOGFMT), ("csv", CSV), ("otel", OTEL), ("jepsen", EDN), ("jepsen", PRINTED)];
        let compressed = || ("", if kind == texts.len() { gzip(LINES) } else { zstd(LINES) });
        let (format, mut bytes) = texts.get(kind).map_or_else(compressed, |(format, text)| (format, text.as_bytes().to_vec()));
        crate::damage(&mut bytes, edits);
        if let Err(error) = events("t", &bytes, &form(format, ""), "action") {
            prop_assert!(error.starts_with("t:") && error.as_bytes()[2].is_ascii_digit(), "{}", error);
        }
    }
}
