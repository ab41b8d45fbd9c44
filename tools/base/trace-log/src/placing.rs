//! Reads what an event says of its place in the order.

use crate::json;
use crate::layout::{Field, Layout};
use crate::number;
use crate::order::{NONE, Order};
use crate::unpacked::{Part, Unpacked};
use model_values::value::Value;

/// Whether it is a call whose `end` is `null`.
pub fn never_returned(event: &Value, layout: &Layout, order: Order) -> bool {
    order == Order::Interval && json::find(event, layout.path(Field::End)).is_some_and(json::is_null)
}

/// For the event that was begun last.
pub fn record(event: &Value, layout: &Layout, trace: &mut Unpacked) -> Result<(), String> {
    let mut time = |field| {
        let missing = || format!("this event has no `{}`, which this `order` needs", layout.path(field));
        let value = layout.get(event, field).ok_or_else(missing)?;
        trace.clock.read(value).map_err(|cause| format!("`{}` {cause}", layout.path(field)))
    };
    let (start, end) = match trace.order {
        Order::File => return Ok(()),
        Order::Timestamp => time(Field::Timestamp).map(|at| (at, at))?,
        Order::Interval if never_returned(event, layout, Order::Interval) => (time(Field::Start)?, i128::MAX),
        Order::Interval => (time(Field::Start)?, time(Field::End)?),
        Order::Causal => {
            record_names(event, layout, trace.part())?;
            return record_clock(layout.get(event, Field::Clock), layout, trace);
        }
    };
    trace.part().precedence.times.push((start, end));
    if start > end { Err("this event ends before it starts".to_owned()) } else { Ok(()) }
}

fn record_names(event: &Value, layout: &Layout, trace: &mut Part) -> Result<(), String> {
    let (number, precedence) = (trace.origins.len() as u32 - 1, &mut trace.precedence);
    if let Some(id) = layout.get(event, Field::Id).map(json::label)
        && let Some(first) = precedence.ids.insert(id.clone(), number)
    {
        return Err(format!(
            "the event on line {} has the id `{id}` too",
            trace.origins[first as usize].spot.place.line
        ));
    }
    if let Some(named) = layout.get(event, Field::Predecessors) {
        let ids = json::items(named).unwrap_or(std::slice::from_ref(named));
        precedence.named_predecessors.extend(ids.iter().map(|id| (json::label(id), number)));
    }
    Ok(())
}

fn record_clock(clock: Option<&Value>, layout: &Layout, trace: &mut Unpacked) -> Result<(), String> {
    let (path, earlier) = (layout.path(Field::Clock), trace.part().origins.len() - 1);
    if earlier > 0 && clock.is_some() == trace.part().precedence.clocks.is_empty() {
        return Err(format!("either every event has a `{path}` or none, and this one differs from the first"));
    }
    let Some(clock) = clock else { return Ok(()) };
    if trace.part().origins[earlier].actor == NONE {
        return Err(format!("an event with a `{path}` needs an `{}`", layout.path(Field::Actor)));
    }
    let entries: Vec<_> = match clock {
        Value::Record(fields) => fields.iter().map(|(actor, count)| (actor.clone(), count)).collect(),
        Value::Seq(counts) => counts.iter().enumerate().map(|(actor, count)| (actor.to_string(), count)).collect(),
        other => return Err(format!("`{path}` must be an object from actor to count, not {}", json::brief(other))),
    };
    let first = trace.part().precedence.ticks.len();
    for (actor, count) in entries {
        let Some(count) = number::whole(&json::label(count)).and_then(|count| u64::try_from(count).ok()) else {
            return Err(format!("`{path}.{actor}` must be a count, not {}", json::brief(count)));
        };
        let actor = trace.actors.number(actor);
        trace.part().precedence.ticks.push((actor, count));
    }
    let precedence = &mut trace.part().precedence;
    precedence.clocks.push(first..precedence.ticks.len());
    Ok(())
}
