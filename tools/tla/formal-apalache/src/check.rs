//! Runs a mode's queries in one JVM, and publishes the result.

use crate::judge::{Judge, Next};
use crate::stages::{Mode, Stage};
use crate::{counterexample, log};
use anyhow::{Result, bail};
use apalache::behaviour::Behaviour;
use apalache::checker::Checker;
use apalache::{Jvm, Runtime, query};
use diagnostics::Diagnostic;
use harness::report;
use serde::Deserialize;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use verdicts::result::{CheckResult, Input, Tool, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    runtime: Runtime,
    model: String,
    mode: Mode,
    length: u32,
    /// In seconds. 0 is none.
    smt_timeout: u32,
    heap_megabytes: u64,
    jvm_flags: Vec<String>,
    apalache_flags: Vec<String>,
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model: Model = files::read_json(&runfiles.path(&request.model)?)?;
    let mut result = CheckResult::new(&request.label, "apalache_check", &request.expect);
    result.diagnostics = model.diagnostics.clone();
    let config = model.config.to_string();
    let texts = model.sources.iter().map(|source| (&*source.path, &source.code)).chain([("<configuration>", &config)]);
    result.inputs =
        texts.map(|(path, text)| Input { path: path.into(), sha256: files::sha256(text.as_bytes()) }).collect();
    result.conclude(Verdict::Incomplete, "Nothing was checked, because of the errors below.");

    let behaviour = check(request, &test, &runfiles, &model, &mut result).unwrap_or_else(|error| {
        result.diagnostics.extend(diagnostics::from_error(error));
        None
    });
    let trace = behaviour.map(|behaviour| counterexample::shown(behaviour, &model, &mut result));
    report::publish(&test, &result, trace, None)?;
    Ok(result.exit_code())
}

fn check(
    request: &Request,
    test: &BazelTest,
    runfiles: &Runfiles,
    model: &Model,
    result: &mut CheckResult,
) -> Result<Option<Behaviour>> {
    let stages = request.mode.stages(model);
    let mut judge = Judge::new(model, request.length, &stages, result);
    if model.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(None);
    } else if request.mode == Mode::Inductive && !model.properties.is_empty() {
        bail!("induction shows no temporal property, and the cfg has one. Leave it out with `properties = []`.");
    }
    let mut flags = [request.apalache_flags.clone(), std::env::args().skip(1).collect()].concat();
    query::check_flags(&flags)?;
    flags.extend((request.smt_timeout > 0).then(|| format!("--timeout-smt={}", request.smt_timeout)));
    let runtime = request.runtime.found_in(runfiles)?;
    let mut checker =
        Checker::new(Jvm::stage(&runtime, &test.scratch, request.heap_megabytes, &request.jvm_flags)?, model)?;
    (checker.flags, checker.on_line) = (flags, Box::new(log::writer(&test.outputs)?));
    checker.deadline = test.deadline().unwrap_or(checker.deadline);

    let (mut version, mut behaviour) = (None, None);
    for stage in stages.iter().copied() {
        let answer = if stage == Stage::Types {
            checker.typecheck(&[])?
        } else {
            let query = stage.query(&mut checker, request.length)?;
            counterexample::search(&mut checker, query)?
        };
        version = version.or(answer.transcript.version.clone());
        let map = SourceMap { sources: &checker.sources, ignores_layout: model.ignores_layout };
        if let Next::Stop(states) = judge.hear(stage, answer, map) {
            behaviour = states;
            break;
        }
    }
    result.tools = tools(result, version, checker.pipe.java_version.take());
    Ok(behaviour)
}

fn tools(result: &CheckResult, apalache: Option<String>, java: Option<String>) -> Vec<Tool> {
    // The jar is large, and the build has digested it already.
    let digest = |name: &str| {
        let mut parts = result.fingerprint.iter().flat_map(|fingerprint| &fingerprint.parts);
        parts
            .find(|part| part.kind == "tool" && part.name.trim_end_matches(".exe") == name)
            .map(|part| part.value.clone())
    };
    let own = "formal-apalache";
    vec![
        Tool { name: "apalache".into(), version: apalache, sha256: digest("apalache") },
        Tool { name: "java".into(), version: java, sha256: None },
        Tool { name: own.into(), version: Some(env!("CARGO_PKG_VERSION").into()), sha256: digest(own) },
    ]
}
