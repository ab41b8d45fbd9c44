use super::semantics::{of, on};
use fuzz_terms::form::Form;
use fuzz_terms::pattern::Pattern;
use fuzz_terms::signature::{Aliases, Signature, parse_type};
use fuzz_terms::term::Term;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tla_syntax::types::Type;

fn signature(text: &str) -> Result<String, String> {
    let aliases = [("point", "{ x: Int, y: Int }"), ("OLD", "Set($point)"), ("loop", "<<$loop, $loop>>")];
    let aliases = aliases.map(|(name, ty)| (name.to_owned(), ty.to_owned())).into();
    Signature::parse(text, &aliases).map(|signature| signature.as_type().to_string())
}

#[test]
fn annotations_and_inferred_types_are_read() {
    let table = [
        ("Int", "() => Int"),
        ("((Set(a28), Int) => Seq(a28))", "(Set(a28), Int) => Seq(a28)"),
        ("a -> b -> USER => OLD", "((a -> (b -> USER))) => Set({ x: Int, y: Int })"),
        ("(Some(a) | None(UNIT) | r, { id: Int, s }) => a", "((None(UNIT) | Some(a) | r), { id: Int, s }) => a"),
    ];
    for (text, expected) in table {
        assert_eq!(signature(text).as_deref(), Ok(expected));
    }
}

#[test]
fn each_unsupported_type_is_refused_with_its_reason() {
    let table = [
        ("(Int => Int, Int) => Int", "not first-order"),
        ("Real => Int", "real numbers"),
        ("[f: Int]", "old style"),
        ("<| 1: Int |>", "sparse tuples"),
        ("{}", "empty records"),
        ("<<>>", "empty tuples"),
        ("Variant()", "without a tag"),
        ("Set()", "takes one type"),
        ("$nowhere", "no @typeAlias"),
        ("$loop", "nested over"),
        ("Set(Int", "the type ends"),
        ("Integer", "`Integer` is no type"),
        ("{ f: Int, f: Str }", "`f` twice"),
    ];
    for (text, reason) in table {
        assert!(signature(text).unwrap_err().contains(reason), "{text}: {:?}", signature(text));
    }
}

#[test]
fn every_generated_type_is_read_as_it_is_printed() {
    let generator = super::standard();
    for term in (0..200).map(|number| generator.case(0, number).term) {
        for ty in term.subterms().map(|each| &each.ty).filter(|ty| ty.is_data()) {
            assert_eq!(parse_type(&ty.to_string(), &Aliases::new()).as_ref(), Ok(ty));
        }
    }
}

#[test]
fn patterns_match_what_they_describe_and_no_more() {
    let term = of(Form::Negate, &[of(Form::Plus, &[on(Form::Divide, &[7, -2]), on(Form::Minus, &[3, 3])])]);
    let occurs = |pattern: &str| Pattern::parse(pattern).unwrap().occurs_in(&term);
    let present =
        ["divide", "(divide _ -2)", "(divide 7 ...)", "(minus ?x ?x)", "(& unary_minus (.. 3))", "(| head 7)"];
    assert_eq!(present.map(occurs), [true; 6]);
    let absent = ["modulo", "(divide _ 2)", "(divide 7)", "(divide ?x ?x)", "(& divide (.. 3))", "(: _ \"Set(a)\")"];
    assert_eq!(absent.map(occurs), [false; 6]);
    assert!(occurs("(divide _ negative)") && !occurs("(divide negative _)"));
    assert!(occurs("(: divide \"Int\")"));
    assert!(Pattern::parse("(divde _ _)").unwrap_err().ends_with("Did you mean divide?"));
    assert_eq!(Pattern::parse("(divide _").unwrap_err(), "it ends too early");
    assert!(Pattern::parse(&"(not ".repeat(5000)).unwrap_err().contains("nested"));
}

#[test]
fn the_operations_of_a_term_have_values_for_operands() {
    let name = Term::named(Form::Name, &Type::Int, "x", Vec::new());
    let body = of(Form::Divide, &[on(Form::Plus, &[3, 4]), of(Form::Negate, &[name])]);
    let term = Term::named(Form::Let, &Type::Int, "x", vec![on(Form::Plus, &[1, 1]), body]);
    let operations = fuzz_terms::shrink::operations(&term, &super::standard());
    assert!(operations.contains(&on(Form::Divide, &[7, -2])));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(text in r#"([(){}<>|:,$"&?_é ]|Set|Int|a|=>|->|\.\.\.?|not|//){0,14}"#) {
        let _ = Pattern::parse(&text);
        if let Ok(printed) = signature(&text) {
            prop_assert_eq!(signature(&printed), Ok(printed));
        }
    }
}
