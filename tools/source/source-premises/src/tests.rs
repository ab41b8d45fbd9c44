//! The cases of e2e/premises in the languages that need no .NET. e2e/tests/premise_cases.py gives their form.

use super::*;
use link_table::annotation::Selector;
use link_table::{Endpoint, EndpointKind};
use source_index::{SourceSet, Sources};

/// The verdict, and what the findings say.
fn judge(path: &str, code: &str, premise: &str) -> (&'static str, String) {
    let mut written: Map<_, _> = serde_json::from_str(premise).unwrap();
    written.insert("id".to_owned(), json!("p"));
    written.entry("binding").or_insert(json!("p::a"));
    let language = Language::of_path(path).unwrap();
    let file = source_syntax::Indexer::default().index(language, path, code.to_owned()).unwrap();
    let (texts, sets) = (Texts::from([(path.to_owned(), file.text.clone())]), [SourceSet::new(vec![file], Vec::new())]);
    let symbol = if written["kind"] == "guarded-field" { "free" } else { "run" }.to_owned();
    let selection = Sources::new(&sets).select(&Selector { symbol, ..Selector::default() }).ok().expect(code);
    let (source, location) = (Some(selection.describe()), selection.syntax.location());
    let (name, parameters, sha256, reason, selector, captures) = Default::default();
    let endpoint = Endpoint {
        name,
        kind: EndpointKind::Operator,
        arity: 0,
        parameters,
        location: location.clone(),
        last_line: 1,
        sha256,
    };
    let links = [Link { id: "p::a".to_owned(), reason, location, endpoint, selector, source, captures }];
    let task = match Task::new(&written, "//:links", &links) {
        Ok(task) => task,
        Err(cause) => return (judgement::verdict(Status::Unknown), cause),
    };
    let files = [SourceDigest { path: path.to_owned(), language, sha256: String::new() }];
    let findings = task.findings(lower(&[], &[&task], &files, &texts).unwrap().remove("p").unwrap());
    let steps = findings.iter().flat_map(|each| &each.path).map(|(_, what)| &**what);
    let reasons = Vec::from_iter(findings.iter().map(|each| &*each.message).chain(steps));
    (judgement::verdict(status(&findings)), reasons.join(" "))
}

fn check(path: &str, cases: &str) {
    let (shared, groups) = cases.split_once("## ").unwrap();
    for group in groups.split("\n## ") {
        let mut lines = group.lines().filter(|line| !line.is_empty());
        let (premise, template) = (lines.next().unwrap(), lines.next().unwrap());
        for line in lines {
            let (expected, code) = line.split_once(": ").unwrap();
            let (verdict, message) = expected.split_once(' ').unwrap_or((expected, ""));
            let (body, members) = code.split_once(" @@ ").unwrap_or((code, ""));
            let code = format!("{shared}\n{}", template.replace("BODY", body).replace("MEMBERS", members));
            let (found, reasons) = judge(path, &code, premise);
            assert!(found == verdict && reasons.contains(message), "{line}\nis {found}: {reasons}");
        }
    }
}

#[test]
fn go() {
    check("a.go", include_str!("../../../../e2e/premises/go.cases"));
}

#[test]
fn java() {
    check("a.java", include_str!("../../../../e2e/premises/java.cases"));
}

#[test]
fn rust() {
    check("a.rs", include_str!("../../../../e2e/premises/rust.cases"));
}
