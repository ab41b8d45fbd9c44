//! Prepares a model for Apalache. It never reads a user's cfg, of which it would skip parts without a word.

mod doubts;
mod purpose;
mod values;

pub use doubts::raise_doubts;
pub use purpose::Purpose;

use diagnostics::Diagnostic;
use serde::Deserialize;
use std::collections::BTreeMap;
use tla_model::model::{Goal, Model, Source, Symbolic};
use tla_model::uses::{Symbol, SymbolKind};
use tla_syntax::Name;
use tla_syntax::config::{Assigned, Config, Keyword};
use tlc::sany::Parsed;

#[derive(Deserialize)]
pub struct Attributes {
    pub purpose: Purpose,
    pub cinit: Option<String>,
    pub inductive_invariant: Option<String>,
    /// For the step of one lemma: what holds before it, and all of the target's lemmas.
    pub premises: Option<String>,
    #[serde(default)]
    pub lemmas: Vec<String>,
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
        for name in names(SymbolKind::Constant).filter(|name| !symbolic.overridden.contains(name)) {
            let own_value = format!("OVERRIDE_{name}");
            if parsed.symbols.contains_key(&own_value) {
                model.constants.insert(name, own_value);
            } else if symbolic.cinit.is_none() && !model.constants.contains_key(&name) {
                let advice = "Give it one in `constants`, or a range in `cinit`.";
                model.diagnostics.push(Diagnostic::error(format!("the constant {name} has no value. {advice}")));
            }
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
