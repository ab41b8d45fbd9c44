//! Makes the event table, and the ID by which a trace is known to belong to this binding.

use crate::{Binding, Paired};
use event_table::{EventTable, Given, Parameter, State, Step};
use link_table::LinkKind;
use link_table::annotation::Capture;
use system::files::sha256;

/// None if the capture does not give it.
fn parameter(capture: &Capture, name: &str) -> Option<Parameter> {
    let given = match Capture::identity_in(capture.parameters.get(name)?) {
        Some(identity) => Given::Identity(identity.to_owned()),
        None => Given::Argument(capture.recorded_parameters().position(|(other, _)| other == name)?),
    };
    Some(Parameter { name: name.to_owned(), given })
}

fn steps(link: &Paired<'_>) -> impl Iterator<Item = Step> {
    link.captures.iter().filter_map(|capture| {
        let endpoint = link.endpoint()?;
        Some(Step {
            binding: link.id.clone(),
            point: capture.point?,
            classification: capture.classification?,
            action: endpoint.name.clone(),
            arity: endpoint.arity,
            has_actor: capture.actor.is_some(),
            has_operation: capture.operation.is_some(),
            has_entity: capture.entity.is_some(),
            argument_count: capture.arguments.len() + capture.recorded_parameters().count(),
            parameters: endpoint.parameters.iter().filter_map(|name| parameter(capture, name)).collect(),
            observe: capture.observe.clone(),
            location: link.selection?.syntax.location(),
        })
    })
}

fn state(link: &Paired<'_>) -> Option<State> {
    let endpoint = link.endpoint().filter(|_| link.is(LinkKind::State) && !link.captures.is_empty())?;
    Some(State { binding: link.id.clone(), endpoint: endpoint.name.clone(), arity: endpoint.arity })
}

impl Binding<'_> {
    pub(crate) fn events(&self) -> EventTable {
        EventTable {
            label: self.settings.label.clone(),
            alias: self.alias.clone(),
            binding_id: self.binding_id(),
            parts: self.source_parts(),
            errors: Vec::new(),
            steps: self.links.iter().filter(|link| link.is(LinkKind::Step)).flat_map(steps).collect(),
            states: self.links.iter().filter_map(state).collect(),
            hidden_actions: self.settings.hidden_actions.keys().cloned().collect(),
        }
    }

    /// It covers all that decides which events a run records, and what they stand for.
    fn binding_id(&self) -> String {
        let captured = self.links.iter().filter(|link| !link.captures.is_empty()).filter_map(|link| {
            let (selection, endpoint) = (link.selection?, link.endpoint()?);
            let without_prose = |capture: &Capture| Capture { reason: None, units: None, ..capture.clone() };
            let captures: Vec<_> = link.captures.iter().map(without_prose).collect();
            let (file, syntax) = (selection.symbol.file, selection.syntax);
            // Counting statements, and not nodes, keeps optional parentheses out of it.
            let place = file.tree.0[..syntax.index as usize].iter().filter(|node| node.is_statement).count();
            let code = (&file.sha256, selection.symbol.id(), place);
            Some(serde_json::json!([link.id, endpoint.name, endpoint.arity, code, captures]).to_string())
        });
        let mut lines: Vec<_> = self.sources.files.iter().map(|file| file.sha256.clone()).chain(captured).collect();
        lines.sort();
        sha256(lines.join("\n").as_bytes())
    }
}
