//! Makes one finding of what an engine found in each test case.

use super::selection::Selection;
use crate::bug::Bug;
use crate::story::Story;
use diagnostics::Diagnostic;
use harness::Exhibit;
use p_model::Model;
use std::collections::BTreeMap;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Piece, Scope};
use verdicts::result::{Property, PropertyResult, Status};

/// How many of a buggy schedule's last events are kept.
pub const EVENTS_KEPT: usize = 500;
const EVENTS_IN_ORDER: usize = 15;

pub struct Found<'a> {
    pub test: &'a str,
    /// Such as `Schedule 7`.
    pub schedule: String,
    pub bug: Bug,
    pub story: Story<'a>,
}

pub enum Outcome<'a> {
    /// With how many events each of the test case's specs observed.
    Holds(BTreeMap<String, u64>),
    Violated(Box<Found<'a>>),
    /// With the reason.
    Unknown(String),
}

/// Tells the first bug.
pub fn exhibit(found: &[Found]) -> Exhibit {
    let Some(Found { test, bug, story, .. }) = found.first().filter(|first| !first.story.is_empty()) else {
        return Exhibit::default();
    };
    let text =
        format!("{}\nThe last events of {test}, in order:\n{}", story.by_machine(), story.in_order(EVENTS_IN_ORDER));
    Exhibit { execution: Some(story.execution(Some(bug))), text: Some(text), ..Exhibit::default() }
}

/// Returns the bugs. `outcomes` are in the order of the instances, and may be fewer or more. `shown` is what a pass shows.
pub fn conclude<'a>(
    model: &Model,
    tests: &Selection,
    outcomes: Vec<Outcome<'a>>,
    shown: (Scope, String),
    finding: &mut Finding,
) -> Vec<Found<'a>> {
    let count = tests.instances.len();
    let is_whole = outcomes.len() == count && outcomes.iter().all(|outcome| matches!(outcome, Outcome::Holds(_)));
    let by_instance: BTreeMap<_, _> = tests.instances.iter().zip(&outcomes).collect();
    for test in &tests.instances {
        let status = match by_instance.get(test) {
            Some(Outcome::Holds(_)) => Status::Holds,
            Some(Outcome::Violated(_)) => Status::Violated,
            _ => Status::Unknown,
        };
        finding.properties.push(PropertyResult { property: Property::named("test", test), status });
    }
    for (name, instances) in &tests.named {
        let piece = weigh(model, name, instances.iter().map(|instance| by_instance.get(instance).copied()), finding);
        finding.pieces.extend((tests.named.len() > 1).then_some(piece));
    }
    let mut found = Vec::new();
    for outcome in outcomes {
        match outcome {
            Outcome::Holds(_) => {}
            Outcome::Unknown(reason) => finding.diagnostics.push(Diagnostic::error(reason)),
            Outcome::Violated(each) => {
                let mut error = each.bug.diagnostic();
                if count > 1 {
                    error.message = format!("in {}, {}", each.test, error.message);
                }
                finding.diagnostics.push(error);
                finding.violations.extend(each.bug.violation.clone().filter(|new| !finding.violations.contains(new)));
                found.push(*each);
            }
        }
    }
    if let Some(Found { test, schedule, bug, .. }) = found.first() {
        let others =
            if found.len() > 1 { format!(" In all, {} test cases have a bug.", found.len()) } else { String::new() };
        finding.violate([], format!("{schedule} of {test} has {}: {}.{others}", bug.kind(), bug.headline));
    } else if is_whole {
        finding.finish(shown.0, shown.1);
    } else {
        finding.stop("No bug was found, but the search was not finished.");
    }
    found
}

/// A test with parameters counts as one, since a bug or an event may need some values of them.
fn weigh<'a>(
    model: &Model,
    test: &str,
    outcomes: impl Iterator<Item = Option<&'a Outcome<'a>>>,
    finding: &mut Finding,
) -> Piece {
    let (mut violations, mut observed, mut all_hold) = (Vec::new(), BTreeMap::<&str, u64>::new(), true);
    for outcome in outcomes {
        all_hold &= matches!(outcome, Some(Outcome::Holds(_)));
        match outcome {
            Some(Outcome::Holds(counts)) => {
                counts.iter().for_each(|(spec, count)| *observed.entry(spec).or_default() += count)
            }
            Some(Outcome::Violated(found)) => violations.extend(found.bug.violation.clone()),
            _ => {}
        }
    }
    for (spec, _) in observed.into_iter().filter(|(_, count)| all_hold && *count == 0) {
        let doubt = Caveat::IdleSpec { spec: spec.to_owned(), place: test.to_owned() };
        finding.raise(doubt.at(model.machine(spec).map(|spec| spec.location.clone())));
    }
    Piece { name: test.to_owned(), violations }
}
