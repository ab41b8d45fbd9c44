//! A library's files without comments, and the unit that verifying one of them reads.

use crate::includes::{self, Name, Needs};
use crate::lexer;
use anyhow::{Result, ensure};
use diagnostics::{Diagnostic, Diagnostics, Location};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use system::files;
use verdicts::fingerprint::Part;

pub const SCHEMA_VERSION: u32 = 1;

/// A file as its author wrote it.
pub struct Written {
    /// From the workspace's root, as if no file were generated. Includes go by this.
    pub path: String,
    pub shown: String,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub shown: String,
    pub code: String,
    /// For each line of `code`, its number in the file.
    lines: Vec<u32>,
    includes: BTreeSet<String>,
    modules: Vec<Name>,
}

/// By path.
#[derive(Default)]
pub struct Sources(pub BTreeMap<String, Source>);

#[derive(Serialize, Deserialize)]
struct Stored {
    schema_version: u32,
    files: BTreeMap<String, Source>,
    /// These let a report name the file that changed.
    parts: Vec<Part>,
}

/// One file, with all that it includes.
#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub schema_version: u32,
    pub root: String,
    /// The code of each.
    pub files: BTreeMap<String, String>,
}

impl Sources {
    pub fn read(libraries: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut sources = Self::default();
        for library in libraries {
            for (path, source) in files::read_json::<Stored>(library.as_ref())?.files {
                let known = sources.0.entry(path).or_insert_with(|| source.clone());
                let (one, other) = (&known.shown, &source.shown);
                ensure!(known.code == source.code, "two libraries differ on {one} and {other}. Keep it in only one.");
            }
        }
        Ok(sources)
    }

    pub fn write(&self, paths: &[String], output: &Path) -> Result<()> {
        let files: BTreeMap<_, _> = paths.iter().map(|path| (path.clone(), self.0[path].clone())).collect();
        let part = |source: &Source| Part::new("file", &source.shown, files::sha256(source.code.as_bytes()));
        let parts = files.values().map(part).collect();
        files::write(output, serde_json::to_vec(&Stored { schema_version: SCHEMA_VERSION, files, parts })?)
    }

    /// Adds a library's own files. They may include one another, and those already here.
    pub fn add(&mut self, written: &[Written]) -> Result<(), Diagnostics> {
        let (mut errors, mut added) = (Vec::new(), Vec::new());
        for file in written {
            if let Some(known) = self.0.get(&file.path) {
                let clash = format!("{} and {} would both be included as {}", known.shown, file.shown, file.path);
                errors.extend((known.shown != file.shown).then(|| Diagnostic::error(clash)));
                continue;
            }
            match lexer::scan(&file.text, &file.shown) {
                Ok(lexer::Scanned { tokens, code, lines }) => {
                    let needs = includes::needs(&tokens);
                    let (shown, modules) = (file.shown.clone(), needs.modules.clone());
                    self.0.insert(file.path.clone(), Source { shown, code, lines, includes: BTreeSet::new(), modules });
                    added.push((file, needs));
                }
                Err(error) => errors.push(error),
            }
        }
        Diagnostics::check(std::mem::take(&mut errors))?;
        for (file, needs) in &added {
            for string in &needs.includes {
                match includes::resolve(&file.path, string.text).filter(|path| self.0.contains_key(path)) {
                    Some(path) => drop(self.0.get_mut(&file.path).map(|source| source.includes.insert(path))),
                    None => errors.push(self.undeclared(file, string)),
                }
            }
        }
        let implied: Vec<_> = added.iter().map(|(file, needs)| (&file.path, self.implied(&file.path, needs))).collect();
        for (path, others) in implied.into_iter().filter(|(_, others)| !others.is_empty()) {
            let line: String = others.iter().map(|to| format!("include {} ", includes::literal(path, to))).collect();
            self.0.entry(path.clone()).and_modify(|source| {
                source.code.insert_str(0, &(line + "\n"));
                source.lines.insert(0, 1);
                source.includes.extend(others);
            });
        }
        Diagnostics::check(errors)
    }

    fn undeclared(&self, file: &Written, string: &lexer::Token) -> Diagnostic {
        let wanted = includes::resolve(&file.path, string.text);
        let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_lowercase();
        let namesake = self.0.keys().find(|path| wanted.as_ref().is_some_and(|wanted| name(wanted) == name(path)));
        let cause = match wanted {
            None => format!("{} is absolute or leaves the workspace.", string.text),
            Some(path) if !path.ends_with(".dfy") => format!("{path} is not a .dfy file, so it cannot be verified."),
            Some(path) => format!("{path} is in neither `srcs` nor `deps`, so nothing would verify it."),
        };
        let advice = namesake.map(|path| format!(" Did you mean {}?", includes::literal(&file.path, path)));
        Diagnostic::error(cause + &advice.unwrap_or_default()).at(Location::new(
            &file.shown,
            string.line,
            string.column,
        ))
    }

    /// The files that declare the modules which `path` imports and does not include, as in a Dafny project.
    fn implied(&self, path: &str, needs: &Needs) -> BTreeSet<String> {
        let (included, mut implied) = (self.closure(path), BTreeSet::new());
        for meanings in &needs.imports {
            let declaring = |name: &Name| {
                // The module itself, or failing that the nearest one around it, or else those within it.
                let files = |test: &dyn Fn(&Name) -> bool| {
                    let found = self.0.iter().filter(|(_, source)| source.modules.iter().any(test));
                    Some(found.map(|(path, _)| path.as_str()).collect::<Vec<_>>()).filter(|found| !found.is_empty())
                };
                let written = meanings.last().map_or(0, Vec::len);
                let mut lengths = (name.len() + 1 - written..=name.len()).rev();
                let exact = lengths.find_map(|length| files(&|module| *module == name[..length]));
                exact.or_else(|| files(&|module| module.starts_with(name)))
            };
            let found = meanings.iter().find_map(declaring).unwrap_or_default();
            if !found.iter().any(|file| included.contains(file)) {
                implied.extend(found.into_iter().map(str::to_owned));
            }
        }
        implied
    }

    fn closure<'a>(&'a self, root: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(path) = pending.pop() {
            if found.insert(path) {
                pending.extend(self.0[path].includes.iter().map(String::as_str));
            }
        }
        found
    }

    pub fn unit(&self, root: &str) -> Unit {
        let files = self.closure(root).into_iter().map(|path| (path.to_owned(), self.0[path].code.clone())).collect();
        Unit { schema_version: SCHEMA_VERSION, root: root.to_owned(), files }
    }

    /// A unit whose root is a new file that includes all of `roots`.
    pub fn unit_of_all(&self, root: &str, roots: &[String]) -> Unit {
        let mut files: BTreeMap<_, _> = roots.iter().flat_map(|each| self.unit(each).files).collect();
        let code = roots.iter().map(|to| format!("include {}\n", includes::literal(root, to))).collect();
        files.insert(root.to_owned(), code);
        Unit { schema_version: SCHEMA_VERSION, root: root.to_owned(), files }
    }

    /// Turns a place in the code into the place in the user's file.
    pub fn locate(&self, place: &Location) -> Option<Location> {
        let source = self.0.get(&place.path)?;
        let line = source.lines.get(place.line as usize - 1).or(source.lines.last())?;
        Some(Location::new(&source.shown, *line, place.column))
    }

    /// The line of code at a place.
    pub fn quote(&self, place: &Location) -> Option<&str> {
        Some(self.0.get(&place.path)?.code.lines().nth(place.line as usize - 1)?.trim())
    }
}
