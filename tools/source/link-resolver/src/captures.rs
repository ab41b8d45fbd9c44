//! Checks `capture` entries against both ends of their links. Instrumentation checks their expressions.

use crate::{Binding, Paired};
use event_table::IDENTITIES;
use link_table::annotation::{Capture, Classification, ValueType};
use link_table::{Endpoint, EndpointKind, Language, LinkKind, ProblemKind};
use source_index::select::Selection;
use std::collections::BTreeSet;

const MAX_ARGUMENTS: usize = 8;

fn require(holds: bool, cause: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause.into()) }
}

/// Fails with the first of `keys` that is given.
fn forbid(keys: &[(&str, bool)], what: &str) -> Result<(), String> {
    keys.iter().try_for_each(|(key, is_given)| require(!is_given, format!("the capture of {what} takes no `{key}`.")))
}

impl Binding<'_> {
    pub(crate) fn check_captures(&mut self) {
        let causes = |link: &'_ Paired<'_>| {
            let (Some(selection), Some(endpoint)) = (link.selection, link.endpoint()) else { return Vec::new() };
            let check = |(index, capture): (usize, &Capture)| {
                let cause = "a `capture` is for the trace checks of a TLA+ model, and Dafny and P take none.";
                require(self.model.language.takes_captures(), cause)?;
                let is_repeated = link.captures[..index].iter().any(|earlier| earlier.point == capture.point);
                require(!is_repeated, "a state has one capture, and a step has one for each `point`.")?;
                match selection.kind {
                    LinkKind::State => check_state(capture, endpoint, selection),
                    LinkKind::Step if selection.syntax.node().is_statement => self.check_step(capture, endpoint),
                    _ => Err(format!(
                        "only a field or a statement takes a capture, and this selects a {}.",
                        selection.syntax.kind()
                    )),
                }
            };
            let causes = link.captures.iter().enumerate().filter_map(|each| check(each).err());
            causes.map(|cause| link.problem(ProblemKind::Capture, cause)).collect()
        };
        let problems: Vec<_> = self.links.iter().flat_map(causes).collect();
        self.problems.extend(problems);
    }

    fn check_step(&self, capture: &Capture, endpoint: &Endpoint) -> Result<(), String> {
        let of_states = [
            ("type", capture.value_type.is_some()),
            ("units", capture.units.is_some()),
            ("fields", !capture.fields.is_empty()),
        ];
        forbid(&of_states, "a step")?;
        let required = [("point", capture.point.is_some()), ("classification", capture.classification.is_some())];
        required
            .iter()
            .try_for_each(|(key, is_given)| require(*is_given, format!("the capture of a step needs `{key}`.")))?;
        let named = [&capture.actor, &capture.operation, &capture.connection, &capture.entity, &capture.guard];
        let mut expressions = named.into_iter().flatten().chain(&capture.arguments).chain(capture.parameters.values());
        require(expressions.all(|each| !each.trim().is_empty()), "an expression in its capture is blank.")?;
        match capture.classification {
            Some(Classification::Transition) => check_transition(capture, endpoint)?,
            _ => require(
                capture.arguments.is_empty() && capture.parameters.is_empty(),
                "only a transition takes `arguments` or `parameters`.",
            )?,
        }
        require(BTreeSet::from_iter(&capture.observe).len() == capture.observe.len(), "`observe` repeats an ID.")?;
        capture.observe.iter().try_for_each(|id| self.check_observed(id, capture))
    }

    fn check_observed(&self, id: &str, capture: &Capture) -> Result<(), String> {
        let Some(state) = self.link(id) else {
            return require(self.has_bad_input(), format!("`observe` has {id}, which is not a link of this binding."));
        };
        require(
            state.is(LinkKind::State) || state.selection.is_none(),
            format!("`observe` has {id}, which is not bound to a field."),
        )?;
        require(!state.captures.is_empty(), format!("`observe` has {id}, which has no capture of its own."))?;
        let needs_entity = state.endpoint().is_some_and(|endpoint| endpoint.arity == 1);
        require(
            !needs_entity || capture.entity.is_some(),
            format!("observing {id} needs `entity`, which its operator is given."),
        )
    }
}

