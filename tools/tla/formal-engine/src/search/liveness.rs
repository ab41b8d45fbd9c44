//! Looks for a behaviour that TLC's tableau accepts: a reachable cycle, in the product of the graph and the tableau,
//! that is fair and keeps every promise.

use super::graph::{Graph, Label};
use crate::model::{BadCycle, Tableau};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A state's number times the number of particles, plus a particle's.
type Node = u32;
const NONE: u32 = u32::MAX;

/// What the search needs for each node of the product.
pub const BYTES_PER_NODE: usize = 24;

struct Product<'g> {
    graph: &'g Graph,
    tableau: &'g Tableau,
    width: u32,
    /// By label and particle.
    is_consistent: Vec<bool>,
}

/// The states of some violating behaviour, in no order.
pub fn violation(graph: &Graph, tableau: &Tableau) -> Option<Vec<u32>> {
    let width = tableau.particles.len() as u32;
    let mut is_consistent = vec![false; graph.labels.len() * width as usize];
    let mut is_known = vec![false; graph.labels.len()];
    for label in graph.state_labels.iter().filter(|label| !std::mem::replace(&mut is_known[**label as usize], true)) {
        for (index, particle) in tableau.particles.iter().enumerate() {
            is_consistent[*label as usize * width as usize + index] =
                particle.requires.iter().all(|check| graph.has(*label, *check));
        }
    }
    let product = Product { graph, tableau, width, is_consistent };
    let (order, parents) = product.reachable();
    let mut nodes = tableau.cycles.iter().find_map(|cycle| Cycles::new(&product, cycle).first(&order))?;
    let mut node = nodes[0];
    while parents[node as usize] != node {
        node = parents[node as usize];
        nodes.push(node);
    }
    let mut states = Vec::from_iter(nodes.into_iter().map(|node| node / width));
    states.sort_unstable();
    states.dedup();
    Some(states)
}

impl Product<'_> {
    fn node(&self, state: u32, particle: usize) -> Option<Node> {
        let label = *self.graph.state_labels.get(state as usize)?;
        self.is_consistent[label as usize * self.width as usize + particle]
            .then(|| state * self.width + particle as u32)
    }

    fn successors(&self, node: Node) -> impl Iterator<Item = (Node, Label)> {
        let particles = &self.tableau.particles[(node % self.width) as usize].successors;
        self.graph.edges(node / self.width).iter().flat_map(move |(state, label)| {
            particles.iter().filter_map(move |particle| Some((self.node(*state, *particle)?, *label)))
        })
    }

    fn len(&self) -> usize {
        self.graph.explored() as usize * self.width as usize
    }

    /// In breadth-first order, and by node the one before it. An initial node has itself.
    fn reachable(&self) -> (Vec<Node>, Vec<Node>) {
        let particles = self.tableau.particles.iter().enumerate().filter(|(_, particle)| particle.is_initial);
        let starts = (0..self.graph.initial_states)
            .flat_map(|state| particles.clone().filter_map(move |(particle, _)| self.node(state, particle)));
        let (mut order, mut parents, mut next) = (Vec::from_iter(starts), vec![NONE; self.len()], 0);
        order.iter().for_each(|node| parents[*node as usize] = *node);
        while let Some(node) = order.get(next).copied() {
            for (successor, _) in self.successors(node) {
                if parents[successor as usize] == NONE {
                    parents[successor as usize] = node;
                    order.push(successor);
                }
            }
            next += 1;
        }
        (order, parents)
    }
}

struct Cycles<'p> {
    product: &'p Product<'p>,
    wanted: &'p BadCycle,
    /// By label. Those of states are never asked for.
    is_allowed: Vec<bool>,
    /// By node, once it is known.
    components: Vec<u32>,
}

impl<'p> Cycles<'p> {
    fn new(product: &'p Product<'p>, wanted: &'p BadCycle) -> Self {
        let has = |words: &[u32], check: usize| words.get(check / 32).is_some_and(|word| word >> (check % 32) & 1 == 1);
        let is_allowed = product.graph.labels.iter().map(|words| wanted.always.iter().all(|check| has(words, *check)));
        Self { product, wanted, is_allowed: is_allowed.collect(), components: vec![NONE; product.len()] }
    }

