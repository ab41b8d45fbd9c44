//! Where Apalache reads the user's modules otherwise than they are written.

use super::purpose::Purpose;
use crate::imports::Closure;
use std::collections::BTreeSet;
use tla_model::model::Model;
use tla_model::uses::{Definition, Uses};
use tla_syntax::config::{Assigned, Keyword};
use tlc::sany::Parsed;
use verdicts::caveat::Caveat;

/// Apalache takes its own version of these, or of their operators, whatever lies beside the root.
const REPLACED_MODULES: &str = "Apalache Bags BagsExt FiniteSets FiniteSetsExt Folds Functions Integers Naturals Reals \
    Sequences SequencesExt TLC Variants";

pub fn raise_doubts(
    model: &mut Model,
    parsed: &Parsed,
    evaluated: &[&Definition],
    closure: &Closure,
    purpose: Purpose,
) {
    // A check of types reads every definition, and evaluates none.
    let is_typecheck = purpose == Purpose::Typecheck;
    let id = |name: &str| parsed.symbols.get(name).map(|symbol| symbol.id);
    let is_in_use =
        |name: &&str| model.constants.contains_key(*name) || evaluated.iter().any(|it| Some(it.id) == id(name));
    let overridden = parsed.symbols.keys().filter_map(|name| name.strip_prefix("OVERRIDE_")).filter(is_in_use);
    let overridden: Vec<_> = overridden.filter(|_| !is_typecheck).collect();
    let mut replacements: Vec<_> = overridden.iter().filter_map(|name| id(&format!("OVERRIDE_{name}"))).collect();
    let overriding = parsed.uses.reached(replacements.clone(), &BTreeSet::new());

    for own in closure.own_modules().filter(|own| REPLACED_MODULES.split(' ').any(|name| name == own.name())) {
        if is_typecheck || evaluated.iter().chain(&overriding).any(|definition| definition.module == own.name()) {
            let (path, replacement) = (own.source.path.clone(), format!("Apalache's own module {}", own.name()));
            model.caveats.push(Caveat::ModuleReplaced { path, replacement }.into());
        }
    }
    // For a constant, it is only a way to give a value.
    let definitions = overridden.iter().filter(|name| !model.constants.contains_key(**name));
    model.caveats.extend(definitions.map(|name| Caveat::DefinitionOverridden { name: (*name).to_owned() }.into()));

    // The rest only hides behaviours, which makes no trace wrong.
    let Some(symbolic) = model.symbolic.as_ref().filter(|_| purpose == Purpose::Check) else { return };
    // An `Assert` that fails in an assumption makes that false, which Apalache reports.
    let mut uses = Uses { definitions: parsed.uses.definitions.clone(), assumptions: Vec::new() };
    // Our stand-in for Gen is an `Assert`, which Apalache never sees.
    uses.definitions.values_mut().filter(|each| each.module == "Apalache").for_each(|each| each.uses.clear());
    let replaced = model.config.constants.iter().filter_map(|constant| id(&constant.name.text)).collect();
    replacements.extend(model.config.constants.iter().filter_map(|constant| match &constant.assigned {
        Assigned::Definition(definition) => id(definition),
        Assigned::Value { .. } => None,
    }));
    let behaviours = [Keyword::Specification, Keyword::Init, Keyword::Next].map(|keyword| model.config.names(keyword));
    let behaviours = behaviours.into_iter().flatten().map(|name| &name.text);
    let behaviours = behaviours.chain(symbolic.cinit.iter().map(|cinit| &cinit.definition)).filter_map(|name| id(name));
    let goals = model.invariants.iter().chain(&model.properties).chain(&symbolic.inductive_invariant);
    let in_behaviours = uses.reached(behaviours.chain(replacements), &replaced);
    let in_goals = uses.reached(goals.filter_map(|goal| id(&goal.definition)), &replaced);
    let has = |definitions: &[&Definition], module: &str, name: &str| {
        definitions.iter().any(|each| each.module == module && each.name == name)
    };
    let raised = [
        (has(&in_behaviours, "TLC", "Assert") || has(&in_goals, "TLC", "Assert"), Caveat::AssertAsGuard),
        (has(&in_goals, "Apalache", "Gen"), Caveat::GeneratedGoal),
        (has(&in_behaviours, "Apalache", "Gen"), Caveat::GeneratedValues),
    ];
    model.caveats.extend(raised.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat.into()));
}
