//! Quantifiers, comprehensions, `CHOOSE` and function constructors.

use super::{Binding, Mode, Resolver, Scope};
use crate::model::{Binder, SymbolId, TermId};
use crate::tree::{Loop, Node, NodeId, Shape, Slot};
use crate::values::Failure;
use crate::values::operators::Operator;

/// What takes one element of a set: a name, or a tuple of names.
struct Pattern<'b> {
    names: &'b [SymbolId],
    is_tuple: bool,
    set: NodeId,
}

impl Resolver<'_, '_> {
    fn patterns<'b>(&mut self, binders: &'b [Binder], scope: Scope, mode: Mode) -> Vec<Pattern<'b>> {
        let mut patterns = Vec::new();
        for Binder { names, is_tuple, set } in binders {
            let set = self.term(*set, scope, mode);
            let each = if *is_tuple { names.len() } else { 1 };
            patterns.extend(names.chunks(each).map(|names| Pattern { names, is_tuple: *is_tuple, set }));
        }
        patterns
    }

    fn component(&mut self, tuple: NodeId, index: usize) -> NodeId {
        let index = self.tree.small(index as i32 + 1);
        self.tree.operate(Operator::Apply, &[tuple, index])
    }

    /// Adds to `conditions` what must hold of `element` for the pattern to fit.
    fn bind_pattern(
        &mut self,
        pattern: &Pattern,
        element: NodeId,
        scope: Scope,
        conditions: &mut Vec<NodeId>,
    ) -> Scope {
        if !pattern.is_tuple {
            return self.bind(scope, pattern.names[0], Binding::Value(element));
        }
        let parts = [self.tree.operate(Operator::Length, &[element]), self.tree.small(pattern.names.len() as i32)];
        conditions.push(self.tree.operate(Operator::Equal, &parts));
        pattern.names.iter().enumerate().fold(scope, |inner, (index, name)| {
            let component = self.component(element, index);
            self.bind(inner, *name, Binding::Value(component))
        })
    }

    fn body(&mut self, patterns: &[Pattern], elements: &[NodeId], body: TermId, scope: Scope, mode: Mode) -> NodeId {
        let mut conditions = Vec::new();
        let pairs = patterns.iter().zip(elements);
        let inner = pairs.fold(scope, |inner, (pattern, it)| self.bind_pattern(pattern, *it, inner, &mut conditions));
        let (body, fits) = (self.term(body, inner, mode), self.tree.and(&conditions));
        let misfit = self.tree.fail(Failure::Error("a tuple of another length than its pattern"));
        self.tree.choice(fits, body, misfit)
    }

    fn domain(&mut self, patterns: &[Pattern]) -> NodeId {
        match Vec::from_iter(patterns.iter().map(|pattern| pattern.set))[..] {
            [only] => only,
            ref sets => {
                let indices = self.tree.values.indices(sets.len());
                self.tree.build(Shape::Product(indices), sets)
            }
        }
    }

    /// The body of a function whose key is in `slot`.
    fn value_at(&mut self, slot: Slot, patterns: &[Pattern], body: TermId, scope: Scope, mode: Mode) -> NodeId {
        let key = self.tree.add(Node::Read(slot));
        let elements = match patterns.len() {
            1 => vec![key],
            count => (0..count).map(|index| self.component(key, index)).collect(),
        };
        self.body(patterns, &elements, body, scope, mode)
    }

    pub(super) fn binding(&mut self, form: &str, binders: &[Binder], body: TermId, scope: Scope, mode: Mode) -> NodeId {
        let kind = match form {
            "$BoundedExists" => Loop::Exists,
            "$BoundedForall" => Loop::Forall,
            "$BoundedChoose" => Loop::Choose,
            "$SubsetOf" => Loop::Filter,
            "$SetOfAll" => Loop::Image,
            "$FcnConstructor" | "$NonRecursiveFcnSpec" => Loop::Function,
            _ => return self.tree.fail(Failure::Error("a quantifier or a CHOOSE with no set")),
        };
        let patterns = self.patterns(binders, scope, mode);
        if kind == Loop::Function {
            let slot = self.tree.new_slot();
            let parts = [self.domain(&patterns), self.value_at(slot, &patterns, body, scope, mode)];
            return self.tree.add(Node::Loop(kind, slot, parts));
        }
        let slots = Vec::from_iter(patterns.iter().map(|_| self.tree.new_slot()));
        let elements = Vec::from_iter(slots.iter().map(|slot| self.tree.add(Node::Read(*slot))));
        let mut node = self.body(&patterns, &elements, body, scope, mode);
        // In TLC the first name varies fastest, and each set is evaluated once, before any.
        let mut inner_sets = Vec::new();
        for (index, (pattern, slot)) in patterns.iter().zip(slots).enumerate() {
            let set = if index + 1 < patterns.len() { self.held(pattern.set, &mut inner_sets) } else { pattern.set };
            node = self.tree.add(Node::Loop(kind, slot, [set, node]));
            if kind == Loop::Image && index > 0 {
                node = self.tree.operate(Operator::Flatten, &[node]);
            }
        }
        self.holding(inner_sets, node)
    }

    /// A cheap node with the same value, to be used within [`Self::holding`].
    pub(super) fn held(&mut self, value: NodeId, held: &mut Vec<(Slot, NodeId)>) -> NodeId {
        if self.tree.is_leaf(value) {
            return value;
        }
        let slot = self.tree.new_slot();
        held.push((slot, value));
        self.tree.add(Node::Read(slot))
    }

    pub(super) fn holding(&mut self, held: Vec<(Slot, NodeId)>, body: NodeId) -> NodeId {
        held.into_iter().rev().fold(body, |body, (slot, value)| self.tree.add(Node::Bind(slot, [value, body])))
    }

    pub(super) fn recursive_function(
        &mut self,
        own: SymbolId,
        binders: &[Binder],
        body: TermId,
        scope: Scope,
        mode: Mode,
    ) -> NodeId {
        let patterns = self.patterns(binders, scope, mode);
        let (function, domain) = (self.tree.new_function(1, false), self.domain(&patterns));
        let whole = |resolver: &mut Self| {
            resolver.tree.over(Loop::Function, domain, |tree, key| tree.add(Node::Call(function, [key].into())))
        };
        let within = whole(self);
        let inner = self.bind(scope, own, Binding::Parameter(within, mode.now));
        let slot = self.tree.functions[function as usize].parameters[0];
        self.tree.functions[function as usize].body = Some(self.value_at(slot, &patterns, body, inner, mode));
        // Made again, now that it is known what the body reads.
        whole(self)
    }

    /// A constructor that is applied at once is evaluated at that key alone, so its domain may be infinite.
    pub(super) fn applied(&mut self, function: NodeId, key: NodeId) -> NodeId {
        let Node::Loop(Loop::Function, slot, [domain, body]) = *self.tree.node(function) else {
            return self.tree.operate(Operator::Apply, &[function, key]);
        };
        let (read, outside) = (self.tree.add(Node::Read(slot)), Failure::Error("a function outside its domain"));
        let (is_inside, outside) = (self.tree.operate(Operator::Member, &[read, domain]), self.tree.fail(outside));
        let value = self.tree.choice(is_inside, body, outside);
        self.tree.add(Node::Bind(slot, [key, value]))
    }
}
