//! Tells a field that may hold arguments or state, and is not read, from one that does not matter.

use crate::findings::{Loaded, OpenShape};
use crate::setup::Constants;
use model_values::value::Value;
use std::collections::BTreeSet;
use tla_model::model::Model;
use tla_syntax::module::words;
use trace_log::unread::{self, Field};
use trace_log::{Log, json};
use verdicts::caveat::{Caveat, Raised};

/// The model's names, which a field may bear or hold.
pub struct Vocabulary {
    /// As words, so that `current_term` is `currentTerm`.
    variables: Vec<(Vec<String>, String)>,
    state_functions: Vec<String>,
    /// Its strings and model values.
    values: BTreeSet<String>,
}

impl Vocabulary {
    pub fn new(model: &Model, of_header: &Constants, loaded: Option<&Loaded>) -> Self {
        let (variables, state_functions) =
            loaded.map(|each| (&*each.variables, each.state_functions.clone())).unwrap_or_default();
        let constants = model.constants.values().cloned().chain(of_header.iter().map(|(_, value)| value.to_string()));
        let constants: Vec<_> = constants.collect();
        let texts = constants.iter().chain(model.sources.iter().map(|source| &source.code));
        let strings = texts.flat_map(|text| text.lines()).flat_map(|line| line.split('"').skip(1).step_by(2));
        let names = constants.iter().flat_map(|text| words(text));
        let values = strings.chain(names).filter(|text| text.parse::<i64>().is_err()).map(String::from).collect();
        Self {
            variables: variables.iter().map(|name| (unread::words(name), name.clone())).collect(),
            state_functions,
            values,
        }
    }

    pub fn doubts(&self, log: &Log, open: &[OpenShape]) -> Vec<Raised> {
        let (mut doubts, mut named) = (Vec::new(), BTreeSet::new());
        for (shape, unread) in log.unread.iter().enumerate() {
            let action = log.names[shape].first().map_or("a step", String::as_str);
            let open = open.iter().find(|open| open.shape == shape);
            for (path, field) in &unread.0 {
                let state = self.variable_in(path, field).map(|name| format!("the value of {name}"));
                let choice = open.filter(|open| self.may_decide(path, field, action, &open.parameters));
                let content = state.or(choice.map(|_| format!("what the search was left to make up for {action}")));
                if let Some(content) = content.filter(|_| named.insert(path)) {
                    let Field { file, place, .. } = *field;
                    doubts
                        .push(Caveat::UnreadField { field: path.clone(), content }.at(log.files[file].location(place)));
                }
            }
        }
        doubts
    }

    fn has_only_our_names(&self, field: &Field) -> bool {
        field.samples.iter().all(|value| json::text(value).is_some_and(|text| self.values.contains(text)))
    }

    fn variable_in(&self, path: &str, field: &Field) -> Option<&str> {
        let is_named = |words: &Vec<String>| path.split('.').any(|step| unread::words(step) == *words);
        let variable = self.variables.iter().find(|(words, _)| is_named(words)).map(|(_, name)| name);
        let name = variable.or(self.state_functions.iter().find(|name| path.split('.').any(|step| step == *name)))?;
        // A model may have a variable `level` or `time` that the logger's own has nothing to do with.
        let is_ours = |value: &Value| json::label(value).parse::<i32>().is_ok() || matches!(value, Value::Bool(_));
        let is_loggers = unread::is_incidental(path) && !path.contains('.');
        (!is_loggers || self.has_only_our_names(field) || field.samples.iter().all(is_ours)).then_some(name)
    }

    /// Whether it may say which of several steps the event was.
    fn may_decide(&self, path: &str, field: &Field, action: &str, parameters: &[String]) -> bool {
        let ours: Vec<_> =
            parameters.iter().flat_map(|name| unread::words(name)).chain(unread::words(action)).collect();
        let bears_our_name = unread::words(path).iter().any(|word| ours.contains(word));
        let is_foreign = field.samples.iter().all(unread::is_foreign);
        self.has_only_our_names(field) || (!is_foreign && (bears_our_name || !unread::is_incidental(path)))
    }
}
