//! Starts every JVM: in a private directory, and with the same locale, encoding and time zone on every machine.

use crate::{files, process};
use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use tempfile::TempDir;

/// Named like a runfiles tree's main directory, so that `../other_repo/file` stays inside the private directory.
const WORK: &str = "work/_main";

const FIXED_FLAGS: [&str; 11] = [
    "-XX:-UsePerfData",
    "-Djava.io.tmpdir=../../tmp",
    "-Duser.home=../../home",
    "-Djdk.net.hosts.file=../../home/hosts",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dsun.stdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    // Or a newer JDK warns of off-heap memory in each log. An older one refuses the option of this name.
    "-Dsun.misc.unsafe.memory.access=allow",
];

/// Refuses each of a user's `jvm_flags` that would undo ours, or for which a checker has a `reason_against`.
pub fn check_flags(flags: &[String], reason_against: impl Fn(&str) -> Option<&str>) -> Result<(), Diagnostic> {
    for flag in flags {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| flag.starts_with(prefix));
        let reason = if starts(&["-Xmx", "-XX:MaxHeapSize", "-XX:MaxRAM"]) {
            "set `heap`, so that Bazel's scheduler knows"
        } else if starts(&["-cp", "-classpath", "--class-path", "-jar", "-Djava.class.path", "-DTLA-Library"]) {
            "give modules and jars in `deps`"
        } else if starts(&["@", "-XX:Flags", "-XX:VMOptionsFile"]) {
            "list the flags themselves"
        } else if starts(&["-Dformal."]) {
            "rules_formal sets it"
        } else if let Some(reason) = reason_against(flag) {
            reason
        } else {
            continue;
        };
        return Err(Diagnostic::error(format!("jvm_flags: `{flag}` is refused: {reason}.")));
    }
    Ok(())
}

/// A JVM's home, temp and working directories. They go when this does.
pub struct JvmHome(TempDir);

impl JvmHome {
    pub fn new(scratch: &Path) -> Result<Self> {
        let create = || {
            let root = tempfile::tempdir_in(absolute(scratch)?)?;
            [WORK, "tmp"].iter().try_for_each(|name| fs::create_dir_all(root.path().join(name))).map(|()| root)
        };
        let root = create().context("cannot create a scratch directory")?;
        // TLC 1.8 and Apalache otherwise look up a host to send statistics to.
        files::write(&root.path().join("home/.tlaplus/esc.txt"), "NO_STATISTICS\n")?;
        files::write(&root.path().join("home/hosts"), "127.0.0.1 localhost\n")?;
        Ok(Self(root))
    }

    pub fn working_directory(&self) -> PathBuf {
        self.0.path().join(WORK)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        files::write(&self.working_directory().join(name), text)
    }

    /// The caller adds the main class. A relative entry of `class_path` starts at the working directory.
    pub fn java(
        &self,
        java: &Path,
        flags: impl IntoIterator<Item = impl AsRef<OsStr>>,
        class_path: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Command> {
        let [home, temp] = ["home", "tmp"].map(|name| self.0.path().join(name));
        let mut command = process::hermetic_command(&absolute(java)?, &self.working_directory(), &home, &temp);
        command.args(flags).args(FIXED_FLAGS).arg("-cp").arg(std::env::join_paths(class_path)?);
        Ok(command)
    }
}
