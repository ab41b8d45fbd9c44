//! Apalache's traces do not say which action took a step. This adds a variable that does, to a module's typed JSON.
//!
//! The rule is that of the bridge's ActionTree.java, and e2e/actions has the cases that both must pass.

mod definitions;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use definitions::{Definitions, items, text};
use serde_json::{Value as Json, json};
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
enum Stage {
    /// No choice has been made yet, and this many definitions have been entered.
    Relation(usize),
    /// A choice has been made, and no definition entered since.
    Unnamed,
    /// The definitions that this one merely stands for do not replace its name.
    Named,
    /// The named definition is itself a choice, whose definitions replace its name.
    Group,
    /// Inside the action's body.
    Settled,
}

impl Stage {
    fn is_open(self) -> bool {
        matches!(self, Self::Relation(_) | Self::Unnamed)
    }

    fn after_choice(self) -> Self {
        match self {
            Self::Relation(_) => Self::Unnamed,
            Self::Named => Self::Group,
            other => other,
        }
    }
}

#[derive(Clone)]
struct Call {
    action: String,
    arguments: Vec<Argument>,
    stage: Stage,
}

struct Namer<'a> {
    definitions: Definitions<'a>,
    /// The definitions that name a step even though they are a choice of others.
    whole: &'a [String],
    copies: Vec<Json>,
    copies_made: usize,
    variants: Vec<String>,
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

/// The places of the arms among the `args` of an IF or a CASE.
fn arms(expression: &Json) -> Option<Vec<usize>> {
    let count = items(&expression["args"]).len();
    match text(&expression["oper"]) {
        "IF_THEN_ELSE" => Some(vec![1, 2]),
        "CASE" => Some((1..count).step_by(2).collect()),
        "CASE_OTHER" => Some((0..count).step_by(2).collect()),
        _ => None,
    }
}

/// `module` is what `typecheck` wrote. The result also defines [`INIT`] and [`NEXT`].
pub fn with_named_steps(module: &str, init: &str, next: &str, whole: &[String]) -> Result<String> {
    let mut root: Json = serde_json::from_str(module)?;
    let declarations = root.pointer_mut("/modules/0/declarations").and_then(Json::as_array_mut).context("no module")?;
    let definitions = Definitions::default().with(declarations);
    let relation = *definitions.by_name.get(next).context("no next-state relation")?;
    let mut namer = Namer { definitions, whole, copies: Vec::new(), copies_made: 0, variants: Vec::new() };
    let stage = if whole.iter().any(|each| each == next) { Stage::Settled } else { Stage::Relation(1) };
    let call = Call { action: next.to_owned(), arguments: Vec::new(), stage };
    let steps = namer.walk(&relation["body"], call.clone());
    let start = vec![apply("OPER_APP", vec![name(init)]), apply("EQ", vec![name(VARIABLE), namer.record(&call)])];
    let mut added = vec![json!({"kind": "TlaVarDecl", "name": VARIABLE, "type": namer.variants.join(" | ")})];
    added.append(&mut namer.copies);
    added.extend([define(INIT, Vec::new(), &[], apply("AND", start)), define(NEXT, Vec::new(), &[], steps)]);
    declarations.extend(added);
    Ok(root.to_string())
}

impl<'a> Namer<'a> {
    /// `expression`, such that each way to satisfy it records one call.
    fn walk(&mut self, expression: &'a Json, mut call: Call) -> Json {
        let (parts, mut copy, stage) = (items(&expression["args"]), expression.clone(), call.stage);
        let branches = match text(&expression["oper"]) {
            _ if stage == Stage::Settled && !self.definitions.chooses(expression) => Vec::new(),
            _ if expression["kind"] == "LetInEx" => return self.walk_let(expression, call),
            "OPER_APP" => match (self.definitions.wrapped_by(expression), self.definitions.called_by(expression)) {
                (Some(place), _) if stage.is_open() => vec![place],
                (_, Some(definition)) => return self.enter(expression, definition, call),
                _ => Vec::new(),
            },
            "LABEL" | "NO_STUTTER" => vec![0],
            "OR" => {
                call.stage = stage.after_choice();
                (0..parts.len()).collect()
            }
            "EXISTS3" => {
                let bound = if parts[0]["kind"] == "NameEx" { &parts[..1] } else { items(&parts[0]["args"]) };
                bound.iter().for_each(|each| call.add(text(&each["name"]), text(&each["type"])));
                call.stage = stage.after_choice();
                vec![2]
            }
            "AND" => Vec::from_iter(self.leading_conjunct(parts, stage).map(|(index, _)| index).or_else(|| {
                call.stage = Stage::Settled;
                parts.iter().position(|part| self.definitions.chooses(part))
            })),
            _ => {
                call.stage = if stage.is_open() { Stage::Unnamed } else { Stage::Settled };
                arms(expression).unwrap_or_default()
            }
        };
        if branches.is_empty() {
            return apply(
                "AND",
                vec![copy, apply("EQ", vec![apply("PRIME", vec![name(VARIABLE)]), self.record(&call)])],
            );
        }
        for index in branches {
            copy["args"][index] = self.walk(&parts[index], call.clone());
        }
        copy
    }

