//! Runs TLC for a test, and names what went into the run.

use crate::compiled::{Compiled, Outcome};
use crate::judge;
use crate::jvm::Jvm;
use crate::lcov;
use crate::live_output::{LOG_FILE, LiveOutput};
use crate::runtime::{Features, Runtime};
use crate::search::Search;
use crate::transcript::Transcript;
use crate::working_files::{self, DataFile, Snapshot};
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use harness::Exhibit;
use harness::report::{COUNTEREXAMPLE_FILE, PAGE_FILE, RESULT_FILE};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use system::bazel_test::BazelTest;
use system::files;
use system::process::{self, Ending};
use system::runfiles::Runfiles;
use tla_model::model::Model;
use verdicts::finding::Finding;
use verdicts::result::{Input, Tool};

/// A prepared model, and all that a test has to run it with.
pub struct Setting<'a> {
    pub test: &'a BazelTest,
    pub runfiles: &'a Runfiles,
    /// With paths, not runfiles.
    pub runtime: Runtime,
    pub model: &'a Model,
    pub data: &'a [DataFile],
    /// The name of the binary that is running.
    pub program: &'static str,
}

impl Setting<'_> {
    /// Starts a check's finding with the model and the files that it reads. Fails if the model cannot be checked.
    pub fn introduce(&self, finding: &mut Finding) -> Result<()> {
        self.model.introduce(finding)?;
        finding.caveats.extend(self.runtime.doubts(self.model)?);
        for runfile in self.model.jars.iter().chain(self.data.iter().map(|file| &file.runfile)) {
            let path = self.runfiles.path(runfile)?;
            if path.is_file() {
                let shown = runfile.trim_start_matches("_main/").to_owned();
                finding.inputs.push(Input { path: shown, sha256: files::sha256_of_file(&path)? });
            }
        }
        Ok(())
    }

    pub fn jars(&self) -> Result<Vec<PathBuf>> {
        self.model.jars.iter().map(|jar| self.runfiles.path(jar)).collect()
    }

    pub fn tools(&self, features: Features, tlc_version: Option<String>, java_version: Option<String>) -> Vec<Tool> {
        let own_digest = std::env::current_exe().ok().and_then(|path| files::sha256_of_file(&path).ok());
        vec![
            Tool { name: "tlc".into(), version: tlc_version, sha256: Some(features.sha256) },
            Tool { name: "java".into(), version: java_version, sha256: None },
            Tool { name: self.program.into(), version: Some(env!("CARGO_PKG_VERSION").into()), sha256: own_digest },
        ]
    }

    /// Searches the model, and adds what came of it to `finding`.
    pub fn check(&self, search: &Search, finding: &mut Finding) -> Result<Exhibit> {
        self.check_into(&self.test.outputs, search, finding)
    }

    /// Like [`Setting::check`], with TLC's log and the model's own files going to `outputs`.
    pub fn check_into(&self, outputs: &Path, search: &Search, finding: &mut Finding) -> Result<Exhibit> {
        let (transcript, ending) = self.search(outputs, search, finding)?;
        Ok(judge::judge(self.model, search, transcript, ending, finding)?)
    }

    /// On the compiled engine if `search` has one, and on TLC wherever that cannot give the verdict.
    pub fn search(&self, outputs: &Path, search: &Search, finding: &mut Finding) -> Result<(Transcript, Ending)> {
        if search.engine.is_none() {
            return self.search_once(outputs, search, finding);
        }
        let declined = match search.reason_against_engine(self.model, lcov::parts_file(self.test).is_some()) {
            Some(reason) => Compiled::declined(reason),
            None => {
                let (transcript, ending) = self.search_once(outputs, search, finding)?;
                // TLC goes on with a search by itself, unless it has dropped states or was not started to simulate.
                let is_unsettled = |it: &Compiled| match it.outcome {
                    Outcome::Declined => search.simulation.is_some(),
                    outcome => outcome == Outcome::Error && transcript.ended_well(),
                };
                let never_began = transcript.ended_well().then(|| Compiled::declined("the model has no initial state"));
                let Some(compiled) = transcript.compiled.clone().or(never_began).filter(is_unsettled) else {
                    return Ok((transcript, ending));
                };
                Compiled { outcome: Outcome::Declined, ..compiled }
            }
        };
        let (mut transcript, ending) =
            self.search_once(outputs, &Search { engine: None, ..search.clone() }, finding)?;
        transcript.compiled = Some(declined);
        Ok((transcript, ending))
    }

    fn search_once(&self, outputs: &Path, search: &Search, finding: &mut Finding) -> Result<(Transcript, Ending)> {
        let Self { test, model, .. } = self;
        if !model.has_behaviour && (search.simulation.is_some() || !search.counts.is_empty()) {
            bail!("the configuration names no behaviours, so there are no states to sample or count");
        }
        let features = self.runtime.read_features()?;
        let jvm = Jvm::stage(&self.runtime, &test.scratch)?;
        let mut command = search.command(&jvm, model, &features, &self.jars()?, lcov::parts_file(test))?;
        // For `$(rlocationpath)`, and for programs in `data` that the model starts.
        command.envs(self.runfiles.environment());
        let directory = jvm.working_directory();
        working_files::stage(self.data, self.runfiles, &directory)?;
        let staged = Snapshot::of(&directory)?;

        let mut output = LiveOutput::new(outputs)?;
        let mut transcript = Transcript::new(&test.scratch);
        let ending = process::run(command, test.deadline(), |line| {
            let kind = transcript.feed(line);
            output.line(line, kind, &transcript);
            if search.is_hopeless(&transcript) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let collected =
            staged.collect_written(&directory, outputs, &[RESULT_FILE, COUNTEREXAMPLE_FILE, PAGE_FILE, LOG_FILE]);
        // Frees the disk, which may be full, before the last writes.
        drop(jvm);
        let lost = collected.and(output.finish()).err();
        finding
            .diagnostics
            .extend(lost.map(|error| Diagnostic::warning(format!("Some outputs are missing: {error:#}"))));

        let is_compiled = transcript.compiled.as_ref().is_some_and(|compiled| compiled.own_figures().is_some());
        let reason = search.reason_for_one_worker(model, &features).filter(|_| !is_compiled);
        finding
            .diagnostics
            .extend(reason.map(|reason| Diagnostic::note(format!("The search used one worker: {reason}."))));
        finding.tools = self.tools(features, transcript.tlc_version.clone(), transcript.java_version.clone());
        // Its digest is in the fingerprint. To read it again would slow every small check.
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        finding.tools.extend(is_compiled.then(|| Tool { name: "formal-engine".into(), version, sha256: None }));
        Ok((transcript, ending))
    }
}
