//! The table in e2e/actions, on what Apalache's `typecheck` made of its module. A test in e2e runs the search too.

use super::*;
use std::collections::{BTreeMap, BTreeSet};

const TYPED: &str = include_str!("../../../../../e2e/actions/Actions.typed.json");
const CASES: &str = include_str!("../../../../../e2e/actions/cases.json");

/// Each action that `json` records, with the names of its arguments.
fn add_recorded(json: &Json, calls: &mut BTreeSet<(String, BTreeSet<String>)>) {
    if json["oper"] == "RECORD" {
        let field = |each: &Json| text(&each["value"]["value"]).to_owned();
        let arguments = items(&json["args"]).iter().step_by(2).skip(1).map(|each| field(each)[4..].to_owned());
        calls.insert((field(&json["args"][1]), arguments.collect()));
    } else if json["name"] != INIT {
        let members = json.as_object().into_iter().flat_map(|members| members.values());
        members.chain(items(json)).for_each(|part| add_recorded(part, calls));
    }
}

fn recorded(relation: &str, whole: &[String]) -> BTreeSet<(String, BTreeSet<String>)> {
    let mut calls = BTreeSet::new();
    add_recorded(
        &serde_json::from_str(&with_named_steps(TYPED, "Init", relation, whole).unwrap()).unwrap(),
        &mut calls,
    );
    calls
}

#[test]
fn each_relation_records_the_calls_of_the_table() {
    for (relation, cases) in serde_json::from_str::<BTreeMap<String, Vec<Json>>>(CASES).unwrap() {
        let call = |case: &Json| {
            (text(&case["action"]).to_owned(), case["arguments"].as_object().unwrap().keys().cloned().collect())
        };
        assert_eq!(recorded(&relation, &[]), cases.iter().map(call).collect(), "{relation}");
    }
}

#[test]
fn a_group_that_is_whole_keeps_its_name() {
    let actions: Vec<_> = recorded("UnderGuard", &["Get".to_owned()]).into_iter().map(|(action, _)| action).collect();
    assert_eq!(actions, ["Get", "Plain"]);
}
