//! Works out where each import comes from.

use std::collections::{BTreeSet, HashMap};

use diagnostics::Diagnostic;
use tla_syntax::known_modules::{self, COMMUNITY_MODULES_LABEL, NEWER_TLC_LABEL, Origin};

use super::packages::{Library, Packages};
use super::sources::{Module, Sources};
use super::tree;

/// The community modules that work only through Java code, which the default TLC cannot load.
const JAVA_ONLY_MODULES: [&str; 5] = ["CSV", "GraphViz", "IOUtils", "SVG", "Statistics"];

/// What one module needs. Modules of the package go by their index in [`Sources::modules`].
#[derive(Default)]
pub struct Needs {
    pub modules: BTreeSet<usize>,
    pub labels: BTreeSet<String>,
    pub tlc: Option<String>,
    /// The imports for which nothing was chosen.
    pub missing: Vec<String>,
}

pub struct Imports(pub Vec<Needs>);

impl Imports {
    /// Whether some of what `module` imports, or the module itself, has names that cannot be read here.
    pub fn has_unseen_code(&self, sources: &Sources, module: usize) -> bool {
        self.closure(module).into_iter().any(|each| {
            let needs = &self.0[each];
            sources.modules[each].words.is_empty()
                || !needs.missing.is_empty()
                || needs.labels.iter().any(|label| label.starts_with("//"))
        })
    }

    /// A module and all those in the package that it imports, directly or not.
    pub fn closure(&self, module: usize) -> BTreeSet<usize> {
        let mut closure = BTreeSet::new();
        let mut pending = vec![module];
        while let Some(next) = pending.pop() {
            if closure.insert(next) {
                pending.extend(&self.0[next].modules);
            }
        }
        closure
    }

    /// The TLC that a module needs, unless the default will do.
    pub fn tlc(&self, module: usize) -> Option<&str> {
        let needed = || self.closure(module).into_iter().filter_map(|each| self.0[each].tlc.as_deref());
        needed().find(|&tlc| tlc == NEWER_TLC_LABEL).or_else(|| needed().next())
    }
}

pub fn resolve(sources: &Sources, packages: Option<&mut Packages>, diagnostics: &mut Vec<Diagnostic>) -> Imports {
    let mut resolver = Resolver { sources, packages };
    let mut all = Vec::new();
    for module in &sources.modules {
        let tlc = module.imports_trailing_module.then(|| NEWER_TLC_LABEL.to_owned());
        let mut needs = Needs { tlc, ..Needs::default() };
        for import in &module.imports {
            let remarks = resolver.add(module, &import.text, &mut needs);
            diagnostics.extend(remarks.into_iter().map(|each| each.at(import.position.in_file(&module.file.shown))));
        }
        all.push(needs);
    }
    let imports = Imports(all);
    diagnostics.extend((0..sources.modules.len()).filter_map(|module| defect(sources, &imports, module)));
    imports
}

struct Resolver<'a, 'b> {
    sources: &'a Sources,
    packages: Option<&'a mut Packages<'b>>,
}

impl Resolver<'_, '_> {
    /// Adds what importing `name` takes to `needs`, and returns what the user should know about that.
    fn add(&mut self, importer: &Module, name: &str, needs: &mut Needs) -> Vec<Diagnostic> {
        let origin = known_modules::origin(name);
        // As in TLC, a module beside its importer hides every other. One further up hides only a community module.
        let reach = if matches!(origin, None | Some(Origin::Community)) { usize::MAX } else { 1 };
        let mut directories = importer.file.directory().ancestors().take(reach);
        if let Some(module) = directories.find_map(|directory| self.sources.find(directory, name)) {
            needs.modules.insert(module);
            return Vec::new();
        }
        let mut remarks = Vec::new();
        match origin {
            Some(Origin::BuiltIn) => {}
            Some(Origin::NewerTlc) => needs.tlc = Some(NEWER_TLC_LABEL.to_owned()),
            Some(Origin::Community) => {
                needs.labels.insert(COMMUNITY_MODULES_LABEL.to_owned());
                if JAVA_ONLY_MODULES.contains(&name) {
                    needs.tlc = Some(NEWER_TLC_LABEL.to_owned());
                }
                remarks.extend(self.mention_namesakes(name));
            }
            None => match self.add_distant(name, needs) {
                Ok(remark) => remarks.extend(remark),
                Err(problem) => {
                    needs.missing.push(name.to_owned());
                    remarks.push(Diagnostic::error(problem));
                }
            },
        }
        if let Some(further) = known_modules::also_needs(name) {
            remarks.extend(self.add(importer, further, needs));
        }
        remarks
    }

