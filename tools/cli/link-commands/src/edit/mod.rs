//! `links set`, `links remove` and `links fix`. They change comments and nothing else.

mod draft;
mod fix;
mod json;
mod set;
mod text;

use crate::output::Format;
use crate::project::{Project, Target};
use anyhow::{Context, Error, Result, ensure};
use diagnostics::Diagnostics;
use draft::Draft;
use link_resolver::model::ModelFile;
use serde_json::json;

pub use fix::Fix;
pub use json::encode;
pub use set::Set;

#[derive(clap::Args)]
pub struct Remove {
    /// The ID of the link or the exclusion.
    #[arg(long, value_name = "ID")]
    binding: String,
    /// Remove it only from this endpoint, if it is on several.
    #[arg(long, value_name = "NAME")]
    endpoint: Option<String>,
    /// Print the change, and write nothing.
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    target: Target,
}

impl Remove {
    pub fn run(&self, format: Format) -> Result<u8> {
        let project = editable(&self.target)?;
        let mut draft = Draft::new(&project);
        let mut holders = draft.holders(&self.binding);
        ensure!(!holders.is_empty(), draft.unknown(&self.binding));
        if let Some(name) = &self.endpoint {
            let endpoint = project.model.endpoint(name).map_err(Error::msg)?;
            holders.retain(|(_, comment)| comment.endpoint == *endpoint);
        }
        ensure!(
            holders.len() == 1,
            "{} is on {} such endpoints. Name one of its own with --endpoint.",
            self.binding,
            holders.len()
        );
        draft.remove(holders[0].0, &self.binding)?;
        let is_required = project.settings.required.contains(&self.binding) && draft.holders(&self.binding).len() == 1;
        let remark = if is_required {
            format!("{} is in `required`, so the binding fails until it is taken out there too.\n", self.binding)
        } else {
            String::new()
        };
        finish(&project, &draft.files()?, !self.dry_run, format, &remark)
    }
}

/// A comment that cannot be read may hold the link in question, so nothing is edited beside one.
fn editable(target: &Target) -> Result<Project> {
    let project = target.binding()?;
    let of_comments =
        project.model.diagnostics.iter().filter(|each| each.is_error() && !project.parser_diagnostics.contains(each));
    Diagnostics::check(of_comments.cloned().collect())?;
    Ok(project)
}

/// Returns the first file that differs, or else the model's first, and the change as a diff.
fn apply(project: &Project, edited: &[ModelFile], write: bool) -> Result<(String, String)> {
    let changes: Vec<_> = project.model.files.iter().zip(edited).filter(|(old, new)| old != new).collect();
    if write {
        let path = |old: &ModelFile| {
            let found = project.editable_files.get(&old.path);
            found.with_context(|| format!("{} is not a source file of this workspace. Nothing was written.", old.path))
        };
        let paths = changes.iter().map(|(old, _)| path(old)).collect::<Result<Vec<_>>>()?;
        changes.iter().zip(paths).try_for_each(|((old, new), path)| text::save(path, &old.text, &new.text))?;
    }
    let first = changes.first().map_or(&edited[0], |(_, new)| new);
    Ok((first.path.clone(), changes.iter().map(|(old, new)| text::diff(&old.path, &old.text, &new.text)).collect()))
}

fn finish(project: &Project, edited: &[ModelFile], write: bool, format: Format, remark: &str) -> Result<u8> {
    let (path, diff) = apply(project, edited, write)?;
    format.print(&json!({"path": path, "diff": diff, "written": write && !diff.is_empty()}), || {
        match diff.is_empty() {
            true => format!("{} already says so.\n", project.model.name()),
            false => format!("{diff}{remark}"),
        }
    })?;
    Ok(0)
}
