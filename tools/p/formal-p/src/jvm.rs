//! Starts the JVM of an engine that is written in Java or Scala.

use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;
use system::process;

/// `home` is its working directory too. The caller may add flags before the main class.
pub fn command(java: &Path, class_path: &[PathBuf], home: &Path) -> Result<Command> {
    let mut command = process::hermetic_command(java, home, home, home);
    command.args(["-XX:-UsePerfData", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]);
    command.args(["java.io.tmpdir", "user.home"].map(|name| format!("-D{name}={}", home.display())));
    command.arg("-cp").arg(std::env::join_paths(class_path)?);
    Ok(command)
}
