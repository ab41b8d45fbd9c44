use super::{generator, standard};
use fuzz_terms::form::Form;
use fuzz_terms::generate::{Case, Generator, Settings};
use fuzz_terms::literal::literal;
use fuzz_terms::print::{self, Dialect};
use fuzz_terms::reference::Stop;
use fuzz_terms::shrink::{candidates, complexity};
use fuzz_terms::term::Term;
use std::collections::BTreeSet;
use system::files::sha256;

fn heads(generator: &Generator, cases: u64) -> Vec<String> {
    let of = |term: Term| term.subterms().map(|each| each.head().to_owned()).collect::<Vec<_>>();
    (0..cases).flat_map(|number| of(generator.case(0, number).term)).collect()
}

fn assert_well_typed(Case { term, evaluation }: &Case) {
    assert_eq!(term.free_names().into_iter().find(|name| *name != "step"), None, "{term}");
    assert_ne!(evaluation.outcome, Err(Stop::Unknown), "{term}");
    if let (Ok(value), true) = (&evaluation.outcome, term.ty.is_data() && !evaluation.exceeds_32_bits) {
        assert!(literal(value, &term.ty).is_some() || value.to_string().contains("-2147483648"), "{term}: {value}");
    }
}

#[test]
fn every_form_is_generated() {
    let seen = BTreeSet::from_iter(heads(&standard(), 4000));
    let missing: Vec<_> = Form::ALL.iter().map(|form| form.name()).filter(|name| !seen.contains(*name)).collect();
    assert_eq!(missing, ["terminal", "call", "opaque"]);
}

#[test]
fn cases_are_well_typed_and_most_have_a_value() {
    let generator = standard();
    let cases: Vec<_> = (0..2000).map(|number| generator.case(7, number)).collect();
    cases.iter().for_each(assert_well_typed);
    assert!((1800..2000).contains(&cases.iter().filter(|case| case.evaluation.outcome.is_ok()).count()));
    for Case { term, .. } in cases.iter().filter(|case| case.term.form != Form::Machine) {
        let text = print::expression(term, Dialect::Apalache);
        assert_eq!(text.matches('(').count(), text.matches(')').count(), "{text}");
    }
}

#[test]
fn a_stored_campaign_keeps_its_cases() {
    let generator = standard();
    let digest =
        |seed| sha256((0..300).map(|n| generator.case(seed, n).term.to_string()).collect::<String>().as_bytes());
    assert_ne!(digest(0), digest(1));
    assert_eq!((fuzz_terms::GENERATOR_VERSION, &digest(0)[..16]), (1, "71e66602e70e864a"), "raise the version");
}

#[test]
fn each_candidate_is_simpler_and_well_typed() {
    let generator = standard();
    for term in (0..60).map(|number| generator.case(3, number).term).filter(|term| term.nodes() < 40) {
        for candidate in candidates(&term, &generator) {
            assert!(complexity(&candidate) < complexity(&term));
            assert_well_typed(&generator.evaluated(candidate));
        }
    }
}

#[test]
fn a_fault_deep_in_a_case_shrinks_to_its_core() {
    let generator = standard();
    let is_faulty = |term: &Term| term.subterms().any(|each| each.form == Form::Modulo);
    let faulty = (0..).map(|number| generator.case(0, number).term).filter(|term| is_faulty(term) && term.nodes() > 20);
    for mut term in faulty.take(5) {
        while let Some(simpler) = candidates(&term, &generator).into_iter().find(is_faulty) {
            term = simpler;
        }
        assert_eq!(term.to_string(), "0 % 0");
    }
}

#[test]
fn weights_and_ignore_change_what_is_generated() {
    let count = |weights: &[(&str, u32)], ignore: &[&str], name: &str| {
        let weights = weights.iter().map(|(name, weight)| ((*name).to_owned(), *weight)).collect();
        let settings = Settings {
            weights,
            machine_percent: 0,
            ignore: ignore.iter().map(|it| (*it).to_owned()).collect(),
            ..Settings::default()
        };
        let generator = generator(settings, &[("M!A", "Int => Int"), ("M!B", "Int => Int")]).unwrap();
        heads(&generator, 400).iter().filter(|head| *head == name).count()
    };
    assert!(count(&[("modulo", 20)], &[], "modulo") > 4 * count(&[], &[], "modulo"));
    assert!(count(&[("M!A", 20)], &[], "M!A") > 2 * count(&[], &[], "M!A"));
    assert_eq!((count(&[("modulo", 0)], &[], "modulo"), count(&[("M!A", 0)], &[], "M!A")), (0, 0));
    assert_eq!(["enum_set", "cardinality", "function_definition"].map(|name| count(&[], &["set"], name)), [0; 3]);
}

#[test]
fn a_polymorphic_operator_gets_a_new_instance_at_each_call() {
    let generator = generator(Settings::default(), &[("M!Pick", "(Set(a), { id: a, r }) => a")]).unwrap();
    let mut types = BTreeSet::new();
    for term in (0..200).map(|number| generator.case(0, number).term) {
        for call in term.subterms().filter(|each| each.form == Form::Call) {
            assert_eq!(call.operands[0].ty, call.ty.set());
            assert!(call.operands[1].ty.to_string().contains(&format!("id: {}", call.ty)));
            types.insert(call.operands[1].ty.to_string());
        }
    }
    assert!(
        types.len() > 20 && types.contains("{ id: Int }") && types.contains("{ Extra: Int, id: Int }"),
        "{types:?}"
    );
}

#[test]
fn faulty_settings_are_named() {
    let error = |settings| generator(settings, &[("M!Op", "Int")]).err().unwrap();
    let weighted = |name: &str| Settings { weights: [(name.to_owned(), 1)].into(), ..Settings::default() };
    assert!(error(weighted("M!Opp")).ends_with("Did you mean M!Op?"));
    assert!(error(Settings { ignore: vec!["sets".into()], ..Settings::default() }).contains("`sets`"));
    assert_eq!(error(Settings { max_nodes: 0, ..Settings::default() }), "`max_nodes` is 0, but must be from 1 to 200.");
}
