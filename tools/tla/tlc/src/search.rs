//! The command for a search.

use crate::flags;
use crate::jvm::Jvm;
use crate::runtime::Features;
use crate::settings::Settings;
use crate::transcript::Transcript;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use tla_model::model::Model;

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
        jvm.write_sources(&model.sources)?;
        jvm.write(&format!("{}.cfg", model.root), &model.config.to_string())?;

        let workers = if self.reason_for_one_worker(model, features).is_some() { 1 } else { self.workers.max(1) };
        // By default the collector takes every core, whatever Bazel's scheduler was told.
        let threads = format!("-XX:ParallelGCThreads={}", workers.max(2));
        let tuning = ["-XX:+UseParallelGC", &threads];
        let mut command = self.launch(jvm, "formal.tlc.Search", &self.settings(model), &tuning, jars)?;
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

    pub fn settings(&self, model: &Model) -> Settings {
        Settings::default()
            .list("properties", model.properties.iter().map(|goal| &goal.definition))
            .list("reachable", model.reachable.iter().map(|goal| &goal.definition))
            .list("mustFire", &model.must_fire)
            .list("maxDepth", self.max_depth)
            .list("maxStates", self.max_states)
            .list("graphStates", self.state_graph.then_some(GRAPH_STATES))
            .list("watched", &self.watched_variable)
    }

    /// The command for any program of the bridge, with the user's heap, JVM flags and environment. A collector that the
    /// user chose takes the place of the one in `tuning`.
    pub fn launch(
        &self,
        jvm: &Jvm,
        main_class: &str,
        settings: &Settings,
        tuning: &[&str],
        jars: &[PathBuf],
    ) -> Result<Command> {
        flags::check_jvm_flags(&self.jvm_flags, self.max_depth.is_some())?;
        flags::check_environment(&self.env)?;
        let is_collector = |flag: &str| flag.starts_with("-XX:+Use") && flag.ends_with("GC");
        let has_collector = self.jvm_flags.iter().any(|flag| is_collector(flag));
        let (heap, settings) = (format!("-Xmx{}m", self.heap_megabytes), settings.write(jvm)?);
        // TLC can swallow this error, or hang after it.
        let mut flags = vec![&*heap, "-XX:+ExitOnOutOfMemoryError", &settings];
        flags.extend(tuning.iter().filter(|flag| !(has_collector && is_collector(flag))));
        flags.extend(self.jvm_flags.iter().map(String::as_str));
        let mut command = jvm.command(&flags, jars, main_class)?;
        command.envs(&self.env);
        Ok(command)
    }
}
