//! Turns SANY's tree into nodes. It puts each definition and argument in its place, as TLC does while it evaluates.

mod binders;
mod dependencies;
mod standard;

use crate::model::{Definition, Meaning, Model, SymbolId, Term, TermId};
use crate::tree::{Node, NodeId, Slot, Tree};
use crate::values::Failure;
use dependencies::AT;
use rustc_hash::FxHashMap;

const MAX_DEPTH: u32 = 2000;
const MAX_TERMS: u32 = 3_000_000;

/// Where the variables of one state are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Frame {
    Current,
    Next,
    /// The next state of one `ENABLED`.
    Enabled(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode {
    now: Frame,
    next: Option<Frame>,
}

impl Mode {
    pub const STEP: Self = Self { now: Frame::Current, next: Some(Frame::Next) };
    pub const CURRENT_STATE: Self = Self { now: Frame::Current, next: None };
    pub const NEXT_STATE: Self = Self { now: Frame::Next, next: None };
}

/// The innermost of a chain of bindings, by its place in `Resolver::links`.
type Scope = Option<usize>;

#[derive(Clone, Copy)]
enum Binding {
    Value(NodeId),
    /// A recursive operator's parameter, whose argument was evaluated in this frame.
    Parameter(NodeId, Frame),
    Argument(Argument),
    /// Under `ENABLED`, a primed variable does not stand for what an instance outside put in its place.
    Enabled,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Argument {
    Written(TermId, Scope),
    Resolved(NodeId),
}

/// A definition, and what each of its free names stands for.
type Use = (SymbolId, Mode, Vec<(Scope, bool)>);

pub struct Resolver<'m, 'a> {
    pub tree: Tree<'a>,
    model: &'m Model,
    links: Vec<(SymbolId, Binding, Scope)>,
    free_names: Vec<Vec<SymbolId>>,
    terms: FxHashMap<(TermId, Scope, Mode), NodeId>,
    definitions: FxHashMap<Use, NodeId>,
    functions: FxHashMap<Use, u32>,
    /// The slots of each `ENABLED`. TLC knows those variables by name.
    enabled: Vec<FxHashMap<&'m str, Slot>>,
    depth: u32,
    resolved: u32,
}

impl<'m, 'a> Resolver<'m, 'a> {
    pub fn new(model: &'m Model, tree: Tree<'a>) -> Self {
        Self {
            tree,
            model,
            links: Vec::new(),
            free_names: dependencies::free_names(model),
            terms: FxHashMap::default(),
            definitions: FxHashMap::default(),
            functions: FxHashMap::default(),
            enabled: Vec::new(),
            depth: 0,
            resolved: 0,
        }
    }

    /// Each of `parameters` is read from its slot.
    pub fn formula(&mut self, term: TermId, parameters: &[(SymbolId, Slot)], mode: Mode) -> NodeId {
        let scope = parameters.iter().fold(None, |scope, (name, slot)| {
            let read = self.tree.add(Node::Read(*slot));
            self.bind(scope, *name, Binding::Value(read))
        });
        self.term(term, scope, mode)
    }

    fn bind(&mut self, scope: Scope, name: SymbolId, binding: Binding) -> Scope {
        self.links.push((name, binding, scope));
        Some(self.links.len() - 1)
    }

    /// The link that binds `name`, and whether an `ENABLED` lies before it.
    fn find(&self, mut scope: Scope, name: SymbolId) -> (Scope, bool) {
        let mut is_beyond_enabled = false;
        while let Some((bound, binding, outer)) = scope.map(|index| self.links[index]) {
            match binding {
                Binding::Enabled => is_beyond_enabled = true,
                _ if bound == name => return (scope, is_beyond_enabled),
                _ => {}
            }
            scope = outer;
        }
        (None, false)
    }

    fn unsupported(&mut self, what: &'static str) -> NodeId {
        self.tree.fail(Failure::Unsupported(what))
    }

    fn argument(&mut self, argument: Argument, mode: Mode) -> NodeId {
        let (term, scope) = match argument {
            Argument::Resolved(node) => return node,
            Argument::Written(term, scope) => (term, scope),
        };
        if let Some(known) = self.terms.get(&(term, scope, mode)) {
            return *known;
        }
        let node = self.term(term, scope, mode);
        self.terms.insert((term, scope, mode), node);
        node
    }

    fn term(&mut self, term: TermId, scope: Scope, mode: Mode) -> NodeId {
        let outer = std::mem::replace(&mut self.tree.origin, term);
        (self.depth, self.resolved) = (self.depth + 1, self.resolved.saturating_add(1));
        let node = match &self.model.terms[term as usize] {
            _ if self.depth > MAX_DEPTH || self.resolved > MAX_TERMS => self.unsupported("a formula of this size"),
            Term::Value(numbers) => self.tree.computed(|values| values.decode(numbers)),
            Term::Apply(name, written) => {
                let arguments = Vec::from_iter(written.iter().map(|term| Argument::Written(*term, scope)));
                self.apply(*name, &arguments, scope, mode)
            }
            Term::At => self.apply(AT, &[], scope, mode),
            Term::Binding(form, binders, body) => self.binding(form, binders, *body, scope, mode),
            Term::Recursive(own, binders, body) => self.recursive_function(*own, binders, *body, scope, mode),
            whole @ (Term::Instance(pairs, body) | Term::Closed(pairs, body)) => {
                let scope = if matches!(whole, Term::Closed(..)) { None } else { scope };
                let inner = pairs.iter().fold(scope, |inner, (name, term)| {
                    self.bind(inner, *name, Binding::Argument(Argument::Written(*term, scope)))
                });
                self.term(*body, inner, mode)
            }
            Term::Operator(_) | Term::Unsupported(_) => self.unsupported(""),
        };
        (self.depth, self.tree.origin) = (self.depth - 1, outer);
        node
    }

    fn apply(&mut self, name: SymbolId, arguments: &[Argument], scope: Scope, mode: Mode) -> NodeId {
        let symbol = self.model.symbols.get(name as usize);
        let (link, is_beyond_enabled) = self.find(scope, name);
        if let (Frame::Enabled(frame), Some(symbol)) = (mode.now, symbol)
            && matches!(symbol.meaning, Meaning::Variable(_))
            && (link.is_none() || is_beyond_enabled)
        {
            let slot = *self.enabled[frame].entry(&symbol.name).or_insert_with(|| self.tree.new_slot());
            return self.tree.add(Node::Read(slot));
        }
        match (link.map(|index| self.links[index].1), symbol.map(|symbol| &symbol.meaning)) {
            (Some(Binding::Value(node)), _) => node,
            (Some(Binding::Parameter(node, frame)), _) if frame == mode.now => node,
            (Some(Binding::Argument(operator)), _) => self.apply_argument(operator, arguments, mode),
            (Some(_), _) => self.unsupported("a primed parameter of a recursive operator"),
            (None, Some(Meaning::Variable(Some(index)))) => {
                let offset = if mode.now == Frame::Next { self.model.variables as u32 } else { 0 };
                self.tree.add(Node::Read(offset + index))
            }
            (None, Some(Meaning::Term(term))) => self.argument(Argument::Written(*term, None), mode),
            (None, Some(Meaning::Standard(operator))) => self.standard(operator, arguments, mode),
            (None, Some(Meaning::Definition(definition))) => {
                let body = self.call(name, definition, arguments, scope, mode);
                self.named(name, body)
            }
            (None, _) => self.unsupported(""),
        }
    }

    /// With no `arguments`, `operator` may be any expression.
    fn apply_argument(&mut self, operator: Argument, arguments: &[Argument], mode: Mode) -> NodeId {
        match operator {
            Argument::Written(term, scope) if let Term::Operator(name) = self.model.terms[term as usize] => {
                self.apply(name, arguments, scope, mode)
            }
            _ if arguments.is_empty() => self.argument(operator, mode),
            _ => self.unsupported("an operator that is passed as a value"),
        }
    }

    /// A name gets its instance's prefix only on the way down, so this goes by the last part. TLC confirms each step.
    fn named(&mut self, name: SymbolId, body: NodeId) -> NodeId {
        let last = |name: &'m str| name.rsplit('!').next();
        let own = last(&self.model.symbols[name as usize].name);
        let bits = self.model.must_fire.iter().enumerate().filter(|(_, wanted)| last(wanted) == own);
        bits.fold(body, |body, (bit, _)| self.tree.add(Node::Named(bit as u32, body)))
    }

    fn surroundings(&self, definition: SymbolId, scope: Scope) -> Vec<(Scope, bool)> {
        self.free_names[definition as usize].iter().map(|free| self.find(scope, *free)).collect()
    }

    /// The operator that an argument is, and where it was first passed.
    fn operator_in(&self, argument: Argument) -> Option<(SymbolId, Scope)> {
        let Argument::Written(term, scope) = argument else { return None };
        let Term::Operator(name) = self.model.terms[term as usize] else { return None };
        match self.find(scope, name).0.map(|index| self.links[index].1) {
            Some(Binding::Argument(passed)) => self.operator_in(passed),
            _ => Some((name, scope)),
        }
    }

    fn call(
        &mut self,
        name: SymbolId,
        called: &Definition,
        arguments: &[Argument],
        scope: Scope,
        mode: Mode,
    ) -> NodeId {
        let Definition { parameters, body, is_recursive } = called;
        if parameters.len() != arguments.len() {
            return self.unsupported("");
        }
        if !parameters.is_empty() && !is_recursive {
            let pairs = parameters.iter().zip(arguments);
            let inner = pairs.fold(scope, |inner, (name, value)| self.bind(inner, *name, Binding::Argument(*value)));
            return self.term(*body, inner, mode);
        }
        let mut key = (name, mode, self.surroundings(name, scope));
        if !is_recursive {
            let node = self.definitions.get(&key).copied().unwrap_or_else(|| self.term(*body, scope, mode));
            self.definitions.insert(key, node);
            return node;
        }
        // There is a function for each choice of the operators that are passed. Only the other arguments are evaluated.
        let (mut inner, mut names, mut values) = (scope, Vec::new(), Vec::new());
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some((operator, home)) = self.operator_in(*argument) {
                key.2.extend([(Some(operator as usize), false)].into_iter().chain(self.surroundings(operator, home)));
                inner = self.bind(inner, *parameter, Binding::Argument(*argument));
            } else {
                names.push(*parameter);
                values.push(self.argument(*argument, mode));
            }
        }
        let function = self.functions.get(&key).copied().unwrap_or_else(|| {
            let function = self.tree.new_function(names.len(), true);
            self.functions.insert(key, function);
            for (name, slot) in names.iter().zip(self.tree.functions[function as usize].parameters.clone()) {
                let read = self.tree.add(Node::Read(slot));
                inner = self.bind(inner, *name, Binding::Parameter(read, mode.now));
            }
            self.tree.functions[function as usize].body = Some(self.term(*body, inner, mode));
            function
        });
        self.tree.add(Node::Call(function, values.into()))
    }
}
