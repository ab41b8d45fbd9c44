//! Runs a shard's mutants, in as few JVMs as is sound.

use crate::mutant::{self, Mutant, Site};
use crate::outcome::Outcome;
use anyhow::{Context, Result, bail};
use diagnostics::text::counted;
use harness::report::say;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::process::Command;
use std::time::{Duration, Instant};
use system::bazel_test::Shard;
use system::process::{self, Ending};
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use tla_syntax::module::words;
use tlc::jvm::Jvm;
use tlc::run::Setting;
use tlc::search::Search;
use tlc::transcript::Transcript;
use tlc::{advice, judge, working_files};
use verdicts::finding::Finding;

/// Each search leaves a little behind, such as open files.
const MUTANTS_PER_JVM: usize = 200;
/// These keep values in the JVM, where the next mutant could find them.
const STATEFUL_OPERATORS: [&str; 8] = [
    "TLCSet",
    "TLCEval",
    "TLCCache",
    "RandomElement",
    "RandomSubset",
    "RandomSetOfSubsets",
    "RandomSubsetSet",
    "TLCDefer",
];
/// So do the files that these write.
const FILE_OPERATORS: [&str; 2] = ["JsonSerialize", "ndJsonSerialize"];
const PROGRESS_INTERVAL: Duration = Duration::from_secs(10);
/// The JVM's exit code under `-XX:+ExitOnOutOfMemoryError`.
const OUT_OF_MEMORY: Ending = Ending::Exited(3);
pub const WHOLE: Shard = Shard { index: 0, count: 1 };

#[derive(Deserialize)]
#[serde(tag = "event")]
enum Report {
    #[serde(rename = "mutation_listed")]
    Listed { site: Site },
    /// With no index, it is the unmutated model.
    #[serde(rename = "mutation_began")]
    Began { index: Option<usize> },
    #[serde(rename = "mutation_ended")]
    Ended(Ended),
}

#[derive(Deserialize)]
struct Ended {
    status: i32,
    is_over_budget: bool,
    /// A digest of the set of steps.
    steps: Option<String>,
}

#[derive(Clone)]
pub struct Trials {
    /// Of all shards.
    pub mutants: Vec<Mutant>,
    pub shard: Shard,
    /// By index. Unless time ran out, each of this shard's mutants has one.
    pub outcomes: BTreeMap<usize, Outcome>,
    pub jvms: u64,
}

impl Trials {
    pub fn untried(&self) -> impl Iterator<Item = usize> {
        indices_of(self.shard)
            .take_while(|index| *index < self.mutants.len())
            .filter(|index| !self.outcomes.contains_key(index))
    }
}

fn indices_of(shard: Shard) -> impl Iterator<Item = usize> {
    (shard.index as usize..).step_by(shard.count as usize)
}

pub struct Runner<'a> {
    setting: &'a Setting<'a>,
    search: &'a Search,
    /// Of the unmutated model, as a plain search counted them.
    states: u64,
    max_states: u64,
    trials: Trials,
    sites: Vec<Site>,
    /// The unmutated model's digest, once it has been searched.
    own_steps: Option<Option<String>>,
    /// The search that has begun and not ended.
    current: Option<Option<usize>>,
    transcript: Transcript,
    last_report: Instant,
}

/// Java overrides may keep anything in static fields.
fn can_share_a_jvm(model: &Model) -> bool {
    let is_stateful = |word| STATEFUL_OPERATORS.contains(&word) || FILE_OPERATORS.contains(&word);
    model.jars.is_empty() && !model.sources.iter().flat_map(|source| words(&source.code)).any(is_stateful)
}

impl<'a> Runner<'a> {
    pub fn new(setting: &'a Setting<'a>, search: &'a Search, states: u64, max_states: u64) -> Self {
        Self {
            setting,
            search,
            states,
            max_states,
            trials: Trials { mutants: Vec::new(), shard: WHOLE, outcomes: BTreeMap::new(), jvms: 0 },
            sites: Vec::new(),
            own_steps: None,
            current: None,
            transcript: Transcript::new(&setting.test.scratch),
            last_report: Instant::now(),
        }
    }

    pub fn try_share(&mut self, shard: Shard) -> Result<Trials> {
        self.trials.shard = shard;
        self.try_until(|_| false)?;
        Ok(self.trials.clone())
    }

    /// Goes on through the mutants of other shards until one is noticed. None if time ran out first.
    pub fn find_one_noticed(&mut self) -> Result<Option<bool>> {
        let is_found = |trials: &Trials| trials.outcomes.values().any(Outcome::is_noticed);
        self.trials.shard = WHOLE;
        self.try_until(is_found)?;
        Ok(Some(is_found(&self.trials)).filter(|is_found| *is_found || self.trials.untried().next().is_none()))
    }

