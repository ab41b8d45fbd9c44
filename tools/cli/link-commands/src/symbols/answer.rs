//! What `formal symbols` prints.

use crate::context::Enclosure;
use crate::excerpt::Excerpt;
use crate::output::word;
use diagnostics::text::counted;
use diagnostics::{Diagnostic, Location};
use link_table::annotation::Selector;
use serde::Serialize;
use source_index::changes::{Changes, Effect};
use source_index::tree::Usage;
use source_index::usage::Certainty;
use source_index::{DeclarationKind, Sources, Symbol, Syntax};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

#[derive(Default, Serialize)]
pub struct Answer {
    /// Nothing was found, or too much. In that case `symbols` has the choices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<Selector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regions: Option<Vec<Enclosure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sites: Option<Vec<Site>>,
    /// Why parts of the sources did not parse. The answer lacks what is in them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unparsed: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct Entry {
    id: String,
    kind: DeclarationKind,
    location: Location,
    last_line: u32,
    /// None if no selector can tell it from a twin.
    selector: Option<Selector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Excerpt>,
}

#[derive(Serialize)]
pub struct Site {
    location: Location,
    usage: Usage,
    name: String,
    targets: Vec<String>,
    /// Only the name says that it is one of `targets`.
    by_name: bool,
    member: Option<String>,
    line: String,
}

impl Entry {
    pub fn new<'a>(sources: &Sources<'a>, symbol: Symbol<'a>) -> Self {
        let id = symbol.declaration.id.clone().unwrap_or_else(|| symbol.qualified_name() + &symbol.parameter_list());
        let (syntax, selector) = (symbol.syntax(), sources.selector_for(symbol, &Selector::default()));
        Self {
            id,
            kind: symbol.kind(),
            location: syntax.location(),
            last_line: syntax.lines().1,
            selector,
            source: None,
        }
    }

    pub fn with_source<'a>(sources: &Sources<'a>, symbol: Symbol<'a>) -> Self {
        Self { source: Some(Excerpt::of(symbol.syntax())), ..Self::new(sources, symbol) }
    }
}

/// Tells which names write a field. Each field is followed once.
pub struct Writes<'s, 'a> {
    sources: &'s Sources<'a>,
    changes: Changes<'s, 'a>,
    by_field: RefCell<HashMap<String, HashSet<Syntax<'a>>>>,
}

impl<'s, 'a> Writes<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>) -> Self {
        Self { sources, changes: Changes::new(sources), by_field: RefCell::default() }
    }

    fn has(&self, token: Syntax<'a>) -> bool {
        let writers = |field| {
            self.changes.of(field).into_iter().filter(|each| each.effect == Effect::Write).map(|each| each.path[0])
        };
        let is_field = |each: &Symbol<'_>| each.kind().is_state() || each.kind() == DeclarationKind::Property;
        let mut fields = self.sources.referents(token).into_iter().filter(is_field);
        fields.any(|field| {
            self.by_field.borrow_mut().entry(field.id()).or_insert_with(|| writers(field).collect()).contains(&token)
        })
    }
}

impl Site {
    pub fn new<'a>(writes: &Writes<'_, 'a>, token: Syntax<'a>, targets: Vec<String>, certainty: Certainty) -> Self {
        let (text, start) = (&token.file.text, token.bytes().start);
        let line = text[text[..start].rfind('\n').map_or(0, |at| at + 1)..].lines().next().unwrap_or_default();
        Self {
            location: token.location(),
            usage: if writes.has(token) { Usage::Write } else { token.node().usage.max(Usage::Read) },
            name: token.text().to_owned(),
            by_name: certainty == Certainty::ByName && !targets.is_empty(),
            targets,
            member: token.member().map(Symbol::id),
            line: diagnostics::text::shortened(line.trim(), 120),
        }
    }

    pub fn to_referents<'a>(writes: &Writes<'_, 'a>, token: Syntax<'a>) -> Self {
        let sources = writes.sources;
        let declared = sources.referents(token);
        match (token.target(), &declared[..]) {
            (Some(id), _) => Self::new(writes, token, vec![id.to_owned()], Certainty::Certain),
            (None, [only]) => {
                Self::new(writes, token, vec![only.id()], sources.refers_to(token, *only).unwrap_or(Certainty::ByName))
            }
            _ => Self::new(writes, token, declared.into_iter().map(Symbol::id).collect(), Certainty::ByName),
        }
    }

    fn render(&self) -> String {
        let target = if self.targets.is_empty() { self.name.clone() } else { self.targets.join(" or ") };
        let member = self.member.as_ref().map_or_else(String::new, |member| format!(" in {member}"));
        let doubt = if self.by_name { " (by name)" } else { "" };
        format!("{}: {} of {target}{doubt}{member}: {}\n", self.location, word(self.usage), self.line)
    }
}

impl Answer {
    pub fn failed(error: String, symbols: Vec<Entry>) -> Box<Self> {
        Box::new(Self { error: Some(error), symbols, ..Self::default() })
    }

    pub fn render(&self) -> String {
        let source =
            |selector: &Selector| format!("  \"source\":{}\n", crate::edit::encode(selector).unwrap_or_default());
        let mut text = String::from_iter(self.error.iter().map(|error| format!("{error}\n")));
        for entry in &self.symbols {
            text += &format!("{}: {} {}\n", entry.location, word(entry.kind), entry.id);
            text.extend(entry.selector.iter().map(source).chain(entry.source.iter().map(Excerpt::render)));
        }
        text.extend(self.statements.iter().map(|selector| format!("The statement there:\n{}", source(selector))));
        text.extend(self.regions.iter().flatten().map(|region| region.render() + "\n"));
        text.extend(self.sites.iter().flatten().map(Site::render));
        if text.is_empty() {
            text += "There are none.\n";
        }
        if let Some(first) = self.unparsed.first() {
            let parts = counted(self.unparsed.len() as u64, "unparsed part");
            text += &format!("This leaves out {parts} of the sources. The first:\n{first}\n");
        }
        text
    }
}
