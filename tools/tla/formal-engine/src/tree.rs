//! The resolved model. It has no names, definitions or primes: a variable is a slot, and its next value is another.
//!
//! Equal nodes are one node, so an argument or a `LET` is shared by all its uses.

use crate::model::TermId;
use crate::values::operators::Operator;
use crate::values::{Failure, Value, Values};
use rustc_hash::FxHashMap;
use std::rc::Rc;

pub type NodeId = u32;
pub type Slot = u32;
/// In ascending order.
pub type Slots = Rc<[Slot]>;

/// A constant range is built in advance only up to this size.
const MAX_FOLDED_RANGE: i64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Loop {
    Exists,
    Forall,
    Choose,
    Filter,
    Image,
    Function,
    Sum,
    /// It stops at the first zero.
    Product,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Set,
    /// With this domain, as a tuple or a record is.
    Function(Value),
    /// A set of such functions.
    Product(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Constant(Value),
    Read(Slot),
    Fail(Failure, TermId),
    Operate(Operator, Box<[NodeId]>),
    Build(Shape, Box<[NodeId]>),
    And(Box<[NodeId]>),
    Or(Box<[NodeId]>),
    If([NodeId; 3]),
    /// A value and a body. This and a loop give the slot its old value back, so any node can run within itself.
    Bind(Slot, [NodeId; 2]),
    /// A set and a body.
    Loop(Loop, Slot, [NodeId; 2]),
    /// Of a recursive definition.
    Call(u32, Box<[NodeId]>),
    /// The body of a definition in `must_fire`. `steps` makes it a `Mark` where a step goes through it.
    Named(u32, NodeId),
    /// A value for each slot, then a body.
    Assign(Box<[Slot]>, Box<[NodeId]>),
    /// In how many ways a guard holds, and what follows it.
    Repeat([NodeId; 2]),
    Mark(u32, NodeId),
    /// Records the next state, and is false, so that the other ways are tried too.
    Emit,
    /// Runs one of the program's units.
    Unit(u32),
}

impl Node {
    pub fn parts(&self) -> &[NodeId] {
        match self {
            Self::Operate(_, parts) | Self::Build(_, parts) | Self::And(parts) | Self::Or(parts) => parts,
            Self::Call(_, parts) | Self::Assign(_, parts) => parts,
            Self::If(parts) => parts,
            Self::Bind(_, parts) | Self::Loop(_, _, parts) | Self::Repeat(parts) => parts,
            Self::Named(_, part) | Self::Mark(_, part) => std::slice::from_ref(part),
            Self::Constant(_) | Self::Read(_) | Self::Fail(..) | Self::Emit | Self::Unit(_) => &[],
        }
    }

    pub fn with_parts(&self, parts: &[NodeId]) -> Self {
        match self {
            Self::Operate(operator, _) => Self::Operate(*operator, parts.into()),
            Self::Build(shape, _) => Self::Build(*shape, parts.into()),
            Self::And(_) => Self::And(parts.into()),
            Self::Or(_) => Self::Or(parts.into()),
            Self::Call(function, _) => Self::Call(*function, parts.into()),
            Self::Assign(slots, _) => Self::Assign(slots.clone(), parts.into()),
            Self::If(_) => Self::If([parts[0], parts[1], parts[2]]),
            Self::Bind(slot, _) => Self::Bind(*slot, [parts[0], parts[1]]),
            Self::Loop(kind, slot, _) => Self::Loop(*kind, *slot, [parts[0], parts[1]]),
            Self::Repeat(_) => Self::Repeat([parts[0], parts[1]]),
            Self::Named(bit, _) => Self::Named(*bit, parts[0]),
            Self::Mark(bit, _) => Self::Mark(*bit, parts[0]),
            leaf => leaf.clone(),
        }
    }

    /// The slots that it sets for its last part.
    pub fn binds(&self) -> &[Slot] {
        match self {
            Self::Bind(slot, _) | Self::Loop(_, slot, _) => std::slice::from_ref(slot),
            Self::Assign(slots, _) => slots,
            _ => &[],
        }
    }
}

#[derive(Clone)]
pub struct Facts {
    /// With the `stand_in` of each function that it calls.
    reads: Slots,
    /// Whether it is a set that is better described than built, such as `SUBSET S`.
    pub is_symbolic: bool,
    pub has_effects: bool,
    /// Whether a step that satisfies it may go through a `Named`.
    pub has_names: bool,
    pub origin: TermId,
}

pub struct Function {
    pub parameters: Vec<Slot>,
    pub body: Option<NodeId>,
    /// Or else it gives the values of a recursive function.
    pub is_operator: bool,
    /// A slot that is never written. It stands for what the body reads, which is not known until the body is whole.
    stand_in: Slot,
}

pub struct Tree<'a> {
    pub values: Box<Values<'a>>,
    pub nodes: Vec<Node>,
    pub facts: Vec<Facts>,
    pub functions: Vec<Function>,
    /// The current state's come first, then the next state's.
    pub slots: u32,
    /// The term that new nodes come from.
    pub origin: TermId,
    known: FxHashMap<Node, NodeId>,
    by_stand_in: FxHashMap<Slot, u32>,
}

