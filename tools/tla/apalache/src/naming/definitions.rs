//! The definitions of a module's typed JSON, and what can be told of an expression from them.

use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// Whether `expression`, or any part of it, passes `test`.
fn has(expression: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    let mut parts = items(&expression["args"]).iter().chain(items(&expression["decls"])).chain(expression.get("body"));
    test(expression) || parts.any(|part| has(part, test))
}

fn conjuncts(expression: &Json) -> Vec<&Json> {
    if expression["oper"] == "AND" {
        items(&expression["args"]).iter().flat_map(conjuncts).collect()
    } else {
        vec![expression]
    }
}

#[derive(Clone, Default)]
pub struct Definitions<'a> {
    pub by_name: BTreeMap<&'a str, &'a Json>,
    /// Those that mention the next state, and those that have an `\E` which does.
    actions: BTreeSet<&'a str>,
    choosing: BTreeSet<&'a str>,
}

impl<'a> Definitions<'a> {
    /// These, and the operators among `declarations`, which are a module's or a LET's.
    pub fn with(&self, declarations: &'a [Json]) -> Self {
        let operators = declarations.iter().filter(|each| each["kind"] == "TlaOperDecl");
        let mut added: BTreeMap<_, _> = operators.map(|each| (text(&each["name"]), each)).collect();
        let overrides = added.iter().filter_map(|(name, each)| Some((name.strip_prefix("OVERRIDE_")?, *each)));
        added.extend(overrides.collect::<Vec<_>>());
        let mut all = self.clone();
        all.by_name.extend(&added);
        loop {
            let known = (all.actions.len(), all.choosing.len());
            for (name, definition) in &added {
                let (is_action, chooses) = (all.is_action(definition), all.chooses(definition));
                all.actions.extend(is_action.then_some(*name));
                all.choosing.extend(chooses.then_some(*name));
            }
            if known == (all.actions.len(), all.choosing.len()) {
                return all;
            }
        }
    }

    pub fn is_action(&self, expression: &Json) -> bool {
        has(expression, &|part| {
            ["PRIME", "UNCHANGED"].contains(&text(&part["oper"]))
                || (part["kind"] == "NameEx" && self.actions.contains(text(&part["name"])))
        })
    }

    /// Whether it is more than guards and UNCHANGED.
    pub fn changes_state(&self, expression: &Json) -> bool {
        conjuncts(expression).iter().any(|each| each["oper"] != "UNCHANGED" && self.is_action(each))
    }

    pub fn chooses(&self, expression: &Json) -> bool {
        has(expression, &|part| {
            (part["oper"] == "EXISTS3" && self.is_action(part))
                || (part["kind"] == "NameEx" && self.choosing.contains(text(&part["name"])))
        })
    }

    /// The definition that `expression` applies, if that makes an action.
    pub fn called_by(&self, expression: &Json) -> Option<&'a Json> {
        let is_call = expression["oper"] == "OPER_APP" && self.is_action(expression);
        self.by_name.get(text(&expression["args"][0]["name"])).copied().filter(|_| is_call)
    }

    /// Whether `call` is given an action, as in `Atomically(Send(m))`.
    pub fn is_wrapper(&self, call: &Json) -> bool {
        items(&call["args"]).iter().any(|argument| self.called_by(argument).is_some())
    }

    /// The place, among a call's `args`, of an action that the callee only joins with other conjuncts.
    pub fn wrapped_by(&self, call: &Json) -> Option<usize> {
        let definition = self.called_by(call)?;
        let place = items(&call["args"]).iter().position(|argument| self.called_by(argument).is_some())?;
        let parameter = &definition["formalParams"][place - 1]["name"];
        let mut uses = conjuncts(&definition["body"]);
        uses.retain(|conjunct| has(conjunct, &|part| part["name"] == *parameter));
        matches!(uses[..], [only] if only["kind"] == "NameEx").then_some(place)
    }

    /// What `expression` stands for, and how many definitions lead there. Apalache has no recursion.
    pub fn meaning(&self, expression: &'a Json) -> (&'a Json, usize) {
        let (inner, entered) = match (self.wrapped_by(expression), self.called_by(expression)) {
            (Some(place), _) => (&expression["args"][place], 0),
            (_, Some(definition)) if definition["isRecursive"] != true => (&definition["body"], 1),
            _ if expression["kind"] == "LetInEx" => (&expression["body"], 0),
            _ if expression["oper"] == "LABEL" => (&expression["args"][0], 0),
            _ => return (expression, 0),
        };
        let (meant, further) = self.meaning(inner);
        (meant, entered + further)
    }
}
