//! Looks for a shorter trace on which the driver fails.

use super::driver::Launcher;
use super::library::{Library, Selection};
use super::session::{Mismatch, Session};
use super::step_graph::{Edge, Graph, START};
use std::ops::Range;
use std::time::Instant;

const MAX_STEPS_REPLAYED: usize = 50_000;
/// In the search among a path's own calls, most of which replay nothing.
const MAX_MOVES: usize = 1_000_000;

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

/// Uses the steps of the traces in `pool`. None if the failing trace is too long to hold.
pub fn shrink(
    library: &Library,
    launcher: &Launcher,
    trace: usize,
    pool: Range<usize>,
    mismatch: &Mismatch,
    deadline: Instant,
) -> Option<Shrunk> {
    let mut graph = Graph::default();
    let best = graph.add(library, trace).get(..=mismatch.place as usize)?.to_vec();
    let others = pool.clone().filter(|other| *other != trace).take_while(|_| Instant::now() < deadline);
    let others: Vec<_> = others.map(|other| graph.add(library, other)).collect();
    let tried_all = !graph.is_partial && others.len() + 1 == pool.len();
    let mut shrinker =
        Shrinker { graph: &graph, launcher, session: None, best, steps_left: MAX_STEPS_REPLAYED, deadline, tried_all };
    shrinker.cut_detours();
    for other in &others {
        let start = &other[..other.len().min(shrinker.best.len() - 1)];
        if shrinker.steps_left > MAX_STEPS_REPLAYED / 2 && !start.is_empty() && shrinker.fails(start) {
            shrinker.cut_detours();
        }
    }
    shrinker.try_the_same_calls();
    shrinker.try_all();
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

    /// Leaves out and reorders the best path's calls, though they then lead through other states.
    fn try_the_same_calls(&mut self) {
        let calls: Vec<_> = self.best.iter().map(|&edge| self.graph.edges[edge].call).collect();
        let mut moves_left = MAX_MOVES;
        for length in 2..calls.len() {
            let found = self.try_paths(length, |path, edges| {
                let call = edges[path[path.len() - 1]].call;
                let uses = path.iter().filter(|&&edge| edges[edge].call == call).count();
                moves_left = moves_left.saturating_sub(1);
                moves_left > 0
                    && uses <= calls.iter().filter(|each| **each == call).count()
                    && (path.len() < length || calls.last() == Some(&call))
            });
            if found {
                return;
            }
        }
    }

    fn try_all(&mut self) {
        (1..self.best.len()).any(|length| self.try_paths(length, |_, _| true));
    }

    /// Tries the paths of one length whose every start `is_wanted`, until one fails.
    fn try_paths(&mut self, length: usize, mut is_wanted: impl FnMut(&[usize], &[Edge]) -> bool) -> bool {
        let graph = self.graph;
        let (mut path, mut choices) = (Vec::new(), vec![graph.leaving[START].iter()]);
        while let Some(choice) = choices.last_mut().map(Iterator::next).filter(|_| self.may_go_on()) {
            path.truncate(choices.len() - 1);
            let Some(&edge) = choice else {
                choices.pop();
                continue;
            };
            path.push(edge);
            if !is_wanted(&path, &graph.edges) {
                continue;
            }
            if path.len() < length {
                choices.push(graph.leaving[graph.edges[edge].to].iter());
            } else if self.fails(&path) {
                return true;
            }
        }
        false
    }
}
