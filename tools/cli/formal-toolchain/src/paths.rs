//! Paths as a user means them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A variable that is set and not empty, as a path.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Resolves a path as its author meant it: `bazel run` starts programs in another directory.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let base = path_variable("BUILD_WORKING_DIRECTORY").unwrap_or_default();
    std::path::absolute(base.join(path)).with_context(|| format!("cannot resolve {}", path.display()))
}
