//! Places a log's names and fields in a model, and prints the target.

use super::outline::{Outline, Parameter, are_akin};
use super::survey::Survey;
use model_values::value::Value;
use serde::Serialize;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use trace_log::unread::{self, Field, Unread};
use trace_log::{Syntax, json};

#[derive(Default, Serialize)]
pub struct Proposal {
    attributes: BTreeMap<&'static str, serde_json::Value>,
    /// The names that no action is like, each with its fields.
    unplaced_events: BTreeMap<String, Vec<String>>,
    unplaced_fields: BTreeSet<String>,
    /// As calls.
    unplaced_actions: Vec<String>,
    #[serde(skip)]
    placed: BTreeSet<String>,
}

impl Proposal {
    pub fn new(module: &Path, log: &Path, model: &Outline, survey: &Survey) -> Self {
        let mut proposal = Self::default();
        let name = log.file_name().unwrap_or_default().to_string_lossy();
        let name = name.split('.').next().unwrap_or_default().replace(|each: char| !each.is_ascii_alphanumeric(), "_");
        let label =
            |path: &Path| path.strip_prefix(module.parent().unwrap_or(module)).unwrap_or(path).display().to_string();
        let given = [("format", &survey.form.format), ("line_pattern", &survey.form.line_pattern)];
        proposal
            .attributes
            .extend(given.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| (*key, json!(text))));
        proposal.attributes.extend([
            ("name", json!(name + "_conforms")),
            ("module", json!(label(module))),
            ("traces", json!([label(log)])),
        ]);
        survey.name_path.iter().for_each(|path| proposal.place("action", path));
        proposal.place_order(survey);

        let mut taken = BTreeSet::new();
        for (event, fields) in &survey.kinds {
            match model.action_for(event) {
                // A call that failed had no effect, and is left out.
                _ if event.ends_with(":fail") && survey.syntax == Syntax::Jepsen => continue,
                Some(action) => {
                    taken.insert(action);
                    proposal.place_call(event, action, fields, model);
                }
                None if event.is_empty() && survey.name_path.is_some() => {
                    proposal.attributes.insert("ignored_events", json!([""]));
                    continue;
                }
                None => drop(proposal.unplaced_events.insert(event.clone(), fields.0.keys().cloned().collect())),
            }
            proposal.place_state(fields, model, survey);
            proposal.unplaced_fields.extend(fields.0.keys().cloned());
        }
        let placed = std::mem::take(&mut proposal.placed);
        let matters = |path: &String| {
            !placed.iter().any(|each| json::below(path, each).is_some()) && !unread::is_incidental(path)
        };
        proposal.unplaced_fields.retain(matters);
        proposal.unplaced_events.values_mut().for_each(|fields| {
            fields.retain(|path| !unread::is_incidental(path) && Some(path) != survey.name_path.as_ref())
        });
        let others = model.actions.iter().filter(|(action, _)| !taken.contains(action.as_str()));
        proposal.unplaced_actions =
            others.map(|(action, each)| call(action, each.iter().map(|each| each.name.clone()))).collect();
        proposal
    }

    fn set(&mut self, attribute: &'static str, key: &str, value: &str) {
        self.attributes.entry(attribute).or_default()[key] = json!(value);
    }

    fn place(&mut self, field: &str, path: &str) {
        if field != path {
            self.set("fields", field, path);
        }
        self.placed.insert(path.to_owned());
    }

    fn place_order(&mut self, survey: &Survey) {
        let all_have = |path| survey.events.iter().all(|event| json::find(event, path).is_some());
        let order = match survey.disordered_times() {
            _ if survey.syntax == Syntax::Jepsen => {
                return self.placed.extend(["f", "process", "type", "value"].map(String::from));
            }
            _ if all_have("clock") || all_have("predecessors") => "causal",
            _ if all_have("start") && all_have("end") => "interval",
            Some(path) => {
                self.place("timestamp", &path);
                "timestamp"
            }
            None => return,
        };
        self.attributes.insert("order", json!(order));
    }

    fn place_call(&mut self, event: &str, action: &str, fields: &Unread, model: &Outline) {
        let (parameters, mut paths) = (&model.actions[action], Vec::new());
        if fields.0.keys().any(|path| json::below(path, "args").is_some()) {
            self.placed.insert("args".to_owned());
            if let ([only], Some(field)) = (&parameters[..], fields.0.get("args")) {
                self.place_values("args", field, only, model);
            }
            return if event != action {
                self.set("events", event, action)
            };
        }
        for parameter in parameters {
            let members = parameter.set.as_ref().and_then(|set| model.sets.get(set));
            let score = |path: &str, field: &Field| {
                let is_member = |value| members.is_some_and(|members| members.contains(&json::label(value)));
                let is_free = !unread::is_incidental(path) && !model.variables.iter().any(|variable| variable == path);
                let is_named =
                    are_akin(path, &parameter.name) || parameter.set.iter().any(|set| is_free && are_akin(path, set));
                let has_members =
                    field.samples.iter().all(|value| is_member(value) && (is_free || json::text(value).is_some()));
                Some((is_named, has_members, is_free)).filter(|_| is_named || has_members)
            };
            let free = fields.0.iter().filter(|(path, _)| !paths.contains(*path));
            let best =
                free.filter_map(|(path, field)| Some((score(path, field)?, path, field))).max_by_key(|each| each.0);
            best.iter().for_each(|(_, path, field)| self.place_values(path, field, parameter, model));
            paths.push(best.map_or("_", |(_, path, _)| path).to_owned());
        }
        self.placed.extend(paths.iter().cloned());
        // Without a call, the check would say that the arguments may be in a field that is not read.
        let call = if paths.iter().any(|path| path == "_") { None } else { Some(call(action, paths.into_iter())) };
        if event != action || (call.is_some() && !parameters.is_empty()) {
            self.set("events", event, call.as_deref().unwrap_or(action));
        }
    }

    fn place_values(&mut self, path: &str, field: &Field, parameter: &Parameter, model: &Outline) {
        let set = parameter.set.as_ref().and_then(|set| model.sets.get_key_value(set));
        let is_small = |value: &Value| json::label(value).parse::<i32>().is_ok();
        match set {
            Some((set, members)) if field.samples.iter().all(|value| !members.contains(&json::label(value))) => {
                self.set("ids", path, set)
            }
            None if field.samples.iter().any(|value| json::label(value).parse::<f64>().is_ok() && !is_small(value)) => {
                self.set("ranks", path, &parameter.name)
            }
            _ => {}
        }
    }

    fn place_state(&mut self, fields: &Unread, model: &Outline, survey: &Survey) {
        for (path, field) in &fields.0 {
            let steps: Vec<_> = path.split('.').collect();
            let named =
                |step: &str| model.variables.iter().find(|variable| unread::words(variable) == unread::words(step));
            let Some((depth, variable)) =
                steps.iter().enumerate().find_map(|(depth, step)| Some((depth, named(step)?)))
            else {
                continue;
            };
            let whole = steps[..=depth].join(".");
            if depth == 0 && unread::is_incidental(path) {
                continue;
            }
            self.place(&if steps[0] == "before" { whole.clone() } else { format!("state.{variable}") }, &whole);
            if let Some(value) = model.first_value(variable).filter(|_| field.samples.iter().any(json::is_null)) {
                self.set("nulls", &whole, &value);
            }
            let ids = self.attributes.get("ids").and_then(|ids| ids.as_object());
            let shares_ids = |other: &str| {
                fields.0.get(other).is_some_and(|other| other.samples.iter().any(|id| field.samples.contains(id)))
            };
            if let Some(set) = ids
                .into_iter()
                .flatten()
                .find(|(other, _)| shares_ids(other))
                .and_then(|(_, set)| set.as_str().map(String::from))
            {
                self.set("ids", &whole, &set);
            }
            let objects = survey.events.iter().filter_map(|event| json::fields(json::at(event, &whole)?));
            let keys: BTreeSet<Vec<_>> = objects.map(|entries| entries.iter().map(|(key, _)| key).collect()).collect();
            let partial =
                self.attributes.get("partial_state").and_then(|list| list.as_array()).cloned().unwrap_or_default();
            if keys.len() > 1 && !partial.contains(&json!(variable)) {
                self.attributes.insert("partial_state", partial.into_iter().chain([json!(variable)]).collect());
            }
        }
    }
}

