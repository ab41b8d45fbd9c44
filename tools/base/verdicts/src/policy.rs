//! The one place where a finding becomes a verdict.

use crate::caveat::{Class, Raised};
use crate::finding::Finding;
use crate::fingerprint::Fingerprint;
use crate::result::{CheckResult, PropertyResult, SCHEMA_VERSION, Status, Verdict, shows};
use diagnostics::Diagnostic;
use serde::Deserialize;
use serde_json::json;
use std::collections::{BTreeSet, HashSet};

/// What a target asks of its check.
#[derive(Clone, Debug, Deserialize)]
pub struct Terms {
    pub label: String,
    pub rule: String,
    pub expect: String,
    /// The keys of `accept`. The reasons are prose, and stay out of the test's inputs.
    #[serde(default)]
    pub accept: BTreeSet<String>,
}

impl Terms {
    pub fn new(label: &str, rule: &str, expect: &str) -> Self {
        Self { label: label.to_owned(), rule: rule.to_owned(), expect: expect.to_owned(), accept: BTreeSet::new() }
    }

    /// Whether this caveat would stand in the way of a pass.
    pub fn refuses(&self, caveat: &Raised) -> bool {
        caveat.class == Class::Doubt && !self.accept.contains(&caveat.name)
    }
}

pub fn judge(terms: &Terms, mut finding: Finding) -> CheckResult {
    let caveats = weighed(terms, finding.caveats);
    let has_error = finding.diagnostics.iter().any(Diagnostic::is_error);
    let open: Vec<_> = caveats.iter().filter(|caveat| caveat.is_open()).collect();
    let (verdict, headline) = match finding.scope {
        _ if !finding.violations.is_empty() => (Verdict::Rejected, finding.summary),
        None if finding.summary.is_empty() => (Verdict::Incomplete, "The check came to no end.".to_owned()),
        None => (Verdict::Incomplete, finding.summary),
        Some(_) if has_error => (Verdict::Incomplete, "No defect was found, but there are errors.".to_owned()),
        Some(_) if !open.is_empty() => {
            finding.diagnostics.push(Diagnostic::note(format!("Apart from that: {}", finding.summary)));
            (Verdict::Incomplete, "No defect was found, but a pass could be false.".to_owned())
        }
        Some(scope) => {
            finding.bounds.insert("scope", json!(scope));
            let unused = terms.accept.iter().filter(|name| caveats.iter().all(|caveat| caveat.name != **name));
            let note = |name| Diagnostic::note(format!("The target accepts `{name}`, which this run did not raise."));
            finding.diagnostics.extend(unused.map(note));
            (Verdict::Passed, finding.summary)
        }
    };
    if verdict == Verdict::Incomplete {
        finding.diagnostics.extend(advice(&open));
    }
    withdraw(&mut finding.properties, &open);
    let is_control = verdict == Verdict::Rejected && terms.expect != "pass";
    let lacking = finding.pieces.into_iter().filter(|piece| is_control && !shows(&piece.violations, &terms.expect));
    let mut result = CheckResult {
        schema_version: SCHEMA_VERSION,
        label: terms.label.clone(),
        check: terms.rule.clone(),
        verdict,
        expect: terms.expect.clone(),
        expectation_met: false,
        expectation_unmet_in: lacking.map(|piece| piece.name).collect(),
        summary: headline,
        bounds: finding.bounds,
        caveats,
        violations: finding.violations,
        properties: finding.properties,
        diagnostics: finding.diagnostics,
        metrics: finding.metrics,
        tools: finding.tools,
        inputs: finding.inputs,
        fingerprint: Fingerprint::of_this_test(),
        sections: finding.sections,
    };
    result.summary += &result.caveats_in_words();
    result.expectation_met = result.meets(&terms.expect);
    result
}

/// Each caveat once, with the open doubts first and the bounds last.
fn weighed(terms: &Terms, mut caveats: Vec<Raised>) -> Vec<Raised> {
    let mut seen = HashSet::new();
    caveats.retain(|each| seen.insert((each.message.clone(), each.location.as_ref().map(ToString::to_string))));
    caveats.iter_mut().for_each(|each| each.accepted = each.class == Class::Doubt && !terms.refuses(each));
    caveats.sort_by_key(|each| (!each.is_open(), !each.accepted));
    caveats
}

/// What is in doubt is not known to hold. A doubt that stands in a trace leaves the other traces as they are.
fn withdraw(properties: &mut [PropertyResult], open: &[&Raised]) {
    let trace_of = |each: &PropertyResult| each.property.name.clone().filter(|_| each.property.kind == "trace");
    let traces: HashSet<_> = properties.iter().filter_map(trace_of).collect();
    let trace_with = |doubt: &&Raised| traces.get(&doubt.location.as_ref()?.path);
    let doubted: HashSet<_> = open.iter().map(trace_with).collect();
    for each in properties.iter_mut().filter(|each| each.status == Status::Holds && !open.is_empty()) {
        if doubted.contains(&None) || trace_of(each).is_none_or(|name| doubted.contains(&Some(&name))) {
            each.status = Status::Unknown;
        }
    }
}

/// Where each open doubt is, and what to do about each kind.
fn advice(open: &[&Raised]) -> Vec<Diagnostic> {
    let places = open.iter().filter(|doubt| doubt.location.is_some());
    let mut errors: Vec<_> = places.map(|doubt| Diagnostic::error(&doubt.message).at(doubt.location.clone())).collect();
    let mut advised = HashSet::new();
    errors.extend(open.iter().filter(|doubt| advised.insert(&doubt.name)).map(|doubt| {
        let (name, remedy) = (&doubt.name, doubt.remedy());
        Diagnostic::error(format!("{remedy}\nOr say why it is safe here: accept = {{\"{name}\": \"...\"}}"))
    }));
    errors
}

#[cfg(test)]
mod tests;
