//! Draws a graph as SVG, in fixed columns.

use super::names::{anchor, class_of};
use crate::graph::{COLUMNS, Graph};
use maud::{Markup, html};

/// The left edge and the width of each column.
const SPANS: [(usize, usize); 4] = [(1, 370), (440, 190), (700, 160), (910, 208)];
const WIDTH: usize = 1120;
const HEADING: usize = 26;
const ROW: usize = 54;
const BOX: usize = 44;

/// The top of each node's box. Each lies as near as there is room to the middle of those that lead to it.
fn tops(graph: &Graph) -> Vec<usize> {
    let mut sources = vec![Vec::new(); graph.nodes.len()];
    graph.edges.iter().for_each(|&(from, to)| sources[to].push(from));
    let in_column = |column| (0..graph.nodes.len()).filter(move |&node| graph.nodes[node].column == column);
    let rows = (0..COLUMNS.len()).map(|column| in_column(column).count()).max().unwrap_or(0);
    let mut tops = vec![0; graph.nodes.len()];
    for column in 0..COLUMNS.len() {
        let middle =
            |node: usize| sources[node].iter().map(|&from| tops[from]).sum::<usize>().checked_div(sources[node].len());
        let mut wishes: Vec<_> = in_column(column).map(|node| (middle(node).unwrap_or(0), node)).collect();
        wishes.sort_unstable();
        let mut free = 0;
        for (index, &(wish, node)) in wishes.iter().enumerate() {
            tops[node] = wish.min((rows - (wishes.len() - index)) * ROW).max(free);
            free = tops[node] + ROW;
        }
    }
    tops.iter().map(|top| top + HEADING).collect()
}

pub fn render(graph: &Graph) -> Markup {
    let tops = tops(graph);
    let height = tops.iter().max().unwrap_or(&0) + BOX + 2;
    let span = |node: usize| SPANS[graph.nodes[node].column];
    html! {
        svg.graph viewBox=(format!("0 0 {WIDTH} {height}")) role="group" aria-label="From claims to code" {
            @for (column, title) in COLUMNS.iter().enumerate() {
                @if graph.nodes.iter().any(|node| node.column == column) {
                    text.column x=(SPANS[column].0) y="14" { (title) }
                }
            }
            @for &(from, to) in &graph.edges {
                @let (start, end) = (span(from).0 + span(from).1, span(to).0);
                @let (y1, y2, bend) = (tops[from] + BOX / 2, tops[to] + BOX / 2, (start + end) / 2);
                path data-from=(from) data-to=(to) d=(format!("M{start} {y1}C{bend} {y1} {bend} {y2} {end} {y2}")) {}
            }
            @for (index, node) in graph.nodes.iter().enumerate() {
                foreignObject data-node=(index) x=(span(index).0) y=(tops[index]) width=(span(index).1) height=(BOX) {
                    a.node.(node.tone.map_or("plain", class_of))
                        href=[node.label.as_deref().map(|label| format!("#{}", anchor(label)))]
                        title=(format!("{}\n{}", node.title, node.detail)) {
                        b { (node.title) }
                        small { (node.detail) }
                    }
                }
            }
        }
    }
}
