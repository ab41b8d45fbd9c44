//! Generates and validates with Apalache, if it is there and the spec is written for it, and otherwise with TLC.

use crate::registration::Generation;
use crate::{runtime, spec, with_tlc};
use anyhow::{Result, bail};
use apalache::Jvm;
use apalache::checker::Checker;
use apalache::explanation;
use apalache::finding::Finding;
use apalache::query::Query;
use diagnostics::Diagnostics;
use std::path::Path;
use tla_model::model::{Goal, Model, Symbolic};
use tla_model::source_map::SourceMap;
use trace_generation::with_apalache::Generator;
use trace_generation::{Options, Strategy};

/// The error names the client's field.
fn name(field: &str, text: &str) -> Result<String> {
    if !text.trim().split('!').all(tla_syntax::is_identifier) {
        bail!("`{field}` must name a definition, and is {text:?}");
    }
    Ok(text.trim().to_owned())
}

fn for_apalache(generation: &Generation) -> Result<Option<(Jvm, Model)>> {
    let unused = if std::env::var_os("APALACHE_MC").is_some() { " APALACHE_MC is not used." } else { "" };
    let Some(jvm) = runtime::apalache()? else {
        eprintln!("mirror: this mirror has no Apalache, so it uses TLC.{unused}");
        return Ok(None);
    };
    let sources = spec::for_apalache(generation.sources.as_deref(), &generation.options.spec_path)?;
    if !spec::has_typed_variables(&sources) {
        eprintln!("mirror: the spec's variables have no type annotations, so it uses TLC.{unused}");
        return Ok(None);
    }
    eprintln!("mirror: using the Apalache of its toolchain.{unused}");
    let asked = &generation.options;
    let goal = |field, text| name(field, text).map(|name| Goal { definition: name.clone(), name });
    let invariants = asked.invariant.iter().flat_map(|names| names.split(',')).map(|each| goal("invariant", each));
    let init = name("initPredicate", asked.init_predicate.as_deref().unwrap_or("Init"))?;
    let next = name("nextPredicate", asked.next_predicate.as_deref().unwrap_or("Next"))?;
    let view = generation.view.as_ref().map(|view| name("view", view)).transpose()?;
    let model = Model {
        root: sources[0].module.clone(),
        config: spec::config(&init, &next, view.as_deref(), &[])?,
        reachable: invariants.collect::<Result<_>>()?,
        symbolic: Some(Symbolic {
            cinit: asked.const_init.as_ref().map(|cinit| goal("constInit", cinit)).transpose()?,
            ..Symbolic::default()
        }),
        sources,
        ..Model::default()
    };
    Ok(Some((jvm, model)))
}

pub fn generate(generation: &Generation, directory: &Path) -> Result<()> {
    let (length, count) = generation.limits(generation.count)?;
    let Some((jvm, model)) = for_apalache(generation)? else { return with_tlc::generate(generation, directory) };
    let options = Options {
        strategy: Strategy::Counterexamples,
        length: Some(length),
        count: Some(count),
        param_vars: Vec::from_iter(generation.options.param_vars.clone()),
        is_for_mirror: true,
        ..Options::default()
    };
    let mut checker = Checker::new(jvm, &model)?;
    checker.discover_variables()?;
    let mut generator = Generator { checker, options: &options, remarks: Vec::new() };
    generator.write(directory)?;
    generator.remarks.iter().for_each(|remark| eprintln!("mirror: {remark}"));
    Ok(())
}

/// What is wrong with a spec within the bound, if anything.
pub fn find_defect(generation: &Generation, directory: &Path) -> Result<Option<String>> {
    let (length, _) = generation.limits(1)?;
    let Some((jvm, model)) = for_apalache(generation)? else { return with_tlc::find_defect(generation, directory) };
    let mut checker = Checker::new(jvm, &model)?;
    let invariants = model.reachable.iter().map(|goal| goal.definition.clone()).collect();
    let answer = checker.search(&Query { invariants, ..checker.query(length)? })?;
    let errors = Diagnostics(explanation::diagnostics(&answer, SourceMap::exact(&model.sources)));
    let cause = format!("{}\n{errors}", explanation::cause(&answer, "the initial predicate", length));
    let (mut defect, behaviour) = match &answer.finding {
        Finding::Holds(_) => return Ok(None),
        Finding::Violated(behaviours) => {
            // Without the levels of the invariants, their conjuncts cannot be told apart.
            let names: Vec<_> = model.reachable.iter().map(|goal| &*goal.name).collect();
            (format!("The invariant {} is violated.", names.join(" or ")), behaviours.first())
        }
        Finding::TooShort(stuck) => (format!("Deadlock: every behaviour ends within {length} steps."), stuck.as_ref()),
        Finding::Mistyped | Finding::Unsupported | Finding::NoInitialState | Finding::NoConstants => (cause, None),
        _ => bail!("{}", cause.trim_end()),
    };
    for (state, number) in behaviour.iter().flat_map(|behaviour| &behaviour.states).zip(1..) {
        let values: Vec<_> = state.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        defect += &format!("\n{number}. {}", values.join(", "));
    }
    Ok(Some(defect.trim_end().to_owned()))
}
