//! What a test's own output shows of how it went.

use super::cases::Cases;
use anyhow::{Context, Result};
use diagnostics::text::shortened;
use regex::Regex;
use system::process::Stream;

/// The lines with which frameworks close a run. Counts that end in `_of` are part of an earlier `total`.
const TOTALS: [&str; 5] = [
    // Rust
    r"^test result: \w+\. (?<passed>\d+) passed; (?<failed>\d+) failed; (?<skipped>\d+) ignored",
    // pytest
    r"^=* ?(?:(?<failed>\d+) failed,? )?(?:(?<passed>\d+) passed,? )?(?:(?<skipped>\d+) skipped,? )?(?:\d+ (?:deselected|xfailed|xpassed|warnings?),? )*(?:(?<broken>\d+) errors? )?in \d+\.\d+s",
    // unittest, which says the total first
    r"^Ran (?<total>\d+) tests? in \d",
    r"^(?:OK|FAILED) \(\b(?:failures=(?<failed_of>\d+),? ?)?(?:errors=(?<broken_of>\d+),? ?)?(?:skipped=(?<skipped_of>\d+))?(?:(?:, )?(?:un)?expected [^)]*)?\)$",
    // Go
    r"^testing: warning: no tests to run",
];

/// A case failed, or an assertion did: in Go, TAP, JUnit 4, Python, Java and Node, and as scripts often say it.
const FAILURE: &str = r"^\s*--- FAIL: |^\s*not ok\b|^FAILURES!!!|^(?:Exception in thread \S+ )?[\w.]*Assertion(?:Failed)?Error\b|^FAIL(?:ED)?:";

/// What a script may say before it exits with 1.
const COMPLAINT: &str =
    r"^\W*FAIL(?:ED)?\b\W*$|(?i:\bexpected\b.*\b(?:got|found|but|actual)\b|\bassertion failed\b|\bmismatch\b)";

/// The test could not do its work. This outweighs a failure, which may be a mere consequence.
const BREAKDOWN: &str = r"^panic: |^fatal error: |^\s*[Uu]sage:|: command not found$|: not found$|: No such file or directory|: Permission denied$|: unbound variable$|: syntax error|Os \{ code: \d+|\b(?:ModuleNotFoundError|ImportError|FileNotFoundError|NoClassDefFoundError|ClassNotFoundException|ExceptionInInitializerError)\b";

/// What `set -x` puts before each command. Dash writes a trace word by word, so those of a pipeline run into each other,
/// and only the number of these tells how many lines are traces. Unlike the usual `+ `, arguments do not hold it.
pub const TRACE_PREFIX: &str = "+\t";

/// Only so much of a line is looked at.
const MAX_LINE_CHARS: usize = 400;

#[derive(Default)]
pub struct Printed {
    pub cases: Option<Cases>,
    /// The first line of each kind.
    pub failure: Option<String>,
    pub complaint: Option<String>,
    pub breakdown: Option<String>,
    /// One that matches the target's `failure_pattern`.
    pub declared_failure: Option<String>,
    /// Whether standard error has more than a shell's trace of its commands.
    pub has_errors: bool,
}

pub struct Reader {
    totals: [Regex; TOTALS.len()],
    signs: [Regex; 3],
    declared: Option<Regex>,
    unended_traces: usize,
    pub printed: Printed,
}

impl Reader {
    pub fn new(failure_pattern: &str) -> Result<Self> {
        let own = |pattern| Regex::new(pattern).expect("our patterns are well-formed");
        let declared = (!failure_pattern.is_empty()).then(|| Regex::new(failure_pattern)).transpose();
        let declared = declared.context("`failure_pattern` is no regular expression")?;
        Ok(Self {
            totals: TOTALS.map(own),
            signs: [FAILURE, COMPLAINT, BREAKDOWN].map(own),
            declared,
            unended_traces: 0,
            printed: Printed::default(),
        })
    }

    pub fn read(&mut self, stream: Stream, line: &str) {
        let Printed { cases, failure, complaint, breakdown, declared_failure, has_errors } = &mut self.printed;
        if stream == Stream::Error {
            self.unended_traces += line.matches(TRACE_PREFIX).count();
            if self.unended_traces > 0 || line.starts_with('+') {
                self.unended_traces = self.unended_traces.saturating_sub(1);
                return;
            }
        }
        *has_errors |= stream == Stream::Error && !line.trim().is_empty();
        let short = shortened(line, MAX_LINE_CHARS);
        if declared_failure.is_none() && self.declared.as_ref().is_some_and(|pattern| pattern.is_match(line)) {
            *declared_failure = Some(short.clone());
        }
        for (first, sign) in [failure, complaint, breakdown].into_iter().zip(&self.signs) {
            if first.is_none() && sign.is_match(&short) {
                *first = Some(short.trim().to_owned());
            }
        }
        if let Some(found) = self.totals.iter().find_map(|total| total.captures(&short)) {
            let count =
                |name| found.name(name).and_then(|digits| digits.as_str().parse::<u32>().ok()).map_or(0, u64::from);
            let cases = cases.get_or_insert_default();
            cases.ran += count("total") + count("passed") + count("failed") + count("broken");
            cases.ran = cases.ran.saturating_sub(count("skipped_of"));
            cases.failed += count("failed") + count("failed_of");
            cases.broken += count("broken") + count("broken_of");
            cases.skipped += count("skipped") + count("skipped_of");
        }
    }
}
