//! However a check ends, it leaves a result, and only a finished one succeeds.
//!
//! The harness may end its process, so each test runs this program again as the check.

use anyhow::{Result, bail};
use harness::{Check, Context, Exhibit};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, process, thread};
use verdicts::finding::{Finding, Scope};
use verdicts::result::{CheckResult, Verdict};

struct Scripted(String);

impl Check for Scripted {
    fn run(self, _: &Context, finding: &mut Finding) -> Result<Exhibit> {
        finding.finish(Scope::Proved, "All is well.");
        match &*self.0 {
            "error" => bail!("the disk is full"),
            "panic" => panic!("an index is out of range"),
            "hang" => thread::sleep(Duration::from_secs(600)),
            _ => {}
        }
        Ok(Exhibit::default())
    }
}

fn ends(ending: &str, timeout: &str, code: i32, verdict: Verdict, says: &str) {
    if env::var_os("FORMAL_REQUEST").is_some() {
        process::exit(harness::test(Scripted(ending.to_owned())).unwrap().into());
    }
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    fs::create_dir(path("_main")).unwrap();
    fs::write(path("_main/t.check.json"), r#"{"check": {"label": "//:t", "rule": "r", "expect": "pass"}}"#).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .envs([("FORMAL_REQUEST", "_main/t.check.json"), ("TEST_TIMEOUT", timeout)])
        .envs(["TEST_SRCDIR", "TEST_TMPDIR", "TEST_UNDECLARED_OUTPUTS_DIR"].map(|name| (name, directory.path())))
        .output()
        .unwrap();
    let result: CheckResult = serde_json::from_slice(&fs::read(path("result.json")).unwrap()).unwrap();
    assert_eq!((output.status.code(), result.verdict), (Some(code), verdict), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains(says), "{output:?}");
}

#[test]
fn a_finished_check_passes() {
    ends("", "300", 0, Verdict::Passed, "PASSED: All is well.");
}

#[test]
fn an_error_undoes_a_finish() {
    ends("error", "300", 2, Verdict::Incomplete, "the disk is full");
}

#[test]
fn a_panic_leaves_a_result() {
    ends("panic", "300", 2, Verdict::Incomplete, "an index is out of range");
}

#[test]
fn a_check_that_overruns_its_deadline_leaves_a_result() {
    ends("hang", "1", 2, Verdict::Incomplete, "ran out of time");
}
