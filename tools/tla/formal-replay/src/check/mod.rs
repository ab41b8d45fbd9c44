//! The test behind `tla_replay_check`.

mod coverage;
mod driver;
mod library;
mod rejection;
mod session;
mod shrink;
mod step_graph;

use replay_protocol::step::{Reading, Role, Steps};
use anyhow::{Context, Result};
use coverage::Coverage;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, did_you_mean};
use driver::{Driver, Launcher};
use harness::report;
use library::{Library, Selection, TraceInput};
use rejection::Rejection;
use serde::Deserialize;
use serde_json::json;
use session::{Halt, Mismatch, Session};
use std::collections::BTreeSet;
use std::fs::File;
use system::bazel_test::{BazelTest, Shard};
use system::files;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Property, PropertyResult, Status, Tool, Verdict};

const STEPS_FLAG: &str = "--steps=";
const DRIVER_LOG: &str = "driver.log";

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    traces: Vec<TraceInput>,
    driver: Driver,
    ignore_vars: Vec<String>,
    param_vars: Vec<String>,
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let shard = test.accept_sharding()?;
    let mut result = CheckResult::new(&request.label, "tla_replay_check", &request.expect);
    result.properties = vec![PropertyResult { property: Property::unnamed("mismatch"), status: Status::Unknown }];
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    let sha256 = result.fingerprint.is_none().then(|| files::sha256_of_file(&std::env::current_exe().ok()?).ok());
    result.tools.push(Tool { name: "formal-replay".to_owned(), version, sha256: sha256.flatten() });

    match check(request, &test, &runfiles, shard, &mut result) {
        Ok(Some(rejection)) => rejection.publish(&test, &result)?,
        Ok(None) => report::publish(&test, &result, None, None)?,
        Err(error) => {
            result.diagnostics.extend(diagnostics::from_error(error));
            result.conclude(Verdict::Incomplete, "The replay did not finish, because of the errors below.");
            report::publish(&test, &result, None, None)?;
        }
    }
    Ok(result.exit_code())
}

fn check(
    request: &Request,
    test: &BazelTest,
    runfiles: &Runfiles,
    shard: Shard,
    result: &mut CheckResult,
) -> Result<Option<Rejection>> {
    let (own, arguments): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|each| each.starts_with(STEPS_FLAG));
    let param_vars = Some(request.param_vars.clone()).filter(|names| !names.is_empty());
    let reading = Reading { is_literal: false, param_vars, ignore_vars: request.ignore_vars.clone() };
    let library = Library::list(&request.traces, runfiles, reading)?;
    if library.is_empty() {
        result.conclude(Verdict::Incomplete, "There are no traces, so nothing was replayed. Check `traces`.");
        return Ok(None);
    }
    let launcher = Launcher::new(&request.driver, runfiles, arguments, test.deadline())?;
    let log = File::create(test.outputs.join(DRIVER_LOG)).context("cannot create the driver's log")?;
    let mut run = Run {
        session: Session::start(&launcher, Some(log))?,
        library: &library,
        coverage: Coverage::default(),
        variables: BTreeSet::new(),
        uncompared: BTreeSet::new(),
    };

    let chosen = own.last().map(|flag| library.select(&flag[STEPS_FLAG.len()..])).transpose()?;
    // A control must fail in every shard, so each gets all the traces.
    let shard = if request.expect == "pass" { shard } else { Shard { index: 0, count: 1 } };
    let outcome = match &chosen {
        Some(selection) => run.replay_selection(selection),
        None => run.replay_shard(shard),
    };
    let Run { mut session, coverage, variables, uncompared, .. } = run;
    let outcome = outcome.and_then(|found| if found.is_none() { session.finish().map(|()| None) } else { Ok(found) });
    coverage.record(result);
    match outcome {
        Err(Halt::Trace(error)) => return Err(error.into()),
        Err(Halt::Driver { summary, last_output }) => {
            result.diagnostics.extend(last_output);
            result.conclude(Verdict::Incomplete, summary);
        }
        Ok(Some((selection, mismatch))) => {
            session.abandon();
            let shrinks = chosen.is_none();
            return Ok(Some(Rejection::conclude(library, &launcher, selection, mismatch, shrinks, result)));
        }
        Ok(None) if chosen.is_none() && coverage.steps() == 0 && !library.has_a_step()? => {
            result.conclude(Verdict::Incomplete, "No trace goes past its initial state, so no step was replayed.");
        }
        Ok(None) => {
            for name in request.ignore_vars.iter().filter(|name| !variables.contains(*name)) {
                let hint = did_you_mean(name, variables.iter().map(String::as_str));
                result
                    .diagnostics
                    .push(Diagnostic::warning(format!("`ignore_vars` names {name}, which no trace has.{hint}")));
            }
            conclude_pass(&coverage, &library, shard, chosen.is_some(), uncompared, result);
        }
    }
    Ok(None)
}

