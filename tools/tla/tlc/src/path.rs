//! The way to a counterexample, as a search leaves it in its log.

use crate::event::Event;

/// The digest of each state in turn.
pub fn in_log(log: &str) -> Vec<String> {
    let events = log.lines().filter_map(Event::from_line).flatten();
    events.flat_map(|event| if let Event::Path { digests } = event { digests } else { Vec::new() }).collect()
}
