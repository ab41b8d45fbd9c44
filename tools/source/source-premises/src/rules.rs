//! The rules, for all languages. Each is a counter that a search runs along every path of a graph.

use crate::graph::{Event, Finding, Graph};
use crate::premise::Rule;
use std::collections::{BTreeMap, HashSet};

const MAX_STATES: usize = 500_000;
/// Deeper re-entry of a lock is not counted, which can only lose a pass.
const MAX_HELD: u8 = 8;

enum Fault {
    Violation(&'static str),
    Unsupported(&'static str),
}

impl Rule {
    fn opens(self, event: &Event) -> bool {
        match self {
            Self::GuardedEffect { when } | Self::Balanced { when: Some(when) } => *event == Event::Outcome(when),
            Self::Balanced { when: None } => *event == Event::Gate,
            Self::GuardedField => matches!(event, Event::Gate | Event::Outcome(true)),
        }
    }

    /// `held` counts the unused wins, the unreleased acquires, or the holds of the guard.
    fn step(self, held: u8, event: &Event, graph: &Graph) -> Result<u8, Fault> {
        use Fault::{Unsupported, Violation};
        match (self, event, held) {
            (Self::GuardedEffect { .. }, Event::Outcome(_), _) => Ok(self.opens(event).into()),
            (Self::GuardedEffect { .. }, Event::Effect, 0) => {
                Err(Violation("the effect runs here without a fresh outcome of the gate that allows it"))
            }
            (Self::Balanced { .. }, _, MAX_HELD) if self.opens(event) => {
                Err(Unsupported("acquires pile up here, beyond what the rule counts"))
            }
            (Self::Balanced { .. }, Event::Effect, 0) => Err(Violation("this release has no acquire left to match")),
            (Self::Balanced { .. }, Event::Exit, 1..) => Err(Violation("the function can end without a release")),
            (Self::GuardedField, Event::Touch, 0) => Err(Violation("the field is touched here without its guard")),
            (Self::GuardedField, Event::Effect, 0) => {
                Err(Unsupported("this unlocks a guard that the function may not have locked"))
            }
            (Self::GuardedField, Event::Exit, 0) if graph.starts_held => {
                Err(Unsupported("a function in `requires_guard` can end without its caller's guard"))
            }
            (_, Event::Effect, _) => Ok(held - 1),
            _ if self.opens(event) => Ok(MAX_HELD.min(held + 1)),
            _ => Ok(held),
        }
    }

    fn describe(self, event: &Event) -> Option<String> {
        let [gate, effect] = match self {
            Self::GuardedEffect { .. } => ["asks the gate", "runs the effect"],
            Self::Balanced { .. } => ["acquires", "releases"],
            Self::GuardedField => ["locks the guard", "unlocks the guard"],
        };
        Some(match event {
            Event::Note(note) => note.clone(),
            Event::Gate => gate.to_owned(),
            Event::Outcome(outcome) => format!("the gate gives {outcome}"),
            Event::Effect => effect.to_owned(),
            Event::Touch => "touches the field".to_owned(),
            Event::Join | Event::Set(..) | Event::Assume(..) | Event::Exit => return None,
        })
    }

    /// Nothing, if every path keeps the rule and one of them gives it something to say.
    pub fn check(self, graphs: &[Graph]) -> Result<(), Vec<Finding>> {
        let mut findings = Vec::new();
        for graph in graphs {
            match self.search(graph) {
                Ok(reached) => findings.extend(self.vacuity(graph, &reached)),
                Err(finding) if graph.is_bound || self == Self::GuardedField => findings.push(finding),
                Err(finding) => findings.push(Finding {
                    is_violation: false,
                    message: format!("another function uses the gate and is not balanced itself: {}", finding.message),
                    ..finding
                }),
            }
        }
        if findings.is_empty() { Ok(()) } else { Err(findings) }
    }

    fn vacuity(self, graph: &Graph, reached: &HashSet<usize>) -> Option<Finding> {
        let reaches = |wanted: &dyn Fn(&Event) -> bool| reached.iter().any(|node| wanted(&graph.nodes[*node].event));
        let message = match self {
            _ if !graph.is_bound => return None,
            Self::GuardedEffect { .. } if !reaches(&|event| *event == Event::Effect) => "no path reaches the effect",
            Self::Balanced { .. } if !reaches(&|event| self.opens(event)) => "no path acquires",
            _ => return None,
        };
        Some(Finding { is_violation: true, ..Finding::unsupported(graph.location(0), message) })
    }

    /// Returns the nodes that some path reaches, or the first fault in breadth-first order.
    fn search(self, graph: &Graph) -> Result<HashSet<usize>, Finding> {
        let start = State { node: 0, held: graph.starts_held.into(), flags: BTreeMap::new() };
        let (mut seen, mut reached) = (HashSet::from([start.clone()]), HashSet::new());
        let mut visits = vec![(start, None)];
        for current in 0.. {
            let Some((mut state, _)) = visits.get(current).cloned() else { break };
            let node = &graph.nodes[state.node];
            match node.event {
                Event::Assume(flag, value) if *state.flags.entry(flag).or_insert(value) != value => continue,
                Event::Set(flag, Some(value)) => drop(state.flags.insert(flag, value)),
                Event::Set(flag, None) => drop(state.flags.remove(&flag)),
                _ => {}
            }
            reached.insert(state.node);
            let stepped = match visits.len() {
                MAX_STATES.. => Err(Fault::Unsupported("the function has too many combinations of Boolean locals")),
                _ => self.step(state.held, &node.event, graph),
            };
            let held = stepped.map_err(|fault| self.finding(fault, graph, &visits, current))?;
            for &next in &node.next {
                let after = State { node: next, held, flags: state.flags.clone() };
                if seen.insert(after.clone()) {
                    visits.push((after, Some(current)));
                }
            }
        }
        Ok(reached)
    }

    fn finding(self, fault: Fault, graph: &Graph, visits: &[(State, Option<usize>)], last: usize) -> Finding {
        let nodes = std::iter::successors(Some(last), |visit| visits[*visit].1).map(|visit| visits[visit].0.node);
        let mut path: Vec<_> =
            nodes.filter_map(|node| Some((graph.location(node), self.describe(&graph.nodes[node].event)?))).collect();
        let location = path.first().map_or_else(|| graph.location(0), |step| step.0.clone());
        path.reverse();
        let (Fault::Violation(message) | Fault::Unsupported(message)) = fault;
        Finding { is_violation: matches!(fault, Fault::Violation(_)), location, message: message.to_owned(), path }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    node: usize,
    held: u8,
    /// The flags whose values are known.
    flags: BTreeMap<usize, bool>,
}
