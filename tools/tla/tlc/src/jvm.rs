//! A private directory for one JVM: its class path, home, temp and working directories.

use crate::runtime::Runtime;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::time::{Duration, SystemTime};
use system::files;
use system::process::{self, Ending};
use tempfile::TempDir;
use tla_model::model::Source;

/// Named like a runfiles tree's main directory, so that `../other_repo/file` stays inside the private directory.
const WORK: &str = "work/_main";
/// The same for every run, because the JVM ignores its archive if the class path differs.
const CLASS_PATH: [&str; 2] = ["../../lib/bridge.jar", "../../lib/tla2tools.jar"];
/// It also ignores the archive if a jar's time differs, as it does in a sandbox or on a remote worker.
const JAR_TIME: Duration = Duration::from_secs(1_262_304_000);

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
    // Or a newer JDK warns of TLC's off-heap sets in each log. An older one refuses the option of this name.
    "-Dsun.misc.unsafe.memory.access=allow",
];

pub struct Jvm {
    java: PathBuf,
    archive: PathBuf,
    extension: Option<PathBuf>,
    root: TempDir,
}

impl Jvm {
    pub fn stage(runtime: &Runtime, scratch: &Path) -> Result<Self> {
        let root = tempfile::tempdir_in(absolute(scratch)?).context("cannot create a scratch directory")?;
        for directory in [WORK, "lib", "tmp"] {
            fs::create_dir_all(root.path().join(directory)).context("cannot create a scratch directory")?;
        }
        for (jar, staged) in [&runtime.bridge, &runtime.jar].into_iter().zip(CLASS_PATH) {
            let copy = || {
                let mut staged = File::create(root.path().join(WORK).join(staged))?;
                std::io::copy(&mut File::open(jar)?, &mut staged)?;
                staged.set_modified(SystemTime::UNIX_EPOCH + JAR_TIME)
            };
            copy().with_context(|| format!("cannot copy {}", jar.display()))?;
        }
        // TLC 1.8 otherwise looks up a host to send statistics to.
        files::write(&root.path().join("home/.tlaplus/esc.txt"), "NO_STATISTICS\n")?;
        files::write(&root.path().join("home/hosts"), "127.0.0.1 localhost\n")?;
        let extension = runtime.extension.as_ref().map(absolute).transpose()?;
        Ok(Self { java: absolute(&runtime.java)?, archive: absolute(&runtime.archive)?, extension, root })
    }

    pub fn working_directory(&self) -> PathBuf {
        self.root.path().join(WORK)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        files::write(&self.working_directory().join(name), text)
    }

    pub fn write_sources(&self, sources: &[Source]) -> Result<()> {
        sources.iter().try_for_each(|source| self.write(&format!("{}.tla", source.module), &source.code))
    }

    fn java(&self, flags: &[impl AsRef<str>], jars: &[PathBuf]) -> Result<Command> {
        let root = self.root.path();
        let mut command =
            process::hermetic_command(&self.java, &self.working_directory(), &root.join("home"), &root.join("tmp"));
        let class_path =
            CLASS_PATH.iter().map(Path::new).chain(self.extension.iter().chain(jars).map(PathBuf::as_path));
        // By default, half of a small check's CPU time goes on compiling code that runs only at the start.
        command.args(["-Xlog:disable", "-XX:CompileThresholdScaling=10"]);
        command.args(flags.iter().map(AsRef::as_ref)).args(FIXED_FLAGS);
        command.arg("-cp").arg(std::env::join_paths(class_path)?);
        Ok(command)
    }

    pub fn command(&self, flags: &[impl AsRef<str>], jars: &[PathBuf], main_class: &str) -> Result<Command> {
        let mut command = self.java(flags, jars)?;
        if fs::metadata(&self.archive).is_ok_and(|archive| archive.len() > 0) {
            command.args(archive_flags(&self.archive));
        }
        command.arg(main_class);
        Ok(command)
    }

    /// Runs one of the short-lived tools, and returns what it printed.
    pub fn run_tool(&self, main_class: &str, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<(Ending, String)> {
        let flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss64m", "-Xmx2g"];
        let mut command = self.command(&flags, &[], main_class)?;
        command.args(arguments);
        process::output_of(command)
    }

    /// Whether this JDK could write the archive. From a fixed list of classes, it has the same bytes every time.
    pub(crate) fn dump_archive(&self, class_list: &Path, archive: &Path) -> Result<bool> {
        // One collector on every machine, and room enough that it never runs: either would change the bytes.
        let flags = ["-Xshare:dump", "-XX:+UseG1GC", "-Xms256m", "-Xmx256m", "-Xmn192m", "-XX:MetaspaceSize=256m"];
        let mut command = self.java(&flags, &[])?;
        // So would the locale, and not every machine has C.UTF-8.
        command.env("LC_ALL", "C");
        let mut list_flag = OsString::from("-XX:SharedClassListFile=");
        list_flag.push(class_list);
        command.arg(list_flag).args(archive_flags(archive));
        Ok(process::output_of(command)?.0 == Ending::Exited(0))
    }
}

fn archive_flags(archive: &Path) -> [OsString; 3] {
    let mut file = OsString::from("-XX:SharedArchiveFile=");
    file.push(archive);
    // By default the JVM maps the archive at a random address, and must then patch all of it.
    [file, "-XX:+UnlockDiagnosticVMOptions".into(), "-XX:ArchiveRelocationMode=0".into()]
}
