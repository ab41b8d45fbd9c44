//! Digests of all that a test reads, in enough detail to name what changed.
//!
//! One build action writes them. The test copies them into its result, and `formal status` builds them again.

use crate::caveat;
use anyhow::{Context, Result};
use diagnostics::{Diagnostic, Diagnostics};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};
use system::files;
use system::runfiles::Runfiles;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub schema_version: u32,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// `file`, `symbol`, `constant`, `option`, `tool`, ...
    pub kind: String,
    pub name: String,
    /// A digest, or for a constant or an option the value itself.
    pub value: String,
    /// These only explain a change of `value`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

impl Part {
    pub fn new(kind: &str, name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), name: name.into(), value: value.into(), parts: Vec::new() }
    }
}

impl Fingerprint {
    /// It lies beside the test's request. A result without one is never taken as current.
    pub fn of_this_test() -> Option<Self> {
        let request = env::var("FORMAL_REQUEST").ok()?;
        let (target, _kind) = request.strip_suffix(".json")?.rsplit_once('.')?;
        let path = Runfiles::locate().ok()?.path(&format!("{target}.fingerprint.formal.json")).ok()?;
        let arguments: Vec<_> = env::args_os().skip(1).map(|each| each.to_string_lossy().into_owned()).collect();
        Some(files::read_json::<Self>(&path).ok()?.run_with(&arguments))
    }

    /// Bazel puts `--test_arg` after the target's `args`. It may narrow the work, so its result is never the target's.
    fn run_with(mut self, arguments: &[String]) -> Self {
        let declared = self.parts.iter().find(|part| part.kind == "option" && part.name == "args");
        let declared: Vec<String> =
            declared.and_then(|part| serde_json::from_str(&part.value).ok()).unwrap_or_default();
        let own: Option<usize> = declared.iter().map(|text| words_in(text)).sum();
        if let Some(extra @ [_, ..]) = own.and_then(|own| arguments.get(own..)) {
            self.parts.push(Part::new("option", "--test_arg", extra.join(" ")));
        }
        self
    }
}

/// How many arguments Bazel makes of one entry of `args`. None if it names a variable, or several files.
fn words_in(text: &str) -> Option<usize> {
    // To Bazel, these are letters like any other.
    let text = text.replace("$$", "x").replace(['#', '\n'], "x");
    let mut pieces = text.split('$');
    let mut expanded = pieces.next()?.to_owned();
    for piece in pieces {
        let of_one_file = ["(location ", "(rootpath ", "(execpath ", "(rlocationpath "];
        expanded.extend(["x", of_one_file.iter().find_map(|start| piece.strip_prefix(start))?.split_once(')')?.1]);
    }
    shlex::split(&expanded).map(|words| words.len())
}

#[derive(Deserialize)]
pub struct Request {
    /// Checked here, since every check has this action and the table of caveats is not Starlark's.
    #[serde(default)]
    accept: Vec<String>,
    options: BTreeMap<String, Value>,
    tools: BTreeMap<String, PathBuf>,
    output: PathBuf,
}

impl Request {
    /// The program's second argument is a file that lists the test's runfiles.
    pub fn build(&self) -> Result<()> {
        let refusals = self.accept.iter().filter_map(|name| caveat::refusal_to_accept(name));
        Diagnostics::check(refusals.map(Diagnostic::error).collect())?;
        let listing = env::args_os().nth(2).context("the list of runfiles is missing")?;
        let listing = fs::read_to_string(listing).context("cannot read the list of runfiles")?;
        let runfiles = listing.lines().map(|line| line.split_once('\t').context("a runfile's name has a line break"));
        let fingerprint = self.digest(runfiles.collect::<Result<_>>()?)?;
        files::write(&self.output, serde_json::to_vec(&fingerprint)?)
    }

