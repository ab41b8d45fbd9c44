//! What `links inspect` shows, as data. A section that was not asked for is absent.

use super::filters::{Chosen, Status, model_excerpt};
use super::{Section, Shape, Surroundings};
use crate::context::{Enclosure, enclosures};
use crate::excerpt::Excerpt;
use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use link_resolver::{Binding, Paired};
use link_table::annotation::{Capture, ValueType};
use link_table::{Endpoint, Language, LinkKind, LinkTable, Verdict};
use serde::Serialize;
use source_index::select::Selection;
use source_index::tree::Usage;
use source_index::{Role, Symbol, Syntax, tokens};

#[derive(Serialize)]
pub struct Report {
    pub verdict: Verdict,
    pub summary: String,
    /// All of them, whatever the filters.
    pub diagnostics: Vec<Diagnostic>,
    /// The endpoints that pass the filters.
    pub total: usize,
    pub offset: usize,
    pub next_offset: Option<usize>,
    pub endpoints: Vec<EndpointView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<MemberView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callees: Vec<Callee>,
}

#[derive(Serialize)]
pub struct EndpointView {
    #[serde(flatten)]
    pub endpoint: Endpoint,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_because: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<Excerpt>,
    pub links: Vec<LinkView>,
}

#[derive(Serialize)]
pub struct LinkView {
    pub id: String,
    pub status: Status,
    pub reason: Option<String>,
    pub code: Option<Code>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Vec<Enclosure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub captures: Option<Vec<Capture>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observations: Option<Vec<Observation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calls: Option<Vec<Call>>,
}

#[derive(Serialize)]
pub struct Code {
    pub kind: LinkKind,
    pub symbol: String,
    pub syntax: String,
    pub location: Location,
    /// Its start.
    pub tokens: String,
}

#[derive(Serialize)]
pub struct Observation {
    pub binding: String,
    pub endpoint: Option<String>,
    pub symbol: Option<String>,
    pub guard: Option<String>,
    #[serde(rename = "type")]
    pub value_type: Option<ValueType>,
}

#[derive(Serialize)]
pub struct Call {
    pub name: String,
    pub location: Location,
    /// Without types there may be several.
    pub targets: Vec<String>,
}

#[derive(Serialize)]
pub struct MemberView {
    pub symbol: String,
    pub location: Location,
    pub links: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Excerpt>,
}

#[derive(Serialize)]
pub struct Callee {
    pub symbol: String,
    pub location: Option<Location>,
    /// `shown`, or why it is not.
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Excerpt>,
}

fn called_names(syntax: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    syntax.tokens().filter(|token| token.node().usage == Usage::Call)
}

impl Report {
    pub(super) fn new<'a>(binding: &Binding<'a>, table: &LinkTable, chosen: &[Chosen<'_, 'a>], shape: &Shape) -> Self {
        let rest = &chosen[shape.offset.min(chosen.len())..];
        let page = &rest[..shape.limit.map_or(rest.len(), |limit| rest.len().min(limit as usize))];
        let selected: Vec<_> =
            page.iter().flat_map(|each| &each.links).filter_map(|link| Some((&link.id, link.selection?))).collect();
        let view = |chosen: &Chosen<'_, 'a>| EndpointView {
            endpoint: chosen.endpoint.clone(),
            status: chosen.status,
            hidden_because: binding
                .settings
                .hidden_actions
                .get(&chosen.endpoint.name)
                .filter(|reason| !reason.is_empty())
                .cloned(),
            model: shape.shows(Section::Model).then(|| model_excerpt(binding, chosen.endpoint)),
            links: chosen.links.iter().map(|link| link_view(binding, link, shape)).collect(),
        };
        Self {
            verdict: table.verdict,
            summary: table.summary.clone(),
            diagnostics: [table.errors(), table.remarks.clone()].concat(),
            total: chosen.len(),
            offset: shape.offset,
            next_offset: (page.len() < rest.len()).then_some(shape.offset + page.len()),
            endpoints: page.iter().map(view).collect(),
            members: if shape.group_by.is_some() { members(&selected, shape) } else { Vec::new() },
            callees: if shape.callee_source { callees(binding, &selected, shape) } else { Vec::new() },
        }
    }
}

