//! The action of `tla_traces`.

use crate::generate::{self, Bounds, Options, Spec, Strategy};
use anyhow::Result;
use formal_core::diagnostic::{Diagnostic, Diagnostics};
use formal_core::files;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{PathBuf, absolute};
use tlc::jvm::Jvm;
use tlc::model::Model;
use tlc::runtime::Runtime;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: PathBuf,
    options: Options,
    /// The attribute that gave the model's `reachable` predicates.
    predicate_attribute: String,
    /// Paths, by the runfile names that the model gives them.
    jars: BTreeMap<String, PathBuf>,
    data: Vec<DataFile>,
    output: PathBuf,
}

#[derive(Deserialize)]
struct DataFile {
    path: PathBuf,
    /// Where to put it, relative to TLC's working directory.
    paths: Vec<String>,
}

pub fn build(request: &Request) -> Result<()> {
    let mut model: Model = files::read_json(&request.model)?;
    let as_written = |text: &mut String| {
        *text =
            text.replace(" For an action, use `must_fire`.", "").replace("`reachable`", &request.predicate_attribute);
    };
    model.diagnostics.iter_mut().for_each(|diagnostic| as_written(&mut diagnostic.message));
    model
        .sources
        .iter_mut()
        .flat_map(|source| &mut source.additions)
        .for_each(|addition| as_written(&mut addition.name));
    Diagnostics::check(model.diagnostics.iter().filter(|each| each.is_error()).cloned().collect())?;

    // A remote worker may have no other writable directory.
    let jvm = Jvm::stage(&request.runtime, request.output.parent().unwrap_or(&request.output))?;
    for file in &request.data {
        let places = file.paths.iter().map(|path| jvm.working_directory().join(path));
        places.filter(|place| !place.exists()).try_for_each(|place| files::copy(&file.path, &place))?;
    }
    let jars = model.jars.iter().filter_map(|jar| request.jars.get(jar)).map(absolute).collect::<Result<_, _>>()?;
    let mut config = tla_syntax::config::parse(&model.config).map_err(|error| error.in_file("<configuration>"))?;
    if model.symmetry.is_some() {
        eprintln!("{}", Diagnostic::note("SYMMETRY is not used: a program need not treat symmetric values alike."));
    }
    let view = generate::keep_only_behaviours(&mut config);
    let bounds = bounds_of(&model, request.options.strategy);
    let (root, sources, ignores_layout, predicates) =
        (model.root, model.sources, model.ignores_layout, model.reachable);
    let spec = Spec { root, sources, ignores_layout, config: config.to_string(), view, predicates, jars, bounds };
    let generated = generate::with_tlc(&jvm, &spec, &request.options, &request.output)?;
    generated.remarks(&request.options).iter().for_each(|remark| eprintln!("{remark}"));
    Ok(())
}

fn bounds_of(model: &Model, strategy: Strategy) -> Bounds {
    let bounds = [
        ("constants", (!model.constants.is_empty()).then(|| json!(model.constants))),
        ("constraints", (!model.constraints.is_empty()).then(|| json!(model.constraints))),
        ("view", model.view.as_ref().filter(|_| strategy == Strategy::Transitions).map(|view| json!(view))),
    ];
    bounds.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
