//! Checks each captured event against the binding, and derives its predecessors.

use crate::encoder::Mode;
use crate::header::Spot;
use crate::json;
use crate::options::Options;
use crate::packed::{Kind, Observation, Shape};
use crate::source::Place;
use crate::unpacked::Unpacked;
use diagnostics::text::did_you_mean;
use event_table::{Classification, EventTable, Given, IDENTITIES, Point, Step};
use model_values::value::Value;
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeSet, HashMap};
use std::hash::{Hash, Hasher};

pub struct Events<'a> {
    pub table: &'a EventTable,
    /// The last event of each operation, guard and thread, by a digest: a million operations need no more than that.
    last: HashMap<u128, u32>,
    /// Under which guard each field of each entity is observed.
    guards: HashMap<u128, Option<Value>>,
    connection: Option<Value>,
}

fn digest(key: impl Hash) -> u128 {
    let half = |salt: u8| {
        let mut hasher = DefaultHasher::new();
        (salt, &key).hash(&mut hasher);
        u128::from(hasher.finish())
    };
    half(0) << 64 | half(1)
}

fn is_text(value: Option<&Value>, wanted: &str) -> bool {
    matches!(value, Some(Value::Str(text)) if text == wanted)
}

/// A member of a set, or a key of a map, that looks like another. The program's collection tells the two apart.
fn look_alike(value: &Value) -> Option<Value> {
    fn repeated<'v>(mut keys: impl Iterator<Item = &'v Value>) -> Option<Value> {
        let mut seen = BTreeSet::new();
        keys.find(|key| !seen.insert((*key).clone().canonical())).cloned()
    }
    match value {
        Value::Seq(items) | Value::Tuple(items) => items.iter().find_map(look_alike),
        Value::Record(fields) => fields.iter().find_map(|(_, field)| look_alike(field)),
        Value::Set(items) => repeated(items.iter()).or_else(|| items.iter().find_map(look_alike)),
        Value::Map(pairs) => repeated(pairs.iter().map(|(key, _)| key))
            .or_else(|| pairs.iter().flat_map(|(key, item)| [key, item]).find_map(look_alike)),
        _ => None,
    }
}

impl<'a> Events<'a> {
    pub fn new(options: &'a Options, trace: &mut Unpacked) -> Result<Self, String> {
        let table = options.table.as_ref().filter(|_| !options.is_mapped);
        let table = table.ok_or("this trace names links, so the target needs `binding`, and no `mapping`")?;
        trace.part().precedence.is_explicit = true;
        if !table.hidden_actions.is_empty() {
            trace.identities = vec![BTreeSet::new(); IDENTITIES.len()];
        }
        Ok(Self { table, last: HashMap::new(), guards: HashMap::new(), connection: None })
    }

