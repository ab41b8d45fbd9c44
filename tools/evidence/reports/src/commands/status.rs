//! `formal status`.

use crate::judge;
use crate::render::Format;
use crate::sources::test_logs;
use anyhow::Result;
use bazel_client::Bazel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Target patterns. By default, //...
    patterns: Vec<String>,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(arguments: &Arguments, format: Option<Format>) -> Result<u8> {
    let report = judge::report(&test_logs::read(super::plans_of(&arguments.bazel, &arguments.patterns)?));
    super::print(&format.unwrap_or(Format::Text).render(&report)?)?;
    Ok(report.exit_code())
}
