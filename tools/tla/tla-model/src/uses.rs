//! A module's symbols, and which definitions each can evaluate.

use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// SANY's number for a definition.
pub type Id = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SymbolKind {
    Constant,
    Variable,
    Definition,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Symbol {
    #[serde(default)]
    pub id: Id,
    pub name: String,
    pub kind: SymbolKind,
    pub arity: i32,
    /// 0 for a constant, 1 for a state function, 2 for an action and 3 for a temporal formula.
    pub level: u32,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Definition {
    pub id: Id,
    /// Where it is written, whatever instance it is reached through.
    pub module: String,
    pub name: String,
    /// Whether TLC's own jar has Java that takes its place.
    pub is_built_in: bool,
    pub uses: Vec<Id>,
}

#[derive(Debug, Default)]
pub struct Uses {
    pub definitions: BTreeMap<Id, Definition>,
    /// For each `ASSUME` that TLC checks, what it mentions.
    pub assumptions: Vec<Vec<Id>>,
}

impl Uses {
    /// All that `roots` and the assumptions mention, at any depth, but for the definitions that a cfg has `replaced`.
    pub fn reached(&self, roots: impl IntoIterator<Item = Id>, replaced: &BTreeSet<Id>) -> Vec<&Definition> {
        let mut pending: Vec<_> = roots.into_iter().chain(self.assumptions.iter().flatten().copied()).collect();
        let (mut met, mut reached) = (replaced.clone(), Vec::new());
        while let Some(id) = pending.pop() {
            if let Some(definition) = self.definitions.get(&id).filter(|_| met.insert(id)) {
                pending.extend(&definition.uses);
                reached.push(definition);
            }
        }
        reached.sort_by_key(|each| (&each.module, &each.name));
        reached
    }
}
