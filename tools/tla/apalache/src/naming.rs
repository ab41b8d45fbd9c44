//! Apalache's traces do not say which action took a step. This adds a variable that does, to a module's typed JSON.
//!
//! The names follow the rule for TLC's traces: the definition that the last choice leads to, with its parameters and
//! the variables of each `\E` within it.

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use tla_syntax::types::{self, Aliases, Type};

/// Holds a variant, whose record has [`ACTION_FIELD`] and, for each argument, a field like `a01_key`.
pub const VARIABLE: &str = "formalStep";
pub const ACTION_FIELD: &str = "action";
pub const INIT: &str = "FormalNamedInit";
pub const NEXT: &str = "FormalNamedNext";

#[derive(Clone)]
struct Argument {
    shown: String,
    /// What it is called where the call stands.
    in_scope: String,
    type_text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In the relation itself.
    Top,
    /// The next definition gives the name.
    AfterChoice,
    Named,
    /// Past a condition. The name stays.
    Settled,
}

#[derive(Clone)]
struct Call {
    action: String,
    arguments: Vec<Argument>,
    place: Place,
}

struct Namer<'a> {
    definitions: BTreeMap<&'a str, &'a Json>,
    /// The definitions that mention the next state, and those that have an `\E` which does.
    actions: BTreeSet<&'a str>,
    choosing: BTreeSet<&'a str>,
    /// The definitions that name a step even though they are a choice of others.
    whole: &'a [String],
    copies: Vec<Json>,
    variants: Vec<String>,
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn name(name: &str) -> Json {
    json!({"kind": "NameEx", "type": "Untyped", "name": name})
}

fn string(value: &str) -> Json {
    json!({"kind": "ValEx", "type": "Untyped", "value": {"kind": "TlaStr", "value": value}})
}

fn apply(operator: &str, arguments: Vec<Json>) -> Json {
    json!({"kind": "OperEx", "type": "Untyped", "oper": operator, "args": arguments})
}

fn define(name: &str, parameters: Vec<Json>, types: &[&str], body: Json) -> Json {
    let signature = format!("(({}) => Bool)", types.join(", "));
    json!({"kind": "TlaOperDecl", "type": signature, "name": name, "formalParams": parameters, "isRecursive": false, "body": body})
}

/// Whether `expression`, or any part of it, passes `test`.
fn has(expression: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    let mut parts = items(&expression["args"]).iter().chain(items(&expression["decls"])).chain(expression.get("body"));
    test(expression) || parts.any(|part| has(part, test))
}

/// `module` is what `typecheck` wrote. The result also defines [`INIT`] and [`NEXT`].
pub fn with_named_steps(module: &str, init: &str, next: &str, whole: &[String]) -> Result<String> {
    let mut root: Json = serde_json::from_str(module)?;
    let declarations = root.pointer_mut("/modules/0/declarations").and_then(Json::as_array_mut).context("no module")?;
    let operators = declarations.iter().filter(|each| each["kind"] == "TlaOperDecl");
    let mut definitions: BTreeMap<_, _> = operators.map(|each| (text(&each["name"]), each)).collect();
    let overrides = definitions.iter().filter_map(|(name, each)| Some((name.strip_prefix("OVERRIDE_")?, *each)));
    definitions.extend(overrides.collect::<Vec<_>>());

    let (actions, choosing, copies, variants) = Default::default();
    let mut namer = Namer { definitions, actions, choosing, whole, copies, variants };
    namer.classify();
    let call = Call { action: next.to_owned(), arguments: Vec::new(), place: Place::Top };
    let steps = namer.walk(&namer.definitions.get(next).context("no next-state relation")?["body"], call.clone());
    let start = vec![apply("OPER_APP", vec![name(init)]), apply("EQ", vec![name(VARIABLE), namer.record(&call)])];
    let mut added = vec![json!({"kind": "TlaVarDecl", "name": VARIABLE, "type": namer.variants.join(" | ")})];
    added.append(&mut namer.copies);
    added.extend([define(INIT, Vec::new(), &[], apply("AND", start)), define(NEXT, Vec::new(), &[], steps)]);
    declarations.extend(added);
    Ok(root.to_string())
}

