//! Which events must come before which.

use crate::header::Spot;
use serde::Deserialize;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

/// Reached by thousands of events that all overlap.
const MAX_EDGES: usize = 50_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    #[default]
    File,
    Timestamp,
    Causal,
    Interval,
}

pub const NONE: u32 = u32::MAX;

/// Where an event came from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub spot: Spot,
    pub(crate) actor: u32,
    pub(crate) source: u32,
    pub(crate) shape: u32,
}

/// An event, and what is wrong with it.
type Fault = (u32, String);

/// What the events have said of their order. They are numbered here as they were read.
#[derive(Default)]
pub struct Precedence {
    /// Whether `edges` is all there is.
    pub is_explicit: bool,
    /// From an event to one that follows it.
    pub edges: Vec<(u32, u32)>,
    /// The start and the end of each event.
    pub times: Vec<(i128, i128)>,
    pub ids: HashMap<String, u32>,
    pub named_predecessors: Vec<(String, u32)>,
    /// For each event, a part of `ticks`.
    pub clocks: Vec<Range<usize>>,
    /// An actor, and its count.
    pub ticks: Vec<(u32, u64)>,
}

/// Events are numbered here by their places in `order`.
pub struct Graph {
    /// Each event comes after its predecessors, and otherwise in the order that is likeliest to fit.
    pub order: Vec<u32>,
    pub first_slots: Vec<u32>,
    pub successors: Vec<u32>,
    pub is_total: bool,
}

/// Events of one actor are in sequence. So are those of one file that name none.
fn thread_of(origin: &Origin) -> (u32, u32) {
    if origin.actor == NONE { (NONE, origin.spot.log) } else { (origin.actor, 0) }
}

impl Precedence {
    pub fn graph(mut self, order: Order, origins: &[Origin]) -> Result<Graph, Fault> {
        let mut preferred: Vec<u32> = (0..origins.len() as u32).collect();
        match order {
            _ if self.is_explicit => {}
            Order::File => {
                self.chain(&preferred, |event| (origins[event as usize].spot.log, 0));
                preferred.sort_by_key(|event| origins[*event as usize].spot.place.line);
            }
            Order::Timestamp | Order::Interval => {
                self.link_times(order, origins)?;
                preferred.sort_by_key(|event| self.times[*event as usize].1);
            }
            Order::Causal if self.clocks.is_empty() => {
                self.chain(&preferred, |event| thread_of(&origins[event as usize]))
            }
            Order::Causal => {
                self.link_clocks(origins)?;
                let sum = |event: &u32| self.clock(*event).iter().map(|(_, count)| u128::from(*count)).sum::<u128>();
                preferred.sort_by_cached_key(sum);
            }
        }
        for (id, event) in &self.named_predecessors {
            let unknown = || {
                (*event, format!("no event has the id `{id}` in this trace, but this one names it as its predecessor"))
            };
            self.edges.push((*self.ids.get(id).ok_or_else(unknown)?, *event));
        }
        sorted(&preferred, self.edges)
    }

    fn chain(&mut self, events: &[u32], key: impl Fn(u32) -> (u32, u32)) {
        let mut last = HashMap::new();
        self.edges.extend(events.iter().filter_map(|event| Some((last.insert(key(*event), *event)?, *event))));
    }

    fn clock(&self, event: u32) -> &[(u32, u64)] {
        &self.ticks[self.clocks[event as usize].clone()]
    }

    fn count(&self, event: u32, actor: u32) -> u64 {
        self.clock(event).iter().find(|(other, _)| *other == actor).map_or(0, |(_, count)| *count)
    }

    fn link_clocks(&mut self, origins: &[Origin]) -> Result<(), Fault> {
        let mut by_actor: HashMap<u32, Vec<(u64, u32)>> = HashMap::new();
        for (event, origin) in (0..).zip(origins) {
            let own = self.count(event, origin.actor);
            if own == 0 && !self.clock(event).iter().any(|(actor, _)| *actor == origin.actor) {
                return Err((event, "this event's clock has no entry for its own actor".to_owned()));
            }
            by_actor.entry(origin.actor).or_default().push((own, event));
        }
        by_actor.values_mut().for_each(|events| events.sort_unstable());
        let mut edges = Vec::new();
        for (actor, events) in &by_actor {
            let mut previous = None;
            for (_, event) in events {
                edges.extend(previous.map(|previous| (previous, *event)));
                for (other, count) in self.clock(*event) {
                    let is_news =
                        other != actor && *count > previous.map_or(0, |previous| self.count(previous, *other));
                    let Some(others) = by_actor.get(other).filter(|_| is_news) else { continue };
                    // Not every tick need be logged.
                    let seen = &others[..others.partition_point(|(own, _)| own <= count)];
                    edges.extend(seen.last().map(|(_, cause)| (*cause, *event)));
                }
                previous = Some(*event);
            }
        }
        edges.sort_unstable();
        self.edges = edges;
        Ok(())
    }

