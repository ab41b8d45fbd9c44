//! The two registrations that take a symbolic execution one step at a time.

use crate::registration::Exploration;
use crate::replay::{change_keys, exchange, key_as_text};
use crate::{Client, runtime, spec};
use anyhow::{Context, Result, anyhow, bail};
use apalache::explorer::{Explorer, Loaded, Spec};
use apalache::server::{Kind, Server};
use diagnostics::text::shortened;
use model_values::itf::Scanner;
use model_values::trace::State;
use model_values::value::{Itf, ModelValues, Value};
use replay_protocol::step::{ACTION_VARIABLE, Role, Step, USUAL_PARAMETER_VARIABLE, Variable};
use replay_protocol::wire;
use serde_json::{Value as Json, json};
use std::time::Duration;
use tla_syntax::types::{self, Aliases};

/// After this the solver's answer is `UNKNOWN`.
const SOLVER_SECONDS: u64 = 300;
/// After this the server counts as hung.
const PATIENCE: Duration = Duration::from_secs(2 * SOLVER_SECONDS);

struct Session {
    explorer: Explorer,
    loaded: Loaded,
}

/// Returns the exit code.
pub fn serve(client: &mut Client, asked: &Exploration) -> Result<u8> {
    let jvm = runtime::apalache()?.context("exploring needs Apalache, and this mirror was built without it")?;
    let sources = spec::for_apalache(Some(&asked.sources), "".as_ref())?;
    let sources: Vec<_> = sources.into_iter().map(|source| source.code).collect();
    let mut explorer = Explorer::new(Box::new(Server::new(jvm, Kind::Explorer)), PATIENCE);
    let Exploration { invariants, exports, .. } = asked;
    let loaded = explorer.load(&Spec { sources: &sources, init: "Init", next: "Next", invariants, exports })?;
    let mut session = Session { explorer, loaded };
    let outcome = match asked.max_steps {
        Some(steps) => session.lead(client, steps),
        None => session.follow(client),
    };
    Ok(outcome.map_or_else(
        |error| {
            client.complain("protocol_error", &format!("{error:#}"));
            1
        },
        |()| 0,
    ))
}

fn state_in(json: &[u8]) -> Result<State> {
    Scanner::over(json).state(|json, _| json.skip()).map_err(|error| anyhow!("in the state: {}", error.cause))
}

fn as_json(state: &State) -> Json {
    Json::Object(state.iter().map(|(name, value)| (name.clone(), json!(Itf(value, ModelValues::AsStrings)))).collect())
}

impl Session {
    /// Calls a method that runs the solver.
    fn solve(&mut self, method: &str, mut parameters: Json, member: &str) -> Result<Json> {
        parameters["timeoutSec"] = json!(SOLVER_SECONDS);
        Ok(self.explorer.ask(method, parameters, member)?)
    }

    fn assume_transition(&mut self, number: Json) -> Result<Json> {
        self.solve("assumeTransition", json!({"transitionId": number, "checkEnabled": true}), "status")
    }

    fn assume_state(&mut self, state: &State) -> Result<Json> {
        self.solve("assumeState", json!({"equalities": as_json(state), "checkEnabled": true}), "status")
    }

    fn check_invariant(&mut self, number: Json, kind: &str) -> Result<Json> {
        self.solve("checkInvariant", json!({"invariantId": number, "kind": kind}), "invariantStatus")
    }

    fn state(&mut self) -> Result<State> {
        state_in(self.solve("query", json!({"kinds": ["STATE"]}), "state")?.to_string().as_bytes())
    }

    /// Takes the first enabled transition, if there is one.
    fn advance(&mut self, transitions: usize) -> Result<bool> {
        for number in 0..transitions {
            match self.assume_transition(json!(number))?.as_str() {
                Some("ENABLED") => return Ok(true),
                Some("DISABLED") => {}
                _ => bail!("the solver cannot tell whether transition {number} is enabled"),
            }
        }
        Ok(false)
    }

    fn violates(&mut self, count: usize, kind: &str) -> Result<bool> {
        for number in 0..count {
            match self.check_invariant(json!(number), kind)?.as_str() {
                Some("VIOLATED") => return Ok(true),
                Some("SATISFIED") => {}
                _ => bail!("the solver cannot tell whether invariant {number} holds"),
            }
        }
        Ok(false)
    }

