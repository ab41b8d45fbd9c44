//! The action of `tla_traces`.

use anyhow::Result;
use apalache::checker::Checker;
use diagnostics::Diagnostics;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{PathBuf, absolute};
use system::files;
use tla_model::model::Model;
use tlc::jvm::Jvm;
use tlc::runtime::Runtime;
use trace_generation::with_apalache::Generator;
use trace_generation::{Options, Strategy, with_tlc};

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

    let (scratch, options) = (harness::beside(&request.output), &request.options);
    let remarks = if let Some(runtime) = &request.apalache {
        let jvm = apalache::Jvm::stage(runtime, scratch, options.search.heap_megabytes, &options.search.jvm_flags)?;
        let jvm = if options.strategy == Strategy::Random { jvm.with_seed(options.seed) } else { jvm };
        let mut generator = Generator { checker: Checker::new(jvm, &model)?, options, remarks: Vec::new() };
        generator.write(&request.output)?;
        generator.remarks
    } else {
        model.caveats.extend(request.runtime.doubts(&model)?);
        let jvm = Jvm::stage(&request.runtime, scratch)?;
        for file in &request.data {
            let places = file.paths.iter().map(|path| jvm.working_directory().join(path));
            places.filter(|place| !place.exists()).try_for_each(|place| files::copy(&file.path, &place))?;
        }
        let jars = model.jars.iter().filter_map(|jar| request.jars.get(jar)).map(absolute);
        with_tlc::write(&jvm, &model, &jars.collect::<Result<Vec<_>, _>>()?, options, &request.output)?.remarks(options)
    };
    model.diagnostics.iter().chain(&remarks).for_each(|remark| eprintln!("{remark}"));
    Ok(())
}
