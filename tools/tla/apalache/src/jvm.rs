//! Apalache's JVM, and the start of our launcher in it.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::path::{Path, PathBuf, absolute};
use std::time::{Duration, Instant};
use system::jvm::JvmHome;
use system::peer::{Fault, Peer};
use system::process::Ending;
use system::runfiles::Runfiles;

/// Starts each line that the launcher itself prints.
pub(crate) const MARKER: &str = "@!@!@FORMAL ";

const OWN_FLAGS: [&str; 14] = [
    "-Xlog:disable",
    "-XX:+ExitOnOutOfMemoryError",
    "-Xss64m",
    // Most of a small check goes on loading and compiling code that runs once. The optimising compiler waits ten times longer.
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    // Which of these exist depends on the JDK.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    // For Loopback.java.
    "--add-opens=java.base/java.net=ALL-UNNAMED",
    "-Djava.net.preferIPv4Stack=true",
];

#[derive(Clone, Debug, Deserialize)]
pub struct Runtime {
    pub java: PathBuf,
    pub jar: PathBuf,
    pub launcher: PathBuf,
}

impl Runtime {
    /// The runtime of a test or a `bazel run` target, whose request names runfiles.
    pub fn found_in(&self, runfiles: &Runfiles) -> Result<Self> {
        let find = |name: &Path| runfiles.path(&name.to_string_lossy());
        Ok(Self { java: find(&self.java)?, jar: find(&self.jar)?, launcher: find(&self.launcher)? })
    }
}

pub struct Jvm {
    runtime: Runtime,
    flags: Vec<String>,
    home: JvmHome,
}

impl Jvm {
    pub fn stage(runtime: &Runtime, scratch: &Path, heap_megabytes: u64, jvm_flags: &[String]) -> Result<Self> {
        system::jvm::check_flags(jvm_flags, |_| None)?;
        let mut flags = vec![format!("-Xmx{heap_megabytes}m")];
        if !jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
            flags.push("-XX:+UseSerialGC".to_owned());
        }
        flags.extend_from_slice(jvm_flags);
        let Runtime { java, jar, launcher } = runtime;
        let runtime = Runtime { java: absolute(java)?, jar: absolute(jar)?, launcher: absolute(launcher)? };
        Ok(Self { runtime, flags, home: JvmHome::new(scratch)? })
    }

    /// Makes `simulate` repeatable.
    pub fn with_seed(mut self, seed: i64) -> Self {
        self.flags.push(format!("-Dformal.seed={seed}"));
        self
    }

    pub fn working_directory(&self) -> PathBuf {
        self.home.working_directory()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        self.home.write(name, text)
    }

    /// The launcher is killed when the thread that calls this ends.
    pub(crate) fn launch(&self, arguments: &[&str]) -> Result<Peer> {
        let Runtime { java, jar, launcher } = &self.runtime;
        let flags = OWN_FLAGS.into_iter().chain(self.flags.iter().map(String::as_str));
        let mut command = self.home.java(java, flags, [launcher, jar])?;
        command.arg("formal.apalache.Launcher").args(arguments);
        Peer::start(command, None).with_context(|| format!("cannot start {}", java.display()))
    }

    /// Fails if `line` is the launcher's word that it cannot load Apalache.
    pub(crate) fn check_loaded(&self, line: &str) -> Result<()> {
        match line.strip_prefix(MARKER) {
            Some("old_java") => bail!(
                "this Apalache needs a newer JDK than the toolchain's. From version 0.62, it needs JDK 21 or later."
            ),
            Some(other) if other.starts_with("not_apalache") => {
                let name = self.runtime.jar.file_name().unwrap_or_default();
                bail!("{} is not Apalache. Give the file lib/apalache.jar of a release.", name.display())
            }
            _ => Ok(()),
        }
    }
}

/// A deadline for work that is not bounded by time.
pub fn never() -> Instant {
    Instant::now() + Duration::from_secs(365 * 24 * 3600)
}

pub(crate) fn ending_of(fault: Fault) -> Ending {
    match fault {
        Fault::Ended(ending) => ending,
        Fault::Silent => Ending::TimedOut,
        Fault::ClosedItsOutput | Fault::LineTooLong => Ending::Stopped,
    }
}
