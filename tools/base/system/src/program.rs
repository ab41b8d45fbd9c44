//! Starts a user's program or driver.

use crate::process::{self, Ending};
use crate::runfiles::Runfiles;
use anyhow::Result;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LONGEST_WAIT: Duration = Duration::from_millis(20);
const TAIL_BYTES: u64 = 4000;
const TAIL_LINES: usize = 20;
const MAX_FIRST_LINE_BYTES: u64 = 1000;

/// A test framework that saw these would run only some of its cases, or report in our name.
const OWN_VARIABLES: [&str; 10] = [
    "FORMAL_REQUEST",
    "XML_OUTPUT_FILE",
    "TESTBRIDGE_TEST_ONLY",
    "TEST_PREMATURE_EXIT_FILE",
    "TEST_TOTAL_SHARDS",
    "TEST_SHARD_INDEX",
    "TEST_SHARD_STATUS_FILE",
    "GTEST_TOTAL_SHARDS",
    "GTEST_SHARD_INDEX",
    "GTEST_SHARD_STATUS_FILE",
];

/// For a program that a test runs, and that is no test itself.
pub fn command(executable: &Path, runfiles: &Runfiles) -> Command {
    let mut command = Command::new(executable);
    for name in OWN_VARIABLES {
        command.env_remove(name);
    }
    command.envs(runfiles.environment());
    command
}

/// What rules/private/common/driver.bzl says of a driver. Files are named as runfiles.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Driver {
    runfile: String,
    /// What the target declares to run it.
    interpreter: Option<String>,
    /// For a Python script: a file in each directory that it may import from.
    python_path: Vec<String>,
    env: BTreeMap<String, String>,
}

impl Driver {
    pub fn command(&self, runfiles: &Runfiles) -> Result<Command> {
        let file = runfiles.path(&self.runfile)?;
        let mut words = match &self.interpreter {
            Some(interpreter) => vec![runfiles.path(interpreter)?],
            None => self.interpreter_of(&file)?,
        };
        words.push(file);
        let mut command = command(&words[0], runfiles);
        command.args(&words[1..]).envs(&self.env);
        if !self.python_path.is_empty() {
            let ours = self.python_path.iter().map(|name| Ok(runfiles.path(name)?.with_file_name("")));
            let users = self.env.get("PYTHONPATH").into_iter().flat_map(env::split_paths).map(Ok);
            command.env("PYTHONPATH", env::join_paths(ours.chain(users).collect::<Result<Vec<_>>>()?)?);
            // Python would follow the script's link out of the runfiles, import undeclared files there, and cache them.
            command.envs(["PYTHONSAFEPATH", "PYTHONDONTWRITEBYTECODE"].map(|name| (name, "1")));
        }
        Ok(command)
    }

    /// Nothing for a binary. We read `#!` ourselves, since a checkout may have lost the executable bit or have CRLF.
    fn interpreter_of(&self, script: &Path) -> Result<Vec<PathBuf>> {
        let unnamed = if self.python_path.is_empty() { "" } else { "python3" };
        let line = first_line(script)?;
        let line = line.strip_prefix("#!").unwrap_or(unnamed).trim();
        Ok(line.splitn(2, [' ', '\t']).map(str::trim).filter(|word| !word.is_empty()).map(PathBuf::from).collect())
    }
}

/// That of a script says what runs it.
pub fn first_line(path: &Path) -> Result<String> {
    let mut line = Vec::new();
    BufReader::new(File::open(path)?.take(MAX_FIRST_LINE_BYTES)).read_until(b'\n', &mut line)?;
    Ok(crate::files::decode_source(&line))
}

/// Runs it to its end, with its output in files. Files never fill up as pipes do, and a
/// grandchild that keeps them open delays nothing.
pub fn run(mut command: Command, deadline: Option<Instant>, stdout: &Path, stderr: &Path) -> Result<Ending> {
    command.stdin(Stdio::null()).stdout(File::create(stdout)?).stderr(File::create(stderr)?);
    let (mut child, _tether) = process::start(&mut command)?;
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.into());
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            child.kill().and_then(|()| child.wait())?;
            return Ok(Ending::TimedOut);
        }
        std::thread::sleep((started.elapsed() / 10).min(LONGEST_WAIT));
    }
}

/// The last lines of one of those files.
pub fn tail(path: &Path) -> Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.trim_end().lines().collect();
    Ok(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n"))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_driver_is_run_by_what_is_declared() {
        let directory = tempfile::tempdir().unwrap();
        let runfiles = Runfiles::Directory(directory.path().to_owned());
        let words = |text: &str, mut driver: serde_json::Value| {
            std::fs::write(directory.path().join("d.py"), text).unwrap();
            driver["runfile"] = json!("d.py");
            let command = serde_json::from_value::<Driver>(driver).unwrap().command(&runfiles).unwrap();
            let words = [command.get_program()].into_iter().chain(command.get_args());
            let words: Vec<_> = words.map(|word| word.display().to_string()).collect();
            words.join("|").replace(&format!("{}/", directory.path().display()), "")
        };
        let script = || json!({"python_path": ["d.py"]});
        assert_eq!(words("\u{feff}#! /usr/bin/env  pypy3\r\nx", script()), "/usr/bin/env|pypy3|d.py");
        assert_eq!(words("x", script()), "python3|d.py");
        assert_eq!(words("#!/bin/sh\n", json!({"interpreter": "own"})), "own|d.py");
        assert_eq!(words("x", json!({})), "d.py");
    }
}
