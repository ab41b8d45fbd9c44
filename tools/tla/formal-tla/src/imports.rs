//! Decides which module each import means: a source, then TLC's own, then a jar's, then a stand-in.

use crate::module::{Jar, Library, Module};
use anyhow::Result;
use diagnostics::text::did_you_mean;
use diagnostics::{Diagnostic, Diagnostics};
use std::collections::BTreeMap;
use std::path::PathBuf;
use system::files;
use tla_model::model::Source;
use tla_model::{apalache_library, proof_library};
use tla_syntax::Name;
use tla_syntax::known_modules::{self, COMMUNITY_MODULES_LABEL};
use tlc::USE_NEWER_TLC;
use tlc::runtime::Features;

/// All that a target can import.
pub struct Scope {
    pub features: Features,
    sources: BTreeMap<String, Module>,
    jars: Vec<Jar>,
}

/// Some modules, and all that they import apart from TLC's own.
#[derive(Default)]
pub struct Closure {
    modules: BTreeMap<String, (Module, Origin)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Source,
    Jar,
    StandIn,
    Apalache,
}

impl Scope {
    pub fn new(features: Features, libraries: &[PathBuf]) -> Result<Self> {
        let mut scope = Self { features, sources: BTreeMap::new(), jars: Vec::new() };
        for library in libraries {
            scope.add(files::read_json(library)?)?;
        }
        Ok(scope)
    }

    pub fn add(&mut self, library: Library) -> Result<(), Diagnostic> {
        for module in library.modules {
            let Some(earlier) = self.sources.get_mut(module.name()) else {
                self.replace(module);
                continue;
            };
            if (&earlier.source.code, &earlier.annotated) != (&module.source.code, &module.annotated) {
                let (name, one, other) = (module.name(), &earlier.source.path, &module.source.path);
                return Err(Diagnostic::error(if one == other {
                    format!("{one} is in both a pluscal_library and a tla_library. Keep it in one.")
                } else {
                    format!(
                        "two different modules are named {name}: {one} and {other}. TLA+ has one name space for \
                         modules, so rename one, or keep it out of this target's dependencies."
                    )
                }));
            }
            // Equal code can still have an edited algorithm in its comments.
            let news: Vec<_> =
                module.diagnostics.into_iter().filter(|each| !earlier.diagnostics.contains(each)).collect();
            earlier.diagnostics.extend(news);
            earlier.caveats.extend(module.caveats);
        }
        for jar in library.jars {
            if !self.jars.iter().any(|earlier| earlier.runfile == jar.runfile) {
                self.jars.push(jar);
            }
        }
        Ok(())
    }

    pub fn replace(&mut self, module: Module) {
        self.sources.insert(module.name().to_owned(), module);
    }

    /// The source that messages show as `path`, either as written or as translated.
    pub fn source_at(&self, path: &str) -> Option<&Module> {
        self.sources.values().find(|Module { source, .. }| {
            source.path == path || source.translation.as_ref().is_some_and(|added| added.generated_path == path)
        })
    }

    fn loads_java_of(&self, jar: &Jar) -> bool {
        jar.java_only_modules.is_none() || !self.features.is_1_7_line()
    }

    /// The jars for TLC's class path.
    pub fn class_path(&self) -> impl Iterator<Item = &Jar> {
        self.jars.iter().filter(|jar| self.loads_java_of(jar))
    }

    pub fn closure(&self, roots: &[&str]) -> Result<Closure, Diagnostics> {
        let (mut closure, mut errors) = (Closure::default(), Vec::new());
        let mut pending: Vec<_> = roots.iter().map(|root| (self.sources[*root].clone(), Origin::Source)).collect();
        while let Some((module, origin)) = pending.pop() {
            if closure.modules.contains_key(module.name()) {
                continue;
            }
            for import in &module.imports {
                match self.resolve(&import.text, origin) {
                    Ok(found) => pending.extend(found),
                    Err(cause) => {
                        errors.push(Diagnostic::error(cause).at(import.position.in_file(&module.source.path)))
                    }
                }
            }
            closure.modules.insert(module.name().to_owned(), (module, origin));
        }
        errors.extend(closure.cycle());
        Diagnostics::check(errors).map(|()| closure)
    }

