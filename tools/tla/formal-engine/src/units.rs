//! Cuts the tree into units, each of which is evaluated, remembered or compiled as a whole.
//!
//! A costly expression that reads less than its surroundings is remembered by what it reads. That one rule folds
//! constants, hoists what a loop does not change, evaluates a `LET` once, and skips what a step did not write.

use crate::tree::{Node, NodeId, Slot, Tree};
use rustc_hash::FxHashMap;

pub type UnitId = u32;

/// Costs are in rough nanoseconds.
const LOOP_TURNS: u32 = 6;
pub const MAX_KEYS: usize = 24;
/// A shared node with more nodes than this is not written out at each use.
const MAX_REPEATED_SIZE: u32 = 10;
/// The compiler's time grows faster than a function's size.
const MAX_SIZE: u32 = 300;

pub struct Unit {
    pub body: NodeId,
    /// What its value is remembered by, if it is.
    pub keys: Option<Box<[Slot]>>,
    pub cost: u32,
}

pub fn cost_of_lookup(keys: usize) -> u32 {
    6 + keys as u32
}

#[derive(Clone, Copy)]
struct Placed {
    node: NodeId,
    cost: u32,
    size: u32,
}

#[derive(Default)]
pub struct Planner {
    pub units: Vec<Unit>,
    uses: FxHashMap<NodeId, u32>,
    inline: FxHashMap<NodeId, Placed>,
    apart: FxHashMap<(NodeId, bool), UnitId>,
}

impl Planner {
    /// Must be called for every root before any is planned.
    pub fn count_uses(&mut self, tree: &Tree<'_>, id: NodeId) {
        let uses = self.uses.entry(id).or_default();
        *uses += 1;
        if *uses == 1 {
            tree.node(id).parts().iter().for_each(|part| self.count_uses(tree, *part));
        }
    }

    pub fn root(&mut self, tree: &mut Tree<'_>, id: NodeId) -> UnitId {
        let keys = self.keys_worth_having(tree, id);
        self.unit(tree, id, keys)
    }

    fn keys_worth_having(&mut self, tree: &mut Tree<'_>, id: NodeId) -> Option<Vec<Slot>> {
        let (cost, keys) = (self.inline(tree, id).cost, tree.reads(id));
        let is_worth_it = keys.len() <= MAX_KEYS && cost >= 2 * cost_of_lookup(keys.len());
        (is_worth_it && !tree.facts(id).has_effects).then_some(keys)
    }

    fn unit(&mut self, tree: &mut Tree<'_>, id: NodeId, keys: Option<Vec<Slot>>) -> UnitId {
        let Placed { node: body, cost, .. } = self.inline(tree, id);
        *self.apart.entry((id, keys.is_some())).or_insert_with(|| {
            self.units.push(Unit { body, keys: keys.map(Into::into), cost });
            self.units.len() as UnitId - 1
        })
    }

    fn inline(&mut self, tree: &mut Tree<'_>, id: NodeId) -> Placed {
        if let Some(placed) = self.inline.get(&id) {
            return *placed;
        }
        let node = tree.node(id).clone();
        let around = if tree.facts(id).has_effects { usize::MAX } else { tree.reads(id).len() };
        let (mut parts, mut cost, mut size) = (Vec::new(), own_cost(&node), 1);
        for (index, part) in node.parts().iter().enumerate() {
            let is_body = index + 1 == node.parts().len();
            let around = around.saturating_add(usize::from(is_body && matches!(node, Node::Loop(..) | Node::Bind(..))));
            let placed = self.part(tree, *part, around, size);
            let turns = if is_body && matches!(node, Node::Loop(..)) { LOOP_TURNS } else { 1 };
            cost = cost.saturating_add(placed.cost.saturating_mul(turns));
            size += placed.size;
            parts.push(placed.node);
        }
        tree.origin = tree.facts(id).origin;
        let placed = Placed { node: tree.add(node.with_parts(&parts)), cost, size };
        self.inline.insert(id, placed);
        placed
    }

    /// `around` is how many slots the surroundings read, and `before` how large they are so far.
    fn part(&mut self, tree: &mut Tree<'_>, id: NodeId, around: usize, before: u32) -> Placed {
        let (inline, is_shared) = (self.inline(tree, id), self.uses.get(&id).is_some_and(|uses| *uses > 1));
        let keys = self.keys_worth_having(tree, id).filter(|keys| is_shared || keys.len() < around);
        let is_large = inline.size > MAX_REPEATED_SIZE && (is_shared || before + inline.size > MAX_SIZE);
        let cost = match &keys {
            Some(keys) => cost_of_lookup(keys.len()) + inline.cost / 8,
            None if is_large => inline.cost,
            None => return inline,
        };
        let unit = self.unit(tree, id, keys);
        Placed { node: tree.add(Node::Unit(unit)), cost, size: 1 }
    }
}

fn own_cost(node: &Node) -> u32 {
    match node {
        Node::Constant(_) | Node::Read(_) | Node::Fail(..) | Node::And(_) | Node::Or(_) | Node::Bind(..) => 0,
        Node::Operate(operator, _) if operator.is_remembered() => 6,
        Node::Build(_, parts) => 16 + 2 * parts.len() as u32,
        Node::Loop(..) => 16,
        Node::Call(..) => 16,
        _ => 2,
    }
}
