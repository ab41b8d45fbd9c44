//! What every check runs in. A family reports a finding; the harness has it judged, publishes it, and sets the exit code.

pub mod ahead;
mod junit;
pub mod report;
pub mod trace_log;
mod trace_page;

use anyhow::{Context as _, Result};
use diagnostics::Diagnostic;
pub use report::{Execution, Exhibit};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{env, panic, thread};
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::finding::Finding;
use verdicts::policy::{self, Terms};

/// Names the request of a test or a `bazel run` target, whose arguments are the user's.
const REQUEST_VARIABLE: &str = "FORMAL_REQUEST";
const NO_VERDICT: u8 = 2;

pub trait Check {
    /// Fills in `finding`. An error or a panic makes the check incomplete, whatever it had found.
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit>;
}

pub struct Context {
    pub test: BazelTest,
    pub runfiles: Runfiles,
    pub terms: Terms,
    /// The target's `args`, and then each `--test_arg`.
    pub arguments: Vec<String>,
}

/// The whole `main` of a family's binary: reads the request that a rule wrote, and has `carry_out` return an exit code.
pub fn main<Request: DeserializeOwned>(carry_out: impl FnOnce(Request) -> Result<u8>) -> ExitCode {
    let code = request_path().and_then(|path| files::read_json(&path)).and_then(carry_out);
    ExitCode::from(code.unwrap_or_else(|error| {
        diagnostics::from_error(error).iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
        NO_VERDICT
    }))
}

fn request_path() -> Result<PathBuf> {
    match env::var(REQUEST_VARIABLE) {
        Ok(runfile) => Runfiles::locate()?.path(&runfile),
        Err(_) => Ok(env::args_os().nth(1).context("this program is run by the rules of rules_formal")?.into()),
    }
}

/// Where an action keeps scratch files. A remote worker may have no other writable directory.
pub fn beside(output: &Path) -> &Path {
    output.parent().unwrap_or(output)
}

/// Runs a test's check, and returns its exit code.
pub fn test(check: impl Check) -> Result<u8> {
    let by_kind: BTreeMap<String, Terms> = files::read_json(&request_path()?)?;
    let terms = by_kind.into_values().next().context("the request is empty")?;
    let arguments = env::args_os().skip(1).map(|each| each.to_string_lossy().into_owned()).collect();
    let context = Context { test: BazelTest::from_environment()?, runfiles: Runfiles::locate()?, terms, arguments };
    let run = Arc::new(Run { context, is_published: Mutex::new(false) });
    guard(&run);
    let (finding, exhibit) = self::run(check, &run.context);
    run.publish(finding, exhibit)
}

fn run(check: impl Check, context: &Context) -> (Finding, Exhibit) {
    let mut finding = Finding::default();
    let exhibit = check.run(context, &mut finding).unwrap_or_else(|error| {
        fail(&mut finding, error, "Nothing was checked, because of the errors below.");
        Exhibit::default()
    });
    (finding, exhibit)
}

fn fail(finding: &mut Finding, error: anyhow::Error, summary: &str) {
    finding.diagnostics.extend(diagnostics::from_error(error));
    finding.stop(summary);
}

struct Run {
    context: Context,
    is_published: Mutex<bool>,
}

impl Run {
    fn publish(&self, mut finding: Finding, exhibit: Exhibit) -> Result<u8> {
        let Context { test, terms, .. } = &self.context;
        let mut result = policy::judge(terms, finding.clone());
        let steps = exhibit.write(&test.outputs, &result).unwrap_or_else(|error| {
            fail(
                &mut finding,
                error,
                &format!("The trace could not be written. It is for this: {}", result.headline()),
            );
            result = policy::judge(terms, finding);
            None
        });
        let mut is_published = self.is_published.lock().expect("a panic ends the process");
        report::publish(test, &result, steps.as_deref())?;
        *is_published = true;
        Ok(result.exit_code())
    }

    /// Ends the process, unless the check is leaving its own result.
    fn abandon(&self, summary: &str, details: Option<String>) {
        let lock = self.is_published.try_lock();
        let Ok(false) = lock.as_deref() else { return };
        let mut finding = Finding::default();
        finding.diagnostics.extend(details.map(Diagnostic::error));
        finding.stop(summary);
        let _ = report::publish(&self.context.test, &policy::judge(&self.context.terms, finding), None);
        process::exit(NO_VERDICT.into());
    }
}

/// Sees to it that a check which panics, or overruns its deadline in our own code, still leaves a result.
fn guard(run: &Arc<Run>) {
    let in_panic = Arc::clone(run);
    panic::set_hook(Box::new(move |cause| {
        in_panic.abandon(
            "rules_formal itself failed. Please report this, with the message below.",
            Some(cause.to_string()),
        );
        eprintln!("{cause}");
        process::exit(NO_VERDICT.into());
    }));
    if let Some(last_moment) = run.context.test.last_moment() {
        let overdue = Arc::clone(run);
        thread::spawn(move || {
            thread::sleep(last_moment.saturating_duration_since(Instant::now()));
            overdue.abandon("The check ran out of time. Raise `timeout`.", None);
        });
    }
}
