//! Finds modules in the rest of the workspace, and the libraries that hold them.
//!
//! Bazel is asked about the libraries, because macros and globs hide them from anything that only reads BUILD files.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::tree;
use bazel_client::{Bazel, Rule};

pub struct Packages<'a> {
    bazel: &'a Bazel,
    root: PathBuf,
    directory: PathBuf,
    /// Every module outside the new package. Listed when first needed, since a workspace can be huge.
    modules: Option<Vec<PathBuf>>,
    rules: HashMap<String, Vec<Rule>>,
}

pub struct Library {
    pub label: String,
    pub tlc: Option<String>,
    /// Whether the new package may depend on it.
    pub is_visible: bool,
}

impl<'a> Packages<'a> {
    /// The workspace that holds the absolute path `directory`, if one does.
    pub fn around(directory: &Path, bazel: &'a Bazel) -> Option<Self> {
        let root = tree::workspace_of(directory)?.to_owned();
        Some(Self { bazel, root, directory: directory.to_owned(), modules: None, rules: HashMap::new() })
    }

    pub fn new_package(&self) -> String {
        tree::label_path(&self.root, &self.directory).unwrap_or_default()
    }

    /// The workspace paths of the files that could hold the module `name`.
    pub fn files_of(&mut self, name: &str) -> Vec<String> {
        let modules = self.modules.get_or_insert_with(|| {
            let is_ours = |path: &Path| {
                let mut between = path.ancestors().skip(1).take_while(|ancestor| *ancestor != self.directory);
                path.starts_with(&self.directory) && between.all(|ancestor| tree::build_file_in(ancestor).is_none())
            };
            let files = tree::files(&self.root, |directory| !tree::is_toolbox(directory)).into_iter().flatten();
            files.filter(|path| path.extension().is_some_and(|end| end == "tla") && !is_ours(path)).collect()
        });
        let named = modules.iter().filter(|path| path.file_stem().is_some_and(|stem| stem == name));
        named.filter_map(|path| tree::label_path(&self.root, path)).collect()
    }

    /// The libraries in a file's own package that have it among their `srcs`.
    pub fn libraries_of(&mut self, file: &str) -> Result<Vec<Library>> {
        let path = self.root.join(file);
        let mut directories = path.ancestors().skip(1).take_while(|directory| directory.starts_with(&self.root));
        let Some(directory) = directories.find(|directory| tree::build_file_in(directory).is_some()) else {
            return Ok(Vec::new());
        };
        let package = tree::label_path(&self.root, directory).unwrap_or_default();
        let source = format!("//{package}:{}", tree::label_path(directory, &path).unwrap_or_default());
        self.rules_of(&package)?;
        let holders =
            self.rules[&package].iter().filter(|rule| is_library(rule) && rule.list("srcs").contains(&source));
        holders
            .map(|rule| {
                let is_visible = self.is_admitted(rule.list("visibility"), &mut HashSet::new());
                Ok(Library {
                    label: shortest_label(&rule.name),
                    tlc: rule.given("tlc").map(String::from),
                    is_visible: is_visible.with_context(|| format!("cannot tell who may use {}", rule.name))?,
                })
            })
            .collect()
    }

    pub fn rules_of(&mut self, package: &str) -> Result<&[Rule]> {
        Ok(match self.rules.entry(package.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let targets = self.bazel.targets(&self.root, &format!("//{package}:all"))?;
                entry.insert(targets.into_iter().filter_map(|target| target.rule).collect())
            }
        })
    }

    /// Whether any of the labels in a `visibility` admits the new package.
    fn is_admitted(&self, visibility: &[String], seen: &mut HashSet<String>) -> Result<bool> {
        let ours = self.new_package();
        for label in visibility {
            let admits = match label.rsplit_once(':') {
                Some(("//visibility", name)) => name == "public",
                Some((package, "__pkg__")) => covers(package, &ours),
                Some((package, "__subpackages__")) => covers(&format!("{package}/..."), &ours),
                _ => seen.insert(label.clone()) && self.group_admits(label, seen)?,
            };
            if admits {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn group_admits(&self, label: &str, seen: &mut HashSet<String>) -> Result<bool> {
        let group = self.bazel.targets(&self.root, label)?.into_iter().find_map(|target| target.package_group);
        let group = group.with_context(|| format!("{label} is not a package_group"))?;
        let ours = self.new_package();
        let mut patterns = group.contained_package.iter();
        let is_listed = patterns.clone().any(|pattern| pattern == "public" || covers(pattern, &ours));
        let is_excluded = patterns.any(|pattern| pattern.strip_prefix('-').is_some_and(|rest| covers(rest, &ours)));
        Ok(is_listed && !is_excluded || self.is_admitted(&group.included_package_group, seen)?)
    }
}

pub fn is_library(rule: &Rule) -> bool {
    ["tla_library", "pluscal_library", "quint_library"].contains(&rule.rule_class.trim_start_matches('_'))
}

/// Whether a pattern such as `//a/b` or `//a/...` names a package of the main repository.
fn covers(pattern: &str, package: &str) -> bool {
    let Some(pattern) = pattern.trim_start_matches('@').strip_prefix("//") else { return false };
    match pattern.strip_suffix("...") {
        Some(top) => Path::new(package).starts_with(top.trim_matches('/')),
        None => pattern == package,
    }
}

/// Buildifier wants `//a/b` for `//a/b:b`.
fn shortest_label(label: &str) -> String {
    match label.rsplit_once(':') {
        Some((package, name)) if package.rsplit('/').next() == Some(name) => package.to_owned(),
        _ => label.to_owned(),
    }
}
