//! The test behind `formal_evidence`: runs a user's test as Bazel would, and gives it a result.

mod cases;
mod junit;
mod outcome;
mod printed;
#[cfg(all(test, unix))]
mod tests;

use anyhow::Result;
use diagnostics::Diagnostic;
use harness::{Check, Context, Exhibit, report};
use outcome::Finished;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use system::{process, program};
use verdicts::finding::Finding;

const FILTER_VARIABLE: &str = "TESTBRIDGE_TEST_ONLY";
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];

#[derive(Default, Deserialize)]
pub struct Request {
    test: String,
    program: String,
    arguments: Vec<String>,
    env: BTreeMap<String, String>,
    failure_pattern: String,
}

impl Check for Request {
    fn run(mut self, Context { test, runfiles, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        if std::env::var_os(FILTER_VARIABLE).is_some() {
            finding
                .diagnostics
                .push(Diagnostic::note("--test_filter was ignored, since the claim is about the whole test."));
        }
        self.arguments.extend(std::env::args().skip(1));
        let finished =
            self.execute(&runfiles.path(&self.program)?, &test.outputs, &test.scratch, test.deadline(), report::say)?;
        finished.judge(&self.test, finding);
        Ok(Exhibit::default())
    }
}

impl Request {
    /// Unlike a driver, it is a test, and so keeps the variables for sharding.
    fn execute(
        &self,
        program: &Path,
        outputs: &Path,
        scratch: &Path,
        deadline: Option<Instant>,
        echo: fn(&str),
    ) -> Result<Finished> {
        let (outputs, temp) = (outputs.join("test"), scratch.join("tmp"));
        let (xml, marker, breakdown) =
            (outputs.join("test.xml"), scratch.join("running"), scratch.join("infrastructure_failure"));
        [&outputs, &temp].into_iter().try_for_each(fs::create_dir_all)?;
        let mut command = Command::new(program);
        command.env("PS4", printed::TRACE_PREFIX);
        command.args(&self.arguments).env_remove("FORMAL_REQUEST").env_remove(FILTER_VARIABLE).envs(&self.env);
        command.env("TEST_UNDECLARED_OUTPUTS_DIR", &outputs).env("XML_OUTPUT_FILE", &xml).env("TEST_TMPDIR", &temp);
        command.env("TEST_PREMATURE_EXIT_FILE", &marker).env("TEST_TARGET", &self.test);
        command.env("TEST_INFRASTRUCTURE_FAILURE_FILE", &breakdown);
        let mut reader = printed::Reader::new(&self.failure_pattern)?;
        let ending = process::run_apart(command, deadline, |stream, line| {
            echo(line);
            reader.read(stream, line);
            ControlFlow::Continue(())
        })?;
        let first_line = program::first_line(program)?;
        let mut words = first_line.strip_prefix("#!").unwrap_or_default().split([' ', '/', '\n']);
        Ok(Finished {
            ending,
            report: File::open(xml).ok().map(|file| junit::read(BufReader::new(file))),
            printed: reader.printed,
            has_failure_pattern: !self.failure_pattern.is_empty(),
            is_shell_script: words.any(|word| SHELLS.contains(&word)),
            left_marker: marker.exists(),
            breakdown: fs::read(breakdown).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        })
    }
}