    /// None for one of TLC's standard modules.
    fn resolve(&self, name: &str, importer: Origin) -> Result<Option<(Module, Origin)>, String> {
        if let Some(source) = self.sources.get(name) {
            return Ok(Some((source.clone(), Origin::Source)));
        }
        if self.features.standard_modules.contains(name) {
            return Ok(None);
        }
        let in_jar = self.jars.iter().find_map(|jar| Some((jar, jar.modules.iter().find(|each| each.name() == name)?)));
        if let Some((jar, module)) = in_jar {
            if !self.loads_java_of(jar) && jar.java_only_modules.iter().flatten().any(|each| each == name) {
                return Err(format!(
                    "module {name} works only through Java code that needs TLC 1.8.0. {USE_NEWER_TLC}"
                ));
            }
            return Ok(Some((module.clone(), Origin::Jar)));
        }
        if let Some(text) = apalache_library::text_of(name) {
            let module = Module::scan(text, &format!("<Apalache>/{name}.tla")).map_err(|error| error.to_string())?;
            return Ok(Some((module, Origin::Apalache)));
        }
        let text = proof_library::text_of(name, importer == Origin::StandIn).ok_or_else(|| self.missing(name))?;
        let module = Module::scan(text, &format!("<proof library>/{name}.tla")).map_err(|error| error.to_string())?;
        Ok(Some((module, Origin::StandIn)))
    }

    fn missing(&self, name: &str) -> String {
        let origin = known_modules::origin(name);
        let advice = if origin == Some(known_modules::Origin::NewerTlc) {
            format!("It comes with TLC 1.8.0. {USE_NEWER_TLC}")
        } else if origin == Some(known_modules::Origin::Community) {
            format!("If it is the one in CommunityModules, add \"{COMMUNITY_MODULES_LABEL}\" to `deps`.")
        } else {
            let known = self.sources.keys().chain(&self.features.standard_modules).map(String::as_str);
            format!(
                "Add the tla_library that has {name}.tla to `deps`.{}\nThis finds it: bazel query \
                 'kind(\"(tla|pluscal)_library\", attr(srcs, \"[:/]{name}.tla\", //...))'",
                did_you_mean(name, known)
            )
        };
        format!("cannot find module {name}. {advice}")
    }
}

impl Closure {
    pub fn modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.values().map(|(module, _)| module)
    }

    pub fn own_modules(&self) -> impl Iterator<Item = &Module> {
        self.modules.values().filter(|(_, origin)| *origin == Origin::Source).map(|(module, _)| module)
    }

    pub fn sources(&self) -> Vec<Source> {
        self.modules().map(|module| module.source.clone()).collect()
    }

    pub fn annotated_sources(&self) -> Vec<Source> {
        let annotated = |module: &Module| {
            let code = module.annotated.as_ref().unwrap_or(&module.source.code).clone();
            Source { code, ..module.source.clone() }
        };
        self.modules().map(annotated).collect()
    }

    pub fn stands_in_for_apalache(&self, module: &str) -> bool {
        self.modules.get(module).is_some_and(|(_, origin)| *origin == Origin::Apalache)
    }

    pub fn has_proofs(&self) -> bool {
        self.modules.values().any(|(module, origin)| module.has_proofs || *origin == Origin::StandIn)
    }

    /// Fails with SANY's `errors`, if there are any, and with what is known of PlusCal that may explain them.
    pub fn check_parsed(&self, mut errors: Vec<Diagnostic>) -> Result<(), Diagnostics> {
        if !errors.is_empty() {
            errors.extend(self.modules().flat_map(|module| module.diagnostics.clone()));
            errors
                .extend(self.modules().flat_map(|module| &module.caveats).map(|each| Diagnostic::note(&each.message)));
        }
        Diagnostics::check(errors)
    }

    /// SANY gives no position for a cycle.
    fn cycle(&self) -> Option<Diagnostic> {
        let mut left: BTreeMap<_, _> = self.modules().map(|module| (module.name(), module)).collect();
        let import_among = |left: &BTreeMap<&str, &Module>, module: &Module| -> Option<Name> {
            module.imports.iter().find(|import| left.contains_key(&*import.text)).cloned()
        };
        loop {
            let leaves: Vec<_> =
                left.values().filter(|each| import_among(&left, each).is_none()).map(|each| each.name()).collect();
            if leaves.is_empty() {
                break;
            }
            left.retain(|name, _| !leaves.contains(name));
        }
        let mut path = vec![*left.values().next()?];
        loop {
            let importer = path[path.len() - 1];
            let import = import_among(&left, importer)?;
            if let Some(start) = path.iter().position(|module| module.name() == import.text) {
                let names: Vec<_> = path[start..].iter().map(|module| module.name()).chain([&*import.text]).collect();
                let message = format!("modules import each other in a cycle: {}", names.join(" -> "));
                return Some(Diagnostic::error(message).at(import.position.in_file(&importer.source.path)));
            }
            path.push(left[&*import.text]);
        }
    }
}
