//! A machine's value: its reachable states, and whether its property holds.
//!
//! Each step counts up to a bound, so every behaviour is a finite path that then stutters for ever.

use super::scope::Scope;
use super::sets::combinations;
use super::{Evaluator, Outcome, Stop};
use crate::form::Form;
use crate::term::Term;
use model_values::value::Value;
use std::collections::btree_map::{BTreeMap, Entry};
use tla_syntax::types::Type;

const MAX_STATES: usize = 60;
const VARIABLES: [(&str, &str); 4] = [("step", "step'"), ("v1", "v1'"), ("v2", "v2'"), ("v3", "v3'")];

type State = Vec<Value>;

fn machine_value(holds: bool, states: Vec<Value>) -> Value {
    let fields = [("holds", Value::Bool(holds)), ("states", Value::Set(states))];
    Value::Record(fields.map(|(name, value)| (name.to_owned(), value)).into()).canonical()
}

/// The states in a machine's value. Each is a tuple of the step's number and the variables.
pub fn states_of(machine: &Value) -> &[Value] {
    let Value::Record(fields) = machine else { return &[] };
    if let [_, (_, Value::Set(states))] = &**fields { states } else { &[] }
}

pub fn holds_in(machine: &Value) -> bool {
    matches!(machine, Value::Record(fields) if fields.iter().any(|(_, value)| *value == Value::Bool(true)))
}

pub fn with_states(machine: &Value, states: Vec<Value>) -> Value {
    machine_value(holds_in(machine), states)
}

fn at<'a>(state: &State) -> Scope<'a> {
    VARIABLES
        .iter()
        .zip(state)
        .fold(Scope::default(), |scope, ((name, _), value)| scope.with_value(name, value.clone()))
}

fn towards<'a>(scope: &Scope<'a>, next: &State) -> Scope<'a> {
    VARIABLES.iter().zip(next).fold(scope.clone(), |scope, ((_, name), value)| scope.with_value(name, value.clone()))
}

impl<'a> Evaluator<'a> {
    pub(super) fn machine(&mut self, term: &'a Term) -> Outcome {
        (self.explores_disjuncts, self.max_steps) = (true, term.number);
        let (initial, [action, fairness, property]) = term.machine_parts();
        let mut factors = vec![vec![Value::Int(0)]];
        for set in initial {
            factors.push(self.elements(set, &Scope::default())?);
        }
        let initial = combinations(&factors)?;
        if initial.is_empty() {
            return Err(Stop::Undefined("the machine has no initial state"));
        }
        let (mut graph, mut pending) = (BTreeMap::new(), initial.clone());
        while let Some(state) = pending.pop() {
            if graph.len() > MAX_STATES {
                return Err(Stop::TooLarge);
            }
            if let Entry::Vacant(entry) = graph.entry(state) {
                let next = self.successors(action, &at(entry.key()))?;
                pending.extend(next.iter().cloned());
                entry.insert(next);
            }
        }
        let (mut holds, mut paths): (_, Vec<Vec<_>>) = (true, initial.iter().map(|state| vec![state]).collect());
        while let Some(path) = paths.pop().filter(|_| property.form != Form::Boolean) {
            let last = path[path.len() - 1];
            let is_fair = match fairness.operands.first() {
                Some(action) => self.successors(action, &at(last))?.is_empty(),
                None => true,
            };
            holds &= self.satisfies(&path, property)? || !is_fair;
            paths.extend(graph[last].iter().map(|next| [&path[..], &[next]].concat()));
        }
        Ok(machine_value(holds, graph.keys().cloned().map(Value::Seq).collect()))
    }

    /// The states to which `Tick /\ action` leads from the state in `scope`.
    pub(super) fn successors(&mut self, action: &'a Term, scope: &Scope<'a>) -> Outcome<Vec<State>> {
        let Value::Int(step) = scope.value_of("step")? else { return Err(Stop::Unknown) };
        if step >= self.max_steps {
            return Ok(Vec::new());
        }
        let (action, scope) = &self.unfolded(action, scope)?;
        let mut found = Vec::new();
        match (action.form, &*action.operands) {
            (Form::Or, disjuncts) => {
                for disjunct in disjuncts {
                    found.extend(self.successors(disjunct, scope)?);
                }
            }
            (Form::Exists, [set, body]) => {
                for element in self.elements(set, scope)? {
                    found.extend(self.successors(body, &scope.with_value(action.name(), element))?);
                }
            }
            (_, [guard, updates @ .., condition]) if self.truth(guard, scope)? => {
                let mut factors = vec![vec![Value::Int(step + 1)]];
                for update in updates {
                    factors.push(match update.form {
                        Form::PrimeEqual => vec![self.value(&update.operands[0], scope)?],
                        Form::PrimeIn => self.elements(&update.operands[0], scope)?,
                        _ => vec![scope.value_of(update.name())?],
                    });
                }
                for next in combinations(&factors)? {
                    if self.truth(condition, &towards(scope, &next))? {
                        found.push(next);
                    }
                }
            }
            _ => {}
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// Evaluates every predicate in every state, as TLC does.
    fn satisfies(&mut self, path: &[&State], formula: &'a Term) -> Outcome<bool> {
        if formula.ty != Type::Temporal || formula.form == Form::Boolean {
            return self.truth(formula, &at(path[0]));
        }
        if matches!(formula.form, Form::Stutter | Form::NoStutter) {
            let mut holds = formula.form == Form::Stutter;
            for (index, state) in path.iter().enumerate() {
                let next = path.get(index + 1);
                holds &=
                    self.truth(&formula.operands[0], &towards(&at(state), next.unwrap_or(state)))? || next.is_none();
            }
            return Ok(holds);
        }
        let mut rows = Vec::new();
        for operand in &formula.operands {
            let suffixes = (0..path.len()).map(|start| self.satisfies(&path[start..], operand));
            rows.push(suffixes.collect::<Outcome<Vec<_>>>()?);
        }
        Ok(match formula.form {
            Form::Always => !rows[0].contains(&false),
            Form::Eventually => rows[0].contains(&true),
            Form::LeadsTo => (0..path.len()).all(|start| !rows[0][start] || rows[1][start..].contains(&true)),
            Form::Not => !rows[0][0],
            Form::Implies => !rows[0][0] || rows[1][0],
            Form::And => rows.iter().all(|row| row[0]),
            _ => rows.iter().any(|row| row[0]),
        })
    }
}
