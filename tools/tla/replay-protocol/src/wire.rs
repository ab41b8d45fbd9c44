//! The messages of a replay, which the mirror and `tla_replay_check` have in common.

use crate::difference::{Difference, hints};
use crate::step::{ACTION_VARIABLE, Role, Step};
use diagnostics::text::shortened;
use model_values::itf::{self, Scanner};
use model_values::trace::State;
use model_values::value::{Itf, ModelValues, Value};
use serde::Serialize;

pub const SPEC_IS_VALID: &[u8] = b"{\"proto_step\":\"spec_validated\",\"result\":\"valid\"}\n";
pub const STEP_OK: &[u8] = b"{\"proto_step\":\"step_ok\"}\n";
pub const ALL_STEPS_DONE: &[u8] = b"{\"proto_step\":\"all_steps_done\"}\n";

pub fn write_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("every key is a string, and memory takes every write");
}

pub fn write_object<'a>(out: &mut Vec<u8>, members: impl IntoIterator<Item = (&'a str, &'a Value)>) {
    out.push(b'{');
    for (index, (name, value)) in members.into_iter().enumerate() {
        out.extend_from_slice(if index == 0 { b"" } else { b"," });
        write_json(out, name);
        out.push(b':');
        write_json(out, &Itf(value, ModelValues::AsStrings));
    }
    out.push(b'}');
}

pub fn members(state: &State) -> impl Iterator<Item = (&str, &Value)> {
    state.iter().map(|(name, value)| (&**name, value))
}

/// `initial_state` or `next_step`.
pub fn write_step(out: &mut Vec<u8>, step: &Step) {
    if step.index == 0 {
        out.extend_from_slice(b"{\"proto_step\":\"initial_state\",\"action\":");
        write_json(out, &step.action);
        out.extend_from_slice(b",\"state\":");
        let action = Value::Str(step.action.clone());
        let variables = step.with_role(|role| matches!(role, Role::Compared | Role::Ignored));
        write_object(out, [(ACTION_VARIABLE, &action)].into_iter().chain(variables));
    } else {
        out.extend_from_slice(b"{\"proto_step\":\"next_step\",\"action\":");
        write_json(out, &step.action);
        out.extend_from_slice(b",\"parameters\":");
        write_object(out, members(&step.parameters));
    }
    out.extend_from_slice(b"}\n");
}

pub fn write_mismatch(out: &mut Vec<u8>, step: &Step, reported: &State, differences: &[Difference]) {
    out.extend_from_slice(b"{\"proto_step\":\"step_mismatch\",\"expected\":");
    write_object(out, step.compared());
    out.extend_from_slice(b",\"actual\":");
    write_object(out, members(reported));
    out.extend_from_slice(b",\"hints\":");
    write_json(out, &hints(differences));
    out.extend_from_slice(b"}\n");
}

pub enum NoReport {
    Undecodable(String),
    OtherMessage(String),
}

/// Reads `report_state`. A `null` in it is a value that equals no other.
pub fn read_report(line: &[u8]) -> Result<State, NoReport> {
    read_usual_report(line).map_or_else(|| read_any_report(line), Ok)
}

/// A shortcut for the most common layout.
fn read_usual_report(line: &[u8]) -> Option<State> {
    let state = line.strip_prefix(b"{\"proto_step\":\"report_state\",\"state\":")?.strip_suffix(b"}")?;
    let mut json = Scanner::over(state);
    json.state(|json, _| json.skip()).ok().filter(|_| json.end().is_ok())
}

fn read_any_report(line: &[u8]) -> Result<State, NoReport> {
    let (mut json, mut message, mut state) = (Scanner::over(line).accepting_null(), None, None);
    let read = json.skip_byte_order_mark().and_then(|()| {
        json.object(|json, key| match &*key {
            "proto_step" => json.string().map(|name| message = Some(name)),
            "state" => json.state(|json, _| json.skip()).map(|read| state = Some(read)),
            _ => json.skip(),
        })?;
        json.end()
    });
    let undecodable =
        |error: Box<itf::Error>| NoReport::Undecodable(format!("column {}: {}", error.column, error.cause));
    read.map_err(undecodable)?;
    match (message, state) {
        (Some(name), _) if name != "report_state" => Err(NoReport::OtherMessage(shortened(&name, 60))),
        (Some(_), Some(state)) => Ok(state),
        (Some(_), None) => Err(NoReport::Undecodable("report_state has no `state`".to_owned())),
        (None, _) => Err(NoReport::Undecodable("the message has no `proto_step`".to_owned())),
    }
}
