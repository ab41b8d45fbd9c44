//! What a target says that some values of its logs stand for: `nulls`, `ids` and `ranks`.

use crate::json;
use crate::numbering::Numbering;
use crate::time::Clock;
use model_values::value::Value;
use serde::Deserialize;
use std::collections::BTreeMap;

/// How formats without types write `null`.
const NULL_WORDS: [&str; 6] = ["", "null", "NULL", "nil", "<nil>", "None"];

/// Each has paths as its keys. A path covers all that is below it, and `*` in it is any key or index.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Meanings {
    /// To a value in JSON, or a name.
    pub nulls: BTreeMap<String, String>,
    /// To a set of the model's. `keys(path)` stands for the keys of that object.
    pub ids: BTreeMap<String, String>,
    /// To the name of a scale.
    pub ranks: BTreeMap<String, String>,
}

/// Whether `pattern` covers `path`, and then whether it ends there too.
fn covers(pattern: &str, path: &str) -> Option<bool> {
    let mut steps = path.split('.');
    let is_step = |wanted| steps.next().is_some_and(|step| wanted == step || wanted == "*");
    pattern.split('.').all(is_step).then(|| steps.next().is_none())
}

/// The longest pattern wins.
fn entry_for<'a>(entries: &'a BTreeMap<String, String>, path: &str) -> Option<&'a str> {
    let covering = entries.iter().filter(|(pattern, _)| covers(pattern, path).is_some());
    let weight = |pattern: &str| (pattern.split('.').count(), std::cmp::Reverse(pattern.matches('*').count()));
    covering.max_by_key(|(pattern, _)| weight(pattern)).map(|(_, entry)| &**entry)
}

fn index_among(entries: &BTreeMap<String, String>, entry: &str) -> usize {
    entries.values().position(|other| other == entry).unwrap_or_default()
}

impl Meanings {
    pub fn is_empty(&self) -> bool {
        self.nulls.is_empty() && self.ids.is_empty() && self.ranks.is_empty()
    }

    /// What `null` means there, if the value is `null` or already that.
    pub(crate) fn of_null(&self, path: &str, value: &Value) -> Option<Value> {
        let text = entry_for(&self.nulls, path)?;
        let meaning = json::parse(text).unwrap_or_else(|| Value::Str(text.to_owned()));
        let is_word = matches!(value, Value::Model(word) if NULL_WORDS.contains(&&**word));
        (is_word || json::is_null(value) || json::label(value) == json::label(&meaning)).then_some(meaning)
    }

    /// Sets are numbered by their first entries in `ids`.
    pub(crate) fn set_of(&self, path: &str) -> Option<usize> {
        entry_for(&self.ids, path).map(|set| index_among(&self.ids, set))
    }

    pub(crate) fn set_of_keys(&self, path: &str) -> Option<usize> {
        let is_meant = |pattern: &str| covers(pattern.strip_prefix("keys(")?.strip_suffix(')')?, path);
        self.ids.iter().find(|(pattern, _)| is_meant(pattern) == Some(true)).map(|(_, set)| index_among(&self.ids, set))
    }

    pub(crate) fn scale_of(&self, path: &str) -> Option<usize> {
        entry_for(&self.ranks, path).map(|scale| index_among(&self.ranks, scale))
    }
}

/// The ids and the ranked numbers of one trace.
#[derive(Default)]
pub struct Seen {
    ids: BTreeMap<usize, Numbering<String>>,
    numbers: Numbering<(usize, i128)>,
    clocks: BTreeMap<usize, Clock>,
}

impl Seen {
    /// How many others of its set came before it.
    pub fn id(&mut self, set: usize, id: String) -> u32 {
        self.ids.entry(set).or_default().number(id)
    }

    /// Its place in [`Seen::ranks`].
    pub fn number(&mut self, scale: usize, value: &Value) -> Result<u32, String> {
        match self.clocks.entry(scale).or_default().read_exactly(value)? {
            (number, true) => Ok(self.numbers.number((scale, number))),
            _ => Err(format!("is {}, which has too many decimal places to be ranked", json::brief(value))),
        }
    }

    /// Zero and the sign are kept, since models start from 0 and use -1 for nothing.
    pub fn ranks(&mut self) -> Vec<i32> {
        let numbers = std::mem::take(&mut self.numbers).into_list();
        let mut sorted: Vec<_> = numbers.iter().flat_map(|(scale, number)| [(*scale, *number), (*scale, 0)]).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let place = |wanted| sorted.partition_point(|other| *other < wanted) as i32;
        numbers.into_iter().map(|(scale, number)| place((scale, number)) - place((scale, 0))).collect()
    }

    /// By set, in the order in which they came.
    pub fn into_ids(self) -> BTreeMap<usize, Vec<String>> {
        self.ids.into_iter().map(|(set, ids)| (set, ids.into_list())).collect()
    }
}
