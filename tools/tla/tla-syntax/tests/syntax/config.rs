use crate::{NOISE, seeded};
use proptest::prelude::*;
use tla_syntax::config::parse;

fn literal() -> impl Strategy<Value = String> {
    r#"[0-9]{1,4}|TRUE|[a-z][a-z0-9]{0,2}|"[a-zé(*]{0,3}""#.prop_recursive(3, 8, 3, |inner| {
        prop::collection::vec(inner, 0..3).prop_map(|items| format!("{{{}}}", items.join(", ")))
    })
}

/// A cfg in the form that is printed.
fn canonical() -> impl Strategy<Value = String> {
    let constant = prop_oneof![
        (r"[A-Z][a-z]{0,2}(\(1, a\))? = (\[M\] )?", literal())
            .prop_map(|(start, value)| format!("CONSTANT {start}{value}\n")),
        r"CONSTANT ([A-Z][a-z](![A-Z][a-z])?|\\prec|\+\+|<|:>|-) <- (\[M\] )?[A-Z][a-z]\n",
    ];
    let sections = "(INIT [a-z]\nNEXT [a-z]\n)?(INVARIANT [a-z]\n){0,3}(PROPERTY [a-z]\n){0,2}(VIEW [a-z]\n)?(CHECK_DEADLOCK FALSE\n)?";
    (prop::collection::vec(constant, 0..4), sections).prop_map(|(constants, sections)| constants.concat() + &sections)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn layout_and_comments_change_nothing(text in canonical(), gap in r"( |\t|\n|\(\* INIT \*\)|\\\* NEXT\n){0,3}") {
        let spaced = text.replace(' ', &format!(" {gap}")).replace("\nINVARIANT", "\nINVARIANTS");
        prop_assert_eq!(parse(&spaced).unwrap().to_string(), text);
    }

    #[test]
    fn what_is_accepted_is_printed_without_loss(text in NOISE) {
        if let Ok(printed) = parse(&format!("CONSTANT a {text}")).map(|config| config.to_string()) {
            prop_assert_eq!(&parse(&printed).unwrap().to_string(), &printed);
        }
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    let deep = format!("CONSTANT A = {}", "{".repeat(100_000));
    for (text, expected) in [
        ("CONSTANT A = {1, -2}", "1:18: a cfg cannot hold a negative number"),
        ("CONSTANT A = <<1>>", "1:14: a cfg cannot hold a tuple"),
        ("CONSTANT A = [a |-> 1]", "1:14: a cfg cannot hold a record or a function"),
        ("CONSTANT A = 1..3", "1:14: a cfg cannot hold an expression"),
        ("CONSTANT A = 2147483648", "1:14: 2147483648 is too large"),
        ("CONSTANT A =\nINIT I", "2:1: expected a value, and found `INIT`"),
        ("INVARIENT A", "1:1: expected a keyword such as INVARIANT, and found `INVARIENT`. Did you mean INVARIANT?"),
        (
            "CONSTANT A = 1\nINVARIENT B",
            "2:11: expected `=` or `<-` after INVARIENT, and found `B`. Did you mean INVARIANT?",
        ),
        ("INVARIANT A, B", "1:12: expected a name after INVARIANT, and found `,`. Separate names with spaces"),
        ("INVARIANT A ` B", "1:13: expected a name after INVARIANT, and found ```"),
        ("INIT A\nINIT B", "2:1: INIT may appear only once"),
        ("NEXT", "1:5: expected a name after NEXT, and found the end of the file"),
        ("CHECK_DEADLOCK false", "1:16: expected TRUE or FALSE"),
        (&deep, "1:114: sets nest more than 100 deep"),
    ] {
        let error = parse(text).unwrap_err().in_file("M.cfg").to_string();
        assert!(error.starts_with(&format!("M.cfg:{expected}")), "{error}");
    }
}
