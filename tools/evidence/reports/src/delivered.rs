//! The files that a run of Bazel left on this machine.

use crate::digest;
use anyhow::{Context, Result, ensure};
use bazel_client::Invocation;
use bazel_client::events::File;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

/// A file that Bazel is said to have put on this machine. Another run's may lie in its place.
#[derive(Clone, Debug, Default)]
pub struct Delivered {
    pub path: PathBuf,
    pub digest: Option<String>,
    /// For one without a digest: when its run had ended.
    pub written_by: Option<SystemTime>,
}

impl Delivered {
    pub fn at(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn just_built(invocation: &Invocation, file: &File) -> Self {
        Self::at(invocation.exec_root.join(file.exec_path()))
    }

    /// Whether the file is there, and is of this run.
    pub fn verify(&self) -> Result<()> {
        let shown = self.path.display();
        let written = fs::metadata(&self.path).and_then(|file| file.modified());
        let written = written.with_context(|| format!("cannot read {shown}"))?;
        let is_same = match &self.digest {
            Some(expected) => digest::is_of_file(expected, &self.path)?,
            None => self.written_by.is_none_or(|end| written <= end),
        };
        ensure!(is_same, "{shown} is from another run");
        Ok(())
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        self.verify()?;
        fs::read(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }
}

/// Bazel 7 zips a test's outputs.
pub const DOWNLOAD_FLAG: &str =
    "--remote_download_regex='.*(/test[.]outputs/(result[.]json|outputs[.]zip)|[.](formal|links)[.]json)'";
