//! After a search with no violation: did the model do what the target says it must?

use super::{Conclusion, Run, name_of};
use crate::event::Coverage;
use diagnostics::text::{counted, grouped};
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::result::{Property, Status};

/// `bound` is the depth at which the search was cut, if it was.
pub fn conclude(
    run: &Run<'_>,
    coverage: &Coverage,
    distinct: u64,
    bound: Option<u64>,
    finding: &mut Finding,
) -> Conclusion {
    let idle: Vec<_> = coverage.transitions.iter().filter(|(_, count)| **count == 0).map(|(name, _)| &**name).collect();
    if !idle.is_empty() {
        finding.raise(Caveat::ActionsNeverTaken { actions: idle.join(", ") });
    }
    for definition in &coverage.idle_leads_to {
        let property = name_of(&run.model.properties, definition).unwrap_or(definition).to_owned();
        finding.raise(Caveat::IdleLeadsTo { property });
    }

    let unreached = run.model.reachable.iter().filter(|goal| !coverage.reached.contains(&goal.definition));
    let unfired = run.model.must_fire.iter().filter(|action| !coverage.fired.contains(action));
    let (missing, mut sentences): (Vec<_>, Vec<_>) = unreached
        .map(|goal| (Property::named("reachable", &goal.name), format!("No reachable state satisfies {}", goal.name)))
        .chain(unfired.map(|action| (Property::named("must_fire", action), format!("Action {action} is never taken"))))
        .unzip();
    if let Some(steps) = bound.filter(|_| !missing.is_empty()) {
        let unknown = finding.properties.iter_mut().filter(|checked| missing.contains(&checked.property));
        unknown.for_each(|checked| checked.status = Status::Unknown);
        let within = format!(" within {}. ", counted(steps, "step"));
        return Err(sentences.join(&within) + &within + "Raise `max_depth` to look further.");
    }

    finding.violations = missing;
    if let Some(expected) = run.search.distinct_states.filter(|expected| *expected != distinct) {
        finding.violations.push(Property::unnamed("distinct_states"));
        let (found, expected) = (counted(distinct, "distinct state"), grouped(expected));
        sentences.push(format!("The model has {found}, and `distinct_states` says {expected}"));
    }
    if !sentences.is_empty() {
        finding.violate(
            [],
            format!("{}. Nothing else is violated, but perhaps for the wrong reason.", sentences.join(". ")),
        );
    }
    Ok(())
}
