//! The test of a binding. The build has found the verdict, and this asserts it.

use anyhow::Result;
use harness::report;
use link_table::{LinkKind, LinkTable, Problem, ProblemKind};
use serde::Deserialize;
use serde_json::json;
use system::bazel_test::BazelTest;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Input, Property, PropertyResult, Status, Tool, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    rule: String,
    expect: String,
    links: String,
}

impl Request {
    pub fn run(&self) -> Result<u8> {
        let test = BazelTest::from_environment()?;
        let table = LinkTable::read(&Runfiles::locate()?.path(&self.links)?)?;
        let mut result = CheckResult::new(&self.label, &self.rule, &self.expect);
        describe(&table, &mut result);
        result.conclude(table.verdict, &table.summary);
        report::publish(&test, &result, None, None)?;
        Ok(result.exit_code())
    }
}

fn violation(problem: &Problem) -> Property {
    Property { kind: problem.kind.name().to_owned(), name: problem.id.clone() }
}

fn describe(table: &LinkTable, result: &mut CheckResult) {
    result.diagnostics = [table.errors(), table.remarks.clone()].concat();
    for each in table.problems.iter().filter(|problem| problem.kind != ProblemKind::Input).map(violation) {
        if table.verdict == Verdict::Rejected && !result.violations.contains(&each) {
            result.violations.push(each);
        }
    }
    for link in &table.links {
        let status = match table.problems.iter().any(|problem| problem.id.as_ref() == Some(&link.id)) {
            _ if table.verdict == Verdict::Incomplete => Status::Unknown,
            true => Status::Violated,
            false => Status::Holds,
        };
        result.properties.push(PropertyResult { property: Property::named("link", &link.id), status });
    }
    if table.verdict != Verdict::Incomplete {
        let of_kind =
            |kind| table.links.iter().filter(|link| link.source.as_ref().is_some_and(|end| end.kind == kind)).count();
        result.metrics.insert("links", json!(table.links.len()));
        result.metrics.insert("states", json!(of_kind(LinkKind::State)));
        result.metrics.insert("steps", json!(of_kind(LinkKind::Step)));
        result.metrics.insert("source_files", json!(table.files.len()));
        result.sections.insert("unbound_actions", json!(table.unbound_actions));
    }
    if table.verdict == Verdict::Passed {
        result.bounds.insert("scope", json!("structural_links"));
    }
    result.inputs =
        table.files.iter().map(|file| Input { path: file.path.clone(), sha256: file.sha256.clone() }).collect();
    result.tools.push(Tool {
        name: "formal-source".to_owned(),
        version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        sha256: None,
    });
}
