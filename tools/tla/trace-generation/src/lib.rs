//! Generates traces. An engine takes a model and [`Options`], and fills a directory with numbered ITF files.
//!
//! The model's `reachable` predicates are the goals, or the invariants to violate.

mod refusal;
pub mod with_apalache;
pub mod with_tlc;

use diagnostics::Diagnostic;
use replay_protocol::trace_file::{self, BOUNDS_KEY, CAVEATS_KEY, Meta};
use serde::Deserialize;
use serde_json::json;
use tla_model::model::Model;
use tla_syntax::config::Keyword;
use tlc::search::Search;
use verdicts::caveat::Caveat;

/// Of all the traces of one target.
const MAX_BYTES: u64 = 2 << 30;
/// These are about what a search checks, and traces check nothing.
const ABOUT_PROPERTIES: [&str; 2] = ["left_out_of_config", "proofs_not_checked"];

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Transitions,
    Random,
    Goals,
    Counterexamples,
}

impl Strategy {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    pub strategy: Strategy,
    pub length: Option<u32>,
    pub count: Option<u32>,
    pub seed: i64,
    pub max_transitions: u32,
    pub actions: Vec<String>,
    pub param_vars: Vec<String>,
    /// The mirror's client has no attributes to change, and gets one longest behaviour if the invariant holds.
    pub is_for_mirror: bool,
    /// Only its heap, JVM flags and environment count.
    pub search: Search,
    /// For `bazel coverage`: where to write what the traces cover, as LCOV.
    pub coverage_file: Option<std::path::PathBuf>,
}

/// The definition that is the model's view.
fn view_of(model: &Model) -> Option<&str> {
    model.config.names(Keyword::View).first().map(|name| &*name.text)
}

/// What every trace says of its model, for the check that replays it.
fn meta_of(model: &Model, strategy: Strategy) -> Meta {
    // Only a cover claims to have all of anything.
    let is_cover = strategy == Strategy::Transitions;
    let bounds = [
        ("constants", (!model.constants.is_empty()).then(|| json!(model.constants))),
        ("constraints", (!model.constraints.is_empty()).then(|| json!(model.constraints))),
        ("view", model.view.as_ref().filter(|_| is_cover).map(|view| json!(view))),
    ];
    let bounds: serde_json::Map<_, _> =
        bounds.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    let mut caveats = model.caveats.clone();
    caveats.retain(|caveat| !ABOUT_PROPERTIES.contains(&&*caveat.name));
    let random = model.random_operator.clone().filter(|_| is_cover);
    caveats.extend(random.map(|operator| Caveat::RandomChoice { operator }.into()));

    let mut meta = trace_file::meta(&format!("{}.tla", model.root));
    meta.insert("strategy", strategy.name());
    meta.extend((!bounds.is_empty()).then(|| (BOUNDS_KEY, json!(bounds).to_string())));
    meta.extend((!caveats.is_empty()).then(|| (CAVEATS_KEY, json!(caveats).to_string())));
    meta
}

/// `actions` is a list with commas.
pub fn ambiguity_warning(actions: &str) -> Diagnostic {
    Diagnostic::warning(format!(
        "From one state, and with the same arguments, {actions} can lead to several states. A driver cannot tell which \
         is meant. Make the choice an argument, as in `\\E v \\in S : x' = v`."
    ))
}
