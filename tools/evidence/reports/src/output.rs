//! Writes a report or an archive.

use anyhow::{Context, Result};
use std::fs::File;
use std::path::Path;

/// Creates or replaces a file in one step, so that nobody reads half of it.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let attempt = || -> Result<()> {
        let target = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if target.exists() && !target.is_file() {
            return write(&mut File::options().write(true).open(path)?);
        }
        let directory = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(directory)?;
        let create = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let mut draft = tempfile::Builder::new().make_in(directory, create)?;
        write(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(&target).map(drop).map_err(|failure| failure.error)?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
