//! Starts the user's driver.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, iter};
use system::peer::Peer;
use system::runfiles::Runfiles;

#[derive(Deserialize)]
pub struct Driver {
    runfile: String,
    /// Its label.
    shown: String,
    /// For a plain Python file: the runfile of our library.
    python_library: Option<String>,
    env: BTreeMap<String, String>,
    step_timeout: u64,
}

pub struct Launcher {
    program: PathBuf,
    arguments: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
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
        let mut launcher = Self {
            program: runfiles.path(&driver.runfile)?,
            arguments: arguments.into_iter().map(OsString::from).collect(),
            env: runfiles.environment().map(|(name, path)| (name.into(), path.into())).into_iter().collect(),
            shown: format!("the driver {}", driver.shown),
            step_timeout: Duration::from_secs(driver.step_timeout),
            deadline,
        };
        launcher.env.extend(driver.env.iter().map(|(name, value)| (name.into(), value.into())));
        if let Some(library) = &driver.python_library {
            launcher.run_with_python(&runfiles.path(library)?, driver.env.get("PYTHONPATH"))?;
        }
        Ok(launcher)
    }

    fn run_with_python(&mut self, library: &Path, users_path: Option<&String>) -> Result<()> {
        let script = std::mem::replace(&mut self.program, "python3".into());
        let ours = [&script, library].into_iter().filter_map(Path::parent).map(Path::to_owned);
        let path = env::join_paths(ours.chain(users_path.into_iter().flat_map(env::split_paths)))?;
        // Python would follow the script's link out of the runfiles, import undeclared files there, and cache them.
        let settings = ["PYTHONSAFEPATH", "PYTHONDONTWRITEBYTECODE"].map(|name| (name.into(), "1".into()));
        self.env.extend(iter::once(("PYTHONPATH".into(), path)).chain(settings));
        self.arguments.insert(0, script.into());
        self.shown = format!("python3, which {} needs on the test's PATH", self.shown);
        Ok(())
    }

    pub fn start(&self, log: Option<File>) -> Result<Peer> {
        let mut command = Command::new(&self.program);
        system::bazel_test::hide_test_from(&mut command);
        command.args(&self.arguments).envs(self.env.iter().cloned());
        Peer::start(command, log).with_context(|| format!("cannot start {}", self.shown))
    }
}
