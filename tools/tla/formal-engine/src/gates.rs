//! Which actions are worth trying in a state. Most start with a guard on one variable, such as `pc[p] = "a"`, so that
//! variable's value rules most of them out at once.

use crate::machine::Machine;
use crate::program::Program;
use crate::values::Value;
use rustc_hash::FxHashMap;

/// A variable with more values than this forgets them all.
const MAX_WORDS: usize = 1 << 16;
/// Fewer guards are quicker to evaluate than to look up.
const MIN_ACTIONS: usize = 3;

struct Gate {
    variable: usize,
    actions: Vec<usize>,
    /// For each value, where its set of actions starts in `sets`.
    known: FxHashMap<Value, usize>,
    sets: Vec<u64>,
}

pub struct Gates {
    gates: Vec<Gate>,
    all: Vec<u64>,
}

impl Gates {
    pub fn new(program: &Program) -> Self {
        let mut gates = Vec::from_iter((0..program.variables).map(|variable| Gate {
            variable,
            actions: Vec::new(),
            known: FxHashMap::default(),
            sets: Vec::new(),
        }));
        let mut all = vec![0; program.actions.len().div_ceil(64)];
        for (index, action) in program.actions.iter().enumerate() {
            all[index / 64] |= 1 << (index % 64);
            program.groups[action.group].gate.into_iter().for_each(|(variable, _)| gates[variable].actions.push(index));
        }
        gates.retain(|gate| gate.actions.len() >= MIN_ACTIONS);
        Self { gates, all }
    }

    /// Lists them for the machine's current state.
    pub fn open(&mut self, machine: &mut Machine<'_>, set: &mut Vec<u64>, actions: &mut Vec<u32>) {
        set.clone_from(&self.all);
        for gate in &mut self.gates {
            let known = gate.known.get(&machine.slots[gate.variable]).copied();
            let start = known.unwrap_or_else(|| gate.learn(machine, &self.all));
            set.iter_mut().zip(&gate.sets[start..]).for_each(|(word, allowed)| *word &= allowed);
        }
        actions.clear();
        for (index, word) in set.iter_mut().enumerate() {
            while *word != 0 {
                actions.push(index as u32 * 64 + word.trailing_zeros());
                *word &= *word - 1;
            }
        }
    }
}

impl Gate {
    #[cold]
    fn learn(&mut self, machine: &mut Machine<'_>, all: &[u64]) -> usize {
        if self.sets.len() > MAX_WORDS {
            self.known.clear();
            self.sets.clear();
        }
        let (start, program) = (self.sets.len(), machine.program);
        self.sets.extend(all);
        for index in &self.actions {
            let action = &program.actions[*index];
            action.arguments.iter().for_each(|(slot, value)| machine.slots[*slot as usize] = *value);
            // A guard that fails will fail again in its action, which reports it.
            if program.groups[action.group].gate.is_some_and(|(_, guards)| matches!(machine.holds(guards), Ok(false))) {
                self.sets[start + index / 64] &= !(1 << (index % 64));
            }
        }
        self.known.insert(machine.slots[self.variable], start);
        start
    }
}
