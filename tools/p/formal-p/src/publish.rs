//! How every check ends.

use anyhow::Result;
use harness::report;
use system::bazel_test::BazelTest;
use verdicts::result::{CheckResult, Verdict};

/// Takes the steps to show, or what stopped the check. Returns the test's exit code.
pub fn publish(test: &BazelTest, mut result: CheckResult, steps: Result<Option<String>>) -> Result<u8> {
    let steps = steps.unwrap_or_else(|error| {
        result.diagnostics.extend(diagnostics::from_error(error));
        result.conclude(Verdict::Incomplete, "Nothing was checked, because of the errors below.");
        None
    });
    report::publish_with_text(test, &result, steps.as_deref())?;
    Ok(result.exit_code())
}
