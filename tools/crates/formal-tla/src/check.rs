//! The test behind `tla_check` and `tla_simulate`.

use crate::live_output::{LOG_FILE, LiveOutput};
use crate::working_files::{self, DataFile, Snapshot};
use anyhow::{Result, bail};
use formal_core::bazel_test::BazelTest;
use formal_core::diagnostic::{self, Diagnostic};
use formal_core::files;
use formal_core::process::{self, Ending};
use formal_core::report::{self, COUNTEREXAMPLE_FILE, PAGE_FILE, RESULT_FILE};
use formal_core::result::{CheckResult, Input, Tool, Verdict};
use formal_core::runfiles::Runfiles;
use serde::Deserialize;
use std::env;
use std::ops::ControlFlow;
use tlc::judge;
use tlc::jvm::Jvm;
use tlc::model::Model;
use tlc::runtime::{Features, Runtime};
use tlc::search::Search;
use tlc::transcript::Transcript;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    rule: String,
    expect: String,
    runtime: Runtime,
    model: String,
    search: Search,
    data: Vec<DataFile>,
}

/// Returns the test's exit code.
pub fn run(mut request: Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model: Model = files::read_json(&runfiles.path(&request.model)?)?;
    let mut result = CheckResult::new(&request.label, &request.rule, &request.expect);
    result.diagnostics = model.diagnostics.clone();
    result.properties = judge::unchecked_properties(&model, &request.search);
    result.inputs = digests(&model, &request.data, &runfiles)?;
    request.search.tlc_flags.extend(env::args().skip(1));

    let outcome =
        take_shard(&test, &mut request.search).and_then(|()| search(&request, &test, &runfiles, &model, &mut result));
    let (trace, graph) = match outcome {
        Ok(Some((transcript, ending))) => judge::judge(&model, &request.search, transcript, ending, &mut result)?,
        not_run => {
            result.diagnostics.extend(not_run.err().into_iter().flat_map(diagnostic::from_error));
            result.conclude(Verdict::Incomplete, "Nothing was checked, because of the errors below.");
            (None, None)
        }
    };
    report::publish(&test, &result, trace, graph)?;
    Ok(result.exit_code())
}

fn digests(model: &Model, data: &[DataFile], runfiles: &Runfiles) -> Result<Vec<Input>> {
    let code = model.sources.iter().map(|source| (&*source.path, &source.code));
    let texts = code.chain([("<configuration>", &model.config)]);
    let mut inputs: Vec<_> =
        texts.map(|(path, text)| Input { path: path.to_owned(), sha256: files::sha256(text.as_bytes()) }).collect();
    for runfile in model.jars.iter().chain(data.iter().map(|file| &file.runfile)) {
        let path = runfiles.path(runfile)?;
        if path.is_file() {
            let shown = runfile.trim_start_matches("_main/").to_owned();
            inputs.push(Input { path: shown, sha256: files::sha256_of_file(&path)? });
        }
    }
    Ok(inputs)
}

fn take_shard(test: &BazelTest, search: &mut Search) -> Result<()> {
    let Some(simulation) = &mut search.simulation else { return Ok(()) };
    let shard = test.accept_sharding()?;
    if simulation.traces < shard.count {
        bail!("there are more shards ({}) than `traces` ({})", shard.count, simulation.traces);
    }
    simulation.traces = shard.share_of(simulation.traces);
    // `seed` has 32 bits, so no two pairs of seed and shard draw the same behaviours.
    simulation.seed += (shard.index as i64) << 32;
    Ok(())
}

/// None if the model came with errors.
fn search(
    request: &Request,
    test: &BazelTest,
    runfiles: &Runfiles,
    model: &Model,
    result: &mut CheckResult,
) -> Result<Option<(Transcript, Ending)>> {
    let (search, runtime) = (&request.search, request.runtime.found_in(runfiles)?);
    if model.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(None);
    }
    if !model.has_behaviour && (search.simulation.is_some() || search.distinct_states.is_some()) {
        bail!("the configuration names no behaviours, so there are no states to sample or count");
    }
    let features = runtime.read_features()?;
    let reason = search.reason_for_one_worker(model, &features);
    result.diagnostics.extend(reason.map(|reason| Diagnostic::note(format!("The search used one worker: {reason}."))));

    let jvm = Jvm::stage(&runtime, &test.scratch)?;
    let jars = model.jars.iter().map(|jar| runfiles.path(jar)).collect::<Result<Vec<_>>>()?;
    let mut command = search.command(&jvm, model, &features, &jars)?;
    // For `$(rlocationpath)`, and for programs in `data` that the model starts.
    command.envs(runfiles.environment());
    let directory = jvm.working_directory();
    working_files::stage(&request.data, runfiles, &directory)?;
    let staged = Snapshot::of(&directory)?;

    let mut output = LiveOutput::new(&test.outputs)?;
    let mut transcript = Transcript::new(&test.scratch);
    let ending = process::run(command, test.deadline(), |line| {
        let kind = transcript.feed(line);
        output.line(line, kind, &transcript);
        if search.is_hopeless(&transcript) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let collected =
        staged.collect_written(&directory, &test.outputs, &[RESULT_FILE, COUNTEREXAMPLE_FILE, PAGE_FILE, LOG_FILE]);
    // Frees the disk, which may be full, before the last writes.
    drop(jvm);
    let lost = collected.and(output.finish()).err();
    result.diagnostics.extend(lost.map(|error| Diagnostic::warning(format!("Some outputs are missing: {error:#}"))));

    result.tools = tools(&transcript, features);
    Ok(Some((transcript, ending)))
}

fn tools(transcript: &Transcript, features: Features) -> Vec<Tool> {
    let own_digest = env::current_exe().ok().and_then(|path| files::sha256_of_file(&path).ok());
    vec![
        Tool { name: "tlc".into(), version: transcript.tlc_version.clone(), sha256: Some(features.sha256) },
        Tool { name: "java".into(), version: transcript.java_version.clone(), sha256: None },
        Tool { name: "formal-tla".into(), version: Some(env!("CARGO_PKG_VERSION").into()), sha256: own_digest },
    ]
}
