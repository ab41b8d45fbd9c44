//! A state as the edits that make its variables' JSON from those of the state before. script/edits.js undoes this.

use model_values::trace::State;
use model_values::value::{Itf, ModelValues};
use serde::Serialize;
use std::collections::BTreeMap;

/// A variable is written whole after this many edits, so that the page reaches any step at once.
const MOST_EDITS_IN_A_ROW: usize = 200;

/// How much of the old text's start and end to keep, in UTF-16 units, and what goes between. No text is no value.
#[derive(Debug, PartialEq, Serialize)]
pub struct Edit(usize, usize, String);

/// Each variable's text, and how many edits ago it was whole.
#[derive(Default)]
pub struct Variables(BTreeMap<String, (String, usize)>);

impl Variables {
    /// For the variables that change.
    pub fn edits_to(&mut self, state: &State) -> serde_json::Result<BTreeMap<String, Edit>> {
        let gone = self.0.extract_if(.., |name, _| state.iter().all(|(other, _)| other != name));
        let mut edits: BTreeMap<_, _> = gone.map(|(name, _)| (name, Edit(0, 0, String::new()))).collect();
        for (name, value) in state {
            let new = serde_json::to_string(&Itf(value, ModelValues::Tagged))?;
            let (old, count) = self.0.entry(name.clone()).or_default();
            if *old != new {
                edits.insert(name.clone(), between(if *count == 0 { "" } else { old }, &new));
                (*old, *count) = (new, (*count + 1) % MOST_EDITS_IN_A_ROW);
            }
        }
        Ok(edits)
    }
}

fn between(old: &str, new: &str) -> Edit {
    let common = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum::<usize>()
    };
    let start = common(&mut old.chars().zip(new.chars()));
    let end = new.len() - common(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    Edit(new[..start].encode_utf16().count(), new[end..].encode_utf16().count(), new[start..end].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_both_ends_and_counts_as_javascript_does() {
        assert_eq!(between("[😀,1,é]", "[😀,22,é]"), Edit(4, 3, "22".into()));
        assert_eq!(between("[1,1]", "[1,1,1]"), Edit(4, 1, ",1".into()));
        assert_eq!(between("", "7"), Edit(0, 0, "7".into()));
    }
}
