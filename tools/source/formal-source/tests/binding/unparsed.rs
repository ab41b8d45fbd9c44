//! C++ of which only some parts parse.

use crate::{Files, Fixture, bind, index};
use link_table::Verdict;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use source_index::select::Failure;
use source_index::{Sources, tokens};

/// The name and lines of what is selected, or why nothing is.
fn select(files: Files<'_>, selector: Value) -> String {
    let sets = index(files);
    assert_eq!(sets[0].errors, []);
    match Sources::new(&sets).select(&serde_json::from_value(selector).unwrap()) {
        Ok(found) => format!("{} {:?}", found.symbol.qualified_name(), found.syntax.lines()),
        Err(Failure::Unparsed(part)) => format!("unparsed {}", part.cause.location.as_ref().unwrap().line),
        Err(Failure::NoSymbol) => "none".to_owned(),
        Err(_) => "other".to_owned(),
    }
}

fn symbol(code: &str, name: &str) -> String {
    select(&[("a.cc", code)], json!({"symbol": name}))
}

/// Of the file, and of a symbol in it.
fn digests(code: &str, name: &str) -> [String; 2] {
    let sets = index(&[("a.cc", code)]);
    let found = Sources::new(&sets).select(&serde_json::from_value(json!({"symbol": name})).unwrap()).ok().unwrap();
    [sets[0].files[0].sha256.clone(), tokens::digest(found.syntax)]
}

const POOL: &str = "namespace app {
class Pool {
 public:
  void take() { free -= 1; }
  void take(int n) { wait(n SECONDS); }
  void audit() { size(); wait(2 SECONDS); }
  int size() { return 2; }
 private:
  int spare LOCKED(mutex) ALIGNED;
  int free;
};
}
";

#[test]
fn a_macro_in_one_function_leaves_the_others_linkable() {
    assert_eq!(symbol(POOL, "size"), "app::Pool::size (7, 7)");
    assert_eq!(symbol(POOL, "take()"), "app::Pool::take (4, 4)");
    assert_eq!(symbol(POOL, "::app::Pool::free"), "app::Pool::free (10, 10)");
    assert_eq!(symbol(POOL, "Pool"), "app::Pool (2, 11)");
    assert_eq!(symbol(POOL, "gone"), "none");
}

#[test]
fn nothing_in_an_unparsed_part_is_selected() {
    assert_eq!(symbol(POOL, "audit"), "unparsed 6");
    assert_eq!(symbol(POOL, "take(int)"), "unparsed 5");
    assert_eq!(symbol(POOL, "Pool::spare"), "unparsed 9");
    assert_eq!(select(&[("a.cc", POOL)], json!({"symbol": "audit", "tokens": "size();"})), "unparsed 6");
    assert_eq!(select(&[("a.cc", POOL)], json!({"symbol": "Pool", "tokens": "free -= 1;"})), "unparsed 5");
}

#[test]
fn a_twin_in_an_unparsed_part_is_not_passed_over() {
    assert_eq!(symbol(POOL, "take"), "other");
    for twin in [
        "void take(long n) A(b) C D { }",
        "DECLARE(void, take, (long n) const &&, 1 2);",
        "class ALIGN(8) Other final : Base { void take() {} };",
        "class EXPORTED Other { public: void take() { 1 2; } };",
        "suite(Other) { void take() { 1 2; } }",
        "SUITE(Other) { void take() { 1 2; } }",
        "void f() { struct Local { void take() {} }; 1 2; }",
        "struct Other { void take() {} } 1 2;",
    ] {
        assert_eq!(symbol(&format!("void take() {{}}\n{twin}\n"), "take"), "unparsed 2", "{twin}");
    }
    let branches = "void take() {}\n#if A\nvoid take(int n) {\n#else\nvoid other(int n) {\n#endif\n}\nint last;\n";
    assert!(symbol(branches, "take").starts_with("unparsed"));
    assert_eq!(symbol(branches, "last"), "last (8, 8)");
    assert_eq!(symbol("struct P { P() {}\nbool operator==(P) A(b) 1 {} };", "operator=="), "unparsed 2");
}

#[test]
fn a_longer_name_or_a_file_rules_out_an_unparsed_twin() {
    let files =
        [("a.cc", "struct A { void take(); };\nstruct B { void take(); };"), ("b.cc", "void B::take() X(y) 1 {}")];
    assert_eq!(select(&files, json!({"symbol": "A::take"})), "A::take (1, 1)");
    assert_eq!(select(&files, json!({"symbol": "B::take"})), "unparsed 1");
    assert_eq!(select(&files, json!({"symbol": "B::take", "file": "a.cc"})), "B::take (2, 2)");
}

