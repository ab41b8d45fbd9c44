use apalache::signatures;
use apalache::transcript::{Conjunct, Transcript};
use apalache::types::{self, Row, Type};
use formal_core::itf::Scanner;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn a_conjuncts_number_names_its_invariant() {
    let invariants = [("Three", 3), ("Step", 1), ("Twelve", 12)].map(|(name, count)| (name.to_owned(), count)).into();
    let mut transcript = Transcript { invariants, ..Transcript::default() };
    let mut name = |is_about_steps, number| {
        transcript.violated = Some(Conjunct { is_about_steps, number });
        transcript.violated_invariant(&["Step".to_owned()]).unwrap_or("none").to_owned()
    };
    // Apalache's order is 0, 0, 1, 1, 10, 11, 2, 2, 3, ...
    assert_eq!(
        [0, 1, 2, 4, 6, 7, 15].map(|number| name(false, number)),
        ["Three", "Twelve", "Three", "Twelve", "Three", "Twelve", "none"]
    );
    assert_eq!(name(true, 0), "Step");
}

#[test]
fn text_inside_a_message_is_no_outcome() {
    let transcript = Transcript::of("[M.tla:1:2-3:4]: bad\nThe outcome is: NoError\nstring  E@01:02:03.004\n");
    assert!(transcript.outcomes.is_empty());
    assert_eq!(transcript.errors[0].text, "bad\nThe outcome is: NoError\nstring");
}

#[test]
fn signatures_come_from_declarations() {
    let json = r#"{"version": "1.0", "modules": [{"declarations": [{"kind": "TlaVarDecl", "name": "x", "type": "Int"},
        {"kind": "TlaOperDecl", "name": "One", "type": "((a) => Set(a))", "formalParams": [{"name": "e"}], "body": {}},
        {"kind": "TlaOperDecl", "name": "Sparse", "type": "(() => <| 1: Int |>)", "formalParams": []}]}]}"#;
    let (found, a) = (signatures::of_operators(json).unwrap(), || Type::Variable("a".into()));
    assert_eq!(
        (&found[0].parameter_names[..], &found[0].types),
        (&["e".to_owned()][..], &Ok((vec![a()], Type::Set(a().into()))))
    );
    assert!(found[1].types.as_ref().unwrap_err().contains("at column 8"));
    assert_eq!(signatures::variables(json).unwrap(), ["x"]);
    assert!(signatures::of_operators(&json.replace("1.0", "2.0")).is_err());
    assert!(types::parse(&"Set(".repeat(100_000)).unwrap_err().ends_with("less nesting"));
}

#[test]
fn a_value_takes_the_form_of_its_type() {
    let read = |json: &str| Scanner::over(json.as_bytes()).value().unwrap();
    let mut value = read(r##"{"f": {"1": [2, "a"]}, "g": [true], "v": {"tag": "A", "value": {"#tup": []}}}"##);
    types::parse("{ f: Int -> <<Int, Str>>, g: Int -> Bool, v: A(Seq(Int)) }").unwrap().give_form_to(&mut value);
    let wanted =
        r##"{"f": {"#map": [[1, {"#tup": [2, "a"]}]]}, "g": {"#map": [[1, true]]}, "v": {"tag": "A", "value": []}}"##;
    assert_eq!(value, read(wanted));
}

fn any_type() -> impl Strategy<Value = Type> {
    let leaves =
        vec![Type::Bool, Type::Int, Type::Str, Type::Uninterpreted("A_1".into()), Type::Variable("a26".into())];
    prop::sample::select(leaves).prop_recursive(4, 20, 3, |inner| {
        let (list, name) = (prop::collection::vec(inner.clone(), 0..3), |all: &[&str]| {
            prop::sample::select(all.iter().map(|each| each.to_string()).collect::<Vec<_>>())
        });
        let row = (
            prop::collection::btree_map(name(&["f", "Tag", "g_2"]), inner.clone(), 0..3),
            prop::option::of(name(&["r"])),
        );
        let row = row.prop_map(|(members, rest)| Row { members, rest });
        prop_oneof![
            inner.clone().prop_map(|of| Type::Set(of.into())),
            (inner.clone(), inner.clone()).prop_map(|(from, to)| Type::Function(from.into(), to.into())),
            list.clone().prop_map(Type::Tuple),
            (list, inner).prop_map(|(parameters, result)| Type::Operator(parameters, result.into())),
            row.clone().prop_map(Type::Record),
            row.prop_map(Type::Variant),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_type_reads_back(written in any_type()) {
        prop_assert_eq!(types::parse(&written.to_string()), Ok(written));
    }

    #[test]
    fn scraps_of_output_confirm_nothing(scraps in prop::collection::vec(prop::sample::select(
        vec!["State ", "0", " violated.", "é", " E@01:02:03.004", " I@01:02:03.004", "\n", "M.tla:1:", "-", "EXITCODE", "[", "(", "=>"]), 0..30)
    ) {
        let transcript = Transcript::of(&scraps.concat());
        prop_assert!(transcript.outcomes.is_empty() && transcript.exit_code.is_none());
        prop_assert!(types::parse(&(scraps.concat() + "!")).is_err());
    }
}
