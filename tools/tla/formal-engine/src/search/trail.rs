//! How each state was first reached. That is needed only after a failure, so it stays on disk.

use crate::machine::{Step, Steps};
use crate::values::Value;
use crate::worker::Worker;
use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

pub const NO_PARENT: u32 = u32::MAX;

pub struct Trail(BufWriter<File>);

impl Trail {
    pub fn new() -> io::Result<Self> {
        Ok(Self(BufWriter::with_capacity(1 << 18, tempfile::tempfile_in(".")?)))
    }

    /// States are numbered as they are added.
    pub fn add(&mut self, step: &Step) -> io::Result<()> {
        self.0.write_all(&(u64::from(step.parent) << 32 | u64::from(step.ordinal)).to_le_bytes())
    }

    /// A state's parent, and which of its steps led on.
    fn link(&mut self, state: u32) -> io::Result<(u32, usize)> {
        let mut bytes = [0; 8];
        self.0.seek(SeekFrom::Start(u64::from(state) * 8))?;
        self.0.get_mut().read_exact(&mut bytes)?;
        let bits = u64::from_le_bytes(bytes);
        Ok(((bits >> 32) as u32, bits as u32 as usize))
    }

    /// From an initial state to `last`. Nothing may be added afterwards.
    pub fn way_to(&mut self, mut last: u32) -> io::Result<Vec<u32>> {
        let mut way = Vec::new();
        while last != NO_PARENT {
            way.push(last);
            last = self.link(last)?.0;
        }
        way.reverse();
        Ok(way)
    }

    /// Finds them again, by the steps that first led to them.
    pub fn states(&mut self, numbers: &[u32], worker: &mut Worker<'_>) -> Result<Vec<Vec<Value>>> {
        let (mut known, mut initial) = (FxHashMap::<u32, Vec<Value>>::default(), Steps::default());
        // A failure comes after the steps that are wanted here.
        let _ = worker.initial_states(&mut initial);
        let variables = worker.machine.program.variables;
        for wanted in numbers {
            let (mut links, mut number) = (Vec::new(), *wanted);
            while number != NO_PARENT && !known.contains_key(&number) {
                let (parent, ordinal) = self.link(number)?;
                links.push((number, parent, ordinal));
                number = parent;
            }
            for (number, parent, ordinal) in links.into_iter().rev() {
                let mut steps = Steps::default();
                let _ = known.get(&parent).map(|parent| worker.expand(parent, 0, &mut steps));
                let states = if parent == NO_PARENT { &initial.states } else { &steps.states };
                let state = states.chunks(variables).nth(ordinal).context("a step could not be taken again")?;
                known.insert(number, state.to_vec());
            }
        }
        Ok(numbers.iter().map(|number| known[number].clone()).collect())
    }
}
