//! From an ITF state to a step: the action that led to it, its arguments, and the variables to compare.

use diagnostics::Diagnostic;
use diagnostics::text::{did_you_mean, shortened};
use model_values::itf::{Header, ItfReader, ItfState};
use model_values::trace::State;
use model_values::value::Value;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

/// The variables in which a spec may record its own steps. Neither is ever compared.
pub const ACTION_VARIABLE: &str = "action_taken";
pub const USUAL_PARAMETER_VARIABLE: &str = "parameters";
/// Where Quint and `tla_traces` record them.
pub const ACTION_KEY: &str = "mbt::actionTaken";
pub const ARGUMENTS_KEY: &str = "mbt::nondetPicks";
/// What Apalache adds when it checks a temporal property.
const HIDDEN_PREFIXES: [&str; 3] = ["__InLoop", "__saved_", "__temporal_"];
const MAX_CALL_CHARS: usize = 300;

/// How to read traces.
#[derive(Clone, Default)]
pub struct Reading {
    /// Takes variables as ModelMirrors does: under their whole names, with none hidden.
    pub is_literal: bool,
    /// None leaves them to the trace.
    pub param_vars: Option<Vec<String>>,
    pub ignore_vars: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Compared,
    /// Sent in an initial state, and not compared.
    Ignored,
    Parameter,
    Hidden,
}

pub struct Variable {
    pub written: String,
    /// What the driver calls it.
    pub name: String,
    pub role: Role,
}

pub struct Step {
    /// Its place in its trace, from 0.
    pub index: u64,
    pub action: String,
    pub parameters: State,
    /// Sorted by their written names.
    pub variables: Rc<[Variable]>,
    /// One for each of `variables`, as written.
    pub values: Vec<Value>,
    /// Its number in the state graph, if the trace is part of a cover.
    pub transition: Option<u32>,
}

impl Step {
    pub fn with_role(&self, wanted: impl Fn(Role) -> bool) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.variables.iter().zip(&self.values);
        all.filter(move |(variable, _)| wanted(variable.role)).map(|(variable, value)| (&*variable.name, value))
    }

    pub fn compared(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.with_role(|role| role == Role::Compared)
    }

    /// As in `Put(key = "a", value = 1)`.
    pub fn call(&self) -> String {
        let arguments: Vec<_> = self.parameters.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        match &*self.action {
            _ if self.index == 0 => "the initial state".to_owned(),
            "" if arguments.is_empty() => "an action that the trace does not name".to_owned(),
            action if arguments.is_empty() => action.to_owned(),
            action => format!("{action}({})", shortened(&arguments.join(", "), MAX_CALL_CHARS)),
        }
    }

    pub fn state_digest(&self) -> u64 {
        digest_of(|hasher| self.values.iter().for_each(|value| feed(value, hasher)))
    }

    /// Tells this step from others that leave the state with the digest `from`.
    pub fn transition_digest(&self, from: u64, to: u64) -> u64 {
        digest_of(|hasher| {
            (from, to, &self.action).hash(hasher);
            self.parameters.iter().for_each(|(_, value)| feed(value, hasher));
        })
    }
}

fn digest_of(feed: impl FnOnce(&mut DefaultHasher)) -> u64 {
    let mut hasher = DefaultHasher::new();
    feed(&mut hasher);
    hasher.finish()
}

/// The order within sets and maps does not count.
fn feed(value: &Value, hasher: &mut DefaultHasher) {
    let sum = |digests: &mut dyn Iterator<Item = u64>| digests.fold(0, u64::wrapping_add);
    match value {
        Value::Seq(items) | Value::Tuple(items) => {
            (b'[', items.len()).hash(hasher);
            items.iter().for_each(|item| feed(item, hasher));
        }
        Value::Record(fields) => {
            (b'{', fields.len()).hash(hasher);
            for (name, value) in fields {
                name.hash(hasher);
                feed(value, hasher);
            }
        }
        Value::Set(items) => (b's', sum(&mut items.iter().map(|item| digest_of(|own| feed(item, own))))).hash(hasher),
        Value::Map(pairs) => {
            let pair = |(key, value): &(Value, Value)| {
                digest_of(|own| [key, value].into_iter().for_each(|each| feed(each, own)))
            };
            (b'm', sum(&mut pairs.iter().map(pair))).hash(hasher);
        }
        scalar => scalar.hash(hasher),
    }
}

/// A trace's steps, of which the first is its initial state.
pub struct Steps<'a> {
    pub reader: ItfReader<'a>,
    pub variables: Rc<[Variable]>,
    has_parameter_variables: bool,
    index: u64,
}

impl<'a> Steps<'a> {
    pub fn new(reader: ItfReader<'a>, reading: &Reading) -> Result<Self, Diagnostic> {
        let variables = variables_of(reader.header(), reading);
        let is_known = |name: &&String| variables.iter().any(|each| each.name == **name || each.written == **name);
        if let Some(name) = reading.param_vars.iter().flatten().find(|name| !reading.is_literal && !is_known(name)) {
            let hint = did_you_mean(name, variables.iter().map(|variable| &*variable.name));
            return Err(Diagnostic::error(format!(
                "`param_vars` names {name}, which is no variable of the trace.{hint}"
            )));
        }
        let has_parameter_variables = variables.iter().any(|variable| variable.role == Role::Parameter);
        Ok(Self { reader, variables, has_parameter_variables, index: 0 })
    }

