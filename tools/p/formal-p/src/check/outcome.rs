//! Makes one verdict of what an engine found in each test case.

use crate::bug::Bug;
use crate::story::Story;
use anyhow::Result;
use diagnostics::Diagnostic;
use std::path::Path;
use verdicts::result::{CheckResult, Property, PropertyResult, Status, Verdict};

const EVENTS_IN_ORDER: usize = 15;

pub struct Found<'a> {
    pub test: &'a str,
    /// Such as `Schedule 7`.
    pub schedule: String,
    pub bug: Bug,
    pub story: Story<'a>,
}

impl Found<'_> {
    /// Writes the page, and returns the events for the log.
    pub fn tell(&self, outputs: &Path, result: &CheckResult) -> Result<String> {
        if self.story.is_empty() {
            return Ok(String::new());
        }
        self.story.write_page(outputs, result, Some(&self.bug))?;
        let (by_machine, in_order) = (self.story.by_machine(), self.story.in_order(EVENTS_IN_ORDER));
        Ok(format!("{by_machine}\nThe last events of {}, in order:\n{in_order}", self.test))
    }
}

pub enum Outcome<'a> {
    Holds,
    Violated(Box<Found<'a>>),
    /// With the reason.
    Unknown(String),
}

/// Returns the bugs. `outcomes` are in the order of `tests`, and may be fewer or more. `shown` is what a pass shows.
pub fn conclude<'a>(
    tests: &[String],
    outcomes: Vec<Outcome<'a>>,
    shown: (&str, String),
    result: &mut CheckResult,
) -> Vec<Found<'a>> {
    let is_pass = outcomes.len() == tests.len() && outcomes.iter().all(|outcome| matches!(outcome, Outcome::Holds));
    for (index, test) in tests.iter().enumerate() {
        let status = match outcomes.get(index) {
            Some(Outcome::Holds) => Status::Holds,
            Some(Outcome::Violated(_)) => Status::Violated,
            _ => Status::Unknown,
        };
        result.properties.push(PropertyResult { property: Property::named("test", test), status });
    }
    let mut found = Vec::new();
    for outcome in outcomes {
        match outcome {
            Outcome::Holds => {}
            Outcome::Unknown(reason) => result.diagnostics.push(Diagnostic::error(reason)),
            Outcome::Violated(each) => {
                let mut error = each.bug.diagnostic();
                if tests.len() > 1 {
                    error.message = format!("in {}, {}", each.test, error.message);
                }
                result.diagnostics.push(error);
                result.violations.extend(each.bug.violation.clone().filter(|new| !result.violations.contains(new)));
                found.push(*each);
            }
        }
    }
    if let Some(Found { test, schedule, bug, .. }) = found.first() {
        let others =
            if found.len() > 1 { format!(" In all, {} test cases have a bug.", found.len()) } else { String::new() };
        result
            .conclude(Verdict::Rejected, format!("{schedule} of {test} has {}: {}.{others}", bug.kind(), bug.headline));
    } else if is_pass {
        result.bounds.insert("scope", shown.0.into());
        result.conclude(Verdict::Passed, shown.1);
    } else {
        result.conclude(Verdict::Incomplete, "No bug was found, but the search was not finished.");
    }
    found
}

/// What a summary calls them.
pub fn subject(tests: &[String]) -> String {
    match tests {
        [only] => only.clone(),
        several => format!("each of {} test cases", several.len()),
    }
}
