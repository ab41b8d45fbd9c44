//! The test behind `tla_check` and `tla_simulate`.

use crate::unreduced;
use anyhow::{Result, bail};
use harness::{Check, Context, Exhibit};
use serde::Deserialize;
use std::env;
use system::bazel_test::BazelTest;
use system::files;
use tla_model::model::Model;
use tlc::judge;
use tlc::run::Setting;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::DataFile;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: String,
    search: Search,
    data: Vec<DataFile>,
}

impl Check for Request {
    fn run(self, Context { test, runfiles, terms }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let mut search = self.search;
        take_shard(test, &mut search)?;
        search.tlc_flags.extend(env::args().skip(1));
        search.accepts_liveness_with_symmetry = !terms.refuses(&Caveat::LivenessWithSymmetry.into());
        let model: Model = files::read_json(&runfiles.path(&self.model)?)?;
        let runtime = self.runtime.found_in(runfiles)?;
        let setting = Setting { test, runfiles, runtime, model: &model, data: &self.data, program: "formal-tla" };
        finding.properties = judge::unchecked_properties(&model, &search);
        setting.introduce(finding)?;

        let exhibit = setting.check(&search, finding)?;
        if !finding.is_finished() || search.simulation.is_some() {
            return Ok(exhibit);
        }
        Ok(unreduced::search_again(&setting, &search, finding)?.unwrap_or(exhibit))
    }
}

fn take_shard(test: &BazelTest, search: &mut Search) -> Result<()> {
    let Some(simulation) = &mut search.simulation else { return Ok(()) };
    let shard = test.accept_sharding()?;
    if simulation.traces < shard.count {
        bail!("there are more shards ({}) than `traces` ({})", shard.count, simulation.traces);
    }
    simulation.traces = shard.share_of(simulation.traces);
    // `seed` has 32 bits, so no two pairs of seed and shard draw the same behaviours.
    simulation.seed += (shard.index as i64) << 32;
    Ok(())
}
