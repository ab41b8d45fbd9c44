//! What a binding asks to have recorded, statement by statement.

use diagnostics::{Diagnostic, Diagnostics, Location};
use link_table::annotation::{Capture, Classification, Hook, Point, ValueType};
use link_table::{Language, Link, LinkKind, SourceEnd, SourceNode};
use serde::Serialize;

/// One that passed.
pub struct Binding<'a> {
    pub label: &'a str,
    pub id: &'a str,
    pub links: &'a [Link],
}

/// One statement. Several links may share it.
#[derive(Serialize)]
pub struct Site<'a> {
    pub node: &'a SourceNode,
    pub language: Language,
    pub events: Vec<Event<'a>>,
}

#[derive(Serialize)]
pub struct Event<'a> {
    pub binding_id: &'a str,
    pub step: &'a str,
    pub point: Point,
    /// Keys and expressions, the actor first.
    pub identities: Vec<(&'static str, &'a str)>,
    pub arguments: &'a [String],
    /// Names and expressions. An event lists them as its arguments.
    pub parameters: Vec<(&'a str, &'a str)>,
    pub observed: Vec<State<'a>>,
    pub guard: Option<&'a str>,
    pub hook: Option<Hook>,
    /// Whether one lock orders all events of its binding.
    #[serde(skip)]
    pub is_serial: bool,
    /// The link, in the model.
    pub declared: &'a Location,
}

#[derive(Serialize)]
pub struct State<'a> {
    pub id: &'a str,
    pub field: &'a SourceEnd,
    pub guard: Option<&'a str>,
    pub value_type: Option<ValueType>,
    pub fields: &'a [String],
}

impl Event<'_> {
    /// Points at both the statement and the link.
    pub fn refusal(&self, statement: &SourceNode, cause: &str) -> Diagnostic {
        let message = format!("cannot capture `{}` of {}: {cause}", self.point.name(), self.step);
        Diagnostic::error(format!("{message}\nThe link is at {}.", self.declared)).at(statement.location.clone())
    }
}

/// The captured statements.
pub fn sites<'a>(bindings: &[Binding<'a>]) -> Result<Vec<Site<'a>>, Diagnostics> {
    let (mut sites, mut errors) = (Vec::<Site<'_>>::new(), Vec::new());
    for binding in bindings {
        let steps = binding.links.iter().filter_map(|link| Some((link, link.source.as_ref()?)));
        let steps = steps.filter(|(_, source)| source.kind == LinkKind::Step);
        let captured: Vec<_> =
            steps.flat_map(|(link, source)| link.captures.iter().map(move |capture| (link, source, capture))).collect();
        if captured.is_empty() {
            let cause =
                format!("no step has a `capture` entry, so the copies would record nothing for {}", binding.label);
            errors.push(Diagnostic::error(cause));
        }
        // A check refuses a trace in which one variable is observed under two guards.
        let is_always_observed =
            |state: &Link| captured.iter().all(|(.., capture)| capture.observe.contains(&state.id));
        let is_serial = binding.links.iter().any(|state| state.endpoint.arity == 0 && is_always_observed(state));
        for (link, source, capture) in captured {
            let Some(event) = event(binding, link, capture, is_serial) else {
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
    sites.iter_mut().for_each(|site| site.events.sort_by_key(|event| event.point));
    Diagnostics::check(errors).map(|()| sites)
}

fn event<'a>(binding: &Binding<'a>, link: &'a Link, capture: &'a Capture, is_serial: bool) -> Option<Event<'a>> {
    let state = |id: &'a String| {
        let link = binding.links.iter().find(|link| link.id == *id)?;
        let Capture { guard, value_type, fields, .. } = link.captures.first()?;
        Some(State { id, field: link.source.as_ref()?, guard: guard.as_deref(), value_type: *value_type, fields })
    };
    let keys = ["actor", "operation", "connection", "entity"];
    let identities = keys.into_iter().filter_map(|key| Some((key, capture.identity(key)?))).collect();
    Some(Event {
        binding_id: binding.id,
        step: &link.id,
        point: capture.point?,
        identities,
        arguments: &capture.arguments,
        parameters: capture.recorded_parameters().collect(),
        observed: capture.observe.iter().map(state).collect::<Option<_>>()?,
        guard: capture.guard.as_deref(),
        hook: capture.hook,
        is_serial,
        declared: &link.location,
    })
}

fn obstacle(language: Language, capture: &Capture, event: &Event<'_>) -> Option<String> {
    if capture.classification == Some(Classification::Unresolved) {
        return Some("its `classification` is `unresolved`. Decide between `transition` and `stutter`.".into());
    }
    if language == Language::Cpp {
        return Some("C++ cannot be instrumented. Call its recorder by hand, and leave out the capture.".into());
    }
    let foreign = event.observed.iter().find(|state| state.field.language != language)?;
    Some(format!("{} is in another language", foreign.id))
}
