//! Looks for a shorter trace on which the driver fails.
//!
//! Traces of one model that meet in a state can be cut and joined there, and are still behaviours. So the candidates are
//! the paths through the graph of all the steps that the traces hold.

use super::driver::Launcher;
use super::library::{Library, Selection};
use super::session::{Mismatch, Session};
use crate::step::Step;
use std::collections::{HashMap, VecDeque};
use std::time::Instant;

const MAX_BYTES_READ: u64 = 32 << 20;
const MAX_STEPS_REPLAYED: usize = 50_000;
/// The node before every initial state.
const START: usize = 0;

struct Edge {
    from: usize,
    to: usize,
    step: Step,
    trace: usize,
}

#[derive(Default)]
struct Graph {
    edges: Vec<Edge>,
    /// Edges, by the node that they leave.
    leaving: Vec<Vec<usize>>,
    node_numbers: HashMap<(usize, u64), usize>,
    edge_numbers: HashMap<u64, usize>,
    bytes_read: u64,
    is_partial: bool,
}

impl Graph {
    /// Adds a trace, or as much of it as there is room for, and returns its edges.
    fn add(&mut self, library: &Library, trace: usize) -> Vec<usize> {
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
                self.edges.push(Edge { from, to, step, trace });
            }
            path.push(edge);
            from = to;
        }
        path
    }

    /// A shortest path, if it has fewer than `than` edges.
    fn shortcut(&self, from: usize, to: usize, than: usize) -> Option<Vec<usize>> {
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

pub struct Shrunk {
    pub selection: Selection,
    /// Whether every shorter path was tried.
    pub is_minimal: bool,
}

struct Shrinker<'a> {
    graph: &'a Graph,
    launcher: &'a Launcher,
    session: Option<Session<'a>>,
    best: Vec<usize>,
    steps_left: usize,
    deadline: Instant,
    tried_all: bool,
}

/// None if the failing trace is too long to hold.
pub fn shrink(
    library: &Library,
    launcher: &Launcher,
    trace: usize,
    mismatch: &Mismatch,
    deadline: Instant,
) -> Option<Shrunk> {
    let mut graph = Graph::default();
    let best = graph.add(library, trace).get(..=mismatch.place as usize)?.to_vec();
    let others = (0..library.len()).filter(|other| *other != trace).take_while(|_| Instant::now() < deadline);
    let others: Vec<_> = others.map(|other| graph.add(library, other)).collect();
    let tried_all = !graph.is_partial && others.len() + 1 == library.len();
    let mut shrinker =
        Shrinker { graph: &graph, launcher, session: None, best, steps_left: MAX_STEPS_REPLAYED, deadline, tried_all };
    shrinker.cut_detours();
    for other in &others {
        let start = &other[..other.len().min(shrinker.best.len() - 1)];
        if shrinker.steps_left > MAX_STEPS_REPLAYED / 2 && !start.is_empty() && shrinker.fails(start) {
            shrinker.cut_detours();
        }
    }
    let mut length = 1;
    while length < shrinker.best.len() && shrinker.may_go_on() {
        shrinker.try_all_of_length(length);
        length += 1;
    }
    shrinker.session.take().into_iter().for_each(Session::abandon);
    let places = shrinker.best.iter().map(|&edge| (graph.edges[edge].trace, graph.edges[edge].step.index));
    Some(Shrunk { selection: Selection::of(places), is_minimal: shrinker.tried_all })
}

impl Shrinker<'_> {
    fn may_go_on(&mut self) -> bool {
        let has_means = self.steps_left > 0 && Instant::now() < self.deadline;
        self.tried_all &= has_means;
        has_means
    }

    /// Replays a path that is shorter than the best, and keeps it if the driver fails on it.
    fn fails(&mut self, path: &[usize]) -> bool {
        if !self.may_go_on() {
            return false;
        }
        self.steps_left = self.steps_left.saturating_sub(path.len());
        let Some(mut session) = self.session.take().or_else(|| Session::start(self.launcher, None).ok()) else {
            self.steps_left = 0;
            return self.may_go_on();
        };
        session.deadline = Some(self.deadline);
        match session.replay(path.iter().map(|&edge| Ok(&self.graph.edges[edge].step)), &String::new, |_| {}) {
            Ok(None) => self.session = Some(session),
            Ok(Some(mismatch)) => {
                session.abandon();
                self.best = path[..=mismatch.place as usize].to_vec();
                return true;
            }
            Err(_) => self.tried_all = false,
        }
        false
    }

    /// Replaces stretches of the best path, long ones first, with shorter ways between their ends.
    fn cut_detours(&mut self) {
        let mut width = self.best.len() - 1;
        while width > 0 {
            let mut start = 0;
            while start + width < self.best.len() && self.may_go_on() {
                let (before, rest) = self.best.split_at(start);
                let (stretch, after) = rest.split_at(width);
                let (from, to) = (self.graph.edges[stretch[0]].from, self.graph.edges[after[0]].from);
                let candidate =
                    self.graph.shortcut(from, to, width).map(|shortcut| [before, &shortcut, after].concat());
                if !candidate.is_some_and(|candidate| self.fails(&candidate)) {
                    start += width.div_ceil(4);
                }
            }
            width = (width * 2 / 3).min(self.best.len() - 1);
        }
    }

    fn try_all_of_length(&mut self, length: usize) {
        let graph = self.graph;
        let (mut path, mut choices) = (Vec::new(), vec![graph.leaving[START].iter()]);
        while let Some(choice) = choices.last_mut().map(Iterator::next) {
            path.truncate(choices.len() - 1);
            let Some(&edge) = choice else {
                choices.pop();
                continue;
            };
            path.push(edge);
            if path.len() < length {
                choices.push(graph.leaving[graph.edges[edge].to].iter());
            } else if self.fails(&path) {
                return;
            }
            if !self.may_go_on() {
                return;
            }
        }
    }
}
