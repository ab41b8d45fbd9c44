//! Writes an inspection for people, as plain text or Markdown.

use super::report::{EndpointView, LinkView, Report};
use crate::context::Enclosure;
use crate::excerpt::Excerpt;
use crate::output::{verdict_text, word};
use link_table::LinkTable;

struct Page {
    text: String,
    is_markdown: bool,
}

impl Page {
    /// A run of backticks that is longer than any in `text`.
    fn ticks(text: &str, least: usize) -> String {
        "`".repeat(text.split(|character| character != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
    }

    /// Users' text is all code in Markdown, so that none of it is markup.
    fn inline(&self, text: &str) -> String {
        let ticks = Self::ticks(text, 1);
        if self.is_markdown { format!("{ticks} {} {ticks}", text.replace('\n', " ")) } else { text.to_owned() }
    }

    fn heading(&mut self, text: &str) {
        let gap = if self.text.is_empty() { "" } else { "\n" };
        self.text +=
            &if self.is_markdown { format!("{gap}## {}\n\n", self.inline(text)) } else { format!("{gap}{text}\n") };
    }

    fn item(&mut self, depth: usize, text: &str) {
        let lead = if self.is_markdown { "  ".repeat(depth - 1) + "- " } else { "  ".repeat(depth) };
        self.text += &format!("{lead}{}\n", self.inline(text));
    }

    fn block(&mut self, text: &str) {
        let ticks = Self::ticks(text, 3);
        self.text += &if self.is_markdown { format!("\n{ticks}\n{text}{ticks}\n\n") } else { text.to_owned() };
    }

    fn excerpt(&mut self, excerpt: Option<&Excerpt>) {
        excerpt.into_iter().for_each(|excerpt| self.block(&excerpt.render()));
    }

    fn endpoint(&mut self, view: &EndpointView) {
        let endpoint = &view.endpoint;
        self.heading(&format!(
            "{} ({}, {}) at {}",
            endpoint.name,
            word(endpoint.kind),
            word(view.status),
            endpoint.location
        ));
        view.hidden_because.iter().for_each(|reason| self.item(1, &format!("reason: {reason}")));
        self.excerpt(view.model.as_ref());
        view.links.iter().for_each(|link| self.link(link));
    }

    fn link(&mut self, link: &LinkView) {
        self.item(
            1,
            &match &link.code {
                Some(code) if link.source.is_some() => {
                    format!("{}: {} in {} at {}", link.id, word(code.kind), code.symbol, code.location)
                }
                Some(code) => {
                    format!("{}: {} in {} at {}: {}", link.id, word(code.kind), code.symbol, code.location, code.tokens)
                }
                None => format!("{}: unresolved", link.id),
            },
        );
        self.excerpt(link.source.as_ref());
        let mut facts = Vec::from_iter(link.reason.iter().map(|reason| format!("reason: {reason}")));
        facts.extend(link.context.iter().flatten().map(Enclosure::render).map(|each| format!("under {each}")));
        facts.extend(
            link.captures
                .iter()
                .flatten()
                .filter_map(|each| Some(format!("capture {}", serde_json::to_string(each).ok()?))),
        );
        for each in link.observations.iter().flatten() {
            let [endpoint, symbol, guard] =
                [&each.endpoint, &each.symbol, &each.guard].map(|part| part.as_deref().unwrap_or("?"));
            facts.push(format!("observes {}: {endpoint} is {symbol}, guarded by {guard}", each.binding));
        }
        for call in link.calls.iter().flatten() {
            let target = if call.targets.is_empty() { call.name.clone() } else { call.targets.join(" or ") };
            facts.push(format!("calls {target} at line {}", call.location.line));
        }
        facts.iter().for_each(|fact| self.item(2, fact));
    }
}

pub fn render(report: &Report, table: &LinkTable, is_markdown: bool) -> String {
    let mut page = Page { text: String::new(), is_markdown };
    report.endpoints.iter().for_each(|endpoint| page.endpoint(endpoint));
    for member in &report.members {
        page.heading(&format!("Member {} at {}, with {}", member.symbol, member.location, member.links.join(", ")));
        page.excerpt(member.source.as_ref());
    }
    for callee in &report.callees {
        let place = callee.location.as_ref().map_or_else(String::new, |location| format!(" at {location}"));
        let gap = if callee.source.is_some() { String::new() } else { format!(": {}", callee.status) };
        page.heading(&format!("Callee {}{place}{gap}", callee.symbol));
        page.excerpt(callee.source.as_ref());
    }
    let more = report.next_offset.map_or_else(String::new, |offset| format!(" For more: --offset {offset}"));
    page.text += &format!("\nEndpoints shown: {} of {}.{more}\n", report.endpoints.len(), report.total);
    page.block(&verdict_text(table));
    page.text
}
