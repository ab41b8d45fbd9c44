//! What to generate, as a target or a campaign asks for it.

use crate::form::Form;
use diagnostics::text::did_you_mean;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The most operators in an expression, apart from those that only write down a value.
    pub max_nodes: u32,
    pub max_type_depth: u32,
    pub max_collection_size: u32,
    pub max_steps: u32,
    pub machine_percent: u32,
    /// Categories of forms.
    pub ignore: Vec<String>,
    /// By the name of a form, or `Module!Operator`.
    pub weights: BTreeMap<String, u32>,
}

impl Default for Settings {
    fn default() -> Self {
        let (ignore, weights) = Default::default();
        Self {
            max_nodes: 8,
            max_type_depth: 2,
            max_collection_size: 4,
            max_steps: 3,
            machine_percent: 1,
            ignore,
            weights,
        }
    }
}

/// FuzzTLA has these categories. No checker evaluates their forms, so they are never generated.
const ALWAYS_IGNORED: [&str; 2] = ["unbound", "exotic"];

fn default_weight(form: Form) -> u32 {
    match form {
        Form::Name | Form::Prime | Form::PrimeEqual => 4,
        Form::Always | Form::Eventually | Form::LeadsTo | Form::Apply | Form::Equal | Form::In => 3,
        _ => 1,
    }
}

/// The categories without which a form cannot be written, beside its own.
fn needs(form: Form) -> &'static [&'static str] {
    use Form::*;
    match form {
        Sequences | Product | Records | VariantFilter | FoldSet | PrimeIn => &["set"],
        FoldSequence => &["sequence"],
        _ if ["finite_set", "universe", "quantifier", "function"].contains(&form.category()) => &["set"],
        _ => &[],
    }
}

impl Settings {
    /// The weight of each form, in the order of [`Form::ALL`]. An error says which setting is wrong.
    pub fn form_weights(&self, operators: &[&str]) -> Result<Vec<u32>, String> {
        let ranges = [
            ("max_nodes", self.max_nodes, 1, 200),
            ("max_type_depth", self.max_type_depth, 0, 4),
            ("max_collection_size", self.max_collection_size, 1, 32),
            ("max_steps", self.max_steps, 1, 10),
            ("machine_percent", self.machine_percent, 0, 100),
        ];
        if let Some((name, value, low, high)) = ranges.iter().find(|(_, value, low, high)| value < low || value > high)
        {
            return Err(format!("`{name}` is {value}, but must be from {low} to {high}."));
        }
        let forms = || Form::ALL.iter().filter(|form| form.category() != "structure");
        let categories = || forms().map(|form| form.category()).filter(|name| *name != "core").chain(ALWAYS_IGNORED);
        if let Some(name) = self.ignore.iter().find(|name| !categories().any(|known| known == *name)) {
            let mut known: Vec<_> = categories().collect();
            known.dedup();
            return Err(format!("`ignore` has `{name}`, which is none of the categories: {}.", known.join(", ")));
        }
        let names = || forms().map(|form| form.name()).chain(operators.iter().copied());
        if let Some(name) = self.weights.keys().find(|name| !names().any(|known| known == *name)) {
            let hint = did_you_mean(name, names());
            return Err(format!(
                "`weights` has `{name}`, which is neither a form nor an operator of the library.{hint}"
            ));
        }
        let weight = |form: &Form| {
            let is_ignored = self.ignore.iter().any(|name| name == form.category() || needs(*form).contains(&&**name));
            if is_ignored { 0 } else { self.weights.get(form.name()).copied().unwrap_or(default_weight(*form)) }
        };
        Ok(Form::ALL.iter().map(weight).collect())
    }
}
