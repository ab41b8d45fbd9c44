//! All that a run has learnt. Its size does not grow with the number of cases.

use crate::checkers::Checker;
use crate::finding::Finding;
use crate::judge::Judgement;
use fuzz_terms::term::Term;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u64,
    pub machines: u64,
    /// The cases in which some checker's answer was compared with another opinion.
    pub compared: u64,
    pub judgements: BTreeMap<Checker, BTreeMap<Judgement, u64>>,
    /// By the id of a known difference.
    pub known: BTreeMap<String, u64>,
    /// For each library operator, the compared cases that evaluated it.
    pub operators: BTreeMap<String, u64>,
    /// The first case on which TLC did not answer in time, as its number and its text.
    pub timed_out: Option<(u64, String)>,
    pub findings: Vec<Finding>,
}

impl Tally {
    pub fn count(&mut self, checker: Checker, judgement: Judgement) {
        *self.judgements.entry(checker).or_default().entry(judgement).or_default() += 1;
    }

    /// Whether a disagreement repeats a finding, which then counts it.
    pub fn count_as_repeat(&mut self, checker: Checker, kind: Judgement, term: &Term) -> bool {
        let earlier = self.findings.iter_mut().find(|each| each.is_repeated_by(checker, kind, term));
        earlier.map(|finding| finding.occurrences += 1).is_some()
    }

    /// How many of a checker's cases were compared, and how many it had.
    pub fn share(&self, checker: Checker) -> (u64, u64) {
        let counts = || self.judgements.get(&checker).into_iter().flatten();
        let compared = counts().filter(|(judgement, _)| judgement.is_comparison()).map(|(_, count)| count).sum();
        (compared, counts().map(|(_, count)| count).sum())
    }
}
