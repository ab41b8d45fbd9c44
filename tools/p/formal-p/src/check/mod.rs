//! The test behind `p_check`.

pub mod judge;
pub mod outcome;
pub mod search;
pub mod selection;

use crate::bridge::Runtime;
use anyhow::{Result, bail};
use harness::{Check, Context, Exhibit};
use search::Search;
use serde::Deserialize;
use serde_json::json;
use verdicts::finding::Finding;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    test_cases: Vec<String>,
    search: Search,
    /// Where Bazel leaves this test's results.
    test_logs: String,
}

impl Check for Request {
    fn run(self, Context { test, runfiles, terms, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let shard = test.accept_sharding()?;
        let model = self.runtime.model(runfiles)?;
        self.runtime.describe(runfiles, &model, finding)?;
        if std::env::args_os().len() > 1 {
            bail!("this test takes no arguments. To replay a schedule, run {}.replay.", terms.label);
        }
        let (tests, search) = (selection::select(&model, &self.test_cases)?, self.search.share(shard)?);
        let mut task = json!(search);
        (task["tests"], task["outputs"]) = (json!(tests.instances), json!(test.outputs));
        (task["window"], task["stops_at_cut"]) =
            (json!(outcome::EVENTS_KEPT), json!(terms.refuses(&judge::cut(&search, 1))));
        let transcript = self.runtime.run(runfiles, &test.scratch, test.deadline(), json!({"explore": task}))?;

        let found = judge::judge(&model, &tests, &search, &transcript, finding);
        let mut exhibit = outcome::exhibit(&found);
        let of_shard =
            if shard.count > 1 { format!("/shard_{}_of_{}", shard.index + 1, shard.count) } else { String::new() };
        if !found.is_empty() {
            let text = exhibit.text.get_or_insert_default();
            *text += "\nTo replay:\n";
            for each in &found {
                *text += &format!(
                    "  bazel run {}.replay -- {}{of_shard}/test.outputs/{}.schedule\n",
                    terms.label, self.test_logs, each.test
                );
            }
        }
        Ok(exhibit)
    }
}
