//! The command for a search.

use crate::flags;
use crate::jvm::Jvm;
use crate::runtime::Features;
use crate::settings::Settings;
use crate::simulation::Simulation;
use crate::transcript::Transcript;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use system::runfiles::Runfiles;
use tla_model::model::Model;

/// The most states that the page draws.
const GRAPH_STATES: u32 = 1000;

/// The least and the most that a count may be.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Band(pub u64, pub Option<u64>);

/// How to search a [`Model`], and what else a pass requires.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Search {
    pub workers: u32,
    /// 0 is most of the machine's memory.
    pub heap_megabytes: u64,
    /// In seconds. The search then stops with what it has shown.
    pub duration: Option<u64>,
    pub max_depth: Option<u64>,
    /// The most states to explore. A search that has more is not finished.
    pub max_states: Option<u64>,
    /// By attribute, such as `distinct_states`.
    pub counts: BTreeMap<String, Band>,
    pub state_graph: bool,
    /// An integer variable, whose greatest value the transcript is to give.
    pub watched_variable: Option<String>,
    /// Whether to search on after TLC has warned of it.
    #[serde(skip)]
    pub accepts_liveness_with_symmetry: bool,
    pub simulation: Option<Simulation>,
    /// The compiled engine, if it is to search: its runfile, until [`Search::find_engine`] makes that a path.
    pub engine: Option<PathBuf>,
    pub tlc_flags: Vec<String>,
    pub jvm_flags: Vec<String>,
    pub env: BTreeMap<String, String>,
}

impl Search {
    pub fn workers_for(&self, model: &Model, features: &Features) -> u32 {
        if self.reason_for_one_worker(model, features).is_some() { 1 } else { self.workers.max(1) }
    }

    /// Why the search uses one worker, though it was given more.
    pub fn reason_for_one_worker(&self, model: &Model, features: &Features) -> Option<&'static str> {
        if self.workers <= 1 || self.simulation.is_some() {
            None
        } else if flags::is_depth_first(&self.jvm_flags) {
            Some("with several, the outcome of a depth-first search would vary")
        } else if features.liveness_needs_one_worker && !model.properties.is_empty() {
            Some("with several, this TLC can miss a liveness violation. TLC 1.7.4 fixed that")
        } else {
            None
        }
    }

    pub fn find_engine(&mut self, runfiles: &Runfiles) -> Result<()> {
        let find =
            |name: PathBuf| Ok::<_, anyhow::Error>(std::path::absolute(runfiles.path(&name.to_string_lossy())?)?);
        self.engine = self.engine.take().map(find).transpose()?;
        Ok(())
    }

    /// What is asked of this search that only TLC does, as a clause about the compiled engine.
    pub fn reason_against_engine(&self, model: &Model, measures_coverage: bool) -> Option<&'static str> {
        let has_flag = |names: &[&str]| self.tlc_flags.iter().any(|flag| names.contains(&&**flag));
        let reasons = [
            (!model.has_behaviour, "the configuration names no behaviours for it to search"),
            (measures_coverage || has_flag(&["-coverage"]), "it measures no coverage"),
            (self.state_graph || has_flag(&["-dump"]), "it writes no state graph"),
            (!model.postconditions.is_empty() || has_flag(&["-postCondition"]), "it checks no postcondition"),
            (self.counts.contains_key("generated_states"), "it may count `generated_states` otherwise"),
            (self.jvm_flags.iter().any(|flag| flag.starts_with("-Dtlc2.")), "`jvm_flags` change how TLC searches"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    /// Whether the verdict is already incomplete, so that searching on would be wasted.
    pub fn is_hopeless(&self, transcript: &Transcript) -> bool {
        transcript.failed_predicate.is_some() || (transcript.warned_of_symmetry && !self.accepts_liveness_with_symmetry)
    }

    /// Also writes the model into the JVM's working directory.
    pub fn command(
        &self,
        jvm: &Jvm,
        model: &Model,
        features: &Features,
        jars: &[PathBuf],
        reach_file: Option<PathBuf>,
    ) -> Result<Command> {
        let extra_arguments = flags::tlc_arguments(&self.tlc_flags)?;
        jvm.write_sources(&model.sources)?;
        jvm.write(&format!("{}.cfg", model.root), &model.config.to_string())?;

        let workers = self.workers_for(model, features);
        // By default the collector takes every core, whatever Bazel's scheduler was told.
        let threads = format!("-XX:ParallelGCThreads={}", workers.max(2));
        let mut tuning = vec!["-XX:+UseParallelGC", &threads];
        // Beside the engine, TLC needs little, unless it has to search after all.
        tuning.extend(self.engine.iter().map(|_| "-Xms32m"));
        let settings = self
            .settings(model)
            .set("byLevels", workers > 1 || self.duration.is_some())
            .list("millis", self.duration.map(|seconds| seconds * 1000))
            .list("reachFile", reach_file.iter().map(|path| path.display()));
        let settings = self.simulation.iter().fold(settings, |settings, simulation| simulation.add_to(settings));
        let main_class = if self.engine.is_some() { "formal.tlc.Takeover" } else { "formal.tlc.Search" };
        let mut command = self.launch(jvm, main_class, &settings, &tuning, jars)?;
        command.args(["-tool", "-checkpoint", "0", "-metadir", "../../states", "-fp", "0", "-seed", "0"]);
        command.args(["-workers", &workers.to_string()]);
        if features.writes_trace_specs {
            command.arg("-noGenerateSpecTE");
        }
        command.args(extra_arguments);
        if let Some(Simulation { traces, depth, seed, .. }) = self.simulation.filter(|_| self.engine.is_none()) {
            // The bridge ends each worker, so this number is only for TLCGet("config").
            command.arg("-simulate").arg(format!("num={}", traces.unwrap_or(i32::MAX as u64)));
            command.args(["-depth", &depth.to_string(), "-seed", &seed.to_string()]);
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
            .list("engine", self.engine.iter().map(|path| path.display()))
            .set("engineWorkers", self.workers)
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
        let needs_levels = self.simulation.is_none() && (self.max_depth.is_some() || self.duration.is_some());
        flags::check_jvm_flags(&self.jvm_flags, needs_levels, self.simulation.is_some())?;
        flags::check_environment(&self.env)?;
        let is_collector = |flag: &str| flag.starts_with("-XX:+Use") && flag.ends_with("GC");
        let has_collector = self.jvm_flags.iter().any(|flag| is_collector(flag));
        let heap = match self.heap_megabytes {
            0 => "-XX:MaxRAMPercentage=60".to_owned(),
            megabytes => format!("-Xmx{megabytes}m"),
        };
        let settings = settings.write(jvm)?;
        // TLC can swallow this error, or hang after it.
        let mut flags = vec![&*heap, "-XX:+ExitOnOutOfMemoryError", &settings];
        flags.extend(tuning.iter().filter(|flag| !(has_collector && is_collector(flag))));
        flags.extend(self.jvm_flags.iter().map(String::as_str));
        let mut command = jvm.command(&flags, jars, main_class)?;
        command.envs(&self.env);
        Ok(command)
    }
}
