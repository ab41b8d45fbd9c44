//! Finds the files that Bazel put beside a test or a `bazel run` target.

use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf, absolute};

#[derive(Clone)]
pub enum Runfiles {
    Directory(PathBuf),
    /// Where links are costly, as on Windows, Bazel lists the files and builds no tree.
    Manifest {
        path: PathBuf,
        files: HashMap<String, PathBuf>,
    },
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
        let is_manifest_only = env::var_os("RUNFILES_MANIFEST_ONLY").is_some_and(|value| value == "1");
        Self::choose(directory, env::var_os("RUNFILES_MANIFEST_FILE").map(PathBuf::from), is_manifest_only)
    }

    /// Where Bazel builds no tree, it still makes an empty `_main` to run in. A sandbox has a tree, and no manifest.
    fn choose(directory: Option<PathBuf>, manifest: Option<PathBuf>, is_manifest_only: bool) -> Result<Self> {
        let has_tree = |root: &Path| root.join("_main").read_dir().is_ok_and(|mut entries| entries.next().is_some());
        let manifest = manifest
            .into_iter()
            .chain(directory.as_ref().map(|root| root.join("MANIFEST")))
            .find(|path| path.is_file());
        match (directory, manifest) {
            (root, Some(path)) if is_manifest_only || !root.as_deref().is_some_and(has_tree) => {
                let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
                Ok(Self::Manifest { path: absolute(path)?, files: text.lines().filter_map(manifest_entry).collect() })
            }
            (Some(root), _) => Ok(Self::Directory(absolute(root)?)),
            (None, _) => bail!("cannot find this program's runfiles. Run it through Bazel."),
        }
    }

    /// For a build action. Each line of `listing` has a runfile's name, a tab, and its path from the execution root.
    pub fn listed(listing: &str, scratch: &Path) -> Result<Self> {
        let entries = listing.lines().filter_map(|line| line.split_once('\t'));
        let files =
            entries.map(|(name, path)| Ok((name.to_owned(), absolute(path)?))).collect::<Result<HashMap<_, _>>>()?;
        let path = scratch.join("MANIFEST");
        crate::files::write(
            &path,
            String::from_iter(files.iter().map(|(name, at)| format!("{name} {}\n", at.display()))),
        )?;
        Ok(Self::Manifest { path, files })
    }

    /// Lets a child find the same runfiles.
    pub fn environment(&self) -> [(&'static str, &Path); 1] {
        match self {
            Self::Directory(directory) => [("RUNFILES_DIR", directory)],
            Self::Manifest { path, .. } => [("RUNFILES_MANIFEST_FILE", path)],
        }
    }

    /// Resolves a path such as `$(rlocationpath)` gives.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        match self {
            Self::Directory(directory) => Ok(directory.join(name)),
            Self::Manifest { files, .. } => {
                files.get(name).cloned().with_context(|| format!("{name} is not a runfile"))
            }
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
    fn the_manifest_is_read_unless_there_is_a_tree() {
        let root = tempfile::tempdir().unwrap();
        let found = |is_manifest_only| {
            Runfiles::choose(Some(root.path().to_owned()), None, is_manifest_only).unwrap().path("_main/a").unwrap()
        };
        let (listed, linked) = (Path::new("/out/a"), &*root.path().join("_main/a"));
        std::fs::create_dir(root.path().join("_main")).unwrap();
        assert_eq!(found(true), linked);
        std::fs::write(root.path().join("MANIFEST"), "_main/a /out/a\n").unwrap();
        assert_eq!(found(false), listed);
        std::fs::write(linked, "").unwrap();
        assert_eq!([found(false), found(true)], [linked, listed]);
    }

    #[test]
    fn manifest_lines_may_hold_spaces() {
        assert_eq!(manifest_entry("_main/a /my dir/a"), Some(("_main/a".into(), "/my dir/a".into())));
        assert_eq!(manifest_entry(" _main/a\\sb\\bs /x y"), Some(("_main/a b\\s".into(), "/x y".into())));
    }
}
