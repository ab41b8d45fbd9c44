//! The test behind `p_log_check`.

mod judge;
mod layout;
mod log;
#[cfg(test)]
mod tests;

use crate::bridge::Runtime;
use crate::publish::publish;
use anyhow::{Context, Result};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use layout::{Layout, Reading};
use log::Log;
use model_values::value::Value;
use p_model::{Datum, Machine, Model};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use system::bazel_test::BazelTest;
use system::runfiles::Runfiles;
use trace_log::recording::{self, Sources};
use verdicts::result::{CheckResult, Verdict};

/// How many of the offending key's last events are kept.
const EVENTS_KEPT: usize = 100;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    runtime: Runtime,
    #[serde(flatten)]
    sources: Sources,
    /// The program's.
    env: BTreeMap<String, String>,
    reading: Reading,
    specs: Vec<String>,
    params: BTreeMap<String, String>,
    allow_hot_end: bool,
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model = request.runtime.model(&runfiles)?;
    let mut result = CheckResult::new(&request.label, "p_log_check", &request.expect);
    request.runtime.describe(&runfiles, &model, &mut result)?;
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
    // Or Bazel would report a faulty target as one that cannot be sharded.
    test.accept_sharding()?;
    let specs = select_specs(model, &request.specs)?;
    let (params, layout) =
        (read_params(model, &specs, &request.params)?, Layout::new(model, &specs, &request.reading)?);
    let options = trace_log::Options { is_mapped: true, ..trace_log::Options::default() };
    let recordings = recording::find(&request.sources, &options, &request.env, test, runfiles)?;
    let (mut log, mut errors) = (Log::default(), Vec::new());
    for recording in &recordings {
        if let Err(error) = log.read(&recording.files, &layout) {
            recording.keep(test)?;
            errors.extend(diagnostics::from_error(error));
        }
    }
    Diagnostics::check(errors)?;

    let events = test.scratch.join("events.ndjson");
    File::create(&events).and_then(|file| log.write(BufWriter::new(file))).context("cannot write the events")?;
    let observed: BTreeMap<_, _> = specs.iter().map(|spec| (&spec.name, &spec.observes)).collect();
    let task = json!({"observe": {"events": events, "specs": observed, "params": params, "window": EVENTS_KEPT}});
    let transcript = request.runtime.run(runfiles, &test.scratch, test.deadline(), task)?;

    let policy =
        judge::Policy { specs: &specs, must_observe: !request.specs.is_empty(), allow_hot_end: request.allow_hot_end };
    let judged = judge::judge(model, &policy, &log, &transcript, result);
    for (index, recording) in recordings.iter().enumerate() {
        if result.verdict == Verdict::Incomplete
            || judged.as_ref().is_some_and(|rejection| rejection.traces.contains(&index))
        {
            recording.keep(test)?;
        }
    }
    let Some(rejection) = judged else { return Ok(None) };
    rejection.story.write_page(&test.outputs, result, Some(&rejection.bug))?;
    Ok(Some(rejection.text))
}

fn select_specs<'a>(model: &'a Model, names: &[String]) -> Result<Vec<&'a Machine>, Diagnostic> {
    let all: Vec<_> = model.machines.iter().filter(|machine| machine.is_spec).collect();
    if all.is_empty() {
        return Err(Diagnostic::error("the model declares no `spec`, so nothing could reject a log"));
    }
    let declared: Vec<_> = all.iter().map(|spec| &*spec.name).collect();
    if let Some(name) = names.iter().find(|name| !declared.contains(&name.as_str())) {
        let hint = did_you_mean(name, declared.iter().copied());
        return Err(Diagnostic::error(format!(
            "`specs` has `{name}`, but the model's specs are: {}.{hint}",
            declared.join(", ")
        )));
    }
    Ok(all.into_iter().filter(|spec| names.is_empty() || names.contains(&spec.name)).collect())
}

/// Only a test case gives a `param` its value, and P would leave it at 0.
fn read_params(
    model: &Model,
    specs: &[&Machine],
    given: &BTreeMap<String, String>,
) -> Result<BTreeMap<String, Datum>, Diagnostic> {
    for spec in specs {
        if let Some(name) = spec.params.iter().find(|name| !given.contains_key(*name)) {
            return Err(Diagnostic::error(format!(
                "{} reads the param `{name}`. Give its value in `params`.",
                spec.name
            ))
            .at(spec.location.clone()));
        }
    }
    let read = |(name, text): (&String, &String)| {
        let declared = model
            .params
            .iter()
            .find(|(other, _)| other == name)
            .ok_or_else(|| format!("`{name}` is no `param` of the model"))?;
        let json = trace_log::json::parse(text).unwrap_or_else(|| Value::Str(text.clone()));
        Ok((name.clone(), model.read(Some(&json), &declared.1, name)?))
    };
    given
        .iter()
        .map(read)
        .collect::<Result<_, String>>()
        .map_err(|cause| Diagnostic::error(format!("in `params`, {cause}")))
}