#[test]
fn a_file_is_refused_if_extents_or_names_are_in_doubt() {
    for code in [
        "void f() { 1 2;\nvoid g() {}",
        "void f() { 1 2; } }\nvoid g() {}",
        "#if A\nnamespace a {\n#endif\nvoid f() { 1 2; }\n#if A\n}\n#endif\n",
        "#if A\nnamespace a {\n#else\nnamespace b {\n#endif\nvoid f() { 1 2; }\n#endif\n}",
        "BEGIN_NAMESPACE(a) class A {};\nvoid f() {}\nEND_NAMESPACE(a) class B {};",
        "ENTER(a) class A {};\nvoid f() {}\nLEAVE",
        "void f() { 1 2; ta\\\nke(); }",
        "void f() { 1 2; } /* open",
    ] {
        let [set] = index(&[("a.cc", code)]);
        assert!(set.files.is_empty() && set.errors[0].to_string().contains("syntax error in C++"), "{code}");
    }
}

#[test]
fn a_namespace_that_depends_on_a_condition_names_nothing() {
    assert!(
        symbol("#if A\nnamespace a {\n#else\nnamespace b {\n#endif\nvoid f() {}\n}\n", "f").starts_with("unparsed")
    );
}

#[test]
fn format_macros_and_empty_default_arguments_are_read() {
    let code = "void show(List all = {}) {\n  print(\"%\" PRIu64 \" of %\" PRIu64, a, b);\n}\n";
    let step = |tokens| select(&[("a.cc", code)], json!({"symbol": "show(List)", "tokens": tokens}));
    assert_eq!(step("print(\"%\" PRIu64 \" of %\" PRIu64, a, b);"), "show (2, 2)");
    assert_eq!(step("print(\"%\" PRIu32 \" of %\" PRIu64, a, b);"), "other");
    for (old, new) in [("PRIu64", "PRIx64"), ("{}", "00")] {
        assert_ne!(digests(code, "show")[1], digests(&code.replace(old, new), "show")[1]);
    }
}

#[test]
fn digests_cover_the_unparsed_parts() {
    let ([file, class], [_, size]) = (digests(POOL, "Pool"), digests(POOL, "size"));
    let moved = POOL.replace(" private:\n", "").replace("  int free", " private:\n  int free");
    for changed in [POOL.replace("2 SECONDS", "3 SECONDS"), POOL.replace("ALIGNED", "PACKED"), moved] {
        let [new_file, new_class] = digests(&changed, "Pool");
        assert!(file != new_file && class != new_class, "{changed}");
        assert_eq!(digests(&changed, "size")[1], size);
    }
    let of_file = |code| index(&[("a.cc", code)])[0].files[0].sha256.clone();
    assert_ne!(of_file("int a 1 2;"), of_file("int a 1 3;"));
    assert_ne!(of_file("int b;\nint a 1 2;"), of_file("int b;\nint a 1 3;"));
}

fn pool_binding() -> Fixture {
    let take = bind("m::take", json!({"symbol": "take()", "tokens": "free -= 1;"}));
    Fixture::new(&[("free", bind("m::free", json!({"symbol": "Pool::free"}))), ("Take", take)])
}

#[test]
fn a_link_into_an_unparsed_part_is_incomplete_and_says_why() {
    let linking = |name| Fixture::new(&[("A", bind("m::a", json!({"symbol": name})))]);
    assert_eq!(linking("size").result(&[("a.cc", POOL)]).verdict, Verdict::Passed);
    assert_eq!(linking("gone").result(&[("a.cc", POOL)]).verdict, Verdict::Rejected);
    let table = linking("audit").resolve(&[("a.cc", POOL)]);
    assert!(table.verdict == Verdict::Incomplete && table.links[0].source.is_none());
    let message = &table.errors()[0].message;
    assert!(message.starts_with("m::a: `audit` holds code that did not parse.\na.cc:6:"), "{message}");
    assert!(message.contains("syntax error in C++"), "{message}");
}

