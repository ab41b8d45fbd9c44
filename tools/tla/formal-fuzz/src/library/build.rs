//! Makes a [`Library`] of what a target or a campaign asks for.

use super::classpath::{Classpath, Source};
use super::description::Description;
use super::typing::{self, Inferred};
use super::{Export, Library, Link, Module, Selection, Wanted, module_of};
use crate::runtimes::{Runtimes, apalache_client};
use anyhow::{Result, bail, ensure};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics, Location};
use fuzz_terms::signature::{Aliases, Signature};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use system::files;
use tlc::jvm::Jvm;
use verdicts::result::Input;

/// What rules/private/tla/tla_operator_library.bzl asks for.
#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    runtimes: Runtimes,
    library: Wanted,
    output: PathBuf,
}

/// The part of a parsed `tla_library` that says which jars TLC 1.7 must not load.
#[derive(Deserialize)]
struct Parsed {
    jars: Vec<ParsedJar>,
}

#[derive(Deserialize)]
struct ParsedJar {
    runfile: PathBuf,
    java_only_modules: Option<Vec<String>>,
}

impl Request {
    pub fn build(mut self, list_of_libraries: &Path) -> Result<()> {
        for parsed in std::fs::read_to_string(list_of_libraries)?.lines() {
            for jar in files::read_json::<Parsed>(parsed.as_ref())?.jars {
                let entries = self.library.classpath.iter_mut().filter(|entry| entry.runfile == jar.runfile);
                entries.for_each(|entry| entry.needs_newer_tlc = jar.java_only_modules.is_some());
            }
        }
        let library = build(&self.library, &self.runtimes, self.output.parent().unwrap_or(&self.output))?;
        files::write(&self.output, serde_json::to_string(&library)?)
    }
}

/// One for each module.
fn merged(wanted: &[Selection]) -> Result<Vec<Selection>> {
    let mut selections: Vec<Selection> = Vec::new();
    for each @ Selection { module, operators, link, tlc_module } in wanted {
        let mut names = [module].into_iter().chain(operators).chain(tlc_module);
        if let Some(name) = names.find(|name| !tla_syntax::is_identifier(name)) {
            bail!("`{name}` is not the name of a module or an operator. Give an infix operator a named definition.");
        }
        ensure!(!operators.is_empty(), "no operator of module {module} is chosen");
        ensure!(
            tlc_module.is_some() || *link != Link::Diff,
            "module {module} has the link `diff`, but no `tlc_module`"
        );
        ensure!(tlc_module.is_none() || *link == Link::Diff, "module {module} has a `tlc_module`, but no `diff` link");
        ensure!(tlc_module.as_ref() != Some(module), "module {module} is its own `tlc_module`, which compares nothing");
        match selections.iter_mut().find(|earlier| earlier.module == *module) {
            Some(same) if (same.link, &same.tlc_module) == (*link, tlc_module) => {
                same.operators.extend(operators.clone())
            }
            Some(_) => bail!("module {module} is chosen twice, with different links"),
            None => selections.push(each.clone()),
        }
    }
    for selection in &mut selections {
        selection.operators.sort();
        selection.operators.dedup();
    }
    Ok(selections)
}

pub fn build(wanted: &Wanted, runtimes: &Runtimes, scratch: &Path) -> Result<Library> {
    let selections = merged(&wanted.custom_operators)?;
    let mut library = Library { selections, weights: wanted.weights.clone(), ..Library::default() };
    if !library.selections.is_empty() {
        let (jvm, features) = (Jvm::stage(&runtimes.runtime, scratch)?, runtimes.runtime.read_features()?);
        let (classpath, mut sources) = (Classpath::read(&wanted.classpath, &jvm)?, BTreeMap::new());
        for Selection { module, operators, tlc_module, .. } in &library.selections {
            for root in [module].into_iter().chain(tlc_module) {
                classpath.load((root, &format!("{module}!{}", operators[0])), &features, &mut sources)?;
            }
        }
        let (java, paths): (Vec<_>, Vec<_>) = classpath.java.into_iter().unzip();
        let description = Description::ask(&jvm, &sources, &library.selections, &paths)?;
        // Where all is inline, no Java may run.
        if library.selections.iter().any(|each| each.link != Link::Inline) {
            library.java = java;
        }
        let builder = Builder { wanted, sources, description };
        builder.add_modules(&mut library);
        builder.add_operators(&mut library, runtimes, scratch)?;
    }
    let names = || library.operators.keys().map(String::as_str);
    if let Some(name) = wanted.types.keys().find(|name| !library.operators.contains_key(*name)) {
        bail!("`types` has `{name}`, which is not among the operators.{}", did_you_mean(name, names()));
    }
    library.generator(Default::default())?;
    Ok(library)
}

