//! The command for a search.

use crate::flags;
use crate::jvm::Jvm;
use crate::runtime::Features;
use crate::transcript::Transcript;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use tla_model::model::{Goal, Model};

/// The most states that the page draws.
const GRAPH_STATES: u32 = 1000;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Simulation {
    pub traces: u64,
    pub depth: u64,
    pub seed: i64,
}

/// How to search a [`Model`], and what else a pass requires.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Search {
    pub workers: u32,
    pub heap_megabytes: u64,
    pub max_depth: Option<u64>,
    /// The most states to explore. A search that has more is not finished.
    pub max_states: Option<u64>,
    pub distinct_states: Option<u64>,
    pub state_graph: bool,
    /// An integer variable, whose greatest value the transcript is to give.
    pub watched_variable: Option<String>,
    /// Whether to search on after TLC has warned of it.
    #[serde(skip)]
    pub accepts_liveness_with_symmetry: bool,
    pub simulation: Option<Simulation>,
    pub tlc_flags: Vec<String>,
    pub jvm_flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

impl Search {
    /// Why the search uses one worker, though it was given more.
    pub fn reason_for_one_worker(&self, model: &Model, features: &Features) -> Option<&'static str> {
        if self.workers <= 1 {
            None
        } else if self.max_depth.is_some() {
            Some("several workers do not find each state at its least depth, which `max_depth` relies on")
        } else if features.liveness_needs_one_worker && !model.properties.is_empty() {
            Some("with several, this TLC can miss a liveness violation. TLC 1.7.4 fixed that")
        } else {
            None
        }
    }

    /// Whether the verdict is already incomplete, so that searching on would be wasted.
    pub fn is_hopeless(&self, transcript: &Transcript) -> bool {
        transcript.failed_predicate.is_some() || (transcript.warned_of_symmetry && !self.accepts_liveness_with_symmetry)
    }

    /// Also writes the model into the JVM's working directory.
    pub fn command(&self, jvm: &Jvm, model: &Model, features: &Features, jars: &[PathBuf]) -> Result<Command> {
        let extra_arguments = flags::tlc_arguments(&self.tlc_flags)?;
        flags::check_jvm_flags(&self.jvm_flags, self.max_depth.is_some())?;
        flags::check_environment(&self.env)?;
        jvm.write_sources(&model.sources)?;
        jvm.write(&format!("{}.cfg", model.root), &model.config.to_string())?;

        let workers = if self.reason_for_one_worker(model, features).is_some() { 1 } else { self.workers.max(1) };
        let mut command = jvm.command(&self.jvm_arguments(model, workers), jars, "formal.tlc.Search")?;
        command.envs(&self.env);
        command.args(["-tool", "-checkpoint", "0", "-metadir", "../../states", "-fp", "0", "-seed", "0"]);
        command.args(["-workers", &workers.to_string()]);
        if features.writes_trace_specs {
            command.arg("-noGenerateSpecTE");
        }
        command.args(extra_arguments);
        if let Some(Simulation { traces, depth, seed }) = self.simulation {
            command.args([
                "-simulate",
                &format!("num={traces}"),
                "-depth",
                &depth.to_string(),
                "-seed",
                &seed.to_string(),
            ]);
        }
        command.arg(format!("{}.tla", model.root));
        Ok(command)
    }

    fn jvm_arguments(&self, model: &Model, workers: u32) -> Vec<String> {
        let definitions = |goals: &[Goal]| goals.iter().map(|goal| &*goal.definition).collect::<Vec<_>>().join(",");
        let mut arguments = vec![
            format!("-Xmx{}m", self.heap_megabytes),
            // TLC can swallow this error, or hang after it.
            "-XX:+ExitOnOutOfMemoryError".to_owned(),
            // By default the collector takes every core, whatever Bazel's scheduler was told.
            format!("-XX:ParallelGCThreads={}", workers.max(2)),
            format!("-Dformal.parent={}", std::process::id()),
            format!("-Dformal.properties={}", definitions(&model.properties)),
            format!("-Dformal.reachable={}", definitions(&model.reachable)),
            format!("-Dformal.mustFire={}", model.must_fire.join(",")),
            format!("-Dformal.maxDepth={}", self.max_depth.unwrap_or(0)),
            format!("-Dformal.maxStates={}", self.max_states.unwrap_or(0)),
            format!("-Dformal.graphStates={}", if self.state_graph { GRAPH_STATES } else { 0 }),
        ];
        arguments.extend(self.watched_variable.iter().map(|name| format!("-Dformal.watched={name}")));
        if !self.jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
            arguments.push("-XX:+UseParallelGC".to_owned());
        }
        arguments.extend(self.jvm_flags.iter().cloned());
        arguments
    }
}
