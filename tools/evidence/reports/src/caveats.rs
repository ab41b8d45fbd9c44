//! What qualifies a check's outcome: the caveats of all its shards, with the reasons that its target gives.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use verdicts::caveat::Raised;
use verdicts::result::CheckResult;

/// How many of one kind a page for people lists. JSON and SARIF have them all.
const MOST_LISTED: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Qualifier {
    #[serde(flatten)]
    pub caveat: Raised,
    /// Why an accepted doubt is safe, as the target says today.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl fmt::Display for Qualifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.caveat.fmt(f)?;
        self.reason.iter().try_for_each(|reason| write!(f, " The reason: {reason}"))
    }
}

pub fn of_shards(results: &[CheckResult], accept: &BTreeMap<String, String>) -> Vec<Qualifier> {
    let mut seen = HashSet::new();
    let caveats = results
        .iter()
        .flat_map(CheckResult::shown_caveats)
        .filter(|each| seen.insert((&each.message, each.location.as_ref().map(ToString::to_string))));
    let qualifier = |caveat: &Raised| {
        let reason = accept.get(&caveat.name).filter(|_| caveat.accepted).cloned();
        Qualifier { caveat: caveat.clone(), reason }
    };
    caveats.map(qualifier).collect()
}

pub fn sentences(qualifiers: &[Qualifier]) -> Vec<String> {
    let (mut counts, mut seen) = (BTreeMap::<&str, usize>::new(), HashSet::new());
    let mut lines = Vec::new();
    for each in qualifiers.iter().filter(|each| seen.insert(&each.caveat.message)) {
        let count = counts.entry(&each.caveat.name).or_default();
        *count += 1;
        lines.extend((*count <= MOST_LISTED).then(|| each.to_string()));
    }
    let unlisted = counts.into_iter().filter(|(_, count)| *count > MOST_LISTED);
    lines.extend(unlisted.map(|(name, count)| format!("There are {} more of the kind `{name}`.", count - MOST_LISTED)));
    lines
}
