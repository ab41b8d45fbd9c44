//! Compares what became of the mutants with what the target accepts.

use crate::mutant::Mutant;
use crate::name;
use crate::outcome::Outcome;
use crate::trials::Trials;
use anyhow::Result;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, did_you_mean};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use verdicts::caveat::{Caveat, Raised};
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Property, PropertyResult, Status};

/// Each outcome's name in `metrics`, and its words in the summary.
const TALLY: [(&str, &str); 6] = [
    ("caught", "caught"),
    ("deadlocked", "noticed only as a deadlock"),
    ("equivalent", "equivalent"),
    ("unevaluable", "not evaluable"),
    ("over_budget", "over budget"),
    ("survivors", "survived"),
];

/// An entry of the result's `mutants`.
#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    mutant: &'a Mutant,
    #[serde(flatten)]
    outcome: &'a Outcome,
    /// The reason, which may be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a str>,
}

impl Row<'_> {
    fn is_open(&self) -> bool {
        self.outcome.needs_acceptance() && self.accepted.is_none()
    }

    fn caveat(&self) -> Option<Raised> {
        let mutant = self.mutant.name.clone();
        let caveat = match self.outcome {
            Outcome::Survived | Outcome::OverBudget { .. } if !self.is_open() => Caveat::AcceptedSurvivor { mutant },
            Outcome::Unevaluable { .. } => Caveat::UnevaluableMutant { mutant },
            Outcome::Deadlocked => Caveat::MutantOnlyDeadlocks { mutant },
            Outcome::Equivalent => return Some(Caveat::EquivalentMutants.into()),
            _ => return None,
        };
        Some(caveat.at(self.mutant.location.clone()))
    }

    fn diagnostic(&self) -> Option<Diagnostic> {
        let Mutant { name, original, replacement, location, .. } = self.mutant;
        let sentence = format!("`{name}` {}", self.outcome.phrase().trim_end_matches('.'));
        let diagnostic = match (self.outcome, self.accepted) {
            (outcome, Some(_)) if !outcome.needs_acceptance() => {
                Diagnostic::error(format!("{sentence}. Its entry in `accepted_survivors` is stale: remove it."))
            }
            (_, Some("")) => Diagnostic::note(format!("{sentence}, and is accepted.")),
            (_, Some(reason)) => Diagnostic::note(format!("{sentence}, and is accepted: {reason}")),
            (Outcome::Survived, _) => {
                Diagnostic::error(format!("{sentence}: no property notices `{replacement}` in place of `{original}`."))
            }
            (Outcome::OverBudget { .. }, _) => Diagnostic::error(format!("{sentence}.")),
            (Outcome::Unevaluable { .. } | Outcome::Deadlocked, _) => Diagnostic::note(format!("{sentence}.")),
            (Outcome::Caught { .. } | Outcome::Equivalent, _) => return None,
        };
        Some(diagnostic.at(location.clone()))
    }
}

/// The reasons by mutant, and an error for each entry that names none.
fn match_entries<'a>(
    mutants: &[Mutant],
    accepted: &'a BTreeMap<String, String>,
) -> (BTreeMap<usize, &'a str>, Vec<Diagnostic>) {
    let indices: BTreeMap<_, _> =
        mutants.iter().enumerate().map(|(index, each)| (name::key(&each.name), index)).collect();
    let (mut reasons, mut errors) = (BTreeMap::new(), Vec::new());
    for (entry, reason) in accepted {
        let fault = match indices.get(&name::key(entry)) {
            Some(index) if reasons.insert(*index, &**reason).is_none() => continue,
            Some(_) => "names the same mutant as another entry.".to_owned(),
            None => {
                let advice = did_you_mean(entry, mutants.iter().map(|each| &*each.name));
                format!("is stale: the model has no such mutant.{advice}")
            }
        };
        errors.push(Diagnostic::error(format!("accepted_survivors: `{entry}` {fault}")));
    }
    (reasons, errors)
}

