//! `formal init`: writes the BUILD file for a directory of existing modules and cfgs.

mod agents;
pub mod build_file;
mod doubts;
pub mod imports;
pub mod packages;
pub mod pairing;
pub mod quint_files;
mod quint_modules;
mod report;
pub mod sources;
pub mod targets;
pub mod tree;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use diagnostics::{Diagnostic, Diagnostics};

use bazel_client::Bazel;
use packages::Packages;
use report::Report;
use sources::Sources;

#[derive(clap::Args)]
pub struct Arguments {
    /// The directory of .tla, .cfg and .qnt files. Sub-directories that are not packages are included.
    #[arg(value_name = "DIR", required_unless_present = "agents")]
    directory: Option<PathBuf>,
    /// Copy the skills for coding agents instead, into DIR or else the workspace's .agents/skills.
    #[arg(long)]
    agents: bool,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(Arguments { directory, agents, bazel }: &Arguments, as_json: bool) -> Result<ExitCode> {
    let problems = if let (Some(directory), false) = (directory, agents) {
        let report = write_build_file(directory, bazel)?;
        crate::print(&report, as_json)?;
        report.problems()
    } else {
        let report = agents::run(directory.as_deref())?;
        crate::print(&report, as_json)?;
        report.problems()
    };
    Ok(if problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write_build_file(directory: &Path, bazel: &Bazel) -> Result<Report> {
    let absolute = directory.canonicalize().with_context(|| format!("cannot open {}", directory.display()))?;
    ensure!(absolute.is_dir(), "{} is not a directory. Name the one that holds it.", directory.display());
    if let Some(existing) = tree::build_file_in(directory) {
        return Err(already_exists(&existing));
    }

    let mut diagnostics = Vec::new();
    let sources = Sources::read(directory, &mut diagnostics)?;
    if sources.modules.is_empty() && sources.quint.is_empty() {
        diagnostics.push(Diagnostic::error(format!(
            "there is no .tla or .qnt file in {}, or in a sub-directory that is not a package already",
            directory.display()
        )));
        return Err(Diagnostics(diagnostics).into());
    }
    let mut packages = Packages::around(&absolute, bazel);
    if packages.is_none() {
        diagnostics.push(Diagnostic::note(format!(
            "{} is not in a Bazel workspace yet: no directory above it has a MODULE.bazel.",
            directory.display()
        )));
    }
    let imports = imports::resolve(&sources, packages.as_mut(), &mut diagnostics);
    let models = pairing::pair(&sources, &imports, &mut diagnostics);
    let nothing = targets::Declared::default();
    let mut targets = targets::declare(&sources, &imports, &models, &nothing);
    quint_files::declare(&absolute, &sources.quint, packages.as_mut(), &nothing, &mut targets, &mut diagnostics);

    let path = directory.join("BUILD.bazel");
    create(&path, &build_file::render(&targets))?;
    Ok(Report { build_file: path.display().to_string(), targets, diagnostics })
}

fn already_exists(path: &Path) -> anyhow::Error {
    anyhow!(
        "{} already exists, and init never overwrites one. To bring it up to date, run `formal update`.",
        path.display()
    )
}

/// The file appears whole or not at all, and never replaces one that appeared in the meantime.
fn create(path: &Path, text: &str) -> Result<()> {
    let write = || {
        // A temporary file is private by default. This way the umask decides, as for any source file.
        let create_new = |draft: &Path| std::fs::File::create_new(draft);
        let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create_new)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    match write() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(already_exists(path)),
        result => result.with_context(|| format!("cannot write {}", path.display())),
    }
}