fn conclude_pass(
    coverage: &Coverage,
    library: &Library,
    shard: Shard,
    is_selection: bool,
    uncompared: BTreeSet<String>,
    result: &mut CheckResult,
) {
    let (steps, traces) = (counted(coverage.steps(), "step"), counted(coverage.traces(), "trace"));
    let mut summary = format!("The driver matched the model in {steps} of {traces}. {}", coverage.describe(result));
    if is_selection {
        summary += &format!(" Only the steps in {} were replayed.", STEPS_FLAG.trim_end_matches('='));
    } else if shard.count > 1 {
        summary += &format!(
            " This is shard {} of {}, over {} in all.",
            shard.index + 1,
            shard.count,
            counted(library.len() as u64, "trace")
        );
    }
    if !uncompared.is_empty() {
        result.bounds.insert("ignore_vars", json!(uncompared));
        summary += &format!(" Not compared: {}.", Vec::from_iter(uncompared).join(", "));
    }
    result.diagnostics.extend(coverage.actions_note());
    result.properties[0].status = Status::Holds;
    result.conclude(Verdict::Passed, summary);
}

struct Run<'a> {
    session: Session<'a>,
    library: &'a Library,
    coverage: Coverage,
    /// Under both of their names.
    variables: BTreeSet<String>,
    uncompared: BTreeSet<String>,
}

type Found = Result<Option<(Selection, Mismatch)>, Halt>;

impl Run<'_> {
    fn replay_shard(&mut self, shard: Shard) -> Found {
        // How many traces there are is not the user's choice, so a spare shard repeats one.
        let first = (shard.index % self.library.len() as u64) as usize;
        for trace in (first..self.library.len()).step_by(shard.count as usize) {
            let steps = self.begin(trace)?;
            let name = || self.library.describe(trace);
            if let Some(mismatch) = self.session.replay(steps, &name, |step| self.coverage.step(step))? {
                return Ok(Some((Selection::prefix(trace, mismatch.place), mismatch)));
            }
        }
        Ok(None)
    }

    fn replay_selection(&mut self, selection: &Selection) -> Found {
        self.begin(selection.first_trace())?;
        let name = || format!("{STEPS_FLAG}{selection}");
        let found = self.session.replay(self.library.steps_of(selection), &name, |step| self.coverage.step(step))?;
        Ok(found.map(|mismatch| (selection.up_to(mismatch.place), mismatch)))
    }

    fn begin(&mut self, trace: usize) -> Result<Steps<'static>, Diagnostic> {
        let steps = self.library.open(trace)?;
        if !steps.variables.iter().any(|variable| variable.role == Role::Compared) {
            let name = self.library.describe(trace);
            return Err(Diagnostic::error(format!(
                "No variable of {name} is left to compare. Check `ignore_vars` and `param_vars`."
            )));
        }
        for variable in steps.variables.iter() {
            self.variables.extend([variable.name.clone(), variable.written.clone()]);
            self.uncompared.extend((variable.role == Role::Ignored).then(|| variable.name.clone()));
        }
        self.coverage.begin(self.library.generated_set_of(trace), &steps);
        Ok(steps)
    }
}
