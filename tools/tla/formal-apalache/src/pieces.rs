//! The inductive step in pieces: each is about one lemma and one group of transitions.

use anyhow::Result;
use apalache::checker::{Answer, Checker};
use apalache::finding::Finding as Outcome;
use apalache::query::{Group, Query};
use harness::{Context, Exhibit, ahead};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use verdicts::finding::Finding;

/// The pieces that build actions have checked.
#[derive(Deserialize)]
pub struct Pieces {
    lemmas: Vec<String>,
    groups: u64,
    /// Their runfiles.
    directories: Vec<String>,
}

/// Says in a piece's finding which it is.
pub fn mark(lemma: &str, group: Option<Group>, finding: &mut Finding) {
    finding.bounds.insert("piece", identity(lemma, group.unwrap_or(Group { index: 0, count: 1 })));
}

fn identity(lemma: &str, Group { index, count }: Group) -> Value {
    json!({"lemma": lemma, "group": index + 1, "groups": count})
}

/// A group may have no step, so long as another has. The first group answers for that, by looking among them all.
pub fn has_no_step(answer: &mut Answer, query: &Query, checker: &mut Checker<'_>) -> Result<bool> {
    let Some(group) = query.group.filter(|_| matches!(answer.finding, Outcome::TooShort(_))) else { return Ok(false) };
    if group.index > 0 {
        return Ok(true);
    }
    let any = checker.verify(&mut Query { group: None, invariants: Vec::new(), ..query.clone() })?;
    let has_step = matches!(any.finding, Outcome::Holds(_));
    *answer = if has_step { Answer { finding: answer.finding.clone(), ..any } } else { any };
    Ok(has_step)
}

impl Pieces {
    /// Adds what the pieces found. Returns what to show, if the step is not preserved or not wholly covered.
    pub fn join(&self, context: &Context, finding: &mut Finding) -> Result<Option<Exhibit>> {
        let mut covered = BTreeSet::new();
        for directory in &self.directories {
            let directory = context.runfiles.path(directory)?;
            let Ok(piece) = ahead::finding_in(&directory) else { continue };
            finding.caveats.extend_from_slice(&piece.caveats);
            if !piece.violations.is_empty() {
                finding.violate(piece.violations.clone(), piece.summary());
                finding.diagnostics.extend(piece.diagnostics);
                finding.properties.splice(0..0, piece.properties);
                finding.sections = piece.sections;
                return ahead::exhibit_in(&directory, &context.test).map(Some);
            }
            covered.extend(piece.bounds.get("piece").filter(|_| piece.is_finished()).map(ToString::to_string));
        }
        finding.metrics.insert("pieces", json!(covered.len()));
        let missing = self.missing(&covered);
        if !missing.is_empty() {
            finding
                .stop(format!("The inductive step is undecided. These pieces have no result: {}.", missing.join(", ")));
        }
        Ok((!missing.is_empty()).then(Exhibit::default))
    }

    fn missing(&self, covered: &BTreeSet<String>) -> Vec<String> {
        let pairs = self.lemmas.iter().flat_map(|lemma| (0..self.groups).map(move |index| (lemma, index)));
        let is_missing = |(lemma, index): &(&String, u64)| {
            !covered.contains(&identity(lemma, Group { index: *index, count: self.groups }).to_string())
        };
        pairs
            .filter(is_missing)
            .map(|(lemma, index)| format!("{lemma} for group {} of {}", index + 1, self.groups))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_lemma_and_group_needs_its_own_piece() {
        let piece = |lemma, index, count| {
            let mut finding = Finding::default();
            mark(lemma, Some(Group { index, count }), &mut finding);
            finding.bounds["piece"].to_string()
        };
        let pieces = Pieces { lemmas: vec!["A".into(), "B".into()], groups: 2, directories: Vec::new() };
        let mut covered = BTreeSet::from([piece("A", 0, 2), piece("A", 1, 2), piece("B", 0, 2), piece("B", 1, 3)]);
        assert_eq!(pieces.missing(&covered), ["B for group 2 of 2"]);
        covered.insert(piece("B", 1, 2));
        assert!(pieces.missing(&covered).is_empty());
    }
}
