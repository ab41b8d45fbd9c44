//! The JSON in which Apalache writes and reads a module.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

/// A long chain of infix operators nests deeper than `serde_json` would follow.
pub fn read(text: &str) -> Result<Json> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    Json::deserialize(&mut reader).context("cannot understand the module that Apalache wrote")
}

pub fn declarations(root: &Json) -> &[Json] {
    items(&root["modules"][0]["declarations"])
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub fn name(name: &str) -> Json {
    json!({"kind": "NameEx", "type": "Untyped", "name": name})
}

pub fn apply(operator: &str, arguments: Vec<Json>) -> Json {
    json!({"kind": "OperEx", "type": "Untyped", "oper": operator, "args": arguments})
}

/// Whether `expression`, or any part of it, passes `test`.
pub fn has(expression: &Json, test: &dyn Fn(&Json) -> bool) -> bool {
    let mut parts = items(&expression["args"]).iter().chain(items(&expression["decls"])).chain(expression.get("body"));
    test(expression) || parts.any(|part| has(part, test))
}
