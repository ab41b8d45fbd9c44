//! The action of `tla_traces`.

use trace_generation::with_apalache::Generator;
use trace_generation::{self, Bounds, Options, Spec, Strategy};
use anyhow::Result;
use apalache::checker::Checker;
use diagnostics::{Diagnostic, Diagnostics};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::{PathBuf, absolute};
use system::files;
use tla_model::model::Model;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    /// If it is the engine.
    apalache: Option<apalache::Runtime>,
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

    let mut config = model.config.clone();
    if model.symmetry.is_some() {
        eprintln!("{}", Diagnostic::note("SYMMETRY is not used: a program need not treat symmetric values alike."));
    }
    let view = generate::keep_only_behaviours(&mut config);
    let bounds = bounds_of(&model, request.options.strategy);
    // A remote worker may have no other writable directory.
    let (scratch, options) = (request.output.parent().unwrap_or(&request.output), &request.options);
    if let Some(runtime) = &request.apalache {
        let jvm = apalache::Jvm::stage(runtime, scratch, options.heap_megabytes, &options.jvm_flags)?;
        let jvm = if options.strategy == Strategy::Random { jvm.with_seed(options.seed) } else { jvm };
        let checker = Checker::new(jvm, &model)?;
        let mut generator = Generator { checker, options, remarks: model.diagnostics.clone() };
        let strategy = format!("{:?}", options.strategy).to_lowercase();
        let meta =
            [("source", format!("{}.tla", model.root)), ("strategy", strategy), ("bounds", json!(bounds).to_string())];
        generator.write(&model.reachable, view.as_deref(), meta.into(), &request.output)?;
        generator.remarks.iter().for_each(|remark| eprintln!("{remark}"));
        return Ok(());
    }

    let jvm = Jvm::stage(&request.runtime, scratch)?;
    for file in &request.data {
        let places = file.paths.iter().map(|path| jvm.working_directory().join(path));
        places.filter(|place| !place.exists()).try_for_each(|place| files::copy(&file.path, &place))?;
    }
    let jars = model.jars.iter().filter_map(|jar| request.jars.get(jar)).map(absolute).collect::<Result<_, _>>()?;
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
