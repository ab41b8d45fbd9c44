//! What a method summary adds to a review: the relation's code, and the terms on which it stands for the method.

use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use link_table::{EndpointKind, Link, LinkKind, LinkTable, SourceEnd};
use reviews::review::Obligation;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use system::files;
use verdicts::fingerprint::Part;

#[derive(Deserialize)]
pub struct Summary {
    abstraction: String,
    precondition: String,
    module: String,
    libraries: Vec<PathBuf>,
}

/// The parts that we read of what `tla_library` writes.
#[derive(Deserialize)]
struct Library {
    modules: Vec<Module>,
}

#[derive(Deserialize)]
struct Module {
    source: Source,
    imports: Vec<Import>,
}

#[derive(Deserialize)]
struct Source {
    module: String,
    path: String,
    /// Without comments.
    code: String,
}

#[derive(Deserialize)]
struct Import {
    text: String,
}

impl Summary {
    /// Completes the obligation's wording, and returns the further inputs that a decision covers.
    pub fn describe(
        &self,
        table: &LinkTable,
        (link, source): (&Link, &SourceEnd),
        obligation: &mut Obligation,
    ) -> Result<Vec<Part>> {
        if let Some(variable) = table.endpoints.iter().find(|endpoint| endpoint.kind == EndpointKind::Variable) {
            let cause =
                format!("a summary's module has no variables. Make {} a parameter of the relation.", variable.name);
            return Err(Diagnostic::error(cause).at(variable.location.clone()).into());
        }
        if source.kind != LinkKind::Declaration {
            let cause = format!("{} must select a whole method, and selects a statement or a field.", link.id);
            return Err(Diagnostic::error(cause).at(link.location.clone()).into());
        }
        let (method, relation) = (&source.symbol, &link.endpoint.name);
        if obligation.claim.trim().is_empty() {
            obligation.claim = format!("Does {relation} describe every call of {method}?");
        }
        obligation.assumptions.push(match self.abstraction.as_str() {
            "pure" => format!("{method} has no effect but its result."),
            _ => format!("{method} takes effect in one indivisible step."),
        });
        if !self.precondition.is_empty() {
            obligation.assumptions.push(format!("Every caller ensures: {}", self.precondition));
        }
        self.imported_code()
    }

    /// The relation's module and all that it imports, since it may use any of their definitions.
    fn imported_code(&self) -> Result<Vec<Part>> {
        let mut unvisited = BTreeMap::new();
        for path in &self.libraries {
            let modules = files::read_json::<Library>(path)?.modules;
            unvisited.extend(modules.into_iter().map(|module| (module.source.module.clone(), module)));
        }
        let root = unvisited.values().find(|module| module.source.path == self.module);
        let mut pending =
            vec![root.with_context(|| format!("{} is in no library", self.module))?.source.module.clone()];
        let mut parts = Vec::new();
        while let Some(name) = pending.pop() {
            let Some(Module { source, imports }) = unvisited.remove(&name) else { continue };
            // Columns count, since TLA+ reads aligned lists by them.
            let lines: Vec<_> = source.code.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
            parts.push(Part::new("module", name, files::sha256(lines.join("\n").as_bytes())));
            pending.extend(imports.into_iter().map(|import| import.text));
        }
        Ok(parts)
    }
}
