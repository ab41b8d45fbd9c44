//! A check that runs ahead of its test, in a build action, whose key has neither the test's label nor its budget.
//!
//! The action leaves a finding, and the test has it judged. Work that was not finished fails the action, since Bazel
//! caches no failure.

use crate::report::{self, Exhibit};
use crate::{Check, Context};
use anyhow::{Context as _, Result};
use diagnostics::Diagnostic;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf, absolute};
use std::{env, fs};
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::finding::Finding;
use verdicts::policy::{self, Terms};

const FINDING_FILE: &str = "finding.json";
const COVERAGE_FILE: &str = "coverage.dat";
/// What a test would have left among its undeclared outputs.
const OUTPUTS: &str = "outputs";

#[derive(Deserialize)]
pub struct Request<C> {
    check: C,
    terms: Terms,
    measures_coverage: bool,
    output: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    finding: Finding,
    steps: Option<String>,
}

impl<C: Check> Request<C> {
    /// The program's second argument is a file that lists what would be the test's runfiles. Returns the exit code.
    pub fn build(self) -> Result<u8> {
        let (output, scratch) =
            (absolute(&self.output)?, tempfile::tempdir_in(absolute(crate::beside(&self.output))?)?);
        let listing = fs::read_to_string(env::args_os().nth(2).context("the list of runfiles is missing")?)?;
        fs::create_dir_all(output.join(OUTPUTS))?;
        let coverage_file = self.measures_coverage.then(|| output.join(COVERAGE_FILE));
        let test = BazelTest::in_action(output.join(OUTPUTS), scratch.path().to_owned(), coverage_file);
        let runfiles = Runfiles::listed(&listing, scratch.path())?;
        let context = Context { test, runfiles, terms: self.terms, arguments: Vec::new() };

        let (finding, exhibit) = crate::run(self.check, &context);
        let result = policy::judge(&context.terms, finding.clone());
        let steps = exhibit.write(&context.test.outputs, &result)?;
        let is_clean = finding.is_finished() && !finding.diagnostics.iter().any(Diagnostic::is_error);
        if !is_clean && finding.violations.is_empty() {
            report::say(&report::log(&result, steps.as_deref()));
            return Ok(result.exit_code());
        }
        files::write_json(&output.join(FINDING_FILE), &Kept { finding, steps })?;
        Ok(0)
    }
}

pub fn finding_in(directory: &Path) -> Result<Finding> {
    Ok(files::read_json::<Kept>(&directory.join(FINDING_FILE))?.finding)
}

/// Gives the test the files that an action left, and returns its steps for the log.
pub fn exhibit_in(directory: &Path, test: &BazelTest) -> Result<Exhibit> {
    // A cache keeps no empty directory.
    if directory.join(OUTPUTS).exists() {
        files::copy(&directory.join(OUTPUTS), &test.outputs)?;
    }
    if let Some(path) = test.coverage_file.as_ref().filter(|_| directory.join(COVERAGE_FILE).exists()) {
        files::write(path, fs::read(directory.join(COVERAGE_FILE))?)?;
    }
    Ok(Exhibit { text: files::read_json::<Kept>(&directory.join(FINDING_FILE))?.steps, ..Exhibit::default() })
}
