//! Writes one of Apalache's behaviours in the layout that TLC's have. It holds no time, so builds agree.

use crate::step::{ACTION_KEY, ARGUMENTS_KEY};
use crate::wire::{members, write_json, write_object};
use anyhow::Result;
use apalache::behaviour::{Behaviour, Call};
use model_values::value::Value;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::Path;
use system::files;

const FORMAT_VERSION: &str = "1";

pub type Meta = BTreeMap<&'static str, String>;

/// In the form that `quint run --mbt` gives them.
fn recorded(call: &Call) -> [(String, Value); 2] {
    let some =
        |value: &Value| Value::Record(vec![("tag".into(), Value::Str("Some".into())), ("value".into(), value.clone())]);
    let picks = call.arguments.iter().map(|(name, value)| (name.clone(), some(value))).collect();
    [(ACTION_KEY.into(), Value::Str(call.action.clone())), (ARGUMENTS_KEY.into(), Value::Record(picks))]
}

pub fn write(directory: &Path, number: usize, behaviour: &Behaviour, meta: &Meta, param_vars: &[String]) -> Result<()> {
    let variables: Vec<_> = behaviour.states.iter().take(1).flatten().map(|(name, _)| name).collect();
    let mut header = json!({"#meta": meta, "vars": variables});
    for (key, value) in
        [("format", json!("ITF")), ("rules_formal", json!(FORMAT_VERSION)), ("varTypes", json!(behaviour.types))]
    {
        header["#meta"][key] = value;
    }
    let constants: Vec<_> = behaviour.constants.iter().map(|(name, _)| name).collect();
    let param_vars: Vec<_> = param_vars.iter().filter(|name| variables.contains(name)).collect();
    for (key, names) in
        [("params", constants), ("param_vars", param_vars)].into_iter().filter(|(_, names)| !names.is_empty())
    {
        header[key] = json!(names);
    }

    let mut out = Vec::new();
    write_json(&mut out, &header);
    out.pop();
    out.extend_from_slice(b",\n\"states\":[");
    let start = Call { action: "init".to_owned(), arguments: Vec::new() };
    for (index, state) in behaviour.states.iter().enumerate() {
        let call = behaviour.calls.get(&index).or((index == 0 && !behaviour.calls.is_empty()).then_some(&start));
        let mut added: Vec<_> = call.into_iter().flat_map(recorded).collect();
        added.extend(behaviour.constants.iter().filter(|_| index == 0).cloned());
        let mut object = Vec::new();
        write_object(&mut object, members(&added).chain(members(state)));
        let (before, after) = (if index == 0 { "" } else { "," }, if object.len() > 2 { "," } else { "" });
        out.extend(
            format!("{before}\n{{\"#meta\":{{\"index\":{index}}}{after}").bytes().chain(object.into_iter().skip(1)),
        );
    }
    out.extend_from_slice(b"\n]}\n");
    files::write(&directory.join(format!("{number:06}.itf.json")), out)
}
