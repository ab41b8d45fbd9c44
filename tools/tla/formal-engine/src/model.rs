//! What the bridge sends: SANY's tree with the cfg applied, and what to do with it. `Export.java` writes it.

use serde::Deserialize;

pub type TermId = u32;
pub type SymbolId = u32;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    /// In the form of [`crate::values::wire`].
    Value(Vec<i32>),
    Apply(SymbolId, Vec<TermId>),
    /// An operator that is passed as an argument.
    Operator(SymbolId),
    /// One of SANY's constructs that bind names, such as `$BoundedExists`, with its body.
    Binding(String, Vec<Binder>, TermId),
    /// A function's name for itself, and its constructor.
    Recursive(SymbolId, Vec<Binder>, TermId),
    Instance(Vec<(SymbolId, TermId)>, TermId),
    /// Like an instance, but no other name is bound in it.
    Closed(Vec<(SymbolId, TermId)>, TermId),
    At,
    Unsupported(String),
}

#[derive(Deserialize)]
pub struct Binder {
    pub names: Vec<SymbolId>,
    pub is_tuple: bool,
    pub set: TermId,
}

#[derive(Deserialize)]
pub struct Symbol {
    pub name: String,
    /// Whether it is a constant or a variable, which an instance may replace.
    pub is_declared: bool,
    /// Where nothing binds it.
    pub meaning: Meaning,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    None,
    /// With its place in a state, unless it belongs to an instantiated module.
    Variable(Option<u32>),
    Term(TermId),
    Definition(Definition),
    /// By SANY's name of an operator of the language, or the name of the Java method that TLC calls.
    Standard(String),
}

#[derive(Deserialize)]
pub struct Definition {
    pub parameters: Vec<SymbolId>,
    pub body: TermId,
    pub is_recursive: bool,
}

/// The formula that several of TLC's actions share.
#[derive(Deserialize)]
pub struct Group {
    pub parameters: Vec<SymbolId>,
    pub body: TermId,
}

#[derive(Deserialize)]
pub struct Action {
    pub name: String,
    pub group: usize,
    pub arguments: Vec<Vec<i32>>,
}

/// A state of TLC's tableau.
#[derive(Deserialize)]
pub struct Particle {
    pub is_initial: bool,
    /// The state checks that must hold.
    pub requires: Vec<usize>,
    pub successors: Vec<usize>,
    /// By promise.
    pub fulfils: Vec<bool>,
}

/// A cycle is a violation if all its steps pass `always`, and it has a state or a step for each of the others.
#[derive(Deserialize)]
pub struct BadCycle {
    pub always: Vec<usize>,
    pub states: Vec<usize>,
    pub steps: Vec<usize>,
}

#[derive(Deserialize)]
pub struct Tableau {
    pub particles: Vec<Particle>,
    pub cycles: Vec<BadCycle>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Model {
    pub terms: Vec<Term>,
    pub symbols: Vec<Symbol>,
    /// How this TLC orders functions: by all keys and then all values, or pair by pair.
    pub orders_by_domain: bool,
    pub variables: usize,
    pub initial: Vec<TermId>,
    pub groups: Vec<Group>,
    pub actions: Vec<Action>,
    pub invariants: Vec<TermId>,
    pub initial_properties: Vec<TermId>,
    pub step_properties: Vec<TermId>,
    pub constraints: Vec<TermId>,
    pub step_constraints: Vec<TermId>,
    pub view: Option<TermId>,
    /// Each permutation, as a function from model values.
    pub symmetry: Vec<Vec<i32>>,
    /// State predicates, for each of which TLC wants to be shown a state.
    pub goals: Vec<TermId>,
    /// Definitions, for each of which it wants to be shown a step.
    pub must_fire: Vec<String>,
    pub state_checks: Vec<TermId>,
    pub step_checks: Vec<TermId>,
    pub tableaux: Vec<Tableau>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Limits {
    pub workers: usize,
    pub heap_bytes: usize,
    pub checks_deadlock: bool,
    pub millis: Option<u64>,
    pub max_depth: Option<u64>,
    /// States beyond these are checked and not explored.
    pub max_states: Option<u64>,
    /// The search ends at this many states, and digests its steps.
    pub budget: Option<u64>,
    /// Whether that digest tells which action took each step.
    pub digests_actions: bool,
    /// Whether to send every state, and to compile all code at once. Only the fuzzer wants that.
    pub shows_all: bool,
}

/// Which behaviours to draw, as in the bridge's `Draws.java`.
#[derive(Deserialize)]
pub struct Draws {
    pub traces: u64,
    pub depth: u64,
    pub seed: i64,
    pub shards: u64,
    /// None for those of every shard.
    pub shard: Option<u64>,
    pub only: Option<u64>,
    pub spare_millis: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Search,
    Simulate(Draws),
    Evaluate(Vec<TermId>),
}

#[derive(Deserialize)]
pub struct Request {
    pub model: Model,
    pub limits: Limits,
    pub task: Task,
}