    fn capture_of(&self, event: &Value) -> Result<&'a Step, String> {
        let (name, point) = (json::at(event, "step"), json::at(event, "point"));
        let found = self.table.steps.iter().find(|step| {
            // With several points on one link, TlaLink adds the point to the name.
            let is_named =
                is_text(name, &step.binding) || is_text(name, &format!("{}.{}", step.binding, step.point.name()));
            is_text(point, step.point.name()) && is_named
        });
        found.ok_or_else(|| {
            let [name, point] = [name, point].map(|value| value.map_or_else(|| "(none)".into(), json::label));
            let others = self.table.steps.iter().map(|step| &*step.binding).filter(|other| *other != name);
            format!("{} captures no step {name} at the point {point}.{}", self.table.label, did_you_mean(&name, others))
        })
    }

    pub fn add(&mut self, event: &Value, place: Place, trace: &mut Unpacked) -> Result<(), String> {
        let field = |name: &str| json::at(event, name);
        let number = trace.part().origins.len() as u32;
        if field("sequence") != Some(&Value::Int(i64::from(number) + 1)) {
            return Err(format!("this event's `sequence` must be {}. Events were lost or moved.", number + 1));
        }
        let connection = field("connection").cloned().unwrap_or(Value::Int(0));
        if *self.connection.get_or_insert_with(|| connection.clone()) != connection {
            return Err("this event has another `connection` than the first. Record one trace for each.".to_owned());
        }
        let step = self.capture_of(event)?;
        let arguments = field("arguments").and_then(json::items).unwrap_or_default();
        let observed = field("observations").and_then(json::fields).unwrap_or_default();
        let kind = match step.classification {
            Classification::Transition => Kind::Action,
            Classification::Stutter => Kind::NoStep,
            Classification::Unresolved => return Err(format!("the capture of {} is still `unresolved`", step.binding)),
        };
        let agreements = [
            (
                "classification",
                field("classification").is_none_or(|given| {
                    is_text(Some(given), if kind == Kind::Action { "transition" } else { "stutter" })
                }),
            ),
            ("actor", field("actor").is_some() == step.has_actor),
            ("operation", field("operation").is_some() == step.has_operation),
            ("thread", field("thread").is_some()),
            ("entity", field("entity").is_some() == step.has_entity),
            ("arguments", arguments.len() == step.argument_count),
            (
                "observations",
                observed.len() == step.observe.len() && observed.iter().all(|(id, _)| step.observe.contains(id)),
            ),
        ];
        if let Some((name, _)) = agreements.iter().find(|(_, agrees)| !agrees) {
            return Err(format!("this event's `{name}` is not as the capture of {} says", step.binding));
        }

        let state_of = |id: &String| {
            self.table.states.iter().find(|state| state.binding == *id).ok_or_else(|| format!("{id} is no state"))
        };
        let states = observed.iter().map(|(id, _)| state_of(id)).collect::<Result<Vec<_>, _>>()?;
        let observation = |state: &&event_table::State| Observation {
            name: state.endpoint.clone(),
            is_before: step.point == Point::Invoke,
            has_argument: state.arity == 1,
        };
        let is_step = kind == Kind::Action;
        let shape = Shape {
            kind,
            action: if is_step { step.action.clone() } else { format!("{} ({})", step.binding, step.point.name()) },
            names: vec![step.binding.clone(), format!("{}.{}", step.binding, step.point.name())],
            argument_count: Some(step.arity).filter(|_| is_step),
            observations: states.iter().map(observation).collect(),
            is_optional: false,
        };
        let (actor, source) = (field("actor").map(json::label), Some(step.location.to_string()));
        trace.begin_event(shape, Spot::in_only_file(place), actor, source)?;
        let mut write = |name: &str, value: Option<&Value>| {
            let value = value.ok_or_else(|| format!("this event has no `{name}`, which the model needs"))?;
            if let Some(twin) = look_alike(value) {
                return Err(format!(
                    "`{name}` has two members or keys that are both recorded as {}, and the model would see one. Record \
                     what tells them apart, as with `fields`.",
                    json::brief(&twin)
                ));
            }
            trace.encoder().write(name, value, Mode::Whole)
        };
        for parameter in &step.parameters {
            let value = match &parameter.given {
                Given::Identity(name) => field(name),
                Given::Argument(index) => arguments.get(*index),
            };
            write(&format!("parameters.{}", parameter.name), value)?;
        }
        if is_step && step.parameters.is_empty() {
            let passed = step.arity.saturating_sub(arguments.len());
            IDENTITIES.iter().take(passed).try_for_each(|name| write(name, field(name)))?;
            arguments.iter().try_for_each(|argument| write("arguments", Some(argument)))?;
        }
        for ((id, value), state) in observed.iter().zip(states) {
            if state.arity == 1 {
                write("entity", field("entity"))?;
            }
            write(id, Some(value))?;
            let entity = field("entity").filter(|_| state.arity == 1);
            if self.guards.entry(digest((id, entity))).or_insert_with(|| field("guard").cloned()).as_ref()
                != field("guard")
            {
                return Err(format!("{id} is observed under another guard than before, so those events have no order"));
            }
        }
        // One that TLC cannot hold is no value of the model's either.
        let is_held = |value: &&Value| !matches!(value, Value::Int(number) if i32::try_from(*number).is_err());
        for (known, name) in trace.identities.iter_mut().zip(IDENTITIES) {
            known.extend(field(name).filter(is_held).filter(|value| !known.contains(*value)).cloned());
        }
        self.link(event, number, trace)
    }

    fn link(&mut self, event: &Value, number: u32, trace: &mut Unpacked) -> Result<(), String> {
        let field = |name: &str| json::at(event, name);
        let earlier = |name: &str| {
            let sequence = |value: &Value| match value {
                Value::Int(sequence) if (1..=i64::from(number)).contains(sequence) => Ok(*sequence as u32 - 1),
                other => Err(format!("`{name}` has {}, which is no earlier event", json::brief(other))),
            };
            let listed = field(name).map(|list| json::items(list).unwrap_or(std::slice::from_ref(list)));
            listed.map(|list| list.iter().map(sequence).collect::<Result<BTreeSet<_>, _>>()).transpose()
        };
        let mut predecessors = earlier("causes")?.unwrap_or_default();
        let chains = [
            // Events that name no one have nothing in common.
            field("actor").or(field("operation")).map(|_| digest((0, IDENTITIES.map(field)))),
            field("guard").map(|guard| digest((1, guard))),
            Some(digest((2, field("thread")))),
        ];
        predecessors.extend(chains.into_iter().flatten().filter_map(|chain| self.last.insert(chain, number)));
        if earlier("predecessors")?.is_some_and(|listed| listed != predecessors) {
            let derived: Vec<_> = predecessors.iter().map(|event| event + 1).collect();
            return Err(format!(
                "`predecessors` must be {derived:?}, by this event's operation, guard, thread and causes"
            ));
        }
        trace.part().precedence.edges.extend(predecessors.into_iter().map(|earlier| (earlier, number)));
        Ok(())
    }
}
