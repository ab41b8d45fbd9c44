use crate::index;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use source_index::{SourceSet, tokens};

fn in_function(extension: &str, statement: &str) -> SourceSet {
    let code = match extension {
        "rs" => format!("fn f() {{ {statement}\n}}"),
        "go" => format!("package p\nfunc f() {{ {statement}\n}}"),
        "java" => format!("class A {{ void f() {{ {statement}\n}} }}"),
        "py" => format!("def f():\n  {statement}\n"),
        "ts" => format!("function f() {{ {statement}\n}}"),
        _ => format!("void f() {{ {statement}\n}}"),
    };
    let [set] = index(&[(&format!("a.{extension}"), &code)]);
    assert_eq!(set.errors, [], "{statement}");
    set
}

/// Whether each matches the other as a pattern, and whether their digests agree.
fn likeness(extension: &str, one: &str, other: &str) -> [bool; 3] {
    let sets = [one, other].map(|statement| in_function(extension, statement));
    let matches = |set: &SourceSet, pattern| {
        let statement =
            set.files[0].nodes().find(|each| each.node().is_statement && !each.text().starts_with('{')).unwrap();
        assert!(tokens::matches(statement, &tokens::render(statement)), "{}", tokens::render(statement));
        tokens::matches(statement, pattern)
    };
    [matches(&sets[0], other), matches(&sets[1], one), sets[0].files[0].sha256 == sets[1].files[0].sha256]
}

#[test]
fn what_formatters_do_changes_nothing() {
    let cases = [
        ("rs", "g(a, [b], S { c });", "g(\n a, // why\n [b,],\n S { c, /* c */ },\n);"),
        ("rs", "let (a, b) = (1, 2);", "let (a, b,) = (\n1,\n2,\n);"),
        ("rs", "let v: Vec<Vec<u8>> = m!(a, b);", "let v : Vec < Vec < u8 > > = m!(a, b,);"),
        ("go", "if a { b(); c(1) }", "if a {\n b()\n c(\n1,\n)\n}"),
        ("java", "int[] a = {1, 2};", "int [ ] a = { 1, /** b */ 2, };"),
        ("py", "x = g('a', f'{b+1} c')", "x = (\n  g(\n \"a\",  # why\n f\"{b + 1} c\",\n)\n);"),
        ("py", "return a + b", "return a + \\\n b"),
        ("py", "if a and b: c", "if (\n a\n and b\n):\n    c"),
        ("ts", "this.x = g('a', `${b+1} c`, {d})", "this.x = (g(\n\"a\", `${ b + 1 } c`, { d, },\n));"),
        ("cc", "int* p = &a->b;", "int *p = & a -> b /* c */ ;"),
    ];
    for (extension, one, other) in cases {
        assert_eq!(likeness(extension, one, other), [true; 3], "{one}");
    }
}

#[test]
fn what_changes_the_meaning_is_seen() {
    let cases = [
        ("rs", "x = (a,);", "x = (a);"),
        ("rs", "g(\"a b\");", "g(\"a  b\");"),
        ("rs", "g(\"a // b\");", "g(\"a // c\");"),
        ("rs", "g(r#\"a\"#);", "g(r#\"b\"#);"),
        ("rs", "return x;", "returnx;"),
        ("rs", "x = 1;", "x = 10;"),
        ("rs", "x = a & &b;", "x = a && b;"),
        ("go", "x = \"\"", "x = \" \""),
        ("java", "x = - -y;", "x = --y;"),
        ("java", "g('a');", "g(\"a\");"),
        ("java", "this.x = 1;", "x = 1;"),
        ("py", "x = a[0,]", "x = a[0]"),
        ("py", "x = (a,)", "x = (a)"),
        ("py", "x = (a + b) * c", "x = a + b * c"),
        ("py", "x = f'{a}{b}'", "x = f'{a} {b}'"),
        ("py", "x = f'{a:>2}'", "x = f'{a:>3}'"),
        ("py", "x = \"'\"", "x = '\"'"),
        ("py", "x = a // b", "x = a"),
        ("ts", "x = [a,,]", "x = [a]"),
        ("ts", "x = `a ${b}`", "x = `a${b}`"),
        ("ts", "x = /a b/", "x = /a  b/"),
        ("cc", "x = 0x1;", "x = 1;"),
    ];
    for (extension, one, other) in cases {
        assert_eq!(likeness(extension, one, other), [false; 3], "{one}");
    }
}

#[test]
fn pythons_indentation_is_in_the_digest() {
    let [inside, outside] = ["if a:\n    b\n    c", "if a:\n    b\n  c"].map(|code| in_function("py", code));
    assert_ne!(inside.files[0].sha256, outside.files[0].sha256);
}

const STATEMENT: [&str; 17] =
    ["self", ".", "a", "[", "i", "]", "+=", "g", "(", "\"s t\"", ",", "-", "1", ")", "*", "b", ";"];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_layout_between_tokens_changes_nothing(
        extension in prop::sample::select(vec!["rs", "java", "cc"]),
        gaps in prop::collection::vec(prop::sample::select(vec!["", " ", "\n\t", " /* é; */", " // )\n"]), STATEMENT.len()),
    ) {
        let laid_out: String = gaps.iter().zip(STATEMENT).flat_map(|(gap, token)| [*gap, token]).collect();
        prop_assert_eq!(likeness(extension, &STATEMENT.concat(), &laid_out), [true; 3]);
    }

    #[test]
    fn any_text_is_indexed_or_refused_with_a_position(
        extension in prop::sample::select(vec!["rs", "go", "java", "py", "ts", "cc"]),
        text in r#"(x|é|f"|\$\{|[{}()`"',;=. \n#]|//){0,14}"#,
    ) {
        let [set] = index(&[(&format!("a.{extension}"), &text)]);
        prop_assert_eq!(set.files.len() + set.errors.iter().filter(|error| error.location.is_some()).count(), 1);
    }
}
