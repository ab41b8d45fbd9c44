//! Finds the files that Bazel put beside a test or a `bazel run` target.

use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

pub enum Runfiles {
    Directory(PathBuf),
    /// Where links are costly, as on Windows, Bazel lists the files and builds no tree.
    Manifest(HashMap<String, PathBuf>),
}

impl Runfiles {
    pub fn locate() -> Result<Self> {
        let beside_program = env::args_os().next().map(|mut program| {
            program.push(".runfiles");
            program
        });
        let directory = [env::var_os("TEST_SRCDIR"), beside_program, env::var_os("RUNFILES_DIR")]
            .into_iter()
            .flatten()
            .map(PathBuf::from)
            .find(|directory| directory.is_dir());
        let manifest = env::var_os("RUNFILES_MANIFEST_FILE").map(PathBuf::from);
        match (directory, manifest) {
            (Some(directory), _) if directory.join("_main").is_dir() => {
                Ok(Self::Directory(std::path::absolute(directory)?))
            }
            (_, Some(manifest)) => Self::from_manifest(&manifest),
            (Some(directory), None) => Self::from_manifest(&directory.join("MANIFEST")),
            (None, None) => bail!("cannot find this program's runfiles. Run it through Bazel."),
        }
    }

    fn from_manifest(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::Manifest(text.lines().filter_map(manifest_entry).collect()))
    }

    /// Lets a child find the same runfiles.
    pub fn environment(&self) -> Option<(&'static str, PathBuf)> {
        match self {
            Self::Directory(directory) => Some(("RUNFILES_DIR", directory.clone())),
            Self::Manifest(_) => {
                env::var_os("RUNFILES_MANIFEST_FILE").map(|path| ("RUNFILES_MANIFEST_FILE", path.into()))
            }
        }
    }

    /// Resolves a path such as `$(rlocationpath)` gives.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        match self {
            Self::Directory(directory) => Ok(directory.join(name)),
            Self::Manifest(files) => files.get(name).cloned().with_context(|| format!("{name} is not a runfile")),
        }
    }
}

/// A line that starts with a space has its spaces, newlines and backslashes escaped.
fn manifest_entry(line: &str) -> Option<(String, PathBuf)> {
    let Some(escaped) = line.strip_prefix(' ') else {
        return line.split_once(' ').map(|(name, path)| (name.to_owned(), path.into()));
    };
    let plain = |text: &str| text.replace("\\s", " ").replace("\\n", "\n").replace("\\b", "\\");
    escaped.split_once(' ').map(|(name, path)| (plain(name), plain(path).into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn manifest_lines_may_hold_spaces() {
        assert_eq!(manifest_entry("_main/a /my dir/a"), Some(("_main/a".into(), "/my dir/a".into())));
        assert_eq!(manifest_entry(" _main/a\\sb\\bs /x y"), Some(("_main/a b\\s".into(), "/x y".into())));
    }
}