impl Namer<'_> {
    fn classify(&mut self) {
        loop {
            let which = |test: fn(&Self, &Json) -> bool| {
                self.definitions.iter().filter(|(_, each)| test(self, each)).map(|(name, _)| *name).collect()
            };
            let (actions, choosing) = (which(Self::is_action), which(Self::chooses));
            if (&actions, &choosing) == (&self.actions, &self.choosing) {
                return;
            }
            (self.actions, self.choosing) = (actions, choosing);
        }
    }

    fn is_action(&self, expression: &Json) -> bool {
        has(expression, &|part| {
            ["PRIME", "UNCHANGED"].contains(&text(&part["oper"]))
                || (part["kind"] == "NameEx" && self.actions.contains(text(&part["name"])))
        })
    }

    fn chooses(&self, expression: &Json) -> bool {
        has(expression, &|part| {
            (part["oper"] == "EXISTS3" && self.is_action(part))
                || (part["kind"] == "NameEx" && self.choosing.contains(text(&part["name"])))
        })
    }

    /// `expression`, such that each way to satisfy it records one call.
    fn walk(&mut self, expression: &Json, mut call: Call) -> Json {
        let (parts, mut copy) = (items(&expression["args"]), expression.clone());
        let is_open = call.place != Place::Settled;
        let after_choice = if is_open { Place::AfterChoice } else { Place::Settled };
        let branches = match (text(&expression["oper"]), parts) {
            _ if !is_open && !self.chooses(expression) => 0..0,
            _ if expression["kind"] == "LetInEx" => {
                copy["body"] = self.walk(&expression["body"], call);
                return copy;
            }
            ("OPER_APP", [callee, arguments @ ..]) if self.actions.contains(text(&callee["name"])) => {
                return self.enter(text(&callee["name"]), arguments, call);
            }
            ("LABEL", _) => 0..1,
            ("OR", _) => {
                call.place = after_choice;
                0..parts.len()
            }
            ("EXISTS3", [bound, _, _]) => {
                for each in if bound["kind"] == "NameEx" { std::slice::from_ref(bound) } else { items(&bound["args"]) }
                {
                    call.add(text(&each["name"]), text(&each["type"]));
                }
                call.place = after_choice;
                2..3
            }
            ("IF_THEN_ELSE", _) => {
                call.place = Place::Settled;
                1..3
            }
            ("AND", _) => {
                // Of `Ready /\ (A \/ B)` as the relation itself, A and B give the names.
                let leads_on =
                    |part: &Json| ["AND", "OR", "OPER_APP"].contains(&text(&part["oper"])) && self.is_action(part);
                let is_top = call.place == Place::Top;
                let index = parts.iter().position(|part| self.chooses(part) || (is_top && leads_on(part)));
                call.place = if is_top { Place::Top } else { Place::Settled };
                index.map_or(0..0, |index| index..index + 1)
            }
            _ => 0..0,
        };
        if branches.is_empty() {
            return apply(
                "AND",
                vec![copy, apply("EQ", vec![apply("PRIME", vec![name(VARIABLE)]), self.record(&call)])],
            );
        }
        branches.for_each(|index| copy["args"][index] = self.walk(&parts[index], call.clone()));
        copy
    }

    /// A call of a copy of `callee`, which records. It takes the arguments so far as further parameters.
    fn enter(&mut self, callee: &str, given: &[Json], mut call: Call) -> Json {
        let definition = self.definitions[callee];
        let type_of = |argument: &Json| {
            let known = call.arguments.iter().find(|each| argument["name"] == each.in_scope);
            known.map_or(text(&argument["type"]), |each| &each.type_text).to_owned()
        };
        let (mut parameters, mut given) = (items(&definition["formalParams"]).to_vec(), given.to_vec());
        let mut types: Vec<_> = given.iter().map(type_of).collect();
        if matches!(call.place, Place::Top | Place::AfterChoice) {
            let place = if self.whole.iter().any(|each| each == callee) { Place::Settled } else { Place::Named };
            call = Call { action: callee.to_owned(), arguments: Vec::new(), place };
            parameters.iter().zip(&types).for_each(|(each, of)| call.add(text(&each["name"]), of));
        } else {
            for (index, argument) in call.arguments.iter_mut().enumerate() {
                given.push(name(&argument.in_scope));
                argument.in_scope = format!("formalKept{index}");
                parameters.push(json!({"kind": "OperParam", "name": argument.in_scope, "arity": 0}));
                types.push(argument.type_text.clone());
            }
        }
        let body = self.walk(&definition["body"], call);
        let copy = format!("FormalNamed{}", self.copies.len());
        self.copies.push(define(&copy, parameters, &types.iter().map(String::as_str).collect::<Vec<_>>(), body));
        apply("OPER_APP", [vec![name(&copy)], given].concat())
    }

    fn record(&mut self, call: &Call) -> Json {
        let (mut fields, mut types) =
            (vec![string(ACTION_FIELD), string(&call.action)], format!("{ACTION_FIELD}: Str"));
        for (index, Argument { shown, in_scope, type_text }) in call.arguments.iter().enumerate() {
            fields.extend([string(&format!("a{index:02}_{shown}")), name(in_scope)]);
            types += &format!(", a{index:02}_{shown}: {type_text}");
        }
        let tag = format!("Call{}", self.variants.len());
        self.variants.push(format!("{tag}({{ {types} }})"));
        apply("Variants!Variant", vec![string(&tag), apply("RECORD", fields)])
    }
}

impl Call {
    fn add(&mut self, name: &str, type_text: &str) {
        // No variable can hold an operator.
        if !matches!(types::parse(type_text, &Aliases::new()), Ok(Type::Operator(..))) {
            self.arguments.push(Argument { shown: name.into(), in_scope: name.into(), type_text: type_text.into() });
        }
    }
}
