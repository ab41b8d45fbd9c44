use fuzz_terms::definitions::Definitions;
use fuzz_terms::form::Form::{self, *};
use fuzz_terms::reference::{Alternatives, Stop, evaluate};
use fuzz_terms::term::Term;
use model_values::value::Value;
use tla_syntax::types::Type;

pub fn of(form: Form, operands: &[Term]) -> Term {
    Term::new(form, &Type::Int, operands.to_vec())
}

pub fn on(form: Form, numbers: &[i64]) -> Term {
    Term::new(form, &Type::Int, numbers.iter().copied().map(Term::integer).collect())
}

fn value(term: &Term) -> Result<String, Stop> {
    evaluate(term, &Definitions::default()).outcome.map(|value| value.to_string())
}

fn name(text: &str) -> Term {
    Term::named(Name, &Type::Int, text, Vec::new())
}

#[test]
fn the_corners_where_checkers_have_erred_have_the_right_values() {
    let (empty, naturals) = (on(EmptySet, &[]), on(Naturals, &[]));
    let functions = of(Functions, &[empty.clone(), empty.clone()]);
    let identity = Term::named(Function, &Type::Int, "x", vec![naturals.clone(), name("x")]);
    let table = [
        (on(Divide, &[-7, 2]), "-4"),
        (on(Divide, &[7, -2]), "-4"),
        (on(Modulo, &[-7, 2]), "1"),
        (on(Exponent, &[2, 40]), "1099511627776"),
        (of(IsFiniteSet, &[of(Union, &[empty, naturals.clone()])]), "FALSE"),
        (functions, "{<<>>}"),
        (of(Apply, &[identity.clone(), Term::integer(5)]), "5"),
        (of(In, &[Term::integer(-1), of(Domain, &[identity])]), "FALSE"),
        (of(Or, &[Term::boolean(true), on(Divide, &[1, 0])]), "TRUE"),
    ];
    for (term, expected) in table {
        assert_eq!(value(&term).as_deref(), Ok(expected), "{term}");
    }
    assert_eq!(value(&of(Cardinality, &[naturals])), Err(Stop::Infinite));
    assert_eq!(value(&of(PowerSet, &[on(Interval, &[1, 30])])), Err(Stop::TooLarge));
}

#[test]
fn partial_operators_are_undefined_outside_their_domains() {
    let pair = on(Sequence, &[4, 5]);
    // Untyped, as a library's definitions are.
    let undefined_at_one = Term::named(Function, &Type::Unknown, "x", vec![on(Interval, &[1, 1]), on(Divide, &[1, 0])]);
    let terms = [
        of(Domain, &[undefined_at_one]),
        on(Divide, &[1, 0]),
        on(Modulo, &[1, -2]),
        on(Exponent, &[0, 0]),
        of(Head, &[on(EmptySequence, &[])]),
        of(Apply, &[pair.clone(), Term::integer(3)]),
        of(Subsequence, &[pair, Term::integer(0), Term::integer(1)]),
        of(Case, &[Term::boolean(false), Term::integer(1)]),
    ];
    for term in terms {
        assert!(matches!(value(&term), Err(Stop::Undefined(_))), "{term}");
    }
}

#[test]
fn the_alternatives_are_all_that_the_language_allows() {
    let all = |term: &Term| {
        let found = Alternatives::of(term, &Definitions::default());
        assert!(found.are_all());
        Value::Set(found.values.into_iter().collect()).to_string()
    };
    let any = Term::named(Choose, &Type::Int, "x", vec![on(EnumSet, &[1, 2, 3]), Term::boolean(true)]);
    assert_eq!(all(&any), "{1, 2, 3}");
    assert_eq!(all(&of(Minus, &[any.clone(), any])), "{0}");
    let fold = |form, items| {
        let lambda = Term { names: vec!["a".into(), "b".into()], ..of(Lambda, &[of(form, &[name("b"), name("a")])]) };
        of(FoldSet, &[lambda, Term::integer(0), items])
    };
    assert_eq!(all(&fold(Minus, on(EnumSet, &[1, 5]))), "{-4, 4}");
    // Too many orders to try, and every sample agrees.
    assert_eq!(all(&fold(Plus, on(Interval, &[1, 12]))), "{78}");
    assert!(!Alternatives::of(&fold(Minus, on(Interval, &[1, 12])), &Definitions::default()).are_all());
}
