//! Reads what an event says of its place in the order.

use crate::log::{Field, Layout};
use crate::order::Order;
use crate::trace::NONE;
use crate::{Unpacked, json};
use model_values::value::Value;

/// Times are kept in units this much smaller than the log's own.
const TIME_SCALE: i128 = 1_000_000_000;

/// For the event that was begun last.
pub fn record(event: &Value, layout: &Layout, trace: &mut Unpacked) -> Result<(), String> {
    let time = |field| {
        let missing = || format!("this event has no `{}`, which this `order` needs", layout.path(field));
        let value = layout.get(event, field).ok_or_else(missing)?;
        instant(value).map_err(|cause| format!("`{}` {cause}", layout.path(field)))
    };
    match trace.precedence.order {
        Order::File => {}
        Order::Timestamp => trace.precedence.times.push(time(Field::Timestamp).map(|at| (at, at))?),
        Order::Interval => match (time(Field::Start)?, time(Field::End)?) {
            (start, end) if start > end => return Err("this event ends before it starts".to_owned()),
            times => trace.precedence.times.push(times),
        },
        Order::Causal => {
            record_names(event, layout, trace)?;
            record_clock(layout.get(event, Field::Clock), layout, trace)?;
        }
    }
    Ok(())
}

/// A time, from a number or from RFC 3339.
pub fn instant(value: &Value) -> Result<i128, String> {
    let cause = "must be a number, or a time such as \"2030-01-31T12:00:00.5Z\"";
    scaled_time(value).ok_or_else(|| format!("is {}, but {cause}", json::brief(value)))
}

fn scaled_time(value: &Value) -> Option<i128> {
    let text = match value {
        Value::Int(number) => return Some(i128::from(*number) * TIME_SCALE),
        Value::BigInt(number) => return i128::try_from(number).ok()?.checked_mul(TIME_SCALE),
        Value::Str(text) | Value::Unserializable(text) => text,
        _ => return None,
    };
    decimal(text).or_else(|| {
        // Unlike RFC 3339 itself, this takes `+0100`, which is what `strftime` writes.
        let time: chrono::DateTime<chrono::FixedOffset> = text.parse().ok()?;
        Some(i128::from(time.timestamp()) * TIME_SCALE + i128::from(time.timestamp_subsec_nanos()))
    })
}

/// Exact, where a float would make near times equal.
fn decimal(text: &str) -> Option<i128> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = exponent.parse::<i64>().ok()?.checked_add(i64::from(TIME_SCALE.ilog10()) - fraction.len() as i64)?;
    let power = 10i128.checked_pow(shift.unsigned_abs().try_into().ok()?)?;
    if shift < 0 { Some(digits.div_euclid(power)) } else { digits.checked_mul(power) }
}

fn record_names(event: &Value, layout: &Layout, trace: &mut Unpacked) -> Result<(), String> {
    let (number, precedence) = (trace.origins.len() as u32 - 1, &mut trace.precedence);
    if let Some(id) = layout.get(event, Field::Id).map(json::label)
        && let Some(first) = precedence.ids.insert(id.clone(), number)
    {
        return Err(format!("the event on line {} has the id `{id}` too", trace.origins[first as usize].line));
    }
    if let Some(named) = layout.get(event, Field::Predecessors) {
        let ids = json::items(named).unwrap_or(std::slice::from_ref(named));
        precedence.named_predecessors.extend(ids.iter().map(|id| (json::label(id), number)));
    }
    Ok(())
}

fn record_clock(clock: Option<&Value>, layout: &Layout, trace: &mut Unpacked) -> Result<(), String> {
    let (path, earlier) = (layout.path(Field::Clock), trace.origins.len() - 1);
    if earlier > 0 && clock.is_some() == trace.precedence.clocks.is_empty() {
        return Err(format!("either every event has a `{path}` or none, and this one differs from the first"));
    }
    let Some(clock) = clock else { return Ok(()) };
    if trace.origins[earlier].actor == NONE {
        return Err(format!("an event with a `{path}` needs an `{}`", layout.path(Field::Actor)));
    }
    let entries: Vec<_> = match clock {
        Value::Record(fields) => fields.iter().map(|(actor, count)| (actor.clone(), count)).collect(),
        Value::Seq(counts) => counts.iter().enumerate().map(|(actor, count)| (actor.to_string(), count)).collect(),
        other => return Err(format!("`{path}` must be an object from actor to count, not {}", json::brief(other))),
    };
    let first = trace.precedence.ticks.len();
    for (actor, count) in entries {
        let Value::Int(count @ 0..) = count else {
            return Err(format!("`{path}.{actor}` must be a count, not {}", json::brief(count)));
        };
        trace.precedence.ticks.push((trace.actors.number(actor), *count as u64));
    }
    trace.precedence.clocks.push(first..trace.precedence.ticks.len());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_time_gives_the_same() {
        let texts = [
            "86400.5",
            "8.64005e4",
            "8640050E-2",
            "1970-01-02T00:00:00.5Z",
            "1970-01-02T01:00:00.500+01:00",
            "1970-01-02 01:00:00.5+0100",
        ];
        assert_eq!(texts.map(|text| scaled_time(&Value::Str(text.into()))), [Some(86_400_500_000_000); 6]);
        assert_eq!(["noon", "1e99", "1.2.3", ""].map(decimal), [None; 4]);
    }
}
