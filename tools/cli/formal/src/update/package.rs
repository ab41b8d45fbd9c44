//! Compares what Bazel finds in a package with what its files need, and edits the BUILD file to match.

use super::text::BuildText;
use crate::init::build_file::{quote, render_target, rule_name};
use crate::init::packages::{Packages, is_library};
use crate::init::sources::Sources;
use crate::init::targets::{self, Declared, Rule as Kind, Target};
use crate::init::{imports, pairing, quint_files};
use anyhow::Result;
use bazel_client::Rule;
use diagnostics::Diagnostic;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use tla_syntax::known_modules::COMMUNITY_MODULES_LABEL;

/// A target with no other attributes than these has nothing of the user's, so it goes when its file goes.
const WRITTEN_BY_INIT: [&str; 7] = ["name", "srcs", "module", "main", "config", "deps", "tlc"];
const EXCLUDE: &str = "# formal:exclude ";

pub struct Package<'a> {
    pub name: String,
    pub directory: &'a Path,
    pub rules: Vec<Rule>,
    pub generated: HashSet<String>,
    pub packages: Packages<'a>,
    pub file: BuildText,
    /// What was done, in words.
    pub changes: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// As the BUILD file has it. A `quint_check` gives its `module` and its `deps` to a model of its own.
fn name_of(rule: &Rule) -> &str {
    let name = rule.name.rsplit_once(':').map_or(&*rule.name, |(_, name)| name);
    name.strip_suffix(".model").filter(|_| rule.given("generator_function") == Some("quint_check")).unwrap_or(name)
}

