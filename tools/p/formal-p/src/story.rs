//! The events that lead to a bug: in order, machine by machine, and as a page with a lane for each machine.

use crate::bridge::{Record, Snapshot};
use crate::bug::Bug;
use diagnostics::text::{counted, shortened};
use harness::Execution;
use model_values::trace::{Lanes, Step};
use model_values::value::Value;
use p_model::{Datum, Model};
use std::collections::{BTreeMap, VecDeque};
use std::fmt::Write;

const MAX_CHARS: usize = 300;
const EVENTS_OF_A_MACHINE: usize = 12;
const MAX_MACHINES: usize = 40;

/// A machine's `state`, which is a keyword and so no field's name, and then its fields.
type Variables = Vec<(String, Datum)>;

struct Event {
    machine: String,
    text: String,
    location: Option<String>,
    changed: Vec<(String, Variables)>,
}

pub struct Story<'a> {
    model: &'a Model,
    /// How many events to keep.
    room: usize,
    /// How many came before those.
    pub omitted: u64,
    start: BTreeMap<String, Variables>,
    events: VecDeque<Event>,
    end: BTreeMap<String, Variables>,
}

/// `eGrant (id = 1)`.
pub fn event_text(model: &Model, event: &str, payload: Datum) -> String {
    match model.payload_of(event).map_or(payload.clone(), |declared| payload.named(declared)) {
        Datum::Null => event.to_owned(),
        payload => format!("{event} {}", shortened(&payload.to_string(), MAX_CHARS)),
    }
}

