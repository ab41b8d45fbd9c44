//! The test behind `p_check(engine = "pex")`.

pub mod output;

use crate::bridge::own_tool;
use crate::check::outcome::{self, Outcome};
use crate::check::selection;
use crate::jvm;
use crate::publish::publish;
use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use output::Output;
use p_model::Model;
use serde::Deserialize;
use serde_json::json;
use std::fs;
use system::bazel_test::BazelTest;
use system::files;
use system::program;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Tool, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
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

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model: Model = files::read_json(&runfiles.path(&request.runtime.description)?)?;
    let mut result = CheckResult::new(&request.label, "p_check", &request.expect);
    let sha256 = Some(files::sha256_of_file(&runfiles.path(&request.runtime.jar)?)?);
    result.tools = vec![Tool { name: "pex".to_owned(), version: None, sha256 }, own_tool()?];
    result.inputs.clone_from(&model.sources);
    let steps = check(request, &model, &test, &runfiles, &mut result);
    publish(&test, result, steps)
}

fn check(
    request: &Request,
    model: &Model,
    test: &BazelTest,
    runfiles: &Runfiles,
    result: &mut CheckResult,
) -> Result<Option<String>> {
    let tests = selection::select(model, &request.test_cases)?;
    let outputs = tests.iter().map(|name| search(request, name, test, runfiles)).collect::<Result<Vec<_>>>()?;
    let outcomes: Vec<Outcome> = tests.iter().zip(&outputs).map(|(name, output)| output.outcome(model, name)).collect();
    let states: Option<u64> = outputs.iter().map(Output::distinct_states).sum();
    result.bounds.insert("engine", json!("pex"));
    result.metrics.extend(states.map(|states| ("distinct_states", json!(states))));
    let summary = format!(
        "No bug in any reachable state of {} ({}).",
        outcome::subject(&tests),
        counted(states.unwrap_or(0), "state")
    );
    let found = outcome::conclude(&tests, outcomes, ("every_reachable_state", summary), result);
    if result.verdict == Verdict::Passed {
        let note = "PEx runs each handler without interruption, so specs see no other machine's events between two of its sends.";
        result.diagnostics.push(Diagnostic::note(note));
    }
    found.first().map(|first| first.tell(&test.outputs, result)).transpose()
}

fn search(request: &Request, name: &str, test: &BazelTest, runfiles: &Runfiles) -> Result<Output> {
    let directory = tempfile::tempdir_in(&test.scratch).context("cannot create a scratch directory")?;
    let (home, runtime) = (directory.path(), &request.runtime);
    // Ours come first, since one of them replaces a class of PEx's.
    let class_path = [runfiles.path(&runtime.classes)?.canonicalize()?, runfiles.path(&runtime.jar)?];
    let mut command = jvm::command(&runfiles.path(&runtime.java)?, &class_path, home)?;
    command.arg(format!("-Xmx{}m", request.heap_megabytes));
    command.args(["pex.PEx", "--testcase", name, "--outdir", ".", "--schedules", "0", "--nproc", "1"]);
    command.args(["--seed", &request.seed.to_string(), "--max-steps", &request.max_steps.to_string()]);
    let (printed, errors) = (test.outputs.join(format!("{name}.log")), home.join("stderr"));
    let ending = program::run(command, test.deadline(), &printed, &errors)?;
    let read = |file: &str| String::from_utf8_lossy(&fs::read(home.join(file)).unwrap_or_default()).into_owned();
    let output =
        Output { ending, statistics: read("stats-Model.log"), trace: read("Model_0_0.txt"), errors: read("stderr") };
    if !output.trace.is_empty() {
        files::write(&test.outputs.join(format!("{name}.txt")), &output.trace)?;
    }
    Ok(output)
}
