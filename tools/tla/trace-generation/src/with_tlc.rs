//! The engine that has TLC as a library.

use crate::refusal::{self, Refusal};
use crate::{MAX_BYTES, Options, Strategy, ambiguity_warning, meta_of, view_of};
use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use diagnostics::text::{counted, shortened};
use serde::Deserialize;
use std::collections::VecDeque;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf, absolute};
use system::files;
use system::process::{self, Ending};
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use tla_syntax::config::Keyword::{ActionConstraint, Constraint, Init, Next, Specification};
use tlc::jvm::Jvm;
use tlc::lcov;
use tlc::settings::Settings;

pub const EVENT_MARKER: &str = "@!@!@FORMAL ";
const PARTS_FILE: &str = "../../reached-parts";
const OUTPUT_LINES_KEPT: usize = 40;
const CHATTER: [&str; 4] = ["Parsing file ", "Semantic processing of ", "Linting of ", "Starting... "];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Generated {
    /// The names of the steps in the traces.
    actions: Vec<String>,
    /// Those of all the model's steps.
    known_actions: Vec<String>,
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

pub fn write(jvm: &Jvm, model: &Model, jars: &[PathBuf], options: &Options, directory: &Path) -> Result<Generated> {
    fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
    // With VIEW or SYMMETRY, TLC would take different states for one.
    let mut config = model.config.clone();
    config.sections.retain(|keyword, _| [Specification, Init, Next, Constraint, ActionConstraint].contains(keyword));
    jvm.write_sources(&model.sources)?;
    jvm.write(&format!("{}.cfg", model.root), &config.to_string())?;
    let settings = settings(model, options).set("directory", absolute(directory)?.display());
    let settings = settings.list("reachFile", options.coverage_file.as_ref().map(|_| PARTS_FILE));
    let tuning = ["-Xss64m", "-XX:+UseSerialGC"];
    let command = options.search.launch(jvm, "formal.tlc.GenerateTraces", &settings, &tuning, jars)?;

    let (mut outcome, mut output) = (None, VecDeque::new());
    let ending = process::run(command, None, |line| {
        match line.strip_prefix(EVENT_MARKER).and_then(|event| serde_json::from_str(event).ok()) {
            Some(event) => outcome = Some(event),
            None if line.trim().is_empty() || CHATTER.iter().any(|start| line.starts_with(start)) => {}
            None => output.push_back(shortened(line, 1000)),
        }
        output.drain(..output.len().saturating_sub(OUTPUT_LINES_KEPT));
        ControlFlow::Continue(())
    })?;
    let map = SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout };
    let output = map.rewrite(&Vec::from(output).join("\n"));
    match outcome {
        Some(Outcome::Generated(generated)) if ending == Ending::Exited(0) => {
            if let Some(path) = &options.coverage_file {
                files::write(path, generated.coverage(&jvm.working_directory().join(PARTS_FILE), model, options)?)?;
            }
            Ok(generated)
        }
        Some(Outcome::Refused(refusal)) => Err(refusal.explain(options, map, &output).into()),
        _ => Err(refusal::explain_crash(ending, options, &output).into()),
    }
}

fn settings(model: &Model, options: &Options) -> Settings {
    let meta = meta_of(model, options.strategy);
    Settings::default()
        .set("root", &model.root)
        .set("strategy", options.strategy.name())
        .set("seed", options.seed)
        .set("maxTransitions", options.max_transitions)
        .set("maxBytes", MAX_BYTES)
        .set("wantsExample", options.is_for_mirror)
        .list("length", options.length)
        .list("count", options.count)
        .list("view", view_of(model))
        .list("actions", &options.actions)
        .list("parameterVariables", &options.param_vars)
        .list("predicates", model.reachable.iter().map(|goal| &goal.definition))
        .list("predicateNames", model.reachable.iter().map(|goal| &goal.name))
        .list("meta", meta.iter().flat_map(|(key, text)| [*key, text]))
}

impl Generated {
    /// Only traces of every transition take all that TLC evaluated. Of others, just the actions are known.
    fn coverage(&self, parts_file: &Path, model: &Model, options: &Options) -> Result<String> {
        let mut parts = lcov::read(parts_file)?;
        if options.strategy != Strategy::Transitions || view_of(model).is_some() || options.length.is_some() {
            let is_among =
                |names: &[String], name: &str| names.iter().any(|each| each.rsplit('!').next() == Some(name));
            parts.retain_mut(|part| {
                let name = part.definition.as_deref().unwrap_or_default();
                part.ran = is_among(&self.actions, name);
                is_among(&self.known_actions, name)
            });
        }
        Ok(lcov::render(model, &parts))
    }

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
