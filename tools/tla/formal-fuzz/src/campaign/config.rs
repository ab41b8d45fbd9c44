//! A corpus's `config.toml`, and library files. Both have FuzzTLA's `[generator]` table.

use crate::library::{Entry, Selection, Wanted};
use crate::setup::Options;
use crate::toml_file::TomlFile;
use anyhow::Result;
use diagnostics::text::did_you_mean;
use fuzz_terms::generate::Settings;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;
use toml::Spanned;

/// Of the corpus directory as a whole.
pub const VERSION: u32 = 1;

const KEYS: &str = "classpath custom_operators types weights ignore max_nodes max_type_depth max_collection_size \
    max_steps machine_percent";
/// FuzzTLA's other keys. They tune its generator, and mean nothing to ours.
const FOREIGN_KEYS: &str = "kind max_expression_depth collection_base_size collection_size_spread max_value_atoms \
    max_string_bytes max_integer_bytes integer_base integer_literal_spread integer_literals max_variables \
    max_auxiliary_operators max_action_operators max_actions max_action_parameters max_action_depth max_fairness";

#[derive(Deserialize)]
struct Table<T> {
    generator: T,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LibraryKeys {
    classpath: Vec<String>,
    custom_operators: Vec<Selection>,
    types: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Whole {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "generator")]
    _generator: IgnoredAny,
    #[serde(default)]
    campaign: Options,
}

pub struct Generator {
    pub library: Wanted,
    pub settings: Settings,
    /// FuzzTLA's keys that were passed over.
    pub ignored: Vec<String>,
}

impl Generator {
    /// Paths in the file are relative to `directory`.
    pub fn read(file: &TomlFile, directory: &Path) -> Result<Self> {
        let mut ignored = Vec::new();
        for key in file.parse::<Table<BTreeMap<Spanned<String>, IgnoredAny>>>()?.generator.into_keys() {
            if FOREIGN_KEYS.split(' ').any(|known| known == key.get_ref()) {
                ignored.push(key.into_inner());
            } else if !KEYS.split(' ').any(|known| known == key.get_ref()) {
                let cause = format!("[generator] has no key `{key}`.{}", did_you_mean(key.get_ref(), KEYS.split(' ')));
                return Err(file.error(key.span().start, &cause).into());
            }
        }
        let LibraryKeys { classpath, custom_operators, types } = file.parse::<Table<_>>()?.generator;
        let entry = |shown: String| Entry {
            path: directory.join(&shown),
            runfile: shown.clone().into(),
            shown,
            needs_newer_tlc: false,
        };
        let classpath = classpath.into_iter().map(entry).collect();
        let library = Wanted { classpath, custom_operators, types, weights: BTreeMap::new() };
        Ok(Self { library, settings: file.parse::<Table<_>>()?.generator, ignored })
    }
}

pub fn read(file: &TomlFile, corpus: &Path) -> Result<(Generator, Options)> {
    file.require_version(VERSION)?;
    let options = file.parse::<Whole>()?.campaign;
    Ok((Generator::read(file, corpus)?, options))
}

/// The text of a new `config.toml`. JSON's strings and arrays are TOML's too.
pub fn text(Generator { library, settings, .. }: &Generator, seed: i64) -> String {
    let table = |pairs: Vec<String>| format!("{{{}}}", pairs.join(", "));
    let selection = |Selection { module, operators, link, tlc_module }: &Selection| {
        let twin = tlc_module.iter().map(|name| format!(", tlc_module = {}", json!(name))).collect::<String>();
        format!("  {{ module = {}, link = {}{twin}, operators = {} }},\n", json!(module), json!(link), json!(operators))
    };
    let classpath = json!(library.classpath.iter().map(|entry| &entry.shown).collect::<Vec<_>>());
    let selections: String = library.custom_operators.iter().map(selection).collect();
    let weights = library.weights.iter().chain(&settings.weights).map(|(name, n)| format!("{} = {n}", json!(name)));
    let weights = table(weights.collect());
    let types: String = library.types.iter().map(|(name, ty)| format!("{} = {}\n", json!(name), json!(ty))).collect();
    let Settings { max_nodes, max_type_depth, max_collection_size, max_steps, machine_percent, ignore, .. } = settings;
    let Options { apalache_percent, max_findings, case_timeout, shipped_differences, .. } = Options::default();
    let ignore = json!(ignore);
    format!(
        "version = {VERSION}

# The first run fixes the seed and all of [generator].
[campaign]
seed = {seed}
apalache_percent = {apalache_percent}
max_findings = {max_findings}
case_timeout = {case_timeout}
shipped_differences = {shipped_differences}

[generator]
classpath = {classpath}
custom_operators = [
{selections}]
weights = {weights}
ignore = {ignore}
max_nodes = {max_nodes}
max_type_depth = {max_type_depth}
max_collection_size = {max_collection_size}
max_steps = {max_steps}
machine_percent = {machine_percent}

[generator.types]
{types}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::toml;

    const FUZZTLA: &str = r#"[seeds]
generator = 1
[generator]
kind = "module"
classpath = ["tla", "a \"b\".jar"]
custom_operators = [
  { module = "Ranges", operators = ["Clamp", "Overlaps"] },
  { module = "SumFold", link = "diff", tlc_module = "SumRec", operators = ["Total"] },
]
weights = { "Ranges!Clamp" = 4 }
"#;

    #[test]
    fn a_fuzztla_file_becomes_a_configuration_that_reads_back_the_same() {
        let generator = Generator::read(&toml(FUZZTLA), "d".as_ref()).unwrap();
        assert_eq!((&*generator.ignored, generator.settings.weights["Ranges!Clamp"]), (&["kind".to_owned()][..], 4));
        assert_eq!(generator.library.classpath[1].path, Path::new("d/a \"b\".jar"));
        let written = text(&generator, -5);
        let (again, options) = read(&toml(&written), "d".as_ref()).unwrap();
        assert_eq!(again.library.custom_operators[1].tlc_module.as_deref(), Some("SumRec"));
        assert_eq!(text(&again, options.seed), written);
    }

    #[test]
    fn mistakes_are_refused_at_their_places() {
        let table = [
            ("weights =", "weight =", "f.toml:10:1: [generator] has no key `weight`. Did you mean weights?"),
            ("\"diff\"", "\"dif\"", "f.toml:8:32: unknown variant `dif`"),
            ("= 4", "= -4", "f.toml:10:30: invalid value"),
            ("[generator]", "[other]", "f.toml:1:1: missing field `generator`"),
        ];
        for (right, wrong, start) in table {
            let error = Generator::read(&toml(&FUZZTLA.replace(right, wrong)), "d".as_ref()).err().unwrap().to_string();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
