//! The test behind `dafny_check`. Build actions have done the verifying, so it only reads and judges.

use anyhow::Result;
use dafny::judge::Evidence;
use dafny::sources::Sources;
use dafny::verification::Verification;
use diagnostics::Diagnostic;
use harness::report;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Tool, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    proofs: Proofs,
}

/// Names runfiles.
#[derive(Deserialize)]
pub struct Proofs {
    libraries: Vec<String>,
    verifications: Vec<String>,
    reruns: Vec<String>,
    trusted: BTreeMap<String, String>,
}

impl Proofs {
    pub fn judge(&self, runfiles: &Runfiles, result: &mut CheckResult) -> Result<(Verdict, String)> {
        let paths = |names: &[String]| names.iter().map(|name| runfiles.path(name)).collect::<Result<Vec<_>>>();
        let read =
            |names| paths(names)?.iter().map(|path| files::read_json(path)).collect::<Result<Vec<Verification>>>();
        let (sources, verifications) = (Sources::read(paths(&self.libraries)?)?, read(&self.verifications)?);

        let solver = verifications.iter().find_map(|file| file.solver_version.clone());
        let dafny = verifications.first().map(|file| file.dafny_version.clone());
        let own = Some(env!("CARGO_PKG_VERSION").to_owned());
        for (name, version) in [("dafny", dafny), ("z3", solver), ("formal-dafny", own)] {
            let mut parts = result.fingerprint.iter().flat_map(|fingerprint| &fingerprint.parts);
            let sha256 = parts.find(|part| part.kind == "tool" && part.name == name).map(|part| part.value.clone());
            result.tools.push(Tool { name: name.to_owned(), version, sha256 });
        }
        let (reruns, trusted) = (&read(&self.reruns)?, &self.trusted);
        Ok(Evidence { sources: &sources, verifications: &verifications, reruns, trusted }.judge(result))
    }
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let mut result = CheckResult::new(&request.label, "dafny_check", &request.expect);
    let (mut verdict, mut summary) = request.proofs.judge(&runfiles, &mut result)?;
    if let Some(argument) = env::args().nth(1) {
        let text = format!("the argument {argument} cannot reach Dafny, which ran in the build. Use `dafny_flags`.");
        result.diagnostics.push(Diagnostic::error(text));
        (verdict, summary) = (Verdict::Incomplete, "The check takes no arguments.".to_owned());
    } else if verdict == Verdict::Passed && result.metrics["proofs"] == 0 {
        (verdict, summary) = (Verdict::Incomplete, "The program has nothing to prove.".to_owned());
    }
    if verdict != Verdict::Passed {
        result.bounds = Default::default();
    }
    result.conclude(verdict, summary);
    report::publish(&test, &result, None, None)?;
    Ok(result.exit_code())
}
