//! One self-contained page. It is whole without its script, which only filters and highlights.

use super::names::{anchor, class_of};
use super::{diagram, duration, prose};
use crate::caveats;
use crate::explanation::{Explanation, figures};
use crate::graph::Graph;
use crate::report::{Check, Comparison, Report, Tone};
use diagnostics::text::counted;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use reviews::review::Review;

/// With more checks than this, the graphs start folded.
const FEW: usize = 40;

fn list(title: &str, items: &[impl ToString]) -> Markup {
    html! { @if !items.is_empty() { div { h4 { (title) } ul { @for item in items { li { (item.to_string()) } } } } } }
}

pub fn render(report: &Report) -> String {
    let graphs = Graph::parts_of(report);
    let mut reviews: Vec<_> = report.reviews.values().collect();
    reviews.sort_by_key(|review| Tone::of(review));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Formal evidence: " (report.headline()) }
                style { (PreEscaped(include_str!("page/page.css"))) }
            }
            body {
                (header(report))
                @if let Some(comparison) = &report.comparison { (changes(comparison)) }
                @if !report.checks.is_empty() {
                    section #checks {
                        h2 {
                            "Checks" small { "those that need attention first" }
                            input #filter type="search" placeholder="Filter" aria-label="Filter the checks" hidden;
                        }
                        div.panel { @for each in report.worst_first() { (check(each, report)) } }
                    }
                }
                @if !reviews.is_empty() {
                    section #reviews {
                        h2 { "Reviews" small { "what a checker cannot judge" } }
                        div.panel { @for each in reviews { (review(each)) } }
                    }
                }
                @if !report.next_steps.is_empty() {
                    section #steps {
                        h2 { "Next steps" small { "cheapest first" } }
                        ol.panel { @for step in &report.next_steps { li { (step.reason) code { (step.command) } } } }
                    }
                }
                @if !graphs.is_empty() {
                    section #graph {
                        h2 { "From claims to code" small { "a link shows what corresponds, and proves nothing" } }
                        @for graph in &graphs { (figure(graph, report.checks.len() <= FEW)) }
                    }
                }
                script { (PreEscaped(include_str!("page/page.js"))) }
            }
        }
    };
    page.into_string()
}

fn header(report: &Report) -> Markup {
    let open_reviews = report.open_reviews().count();
    let seconds = report.checks.values().filter_map(|check| check.seconds).reduce(|sum, each| sum + each);
    let cached: Vec<_> = report.checks.values().filter_map(|check| check.cached).collect();
    html! {
        header {
            p.eyebrow { "Formal evidence" }
            h1 { (report.headline()) }
            p.muted { "From " (report.source) ". Each result holds only within its bounds and assumptions." }
            @if report.partial {
                div #partial role="alert" { b { "This report is partial." } @for gap in &report.gaps { p { (gap) } } }
            }
            ul.tiles {
                @for (tone, outcome, count) in report.tally() { li.(class_of(tone)) { b { (count) } (outcome) } }
                @if open_reviews > 0 { li.open { b { (open_reviews) } "open " @if open_reviews == 1 { "review" } @else { "reviews" } } }
                @if !cached.is_empty() {
                    li.plain { b { (cached.iter().filter(|hit| **hit).count()) " of " (cached.len()) } "from a cache" }
                }
                @if let Some(seconds) = seconds { li.plain { b { (duration(seconds)) } "of checking" } }
            }
        }
    }
}

fn changes(comparison: &Comparison) -> Markup {
    html! {
        section #changes {
            h2 { "Changes" small { "since " (comparison.baseline) } }
            div.panel {
                @for each in &comparison.differences {
                    div.row.(class_of(each.tone)) {
                        span.badge { (each.transition()) }
                        div {
                            a href=[each.after.as_ref().map(|_| format!("#{}", anchor(&each.label)))] { code { (each.label) } }
                            @for detail in &each.details { p.muted { (detail) } }
                        }
                    }
                }
                p.row.muted { (comparison.unchanged) " unchanged" }
            }
        }
    }
}

fn check(check: &Check, report: &Report) -> Markup {
    let (claim, results) = (&check.claim, check.current_results());
    let metrics: Vec<_> = figures(results, |result| &result.metrics)
        .into_iter()
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    let tools = results.iter().take(1).flat_map(|result| &result.tools).map(|tool| {
        let digest = tool.sha256.as_deref().and_then(|digest| digest.get(..12)).map(|start| format!(" ({start})"));
        format!("{} {}{}", tool.name, tool.version.as_deref().unwrap_or_default(), digest.unwrap_or_default())
    });
    let outcome_tone = if check.expectation_met { Tone::Good } else { check.tone() };
    html! {
        details.check.(class_of(check.tone())) id=(anchor(&claim.label)) {
            summary.row {
                span.badge.(class_of(outcome_tone)) { (check.outcome()) }
                div {
                    h3 { (check.title()) }
                    p { (check.reason) }
                    @for sentence in caveats::sentences(&check.caveats) { p.condition { (sentence) } }
                    @for text in &claim.assumptions { p.term { b { "Assumes " } (text) } }
                    @for text in &claim.limits { p.term { b { "Leaves open " } (text) } }
                    @for (label, condition) in check.reviews.iter().zip(super::conditions(check, report)) {
                        p.condition.open[check.open_reviews.contains(label)] { (condition) }
                    }
                    p.muted {
                        @if !claim.claim.is_empty() { code { (claim.label) } " · " }
                        (claim.check) " · expects " (claim.expect)
                    }
                }
                span.cost { (super::cost(check)) }
            }
            div.more {
                (list("What changed", &check.changes))
                @for (title, items) in Explanation::of(check, report).sections() { (list(title, items)) }
                (list("The checker's figures", &metrics))
                (list("Tools", &tools.collect::<Vec<_>>()))
            }
        }
    }
}

fn review(review: &Review) -> Markup {
    let obligation = &review.obligation;
    html! {
        details.review.(class_of(Tone::of(review))) id=(anchor(&obligation.label)) {
            summary.row {
                span.badge { (review.status.name()) }
                div {
                    h3 { (obligation.claim) }
                    p { (review.reason()) }
                    p.muted {
                        code { (obligation.label) } " · " @if review.is_summary { "method summary" } @else { "review" }
                        " · origin " (obligation.origin)
                    }
                }
                span.cost {}
            }
            div.more {
                (list("Remarks", &review.diagnostics))
                (list("What changed", &review.changes))
                (list("What it covers", &prose::inputs_of(review)))
                (list("What was assumed", &obligation.assumptions))
                (list("What it leaves open", &obligation.limits))
                (list("The summaries that it rests on", &review.depends_on))
            }
        }
    }
}

fn figure(graph: &Graph, is_open: bool) -> Markup {
    let names: Vec<_> = graph.nodes.iter().filter(|node| node.column == 1).take(4).map(|node| &*node.title).collect();
    let claims = graph.nodes.iter().filter(|node| node.column == 0).count();
    html! {
        details.panel.figure open[is_open] {
            summary { (names.join(", ")) @if claims > 0 { span.muted { " · " (counted(claims as u64, "claim")) } } }
            div { (diagram::render(graph)) }
        }
    }
}
