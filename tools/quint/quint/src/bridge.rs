//! Runs the bridge on Node, and reads its answers.

use crate::answers::Answer;
use crate::sources::Sources;
use crate::tree::Role;
use anyhow::{Context, Result, bail};
use diagnostics::Diagnostics;
use diagnostics::text::shortened;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf, absolute};
use std::time::Instant;
use system::process::{self, Ending};
use system::{files, node};

const OUTPUT_LINES_KEPT: usize = 200;

#[derive(Deserialize)]
pub struct Runtime {
    pub node: PathBuf,
    /// Quint and the bridge, in one file.
    pub bundle: PathBuf,
}

/// What a target says of its model.
#[derive(Default, Serialize, Deserialize)]
pub struct Subject {
    /// The key of the root file.
    pub root: String,
    pub main: String,
    pub constants: BTreeMap<String, String>,
    pub goals: Vec<(Role, String)>,
    pub adds_declared_invariants: bool,
}

impl Subject {
    /// Each expression of an attribute, by the name that places in it have as their `source`.
    pub fn expressions(&self) -> impl Iterator<Item = (String, &str)> {
        let constants =
            self.constants.iter().map(|(name, text)| (format!("the value of {name} in `constants`"), &**text));
        let goals = self.goals.iter().enumerate().map(|(at, (role, text))| {
            let number = self.goals[..=at].iter().filter(|(other, _)| other == role).count();
            let source = match role {
                Role::Init => "`init`".to_owned(),
                Role::Step => "`step`".to_owned(),
                Role::Inductive => "`inductive_invariant`".to_owned(),
                Role::Invariant => format!("entry {number} of `invariants`"),
                Role::Property => format!("entry {number} of `properties`"),
                Role::Witness => format!("entry {number} of `witnesses`"),
                Role::Definition => format!("entry {number} of `definitions`"),
            };
            (source, &**text)
        });
        constants.chain(goals)
    }
}

pub struct Bridge<'a> {
    pub runtime: &'a Runtime,
    pub sources: &'a Sources,
    pub scratch: &'a Path,
    pub heap_megabytes: u64,
    pub deadline: Option<Instant>,
}

pub struct Session {
    pub answers: Vec<Answer>,
    /// The last lines that it printed, such as those of `q::debug`.
    pub output: Vec<String>,
    /// Why it did not come to its end.
    pub breakdown: Option<String>,
}

impl Session {
    pub fn whole(self) -> Result<Vec<Answer>> {
        match self.breakdown {
            Some(cause) => bail!("{cause}\n{}", self.output.join("\n")),
            None => Ok(self.answers),
        }
    }
}

impl Bridge<'_> {
    /// Fails if the model has errors.
    pub fn ask(&self, command: &str, subject: &Subject, options: Value) -> Result<Session> {
        let home = tempfile::tempdir_in(absolute(self.scratch)?)?;
        let (request, answers) = (home.path().join("request.json"), home.path().join("answers.ndjson"));
        files::write_json(&request, &self.request(command, subject, options))?;
        let mut node = node::command(&self.runtime.node, &self.runtime.bundle, self.heap_megabytes, home.path())?;
        node.args([&request, &answers]);
        let mut output = VecDeque::new();
        let ending = process::run(node, self.deadline, |line| {
            output.push_back(shortened(line, 1000));
            output.drain(..output.len().saturating_sub(OUTPUT_LINES_KEPT));
            ControlFlow::Continue(())
        })?;

        let text = fs::read_to_string(&answers).unwrap_or_default();
        let lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let answers: Vec<Answer> =
            lines.map(serde_json::from_str).collect::<Result<_, _>>().context("cannot understand Quint's bridge")?;
        let mut errors = Vec::new();
        for fault in answers.iter().flat_map(|each| if let Answer::Faults(faults) = each { &faults[..] } else { &[] }) {
            errors.extend(Some(self.sources.diagnostic(fault)).filter(|error| !errors.contains(error)));
        }
        Diagnostics::check(errors)?;
        let breakdown = match ending {
            Ending::Exited(0) if matches!(answers.last(), Some(Answer::End)) => None,
            Ending::TimedOut => Some("Quint ran out of time. Raise `timeout`, or ask for less.".to_owned()),
            _ if output.iter().any(|line| line.contains("heap out of memory")) => {
                Some(format!("Quint ran out of memory, with a heap of {} MB. Raise `heap`.", self.heap_megabytes))
            }
            other => Some(format!("Quint broke off ({other:?}).")),
        };
        Ok(Session { answers, output: output.into(), breakdown })
    }

    fn request(&self, command: &str, subject: &Subject, options: Value) -> Value {
        let files = &self.sources.files;
        let mut expressions = subject.expressions().map(|(source, _)| source);
        let constants = subject.constants.iter().zip(&mut expressions);
        let constants: Vec<_> =
            constants.map(|((name, text), source)| json!({"name": name, "text": text, "source": source})).collect();
        let goals = subject.goals.iter().zip(expressions);
        let goals: Vec<_> =
            goals.map(|((role, text), source)| json!({"role": role, "text": text, "source": source})).collect();
        json!({
            "command": command,
            "files": BTreeMap::from_iter(files.iter().map(|(key, file)| (key, &file.code))),
            "root": subject.root,
            "main": subject.main,
            "constants": constants,
            "goals": goals,
            "adds_declared_invariants": subject.adds_declared_invariants,
            "options": options,
        })
    }
}
