//! What the search reports, as tools/tla/formal-trace/java writes it. Events are numbered as in the packed trace.

use serde::Deserialize;
use std::collections::BTreeMap;
use tlc::culprit::Conjunct;

const MARKER: &str = "@!@!@FORMAL ";

#[derive(Debug, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Report {
    Loaded(Loaded),
    Following(Progress),
    Checked(Box<Checked>),
    Done(Coverage),
    Crashed { cause: String },
}

impl Report {
    /// None if the line is not the bridge's.
    pub fn from_line(line: &str) -> Option<serde_json::Result<Self>> {
        line.strip_prefix(MARKER).map(serde_json::from_str)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Loaded {
    pub java: Option<String>,
    pub tlc: Option<String>,
    /// The definitions of the properties that a finite trace cannot settle.
    pub unchecked: Vec<String>,
    pub has_fairness: bool,
    pub variables: Vec<String>,
    pub state_functions: Vec<String>,
    pub refusal: Option<Refusal>,
    pub failure: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Progress {
    pub trace: usize,
    pub consumed: u64,
    pub states: u64,
}

#[derive(Debug, Deserialize)]
pub struct Coverage {
    pub exercised: BTreeMap<String, u64>,
    pub unexercised: Vec<String>,
    /// Where the mapping gave some variable no value.
    pub left_open: Option<String>,
    /// The sets to which ids were given in only one of the ways that may matter.
    pub ids_in_order: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Refusal {
    pub name: String,
    pub text: String,
    pub candidates: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Fits,
    /// Every behaviour was tried.
    Exhausted,
    WrongStart,
    OutOfStates,
    OutOfHiddenSteps,
    NoInitialState,
    InitFailed,
    Refused,
}

#[derive(Debug, Deserialize)]
pub struct Checked {
    pub outcome: Outcome,
    #[serde(default)]
    pub states: u64,
    /// The most events that any behaviour consumed.
    #[serde(default)]
    pub consumed: u64,
    /// Those events, as runs: the first and the last of each.
    #[serde(default)]
    pub prefix: Vec<(usize, usize)>,
    /// How many states the model could be in after them.
    #[serde(default)]
    pub candidates: u64,
    /// The events that could come next.
    #[serde(default)]
    pub stuck: Vec<Stuck>,
    #[serde(default)]
    pub history: Vec<PastStep>,
    pub start: Option<Reason>,
    /// How many events a fit leaves out that are not optional.
    pub unmet: Option<u64>,
    /// Of a trace that fits, what is wrong with another reading.
    pub fault: Option<Incident>,
    #[serde(default)]
    pub has_untried_readings: bool,
    /// By set, the member that each id stands for.
    #[serde(default)]
    pub members: Vec<Vec<String>>,
    /// It comes with the last trace of a log.
    #[serde(default)]
    pub open: Vec<OpenShape>,
    pub error: Option<Incident>,
    pub refusal: Option<Refusal>,
    pub shape: Option<u32>,
}

/// Events that left something to the search.
#[derive(Debug, Deserialize)]
pub struct OpenShape {
    pub shape: usize,
    /// Those for which it chose arguments.
    pub parameters: Vec<String>,
}

/// It happened at the start or in a hidden step if it has no event.
#[derive(Debug, Deserialize)]
pub struct Incident {
    pub event: Option<usize>,
    /// As in `expect`, or `error`.
    pub kind: String,
    /// The definition that is violated, or TLC's message.
    pub text: String,
}

#[derive(Debug, Deserialize)]
pub struct Stuck {
    pub event: usize,
    pub text: String,
    pub reason: Reason,
}

#[derive(Debug, Deserialize)]
pub struct PastStep {
    pub state: String,
    pub is_initial: bool,
    pub event: Option<usize>,
    /// The event, as a call.
    pub text: Option<String>,
    /// What the model did, where the event does not say.
    pub action: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Reason {
    #[serde(flatten)]
    pub cause: Cause,
    pub conjunct: Option<Conjunct>,
    /// The one that the event would have led to.
    pub state: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    Disabled,
    NotOffered { offers: Vec<String> },
    NotAStep,
    Differs { is_before: bool, differences: Vec<Difference>, count: usize },
    Violates { property_kind: String, name: String },
    Asserts { cause: String },
    Fails { cause: String },
    Untried,
}

#[derive(Debug, Deserialize, serde::Serialize)]
pub struct Difference {
    pub path: String,
    pub model: String,
    pub recorded: String,
}
