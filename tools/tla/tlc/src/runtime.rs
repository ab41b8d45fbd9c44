//! What is built once for each pair of JDK and TLC jar: our bridge, a start-up archive, and a list of features.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::Model;
use verdicts::caveat::{Caveat, Raised};

#[derive(Clone, Debug, Deserialize)]
pub struct Runtime {
    pub java: PathBuf,
    pub jar: PathBuf,
    pub bridge: PathBuf,
    /// Class data, which spares each JVM most of its class loading. Empty if this JDK could not write it.
    pub archive: PathBuf,
    pub features: PathBuf,
    /// More of the bridge, for one family of rules.
    #[serde(default)]
    pub extension: Option<PathBuf>,
}

/// Read from the jar itself, since builds of one version differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Features {
    pub sha256: String,
    pub config_keywords: BTreeSet<String>,
    pub standard_modules: BTreeSet<String>,
    pub writes_trace_specs: bool,
    /// Before 2.19, several workers could miss a liveness violation.
    pub liveness_needs_one_worker: bool,
    /// Those that it has even with the bridge's repairs.
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    /// The module that shows it, or else the repair that does not fit.
    pub probe: String,
    /// A model that has none of these words cannot reach it.
    pub reached_by: Vec<String>,
}

impl Features {
    pub fn is_1_7_line(&self) -> bool {
        !self.standard_modules.contains("TLCExt")
    }
}

impl Runtime {
    /// The runtime of a test or a `bazel run` target, whose request names runfiles.
    pub fn found_in(&self, runfiles: &Runfiles) -> Result<Self> {
        let find = |name: &Path| runfiles.path(&name.to_string_lossy());
        Ok(Self {
            java: find(&self.java)?,
            jar: find(&self.jar)?,
            bridge: find(&self.bridge)?,
            archive: find(&self.archive)?,
            features: find(&self.features)?,
            extension: self.extension.as_deref().map(find).transpose()?,
        })
    }

    pub fn read_features(&self) -> Result<Features> {
        files::read_json(&self.features)
    }

    /// The doubts about a model that can reach a fault which this TLC still has.
    pub fn doubts(&self, model: &Model) -> Result<Vec<Raised>> {
        let config = model.config.to_string();
        let mentions =
            |word: &String| config.contains(word) || model.sources.iter().any(|source| source.code.contains(word));
        let reachable = self.read_features()?.faults.into_iter().filter(|fault| fault.reached_by.iter().any(mentions));
        Ok(reachable.map(|fault| Caveat::CheckerFault { fault: fault.probe }.into()).collect())
    }
}
