//! The test behind `tla_replay_check`.

mod coverage;
mod driver;
mod library;
mod rejection;
mod run;
mod session;
mod shrink;
mod step_graph;

use anyhow::{Context as _, Result, bail};
use diagnostics::text::counted;
use driver::{Driver, Launcher};
use harness::report::COUNTEREXAMPLE_FILE;
use harness::{Check, Context, Exhibit};
use library::{Library, STEPS_FLAG, TraceInput};
use rejection::Rejection;
use replay_protocol::step::Reading;
use run::Run;
use serde::Deserialize;
use session::Halt;
use std::fs::{self, File};
use std::path::PathBuf;
use system::bazel_test::Shard;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Piece};
use verdicts::result::{Property, PropertyResult, Status, Tool};

const DRIVER_LOG: &str = "driver.log";

#[derive(Deserialize)]
pub struct Request {
    traces: Vec<TraceInput>,
    driver: Driver,
    ignore_vars: Vec<String>,
    param_vars: Vec<String>,
    /// The runfiles that say, as LCOV, what the traces cover.
    #[serde(default)]
    coverage: Vec<String>,
}

struct Replay<'a> {
    request: &'a Request,
    /// The failing trace, with the named arguments that a replay needs and the harness's own file lacks.
    counterexample: &'a mut Option<PathBuf>,
}

/// Returns the test's exit code.
pub fn test(request: &Request) -> Result<u8> {
    let mut counterexample = None;
    let code = harness::test(Replay { request, counterexample: &mut counterexample })?;
    if let Some(path) = counterexample {
        fs::rename(&path, path.with_file_name(COUNTEREXAMPLE_FILE)).context("cannot write the failing trace")?;
    }
    Ok(code)
}

impl Check for Replay<'_> {
    fn run(self, Context { test, runfiles, terms, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let (request, shard) = (self.request, test.accept_sharding()?);
        finding.properties = vec![PropertyResult { property: Property::unnamed("mismatch"), status: Status::Unknown }];
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        finding.tools.push(Tool { name: "formal-replay".to_owned(), version, sha256: None });

        let (own, arguments): (Vec<_>, _) = std::env::args().skip(1).partition(|each| each.starts_with(STEPS_FLAG));
        let param_vars = Some(request.param_vars.clone()).filter(|names| !names.is_empty());
        let reading = Reading { is_literal: false, param_vars, ignore_vars: request.ignore_vars.clone() };
        let library = Library::list(&request.traces, runfiles, reading)?;
        if library.is_empty() {
            finding.stop("There are no traces, so nothing was replayed. Check `traces`.");
            return Ok(Exhibit::default());
        }
        library.check_ignored_variables()?;
        let chosen = own.last().map(|flag| library.select(&flag[STEPS_FLAG.len()..])).transpose()?;
        let launcher = Launcher::new(&request.driver, runfiles, arguments, test.deadline())?;
        let log = File::create(test.outputs.join(DRIVER_LOG)).context("cannot create the driver's log")?;
        let mut run = Run::new(&library, &launcher, log, &terms.label);

        let (outcome, shard) = match &chosen {
            Some(selection) => (run.replay_selection(selection), None),
            None if terms.expect == "pass" => (run.replay_shard(shard), Some(shard).filter(|shard| shard.count > 1)),
            // A control must fail in every shard, so each gets all the traces.
            None => (control(&mut run, &request.traces, &terms.expect, finding), None),
        };
        run.coverage.record(finding);
        match outcome {
            Err(Halt::Trace(error)) => bail!(error),
            Err(Halt::Driver { summary, last_output }) => {
                finding.diagnostics.extend(last_output);
                finding.stop(summary);
            }
            Ok(Some(rejection)) => {
                let path = test.outputs.join("failing.itf.json");
                rejection.write_itf(&library, &path).context("cannot write the failing trace")?;
                *self.counterexample = Some(path);
                return Ok(rejection.conclude(&library, finding));
            }
            Ok(None) if chosen.is_none() && run.coverage.steps() == 0 && !library.has_a_step()? => {
                finding.stop("No trace goes past its initial state, so no step was replayed.");
            }
            Ok(None) => {
                if let Some(path) = test.coverage_file.as_ref().filter(|_| chosen.is_none()) {
                    let records = request.coverage.iter().map(|name| Ok(fs::read(runfiles.path(name)?)?));
                    fs::write(path, records.collect::<Result<Vec<_>>>()?.concat())?;
                }
                finding.caveats.extend(chosen.map(|_| Caveat::ChosenSteps.into()));
                let part = shard.map(|Shard { index, count }| {
                    let traces = counted(library.len() as u64, "trace");
                    format!(" This is shard {} of {count}, over {traces} in all.", index + 1)
                });
                finding.properties[0].status = Status::Holds;
                run.coverage.conclude_pass(part, finding);
            }
        }
        Ok(Exhibit::default())
    }
}

/// Each entry of `traces` must show the mismatch. The traces of one `tla_traces` count as one, since only together do they
/// take the model's transitions.
fn control(run: &mut Run<'_>, inputs: &[TraceInput], expect: &str, finding: &mut Finding) -> run::Outcome {
    let mut shown: Option<Rejection> = None;
    for (index, input) in inputs.iter().enumerate() {
        // A shorter trace matters only if it is to be shown, or if it may fail at the expected action.
        let is_expected = |violation: &Property| !expect.contains(':') || violation.to_string() == expect;
        let found = run.replay_input(index, |first| shown.is_none() || !is_expected(first))?;
        let violations = found.as_ref().map(Rejection::violations).unwrap_or_default();
        if inputs.len() > 1 {
            finding.pieces.push(Piece { name: input.shown.clone(), violations });
        }
        shown = shown.or(found);
    }
    Ok(shown)
}
