//! The parts that need no checker. The messages are ones that the checkers gave.

use crate::checkers::{Answer, Checker};
use crate::judge::{Judgement, against_tlc, judge};
use crate::known::Known;
use crate::library::{Library, Text};
use crate::toml_file::TomlFile;
use fuzz_terms::form::Form;
use fuzz_terms::term::Term;
use model_values::value::Value;
use tla_syntax::types::Type;

pub fn toml(text: &str) -> TomlFile {
    TomlFile { text: text.to_owned(), shown: "f.toml".to_owned() }
}

fn on(form: Form, numbers: &[i64]) -> Term {
    Term::new(form, &Type::Int, numbers.iter().copied().map(Term::integer).collect())
}

fn int(number: i64) -> Answer {
    Answer::Value(Value::Int(number))
}

#[test]
fn wrong_answers_are_told_from_allowed_ones() {
    use {Checker::*, Judgement::*};
    let generator = Library::default().generator(Default::default()).unwrap();
    let (sum, huge, undefined) =
        (on(Form::Plus, &[1, 2]), on(Form::Multiply, &[65536, 65536]), on(Form::Divide, &[1, 0]));
    let any = Term::named(Form::Choose, &Type::Int, "x", vec![on(Form::EnumSet, &[1, 2]), Term::boolean(true)]);
    let unknown = Term::named(Form::Call, &Type::Int, "M!Op", Vec::new());
    let error = |said: &str| Answer::Error(said.to_owned());
    let (overflow, crash) =
        (error("Overflow when computing 65536*65536"), Answer::Crash("NullPointerException".into()));
    let table = [
        (Tlc, &sum, int(3), Agreed),
        (Tlc, &sum, int(4), WrongValue),
        (Tlc, &sum, error("Attempted to compare"), Error),
        (Tlc, &sum, overflow.clone(), Error),
        (Tlc, &sum, crash.clone(), Crash),
        (Tlc, &sum, Answer::TimedOut, TimedOut),
        (Tlc, &huge, overflow, IntegerLimit),
        (Tlc, &huge, int(0), WrongValue),
        (Tlc, &any, int(2), Choice),
        (Tlc, &any, int(3), WrongValue),
        (Tlc, &undefined, int(0), Undefined),
        (Tlc, &undefined, error("The second argument of \\div is 0."), Undefined),
        (Tlc, &undefined, Answer::TimedOut, Undefined),
        (Tlc, &undefined, crash, Crash),
        (Tlc, &unknown, Answer::TimedOut, TimedOut),
        (Tlc, &unknown, int(0), NoSecondOpinion),
        (Apalache, &sum, Answer::Crash("rewriter error: Trying to expand a set of functions.".into()), CheckerLimit),
        (Apalache, &huge, int(1 << 32), Agreed),
        (Apalache, &sum, error("BoundedChecker: Deadlock"), Error),
    ];
    for (checker, term, answer, expected) in table {
        let case = generator.evaluated(term.clone());
        let value = case.evaluation.outcome.as_ref().ok();
        assert_eq!(judge(checker, &case, value, &answer, &generator.definitions), expected, "{term} {answer:?}");
    }
    let case = generator.evaluated(unknown);
    assert_eq!(judge(Tlc, &case, Some(&Value::Int(1)), &int(0), &generator.definitions), WrongValue);
}

#[test]
fn the_engine_may_fail_only_where_some_choice_has_no_value() {
    let generator = Library::default().generator(Default::default()).unwrap();
    for (divisors, expected) in [([-1, 0], Judgement::Undefined), ([-1, 1], Judgement::Error)] {
        let any = Term::named(Form::Choose, &Type::Int, "x", vec![on(Form::EnumSet, &divisors), Term::boolean(true)]);
        let case = generator.evaluated(Term::new(Form::Divide, &Type::Int, vec![Term::integer(0), any]));
        assert_eq!(against_tlc(&case, &int(0), &Answer::Error(String::new()), &generator.definitions), expected);
    }
}

const ENTRY: &str = "version = 1\n[[difference]]\nid = 'd'\ndescription = 'Why.'\n";

