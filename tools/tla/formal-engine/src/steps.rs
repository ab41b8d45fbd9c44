//! Turns a formula about a step into code that makes each such step, in TLC's order.
//!
//! As in TLC, the first `x' = e` or `x' \in S` that is met gives `x'` its value, and any later one tests it.

use crate::tree::{Loop, Node, NodeId, Slot, Slots, Tree};
use crate::values::operators::Operator;
use crate::values::{Failure, Value};
use rustc_hash::FxHashMap;

/// A list of the conjuncts that are still to be met, by its place in `Steps::lists`.
type Rest = Option<usize>;

pub struct Steps<'t, 'a> {
    tree: &'t mut Tree<'a>,
    /// For `ENABLED`, which wants one step, and lets it leave variables out.
    wants_only_one: bool,
    lists: Vec<(NodeId, Rest)>,
    made: FxHashMap<(Rest, Slots), NodeId>,
}

/// Code that emits each way to give all of `slots` a value that satisfies `formula`.
pub fn each(tree: &mut Tree<'_>, formula: NodeId, slots: Slots) -> NodeId {
    Steps { tree, wants_only_one: false, lists: Vec::new(), made: FxHashMap::default() }.step(formula, None, &slots)
}

/// Whether there is some way.
pub fn any(tree: &mut Tree<'_>, formula: NodeId, slots: Slots) -> NodeId {
    Steps { tree, wants_only_one: true, lists: Vec::new(), made: FxHashMap::default() }.step(formula, None, &slots)
}

impl Steps<'_, '_> {
    fn reads_any(&self, node: NodeId, open: &Slots) -> bool {
        !open.is_empty() && self.tree.reads(node).iter().any(|slot| open.contains(slot))
    }

    fn checked(&mut self, node: NodeId, open: &Slots) -> NodeId {
        if !self.reads_any(node, open) {
            return node;
        }
        self.tree.origin = self.tree.facts(node).origin;
        self.tree.fail(Failure::Error("a variable that is read before it has a value"))
    }

    /// What follows one conjunct is made once, for all the branches of that conjunct.
    fn rest(&mut self, rest: Rest, open: &Slots) -> NodeId {
        if let Some(known) = self.made.get(&(rest, open.clone())) {
            return *known;
        }
        let code = match rest.map(|index| self.lists[index]) {
            Some((first, rest)) => self.step(first, rest, open),
            None if self.wants_only_one => self.tree.boolean(true),
            None if open.is_empty() => self.tree.add(Node::Emit),
            None => self.tree.fail(Failure::Error("a step that leaves a variable undefined")),
        };
        self.made.insert((rest, open.clone()), code);
        code
    }

    fn all(&mut self, conjuncts: &[NodeId], mut rest: Rest, open: &Slots) -> NodeId {
        for conjunct in conjuncts.iter().rev() {
            self.lists.push((*conjunct, rest));
            rest = Some(self.lists.len() - 1);
        }
        self.rest(rest, open)
    }

    /// `open` are the slots that have no value yet.
    fn step(&mut self, formula: NodeId, rest: Rest, open: &Slots) -> NodeId {
        let node = self.tree.node(formula).clone();
        if let Node::And(conjuncts) = &node {
            return self.all(conjuncts, rest, open);
        }
        let is_named = self.tree.facts(formula).has_names && !self.wants_only_one;
        if !is_named && !self.reads_any(formula, open) {
            return self.guard(formula, rest, open);
        }
        self.tree.origin = self.tree.facts(formula).origin;
        match node {
            Node::Or(branches) => {
                let branches = Vec::from_iter(branches.iter().map(|branch| self.step(*branch, rest, open)));
                self.tree.or(&branches)
            }
            Node::If([condition, then, otherwise]) => {
                let condition = self.checked(condition, open);
                let (then, otherwise) = (self.step(then, rest, open), self.step(otherwise, rest, open));
                self.tree.choice(condition, then, otherwise)
            }
            Node::Loop(Loop::Exists, _, [head, body]) | Node::Bind(_, [head, body]) => {
                let parts = [self.checked(head, open), self.step(body, rest, open)];
                self.tree.add(node.with_parts(&parts))
            }
            Node::Loop(Loop::Forall, slot, [set, body]) => {
                let Some(set) = self.tree.value_of(set).filter(|set| set.tag() == crate::values::word::SET) else {
                    return self.tree.fail(Failure::Unsupported("an action for all elements of a set that varies"));
                };
                let conjuncts = Vec::from_iter(self.tree.values.elements(set).iter().map(|element| {
                    let element = self.tree.constant(*element);
                    self.tree.add(Node::Bind(slot, [element, body]))
                }));
                self.all(&conjuncts, rest, open)
            }
            Node::Named(bit, body) => {
                let body = self.step(body, rest, open);
                if self.wants_only_one { body } else { self.tree.add(Node::Mark(bit, body)) }
            }
            Node::Operate(operator @ (Operator::Equal | Operator::Member), parts) => match *self.tree.node(parts[0]) {
                Node::Read(slot) if open.contains(&slot) => self.assign(operator, slot, parts[1], rest, open),
                _ => self.checked(formula, open),
            },
            _ => self.checked(formula, open),
        }
    }

