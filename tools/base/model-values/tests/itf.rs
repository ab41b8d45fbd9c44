use model_values::itf::{ItfReader, MAX_DEPTH, MAX_STATE_BYTES, Scanner};
use model_values::trace::State;
use model_values::value::{Itf, ModelValues, Value, Value::*};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::io::Read;

/// Reads the text both from memory and from a file.
fn states(text: impl AsRef<[u8]>) -> Result<Vec<State>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), &text).unwrap();
    let [from_memory, from_file] = [ItfReader::over(text.as_ref(), "t"), ItfReader::open(file.path(), "t")]
        .map(|reader| reader?.map(|state| Ok(state?.values)).collect::<Result<Vec<_>, _>>())
        .map(|states: Result<_, diagnostics::Diagnostic>| states.map_err(|error| error.to_string()));
    assert_eq!(from_memory.as_ref().ok(), from_file.as_ref().ok());
    from_file
}

fn value(json: &str) -> Result<Value, String> {
    Ok(states(format!("{{\"vars\": [\"x\"], \"states\": [{{\"x\":\n{json}}}]}}"))?.remove(0).remove(0).1)
}

#[test]
fn integers_have_any_size_in_either_form() {
    for digits in ["-9223372036854775809", "123456789012345678901234567890"] {
        assert_eq!(value(digits), Ok(BigInt(digits.parse().unwrap())));
        assert_eq!(value(&format!(r##"{{ "#bigint" : "{digits}" }}"##)), Ok(BigInt(digits.parse().unwrap())));
    }
    assert_eq!(value("-9223372036854775808"), Ok(Int(i64::MIN)));
}

#[test]
fn a_faulty_value_has_a_place_and_a_cause() {
    for (json, error) in [
        (r#"["ä€", 1.5]"#, "t:2:8: `1.5` is not written as an integer"),
        ("null", "t:2:1: `null` is not an ITF value"),
        ("True", "t:2:1: `True` is not JSON"),
        ("[1,]", "t:2:4: expected a value, but found `]`"),
        (r##"{"#bigint": "1e3"}"##, "t:2:13: `#bigint` takes decimal digits"),
        (r##"{"#set": [], "a": 1}"##, "t:2:1: `#set` must be the only member"),
        (r##"{"a": 1, "#set": []}"##, "t:2:1: `#set` must be the only member"),
        (r##"{"#sett": []}"##, "t:2:1: `#sett` is none of ITF's tags"),
        (r##"{"#map": [[1]]}"##, "t:2:11: each item of `#map` is an array of a key and a value"),
        (r#"{"a": 1, "b": 1, "a": 2}"#, "t:2:1: this object has `a` twice"),
        (r#""\ud800""#, "t:2:1: this string has a faulty escape"),
        (r#""open"#, "t:2:1: this string does not end"),
    ] {
        let found = value(json).unwrap_err();
        assert!(found.starts_with(error), "{json}: {found}");
    }
}

#[test]
fn a_faulty_trace_has_a_place_and_a_cause() {
    for (text, error) in [
        (&b""[..], "t:1:1: expected an object, but the text ends"),
        (b"\xff\xfe{\0", "t:1:1: the text is in UTF-16"),
        (br#"{"vars": []}"#, "t:1:1: this is not an ITF trace: it has no `states`"),
        (br#"{"states": []}"#, "t:1:1: this is not an ITF trace: it has no `vars`"),
        (br#"{"states": [{}], "vars": ["x"]}"#, "t:1:13: this state has no value for `x`"),
        (br#"{"vars": [], "states": [{}"#, "t:1:27: expected `,` or `]`, but the text ends"),
        (br#"{"vars": [], "states": [], "states": []}"#, "t:1:37: this trace has `states` twice"),
        (br#"{"vars": [], "states": []} {}"#, "t:1:28: expected nothing more"),
    ] {
        let found = states(text).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
}

#[test]
fn the_header_may_follow_the_states_and_layout_changes_nothing() {
    let text = "\u{feff}\r\n{\"states\":[{\"#meta\":{\"action\":\"Go\",\"t\":[0.5,null]},\"x\":1}],\r\n\"vars\":[\"x\"],\"loop\":0}";
    assert_eq!(states(text), Ok(vec![vec![("x".into(), Int(1))]]));
    let mut reader = ItfReader::over(text.as_bytes(), "t").unwrap();
    assert_eq!((&reader.header().vars[..], reader.header().loop_start), (&["x".to_owned()][..], Some(0)));
    assert_eq!(reader.next().unwrap().unwrap().meta, [("action".to_owned(), "Go".to_owned())]);
}

#[test]
fn nesting_and_size_have_limits() {
    let nested = |depth| value(&("[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(MAX_DEPTH - 3).is_ok());
    assert!(nested(100_000).unwrap_err().contains("deeper than the limit of 600"));
    assert!(value(&"9".repeat(100_001)).unwrap_err().contains("longer than the limit of 100000 digits"));
    let endless = b"[".chain(std::io::repeat(b' ').take(2 * MAX_STATE_BYTES));
    assert!(Scanner::reading(endless).value().unwrap_err().cause.contains("larger than the limit of 64 MiB"));
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Bool),
        any::<i64>().prop_map(Int),
        "-?[1-9][0-9]{20,30}".prop_map(|digits| BigInt(digits.parse().unwrap())),
        "(?s).{0,6}".prop_map(Str),
    ];
    leaf.prop_recursive(4, 30, 4, |inner| {
        let list = || prop::collection::vec(inner.clone(), 0..4);
        prop_oneof![
            list().prop_map(Seq),
            list().prop_map(Tuple),
            list().prop_map(Set),
            prop::collection::vec((inner.clone(), inner.clone()), 0..3).prop_map(Map),
            prop::collection::btree_map("[a-cé\"]{0,2}", inner.clone(), 0..3)
                .prop_map(|fields| Record(fields.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_is_read_wherever_the_buffer_ends(original in any_value(), before_the_end in 0..80usize) {
        let json = serde_json::to_string(&Itf(&original, ModelValues::AsStrings)).unwrap();
        let padding = " ".repeat((64 << 10) - 33 - before_the_end);
        prop_assert_eq!(value(&(padding + &json)), Ok(original));
    }

    #[test]
    fn damage_never_panics_and_a_cut_is_always_noticed(original in any_value(), at: prop::sample::Index, byte: u8) {
        let json = serde_json::to_string(&Itf(&original, ModelValues::AsStrings)).unwrap();
        let mut text = format!(r#"{{"vars":["x"],"states":[{{"x":{json}}}]}}"#).into_bytes();
        let at = at.index(text.len());
        prop_assert!(states(&text[..at]).is_err());
        text[at] = byte;
        let _ = states(&text);
    }
}