impl Package<'_> {
    /// As Bazel spells a label of the main repository.
    fn label(&self, written: &str) -> String {
        let written = written.strip_prefix("@//").map_or(written.to_owned(), |rest| format!("//{rest}"));
        match written.rsplit_once(':') {
            _ if written.starts_with('@') => written,
            None if written.starts_with("//") => {
                format!("{written}:{}", written.rsplit('/').next().unwrap_or_default())
            }
            Some((package, _)) if !package.is_empty() => written,
            _ => format!("//{}:{}", self.name, written.trim_start_matches(':')),
        }
    }

    fn path_of<'a>(&self, label: &'a str) -> Option<&'a str> {
        label.strip_prefix("//")?.strip_prefix(&*self.name)?.strip_prefix(':')
    }

    fn is_gone(&self, label: &str) -> bool {
        let is_declared = self.generated.contains(label) || self.rules.iter().any(|rule| rule.name == label);
        !is_declared && self.path_of(label).is_some_and(|path| !self.directory.join(path).exists())
    }

    pub fn update(&mut self, mut sources: Sources) -> Result<()> {
        let excluded: Vec<_> = self
            .file
            .text
            .lines()
            .filter_map(|line| line.strip_prefix(EXCLUDE))
            .map(|path| path.trim().to_owned())
            .collect();
        let is_excluded = |path: &str| excluded.iter().any(|start| Path::new(path).starts_with(start));
        sources.modules.retain(|module| !is_excluded(&module.file.path));
        sources.quint.retain(|file| !is_excluded(&file.path));
        sources.cfgs.retain(|cfg| !is_excluded(&cfg.file.path) && !self.is_read(&cfg.file.path));
        let removed = self.remove_what_is_gone()?;
        self.rules.retain(|rule| !removed.contains(&rule.name));

        let mut declared =
            Declared { names: self.rules.iter().map(|rule| name_of(rule).to_owned()).collect(), ..Declared::default() };
        for library in self.rules.iter().rev().filter(|rule| is_library(rule)) {
            let paths = library.list("srcs").iter().filter_map(|label| self.path_of(label));
            declared.libraries.extend(paths.map(|path| (path.to_owned(), name_of(library).to_owned())));
        }
        let mut remarks = Vec::new();
        let imports = imports::resolve(&sources, Some(&mut self.packages), &mut remarks);
        let models = pairing::pair(&sources, &imports, &mut self.diagnostics);
        let mut wanted = targets::declare(&sources, &imports, &models, &declared);
        let mut on_quint = Vec::new();
        quint_files::declare(
            self.directory,
            &sources.quint,
            Some(&mut self.packages),
            &declared,
            &mut wanted,
            &mut on_quint,
        );
        wanted.retain(|target| !self.has_quint_check(target, &declared));
        let files = || sources.modules.iter().map(|module| &module.file).chain(&sources.quint);
        let path_in = |remark: &Diagnostic| {
            files()
                .find(|file| remark.location.as_ref().is_some_and(|place| place.path == file.shown))
                .map(|file| &file.path)
        };
        let is_new = |path: &String| !declared.libraries.contains_key(path) && self.checks_of(path).next().is_none();
        remarks.extend(on_quint.into_iter().filter(|each| each.is_error() || path_in(each).is_some_and(is_new)));

        let settled = self.settle_deps(&wanted, &removed)?;
        remarks.retain(|each| path_in(each).is_none_or(|path| !settled.contains(path)));
        self.diagnostics.extend(remarks);
        for target in &wanted {
            // A module that stands alone in a check needs a library only once something else imports it.
            let is_needed = wanted.iter().any(|other| other.deps.contains(&format!(":{}", target.name)));
            let is_alone = self.checks_of(&target.module).next().is_some() && !is_needed;
            if target.rule.is_check() || !(declared.libraries.contains_key(&target.module) || is_alone) {
                self.file.append(&render_target(target))?;
                self.changes.push(format!("add {} {}", rule_name(target.rule), target.name));
                let doubts = target
                    .accept
                    .iter()
                    .map(|(doubt, about)| format!("{} accepts the doubt `{doubt}`. {about}", target.name));
                self.diagnostics.extend(doubts.map(Diagnostic::warning));
            }
        }
        let kinds = if self.changes.is_empty() { &[][..] } else { &Kind::ALL };
        kinds.iter().try_for_each(|kind| self.file.settle_load(rule_name(*kind)))
    }

    /// Whether a target does the work of `wanted` already. A search or a model stands for a simulation.
    fn has_quint_check(&self, wanted: &Target, declared: &Declared) -> bool {
        let classes = match wanted.rule {
            Kind::QuintTest => &["quint_runs_test"][..],
            Kind::QuintSimulate => &["quint_simulate_test", "quint_model"],
            _ => return false,
        };
        let mut modules = [&wanted.module].into_iter().chain(declared.libraries.get(&wanted.module));
        let does_it = |rule: &Rule| {
            classes.contains(&&*rule.rule_class)
                && wanted.main.as_deref().is_none_or(|main| rule.given("main") == Some(main))
        };
        modules.any(|module| self.checks_of(module).any(does_it))
    }

    /// A check with no `config` reads the cfg beside its module.
    fn is_read(&self, config: &str) -> bool {
        let label = self.label(config);
        let is_nearby = |rule: &Rule| rule.given("config").is_none() && rule.list("configs_nearby").contains(&label);
        self.rules.iter().any(|rule| !is_library(rule) && (rule.given("config") == Some(&label) || is_nearby(rule)))
    }

    /// The targets, of any kind, that name this module as one of their own.
    fn checks_of(&self, module: &str) -> impl Iterator<Item = &Rule> {
        let label = self.label(module);
        self.rules
            .iter()
            .filter(move |rule| ["module", "mapping", "trace_spec"].iter().any(|name| rule.given(name) == Some(&label)))
    }

    /// Returns the labels of the targets that it removed.
    fn remove_what_is_gone(&mut self) -> Result<BTreeSet<String>> {
        let mut removed = BTreeSet::new();
        for rule in self.rules.iter().filter(|rule| is_library(rule) || rule.given("module").is_some()) {
            let name = name_of(rule);
            let files: Vec<_> = rule
                .list("srcs")
                .iter()
                .map(String::as_str)
                .chain(rule.given("module"))
                .chain(rule.given("config"))
                .collect();
            let gone: Vec<_> =
                files.iter().filter(|label| self.is_gone(label)).filter_map(|label| self.path_of(label)).collect();
            if gone.is_empty() || self.file.is_attribute_kept(name, "srcs") {
                continue;
            }
            let is_plain = self
                .file
                .attributes_of(name)
                .is_some_and(|names| names.iter().all(|name| WRITTEN_BY_INIT.contains(name)));
            let listed =
                self.file.items(name, "srcs").into_iter().filter(|item| self.is_gone(&self.label(&item.value)));
            let (kept, listed): (Vec<_>, Vec<_>) = listed.partition(|item| item.is_kept);
            if is_plain && kept.is_empty() && (!is_library(rule) || gone.len() == files.len()) {
                self.file.remove_target(name)?;
                self.changes.push(format!("remove {name}, since {} is gone", gone[0]));
                removed.insert(rule.name.clone());
            } else if kept.len() + listed.len() == gone.len() && gone.len() < files.len() {
                for item in listed {
                    self.file.remove_item(name, "srcs", &item.value)?;
                    self.changes.push(format!("remove {} from the srcs of {name}", item.value));
                }
            } else {
                let message = format!("{name} names {}, which is gone. Change or remove the target.", gone[0]);
                self.diagnostics.push(Diagnostic::error(message).at(self.file.place_of(name)));
            }
        }
        Ok(removed)
    }

    /// Returns the modules whose imports the user has settled, with `# keep` or with what cannot be looked into.
    fn settle_deps(&mut self, wanted: &[Target], removed: &BTreeSet<String>) -> Result<HashSet<String>> {
        let mut work = Vec::new();
        for library in self.rules.iter().filter(|rule| is_library(rule)) {
            let is_own = |target: &&Target| {
                !target.rule.is_check() && library.list("srcs").contains(&self.label(&target.module))
            };
            let modules: Vec<_> = wanted.iter().filter(is_own).collect();
            // With a source that was not read, such as a generated one, its imports are not known.
            let may_drop = modules.len() == library.list("srcs").iter().filter(|label| !self.is_gone(label)).count()
                && !modules.is_empty();
            work.push((
                library,
                Vec::from_iter(modules.iter().flat_map(|target| target.deps.clone())),
                modules,
                may_drop,
            ));
        }
        for target in wanted.iter().filter(|target| !target.rule.is_check()) {
            let library = self.label(&target.name);
            let is_alone = |check: &&Rule| {
                !check.list("deps").contains(&library)
                    && check.list("deps").iter().all(|dep| self.provides_no(dep, target))
            };
            work.extend(
                self.checks_of(&target.module)
                    .filter(is_alone)
                    .map(|check| (check, target.deps.clone(), vec![target], false)),
            );
        }
        let work: Vec<_> =
            work.into_iter().map(|(rule, needs, modules, may_drop)| (rule.clone(), needs, modules, may_drop)).collect();

        let mut settled = HashSet::new();
        for (rule, needs, modules, may_drop) in work {
            let name = name_of(&rule);
            let (mut given, mut is_opaque) = (BTreeSet::from([rule.name.clone()]), !rule.list("jars").is_empty());
            let mut sources_of = Vec::new();
            for dep in rule.list("deps").iter().filter(|dep| !removed.contains(*dep)) {
                let libraries = self.stands_for(dep, is_library(&rule), &mut HashSet::new())?;
                is_opaque |= libraries.is_none();
                given.extend(libraries.iter().flatten().cloned());
                sources_of.push((dep, libraries));
            }
            let has_missing = modules.iter().any(|target| !target.missing_imports.is_empty());
            let is_kept = self.file.is_attribute_kept(name, "deps");
            if is_kept || is_opaque || (has_missing && given.len() > 1 + needs.len()) {
                settled.extend(modules.iter().map(|target| target.module.clone()));
            }
            if is_kept {
                continue;
            }
            let is_lacking =
                |need: &&String| !given.contains(&self.label(need)) && (need.starts_with(':') || !is_opaque);
            for need in BTreeSet::from_iter(needs.iter().filter(is_lacking)) {
                let is_done = self.file.add_item(name, "deps", need)?;
                self.note(is_done, name, format!("add {need} to the deps of {name}"));
            }
            if let Some(tlc) =
                modules.iter().find_map(|target| target.tlc.as_ref()).filter(|_| rule.given("tlc").is_none())
            {
                let is_done = self.file.add_attribute(name, "tlc", &quote(tlc))?;
                self.note(is_done, name, format!("set the tlc of {name} to {tlc}"));
            }
            let needed: BTreeSet<_> = needs.iter().map(|need| self.label(need)).collect();
            for item in self.file.items(name, "deps").into_iter().filter(|item| !item.is_kept) {
                let label = self.label(&item.value);
                let is_idle = |(dep, libraries): &(&String, Option<BTreeSet<String>>)| {
                    **dep == label && libraries.as_ref().is_some_and(|libraries| libraries.is_disjoint(&needed))
                };
                if may_drop && !has_missing && sources_of.iter().any(is_idle) {
                    self.file.remove_item(name, "deps", &item.value)?;
                    self.changes.push(format!("remove {} from the deps of {name}", item.value));
                }
            }
        }
        self.forget(removed).map(|()| settled)
    }

    /// Whether `dep` is not a library of this package that has the module.
    fn provides_no(&self, dep: &str, module: &Target) -> bool {
        !self.rules.iter().any(|rule| rule.name == dep && rule.list("srcs").contains(&self.label(&module.module)))
    }

    /// The libraries whose modules a dependency is there for. None if it is of another kind or repository, or has jars.
    ///
    /// A library must name what it imports `directly`, but for a library that only gathers others.
    fn stands_for(
        &mut self,
        dep: &str,
        directly: bool,
        seen: &mut HashSet<String>,
    ) -> Result<Option<BTreeSet<String>>> {
        let mut libraries = BTreeSet::from([dep.to_owned()]);
        if dep == COMMUNITY_MODULES_LABEL || !seen.insert(dep.to_owned()) {
            return Ok(Some(libraries));
        }
        let Some((package, _)) = dep.strip_prefix("//").and_then(|label| label.split_once(':')) else {
            return Ok(None);
        };
        let rules = if package == self.name { &self.rules } else { self.packages.rules_of(package)? };
        let Some(rule) = rules.iter().find(|rule| rule.name == dep && is_library(rule) && rule.list("jars").is_empty())
        else {
            return Ok(None);
        };
        let inner = if directly && !rule.list("srcs").is_empty() { Vec::new() } else { rule.list("deps").to_vec() };
        for each in inner {
            let Some(more) = self.stands_for(&each, directly, seen)? else { return Ok(None) };
            libraries.extend(more);
        }
        Ok(Some(libraries))
    }

    fn forget(&mut self, removed: &BTreeSet<String>) -> Result<()> {
        for name in
            self.rules.iter().map(name_of).filter(|name| !self.file.is_attribute_kept(name, "deps")).collect::<Vec<_>>()
        {
            let items = self.file.items(name, "deps").into_iter();
            for item in Vec::from_iter(items.filter(|item| !item.is_kept && removed.contains(&self.label(&item.value))))
            {
                self.file.remove_item(name, "deps", &item.value)?;
                self.changes.push(format!("remove {} from the deps of {name}", item.value));
            }
        }
        Ok(())
    }

    fn note(&mut self, is_done: bool, target: &str, change: String) {
        if is_done {
            return self.changes.push(change);
        }
        let message = format!("{change} yourself: a macro, a loop or an expression hides that attribute.");
        self.diagnostics.push(Diagnostic::error(message).at(self.file.place_of(target)));
    }
}
