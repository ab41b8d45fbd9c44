use crate::{NOISE, seeded};
use model_values::value::Value::{self, *};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use tla_syntax::printed;

fn value() -> impl Strategy<Value = Value> {
    let atom = prop_oneof![
        any::<bool>().prop_map(Bool),
        any::<i32>().prop_map(|number| Int(number.into())),
        r#"(/\\ | = |>>|[a-zé"\\\n\t]){0,5}"#.prop_map(Str),
        "[a-m][a-z0-9_]{0,2}".prop_map(Model),
    ];
    atom.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Seq),
            vec(inner.clone(), 0..4).prop_map(Set),
            btree_map("[a-z]{1,3}", inner.clone(), 1..4).prop_map(|fields| Record(fields.into_iter().collect())),
            btree_map(inner.clone(), inner, 1..4).prop_map(|pairs| Map(pairs.into_iter().collect())),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_printed_state_reads_back(x in value(), y in value()) {
        let text = format!("/\\ y = {y}\n/\\ x = {x}\n").replace(", ", ",\n     ");
        prop_assert_eq!(printed::state(&text), [("x".to_owned(), x.normalized()), ("y".to_owned(), y.normalized())]);
    }

    #[test]
    fn no_text_panics(text in NOISE) {
        prop_assert_eq!(printed::state(&format!("x = <<{text}")).len(), 1);
    }
}

fn read(text: &str) -> Value {
    printed::state(&format!("x = {text}")).remove(0).1
}

#[test]
fn intervals_are_sets_until_they_are_huge() {
    assert_eq!(read("<<-1..1, 2..1>>"), Seq(vec![Set(vec![Int(-1), Int(0), Int(1)]), Set(vec![])]));
    assert_eq!(read("0..2147483647"), Unserializable("0..2147483647".into()));
}

#[test]
fn what_cannot_be_read_is_kept_as_text() {
    assert_eq!(read("SUBSET Nat"), Unserializable("SUBSET Nat".into()));
    assert!(matches!(read(&"{".repeat(100_000)), Unserializable(_)));
}

#[test]
fn a_variable_without_a_value_is_left_out() {
    assert_eq!(printed::state("/\\ x = 1\n/\\ y = null"), [("x".to_owned(), Int(1))]);
}
