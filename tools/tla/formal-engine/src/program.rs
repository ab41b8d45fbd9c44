//! A model that is ready to run.

use crate::membership::Rewriter;
use crate::model::{Model, TermId};
use crate::resolve::{Mode, Resolver};
use crate::steps;
use crate::tree::{Node, NodeId, Shape, Slot, Slots, Tree};
use crate::units::{Planner, Unit, UnitId};
use crate::values::operators::Operator;
use crate::values::store::Store;
use crate::values::{Value, Values};

pub struct Function {
    pub parameters: Vec<Slot>,
    pub unit: UnitId,
}

pub struct Group {
    pub steps: UnitId,
    /// Its first guards, if they read only this one variable.
    pub gate: Option<(usize, UnitId)>,
}

pub struct Action {
    pub group: usize,
    pub arguments: Vec<(Slot, Value)>,
}

/// What must hold of a new state, or of the step to it. None is true.
pub struct Tests {
    pub is_inside: Option<UnitId>,
    pub of_step: Option<UnitId>,
    pub of_state: Option<UnitId>,
}

pub enum View {
    /// This many of the first variables. Under a symmetry, no permutation need then be built.
    Prefix(usize),
    /// The parts of its tuple, which is never built.
    Parts(Vec<UnitId>),
}

/// All that is about one state reads the slots of the next state, except for `state_checks`.
pub struct Program {
    pub nodes: Vec<Node>,
    pub origins: Vec<TermId>,
    pub units: Vec<Unit>,
    pub functions: Vec<Function>,
    pub slots: usize,
    pub variables: usize,
    pub orders_by_domain: bool,
    pub initial: UnitId,
    pub groups: Vec<Group>,
    pub actions: Vec<Action>,
    pub initial_tests: Tests,
    pub tests: Tests,
    pub view: Option<View>,
    pub symmetry: Vec<Value>,
    pub goals: Vec<UnitId>,
    pub state_checks: Vec<UnitId>,
    pub step_checks: Vec<UnitId>,
    pub expressions: Vec<UnitId>,
}

/// Until the roots are planned, a `UnitId` is a place in `roots`.
struct Builder<'m, 'a> {
    resolver: Resolver<'m, 'a>,
    roots: Vec<NodeId>,
    variables: u32,
}

impl<'a> Builder<'_, 'a> {
    fn root(&mut self, node: NodeId) -> UnitId {
        self.roots.push(node);
        self.roots.len() as UnitId - 1
    }

    fn each(&mut self, terms: &[TermId], mode: Mode) -> Vec<UnitId> {
        let nodes = Vec::from_iter(terms.iter().map(|term| self.resolver.formula(*term, &[], mode)));
        nodes.into_iter().map(|node| self.root(node)).collect()
    }

    fn conjunction(&mut self, lists: &[(&[TermId], Mode)]) -> NodeId {
        let terms = lists.iter().flat_map(|(terms, mode)| terms.iter().map(move |term| (*term, *mode)));
        let parts = Vec::from_iter(terms.map(|(term, mode)| self.resolver.formula(term, &[], mode)));
        self.resolver.tree.and(&parts)
    }

    fn test(&mut self, lists: &[(&[TermId], Mode)]) -> Option<UnitId> {
        let node = self.conjunction(lists);
        (self.resolver.tree.value_of(node) != Some(Value::TRUE)).then(|| self.root(node))
    }

    fn steps(&mut self, formula: NodeId) -> NodeId {
        steps::each(&mut self.resolver.tree, formula, Slots::from_iter(self.variables..2 * self.variables))
    }

    fn gate(&mut self, mut code: NodeId) -> Option<(usize, UnitId)> {
        let tree = &mut self.resolver.tree;
        let (mut guards, mut variables) = (Vec::new(), Vec::new());
        loop {
            let (guard, then) = match *tree.node(code) {
                Node::If([guard, then, otherwise]) if tree.value_of(otherwise) == Some(Value::FALSE) => (guard, then),
                Node::Repeat([ways, then]) => {
                    let zero = tree.small(0);
                    (tree.operate(Operator::Less, &[zero, ways]), then)
                }
                _ => break,
            };
            let read = tree.reads(guard).into_iter().filter(|slot| *slot < self.variables && !variables.contains(slot));
            let read = Vec::from_iter(read);
            if variables.len() + read.len() > 1 {
                break;
            }
            variables.extend(read);
            guards.push(guard);
            code = then;
        }
        let (variable, guards) = (*variables.first()?, tree.and(&guards));
        Some((variable as usize, self.root(guards)))
    }

    fn components(&self, tuple: NodeId) -> Vec<NodeId> {
        match self.resolver.tree.node(tuple) {
            Node::Build(Shape::Function(_), parts) => parts.iter().flat_map(|part| self.components(*part)).collect(),
            _ => vec![tuple],
        }
    }

    fn view(&mut self, view: NodeId) -> View {
        let (parts, tree) = (self.components(view), &self.resolver.tree);
        let slots = tree.reads(view);
        let are_variables = parts.iter().all(|part| matches!(tree.node(*part), Node::Read(_)));
        if are_variables && slots.iter().copied().eq(self.variables..self.variables + slots.len() as u32) {
            return View::Prefix(slots.len());
        }
        View::Parts(parts.into_iter().map(|part| self.root(part)).collect())
    }

    /// Gives each root a unit of that number, which stands before all others.
    fn finish(self) -> (Tree<'a>, Vec<Unit>, Vec<Function>) {
        let (mut tree, mut rewriter, mut planner) = (self.resolver.tree, Rewriter::default(), Planner::default());
        let bodies = Vec::from_iter(tree.functions.iter().filter_map(|function| function.body));
        let roots = Vec::from_iter(self.roots.iter().chain(&bodies).map(|root| rewriter.rewrite(&mut tree, *root)));
        roots.iter().for_each(|root| planner.count_uses(&tree, *root));
        planner.units.extend(roots.iter().map(|_| Unit { body: 0, keys: None, cost: 0 }));
        for (index, root) in roots.iter().enumerate() {
            let unit = planner.root(&mut tree, *root);
            let Unit { body, ref keys, cost } = planner.units[unit as usize];
            planner.units[index] = Unit { body, keys: keys.clone(), cost };
        }
        let functions = std::mem::take(&mut tree.functions).into_iter().zip(self.roots.len() as UnitId..);
        let functions = functions.map(|(function, unit)| Function { parameters: function.parameters, unit }).collect();
        (tree, planner.units, functions)
    }
}

