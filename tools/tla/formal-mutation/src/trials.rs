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
use verdicts::result::{CheckResult, Verdict};

/// Each search leaves a little behind, such as open files.
const MUTANTS_PER_JVM: u32 = 200;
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

#[derive(Deserialize)]
#[serde(tag = "event")]
enum Report {
    #[serde(rename = "mutation_listed")]
    Listed { site: Site },
    /// A negative index is the unmutated model.
    #[serde(rename = "mutation_began")]
    Began { index: i64 },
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
        let own = (self.shard.index as usize..self.mutants.len()).step_by(self.shard.count as usize);
        own.filter(|index| !self.outcomes.contains_key(index))
    }
}

/// What is known so far.
struct Progress {
    trials: Trials,
    sites: Vec<Site>,
    /// The unmutated model's digest, once it has been searched.
    own_steps: Option<Option<String>>,
    current: Option<i64>,
    transcript: Transcript,
    last_report: Instant,
}

pub struct Runner<'a> {
    pub setting: &'a Setting<'a>,
    pub search: &'a Search,
    pub shard: Shard,
    /// Of the unmutated model, as a plain search counted them.
    pub states: u64,
    pub max_states: u64,
}

/// Java overrides may keep anything in static fields.
fn can_share_a_jvm(model: &Model) -> bool {
    let is_stateful = |word| STATEFUL_OPERATORS.contains(&word) || FILE_OPERATORS.contains(&word);
    model.jars.is_empty() && !model.sources.iter().flat_map(|source| words(&source.code)).any(is_stateful)
}

