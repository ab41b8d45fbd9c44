//! Edits the JSON of a comment in place, so that the author's layout stays.
//!
//! A replaced value keeps its number of lines. So the model's code does not move, and its searches stay cached.

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Json(pub String);

/// A key or an element, and the value's bytes.
#[derive(Clone)]
struct Member {
    key: Option<String>,
    /// Where its key or its value starts.
    start: usize,
    value: Range<usize>,
}

/// With escapes where the text would open or close a comment.
pub fn encode(value: &impl Serialize) -> Result<String> {
    let escapes = [("(*", "(\\u002a"), ("*)", "*\\u0029"), ("/*", "/\\u002a"), ("*/", "*\\/")];
    Ok(escapes.iter().fold(serde_json::to_string(value)?, |json, (plain, escaped)| json.replace(plain, escaped)))
}

impl Json {
    fn members(&self, container: &Range<usize>) -> Result<Vec<Member>> {
        let text = &self.0[container.clone()];
        let range = |raw: &RawValue| {
            let start = raw.get().as_ptr().addr() - self.0.as_ptr().addr();
            start..start + raw.get().len()
        };
        let mut found: Vec<_> = match text.starts_with('[') {
            true => serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter().map(|raw| (None, range(raw))).collect(),
            false => serde_json::from_str::<BTreeMap<String, &RawValue>>(text)?
                .into_iter()
                .map(|(key, raw)| (Some(key), range(raw)))
                .collect(),
        };
        found.sort_by_key(|(_, value)| value.start);
        let mut previous_end = container.start + 1;
        let member = |(key, value): (Option<String>, Range<usize>)| {
            let between = &self.0[previous_end..value.start];
            previous_end = value.end;
            Member { key, start: value.start - between.trim_start_matches([',', ' ', '\t', '\n']).len(), value }
        };
        Ok(found.into_iter().map(member).collect())
    }

    pub fn root(&self) -> Range<usize> {
        0..self.0.len()
    }

    fn get(&self, object: &Range<usize>, key: &str) -> Result<Option<Range<usize>>> {
        Ok(self.members(object)?.into_iter().find(|each| each.key.as_deref() == Some(key)).map(|each| each.value))
    }

    /// The first object in the root's `list` whose `key` is `id`.
    pub fn entry(&self, list: &str, key: &str, id: &str) -> Result<Option<Range<usize>>> {
        let Some(list) = self.get(&self.root(), list)? else { return Ok(None) };
        let has_id = |entry: &Range<usize>| {
            serde_json::from_str::<serde_json::Value>(&self.0[entry.clone()]).is_ok_and(|entry| entry[key] == id)
        };
        Ok(self.members(&list)?.into_iter().map(|each| each.value).find(has_id))
    }

    fn append(&mut self, container: &Range<usize>, text: &str) -> Result<()> {
        match self.members(container)?.last() {
            Some(last) => self.0.insert_str(last.value.end, &format!(",{text}")),
            None => self.0.insert_str(container.start + 1, text),
        }
        Ok(())
    }

    /// `value` is JSON.
    pub fn set(&mut self, object: &Range<usize>, key: &str, value: &str) -> Result<()> {
        match self.get(object, key)? {
            Some(old) => {
                let value = self.laid_out_like(&old, value)?;
                self.0.replace_range(old, &value);
                Ok(())
            }
            None => self.append(object, &format!("\"{key}\":{value}")),
        }
    }

