//! The modules of a client's spec, from its message or from the directory of its root.

use crate::clients_path;
use crate::registration::Generation;
use anyhow::{Result, bail};
use diagnostics::Diagnostic;
use std::collections::BTreeSet;
use std::path::Path;
use system::files;
use tla_model::model::Source;
use tla_syntax::config::{self, Config};
use tla_syntax::module::{Module, scan, scan_annotated, words};

/// What Apalache has itself, or replaces with its own.
const APALACHES_OWN: &str = "Apalache Bags BagsExt FiniteSets FiniteSetsExt Folds Functions Integers Json Naturals Option \
    Randomization RealTime Reals Sequences SequencesExt TLC TLCExt Toolbox Variants";

struct Scanned {
    module: Module,
    path: String,
    is_stand_in: bool,
}

fn scanned(text: &str, path: &str) -> Result<Scanned, Diagnostic> {
    let module = scan_annotated(&without_tabs(text)).map_err(|error| error.in_file(path))?;
    Ok(Scanned { module, path: path.to_owned(), is_stand_in: false })
}

/// So that SANY's columns count characters.
fn without_tabs(text: &str) -> String {
    let (mut spaced, mut column) = (String::new(), 0);
    for character in text.chars() {
        let next = tla_syntax::columns_after(column, character);
        let (written, count) = if character == '\t' { (' ', next - column) } else { (character, 1) };
        spaced.extend(std::iter::repeat_n(written, count as usize));
        column = if character == '\n' { 0 } else { next };
    }
    spaced
}

fn inline(sources: &[String]) -> Result<Vec<Scanned>> {
    let mut modules = Vec::new();
    for (index, text) in sources.iter().map(|text| files::decode_source(text.as_bytes())).enumerate() {
        let Some(header) = text.lines().find(|line| line.contains("----") && line.contains("MODULE")) else {
            bail!("no MODULE header found in spec source");
        };
        if scan(&format!("{header}\n====")).is_err() {
            bail!("malformed MODULE header: {header}");
        }
        let mut each = scanned(&text, &format!("sources[{index}]"))?;
        each.path = format!("{}.tla", each.module.name.text);
        modules.push(each);
    }
    match modules.iter().map(|each| &each.module.name.text).collect::<BTreeSet<_>>().len() {
        0 => bail!("spec has no sources"),
        distinct if distinct < modules.len() => bail!("duplicate module names in spec sources"),
        _ => Ok(modules),
    }
}

fn from_file(path: &Path) -> Result<Scanned> {
    let shown = path.to_string_lossy();
    Ok(scanned(&files::read_source(&clients_path(path), &shown)?, &shown)?)
}

pub fn for_tlc(generation: &Generation, standard_modules: &BTreeSet<String>) -> Result<Vec<Source>> {
    modules(generation.sources.as_deref(), &generation.options.spec_path, &|name| standard_modules.contains(name))
}

pub fn for_apalache(sources: Option<&[String]>, root: &Path) -> Result<Vec<Source>> {
    modules(sources, root, &|name| APALACHES_OWN.split(' ').any(|own| own == name))
}

/// Whether the spec is written for Apalache. An annotation on an operator may only have come with a library.
pub fn has_typed_variables(sources: &[Source]) -> bool {
    sources.iter().any(|source| {
        let (code, offset) = (&source.code, |word: &str| word.as_ptr().addr() - source.code.as_ptr().addr());
        // The scanner has blanked every comment that is no annotation.
        let is_annotated = |word: &str, name| !code[offset(word) + word.len()..offset(name)].trim().is_empty();
        let mut pairs = words(code).zip(words(code).skip(1));
        pairs.any(|(word, name)| matches!(word, "VARIABLE" | "VARIABLES") && is_annotated(word, name))
    })
}

/// Each of `constants` is a constant, and the definition that takes its place.
pub fn config(init: &str, next: &str, view: Option<&str>, constants: &[(String, String)]) -> Result<Config> {
    let mut text = format!("INIT {init}\nNEXT {next}\n");
    text.extend(view.map(|view| format!("VIEW {view}\n")));
    text.extend(constants.iter().map(|(name, definition)| format!("CONSTANT {name} <- {definition}\n")));
    Ok(config::parse(&text).map_err(|error| error.in_file("the registration's names"))?)
}

/// The root comes first. The checker has its standard modules itself.
fn modules(sources: Option<&[String]>, root: &Path, is_standard: &dyn Fn(&str) -> bool) -> Result<Vec<Source>> {
    let mut modules = match sources {
        Some(sources) => inline(sources)?,
        None if root.as_os_str().is_empty() => bail!("the registration has neither a `specPath` nor a `spec`"),
        None => vec![from_file(root)?],
    };
    let mut next = 0;
    while let Some(Scanned { module, path, is_stand_in }) = modules.get(next) {
        let (imports, importer, is_stand_in) = (module.imports.clone(), path.clone(), *is_stand_in);
        next += 1;
        for import in imports {
            let (name, beside) = (&*import.text, root.with_file_name(format!("{}.tla", import.text)));
            let refuse = |cause: String| Diagnostic::error(cause).at(import.position.in_file(&importer));
            if modules.iter().any(|each| each.module.name.text == name) {
                continue;
            } else if sources.is_none() && clients_path(&beside).is_file() {
                let found = from_file(&beside)?;
                if found.module.name.text != name {
                    return Err(refuse(format!("{} holds module {}", beside.display(), found.module.name.text)).into());
                }
                modules.push(found);
            } else if is_standard(name) {
                continue;
            } else if let Some(text) = tla_model::proof_library::text_of(name, is_stand_in) {
                modules.push(Scanned { is_stand_in: true, ..scanned(text, name)? });
            } else if let Some(text) = tla_model::apalache_library::text_of(name) {
                modules.push(scanned(text, name)?);
            } else {
                return Err(refuse(format!(
                    "cannot find module {name}. Put it beside the spec, or among its `sources`."
                ))
                .into());
            }
        }
    }
    let source = |each: Scanned| Source {
        module: each.module.name.text,
        path: each.path,
        code: each.module.code,
        ..Source::default()
    };
    Ok(modules.into_iter().map(source).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_annotation_on_a_variable_makes_a_spec_apalaches() {
        for (body, is_typed) in [
            ("VARIABLES\n\\* @type: Int;\nx, y", true),
            ("VARIABLE (* @type(\"Int\") *) x", true),
            ("VARIABLES (* Its @type is plain. *) x", false),
            ("VARIABLE x\nInit == x = [kind |-> \"@type: Int;\"]", false),
            ("\\* No @type is needed.\nVARIABLE x", false),
            ("VARIABLE x\n\\* @type: Int => Int;\nTwice(n) == n + n", false),
        ] {
            let sources = for_apalache(Some(&[format!("---- MODULE M ----\n{body}\n====")]), Path::new("")).unwrap();
            assert_eq!(has_typed_variables(&sources), is_typed, "{body}");
        }
    }
}
