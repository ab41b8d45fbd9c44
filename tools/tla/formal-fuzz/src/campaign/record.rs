//! `.operator-library`: all that gives a campaign's case numbers and counts their meaning, one fact a line.

use super::config::Generator;
use crate::library::{Link, files_in};
use crate::runtimes::Runtimes;
use anyhow::{Result, ensure};
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;
use system::files;

const FIRST_LINE: &str = "rules_formal-fuzz-library-v1";
/// Between what a line is about and its value. No value has it.
const SEPARATOR: &str = " = ";

#[derive(Debug, PartialEq)]
pub struct Record(BTreeMap<String, String>);

impl Record {
    pub fn of(corpus: &Path, generator: &Generator, seed: i64, runtimes: &Runtimes) -> Result<Self> {
        let (Generator { library, settings, .. }, mut facts) = (generator, BTreeMap::new());
        let mut note = |subject: String, value: String| facts.insert(subject, value.replace(SEPARATOR, "="));
        note("checker tlc".into(), runtimes.runtime.read_features()?.sha256);
        if let Some(apalache) = &runtimes.apalache {
            note("checker apalache".into(), files::sha256_of_file(&apalache.jar)?);
        }
        note("setting generator version".into(), fuzz_terms::GENERATOR_VERSION.to_string());
        note("setting seed".into(), seed.to_string());
        note(
            "setting classpath".into(),
            json!(library.classpath.iter().map(|it| &it.shown).collect::<Vec<_>>()).to_string(),
        );
        for (name, value) in json!(settings).as_object().into_iter().flatten() {
            note(format!("setting {name}"), value.to_string());
        }
        for entry in library.classpath.iter().filter(|entry| entry.path.exists()) {
            for file in files_in(&entry.path)? {
                let digest = match file.extension().and_then(|extension| extension.to_str()) {
                    // A checkout may change line ends.
                    Some("tla") => files::sha256(files::read_source(&file, &entry.shown)?.as_bytes()),
                    _ if file == entry.path => files::sha256_of_file(&file)?,
                    Some("class") => files::sha256_of_file(&file)?,
                    _ => continue,
                };
                note(format!("source {}", file.strip_prefix(corpus).unwrap_or(&file).display()), digest);
            }
        }
        for selection in &library.custom_operators {
            let link = match (selection.link, &selection.tlc_module) {
                (Link::Diff, Some(twin)) => format!("diff {twin}"),
                (Link::Instance, _) => "instance".to_owned(),
                _ => "inline".to_owned(),
            };
            for name in &selection.operators {
                note(format!("operator {}!{name}", selection.module), link.clone());
            }
        }
        for (name, ty) in &library.types {
            note(format!("type {name}"), ty.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        Ok(Self(facts))
    }

    pub fn parse(text: &str, shown: &str) -> Result<Self> {
        let mut lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
        let first = lines.next().unwrap_or_default().0;
        ensure!(
            first == FIRST_LINE,
            "{shown}:1:1: it starts with `{first}`, but this rules_formal reads `{FIRST_LINE}`"
        );
        let mut facts = BTreeMap::new();
        for (line, number) in lines {
            let (subject, value) = line.rsplit_once(SEPARATOR).unwrap_or_default();
            ensure!(!subject.is_empty(), "{shown}:{number}:1: expected a subject, `{SEPARATOR}` and a value");
            facts.insert(subject.to_owned(), value.to_owned());
        }
        Ok(Self(facts))
    }

    pub fn text(&self) -> String {
        let facts: String = self.0.iter().map(|(subject, value)| format!("{subject}{SEPARATOR}{value}\n")).collect();
        format!("{FIRST_LINE}\n{facts}")
    }

    /// What differs in `now`, a line for each.
    pub fn changes(&self, now: &Self) -> Vec<String> {
        let changed = self.0.iter().filter_map(|(subject, before)| match now.0.get(subject) {
            None => Some(format!("{subject} was removed")),
            Some(after) if after == before => None,
            Some(_) if subject.starts_with("source ") => Some(format!("{subject} was edited")),
            Some(after) => Some(format!("{subject} changed from {before} to {after}")),
        });
        let added = now.0.keys().filter(|subject| !self.0.contains_key(*subject));
        changed.chain(added.map(|subject| format!("{subject} was added"))).collect()
    }
}
