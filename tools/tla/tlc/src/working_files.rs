//! The files that a model reads and writes in TLC's working directory.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use system::files;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
pub struct DataFile {
    pub runfile: String,
    /// Where to put it, relative to the working directory.
    paths: Vec<String>,
}

/// Copies, so that a model which writes to one cannot change the user's source tree.
pub fn stage(data: &[DataFile], runfiles: &Runfiles, directory: &Path) -> Result<()> {
    for file in data {
        for path in file.paths.iter().map(|path| directory.join(path)).filter(|path| !path.exists()) {
            files::copy(&runfiles.path(&file.runfile)?, &path)?;
        }
    }
    Ok(())
}

/// The size and time of each file, by relative path.
pub struct Snapshot(BTreeMap<PathBuf, (u64, SystemTime)>);

impl Snapshot {
    pub fn of(directory: &Path) -> Result<Self> {
        let mut found = BTreeMap::new();
        let mut pending = vec![PathBuf::new()];
        while let Some(relative) = pending.pop() {
            for entry in fs::read_dir(directory.join(&relative)).context("cannot list TLC's working directory")? {
                let entry = entry?;
                let (path, metadata) = (relative.join(entry.file_name()), entry.metadata()?);
                if metadata.is_dir() {
                    pending.push(path);
                } else if metadata.is_file() {
                    found.insert(path, (metadata.len(), metadata.modified()?));
                }
            }
        }
        Ok(Self(found))
    }

    /// Moves what has been written since into `outputs`. A file named like one of `reserved` goes under `model/`.
    pub fn collect_written(&self, directory: &Path, outputs: &Path, reserved: &[&str]) -> Result<()> {
        for (path, _) in Self::of(directory)?.0.iter().filter(|(path, state)| self.0.get(*path) != Some(state)) {
            let is_reserved = reserved.iter().any(|name| path.starts_with(name));
            let (from, to) = (directory.join(path), outputs.join(if is_reserved { "model" } else { "" }).join(path));
            if fs::rename(&from, &to).is_err() {
                files::copy(&from, &to)?;
            }
        }
        Ok(())
    }
}