struct Builder<'a> {
    wanted: &'a Wanted,
    sources: BTreeMap<String, Source>,
    description: Description,
}

impl Builder<'_> {
    fn refuse_any(
        &self,
        library: &Library,
        mut check: impl FnMut(&Selection, &str) -> Result<(), String>,
    ) -> Result<()> {
        let mut refusals = Vec::new();
        for selection in &library.selections {
            for name in &selection.operators {
                let Err(reason) = check(selection, name) else { continue };
                let place = self.description.operator(&selection.module, name).ok().and_then(|operator| {
                    let (line, column) = self.description.definitions[&operator.definition].start;
                    let source = self.sources.get(module_of(&operator.definition))?;
                    Some(Location::new(&source.shown, line as u32, column as u32))
                });
                refusals.push(Diagnostic::error(format!("{}!{name} is refused: {reason}", selection.module)).at(place));
            }
        }
        Ok(Diagnostics::check(refusals)?)
    }

    fn add_modules(&self, library: &mut Library) {
        let Description { roots, definitions, units } = &self.description;
        for (name, Source { shown, text: whole }) in &self.sources {
            let text = whole.cut(units.get(name).map_or(&[], Vec::as_slice));
            library.inputs.push(Input { path: shown.clone(), sha256: files::sha256(text.as_bytes()) });
            let imports = whole.imports.iter().map(|import| import.text.clone()).collect();
            let has_class = roots.get(name).is_some_and(|root| root.has_class);
            library.modules.insert(name.clone(), Module { text, imports, has_class });
        }
        library.definitions = definitions.iter().map(|(name, each)| (name.clone(), each.term.clone())).collect();
    }

    fn add_operators(&self, library: &mut Library, runtimes: &Runtimes, scratch: &Path) -> Result<()> {
        let mut client = runtimes.apalache.as_ref().map(|it| apalache_client(it, scratch)).transpose()?;
        let (mut inferred, mut recursive) = (BTreeMap::<&str, Inferred>::new(), Vec::new());
        for selection @ Selection { module, operators, .. } in &library.selections {
            let recurses = |name: &String| {
                self.description.operator(module, name).is_ok_and(|each| self.description.recursion_in(each).is_some())
            };
            let is_refused = |name: &String| self.description.check(selection, name).is_err();
            // Apalache reads the whole module, so one recursive operator keeps it from all.
            if operators.iter().any(recurses) {
                recursive.push(&**module);
            } else if let Some(client) = client.as_mut().filter(|_| !operators.iter().any(is_refused)) {
                inferred.insert(module, typing::infer(client, library, module, operators)?);
            }
        }
        let aliases: Aliases = self.sources.values().flat_map(|source| source.text.aliases()).collect();
        let (mut operators, mut terms) = (BTreeMap::new(), Vec::new());
        self.refuse_any(library, |selection @ Selection { module, .. }, name| {
            self.description.check(selection, name)?;
            let (operator, key) = (self.description.operator(module, name)?, format!("{module}!{name}"));
            let definition = &self.description.definitions[&operator.definition];
            let source = self.sources.get(module_of(&operator.definition));
            let (text, typed_by) = match (self.wanted.types.get(&key), inferred.get(&**module)) {
                (Some(given), _) => (given.clone(), "types"),
                (None, Some(inferred)) => {
                    let advice = |cause| format!("{cause}. A `@type` annotation, or an entry in `types`, may help.");
                    (inferred[name].clone().map_err(advice)?, "apalache")
                }
                // Another operator is refused, and Apalache is asked once that is settled.
                (None, None) if client.is_some() && !recursive.contains(&&**module) => return Ok(()),
                (None, None) => {
                    let annotation = source.and_then(|source| source.text.annotation(definition.start));
                    (annotation.ok_or(NO_ANNOTATION)?, "annotation")
                }
            };
            let signature =
                Signature::parse(&text, &aliases).map_err(|cause| format!("in its type `{text}`, {cause}."))?;
            let (typed, written) = (signature.parameters.len(), operator.arities.len());
            if typed != written {
                return Err(format!(
                    "its number of parameters is {written}, but that of its type `{text}` is {typed}."
                ));
            }
            let is_for_tlc_only =
                recursive.contains(&&**module) || inferred.get(&**module).is_some_and(|types| types[name].is_err());
            let signature = signature.as_type().to_string();
            terms.push((key.clone(), definition.term.clone()));
            operators.insert(key, Export { signature, typed_by: typed_by.to_owned(), is_for_tlc_only });
            Ok(())
        })?;
        library.operators = operators;
        library.definitions.extend(terms);
        Ok(())
    }
}

const NO_ANNOTATION: &str = "it has no `@type` annotation, and no Apalache could infer its type. Put a comment such as \
    `\\* @type: (Set(a), Int) => Bool;` before it, or give its type in `types`.";
