//! Apalache's traces, without what it adds for its own purposes.

use formal_core::diagnostic::Diagnostic;
use formal_core::itf::ItfReader;
use formal_core::trace::State;
use formal_core::value::Value;

const IN_LOOP: &str = "__InLoop";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Behaviour {
    pub states: Vec<State>,
    /// The values that the solver chose.
    pub constants: State,
    /// The state that follows the last one.
    pub loop_start: Option<usize>,
}

fn encodes_a_property(name: &str) -> bool {
    name == IN_LOOP
        || ["__saved_", "__temporal_"].iter().any(|start| name.starts_with(start))
        || (name.starts_with("__") && name.ends_with("_init"))
}

impl Behaviour {
    pub fn read(itf: &[u8]) -> Result<Self, Diagnostic> {
        let mut reader = ItfReader::over(itf, "Apalache's trace")?;
        let (mut behaviour, parameters) = (Self::default(), reader.header().params.clone());
        let is_temporal = reader.header().vars.iter().any(|name| name == IN_LOOP);
        for state in &mut reader {
            let values = state?.values.into_iter().map(|(name, value)| (name, value.normalized()));
            let (constants, mut state): (State, State) = values.partition(|(name, _)| parameters.contains(name));
            if behaviour.states.is_empty() {
                behaviour.constants = constants;
            } else if behaviour.loop_start.is_none() && state.contains(&(IN_LOOP.to_owned(), Value::Bool(true))) {
                behaviour.loop_start = Some(behaviour.states.len() - 1);
            }
            state.retain(|(name, _)| !(is_temporal && encodes_a_property(name)));
            behaviour.states.push(state);
        }
        Ok(behaviour)
    }

    pub fn steps(&self) -> usize {
        self.states.len().saturating_sub(1)
    }

    /// Apalache ends a lasso with its first state once more, and may stutter on the way.
    pub(crate) fn with_loop_closed(mut self) -> Self {
        let Some(start) = self.loop_start.filter(|start| self.states.get(*start) == self.states.last()) else {
            return Self { loop_start: None, ..self };
        };
        let mut cycle = self.states.split_off(start);
        cycle.dedup();
        cycle.truncate((cycle.len() - 1).max(1));
        self.states.dedup();
        self.states.pop_if(|last| *last == cycle[0]);
        self.loop_start = Some(self.states.len());
        self.states.append(&mut cycle);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn closed(values: &[i64], start: usize) -> (Vec<String>, Option<usize>) {
        let states = values.iter().map(|value| vec![("x".to_owned(), Value::Int(*value))]).collect();
        let closed = Behaviour { states, constants: Vec::new(), loop_start: Some(start) }.with_loop_closed();
        (closed.states.iter().map(|state| state[0].1.to_string()).collect(), closed.loop_start)
    }

    #[test]
    fn a_lasso_has_each_state_once() {
        let states = |text: &str| text.split(' ').map(str::to_owned).collect();
        assert_eq!(closed(&[0, 1, 2, 2], 2), (states("0 1 2"), Some(2)));
        assert_eq!(closed(&[0, 0, 1, 1, 2, 2, 1], 3), (states("0 1 2"), Some(1)));
        assert_eq!(closed(&[0, 1, 2], 1), (states("0 1 2"), None));
    }
}