impl<'a> Tree<'a> {
    pub fn new(values: Values<'a>, variables: usize) -> Self {
        Self {
            values: Box::new(values),
            nodes: Vec::new(),
            facts: Vec::new(),
            functions: Vec::new(),
            slots: 2 * variables as u32,
            origin: 0,
            known: FxHashMap::default(),
            by_stand_in: FxHashMap::default(),
        }
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        &self.facts[id as usize]
    }

    pub fn value_of(&self, id: NodeId) -> Option<Value> {
        if let Node::Constant(value) = self.node(id) { Some(*value) } else { None }
    }

    pub fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    pub fn new_function(&mut self, arity: usize, is_operator: bool) -> u32 {
        let (parameters, stand_in) = ((0..arity).map(|_| self.new_slot()).collect(), self.new_slot());
        self.by_stand_in.insert(stand_in, self.functions.len() as u32);
        self.functions.push(Function { parameters, body: None, is_operator, stand_in });
        self.functions.len() as u32 - 1
    }

    /// The slots on which the node's value depends. Within an unfinished function, there may be more.
    pub fn reads(&self, id: NodeId) -> Vec<Slot> {
        self.expanded(&self.facts(id).reads, &mut Vec::new())
    }

    fn expanded(&self, slots: &[Slot], entered: &mut Vec<u32>) -> Vec<Slot> {
        let mut reads = Vec::with_capacity(slots.len());
        for slot in slots {
            let Some(index) = self.by_stand_in.get(slot) else {
                reads.push(*slot);
                continue;
            };
            let Function { parameters, body, .. } = &self.functions[*index as usize];
            if let Some(body) = body.filter(|_| !entered.contains(index)) {
                entered.push(*index);
                let inner = self.expanded(&self.facts(body).reads, entered);
                reads.extend(inner.into_iter().filter(|slot| !parameters.contains(slot)));
                entered.pop();
            }
        }
        reads.sort_unstable();
        reads.dedup();
        reads
    }

    fn reads_of(&self, node: &Node) -> Slots {
        let mut reads = match node {
            Node::Read(slot) => vec![*slot],
            Node::Call(index, _) => match &self.functions[*index as usize] {
                Function { body: None, stand_in, .. } => vec![*stand_in],
                Function { body: Some(body), parameters, stand_in, .. } => {
                    let inner = self.facts(*body).reads.iter().copied();
                    inner.filter(|slot| !parameters.contains(slot) && slot != stand_in).collect()
                }
            },
            _ => Vec::new(),
        };
        if let Some((last, others)) = node.parts().split_last() {
            others.iter().for_each(|part| reads.extend(self.facts(*part).reads.iter()));
            reads.extend(self.facts(*last).reads.iter().filter(|slot| !node.binds().contains(slot)));
        }
        reads.sort_unstable();
        reads.dedup();
        reads.into()
    }

