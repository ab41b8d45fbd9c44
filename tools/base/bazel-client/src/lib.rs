//! Asking the user's Bazel about their workspace.

pub mod events;
mod invocation;

pub use invocation::{BuiltTarget, Invocation};

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output, Stdio};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

#[derive(Default, clap::Args)]
pub struct Bazel {
    /// A flag for each Bazel command that this runs. May be repeated.
    #[arg(long = "bazel-flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

/// The parts of Bazel's `blaze_query.Target` message that we read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    pub rule: Option<Rule>,
    pub package_group: Option<PackageGroup>,
    pub generated_file: Option<GeneratedFile>,
}

#[derive(Deserialize)]
pub struct GeneratedFile {
    pub name: String,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub name: String,
    pub rule_class: String,
    #[serde(default)]
    attribute: Vec<Attribute>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attribute {
    name: String,
    string_value: Option<String>,
    #[serde(default)]
    string_list_value: Vec<String>,
    #[serde(default)]
    explicitly_specified: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackageGroup {
    #[serde(default)]
    pub contained_package: Vec<String>,
    #[serde(default)]
    pub included_package_group: Vec<String>,
}

impl Rule {
    pub fn list(&self, name: &str) -> &[String] {
        self.attribute.iter().find(|each| each.name == name).map_or(&[], |each| &each.string_list_value)
    }

    /// The value that the BUILD file gives an attribute, as opposed to its default.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.attribute.iter().find(|each| each.name == name && each.explicitly_specified)?.string_value.as_deref()
    }
}

/// A finished `bazel build`.
pub struct Build {
    pub invocation: Invocation,
    /// Bazel's messages, if anything failed.
    pub errors: Option<String>,
}

/// The root of the workspace that the user is in.
pub fn workspace() -> Result<PathBuf> {
    if let Some(root) = std::env::var_os("BUILD_WORKSPACE_DIRECTORY") {
        return Ok(root.into());
    }
    let here = std::env::current_dir().context("cannot find the current directory")?;
    let is_root = |directory: &&Path| ["MODULE.bazel", "REPO.bazel"].iter().any(|name| directory.join(name).is_file());
    let root = here.ancestors().find(is_root).map(Path::to_owned);
    root.with_context(|| format!("{} is not in a Bazel workspace: no MODULE.bazel is in or above it", here.display()))
}

fn errors(output: &Output) -> Option<String> {
    let log = String::from_utf8_lossy(&output.stderr);
    (!output.status.success()).then(|| log.find("ERROR:").map_or(&*log, |start| &log[start..]).trim().to_owned())
}

fn cannot_run(bazel: &Command) -> String {
    format!("cannot run {} (FORMAL_BAZEL can name another Bazel)", bazel.get_program().display())
}

impl Bazel {
    /// The `--bazel-flag`s.
    pub fn flags(&self) -> &[OsString] {
        &self.flags
    }

    pub fn with_flag(mut self, flag: &str) -> Self {
        self.flags.push(flag.into());
        self
    }

    fn run(&self, directory: &Path, command: &[&str], operands: &[&str]) -> Result<Output> {
        let mut bazel = self.command(directory, command, operands);
        bazel.output().with_context(|| cannot_run(&bazel))
    }

    fn command(&self, directory: &Path, command: &[&str], operands: &[&str]) -> Command {
        let mut bazel = Command::new(std::env::var_os("FORMAL_BAZEL").unwrap_or_else(|| "bazel".into()));
        bazel.arg(command[0]).args(&self.flags).args(&command[1..]).arg("--").args(operands);
        bazel.current_dir(directory).stdin(Stdio::null());
        bazel
    }