fn record(rows: &[Row<'_>], finding: &mut Finding) -> String {
    let count = |metric| rows.iter().filter(|row| row.outcome.metric() == metric).count();
    let accepted = rows.iter().filter(|row| row.accepted.is_some() && row.outcome.needs_acceptance()).count();
    finding.metrics.extend(TALLY.map(|(metric, _)| (metric, json!(count(metric)))));
    finding.metrics.extend([("mutants", json!(rows.len())), ("accepted", json!(accepted))]);
    finding.sections.insert("mutants", json!(rows));
    finding.diagnostics.extend(rows.iter().filter_map(Row::diagnostic));
    finding.caveats.extend(rows.iter().filter_map(Row::caveat));
    for row in rows.iter().filter(|row| row.is_open()) {
        let property = Property::named("survivor", &row.mutant.name);
        let has_survived = *row.outcome == Outcome::Survived;
        finding.violations.extend(has_survived.then(|| property.clone()));
        finding
            .properties
            .push(PropertyResult { property, status: if has_survived { Status::Violated } else { Status::Unknown } });
    }
    let parts = TALLY.iter().filter(|(metric, _)| count(metric) > 0);
    let mut parts: Vec<_> = parts.map(|(metric, words)| format!("{} {words}", count(metric))).collect();
    parts.extend((accepted > 0).then(|| format!("with {accepted} accepted")));
    let list = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
    format!("Tried {}{list}.", counted(rows.len() as u64, "mutant"))
}

fn how_to_accept(rows: &[Row<'_>]) -> Option<Diagnostic> {
    let quoted = |name: &str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    let open = rows.iter().filter(|row| row.is_open());
    let entries: String = open.map(|row| format!("\n{}: \"\",", quoted(&row.mutant.name))).collect();
    let advice = "To accept a mutant that does no harm, add it to `accepted_survivors`, with the reason:";
    (!entries.is_empty()).then(|| Diagnostic::note(format!("{advice}{entries}")))
}

/// `find_one_noticed` tells whether any mutant of any shard is noticed, or None if time runs out.
pub fn conclude(
    trials: &Trials,
    accepted: &BTreeMap<String, String>,
    expect: &str,
    find_one_noticed: impl FnOnce() -> Result<Option<bool>>,
    finding: &mut Finding,
) -> Result<()> {
    let Trials { mutants, shard, outcomes, jvms } = trials;
    let (reasons, unmatched) = match_entries(mutants, accepted);
    let row = |(index, outcome): (&usize, _)| Row {
        mutant: &mutants[*index],
        outcome,
        accepted: reasons.get(index).copied(),
    };
    let rows: Vec<_> = outcomes.iter().map(row).collect();
    let is_stale =
        !unmatched.is_empty() || rows.iter().any(|row| row.accepted.is_some() && !row.outcome.needs_acceptance());
    finding.diagnostics.extend(unmatched);
    let mut tally = record(&rows, finding);
    if shard.count > 1 {
        tally += &format!(" This is shard {} of {}.", shard.index + 1, shard.count);
    }
    finding.metrics.insert("jvms", json!(jvms));
    if expect == "pass" {
        finding.diagnostics.extend(how_to_accept(&rows));
    }
    // `expect` may spell a name in its own way, and reports compare it with the violations again.
    if let Some(expected) = expect.strip_prefix("survivor:") {
        let names = finding.violations.iter_mut().filter_map(|violation| violation.name.as_mut());
        names.filter(|name| name::key(name) == name::key(expected)).for_each(|name| expected.clone_into(name));
    }

    const MORE_TIME: &str = "Raise `timeout` or `shard_count`, or lower `max_states`.";
    let obstacle = if let Some(index) = trials.untried().next() {
        // It would pass for the whole count.
        let metrics = std::mem::take(&mut finding.metrics);
        let others = metrics.iter().filter(|(name, _)| *name != "survivors");
        finding.metrics.extend(others.map(|(name, value)| (name, value.clone())));
        let (left, name) = (counted(trials.untried().count() as u64, "mutant"), &mutants[index].name);
        format!("The test ran out of time at `{name}`, with {left} to go. {MORE_TIME}")
    } else if mutants.is_empty() {
        "The next-state relation has no guard, comparison or update to mutate.".to_owned()
    } else if !finding.violations.is_empty() && (expect == "pass" || !is_stale) {
        // A survivor comes first, as it does when the stale entry is another shard's. A control has all the mutants.
        let changes = counted(finding.violations.len() as u64, "change");
        finding.violate([], format!("The properties miss {changes} to the model's actions. {tally}"));
        return Ok(());
    } else if is_stale {
        "`accepted_survivors` is out of date.".to_owned()
    } else if rows.iter().any(Row::is_open) {
        let advice = "Raise `max_states` or `heap`, bound the model with `constraints`, or accept them.";
        format!("Some mutants are undecided, and may be survivors. {advice}")
    } else {
        match find_one_noticed()? {
            None => format!("The test ran out of time before it had seen any mutant caught. {MORE_TIME}"),
            Some(false) => "No mutant was caught, so nothing shows that the properties can fail.".to_owned(),
            Some(true) => {
                let exception = if reasons.is_empty() { "" } else { " but those accepted" };
                finding.raise(Caveat::SingleMutations);
                finding.finish(Scope::SingleMutations, format!("No mutant survives{exception}. {tally}"));
                return Ok(());
            }
        }
    };
    finding.stop(format!("{obstacle} {tally}"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutant::Kind;
    use crate::trials::WHOLE;
    use verdicts::policy::{self, Terms};
    use verdicts::result::{CheckResult, Verdict};

    /// Mutant `i` is named `A: drop gi`. Those beyond `outcomes` were not tried.
    fn concluded(count: usize, outcomes: &[Outcome], accepted: &[&str]) -> CheckResult {
        expecting("pass", count, outcomes, accepted)
    }

    fn expecting(expect: &str, count: usize, outcomes: &[Outcome], accepted: &[&str]) -> CheckResult {
        let mutant = |index| Mutant {
            name: format!("A: drop g{index}"),
            kind: Kind::Drop,
            location: None,
            original: format!("g{index}"),
            replacement: "TRUE".into(),
        };
        let trials = Trials {
            mutants: (0..count).map(mutant).collect(),
            shard: WHOLE,
            outcomes: outcomes.iter().cloned().enumerate().collect(),
            jvms: 1,
        };
        let accepted = accepted.iter().map(|name| (name.to_string(), String::new())).collect();
        let mut finding = Finding::default();
        conclude(&trials, &accepted, expect, || Ok(Some(outcomes.iter().any(Outcome::is_noticed))), &mut finding)
            .unwrap();
        policy::judge(&Terms::new("//:t", "tla_mutation_check", expect), finding)
    }

    fn caught() -> Outcome {
        Outcome::Caught { by: "invariant:I".into() }
    }

    #[test]
    fn each_outcome_has_a_verdict_with_and_without_acceptance() {
        use Verdict::{Incomplete, Passed, Rejected};
        for (outcome, expected) in [
            (caught(), [Passed, Incomplete]),
            (Outcome::Deadlocked, [Passed, Incomplete]),
            (Outcome::Equivalent, [Passed, Incomplete]),
            (Outcome::Unevaluable { cause: String::new() }, [Passed, Incomplete]),
            (Outcome::OverBudget { cause: String::new() }, [Incomplete, Passed]),
            (Outcome::Survived, [Rejected, Passed]),
        ] {
            let outcomes = [caught(), outcome];
            let verdicts = [&[][..], &["A:drop (g1)"]].map(|accepted| concluded(2, &outcomes, accepted).verdict);
            assert_eq!(verdicts, expected, "{outcomes:?}");
        }
    }

    #[test]
    fn a_pass_names_each_mutant_that_no_property_caught() {
        let with = |outcome, accepted| concluded(2, &[caught(), outcome], accepted);
        assert!(with(caught(), &[]).raises("single_mutations"));
        assert!(with(Outcome::Survived, &["A: drop g1"]).raises("accepted_survivor"));
        assert!(!with(Outcome::Survived, &[]).raises("accepted_survivor"));
        assert!(with(Outcome::Unevaluable { cause: String::new() }, &[]).raises("unevaluable_mutant"));
        assert!(with(Outcome::Deadlocked, &[]).raises("mutant_only_deadlocks"));
        assert!(with(Outcome::Equivalent, &[]).raises("equivalent_mutants"));
    }

    #[test]
    fn a_stale_entry_hides_no_survivor_and_lets_no_control_succeed() {
        let verdict = |expect| expecting(expect, 2, &[caught(), Outcome::Survived], &["A: drop g0"]).verdict;
        assert_eq!(["pass", "rejected"].map(verdict), [Verdict::Rejected, Verdict::Incomplete]);
    }

    #[test]
    fn a_control_keeps_its_own_spelling() {
        let expect = "survivor:A:drop (g1)";
        let result = expecting(expect, 2, &[caught(), Outcome::Survived], &[]);
        assert_eq!((&*result.expect, result.expectation_met), (expect, true));
    }

    #[test]
    fn an_entry_must_name_a_mutant_of_its_own() {
        for accepted in [["A: drop g1", "A: drop g7"], ["A: drop g1", "A:  drop g1"]] {
            assert_eq!(concluded(2, &[caught(), Outcome::Survived], &accepted).verdict, Verdict::Incomplete);
        }
    }

    #[test]
    fn a_pass_needs_a_mutant_that_was_noticed() {
        let outcomes = [Outcome::Equivalent, Outcome::Unevaluable { cause: String::new() }];
        assert_eq!(concluded(2, &outcomes, &[]).verdict, Verdict::Incomplete);
        assert_eq!(concluded(0, &[], &[]).verdict, Verdict::Incomplete);
    }

    #[test]
    fn running_out_of_time_gives_no_count_of_survivors() {
        let result = concluded(3, &[caught()], &[]);
        assert_eq!((result.verdict, result.metrics.get("survivors")), (Verdict::Incomplete, None));
        assert!(result.summary.contains("out of time at `A: drop g1`, with 2 mutants to go"), "{}", result.summary);
    }
}