#[test]
fn unparsed_code_cannot_hide_a_write() {
    let mut fixture = pool_binding();
    let result = fixture.result(&[("a.cc", POOL)]);
    assert!(result.raises("unparsed_code") && result.verdict == Verdict::Incomplete);
    fixture.settings.accept.insert("unparsed_code".into());
    assert_eq!(fixture.result(&[("a.cc", POOL)]).verdict, Verdict::Passed);

    let table = fixture.resolve(&[("a.cc", &POOL.replace("size();", "free = 0;"))]);
    assert_eq!(table.verdict, Verdict::Incomplete);
    assert!(table.errors()[0].message.contains("names free, and may write it.\na.cc:6:"), "{:?}", table.errors());
    let unbound = POOL.replace("return 2;", "return free++;");
    assert_eq!(fixture.problems(&[("a.cc", &unbound)]), ["unbound_write m::free"]);
    assert_eq!(fixture.result(&[("a.cc", &unbound)]).verdict, Verdict::Rejected);
}

#[test]
fn an_omission_with_an_unparsed_twin_is_incomplete() {
    let mut fixture = Fixture::new(&[("A", bind("m::a", json!({"symbol": "run"})))]);
    fixture.settings.omissions.insert("log".into(), "It only prints.".into());
    let code = "void log() {}\nvoid run() { log(); }\n";
    assert_eq!(fixture.problems(&[("a.cc", code)]), [""; 0]);
    assert_eq!(fixture.problems(&[("a.cc", &format!("{code}void log(int) A(b) 1 {{}}"))]), ["input log"]);
}

#[test]
fn no_repair_is_certain_beside_unparsed_code() {
    let fixture = Fixture::new(&[("A", bind("m::a", json!({"symbol": "take", "tokens": "used += 1;"})))]);
    let is_certain = |code| fixture.with(&[("a.cc", code)], |it| link_resolver::repair::advise(it, 1)[0].1.is_certain);
    assert!(is_certain("void taken() { used += 1; }"));
    assert!(!is_certain("void taken() { used += 1; }\nvoid takes() { used += 1; 1 2; }"));
}

/// Functions named `@`, each on one line.
const SOUND: [&str; 5] = [
    "void @() { g(\"}\", '{', 1'000); }",
    "int @(int n) { /* } */ return n; } // {",
    "template <class T> T @(T t) { return [&] { return t; }(); }",
    "auto @() { return R\"x(} )\" {)x\"; }",
    "void @() try { g(); } catch (...) { }",
];
const BROKEN: [&str; 5] = [
    "void @() { g(4 SECONDS, \"}\"); }",
    "void @() NEEDS(a) 1 { if (b) { g(); } }",
    "DEFINE(int, @, 1 2);",
    "struct ALIGN(8) Inner final : Base { void @() {} };",
    "void @() { EACH(int a in b) { case } else }",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_function_is_selected_just_if_it_parses_and_has_no_twin(
        functions in prop::collection::vec((0..10_usize, 0..6_usize), 1..7),
        (opening, closing, prefix) in prop::sample::select(vec![
            ("", "", ""),
            ("namespace a { namespace b {", "} }", "a::b::"),
            ("namespace a { class C : public D { public:", "}; }", "a::C::"),
            ("#ifndef GUARD", "#endif", ""),
        ]),
    ) {
        let line = |(form, name): &(usize, usize)| [SOUND, BROKEN].concat()[*form].replace('@', &format!("f{name}")) + "\n";
        let code = format!("{opening}\n{}{closing}\n", String::from_iter(functions.iter().map(line)));
        for (at, (form, name)) in functions.iter().enumerate() {
            let found = symbol(&code, &format!("f{name}"));
            if functions.iter().filter(|each| each.1 == *name).count() > 1 {
                prop_assert!(found == "other" || found.starts_with("unparsed"), "{found} in {code}");
            } else if *form < SOUND.len() {
                prop_assert_eq!(found, format!("{prefix}f{name} {:?}", (at + 2, at + 2)), "{}", code);
            } else {
                prop_assert_eq!(found, format!("unparsed {}", at + 2), "{}", code);
            }
        }
    }

    #[test]
    fn any_text_is_refused_or_has_each_word_in_its_digest(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "w ", "é ", ";", "{ w }", "(w)", "1 ", "\"", "class C { w 1; };", "namespace { w; }", "\n#if A\n", "\n#endif\n",
        ]), 0..10),
    ) {
        let code = pieces.concat();
        let digest = |code: &str| index(&[("a.cc", code)])[0].files.first().map(|file| file.sha256.clone());
        for (at, _) in code.match_indices('w').filter(|_| digest(&code).is_some()) {
            prop_assert_ne!(digest(&code), digest(&format!("{}v{}", &code[..at], &code[at + 1..])), "{}", code);
        }
    }
}