    fn try_until(&mut self, is_enough: fn(&Trials) -> bool) -> Result<()> {
        let Setting { test, model, .. } = self.setting;
        let per_jvm = if can_share_a_jvm(model) { MUTANTS_PER_JVM } else { 1 };
        while self.own_steps.is_none() || !(is_enough(&self.trials) || self.trials.untried().next().is_none()) {
            // The first JVM searches the unmutated model, and only it tells how many mutants there are.
            let batch: Vec<_> = match self.own_steps {
                None => indices_of(self.trials.shard).take(per_jvm - 1).collect(),
                Some(_) => self.trials.untried().take(per_jvm).collect(),
            };
            let (jvm, mut failure) = (Jvm::stage(&self.setting.runtime, &test.scratch)?, None);
            let ending = process::run(self.command(&jvm, &batch)?, test.deadline(), |line| {
                failure = self.take_line(line).err();
                let is_over = failure.is_some() || (self.current.is_none() && is_enough(&self.trials));
                if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            failure.map_or(Ok(()), Err)?;
            self.trials.jvms += 1;
            match (ending, self.current.take()) {
                (Ending::TimedOut, current) if self.own_steps.is_some() => {
                    // Between a mutant's two searches, its outcome is not yet known.
                    current.flatten().and_then(|index| self.trials.outcomes.remove(&index));
                    break;
                }
                (Ending::TimedOut, _) => bail!("the test ran out of time before its first mutant. Raise `timeout`."),
                (Ending::Exited(0) | Ending::Stopped, None) if self.own_steps.is_some() => {}
                // TLC itself exits on some errors, and a mutant may fill the heap. The rest get a new JVM.
                (_, Some(Some(index))) => {
                    let cause = match ending {
                        OUT_OF_MEMORY => "it needs more memory than `heap`".to_owned(),
                        _ => self.judge(ending)?.summary().to_owned(),
                    };
                    self.trials.outcomes.entry(index).or_insert(Outcome::OverBudget { cause });
                }
                _ => {
                    let printed = self.transcript.last_printed();
                    let judged = self.judge(ending)?;
                    let errors: String = judged.diagnostics.iter().map(|each| format!("\n{}", each.message)).collect();
                    bail!("TLC could not load the model for mutation ({ending:?}).{errors}\n{printed}");
                }
            }
        }
        Ok(())
    }

    fn command(&self, jvm: &Jvm, batch: &[usize]) -> Result<Command> {
        let (Setting { model, runfiles, data, .. }, search) = (self.setting, self.search);
        jvm.write_sources(&model.sources)?;
        jvm.write(&format!("{}.cfg", model.root), &model.config.to_string())?;
        working_files::stage(data, runfiles, &jvm.working_directory())?;
        let settings = search
            .settings(model)
            .set("root", &model.root)
            .list("modules", model.sources.iter().map(|source| &source.module))
            .set("budget", self.max_states)
            .set("triesUnmutated", self.own_steps.is_none())
            .list("mutants", batch)
            // The rule allows no other flag.
            .list("maxSetSize", search.tlc_flags.get(1));
        let jars = self.setting.jars()?;
        let mut command = search.launch(jvm, "formal.tlc.TryMutants", &settings, &["-XX:+UseSerialGC"], &jars)?;
        command.envs(runfiles.environment());
        Ok(command)
    }

    fn take_line(&mut self, line: &str) -> Result<()> {
        let Some(json) = line.strip_prefix("@!@!@FORMAL ").filter(|json| json.starts_with(r#"{"event":"mutation_"#))
        else {
            self.transcript.feed(line);
            return Ok(());
        };
        let model = self.setting.model;
        match serde_json::from_str(json).context("cannot read the bridge's report")? {
            Report::Listed { site } => self.sites.push(site),
            Report::Began { index } => {
                if index.is_none() {
                    let map = SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout };
                    self.trials.mutants = mutant::describe(&self.sites, map)?;
                }
                (self.current, self.transcript) = (Some(index), Transcript::new(&self.setting.test.scratch));
            }
            Report::Ended(ended) => self.record(ended)?,
        }
        Ok(())
    }

    fn judge(&mut self, ending: Ending) -> Result<Finding> {
        let transcript = std::mem::replace(&mut self.transcript, Transcript::new(&self.setting.test.scratch));
        let mut judged = Finding::default();
        judge::judge(self.setting.model, self.search, transcript, ending, &mut judged)?;
        Ok(judged)
    }

    fn record(&mut self, mut ended: Ended) -> Result<()> {
        if let Some(figures) = self.transcript.compiled.as_ref().and_then(|compiled| compiled.own_figures()) {
            (ended.is_over_budget, ended.steps) = (figures.distinct > self.max_states, figures.step_digest.clone());
        }
        let blames_the_model = advice::blames_the_model(&self.transcript, self.search);
        let judged = self.judge(Ending::Exited(ended.status))?;
        let Some(index) = self.current.take().context("the bridge ended a search that it had not begun")? else {
            if !judged.is_finished() || judged.metrics.get("distinct_states") != Some(&self.states.into()) {
                let first = counted(self.states, "distinct state");
                bail!("the unmutated model passed with {first}, but a second search differs: {}", judged.summary());
            }
            self.own_steps = Some(ended.steps);
            return Ok(());
        };
        let outcome = if ended.is_over_budget {
            Outcome::OverBudget { cause: format!("it has more than {}", counted(self.max_states, "state")) }
        } else {
            Outcome::of(&judged, ended.steps.is_some() && self.own_steps == Some(ended.steps), blames_the_model)
        };
        let trials = &mut self.trials;
        let has_deadlocked = trials.outcomes.get(&index) == Some(&Outcome::Deadlocked);
        trials.outcomes.insert(index, if has_deadlocked { outcome.beyond_deadlock() } else { outcome });
        if self.last_report.elapsed() >= PROGRESS_INTERVAL {
            say(&format!("Tried {} mutants, with {} to go.", trials.outcomes.len(), trials.untried().count()));
            self.last_report = Instant::now();
        }
        Ok(())
    }
}
