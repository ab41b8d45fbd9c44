//! The report for a pull request. It fits GitHub's limit on a comment, and says what it leaves out.

use super::matrix::Table;
use crate::caveats;
use crate::explanation::figures;
use crate::graph::Graph;
use crate::report::{Report, Tone};
use diagnostics::text::shortened;

/// The most bytes of checks, and of each other section. GitHub takes 65,536 characters in all.
const CHECKS_BUDGET: usize = 26_000;
const SECTION_BUDGET: usize = 6_000;
const MOST_NODES: usize = 60;

/// Also keeps `@name` from notifying anyone.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in shortened(text, 600).chars() {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => safe.extend(['\\', character]),
            '<' => safe += "&lt;",
            '&' => safe += "&amp;",
            '@' => safe += "@&#8203;",
            _ if character.is_control() => safe.push(' '),
            _ => safe.push(character),
        }
    }
    safe
}

fn mark(tone: Tone) -> &'static str {
    match tone {
        Tone::Bad => "❌",
        Tone::Open => "⚠️",
        Tone::Good => "✅",
    }
}

fn cell(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| escaped(line.as_ref())).collect::<Vec<_>>().join("<br>")
}

/// As many rows as fit. Nothing if there are none.
fn section(heading: &str, budget: usize, mut rows: impl ExactSizeIterator<Item = String>) -> String {
    let (mut text, mut left) = (String::new(), rows.len());
    while let Some(row) = rows.next().filter(|row| text.len() + row.len() <= budget) {
        text += &row;
        left -= 1;
    }
    if left > 0 {
        text += &format!("\n{left} more are left out here. The HTML report has them all.\n");
    }
    if text.is_empty() { text } else { format!("\n{heading}\n{text}") }
}

pub fn render(report: &Report) -> String {
    let mut text = format!("## Formal evidence\n\n**{}** From {}.\n", report.headline(), escaped(&report.source));
    text += &section(
        "> **This report is partial.**",
        SECTION_BUDGET,
        report.gaps.iter().map(|gap| format!("> {}\n", escaped(gap))),
    );
    if let Some(comparison) = &report.comparison {
        text += &format!(
            "\n### Changes\n\nSince {}, {} are unchanged.\n",
            escaped(&comparison.baseline),
            comparison.unchanged
        );
        let rows = comparison.differences.iter().map(|each| {
            format!(
                "| {} | {} | {} | {} |\n",
                mark(each.tone),
                escaped(&each.label),
                each.transition(),
                cell(&each.details)
            )
        });
        text += &section("| | Target | Outcome | What differs |\n|---|---|---|---|", SECTION_BUDGET, rows);
    }
    let matrices = super::matrix::tables(report);
    text += &section("### Matrices", SECTION_BUDGET, matrices.iter().map(matrix));
    let checks = report.worst_first().into_iter().map(|check| {
        let metrics = figures(check.current_results(), |result| &result.metrics);
        let metrics =
            metrics.iter().filter(|(_, value)| value.len() < 40).map(|(name, value)| format!("{name}: {value}"));
        let outcome =
            [vec![check.reason.clone()], caveats::sentences(&check.caveats), super::conditions(check, report)].concat();
        let assumed = check.claim.assumptions.iter().map(|text| format!("Assumes: {text}"));
        let limits = check.claim.limits.iter().map(|text| format!("Leaves open: {text}"));
        format!(
            "| {} | {} | {}<br><sub>expects {}</sub> | {}{} | {} |\n",
            mark(check.tone()),
            cell([&check.claim.claim, &check.claim.label].into_iter().filter(|text| !text.is_empty())),
            check.outcome(),
            escaped(&check.claim.expect),
            cell(outcome.into_iter().chain(assumed).chain(limits)),
            metrics
                .reduce(|all, one| all + "; " + &one)
                .map(|all| format!("<br><sub>{}</sub>", escaped(&all)))
                .unwrap_or_default(),
            super::cost(check),
        )
    });
    text +=
        &section("### Checks\n\n| | Claim | Outcome | Evidence | Time |\n|---|---|---|---|---|", CHECKS_BUDGET, checks);
    let mut reviews: Vec<_> = report.reviews.values().collect();
    reviews.sort_by_key(|review| Tone::of(review));
    let reviews = reviews.into_iter().map(|review| {
        let claim = cell([&review.obligation.claim, &review.obligation.label]);
        format!("| {} | {claim} | {} | {} |\n", mark(Tone::of(review)), review.status.name(), escaped(&review.reason()))
    });
    text += &section("### Reviews\n\n| | Claim | Status | Why |\n|---|---|---|---|", SECTION_BUDGET, reviews);
    // An indented block, since a fence could be closed by a label.
    let steps = report.next_steps.iter().map(|step| format!("\n{}:\n\n    {}\n", escaped(&step.reason), step.command));
    text += &section("### Next steps", SECTION_BUDGET, steps);
    let graphs = Graph::parts_of(report);
    text + &section("### From claims to code", SECTION_BUDGET, graphs.iter().map(mermaid))
}

fn matrix(table: &Table<'_>) -> String {
    let line = |mark: &str, cells: &[String]| {
        format!("| {mark} |{}\n", String::from_iter(cells.iter().map(|each| format!(" {} |", escaped(each)))))
    };
    let rows: String = table.rows.iter().map(|(check, cells)| line(mark(check.tone()), cells)).collect();
    let (heading, rule) = (line("", &table.heading), "|---".repeat(table.heading.len() + 1));
    format!("\n{}\n\n{heading}{rule}|\n{rows}", escaped(table.label))
}

fn mermaid(graph: &Graph) -> String {
    if graph.nodes.len() > MOST_NODES {
        return format!("\nA graph of {} nodes is only in the HTML report.\n", graph.nodes.len());
    }
    let literal = |text: &str| -> String {
        let safe = |each: char| {
            if each.is_alphanumeric() || " .,:/?_-".contains(each) {
                each.to_string()
            } else {
                format!("#{};", each as u32)
            }
        };
        shortened(text, 70).chars().map(safe).collect()
    };
    let mut text = "\n```mermaid\nflowchart LR\n".to_owned();
    for (index, node) in graph.nodes.iter().enumerate() {
        text += &format!("  n{index}[\"{} {}\"]\n", node.tone.map_or("", mark), literal(&node.title));
    }
    text.extend(graph.edges.iter().map(|(from, to)| format!("  n{from} --> n{to}\n")));
    text + "```\n"
}
