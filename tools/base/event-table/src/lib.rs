//! What a binding tells instrumentation and trace checks: its events, and the part of the model that each stands for.
//!
//! It is the input of trace checks, so it holds only what can change their results.

use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};
use verdicts::fingerprint::Part;

/// Those that an action can be given. Without `parameters`, it gets the first few, in this order.
pub const IDENTITIES: [&str; 3] = ["actor", "operation", "entity"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EventTable {
    pub label: String,
    /// The first half of the link IDs.
    pub alias: String,
    /// Recorders write it into each trace. It covers the sources' tokens and this table, but no layout or position.
    pub binding_id: String,
    /// Why the binding is rejected or incomplete. With any, whatever consumes it is incomplete.
    pub errors: Vec<Diagnostic>,
    pub steps: Vec<Step>,
    pub states: Vec<State>,
    pub hidden_actions: Vec<String>,
    /// The digests of the sources, for `formal status` to name what changed.
    #[serde(default)]
    pub parts: Vec<Part>,
}

/// One `capture` entry of a step binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Such as `pool::take`.
    pub binding: String,
    pub point: Point,
    pub classification: Classification,
    /// The operator in the root module.
    pub action: String,
    pub arity: usize,
    #[serde(default = "always")]
    pub has_actor: bool,
    #[serde(default = "always")]
    pub has_operation: bool,
    pub has_entity: bool,
    pub argument_count: usize,
    /// In the action's order, if the capture names them.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// The IDs of state bindings.
    pub observe: Vec<String>,
    /// The statement in the user's code.
    pub location: Location,
}

fn always() -> bool {
    true
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub given: Given,
}

/// Where an event has a parameter's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    Identity(String),
    /// By its index.
    Argument(usize),
}

/// A state binding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub binding: String,
    /// A variable or an operator in the root module.
    pub endpoint: String,
    /// 1 for an operator that is given the entity, and otherwise 0.
    pub arity: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Point {
    Invoke,
    Commit,
    Complete,
    Fault,
    Cleanup,
}

impl Point {
    /// As links and traces spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invoke => "invoke",
            Self::Commit => "commit",
            Self::Complete => "complete",
            Self::Fault => "fault",
            Self::Cleanup => "cleanup",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Classification {
    Transition,
    Stutter,
    /// Not decided yet. It blocks instrumentation.
    Unresolved,
}
