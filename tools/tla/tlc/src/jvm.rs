//! TLC's JVM: its class path, and its archive of classes.

use crate::runtime::Runtime;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::time::{Duration, SystemTime};
use system::jvm::JvmHome;
use system::process::{self, Ending};
use tla_model::model::Source;

/// The same for every run, because the JVM ignores its archive if the class path differs.
const CLASS_PATH: [&str; 2] = ["../../lib/bridge.jar", "../../lib/tla2tools.jar"];
/// It also ignores the archive if a jar's time differs, as it does in a sandbox or on a remote worker.
const JAR_TIME: Duration = Duration::from_secs(1_262_304_000);
/// The default overflows in a recursion of about a thousand calls. With much more than this, an endless one takes
/// minutes to fail, since each call costs TLC time in proportion to its depth.
const STACK: &str = "-Xss48m";

pub struct Jvm {
    java: PathBuf,
    archive: PathBuf,
    extension: Option<PathBuf>,
    home: JvmHome,
}

impl Jvm {
    pub fn stage(runtime: &Runtime, scratch: &Path) -> Result<Self> {
        let home = JvmHome::new(scratch)?;
        fs::create_dir(home.working_directory().join("../../lib")).context("cannot create a scratch directory")?;
        for (jar, staged) in [&runtime.bridge, &runtime.jar].into_iter().zip(CLASS_PATH) {
            let copy = || {
                let mut staged = File::create(home.working_directory().join(staged))?;
                std::io::copy(&mut File::open(jar)?, &mut staged)?;
                staged.set_modified(SystemTime::UNIX_EPOCH + JAR_TIME)
            };
            copy().with_context(|| format!("cannot copy {}", jar.display()))?;
        }
        let extension = runtime.extension.as_ref().map(absolute).transpose()?;
        Ok(Self { java: absolute(&runtime.java)?, archive: absolute(&runtime.archive)?, extension, home })
    }

    pub fn working_directory(&self) -> PathBuf {
        self.home.working_directory()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        self.home.write(name, text)
    }

    pub fn write_sources(&self, sources: &[Source]) -> Result<()> {
        sources.iter().try_for_each(|source| self.write(&format!("{}.tla", source.module), &source.code))
    }

    fn java(&self, flags: &[impl AsRef<str>], jars: &[PathBuf]) -> Result<Command> {
        let class_path =
            CLASS_PATH.iter().map(Path::new).chain(self.extension.iter().chain(jars).map(PathBuf::as_path));
        // By default, half of a small check's CPU time goes on compiling code that runs only at the start.
        let own = ["-Xlog:disable", "-XX:CompileThresholdScaling=10", STACK];
        self.home.java(&self.java, own.into_iter().chain(flags.iter().map(AsRef::as_ref)), class_path)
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
