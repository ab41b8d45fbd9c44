//! Turns a cfg's constants and overrides into definitions named `OVERRIDE_Name`, which Apalache puts in their place.

use diagnostics::Diagnostic;
use std::collections::BTreeMap;
use tla_model::model::{Model, Source, Symbolic};
use tla_model::uses::SymbolKind;
use tla_syntax::annotations::Annotations;
use tla_syntax::config::{self, Assigned, Config, Constant};
use tla_syntax::module::{replace_words, words};
use tlc::sany::Parsed;

pub fn define(config: &Config, model: &mut Model, symbolic: &mut Symbolic, sources: &mut [Source], parsed: &Parsed) {
    let Some(root) = sources.iter().position(|source| source.module == model.root) else { return };
    let mut annotations = Annotations::default();
    [&sources[root]].into_iter().chain(&*sources).for_each(|source| annotations.add(&source.code));
    let strings = strings_for_model_values(config, model, &annotations);
    let as_string = |word: &str| strings.get(word).map(|text| format!("\"{text}\""));
    let is_in_sources = |name: &str| {
        let mut extents = sources.iter().filter_map(|source| parsed.definitions.get(&source.module)).flatten();
        tla_syntax::is_identifier(name) && extents.any(|extent| extent.name == name)
    };

    let (mut additions, mut edits) = (Vec::new(), Vec::new());
    for constant in &config.constants {
        let name = &constant.name.text;
        let Some(symbol) = parsed.symbols.get(name) else { continue };
        if sources[root].additions.iter().any(|addition| addition.name == format!("model value {name}")) {
            edits.push((format!("CONSTANT {name}\n"), format!("{name} == {}\n", as_string(name).unwrap_or_default())));
            continue;
        } else if symbol.kind != SymbolKind::Constant && !is_in_sources(name) {
            let advice = "It needs no finite stand-in for a built-in set, so give this target a cfg without that.";
            model.diagnostics.push(Diagnostic::error(format!("Apalache would not replace {name}. {advice}")));
            continue;
        }
        let annotation = annotations.types.get(name).map(|text| format!("(* @type: {text}; *) ")).unwrap_or_default();
        let parameters: Vec<_> = (1..=symbol.arity).map(|index| format!("formalArgument{index}")).collect();
        let parameters = if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
        let value = match &constant.assigned {
            Assigned::Value { value, .. } => replace_words(&value.text, as_string),
            Assigned::Definition(definition) => {
                if model.constants.get(name) != Some(definition) {
                    // It is the target's own expression, in which `<<>>` and `{}` have no type without this.
                    edits.push((format!("{definition} == (\n"), format!("{annotation}{definition} == (\n")));
                }
                format!("{definition}{parameters}")
            }
        };
        additions.push((format!("the value of {name}"), format!("{annotation}OVERRIDE_{name}{parameters} == {value}")));
        symbolic.overridden.push(name.clone());
    }
    let root = &mut sources[root];
    for (line, replacement) in edits {
        if let Some(start) = root.code.rfind(&format!("\n{line}")) {
            root.code.replace_range(start + 1..=start + line.len(), &replacement);
        }
    }
    let is_negative = |constant: &Constant| match &constant.assigned {
        Assigned::Value { value, .. } => value.text.contains('-') && config::parse_literal(&value.text).is_none(),
        Assigned::Definition(_) => false,
    };
    if config.constants.iter().any(is_negative) && !parsed.symbols.contains_key("-.") {
        additions.insert(0, ("module Integers, which a value needs".to_owned(), "LOCAL INSTANCE Integers".to_owned()));
    }
    root.append(additions);
    symbolic.model_values = strings.into_iter().map(|(name, text)| (text, name)).collect();
}

/// Apalache has no model values. Each becomes a string, of the uninterpreted type that its constant's annotation has.
fn strings_for_model_values(config: &Config, model: &Model, annotations: &Annotations) -> BTreeMap<String, String> {
    let literals = config.constants.iter().filter_map(|constant| match &constant.assigned {
        Assigned::Value { value, .. } => Some(&value.model_values),
        Assigned::Definition(_) => None,
    });
    let string_for = |value: &String| {
        let mut users = model.constants.iter().filter(|(_, text)| words(text).any(|word| word == value));
        match users.find_map(|(constant, _)| annotations.uninterpreted_type_of(constant)) {
            Some(uninterpreted) => (value.clone(), format!("{value}_OF_{uninterpreted}")),
            None => (value.clone(), format!("ModelValue_{value}")),
        }
    };
    literals.flatten().map(string_for).collect()
}
