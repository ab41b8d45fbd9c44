//! What became of one mutant.

use diagnostics::text::shortened;
use serde::Serialize;
use verdicts::finding::Finding;
use verdicts::result::Property;

const MAX_CAUSE_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    /// By an invariant, a property, an assertion or a postcondition.
    Caught {
        by: String,
    },
    /// It deadlocks, and nothing else was found when the search went on.
    Deadlocked,
    /// It has the very steps of the unmutated model, so there is nothing to notice.
    Equivalent,
    Survived,
    Unevaluable {
        cause: String,
    },
    OverBudget {
        cause: String,
    },
}

impl Outcome {
    /// `judged` is the search's finding, as tla_check would have it.
    pub fn of(judged: &Finding, has_same_steps: bool, blames_the_model: bool) -> Self {
        match &judged.violations[..] {
            [] if judged.is_finished() && has_same_steps => Self::Equivalent,
            [] if judged.is_finished() => Self::Survived,
            // With more disk or stack it might survive.
            [] if !blames_the_model => Self::OverBudget { cause: judged.summary().to_owned() },
            [] => {
                let error = judged.diagnostics.iter().find(|each| each.is_error());
                let words: Vec<_> = error.map_or(judged.summary(), |error| &error.message).split_whitespace().collect();
                Self::Unevaluable { cause: shortened(&words.join(" "), MAX_CAUSE_CHARS) }
            }
            [only] if *only == Property::unnamed("deadlock") => Self::Deadlocked,
            all => Self::Caught { by: all.iter().map(Property::to_string).collect::<Vec<_>>().join(" and ") },
        }
    }

    pub fn is_noticed(&self) -> bool {
        matches!(self, Self::Caught { .. } | Self::Deadlocked)
    }

    /// Of a mutant that deadlocks, given the outcome of a second search that ignores deadlock.
    pub fn beyond_deadlock(self) -> Self {
        if matches!(self, Self::Caught { .. }) { self } else { Self::Deadlocked }
    }

    /// Its name in `metrics`.
    pub fn metric(&self) -> &'static str {
        match self {
            Self::Caught { .. } => "caught",
            Self::Deadlocked => "deadlocked",
            Self::Equivalent => "equivalent",
            Self::Survived => "survivors",
            Self::Unevaluable { .. } => "unevaluable",
            Self::OverBudget { .. } => "over_budget",
        }
    }

    /// Whether a tla_check of this mutant may well pass, though it behaves differently.
    pub fn needs_acceptance(&self) -> bool {
        matches!(self, Self::Survived | Self::OverBudget { .. })
    }

    /// Follows the mutant's name in a sentence.
    pub fn phrase(&self) -> String {
        match self {
            Self::Caught { by } => format!("is caught by {by}"),
            Self::Deadlocked => "is noticed only as a deadlock".to_owned(),
            Self::Equivalent => "changes no step of this model".to_owned(),
            Self::Survived => "survives".to_owned(),
            Self::Unevaluable { cause } => format!("cannot be evaluated: {cause}"),
            Self::OverBudget { cause } => format!("is undecided: {cause}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_the_machine_ended_may_hide_a_survivor() {
        let incomplete = Finding::default();
        let needs_acceptance = |blames_the_model| Outcome::of(&incomplete, false, blames_the_model).needs_acceptance();
        assert_eq!([true, false].map(needs_acceptance), [false, true]);
    }
}