    /// An event follows those that ended before it started. Only the latest of them need an edge.
    fn link_times(&mut self, order: Order, origins: &[Origin]) -> Result<(), Fault> {
        let time = |event: u32| self.times[event as usize];
        let mut by_start: Vec<u32> = (0..origins.len() as u32).collect();
        by_start.sort_by_key(|event| time(*event));
        let mut by_end = by_start.clone();
        by_end.sort_by_key(|event| time(*event).1);
        let mut ending = by_end.into_iter().peekable();
        let (mut latest, mut open_in_thread) = (Vec::new(), HashMap::<_, Vec<u32>>::new());
        let (mut edges_into, mut is_followed) = (vec![0..0; origins.len()], vec![false; origins.len()]);
        for event in by_start {
            let start = time(event).0;
            let known = latest.len();
            while let Some(ended) = ending.next_if(|ended| time(*ended).1 < start) {
                let edges: &[(u32, u32)] = &self.edges[edges_into[ended as usize].clone()];
                edges.iter().for_each(|(earlier, _)| is_followed[*earlier as usize] = true);
                latest.push(ended);
            }
            if latest.len() > known {
                latest.retain(|ended| !is_followed[*ended as usize]);
            }
            let origin = &origins[event as usize];
            let (first, mut is_after_latest) = (self.edges.len(), false);
            if order == Order::Timestamp || origin.actor != NONE {
                // Within a thread, an event also follows those that end just as it starts.
                let open = open_in_thread.entry(thread_of(origin)).or_default();
                open.retain(|other| time(*other).1 >= start);
                for touching in open.iter().filter(|other| time(**other).1 == start) {
                    self.edges.push((*touching, event));
                    is_after_latest |= time(*touching).0 == start;
                }
                open.retain(|other| time(*other).1 > start || time(event).1 > start);
                open.push(event);
            }
            if !is_after_latest {
                self.edges.extend(latest.iter().map(|ended| (*ended, event)));
            }
            edges_into[event as usize] = first..self.edges.len();
            if self.edges.len() > MAX_EDGES {
                return Err((event, format!("so many events overlap that their order takes over {MAX_EDGES} pairs")));
            }
        }
        Ok(())
    }
}

/// Lists the successors of each event in one array. Returns where each event's begin, and that array.
fn by_origin(count: usize, edges: &[(u32, u32)]) -> (Vec<u32>, Vec<u32>) {
    let mut first_slots = vec![0u32; count + 1];
    edges.iter().for_each(|(from, _)| first_slots[*from as usize + 1] += 1);
    (0..count).for_each(|event| first_slots[event + 1] += first_slots[event]);
    let (mut free, mut successors) = (first_slots.clone(), vec![0; edges.len()]);
    for (from, to) in edges {
        successors[free[*from as usize] as usize] = *to;
        free[*from as usize] += 1;
    }
    (first_slots, successors)
}

fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut places = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(place, event)| places[*event as usize] = place);
    places
}

fn sorted(preferred: &[u32], mut edges: Vec<(u32, u32)>) -> Result<Graph, Fault> {
    let (count, rank) = (preferred.len(), inverse(preferred));
    let (first_slots, successors) = by_origin(count, &edges);
    let mut missing = vec![0u32; count];
    successors.iter().for_each(|event| missing[*event as usize] += 1);
    let mut ready: BinaryHeap<_> =
        (0..count).filter(|event| missing[*event] == 0).map(|event| Reverse(rank[event])).collect();
    let (mut order, mut is_total) = (Vec::with_capacity(count), true);
    while let Some(Reverse(next)) = ready.pop() {
        let event = preferred[next as usize] as usize;
        is_total &= ready.is_empty();
        order.push(event as u32);
        for successor in &successors[first_slots[event] as usize..first_slots[event + 1] as usize] {
            missing[*successor as usize] -= 1;
            ready.extend((missing[*successor as usize] == 0).then_some(Reverse(rank[*successor as usize])));
        }
    }
    if order.len() < count {
        return Err((
            on_a_cycle(&edges, &missing),
            "this event would have to come before itself: its predecessors form a cycle".into(),
        ));
    }
    let places = inverse(&order);
    edges.iter_mut().for_each(|edge| *edge = (places[edge.0 as usize], places[edge.1 as usize]));
    let (first_slots, successors) = by_origin(count, &edges);
    Ok(Graph { order, first_slots, successors, is_total })
}

/// Each event that is still waiting has a predecessor that is too, so going back must end on a cycle.
fn on_a_cycle(edges: &[(u32, u32)], missing: &[u32]) -> u32 {
    let waiting = edges.iter().filter(|(from, _)| missing[*from as usize] > 0);
    let mut predecessor: HashMap<_, _> = waiting.clone().map(|(from, to)| (*to, *from)).collect();
    let mut event = waiting.map(|(from, _)| *from).min().unwrap_or(0);
    while let Some(earlier) = predecessor.remove(&event) {
        event = earlier;
    }
    event
}
