//! The graph from claims to models and reviews, on to links, and on to code.

use crate::report::{Report, Tone};
use reviews::review::Link;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub const COLUMNS: [&str; 4] = ["Claims", "Models and reviews", "Links", "Code"];

pub struct Node {
    pub column: usize,
    pub title: String,
    pub detail: String,
    /// Of a check, a review or a broken link.
    pub tone: Option<Tone>,
    /// Of a check or a review.
    pub label: Option<String>,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// Each leads to the next column, or from a review past the links to a file.
    pub edges: BTreeSet<(usize, usize)>,
    indices: HashMap<(usize, String), usize>,
}

impl Graph {
    /// One graph for each connected part, in the order of their first checks.
    pub fn parts_of(report: &Report) -> Vec<Self> {
        let mut graph = Self::default();
        for (label, check) in &report.checks {
            let name = if check.claim.claim.is_empty() { &check.claim.check } else { label };
            let detail = format!("{} · {name}", check.outcome());
            let node =
                Node { tone: Some(check.tone()), label: Some(label.clone()), ..Node::new(0, check.title(), detail) };
            let claim = graph.add(label, node);
            for model in &check.claim.models {
                let model = graph.model(model);
                graph.edges.insert((claim, model));
            }
            for review in check.reviews.iter().filter_map(|label| graph.review(report, label)).collect::<Vec<_>>() {
                graph.edges.insert((claim, review));
            }
        }
        for link in report.bindings.values().flatten() {
            let model = graph.model(&link.model.path);
            graph.link(model, link);
        }
        for (label, review) in &report.reviews {
            let Some(from) = graph.review(report, label) else { continue };
            review.links.iter().for_each(|link| graph.link(from, link));
            for file in review.covers.iter().filter(|part| part.kind == "file") {
                let file = graph.add(&file.name, Node::of_file(3, &file.name));
                graph.edges.insert((from, file));
            }
        }
        graph.split()
    }

    fn add(&mut self, key: &str, node: Node) -> usize {
        *self.indices.entry((node.column, key.to_owned())).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn model(&mut self, path: &str) -> usize {
        self.add(path, Node::of_file(1, path))
    }

    fn review(&mut self, report: &Report, label: &str) -> Option<usize> {
        let review = report.reviews.get(label)?;
        let detail = format!("{} · {}", if review.is_summary { "summary" } else { "review" }, review.status.name());
        let name = label.rsplit(':').next().unwrap_or(label);
        let node = Node { tone: Some(Tone::of(review)), label: Some(label.to_owned()), ..Node::new(1, name, detail) };
        Some(self.add(label, node))
    }

    fn link(&mut self, from: usize, link: &Link) {
        let node = Node { tone: link.code.is_none().then_some(Tone::Bad), ..Node::new(2, &link.operator, &link.id) };
        let node = self.add(&format!("{} {}", link.model.path, link.id), node);
        self.edges.insert((from, node));
        if let Some((symbol, location)) = &link.code {
            let code = self.add(&format!("{} {symbol}", location.path), Node::new(3, symbol, &location.path));
            self.edges.insert((node, code));
        }
    }

    fn split(self) -> Vec<Self> {
        let mut leaders: Vec<_> = (0..self.nodes.len()).collect();
        for &(from, to) in &self.edges {
            let (one, other) = (leader(&mut leaders, from), leader(&mut leaders, to));
            leaders[one.max(other)] = one.min(other);
        }
        let mut parts = BTreeMap::<usize, Self>::new();
        let mut renumbered = Vec::new();
        for (index, node) in self.nodes.into_iter().enumerate() {
            let part = parts.entry(leader(&mut leaders, index)).or_default();
            renumbered.push(part.nodes.len());
            part.nodes.push(node);
        }
        for (from, to) in self.edges {
            parts.entry(leader(&mut leaders, from)).or_default().edges.insert((renumbered[from], renumbered[to]));
        }
        parts.into_values().filter(|part| !part.edges.is_empty()).collect()
    }
}

/// The first node of the connected part that holds `node`, as far as it is known.
fn leader(leaders: &mut [usize], mut node: usize) -> usize {
    while leaders[node] != node {
        leaders[node] = leaders[leaders[node]];
        node = leaders[node];
    }
    node
}

impl Node {
    fn new(column: usize, title: &str, detail: impl Into<String>) -> Self {
        Self { column, title: title.to_owned(), detail: detail.into(), tone: None, label: None }
    }

    fn of_file(column: usize, path: &str) -> Self {
        Self::new(column, path.rsplit('/').next().unwrap_or(path), path)
    }
}