fn check_transition(capture: &Capture, endpoint: &Endpoint) -> Result<(), String> {
    let is_action = matches!(endpoint.kind, EndpointKind::Action | EndpointKind::Label);
    require(is_action, format!("a transition must be bound to an action, and {} is not one.", endpoint.name))?;
    if capture.parameters.is_empty() { check_arity(capture, endpoint) } else { check_parameters(capture, endpoint) }
}

fn check_parameters(capture: &Capture, endpoint: &Endpoint) -> Result<(), String> {
    require(capture.arguments.is_empty(), "a capture has `parameters` or `arguments`, and not both.")?;
    let (action, names) = (&endpoint.name, &endpoint.parameters);
    for (name, expression) in &capture.parameters {
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        require(names.contains(name), format!("{action} has no parameter `{name}`. It has {known}."))?;
        if let Some(identity) = Capture::identity_in(expression) {
            let cause = format!("`{name}` is given `${identity}`, so the capture needs `{identity}`.");
            require(capture.identity(identity).is_some(), cause)?;
        }
    }
    names.iter().try_for_each(|name| {
        require(capture.parameters.contains_key(name), format!("`parameters` lacks `{name}`, which {action} takes."))
    })
}

/// An action gets the first few of actor, operation and entity, and then the arguments.
fn check_arity(capture: &Capture, endpoint: &Endpoint) -> Result<(), String> {
    let (name, arity, given) = (&endpoint.name, endpoint.arity, capture.arguments.len());
    require(given <= MAX_ARGUMENTS, format!("a capture has at most {MAX_ARGUMENTS} `arguments`."))?;
    let advice = "To say which argument is which, use `parameters`.";
    let Some(passed) = arity.checked_sub(given).and_then(|count| IDENTITIES.get(..count)) else {
        return Err(format!(
            "{name} has arity {arity}, and `arguments` has {given}. An action is given up to three of actor, \
             operation and entity, and then the arguments. {advice}"
        ));
    };
    passed.iter().try_for_each(|identity| {
        let cause = format!("{name} is given the {identity}, so the capture needs `{identity}`. {advice}");
        require(capture.identity(identity).is_some(), cause)
    })
}

fn check_state(capture: &Capture, endpoint: &Endpoint, selection: Selection<'_>) -> Result<(), String> {
    let of_steps = [
        ("point", capture.point.is_some()),
        ("classification", capture.classification.is_some()),
        ("actor", capture.actor.is_some()),
        ("operation", capture.operation.is_some()),
        ("connection", capture.connection.is_some()),
        ("entity", capture.entity.is_some()),
        ("arguments", !capture.arguments.is_empty()),
        ("parameters", !capture.parameters.is_empty()),
        ("observe", !capture.observe.is_empty()),
        ("hook", capture.hook.is_some()),
    ];
    forbid(&of_steps, "a field")?;
    let is_observable = matches!(endpoint.kind, EndpointKind::Variable | EndpointKind::Operator) && endpoint.arity <= 1;
    let cause = "is not a variable, or an operator on one state with at most one parameter, so it cannot be observed.";
    require(is_observable, format!("{} {cause}", endpoint.name))?;
    let is_name = |name: &String| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_$".contains(it));
    require(capture.fields.iter().all(is_name), "each of `fields` must be a plain name.")?;
    require(capture.fields.is_empty() || capture.value_type.is_none(), "a value with a `type` has no `fields`.")?;
    if selection.symbol.file.language != Language::Csharp {
        return Ok(());
    }
    require(capture.guard.is_some(), "in C#, the capture of a field needs `guard`.")?;
    let given = match capture.value_type {
        Some(ValueType::Int) => "int",
        Some(ValueType::Bool) => "bool",
        Some(ValueType::String) => "string",
        None => return Ok(()),
    };
    let actual = selection.symbol.declaration.value_type.as_deref().unwrap_or_default();
    require(given == actual, format!("`type` is {given}, but the field's type is {actual}."))
}
