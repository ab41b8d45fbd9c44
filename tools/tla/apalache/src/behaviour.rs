//! Apalache's traces, without what it adds for its own purposes.

use crate::naming::{self, ACTION_FIELD};
use diagnostics::Diagnostic;
use model_values::itf::ItfReader;
use model_values::trace::State;
use model_values::value::Value;
use std::collections::BTreeMap;
use std::fmt;

const IN_LOOP: &str = "__InLoop";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Behaviour {
    pub states: Vec<State>,
    /// If the steps were named, by the index of the state that each leads to. A lasso has one more.
    pub calls: BTreeMap<usize, Call>,
    /// The values that the solver chose.
    pub constants: State,
    /// The state that follows the last one.
    pub loop_start: Option<usize>,
    /// Each variable's type.
    pub types: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub action: String,
    /// In the order of the parameters.
    pub arguments: Vec<(String, Value)>,
}

impl Call {
    fn recorded_in(variant: Value) -> Option<Self> {
        let Value::Record(mut variant) = variant else { return None };
        let (_, Value::Record(mut fields)) = variant.pop()? else { return None };
        let (_, Value::Str(action)) = fields.pop_if(|(name, _)| name == ACTION_FIELD)? else { return None };
        let argument = |(field, value): (String, Value)| Some((field.split_once('_')?.1.to_owned(), value));
        Some(Self { action, arguments: fields.into_iter().filter_map(argument).collect() })
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.arguments.iter().map(|(_, value)| value.to_string()).collect();
        if values.is_empty() { f.write_str(&self.action) } else { write!(f, "{}({})", self.action, values.join(", ")) }
    }
}

fn encodes_a_property(name: &str) -> bool {
    name == IN_LOOP
        || ["__saved_", "__temporal_"].iter().any(|start| name.starts_with(start))
        || (name.starts_with("__") && name.ends_with("_init"))
}

/// The reader keeps only the strings of `#meta`.
fn types_in(itf: &[u8]) -> Option<BTreeMap<String, String>> {
    #[derive(serde::Deserialize)]
    struct Trace {
        #[serde(rename = "#meta")]
        meta: serde_json::Value,
    }
    serde_json::from_value(serde_json::from_slice::<Trace>(itf).ok()?.meta.get_mut("varTypes")?.take()).ok()
}

impl Behaviour {
    pub fn read(itf: &[u8]) -> Result<Self, Diagnostic> {
        let mut reader = ItfReader::over(itf, "Apalache's trace")?;
        let (mut behaviour, parameters) = (Self::default(), reader.header().params.clone());
        let is_temporal = reader.header().vars.iter().any(|name| name == IN_LOOP);
        let is_hidden = |name: &str| name == naming::VARIABLE || (is_temporal && encodes_a_property(name));
        for (index, state) in (&mut reader).enumerate() {
            let values = state?.values.into_iter().map(|(name, value)| (name, value.normalized()));
            let (constants, state): (State, State) = values.partition(|(name, _)| parameters.contains(name));
            let (hidden, state): (State, State) = state.into_iter().partition(|(name, _)| is_hidden(name));
            behaviour.states.push(state);
            if index == 0 {
                behaviour.constants = constants;
                continue;
            }
            for (name, value) in hidden {
                if name == naming::VARIABLE {
                    behaviour.calls.extend(Call::recorded_in(value).map(|call| (index, call)));
                } else if name == IN_LOOP && value == Value::Bool(true) {
                    behaviour.loop_start.get_or_insert(index - 1);
                }
            }
        }
        behaviour.types = types_in(itf).unwrap_or_default();
        behaviour.types.retain(|name, _| !is_hidden(name));
        Ok(behaviour)
    }

    pub fn steps(&self) -> usize {
        self.states.len().saturating_sub(1)
    }

    pub fn values(&mut self) -> impl Iterator<Item = &mut Value> {
        let arguments = self.calls.values_mut().flat_map(|call| &mut call.arguments);
        self.states.iter_mut().flatten().chain(&mut self.constants).chain(arguments).map(|(_, value)| value)
    }

    /// Apalache ends a lasso with its first state once more, and may stutter on the way.
    pub(crate) fn with_loop_closed(mut self) -> Self {
        let Some(start) = self.loop_start.take().filter(|start| self.states.get(*start) == self.states.last()) else {
            return self;
        };
        let (states, mut calls) = (std::mem::take(&mut self.states), std::mem::take(&mut self.calls));
        let mut first = 0;
        for (index, state) in states.into_iter().enumerate() {
            if self.states.last() != Some(&state) {
                self.calls.extend(calls.remove(&index).map(|call| (self.states.len(), call)));
                self.states.push(state);
            }
            first = if index == start { self.steps() } else { first };
        }
        if first < self.steps() {
            self.states.pop();
            // The loop may begin sooner than Apalache entered it.
            while first > 0 && self.states[first - 1] == self.states[self.steps()] {
                self.calls.remove(&self.states.len());
                self.states.pop();
                first -= 1;
            }
        }
        Self { loop_start: Some(first), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is named after the state that it leads to.
    fn closed(values: &[i64], start: usize) -> String {
        let states = values.iter().map(|value| vec![("x".to_owned(), Value::Int(*value))]).collect();
        let call = |value: &i64| Call { action: format!("To{value}"), arguments: Vec::new() };
        let calls = values.iter().map(call).enumerate().skip(1).collect();
        let closed = Behaviour { states, calls, loop_start: Some(start), ..Behaviour::default() }.with_loop_closed();
        let states: String = closed.states.iter().map(|state| state[0].1.to_string()).collect();
        let calls: Vec<_> = closed.calls.iter().map(|(index, call)| format!("{index}:{call}")).collect();
        format!("{states} {:?} {}", closed.loop_start, calls.join(" "))
    }

    #[test]
    fn a_lasso_has_each_state_once() {
        assert_eq!(closed(&[0, 1, 2, 2], 2), "012 Some(2) 1:To1 2:To2");
        assert_eq!(closed(&[0, 0, 1, 1, 2, 2, 1], 3), "012 Some(1) 1:To1 2:To2 3:To1");
        assert_eq!(closed(&[0, 1, 0, 1], 1), "01 Some(0) 1:To1 2:To0");
        assert_eq!(closed(&[0, 1, 2], 1), "012 None 1:To1 2:To2");
    }
}
