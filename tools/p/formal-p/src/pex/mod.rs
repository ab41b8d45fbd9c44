//! The test behind `p_check(engine = "pex")`.

pub mod output;

use crate::bridge::own_tool;
use crate::check::outcome::{self, Outcome};
use crate::check::selection;
use anyhow::Result;
use diagnostics::text::counted;
use harness::{Check, Context, Exhibit};
use output::Output;
use p_model::Model;
use serde::Deserialize;
use serde_json::json;
use std::fs;
use system::bazel_test::BazelTest;
use system::files;
use system::jvm::JvmHome;
use system::program;
use system::runfiles::Runfiles;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::Tool;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    test_cases: Vec<String>,
    seed: u64,
    max_steps: u64,
    heap_megabytes: u64,
}

/// Files are named as runfiles.
#[derive(Deserialize)]
struct Runtime {
    java: String,
    jar: String,
    classes: String,
    description: String,
}

impl Check for Request {
    fn run(self, Context { test, runfiles, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let model: Model = files::read_json(&runfiles.path(&self.runtime.description)?)?;
        let sha256 = Some(files::sha256_of_file(&runfiles.path(&self.runtime.jar)?)?);
        finding.tools = vec![Tool { name: "pex".to_owned(), version: None, sha256 }, own_tool()?];
        finding.inputs.clone_from(&model.sources);
        let tests = selection::select(&model, &self.test_cases)?;
        let names = || tests.instances.iter();
        let outputs = names().map(|name| search(&self, name, test, runfiles)).collect::<Result<Vec<_>>>()?;
        let outcomes: Vec<Outcome> = names().zip(&outputs).map(|(name, output)| output.outcome(&model, name)).collect();
        let states: Option<u64> = outputs.iter().map(Output::distinct_states).sum();
        finding.bounds.insert("engine", json!("pex"));
        finding.metrics.extend(states.map(|states| ("distinct_states", json!(states))));
        let summary = format!(
            "No bug in any reachable state of {} ({}).",
            tests.subject(),
            counted(states.unwrap_or(0), "state")
        );
        let found = outcome::conclude(&model, &tests, outcomes, (Scope::EveryReachableState, summary), finding);
        if found.is_empty() {
            finding.raise(Caveat::AtomicHandlers);
        }
        Ok(outcome::exhibit(&found))
    }
}

fn search(request: &Request, name: &str, test: &BazelTest, runfiles: &Runfiles) -> Result<Output> {
    let (jvm, runtime) = (JvmHome::new(&test.scratch)?, &request.runtime);
    let home = jvm.working_directory();
    // Ours come first, since one of them replaces a class of PEx's.
    let class_path = [runfiles.path(&runtime.classes)?.canonicalize()?, runfiles.path(&runtime.jar)?];
    let flags = ["-XX:+UseSerialGC", &format!("-Xmx{}m", request.heap_megabytes)];
    let mut command = jvm.java(&runfiles.path(&runtime.java)?, flags, class_path)?;
    command.args(["pex.PEx", "--testcase", name, "--outdir", ".", "--schedules", "0", "--nproc", "1"]);
    command.args(["--seed", &request.seed.to_string(), "--max-steps", &request.max_steps.to_string()]);
    let (printed, errors) = (test.outputs.join(format!("{name}.log")), home.join("stderr"));
    let ending = program::run(command, test.deadline(), &printed, &errors)?;
    let read = |file: &str| String::from_utf8_lossy(&fs::read(home.join(file)).unwrap_or_default()).into_owned();
    let (statistics, trace, specs) = (read("stats-Model.log"), read("Model_0_0.txt"), read("specs.txt"));
    let output = Output { ending, statistics, trace, specs, errors: read("stderr") };
    if !output.trace.is_empty() {
        files::write(&test.outputs.join(format!("{name}.txt")), &output.trace)?;
    }
    Ok(output)
}
