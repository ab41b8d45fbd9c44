//! The engine that asks a solver for behaviours.

use crate::{Options, Strategy, meta_of, view_of};
use anyhow::{Context, Result, bail};
use apalache::behaviour::Behaviour;
use apalache::checker::{Answer, Checker};
use apalache::explanation;
use apalache::finding::{self, Finding};
use apalache::query::Query;
use diagnostics::text::{counted, did_you_mean};
use diagnostics::{Diagnostic, Diagnostics};
use replay_protocol::step::ACTION_VARIABLE;
use replay_protocol::trace_file::{self, Meta};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;
use tla_model::model::Goal;
use tla_model::source_map::SourceMap;

const WHOLE_STATE: &str = "FormalWholeState";
const DEFAULT_LENGTH: u32 = 10;

pub struct Generator<'a> {
    pub checker: Checker<'a>,
    pub options: &'a Options,
    pub remarks: Vec<Diagnostic>,
}

impl Generator<'_> {
    pub fn write(&mut self, directory: &Path) -> Result<()> {
        let model = self.checker.model;
        let (predicates, view, mut meta) = (&model.reachable, view_of(model), meta_of(model, self.options.strategy));
        self.check_names()?;
        let names: Vec<_> = predicates.iter().map(|goal| &*goal.name).collect();
        let mut traces = Vec::new();
        match self.options.strategy {
            Strategy::Transitions => bail!("Apalache builds no state graph, so it cannot cover every transition"),
            Strategy::Random => {
                meta.insert("seed", self.options.seed.to_string());
                traces.extend(self.walks()?.into_iter().map(|walk| (walk, "A random walk".to_owned())));
            }
            Strategy::Goals => {
                for (index, goal) in predicates.iter().enumerate() {
                    traces.push((self.path_to(index, goal)?, format!("A shortest path to {}", goal.name)));
                }
            }
            Strategy::Counterexamples => {
                let (found, is_example) = self.counterexamples(predicates, view)?;
                let kind = if is_example {
                    "An example run".to_owned()
                } else {
                    format!("A path that violates {}", names.join(" or "))
                };
                traces.extend(found.into_iter().map(|path| (path, kind.clone())));
            }
        }
        std::fs::create_dir_all(directory).with_context(|| format!("cannot create {}", directory.display()))?;
        for (index, (behaviour, description)) in traces.into_iter().enumerate() {
            meta.insert("description", description);
            let path = directory.join(format!("{:06}.itf.json", index + 1));
            write_file(&path, &behaviour, &meta, &self.options.param_vars).context("cannot write a trace")?;
        }
        Ok(())
    }

    fn check_names(&self) -> Result<()> {
        let definitions = || self.checker.sources.iter().flat_map(|each| &each.definitions).map(|each| &*each.name);
        let is_defined = |name: &&String| definitions().any(|each| Some(each) == name.rsplit('!').next());
        if let Some(name) = self.options.actions.iter().find(|name| !is_defined(name)) {
            bail!("The model does not define {name}.{}", did_you_mean(name, definitions()));
        }
        let is_unknown =
            |name: &&String| !self.options.is_for_mirror && !self.checker.symbolic.variables.contains(name);
        match self.options.param_vars.iter().find(is_unknown) {
            Some(name) => bail!("`param_vars` names {name}, which is no variable of the model."),
            None => Ok(()),
        }
    }

    fn length(&self) -> u32 {
        self.options.length.unwrap_or(DEFAULT_LENGTH)
    }

    fn query(&self, length: u32) -> Result<Query> {
        let mut query = self.checker.query(length)?;
        // A deadlock's trace would overwrite the last counterexample.
        query.flags.extend([
            "--no-deadlock".to_owned(),
            format!("--tuning-options=smt.randomSeed={}", self.options.seed & 0x7fff_ffff),
        ]);
        Ok(query)
    }

    fn put(&mut self, query: &Query) -> Result<Answer> {
        if self.options.strategy != Strategy::Random {
            return self.checker.search(query);
        }
        let mut arguments = query.arguments();
        arguments.splice(..1, ["simulate".to_owned(), format!("--max-run={}", self.options.count.unwrap_or(1))]);
        let run = self.checker.run(&arguments)?;
        Ok(self.checker.answer(finding::of_simulation(&run), run.transcript))
    }

    /// With named steps, unless the spec names them itself.
    fn ask(&mut self, query: &Query) -> Result<Answer> {
        let has_states = |answer: &Answer| {
            matches!(
                answer.finding,
                Finding::Holds(_) | Finding::Violated(_) | Finding::Sampled(_) | Finding::TooShort(_)
            )
        };
        let names_its_own = self.checker.symbolic.variables.iter().any(|name| name == ACTION_VARIABLE);
        if !names_its_own {
            let named = self.checker.with_named_steps(query, &self.options.actions).and_then(|named| self.put(&named));
            if let Some(answer) = named.ok().filter(has_states) {
                return Ok(answer);
            }
        }
        // Only the model as written gives errors with positions.
        let answer = self.put(query)?;
        if !names_its_own && has_states(&answer) {
            let advice = format!("Record each step in a variable {ACTION_VARIABLE}.");
            self.remarks.push(Diagnostic::warning(format!("The steps of this model could not be named. {advice}")));
        }
        Ok(answer)
    }

    fn refusal(&self, answer: &Answer) -> anyhow::Error {
        let map = SourceMap { sources: &self.checker.sources, ignores_layout: self.checker.model.ignores_layout };
        let cause = explanation::cause(answer, "the initial predicate and the assumptions", self.length());
        let cause =
            Diagnostic::error(cause.replace(", so anything would hold", "").replace("Raise `smt_timeout`, or a", "A"));
        Diagnostics([vec![cause], explanation::diagnostics(answer, map)].concat()).into()
    }

    fn distinct(&mut self, mut found: Vec<Behaviour>, noun: &str) -> Vec<Behaviour> {
        let mut seen = BTreeSet::new();
        found.retain(|behaviour| seen.insert(behaviour.clone()));
        if found.len() < self.options.count.unwrap_or(1) as usize {
            let (found, steps) = (counted(found.len() as u64, noun), counted(self.length().into(), "step"));
            self.remarks.push(Diagnostic::note(format!("Found only {found} within {steps}.")));
        }
        found
    }

    fn walks(&mut self) -> Result<Vec<Behaviour>> {
        match self.ask(&self.query(self.length())?)? {
            Answer { finding: Finding::Sampled(walks), .. } => Ok(self.distinct(walks, "distinct walk")),
            other => Err(self.refusal(&other)),
        }
    }

    fn path_to(&mut self, index: usize, goal: &Goal) -> Result<Behaviour> {
        let avoided = format!("FormalAvoided{index}");
        self.checker.define(&format!("the goal {}", goal.name), format!("{avoided} == ~{}", goal.definition));
        let answer = self.ask(&Query { invariants: vec![avoided], ..self.query(self.length())? })?;
        match answer.finding {
            Finding::Violated(mut paths) => Ok(paths.swap_remove(0)),
            Finding::TooShort(_) => bail!("No reachable state satisfies the goal {}.", goal.name),
            Finding::Holds(_) => {
                bail!("No state within {} steps satisfies the goal {}. Raise `length`.", self.length(), goal.name)
            }
            _ => Err(self.refusal(&answer)),
        }
    }

    /// Also whether there is none, and the one behaviour is an example for the mirror.
    fn counterexamples(&mut self, invariants: &[Goal], view: Option<&str>) -> Result<(Vec<Behaviour>, bool)> {
        let mut query = self.query(self.length())?;
        query.invariants = invariants.iter().map(|goal| goal.definition.clone()).collect();
        if let Some(count) = self.options.count.filter(|count| *count > 1) {
            if view.is_none() {
                let fields: Vec<_> =
                    self.checker.symbolic.variables.iter().map(|name| format!("{name} |-> {name}")).collect();
                self.checker.define("the state", format!("{WHOLE_STATE} == [{}]", fields.join(", ")));
            }
            query.flags.extend([format!("--max-error={count}"), format!("--view={}", view.unwrap_or(WHOLE_STATE))]);
        }
        let mut answer = self.ask(&query)?;
        if let (Finding::TooShort(_), Some(longest), true) =
            (&answer.finding, answer.transcript.steps, self.options.is_for_mirror)
        {
            answer = self.ask(&self.query(longest)?)?;
        }
        let name = invariants.first().map_or("", |goal| &goal.name);
        match answer.finding {
            Finding::Violated(paths) => Ok((self.distinct(paths, "counterexample"), false)),
            Finding::Holds(example) if self.options.is_for_mirror => {
                self.remarks.push(Diagnostic::note(
                    "Nothing is violated within the bound, so the one trace is an example run.",
                ));
                Ok((vec![example], true))
            }
            Finding::Holds(_) => bail!("{name} holds in every state within {} steps. Raise `length`.", self.length()),
            Finding::TooShort(_) => bail!("{name} holds in every reachable state, so it has no counterexamples."),
            _ => Err(self.refusal(&answer)),
        }
    }
}

fn write_file(path: &Path, behaviour: &Behaviour, meta: &Meta, param_vars: &[String]) -> std::io::Result<()> {
    let variables: Vec<_> = behaviour.states.iter().take(1).flatten().map(|(name, _)| name).collect();
    let mut header = json!({"#meta": meta, "vars": variables});
    header["#meta"]["varTypes"] = json!(behaviour.types);
    let constants: Vec<_> = behaviour.constants.iter().map(|(name, _)| name).collect();
    let param_vars: Vec<_> = param_vars.iter().filter(|name| variables.contains(name)).collect();
    for (key, names) in [("params", constants), ("param_vars", param_vars)] {
        if !names.is_empty() {
            header[key] = json!(names);
        }
    }
    let states = behaviour.states.iter().enumerate().map(|(index, state)| {
        let call = match behaviour.calls.get(&index) {
            Some(call) => trace_file::call(&call.action, &call.arguments),
            None if index == 0 && !behaviour.calls.is_empty() => trace_file::call("init", &Vec::new()),
            None => Vec::new(),
        };
        let constants = behaviour.constants.iter().filter(|_| index == 0);
        Ok(call.iter().chain(constants).chain(state).cloned().collect())
    });
    trace_file::write(path, &header, states)
}
