//! Behaviours and state graphs. Their states are streamed, since either can be larger than memory.

use crate::value::{Itf, ModelValues, Value};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::io::{self, Write};

/// The version of what we put in an ITF file's `#meta`. Some readers allow only strings there.
const ITF_META_VERSION: &str = "1";

/// Each variable's value, ordered by name.
pub type State = Vec<(String, Value)>;

pub type Stream<'a, T> = Box<dyn Iterator<Item = io::Result<T>> + 'a>;

#[derive(Clone)]
pub struct Step {
    /// The action that led here, with its arguments. The initial state has none.
    pub action: Option<String>,
    /// Where that action is defined.
    pub location: Option<String>,
    pub state: State,
}

/// The endless part of a behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    /// The step that follows the last one, counted from 0.
    pub start: usize,
    /// The action that leads back. Stuttering has none.
    pub action: Option<String>,
}

pub struct Trace<'a> {
    pub len: usize,
    pub steps: Stream<'a, Step>,
    pub lasso: Option<Lasso>,
}

/// Who took each step of a recorded execution.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Lanes {
    pub names: Vec<String>,
    /// For each step, an index into `names`. An initial state and a hidden step have none.
    pub of_steps: Vec<Option<usize>>,
    /// The last steps are events that do not fit. For each, why.
    pub misfits: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub action: String,
}

pub struct Graph<'a> {
    /// Each state, and whether it is an initial one.
    pub states: Stream<'a, (State, bool)>,
    pub edges: Vec<Edge>,
    pub truncated: bool,
}

/// Serializes a state as an object from variable to value.
pub struct StateJson<'a>(pub &'a State, pub ModelValues);

impl Serialize for StateJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, Itf(value, self.1))))
    }
}

/// Writes an ITF file one state at a time.
pub struct ItfWriter<W> {
    out: W,
    states: usize,
}

impl<W: Write> ItfWriter<W> {
    pub fn begin(mut out: W, source: &str, description: &str) -> io::Result<Self> {
        let meta =
            json!({"format": "ITF", "source": source, "description": description, "rules_formal": ITF_META_VERSION});
        write!(out, "{{\n  \"#meta\": {meta},\n  \"states\": [")?;
        Ok(Self { out, states: 0 })
    }

    pub fn step(&mut self, step: &Step) -> io::Result<()> {
        #[derive(Serialize)]
        struct ItfState<'a> {
            #[serde(rename = "#meta")]
            meta: serde_json::Value,
            #[serde(flatten)]
            values: StateJson<'a>,
        }
        let mut meta = json!({"index": self.states});
        if let Some(action) = &step.action {
            meta["action"] = json!(action);
        }
        self.out.write_all(if self.states == 0 { b"\n    " } else { b",\n    " })?;
        self.states += 1;
        let values = StateJson(&step.state, ModelValues::AsStrings);
        Ok(serde_json::to_writer(&mut self.out, &ItfState { meta, values })?)
    }

    pub fn end(mut self, vars: &[String], lasso: Option<&Lasso>) -> io::Result<()> {
        write!(self.out, "\n  ],\n  \"vars\": {}", json!(vars))?;
        if let Some(lasso) = lasso {
            write!(self.out, ",\n  \"loop\": {}", lasso.start)?;
        }
        self.out.write_all(b"\n}\n")?;
        self.out.flush()
    }
}
