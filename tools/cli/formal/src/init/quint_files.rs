//! The targets for Quint files: a library for each, and checks for each module that can run by itself.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use diagnostics::Diagnostic;
use quint::sources::{imports, without_comments};
use system::files::read_source;

use super::packages::Packages;
use super::quint_modules::{self, Module};
use super::sources::File;
use super::targets::{Declared, Names, Rule, Target};
use super::tree;

/// The code of each file that was read, by its path from the package's directory.
struct Codes(BTreeMap<String, String>);

impl Codes {
    /// A file, and then all that it imports.
    fn reached(&mut self, directory: &Path, path: &str) -> Vec<String> {
        let mut paths = vec![path.to_owned()];
        let mut next = 0;
        while let Some(path) = paths.get(next).cloned() {
            let read = || code_of(&directory.join(&path), &path).unwrap_or_default();
            for import in imports(&path, self.0.entry(path.clone()).or_insert_with(read)) {
                paths.extend((!paths.contains(&import)).then_some(import));
            }
            next += 1;
        }
        paths
    }

    fn modules(&mut self, directory: &Path, path: &str) -> Vec<Module> {
        self.reached(directory, path).iter().flat_map(|path| quint_modules::scan(&self.0[path])).collect()
    }

    /// What `files` import through a link in this package. An import finds a file only by the path that it names.
    fn linked(&mut self, directory: &Path, files: &[File]) -> Vec<File> {
        let mut linked = BTreeMap::new();
        for file in files {
            for path in self.reached(directory, &file.path) {
                let full = directory.join(&path);
                let mut between = full.ancestors().skip(1).take_while(|each| *each != directory);
                let is_ours = !path.starts_with("../") && between.all(|each| tree::build_file_in(each).is_none());
                let is_listed = files.iter().any(|each| each.path == path);
                if is_ours && !is_listed && full.canonicalize().is_ok_and(|real| real != full) {
                    let shown = format!("{}{path}", file.shown.strip_suffix(&file.path).unwrap_or_default());
                    linked.insert(path.clone(), File { path, shown });
                }
            }
        }
        linked.into_values().collect()
    }
}

fn code_of(path: &Path, shown: &str) -> Result<String> {
    Ok(without_comments(&read_source(path, shown)?, shown)?)
}

/// A file that has a library keeps that one's name.
pub fn declare(
    directory: &Path,
    files: &[File],
    mut packages: Option<&mut Packages<'_>>,
    declared: &Declared,
    targets: &mut Vec<Target>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (mut names, mut codes) = (Names::beside(declared, targets), Codes(BTreeMap::new()));
    let mut name_for =
        |file: &File| declared.libraries.get(&file.path).cloned().unwrap_or_else(|| names.choose(file, ""));
    let linked = codes.linked(directory, files);
    let libraries: BTreeMap<_, _> = files.iter().chain(&linked).map(|file| (&file.path, name_for(file))).collect();
    for (index, file) in files.iter().chain(&linked).enumerate() {
        let code = code_of(&directory.join(&file.path), &file.shown).unwrap_or_else(|error| {
            diagnostics.extend(diagnostics::from_error(error));
            String::new()
        });
        let mut library = target(Rule::QuintLibrary, libraries[&file.path].clone(), file);
        for import in imports(&file.path, &code).into_iter().filter(|import| *import != file.path) {
            let own = libraries.get(&import).map(|name| Ok(format!(":{name}")));
            match own.unwrap_or_else(|| library_elsewhere(directory, &import, packages.as_deref_mut())) {
                Ok(label) => library.deps.extend((!library.deps.contains(&label)).then_some(label)),
                Err(error) => {
                    diagnostics.push(Diagnostic::error(format!("it imports {import}, but {error}.")).at(file.start()));
                    library.missing_imports.push(import);
                }
            }
        }
        let deps = vec![format!(":{}", library.name)];
        targets.push(library);
        if index >= files.len() {
            continue;
        }

        let (own, all) = (quint_modules::scan(&code).len(), codes.modules(directory, &file.path));
        for module in all.iter().take(own).filter(|module| !needs_constants(module, &all, all.len())) {
            let main = (own > 1 && module.name != file.stem()).then(|| module.name.clone());
            for (rule, suffix) in checks(module, &all, file, diagnostics) {
                let suffix = main.as_ref().map_or(suffix.to_owned(), |main| format!("_{main}{suffix}"));
                targets.push(Target {
                    main: main.clone(),
                    deps: deps.clone(),
                    ..target(rule, names.choose(file, &suffix), file)
                });
            }
        }
    }
}

fn target(rule: Rule, name: String, file: &File) -> Target {
    let (config, tlc, main, deps, missing_imports, accept) = Default::default();
    Target { rule, name, module: file.path.clone(), config, tlc, main, deps, missing_imports, accept }
}

fn library_elsewhere(directory: &Path, import: &str, packages: Option<&mut Packages<'_>>) -> Result<String> {
    let file = directory.join(import).canonicalize().ok().context("there is no such file")?;
    let path = tree::workspace_of(directory).and_then(|root| tree::label_path(root, &file));
    let (packages, path) = packages.zip(path).context("that is outside the workspace")?;
    let visible = packages.libraries_of(&path)?.into_iter().find(|library| library.is_visible);
    Ok(visible
        .context("no quint_library that this package may use has it. Run `formal init` on its directory first")?
        .label)
}

fn named<'a>(name: &str, all: &'a [Module]) -> Option<&'a Module> {
    all.iter().find(|module| module.name == name)
}

/// `depth` ends a circle of imports.
fn needs_constants(module: &Module, all: &[Module], depth: usize) -> bool {
    let mut plain =
        module.imports.iter().filter(|import| !import.is_instance).filter_map(|import| named(&import.module, all));
    module.has_constants || (depth > 0 && plain.any(|imported| needs_constants(imported, all, depth - 1)))
}

/// A module that it merely imports has checks of its own. One that needs constants has them only in its instances.
fn checks(
    module: &Module,
    all: &[Module],
    file: &File,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Rule, &'static str)> {
    let instances = |only_unqualified: bool| {
        let chosen =
            module.imports.iter().filter(move |each| each.is_instance && (each.is_unqualified || !only_unqualified));
        chosen.filter_map(|import| named(&import.module, all)).chain([module])
    };
    let mut checks = Vec::new();
    if instances(false).any(|each| each.has(|_, name| name.ends_with("Test"))) {
        checks.push((Rule::QuintTest, "_test"));
    }
    let has_action =
        |wanted: &str| instances(true).any(|each| each.has(|qualifier, name| (qualifier, name) == ("action", wanted)));
    if has_action("init") && has_action("step") {
        if instances(true).any(|each| each.has(|qualifier, _| qualifier == "invariant")) {
            checks.push((Rule::QuintSimulate, "_simulate"));
        } else {
            let advice = "Add a quint_check or a quint_simulate that names its `invariants`.";
            diagnostics.push(
                Diagnostic::note(format!("module {} declares no `invariant`. {advice}", module.name)).at(file.start()),
            );
        }
    }
    checks
}