#[test]
fn a_known_difference_explains_only_what_it_describes() {
    let text = format!("{ENTRY}checker = 'apalache'\nkind = 'error'\nmessage = 'odd'\nmatch = ['(divide _ -2)']");
    let known = Known::new(false, &[toml(&text)]).unwrap();
    let explains = |checker, kind, divisor, said: &str| {
        known.explaining(checker, kind, &[on(Form::Divide, &[1, divisor])], &Answer::Error(said.to_owned()))
    };
    assert_eq!(explains(Checker::Apalache, Judgement::Error, -2, "very odd"), Some("d"));
    assert_eq!(explains(Checker::Tlc, Judgement::Error, -2, "odd"), None);
    assert_eq!(explains(Checker::Apalache, Judgement::Crash, -2, "odd"), None);
    assert_eq!(explains(Checker::Apalache, Judgement::Error, 2, "odd"), None);
    assert_eq!(explains(Checker::Apalache, Judgement::Error, -2, "even"), None);
    assert!(Known::new(true, &[]).unwrap().0.iter().any(|each| each.id == "apalache-negative-dividend"));
}

#[test]
fn a_faulty_file_of_known_differences_is_refused_at_its_place() {
    let table = [
        (String::new(), "f.toml:1:1: the file must start with `version = 1`"),
        ("version = 2\nnew = 1".to_owned(), "f.toml:1:11: this is version 2"),
        (format!("{ENTRY}match = []"), "f.toml:3:6: the difference `d` needs a pattern"),
        (format!("{ENTRY}match = ['_', '(divde)']"), "f.toml:5:15: in this pattern, `divde` is neither"),
        (format!("{ENTRY}matches = ['_']"), "f.toml:5:1: unknown field `matches`"),
        (
            format!("{ENTRY}match = ['_']\n{}match = ['_']", &ENTRY[12..]),
            "f.toml:7:6: the difference `d` is listed twice",
        ),
    ];
    for (text, start) in table {
        let error = Known::new(false, &[toml(&text)]).err().unwrap().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}

const MODULE: &str = "prose\n---- MODULE M ----\nEXTENDS A, (* B *) Integers, C\n\
    \\* @typeAlias: pair = <<Int,\n\\*   Int>>;\n\\* @type: Int;\nVARIABLE v\nI == INSTANCE A WITH w <- v\n\
    (* é😀 @type: $pair\n * => Bool; *) Op(p) ==\t/\\ [A |-> \"C\"] = p\n\t\t\t/\\ TRUE\n====\n";

#[test]
fn a_module_is_cut_down_and_keeps_its_annotations_and_columns() {
    let text = Text::new(MODULE, "M.tla").unwrap();
    assert_eq!(text.annotation((10, 16)).as_deref(), Some("$pair => Bool"));
    let units = serde_json::json!([
        {"start": [7, 1], "end": [7, 10], "kind": "unneeded", "replacement": ""},
        {"start": [8, 1], "end": [8, 27], "kind": "instance"},
        {"start": [10, 16], "end": [11, 31], "kind": "needed"},
    ]);
    let expected = r#"---- MODULE M ----
EXTENDS A,         Integers, C
I == INSTANCE A
\* @type: $pair => Bool;
               Op(p) == /\ [A |-> "C"] = p
                        /\ TRUE

\* @typeAlias: pair = <<Int, Int>>;
M_TypeAliases == TRUE
====
"#;
    assert_eq!(text.cut(&serde_json::from_value::<Vec<_>>(units).unwrap()), expected);
}

#[test]
fn only_names_of_modules_are_renamed() {
    let renamed = Text::new(MODULE, "M.tla").unwrap().renamed("_X", |name| name != "Integers");
    for part in ["MODULE M_X ----\nEXTENDS A_X, (* B *) Integers, C_X\n", "I == INSTANCE A_X WITH w", "[A |-> \"C\"]"] {
        assert!(renamed.contains(part), "{renamed}");
    }
}

#[test]
fn a_module_declares_what_the_text_of_an_empty_function_uses() {
    let of = |value| Type::Function(Type::Int.into(), value);
    let ty = of(of(Type::Uninterpreted(fuzz_terms::literal::MODEL.into()).into()).into());
    let term = fuzz_terms::literal::smallest(&ty);
    let imports = crate::checkers::modules::Imports::of(&[&term], Checker::Tlc, &Library::default(), &[]).unwrap();
    assert!(term.to_string().contains("m1_OF_MODEL") && imports.header.contains("CONSTANTS m1_OF_MODEL"));
}
