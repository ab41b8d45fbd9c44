//! The report for a terminal.

use super::matrix::Table;
use crate::caveats;
use crate::report::{Check, Report};

/// As wide as the longest outcome, and a gap.
const MARGIN: usize = 23;

/// Indents every line but the first, and drops what could steer a terminal.
pub fn hanging(text: &str, indent: usize) -> String {
    let visible: String = text.trim_end().chars().filter(|each| !each.is_control() || "\n\t".contains(*each)).collect();
    visible.replace('\n', &format!("\n{:indent$}", ""))
}

fn row(word: &str, lines: &[String]) -> String {
    format!("{word:<MARGIN$}{}\n", hanging(&lines.join("\n"), MARGIN + 2))
}

fn aligned(table: &Table<'_>) -> String {
    let lines = || [&table.heading].into_iter().chain(table.rows.iter().map(|(_, cells)| cells));
    let width = |column: usize| lines().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table.heading.len()).map(width).collect();
    let line = |cells: &Vec<String>| {
        let padded: String = cells.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        hanging(&padded.replace('\n', " "), 0) + "\n"
    };
    format!("{}\n{}\n", table.label, lines().map(line).collect::<String>())
}

pub fn next_steps(report: &Report) -> String {
    let steps = report.next_steps.iter().zip(1..);
    let steps: String =
        steps.map(|(step, number)| format!("{number:>3}. {}:\n       {}\n", step.reason, step.command)).collect();
    if steps.is_empty() { steps } else { format!("\nNext steps, cheapest first:\n{steps}") }
}

pub fn render(report: &Report) -> String {
    let mut text: String = super::matrix::tables(report).iter().map(aligned).collect();
    // A row is listed again only if there is more to say of it.
    let is_told = |check: &Check| {
        check.claim.matrix.is_some() && check.expectation_met && check.caveats.is_empty() && check.reviews.is_empty()
    };
    for (label, check) in report.checks.iter().filter(|(_, check)| !is_told(check)) {
        let mut lines = vec![label.clone()];
        lines.extend((!check.expectation_met || !check.caveats.is_empty()).then(|| check.reason.clone()));
        lines.extend(caveats::sentences(&check.caveats));
        lines.extend(super::conditions(check, report));
        text += &row(check.outcome(), &lines);
    }
    for (label, review) in &report.reviews {
        let mut lines = vec![label.clone()];
        if !review.is_current() {
            lines.push(review.reason());
            lines.extend(review.diagnostics.iter().map(ToString::to_string));
        }
        text += &row(&format!("review {}", review.status.name()), &lines);
    }
    if let Some(comparison) = &report.comparison {
        text += &format!("\nCompared with {} ({} unchanged):\n", comparison.baseline, comparison.unchanged);
        for difference in &comparison.differences {
            let lines =
                [&[format!("{}: {}", difference.label, difference.transition())], &difference.details[..]].concat();
            text += &format!("  {}\n", hanging(&lines.join("\n"), 4));
        }
    }
    text += &format!("{}{}\n", if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" }, report.headline());
    for gap in &report.gaps {
        text += &format!("This report is partial. {}\n", hanging(gap, 2));
    }
    text + &next_steps(report)
}
