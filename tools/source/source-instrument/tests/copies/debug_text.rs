//! The Rust recorder reads compound values from their `Debug` text. It is in no crate, so it is tested here.

#[allow(dead_code)]
#[path = "../../../../../recorders/rust/formal_recorder.rs"]
mod recorder;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use recorder::Value as _;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

fn read(value: &impl Debug) -> Value {
    let mut json = String::new();
    recorder::debugged(value, "", "").write_json(&mut json);
    serde_json::from_str(&json).unwrap_or_else(|error| panic!("{error}: {json}"))
}

fn tagged(tag: &str, items: Vec<Value>) -> Value {
    if items.is_empty() { json!([]) } else { json!({tag: items}) }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nested_values_are_read_exactly(
        rows in prop::collection::btree_map("(?s).{0,6}", any::<(Option<i64>, char, bool)>(), 0..4),
        names in prop::collection::btree_set("[\"\\\\,:{}' a]{0,4}", 0..3),
    ) {
        let value: (BTreeMap<_, _>, BTreeSet<_>) = (rows, names);
        let rows = tagged("#map", value.0.iter().map(|pair| json!(pair)).collect());
        prop_assert_eq!(read(&value), json!([rows, tagged("#set", value.1.iter().map(|name| json!(name)).collect())]));
    }

    #[test]
    fn any_other_text_still_gives_json(text in r#"(A|a|1|-|é|"|'|\\|u|\(|\)|\[|\]|\{|\}| \{ | \}|: |, |\.\.){0,10}"#) {
        read(&format_args!("{text}"));
    }
}
