use crate::{add, library};
use diagnostics::Location;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn unit_of_first(files: &[(&str, &str)]) -> Vec<String> {
    library(files).unwrap().unit(files[0].0).files.into_keys().collect()
}

#[test]
fn a_unit_holds_what_its_file_includes_and_no_more() {
    let files = [
        ("p/a.dfy", "include \"../q/./b.dfy\" // include \"d.dfy\""),
        ("bazel-bin/q/b.dfy", "include @\"c.dfy\""),
        ("q/c.dfy", "include \"b.dfy\""),
        ("p/d.dfy", "include \"a.dfy\""),
    ];
    assert_eq!(unit_of_first(&files), ["p/a.dfy", "q/b.dfy", "q/c.dfy"]);
}

#[test]
fn an_include_that_nothing_would_verify_is_refused() {
    let error = |path: &str| library(&[("p/a.dfy", &format!("\n include \"{path}\"")), ("q/B.dfy", "")]).err().unwrap();
    let undeclared =
        "p/b.dfy is in neither `srcs` nor `deps`, so nothing would verify it. Did you mean \"../q/B.dfy\"?";
    assert_eq!(error("b.dfy"), format!("p/a.dfy:2:10: {undeclared}"));
    assert!(error("/q/B.dfy").ends_with("is absolute or leaves the workspace."));
    assert!(error("../../q/B.dfy").ends_with("is absolute or leaves the workspace."));
    assert!(error("lib.doo").ends_with("p/lib.doo is not a .dfy file, so it cannot be verified."));
}

#[test]
fn an_import_needs_no_include() {
    let others =
        [("b.dfy", "module {:options \"x\"} B { module In {} }"), ("c.dfy", "module A.C {}"), ("d.dfy", "module D {}")];
    let needed = |text| unit_of_first(&[&[("a.dfy", text)], &others[..]].concat()).join(" ");
    assert_eq!(needed("module M { import opened X = B.In }"), "a.dfy b.dfy");
    assert_eq!(needed("module A.M refines D { import C }"), "a.dfy c.dfy d.dfy");
    assert_eq!(needed("import A"), "a.dfy c.dfy");
    assert_eq!(needed("module M { module D {} module N { import D import Std.Math } }"), "a.dfy");
}

#[test]
fn a_place_in_the_code_is_found_in_the_users_file() {
    let sources =
        library(&[("bazel-bin/a.dfy", "// one\n\nimport B\n/* four\n*/ lemma L()"), ("b.dfy", "module B {}")]).unwrap();
    let place = Location::new("a.dfy", 3, 4);
    assert_eq!(sources.locate(&place), Some(Location::new("bazel-bin/a.dfy", 5, 4)));
    assert_eq!(sources.quote(&place), Some("lemma L()"));
}

#[test]
fn a_file_may_be_repeated_but_not_shadowed() {
    let mut sources = library(&[("a.dfy", "")]).unwrap();
    assert_eq!(add(&mut sources, &[("a.dfy", "")]), Ok(()));
    assert!(add(&mut sources, &[("bazel-bin/a.dfy", "")]).unwrap_err().contains("would both be included as a.dfy"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 300, ..Default::default() })]

    #[test]
    fn any_text_gives_a_unit_or_an_error(text in r#"((include|import|opened|module|refines|B|"b.dfy"|@|'"'|""|[{}.=:"]) ?){0,12}"#) {
        match library(&[("a.dfy", &text), ("b.dfy", "module B {}")]) {
            Ok(sources) => prop_assert!(sources.unit("a.dfy").files.contains_key("a.dfy")),
            Err(error) => prop_assert!(error.starts_with("a.dfy:1:"), "{error}"),
        }
    }
}
