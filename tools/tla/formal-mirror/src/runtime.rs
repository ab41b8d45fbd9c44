//! The checkers in the mirror's runfiles.

use anyhow::{Context, Result};
use apalache::Jvm;
use serde::Deserialize;
use system::files;
use system::runfiles::Runfiles;

/// At the root of the mirror's runfiles.
const RUNFILE: &str = "rules_formal.mirror.json";
pub const HEAP_MEGABYTES: u64 = 2048;

#[derive(Deserialize)]
struct Checkers {
    tlc: tlc::runtime::Runtime,
    apalache: Option<apalache::Runtime>,
}

fn checkers() -> Result<(Checkers, Runfiles)> {
    let runfiles = Runfiles::locate()?;
    Ok((files::read_json(&runfiles.path(RUNFILE)?)?, runfiles))
}

pub fn tlc() -> Result<tlc::runtime::Runtime> {
    checkers()
        .and_then(|(checkers, runfiles)| checkers.tlc.found_in(&runfiles))
        .context("cannot find TLC. Start the mirror where Bazel built it, beside mirror.runfiles, or list it in `data`")
}

/// None if the mirror was built without Apalache.
pub fn apalache() -> Result<Option<Jvm>> {
    let Ok((Checkers { apalache: Some(runtime), .. }, runfiles)) = checkers() else { return Ok(None) };
    Jvm::stage(&runtime.found_in(&runfiles)?, &std::env::temp_dir(), HEAP_MEGABYTES, &[]).map(Some)
}
