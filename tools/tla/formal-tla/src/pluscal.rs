//! Reads a module that may hold a PlusCal algorithm: translates it, or verifies the translation that it has.

use crate::imports::Scope;
use crate::module::{InputFile, Module};
use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use serde::Deserialize;
use std::collections::HashSet;
use system::files;
use tla_model::model::Translation;
use tla_syntax::pluscal::{Pluscal, labels};
use tlc::jvm::Jvm;
use tlc::translator::{self, Comparison, Translated};
use verdicts::caveat::Caveat;

/// The name under which a fresh translation is parsed beside the committed one.
const FRESH_MODULE: &str = "FormalFreshTranslation";

#[derive(Deserialize)]
pub struct Options {
    pub flags: Vec<String>,
    check_translation: bool,
    update_label: String,
    /// Only for coverage, since the lines of an algorithm are otherwise no part of a key.
    keeps_origins: bool,
}

pub struct ReadModule {
    pub module: Module,
    /// A fresh translation whose text differs from the committed one, and where the committed one starts.
    rival: Option<(String, Location)>,
}

pub fn read(jvm: &Jvm, file: &InputFile, options: &Options) -> Result<ReadModule> {
    let (text, path) = (files::read_source(&file.path, &file.shown)?, &file.shown);
    let mut module = Module::scan(&text, path)?;
    let mut rival = None;
    let algorithm = tla_syntax::pluscal::find(&text);
    let translate = |algorithm| translator::translate(jvm, path, &text, algorithm, &options.flags);
    match (&algorithm, &file.translated) {
        (None, None) => {}
        (None, Some(output)) => files::write(&output.path, &text)?,
        (Some(algorithm), Some(output)) => {
            let fresh = translate(algorithm)??;
            module = write_translated(&fresh, algorithm, path, output)?;
            if let Some(added) = module.source.translation.as_ref().filter(|_| options.keeps_origins) {
                module.source.origins = fresh.origins_in(&fresh.text, added.first_line..=added.last_line);
            }
        }
        (Some(algorithm), None) => match &algorithm.translation {
            None => {
                let update = options.update_label.clone();
                module.caveats.push(Caveat::UntranslatedAlgorithm { path: path.clone(), update }.into());
            }
            Some(_) if !options.check_translation => {
                module.caveats.push(Caveat::TranslationNotCompared { path: path.clone() }.into());
            }
            Some(lines) => {
                let fresh = translate(algorithm)??;
                if options.keeps_origins {
                    module.source.origins = fresh.origins_in(&text, lines.clone());
                }
                let fresh = fresh.text;
                if Module::scan(&fresh, path).map(|fresh| fresh.source.code).as_ref() != Ok(&module.source.code) {
                    rival = Some((fresh, Location::new(path, *lines.start(), 1)));
                }
            }
        },
    }
    Ok(ReadModule { module, rival })
}

fn write_translated(translated: &Translated, algorithm: &Pluscal, path: &str, output: &InputFile) -> Result<Module> {
    files::write(&output.path, &translated.text)?;
    let mut module = Module::scan(&translated.text, &output.shown)?;
    let mut added = Translation {
        generated_path: std::mem::replace(&mut module.source.path, path.to_owned()),
        first_line: translated.replaces.start as u32 + 1,
        last_line: (translated.replaces.start + translated.lines.len()) as u32,
        next_source_line: translated.replaces.end as u32 + 1,
        labels: labels(&translated.text, algorithm.algorithm_line..translated.replaces.start as u32 + 1),
    };
    // A word in a comment is no label, and editing it must not repeat a search.
    let names: HashSet<_> = tla_syntax::module::words(&module.source.code).collect();
    added.labels.retain(|label| names.contains(&*label.text));
    for import in module.imports.iter_mut().filter(|import| import.position.line > added.last_line) {
        import.position.line = import.position.line - added.last_line - 1 + added.next_source_line;
    }
    module.source.translation = Some(added);
    Ok(module)
}

impl ReadModule {
    /// The module, with an error for its checks to report if its translation is stale. The build itself goes on.
    pub fn verified(self, jvm: &Jvm, scope: &Scope, options: &Options) -> Result<Module> {
        let Self { mut module, rival: Some((fresh, location)) } = self else { return Ok(self.module) };
        jvm.write_sources(&scope.closure(&[module.name()])?.sources())?;
        let renamed = tla_syntax::module::scan(&fresh).map(|fresh| {
            let (before, after) = fresh.code.split_once("MODULE").unwrap_or_default();
            format!("{before}MODULE{}", after.replacen(module.name(), FRESH_MODULE, 1))
        });
        jvm.write(&format!("{FRESH_MODULE}.tla"), &renamed.unwrap_or_default())?;
        let detail = match translator::compare(jvm, [module.name(), FRESH_MODULE])? {
            Comparison::Same => return Ok(module),
            Comparison::Differs(names) => format!("They differ in: {}.", names.join(", ")),
            Comparison::Unreadable => "With one of the two translations, the module does not parse.".to_owned(),
        };
        let message = format!(
            "this PlusCal translation is stale: it no longer matches its algorithm. {detail}\nTo repair it: bazel run \
             {}\nIf it was translated with flags, list them in `pluscal_flags`. If it was edited on purpose, set \
             `check_translation = False`.",
            options.update_label
        );
        module.diagnostics.push(Diagnostic::error(message).at(location));
        Ok(module)
    }
}
