//! What is built once for each pair of JDK and TLC jar: our bridge, a start-up archive, and a list of features.

use crate::jvm::Jvm;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use system::files;
use system::process::{self, Ending};
use system::runfiles::Runfiles;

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
}

impl Features {
    pub fn is_1_7_line(&self) -> bool {
        !self.standard_modules.contains("TLCExt")
    }

    fn note(&mut self, fact: &str) {
        match fact.split_once(' ') {
            Some(("keyword", keyword)) => drop(self.config_keywords.insert(keyword.to_owned())),
            Some(("module", module)) => drop(self.standard_modules.insert(module.to_owned())),
            Some(("flag", "-noGenerateSpecTE")) => self.writes_trace_specs = true,
            Some(("version", version)) => {
                let minor = version.strip_prefix("Version 2.").and_then(|rest| rest.split(' ').next()?.parse().ok());
                self.liveness_needs_one_worker = minor.is_some_and(|minor: u32| minor < 19);
            }
            _ => {}
        }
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

    /// Writes `bridge`, `archive` and `features`. `builder` is BuildBridge.java, beside the bridge's sources.
    pub fn build(&self, builder: &Path, class_list: &Path, scratch: &Path) -> Result<()> {
        let absolute = std::path::absolute::<&Path>;
        let (builder, jar) = (absolute(builder)?, absolute(&self.jar)?);
        let home = system::jvm::JvmHome::new(scratch)?;
        let mut command = home.java(&self.java, ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"], ["."])?;
        command.arg(&builder).arg(&jar).args(builder.parent()).arg(absolute(&self.bridge)?);
        command.args(tla_syntax::config::keywords());
        let (ending, output) = process::output_of(command)?;
        if ending != Ending::Exited(0) {
            bail!(
                "cannot prepare {} as TLC. That takes a tla2tools.jar, and a JDK (not a JRE) of version 11 or later.\n{output}",
                self.jar.display()
            );
        }
        let mut features = Features { sha256: files::sha256_of_file(&jar)?, ..Features::default() };
        output.lines().for_each(|fact| features.note(fact));
        files::write_json(&self.features, &features)?;

        // The archive's bytes depend on whether the jars' URLs need escapes, so make sure that they always do.
        let spaced = home.working_directory().join("with space");
        std::fs::create_dir(&spaced)?;
        if !Jvm::stage(self, &spaced)?.dump_archive(&absolute(class_list)?, &absolute(&self.archive)?)? {
            files::write(&self.archive, "")?;
        }
        Ok(())
    }
}
