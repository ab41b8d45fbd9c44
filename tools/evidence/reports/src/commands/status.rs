//! `formal status`.

use crate::judge;
use crate::render::Format;
use crate::sources::test_logs;
use anyhow::{Context, Result};
use bazel_client::Bazel;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Target patterns. By default, //...
    patterns: Vec<String>,
    /// Leave out the rows of a matrix that are in later tiers than this.
    #[arg(long)]
    tier: Option<String>,
    /// Also add the report, as Markdown, to the end of this file, such as $GITHUB_STEP_SUMMARY.
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(arguments: &Arguments, format: Option<Format>) -> Result<u8> {
    let mut plans = super::plans_of(&arguments.bazel, &arguments.patterns)?;
    arguments.tier.iter().try_for_each(|tier| plans.keep_tier(tier))?;
    let report = judge::report(&test_logs::read(plans));
    if let Some(path) = &arguments.summary {
        let text = Format::Markdown.render(&report)?;
        let written =
            File::options().create(true).append(true).open(path).and_then(|mut file| writeln!(file, "{text}"));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    super::print(&format.unwrap_or(Format::Text).render(&report)?)?;
    Ok(report.exit_code())
}
