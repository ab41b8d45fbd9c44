//! `links set`, `links remove` and `links fix`. They change comments and nothing else.

mod draft;
mod fix;
mod json;
mod set;
mod text;

use crate::output::Format;
use crate::project::{Project, Target};
use anyhow::{Context, Result, ensure};
use draft::Draft;
use formal_core::diagnostic::Diagnostics;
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
        holders.retain(|(_, comment)| self.endpoint.as_ref().is_none_or(|name| *name == comment.endpoint.name));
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
        finish(&project, &draft.text()?, !self.dry_run, format, &remark)
    }
}

/// A comment that cannot be read may hold the link in question, so nothing is edited beside one.
fn editable(target: &Target) -> Result<Project> {
    let project = target.binding()?;
    let of_comments =
        project.model.diagnostics.iter().filter(|each| each.is_error() && !project.outline.diagnostics.contains(each));
    Diagnostics::check(of_comments.cloned().collect())?;
    Ok(project)
}

/// Returns the change as a diff.
fn apply(project: &Project, edited: &str, write: bool) -> Result<String> {
    let model = &project.model;
    if write && edited != model.text {
        let file = project
            .model_file
            .as_ref()
            .with_context(|| format!("{} is not a source file of this workspace.", model.path))?;
        text::save(file, &model.text, edited)?;
    }
    Ok(text::diff(&model.path, &model.text, edited))
}

fn finish(project: &Project, edited: &str, write: bool, format: Format, remark: &str) -> Result<u8> {
    let (diff, path) = (apply(project, edited, write)?, &project.model.path);
    format.print(&json!({"path": path, "diff": diff, "written": write && !diff.is_empty()}), || {
        match diff.is_empty() {
            true => format!("{path} already says so.\n"),
            false => format!("{diff}{remark}"),
        }
    })?;
    Ok(0)
}
