//! The graph of all the steps that a check's traces hold.
//!
//! Traces of one model that meet in a state can be cut and joined there, so every path from `START` is a behaviour.

use super::library::Library;
use replay_protocol::step::Step;
use std::collections::{HashMap, VecDeque};

const MAX_BYTES_READ: u64 = 32 << 20;
/// The node before every initial state.
pub const START: usize = 0;

pub struct Edge {
    pub from: usize,
    pub to: usize,
    /// A digest of the action and its arguments.
    pub call: u64,
    pub step: Step,
    pub trace: usize,
}

#[derive(Default)]
pub struct Graph {
    pub edges: Vec<Edge>,
    /// Edges, by the node that they leave.
    pub leaving: Vec<Vec<usize>>,
    node_numbers: HashMap<(usize, u64), usize>,
    edge_numbers: HashMap<u64, usize>,
    bytes_read: u64,
    pub is_partial: bool,
}

impl Graph {
    /// Adds a trace, or as much of it as there is room for, and returns its edges.
    pub fn add(&mut self, library: &Library, trace: usize) -> Vec<usize> {
        let (mut path, mut from, read_before) = (Vec::new(), START, self.bytes_read);
        let Some(mut steps) = (read_before < MAX_BYTES_READ).then(|| library.open(trace).ok()).flatten() else {
            self.is_partial = true;
            return path;
        };
        while let Some(step) = steps.next() {
            self.bytes_read = read_before + steps.reader.bytes_read();
            let Some(step) = step.ok().filter(|_| self.bytes_read < MAX_BYTES_READ) else {
                self.is_partial = true;
                break;
            };
            let new_node = self.node_numbers.len() + 1;
            let to = *self.node_numbers.entry((library.input_of(trace), step.state_digest())).or_insert(new_node);
            self.leaving.resize(self.node_numbers.len() + 1, Vec::new());
            let edge =
                *self.edge_numbers.entry(step.transition_digest(from as u64, to as u64)).or_insert(self.edges.len());
            if edge == self.edges.len() {
                self.leaving[from].push(edge);
                self.edges.push(Edge { from, to, call: step.transition_digest(0, 0), step, trace });
            }
            path.push(edge);
            from = to;
        }
        path
    }

    /// A shortest path, if it has fewer than `than` edges.
    pub fn shortcut(&self, from: usize, to: usize, than: usize) -> Option<Vec<usize>> {
        let (mut entries, mut queue) = (HashMap::from([(from, None)]), VecDeque::from([(from, 0)]));
        while !entries.contains_key(&to) {
            let (node, length) = queue.pop_front().filter(|(_, length)| length + 1 < than)?;
            for &edge in &self.leaving[node] {
                entries.entry(self.edges[edge].to).or_insert_with(|| {
                    queue.push_back((self.edges[edge].to, length + 1));
                    Some(edge)
                });
            }
        }
        let mut path: Vec<_> = std::iter::successors(entries[&to], |&edge| entries[&self.edges[edge].from]).collect();
        path.reverse();
        Some(path)
    }
}