    /// The package's modules of that name, apart from the Toolbox's copies.
    fn namesakes(&self, name: &str) -> Vec<usize> {
        let is_copy = |module: &Module| module.file.directory().ancestors().any(tree::is_toolbox);
        let modules = self.sources.modules.iter().enumerate();
        modules.filter(|(_, module)| module.file.stem() == name && !is_copy(module)).map(|(index, _)| index).collect()
    }

    fn shown(&self, modules: &[usize]) -> Vec<String> {
        modules.iter().map(|&module| self.sources.modules[module].file.shown.clone()).collect()
    }

    fn mention_namesakes(&mut self, name: &str) -> Option<Diagnostic> {
        let mut files = self.shown(&self.namesakes(name));
        files.extend(self.packages.iter_mut().flat_map(|packages| packages.files_of(name)));
        let files = files.join(", ");
        let message = format!("{name} is taken from the community modules. Change `deps` if you mean {files}.");
        (!files.is_empty()).then(|| Diagnostic::warning(message))
    }

    /// Looks in the package's other directories, and then in other packages.
    fn add_distant(&mut self, name: &str, needs: &mut Needs) -> Result<Option<Diagnostic>, String> {
        let ambiguous = |choices: Vec<String>| {
            format!("module {name} could come from {}. Add the one that you mean to `deps`.", choices.join(" or "))
        };
        match self.namesakes(name)[..] {
            [] => {}
            [only] => {
                needs.modules.insert(only);
                return Ok(None);
            }
            ref several => return Err(ambiguous(self.shown(several))),
        }

        let nowhere = || {
            format!(
                "module {name} is not in this workspace, nor is it a standard or community module. \
                 Add the library that has it to `deps`."
            )
        };
        let packages = self.packages.as_mut().ok_or_else(nowhere)?;
        let files = packages.files_of(name);
        if files.is_empty() {
            return Err(nowhere());
        }
        let (mut libraries, mut loose_files) = (Vec::new(), Vec::new());
        for file in files {
            let found = packages.libraries_of(&file);
            let found =
                found.map_err(|error| format!("module {name} is in {file}, but its library is unknown: {error:#}"))?;
            if found.is_empty() {
                loose_files.push(file);
            }
            libraries.extend(found);
        }
        if libraries.iter().any(|library| library.is_visible) {
            libraries.retain(|library| library.is_visible);
        }
        let loose_files = loose_files.join(" and ");
        let Library { label, tlc, is_visible } = match libraries.len() {
            0 => {
                return Err(format!(
                    "module {name} is in {loose_files}, which no library has in its `srcs`. Declare one, perhaps with \
                     `formal init`, and add it to `deps`."
                ));
            }
            1 => libraries.remove(0),
            _ => return Err(ambiguous(libraries.into_iter().map(|library| library.label).collect())),
        };
        let remark = if !is_visible {
            Some(Diagnostic::error(format!(
                "module {name} is in {label}, which this package may not use. Add \"//{}:__pkg__\" to its `visibility`.",
                packages.new_package()
            )))
        } else {
            let message = format!("{name} is taken from {label}. Change `deps` if you mean {loose_files}.");
            (!loose_files.is_empty()).then(|| Diagnostic::warning(message))
        };
        needs.labels.insert(label);
        needs.tlc = needs.tlc.take().or(tlc);
        Ok(remark)
    }
}

/// Why a module's imports cannot work together.
fn defect(sources: &Sources, imports: &Imports, module: usize) -> Option<Diagnostic> {
    let file = |module: usize| &sources.modules[module].file;
    let problem = |message: String| Some(Diagnostic::error(message).at(file(module).start()));
    if let Some(&back) = imports.0[module].modules.iter().find(|&&each| imports.closure(each).contains(&module)) {
        return problem(format!("module {} imports itself, by way of {}.", file(module).stem(), file(back).shown));
    }
    let mut by_name = HashMap::new();
    let mut closure = imports.closure(module).into_iter().map(file);
    let (one, other) = closure.find_map(|file| Some((by_name.insert(file.stem(), file)?, file)))?;
    problem(format!(
        "this needs both {} and {}, but a spec can have only one module of a name.",
        one.shown, other.shown
    ))
}