fn link_view<'a>(binding: &Binding<'a>, link: &Paired<'a>, shape: &Shape) -> LinkView {
    let shown = |section| link.selection.filter(|_| shape.shows(section));
    let call = |token: Syntax<'a>| Call {
        name: token.text().to_owned(),
        location: token.location(),
        targets: token.target().map_or_else(
            || binding.sources.referents(token).into_iter().map(Symbol::id).collect(),
            |id| vec![id.to_owned()],
        ),
    };
    LinkView {
        id: link.id.clone(),
        status: Status::of(link),
        reason: link.reason.clone(),
        code: link.selection.map(|Selection { symbol, syntax, kind }| Code {
            kind,
            symbol: symbol.id(),
            syntax: syntax.kind().to_owned(),
            location: syntax.location(),
            tokens: shortened(&tokens::render(syntax), 100),
        }),
        source: shown(Section::Source).filter(|_| shape.group_by.is_none()).map(|each| surrounded(each, shape.context)),
        context: shown(Section::Context).map(|each| enclosures(each.syntax)),
        captures: shape.shows(Section::Captures).then(|| link.captures.clone()),
        observations: shape.shows(Section::Observations).then(|| observations(binding, link)),
        calls: shown(Section::Calls).map(|each| called_names(each.syntax).map(call).collect()),
    }
}

fn surrounded(Selection { symbol, syntax, .. }: Selection<'_>, surroundings: Surroundings) -> Excerpt {
    let (first, last) = syntax.lines();
    let lines = match surroundings {
        Surroundings::Lines(count) => (first.saturating_sub(count), last + count),
        Surroundings::Block => syntax.ancestors().find(|each| each.role() == Role::Block).unwrap_or(syntax).lines(),
        Surroundings::Member => symbol.syntax().lines(),
    };
    Excerpt { marked: Some((first, last)), ..Excerpt::new(&syntax.file.path, &syntax.file.text, lines) }
}

fn observations(binding: &Binding<'_>, link: &Paired<'_>) -> Vec<Observation> {
    let ids: std::collections::BTreeSet<_> = link.captures.iter().flat_map(|capture| &capture.observe).collect();
    let observation = |id: &String| {
        let state = binding.link(id);
        let capture = state.and_then(|state| state.captures.first());
        Observation {
            binding: id.clone(),
            endpoint: state.and_then(|state| Some(state.endpoint()?.name.clone())),
            symbol: state.and_then(|state| Some(state.selection?.symbol.id())),
            guard: capture.and_then(|capture| capture.guard.clone()),
            value_type: capture.and_then(|capture| capture.value_type),
        }
    };
    ids.into_iter().map(observation).collect()
}

fn members(selected: &[(&String, Selection<'_>)], shape: &Shape) -> Vec<MemberView> {
    let mut members = Vec::<MemberView>::new();
    for (id, Selection { symbol, .. }) in selected {
        let (name, location) = (symbol.id(), symbol.syntax().location());
        match members.iter_mut().find(|member| member.symbol == name && member.location == location) {
            Some(member) => member.links.push((*id).clone()),
            None => {
                let source = shape.shows(Section::Source).then(|| Excerpt::of(symbol.syntax()));
                members.push(MemberView { symbol: name, location, links: vec![(*id).clone()], source });
            }
        }
    }
    members
}

fn callees<'a>(binding: &Binding<'a>, selected: &[(&String, Selection<'a>)], shape: &Shape) -> Vec<Callee> {
    let mut callees = Vec::<Callee>::new();
    for token in selected.iter().flat_map(|(_, selection)| called_names(selection.syntax)) {
        let declared = binding.sources.referents(token);
        let outside = declared.is_empty().then_some(None);
        for symbol in declared.into_iter().map(Some).chain(outside) {
            let name = symbol.map_or(token.target().unwrap_or(token.text()).to_owned(), Symbol::id);
            let location = symbol.map(|symbol| symbol.syntax().location());
            let shown = callees.iter().filter(|each| each.source.is_some()).count();
            let status = match symbol {
                None if token.file.language == Language::Csharp && token.target().is_none() => "no-declaration-id",
                None => "no-selected-source",
                Some(symbol) if symbol.declaration.is_prototype && !has_body(symbol.syntax()) => "declaration-only",
                Some(_) if shown >= shape.callee_limit as usize => "budget-omitted",
                Some(_) => "shown",
            };
            if !callees.iter().any(|each| each.symbol == name && each.location == location) {
                let source = symbol
                    .filter(|_| status == "shown")
                    .map(|each| Excerpt::of(each.syntax()).at_most(shape.callee_max_lines as usize));
                callees.push(Callee { symbol: name, location, status, source });
            }
        }
    }
    callees
}

fn has_body(function: Syntax<'_>) -> bool {
    function.children().any(|child| child.role() == Role::Block || child.kind() == "ArrowExpressionClause")
}
