//! Compares what the program takes on trust with what its targets list.

use super::evidence::Evidence;
use crate::record::Assumption;
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use serde_json::json;
use std::collections::BTreeSet;
use verdicts::caveat::{Caveat, Raised};
use verdicts::finding::Finding;
use verdicts::result::{Property, PropertyResult, Status};

const CONTRADICTION: &str = "contradiction";

#[derive(Default)]
pub struct Audit {
    /// What is listed.
    pub trusted: BTreeSet<String>,
    /// They qualify a pass.
    pub caveats: Vec<Raised>,
    pub unlisted: u64,
    pub vacuous: u64,
}

/// Whether a message says that a whole postcondition is empty. A lesser obligation under contradictory assumptions is
/// usual in a proof by contradiction.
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
        "hypothesis" => "has no body",
        "only" => "has {:only}, which turns other proofs off",
        "termination" => "is not proved to terminate",
        _ => "has an attribute that turns verification off",
    }
}

fn assumptions_in(evidence: &Evidence) -> Vec<Assumption> {
    let mut findings: Vec<_> = evidence.verifications.iter().flat_map(|file| file.findings.clone()).collect();
    for (_, proof) in evidence.proofs() {
        let location = proof.messages.iter().find(|each| is_vacuous(&each.text)).map(|each| each.location.clone());
        let (kind, name) = (CONTRADICTION.to_owned(), proof.name.clone());
        findings.extend(location.map(|location| Assumption { kind, name, location }));
    }
    findings
}

pub fn report(evidence: &Evidence, finding: &mut Finding) -> Audit {
    let (mut audit, mut used, mut assumptions) = (Audit::default(), BTreeSet::new(), Vec::new());
    for Assumption { kind, name, location } in assumptions_in(evidence) {
        let (key, location) = (format!("{kind}:{name}"), evidence.locate(&location));
        let what = format!("{name} {}", description(&kind));
        let entry = [&key, &name].into_iter().find_map(|key| evidence.trusted.get_key_value(key));
        let diagnostic = match entry.filter(|_| kind != "only") {
            None if kind == "hypothesis" => {
                audit.caveats.push(Caveat::AbstractHypothesis { name }.at(location));
                continue;
            }
            Some((key, reason)) => {
                used.insert(key);
                audit.trusted.insert(name.clone());
                assumptions.push(json!({"kind": kind, "name": name, "location": location, "reason": reason}));
                Diagnostic::note(format!("{what}. It is trusted: {reason}"))
            }
            None => {
                let (violated, count) = match &*kind {
                    CONTRADICTION => (CONTRADICTION, &mut audit.vacuous),
                    _ => ("audit", &mut audit.unlisted),
                };
                *count += 1;
                let violation = Property::named(violated, &name);
                if !finding.violations.contains(&violation) {
                    finding.violations.push(violation);
                }
                Diagnostic::error(match &*kind {
                    "only" => format!("{what}. Remove it."),
                    _ => format!("{what}.\nTo accept that, add to the target: trusted = {{\"{key}\": \"the reason\"}}"),
                })
            }
        };
        finding.diagnostics.push(diagnostic.at(location));
    }
    for key in evidence.trusted.keys().filter(|key| !used.contains(key)) {
        finding.diagnostics.push(Diagnostic::warning(format!("`trusted` lists {key}, which matches no assumption")));
    }

    if evidence.verifications.iter().any(|file| file.has_flag("--standard-libraries")) {
        audit.trusted.insert("Dafny's standard libraries".to_owned());
        assumptions.push(json!({"kind": "library", "name": "Std", "reason": "Dafny's makers verified it."}));
    }
    if !audit.trusted.is_empty() {
        let names: Vec<_> = audit.trusted.iter().map(String::as_str).collect();
        audit.caveats.push(Caveat::TakenOnTrust { what: shortened(&names.join(", "), 200) }.into());
    }
    let messages = evidence.proofs().flat_map(|(_, proof)| &proof.messages);
    let unreachable = messages.filter(|each| each.text.starts_with("proved using contradictory assumptions")).count();
    if unreachable > 0 {
        audit
            .caveats
            .push(Caveat::UnreachableObligations { obligations: counted(unreachable as u64, "obligation") }.into());
    }
    let unsearched = unsearched(evidence);
    let looked_for_contradictions = unsearched.is_empty();
    audit.caveats.extend(unsearched);
    for (kind, count, was_sought) in
        [("audit", audit.unlisted, true), (CONTRADICTION, audit.vacuous, looked_for_contradictions)]
    {
        let status = match count {
            0 if was_sought => Status::Holds,
            0 => Status::Unknown,
            _ => Status::Violated,
        };
        finding.properties.push(PropertyResult { property: Property::unnamed(kind), status });
    }
    finding.sections.insert("assumptions", json!(assumptions));
    audit
}

/// The postconditions that may be vacuous, for all that we know.
fn unsearched(evidence: &Evidence) -> Vec<Raised> {
    let doubt = |subject: &str, cause: &str| Caveat::UnsearchedContradictions {
        subject: subject.to_owned(),
        cause: cause.to_owned(),
    };
    let is_trusted =
        |name| [format!("{CONTRADICTION}:{name}"), name].iter().any(|key| evidence.trusted.contains_key(key));
    let promising = evidence.proofs().filter(|(_, proof)| !proof.promises_nothing && !is_trusted(proof.name.clone()));
    let doubts = promising.filter_map(|(file, proof)| {
        if file.has_flag("--warn-contradictory-assumptions=false") {
            return Some(doubt(&file.root, "`dafny_flags` turns that off").into());
        }
        proof.is_second_try.then(|| doubt(&proof.name, "that ran out of resource").at(evidence.locate(&proof.location)))
    });
    doubts.collect()
}
