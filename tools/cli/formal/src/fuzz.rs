//! `formal fuzz`. The fuzzer needs the checkers' toolchains, so Bazel builds it, and it takes this process's place.

use anyhow::{Context, Result, bail};
use bazel_client::Bazel;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use system::files;

const FUZZER: &str = "@rules_formal//rules/lib/fuzz:fuzzer";
const GROUP: &str = "fuzz_campaign";

#[derive(clap::Args)]
pub struct Common {
    /// The campaign's directory.
    #[arg(long, value_name = "DIRECTORY", default_value = "corpus")]
    corpus: PathBuf,
    #[command(flatten)]
    bazel: Bazel,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a corpus directory, with a copy of a library.
    Init {
        /// A TOML file with FuzzTLA's [generator] table, or the label of a tla_operator_library.
        #[arg(long, value_name = "FILE_OR_LABEL")]
        library: Option<String>,
        /// With the settings, it determines every case.
        #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
        seed: i64,
        #[command(flatten)]
        common: Common,
    },
    /// Start the campaign, or go on from where it stopped.
    Run {
        /// The number of cases to stop at, with those of earlier runs.
        #[arg(long, default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
        cases: u64,
        #[command(flatten)]
        common: Common,
    },
    /// List the findings, or print one of them or any case as a module.
    Print {
        /// A finding's name, or a case's number.
        entry: Option<String>,
        /// Print a case with the annotations that Apalache needs.
        #[arg(long, requires = "entry")]
        apalache: bool,
        #[command(flatten)]
        common: Common,
    },
}

pub fn run(command: Command, as_json: bool) -> Result<ExitCode> {
    let directory = std::env::current_dir().context("cannot find the current directory")?;
    let workspace = bazel_client::workspace()
        .context("the checkers come from rules_formal, so this must run in a workspace that has it")?;
    let (Common { corpus, bazel }, command) = match command {
        Command::Init { library: Some(label), seed, common }
            if label.starts_with([':', '@']) || label.starts_with("//") =>
        {
            let target = library_of(&common.bazel, &directory, &label)?;
            (common, json!({"init": {"target": target, "seed": seed}}))
        }
        Command::Init { library, seed, common } => (common, json!({"init": {"file": library, "seed": seed}})),
        Command::Run { cases, common } => (common, json!({"run": {"cases": cases}})),
        Command::Print { entry, apalache, common } => {
            (common, json!({"print": {"entry": entry, "apalache": apalache}}))
        }
    };
    let text =
        |path: &Path| path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", path.display()));
    let invocation =
        json!({"directory": text(&directory)?, "corpus": text(&corpus)?, "as_json": as_json, "command": command});
    bazel.hand_over(&workspace, FUZZER, &invocation.to_string())
}

/// What a `tla_operator_library` asks for, with paths that outlast the next Bazel command.
fn library_of(bazel: &Bazel, directory: &Path, label: &str) -> Result<Value> {
    let build = bazel.build(directory, &[label], GROUP)?;
    if let Some(errors) = build.errors {
        bail!("`bazel build {label}` failed:\n{errors}");
    }
    let invocation = build.invocation;
    let paths = invocation.targets.values().flat_map(|target| invocation.paths(target, GROUP));
    let [file] = &*paths.filter(|path| path.to_string_lossy().ends_with(".campaign.json")).collect::<Vec<_>>() else {
        bail!("{label} is not one tla_operator_library");
    };
    let mut library: Value = files::read_json(file)?;
    for entry in library["classpath"].as_array_mut().into_iter().flatten() {
        let path = invocation.exec_root.join(entry["path"].as_str().unwrap_or_default());
        // Only its directory, since the file may be a link to one of another name.
        let parent = path.parent().unwrap_or(&path).canonicalize();
        let parent = parent.with_context(|| format!("cannot find {}", path.display()))?;
        entry["path"] = json!(parent.join(path.file_name().unwrap_or_default()).to_string_lossy());
    }
    Ok(library)
}
