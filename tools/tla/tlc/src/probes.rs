//! Finds which known faults a TLC has even with the bridge's repairs. probes/Probe.tla says what a probe is.

use crate::jvm::Jvm;
use crate::runtime::{Fault, Features};
use crate::search::Search;
use crate::transcript::Transcript;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use system::{files, process};
use tla_model::model::{Goal, Model, Source};
use tla_syntax::config::Keyword;

const ROOT: &str = "Probes";
const WORDS: &str = "\\* Reached by: ";

/// The fault that a TLC must be taken to have if `repair` does not fit it, because no probe can tell.
pub fn unprobed_fault(repair: &str) -> Option<Fault> {
    let word = match repair {
        "NormalForm" | "SampledLasso" => Keyword::Property.spelling(),
        "SizedSubsets" => "kSubset",
        // Any string, since one outside ASCII can also come from a log or from Java.
        "WideCharacters" => "\"",
        _ => return None,
    };
    Some(Fault { probe: repair.to_owned(), reached_by: vec![word.to_owned()] })
}

/// Runs them all in one search, since it delays a workspace's first check.
pub fn remaining_faults(jvm: &Jvm, features: &Features, modules: &[PathBuf], scratch: &Path) -> Result<Vec<Fault>> {
    let read = |path: &PathBuf| {
        let module = path.file_stem().context("a probe has no name")?.to_string_lossy().into_owned();
        anyhow::Ok(Source { module, code: files::read_source(path, &path.to_string_lossy())?, ..Source::default() })
    };
    let sources = modules.iter().map(read).collect::<Result<Vec<_>>>()?;
    let mut faults: Vec<_> = sources.iter().filter_map(fault_of).collect();
    let jvm_flags = vec!["-XX:TieredStopAtLevel=1".to_owned()];
    let search = Search { workers: 1, heap_megabytes: 128, jvm_flags, ..Search::default() };
    let (_, output) = process::output_of(search.command(jvm, &model_of(sources, &faults), features, &[], None)?)?;

    let mut transcript = Transcript::new(scratch);
    for line in output.lines() {
        transcript.feed(line);
    }
    let (Some(_), Some(coverage)) = (transcript.finished, transcript.coverage) else {
        bail!("this TLC could not search the small models that probe it for known faults:\n{output}");
    };
    faults.retain(|fault| !coverage.reached.contains(&goal_of(fault)));
    Ok(faults)
}

fn fault_of(source: &Source) -> Option<Fault> {
    let words = source.code.lines().find_map(|line| line.strip_prefix(WORDS))?;
    Some(Fault { probe: source.module.clone(), reached_by: words.split(' ').map(str::to_owned).collect() })
}

fn goal_of(fault: &Fault) -> String {
    format!("{}IsRight", fault.probe)
}

fn model_of(mut sources: Vec<Source>, faults: &[Fault]) -> Model {
    let step_of = |source: &Source| Some(format!("{}Step", source.module)).filter(|step| source.code.contains(step));
    let steps = sources.iter().filter_map(step_of).collect::<Vec<_>>().join(" \\/ ");
    let probes = faults.iter().map(|fault| &*fault.probe).collect::<Vec<_>>().join(", ");
    let code = format!("---- MODULE {ROOT} ----\nEXTENDS {probes}\nNext == {steps}\n====\n");
    sources.push(Source { module: ROOT.to_owned(), code, ..Source::default() });
    Model {
        root: ROOT.to_owned(),
        sources,
        config: tla_syntax::config::parse("INIT Init NEXT Next CHECK_DEADLOCK FALSE").expect("this cfg is well formed"),
        reachable: faults.iter().map(|fault| Goal { name: fault.probe.clone(), definition: goal_of(fault) }).collect(),
        ..Model::default()
    }
}
