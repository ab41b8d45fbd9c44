//! Rewrites tests of membership, so that a set such as `[S -> Seq(T)]` is never built.

use crate::tree::{Loop, Node, NodeId, Shape, Tree};
use crate::values::operators::Operator::{self, *};
use crate::values::word::SET;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Rewriter {
    done: FxHashMap<NodeId, NodeId>,
}

impl Rewriter {
    /// Also drops each `Named` that is left, and compares tuples of variables without building them.
    pub fn rewrite(&mut self, tree: &mut Tree<'_>, id: NodeId) -> NodeId {
        if let Some(done) = self.done.get(&id) {
            return *done;
        }
        let node = tree.node(id).clone();
        let parts = Vec::from_iter(node.parts().iter().map(|part| self.rewrite(tree, *part)));
        tree.origin = tree.facts(id).origin;
        let rewritten = match node {
            Node::Named(..) => parts[0],
            Node::Operate(operator @ (Member | Subset), _) => {
                let test = if operator == Member { member } else { subset }(tree, parts[0], parts[1]);
                let is_range = matches!(tree.node(test), Node::Operate(Between, _));
                if tree.facts(parts[1]).is_symbolic && !is_range {
                    tree.after_operands_of(parts[1], test)
                } else {
                    test
                }
            }
            Node::Operate(Equal, _) => equal(tree, parts[0], parts[1]),
            Node::And(_) | Node::Or(_) if parts.len() == 1 && is_boolean(tree, parts[0]) => parts[0],
            _ => tree.add(node.with_parts(&parts)),
        };
        self.done.insert(id, rewritten);
        rewritten
    }
}

fn is_boolean(tree: &Tree<'_>, id: NodeId) -> bool {
    match tree.node(id) {
        Node::And(_) | Node::Or(_) | Node::Loop(Loop::Exists | Loop::Forall, ..) => true,
        Node::Operate(operator, _) => operator.is_test(),
        _ => tree.facts(id).has_effects,
    }
}

fn equal(tree: &mut Tree<'_>, one: NodeId, other: NodeId) -> NodeId {
    match (tree.node(one).clone(), tree.node(other).clone()) {
        (Node::Build(shape @ Shape::Function(_), left), Node::Build(same, right))
            if shape == same && left.iter().chain(&right).all(|part| tree.is_leaf(*part)) =>
        {
            let pairs =
                Vec::from_iter(left.iter().zip(&right).map(|(one, other)| tree.operate(Equal, &[*one, *other])));
            tree.and(&pairs)
        }
        _ => tree.operate(Equal, &[one, other]),
    }
}

fn subset(tree: &mut Tree<'_>, part: NodeId, whole: NodeId) -> NodeId {
    if tree.facts(whole).is_symbolic {
        tree.over(Loop::Forall, part, |tree, item| member(tree, item, whole))
    } else {
        tree.operate(Subset, &[part, whole])
    }
}

fn member(tree: &mut Tree<'_>, item: NodeId, set: NodeId) -> NodeId {
    if tree.facts(set).is_symbolic {
        return tree.with(item, |tree, item| described(tree, item, set));
    }
    match *tree.node(set) {
        Node::Operate(Domain, ref function) => tree.operate(HasKey, &[function[0], item]),
        Node::Constant(value) if value.tag() == SET => match *tree.values.elements(value) {
            [low, .., high] if low.is_small() && is_range(tree, value, low.0, high.0) => {
                let parts = [item, tree.constant(low), tree.constant(high)];
                tree.operate(Between, &parts)
            }
            [only] => {
                let only = tree.constant(only);
                tree.operate(Equal, &[item, only])
            }
            _ => tree.operate(Member, &[item, set]),
        },
        _ => tree.operate(Member, &[item, set]),
    }
}

/// The words of successive small integers differ by two.
fn is_range(tree: &Tree<'_>, set: crate::values::Value, low: u32, high: u32) -> bool {
    high & 1 == 1 && high.wrapping_sub(low) as usize == 2 * (tree.values.elements(set).len() - 1)
}

/// `item` is cheap to evaluate again.
fn described(tree: &mut Tree<'_>, item: NodeId, set: NodeId) -> NodeId {
    let is = |tree: &mut Tree<'_>, kind: Operator| tree.operate(kind, &[item]);
    let each_value_in = |tree: &mut Tree<'_>, range: NodeId| {
        let domain = tree.operate(Domain, &[item]);
        tree.over(Loop::Forall, domain, |tree, key| {
            let value = tree.operate(Apply, &[item, key]);
            tree.with(value, |tree, value| member(tree, value, range))
        })
    };
    let has_domain = |tree: &mut Tree<'_>, domain: NodeId| {
        let own = tree.operate(Domain, &[item]);
        tree.operate(Equal, &[domain, own])
    };
    let conjuncts = match tree.node(set).clone() {
        Node::Operate(Naturals, _) => {
            let zero = tree.small(0);
            vec![is(tree, IsInteger), tree.operate(AtMost, &[zero, item])]
        }
        Node::Operate(Integers, _) => return is(tree, IsInteger),
        Node::Operate(Strings, _) => return is(tree, IsText),
        Node::Operate(Range, ends) => return tree.operate(Between, &[item, ends[0], ends[1]]),
        Node::Operate(Powerset, parts) => return subset(tree, item, parts[0]),
        Node::Operate(Sequences, parts) => vec![is(tree, IsSequence), each_value_in(tree, parts[0])],
        Node::Operate(Functions, parts) => {
            vec![is(tree, IsFunction), has_domain(tree, parts[0]), each_value_in(tree, parts[1])]
        }
        Node::Build(Shape::Product(domain), sets) => {
            let keys = tree.values.elements(domain);
            let kind = if keys.first().is_some_and(|key| key.is_small()) { IsSequence } else { IsRecord };
            let domain = tree.constant(domain);
            let mut conjuncts = vec![is(tree, kind), has_domain(tree, domain)];
            for (key, set) in keys.iter().zip(&sets) {
                let key = tree.constant(*key);
                let value = tree.operate(Apply, &[item, key]);
                conjuncts.push(member(tree, value, *set));
            }
            conjuncts
        }
        Node::Operate(Union, sets) => return in_any(tree, item, &sets),
        Node::Operate(Difference, sets) => {
            let is_removed = member(tree, item, sets[1]);
            vec![member(tree, item, sets[0]), tree.not(is_removed)]
        }
        Node::Operate(Flatten, sets) => match tree.node(sets[0]).clone() {
            Node::Loop(_, slot, [indices, body]) => {
                let test = member(tree, item, body);
                return tree.add(Node::Loop(Loop::Exists, slot, [indices, test]));
            }
            listed => return in_any(tree, item, listed.parts()),
        },
        Node::Loop(Loop::Filter, slot, [all, test]) => {
            vec![member(tree, item, all), tree.add(Node::Bind(slot, [item, test]))]
        }
        Node::Bind(slot, [value, body]) => {
            let test = member(tree, item, body);
            return tree.add(Node::Bind(slot, [value, test]));
        }
        Node::If([condition, then, otherwise]) => {
            let (then, otherwise) = (member(tree, item, then), member(tree, item, otherwise));
            return tree.choice(condition, then, otherwise);
        }
        _ => return tree.operate(Member, &[item, set]),
    };
    tree.and(&conjuncts)
}

fn in_any(tree: &mut Tree<'_>, item: NodeId, sets: &[NodeId]) -> NodeId {
    let tests = Vec::from_iter(sets.iter().map(|set| member(tree, item, *set)));
    tree.or(&tests)
}
