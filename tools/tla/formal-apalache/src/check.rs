//! Runs a mode's queries in one JVM.

use crate::judge::{Judge, Next};
use crate::pieces::{self, Pieces};
use crate::stages::{Mode, Stage};
use crate::{counterexample, log};
use anyhow::{Result, ensure};
use apalache::behaviour::Behaviour;
use apalache::checker::Checker;
use apalache::finding::Finding as Outcome;
use apalache::query::{Group, Query};
use apalache::{Jvm, Runtime, query};
use harness::{Check, Context, Exhibit};
use serde::Deserialize;
use system::files;
use tla_model::model::Model;
use tla_model::source_map::SourceMap;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;
use verdicts::fingerprint::Fingerprint;
use verdicts::result::Tool;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: String,
    mode: Mode,
    length: u32,
    /// In seconds. 0 is none.
    smt_timeout: u32,
    heap_megabytes: u64,
    jvm_flags: Vec<String>,
    apalache_flags: Vec<String>,
    /// For a build action that checks one piece of the inductive step.
    piece: Option<Group>,
    /// For the test of a target with `lemmas`.
    pieces: Option<Pieces>,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let Context { test, runfiles, terms, arguments } = context;
        let model: &Model = &files::read_json(&runfiles.path(&self.model)?)?;
        let shard = test.accept_sharding()?;
        // A control must find its violation, whichever transition has it.
        let is_split = self.mode == Mode::Inductive && self.pieces.is_none() && terms.expect == "pass";
        let group = self.piece.or(is_split.then_some(Group { index: shard.index, count: shard.count }));
        let group = group.filter(|group| group.count > 1);
        let is_step_alone = self.piece.is_some() || group.is_some_and(|group| group.index > 0);
        let stages = if is_step_alone { vec![Stage::Step] } else { self.mode.stages(model) };
        let mut judge = Judge::new(model, self.length, &stages, terms, finding);
        if let Some(lemma) = Stage::Step.goals(model).first().filter(|_| self.piece.is_some() || group.is_some()) {
            pieces::mark(&lemma.name, group, judge.finding);
        }
        model.introduce(judge.finding)?;
        ensure!(
            self.mode != Mode::Inductive || model.properties.is_empty(),
            "induction shows no temporal property, and the cfg has one. Leave it out with `properties = []`."
        );
        let mut flags = [self.apalache_flags, arguments.clone()].concat();
        ensure!(self.mode != Mode::Typecheck || flags.is_empty(), "`args` have no meaning with the mode `typecheck`.");
        query::check_flags(&flags)?;
        if flags.iter().any(|flag| flag.starts_with("--smt-encoding=") && flag != "--smt-encoding=oopsla19") {
            judge.faults.push(Caveat::ApalacheFault { subject: "any model, with an encoding by arrays".into() }.into());
        }
        flags.extend((self.smt_timeout > 0).then(|| format!("--timeout-smt={}", self.smt_timeout)));
        let jvm = Jvm::stage(&self.runtime.found_in(runfiles)?, &test.scratch, self.heap_megabytes, &self.jvm_flags)?;
        let mut checker = Checker::new(jvm, model)?;
        (checker.flags, checker.on_line) = (flags, Box::new(log::writer(&test.outputs)?));
        checker.deadline = test.deadline().unwrap_or(checker.deadline);

        let (mut version, mut behaviour) = (None, None);
        for stage in stages.iter().copied() {
            if let Some(pieces) = self.pieces.as_ref().filter(|_| stage == Stage::Step) {
                if let Some(exhibit) = pieces.join(context, judge.finding)? {
                    return Ok(exhibit);
                }
                judge.passed(stage);
                continue;
            }
            let answer = if stage == Stage::Types {
                checker.typecheck()?
            } else {
                let group = group.filter(|_| stage == Stage::Step);
                let query = Query { group, ..stage.query(&mut checker, self.length)? };
                let mut answer = counterexample::search(&mut checker, query.clone())?;
                if pieces::has_no_step(&mut answer, &query, &mut checker)? {
                    answer.finding = Outcome::Holds(Behaviour::default());
                }
                answer
            };
            version = version.or(answer.transcript.version.clone());
            let map = SourceMap { sources: &checker.sources, ignores_layout: model.ignores_layout };
            if let Next::Stop(states) = judge.hear(stage, answer, map) {
                behaviour = states;
                break;
            }
        }
        finding.tools = tools(version, checker.pipe.java_version.take());
        let trace = behaviour.map(|behaviour| counterexample::shown(behaviour, model, finding));
        Ok(Exhibit { trace, ..Exhibit::default() })
    }
}

fn tools(apalache: Option<String>, java: Option<String>) -> Vec<Tool> {
    // The jar is large, and the build has digested it already.
    let fingerprint = Fingerprint::of_this_test();
    let digest = |name: &str| {
        let mut parts = fingerprint.iter().flat_map(|fingerprint| &fingerprint.parts);
        parts
            .find(|part| part.kind == "tool" && part.name.trim_end_matches(".exe") == name)
            .map(|part| part.value.clone())
    };
    let own = "formal-apalache";
    vec![
        Tool { name: "apalache".into(), version: apalache, sha256: digest("apalache") },
        Tool { name: "java".into(), version: java, sha256: None },
        Tool { name: own.into(), version: Some(env!("CARGO_PKG_VERSION").into()), sha256: digest(own) },
    ]
}
