//! The action of `tla_library` and `pluscal_library`: reads, translates and parses modules.
//!
//! Its output holds their code without comments, and is all that dependents read. So a comment's edit stops here.

use crate::imports::Scope;
use crate::module::{InputFile, Jar, Library, Module};
use crate::pluscal::{self, Options};
use anyhow::{Result, bail};
use diagnostics::Diagnostics;
use serde::Deserialize;
use std::fs;
use std::path::PathBuf;
use system::files;
use system::process::Ending;
use tla_model::source_map::SourceMap;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use tlc::sany;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    srcs: Vec<InputFile>,
    jars: Vec<JarFile>,
    pluscal: Options,
    output: PathBuf,
}

#[derive(Deserialize)]
struct JarFile {
    path: PathBuf,
    #[serde(flatten)]
    jar: Jar,
}

/// `deps` are the outputs of this action for all transitive dependencies.
pub fn build(request: &Request, deps: &[PathBuf]) -> Result<()> {
    let jvm = Jvm::stage(&request.runtime, harness::beside(&request.output))?;
    let jars = request.jars.iter().map(|jar| read_jar(&jvm, jar)).collect::<Result<_>>()?;
    let mut scope = Scope::new(request.runtime.read_features()?, deps)?;
    scope.add(Library { modules: Vec::new(), jars: Vec::clone(&jars) })?;
    let modules = read_modules(&jvm, &request.srcs, &request.pluscal, &mut scope)?;

    let names: Vec<_> = modules.iter().map(Module::name).collect();
    let closure = scope.closure(&names)?;
    // SANY parses what a module imports along with it.
    let is_imported =
        |name: &&str| modules.iter().flat_map(|module| &module.imports).any(|import| import.text == *name);
    let roots: Vec<_> = names.iter().copied().filter(|name| !is_imported(name)).collect();
    if !roots.is_empty() {
        let sources = closure.sources();
        jvm.write_sources(&sources)?;
        closure.check_parsed(sany::parse(&jvm, &roots)?.error_diagnostics(SourceMap::exact(&sources)))?;
    }
    files::write_json(&request.output, &Library { modules, jars })
}

/// Reads `srcs`, with their PlusCal translated or verified, and adds them to `scope`.
pub fn read_modules(jvm: &Jvm, srcs: &[InputFile], options: &Options, scope: &mut Scope) -> Result<Vec<Module>> {
    let (mut read, mut errors) = (Vec::new(), Vec::new());
    for file in srcs {
        match pluscal::read(jvm, file, options) {
            Ok(module) => read.push(module),
            Err(error) => errors.extend(diagnostics::from_error(error)),
        }
    }
    Diagnostics::check(errors)?;
    scope.add(Library { modules: read.iter().map(|each| each.module.clone()).collect(), jars: Vec::new() })?;
    let modules = read.into_iter().map(|each| each.verified(jvm, scope, options)).collect::<Result<Vec<_>>>()?;
    modules.iter().for_each(|module| scope.replace(module.clone()));
    Ok(modules)
}

fn read_jar(jvm: &Jvm, file: &JarFile) -> Result<Jar> {
    let directory = tempfile::tempdir_in(jvm.working_directory())?;
    let arguments = [&std::path::absolute(&file.path)?, directory.path()];
    let (ending, output) = jvm.run_tool("formal.tlc.ExtractModules", &arguments)?;
    if ending != Ending::Exited(0) {
        bail!("cannot read {} as a jar: {}", file.jar.shown, output.lines().next().unwrap_or_default());
    }
    let mut jar = file.jar.clone();
    for (module, name) in output.lines().filter_map(|line| line.split_once(' ')) {
        jar.overridden.entry(module.to_owned()).or_default().insert(name.to_owned());
    }
    for entry in fs::read_dir(directory.path())? {
        let entry = entry?;
        let shown = format!("{}/{}", jar.shown, entry.file_name().display());
        jar.modules.push(Module::scan(&files::read_source(&entry.path(), &shown)?, &shown)?);
    }
    jar.modules.sort_by(|one, other| one.name().cmp(other.name()));
    Ok(jar)
}
