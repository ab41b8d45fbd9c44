//! What SANY says of the chosen operators, by way of the bridge's `Describe.java`, and which of them are refused.

use super::classpath::Source;
use super::text::{Place, Unit};
use super::{Link, Selection, module_of, stand_ins};
use anyhow::Result;
use diagnostics::Diagnostics;
use diagnostics::text::did_you_mean;
use fuzz_terms::definitions::Node;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use system::files;
use system::process;
use tla_model::source_map::SourceMap;
use tlc::jvm::Jvm;
use tlc::settings::Settings;

const FILE: &str = "description.json";
/// Apalache has its own versions of these, without recursion.
const REPLACED: [&str; 9] =
    ["Apalache", "Bags", "BagsExt", "FiniteSetsExt", "Folds", "Functions", "Sequences", "SequencesExt", "TLC"];
/// Operators and modules whose value is not a function of the arguments.
const IMPURE: [&str; 10] = [
    "Apalache!Gen",
    "CSV",
    "IOUtils",
    "Randomization",
    "TLC!JavaTime",
    "TLC!RandomElement",
    "TLC!TLCGet",
    "TLC!TLCSet",
    "TLCExt!TLCGetOrDefault",
    "TLCExt!Trace",
];

#[derive(Deserialize)]
pub struct Description {
    pub roots: BTreeMap<String, Root>,
    pub definitions: BTreeMap<String, Definition>,
    pub units: BTreeMap<String, Vec<Unit>>,
}

#[derive(Deserialize)]
pub struct Root {
    visible: Vec<String>,
    operators: BTreeMap<String, Operator>,
    pub has_class: bool,
}

#[derive(Deserialize)]
pub struct Operator {
    /// Its key among the definitions. It may come from an imported module.
    pub definition: String,
    /// Of each parameter.
    pub arities: Vec<u32>,
    level: u32,
}

#[derive(Deserialize)]
pub struct Definition {
    pub term: Node,
    facts: Vec<String>,
    pub start: Place,
}

impl Description {
    pub fn ask(
        jvm: &Jvm,
        sources: &BTreeMap<String, Source>,
        selections: &[Selection],
        java: &[PathBuf],
    ) -> Result<Self> {
        let source = |(module, Source { shown, text }): (&String, &Source)| tla_model::model::Source {
            module: module.clone(),
            path: shown.clone(),
            code: text.code(),
            ..Default::default()
        };
        let sources: Vec<_> = sources.iter().map(source).collect();
        stand_ins().try_for_each(|(name, text)| jvm.write(&format!("{name}.tla"), text))?;
        jvm.write_sources(&sources)?;
        let mut wanted = BTreeMap::<&str, Vec<&str>>::new();
        for Selection { module, operators, tlc_module, .. } in selections {
            for module in [module].into_iter().chain(tlc_module) {
                wanted.entry(module).or_default().extend(operators.iter().map(String::as_str));
            }
        }
        let settings = Settings::default().set("output", FILE).list("modules", wanted.keys());
        let settings =
            wanted.iter().fold(settings, |all, (module, names)| all.list(&format!("operators.{module}"), names));
        let flags = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xss64m", &settings.write(jvm)?];
        let command = jvm.command(&flags, java, "formal.tlc.Describe")?;
        let (_, output) = process::output_of(command)?;
        let parsed = tlc::sany::read_output(&output, &Vec::from_iter(wanted.into_keys()));
        Diagnostics::check(parsed.error_diagnostics(SourceMap::exact(&sources)))?;
        files::read_json(&jvm.working_directory().join(FILE))
    }

    /// An error is the reason to refuse it.
    pub fn operator(&self, module: &str, name: &str) -> Result<&Operator, String> {
        let root = &self.roots[module];
        root.operators.get(name).ok_or_else(|| {
            let hint = did_you_mean(name, root.visible.iter().map(String::as_str));
            format!("module {module} does not define {name}, or defines it as LOCAL.{hint}")
        })
    }

    /// An operator's definition and all that it uses.
    fn helpers<'a>(&'a self, operator: &'a Operator) -> BTreeSet<&'a str> {
        let mut found = BTreeSet::from([&*operator.definition]);
        let mut pending = vec![&self.definitions[&operator.definition].term];
        while let Some(node) = pending.pop() {
            if node.operator == "$Call" && found.insert(&node.names[0]) {
                pending.push(&self.definitions[&node.names[0]].term);
            }
            pending.extend(&node.operands);
        }
        found
    }

    /// A helper whose recursion Apalache would meet.
    pub fn recursion_in<'a>(&'a self, operator: &'a Operator) -> Option<&'a str> {
        let is_recursive = |name: &&str| self.definitions[*name].facts.iter().any(|fact| fact == "recursion");
        self.helpers(operator).into_iter().filter(|name| !REPLACED.contains(&module_of(name))).find(is_recursive)
    }

    fn check_pure(&self, operator: &Operator) -> Result<(), String> {
        if let Some(index) = operator.arities.iter().position(|arity| *arity > 0) {
            return Err(format!("it is not first-order: its parameter {} is an operator.", index + 1));
        }
        match operator.level {
            2 => return Err("it is not free of state: it is an action.".to_owned()),
            3 => return Err("it is not free of state: it is a temporal formula.".to_owned()),
            _ => {}
        }
        for helper in self.helpers(operator) {
            let user = if helper == operator.definition { "it".to_owned() } else { format!("its helper {helper}") };
            if let Some(fact) = self.definitions[helper].facts.iter().find(|fact| *fact != "recursion") {
                return Err(format!("it is not free of state: {user} uses the {fact}. Make that a parameter."));
            } else if IMPURE.contains(&helper) || IMPURE.contains(&module_of(helper)) {
                return Err(format!("it is not free of state: it uses {helper}."));
            }
        }
        if operator.level > 0 { Err("it is not free of state.".to_owned()) } else { Ok(()) }
    }

    /// An error is the reason to refuse it.
    pub fn check(&self, selection: &Selection, name: &str) -> Result<(), String> {
        let operator = self.operator(&selection.module, name)?;
        self.check_pure(operator)?;
        if let Some(helper) = self.recursion_in(operator).filter(|_| selection.link != Link::Instance) {
            return Err(format!(
                "{helper} is recursive, which Apalache cannot evaluate. Write it with a fold, and make the recursive \
                 module the `tlc_module` of a `diff` link."
            ));
        }
        let Some(tlc_module) = &selection.tlc_module else { return Ok(()) };
        let twin = self.operator(tlc_module, name)?;
        let (ours, theirs) = (operator.arities.len(), twin.arities.len());
        if ours != theirs {
            return Err(format!("its number of parameters is {ours}, but that of {tlc_module}!{name} is {theirs}."));
        }
        self.check_pure(twin).map_err(|reason| format!("as {tlc_module} defines it, {reason}"))
    }
}
