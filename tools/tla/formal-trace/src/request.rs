//! What rules/private/tla/tla_trace_check.bzl asks for. Files are named as runfiles.

use serde::Deserialize;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::DataFile;

#[derive(Deserialize)]
pub struct Check {
    pub runtime: Runtime,
    pub model: String,
    /// The model's own root, which a mapping or a trace spec must import.
    pub module: Option<String>,
    pub data: Vec<DataFile>,
    /// The JVM's heap, flags and environment.
    pub search: Search,
    #[serde(flatten)]
    pub sources: trace_log::recording::Sources,
    pub reading: trace_log::Options,
    /// A binding's event table.
    pub event_table: Option<String>,
    pub following: Following,
    pub trace_spec: Option<TraceSpec>,
}

#[derive(Deserialize)]
pub struct Following {
    pub hidden_actions: Vec<String>,
    pub mapping_action: Option<String>,
    pub trust_initial_state: bool,
    pub max_states: u64,
    pub max_hidden_steps: u32,
    /// Which of `constraints` and `action_constraints` the target sets itself.
    pub own_constraints: [bool; 2],
    /// The constants that the target sets itself, which a trace cannot change.
    pub own_constants: Vec<String>,
}

#[derive(Deserialize)]
pub struct TraceSpec {
    /// The environment variable that names the file.
    pub env: String,
}
