//! What a module must import for some terms. A term reads the same for every checker, and only the imports differ.

use super::Checker;
use crate::library::{Library, Link, Text, module_of, stand_ins};
use anyhow::Result;
use fuzz_terms::form::Form;
use fuzz_terms::literal::MODEL;
use fuzz_terms::literal::MODEL_NAMES;
use fuzz_terms::print::{self, Dialect};
use fuzz_terms::term::Term;
use std::collections::{BTreeMap, BTreeSet};

/// Java overrides go by a module's name, so a copy under another name has none.
const COPY_SUFFIX: &str = "_Definitions";

pub struct Imports {
    /// The lines that follow the module's first.
    pub header: String,
    /// For TLC's cfg.
    pub constants: String,
    /// The text of each module that the checker lacks.
    pub modules: BTreeMap<String, String>,
}

impl Checker {
    pub fn dialect(self) -> Dialect {
        if self == Self::Apalache { Dialect::Apalache } else { Dialect::Tlc }
    }
}

impl Imports {
    /// `extra` are further standard modules to extend.
    pub fn of(terms: &[&Term], checker: Checker, library: &Library, extra: &[&str]) -> Result<Self> {
        let mut extended = BTreeSet::from_iter(["FiniteSets", "Integers", "Sequences"].iter().chain(extra).copied());
        let (mut called, mut has_model_values) = (BTreeSet::new(), false);
        let fillers = Vec::from_iter(terms.iter().flat_map(|term| print::fillers(term)));
        for term in terms.iter().copied().chain(&fillers).flat_map(Term::subterms) {
            match (term.form, term.form.category()) {
                (Form::Call, _) => drop(called.insert(module_of(term.name()))),
                (Form::ModelValue, _) => has_model_values = checker != Checker::Apalache,
                (Form::FunctionLiteral, _) => drop(extended.insert("TLC")),
                (_, "fold") => drop(extended.insert("Apalache")),
                (_, "variant") => drop(extended.insert("Variants")),
                _ => {}
            }
        }
        let (mut definitions, mut constants, mut modules) = (String::new(), String::new(), BTreeMap::new());
        let mut needed = extended.clone();
        for selection in called.into_iter().filter_map(|module| library.selection(module)) {
            let is_linked = checker == Checker::Tlc && selection.link != Link::Inline;
            let module = selection.tlc_module.as_ref().filter(|_| is_linked).unwrap_or(&selection.module);
            let is_copy = !is_linked && checker != Checker::Apalache && !library.java.is_empty();
            let suffix = if is_copy { COPY_SUFFIX } else { "" };
            for (name, each) in library.closure([&**module]) {
                let text = Text::new(&each.text, name)?.renamed(suffix, |name| library.modules.contains_key(name));
                modules.insert(format!("{name}{suffix}"), text);
                needed.extend(each.imports.iter().map(String::as_str));
            }
            if is_linked && library.modules[module].has_class {
                extended.insert(module);
            }
            definitions += &format!("{} == INSTANCE {module}{suffix}\n", selection.module);
        }
        needed.retain(|name| checker != Checker::Apalache && !library.modules.contains_key(*name));
        let is_needed = |(name, _): &(&str, &str)| needed.contains(name) || needed.contains("Option");
        modules.extend(stand_ins().filter(is_needed).map(|(name, text)| (name.to_owned(), text.to_owned())));
        let mut header = format!("EXTENDS {}\n", Vec::from_iter(extended).join(", "));
        if has_model_values {
            let names = MODEL_NAMES.map(|name| format!("{name}_OF_{MODEL}"));
            header += &format!("CONSTANTS {}\n", names.join(", "));
            constants = names.iter().map(|name| format!("CONSTANT {name} = {name}\n")).collect();
        }
        Ok(Self { header: header + &definitions, constants, modules })
    }

    pub fn module(&self, name: &str, body: &str) -> String {
        format!("---- MODULE {name} ----\n{}{body}====\n", self.header)
    }
}
