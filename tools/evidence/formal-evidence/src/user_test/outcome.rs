//! Judges a user's test. A rejection needs proof that it ran and found a defect, since a crash also exits with an error.

use super::cases::Cases;
use super::printed::Printed;
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use serde_json::json;
use system::process::Ending;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::Property;

const ADVICE: &str = "If that is how it reports a defect, give `failure_pattern` a line that it prints then.";

pub struct Finished {
    pub ending: Ending,
    /// Its JUnit report, if it wrote one.
    pub report: Option<Result<Cases>>,
    pub printed: Printed,
    pub has_failure_pattern: bool,
    pub is_shell_script: bool,
    /// A test framework removes its marker file when it ends in order.
    pub left_marker: bool,
    /// What it wrote to its `TEST_INFRASTRUCTURE_FAILURE_FILE`.
    pub breakdown: Option<String>,
}

impl Finished {
    pub fn judge(&self, test: &str, finding: &mut Finding) {
        let cases = self.report.as_ref().map_or(self.printed.cases, |report| report.as_ref().ok().copied());
        if let Some(Cases { ran, failed, broken, skipped }) = cases {
            let counts = [("cases", ran), ("failed_cases", failed + broken), ("skipped_cases", skipped)];
            finding.metrics.extend(counts.map(|(name, count)| (name, json!(count))));
        }
        match self.exit_code(cases) {
            Err(cause) => finding.stop(format!("{test} {cause}")),
            Ok(0) => {
                let with = cases.map(|cases| format!(", with {}", counted(cases.ran, "case"))).unwrap_or_default();
                finding.finish(Scope::OneTestRun, format!("{test} passed in one run{with}."));
                match cases {
                    None => finding.raise(Caveat::ExitCodeOnly),
                    Some(Cases { skipped: 0, .. }) => {}
                    Some(Cases { skipped, .. }) => {
                        finding.raise(Caveat::SkippedCases { cases: counted(skipped, "case") })
                    }
                }
            }
            Ok(code) => match self.proof_of_failure(code, cases) {
                Ok(proof) => finding
                    .violate([Property::named("test", test)], format!("{test} failed, with exit code {code}: {proof}")),
                Err(cause) => {
                    finding.diagnostics.extend((!self.has_failure_pattern).then(|| Diagnostic::error(ADVICE)));
                    finding.stop(format!("{test} exited with {code}, but {cause}"));
                }
            },
        }
    }

    /// Fails with the reason why the code means nothing.
    fn exit_code(&self, cases: Option<Cases>) -> Result<i32, String> {
        Err(match self.ending {
            Ending::TimedOut | Ending::Stopped => "ran out of time. Raise `timeout`.".to_owned(),
            Ending::Signalled(signal) => format!("was killed by signal {signal}."),
            Ending::Exited(code @ (..0 | 126..)) => {
                format!("exited with {code}, as when a command is missing or is killed.")
            }
            Ending::Exited(_) if let Some(cause) = &self.breakdown => {
                let cause = shortened(&cause.trim().lines().collect::<Vec<_>>().join(": "), 300);
                format!("reports a failure of its infrastructure: {cause}")
            }
            Ending::Exited(_) if self.left_marker => "exited before its end.".to_owned(),
            Ending::Exited(_) if let Some(Err(error)) = &self.report => {
                format!("left a JUnit report that cannot be read: {error}.")
            }
            Ending::Exited(_) if cases.is_some_and(|cases| cases.ran == 0) => "ran no test case.".to_owned(),
            Ending::Exited(0) if cases.is_some_and(|cases| cases.failed + cases.broken > 0) => {
                "exited as if it had passed, but reports failures.".to_owned()
            }
            Ending::Exited(code) => return Ok(code),
        })
    }

    /// Either result is the end of a sentence.
    fn proof_of_failure(&self, code: i32, cases: Option<Cases>) -> Result<String, String> {
        let Printed { failure, complaint, breakdown, declared_failure, has_errors, .. } = &self.printed;
        let said = |line: &String| format!("it printed `{line}`.");
        if self.has_failure_pattern {
            return declared_failure
                .as_ref()
                .map(said)
                .ok_or_else(|| "printed no line that matches `failure_pattern`.".to_owned());
        }
        if let Some(line) = breakdown {
            return Err(format!("may not have done its work: {}", said(line)));
        }
        match cases {
            Some(Cases { failed: 0, broken: 0, .. }) => Err("none of its cases failed.".to_owned()),
            Some(Cases { failed: 0, .. }) => {
                Err("its cases ended in errors, and none in a failed assertion.".to_owned())
            }
            Some(Cases { failed, .. }) => Ok(format!("{} found a defect.", counted(failed, "case"))),
            None if let Some(line) = failure => Ok(said(line)),
            // In a shell, 1 means false, and a command that cannot do its work says so on standard error.
            None if self.is_shell_script && code == 1 && !has_errors => {
                Ok("a condition of the script was false.".to_owned())
            }
            None if let Some(line) = complaint.as_ref().filter(|_| self.is_shell_script && code == 1) => Ok(said(line)),
            None => Err("nothing shows that a test ran and failed.".to_owned()),
        }
    }
}
