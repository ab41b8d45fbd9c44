//! The test behind `tla_mutation_check`: would the model's properties notice a small change to its actions?

mod mutant;
mod name;
mod outcome;
mod trials;
mod verdict;

use anyhow::{Result, bail};
use diagnostics::text::{counted, grouped};
use harness::{Check, Context, Exhibit};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::process::ExitCode;
use system::files;
use tla_model::model::Model;
use tlc::run::Setting;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::DataFile;
use trials::{Runner, WHOLE};
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

/// By default, a mutant may have this many times the states of the unmutated model.
const BUDGET_FACTOR: u64 = 10;
const LEAST_BUDGET: u64 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Mutate(Mutate),
}

/// What rules/private/tla/tla_mutation_check.bzl asks for. Files are named as runfiles.
#[derive(Deserialize)]
struct Mutate {
    runtime: Runtime,
    model: String,
    data: Vec<DataFile>,
    search: Search,
    max_states: Option<u64>,
    /// The reason for each, by name.
    accepted_survivors: BTreeMap<String, String>,
}

fn main() -> ExitCode {
    harness::main(|Request::Mutate(request)| harness::test(request))
}

impl Check for Mutate {
    fn run(mut self, Context { test, runfiles, terms, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let shard = test.accept_sharding()?;
        // A control must find its survivor in every shard, so each gets all the mutants.
        let shard = if terms.expect == "pass" { shard } else { WHOLE };
        if let Some(argument) = std::env::args().nth(1) {
            bail!("a mutation check takes no arguments, and was given {argument}");
        }
        self.search.find_engine(runfiles)?;
        self.search.accepts_liveness_with_symmetry = !terms.refuses(&Caveat::LivenessWithSymmetry.into());
        let model: Model = files::read_json(&runfiles.path(&self.model)?)?;
        let runtime = self.runtime.found_in(runfiles)?;
        let setting = Setting { test, runfiles, runtime, model: &model, data: &self.data, program: "formal-mutation" };
        setting.introduce(finding)?;
        if !model.has_behaviour {
            bail!(
                "the configuration names no behaviours, so there are no actions to mutate. Give `spec`, or a `config`."
            );
        }

        let exhibit = setting.check(&self.search, finding)?;
        if !finding.is_finished() {
            finding.stop(format!("The unmutated model must pass first, and does not. {}", finding.summary()));
            return Ok(exhibit);
        }
        // A search that can miss a violation confirms no survivor. One with nothing to check does.
        if finding.caveats.iter().any(|each| terms.refuses(each) && *each != Caveat::NothingToCheck.into()) {
            finding.stop("The unmutated model must pass first, and its pass could be false.");
            return Ok(exhibit);
        }
        let cannot_compile = finding.sections.get("engine").is_some_and(|engine| engine["name"] == "tlc");
        // From here on, the result is about the mutants.
        finding.properties.clear();
        let states = finding.metrics.get("distinct_states").and_then(|count| count.as_u64()).unwrap_or_default();
        finding.metrics = Default::default();
        finding.metrics.insert("distinct_states", json!(states));
        let max_states = self.max_states.unwrap_or((states * BUDGET_FACTOR).max(LEAST_BUDGET));
        if max_states < states {
            bail!("`max_states` is {}, but the unmutated model has {}.", grouped(max_states), counted(states, "state"));
        }
        finding.bounds.insert("max_states", json!(max_states));

        self.search.engine.take_if(|_| cannot_compile);
        let mut runner = Runner::new(&setting, &self.search, states, max_states);
        let trials = runner.try_share(shard)?;
        verdict::conclude(&trials, &self.accepted_survivors, &terms.expect, || runner.find_one_noticed(), finding)?;
        Ok(Exhibit::default())
    }
}