    /// `register_explore`: walks the client through one execution.
    fn lead(&mut self, client: &mut Client, max_steps: u64) -> Result<()> {
        let Loaded { init_transitions, next_transitions, state_invariants, action_invariants } = self.loaded;
        client.outbox.extend_from_slice(wire::SPEC_IS_VALID);
        for index in 0..=max_steps {
            if !self.advance(if index == 0 { init_transitions } else { next_transitions })? {
                anyhow::ensure!(index > 0, "no state satisfies Init");
                break;
            }
            let breaks_an_action_invariant = index > 0 && self.violates(action_invariants, "ACTION")?;
            self.explorer.call("nextStep", json!({}))?;
            let state = self.state()?;
            // Otherwise the solver could choose another past for the next state.
            anyhow::ensure!(self.assume_state(&state)? == "ENABLED", "the solver did not accept its own state");
            if !exchange(client, step(index, state)).map_err(anyhow::Error::msg)? {
                return Ok(());
            } else if breaks_an_action_invariant || self.violates(state_invariants, "STATE")? {
                client.say(&json!({"proto_step": "step_mismatch", "expected": {}, "actual": {}, "hints": []}));
                return Ok(());
            }
        }
        client.outbox.extend_from_slice(wire::ALL_STEPS_DONE);
        Ok(())
    }

    /// `register_explore_session`: does what the client says.
    fn follow(&mut self, client: &mut Client) -> Result<()> {
        let Loaded { init_transitions, next_transitions, state_invariants, .. } = self.loaded;
        client.say(&json!({
            "proto_step": "explorer_ready",
            "initTransitions": init_transitions,
            "nextTransitions": next_transitions,
            "stateInvariants": state_invariants,
        }));
        loop {
            let line = client.receive().map_err(anyhow::Error::msg)?;
            let message = super::registration::Message::read(&line).map_err(anyhow::Error::msg)?;
            let number = |field| message.required::<u32>(field).map(Json::from).map_err(anyhow::Error::msg);
            let (reply, field, outcome) =
                match &*message.required::<String>("proto_step").map_err(anyhow::Error::msg)? {
                    "explore_assume_transition" => (
                        "explore_transition_status",
                        "status",
                        number("transitionId").and_then(|id| self.assume_transition(id)),
                    ),
                    "explore_assume_state" => {
                        ("explore_assume_status", "status", self.assume_reported(message.text("state")))
                    }
                    "explore_next_step" => (
                        "explore_step_done",
                        "stepNo",
                        self.explorer.ask("nextStep", json!({}), "newStepNo").map_err(Into::into),
                    ),
                    "explore_query_state" => ("explore_state", "state", self.state().map(|state| for_client(&state))),
                    "explore_check_invariant" => (
                        "explore_invariant_status",
                        "status",
                        number("invariantId").and_then(|id| self.check_invariant(id, "STATE")),
                    ),
                    "explore_rollback" => {
                        let roll_back =
                            |id| Ok(self.explorer.ask("rollback", json!({"snapshotId": id}), "snapshotId")?);
                        ("explore_rollback_done", "snapshotId", number("snapshotId").and_then(roll_back))
                    }
                    "explore_done" => {
                        client.say(&json!({"proto_step": "explore_session_done"}));
                        return Ok(());
                    }
                    other => bail!("Expected an explore command, got: {}", shortened(other, 60)),
                };
            match outcome {
                Ok(value) => client.say(&json!({"proto_step": reply, field: value})),
                Err(error) => client.complain("protocol_error", &format!("{error:#}")),
            }
        }
    }

    /// A client may write a value in any of its forms, and Apalache reads only that of its type.
    fn assume_reported(&mut self, json: Option<&[u8]>) -> Result<Json> {
        let mut state = state_in(json.context("the message has no `state`")?)?;
        let trace = self.solve("query", json!({"kinds": ["TRACE"]}), "trace")?;
        for (name, value) in &mut state {
            let written =
                trace["#meta"]["varTypes"][&**name].as_str().with_context(|| format!("{name} is no variable"))?;
            types::parse(written, &Aliases::new()).iter().for_each(|of| of.give_form_to(value));
        }
        self.assume_state(&state)
    }
}

fn for_client(state: &State) -> Json {
    let mut state = state.clone();
    state.iter_mut().for_each(|(_, value)| change_keys(value, key_as_text));
    as_json(&state)
}

/// The client is told the whole state that it is to reach.
fn step(index: u64, state: State) -> Step {
    let action = state.iter().find_map(|(name, value)| match value {
        Value::Str(action) if name == ACTION_VARIABLE => Some(action.clone()),
        _ => None,
    });
    let variable = |(name, _): &(String, Value)| {
        let is_bookkeeping = [ACTION_VARIABLE, USUAL_PARAMETER_VARIABLE].contains(&&**name);
        Variable {
            written: name.clone(),
            name: name.clone(),
            role: if is_bookkeeping { Role::Hidden } else { Role::Compared },
        }
    };
    Step {
        index,
        action: action.unwrap_or_else(|| "explore".to_owned()),
        variables: state.iter().map(variable).collect(),
        values: state.iter().map(|(_, value)| value.clone()).collect(),
        parameters: state,
        transition: None,
    }
}
