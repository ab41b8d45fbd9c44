//! One module for each command. Each returns the exit code.

pub mod accept;
pub mod explain;
pub mod open;
pub mod report;
pub mod review;
pub mod status;

use crate::plan::Plans;
use crate::render::Format;
use anyhow::{Context, Result, bail};
use bazel_client::Bazel;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Today's plans. Patterns are relative to where the user is, and none means all.
fn plans_of(bazel: &Bazel, patterns: &[String]) -> Result<Plans> {
    let workspace = bazel_client::workspace()?;
    let here = std::env::current_dir()?;
    let package = here.strip_prefix(workspace.canonicalize()?).or(here.strip_prefix(&workspace));
    let package = package.unwrap_or(Path::new("")).to_string_lossy().replace('\\', "/");
    let patterns: Vec<_> = patterns.iter().map(|pattern| from_root(&package, pattern)).collect();
    let patterns: Vec<_> = patterns.iter().map(String::as_str).collect();
    let plans = Plans::build(bazel, &workspace, if patterns.is_empty() { &["//..."] } else { &patterns })?;
    if plans.checks.is_empty() && plans.reviews.is_empty() && !plans.gaps.is_empty() {
        bail!("{}", plans.gaps.join("\n"));
    }
    Ok(plans)
}

/// Only at the workspace's root does `bazelw` reach the server that ran us.
pub fn from_root(package: &str, pattern: &str) -> String {
    match pattern.strip_prefix('-') {
        Some(excluded) => format!("-{}", from_root(package, excluded)),
        None if package.is_empty() || pattern.starts_with(['/', '@']) => pattern.to_owned(),
        None => format!("{package}{}{pattern}", if pattern.starts_with(':') { "" } else { "/" }),
    }
}

/// Which of `labels` the user meant by `typed`, which Bazel has already found to be a target.
fn meant<'a>(typed: &str, labels: impl Iterator<Item = &'a String>) -> Result<Option<&'a String>> {
    let name_of = |label: &str| label.rsplit([':', '/']).next().unwrap_or_default().to_owned();
    let mut found: Vec<_> = labels.filter(|label| name_of(label) == name_of(typed)).collect();
    // A review can rest on one of the same name in another package.
    if found.len() > 1 {
        found.retain(|label| *label == typed.trim_start_matches('@'));
        anyhow::ensure!(found.len() == 1, "{typed} is ambiguous. Write the label in full, as //package:name.");
    }
    Ok(found.pop())
}

fn wants_json(format: Option<Format>) -> Result<bool> {
    match format {
        None | Some(Format::Text) => Ok(false),
        Some(Format::Json) => Ok(true),
        Some(_) => bail!("this command has only `--format text` and `--format json`"),
    }
}

/// A reader that leaves early, as `head` does, is no error.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot print the report"),
    }
}

fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// Says something beside the report.
fn remark(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}
