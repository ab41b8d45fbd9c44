//! Starts the user's driver.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};
use system::peer::Peer;
use system::program;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
pub struct Driver {
    #[serde(flatten)]
    program: program::Driver,
    /// Its label.
    shown: String,
    step_timeout: u64,
}

pub struct Launcher {
    program: program::Driver,
    runfiles: Runfiles,
    arguments: Vec<String>,
    shown: String,
    pub step_timeout: Duration,
    /// When the whole test must end.
    pub deadline: Option<Instant>,
}

impl Launcher {
    pub fn new(
        driver: &Driver,
        runfiles: &Runfiles,
        arguments: Vec<String>,
        deadline: Option<Instant>,
    ) -> Result<Self> {
        let (program, shown) = (driver.program.clone(), driver.shown.clone());
        let step_timeout = Duration::from_secs(driver.step_timeout);
        Ok(Self { program, runfiles: runfiles.clone(), arguments, shown, step_timeout, deadline })
    }

    pub fn start(&self, log: Option<File>) -> Result<Peer> {
        let start = |mut command: Command| {
            command.args(&self.arguments);
            Peer::start(command, log)
        };
        self.program
            .command(&self.runfiles)
            .and_then(start)
            .with_context(|| format!("cannot start the driver {}", self.shown))
    }
}