    /// An object gets the old one's spacing around each key that both have.
    fn laid_out_like(&self, old: &Range<usize>, value: &str) -> Result<String> {
        if !value.starts_with('{') || !self.0[old.clone()].starts_with('{') {
            return Ok(value.to_owned());
        }
        let (new, old_members) = (Self(value.to_owned()), self.members(old)?);
        let mut members = new.members(&new.root())?;
        let twin = |member: &Member| old_members.iter().position(|each| each.key == member.key);
        members.sort_by_key(|member| twin(member).unwrap_or(usize::MAX));
        let write = |member: &Member| match twin(member).map(|index| &old_members[index]) {
            Some(old) => format!(
                "{}{}",
                &self.0[self.0[..old.start].trim_end().len()..old.value.start],
                &value[member.value.clone()]
            ),
            None => value[member.start..member.value.end].to_owned(),
        };
        let body = members.iter().map(write).collect::<Vec<_>>().join(",");
        let closing = &self.0[self.0[..old.end - 1].trim_end().len()..old.end];
        let lost_lines =
            self.0[old.clone()].matches('\n').count() - body.matches('\n').count() - closing.matches('\n').count();
        Ok(format!("{{{body}{}{closing}", "\n".repeat(lost_lines)))
    }

    /// Adds to one of the root's lists.
    pub fn push(&mut self, list: &str, value: &str) -> Result<()> {
        match self.get(&self.root(), list)? {
            Some(list) => self.append(&list, value),
            None => self.set(&self.root(), list, &format!("[{value}]")),
        }
    }

    fn remove(&mut self, container: &Range<usize>, value: &Range<usize>) -> Result<()> {
        let members = self.members(container)?;
        let index = members.iter().position(|each| each.value == *value).context("the comment changed")?;
        let range = match (index.checked_sub(1), members.get(index + 1)) {
            (_, Some(next)) => members[index].start..next.start,
            (Some(previous), None) => members[previous].value.end..value.end,
            (None, None) => members[index].start..value.end,
        };
        self.0.replace_range(range, "");
        Ok(())
    }

    /// Removes the objects in the root's `list` whose `key` is `id`, and then the list if it is empty.
    pub fn remove_entries(&mut self, list: &str, key: &str, id: &str) -> Result<()> {
        while let (Some(entries), Some(entry)) = (self.get(&self.root(), list)?, self.entry(list, key, id)?) {
            self.remove(&entries, &entry)?;
        }
        match self.get(&self.root(), list)? {
            Some(entries) if self.members(&entries)?.is_empty() => self.remove(&self.root(), &entries),
            _ => Ok(()),
        }
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.members(&self.root())?.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_source(json: &str, source: &str) -> String {
        let mut json = Json(json.to_owned());
        json.set(&json.entry("bind", "id", "b").unwrap().unwrap(), "source", source).unwrap();
        json.0
    }

    #[test]
    fn a_new_selector_keeps_the_layout_and_the_number_of_lines() {
        let old =
            "{\"bind\": [{\"id\":\"é\"}, {\"id\": \"b\", \"source\": { \"tokens\": \"x\",\n  \"symbol\": \"f\" }}]}";
        assert_eq!(with_source(old, r#"{"symbol":"g","tokens":"x"}"#), old.replace("\"f\"", "\"g\""));
        assert_eq!(
            with_source(old, r#"{"file":"a","tokens":"y"}"#),
            old.replace("\"x\",\n  \"symbol\": \"f\"", "\"y\",\"file\":\"a\"\n")
        );
    }

    #[test]
    fn removing_entries_leaves_json_and_no_empty_list() {
        let mut json =
            Json(r#"{"capture":[{"of":"a"}, {"of":"a"}], "bind":[{"id":"a"}, {"id":"b"}, {"id":"c"}]}"#.to_owned());
        for (list, key, id) in [("capture", "of", "a"), ("bind", "id", "c"), ("bind", "id", "a")] {
            json.remove_entries(list, key, id).unwrap();
        }
        assert_eq!(json.0, r#"{"bind":[{"id":"b"}]}"#);
    }

    #[test]
    fn code_cannot_open_or_close_a_comment() {
        let encoded = encode(&"f(*p, (int*)q, (*))").unwrap();
        assert!(!encoded.contains("(*") && !encoded.contains("*)"));
        assert_eq!(serde_json::from_str::<String>(&encoded).unwrap(), "f(*p, (int*)q, (*))");
    }
}
