use model_values::itf::Scanner;
use proptest::prelude::*;
use tla_syntax::types::{self, Aliases, Name, Row, Type};

fn parse(text: &str) -> Result<Type, String> {
    types::parse(text, &Aliases::new())
}

#[test]
fn depth_and_aliases_are_bounded() {
    assert!(parse(&"Set(".repeat(100_000)).unwrap_err().contains("nested over"));
    let mut doubling: Aliases = (0..40).map(|n| (format!("t{n}"), format!("<<$t{0}, $t{0}>>", n + 1))).collect();
    doubling.insert("t40".to_owned(), "Int".to_owned());
    assert!(types::parse("$t0", &doubling).unwrap_err().contains("uses aliases over"));
    assert_eq!(types::parse("$t39 // a pair", &doubling), parse("<<Int, Int>>"));
}

#[test]
fn a_value_takes_the_form_of_its_type() {
    let read = |json: &str| Scanner::over(json.as_bytes()).value().unwrap();
    let mut value = read(r##"{"f": {"1": [2, "a"]}, "g": [true], "v": {"tag": "A", "value": {"#tup": []}}}"##);
    parse("{ f: Int -> <<Int, Str>>, g: Int -> Bool, v: A(Seq(Int)) }").unwrap().give_form_to(&mut value);
    let wanted =
        r##"{"f": {"#map": [[1, {"#tup": [2, "a"]}]]}, "g": {"#map": [[1, true]]}, "v": {"tag": "A", "value": []}}"##;
    assert_eq!(value, read(wanted));
}

fn any_type() -> impl Strategy<Value = Type> {
    let leaves =
        vec![Type::Bool, Type::Int, Type::Str, Type::Uninterpreted("A_1".into()), Type::Variable("a26".into())];
    prop::sample::select(leaves).prop_recursive(4, 20, 3, |inner| {
        let (list, name) = (prop::collection::vec(inner.clone(), 0..3), |all: &[&str]| {
            prop::sample::select(all.iter().map(|each| Name::from(*each)).collect::<Vec<_>>())
        });
        let row = (
            prop::collection::btree_map(name(&["f", "Tag", "g_2"]), inner.clone(), 0..3),
            prop::option::of(name(&["r"])),
        );
        let row = row.prop_map(|(members, rest)| Row::new(members.into_iter().collect(), rest));
        prop_oneof![
            inner.clone().prop_map(|of| Type::Set(of.into())),
            (inner.clone(), inner.clone()).prop_map(|(from, to)| Type::Function(from.into(), to.into())),
            list.clone().prop_map(|items| Type::Tuple(items.into())),
            (list, inner).prop_map(|(parameters, result)| Type::Operator(parameters.into(), result.into())),
            row.clone().prop_map(Type::Record),
            row.clone().prop_map(Type::OldRecord),
            row.prop_map(Type::Variant),
        ]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_printed_type_reads_back(written in any_type()) {
        prop_assert_eq!(parse(&written.to_string()), Ok(written));
    }

    #[test]
    fn a_stray_mark_is_refused(scraps in r"(Set\(|<<|>>|->|=>|Int|[aAé$|:,(){}\[\] ]){0,20}") {
        prop_assert!(parse(&(scraps + "!")).is_err());
    }
}
