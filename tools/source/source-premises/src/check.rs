//! The test of `source_premise_check`. The build has judged each premise, and this asserts the outcome.

use anyhow::{Result, ensure};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use harness::report;
use serde::{Deserialize, Serialize};
use serde_json::json;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Property, PropertyResult, Status, Tool, Verdict};

const SCHEMA_VERSION: u32 = 1;

/// `<name>.judgement.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Judgement {
    schema_version: u32,
    /// Why no premise could be judged.
    pub errors: Vec<Diagnostic>,
    pub premises: Vec<Judged>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Judged {
    pub id: String,
    pub kind: String,
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
}

impl Judgement {
    pub fn new() -> Self {
        Self { schema_version: SCHEMA_VERSION, errors: Vec::new(), premises: Vec::new() }
    }

    fn conclude(&self, result: &mut CheckResult) {
        result.diagnostics.clone_from(&self.errors);
        for each in &self.premises {
            let status = match each.verdict {
                Verdict::Passed => Status::Holds,
                Verdict::Rejected => Status::Violated,
                Verdict::Incomplete => Status::Unknown,
            };
            result.properties.push(PropertyResult { property: Property::named("premise", &each.id), status });
            result.diagnostics.extend(each.diagnostics.iter().cloned());
        }
        result.sections.insert("premises", json!(self.premises));
        let with = |verdict| self.premises.iter().filter(move |each| each.verdict == verdict).map(|each| &*each.id);
        let [undecided, violated] = [Verdict::Incomplete, Verdict::Rejected].map(|each| Vec::from_iter(with(each)));
        let all = counted(self.premises.len() as u64, "premise");
        if self.premises.is_empty() {
            result.conclude(Verdict::Incomplete, "No premise was checked.");
        } else if !undecided.is_empty() {
            result.conclude(Verdict::Incomplete, format!("Of {all}, no rule decides: {}.", undecided.join(", ")));
        } else if !violated.is_empty() {
            result.violations = violated.iter().map(|id| Property::named("premise", id)).collect();
            result.conclude(Verdict::Rejected, format!("Of {all}, the code violates: {}.", violated.join(", ")));
        } else {
            result.bounds.insert("scope", json!("source_premises"));
            result.conclude(Verdict::Passed, format!("The bound code keeps {all}, on every path."));
        }
    }
}

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    judgement: String,
}

impl Request {
    pub fn run(&self) -> Result<u8> {
        let test = BazelTest::from_environment()?;
        let judgement: Judgement = files::read_json(&Runfiles::locate()?.path(&self.judgement)?)?;
        ensure!(judgement.schema_version == SCHEMA_VERSION, "{} is from another version", self.judgement);
        let mut result = CheckResult::new(&self.label, "source_premise_check", &self.expect);
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        result.tools.push(Tool { name: "formal-source".to_owned(), version, sha256: None });
        judgement.conclude(&mut result);
        report::publish(&test, &result, None, None)?;
        Ok(result.exit_code())
    }
}
