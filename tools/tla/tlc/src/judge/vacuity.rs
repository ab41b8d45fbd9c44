//! After a search with no violation: did the model do what the target says it must?

use super::{Conclusion, Cut, Run, name_of};
use crate::event::Coverage;
use crate::search::Band;
use diagnostics::text::{counted, grouped};
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::result::{Property, Status};

/// The attributes that fix a count, each with its metric and its noun.
const COUNTS: [(&str, &str, &str); 3] = [
    ("distinct_states", "distinct_states", "distinct state"),
    ("generated_states", "generated_states", "generated state"),
    ("levels", "depth", "level"),
];

pub fn of_search(run: &Run<'_>, coverage: &Coverage, cut: Option<Cut>, finding: &mut Finding) -> Conclusion {
    let idle: Vec<_> = coverage.transitions.iter().filter(|(_, count)| **count == 0).map(|(name, _)| &**name).collect();
    if !idle.is_empty() {
        finding.raise(Caveat::ActionsNeverTaken { actions: idle.join(", ") });
    }
    for definition in &coverage.idle_leads_to {
        let property = name_of(&run.model.properties, definition).unwrap_or(definition).to_owned();
        finding.raise(Caveat::IdleLeadsTo { property });
    }

    let (missing, mut sentences) = missing_witnesses(run, coverage);
    if let Some(Cut { steps, attribute }) = cut.filter(|_| !missing.is_empty()) {
        withdraw(&missing, finding);
        let within = format!(" within {}. ", counted(steps, "step"));
        return Err(sentences.join(&within) + &within + &format!("Raise `{attribute}` to look further."));
    }
    if let Some(attribute) = run.search.counts.keys().next().filter(|_| cut.is_some_and(Cut::is_by_time)) {
        withdraw(&Vec::from_iter(run.search.counts.keys().map(|each| Property::unnamed(each))), finding);
        return Err(format!(
            "The time was up before the search was finished, so `{attribute}` is not known. Raise `duration`."
        ));
    }

    finding.violations = missing;
    for (attribute, metric, noun) in COUNTS {
        let Some(Band(least, most)) = run.search.counts.get(attribute).copied() else { continue };
        let found = finding.metrics.get(metric).and_then(|count| count.as_u64());
        let found = found.ok_or_else(|| format!("TLC did not give the figure for `{attribute}`. See tlc.log."))?;
        if !(least..=most.unwrap_or(u64::MAX)).contains(&found) {
            finding.violations.push(Property::unnamed(attribute));
            let expected = match most {
                Some(most) if most == least => grouped(least),
                Some(most) => format!("from {} to {}", grouped(least), grouped(most)),
                None => format!("at least {}", grouped(least)),
            };
            sentences.push(format!("The model has {}, and `{attribute}` says {expected}", counted(found, noun)));
        }
    }
    if !sentences.is_empty() {
        finding.violate(
            [],
            format!("{}. Nothing else is violated, but perhaps for the wrong reason.", sentences.join(". ")),
        );
    }
    Ok(())
}

/// A sample cannot show that something never happens, so a missing witness is no violation.
pub fn of_simulation(run: &Run<'_>, drawn: u64, finding: &mut Finding) -> Conclusion {
    let (missing, _) = missing_witnesses(run, run.transcript.coverage.as_ref().unwrap_or(&Coverage::default()));
    if missing.is_empty() {
        return Ok(());
    }
    withdraw(&missing, finding);
    let clause = |each: &Property| {
        format!(
            "{} {}",
            if each.kind == "reachable" { "reaches" } else { "takes" },
            each.name.as_deref().unwrap_or_default()
        )
    };
    Err(format!(
        "Of {}, none {}. Raise `traces`, `duration` or `depth`, or ask tla_check whether any behaviour does.",
        counted(drawn, "random behaviour"),
        Vec::from_iter(missing.iter().map(clause)).join(", and none ")
    ))
}

/// Each with its sentence.
fn missing_witnesses(run: &Run<'_>, coverage: &Coverage) -> (Vec<Property>, Vec<String>) {
    let unreached = run.model.reachable.iter().filter(|goal| !coverage.reached.contains(&goal.definition));
    let unfired = run.model.must_fire.iter().filter(|action| !coverage.fired.contains(action));
    unreached
        .map(|goal| (Property::named("reachable", &goal.name), format!("No reachable state satisfies {}", goal.name)))
        .chain(unfired.map(|action| (Property::named("must_fire", action), format!("Action {action} is never taken"))))
        .unzip()
}

fn withdraw(properties: &[Property], finding: &mut Finding) {
    let unknown = finding.properties.iter_mut().filter(|checked| properties.contains(&checked.property));
    unknown.for_each(|checked| checked.status = Status::Unknown);
}
