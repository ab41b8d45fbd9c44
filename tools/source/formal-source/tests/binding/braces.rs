//! Models in Dafny and P, on outlines written here. e2e/tests/test_dafny_and_p_bindings.py has the real parsers.

use crate::{Files, index};
use link_resolver::model::{Model, ModelFile, ModelLanguage};
use link_resolver::request::Settings;
use link_resolver::{Binding, braces};
use link_table::{LinkTable, Verdict};
use serde_json::{Value, json};
use source_index::Sources;

const CODE: Files<'_> =
    &[("pool.rs", "struct Pool { free: u32 }\nimpl Pool { fn take(&mut self) { self.free -= 1; } }")];
const FREE: &str = r#"/* @link {"bind":[{"id":"pool::free","source":{"symbol":"Pool::free"}}]} */"#;
const TAKE: &str = r#"// @link {"bind":[{"id":"pool::take","source":{"symbol":"take","tokens":"self.free -= 1;"}}]}"#;

/// Each line that starts with `var` or `method` declares the names up to its `:` or `(`.
fn declarations(text: &str) -> Vec<Value> {
    let mut found = Vec::new();
    for (code, line) in text.lines().zip(1..) {
        let Some((word @ ("var" | "method"), rest)) = code.split_once(' ') else { continue };
        found.extend(rest.split([':', '(']).next().unwrap().split(',').map(|name| {
            let (name, kind) = (format!("Pool.{}", name.trim()), if word == "var" { "field" } else { word });
            let last = code.encode_utf16().count();
            json!({"name": name, "kind": kind, "arity": 0, "line": line, "column": 1, "last_line": line, "last_column": last})
        }));
    }
    found
}

fn read(outlined: Files<'_>, files: Files<'_>) -> anyhow::Result<Model> {
    let listed = outlined.iter().map(|(path, text)| json!({"path": path, "declarations": declarations(text)}));
    let outline = serde_json::from_value(json!({"schema_version": 1, "files": Vec::from_iter(listed)}))?;
    let files = files.iter().map(|(path, text)| ModelFile { path: (*path).to_owned(), text: (*text).to_owned() });
    braces::read(ModelLanguage::Dafny, &[outline], files.collect())
}

fn resolve(files: Files<'_>) -> LinkTable {
    let (model, sets) = (read(files, files).unwrap(), index(CODE));
    Binding::resolve(&Settings::default(), &model, &Sources::new(&sets), &[]).tables().0
}

#[test]
fn a_step_in_one_file_covers_a_field_in_another() {
    let (field, step) = (format!("{FREE}\nvar free: int;"), format!("\n{TAKE}\n/* why */\nmethod Take() {{}}"));
    let table = resolve(&[("a.dfy", &field), ("b.dfy", &step)]);
    assert_eq!((table.verdict, &table.remarks[..]), (Verdict::Passed, &[][..]));
    let places: Vec<_> = table.links.iter().map(|link| link.endpoint.location.to_string()).collect();
    assert_eq!(places, ["a.dfy:2:1", "b.dfy:4:1"]);
    let alone = resolve(&[("a.dfy", &field), ("b.dfy", "")]);
    assert_eq!(alone.summary, "a.dfy (with 1 other file) does not fit its code: 1 unbound write.");
}

#[test]
fn a_misplaced_or_unfit_comment_is_named() {
    let captured = FREE.replace("]}", r#"],"capture":[{"binding":"pool::free"}]}"#);
    for (text, verdict, cause) in [
        (format!("{FREE}\nghost\nvar free: int;"), Verdict::Incomplete, "before any modifier"),
        (format!("var free: int;\n{FREE}"), Verdict::Incomplete, "must come right before"),
        (format!("{FREE}\nvar free, used: int;"), Verdict::Incomplete, "declare it alone"),
        (format!("/* {FREE} */\nvar free: int;"), Verdict::Incomplete, "has no link"),
        (format!("{captured}\nvar free: int;"), Verdict::Rejected, "Dafny and P take none"),
    ] {
        let table = resolve(&[("a.dfy", &text)]);
        assert_eq!(table.verdict, verdict, "{text}");
        assert!(table.errors()[0].message.contains(cause), "{text}: {:?}", table.errors());
    }
}

#[test]
fn only_its_tokens_change_an_endpoints_digest() {
    let digest = |text| read(&[("a.dfy", text)], &[("a.dfy", text)]).unwrap().endpoints[0].sha256.clone();
    let plain = digest(r#"method M() { print "é a", x-1; }"#);
    assert_eq!(plain, digest("\nmethod M( ){print /* 😀 */ \"é a\" ,x - 1;}\nvar y: int;"));
    assert_ne!(plain, digest(r#"method M() { print "é  a", x-1; }"#));
    assert_ne!(plain, digest(r#"method M() { print "é a", x-2; }"#));
}

#[test]
fn an_outline_of_other_text_is_refused() {
    let error = |path, text| read(&[("a.dfy", "\nvar x: int;")], &[(path, text)]).unwrap_err().to_string();
    assert!(error("a.dfy", "var x: int;\n").contains("a.dfy:2:1: Pool.x is not where"));
    assert!(error("b.dfy", "").contains("no library lists what b.dfy declares"));
}

#[test]
fn an_endpoint_may_be_named_without_its_owner() {
    let files = [("a.dfy", "var A.x: int;\nvar B.x: int;\nmethod Take() {}")];
    let model = read(&files, &files).unwrap();
    assert_eq!(model.endpoint("Take").unwrap().name, "Pool.Take");
    assert_eq!(model.endpoint("B.x").unwrap().location.line, 2);
    assert!(model.endpoint("x").unwrap_err().contains("several endpoints: Pool.A.x at a.dfy:1:1, Pool.B.x"));
    assert!(model.endpoint("ake").unwrap_err().contains("Did you mean Take?"));
}