impl<'a> Story<'a> {
    pub fn new(model: &'a Model, room: usize) -> Self {
        Self { model, room, omitted: 0, start: BTreeMap::new(), events: VecDeque::new(), end: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    /// Takes in a record of a replay.
    pub fn hear(&mut self, record: &Record) {
        match record {
            Record::Omitted { events } => self.omitted += events,
            Record::Snapshot(snapshot) => self.see(snapshot),
            Record::Step { machine, verb, event, payload, rest } => {
                let event =
                    event.as_ref().map(|event| event_text(self.model, event, payload.clone())).unwrap_or_default();
                let words = [verb, &event, &shortened(rest, MAX_CHARS)].map(|word| word.replace('\n', " "));
                let state = if verb == "enters" { rest.split(' ').next() } else { self.state_of(machine) };
                let location = self
                    .model
                    .machine(machine)
                    .zip(state)
                    .and_then(|(declared, state)| declared.location_of_state(state));
                let text = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
                self.push(machine, text, location.map(|at| at.to_string()));
            }
            _ => {}
        }
    }

    pub fn push(&mut self, machine: &str, text: String, location: Option<String>) {
        self.events.push_back(Event { machine: machine.to_owned(), text, location, changed: Vec::new() });
        if self.events.len() > self.room {
            self.omitted += 1;
            self.start.extend(self.events.pop_front().into_iter().flat_map(|event| event.changed));
        }
    }

    pub fn see(&mut self, snapshot: &Snapshot) {
        let declared = self.model.machine(&snapshot.declared_as).map_or(&[][..], |machine| &machine.fields);
        let state = snapshot.state.as_deref().or(self.state_of(&snapshot.machine)).unwrap_or_default();
        let mut variables = vec![("state".to_owned(), Datum::Name(state.to_owned()))];
        variables.extend(
            declared
                .iter()
                .zip(&snapshot.fields)
                .map(|((name, kind), field)| (name.clone(), field.clone().named(kind))),
        );
        self.end.insert(snapshot.machine.clone(), variables.clone());
        match self.events.back_mut() {
            Some(event) => event.changed.push((snapshot.machine.clone(), variables)),
            None => drop(self.start.insert(snapshot.machine.clone(), variables)),
        }
    }

    pub fn state_of(&self, machine: &str) -> Option<&str> {
        if let (_, Datum::Name(state)) = self.end.get(machine)?.first()? { Some(state) } else { None }
    }

    /// In the order of their first events.
    fn lanes(&self) -> Vec<String> {
        let mut seen = std::collections::BTreeSet::new();
        self.events.iter().filter(|event| seen.insert(&event.machine)).map(|event| event.machine.clone()).collect()
    }

    /// Each machine's last events, and its variables at the end.
    pub fn by_machine(&self) -> String {
        let mut machines = self.lanes();
        machines.extend(self.end.keys().filter(|name| !machines.contains(name)).cloned().collect::<Vec<_>>());
        let mut text = "Machine by machine. The numbers give the order of the events.\n".to_owned();
        for machine in machines.iter().take(MAX_MACHINES) {
            let state =
                self.state_of(machine).map_or_else(String::new, |state| format!(", which ends in state {state}"));
            let _ = writeln!(text, "  {machine}{state}");
            let own: Vec<_> = (1..).zip(&self.events).filter(|(_, event)| event.machine == *machine).collect();
            let hidden = own.len().saturating_sub(EVENTS_OF_A_MACHINE);
            if hidden > 0 {
                text += "         ...\n";
            }
            for (number, event) in &own[hidden..] {
                let _ = writeln!(text, "    {number:3}. {}", event.text);
            }
            for (name, value) in self.end.get(machine).into_iter().flatten().skip(1) {
                let _ = writeln!(text, "         {name} = {}", shortened(&value.to_string(), MAX_CHARS));
            }
        }
        if machines.len() > MAX_MACHINES {
            let _ = writeln!(text, "  ... and {}", counted((machines.len() - MAX_MACHINES) as u64, "more machine"));
        }
        text
    }

    /// The last `count` events, each with what it changed.
    pub fn in_order(&self, count: usize) -> String {
        let first = self.events.len().saturating_sub(count);
        let mut text = String::new();
        if first > 0 || self.omitted > 0 {
            let _ = writeln!(text, "  ... {} ...", counted(self.omitted + first as u64, "earlier event"));
        }
        let mut machines: BTreeMap<_, _> = self.start.iter().collect();
        for (index, event) in self.events.iter().enumerate() {
            let mut lines = format!("  {:3}. {} {}\n", index + 1, event.machine, event.text);
            for (machine, variables) in &event.changed {
                // A machine that only begins has its defaults.
                let before = machines.insert(machine, variables).unwrap_or(variables);
                let is_news = |name: &str| name != "state" || !event.text.starts_with("enters ");
                for ((name, value), _) in
                    variables.iter().zip(before).filter(|(new, old)| new != old && is_news(&new.0))
                {
                    let _ = writeln!(lines, "         {machine}.{name} = {}", shortened(&value.to_string(), MAX_CHARS));
                }
            }
            text += if index >= first { &lines } else { "" };
        }
        text
    }

    /// The bug is a last step of its own.
    pub fn execution(&self, bug: Option<&Bug>) -> Execution {
        let value = |variables: &Variables| Datum::Record(variables.clone()).to_value();
        let initial =
            |name: &String| self.start.get(name).map_or_else(|| Value::Model("not started".to_owned()), value);
        let mut state: BTreeMap<_, _> = self.end.keys().map(|name| (name.clone(), initial(name))).collect();
        let (mut steps, mut lanes) = (Vec::new(), Lanes { names: self.lanes(), ..Lanes::default() });
        for event in &self.events {
            state.extend(event.changed.iter().map(|(machine, variables)| (machine.clone(), value(variables))));
            lanes.of_steps.push(lanes.names.iter().position(|name| *name == event.machine));
            steps.push(Step {
                action: Some(event.text.clone()),
                location: event.location.clone(),
                state: state.clone().into_iter().collect(),
            });
        }
        if let Some(bug) = bug {
            lanes.of_steps.push(lanes.names.iter().position(|name| Some(name) == bug.machine.as_ref()));
            lanes.misfits.push(bug.diagnostic().to_string());
            let location = bug.location.as_ref().map(ToString::to_string);
            steps.push(Step { action: Some(bug.headline.clone()), location, state: state.into_iter().collect() });
        }
        Execution { steps, lanes, behaviour: self.events.len() }
    }
}
