//! Prepares a model for Apalache. It never reads a user's cfg, of which it would skip parts without a word.

mod values;

use crate::imports::Closure;
use diagnostics::Diagnostic;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use tla_model::model::{Goal, Model, Source, Symbolic};
use tla_model::uses::Definition;
use tla_model::uses::{Symbol, SymbolKind};
use tla_syntax::Name;
use tla_syntax::config::{Assigned, Config, Keyword};
use tla_syntax::module::words;
use tlc::sany::Parsed;

/// Apalache takes its own version of these, whatever lies beside the root.
const REPLACED_MODULES: [&str; 8] =
    ["Bags", "BagsExt", "FiniteSetsExt", "Folds", "Functions", "Sequences", "SequencesExt", "TLC"];

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Typecheck,
    Check,
    Traces,
}

#[derive(Deserialize)]
pub struct Attributes {
    pub purpose: Purpose,
    pub cinit: Option<String>,
    pub inductive_invariant: Option<String>,
}

/// An error for each part of a merged cfg that Apalache would not honour. `file` is the user's, and its path.
pub fn refusals(config: &Config, purpose: Purpose, file: Option<&(Config, &str)>) -> Vec<Diagnostic> {
    let locate = |name: &Name| {
        let (file, path) = file?;
        let mut written = file.sections.values().flatten().chain(file.constants.iter().map(|each| &each.name));
        written.any(|each| each == name).then(|| name.position.in_file(path))
    };
    let mut errors = Vec::new();
    for (keyword, name) in config.sections.iter().filter_map(|(keyword, names)| Some((keyword, names.first()?))) {
        let advice = match keyword {
            Keyword::Specification | Keyword::Init | Keyword::Next | Keyword::Invariant | Keyword::Property => continue,
            Keyword::Constraint => "Conjoin it to the next-state relation, or leave it out with `constraints = []`",
            Keyword::ActionConstraint => {
                "Conjoin it to the next-state relation, or leave it out with `action_constraints = []`"
            }
            _ if purpose == Purpose::Traces => continue,
            Keyword::Symmetry => "It only speeds TLC up, so leave it out with `symmetry = \"\"`",
            Keyword::View => "Leave it out with `view = \"\"`",
            _ => "Give this target a cfg without it",
        };
        let message = format!("Apalache would ignore {}. {advice}.", keyword.spelling());
        errors.push(Diagnostic::error(message).at(locate(name)));
    }
    if config.check_deadlock == Some(true) && purpose == Purpose::Check {
        errors.push(Diagnostic::error(
            "Apalache cannot honour CHECK_DEADLOCK TRUE: it finds a deadlock only if every execution has one. Set \
             `check_deadlock = False`, and use tla_check or an invariant that says some action is enabled.",
        ));
    }
    for constant in &config.constants {
        let has_arguments = matches!(&constant.assigned, Assigned::Value { arguments, .. } if !arguments.is_empty());
        if has_arguments || constant.module.is_some() {
            let name = &constant.name.text;
            let message =
                format!("Apalache can replace only a whole definition of the root module, as in `{name} <- New`.");
            errors.push(Diagnostic::error(message).at(locate(&constant.name)));
        }
    }
    errors
}

/// Completes a model whose configuration is sound. `parsed` is of `sources`, with the attributes' definitions.
pub fn complete(model: &mut Model, sources: &mut [Source], parsed: &Parsed, purpose: Purpose) {
    let mut symbolic = model.symbolic.take().unwrap_or_default();
    let config = model.config.clone();
    let names = |kind| parsed.symbols.values().filter(move |each| each.kind == kind).map(|each| each.name.clone());
    symbolic.variables = names(SymbolKind::Variable).collect();
    let is_about_steps = |goal: &&Goal| parsed.symbols.get(&goal.definition).is_some_and(|symbol| symbol.level == 2);
    symbolic.action_invariants =
        model.invariants.iter().filter(is_about_steps).map(|goal| goal.definition.clone()).collect();

    if purpose != Purpose::Typecheck {
        check_levels(model, &symbolic, &parsed.symbols, purpose);
        values::define(&config, model, &mut symbolic, sources, parsed);
        let has_value = |name: &String| {
            config.constants.iter().any(|each| each.name.text == *name)
                || parsed.symbols.contains_key(&format!("OVERRIDE_{name}"))
        };
        for name in names(SymbolKind::Constant).filter(|name| symbolic.cinit.is_none() && !has_value(name)) {
            let message =
                format!("the constant {name} has no value. Give it one in `constants`, or a range in `cinit`.");
            model.diagnostics.push(Diagnostic::error(message));
        }
    }
    model.symbolic = Some(symbolic);
}

fn check_levels(model: &mut Model, symbolic: &Symbolic, symbols: &BTreeMap<String, Symbol>, purpose: Purpose) {
    let checked = |goals| if purpose == Purpose::Check { goals } else { &[][..] };
    let demands: [(&[Goal], &[u32], &str); 4] = [
        (symbolic.cinit.as_slice(), &[0], "`cinit` may mention only constants"),
        (symbolic.inductive_invariant.as_slice(), &[0, 1], "`inductive_invariant` must be about one state"),
        (checked(&model.invariants), &[0, 1, 2], "a temporal formula belongs in `properties`"),
        (checked(&model.properties), &[0, 1, 3], "a formula about one step belongs in `invariants`"),
    ];
    for (goals, levels, demand) in demands {
        for goal in
            goals.iter().filter(|goal| symbols.get(&goal.definition).is_some_and(|s| !levels.contains(&s.level)))
        {
            model.diagnostics.push(Diagnostic::error(format!("cannot use {}: {demand}.", goal.name)));
        }
    }
}

/// Where Apalache reads the user's modules otherwise than they are written.
pub fn raise_doubts(model: &mut Model, _evaluated: &[&Definition], closure: &Closure) {
    model.diagnostics.extend(closure.own_modules().flat_map(|module| remarks_on(&module.source)));
}

fn remarks_on(source: &Source) -> Vec<Diagnostic> {
    let Source { module, path, code, .. } = source;
    if REPLACED_MODULES.contains(&&**module) {
        let message =
            format!("Apalache uses its own module {module} in place of {path}. If they differ, rename yours.");
        return vec![Diagnostic::warning(message)];
    }
    let remark = |word: &str| match (word, word.strip_prefix("OVERRIDE_")) {
        ("Assert", _) => Some("uses Assert. Apalache takes it as a plain condition, and reports no failure.".into()),
        ("Gen", _) => Some("uses Gen, which covers only values up to the size that it is given.".into()),
        (_, replaced) => replaced.map(|name| format!("defines {word}, which Apalache puts in the place of {name}.")),
    };
    let remarks: BTreeSet<String> = words(code).filter_map(remark).collect();
    remarks.iter().map(|remark| Diagnostic::note(format!("{path} {remark}"))).collect()
}
