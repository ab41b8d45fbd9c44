use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read(json: &Value, declared: &Type) -> Result<Datum, String> {
    let model = Model {
        p_version: String::new(),
        sources: Vec::new(),
        tests: Vec::new(),
        machines: Vec::new(),
        events: vec![("ePing".into(), Type::Null)],
        params: Vec::new(),
    };
    model.read(Some(json), declared, "payload")
}

fn text(text: &str) -> Value {
    Value::Str(text.into())
}

fn word(text: &str) -> Value {
    Value::Unserializable(text.into())
}

fn object(fields: &[(&str, Value)]) -> Value {
    Value::Record(fields.iter().map(|(name, value)| (name.to_string(), value.clone())).collect())
}

fn colour() -> Type {
    Type::Enum(vec![("RED".into(), 0), ("BLUE".into(), 5)])
}

#[test]
fn the_type_says_how_to_read_json() {
    let pair = Type::Record(vec![("b".into(), Type::Int), ("a".into(), Type::Machine)]);
    let cases = [
        (
            object(&[("a", text("n1")), ("b", Value::Int(1 << 40)), ("more", word("null"))]),
            pair,
            "(b = 1099511627776, a = n1)",
        ),
        (object(&[("7", text("BLUE"))]), Type::Map(Type::Int.into(), colour().into()), "{7: 5}"),
        (object(&[("7", text("BLUE"))]), Type::Map(Type::String.into(), Type::String.into()), r#"{"7": "BLUE"}"#),
        (Value::Seq(vec![word("1.5e3"), Value::Int(2)]), Type::Set(Type::Float.into()), "{1.5e3, 2}"),
        (Value::Seq(vec![text("ePing"), word("null")]), Type::Tuple(vec![Type::Event, Type::Machine]), "(ePing, null)"),
        (object(&[("a", Value::Seq(vec![word("null"), word("0.5")]))]), Type::Any, "(a = [null, 0.5])"),
    ];
    for (json, declared, expected) in cases {
        assert_eq!(read(&json, &declared).unwrap().to_string(), expected);
    }
}

#[test]
fn what_does_not_fit_is_named_with_its_path() {
    let numbers = Type::Record(vec![("items".into(), Type::Seq(Type::Int.into()))]);
    let items = |item| object(&[("items", Value::Seq(vec![Value::Int(1), item]))]);
    let counts = || Type::Map(Type::Int.into(), Type::Int.into());
    let deep = (0..200).fold(Value::Int(1), |inner, _| Value::Seq(vec![inner]));
    let cases = [
        (items(word("1.0")), numbers.clone(), "`payload.items[1]` is 1.0, but must be an integer"),
        (items(text("1")), numbers.clone(), "`payload.items[1]` is \"1\", but must be an integer"),
        (items(word("null")), numbers.clone(), "`payload.items[1]` is null, but must be an integer"),
        (
            items(Value::BigInt(u64::MAX.into())),
            numbers.clone(),
            "`payload.items[1]` does not fit the 64 bits of P's `int`",
        ),
        (object(&[("item", Value::Int(1))]), numbers, "`payload.items` is missing. Did you mean item?"),
        (Value::Int(1), colour(), "`payload` is 1, but must be one of: RED, BLUE"),
        (word("1e999"), Type::Float, "`payload` is 1e999, but must be a number"),
        (text("ePong"), Type::Event, "must be the name of an event"),
        (object(&[("01", Value::Int(1)), ("1", Value::Int(2))]), counts(), "`payload` has the key 1 twice"),
        (object(&[("x", Value::Int(1))]), counts(), "`payload` has a key that is \"x\", but must be an integer"),
        (Value::Seq(vec![word("null")]), Type::Set(Type::Machine.into()), "which no set of P's can hold"),
        (Value::Seq(vec![]), Type::Tuple(vec![Type::Int]), "is an array of 0, but must be an array of 1"),
        (Value::Int(1), Type::Foreign("tQueue".into()), "has the foreign type tQueue, which no log can give"),
        (deep, Type::Any, "is nested deeper than the limit of 100"),
    ];
    for (json, declared, expected) in cases {
        let error = read(&json, &declared).unwrap_err();
        assert!(error.ends_with(expected), "{error}");
    }
}

fn typed_data() -> impl Strategy<Value = (Type, Datum)> {
    let atom = prop_oneof![
        any::<bool>().prop_map(|flag| (Type::Bool, Datum::Bool(flag))),
        any::<i64>().prop_map(|number| (Type::Int, Datum::Int(number))),
        any::<String>().prop_map(|text| (Type::String, Datum::String(text))),
    ];
    atom.prop_recursive(4, 16, 2, |inner| {
        (0..5, inner.clone(), inner).prop_map(|(shape, (one, first), (other, second))| match shape {
            0 => (Type::Seq(one.into()), Datum::Seq(vec![first.clone(), first])),
            1 => (Type::Set(one.into()), Datum::Set(vec![first])),
            2 => (Type::Map(one.into(), other.into()), Datum::Map(vec![(first, second)])),
            3 => (Type::Tuple(vec![one, other]), Datum::Tuple(vec![first, second])),
            _ => (
                Type::Record(vec![("z".into(), one), ("a".into(), other)]),
                Datum::Record(vec![("z".into(), first), ("a".into(), second)]),
            ),
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_value_comes_back_under_its_own_type_and_panics_under_none((declared, datum) in typed_data(), (other, _) in typed_data()) {
        let json = datum.to_value();
        prop_assert_eq!(read(&json, &declared), Ok(datum.clone()));
        prop_assert_eq!(read(&json, &Type::Any), Ok(datum));
        if let Err(error) = read(&json, &other) {
            prop_assert!(error.starts_with("`payload"));
        }
    }
}
