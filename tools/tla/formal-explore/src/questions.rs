//! Each question goes to a new JVM, with the path to the state that it is about.

use anyhow::{Result, bail};
use diagnostics::{Diagnostic, Diagnostics};
use model_values::trace::Step;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::PathBuf;
use system::process;
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use tla_syntax::config::Assigned;
use tla_syntax::printed;
use tlc::advice::without_boilerplate;
use tlc::culprit::{Conjunct, on_one_line};
use tlc::expressions::Expressions;
use tlc::jvm::Jvm;
use tlc::search::Search;
use tlc::settings::Settings;

const EVENT_MARKER: &str = "@!@!@FORMAL ";

#[derive(Clone, Deserialize)]
pub struct Move {
    pub digest: String,
    /// None for an initial state.
    action: Option<String>,
    state: String,
}

impl Move {
    pub fn step(&self) -> Step {
        Step { action: self.action.as_deref().map(on_one_line), location: None, state: printed::state(&self.state) }
    }
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Passed(Move),
    Choice(Move),
    Choices { count: usize },
    Violated { definition: String },
    Guard { conjunct: Conjunct },
    Value { text: String },
    Failed { cause: String },
}

/// What there is at the end of a path.
#[derive(Default)]
pub struct Outlook {
    /// The steps of the path beyond those that were known.
    pub passed: Vec<Move>,
    /// The first few of `count`.
    pub choices: Vec<Move>,
    pub count: usize,
    pub violated: Vec<String>,
    /// If there is no choice.
    pub guards: Vec<Diagnostic>,
    value: String,
}

pub struct Oracle {
    pub jvm: Jvm,
    pub model: Model,
    pub search: Search,
    pub jars: Vec<PathBuf>,
}

impl Oracle {
    /// The first `known` states of `path` are not described again.
    pub fn follow(&self, path: &[String], known: usize) -> Result<Outlook> {
        self.ask(&self.model, "", Settings::default().list("path", path).set("known", known))
    }

    pub fn evaluate(&self, path: &[String], text: &str) -> Result<String> {
        let mut model = self.model.clone();
        let root = model.sources.iter().take_while(|source| source.module != model.root).count();
        let mut expressions = Expressions::after_those_of(&model.sources[root]);
        let definition = expressions.define("expression", text);
        let values = model.config.constants.iter().filter_map(|constant| match &constant.assigned {
            Assigned::Value { value, .. } => Some(&value.model_values),
            Assigned::Definition(_) => None,
        });
        let known: BTreeSet<_> = values.flatten().cloned().collect();
        self.jvm.write_sources(&model.sources)?;
        expressions.add_to(&self.jvm, &mut model.sources, root, &known)?.map_err(Diagnostics)?;
        let constants: String =
            expressions.model_values.iter().map(|name| format!("\nCONSTANT {name} = {name}")).collect();
        let settings = Settings::default().list("path", path).set("known", path.len()).set("expression", definition);
        Ok(self.ask(&model, &constants, settings)?.value)
    }

    fn ask(&self, model: &Model, more_config: &str, settings: Settings) -> Result<Outlook> {
        self.jvm.write_sources(&model.sources)?;
        self.jvm.write(&format!("{}.cfg", model.root), &format!("{}{more_config}", model.config))?;
        let (settings, tuning) = (settings.set("root", &model.root), ["-XX:+UseSerialGC"]);
        let command = self.search.launch(&self.jvm, "formal.tlc.Explore", &settings, &tuning, &self.jars)?;
        let (ending, output) = process::output_of(command)?;
        let map = SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout };
        let mut outlook = Outlook::default();
        for event in output.lines().filter_map(|line| line.strip_prefix(EVENT_MARKER)) {
            match serde_json::from_str(event)? {
                Event::Passed(step) => outlook.passed.push(step),
                Event::Choice(step) => outlook.choices.push(step),
                Event::Violated { definition } => {
                    let goal = model.invariants.iter().find(|goal| goal.definition == definition);
                    outlook.violated.push(goal.map_or(definition.clone(), |goal| goal.name.clone()));
                }
                Event::Guard { conjunct } => outlook.guards.push(conjunct.diagnostic(false, map)),
                Event::Choices { count } => return Ok(Outlook { count, ..outlook }),
                Event::Value { text } => return Ok(Outlook { value: text, ..outlook }),
                Event::Failed { cause } => bail!("{}", map.rewrite(&without_boilerplate(&cause))),
            }
        }
        bail!("TLC gave no answer ({ending:?}):\n{}", map.rewrite(&output))
    }
}
