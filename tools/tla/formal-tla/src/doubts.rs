//! What is in doubt about a model before any search: where the checker will read it otherwise than it is written.

use crate::imports::{Closure, Scope};
use crate::module::Module;
use diagnostics::Location;
use std::collections::BTreeSet;
use tla_model::model::{Model, Source};
use tla_model::source_map::{SourceMap, Span, spans};
use tla_model::uses::Definition;
use tla_syntax::config::{Assigned, Keyword};
use tlc::sany::Parsed;
use verdicts::caveat::Caveat;

const RANDOM_OPERATORS: [(&str, &str); 4] = [
    ("TLC", "RandomElement"),
    ("Randomization", "RandomSubset"),
    ("Randomization", "RandomSetOfSubsets"),
    ("Randomization", "RandomSubsetSet"),
];

/// The definitions that a check of `model` can evaluate.
pub fn evaluated<'a>(model: &Model, parsed: &'a Parsed) -> Vec<&'a Definition> {
    let id = |name: &str| parsed.symbols.get(name).map(|symbol| symbol.id);
    // An alias only changes how a counterexample is printed.
    let sections = model.config.sections.iter().filter(|(keyword, _)| **keyword != Keyword::Alias);
    let replacements = model.config.constants.iter().filter_map(|constant| match &constant.assigned {
        Assigned::Definition(definition) => Some(definition),
        Assigned::Value { .. } => None,
    });
    let symbolic =
        model.symbolic.iter().flat_map(|each| each.cinit.iter().chain(&each.inductive_invariant).chain(&each.premises));
    let goals = model.reachable.iter().chain(symbolic).map(|goal| &goal.definition);
    let roots = sections.flat_map(|(_, names)| names).map(|name| &name.text).chain(replacements).chain(goals);
    let is_whole =
        |assigned: &Assigned| !matches!(assigned, Assigned::Value { arguments, .. } if !arguments.is_empty());
    let replaced = model.config.constants.iter().filter(|each| each.module.is_none() && is_whole(&each.assigned));
    parsed.uses.reached(roots.filter_map(|name| id(name)), &replaced.filter_map(|each| id(&each.name.text)).collect())
}

/// For every checker. `sources` still have their layout.
pub fn of_modules(model: &mut Model, parsed: &Parsed, evaluated: &[&Definition], sources: &[Source]) {
    let map = SourceMap::exact(sources);
    for warning in &parsed.warnings {
        let (Some(name), Some(span)) = (warning.twice_defined(), &warning.span) else { continue };
        let other = spans(&warning.message).next().map(|(span, _)| span);
        let [one, other] = [Some(span), other.as_ref()].map(|span| words_of(name, span?, parsed, map));
        if evaluated.iter().any(|each| each.name == name) && (one.is_none() || one != other) {
            model.caveats.push(Caveat::AmbiguousName { name: name.to_owned() }.at(place(model, map, span)));
        }
    }
    let is_about_one_state = |definition| parsed.symbols.get(definition).is_some_and(|symbol| symbol.level == 1);
    let initial = model.properties.iter().filter(|goal| is_about_one_state(&goal.definition));
    model.caveats.extend(initial.map(|goal| Caveat::PropertyOfInitialStates { property: goal.name.clone() }.into()));
}

/// With `ignore_layout`, a line number would repeat the search.
fn place(model: &Model, map: SourceMap<'_>, span: &Span) -> Option<Location> {
    map.location(span).filter(|_| !model.ignores_layout)
}

/// The definition of `name` that starts at `span`, unless SANY dropped it.
fn words_of<'a>(name: &str, span: &Span, parsed: &Parsed, map: SourceMap<'a>) -> Option<Vec<&'a str>> {
    let mut extents = parsed.definitions.get(&span.module)?.iter();
    let (first, last) = extents.find(|extent| extent.name == name && extent.lines.0 == span.line)?.lines;
    let lines = map.source(&span.module)?.code.lines().take(last as usize).skip(first as usize - 1);
    Some(lines.flat_map(str::split_whitespace).collect())
}

pub fn of_tlc(model: &mut Model, parsed: &Parsed, evaluated: &[&Definition], scope: &Scope, closure: &Closure) {
    let uses = |module: &str, name: &str| evaluated.iter().any(|each| each.module == module && each.name == name);
    let random = RANDOM_OPERATORS.iter().find(|(module, name)| uses(module, name));
    model.random_operator = random.map(|(_, name)| (*name).to_owned());
    model.has_assertions =
        if model.has_behaviour { uses("TLC", "Assert") } else { !parsed.uses.assumptions.is_empty() };

    // The Java cannot be left out: a copy of such a module may define its operators only by placeholders.
    for own in closure.own_modules() {
        let mut replace = |is_replaced: &dyn Fn(&Definition) -> bool, owner: &str| {
            let replaced = evaluated.iter().filter(|each| each.module == own.name() && is_replaced(each));
            let names: BTreeSet<_> = replaced.map(|each| &*each.name).collect();
            if !names.is_empty() {
                let replacement = format!("the Java in {owner} for {}", Vec::from_iter(names).join(", "));
                model.caveats.push(Caveat::ModuleReplaced { path: own.source.path.clone(), replacement }.into());
            }
        };
        replace(&|definition| definition.is_built_in, "TLC");
        let differs = |other: &Module| !other.source.code.split_whitespace().eq(own.source.code.split_whitespace());
        for jar in scope.class_path() {
            if jar.modules.iter().any(|module| module.name() == own.name() && differs(module)) {
                let overridden = jar.overridden.get(own.name());
                replace(&|definition| overridden.is_some_and(|names| names.contains(&definition.name)), &jar.shown);
            }
        }
    }
}
