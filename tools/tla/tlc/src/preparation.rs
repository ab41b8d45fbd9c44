//! Builds a [`Runtime`].

use crate::jvm::Jvm;
use crate::probes;
use crate::runtime::{Features, Runtime};
use anyhow::{Result, bail};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use system::files;
use system::jvm::JvmHome;
use system::process::{self, Ending};

#[derive(Deserialize)]
pub struct Preparation {
    runtime: Runtime,
    /// BuildBridge.java, beside the bridge's sources.
    builder: PathBuf,
    class_list: PathBuf,
    probes: Vec<PathBuf>,
}

impl Preparation {
    /// Writes the runtime's `bridge`, `archive` and `features`.
    pub fn build(&self) -> Result<()> {
        let (runtime, absolute) = (&self.runtime, std::path::absolute::<&Path>);
        let home = JvmHome::new(harness::beside(&runtime.bridge))?;
        let mut features = self.compile_bridge(&home)?;

        // The archive's bytes depend on whether the jars' URLs need escapes, so make sure that they always do.
        let spaced = home.working_directory().join("with space");
        std::fs::create_dir(&spaced)?;
        let jvm = Jvm::stage(runtime, &spaced)?;
        if !jvm.dump_archive(&absolute(&self.class_list)?, &absolute(&runtime.archive)?)? {
            files::write(&runtime.archive, "")?;
        }
        features.faults.extend(probes::remaining_faults(&jvm, &features, &self.probes, &spaced)?);
        files::write_json(&runtime.features, &features)
    }

    fn compile_bridge(&self, home: &JvmHome) -> Result<Features> {
        let (runtime, absolute) = (&self.runtime, std::path::absolute::<&Path>);
        let (builder, jar) = (absolute(&self.builder)?, absolute(&runtime.jar)?);
        let mut command = home.java(&runtime.java, ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"], ["."])?;
        command.arg(&builder).arg(&jar).args(builder.parent()).arg(absolute(&runtime.bridge)?);
        command.args(tla_syntax::config::keywords());
        let (ending, output) = process::output_of(command)?;
        if ending != Ending::Exited(0) {
            bail!(
                "cannot prepare {} as TLC. That takes a tla2tools.jar, and a JDK (not a JRE) of version 11 or later.\n{output}",
                runtime.jar.display()
            );
        }
        let mut features = Features { sha256: files::sha256_of_file(&jar)?, ..Features::default() };
        output.lines().for_each(|fact| note(&mut features, fact));
        Ok(features)
    }
}

fn note(features: &mut Features, fact: &str) {
    match fact.split_once(' ') {
        Some(("keyword", keyword)) => drop(features.config_keywords.insert(keyword.to_owned())),
        Some(("module", module)) => drop(features.standard_modules.insert(module.to_owned())),
        Some(("flag", "-noGenerateSpecTE")) => features.writes_trace_specs = true,
        Some(("unrepaired", repair)) => features.faults.extend(probes::unprobed_fault(repair)),
        Some(("version", version)) => {
            let minor = version.strip_prefix("Version 2.").and_then(|rest| rest.split(' ').next()?.parse().ok());
            features.liveness_needs_one_worker = minor.is_some_and(|minor: u32| minor < 19);
        }
        _ => {}
    }
}
