//! Instruments the statement between `«` and `»`. The field `free` is bound as `t::free`.

use diagnostics::Location;
use link_table::{Endpoint, EndpointKind, Language, Link, LinkKind, SourceEnd};
use serde_json::{Value, json};
use source_index::select::Selection;
use source_index::{SourceFile, SourceSet, Sources};
use source_instrument::{Binding, Options, instrument};

pub fn index(path: &str, text: &str) -> SourceSet {
    let file = source_syntax::Indexer::new(&[]).index(Language::of_path(path).unwrap(), path, text.to_owned());
    SourceSet::new(vec![file.unwrap_or_else(|error| panic!("{error}\n{text}"))], Vec::new())
}

fn link(id: &str, source: SourceEnd, capture: Value) -> Link {
    let location = Location::new("M.tla", 7, 1);
    let endpoint = json!({"name": "A", "kind": EndpointKind::Action, "arity": 0, "location": location, "last_line": 7, "sha256": ""});
    let endpoint: Endpoint = serde_json::from_value(endpoint).unwrap();
    let captures = vec![serde_json::from_value(capture).unwrap()];
    Link { id: id.into(), reason: None, location, endpoint, selector: None, source: Some(source), captures }
}

fn statement(file: &SourceFile, bytes: std::ops::Range<usize>) -> SourceEnd {
    let mut marked = file.nodes().filter(|each| each.bytes() == bytes).filter_map(Selection::of_node);
    marked.find(|each| each.kind == LinkKind::Step).unwrap_or_else(|| panic!("no step in {}", file.text)).describe()
}

/// `capture` is `key=value` pairs, and `guard` is that of the state.
pub fn instrumented(path: &str, marked: &str, guard: &str, capture: &str) -> Result<String, String> {
    let text = marked.replace(['«', '»'], "");
    let sets = [index(path, &text)];
    let bytes = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
    let mut step =
        json!({"binding": "t::step", "point": "commit", "classification": "stutter", "actor": "1", "operation": "0"});
    for (key, value) in capture.split(' ').filter_map(|pair| pair.split_once('=')) {
        step[key] = if matches!(key, "observe" | "arguments") { json!([value]) } else { json!(value) };
    }
    let mut links = vec![link("t::step", statement(&sets[0].files[0], bytes), step)];
    if let Some(field) = Sources::new(&sets).named("free").first() {
        let state =
            json!({"binding": "t::free", "guard": Some(guard).filter(|guard| !guard.is_empty()), "type": "int"});
        links.push(link("t::free", Selection::of_symbol(*field).describe(), state));
    }
    let options = Options { go_importpath: "recorder", csharp: &[] };
    let copies = instrument(
        &[Binding { label: "//:links", id: "ID", links: &links }],
        [(path.to_owned(), text.into_bytes())].into(),
        &options,
    );
    let copy = String::from_utf8(copies.map_err(|error| error.to_string())?.remove(path).unwrap()).unwrap();
    index(path, &copy);
    Ok(copy)
}

/// Each case is the code for `BODY` in `frame`, a capture, and a part of the copy, or else `!` and of the refusal.
pub fn check(path: &str, frame: &str, guard: &str, cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|(body, capture, expected)| {
        let marked = frame.replace("BODY", body);
        let before = &marked[..marked.find('«').unwrap()];
        let position =
            format!("{path}:{}:{}: ", before.split('\n').count(), before.rsplit('\n').next().unwrap().len() + 1);
        let outcome = instrumented(path, &marked, guard, capture);
        let is_right = match (&outcome, expected.strip_prefix('!')) {
            (Ok(copy), None) => copy.contains(expected),
            (Err(error), Some(cause)) => {
                error.starts_with(&position) && error.contains(cause) && error.contains("M.tla:7:1")
            }
            _ => false,
        };
        (!is_right).then(|| format!("{body} with {capture}\n  wanted {expected}\n  got {outcome:?}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn other_languages_and_undecided_steps_are_refused() {
    check("a.cc", "void f() { BODY }", "", &[("«g();»", "", "!C++ cannot be instrumented")]);
    check("a.rs", "fn f() { BODY }", "", &[("«g();»", "classification=unresolved", "!is `unresolved`")]);
}