    fn is_symbolic(&self, node: &Node) -> bool {
        use Operator::*;
        let is = |part: &NodeId| self.facts(*part).is_symbolic;
        match node {
            Node::Operate(Naturals | Integers | Strings | Sequences | Powerset | Functions | Range, _) => true,
            Node::Build(Shape::Product(_), _) => true,
            Node::Operate(Union, parts) => parts.iter().any(is),
            Node::Operate(Difference, parts) => is(&parts[0]),
            Node::Operate(Flatten, parts) => self.has_symbolic_elements(parts[0]),
            Node::Loop(Loop::Filter, _, [all, _]) => !self.is_listed(*all),
            Node::Bind(_, [_, part]) => is(part),
            Node::If([_, branches @ ..]) => branches.iter().any(is),
            _ => false,
        }
    }

    /// Whether TLC goes through the whole set to filter it or make a function on it, and so meets each error.
    pub fn is_listed(&self, set: NodeId) -> bool {
        match self.node(set) {
            _ if !self.facts(set).is_symbolic => true,
            Node::Operate(Operator::Range, _) => true,
            Node::Operate(Operator::Union, parts) => parts.iter().all(|part| self.is_listed(*part)),
            Node::Operate(Operator::Difference, parts) => self.is_listed(parts[0]),
            Node::Bind(_, [_, body]) => self.is_listed(*body),
            Node::If([_, branches @ ..]) => branches.iter().all(|branch| self.is_listed(*branch)),
            _ => false,
        }
    }

    fn has_symbolic_elements(&self, sets: NodeId) -> bool {
        match self.node(sets) {
            Node::Build(Shape::Set, parts) => parts.iter().any(|part| self.facts(*part).is_symbolic),
            Node::Loop(Loop::Image, _, [_, body]) => self.facts(*body).is_symbolic,
            _ => false,
        }
    }

