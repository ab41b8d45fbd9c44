//! `links inspect`: each endpoint of the model, beside the code that it is bound to.

mod filters;
mod render;
mod report;

use crate::output::{Format, exit_code};
use crate::project::Target;
use anyhow::Result;
use clap::{ValueEnum, value_parser};
use source_index::Sources;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    filters: filters::Filters,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    target: Target,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Shape")]
struct Shape {
    /// Show only these parts. May be repeated.
    #[arg(long, value_delimiter = ',')]
    section: Vec<Section>,
    /// How much code to show around a link: 0 to 20 lines, `block` or `member`.
    #[arg(long, default_value = "3", value_parser = Surroundings::parse)]
    context: Surroundings,
    /// Show each member's code once, with all its links.
    #[arg(long)]
    group_by: Option<Grouping>,
    /// `compact` has one line for each link.
    #[arg(long, default_value = "full")]
    view: View,
    /// Show at most this many endpoints.
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Skip this many endpoints.
    #[arg(long, default_value_t = 0)]
    offset: usize,
    /// List the calls in the selected code.
    #[arg(long)]
    calls: bool,
    /// Also show the code of what is called, one level deep.
    #[arg(long)]
    callee_source: bool,
    /// How many callees to show the code of.
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=100))]
    callee_limit: u32,
    /// How many lines to show of each.
    #[arg(long, default_value_t = 80, value_parser = value_parser!(u32).range(1..=500))]
    callee_max_lines: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Section {
    Model,
    Source,
    Context,
    Captures,
    Observations,
    Calls,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Grouping {
    Member,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum View {
    Compact,
    Full,
}

#[derive(Clone, Copy)]
enum Surroundings {
    Lines(u32),
    Block,
    Member,
}

impl Surroundings {
    fn parse(text: &str) -> Result<Self, &'static str> {
        match (text, text.parse()) {
            ("block", _) => Ok(Self::Block),
            ("member", _) => Ok(Self::Member),
            (_, Ok(lines @ 0..=20)) => Ok(Self::Lines(lines)),
            _ => Err("give 0 to 20, `block` or `member`"),
        }
    }
}

impl Shape {
    fn shows(&self, section: Section) -> bool {
        match section {
            Section::Calls if self.calls || self.callee_source => true,
            _ if !self.section.is_empty() => self.section.contains(&section),
            _ => section != Section::Calls && self.view == View::Full,
        }
    }
}

/// A summary has this many endpoints, unless `--limit` says otherwise.
const SUMMARY_LIMIT: u32 = 20;

impl Arguments {
    pub fn run(mut self, format: Format) -> Result<u8> {
        if format == Format::Summary {
            (self.shape.view, self.shape.limit) = (View::Compact, self.shape.limit.or(Some(SUMMARY_LIMIT)));
        }
        let project = self.target.binding()?;
        let sources = Sources::new(&project.sets);
        let binding = project.resolve(&project.model, &sources);
        let table = binding.tables().0;
        let report = report::Report::new(&binding, &table, &self.filters.apply(&binding)?, &self.shape);
        format.print(&report, || render::render(&report, &table, format == Format::Markdown))?;
        Ok(exit_code(table.verdict))
    }
}