    fn within(&self, node: Node) -> impl Iterator<Item = (Node, Label)> {
        self.product.successors(node).filter(move |(successor, label)| {
            self.is_allowed[*label as usize] && self.components[*successor as usize] == self.components[node as usize]
        })
    }

    /// The nodes of a bad cycle, starting with the nearest to an initial state.
    fn first(&mut self, order: &[Node]) -> Option<Vec<Node>> {
        let bad = self.bad_components(order);
        let (start, steps) = order.iter().find_map(|node| Some((*node, bad.get(&self.components[*node as usize])?)))?;
        let mut nodes = vec![start];
        for (from, to) in steps {
            nodes.extend(self.way(start, *from).into_iter().chain(self.way(*to, start)));
        }
        Some(nodes)
    }

    /// Tarjan's algorithm, with its own stack.
    fn bad_components(&mut self, order: &[Node]) -> FxHashMap<u32, Vec<(Node, Node)>> {
        let (product, mut bad) = (self.product, FxHashMap::default());
        let (mut indices, mut open, mut count) = (vec![NONE; product.len()], Vec::new(), 0);
        // Each node on the way has its lowest link, and where its untried successors start in `untried`.
        let (mut way, mut untried) = (Vec::<(Node, u32, usize)>::new(), Vec::from_iter(order.iter().rev().copied()));
        while !untried.is_empty() || !way.is_empty() {
            if let Some((node, lowest, _)) = way.pop_if(|(.., start)| *start == untried.len()) {
                way.last_mut().into_iter().for_each(|(_, outer, _)| *outer = lowest.min(*outer));
                if lowest == indices[node as usize] {
                    let members = &open[open.iter().rposition(|each| *each == node).unwrap_or(0)..];
                    members.iter().for_each(|member: &Node| self.components[*member as usize] = lowest);
                    bad.extend(self.needed_steps(members).map(|steps| (lowest, steps)));
                    open.truncate(open.len() - members.len());
                }
            } else if let Some(node) = untried.pop() {
                if indices[node as usize] == NONE {
                    indices[node as usize] = count;
                    way.push((node, count, untried.len()));
                    open.push(node);
                    count += 1;
                    let allowed = product.successors(node).filter(|(_, label)| self.is_allowed[*label as usize]);
                    untried.extend(allowed.map(|(successor, _)| successor));
                } else if let Some((_, lowest, _)) = way.last_mut().filter(|_| self.components[node as usize] == NONE) {
                    *lowest = indices[node as usize].min(*lowest);
                }
            }
        }
        bad
    }

    /// Steps of the component that together show all that a bad cycle must. None if there are no such.
    fn needed_steps(&self, members: &[Node]) -> Option<Vec<(Node, Node)>> {
        let Product { graph, tableau, width, .. } = self.product;
        let steps = || members.iter().flat_map(|node| self.within(*node).map(|(next, label)| (*node, next, label)));
        let step_with = |holds: &dyn Fn(Node, Label) -> bool| {
            steps().find(|(node, _, label)| holds(*node, *label)).map(|(node, next, _)| (node, next))
        };
        let mut needed = vec![step_with(&|_, _| true)?];
        for check in &self.wanted.states {
            needed.push(step_with(&|node, _| graph.has(graph.state_labels[(node / width) as usize], *check))?);
        }
        for check in &self.wanted.steps {
            needed.push(step_with(&|_, label| graph.has(label, *check))?);
        }
        for promise in 0..tableau.particles[0].fulfils.len() {
            needed.push(step_with(&|node, _| tableau.particles[(node % width) as usize].fulfils[promise])?);
        }
        Some(needed)
    }

    /// The nodes of a shortest way between two nodes of one component.
    fn way(&self, from: Node, to: Node) -> Vec<Node> {
        let (mut parents, mut pending) = (FxHashMap::from_iter([(from, from)]), VecDeque::from([from]));
        while let Some(node) = pending.pop_front().filter(|_| !parents.contains_key(&to)) {
            for (successor, _) in self.within(node) {
                parents.entry(successor).or_insert_with(|| {
                    pending.push_back(successor);
                    node
                });
            }
        }
        std::iter::successors(Some(to), |node| parents.get(node).copied().filter(|_| *node != from)).collect()
    }
}
