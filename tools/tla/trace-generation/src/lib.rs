//! Generates traces. An engine takes a [`Spec`] and [`Options`], and fills a directory with numbered ITF files.

pub mod itf_file;
mod refusal;
pub mod with_apalache;

use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use diagnostics::text::counted;
use refusal::Refusal;
use serde::Deserialize;
use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf, absolute};
use std::{fs, io};
use system::process::{self, Ending};
use tla_model::model::{Goal, Source};
use tla_model::source_map::SourceMap;
use tla_syntax::config::{Config, Keyword};
use tlc::jvm::Jvm;

/// Of all the traces of one target.
const MAX_BYTES: u64 = 2 << 30;
pub const EVENT_MARKER: &str = "@!@!@FORMAL ";
const SETTINGS_FILE: &str = "../../traces.settings";
const OUTPUT_LINES_KEPT: usize = 40;

pub type Bounds = serde_json::Map<String, serde_json::Value>;

pub struct Spec {
    pub root: String,
    pub sources: Vec<Source>,
    pub ignores_layout: bool,
    /// It has no VIEW and no SYMMETRY, with which TLC would take different states for one.
    pub config: String,
    /// A definition.
    pub view: Option<String>,
    /// The goals, or the invariant.
    pub predicates: Vec<Goal>,
    pub jars: Vec<PathBuf>,
    /// What limits the model, by the names that a result's `bounds` has. The traces carry it to the check.
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Transitions,
    Random,
    Goals,
    Counterexamples,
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
    pub heap_megabytes: u64,
    pub jvm_flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Generated {
    ambiguous: Vec<String>,
    /// Whether `length` left transitions out of a cover.
    goes_on: bool,
    stopped_at_depth: Option<u64>,
    traces: u64,
    /// The steps of the one trace, if nothing violates the invariant.
    pub example_length: Option<u32>,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Outcome {
    Generated(Generated),
    Refused(Refusal),
}

/// The names of a directory's `*.itf.json` files, sorted.
pub fn traces_in(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let names = fs::read_dir(directory)?.map(|entry| Ok(PathBuf::from(entry?.file_name())));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name.to_string_lossy().ends_with(".itf.json"));
    names.sort();
    Ok(names)
}

/// Removes all that a cfg says about checking, and returns its view.
pub fn keep_only_behaviours(config: &mut Config) -> Option<String> {
    use Keyword::{ActionConstraint, Constraint, Init, Next, Specification};
    let view = config.names(Keyword::View).first().map(|name| name.text.clone());
    config.sections.retain(|keyword, _| [Specification, Init, Next, Constraint, ActionConstraint].contains(keyword));
    view
}

pub fn with_tlc(jvm: &Jvm, spec: &Spec, options: &Options, directory: &Path) -> Result<Generated> {
    tlc::flags::check_jvm_flags(&options.jvm_flags, false)?;
    tlc::flags::check_environment(&options.env)?;
    fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
    jvm.write_sources(&spec.sources)?;
    jvm.write(&format!("{}.cfg", spec.root), &spec.config)?;
    jvm.write(SETTINGS_FILE, &settings(spec, options))?;

    let mut flags = vec![
        format!("-Xmx{}m", options.heap_megabytes),
        "-Xss64m".to_owned(),
        "-XX:+ExitOnOutOfMemoryError".to_owned(),
        format!("-Dformal.parent={}", std::process::id()),
    ];
    if !options.jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
        flags.push("-XX:+UseSerialGC".to_owned());
    }
    flags.extend(options.jvm_flags.iter().cloned());
    let mut command = jvm.command(&flags, &spec.jars, "formal.tlc.GenerateTraces")?;
    command.envs(&options.env).arg(SETTINGS_FILE).arg(absolute(directory)?);

    let (mut outcome, mut output) = (None, VecDeque::new());
    let ending = process::run(command, None, |line| {
        match line.strip_prefix(EVENT_MARKER).and_then(|event| serde_json::from_str(event).ok()) {
            Some(event) => outcome = Some(event),
            None if ["Parsing file ", "Semantic processing of ", "Linting of ", "Starting... "]
                .iter()
                .any(|start| line.starts_with(start)) => {}
            None if line.trim().is_empty() => {}
            None => output.push_back(diagnostics::text::shortened(line, 1000)),
        }
        output.drain(..output.len().saturating_sub(OUTPUT_LINES_KEPT));
        ControlFlow::Continue(())
    })?;
    let map = SourceMap { sources: &spec.sources, ignores_layout: spec.ignores_layout };
    let output = map.rewrite(&Vec::from(output).join("\n"));
    match outcome {
        Some(Outcome::Generated(generated)) if ending == Ending::Exited(0) => Ok(generated),
        Some(Outcome::Refused(refusal)) => Err(refusal.explain(options, map, &output).into()),
        _ => Err(refusal::explain_crash(ending, options, &output).into()),
    }
}

fn settings(spec: &Spec, options: &Options) -> String {
    let strategy = match options.strategy {
        Strategy::Transitions => "transitions",
        Strategy::Random => "random",
        Strategy::Goals => "goals",
        Strategy::Counterexamples => "counterexamples",
    };
    let mut text = String::new();
    let mut set = |key: &str, value: &dyn ToString| {
        text += &format!("{key}={}\n", value.to_string().replace(['\n', '\r'], " "));
    };
    set("root", &spec.root);
    set("strategy", &strategy);
    set("seed", &options.seed);
    set("max_transitions", &options.max_transitions);
    set("max_bytes", &MAX_BYTES);
    set("example", &options.is_for_mirror);
    if !spec.bounds.is_empty() {
        set("bounds", &serde_json::json!(spec.bounds));
    }
    options.length.iter().for_each(|length| set("length", length));
    options.count.iter().for_each(|count| set("count", count));
    spec.view.iter().for_each(|view| set("view", view));
    options.actions.iter().for_each(|action| set("action", action));
    options.param_vars.iter().for_each(|variable| set("param_var", variable));
    for predicate in &spec.predicates {
        set("predicate", &predicate.definition);
        set("predicate_name", &predicate.name);
    }
    text
}

/// `actions` is a list with commas.
pub fn ambiguity_warning(actions: &str) -> Diagnostic {
    Diagnostic::warning(format!(
        "From one state, and with the same arguments, {actions} can lead to several states. A driver cannot tell which \
         is meant. Make the choice an argument, as in `\\E v \\in S : x' = v`."
    ))
}

impl Generated {
    pub fn remarks(&self, options: &Options) -> Vec<Diagnostic> {
        let mut remarks = Vec::new();
        if !self.ambiguous.is_empty() {
            remarks.push(ambiguity_warning(&self.ambiguous.join(", ")));
        }
        if let Some(length) = options.length.filter(|_| self.goes_on) {
            let steps = counted(length.into(), "step");
            remarks.push(Diagnostic::note(format!(
                "The traces take only the transitions within {steps}. The model has more."
            )));
        }
        if let Some(depth) = self.stopped_at_depth {
            let (found, steps) = (counted(self.traces, "counterexample"), counted(depth, "step"));
            remarks.push(Diagnostic::note(format!(
                "Found {found} within {steps}. A deeper search would pass the limit on transitions."
            )));
        }
        remarks
    }
}
