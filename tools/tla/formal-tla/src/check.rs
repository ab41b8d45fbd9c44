//! The test behind `tla_check` and `tla_simulate`.

use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use harness::report;
use serde::Deserialize;
use std::env;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use tlc::judge;
use tlc::model::Model;
use tlc::run::Setting;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::DataFile;
use verdicts::result::{CheckResult, Verdict};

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
    let (runtime, data) = (request.runtime.found_in(&runfiles)?, &request.data);
    let setting = Setting { test: &test, runfiles: &runfiles, runtime, model: &model, data, program: "formal-tla" };
    result.inputs = setting.inputs()?;
    request.search.tlc_flags.extend(env::args().skip(1));

    let is_sound = !model.diagnostics.iter().any(Diagnostic::is_error);
    let outcome = take_shard(&test, &mut request.search)
        .and_then(|()| is_sound.then(|| setting.search(&request.search, &mut result)).transpose());
    let (trace, graph) = match outcome {
        Ok(Some((transcript, ending))) => judge::judge(&model, &request.search, transcript, ending, &mut result)?,
        not_run => {
            result.diagnostics.extend(not_run.err().into_iter().flat_map(diagnostics::from_error));
            result.conclude(Verdict::Incomplete, "Nothing was checked, because of the errors below.");
            (None, None)
        }
    };
    report::publish(&test, &result, trace, graph)?;
    Ok(result.exit_code())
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
