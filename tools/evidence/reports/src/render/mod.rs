//! A report in each format. Text from users stays text in all of them.

mod diagram;
mod html;
mod markdown;
mod matrix;
mod names;
pub mod prose;
mod sarif;
mod text;

use crate::report::{Check, Report, duration};
use anyhow::{Result, bail};
use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    Sarif,
}

impl FromStr for Format {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "text" | "txt" => Self::Text,
            "json" => Self::Json,
            "markdown" | "md" => Self::Markdown,
            "html" | "htm" => Self::Html,
            "sarif" => Self::Sarif,
            _ => bail!("this command has no `--format {name}`"),
        })
    }
}

impl Format {
    pub fn of_file(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?.to_lowercase();
        if name.ends_with(".sarif.json") { Some(Self::Sarif) } else { name.rsplit_once('.')?.1.parse().ok() }
    }

    pub fn render(self, report: &Report) -> Result<String> {
        Ok(match self {
            Self::Text => text::render(report),
            Self::Json => serde_json::to_string_pretty(report)? + "\n",
            Self::Markdown => markdown::render(report),
            Self::Html => html::render(report),
            Self::Sarif => serde_json::to_string_pretty(&sarif::render(report))? + "\n",
        })
    }
}

/// Such as `1.2 s, cached`. Empty if neither is known.
fn cost(check: &Check) -> String {
    let parts = [check.seconds.map(duration), (check.cached == Some(true)).then(|| "cached".to_owned())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What qualifies a check's outcome.
fn conditions(check: &Check, report: &Report) -> Vec<String> {
    let standing = |label: &String| match report.reviews.get(label) {
        Some(review) if review.is_current() => "current",
        Some(review) if review.status == reviews::review::Status::Accepted => "waiting on another summary",
        review => review.map_or("missing", |review| review.status.name()),
    };
    let condition = |label| match check.conditional_on.contains(label) {
        true => format!("Conditional on the summary {label}, whose review is {}.", standing(label)),
        false => format!("The review {label} is {}.", standing(label)),
    };
    check.reviews.iter().map(condition).collect()
}
