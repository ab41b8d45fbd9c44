//! The test behind `p_log_check`.

mod judge;
mod layout;
mod log;
#[cfg(test)]
mod tests;

use crate::bridge::Runtime;
use anyhow::{Context as _, Result};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use harness::{Check, Context, Exhibit};
use layout::{Layout, Reading};
use log::Log;
use model_values::value::Value;
use p_model::{Datum, Machine, Model};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufWriter;
use trace_log::recording::{self, Sources};
use verdicts::finding::Finding;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    #[serde(flatten)]
    sources: Sources,
    /// The program's.
    env: BTreeMap<String, String>,
    reading: Reading,
    specs: Vec<String>,
    params: BTreeMap<String, String>,
}

impl Check for Request {
    fn run(self, Context { test, runfiles, terms, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        // Or Bazel would report a faulty target as one that cannot be sharded.
        test.accept_sharding()?;
        let model = &self.runtime.model(runfiles)?;
        self.runtime.describe(runfiles, model, finding)?;
        let specs = select_specs(model, &self.specs)?;
        let (params, layout) = (read_params(model, &specs, &self.params)?, Layout::new(model, &specs, &self.reading)?);
        let options =
            trace_log::Options { is_mapped: true, form: self.reading.form.clone(), ..trace_log::Options::default() };
        let recordings = recording::find(&self.sources, &options, &self.env, test, runfiles)?;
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
        let task =
            json!({"observe": {"events": events, "specs": observed, "params": params, "window": judge::EVENTS_KEPT}});
        let transcript = self.runtime.run(runfiles, &test.scratch, test.deadline(), task)?;

        let run = judge::Run { model, specs: &specs, log: &log, order: self.reading.order, transcript: &transcript };
        let (exhibit, suspects) = run.judge(terms, finding);
        suspects.into_iter().try_for_each(|index| recordings[index].keep(test))?;
        Ok(exhibit)
    }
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
