//! The test behind `p_check`.

pub mod judge;
pub mod outcome;
pub mod selection;

use crate::bridge::Runtime;
use crate::publish::publish;
use anyhow::{Result, bail};
use p_model::Model;
use serde::{Deserialize, Serialize};
use serde_json::json;
use system::bazel_test::{BazelTest, Shard};
use system::runfiles::Runfiles;
use verdicts::result::CheckResult;

/// How many of a buggy schedule's last events are kept.
pub const EVENTS_KEPT: usize = 500;
/// A prime, so that the shards of targets with nearby seeds draw different schedules.
const SEED_STRIDE: u64 = 1_000_003;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    runtime: Runtime,
    test_cases: Vec<String>,
    search: Search,
    /// Where Bazel leaves this test's results.
    test_logs: String,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Search {
    pub schedules: u64,
    pub seed: u64,
    pub strategy: String,
    pub strategy_bound: u64,
    pub max_steps: u64,
    pub allow_cut_schedules: bool,
}

impl Search {
    pub fn share(&self, shard: Shard) -> Result<Self> {
        if self.schedules < shard.count {
            bail!("there are more shards ({}) than `schedules` ({})", shard.count, self.schedules);
        }
        // P's generator takes 31 bits.
        let seed = (self.seed + shard.index * SEED_STRIDE) % (1 << 31);
        Ok(Self { schedules: shard.share_of(self.schedules), seed, ..self.clone() })
    }
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model = request.runtime.model(&runfiles)?;
    let mut result = CheckResult::new(&request.label, "p_check", &request.expect);
    request.runtime.describe(&runfiles, &model, &mut result)?;
    let steps = explore(request, &model, &test, &runfiles, &mut result);
    publish(&test, result, steps)
}

fn explore(
    request: &Request,
    model: &Model,
    test: &BazelTest,
    runfiles: &Runfiles,
    result: &mut CheckResult,
) -> Result<Option<String>> {
    let shard = test.accept_sharding()?;
    if std::env::args_os().len() > 1 {
        bail!("this test takes no arguments. To replay a schedule, run {}.replay.", request.label);
    }
    let (tests, search) = (selection::select(model, &request.test_cases)?, request.search.share(shard)?);
    let mut task = json!(search);
    (task["tests"], task["outputs"], task["window"]) = (json!(tests), json!(test.outputs), json!(EVENTS_KEPT));
    let transcript = request.runtime.run(runfiles, &test.scratch, test.deadline(), json!({"explore": task}))?;

    let found = judge::judge(model, &tests, &search, &transcript, result);
    let Some(first) = found.first() else { return Ok(None) };
    let mut text = first.tell(&test.outputs, result)?;
    let of_shard =
        if shard.count > 1 { format!("/shard_{}_of_{}", shard.index + 1, shard.count) } else { String::new() };
    text += "\nTo replay:\n";
    for each in &found {
        text += &format!(
            "  bazel run {}.replay -- {}{of_shard}/test.outputs/{}.schedule\n",
            request.label, request.test_logs, each.test
        );
    }
    Ok(Some(text))
}
