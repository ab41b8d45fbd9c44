//! A library that is ready for fuzzing: typed operators, and their modules cut down to what those need.

pub mod build;
mod classpath;
mod description;
mod text;
mod typing;

use anyhow::{Result, anyhow};
use fuzz_terms::definitions::{Definitions, Node};
use fuzz_terms::generate::{Generator, Operator, Settings};
use fuzz_terms::signature::{Aliases, Signature};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use verdicts::result::Input;

pub use classpath::{Entry, files_in};
pub use text::Text;

/// Apalache's own modules, which TLC lacks.
pub fn stand_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
    ["Apalache", "Option", "Variants"]
        .into_iter()
        .filter_map(|name| Some((name, tla_model::apalache_library::text_of(name)?)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    #[default]
    Inline,
    Instance,
    Diff,
}

/// Some operators of one module, as in FuzzTLA's `custom_operators`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Selection {
    pub module: String,
    pub operators: Vec<String>,
    #[serde(default)]
    pub link: Link,
    pub tlc_module: Option<String>,
}

/// What a target or a library file asks for.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Wanted {
    pub classpath: Vec<Entry>,
    pub custom_operators: Vec<Selection>,
    pub weights: BTreeMap<String, u32>,
    pub types: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Export {
    pub signature: String,
    /// `types`, `apalache` or `annotation`.
    pub typed_by: String,
    /// Its module recurses, or Apalache lacks it or cannot type it.
    pub is_for_tlc_only: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Module {
    /// With no comments but type annotations.
    pub text: String,
    pub imports: Vec<String>,
    /// Whether a Java class bears its name. TLC takes overrides from that only if the root module extends this one.
    pub has_class: bool,
}

/// A jar, or a directory of classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Java {
    /// A runfile, or a path from the corpus.
    pub path: PathBuf,
    pub needs_newer_tlc: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Library {
    pub selections: Vec<Selection>,
    /// By `Module!Operator`.
    pub operators: BTreeMap<String, Export>,
    pub modules: BTreeMap<String, Module>,
    pub definitions: BTreeMap<String, Node>,
    pub java: Vec<Java>,
    pub weights: BTreeMap<String, u32>,
    pub inputs: Vec<Input>,
}

pub fn module_of(operator: &str) -> &str {
    operator.split('!').next().unwrap_or(operator)
}

impl Library {
    pub fn selection(&self, module: &str) -> Option<&Selection> {
        self.selections.iter().find(|each| each.module == module)
    }

    pub fn link_of(&self, operator: &str) -> Link {
        self.selection(module_of(operator)).map_or(Link::Inline, |selection| selection.link)
    }

    /// The weights in `settings` take the place of the library's.
    pub fn generator(&self, mut settings: Settings) -> Result<Generator> {
        settings.weights = self.weights.clone().into_iter().chain(settings.weights).collect();
        let operator = |(name, export): (&String, &Export)| {
            Ok(Operator {
                name: name.as_str().into(),
                signature: Signature::parse(&export.signature, &Aliases::new())?,
            })
        };
        let operators = self.operators.iter().map(operator).collect::<Result<_, String>>();
        let generator = operators.and_then(|all| Generator::new(settings, all, Definitions::new(&self.definitions)));
        generator.map_err(|cause| anyhow!(cause))
    }

    /// Those of `roots` that are the library's, and all that they import.
    pub fn closure<'a>(&'a self, roots: impl IntoIterator<Item = &'a str>) -> BTreeMap<&'a str, &'a Module> {
        let (mut found, mut pending) = (BTreeMap::new(), Vec::from_iter(roots));
        while let Some(name) = pending.pop() {
            if let Some(module) = self.modules.get(name).filter(|module| found.insert(name, *module).is_none()) {
                pending.extend(module.imports.iter().map(String::as_str));
            }
        }
        found
    }
}
