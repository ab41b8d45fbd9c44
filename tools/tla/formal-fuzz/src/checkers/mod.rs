//! The checkers under test. Each stays running, and answers many cases at a time.

mod apalache;
pub mod modules;
mod tlc;

use anyhow::Result;
use model_values::value::Value;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::{Duration, Instant};

pub use apalache::{Apalache, machine as apalache_machine};
pub use tlc::Tlc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Checker {
    /// With Java overrides, and with each `tlc_module` in the place of its twin.
    Tlc,
    /// TLC with neither.
    TlcDefinitions,
    Apalache,
    /// The compiled engine, on the module that `TlcDefinitions` gets.
    Compiled,
}

impl fmt::Display for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tlc => "TLC",
            Self::TlcDefinitions => "TLC on the plain definitions",
            Self::Apalache => "Apalache",
            Self::Compiled => "the compiled engine",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Canonical.
    Value(Value),
    /// The checker's own refusal to go on.
    Error(String),
    /// An exception that it did not mean to throw, or the end of its process.
    Crash(String),
    TimedOut,
}

/// How long a checker may take.
#[derive(Clone, Copy)]
pub struct Patience {
    pub for_a_case: Duration,
    pub deadline: Option<Instant>,
}

/// The error of a run that has reached its deadline.
#[derive(Debug)]
pub struct OutOfTime;

impl fmt::Display for OutOfTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "the test's time ran out. Raise `timeout` or `shard_count`, or lower `cases` or `apalache_percent`.",
        )
    }
}

impl std::error::Error for OutOfTime {}

impl Patience {
    pub fn limit(self, wanted: Duration) -> Duration {
        self.deadline.map_or(wanted, |deadline| wanted.min(deadline.saturating_duration_since(Instant::now())))
    }

    pub fn check(self) -> Result<(), OutOfTime> {
        if self.limit(Duration::MAX).is_zero() { Err(OutOfTime) } else { Ok(()) }
    }
}
