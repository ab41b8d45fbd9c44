//! After a search with no violation: did the model do what the target says it must?

use super::{Conclusion, Run};
use crate::event::Coverage;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, grouped};
use verdicts::result::{CheckResult, Property, Status, Verdict};

/// None if nothing is amiss. `bound` is the depth at which the search was cut, if it was.
pub fn conclude(
    run: &Run<'_>,
    coverage: &Coverage,
    distinct: u64,
    bound: Option<u64>,
    result: &mut CheckResult,
) -> Option<Conclusion> {
    let idle: Vec<_> = coverage.transitions.iter().filter(|(_, count)| **count == 0).map(|(name, _)| &**name).collect();
    if !idle.is_empty() {
        result.diagnostics.push(Diagnostic::warning(format!("These actions were never taken: {}.", idle.join(", "))));
    }

    let unreached = run.model.reachable.iter().filter(|goal| !coverage.reached.contains(&goal.definition));
    let unfired = run.model.must_fire.iter().filter(|action| !coverage.fired.contains(action));
    let (missing, mut sentences): (Vec<_>, Vec<_>) = unreached
        .map(|goal| (Property::named("reachable", &goal.name), format!("No reachable state satisfies {}", goal.name)))
        .chain(unfired.map(|action| (Property::named("must_fire", action), format!("Action {action} is never taken"))))
        .unzip();
    if let Some(steps) = bound.filter(|_| !missing.is_empty()) {
        let unknown = result.properties.iter_mut().filter(|checked| missing.contains(&checked.property));
        unknown.for_each(|checked| checked.status = Status::Unknown);
        let within = format!(" within {}. ", counted(steps, "step"));
        return Some((Verdict::Incomplete, sentences.join(&within) + &within + "Raise `max_depth` to look further."));
    }

    result.violations = missing;
    if let Some(expected) = run.search.distinct_states.filter(|expected| *expected != distinct) {
        result.violations.push(Property::unnamed("distinct_states"));
        let (found, expected) = (counted(distinct, "distinct state"), grouped(expected));
        sentences.push(format!("The model has {found}, and `distinct_states` says {expected}"));
    }
    let summary = format!("{}. Nothing else is violated, but perhaps for the wrong reason.", sentences.join(". "));
    (!sentences.is_empty()).then_some((Verdict::Rejected, summary))
}
