use apalache::signatures;
use apalache::transcript::{Conjunct, Transcript};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tla_syntax::types::Type;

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
    assert!(found[1].types.as_ref().unwrap_err().contains("sparse tuples"));
    assert_eq!(signatures::variables(json).unwrap(), ["x"]);
    assert!(signatures::of_operators(&json.replace("1.0", "2.0")).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn scraps_of_output_confirm_nothing(scraps in prop::collection::vec(prop::sample::select(
        vec!["State ", "0", " violated.", "é", " E@01:02:03.004", " I@01:02:03.004", "\n", "M.tla:1:", "-", "EXITCODE", "[", "(", "=>"]), 0..30)
    ) {
        let transcript = Transcript::of(&scraps.concat());
        prop_assert!(transcript.outcomes.is_empty() && transcript.exit_code.is_none());
    }
}
