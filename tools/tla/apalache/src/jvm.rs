//! A private directory for Apalache's JVM, and the start of our launcher in it.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::time::{Duration, Instant};
use system::files;
use system::peer::{Fault, Peer};
use system::process::{self, Ending};
use system::runfiles::Runfiles;
use tempfile::TempDir;

/// Starts each line that the launcher itself prints.
pub(crate) const MARKER: &str = "@!@!@FORMAL ";

const FIXED_FLAGS: [&str; 23] = [
    "-Xlog:disable",
    "-XX:-UsePerfData",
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
    "-Djava.io.tmpdir=../tmp",
    "-Duser.home=../home",
    "-Djdk.net.hosts.file=../home/hosts",
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-Duser.timezone=UTC",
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
    root: TempDir,
}

impl Jvm {
    pub fn stage(runtime: &Runtime, scratch: &Path, heap_megabytes: u64, jvm_flags: &[String]) -> Result<Self> {
        tlc::flags::check_jvm_flags(jvm_flags, false)?;
        let root = tempfile::tempdir_in(absolute(scratch)?).context("cannot create a scratch directory")?;
        for directory in ["work", "tmp"] {
            fs::create_dir(root.path().join(directory)).context("cannot create a scratch directory")?;
        }
        // It otherwise looks up a host to send statistics to.
        files::write(&root.path().join("home/.tlaplus/esc.txt"), "NO_STATISTICS\n")?;
        files::write(&root.path().join("home/hosts"), "127.0.0.1 localhost\n")?;

        let mut flags = vec![format!("-Xmx{heap_megabytes}m")];
        if !jvm_flags.iter().any(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC")) {
            flags.push("-XX:+UseSerialGC".to_owned());
        }
        flags.extend_from_slice(jvm_flags);
        let Runtime { java, jar, launcher } = runtime;
        let runtime = Runtime { java: absolute(java)?, jar: absolute(jar)?, launcher: absolute(launcher)? };
        Ok(Self { runtime, flags, root })
    }

    /// Makes `simulate` repeatable.
    pub fn with_seed(mut self, seed: i64) -> Self {
        self.flags.push(format!("-Dformal.seed={seed}"));
        self
    }

    pub fn working_directory(&self) -> PathBuf {
        self.root.path().join("work")
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        files::write(&self.working_directory().join(name), text)
    }

    /// The launcher is killed when the thread that calls this ends.
    pub(crate) fn launch(&self, arguments: &[&str]) -> Result<Peer> {
        let (Runtime { java, jar, launcher }, root) = (&self.runtime, self.root.path());
        let mut command =
            process::hermetic_command(java, &self.working_directory(), &root.join("home"), &root.join("tmp"));
        command.args(FIXED_FLAGS).args(&self.flags).arg("-cp").arg(std::env::join_paths([launcher, jar])?);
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
