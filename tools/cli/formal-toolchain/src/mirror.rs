//! Inspects a mirror's files, and puts new ones in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::archive;
use crate::pins::Pin;
use crate::report::Status;

/// Re-hashes a pinned file. Says what is wrong with it, if anything.
pub fn inspect(mirror: &Path, pin: &Pin) -> (Status, Option<String>) {
    let path = mirror.join(&pin.file);
    let mismatch = match fs::metadata(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return (Status::Missing, None),
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Ok(Some("it is not a regular file".into())),
        Ok(_) => mismatch(&path, pin),
    };
    match mismatch {
        Ok(None) => (Status::Intact, None),
        Ok(Some(difference)) => (Status::Damaged, Some(difference)),
        Err(error) => (Status::Failed, Some(format!("cannot read it: {error}"))),
    }
}

/// Says how a file differs from its pin, if it does.
pub fn mismatch(path: &Path, pin: &Pin) -> io::Result<Option<String>> {
    let mut hasher = Sha256::new();
    let size = io::copy(&mut File::open(path)?, &mut hasher)?;
    let found = format!("{:x}", hasher.finalize());
    Ok((found != pin.sha256).then(|| format!("its {size} bytes have SHA-256 {found}, but the pin is {}", pin.sha256)))
}

/// A file on its way in. It waits inside the mirror, so that one rename makes it appear whole or not at all.
pub struct Incoming<'a> {
    mirror: &'a Path,
    pin: &'a Pin,
    // A file in a temporary directory gets the usual permissions, while a temporary file would be private.
    staging: TempDir,
}

impl<'a> Incoming<'a> {
    pub fn new(mirror: &'a Path, pin: &'a Pin) -> Result<Self> {
        let staging = tempfile::Builder::new().prefix(".partial-").tempdir_in(mirror);
        Ok(Self { mirror, pin, staging: staging.with_context(|| format!("cannot write in {}", mirror.display()))? })
    }

    /// Where to write the file.
    pub fn path(&self) -> PathBuf {
        self.staging.path().join(&self.pin.file)
    }

    /// Moves the file into the mirror, if it is the pinned one and is safe to unpack.
    pub fn commit(self) -> Result<()> {
        let (path, destination) = (self.path(), self.mirror.join(&self.pin.file));
        if let Some(difference) = mismatch(&path, self.pin)? {
            anyhow::bail!("what arrived is not the pinned file: {difference}");
        }
        archive::check_entries(&path, &self.pin.file)?;
        OpenOptions::new()
            .write(true)
            .open(&path)
            .and_then(|file| file.sync_all())
            .and_then(|()| fs::rename(&path, &destination))
            .with_context(|| format!("cannot write {}", destination.display()))
    }
}
