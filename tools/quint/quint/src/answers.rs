//! What the bridge reports.

use crate::tree::{Place, Program};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Versions { quint: String, node: String },
    Faults(Vec<Fault>),
    Outline(Vec<Declaration>),
    Compiled(Program),
    Plan(Plan),
    Tested(Tested),
    Simulated(Simulated),
    End,
}

#[derive(Debug, Deserialize)]
pub struct Fault {
    /// Quint's, such as `QNT508`. The bridge's own faults have none.
    pub code: String,
    pub message: String,
    pub place: Option<Place>,
}

#[derive(Debug, Deserialize)]
pub struct Declaration {
    pub module: String,
    pub name: String,
    /// `var`, `const`, or a definition's qualifier.
    pub kind: String,
    pub arity: usize,
    pub place: Place,
}

#[derive(Debug, Deserialize)]
pub struct Plan {
    pub tests: Vec<String>,
    /// Those that the filter leaves.
    pub chosen: Vec<String>,
    /// Those of them that are this shard's.
    pub own: Vec<String>,
    /// What looks like a test but is none, and is used by nothing.
    pub idle_runs: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Tested {
    pub name: String,
    pub samples: u64,
    pub is_random: bool,
    pub failure: Option<TestFailure>,
}

#[derive(Debug, Deserialize)]
pub struct TestFailure {
    pub fault: Fault,
    pub steps: Vec<Step>,
}

#[derive(Debug, Deserialize)]
pub struct Simulated {
    pub traces: u64,
    /// Those in which `init` held.
    pub started: u64,
    /// The Rust evaluator does not count them.
    pub steps: Option<u64>,
    pub longest: u64,
    pub invariants: Vec<String>,
    /// Each with the number of traces that reached it.
    pub witnesses: Vec<(String, u64)>,
    pub failure: Option<SimulationFailure>,
}

#[derive(Debug, Deserialize)]
pub struct SimulationFailure {
    /// None if it cannot be drawn alone.
    pub behaviour: Option<u64>,
    pub violated: Vec<(String, Option<Place>)>,
    pub fault: Option<Fault>,
    pub steps: Vec<Step>,
}

/// Values are ITF, as text.
#[derive(Debug, Deserialize)]
pub struct Step {
    pub state: String,
    pub action: Option<Action>,
}

#[derive(Debug, Deserialize)]
pub struct Action {
    pub name: String,
    pub arguments: Vec<String>,
    pub place: Option<Place>,
}
