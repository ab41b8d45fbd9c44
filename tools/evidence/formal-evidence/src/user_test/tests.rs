//! Verdicts on tests that really run. A script that prints a framework's lines stands in for it.

use super::*;
use verdicts::policy::{self, Terms};
use verdicts::result::CheckResult;
use verdicts::result::Verdict::{Incomplete, Passed, Rejected};

fn judged(script: &str, failure_pattern: &str) -> CheckResult {
    let directory = tempfile::tempdir().unwrap();
    let arguments = vec!["-c".to_owned(), script.to_owned()];
    let request = Request { arguments, failure_pattern: failure_pattern.to_owned(), ..Request::default() };
    let finished = request.execute(Path::new("/bin/sh"), directory.path(), directory.path(), None, |_| {}).unwrap();
    let mut finding = Finding::default();
    Finished { is_shell_script: !script.starts_with(": binary"), ..finished }.judge("//:test", &mut finding);
    policy::judge(&Terms::new("//:evidence", "formal_evidence", "rejected"), finding)
}

fn reporting(cases: &str, code: u8) -> String {
    format!("echo '<testsuite>{cases}</testsuite>' > $XML_OUTPUT_FILE; exit {code}")
}

fn printing(lines: &str, code: u8) -> String {
    format!(": binary; cat >&2 <<'END'\n{lines}\nEND\nexit {code}")
}

#[test]
fn a_report_must_be_whole_and_agree_with_the_exit_code() {
    let (passing, failing) = ("<testcase/>", "<testcase><failure/></testcase>");
    for (script, verdict) in [
        (reporting(passing, 0), Passed),
        (reporting(failing, 1), Rejected),
        (reporting(failing, 0), Incomplete),
        (reporting(passing, 1), Incomplete),
        (reporting("<testcase><error/></testcase>", 1), Incomplete),
        (reporting("<testcase><skipped/></testcase>", 0), Incomplete),
        (reporting("", 0), Incomplete),
        (reporting(passing, 0).replace("</testsuite>", ""), Incomplete),
        (format!("touch $TEST_PREMATURE_EXIT_FILE; {}", reporting(passing, 0)), Incomplete),
        (format!("echo no device > $TEST_INFRASTRUCTURE_FAILURE_FILE; {}", reporting(failing, 1)), Incomplete),
    ] {
        assert_eq!(judged(&script, "").verdict, verdict, "{script}");
    }
    assert!(judged(&reporting("<testcase/><testcase><skipped/></testcase>", 0), "").raises("skipped_cases"));
    assert!(judged("true", "").raises("exit_code_only"));
}

#[test]
fn a_framework_must_say_that_a_case_failed() {
    for (lines, code, verdict) in [
        ("test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured", 101, Rejected),
        ("test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured", 0, Incomplete),
        ("thread 'main' panicked at a.rs:1:1:\nno fixture", 101, Incomplete),
        ("--- FAIL: TestLock (0.00s)\nFAIL", 1, Rejected),
        ("--- FAIL: TestLock (0.00s)\npanic: nil map", 2, Incomplete),
        ("testing: warning: no tests to run\nPASS", 0, Incomplete),
        ("Ran 2 tests in 0.001s\n\nFAILED (failures=1)", 1, Rejected),
        ("Ran 2 tests in 0.001s\n\nFAILED (errors=1)", 1, Incomplete),
        ("Ran 1 test in 0.001s\n\nOK (skipped=1)", 0, Incomplete),
        ("==== 1 failed, 2 passed in 0.03s ====", 1, Rejected),
        ("==== 2 passed, 1 error in 0.03s ====", 1, Incomplete),
        ("2 passed, 1 warning in 0.03s", 0, Passed),
        ("Traceback (most recent call last):\nAssertionError: 1 != 2", 1, Rejected),
        ("Traceback (most recent call last):\nKeyError: 'a'", 1, Incomplete),
        ("Exception in thread \"main\" java.lang.AssertionError", 1, Rejected),
        ("Exception in thread \"main\" java.lang.NullPointerException", 1, Incomplete),
        ("OK (2 tests)", 0, Passed),
        ("", 1, Incomplete),
    ] {
        assert_eq!(judged(&printing(lines, code), "").verdict, verdict, "{lines}");
    }
}

#[test]
fn a_script_fails_by_a_false_condition_and_not_by_an_error() {
    for (script, verdict) in [
        ("echo checking; [ a = b ]", Rejected),
        ("set -x; echo a | grep -q b", Rejected),
        (r#"printf '%s%secho a\ngrep -q b\n' "$PS4" "$PS4" >&2; exit 1"#, Rejected),
        (r#"printf '%s%secho a\ngrep -q b\nno database\n' "$PS4" "$PS4" >&2; exit 1"#, Incomplete),
        ("echo 'expected 1, got 2' >&2; exit 1", Rejected),
        ("echo 'FAIL: lost an update' >&2; exit 3", Rejected),
        ("echo 'failed to reach the database' >&2; exit 1", Incomplete),
        ("cat missing.txt", Incomplete),
        ("echo 'usage: t FILE'; exit 1", Incomplete),
        ("if then", Incomplete),
        ("exit 3", Incomplete),
        ("no_such_command", Incomplete),
        ("kill -9 $$", Incomplete),
    ] {
        assert_eq!(judged(script, "").verdict, verdict, "{script}");
    }
}

#[test]
fn a_declared_pattern_is_enough_and_is_needed() {
    assert_eq!(judged(&printing("lost 3 updates", 9), r"lost \d").verdict, Rejected);
    assert_eq!(judged(&reporting("<testcase><failure/></testcase>", 1), r"lost \d").verdict, Incomplete);
}
