//! Starts each of our .NET programs. `env` is the rules' `DOTNET_ENV`, which their own actions use too.

use crate::process;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, absolute};
use std::process::{Command, Stdio};

/// `home` is its working and temp directory too.
pub fn command(dotnet: &Path, env: &BTreeMap<String, String>, assembly: &Path, home: &Path) -> Result<Command> {
    let mut command = process::hermetic_command(&absolute(dotnet)?, home, home, home);
    command.envs(env).arg(absolute(assembly)?);
    Ok(command)
}

/// Runs a program, in our own working directory, that reads one JSON value and then prints one.
pub fn ask<Answer: DeserializeOwned>(
    dotnet: &Path,
    env: &BTreeMap<String, String>,
    assembly: &Path,
    question: &impl Serialize,
) -> Result<Answer> {
    let mut command = command(dotnet, env, assembly, &std::env::current_dir()?)?;
    let (mut child, _tether) = process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
    // It reads all before it writes, so neither side can block the other.
    let written = child.stdin.take().context("no input")?.write_all(&serde_json::to_vec(question)?);
    let output = child.wait_with_output()?;
    ensure!(output.status.success() && written.is_ok(), "{} failed ({})", assembly.display(), output.status);
    serde_json::from_slice(&output.stdout).with_context(|| format!("cannot understand {}", assembly.display()))
}
