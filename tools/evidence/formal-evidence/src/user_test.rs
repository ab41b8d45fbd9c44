//! The test behind `formal_evidence`: runs a user's test as Bazel would, and gives it a result.

use crate::junit::Cases;
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use harness::report;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::process::Command;
use std::{env, fs};
use system::bazel_test::BazelTest;
use system::process::{self, Ending};
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Property, Verdict};

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    test: String,
    program: String,
    arguments: Vec<String>,
    env: BTreeMap<String, String>,
}

struct Finished {
    ending: Ending,
    /// Its JUnit report, if it wrote one.
    xml: Option<String>,
    /// A test framework removes its marker file when it ends in order.
    left_marker: bool,
    /// What it wrote to its `TEST_INFRASTRUCTURE_FAILURE_FILE`.
    breakdown: Option<String>,
}

pub fn run(request: &Request) -> Result<u8> {
    let test = BazelTest::from_environment()?;
    let mut result = CheckResult::new(&request.label, "formal_evidence", &request.expect);
    let extra: Vec<_> = env::args().skip(1).collect();

    if env::var_os("TESTBRIDGE_TEST_ONLY").is_some() {
        result
            .diagnostics
            .push(Diagnostic::note("--test_filter was ignored, since the claim is about the whole test."));
    }
    match execute(request, &extra, &test) {
        Ok(finished) => judge(&request.test, &finished, &mut result),
        Err(error) => {
            result.diagnostics.extend(diagnostics::from_error(error));
            result.conclude(Verdict::Incomplete, format!("{} could not be run.", request.test));
        }
    }
    report::publish(&test, &result, None, None)?;
    Ok(result.exit_code())
}

fn execute(request: &Request, extra: &[String], test: &BazelTest) -> Result<Finished> {
    let outputs = test.outputs.join("test");
    let (xml, marker, temp) = (outputs.join("test.xml"), test.scratch.join("running"), test.scratch.join("tmp"));
    [&outputs, &temp].into_iter().try_for_each(fs::create_dir_all)?;
    let mut command = Command::new(Runfiles::locate()?.path(&request.program)?);
    command.args(&request.arguments).args(extra);
    command.env_remove(crate::REQUEST_VARIABLE).env_remove("TESTBRIDGE_TEST_ONLY").envs(&request.env);
    command.env("TEST_UNDECLARED_OUTPUTS_DIR", &outputs).env("XML_OUTPUT_FILE", &xml).env("TEST_TMPDIR", &temp);
    command.env("TEST_PREMATURE_EXIT_FILE", &marker).env("TEST_TARGET", &request.test);
    let breakdown = test.scratch.join("infrastructure_failure");
    command.env("TEST_INFRASTRUCTURE_FAILURE_FILE", &breakdown);
    let ending = process::run(command, test.deadline(), |line| {
        report::say(line);
        ControlFlow::Continue(())
    })?;
    let read = |path| fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Finished { ending, xml: read(xml), left_marker: marker.exists(), breakdown: read(breakdown) })
}

fn judge(test: &str, finished: &Finished, result: &mut CheckResult) {
    let cases = finished.xml.as_deref().map(Cases::in_report);
    let (ran, failed, skipped) = (cases.map(|all| all.ran), cases.map(|all| all.failed), cases.map(|all| all.skipped));
    let counts = [("cases", ran), ("failed_cases", failed), ("skipped_cases", skipped)];
    result.metrics.extend(counts.into_iter().filter_map(|(name, count)| Some((name, json!(count?)))));
    let (verdict, what) = match finished.ending {
        Ending::TimedOut | Ending::Stopped => (Verdict::Incomplete, "ran out of time. Raise `timeout`.".to_owned()),
        Ending::Signalled(signal) => (Verdict::Incomplete, format!("was killed by signal {signal}.")),
        Ending::Exited(code @ 126..) => {
            (Verdict::Incomplete, format!("exited with {code}, as when a command is missing or is killed."))
        }
        Ending::Exited(_) if let Some(cause) = &finished.breakdown => {
            let cause = shortened(&cause.trim().lines().collect::<Vec<_>>().join(": "), 300);
            (Verdict::Incomplete, format!("reports a failure of its infrastructure: {cause}"))
        }
        Ending::Exited(_) if finished.left_marker => (Verdict::Incomplete, "exited before its end.".to_owned()),
        Ending::Exited(_) if ran == Some(0) => (Verdict::Incomplete, "ran no test case.".to_owned()),
        Ending::Exited(0) if failed > Some(0) => {
            (Verdict::Incomplete, "exited as if it had passed, but its report lists failures.".to_owned())
        }
        Ending::Exited(0) => {
            result.bounds.insert("scope", json!("one_test_run"));
            let how = ran.map_or("by its exit code alone: it writes no JUnit report".to_owned(), |ran| {
                format!("with {}", counted(ran, "case"))
            });
            (Verdict::Passed, format!("passed in one run, {how}."))
        }
        Ending::Exited(code) => {
            result.violations.push(Property::named("test", test));
            (Verdict::Rejected, format!("failed, with exit code {code}."))
        }
    };
    result.conclude(verdict, format!("{test} {what}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_needs_the_exit_code_and_the_report_to_agree() {
        let (one, failing) = ("<testcase name='a'/>", "<testcase><failure/></testcase>");
        let printed = "<testcase/><system-out><![CDATA[<failure/>]]> &lt;error&gt;</system-out><errors/>";
        let cases = [
            (Ending::Exited(0), None, false, Verdict::Passed),
            (Ending::Exited(0), Some(one), false, Verdict::Passed),
            (Ending::Exited(0), Some(printed), false, Verdict::Passed),
            (Ending::Exited(1), Some(failing), false, Verdict::Rejected),
            (Ending::Exited(101), None, false, Verdict::Rejected),
            (Ending::Exited(0), Some(failing), false, Verdict::Incomplete),
            (Ending::Exited(0), Some("<testsuites/>"), false, Verdict::Incomplete),
            (Ending::Exited(0), Some("<testcase><skipped/></testcase>"), false, Verdict::Incomplete),
            (Ending::Exited(0), Some(one), true, Verdict::Incomplete),
            (Ending::Exited(127), None, false, Verdict::Incomplete),
            (Ending::Signalled(9), None, false, Verdict::Incomplete),
            (Ending::TimedOut, Some(one), false, Verdict::Incomplete),
        ];
        for (ending, xml, left_marker, verdict) in cases {
            let mut result = CheckResult::new("//:evidence", "formal_evidence", "pass");
            judge(
                "//:test",
                &Finished { ending, xml: xml.map(str::to_owned), left_marker, breakdown: None },
                &mut result,
            );
            assert_eq!(result.verdict, verdict, "{}", result.summary);
        }
    }

    #[test]
    fn a_failure_of_the_infrastructure_meets_no_control() {
        let mut result = CheckResult::new("//:evidence", "formal_evidence", "rejected");
        let breakdown = Some("emulator\nno device\n".to_owned());
        judge(
            "//:test",
            &Finished { ending: Ending::Exited(1), xml: None, left_marker: false, breakdown },
            &mut result,
        );
        assert_eq!(result.exit_code(), 2);
        assert!(result.summary.ends_with("emulator: no device"), "{}", result.summary);
    }
}
