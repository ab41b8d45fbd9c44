//! The test behind `tla_fuzz`.

use crate::known::Known;
use crate::library::Library;
use crate::runtimes::Runtimes;
use crate::session::Session;
use crate::setup::{Options, Setup};
use crate::tally::Tally;
use crate::toml_file::TomlFile;
use crate::verdict::{self, Circumstances};
use anyhow::{Result, ensure};
use diagnostics::text::grouped;
use fuzz_terms::generate::Settings;
use harness::{Check, Context, Exhibit, report};
use serde::Deserialize;
use std::time::{Duration, Instant};
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::finding::Finding;

const REPORT_INTERVAL: Duration = Duration::from_secs(10);

/// What rules/private/tla/tla_fuzz.bzl asks for. Files are named as runfiles.
#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    runtimes: Runtimes,
    library: Option<String>,
    /// Each as messages show it, and as a runfile.
    known_differences: Vec<(String, String)>,
    cases: u64,
    generator: Settings,
    options: Options,
    /// Whether the target itself gives Apalache a share.
    needs_apalache: bool,
}

fn setup(request: &Request, runfiles: &Runfiles, test: &BazelTest) -> Result<Setup> {
    let runtimes = request.runtimes.found_in(runfiles)?;
    let library = request.library.as_ref().map(|runfile| files::read_json(&runfiles.path(runfile)?));
    let library: Library = library.transpose()?.unwrap_or_default();
    let read = |(shown, runfile): &(String, String)| TomlFile::read(&runfiles.path(runfile)?, shown);
    let known = request.known_differences.iter().map(read).collect::<Result<Vec<_>>>()?;
    Ok(Setup {
        java: Setup::java_of(&library, &runtimes, |runfile| runfiles.path(&runfile.to_string_lossy()))?,
        generator: library.generator(request.generator.clone())?,
        known: Known::new(request.options.shipped_differences, &known)?,
        options: request.options.clone(),
        outputs: test.outputs.clone(),
        runtimes,
        library,
    })
}

impl Check for Request {
    fn run(self, Context { test, runfiles, .. }: &Context, result: &mut Finding) -> Result<Exhibit> {
        ensure!(std::env::args().len() == 1, "tla_fuzz takes no `args`. Set its attributes.");
        let shard = test.accept_sharding()?;
        let setup = setup(&self, runfiles, test)?;
        let mut session = Session::start(&setup, &test.scratch, test.deadline())?;
        result.tools = verdict::tools(&session)?;

        // A case's number means the same under any number of shards.
        let mut numbers = (shard.index..self.cases).step_by(shard.count as usize);
        let (mut tally, mut interruption, mut reported) = (Tally::default(), None, Instant::now());
        while interruption.is_none() && !session.is_done(&tally) {
            let batch: Vec<_> = numbers.by_ref().take(setup.batch_size()).collect();
            if batch.is_empty() {
                break;
            }
            interruption = session.run(&batch, &mut tally).err().map(|error| format!("{error:#}"));
            if reported.elapsed() > REPORT_INTERVAL {
                let (done, all) = (grouped(tally.cases), grouped(shard.share_of(self.cases)));
                report::say(&format!("{done} of {all} cases, findings: {}", tally.findings.len()));
                reported = Instant::now();
            }
        }
        Circumstances {
            setup: &setup,
            overridden: &session.overridden,
            interruption,
            needs_apalache: self.needs_apalache,
        }
        .conclude(&tally, result);
        let text = (!tally.findings.is_empty())
            .then(|| "The findings' files are in test.outputs, beside this log.".to_owned());
        Ok(Exhibit { text, ..Exhibit::default() })
    }
}
