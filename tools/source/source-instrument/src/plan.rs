//! What a binding asks to have recorded, statement by statement.

use diagnostics::{Diagnostic, Diagnostics, Location};
use link_table::annotation::{Capture, Classification, Hook, Point, ValueType};
use link_table::{Language, Link, LinkKind, SourceEnd, SourceNode};
use serde::Serialize;

/// One statement. Several links may share it.
#[derive(Serialize)]
pub struct Site<'a> {
    pub node: &'a SourceNode,
    pub language: Language,
    pub events: Vec<Event<'a>>,
}

#[derive(Serialize)]
pub struct Event<'a> {
    pub step: &'a str,
    pub point: Point,
    /// Keys and expressions, the actor first.
    pub identities: Vec<(&'static str, &'a str)>,
    pub arguments: &'a [String],
    pub observed: Vec<State<'a>>,
    pub guard: Option<&'a str>,
    pub hook: Option<Hook>,
    /// The link, in the model.
    pub declared: &'a Location,
}

#[derive(Serialize)]
pub struct State<'a> {
    pub id: &'a str,
    pub field: &'a SourceEnd,
    pub guard: Option<&'a str>,
    pub value_type: Option<ValueType>,
}

impl Event<'_> {
    /// Points at both the statement and the link.
    pub fn refusal(&self, statement: &SourceNode, cause: &str) -> Diagnostic {
        let message = format!("cannot capture `{}` of {}: {cause}", self.point.name(), self.step);
        Diagnostic::error(format!("{message}\nThe link is at {}.", self.declared)).at(statement.location.clone())
    }
}

/// The captured statements of a binding that passed.
pub fn sites(links: &[Link]) -> Result<Vec<Site<'_>>, Diagnostics> {
    let (mut sites, mut errors) = (Vec::<Site<'_>>::new(), Vec::new());
    for link in links {
        let Some(source) = link.source.as_ref().filter(|source| source.kind == LinkKind::Step) else { continue };
        for capture in &link.captures {
            let Some(event) = event(links, link, capture) else {
                errors.push(
                    Diagnostic::error(format!("a capture of {} is not whole", link.id)).at(link.location.clone()),
                );
                continue;
            };
            if let Some(cause) = obstacle(source.language, capture, &event) {
                errors.push(event.refusal(&source.node, &cause));
            }
            match sites.iter_mut().find(|site| *site.node == source.node) {
                Some(site) => site.events.push(event),
                None => sites.push(Site { node: &source.node, language: source.language, events: vec![event] }),
            }
        }
    }
    if sites.is_empty() && errors.is_empty() {
        errors.push(Diagnostic::error("no step has a `capture` entry, so the copies would record nothing"));
    }
    sites.iter_mut().for_each(|site| site.events.sort_by_key(|event| event.point));
    Diagnostics::check(errors).map(|()| sites)
}

fn event<'a>(links: &'a [Link], link: &'a Link, capture: &'a Capture) -> Option<Event<'a>> {
    let state = |id: &'a String| {
        let link = links.iter().find(|link| link.id == *id)?;
        let capture = link.captures.first();
        let guard = capture.and_then(|capture| capture.guard.as_deref());
        Some(State { id, field: link.source.as_ref()?, guard, value_type: capture.and_then(|each| each.value_type) })
    };
    let mut identities = vec![("actor", capture.actor.as_deref()?), ("operation", capture.operation.as_deref()?)];
    identities.extend(capture.connection.as_deref().map(|connection| ("connection", connection)));
    identities.extend(capture.entity.as_deref().map(|entity| ("entity", entity)));
    Some(Event {
        step: &link.id,
        point: capture.point?,
        identities,
        arguments: &capture.arguments,
        observed: capture.observe.iter().map(state).collect::<Option<_>>()?,
        guard: capture.guard.as_deref(),
        hook: capture.hook,
        declared: &link.location,
    })
}

fn obstacle(language: Language, capture: &Capture, event: &Event<'_>) -> Option<String> {
    if capture.classification == Some(Classification::Unresolved) {
        return Some("its `classification` is `unresolved`. Decide between `transition` and `stutter`.".into());
    }
    if !matches!(language, Language::Csharp | Language::Go | Language::Java | Language::Rust) {
        let name = language.name();
        return Some(format!(
            "{name} cannot be instrumented. Have the code write a log, and check that with `traces`."
        ));
    }
    let foreign = event.observed.iter().find(|state| state.field.language != language)?;
    Some(format!("{} is in another language", foreign.id))
}