    fn assign(&mut self, operator: Operator, slot: Slot, source: NodeId, rest: Rest, open: &Slots) -> NodeId {
        let source = self.checked(source, open);
        let then = self.rest(rest, &open.iter().copied().filter(|other| *other != slot).collect());
        let node = match self.tree.node(then) {
            _ if operator == Operator::Member => Node::Loop(Loop::Exists, slot, [source, then]),
            // The values of one `Assign` may not read its slots.
            Node::Assign(slots, parts)
                if !parts[..slots.len()].iter().any(|part| self.tree.reads(*part).contains(&slot)) =>
            {
                Node::Assign([&[slot], &slots[..]].concat().into(), [&[source], &parts[..]].concat().into())
            }
            _ => Node::Assign([slot].into(), [source, then].into()),
        };
        self.tree.add(node)
    }

    fn guard(&mut self, guard: NodeId, rest: Rest, open: &Slots) -> NodeId {
        let then = self.rest(rest, open);
        // Until every variable has a value, TLC tries each disjunct, and so meets the errors of all.
        match (!open.is_empty() && !self.wants_only_one).then(|| self.ways(guard)).flatten() {
            Some(ways) => self.tree.add(Node::Repeat([ways, then])),
            None => self.tree.guarded(guard, then),
        }
    }

    /// In how many ways TLC would find that a guard holds. None if that is never more than one.
    fn ways(&mut self, guard: NodeId) -> Option<NodeId> {
        let node = self.tree.node(guard).clone();
        Some(match node {
            Node::Or(branches) => {
                let counts = Vec::from_iter(branches.iter().map(|branch| self.count(*branch)));
                counts.into_iter().reduce(|sum, count| self.tree.operate(Operator::Add, &[sum, count]))?
            }
            Node::And(conjuncts) => {
                let ways = Vec::from_iter(conjuncts.iter().map(|conjunct| self.ways(*conjunct)));
                ways.iter().flatten().next()?;
                let (zero, one) = (self.tree.small(0), self.tree.small(1));
                conjuncts.iter().zip(ways).rev().fold(one, |later, (conjunct, ways)| match ways {
                    None => self.tree.choice(*conjunct, later, zero),
                    Some(ways) if later == one => ways,
                    Some(ways) => self.tree.with(ways, |tree, ways| {
                        let is_zero = tree.operate(Operator::Equal, &[ways, zero]);
                        let product = tree.operate(Operator::Multiply, &[ways, later]);
                        tree.choice(is_zero, zero, product)
                    }),
                })
            }
            Node::If([condition, then, otherwise]) => {
                let ways = [self.ways(then), self.ways(otherwise)];
                ways.iter().flatten().next()?;
                let [then, otherwise] = [(ways[0], then), (ways[1], otherwise)]
                    .map(|(ways, branch)| ways.unwrap_or_else(|| self.indicator(branch)));
                self.tree.choice(condition, then, otherwise)
            }
            Node::Loop(Loop::Exists, slot, [set, body]) => {
                let count = self.count(body);
                self.tree.add(Node::Loop(Loop::Sum, slot, [set, count]))
            }
            Node::Loop(Loop::Forall, slot, [set, body]) => {
                let ways = self.ways(body)?;
                self.tree.add(Node::Loop(Loop::Product, slot, [set, ways]))
            }
            Node::Bind(slot, [value, body]) => {
                let ways = self.ways(body)?;
                self.tree.add(Node::Bind(slot, [value, ways]))
            }
            _ => return None,
        })
    }

    fn count(&mut self, guard: NodeId) -> NodeId {
        self.ways(guard).unwrap_or_else(|| self.indicator(guard))
    }

    fn indicator(&mut self, guard: NodeId) -> NodeId {
        let [one, zero] = [1, 0].map(|number| self.tree.constant(Value::small(number)));
        self.tree.choice(guard, one, zero)
    }
}
