//! Times, as numbers and as Python, Java and Go print them.

use crate::json;
use crate::number::{PLACES, scaled};
use chrono::{FixedOffset, NaiveDateTime};
use model_values::value::Value;

/// What follows each is the zone.
const LAYOUTS: [&str; 8] = [
    "%Y-%m-%dT%H:%M:%S%.f",
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y/%m/%d %H:%M:%S%.f",
    // Java leaves out seconds that are zero.
    "%Y-%m-%dT%H:%M",
    "%a %b %e %H:%M:%S%.f %Y",
    "%a, %d %b %Y %H:%M:%S",
    "%b %d, %Y %I:%M:%S %p",
    "%d/%b/%Y:%H:%M:%S%.f",
];

/// Reads the times of one trace, which must be comparable.
#[derive(Default)]
pub struct Clock {
    /// That of the first time, unless its offset from UTC was known.
    zone: Option<Option<String>>,
}

impl Clock {
    /// The error follows the field's name.
    pub fn read(&mut self, value: &Value) -> Result<i128, String> {
        self.read_exactly(value).map(|(time, _)| time)
    }

    /// Also whether it has no more decimal places than are kept.
    pub(crate) fn read_exactly(&mut self, value: &Value) -> Result<(i128, bool), String> {
        let text = json::label(value);
        let read = scaled(&text, PLACES).map(|number| (number, None)).or_else(|| written(&text));
        let wanted = "must be a number, or a date and a time such as \"2030-01-31 12:00:00.5\"";
        let (time, zone) = read.ok_or_else(|| format!("is {}, but {wanted}", json::brief(value)))?;
        if *self.zone.get_or_insert_with(|| zone.clone()) != zone {
            return Err(format!(
                "is {}, in another zone than the times before it. Without offsets from UTC, they cannot be compared.",
                json::brief(value)
            ));
        }
        Ok(time)
    }
}

pub fn is_time(text: &str) -> bool {
    written(text).is_some()
}

fn written(text: &str) -> Option<((i128, bool), Option<String>)> {
    let text = tidied(text);
    let (time, zone) = LAYOUTS.iter().find_map(|layout| NaiveDateTime::parse_and_remainder(&text, layout).ok())?;
    // Go writes the zone's name after its offset.
    let (offset, unknown_zone) = match zone.split_whitespace().next().unwrap_or_default() {
        "Z" | "z" | "UTC" | "GMT" => (0, None),
        name if name.chars().all(char::is_alphabetic) => (0, Some(name.to_owned())),
        hours if hours.len() == 3 => (format!("{hours}00").parse::<FixedOffset>().ok()?.local_minus_utc(), None),
        offset => (offset.parse::<FixedOffset>().ok()?.local_minus_utc(), None),
    };
    let (seconds, nanoseconds) =
        (time.and_utc().timestamp() - i64::from(offset), time.and_utc().timestamp_subsec_nanos());
    let time = i128::from(seconds) * 10i128.pow(PLACES) + i128::from(nanoseconds) * 10i128.pow(PLACES - 9);
    Some(((time, true), unknown_zone))
}

fn tidied(text: &str) -> String {
    // Go adds its monotonic clock, and Java the zone's region.
    let text = text.split(" m=").next().unwrap_or(text).split('[').next().unwrap_or(text);
    let mut words: Vec<_> = text.split_whitespace().collect();
    // `Sun Mar 01 10:00:03 CET 2026`
    if words.len() == 6 && words[3].contains(':') {
        words.swap(4, 5);
    }
    // Python and log4j put a comma before the fraction.
    let word = |word: &&str| if word.contains(':') { word.replace(',', ".") } else { (*word).to_owned() };
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(clock: &mut Clock, text: &str) -> Result<i128, String> {
        clock.read(&Value::Str(text.into())).map(|time| time / 10i128.pow(PLACES - 3))
    }

    #[test]
    fn every_way_to_write_a_time_gives_the_same() {
        let with_fractions = [
            "86400.5",
            "8.64005e4",
            "8640050E-2",
            "1970-01-02T00:00:00.5Z",
            "1970-01-02T01:00:00.500+01:00",
            "1970-01-02 01:00:00.5+0100",
            "1970-01-02 01:00:00.5+01",
            "1970-01-02 00:00:00,500",
            "1970-01-02 00:00:00.500000",
            "1970-01-02T01:00:00.500+01:00[Europe/Paris]",
            "1970-01-01 19:00:00.5 -0500 EST m=+0.001",
            "1970/01/02 00:00:00.500000",
        ];
        let without = [
            "1970-01-02T00:00",
            "1970-01-02T01:00+01:00",
            "Fri Jan  2 00:00:00 1970",
            "Fri Jan 02 00:00:00 UTC 1970",
            "Fri, 02 Jan 1970 00:00:00 GMT",
            "Jan 02, 1970 12:00:00\u{202f}AM",
            "02/Jan/1970:01:00:00 +0100",
        ];
        for (texts, millis) in [(&with_fractions[..], 86_400_500), (&without, 86_400_000)] {
            texts.iter().for_each(|text| assert_eq!(read(&mut Clock::default(), text), Ok(millis), "{text}"));
        }
    }

    #[test]
    fn a_time_that_is_ambiguous_is_refused() {
        for text in ["noon", "10:00:03", "01/02/2024 10:00:00", "2030-01-31T12:00:61", "2030-01-31 12:00:00 5"] {
            assert!(read(&mut Clock::default(), text).unwrap_err().contains("must be a number"), "{text}");
        }
        for [first, second] in
            [["1970-01-02 00:00:00", "1970-01-02 00:00:00Z"], ["1970-01-02 00:00:00 CET", "1970-01-02 00:00:00 CEST"]]
        {
            let mut clock = Clock::default();
            assert!(read(&mut clock, first).is_ok() && read(&mut clock, second).unwrap_err().contains("another zone"));
        }
    }
}