    /// Builds a program and runs it on our terminal. On Unix it becomes this process, so that a kill reaches it.
    pub fn hand_over(&self, workspace: &Path, target: &str, argument: &str) -> Result<ExitCode> {
        // Bazel's exit code for a failed build would pass for one of the program's own.
        self.outputs(workspace, &[target], "default")?;
        let command = ["run", "--noshow_progress", "--show_result=0", "--ui_event_filters=-info,-warning,-debug"];
        let mut bazel = self.command(workspace, &command, &[target, argument]);
        // `bazel run` sets these for its target, and they would lead ours to the caller's files.
        for name in ["RUNFILES_DIR", "RUNFILES_MANIFEST_FILE", "TEST_SRCDIR"] {
            bazel.env_remove(name);
        }
        #[cfg(unix)]
        let status: std::io::Result<std::process::ExitStatus> =
            Err(std::os::unix::process::CommandExt::exec(&mut bazel));
        #[cfg(not(unix))]
        let status = bazel.status();
        Ok(ExitCode::from(status.with_context(|| cannot_run(&bazel))?.code().map_or(2, |code| code as u8)))
    }

    /// The targets that a label or a pattern names.
    pub fn targets(&self, workspace: &Path, pattern: &str) -> Result<Vec<Target>> {
        let quote = if pattern.contains('"') { '\'' } else { '"' };
        let quoted = format!("{quote}{pattern}{quote}");
        let output = self.run(workspace, &["query", "--output=streamed_jsonproto"], &[&quoted])?;
        if let Some(errors) = errors(&output) {
            bail!("`bazel query {pattern}` failed ({}):\n{errors}", output.status);
        }
        let targets = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        targets.collect::<Result<_, _>>().with_context(|| format!("cannot understand `bazel query {pattern}`"))
    }

    /// The value of a Starlark expression of `target`, one line for each target that `query` finds.
    pub fn cquery(&self, directory: &Path, query: &str, expression: &str) -> Result<String> {
        let expression = format!("--starlark:expr={expression}");
        let output = self.run(directory, &["cquery", "--output=starlark", &expression], &[query])?;
        match errors(&output) {
            Some(errors) => bail!("`bazel cquery {query}` failed ({}):\n{errors}", output.status),
            None => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        }
    }

    /// Builds and downloads one output group, as far as it can be built. Patterns are relative to `directory`.
    pub fn build(&self, directory: &Path, patterns: &[&str], group: &str) -> Result<Build> {
        let scratch = tempfile::tempdir().context("cannot make a temporary directory")?;
        let file = scratch.path().join("events.json");
        // There may be more patterns than a command line holds.
        let pattern_file = scratch.path().join("patterns");
        std::fs::write(&pattern_file, patterns.join("\n")).context("cannot write a temporary file")?;
        let (listed, operands) = match patterns.len() {
            ..100 => (String::new(), patterns),
            _ => (pattern_file.display().to_string(), &[][..]),
        };
        let command = [
            "build",
            &format!("--target_pattern_file={listed}"),
            "--keep_going",
            "--norun_validations",
            "--remote_download_outputs=toplevel",
            // A listener that the user's rc file names waits for their tests, not for this. So does a file.
            "--bes_backend=",
            "--build_event_binary_file=",
            "--build_event_text_file=",
            "--nobuild_event_json_file_path_conversion",
            &format!("--build_event_json_file={}", file.display()),
            &format!("--output_groups={group}"),
        ];
        let output = self.run(directory, &command, operands)?;
        let mut build = Build { invocation: Invocation::default(), errors: errors(&output) };
        for event in serde_json::Deserializer::from_slice(&std::fs::read(&file).unwrap_or_default()).into_iter() {
            build.invocation.add(event.context("cannot understand Bazel's build events")?);
        }
        match build.errors {
            // With exit code 1, Bazel worked, and the targets are at fault.
            Some(errors) if output.status.code() != Some(1) => {
                bail!("`bazel build {}` failed ({}):\n{errors}", patterns.join(" "), output.status)
            }
            _ => Ok(build),
        }
    }

    /// Builds one output group, and returns its files. Any failure is an error.
    pub fn outputs(&self, directory: &Path, patterns: &[&str], group: &str) -> Result<Vec<PathBuf>> {
        let Build { invocation, errors } = self.build(directory, patterns, group)?;
        if let Some(errors) = errors {
            bail!("`bazel build {}` failed:\n{errors}", patterns.join(" "));
        }
        Ok(invocation.targets.values().flat_map(|target| invocation.paths(target, group)).collect())
    }
}
