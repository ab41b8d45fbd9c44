//! The state graph, with what the liveness checks say of each state and step.

use super::slice::{OUTSIDE, Slice};
use crate::program::Program;
use rustc_hash::FxHashMap;

/// The checks that hold, by its place in `Graph::labels`.
pub type Label = u32;

pub struct Graph {
    numbers: FxHashMap<u64, u32>,
    /// Where the edges of each explored state start, and where the last one's end.
    starts: Vec<usize>,
    /// A target and a label. Each state's first is its stuttering step.
    edges: Vec<(u32, Label)>,
    pub state_labels: Vec<Label>,
    pub labels: Vec<Box<[u32]>>,
    known_labels: FxHashMap<Box<[u32]>, Label>,
    pub initial_states: u32,
    state_words: usize,
    step_words: usize,
}

impl Graph {
    pub fn new(program: &Program) -> Self {
        Self {
            numbers: FxHashMap::default(),
            starts: vec![0],
            edges: Vec::new(),
            state_labels: Vec::new(),
            labels: Vec::new(),
            known_labels: FxHashMap::default(),
            initial_states: 0,
            state_words: program.state_checks.len().div_ceil(32),
            step_words: program.step_checks.len().div_ceil(32),
        }
    }

    pub fn bytes(&self) -> usize {
        self.numbers.capacity() * 17 + size_of_val(&*self.edges) + self.starts.len() * 12
    }

    pub fn explored(&self) -> u32 {
        self.state_labels.len() as u32
    }

    pub fn edges(&self, state: u32) -> &[(u32, Label)] {
        &self.edges[self.starts[state as usize]..self.starts[state as usize + 1]]
    }

    pub fn has(&self, label: Label, check: usize) -> bool {
        self.labels[label as usize][check / 32] >> (check % 32) & 1 == 1
    }

    fn label(&mut self, words: &[u32]) -> Label {
        self.known_labels.get(words).copied().unwrap_or_else(|| {
            self.known_labels.insert(words.into(), self.labels.len() as Label);
            self.labels.push(words.into());
            self.labels.len() as Label - 1
        })
    }

    /// For each slice in turn, if it had no trouble.
    pub fn add(&mut self, slice: &Slice) {
        for step in &slice.fresh {
            self.numbers.insert(slice.prints[*step as usize], self.numbers.len() as u32);
        }
        if slice.parents.is_empty() && self.explored() == 0 {
            self.initial_states = self.numbers.len() as u32;
        }
        let inside = slice.steps.steps.iter().zip(&slice.prints).filter(|(_, print)| **print != OUTSIDE);
        let (mut inside, width) = (inside.enumerate().peekable(), self.state_words + self.step_words);
        for (index, parent) in slice.parents.clone().enumerate() {
            let (own, stuttering) = slice.state_labels[index * width..][..width].split_at(self.state_words);
            let (own, stuttering) = (self.label(own), self.label(stuttering));
            self.state_labels.push(own);
            self.edges.push((parent, stuttering));
            while let Some((index, (_, print))) = inside.next_if(|(_, (step, _))| step.parent == parent) {
                let label = self.label(&slice.step_labels[index * self.step_words..][..self.step_words]);
                self.edges.extend(Some((self.numbers[print], label)).filter(|(target, _)| *target != parent));
            }
            self.starts.push(self.edges.len());
        }
    }
}
