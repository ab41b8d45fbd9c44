//! The judged evidence. As JSON, this is what `--format json` prints.

use crate::caveats::Qualifier;
use crate::plan::Claim;
use diagnostics::text::counted;
use reviews::change::Change;
use reviews::review::{self, Link, Review};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use verdicts::result::{CheckResult, Verdict};

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Passed,
    Rejected,
    Incomplete,
    Stale,
    NoResult,
    /// Its test passed, but the result was not delivered.
    Unavailable,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Rejected => "rejected",
            Self::Incomplete => "incomplete",
            Self::Stale => "stale",
            Self::NoResult => "no result here",
            Self::Unavailable => "evidence unavailable",
        }
    }
}

impl From<Verdict> for State {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Passed => Self::Passed,
            Verdict::Rejected => Self::Rejected,
            Verdict::Incomplete => Self::Incomplete,
        }
    }
}

/// What a reader should make of a check or a review. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Bad,
    Open,
    Good,
}

impl Tone {
    pub fn of(review: &Review) -> Self {
        match review.status {
            _ if review.is_current() => Self::Good,
            review::Status::Rejected => Self::Bad,
            _ => Self::Open,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    #[serde(flatten)]
    pub claim: Claim,
    pub state: State,
    /// Only a current result meets an expectation.
    pub expectation_met: bool,
    /// What was shown or found, or why there is nothing current.
    pub reason: String,
    /// Of every shard. Empty unless the results are current.
    #[serde(default)]
    pub caveats: Vec<Qualifier>,
    /// Since a stale result.
    pub changes: Vec<Change>,
    /// The labels of all that it cites, of those that are not current, and of those that are method summaries.
    pub reviews: Vec<String>,
    pub open_reviews: Vec<String>,
    pub conditional_on: Vec<String>,
    pub bindings: Vec<String>,
    /// Summed over shards. For a cached result, the time of the run that was cached.
    pub seconds: Option<f64>,
    pub cached: Option<bool>,
    pub builds: bool,
    pub ran_out_of_time: bool,
    /// Some of its shards have run, and others have not.
    #[serde(skip)]
    pub lacks_parts: bool,
    /// One for each shard, the one that decides first. Those of a stale check are of other inputs than today's.
    pub results: Vec<CheckResult>,
}

impl Check {
    pub fn is_unexpected(&self) -> bool {
        matches!(self.state, State::Passed | State::Rejected) && !self.expectation_met
    }

    pub fn tone(&self) -> Tone {
        match self.expectation_met {
            _ if self.is_unexpected() => Tone::Bad,
            true if self.open_reviews.is_empty() => Tone::Good,
            _ => Tone::Open,
        }
    }

    /// Its state, set against its expectation.
    pub fn outcome(&self) -> &'static str {
        match (self.state, self.expectation_met) {
            (State::Rejected, true) => "rejected, as expected",
            (State::Passed, false) => "passed, but must not",
            (state, _) => state.name(),
        }
    }

    /// The claim, or for want of one the label.
    pub fn title(&self) -> &str {
        if self.claim.claim.is_empty() { &self.claim.label } else { &self.claim.claim }
    }

    pub fn current_results(&self) -> &[CheckResult] {
        if self.state == State::Stale || !self.builds { &[] } else { &self.results }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub schema_version: u32,
    pub source: String,
    /// Whether checks or results may be missing, and why.
    pub partial: bool,
    pub gaps: Vec<String>,
    /// All three by label.
    pub checks: BTreeMap<String, Check>,
    pub reviews: BTreeMap<String, Review>,
    pub bindings: BTreeMap<String, Vec<Link>>,
    pub next_steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.reviews.is_empty()
    }

    /// The checks, with those that need attention first.
    pub fn worst_first(&self) -> Vec<&Check> {
        let mut checks: Vec<_> = self.checks.values().collect();
        checks.sort_by_key(|check| (check.tone(), check.expectation_met));
        checks
    }

    pub fn open_reviews(&self) -> impl Iterator<Item = &Review> {
        self.reviews.values().filter(|review| !review.is_current())
    }

    /// 0 when all is current and as expected. 1 for a definite failure or an open review. 2 when we cannot tell.
    pub fn exit_code(&self) -> u8 {
        let is_rejected = |review| Tone::of(review) == Tone::Bad;
        if self.checks.values().any(Check::is_unexpected) || self.reviews.values().any(is_rejected) {
            1
        } else if self.partial || self.is_empty() || self.checks.values().any(|check| !check.expectation_met) {
            2
        } else {
            u8::from(self.open_reviews().next().is_some())
        }
    }

    /// How many checks have each outcome.
    pub fn tally(&self) -> Vec<(Tone, &'static str, usize)> {
        let mut counts = BTreeMap::new();
        for check in self.checks.values() {
            let tone = if check.expectation_met { Tone::Good } else { check.tone() };
            *counts.entry((tone, check.state, check.outcome())).or_default() += 1;
        }
        counts.into_iter().map(|((tone, _, outcome), count)| (tone, outcome, count)).collect()
    }

    /// Counts, and never one verdict on the whole.
    pub fn headline(&self) -> String {
        if self.is_empty() {
            return "No checks or reviews were found.".to_owned();
        }
        let met = self.checks.values().filter(|check| check.expectation_met).count();
        let mut text = format!("{met} of {} current and as expected.", counted(self.checks.len() as u64, "check"));
        if !self.reviews.is_empty() {
            let current = self.reviews.len() - self.open_reviews().count();
            text += &format!(" {current} of {} current.", counted(self.reviews.len() as u64, "review"));
        }
        text
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.1} s"),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// The earlier run's source.
    pub baseline: String,
    /// The worst first.
    pub differences: Vec<Difference>,
    pub unchanged: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Difference {
    pub label: String,
    /// The outcomes. None where the run lacks this check or review.
    pub before: Option<String>,
    pub after: Option<String>,
    pub tone: Tone,
    pub details: Vec<String>,
}

impl Difference {
    pub fn transition(&self) -> String {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) if before == after => format!("still {after}"),
            (Some(before), Some(after)) => format!("{before} → {after}"),
            (None, after) => format!("new: {}", after.as_deref().unwrap_or_default()),
            (Some(before), None) => format!("gone, was {before}"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// `build`, `investigate`, `review`, `download`, `rerun` or `larger_budget`.
    pub kind: String,
    pub labels: Vec<String>,
    pub reason: String,
    /// For a shell.
    pub command: String,
}
