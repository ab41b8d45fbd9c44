//! `formal fmt`. The formatter needs SANY, so Bazel builds it, and it takes this process's place.

use crate::init::tree;
use anyhow::{Context, Result, ensure};
use bazel_client::Bazel;
use serde_json::json;
use std::path::PathBuf;
use std::process::ExitCode;

const FORMATTER: &str = "@rules_formal//rules/lib:formatter";

#[derive(clap::Args)]
pub struct Arguments {
    /// Modules, or directories to search for them. By default, this directory.
    paths: Vec<PathBuf>,
    /// Write nothing, and exit with 1 if a module is not formatted.
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(Arguments { paths, check, bazel }: &Arguments) -> Result<ExitCode> {
    let directory = std::env::current_dir()?.canonicalize()?;
    let mut files = Vec::new();
    for path in if paths.is_empty() { std::slice::from_ref(&directory) } else { paths } {
        let top = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        for found in tree::files(&top, |inner| !tree::is_toolbox(inner)) {
            let found = found?;
            let is_module = found.extension().is_some_and(|extension| extension == "tla");
            files.extend(is_module.then(|| found.strip_prefix(&directory).unwrap_or(&found).display().to_string()));
        }
    }
    ensure!(!files.is_empty(), "there is no .tla file to format");
    let invocation = json!({"directory": directory, "files": files, "only_checks": check});
    bazel.hand_over(&bazel_client::workspace()?, FORMATTER, &invocation.to_string())
}
