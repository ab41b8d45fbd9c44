//! Names what differs between two lists of digests.

use diagnostics::text::shortened;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use verdicts::fingerprint::Part;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub kind: String,
    pub name: String,
    /// The source file that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// It has parts, and none of those changed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_same_parts: bool,
}

/// The innermost parts that differ. It is empty only if the outermost are all the same, in any order.
pub fn between(before: &[Part], after: &[Part]) -> Vec<Change> {
    within(None, before, after)
}

/// Parts may share a name, so each name has a list.
fn by_name(parts: &[Part]) -> BTreeMap<(&str, &str), Vec<&Part>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    parts.iter().for_each(|part| found.entry((&*part.kind, &*part.name)).or_default().push(part));
    found
}

fn within(file: Option<&str>, before: &[Part], after: &[Part]) -> Vec<Change> {
    let (before, after) = (by_name(before), by_name(after));
    let mut changes = Vec::new();
    for key @ &(kind, name) in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let (old, new) = (before.get(key), after.get(key));
        let value = |parts: &Vec<&Part>| parts.iter().map(|part| &*part.value).collect::<Vec<_>>().join(", ");
        let (before, after) = (old.map(value), new.map(value));
        if before == after {
            continue;
        }
        let is_source = kind == "file" && !name.starts_with("bazel-bin/");
        let (inner, has_parts) = match old.zip(new) {
            Some((old, new)) => {
                (within(is_source.then_some(name).or(file), &old[0].parts, &new[0].parts), !new[0].parts.is_empty())
            }
            None => (Vec::new(), false),
        };
        if inner.is_empty() {
            let (kind, name, file) = (kind.to_owned(), name.to_owned(), file.map(str::to_owned));
            changes.push(Change { kind, name, file, before, after, has_same_parts: has_parts });
        }
        changes.extend(inner);
    }
    changes
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, name, .. } = self;
        match kind.as_str() {
            "claim" => write!(f, "the claim")?,
            "assumption" | "limit" => write!(f, "the {kind} \"{}\"", shortened(name, 80))?,
            // Requests group the attributes of a search.
            "option" => write!(f, "option {}", name.trim_start_matches("search."))?,
            _ => write!(f, "{kind} {name}")?,
        }
        self.file.iter().try_for_each(|file| write!(f, " in {file}"))?;
        let shown = |value: &String| shortened(value, 80);
        let is_readable = matches!(kind.as_str(), "option" | "constant");
        match (self.before.as_ref().map(shown), self.after.as_ref().map(shown)) {
            (Some(before), Some(after)) if is_readable => write!(f, " changed from {before} to {after}"),
            (None, Some(after)) if is_readable => write!(f, " was set to {after}"),
            (Some(before), None) if is_readable => write!(f, " is no longer {before}"),
            (None, _) => write!(f, " was added"),
            (_, None) => write!(f, " was removed"),
            _ if self.has_same_parts && kind == "file" => write!(f, " changed, in its layout or outside its symbols"),
            _ => write!(f, " changed"),
        }
    }
}

/// A few changes as one phrase.
pub fn listed(changes: &[Change]) -> String {
    const SHOWN: usize = 5;
    let mut phrases: Vec<_> = changes.iter().take(SHOWN).map(Change::to_string).collect();
    phrases.extend((changes.len() > SHOWN).then(|| format!("and {} more", changes.len() - SHOWN)));
    phrases.join("; ")
}
