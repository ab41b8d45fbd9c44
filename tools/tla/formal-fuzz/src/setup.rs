//! All that a run is made of, whether it is a test or a campaign.

use crate::checkers::Checker;
use crate::finding::Trial;
use crate::known::Known;
use crate::library::Library;
use crate::runtimes::Runtimes;
use anyhow::Result;
use fuzz_terms::generate::{Case, Generator};
use fuzz_terms::shrink;
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub seed: i64,
    /// Apalache is far slower, and gets this share of the cases.
    pub apalache_percent: u32,
    /// The run stops at this many.
    pub max_findings: usize,
    pub case_timeout: u64,
    pub shipped_differences: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, apalache_percent: 1, max_findings: 10, case_timeout: 60, shipped_differences: true }
    }
}

pub struct Setup {
    pub runtimes: Runtimes,
    pub library: Library,
    /// The library's Java that this TLC can load.
    pub java: Vec<PathBuf>,
    pub generator: Generator,
    pub known: Known,
    pub options: Options,
    /// Findings go in a directory here.
    pub outputs: PathBuf,
}

impl Setup {
    /// The paths of the library's Java, without what this TLC cannot load.
    pub fn java_of(
        library: &Library,
        runtimes: &Runtimes,
        find: impl Fn(&Path) -> Result<PathBuf>,
    ) -> Result<Vec<PathBuf>> {
        let is_old = runtimes.runtime.read_features()?.is_1_7_line();
        library.java.iter().filter(|java| !(is_old && java.needs_newer_tlc)).map(|java| find(&java.path)).collect()
    }

    /// How a command on a finding names them.
    pub fn java_names(&self) -> Vec<String> {
        self.java.iter().filter_map(|path| path.file_name()).map(|name| name.display().to_string()).collect()
    }

    pub fn case(&self, number: u64) -> Case {
        self.generator.case(self.options.seed as u64, number)
    }

    /// The id of the known difference that describes a disagreement.
    pub fn known_as(&self, checker: Checker, case: &Case, trial: &Trial) -> Option<&str> {
        let mut terms = shrink::operations(&case.term, &self.generator);
        terms.push(case.term.clone());
        self.known.explaining(checker, trial.judgement, &terms, trial.answer.as_ref()?)
    }

    /// The cases between two reports of progress. Apalache gets about fifty of them at most.
    pub fn batch_size(&self) -> usize {
        let share = if self.runtimes.apalache.is_some() { self.options.apalache_percent as usize } else { 0 };
        (4800 / share.max(1)).min(1000)
    }
}
