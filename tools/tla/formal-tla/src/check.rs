//! The test behind `tla_check` and `tla_simulate`.

use crate::{one_worker, shards, unreduced};
use anyhow::{Result, ensure};
use diagnostics::Diagnostic;
use harness::{Check, Context, Exhibit, ahead};
use serde::Deserialize;
use std::time::{Duration, Instant};
use system::bazel_test::BazelTest;
use system::files;
use tla_model::model::Model;
use tlc::run::Setting;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::simulation::BEHAVIOUR_FLAG;
use tlc::working_files::DataFile;
use tlc::{judge, lcov};
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

/// What TLC needs to start, and to end the behaviour or the state in hand.
const TIME_BESIDE_DURATION: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: String,
    /// With 0 workers, it takes every core.
    search: Search,
    data: Vec<DataFile>,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let Context { test, runfiles, terms, arguments } = context;
        let (mut search, mut model) = (self.search, files::read_json::<Model>(&runfiles.path(&self.model)?)?);
        if search.workers == 0 {
            search.workers = std::thread::available_parallelism()?.get() as u32;
        }
        search.find_engine(runfiles)?;
        search.accepts_liveness_with_symmetry = !terms.refuses(&Caveat::LivenessWithSymmetry.into());
        let is_choice = |argument: &String| search.simulation.is_some() && argument.starts_with(BEHAVIOUR_FLAG);
        let (choices, flags): (Vec<_>, Vec<_>) = arguments.iter().cloned().partition(is_choice);
        search.tlc_flags.extend(flags);
        let shard = test.accept_sharding()?;
        if search.simulation.is_some() {
            let choice = choices.last().map(|flag| &flag[BEHAVIOUR_FLAG.len()..]);
            shards::of_simulation(shard, choice, terms, &mut search, &mut model)?;
        } else {
            shards::of_search(shard, terms, &mut search, &mut model, finding)?;
        }
        fit_duration(test, &mut search)?;

        let runtime = self.runtime.found_in(runfiles)?;
        let setting = Setting { test, runfiles, runtime, model: &model, data: &self.data, program: "formal-tla" };
        finding.properties = judge::unchecked_properties(&model, &search);
        setting.introduce(finding)?;
        // Only a control's success depends on which violation it is. In an action, that is not known.
        let must_settle_order = terms.expect != "pass" || test.timeout.is_none();
        let mut exhibit = one_worker::search(&setting, &search, must_settle_order, finding)?;
        if finding.is_finished() && search.simulation.is_none() {
            exhibit = unreduced::search_again(&setting, &search, finding)?.unwrap_or(exhibit);
        }
        if let Some(name) = finding.sections.get("failed_behaviour").and_then(|name| name.as_str()) {
            let command = format!("bazel test {} --test_arg={BEHAVIOUR_FLAG}{name}", shlex::try_quote(&terms.label)?);
            finding
                .diagnostics
                .push(Diagnostic::note(format!("To draw this behaviour alone, on any machine: {command}")));
        }
        lcov::publish(test, &model).map(|()| exhibit)
    }
}

/// Fails at once if the test would end before its `duration`. A swarm may use what time is left over.
fn fit_duration(test: &BazelTest, search: &mut Search) -> Result<()> {
    let Some(seconds) = search.duration else { return Ok(()) };
    let duration = Duration::from_secs(seconds);
    let left = test.deadline().map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()));
    let spare = left.checked_sub(duration + TIME_BESIDE_DURATION);
    ensure!(
        spare.is_some(),
        "`duration` is {seconds} s, which does not fit the {} s that Bazel gives this test. Raise `timeout`, or pass \
         --test_timeout={}.",
        test.timeout.unwrap_or_default().as_secs(),
        seconds + 60
    );
    if let Some(simulation) = &mut search.simulation {
        simulation.spare_time = spare.unwrap_or_default().min(duration * simulation.shards.saturating_sub(1) as u32);
    }
    Ok(())
}

/// The test of a target with `search_once`, whose search was a build action.
#[derive(Deserialize)]
pub struct Kept {
    directory: String,
    /// The attributes that the target sets, and that do not apply.
    unused: Vec<String>,
}

impl Check for Kept {
    fn run(self, Context { test, runfiles, arguments, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        ensure!(arguments.is_empty(), "with `search_once`, the test gives TLC no arguments. Use `tlc_flags`.");
        let directory = runfiles.path(&self.directory)?;
        *finding = ahead::finding_in(&directory)?;
        let note = |name| Diagnostic::note(format!("`{name}` does not apply: `search_once` takes the whole machine."));
        finding.diagnostics.extend(self.unused.iter().map(note));
        ahead::exhibit_in(&directory, test)
    }
}
