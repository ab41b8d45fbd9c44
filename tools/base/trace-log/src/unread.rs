//! The fields of a log that the check does not read.

use crate::source::Place;
use crate::{json, number, time};
use model_values::value::Value;
use std::collections::BTreeMap;

/// For one kind of event. A log with more has keys that are data.
const MAX_FIELDS: usize = 200;
const MAX_SAMPLES: usize = 8;

/// The words by which loggers name what they add to every event.
const INCIDENTAL: &str = "actor app caller category class clock component container context correlation date datetime dur \
    duration elapsed end env environment file filename func function goroutine host hostname index latency level levelname \
    line lineno log logger loglevel lvl message micros millis module ms msg namespace nanos ns pid pod predecessors region \
    request resource sec seconds secs service severity source span stack stacktrace start stream thread tid time timestamp \
    took trace ts us version";
/// These are so only as a whole name.
const INCIDENTAL_NAMES: [&str; 5] = ["id", "seq", "sequence", "t", "v"];

/// The words of `leaseHolder_id`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, each) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((each.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(each.to_lowercase());
    }
    spaced.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether the field is named like a level, a message or a duration.
pub fn is_incidental(path: &str) -> bool {
    let last = path.rsplit('.').next().unwrap_or(path);
    let is_known = |word: &String| INCIDENTAL.split_whitespace().any(|known| known == word);
    ["clock.", "resource."].iter().any(|section| path.starts_with(section))
        || INCIDENTAL_NAMES.contains(&last)
        || words(last).iter().any(is_known)
}

/// Whether it is a fraction, a time or a sentence, which a model hardly has.
pub fn is_foreign(value: &Value) -> bool {
    let text = json::label(value);
    let is_fraction = number::scaled(&text, 0).is_some_and(|(_, is_whole)| !is_whole);
    is_fraction || time::is_time(&text) || text.split_whitespace().count() > 2
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Of the first event that has it.
    pub file: usize,
    pub place: Place,
    /// Its first few values. A list counts as its items.
    pub samples: Vec<Value>,
}

/// By path.
#[derive(Clone, Debug, Default)]
pub struct Unread(pub BTreeMap<String, Field>);

impl Unread {
    /// Notes all that is neither at nor below one of the paths in `read`.
    pub fn add(&mut self, event: &Value, read: &[&str], file: usize, place: Place) {
        // In most logs that were written for a model, nothing is left over.
        if json::fields(event).is_none_or(|fields| fields.iter().any(|(name, _)| !read.contains(&&**name))) {
            self.walk(event, &mut String::new(), read, (file, place));
        }
    }

    fn walk(&mut self, value: &Value, path: &mut String, read: &[&str], origin: (usize, Place)) {
        let length = path.len();
        let mut descend = |step: &str, inner| {
            path.extend([if length == 0 { "" } else { "." }, step]);
            if !read.iter().any(|each| json::below(path, each).is_some()) {
                self.walk(inner, path, read, origin);
            }
            path.truncate(length);
        };
        match value {
            Value::Record(fields) => fields.iter().for_each(|(name, field)| descend(name, field)),
            Value::Map(pairs) => pairs.iter().for_each(|(key, item)| descend(&json::label(key), item)),
            Value::Seq(items) | Value::Tuple(items) | Value::Set(items) if !items.is_empty() => {
                for (index, item) in items.iter().enumerate() {
                    let index = index.to_string();
                    if !read
                        .iter()
                        .filter_map(|each| json::below(each, path))
                        .any(|rest| json::below(rest, &index).is_some())
                    {
                        self.walk(item, path, read, origin);
                    }
                }
            }
            _ if json::is_blank(value) => {}
            _ => self.sample(path, value, origin),
        }
    }

    fn sample(&mut self, path: &str, value: &Value, (file, place): (usize, Place)) {
        let has_room = self.0.len() < MAX_FIELDS;
        match self.0.get_mut(path) {
            Some(Field { samples, .. }) if samples.len() < MAX_SAMPLES && !samples.contains(value) => {
                samples.push(value.clone())
            }
            None if has_room => {
                drop(self.0.insert(path.to_owned(), Field { file, place, samples: vec![value.clone()] }))
            }
            _ => {}
        }
    }
}
