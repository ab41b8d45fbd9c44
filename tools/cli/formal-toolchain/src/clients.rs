//! Gets packages through their registries' ordinary clients, which know the site's proxies, mirrors and credentials.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use crate::arguments::Network;
use crate::pins::{Package, Pin, Source};
use crate::{environment, mirror};

const QUOTED_LINES: usize = 10;

/// The program that fetches a package.
pub fn program(package: &Package) -> &'static str {
    match package {
        Package::Maven(_) => "mvn",
        Package::Conda(_) => "micromamba",
        Package::Pypi(_) => "python3",
        Package::Nuget(_) => "dotnet",
        Package::Npm(_) => "npm",
        Package::Crate { .. } => "cargo",
    }
}

/// Writes a package's file to `destination`. A crate comes from Cargo's cache, which `fetch_crates` fills.
pub fn fetch(pin: &Pin, package: &Package, destination: &Path, network: &Network) -> Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary directory")?;
    let directory = scratch.path();
    let with_directory = |option: &str| OsString::from_iter([option.as_ref(), directory.as_os_str()]);
    let fetched = match package {
        Package::Maven(coordinates) => {
            let mut mvn = client("mvn")?;
            mvn.args(["--batch-mode", "--quiet", "dependency:copy", &format!("-Dartifact={coordinates}")]);
            // In the user's directory, Maven would build any project it found there.
            run(mvn.arg(with_directory("-DoutputDirectory=")).current_dir(directory), network)?;
            only_file(directory)?
        }
        Package::Conda(spec) => {
            let mut micromamba = client("micromamba")?;
            micromamba.args(["create", "--yes", "--quiet", "--download-only", "--no-deps"]);
            micromamba.args(["--override-channels", "--channel", "conda-forge", "--platform", conda_platform(pin)?]);
            micromamba.arg("--prefix").arg(directory.join("env")).arg(spec);
            run(micromamba.env("CONDA_PKGS_DIRS", directory.join("pkgs")), network)?;
            find(&directory.join("pkgs"), &pin.file).with_context(|| format!("micromamba left no {}", pin.file))?
        }
        Package::Pypi(requirement) => {
            let mut pip = client("python3")?;
            pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]);
            // A wheel's name ends with its platforms, which need not include this machine's.
            let tags = pin.file.trim_end_matches(".whl").rsplit('-').next().unwrap_or_default();
            pip.args(tags.split('.').map(|tag| format!("--platform={tag}")));
            run(pip.arg(with_directory("--dest=")).arg(requirement).current_dir(directory), network)?;
            only_file(directory)?
        }
        Package::Nuget(name) => {
            let mut dotnet = client("dotnet")?;
            dotnet.args(["package", "download", name]).arg(with_directory("--output="));
            run(dotnet.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").current_dir(directory), network)?;
            find(directory, &pin.file).with_context(|| format!("dotnet left no {}", pin.file))?
        }
        Package::Npm(name) => {
            run(client("npm")?.args(["pack", "--silent", "--ignore-scripts", name]).current_dir(directory), network)?;
            only_file(directory)?
        }
        Package::Crate { .. } => cached_crate(pin).context("Cargo's cache holds no copy with the pinned hash")?,
    };
    fs::copy(&fetched, destination).with_context(|| format!("cannot write {}", destination.display()))?;
    Ok(())
}

/// Has Cargo download those of `pins` that are crates and are not in its cache, all in one call.
pub fn fetch_crates(pins: &[&Pin], cargo_lock: &str, network: &Network) -> Result<()> {
    let mut dependencies = String::new();
    for (index, pin) in pins.iter().enumerate() {
        if let Source::Package(Package::Crate { name, version }) = &pin.source
            && cached_crate(pin).is_none()
        {
            dependencies +=
                &format!("d{index} = {{ package = \"{name}\", version = \"={version}\", default-features = false }}\n");
        }
    }
    if dependencies.is_empty() {
        return Ok(());
    }
    let project = tempfile::tempdir().context("cannot make a temporary directory")?;
    let manifest = project.path().join("Cargo.toml");
    let header = "[package]\nname = \"mirror\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
    fs::write(&manifest, format!("{header}[dependencies]\n{dependencies}"))?;
    fs::write(project.path().join("lib.rs"), "")?;
    // With the lock file, Cargo accepts a version that has since been yanked.
    fs::write(project.path().join("Cargo.lock"), cargo_lock)?;
    run(client("cargo")?.args(["fetch", "--quiet", "--manifest-path"]).arg(manifest), network)
}

fn cached_crate(pin: &Pin) -> Option<PathBuf> {
    let home = crate::paths::path_variable("CARGO_HOME").or_else(|| Some(std::env::home_dir()?.join(".cargo")))?;
    let registries = fs::read_dir(home.join("registry").join("cache")).ok()?.flatten();
    registries
        .map(|registry| registry.path().join(&pin.file))
        .find(|path| matches!(mirror::mismatch(path, pin), Ok(None)))
}

fn conda_platform(pin: &Pin) -> Result<&'static str> {
    Ok(match pin.platform.as_str() {
        "linux-x86_64" => "linux-64",
        "linux-aarch64" => "linux-aarch64",
        "macos-x86_64" => "osx-64",
        "macos-aarch64" => "osx-arm64",
        "windows-x86_64" => "win-64",
        "any" => "noarch",
        other => bail!("conda has no platform for {other}"),
    })
}

fn only_file(directory: &Path) -> Result<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(directory)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.is_file());
    ensure!(files.len() == 1, "the client reported success, but left {} files instead of one", files.len());
    Ok(files.remove(0))
}

/// Searches a tree, since clients and their versions lay out their caches differently.
fn find(directory: &Path, name: &str) -> Option<PathBuf> {
    Some(directory.join(name)).filter(|path| path.is_file()).or_else(|| {
        let entries = fs::read_dir(directory).ok()?.flatten();
        entries.filter(|entry| entry.file_type().is_ok_and(|t| t.is_dir())).find_map(|entry| find(&entry.path(), name))
    })
}

fn client(name: &str) -> Result<Command> {
    let path = environment::find_program(name)
        .with_context(|| format!("`{name}` is not on PATH: install it, or choose other tools with --tool"))?;
    let mut command = Command::new(path);
    command.current_dir(crate::paths::absolute(Path::new("."))?);
    Ok(command)
}

/// Runs a client, which does its own retries, until it ends or `--timeout` passes.
fn run(command: &mut Command, network: &Network) -> Result<()> {
    let name = Path::new(command.get_program()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let log = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    let output = File::options().append(true).open(log.path())?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
    let mut child = command.spawn().with_context(|| format!("cannot start `{name}`"))?;
    let spinner = ProgressBar::new_spinner().with_message(name.clone()).with_finish(ProgressFinish::AndClear);
    let deadline = Instant::now() + Duration::from_secs(network.timeout.into());
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() >= deadline {
            child.kill()?;
            child.wait()?;
            bail!("`{name}` was not done within the --timeout of {} s", network.timeout);
        }
        spinner.tick();
        std::thread::sleep(Duration::from_millis(50));
    };
    let output = String::from_utf8_lossy(&fs::read(log.path())?).into_owned();
    let lines: Vec<_> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let end = lines[lines.len().saturating_sub(QUOTED_LINES)..].join("\n");
    ensure!(status.success(), "`{name}` failed ({status}):\n{end}");
    Ok(())
}
