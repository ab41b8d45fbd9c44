//! Runs `cargo build` inside a Bazel action, so that the result depends on neither the machine nor the path.
//!
//! Called as `cc`, `c++` or `ar`, it stands for that tool of Zig's, since cargo cannot be given a program with
//! arguments. It is built before any crate can be, so it uses the standard library alone.

use std::collections::HashMap;
use std::error::Error;
use std::ffi::OsString;
use std::os::unix::{fs::symlink, process::CommandExt};
use std::path::{Path, PathBuf, absolute};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ZIG_TOOLS: [&str; 3] = ["cc", "c++", "ar"];

/// The C entry point: this file is compiled as a static library.
#[unsafe(no_mangle)]
pub extern "C" fn main() -> i32 {
    let mut arguments = env::args_os();
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    let outcome = match ZIG_TOOLS.iter().find(|tool| program.ends_with(tool)) {
        Some(tool) => run_zig(tool, arguments),
        None => Job::read(&arguments.next().unwrap_or_default()).and_then(|job| job.run()),
    };
    match outcome {
        Ok(()) => 0,
        Err(error) => {
            eprintln!("{}: {error}", program.display());
            1
        }
    }
}

fn run_zig(tool: &str, arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let mut zig = Command::new(env::var_os("FORMAL_ZIG").ok_or("FORMAL_ZIG is not set")?);
    zig.arg(tool);
    if tool != "ar" {
        // Left alone, Zig adds debug information and a sanitizer.
        zig.args(["-target", &env::var("FORMAL_ZIG_TARGET")?, "-O2", "-g0", "-fno-sanitize=all"]);
    }
    // Zig knows neither Rust's names for targets nor this option of GNU ld.
    let understood = |argument: &OsString| {
        let text = argument.to_string_lossy();
        !text.starts_with("--target=") && text != "-Wl,--fix-cortex-a53-843419"
    };
    Err(zig.args(arguments.filter(understood)).exec().into())
}

/// What cargo.bzl asks for.
#[derive(Default)]
struct Job {
    settings: HashMap<String, String>,
    /// Each source file, and its path in a checkout.
    copies: Vec<(String, String)>,
}

impl Job {
    /// Reads lines that hold a key and then its value, or `copy` and then two paths.
    fn read(path: &OsString) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let mut lines = text.lines().map(str::to_owned);
        let mut job = Self::default();
        while let Some(key) = lines.next() {
            let mut value = || lines.next().ok_or(format!("no value for {key}"));
            if key == "copy" {
                job.copies.push((value()?, value()?));
            } else {
                job.settings.insert(key.clone(), value()?);
            }
        }
        Ok(job)
    }

    fn setting(&self, key: &str) -> Result<&str> {
        Ok(self.settings.get(key).ok_or(format!("no {key} was given"))?)
    }

    fn path(&self, key: &str) -> Result<PathBuf> {
        Ok(absolute(self.setting(key)?)?)
    }

    fn run(&self) -> Result<()> {
        let scratch = self.path("outputs")?.with_extension("scratch");
        // Outside a sandbox, an interrupted build leaves its files behind.
        if scratch.exists() {
            fs::remove_dir_all(&scratch)?;
        }
        let built = self.build(&scratch);
        built.and(fs::remove_dir_all(&scratch).map_err(Into::into))
    }

    fn build(&self, scratch: &Path) -> Result<()> {
        for directory in ["bin", "home", "tmp", "workspace"] {
            fs::create_dir_all(scratch.join(directory))?;
        }
        for (from, to) in &self.copies {
            let to = scratch.join("checkout").join(to);
            fs::create_dir_all(to.parent().ok_or("a source has no directory")?)?;
            fs::copy(from, to).map_err(|error| format!("cannot copy {from}: {error}"))?;
        }
        // Cargo gets the pruned lock file. Through the links, a crate that embeds the checkout's own still finds that.
        fs::copy(self.path("manifest")?, scratch.join("workspace/Cargo.toml"))?;
        fs::copy(self.path("lock")?, scratch.join("workspace/Cargo.lock"))?;
        for subject in fs::read_dir(scratch.join("checkout/tools"))? {
            let subject = subject?;
            if subject.path().is_dir() {
                symlink(subject.path(), scratch.join("workspace").join(subject.file_name()))?;
            }
        }
        symlink(self.path("vendor")?, scratch.join("vendor"))?;
        let config = "[source.crates-io]\nreplace-with = 'vendor'\n[source.vendor]\ndirectory = 'vendor'\n";
        fs::write(scratch.join("home/config.toml"), config)?;

        let packages = self.setting("packages")?;
        let mut cargo = Command::new(self.path("cargo")?);
        cargo
            .args(["build", "--quiet", "--release", "--locked", "--offline"])
            .args(packages.split(' ').flat_map(|package| ["--package", package, "--bin", package]))
            .arg("--manifest-path")
            .arg(scratch.join("workspace/Cargo.toml"))
            // Cargo reads settings from every directory above its own, and the user's home is usually one.
            .current_dir("/")
            .env_clear()
            .env("CARGO_HOME", scratch.join("home"))
            .env("CARGO_TARGET_DIR", scratch.join("target"))
            .env("CARGO_ENCODED_RUSTFLAGS", format!("--remap-path-prefix={}=/build", scratch.display()))
            .env(
                "CFLAGS",
                format!("'-ffile-prefix-map={}=/build'", scratch.display().to_string().replace('\'', r"'\''")),
            )
            .env("CC_SHELL_ESCAPED_FLAGS", "1")
            .env("RUSTC", self.path("rustc")?)
            .env("TMPDIR", scratch.join("tmp"));
        self.provide_c_compiler(&mut cargo, scratch)?;
        if !cargo.status().map_err(|error| format!("cannot start cargo: {error}"))?.success() {
            return Err(format!("cargo could not build {packages}").into());
        }
        for package in packages.split(' ') {
            fs::copy(scratch.join("target/release").join(package), self.path("outputs")?.join(package))?;
        }
        Ok(())
    }

    fn provide_c_compiler(&self, cargo: &mut Command, scratch: &Path) -> Result<()> {
        if !self.settings.contains_key("zig") {
            cargo.env("PATH", "/usr/bin:/bin");
            return Ok(());
        }
        for tool in ZIG_TOOLS {
            symlink(env::current_exe()?, scratch.join("bin").join(tool))?;
        }
        cargo
            .env("PATH", scratch.join("bin"))
            .env("FORMAL_ZIG", self.path("zig")?)
            .env("FORMAL_ZIG_TARGET", self.setting("zig-target")?)
            .env("ZIG_GLOBAL_CACHE_DIR", scratch.join("zig"))
            .env("ZIG_LOCAL_CACHE_DIR", scratch.join("zig"));
        Ok(())
    }
}
