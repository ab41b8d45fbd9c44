//! Does with TLC what ModelMirrors asks of Apalache, and refuses what TLC cannot do.

use crate::registration::Generation;
use crate::runtime::{self, HEAP_MEGABYTES};
use crate::{files_at, spec};
use anyhow::{Result, bail};
use diagnostics::Diagnostics;
use diagnostics::text::counted;
use model_values::itf::ItfReader;
use replay_protocol::step::{Reading, Steps};
use serde::Deserialize;
use std::path::Path;
use tla_model::model::{Goal, Model, Source};
use tla_model::source_map::SourceMap;
use tla_model::uses::SymbolKind;
use tlc::jvm::Jvm;
use tlc::sany::{self, Parsed};
use tlc::search::Search;
use trace_generation::with_tlc::{self, EVENT_MARKER, Generated};
use trace_generation::{Options, Strategy};

const INVARIANT: &str = "FormalMirrorInvariant";
const MAX_TRANSITIONS: u32 = 1_000_000;

/// A conjunct `name = ...` of the constants' predicate. Positions are lines and columns, and `end` is inclusive.
#[derive(Deserialize)]
struct ConstantValue {
    name: String,
    module: String,
    start: (usize, usize),
    end: (usize, usize),
}

pub fn generate(generation: &Generation, directory: &Path) -> Result<()> {
    let has_invariant = generation.options.invariant.is_some();
    // Any one behaviour will do, and a walk needs no search.
    let (strategy, count) =
        if has_invariant { (Strategy::Counterexamples, generation.count) } else { (Strategy::Random, 1) };
    if run(generation, strategy, count, directory)?.example_length.is_some() {
        eprintln!("mirror: nothing violates the invariant within the bound, so the one trace is an example run.");
    }
    Ok(())
}

/// What is wrong with a spec within the bound, if anything.
pub fn find_defect(generation: &Generation, directory: &Path) -> Result<Option<String>> {
    let longest = run(generation, Strategy::Counterexamples, 1, directory)?.example_length;
    eprintln!("mirror: TLC does not check types.");
    let mut defect = match longest {
        Some(steps) if i64::from(steps) == generation.length => return Ok(None),
        Some(steps) => format!("Deadlock: every behaviour ends within {}.", counted(steps.into(), "step")),
        None => format!("The invariant {} is violated.", generation.options.invariant.as_deref().unwrap_or_default()),
    };
    for path in files_at(directory)? {
        for step in Steps::new(ItfReader::open(&path, "the counterexample")?, &Reading::default())? {
            let step = step?;
            let values: Vec<_> = step.with_role(|_| true).map(|(name, value)| format!("{name} = {value}")).collect();
            defect += &format!("\n{}. {}: {}", step.index + 1, step.call(), values.join(", "));
        }
    }
    Ok(Some(defect))
}

