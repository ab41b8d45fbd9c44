//! The test behind `tla_mutation_check`: would the model's properties notice a small change to its actions?

mod mutant;
mod name;
mod outcome;
mod trials;
mod verdict;

use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use harness::report;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::Model;
use tlc::judge;
use tlc::run::Setting;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::DataFile;
use verdicts::result::{CheckResult, Verdict};

/// By default, a mutant may have this many times the states of the unmutated model.
const BUDGET_FACTOR: u64 = 10;
const LEAST_BUDGET: u64 = 10_000;

/// What rules/private/tla/tla_mutation_check.bzl asks for. Files are named as runfiles.
#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    runtime: Runtime,
    model: String,
    data: Vec<DataFile>,
    search: Search,
    max_states: Option<u64>,
    /// The reason for each, by name.
    accepted_survivors: BTreeMap<String, String>,
}

/// Returns the test's exit code.
pub fn run(request: &Request, runfiles: &Runfiles) -> Result<u8> {
    let test = BazelTest::from_environment()?;
    let model: Model = files::read_json(&runfiles.path(&request.model)?)?;
    let (runtime, data) = (request.runtime.found_in(runfiles)?, &request.data);
    let setting = Setting { test: &test, runfiles, runtime, model: &model, data, program: "formal-trace" };
    let mut result = CheckResult::new(&request.label, "tla_mutation_check", &request.expect);
    result.diagnostics = model.diagnostics.clone();
    result.inputs = setting.inputs()?;
    let counterexample = check(request, &setting, &mut result).unwrap_or_else(|error| {
        result.diagnostics.extend(diagnostics::from_error(error));
        result.conclude(Verdict::Incomplete, "No mutant was judged, because of the errors below.");
        None
    });
    report::publish(&test, &result, counterexample, None)?;
    Ok(result.exit_code())
}

/// Returns the unmutated model's counterexample, if it has one.
fn check<'a>(
    request: &Request,
    setting: &Setting<'a>,
    result: &mut CheckResult,
) -> Result<Option<model_values::trace::Trace<'a>>> {
    let (model, shard) = (setting.model, setting.test.accept_sharding()?);
    if model.diagnostics.iter().any(Diagnostic::is_error) {
        result.conclude(Verdict::Incomplete, "Nothing was checked, because of the errors below.");
        return Ok(None);
    }
    if !model.has_behaviour {
        bail!("the configuration names no behaviours, so there are no actions to mutate. Give `spec`, or a `config`.");
    }

    let (transcript, ending) = setting.search(&request.search, result)?;
    let (counterexample, _) = judge::judge(model, &request.search, transcript, ending, result)?;
    if result.verdict != Verdict::Passed {
        result.violations.clear();
        let summary = format!("The unmutated model must pass first, and does not. {}", result.summary);
        result.conclude(Verdict::Incomplete, summary);
        return Ok(counterexample);
    }
    // From here on, the result is about the mutants.
    result.properties.clear();
    let states = result.metrics.get("distinct_states").and_then(|count| count.as_u64()).unwrap_or_default();
    result.metrics = Default::default();
    result.metrics.insert("distinct_states", json!(states));
    let max_states = request.max_states.unwrap_or((states * BUDGET_FACTOR).max(LEAST_BUDGET));
    if max_states < states {
        bail!("`max_states` is {}, but the unmutated model has {}.", grouped(max_states), counted(states, "state"));
    }
    result.bounds.extend([("scope", json!("single_mutations")), ("max_states", json!(max_states))]);

    let trials = trials::Runner { setting, search: &request.search, shard, states, max_states }.run()?;
    verdict::conclude(&trials, &request.accepted_survivors, result);
    Ok(None)
}
