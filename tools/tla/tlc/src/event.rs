//! What our Java bridge prints among the checker's own output.

use crate::compiled::Compiled;
use crate::culprit::Conjunct;
use serde::Deserialize;
use std::collections::BTreeMap;
use tla_model::uses::{Definition, Id, Symbol};

const MARKER: &str = "@!@!@FORMAL ";

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Progress {
    /// Initial states have depth 1.
    pub depth: u64,
    pub generated: u64,
    pub distinct: u64,
    pub queued: u64,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Simulated {
    pub traces: u64,
    pub generated: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Coverage {
    /// By the names that TLC gives the disjuncts of the next-state relation.
    pub transitions: BTreeMap<String, u64>,
    pub reached: Vec<String>,
    pub fired: Vec<String>,
    /// By a constraint. After an error TLC takes a step again, and this can be negative.
    pub cut_steps: Option<i64>,
    /// The properties in which the left side of some leads-to never held.
    pub idle_leads_to: Vec<String>,
    pub checks_liveness: bool,
    pub greatest_watched: Option<i64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Finished {
    pub status: i32,
    pub depth_limited: bool,
    #[serde(default)]
    pub state_limited: bool,
    /// If the search's time was up: the steps within which it had checked every state.
    pub steps_in_time: Option<u64>,
    /// Whether it failed, and other workers might have met another failure first.
    #[serde(default)]
    pub depends_on_order: bool,
}

/// A definition, or a conjunct or branch inside one.
#[derive(Debug, Deserialize)]
pub struct Part {
    pub location: String,
    pub definition: Option<String>,
    pub ran: bool,
}

/// Why what TLC printed as a counterexample is none.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refutation {
    /// By a temporal formula of the specification.
    Excluded,
    SatisfiesProperties,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Started {
        java: String,
    },
    Progress(Progress),
    Simulated(Simulated),
    Coverage(Coverage),
    PredicateFailed {
        name: String,
        cause: String,
        state: String,
    },
    GraphState {
        initial: bool,
        text: String,
    },
    GraphEdge {
        from: usize,
        to: usize,
        action: String,
    },
    GraphEnd {
        truncated: bool,
    },
    /// The action that leads to state `index` of the counterexample, or past its last state into the loop.
    Step {
        index: usize,
        action: String,
        location: String,
    },
    Violates {
        property: String,
    },
    Culprit {
        conjunct: Conjunct,
    },
    /// The behaviour of a simulation that TLC is about to report.
    FailedBehaviour {
        name: String,
    },
    /// The next states of a counterexample, as the explorer knows them.
    Path {
        digests: Vec<String>,
    },
    Part(Part),
    /// For each line of a PlusCal translation, the algorithm's.
    Origins {
        lines: Vec<Option<u32>>,
    },
    Refuted {
        because: Refutation,
    },
    Crashed {
        cause: String,
    },
    Compiled(Compiled),
    Finished(Finished),
    Symbol(Symbol),
    Definition(Definition),
    Assumption {
        uses: Vec<Id>,
    },
    Extent {
        module: String,
        name: String,
        lines: (u32, u32),
    },
    Meaning {
        module: String,
        name: String,
        form: String,
    },
    Parsed {
        module: String,
    },
}

impl Event {
    /// None if the line is not the bridge's.
    pub fn from_line(line: &str) -> Option<serde_json::Result<Self>> {
        line.strip_prefix(MARKER).map(serde_json::from_str)
    }
}