impl Program {
    /// It never fails. What it cannot do becomes code that says so if it is reached.
    pub fn new(model: &Model, expressions: &[TermId], store: &Store) -> Self {
        let tree = Tree::new(Values::new(store, model.orders_by_domain), model.variables);
        let mut builder =
            Builder { resolver: Resolver::new(model, tree), roots: Vec::new(), variables: model.variables as u32 };
        let (step, state) = (Mode::STEP, Mode::NEXT_STATE);

        let initial = builder.conjunction(&[(&model.initial, state)]);
        let initial = builder.steps(initial);
        let (mut groups, mut parameters) = (Vec::new(), Vec::new());
        for group in &model.groups {
            let slots = Vec::from_iter(group.parameters.iter().map(|name| (*name, builder.resolver.tree.new_slot())));
            let formula = builder.resolver.formula(group.body, &slots, step);
            let (code, read) = (builder.steps(formula), builder.resolver.tree.reads(formula));
            groups.push(Group { steps: builder.root(code), gate: builder.gate(code) });
            parameters.push(Vec::from_iter(slots.into_iter().map(|(_, slot)| read.contains(&slot).then_some(slot))));
        }
        let values = &mut builder.resolver.tree.values;
        let actions = Vec::from_iter(model.actions.iter().map(|action| {
            let pairs = parameters[action.group].iter().zip(&action.arguments);
            let arguments = pairs.filter_map(|(slot, value)| Some(((*slot)?, values.decode(value)))).collect();
            Action { group: action.group, arguments }
        }));
        let symmetry = model.symmetry.iter().map(|permutation| values.decode(permutation)).collect();
        let initial = match values.take_failure() {
            Some(failure) => builder.resolver.tree.fail(failure),
            None => initial,
        };
        let initial = builder.root(initial);
        let initial_tests = Tests {
            is_inside: builder.test(&[(&model.constraints, state)]),
            of_step: None,
            of_state: builder.test(&[(&model.invariants, state), (&model.initial_properties, state)]),
        };
        let tests = Tests {
            is_inside: builder.test(&[(&model.constraints, state), (&model.step_constraints, step)]),
            of_step: builder.test(&[(&model.step_properties, step)]),
            of_state: builder.test(&[(&model.invariants, state)]),
        };
        let view = model.view.map(|view| builder.resolver.formula(view, &[], state)).map(|view| builder.view(view));
        let goals = builder.each(&model.goals, state);
        let state_checks = builder.each(&model.state_checks, Mode::CURRENT_STATE);
        let step_checks = builder.each(&model.step_checks, step);
        let expressions = builder.each(expressions, Mode::CURRENT_STATE);
        let (tree, units, functions) = builder.finish();
        Self {
            slots: tree.slots as usize,
            variables: model.variables,
            orders_by_domain: model.orders_by_domain,
            origins: tree.facts.iter().map(|facts| facts.origin).collect(),
            nodes: tree.nodes,
            units,
            functions,
            initial,
            groups,
            actions,
            initial_tests,
            tests,
            view,
            symmetry,
            goals,
            state_checks,
            step_checks,
            expressions,
        }
    }

    /// Whether states that differ can count as one.
    pub fn merges_states(&self) -> bool {
        self.view.is_some() || !self.symmetry.is_empty()
    }
}
