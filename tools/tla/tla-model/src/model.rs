//! A model that is ready to search. It is a test's input, so it holds only what can change the test's result.

use crate::origin::Origin;
use diagnostics::{Diagnostic, Diagnostics};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tla_syntax::config::Config;
use verdicts::caveat::Raised;
use verdicts::finding::Finding;
use verdicts::result::Input;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Model {
    pub root: String,
    /// The root module and all that it imports, except TLC's standard modules.
    pub sources: Vec<Source>,
    /// Whether empty lines were removed, so that line numbers mean nothing to the user.
    pub ignores_layout: bool,
    pub config: Config,
    /// Whether the cfg names behaviours. Otherwise TLC checks only assumptions.
    pub has_behaviour: bool,
    pub check_deadlock: bool,
    pub invariants: Vec<Goal>,
    pub properties: Vec<Goal>,
    pub postconditions: Vec<Goal>,
    pub reachable: Vec<Goal>,
    pub must_fire: Vec<String>,
    pub constants: BTreeMap<String, String>,
    /// State and action constraints, as the user wrote them.
    pub constraints: Vec<String>,
    pub symmetry: Option<String>,
    pub view: Option<String>,
    /// Whether it can evaluate an `Assert` or, if it has no behaviours, an `ASSUME`.
    pub has_assertions: bool,
    /// One that it can evaluate, such as `RandomElement`.
    pub random_operator: Option<String>,
    /// Runfiles for the class path.
    pub jars: Vec<String>,
    /// An error among these makes the check incomplete, with no search.
    pub diagnostics: Vec<Diagnostic>,
    /// Those of them that are about the modules, such as a stale translation, and not about the configuration.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub module_diagnostics: Vec<Diagnostic>,
    /// Those that hold before any search.
    pub caveats: Vec<Raised>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symbolic: Option<Symbolic>,
}

impl Model {
    /// Calls each goal of a translated model what its target does.
    pub fn name_goals_as_in_quint(&mut self) {
        let inductive = self.symbolic.iter_mut().flat_map(|symbolic| &mut symbolic.inductive_invariant);
        for goal in self.invariants.iter_mut().chain(&mut self.properties).chain(&mut self.reachable).chain(inductive) {
            let mut origins = self.sources.iter().filter_map(|source| source.quint.as_ref());
            if let Some(name) = origins.find_map(|origin| origin.names.get(&goal.name)) {
                goal.name.clone_from(name);
            }
        }
    }

    /// Starts a check's finding with what is known of the model. Fails if the model cannot be checked.
    pub fn introduce(&self, finding: &mut Finding) -> Result<(), Diagnostics> {
        let config = self.config.to_string();
        let code =
            self.sources.iter().map(|source| (&*source.path, &source.code)).chain([("<configuration>", &config)]);
        let input = |(path, text): (&str, &String)| Input {
            path: path.to_owned(),
            sha256: system::files::sha256(text.as_bytes()),
        };
        finding.inputs.extend(code.map(input));
        for origin in self.sources.iter().filter_map(|source| source.quint.as_ref()) {
            origin.introduce(finding);
        }
        finding.caveats.extend_from_slice(&self.caveats);
        let (errors, remarks): (Vec<_>, Vec<_>) = self.diagnostics.iter().cloned().partition(Diagnostic::is_error);
        finding.diagnostics.extend(remarks);
        Diagnostics::check(errors)
    }
}

/// What only a model for Apalache has. Its sources keep their type annotations, and define the values of constants.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Symbolic {
    pub variables: Vec<String>,
    pub cinit: Option<Goal>,
    pub inductive_invariant: Option<Goal>,
    /// If `inductive_invariant` is one lemma of several: all that holds before its step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub premises: Option<Goal>,
    /// The definitions of those invariants that are about a step.
    pub action_invariants: Vec<String>,
    /// The constants and definitions that Apalache must replace.
    pub overridden: Vec<String>,
    /// Each model value, by the string that stands for it.
    pub model_values: BTreeMap<String, String>,
}

/// A formula to check. For one that the target gives as an expression, the two fields differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    pub name: String,
    pub definition: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub module: String,
    /// As messages show it.
    pub path: String,
    pub code: String,
    pub translation: Option<Translation>,
    pub definitions: Vec<Extent>,
    /// The lines that were added for the target's attributes, each named by its attribute and text.
    pub additions: Vec<Extent>,
    /// For coverage alone: by line of a PlusCal translation, the algorithm's line, if it came from one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<(u32, Option<u32>)>,
    /// For a module that was translated from Quint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quint: Option<Origin>,
}

impl Source {
    /// Adds to the end of the module. Each addition is what messages call it, and its text.
    pub fn append(&mut self, additions: impl IntoIterator<Item = (String, String)>) {
        let end = self.code.split_off(tla_syntax::module::end_of_first_module(&self.code));
        if !self.code.ends_with('\n') {
            self.code.push('\n');
        }
        for (name, text) in additions {
            let first = self.code.lines().count() as u32 + 1;
            self.additions.push(Extent { name, lines: (first, first + text.lines().count() as u32 - 1) });
            self.code.extend([&text, "\n"]);
        }
        self.code += &end;
    }
}

/// Lines that the PlusCal translator wrote in the build, which the user's file lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Translation {
    pub generated_path: String,
    pub first_line: u32,
    pub last_line: u32,
    /// The number in the user's file of the line that follows them.
    pub next_source_line: u32,
    /// The algorithm's labels, each of which becomes an action.
    pub labels: Vec<tla_syntax::Name>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub name: String,
    /// The first and the last.
    pub lines: (u32, u32),
}

impl Extent {
    pub fn contains(&self, line: u32) -> bool {
        (self.lines.0..=self.lines.1).contains(&line)
    }
}
