//! Finds modules in files, directories and jars. The first entry that has a module provides it.

use super::{Java, Text, stand_ins};
use anyhow::{Context, Result, bail};
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf, absolute};
use system::files;
use system::process::Ending;
use tlc::jvm::Jvm;
use tlc::runtime::Features;

/// Generated cases import these, so a module of the same name would change what they mean.
const ALWAYS_IMPORTED: [&str; 5] = ["Naturals", "Integers", "Sequences", "FiniteSets", "TLC"];

#[derive(Clone, Debug, Deserialize)]
pub struct Entry {
    pub path: PathBuf,
    /// As messages show it.
    pub shown: String,
    /// Where a later run finds it.
    pub runfile: PathBuf,
    #[serde(default)]
    pub needs_newer_tlc: bool,
}

pub struct Source {
    pub shown: String,
    pub text: Text,
}

#[derive(Default)]
pub struct Classpath {
    /// Each module's file, and how messages show it.
    files: BTreeMap<String, (PathBuf, String)>,
    /// With the path that it has now.
    pub java: Vec<(Java, PathBuf)>,
}

/// Every file at or under `path`, sorted.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![path.to_owned()]);
    while let Some(path) = pending.pop() {
        if !path.is_dir() {
            found.push(path);
            continue;
        }
        for entry in path.read_dir().with_context(|| format!("cannot read {}", path.display()))? {
            pending.push(entry?.path());
        }
    }
    found.sort();
    Ok(found)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|each| each == extension)
}

impl Classpath {
    pub fn read(entries: &[Entry], jvm: &Jvm) -> Result<Self> {
        let mut classpath = Self::default();
        for (index, Entry { path, shown, runfile, needs_newer_tlc }) in entries.iter().enumerate() {
            let mut directory = path.clone();
            if !path.exists() {
                bail!("the class path has {shown}, which does not exist");
            } else if path.is_file() && has_extension(path, "tla") {
                classpath.add(path, shown.clone());
                continue;
            } else if path.is_file() {
                directory = jvm.working_directory().join(format!("jar{index}"));
                let (ending, output) = jvm.run_tool("formal.tlc.ExtractModules", &[&absolute(path)?, &directory])?;
                if ending != Ending::Exited(0) {
                    let cause = output.lines().next().unwrap_or_default();
                    bail!("{shown} is not a module, a directory or a jar: {cause}");
                }
            }
            let files = files_in(&directory)?;
            for file in files.iter().filter(|file| has_extension(file, "tla") && file.parent() == Some(&directory)) {
                classpath.add(file, format!("{shown}/{}", file.file_name().unwrap_or_default().display()));
            }
            if path.is_file() || files.iter().any(|file| has_extension(file, "class")) {
                let java = Java { path: runfile.clone(), needs_newer_tlc: *needs_newer_tlc };
                classpath.java.push((java, absolute(path)?));
            }
        }
        Ok(classpath)
    }

    fn add(&mut self, file: &Path, shown: String) {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.files.entry(name).or_insert((file.to_owned(), shown));
    }

    /// The modules that `operator` needs: `root` and all that it imports, apart from the standard ones.
    pub fn load(
        &self,
        (root, operator): (&str, &str),
        features: &Features,
        sources: &mut BTreeMap<String, Source>,
    ) -> Result<()> {
        let mut pending = vec![(root.to_owned(), None)];
        pending.extend(ALWAYS_IMPORTED.map(|name| (name.to_owned(), None)));
        let (mut errors, mut seen) = (Vec::new(), BTreeSet::new());
        while let Some((name, import)) = pending.pop() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let (file, is_standard) = (self.files.get(&name), features.standard_modules.contains(&name));
            // Option is a common name, so a module of the user's has it first.
            let is_stand_in = stand_ins().any(|(each, _)| each == name) && (name != "Option" || file.is_none());
            let refusal = |cause| Diagnostic::error(format!("{operator} is refused: {cause}")).at(import.clone());
            let (text, shown) = match (file, tla_model::proof_library::text_of(&name, true)) {
                (Some((_, shown)), _) if is_standard => {
                    errors.push(refusal(format!("{shown} overrides the standard module {name}. Rename it.")));
                    continue;
                }
                _ if name == root && (is_standard || is_stand_in) => {
                    errors.push(refusal(format!("{name} is a standard module. Call it from a module of your own.")));
                    continue;
                }
                _ if is_standard || sources.contains_key(&name) || is_stand_in => {
                    continue;
                }
                (Some((path, shown)), _) => (files::read_source(path, shown)?, shown.clone()),
                (None, Some(text)) if import.is_some() => (text.to_owned(), format!("<proof library>/{name}.tla")),
                (None, _) => {
                    let hint = did_you_mean(&name, self.files.keys().map(String::as_str));
                    errors.push(refusal(format!("no library, directory or jar has the module {name}.{hint}")));
                    continue;
                }
            };
            let text = Text::new(&text, &shown)?;
            if text.name.text != name {
                let cause = format!("module {0} must be in a file named {0}.tla", text.name.text);
                return Err(Diagnostic::error(cause).at(text.name.position.in_file(&shown)).into());
            }
            pending.extend(text.imports.iter().map(|each| (each.text.clone(), Some(each.position.in_file(&shown)))));
            sources.insert(name, Source { shown, text });
        }
        Ok(Diagnostics::check(errors)?)
    }
}
