//! The model's end of a binding, in any modelling language.

use diagnostics::text::{counted, did_you_mean};
use diagnostics::{Diagnostic, Location};
use link_table::Endpoint;
use link_table::annotation::Annotation;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use verdicts::caveat::Raised;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelLanguage {
    #[default]
    Tla,
    Dafny,
    P,
    Quint,
}

impl ModelLanguage {
    /// Whether a trace check can follow a model in it.
    pub fn takes_captures(self) -> bool {
        matches!(self, Self::Tla | Self::Quint)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFile {
    /// Of the file that the user edits.
    pub path: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Model {
    pub language: ModelLanguage,
    /// Those whose comments count. TLA+ has one.
    pub files: Vec<ModelFile>,
    /// In the files' order.
    pub endpoints: Vec<Endpoint>,
    pub comments: Vec<LinkComment>,
    pub actions: BTreeMap<String, Action>,
    /// An error among these makes the binding incomplete.
    pub diagnostics: Vec<Diagnostic>,
    pub caveats: Vec<Raised>,
}

/// A well-formed `@link` comment, attached to its endpoint.
#[derive(Debug)]
pub struct LinkComment {
    pub annotation: Annotation,
    pub endpoint: Endpoint,
    /// With its delimiters.
    pub bytes: Range<usize>,
    pub json: Range<usize>,
    pub location: Location,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Action {
    /// The named actions that it chooses among.
    pub choices: Vec<String>,
    /// Whether it also changes the state in a way that has no name.
    pub has_own_steps: bool,
}

/// Where `start` gets to after `text`. Columns count UTF-16 units.
pub fn advance(start: &Location, text: &str) -> Location {
    let width = |line: &str| line.encode_utf16().count() as u32;
    match text.rsplit_once('\n') {
        Some((_, last)) => Location::new(&start.path, start.line + text.matches('\n').count() as u32, 1 + width(last)),
        None => Location::new(&start.path, start.line, start.column + width(text)),
    }
}

impl Model {
    /// What messages call it.
    pub fn name(&self) -> String {
        match &self.files[..] {
            [] => String::new(),
            [only] => only.path.clone(),
            [first, rest @ ..] => format!("{} (with {})", first.path, counted(rest.len() as u64, "other file")),
        }
    }

    /// The text of the file that `location` is in.
    pub fn text_at(&self, location: &Location) -> &str {
        self.files.iter().find(|file| file.path == location.path).map_or("", |file| &file.text)
    }

    /// `name` may leave out the module, class or machine if only one endpoint then fits.
    pub fn endpoint(&self, name: &str) -> Result<&Endpoint, String> {
        let names = || self.endpoints.iter().map(|each| each.name.as_str());
        let end = if names().any(|each| each == name) { None } else { Some(format!(".{name}")) };
        let fits = |each: &&Endpoint| end.as_ref().map_or(each.name == name, |end| each.name.ends_with(end));
        match Vec::from_iter(self.endpoints.iter().filter(fits))[..] {
            [] => {
                let last_parts = names().filter_map(|each| each.rsplit('.').next());
                Err(format!("{} has no endpoint {name}.{}", self.name(), did_you_mean(name, names().chain(last_parts))))
            }
            [only] => Ok(only),
            ref several => {
                let places = several.iter().map(|each| format!("{} at {}", each.name, each.location));
                Err(format!("{name} names several endpoints: {}.", Vec::from_iter(places).join(", ")))
            }
        }
    }

    /// Where a comment first gives an ID.
    pub fn locate(&self, comment: &LinkComment, id: &str) -> Location {
        let text = &self.text_at(&comment.location)[comment.bytes.clone()];
        advance(&comment.location, &text[..text.find(&format!("\"{id}\"")).unwrap_or(0)])
    }

    /// The actions that `next` chooses among, apart from those that `is_covered` and their parts.
    pub fn uncovered_actions(&self, next: &str, is_covered: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), vec![next]);
        while let Some(name) = pending.pop() {
            if is_covered(name) || !seen.insert(name) {
                continue;
            }
            let Some(action) = self.actions.get(name) else {
                found.push(name.to_owned());
                continue;
            };
            // An action that only wraps another goes by its own name.
            let is_wrapper =
                name != next && action.choices.len() == 1 && self.is_plain(&action.choices[0], &is_covered);
            if action.has_own_steps || is_wrapper {
                found.push(name.to_owned());
            }
            if !is_wrapper {
                pending.extend(action.choices.iter().rev().map(String::as_str));
            }
        }
        found
    }

    fn is_plain(&self, name: &str, is_covered: impl Fn(&str) -> bool) -> bool {
        !is_covered(name)
            && self.actions.get(name).is_none_or(|action| action.has_own_steps && action.choices.is_empty())
    }
}