impl Runner<'_> {
    pub fn run(&self) -> Result<Trials> {
        let Setting { test, model, .. } = self.setting;
        let mut progress = Progress {
            trials: Trials { mutants: Vec::new(), shard: self.shard, outcomes: BTreeMap::new(), jvms: 0 },
            sites: Vec::new(),
            own_steps: None,
            current: None,
            transcript: Transcript::new(&test.scratch),
            last_report: Instant::now(),
        };
        let per_jvm = if can_share_a_jvm(model) { MUTANTS_PER_JVM } else { 1 };
        let mut next = Some(self.shard.index as i64 - self.shard.count as i64);
        while let Some(first) = next {
            let jvm = Jvm::stage(&self.setting.runtime, &test.scratch)?;
            let mut failure = None;
            let ending = process::run(self.command(&jvm, first, per_jvm)?, test.deadline(), |line| {
                failure = self.take_line(line, &mut progress).err();
                if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
            failure.map_or(Ok(()), Err)?;
            progress.trials.jvms += 1;
            match (ending, progress.current.take().map(usize::try_from)) {
                (Ending::TimedOut, current) if progress.own_steps.is_some() => {
                    // Between a mutant's two searches, its outcome is not yet known.
                    current.into_iter().flatten().for_each(|index| drop(progress.trials.outcomes.remove(&index)));
                    break;
                }
                (Ending::TimedOut, _) => bail!("the test ran out of time before its first mutant. Raise `timeout`."),
                (Ending::Exited(0), None) if progress.own_steps.is_some() => {}
                // TLC itself exits on some errors, and a mutant may fill the heap. The rest get a new JVM.
                (_, Some(Ok(index))) => {
                    let cause = match ending {
                        OUT_OF_MEMORY => "it needs more memory than `heap`".to_owned(),
                        _ => self.judge(&mut progress, ending)?.summary,
                    };
                    progress.trials.outcomes.entry(index).or_insert(Outcome::OverBudget { cause });
                }
                _ => {
                    let printed = progress.transcript.last_printed();
                    let judged = self.judge(&mut progress, ending)?;
                    let errors: String = judged.diagnostics.iter().map(|each| format!("\n{}", each.message)).collect();
                    bail!("TLC could not load the model for mutation ({ending:?}).{errors}\n{printed}");
                }
            }
            next = progress.trials.untried().next().map(|index| index as i64);
        }
        Ok(progress.trials)
    }

    fn command(&self, jvm: &Jvm, first: i64, count: u32) -> Result<Command> {
        let (Setting { model, runfiles, data, .. }, search) = (self.setting, self.search);
        jvm.write_sources(&model.sources)?;
        jvm.write(&format!("{}.cfg", model.root), &model.config)?;
        working_files::stage(data, runfiles, &jvm.working_directory())?;
        let properties: Vec<_> = model.properties.iter().map(|goal| &*goal.definition).collect();
        let modules: Vec<_> = model.sources.iter().map(|source| &*source.module).collect();
        let mut flags = vec![
            format!("-Xmx{}m", search.heap_megabytes),
            "-XX:+ExitOnOutOfMemoryError".to_owned(),
            format!("-Dformal.parent={}", std::process::id()),
            format!("-Dformal.properties={}", properties.join(",")),
            format!("-Dformal.modules={}", modules.join(",")),
        ];
        // The rule allows no other flag.
        flags.extend(search.tlc_flags.get(1).map(|size| format!("-Dformal.maxSetSize={size}")));
        if !search.jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
            flags.push("-XX:+UseSerialGC".to_owned());
        }
        flags.extend(search.jvm_flags.iter().cloned());
        let mut command = jvm.command(&flags, &self.setting.jars()?, "formal.tlc.TryMutants")?;
        command.envs(&search.env).envs(runfiles.environment()).arg(&model.root);
        command.args([self.max_states.to_string(), first.to_string(), self.shard.count.to_string(), count.to_string()]);
        Ok(command)
    }

    fn take_line(&self, line: &str, progress: &mut Progress) -> Result<()> {
        let Some(json) = line.strip_prefix("@!@!@FORMAL ").filter(|json| json.starts_with(r#"{"event":"mutation_"#))
        else {
            progress.transcript.feed(line);
            return Ok(());
        };
        let model = self.setting.model;
        match serde_json::from_str(json).context("cannot read the bridge's report")? {
            Report::Listed { site } if progress.own_steps.is_none() => progress.sites.push(site),
            Report::Listed { .. } => {}
            Report::Began { index } => {
                if index < 0 {
                    let map = SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout };
                    progress.trials.mutants = mutant::describe(&progress.sites, map)?;
                }
                (progress.current, progress.transcript) = (Some(index), Transcript::new(&self.setting.test.scratch));
            }
            Report::Ended(ended) => self.record(ended, progress)?,
        }
        Ok(())
    }

    fn judge(&self, progress: &mut Progress, ending: Ending) -> Result<CheckResult> {
        let transcript = std::mem::replace(&mut progress.transcript, Transcript::new(&self.setting.test.scratch));
        let mut judged = CheckResult::new("", "", "pass");
        judge::judge(self.setting.model, self.search, transcript, ending, &mut judged)?;
        Ok(judged)
    }

    fn record(&self, ended: Ended, progress: &mut Progress) -> Result<()> {
        let blames_the_model = advice::blames_the_model(&progress.transcript, self.search);
        let judged = self.judge(progress, Ending::Exited(ended.status))?;
        let index = progress.current.take().context("the bridge ended a search that it had not begun")?;
        let Ok(index) = usize::try_from(index) else {
            if judged.verdict != Verdict::Passed || judged.metrics.get("distinct_states") != Some(&self.states.into()) {
                let first = counted(self.states, "distinct state");
                bail!("the unmutated model passed with {first}, but a second search differs: {}", judged.summary);
            }
            progress.own_steps = Some(ended.steps);
            return Ok(());
        };
        let outcome = if ended.is_over_budget {
            Outcome::OverBudget { cause: format!("it has more than {}", counted(self.max_states, "state")) }
        } else {
            Outcome::of(&judged, ended.steps.is_some() && progress.own_steps == Some(ended.steps), blames_the_model)
        };
        let trials = &mut progress.trials;
        let has_deadlocked = trials.outcomes.get(&index) == Some(&Outcome::Deadlocked);
        trials.outcomes.insert(index, if has_deadlocked { outcome.beyond_deadlock() } else { outcome });
        if progress.last_report.elapsed() >= PROGRESS_INTERVAL {
            say(&format!("Tried {} mutants, with {} to go.", trials.outcomes.len(), trials.untried().count()));
            progress.last_report = Instant::now();
        }
        Ok(())
    }
}