    fn digest(&self, runfiles: BTreeMap<&str, &str>) -> Result<Fingerprint> {
        let mut parts = Vec::new();
        let mut repositories = BTreeMap::<&str, String>::new();
        for (shown, path) in runfiles {
            let digest = digest_of(path.as_ref())?;
            // An interpreter has thousands of files, which nobody edits one by one.
            match shown.trim_start_matches("bazel-bin/").strip_prefix("external/").and_then(|rest| rest.split_once('/'))
            {
                Some((repository, _)) => *repositories.entry(repository).or_default() += &format!("{digest} {shown}\n"),
                None => parts.push(Part { parts: explanation(shown, path), ..Part::new("file", shown, digest) }),
            }
        }
        let whole = |(name, digests): (&str, String)| Part::new("repository", name, files::sha256(digests.as_bytes()));
        parts.extend(repositories.into_iter().map(whole));
        self.options.iter().for_each(|(name, value)| add_options(name, value, &mut parts));
        for (name, path) in &self.tools {
            parts.push(Part::new("tool", name, files::sha256_of_file(path)?));
        }
        Ok(Fingerprint { schema_version: SCHEMA_VERSION, parts })
    }
}

/// Of a file, or of a directory and all that it holds.
pub fn digest_of(path: &Path) -> Result<String> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        entries.sort();
        let line = |entry: &PathBuf| Ok(format!("{} {:?}\n", digest_of(entry)?, entry.file_name()));
        return Ok(files::sha256(entries.iter().map(line).collect::<Result<String>>()?.as_bytes()));
    }
    match fs::read_link(path) {
        Ok(target) if !path.exists() => Ok(files::sha256(target.as_os_str().as_encoded_bytes())),
        _ => files::sha256_of_file(path),
    }
}

/// A JSON file that a rule made can say what went into it, in a top-level field `parts`.
fn explanation(shown: &str, path: &str) -> Vec<Part> {
    #[derive(Deserialize)]
    struct Explained {
        parts: Vec<Part>,
    }
    let is_generated_json = shown.starts_with("bazel-bin/") && shown.ends_with(".json");
    let read = is_generated_json.then(|| files::read_json::<Explained>(path.as_ref()).ok()).flatten();
    read.map(|explained| explained.parts).unwrap_or_default()
}

fn add_options(name: &str, value: &Value, parts: &mut Vec<Part>) {
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            fields.iter().for_each(|(field, value)| add_options(&format!("{name}.{field}"), value, parts));
        }
        Value::Array(items) if items.is_empty() => {}
        _ => parts.push(Part::new("option", name, value.to_string())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_arguments_beyond_the_targets_own_change_it() {
        let cases: [(&[&str], &[&str], Option<&str>); 6] = [
            (&[], &[], None),
            (&[], &["--steps=0:1"], Some("--steps=0:1")),
            (&["-a 'b c'", r"d\ e"], &["-a", "b c", "d e"], None),
            (&["-a 'b c'", r#"--x="$$ y""#], &["-a", "b c", "--x=$ y", "-z"], Some("-z")),
            (&["--in=$(rootpath :f)"], &["--in=p/f", "-y", "-z"], Some("-y -z")),
            (&["$(rootpaths :all)"], &["p/f", "p/g"], None),
        ];
        for (declared, given, extra) in cases {
            let mut parts = Vec::new();
            add_options("args", &json!(declared), &mut parts);
            let parts = Fingerprint { schema_version: SCHEMA_VERSION, parts }
                .run_with(&given.iter().map(|each| each.to_string()).collect::<Vec<_>>())
                .parts;
            assert_eq!(parts.iter().find(|part| part.name == "--test_arg").map(|part| &*part.value), extra);
        }
    }

    #[test]
    fn files_are_named_and_other_repositories_are_one_part_each() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("file");
        fs::write(&path, json!({"parts": [Part::new("symbol", "Init", "1")]}).to_string()).unwrap();
        let request = json!({"options": {"a": {"b": 1, "c": null}}, "tools": {"tlc": path}, "output": ""});
        let names = ["bazel-bin/m.json", "data.json", "external/python/a", "bazel-bin/external/python/b"];
        let runfiles = names.map(|name| (name, path.to_str().unwrap())).into();
        let found = serde_json::from_value::<Request>(request).unwrap().digest(runfiles).unwrap();
        let found: Vec<_> = found.parts.iter().map(|part| (&*part.kind, &*part.name, part.parts.len())).collect();
        let files = [("file", "bazel-bin/m.json", 1), ("file", "data.json", 0), ("repository", "python", 0)];
        assert_eq!(found, [&files[..], &[("option", "a.b", 0), ("tool", "tlc", 0)]].concat());
    }
}