fn call(action: &str, arguments: impl Iterator<Item = String>) -> String {
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    if arguments.is_empty() { action.to_owned() } else { format!("{action}({arguments})") }
}

impl fmt::Display for Proposal {
    /// JSON's strings are Starlark's too, and cannot end a comment.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "load(\"@rules_formal//rules:defs.bzl\", \"tla_trace_check\")\n")?;
        let list = |items: &mut dyn Iterator<Item = &String>| {
            items.map(|item| json!(item).to_string()).collect::<Vec<_>>().join(", ")
        };
        if !self.unplaced_events.is_empty() {
            writeln!(f, "# TODO: put each of these names in `events`, `stutter_events` or `ignored_events`.")?;
        }
        for (name, fields) in &self.unplaced_events {
            let fields = if fields.is_empty() { String::new() } else { format!(", with {}", list(&mut fields.iter())) };
            writeln!(f, "#   {}{fields}", json!(name))?;
        }
        if !self.unplaced_fields.is_empty() {
            writeln!(f, "# TODO: these fields are not read: {}.", list(&mut self.unplaced_fields.iter()))?;
            writeln!(
                f,
                "#   One may be an argument (`events`), state (`fields`), or the key of an instance (`partition_by`)."
            )?;
        }
        if !self.unplaced_actions.is_empty() {
            writeln!(f, "# No event stands for these actions: {}.", self.unplaced_actions.join(", "))?;
        }
        writeln!(f, "tla_trace_check(\n    name = {},", self.attributes["name"])?;
        for (name, value) in self.attributes.iter().filter(|(name, _)| **name != "name") {
            match value.as_object() {
                Some(entries) if entries.len() > 1 => {
                    let lines: String =
                        entries.iter().map(|(key, value)| format!("        {}: {value},\n", json!(key))).collect();
                    writeln!(f, "    {name} = {{\n{lines}    }},")?
                }
                Some(entries) => entries
                    .iter()
                    .try_for_each(|(key, value)| writeln!(f, "    {name} = {{{}: {value}}},", json!(key)))?,
                None => writeln!(f, "    {name} = {value},")?,
            }
        }
        writeln!(f, ")")
    }
}
