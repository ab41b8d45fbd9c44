//! Names the targets: a library for each module, so that an edit reruns only the checks that import it, and a check for
//! each cfg.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;
use tla_syntax::config::{Config, Keyword};
use tla_syntax::known_modules::NEWER_TLC_LABEL;

use super::doubts;
use super::imports::Imports;
use super::pairing::Model;
use super::sources::{File, Module, Sources};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    PluscalLibrary,
    QuintLibrary,
    QuintSimulate,
    QuintTest,
    TlaCheck,
    TlaLibrary,
}

impl Rule {
    pub const ALL: [Self; 6] = [
        Self::PluscalLibrary,
        Self::QuintLibrary,
        Self::QuintSimulate,
        Self::QuintTest,
        Self::TlaCheck,
        Self::TlaLibrary,
    ];

    pub fn is_check(self) -> bool {
        matches!(self, Self::QuintSimulate | Self::QuintTest | Self::TlaCheck)
    }
}

#[derive(Serialize)]
pub struct Target {
    pub rule: Rule,
    pub name: String,
    /// A library's only source, or what a check checks.
    pub module: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tlc: Option<String>,
    /// The main module of a Quint file that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    pub deps: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_imports: Vec<String>,
    /// What each doubt that it accepts is about.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub accept: BTreeMap<String, String>,
}

/// What a package has already.
#[derive(Default)]
pub struct Declared {
    pub names: Vec<String>,
    /// The name of a library, by the path of each of its modules.
    pub libraries: HashMap<String, String>,
}

/// A module that has a library keeps that one's name.
pub fn declare(sources: &Sources, imports: &Imports, models: &[Model], declared: &Declared) -> Vec<Target> {
    let mut names = Names::beside(declared, &[]);
    let name_for = |module: &Module| {
        declared.libraries.get(&module.file.path).cloned().unwrap_or_else(|| names.choose(&module.file, ""))
    };
    let library_names: Vec<_> = sources.modules.iter().map(name_for).collect();
    let label = |module: usize| format!(":{}", library_names[module]);

    let mut targets = Vec::new();
    for (index, (module, needs)) in sources.modules.iter().zip(&imports.0).enumerate() {
        let library = Target {
            rule: if module.lacks_translation { Rule::PluscalLibrary } else { Rule::TlaLibrary },
            name: library_names[index].clone(),
            module: module.file.path.clone(),
            config: None,
            main: None,
            tlc: imports.tlc(index).map(String::from),
            deps: needs.modules.iter().map(|&each| label(each)).chain(needs.labels.iter().cloned()).collect(),
            missing_imports: needs.missing.clone(),
            accept: BTreeMap::new(),
        };
        targets.push(library);
        for Model { cfg, .. } in models.iter().filter(|model| model.module == Some(index)) {
            let tlc = cfg.config.as_ref().and_then(tlc_for).or(imports.tlc(index));
            let modules: Vec<_> = imports.closure(index).into_iter().map(|each| &sources.modules[each]).collect();
            let is_whole = !imports.has_unseen_code(sources, index);
            let doubts =
                cfg.config.iter().flat_map(|config| doubts::foresee(config, module.file.stem(), &modules, is_whole));
            targets.push(Target {
                rule: Rule::TlaCheck,
                name: names.choose(&cfg.file, "_check"),
                module: module.file.path.clone(),
                config: Some(cfg.file.path.clone()),
                main: None,
                tlc: tlc.map(String::from),
                deps: vec![label(index)],
                missing_imports: Vec::new(),
                accept: doubts.map(|doubt| (doubt.name, doubt.message)).collect(),
            });
        }
    }
    targets
}

fn tlc_for(config: &Config) -> Option<&'static str> {
    use Keyword::{Alias, Periodic, Possible, Postcondition, Reward};
    let newer = [Alias, Periodic, Possible, Postcondition, Reward];
    newer.iter().any(|&keyword| !config.names(keyword).is_empty()).then_some(NEWER_TLC_LABEL)
}

/// The names in use, in lower case, because outputs are named after targets and some file systems ignore case.
pub struct Names(HashSet<String>);

impl Default for Names {
    fn default() -> Self {
        // In a pattern such as `:all`, Bazel gives these another meaning. BUILD is a file of the package.
        Self(["all", "all-targets", "build"].map(String::from).into())
    }
}

impl Names {
    pub fn beside(declared: &Declared, targets: &[Target]) -> Self {
        let mut names = Self::default();
        let taken = declared.names.iter().chain(targets.iter().map(|target| &target.name));
        names.0.extend(taken.map(|name| name.to_lowercase()));
        names
    }

    /// A name that needs no quoting in a shell. It has no dot, so no file has it, nor what a macro declares.
    pub fn choose(&mut self, file: &File, suffix: &str) -> String {
        let path = file.path_without_extension().replace(".toolbox/", "/");
        let plain = path.replace(|character: char| !character.is_ascii_alphanumeric() && character != '-', "_");
        let first = format!("{}{suffix}", plain.trim_start_matches('-'));
        let (mut name, mut number) = (first.clone(), 1);
        while name.is_empty() || !self.0.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{first}_{number}");
        }
        name
    }
}