    pub fn meta(&self, key: &str) -> Option<&str> {
        find(&self.reader.header().meta, key)
    }

    fn step(&mut self, state: ItfState) -> Step {
        let (mut own_action, mut recorded_action, mut picks) = (None, None, None);
        let (mut values, mut parameters) = (Vec::with_capacity(self.variables.len()), State::new());
        for (name, value) in state.values {
            if let (ACTION_VARIABLE, Value::Str(action)) = (&*name, &value) {
                own_action = Some(action.clone());
            }
            match (self.variables.get(values.len()).filter(|variable| variable.written == name), value) {
                (Some(variable), value) => {
                    if variable.role == Role::Parameter {
                        parameters.push((variable.name.clone(), value.clone()));
                    }
                    values.push(value);
                }
                (None, Value::Str(action)) if name == ACTION_KEY => recorded_action = Some(action),
                (None, Value::Record(fields)) if name == ARGUMENTS_KEY => picks = Some(fields),
                _ => {}
            }
        }
        let mut action = own_action.or(recorded_action);
        if let Some(picks) = picks.filter(|_| !self.has_parameter_variables) {
            parameters = picks.into_iter().filter_map(|(name, pick)| Some((name, picked(pick)?))).collect();
        } else if let Some(call) = find(&state.meta, "action").filter(|_| action.is_none()) {
            let (name, arguments) = split_call(call);
            action = Some(name.to_owned());
            parameters = if self.has_parameter_variables { parameters } else { arguments };
        }
        let transition = find(&state.meta, "transition").and_then(|number| number.parse().ok());
        self.index += 1;
        let (index, variables) = (self.index - 1, Rc::clone(&self.variables));
        Step { index, action: action.unwrap_or_default(), parameters, variables, values, transition }
    }
}

impl Iterator for Steps<'_> {
    type Item = Result<Step, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.reader.next()?.map(|state| self.step(state)))
    }
}

fn find<'a>(meta: &'a [(String, String)], key: &str) -> Option<&'a str> {
    meta.iter().find(|(name, _)| name == key).map(|(_, text)| &**text)
}

/// What an option of Quint's holds.
fn picked(pick: Value) -> Option<Value> {
    match pick {
        Value::Record(mut fields) if fields.len() == 2 && fields[0].0 == "tag" && fields[1].0 == "value" => {
            let is_some = matches!(&fields[0].1, Value::Str(tag) if tag == "Some");
            fields.pop().map(|(_, value)| value).filter(|_| is_some)
        }
        bare => Some(bare),
    }
}

/// A counterexample of `tla_check` names its steps as in `Take(w1, 2)`, so the arguments have only their places.
fn split_call(call: &str) -> (&str, State) {
    let Some((name, arguments)) = call.strip_suffix(')').and_then(|call| call.split_once('(')) else {
        return (call, State::new());
    };
    match tla_syntax::printed::state(&format!("arguments = <<{arguments}>>")).pop() {
        Some((_, Value::Seq(values))) => (name, (1..).map(|place: u32| place.to_string()).zip(values).collect()),
        _ => (name, State::new()),
    }
}

fn variables_of(header: &Header, reading: &Reading) -> Rc<[Variable]> {
    let written: BTreeSet<_> =
        header.vars.iter().map(String::as_str).filter(|name| !name.starts_with("mbt::")).collect();
    let usual = [USUAL_PARAMETER_VARIABLE.to_owned()];
    let param_vars = match &reading.param_vars {
        Some(names) => names,
        None if header.param_vars.is_empty() && !reading.is_literal && written.contains(ACTION_VARIABLE) => &usual[..],
        None => &header.param_vars,
    };
    // Quint qualifies the variables of an instance, as in `main::bank::balance`.
    let last_part = |name: &str| name.rsplit("::").next().unwrap_or(name).to_owned();
    let keeps_own_steps = reading.is_literal || written.contains(ACTION_VARIABLE);
    let variable = |whole: &&str| {
        let is_unique = || written.iter().filter(|other| last_part(other) == last_part(whole)).count() == 1;
        let name = if !reading.is_literal && whole.contains("::") && is_unique() {
            last_part(whole)
        } else {
            (*whole).to_owned()
        };
        let is_in = |names: &[String]| names.iter().any(|each| *each == name || each == whole);
        let role = match &*name {
            _ if is_in(param_vars) => Role::Parameter,
            ACTION_VARIABLE => Role::Hidden,
            USUAL_PARAMETER_VARIABLE if keeps_own_steps => Role::Ignored,
            _ if is_in(&reading.ignore_vars) => Role::Ignored,
            _ if !reading.is_literal && HIDDEN_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => Role::Hidden,
            _ => Role::Compared,
        };
        Variable { written: (*whole).to_owned(), name, role }
    };
    written.iter().map(variable).collect()
}
