//! Reads the modules and cfgs of the package to be.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use diagnostics::{Diagnostic, Location};
use system::files::read_source;
use tla_syntax::config::{self, Config};
use tla_syntax::{Name, module, pluscal};

use super::tree;

#[derive(Clone)]
pub struct File {
    /// From the package's directory, with `/` between its parts.
    pub path: String,
    /// As the user would type it.
    pub shown: String,
}

impl File {
    /// Empty for the package's own directory.
    pub fn directory(&self) -> &Path {
        Path::new(&self.path).parent().unwrap_or(Path::new(""))
    }

    pub fn path_without_extension(&self) -> &str {
        self.path.rsplit_once('.').map_or(&self.path, |(start, _)| start)
    }

    pub fn stem(&self) -> &str {
        self.path_without_extension().rsplit('/').next().unwrap_or_default()
    }

    pub fn start(&self) -> Location {
        Location::new(&self.shown, 1, 1)
    }
}

/// What is known of a `.tla` file. One that cannot be read has no imports and no words.
pub struct Module {
    pub file: File,
    pub imports: Vec<Name>,
    /// Without comments.
    pub code: String,
    pub words: HashSet<String>,
    pub lacks_translation: bool,
    /// It imports a module that follows its own end in the same file, where only a newer TLC looks.
    pub imports_trailing_module: bool,
    text: String,
}

/// A `.cfg` file, or the `---- CONFIG` part of a `.tla` file.
pub struct Cfg {
    pub file: File,
    /// Absent when the file cannot be read.
    pub config: Option<Config>,
}

#[derive(Default)]
pub struct Sources {
    pub modules: Vec<Module>,
    pub cfgs: Vec<Cfg>,
    pub quint: Vec<File>,
}

impl Sources {
    pub fn read(directory: &Path, diagnostics: &mut Vec<Diagnostic>) -> Result<Self> {
        let top = directory.canonicalize()?;
        let mut sources = Self::default();
        for found in tree::files(&top, |directory| tree::build_file_in(directory).is_none()) {
            let found = found.with_context(|| format!("cannot list {}", directory.display()))?;
            let Some(extension @ ("tla" | "cfg" | "qnt")) = found.extension().and_then(|extension| extension.to_str())
            else {
                continue;
            };
            let shown = directory.join(found.strip_prefix(&top)?);
            let shown = shown.strip_prefix(".").unwrap_or(&shown);
            let Some(path) = tree::label_path(&top, &found) else {
                diagnostics.push(Diagnostic::error(format!(
                    "{shown:?} is left out, since a label must be UTF-8 without `:`, `\\` or control characters. \
                     Rename it."
                )));
                continue;
            };
            let file = File { path, shown: shown.display().to_string() };
            if extension == "qnt" {
                sources.quint.push(file);
            } else if is_left_by_a_run(&file) {
                diagnostics.push(Diagnostic::note("left out, as the record of an earlier run.").at(file.start()));
            } else if extension == "tla" {
                let mut module = Module::unread(file);
                diagnostics.extend(module.read(&found).err().into_iter().flat_map(diagnostics::from_error));
                if let Some(text) = config::embedded_in(&module.text) {
                    sources.cfgs.push(Cfg::parse(module.file.clone(), Ok(text), diagnostics));
                }
                sources.modules.push(module);
            } else {
                let text = read_source(&found, &file.shown);
                sources.cfgs.push(Cfg::parse(file, text, diagnostics));
            }
        }
        diagnostics.extend(sources.modules.iter().filter_map(|module| sources.outdated_copy(module)));
        Ok(sources)
    }

    /// The index of the module called `name` in `directory`.
    pub fn find(&self, directory: &Path, name: &str) -> Option<usize> {
        self.modules.iter().position(|module| module.file.stem() == name && module.file.directory() == directory)
    }

    /// A Toolbox model checks its own copy of a spec, so it can pass while the spec itself is broken.
    fn outdated_copy(&self, copy: &Module) -> Option<Diagnostic> {
        let toolbox = copy.file.directory().ancestors().find(|directory| tree::is_toolbox(directory))?;
        let original = &self.modules[self.find(toolbox.parent()?, copy.file.stem())?];
        let message = format!("its Toolbox model checks this copy, which differs from {}.", original.file.shown);
        let code = |module: &Module| {
            module::scan(&module.text).map(|scanned| module::without_empty_lines(&scanned.code).0).ok()
        };
        (code(copy) != code(original)).then(|| Diagnostic::warning(message).at(copy.file.start()))
    }
}

impl Module {
    fn unread(file: File) -> Self {
        Self {
            file,
            imports: Vec::new(),
            code: String::new(),
            words: HashSet::new(),
            lacks_translation: false,
            imports_trailing_module: false,
            text: String::new(),
        }
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        let shown = &self.file.shown;
        self.text = read_source(path, shown)?;
        let scanned = module::scan(&self.text).map_err(|error| error.in_file(shown))?;
        self.lacks_translation = pluscal::find(&self.text).is_some_and(|found| !has_translation(&self.text, &found));
        // Until it is translated, an algorithm's names are only in a comment.
        self.words = if self.lacks_translation {
            HashSet::new()
        } else {
            module::words(&scanned.code).map(String::from).collect()
        };
        self.imports_trailing_module = imports_trailing_module(&scanned);
        (self.imports, self.code) = (scanned.imports, scanned.code);
        if scanned.name.text != self.file.stem() {
            let message =
                format!("module {0} must be in a file called {0}.tla. Rename one of them.", scanned.name.text);
            return Err(Diagnostic::error(message).at(scanned.name.position.in_file(shown)).into());
        }
        Ok(())
    }
}

impl Cfg {
    fn parse(file: File, text: Result<String>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let config = text.and_then(|text| Ok(config::parse(&text).map_err(|error| error.in_file(&file.shown))?));
        Self { config: config.map_err(|error| diagnostics.extend(diagnostics::from_error(error))).ok(), file }
    }
}

fn imports_trailing_module(file: &module::Module) -> bool {
    let first = module::scan(&format!("{}====", &file.code[..module::end_of_first_module(&file.code)]));
    let is_outside_file = |import: &Name| file.imports.iter().any(|each| each.text == import.text);
    first.is_ok_and(|first| !first.imports.iter().all(is_outside_file))
}

/// The two marks may be there already, with nothing between them.
fn has_translation(text: &str, found: &pluscal::Pluscal) -> bool {
    let Some(marks) = &found.translation else { return false };
    text.lines()
        .zip(1..)
        .any(|(line, number)| number > *marks.start() && number < *marks.end() && !line.trim().is_empty())
}

/// The Toolbox keeps `Model_SnapShot_<time>` directories, and TLC writes counterexamples to `Spec_TTrace_<time>.tla`.
fn is_left_by_a_run(file: &File) -> bool {
    let is_stamped = |name: &str, mark| name.rsplit_once(mark).is_some_and(|(_, time)| time.parse::<u64>().is_ok());
    is_stamped(file.stem(), "_TTrace_") || file.path.split('/').any(|part| is_stamped(part, "_SnapShot_"))
}
