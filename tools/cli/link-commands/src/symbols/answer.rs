//! What `formal symbols` prints.

use crate::context::Enclosure;
use crate::excerpt::Excerpt;
use crate::output::word;
use diagnostics::Location;
use link_table::annotation::Selector;
use serde::Serialize;
use source_index::tree::Usage;
use source_index::usage::Certainty;
use source_index::{DeclarationKind, Sources, Symbol, Syntax};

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

impl Site {
    pub fn new(token: Syntax<'_>, targets: Vec<String>, certainty: Certainty) -> Self {
        let (text, start) = (&token.file.text, token.bytes().start);
        let line = text[text[..start].rfind('\n').map_or(0, |at| at + 1)..].lines().next().unwrap_or_default();
        Self {
            location: token.location(),
            usage: token.node().usage.max(Usage::Read),
            name: token.text().to_owned(),
            by_name: certainty == Certainty::ByName && !targets.is_empty(),
            targets,
            member: token.member().map(Symbol::id),
            line: diagnostics::text::shortened(line.trim(), 120),
        }
    }

    pub fn to_referents<'a>(sources: &Sources<'a>, token: Syntax<'a>) -> Self {
        let declared = sources.referents(token);
        match (token.target(), &declared[..]) {
            (Some(id), _) => Self::new(token, vec![id.to_owned()], Certainty::Certain),
            (None, [only]) => {
                Self::new(token, vec![only.id()], sources.refers_to(token, *only).unwrap_or(Certainty::ByName))
            }
            _ => Self::new(token, declared.into_iter().map(Symbol::id).collect(), Certainty::ByName),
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
        if text.is_empty() { "There are none.\n".to_owned() } else { text }
    }
}
