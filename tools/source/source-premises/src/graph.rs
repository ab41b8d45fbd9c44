//! What a front end hands to the rules: control flow, reduced to the events that one premise is about.

use diagnostics::Location;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Paths meet or part here.
    Join,
    /// Only for showing a path.
    Note(String),
    /// The acquire returned, or the guard was locked.
    Gate,
    /// The gate returned this.
    Outcome(bool),
    /// The effect or the release is called, or the guard is unlocked.
    Effect,
    Touch,
    /// A flag gets a value, or an unknown one. Flags are Boolean locals, and whether a clean-up is pending.
    Set(usize, Option<bool>),
    /// Only paths on which the flag can have this value go on.
    Assume(usize, bool),
    Exit,
}

#[derive(Debug, Deserialize)]
pub struct Node {
    pub event: Event,
    pub line: u32,
    pub column: u32,
    pub next: Vec<usize>,
}

/// One function. It starts at its first node.
#[derive(Debug, Deserialize)]
pub struct Graph {
    pub path: String,
    pub nodes: Vec<Node>,
    /// Whether the premise is bound to this function, rather than sharing a field with it.
    pub is_bound: bool,
    /// Whether its callers hold the guard.
    pub starts_held: bool,
}

impl Graph {
    pub fn location(&self, node: usize) -> Location {
        Location::new(&self.path, self.nodes[node].line, self.nodes[node].column)
    }
}

/// Why a premise does not pass.
#[derive(Debug, Deserialize)]
pub struct Finding {
    /// Otherwise the code is outside the rule.
    pub is_violation: bool,
    pub location: Location,
    pub message: String,
    /// How control gets there, and what happens at each place.
    #[serde(default)]
    pub path: Vec<(Location, String)>,
}

impl Finding {
    pub fn unsupported(location: Location, message: impl Into<String>) -> Self {
        Self { is_violation: false, location, message: message.into(), path: Vec::new() }
    }
}

/// What a front end made of the code for one premise.
#[derive(Debug, Default, Deserialize)]
pub struct Lowered {
    pub graphs: Vec<Graph>,
    pub findings: Vec<Finding>,
}
