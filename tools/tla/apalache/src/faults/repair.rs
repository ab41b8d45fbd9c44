//! Rewrites each expression that Apalache would get wrong into one that means the same.

use super::Fault;
use crate::ir::{self, apply, items, name, text};
use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use std::collections::{BTreeSet, HashMap};

/// Expressions of the parsed module, by their addresses.
pub type Marks = HashMap<*const Json, Fault>;

/// `typed` is the same module as `parsed`. Only it has types, and only `parsed` has positions.
pub fn repaired(parsed: &Json, mut typed: Json, marks: &Marks) -> Result<Json> {
    let declarations = typed.pointer_mut("/modules/0/declarations").context("there is no module")?;
    rewrite(&parsed["modules"][0]["declarations"], declarations, marks, &mut 0)?;
    // Apalache cannot read its own internal operators back. Each definition comes after those that it uses.
    let mut unreadable = BTreeSet::new();
    declarations.as_array_mut().context("there are no declarations")?.retain(|each| {
        let is_unreadable = ir::has(&each["body"], &|part| {
            text(&part["oper"]).starts_with("ApalacheInternal!") || unreadable.contains(text(&part["name"]))
        });
        unreadable.extend(each["name"].as_str().filter(|_| is_unreadable).map(str::to_owned));
        !is_unreadable
    });
    Ok(typed)
}

fn rewrite(parsed: &Json, typed: &mut Json, marks: &Marks, names: &mut u32) -> Result<()> {
    let is_alike = parsed.get("oper") == typed.get("oper") && items(parsed).len() == items(typed).len();
    ensure!(is_alike, "Apalache's type checker changed the module");
    match typed {
        Json::Array(parts) => {
            items(parsed).iter().zip(parts).try_for_each(|(parsed, part)| rewrite(parsed, part, marks, names))?
        }
        Json::Object(members) => {
            for (key, part) in members.iter_mut().filter(|(key, _)| ["args", "decls", "body"].contains(&&***key)) {
                rewrite(&parsed[key], part, marks, names)?;
            }
            members.insert("source".to_owned(), parsed["source"].clone());
        }
        _ => {}
    }
    if let Some(fault) = marks.get(&std::ptr::from_ref(parsed)) {
        *names += 1;
        *typed = equivalent(*fault, typed.take(), name(&format!("formalItem{names}")));
    } else if typed["oper"] == "LABEL" {
        // Before version 0.62.2, it cannot read a label either.
        *typed = typed["args"][0].take();
    }
    Ok(())
}

fn on<const N: usize>(operator: &str, operands: [&Json; N]) -> Json {
    apply(operator, operands.into_iter().cloned().collect())
}

fn integer(value: i64) -> Json {
    json!({"kind": "ValEx", "type": "Int", "value": {"kind": "TlaInt", "value": value}})
}

/// `item` is a fresh name.
fn equivalent(fault: Fault, original: Json, item: Json) -> Json {
    match (fault, items(&original["args"])) {
        (Fault::EmptyRange, [from, to]) => {
            let last = on("IF_THEN_ELSE", [&on("LT", [to, from]), from, to]);
            on("SET_FILTER", [&item, &on("INT_RANGE", [from, &last]), &on("LE", [&item, to])])
        }
        (Fault::NegativeDivision, [_, divisor]) if original["oper"] == "MOD" => {
            on("MOD", [&on("PLUS", [&original, divisor]), divisor])
        }
        (Fault::NegativeDivision, [dividend, divisor]) => {
            let is_turned = on("LT", [divisor, &integer(0)]);
            let [dividend, divisor] =
                [dividend, divisor].map(|each| on("IF_THEN_ELSE", [&is_turned, &on("UNARY_MINUS", [each]), each]));
            let mirrored = |number: &Json| on("MINUS", [&integer(-1), number]);
            let of_negative = mirrored(&on("DIV", [&mirrored(&dividend), &divisor]));
            on("IF_THEN_ELSE", [&on("LT", [&dividend, &integer(0)]), &of_negative, &on("DIV", [&dividend, &divisor])])
        }
        (Fault::VariantFilter, [tag, set]) => {
            let has_tag = on("EQ", [&on("Variants!VariantTag", [&item]), tag]);
            let kept = name(&format!("{}Kept", text(&item["name"])));
            let payload = on("Variants!VariantGetUnsafe", [tag, &kept]);
            on("SET_MAP", [&payload, &kept, &on("SET_FILTER", [&item, set, &has_tag])])
        }
        (Fault::LazyPowerset, _) => on("SET_MAP", [&item, &item, &original]),
        (Fault::ExceptAt, operands) => {
            let mut done = operands[..1].to_vec();
            for [path, value] in operands[1..].as_chunks().0 {
                let (earlier, mut value) = (overlapping(&done[1..], path), value.clone());
                if !earlier.is_empty() {
                    redirect(&mut value, path, &apply("EXCEPT", [&done[..1], &earlier].concat()));
                }
                done.extend([path.clone(), value]);
            }
            apply("EXCEPT", done)
        }
        _ => original,
    }
}

/// Those of `updates`, each a path and a value, that may change what is at `path`.
fn overlapping(updates: &[Json], path: &Json) -> Vec<Json> {
    let differ = |(one, other): (&Json, &Json)| one.get("value").zip(other.get("value")).is_some_and(|(a, b)| a != b);
    let may_overlap = |[earlier, _]: &&[Json; 2]| !items(&earlier["args"]).iter().zip(items(&path["args"])).any(differ);
    updates.as_chunks().0.iter().filter(may_overlap).flatten().cloned().collect()
}

/// Apalache writes `@` as the function applied along the path, and gives that the position of the update.
fn is_at(expression: &Json, path: &Json) -> bool {
    expression["oper"] == "FUN_APP" && path["source"].is_object() && expression["source"] == path["source"]
}

/// Whether an `@` in this EXCEPT may stand for what an earlier update of it has changed.
pub fn has_stale_at(except: &Json) -> bool {
    let updates = &items(&except["args"])[1..];
    updates.as_chunks().0.iter().enumerate().any(|(index, [path, value])| {
        ir::has(value, &|part| is_at(part, path)) && !overlapping(&updates[..2 * index], path).is_empty()
    })
}

/// Makes each `@` of the update at `path` read from `function`.
fn redirect(expression: &mut Json, path: &Json, function: &Json) {
    if expression.is_object() && is_at(expression, path) {
        *items(&path["args"]).iter().fold(expression, |application, _| &mut application["args"][0]) = function.clone();
    } else if let Json::Array(parts) = expression {
        parts.iter_mut().for_each(|part| redirect(part, path, function));
    } else if let Json::Object(members) = expression {
        members.values_mut().for_each(|part| redirect(part, path, function));
    }
}
