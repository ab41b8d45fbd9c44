//! `formal update`: keeps BUILD files in step with the modules and cfgs beside them.

mod package;
mod text;

use crate::init::packages::Packages;
use crate::init::sources::Sources;
use crate::init::tree;
use anyhow::{Context, Result};
use bazel_client::Bazel;
use diagnostics::Diagnostic;
use package::Package;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fmt, fs};
use system::files;
use text::BuildText;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or directories, each of which stands for its package. DIR/... is every package below that has models. By
    /// default, this directory.
    paths: Vec<PathBuf>,
    /// Write nothing, and exit with 1 if a BUILD file is out of date.
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    bazel: Bazel,
}

#[derive(Serialize)]
struct Report {
    written: bool,
    /// Only those that change.
    build_files: Vec<Changed>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Changed {
    path: String,
    changes: Vec<String>,
}

pub fn run(Arguments { paths, check, bazel }: &Arguments, as_json: bool) -> Result<ExitCode> {
    let here = std::env::current_dir()?.canonicalize()?;
    let mut directories = BTreeSet::new();
    for path in if paths.is_empty() { std::slice::from_ref(&here) } else { paths } {
        directories.extend(packages_at(path)?);
    }
    let shown = |directory: &Path| Path::new(".").join(directory.strip_prefix(&here).unwrap_or(directory));
    let mut report = Report { written: !check, build_files: Vec::new(), diagnostics: Vec::new() };
    // A package may import what another has only just got a library for.
    for is_last in [false, true] {
        let before = report.build_files.len();
        report.diagnostics.clear();
        for directory in &directories {
            update(directory, &shown(directory), bazel, &mut report)?;
        }
        if is_last || *check || report.build_files.len() == before || directories.len() == 1 {
            break;
        }
    }
    crate::print(&report, as_json)?;
    let is_outdated = *check && !report.build_files.is_empty();
    Ok(u8::from(is_outdated || report.diagnostics.iter().any(Diagnostic::is_error)).into())
}

fn packages_at(path: &Path) -> Result<Vec<PathBuf>> {
    let is_recursive = path.ends_with("...");
    let top = Path::new(".").join(if is_recursive { path.parent().unwrap_or(path) } else { path });
    let top = top.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
    let root = tree::workspace_of(&top).with_context(|| format!("{} is not in a Bazel workspace", path.display()))?;
    let package_of = |file: &Path| {
        let found =
            file.ancestors().take_while(|each| each.starts_with(root)).find(|each| tree::build_file_in(each).is_some());
        let advice = || format!("{} is in no package. `formal init DIR` makes one.", file.display());
        found.map(Path::to_owned).with_context(advice)
    };
    if !is_recursive {
        return Ok(vec![package_of(&top)?]);
    }
    let is_ours = |file: &PathBuf| {
        let is_build_file = tree::build_file_in(file.parent().unwrap_or(file)).as_ref() == Some(file);
        file.extension().is_some_and(|end| end == "tla" || end == "qnt")
            || (is_build_file
                && fs::read_to_string(file).is_ok_and(|text| text.contains(".tla\"") || text.contains(".qnt\"")))
    };
    tree::files(&top, |_| true).into_iter().flatten().filter(is_ours).map(|file| package_of(&file)).collect()
}

fn update(directory: &Path, shown: &Path, bazel: &Bazel, report: &mut Report) -> Result<()> {
    let path = tree::build_file_in(shown).context("the BUILD file is gone")?;
    let shown_path = path.strip_prefix(".").unwrap_or(&path).display().to_string();
    let saved = fs::read_to_string(&path).with_context(|| format!("cannot read {shown_path}"))?;
    let packages = Packages::around(directory, bazel).context("it is in no workspace")?;
    let name = packages.new_package();
    let targets = bazel.targets(tree::workspace_of(directory).unwrap_or(directory), &format!("//{name}:*"))?;
    let generated = targets.iter().filter_map(|target| Some(target.generated_file.as_ref()?.name.clone())).collect();
    let rules = targets.into_iter().filter_map(|target| target.rule).collect();
    let file = BuildText::parse(files::decode_source(saved.as_bytes()), &shown_path)?;
    let (changes, mut diagnostics) = (Vec::new(), Vec::new());
    let sources = Sources::read(shown, &mut diagnostics)?;
    let mut package = Package { name, directory, rules, generated, packages, file, changes, diagnostics };
    package.update(sources)?;

    let Package { file, changes, mut diagnostics, .. } = package;
    // A remark on how something was chosen is news only once.
    diagnostics.retain(|each| each.is_error() || !changes.is_empty());
    report.diagnostics.extend(diagnostics);
    if report.written && !changes.is_empty() {
        let mark = if saved.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = file.text.replace('\n', if saved.contains("\r\n") { "\r\n" } else { "\n" });
        files::replace_atomically(&path, format!("{mark}{text}").as_bytes())?;
    }
    report.build_files.extend((!changes.is_empty()).then_some(Changed { path: shown_path, changes }));
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostics.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))?;
        for Changed { path, changes } in &self.build_files {
            let heading = if self.written {
                format!("Updated {path}")
            } else {
                format!("{path} is out of date. `formal update` would")
            };
            writeln!(f, "{heading}:\n  {}", changes.join("\n  "))?;
        }
        let is_current = self.build_files.is_empty() && self.diagnostics.is_empty();
        if is_current { writeln!(f, "Up to date.") } else { Ok(()) }
    }
}
