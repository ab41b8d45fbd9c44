//! The cheap action in front of a search. It extracts what the search depends on, so that Bazel stops here when that is
//! unchanged.
//!
//! A module that does not parse fails this action. A fault in the configuration is left for the test to report.

use crate::config::{Attributes, Merger};
use crate::doubts;
use crate::edits;
use crate::imports::Scope;
use crate::library;
use crate::module::InputFile;
use crate::pluscal::Options;
use crate::symbolic;
use anyhow::Result;
use diagnostics::{Diagnostic, Location};
use serde::Deserialize;
use std::path::PathBuf;
use system::files;
use tla_model::model::{Model, Source};
use tla_model::source_map::SourceMap;
use tla_syntax::config::{self, Config};
use tla_syntax::module::without_empty_lines;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use tlc::sany::{self, Parsed};
use verdicts::caveat::Caveat;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    module: InputFile,
    config: Option<InputFile>,
    pluscal: Options,
    attributes: Attributes,
    /// Each text, and what replaces it.
    #[serde(default)]
    edits: Vec<(String, String)>,
    ignore_layout: bool,
    output: PathBuf,
}

pub fn build(request: &Request, deps: &[PathBuf]) -> Result<()> {
    let jvm = Jvm::stage(&request.runtime, harness::beside(&request.output))?;
    let mut scope = Scope::new(request.runtime.read_features()?, deps)?;
    let root = match scope.source_at(&request.module.shown) {
        Some(module) => module.name().to_owned(),
        None => {
            let module = std::slice::from_ref(&request.module);
            library::read_modules(&jvm, module, &request.pluscal, &mut scope)?[0].name().to_owned()
        }
    };
    let closure = scope.closure(&[&root])?;
    let is_symbolic = request.attributes.symbolic.is_some();
    let mut sources = if is_symbolic { closure.annotated_sources() } else { closure.sources() };
    let edited = edits::apply(&request.edits, &mut sources)?;
    jvm.write_sources(&sources)?;
    let parsed = sany::parse(&jvm, &[&root])?;
    closure.check_parsed(parsed.error_diagnostics(SourceMap::exact(&sources)))?;
    parsed.warning_diagnostics(SourceMap::exact(&sources)).for_each(|warning| eprintln!("{warning}"));

    let (mut model, with_attributes) =
        match request.config.as_ref().map(|file| read_config(file, is_symbolic)).transpose() {
            Ok(file) => configure(&jvm, request, &scope, file, &root, &parsed, &mut sources)?,
            Err(error) => (Model { diagnostics: diagnostics::from_error(error), ..Model::default() }, None),
        };
    model.ignores_layout = request.ignore_layout;
    model.module_diagnostics = closure.modules().flat_map(|module| module.diagnostics.clone()).collect();
    model.diagnostics.splice(0..0, model.module_diagnostics.clone());
    model.caveats.extend(closure.modules().flat_map(|module| module.caveats.clone()));
    model.caveats.extend(closure.has_proofs().then(|| Caveat::ProofsNotChecked.into()));
    let paths = Vec::from_iter(edited).join(" and ");
    model.caveats.extend((!paths.is_empty()).then(|| Caveat::EditedModel { paths }.into()));
    let whole = with_attributes.as_ref().unwrap_or(&parsed);
    let evaluated = doubts::evaluated(&model, whole);
    doubts::of_modules(&mut model, whole, &evaluated, &sources);
    if let Some(attributes) = &request.attributes.symbolic {
        symbolic::raise_doubts(&mut model, whole, &evaluated, &closure, attributes.purpose);
    } else {
        doubts::of_tlc(&mut model, whole, &evaluated, &scope, &closure);
        model.jars = scope.class_path().map(|jar| jar.runfile.clone()).collect();
    }

    sources.retain(|source| !(is_symbolic && closure.stands_in_for_apalache(&source.module)));
    for source in &mut sources {
        source.definitions = parsed.definitions.get(&source.module).cloned().unwrap_or_default();
        if let Some(attributes) = &request.attributes.symbolic {
            edits::forget_lemmas(&attributes.lemmas, &evaluated, source);
        }
        if request.ignore_layout {
            forget_layout(source);
        }
    }
    model.sources = sources;
    model.name_goals_as_in_quint();
    files::write_json(&request.output, &crate::parts::Explained::new(&model))
}

fn read_config(file: &InputFile, is_symbolic: bool) -> Result<(Config, &str)> {
    let mut text = files::read_source(&file.path, &file.shown)?;
    if file.shown.ends_with(".tla") {
        let error = Diagnostic::error("as a `config`, this file needs a part that starts with `---- CONFIG Name ----`");
        text = config::embedded_in(&text).ok_or_else(|| error.at(Location::new(&file.shown, 1, 1)))?;
    }
    let parse = if is_symbolic { config::parse_for_apalache } else { config::parse };
    Ok((parse(&text).map_err(|error| error.in_file(&file.shown))?, &file.shown))
}

/// Also returns the root module as parsed with the definitions that attributes needed, if any.
fn configure(
    jvm: &Jvm,
    request: &Request,
    scope: &Scope,
    file: Option<(Config, &str)>,
    root: &str,
    parsed: &Parsed,
    sources: &mut [Source],
) -> Result<(Model, Option<Parsed>)> {
    let mut merger = Merger::merge(file, &request.attributes, root, &parsed.symbols, &scope.features);
    if merger.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok((merger.into_model(&request.attributes), None));
    }
    let (index, known_values) = (sources.iter().take_while(|each| each.module != root).count(), merger.model_values());
    let has_expressions = !merger.expressions.is_empty();
    let outcome = has_expressions.then(|| merger.expressions.add_to(jvm, sources, index, &known_values)).transpose()?;
    let mut model = merger.into_model(&request.attributes);
    match outcome.transpose() {
        Err(errors) => {
            model.diagnostics.extend(errors);
            Ok((model, None))
        }
        Ok(with_expressions) => {
            let parsed = with_expressions.as_ref().unwrap_or(parsed);
            let is_about_steps = |definition| parsed.symbols.get(definition).is_some_and(|symbol| symbol.level > 1);
            for goal in model.reachable.iter().filter(|goal| is_about_steps(&goal.definition)) {
                let message = format!(
                    "`reachable` takes state predicates, and {} is not one. For an action, use `must_fire`.",
                    goal.name
                );
                model.diagnostics.push(Diagnostic::error(message));
            }
            if let Some(attributes) = &request.attributes.symbolic {
                symbolic::complete(&mut model, sources, parsed, attributes.purpose);
            }
            Ok((model, with_expressions))
        }
    }
}

fn forget_layout(source: &mut Source) {
    let (code, original_lines) = without_empty_lines(&source.code);
    let renumbered = |line: u32| original_lines.partition_point(|original| *original < line) as u32 + 1;
    for extent in source.definitions.iter_mut().chain(&mut source.additions) {
        extent.lines = (renumbered(extent.lines.0), renumbered(extent.lines.1));
    }
    (source.code, source.translation) = (code, None);
}
