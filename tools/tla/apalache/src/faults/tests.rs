//! The survey and the repairs, on modules that are written here. The probes try them on Apalache itself.

use super::Fault::{self, *};
use super::repair;
use super::survey::Survey;
use crate::ir::{self, apply, items, name, text};
use crate::query::{Behaviours, Query};
use serde_json::{Value as Json, json};

/// Reads `(OPERATOR operand ...)`, numbers and names.
fn read<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Json> {
    Some(match words.next()? {
        ")" => return None,
        "(" => apply(words.next()?, std::iter::from_fn(|| read(words)).collect()),
        "Nat" => json!({"kind": "ValEx", "value": {"kind": "TlaNatSet"}}),
        word => match word.parse::<i64>() {
            Ok(value) => json!({"kind": "ValEx", "value": {"kind": "TlaInt", "value": value}}),
            Err(_) => name(word),
        },
    })
}

/// It has the variable `x`, `Same(p) == p`, and `F` as given.
fn module(formula: &str) -> Json {
    let body = read(&mut formula.replace('(', " ( ").replace(')', " ) ").split_whitespace());
    json!({"modules": [{"declarations": [
        {"kind": "TlaVarDecl", "name": "x"},
        {"kind": "TlaOperDecl", "name": "Same", "formalParams": [{"name": "p"}], "body": name("p")},
        {"kind": "TlaOperDecl", "name": "F", "body": body},
    ]}]})
}

/// `F` is the initial predicate or, for any other `role`, a property.
fn survey(module: &Json, role: &str, version: &str) -> anyhow::Result<Survey> {
    let behaviours = Behaviours::Steps { init: if role == "init" { "F" } else { "" }.into(), next: String::new() };
    let (input, cinit, invariants, length, flags, group) = Default::default();
    let properties = (role != "init").then(|| "F".to_owned()).into_iter().collect();
    Survey::of(module, version, &Query { input, behaviours, cinit, invariants, properties, length, flags, group })
}

#[test]
fn a_fault_is_reached_only_where_it_can_bear() {
    let table: [(&str, &str, &[Fault]); 19] = [
        ("init", "(SET_IN x (OPER_APP Same Nat))", &[]),
        ("init", "(SET_IN x (SET_UNION2 (OPER_APP Same Nat) x))", &[InfiniteSet]),
        ("init", "(SET_IN x (FUN_SET (SET_ENUM 1) Nat))", &[]),
        ("init", "(SET_IN x (SET_POWERSET Nat))", &[InfiniteSet]),
        ("goal", "(SET_IN x (SET_POWERSET Nat))", &[]),
        ("goal", "(SET_IN (PRIME x) (SET_POWERSET Nat))", &[InfiniteSet]),
        ("goal", "(SET_IN x (IF_THEN_ELSE x (SET_POWERSET x) (FUN_SET x x)))", &[LazyPowerset, LazyFunctionSet]),
        ("goal", "(FORALL3 i (INT_RANGE 1 (MINUS 3 2)) x)", &[]),
        ("goal", "(FORALL3 i (INT_RANGE 1 (MINUS 2 2)) x)", &[EmptyRange]),
        ("goal", "(FORALL3 i (INT_RANGE 1 x) x)", &[EmptyRange]),
        ("goal", "(SET_IN 1 (INT_RANGE 1 x))", &[]),
        ("goal", "(MOD (MINUS x 1) 2)", &[]),
        ("goal", "(MOD (MINUS (OPER_APP Same 0) 1) 2)", &[NegativeDivision]),
        ("goal", "(SET_FILTER x Nat (MOD x 2))", &[NegativeDivision, InfiniteSet]),
        ("goal", "(ENABLED x)", &[Enabled]),
        ("init", "(AND (GLOBALLY (STUTTER x (TUPLE x))) (WEAK_FAIRNESS x (ENABLED x)))", &[]),
        ("init", "(GLOBALLY (STUTTER x (TUPLE)))", &[IgnoredSubscript]),
        ("goal", "(IMPLIES (GLOBALLY (EVENTUALLY x)) (LEADS_TO (AND x x) (GLOBALLY x)))", &[]),
        ("goal", "(LEADS_TO x (AND x (EVENTUALLY x)))", &[NestedConnectives]),
    ];
    for (role, formula, wanted) in table {
        let Survey { repaired, unrepaired, .. } = survey(&module(formula), role, "0.62.4").unwrap();
        assert_eq!(repaired.iter().chain(&unrepaired).map(|each| each.fault).collect::<Vec<_>>(), wanted, "{formula}");
    }
}

#[test]
fn a_fixed_fault_is_reached_only_in_older_builds_and_a_recursion_ends_the_survey() {
    let choice = module("(SET_IN x (FUN_SET x x))");
    let doubts = |version| survey(&choice, "init", version).unwrap().unrepaired.len();
    assert_eq!(["0.62.2-SNAPSHOT", "0.7.0", "", "0.62.3", "0.100.0"].map(doubts), [1, 1, 1, 0, 0]);
    assert!(survey(&module("(EXISTS3 i x (AND (OPER_APP F) (OPER_APP F)))"), "goal", "").is_err());
}

/// As Apalache folds constants, which rounds toward zero.
fn folded(expression: &Json) -> i64 {
    let operands: Vec<_> = items(&expression["args"]).iter().map(folded).collect();
    match (text(&expression["oper"]), &operands[..]) {
        ("PLUS", [one, other]) => one + other,
        ("MINUS", [one, other]) => one - other,
        ("UNARY_MINUS", [one]) => -one,
        ("DIV", [one, other]) => one / other,
        ("MOD", [one, other]) => one % other,
        ("LT", [one, other]) => (one < other).into(),
        ("IF_THEN_ELSE", [condition, one, other]) => *if *condition == 1 { one } else { other },
        _ => expression["value"]["value"].as_i64().unwrap(),
    }
}

#[test]
fn a_repaired_division_rounds_down() {
    for (dividend, divisor) in (-7..=7).flat_map(|dividend| [-3, -1, 1, 2, 3].map(|divisor| (dividend, divisor))) {
        let value = |operator| {
            let module = module(&format!("({operator} {dividend} {divisor})"));
            let marks = survey(&module, "goal", "").unwrap().marks;
            folded(&ir::declarations(&repair::repaired(&module, module.clone(), &marks).unwrap())[2]["body"])
        };
        let quotient = (dividend as f64 / divisor as f64).floor() as i64;
        assert_eq!(value("DIV"), quotient, "{dividend} {divisor}");
        assert!(divisor < 0 || value("MOD") == dividend - divisor * quotient, "{dividend} {divisor}");
    }
}