fn run(generation: &Generation, strategy: Strategy, count: i64, directory: &Path) -> Result<Generated> {
    let (length, count) = generation.limits(count)?;
    let (length, count, runtime) = (Some(length), Some(count), runtime::tlc()?);
    let mut sources = spec::for_tlc(generation, &runtime.read_features()?.standard_modules)?;

    let (jvm, root) = (Jvm::stage(&runtime, &std::env::temp_dir())?, sources[0].module.clone());
    jvm.write_sources(&sources)?;
    let parsed = sany::parse(&jvm, &[&root])?;
    Diagnostics::check(parsed.error_diagnostics(SourceMap::exact(&sources)))?;
    let defined = |option: &str, name: &str| -> Result<String> {
        match parsed.symbols.get(name.trim()) {
            Some(symbol) if symbol.arity == 0 && (symbol.level <= 1 || option == "nextPredicate") => {
                Ok(symbol.name.clone())
            }
            Some(_) => bail!("TLC cannot honour `{option}`: {name} takes arguments, or is about more than one state"),
            None => {
                let hint = diagnostics::text::did_you_mean(name, parsed.symbols.keys().map(String::as_str));
                bail!("`{option}` names {name}, which module {root} does not define.{hint}")
            }
        }
    };
    let asked = &generation.options;
    let init = defined("initPredicate", asked.init_predicate.as_deref().unwrap_or("Init"))?;
    let next = defined("nextPredicate", asked.next_predicate.as_deref().unwrap_or("Next"))?;
    let view = generation.view.as_ref().map(|view| defined("view", view)).transpose()?;
    let invariants = asked.invariant.iter().flat_map(|names| names.split(',')).map(|name| defined("invariant", name));
    let invariants = invariants.collect::<Result<Vec<_>>>()?;
    let const_init = asked.const_init.as_ref().map(|name| defined("constInit", name)).transpose()?;

    let mut replaced = Vec::new();
    let mut additions = vec![(
        "`invariant`".to_owned(),
        format!("{INVARIANT} == TRUE{}", invariants.iter().flat_map(|name| [" /\\ ", name]).collect::<String>()),
    )];
    for (name, expression) in constants(&jvm, &sources, &parsed, const_init.as_deref())? {
        replaced.push((name.clone(), format!("FormalMirrorValueOf{name}")));
        additions.push((format!("the value of {name}"), format!("FormalMirrorValueOf{name} == (\n{expression}\n)")));
    }
    additions.extend(const_init.map(|name| (format!("`constInit` {name}"), format!("ASSUME {name}"))));
    sources[0].append(additions);

    let reachable = vec![Goal { name: invariants.join(", "), definition: INVARIANT.to_owned() }];
    let config = spec::config(&init, &next, view.as_deref(), &replaced)?;
    let model = Model { root, sources, config, reachable, ..Model::default() };
    let is_variable =
        |name: &String| parsed.symbols.get(name).is_some_and(|symbol| symbol.kind == SymbolKind::Variable);
    let param_vars = Vec::from_iter(asked.param_vars.clone().filter(is_variable));
    let options = Options {
        strategy,
        length,
        count,
        max_transitions: MAX_TRANSITIONS,
        coverage_file: None,
        search: Search { heap_megabytes: HEAP_MEGABYTES, ..Search::default() },
        param_vars,
        is_for_mirror: true,
        ..Options::default()
    };
    let generated = with_tlc::write(&jvm, &model, &[], &options, directory)?;
    generated.remarks(&options).iter().for_each(|remark| eprintln!("mirror: {remark}"));
    Ok(generated)
}

/// Each constant, and the text of its value.
fn constants(jvm: &Jvm, sources: &[Source], parsed: &Parsed, predicate: Option<&str>) -> Result<Vec<(String, String)>> {
    let run = |predicate| jvm.run_tool("formal.tlc.ConstantValues", &[&*sources[0].module, predicate]);
    let output = predicate.map(run).transpose()?.map(|(_, output)| output).unwrap_or_default();
    let events = output.lines().filter_map(|line| serde_json::from_str(line.strip_prefix(EVENT_MARKER)?).ok());
    let values: Vec<ConstantValue> = events.collect();
    let constant =
        |name: &String| match values.iter().find(|value| value.name == *name).and_then(|value| text_of(value, sources))
        {
            Some(text) => Ok((name.clone(), text)),
            None if predicate.is_none() => {
                bail!("the constant {name} has no value. Give it one in a predicate, and name that in `constInit`.")
            }
            None => bail!(
                "TLC cannot honour `constInit`: it needs a conjunct `{name} = ...`, and cannot choose among values"
            ),
        };
    parsed
        .symbols
        .values()
        .filter(|symbol| symbol.kind == SymbolKind::Constant)
        .map(|symbol| constant(&symbol.name))
        .collect()
}

/// Every token keeps its column, since TLA+ reads aligned lists by column.
fn text_of(value: &ConstantValue, sources: &[Source]) -> Option<String> {
    let code = &sources.iter().find(|source| source.module == value.module)?.code;
    let kept = |(line, row): (&str, usize)| -> String {
        let is_inside = |column: usize| (value.start..=value.end).contains(&(row, column));
        line.chars().zip(1..).map(|(character, column)| if is_inside(column) { character } else { ' ' }).collect()
    };
    let lines = code.lines().zip(1..).filter(|(_, row)| (value.start.0..=value.end.0).contains(row));
    Some(lines.map(kept).collect::<Vec<_>>().join("\n"))
}