    /// The copies of its own definitions need its scope, so they stay in it.
    fn walk_let(&mut self, expression: &'a Json, call: Call) -> Json {
        let (own, mut copy, first) = (items(&expression["decls"]), expression.clone(), self.copies.len());
        if !own.iter().any(|definition| self.definitions.is_action(definition)) {
            copy["body"] = self.walk(&expression["body"], call);
            return copy;
        }
        let inner = self.definitions.with(own);
        let outer = std::mem::replace(&mut self.definitions, inner);
        copy["body"] = self.walk(&expression["body"], call);
        copy["decls"] = own.iter().cloned().chain(self.copies.drain(first..)).collect();
        self.definitions = outer;
        copy
    }

    /// The first that leads to a choice. Or else, in `\/ Send(m) /\ UNCHANGED x`, the first that is defined. Also tells
    /// which of the two it is.
    fn leading_conjunct(&self, conjuncts: &'a [Json], stage: Stage) -> Option<(usize, bool)> {
        let (definitions, mut defined) = (&self.definitions, None);
        let actions = conjuncts.iter().enumerate().filter(|(_, each)| stage.is_open() && definitions.is_action(each));
        for (index, written) in actions {
            let (meant, entered) = definitions.meaning(written);
            let within = match stage {
                Stage::Relation(depth) => Stage::Relation(depth + entered),
                _ if entered == 0 => stage,
                _ => Stage::Named,
            };
            let inner =
                (meant["oper"] == "AND").then(|| self.leading_conjunct(items(&meant["args"]), within)).flatten();
            if ["OR", "EXISTS3"].contains(&text(&meant["oper"]))
                || arms(written).is_some()
                || inner.is_some_and(|(_, is_choice)| is_choice || stage == Stage::Unnamed)
            {
                return Some((index, true));
            }
            defined = defined.or((entered > 0 || inner.is_some()).then_some((index, false)));
        }
        // A relation with no choice is itself the action, unless it only adds guards and UNCHANGED to another.
        let changing = conjuncts.iter().filter(|each| definitions.changes_state(each)).count();
        defined.filter(|_| stage == Stage::Unnamed || (stage == Stage::Relation(1) && changing == 1))
    }

    /// A call of a copy of `definition`, which records. It takes the arguments so far as further parameters.
    fn enter(&mut self, application: &Json, definition: &'a Json, mut call: Call) -> Json {
        let (callee, given) = (text(&application["args"][0]["name"]), &items(&application["args"])[1..]);
        let type_of = |argument: &Json| {
            let known = call.arguments.iter().find(|each| argument["name"] == each.in_scope);
            known.map_or(text(&argument["type"]), |each| &each.type_text).to_owned()
        };
        let (mut parameters, mut given) = (items(&definition["formalParams"]).to_vec(), given.to_vec());
        let mut types: Vec<_> = given.iter().map(type_of).collect();
        let is_whole = self.whole.iter().any(|each| each == callee);
        let keeps_name = call.stage == Stage::Named || self.definitions.is_wrapper(application);
        if call.stage != Stage::Settled && (is_whole || !keeps_name) {
            let stage = match call.stage {
                _ if is_whole => Stage::Settled,
                Stage::Relation(depth) => Stage::Relation(depth + 1),
                _ => Stage::Named,
            };
            call = Call { action: callee.to_owned(), arguments: Vec::new(), stage };
            // An action has no value to pass on.
            let values =
                parameters.iter().zip(&types).zip(&given).filter(|(_, each)| !self.definitions.is_action(each));
            values.for_each(|((each, of), _)| call.add(text(&each["name"]), of));
        } else {
            for (index, argument) in call.arguments.iter_mut().enumerate() {
                given.push(name(&argument.in_scope));
                argument.in_scope = format!("formalKept{index}");
                parameters.push(json!({"kind": "OperParam", "name": argument.in_scope, "arity": 0}));
                types.push(argument.type_text.clone());
            }
        }
        let body = self.walk(&definition["body"], call);
        let copy = format!("FormalNamed{}", self.copies_made);
        self.copies_made += 1;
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
            // A name that is taken gets a number, as in `k_2`.
            let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
            let shown = names.find(|free| self.arguments.iter().all(|each| each.shown != *free)).unwrap_or_default();
            self.arguments.push(Argument { shown, in_scope: name.into(), type_text: type_text.into() });
        }
    }
}
