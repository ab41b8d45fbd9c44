//! A mutant as people see it: its name, its place and its text.

use crate::name;
use anyhow::{Context, Result};
use diagnostics::Location;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use tla_model::source_map::{SourceMap, Span, spans};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Drop,
    Weaken,
    Tighten,
    Skip,
}

/// What the bridge says of a mutant. Positions are in TLC's words.
#[derive(Deserialize)]
pub struct Site {
    kind: Kind,
    position: String,
    /// The new text, with `$0` and `$1` for `parts`.
    template: String,
    parts: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mutant {
    pub name: String,
    pub kind: Kind,
    /// In the translation of an algorithm, this is the label's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub original: String,
    pub replacement: String,
}

/// Describes every mutant of a model. No two get the same name.
pub fn describe(sites: &[Site], map: SourceMap<'_>) -> Result<Vec<Mutant>> {
    let place = |site: &Site| {
        let (span, _) = spans(&site.position).next().with_context(|| format!("no position in `{}`", site.position))?;
        Ok((definition_around(&span, map), span))
    };
    let places = sites.iter().map(place).collect::<Result<Vec<_>>>()?;
    let mut occurrences = BTreeMap::new();
    let mut mutants = Vec::new();
    for (site, (definition, span)) in sites.iter().zip(&places) {
        let text = |position: &String| map.excerpt(position).with_context(|| format!("no code at {position}"));
        let (original, parts) = (text(&site.position)?, site.parts.iter().map(text).collect::<Result<Vec<_>>>()?);
        let replacement = filled(&site.template, &parts);
        let change = match site.kind {
            Kind::Drop => format!("drop {original}"),
            Kind::Weaken => format!("weaken {original} to {replacement}"),
            Kind::Tighten => format!("tighten {original} to {replacement}"),
            Kind::Skip => format!("skip {}'", parts.concat()),
        };
        let is_ambiguous = places.iter().any(|(other, at)| other == definition && at.module != span.module);
        let module = if is_ambiguous { format!("{}!", span.module) } else { String::new() };
        let mut name = format!("{module}{definition}: {change}");
        let occurrence = occurrences.entry(name::key(&name)).and_modify(|count| *count += 1).or_insert(1);
        if *occurrence > 1 {
            name += &format!(" (occurrence {occurrence})");
        }
        let location = label_of(definition, span, map).or_else(|| map.location(span));
        mutants.push(Mutant { name, kind: site.kind, location, original, replacement });
    }
    Ok(mutants)
}

fn definition_around(span: &Span, map: SourceMap<'_>) -> String {
    let Some(source) = map.source(&span.module) else { return span.module.clone() };
    if let Some(addition) = source.additions.iter().find(|each| each.contains(span.line)) {
        // As in `next = "..."`.
        return addition.name.trim_start_matches('`').split([' ', '[']).next().unwrap_or_default().to_owned();
    }
    source.definitions.iter().find(|each| each.contains(span.line)).map_or(&span.module, |each| &each.name).clone()
}

/// The user's file has no translation to point into, if the build wrote it.
fn label_of(definition: &str, span: &Span, map: SourceMap<'_>) -> Option<Location> {
    let source = map.source(&span.module)?;
    let label = source.translation.as_ref()?.labels.iter().find(|label| label.text == definition)?;
    Some(label.position.in_file(&source.path))
}

fn filled(template: &str, parts: &[String]) -> String {
    let is_tight = |part: &str| {
        let mut depth = 0;
        part.chars().all(|c| {
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            depth > 0 || c.is_alphanumeric() || "_.!')]}@".contains(c)
        })
    };
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let part = parts.get(usize::from(piece.starts_with('1'))).map_or("", String::as_str);
        text += &if is_tight(part) { part.to_owned() } else { format!("({part})") };
        text += piece.get(1..).unwrap_or_default();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_keeps_its_meaning_and_its_text() {
        let parts = ["Len(q[a + 1])".to_owned(), "n%f[\"$0\"]".to_owned()];
        assert_eq!(filled("$0 <= $1 + 1", &parts), "Len(q[a + 1]) <= (n%f[\"$0\"]) + 1");
    }
}
