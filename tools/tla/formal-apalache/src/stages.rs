//! The queries that a mode is made of.

use anyhow::{Result, bail};
use apalache::checker::Checker;
use apalache::query::{Behaviours, Query};
use serde::Deserialize;
use tla_model::model::{Goal, Model};
use verdicts::result::Property;

const STUTTERING_NEXT: &str = "FormalNextOrStutter";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Typecheck,
    Bounded,
    Inductive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Types,
    /// It also shows that an execution has the full length.
    Invariants,
    Properties,
    /// The inductive invariant holds initially.
    Base,
    /// Every step preserves it.
    Step,
    /// It implies the invariants.
    Implication,
}

impl Mode {
    pub fn stages(self, model: &Model) -> Vec<Stage> {
        match self {
            Self::Typecheck => vec![Stage::Types],
            Self::Bounded if model.properties.is_empty() => vec![Stage::Invariants],
            Self::Bounded => vec![Stage::Invariants, Stage::Properties],
            Self::Inductive if model.invariants.is_empty() => vec![Stage::Base, Stage::Step],
            Self::Inductive => vec![Stage::Base, Stage::Step, Stage::Implication],
        }
    }
}

impl Stage {
    pub fn goals(self, model: &Model) -> &[Goal] {
        match self {
            Self::Types => &[],
            Self::Invariants | Self::Implication => &model.invariants,
            Self::Properties => &model.properties,
            Self::Base | Self::Step => model.symbolic.as_ref().map_or(&[], |each| each.inductive_invariant.as_slice()),
        }
    }

    pub fn property(self, goal: &Goal) -> Property {
        Property::named(if self == Self::Properties { "property" } else { "invariant" }, &goal.name)
    }

    /// As `expect` has it.
    pub fn part_of_induction(self) -> Option<&'static str> {
        match self {
            Self::Base => Some("base"),
            Self::Step => Some("step"),
            Self::Implication => Some("implication"),
            _ => None,
        }
    }

    /// `bound` is the target's `length`.
    pub fn length(self, model: &Model, bound: u32) -> u32 {
        match self {
            Self::Types | Self::Base => 0,
            Self::Invariants => bound,
            // A counterexample is a lasso, and it takes one more step to close it.
            Self::Properties => bound + 1,
            Self::Step => 1,
            Self::Implication => model.symbolic.iter().any(|each| !each.action_invariants.is_empty()).into(),
        }
    }

    pub fn query(self, checker: &mut Checker<'_>, bound: u32) -> Result<Query> {
        let model = checker.model;
        let mut query = checker.query(self.length(model, bound))?;
        let goals = self.goals(model).iter().map(|goal| goal.definition.clone()).collect();
        *(if self == Self::Properties { &mut query.properties } else { &mut query.invariants }) = goals;
        match (self, &mut query.behaviours) {
            (Self::Types | Self::Invariants | Self::Base, _) => {}
            (_, Behaviours::Specification(name)) => bail!("Apalache did not say what {name} consists of"),
            (Self::Properties, Behaviours::Steps { next, .. }) => {
                // Apalache looks only at lassos, and never stutters. So `[](x < 3)` would hold of a counter.
                let unchanged = checker.symbolic.variables.iter().map(|name| format!(" /\\ UNCHANGED {name}"));
                let definition = format!("{STUTTERING_NEXT} == {next} \\/ (TRUE{})", unchanged.collect::<String>());
                checker.define("the next-state relation with stuttering", definition);
                *next = STUTTERING_NEXT.to_owned();
            }
            (Self::Step | Self::Implication, Behaviours::Steps { init, .. }) => {
                let premises = model.symbolic.iter().flat_map(|symbolic| &symbolic.premises);
                Self::Base.goals(model).iter().chain(premises).for_each(|goal| init.clone_from(&goal.definition));
            }
        }
        Ok(query)
    }
}
