//! Counterexamples as people see them: with the action that took each step.

use anyhow::Result;
use apalache::behaviour::Behaviour;
use apalache::checker::{Answer, Checker};
use apalache::finding::Finding;
use apalache::query::Query;
use diagnostics::Diagnostic;
use model_values::trace::{Lasso, Step, Trace};
use serde_json::json;
use std::time::{Duration, Instant};
use tla_model::model::Model;
use tla_model::source_map::SourceMap;

const UNNAMED: &str = "a step";
/// Naming may take twice as long as the search did, and this.
const GRACE: Duration = Duration::from_secs(30);

/// The verdict comes from the first search. Only the states to show come from a second, which names steps.
pub fn search(checker: &mut Checker<'_>, mut query: Query) -> Result<Answer> {
    let started = Instant::now();
    let mut answer = checker.verify(&mut query)?;
    let steps = answer.finding.behaviours().first().map_or(0, Behaviour::steps);
    if steps == 0 || matches!(answer.finding, Finding::Holds(_)) {
        return Ok(answer);
    }
    let violated = answer.transcript.violated_invariant(&checker.symbolic.action_invariants);
    query.invariants.retain(|name| Some(&**name) == violated);
    query.properties.retain(|name| Some(&**name) == violated);
    // The copy that names its steps may number its transitions otherwise.
    query.group = None;
    let is_temporal = !query.properties.is_empty();
    // The name of the last step is part of a state, so a loop may close one step later.
    query.length += u32::from(is_temporal);
    checker.deadline = checker.deadline.min(Instant::now() + 2 * started.elapsed() + GRACE);
    match (&mut answer.finding, checker.with_named_steps(&query, &[]).and_then(|named| checker.search(&named))) {
        (Finding::Violated(plain), Ok(Answer { finding: Finding::Violated(named), .. })) => *plain = named,
        (Finding::TooShort(plain), Ok(Answer { finding: Finding::TooShort(named @ Some(_)), .. })) => *plain = named,
        _ => {}
    }
    Ok(answer)
}

pub fn shown(behaviour: Behaviour, model: &Model, finding: &mut verdicts::finding::Finding) -> Trace<'static> {
    let Behaviour { states, calls, constants, loop_start, .. } = behaviour;
    if !constants.is_empty() {
        let values: Vec<_> = constants.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        finding.diagnostics.push(Diagnostic::note(format!("In these states, {}.", values.join(", "))));
        let chosen = constants.iter().map(|(name, value)| (name.clone(), json!(value.to_string())));
        finding.sections.insert("chosen_constants", chosen.collect::<serde_json::Map<_, _>>().into());
    }
    let (len, map) = (states.len(), SourceMap { sources: &model.sources, ignores_layout: model.ignores_layout });
    let action = |index| calls.get(&index).map_or(UNNAMED.to_owned(), |call| map.call(&call.to_string()));
    let lasso = loop_start.map(|start| Lasso { start, action: (start + 1 < len).then(|| action(len)) });
    let step = |(index, state)| {
        let definition = calls.get(&index).and_then(|call| map.location(&map.definition(&call.action)?));
        Ok(Step { action: (index > 0).then(|| action(index)), location: definition.map(|at| at.to_string()), state })
    };
    Trace { len, steps: Box::new(states.into_iter().enumerate().map(step).collect::<Vec<_>>().into_iter()), lasso }
}
