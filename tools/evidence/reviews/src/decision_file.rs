//! Reads and extends a decision file in the source tree.

use crate::decision::{self, Decision};
use anyhow::{Context, Result};
use std::fs::{self, File, OpenOptions};
use std::path::Path;
use system::files;

/// Errors call the file `shown`.
pub fn read(path: &Path, shown: &str) -> Result<Vec<Decision>> {
    Ok(decision::parse(&files::read_source(path, shown)?, shown)?)
}

/// Adds `decision` after all that the file holds. Whenever this is stopped, the file is either as it was, or complete.
pub fn append(path: &Path, shown: &str, decision: Decision) -> Result<Decision> {
    let directory = path.parent().unwrap_or(path);
    fs::create_dir_all(directory).with_context(|| format!("cannot create the directory of {shown}"))?;
    // Another writer must not read the file between our reading and replacing it. Windows cannot lock a directory.
    let _lock = File::open(directory).and_then(|directory| directory.lock().map(|()| directory));
    // An empty file means the same as none.
    OpenOptions::new().append(true).create(true).open(path).with_context(|| format!("cannot write {shown}"))?;

    let decision = decision.after(&read(path, shown)?);
    let mut bytes = fs::read(path).with_context(|| format!("cannot read {shown}"))?;
    let line_end = if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.extend(line_end.as_bytes());
    }
    bytes.extend(decision.line().replace('\n', line_end).as_bytes());
    files::replace_atomically(path, &bytes)?;
    Ok(decision)
}