    /// Adds the node as it is.
    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(id) = self.known.get(&node) {
            return *id;
        }
        let any = |has: fn(&Facts) -> bool| node.parts().iter().any(|part| has(self.facts(*part)));
        let leads_on = matches!(
            node,
            Node::And(_) | Node::Or(_) | Node::If(_) | Node::Bind(..) | Node::Loop(Loop::Exists | Loop::Forall, ..)
        );
        self.facts.push(Facts {
            reads: self.reads_of(&node),
            is_symbolic: self.is_symbolic(&node),
            has_effects: node == Node::Emit || any(|facts| facts.has_effects),
            has_names: matches!(node, Node::Named(..)) || (leads_on && any(|facts| facts.has_names)),
            origin: self.origin,
        });
        self.nodes.push(node.clone());
        self.known.insert(node, self.nodes.len() as NodeId - 1);
        self.nodes.len() as NodeId - 1
    }

    pub fn constant(&mut self, value: Value) -> NodeId {
        self.add(Node::Constant(value))
    }

    pub fn boolean(&mut self, truth: bool) -> NodeId {
        self.constant(Value::of(truth))
    }

    pub fn small(&mut self, number: i32) -> NodeId {
        self.constant(Value::small(number))
    }

    pub fn fail(&mut self, failure: Failure) -> NodeId {
        self.add(Node::Fail(failure, self.origin))
    }

    /// The value that `make` gives, or else the failure that it meets.
    pub fn computed(&mut self, make: impl FnOnce(&mut Values<'a>) -> Value) -> NodeId {
        let value = make(&mut self.values);
        match self.values.take_failure() {
            None => self.constant(value),
            Some(failure) => self.fail(failure),
        }
    }

    fn values_of(&self, parts: &[NodeId]) -> Option<Vec<Value>> {
        parts.iter().map(|part| self.value_of(*part)).collect()
    }

    pub fn operate(&mut self, operator: Operator, parts: &[NodeId]) -> NodeId {
        let node = Node::Operate(operator, parts.into());
        let is_short = |ends: &[Value]| {
            operator == Operator::Range
                && ends.iter().all(|end| end.is_small())
                && self.values.number(ends[1]) - self.values.number(ends[0]) < MAX_FOLDED_RANGE
        };
        match self.values_of(parts).filter(|operands| is_short(operands) || !self.is_symbolic(&node)) {
            None => self.add(node),
            Some(operands) => self.computed(|values| {
                values.operate(operator, [0, 1, 2].map(|at| operands.get(at).copied().unwrap_or_default()))
            }),
        }
    }

    pub fn not(&mut self, part: NodeId) -> NodeId {
        self.operate(Operator::Not, &[part])
    }

    pub fn build(&mut self, shape: Shape, parts: &[NodeId]) -> NodeId {
        match (shape, self.values_of(parts)) {
            (Shape::Set, Some(mut items)) => self.computed(|values| values.set(&mut items)),
            (Shape::Function(domain), Some(items)) => self.computed(|values| values.function(domain, &items)),
            _ => self.add(Node::Build(shape, parts.into())),
        }
    }

    pub fn and(&mut self, parts: &[NodeId]) -> NodeId {
        let mut kept = Vec::new();
        for part in parts {
            match self.node(*part) {
                Node::Constant(Value::TRUE) => {}
                Node::And(inner) => kept.extend_from_slice(inner),
                _ => kept.push(*part),
            }
        }
        match kept[..] {
            [] => self.boolean(true),
            [first, ..] if self.value_of(first) == Some(Value::FALSE) => first,
            _ => self.add(Node::And(kept.into())),
        }
    }

    pub fn or(&mut self, parts: &[NodeId]) -> NodeId {
        let kept = Vec::from_iter(parts.iter().copied().filter(|part| self.value_of(*part) != Some(Value::FALSE)));
        if kept.is_empty() { self.boolean(false) } else { self.add(Node::Or(kept.into())) }
    }

    pub fn choice(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.value_of(condition) {
            Some(Value::TRUE) => then,
            Some(Value::FALSE) => otherwise,
            _ => self.add(Node::If([condition, then, otherwise])),
        }
    }

    /// `then` if the condition holds, and else false.
    pub fn guarded(&mut self, condition: NodeId, then: NodeId) -> NodeId {
        let otherwise = self.boolean(false);
        self.choice(condition, then, otherwise)
    }

    pub fn is_leaf(&self, id: NodeId) -> bool {
        matches!(self.node(id), Node::Constant(_) | Node::Read(_))
    }

    /// Evaluates `value` once, however often `body` uses what it is given.
    pub fn with(&mut self, value: NodeId, body: impl FnOnce(&mut Self, NodeId) -> NodeId) -> NodeId {
        if self.is_leaf(value) {
            return body(self, value);
        }
        let slot = self.new_slot();
        let read = self.add(Node::Read(slot));
        let body = body(self, read);
        self.add(Node::Bind(slot, [value, body]))
    }

    /// TLC evaluates the operands of a set that it does not build, and so meets their errors, even if `body` would not.
    pub fn after_operands_of(&mut self, set: NodeId, body: NodeId) -> NodeId {
        match self.node(set).clone() {
            _ if !self.facts(set).is_symbolic => self.with(set, |_, _| body),
            Node::Operate(Operator::Flatten, _) => body,
            Node::Operate(_, parts) | Node::Build(_, parts) => {
                parts.iter().rev().fold(body, |body, part| self.after_operands_of(*part, body))
            }
            Node::Loop(Loop::Filter, _, [all, _]) => self.after_operands_of(all, body),
            _ => body,
        }
    }

    pub fn over(&mut self, kind: Loop, set: NodeId, body: impl FnOnce(&mut Self, NodeId) -> NodeId) -> NodeId {
        let slot = self.new_slot();
        let read = self.add(Node::Read(slot));
        let body = body(self, read);
        self.add(Node::Loop(kind, slot, [set, body]))
    }
}
