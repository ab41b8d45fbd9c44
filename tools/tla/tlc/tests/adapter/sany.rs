use crate::{VERSIONS, recorded};
use tlc::sany::read_output;

#[test]
fn each_error_is_found_once_at_its_place() {
    for version in VERSIONS {
        let parsed = read_output(&recorded(&format!("{version}/sany.log")), &["Syntax", "Names", "Mixed"]);
        let spans = parsed.errors.iter().map(|error| error.span.as_ref().unwrap());
        let places: Vec<_> = spans.map(|span| (&*span.module, span.line, span.column)).collect();
        assert_eq!(places, [("Syntax", 2, 8), ("Names", 2, 6), ("Names", 3, 8), ("Mixed", 2, 11)], "{version}");
        assert_eq!(parsed.errors.iter().filter_map(|error| error.unknown_symbol()).collect::<Vec<_>>(), ["b", "+"]);
    }
}

#[test]
fn a_module_that_is_not_confirmed_is_an_error() {
    let confirmed = r#"@!@!@FORMAL {"event":"parsed","module":"A"}"#;
    assert!(read_output(confirmed, &["A"]).errors.is_empty());
    for output in ["", "Semantic processing of module B", confirmed] {
        assert!(read_output(output, &["A", "B"]).errors[0].message.starts_with("SANY did not parse"));
    }
}

#[test]
fn a_remark_on_a_module_that_parsed_is_a_warning() {
    let output = "Linting of module A\nline 3, col 9 to line 3, col 9 of module A\n\nThe field name is odd.\n\n\
                  @!@!@FORMAL {\"event\":\"parsed\",\"module\":\"A\"}";
    let parsed = read_output(output, &["A"]);
    assert_eq!((parsed.errors.len(), &*parsed.warnings[0].message), (0, "The field name is odd."));
}
