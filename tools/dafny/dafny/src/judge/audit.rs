//! Compares what the program takes on trust with what its targets list.

use super::Evidence;
use crate::record::Finding;
use diagnostics::Diagnostic;
use serde_json::json;
use std::collections::BTreeSet;
use verdicts::result::{CheckResult, Property, PropertyResult, Status};

const CONTRADICTION: &str = "contradiction";

#[derive(Default)]
pub struct Counts {
    pub listed: u64,
    pub unlisted: u64,
    pub vacuous: u64,
}

/// Whether a message says that a whole postcondition is empty. A lesser obligation under contradictory assumptions is
/// usual in a proof by contradiction, and stays a warning.
pub fn is_vacuous(message: &str) -> bool {
    message.starts_with("ensures clause proved using contradictory assumptions")
}

fn description(kind: &str) -> &'static str {
    match kind {
        "assume" => "assumes something",
        "axiom" => "is an axiom",
        "bodiless" => "makes a promise that no body proves",
        CONTRADICTION => "has a postcondition that was proved from contradictory assumptions, and so says nothing",
        "expect" => "has an `expect`, which its postcondition may rest on",
        "extern" => "stands for code that Dafny does not see",
        "hypothesis" => "has no body, so its abstract module's proofs hold only once a refinement gives it one",
        "only" => "has {:only}, which turns other proofs off",
        "termination" => "is not proved to terminate",
        _ => "has an attribute that turns verification off",
    }
}

fn findings(evidence: &Evidence) -> Vec<Finding> {
    let mut findings: Vec<_> = evidence.verifications.iter().flat_map(|file| file.findings.clone()).collect();
    for (_, proof) in evidence.proofs() {
        let location = proof.messages.iter().find(|each| is_vacuous(&each.text)).map(|each| each.location.clone());
        let (kind, name) = (CONTRADICTION.to_owned(), proof.name.clone());
        findings.extend(location.map(|location| Finding { kind, name, location }));
    }
    findings
}

pub fn report(evidence: &Evidence, result: &mut CheckResult) -> Counts {
    let (mut counts, mut used, mut assumptions) = (Counts::default(), BTreeSet::new(), Vec::new());
    for Finding { kind, name, location } in findings(evidence) {
        let (key, location) = (format!("{kind}:{name}"), location.and_then(|place| evidence.sources.locate(&place)));
        let what = format!("{name} {}", description(&kind));
        let entry = [&key, &name].into_iter().find_map(|key| evidence.trusted.get_key_value(key));
        let diagnostic = match entry.filter(|_| kind != "only") {
            None if kind == "hypothesis" => Diagnostic::note(what),
            Some((key, reason)) => {
                used.insert(key);
                counts.listed += 1;
                assumptions.push(json!({"kind": kind, "name": name, "location": location, "reason": reason}));
                Diagnostic::note(format!("{what}. It is trusted: {reason}"))
            }
            None => {
                let (violated, count) = match &*kind {
                    CONTRADICTION => (CONTRADICTION, &mut counts.vacuous),
                    _ => ("audit", &mut counts.unlisted),
                };
                *count += 1;
                let violation = Property::named(violated, &name);
                if !result.violations.contains(&violation) {
                    result.violations.push(violation);
                }
                Diagnostic::error(match &*kind {
                    "only" => format!("{what}. Remove it."),
                    _ => format!("{what}.\nTo accept that, add to the target: trusted = {{\"{key}\": \"the reason\"}}"),
                })
            }
        };
        result.diagnostics.push(diagnostic.at(location));
    }
    for key in evidence.trusted.keys().filter(|key| !used.contains(key)) {
        result.diagnostics.push(Diagnostic::warning(format!("`trusted` lists {key}, which matches no assumption")));
    }

    let has_flag = |flag: &str| evidence.verifications.iter().any(|file| file.flags.iter().any(|each| each == flag));
    if has_flag("--standard-libraries") {
        counts.listed += 1;
        assumptions.push(json!({"kind": "library", "name": "Std", "reason": "Dafny's makers verified it."}));
        result.diagnostics.push(Diagnostic::note("Dafny's standard libraries are trusted, and not verified again"));
    }
    let mut looked_for_contradictions = !has_flag("--warn-contradictory-assumptions=false");
    if !looked_for_contradictions {
        result.diagnostics.push(Diagnostic::note("`dafny_flags` turns off the search for contradictory assumptions"));
    }
    for (_, proof) in evidence.proofs().filter(|(_, proof)| proof.is_second_try) {
        looked_for_contradictions = false;
        let text = format!("{} was not searched for contradictory assumptions: that ran out of resource", proof.name);
        let place = proof.location.as_ref().and_then(|place| evidence.sources.locate(place));
        result.diagnostics.push(Diagnostic::warning(text).at(place));
    }
    for (kind, count, was_sought) in
        [("audit", counts.unlisted, true), (CONTRADICTION, counts.vacuous, looked_for_contradictions)]
    {
        let status = match count {
            0 if was_sought => Status::Holds,
            0 => Status::Unknown,
            _ => Status::Violated,
        };
        result.properties.push(PropertyResult { property: Property::unnamed(kind), status });
    }
    result.sections.insert("assumptions", json!(assumptions));
    counts
}
