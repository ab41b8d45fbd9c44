//! Which random behaviours a test draws. The bridge's Draws.java follows these settings.

use crate::settings::Settings;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::time::Duration;
use system::bazel_test::Shard;

/// Among a test's arguments, it asks for one behaviour alone.
pub const BEHAVIOUR_FLAG: &str = "--behaviour=";
/// Ends the name of a behaviour of the compiled engine, which draws others than TLC does from the same numbers.
pub const COMPILED_SUFFIX: char = 'c';
const SEED_BITS: u32 = 32;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Simulation {
    /// Over all shards. None is as many as there is time for.
    pub traces: Option<u64>,
    pub depth: u64,
    pub seed: i64,
    pub shards: u64,
    #[serde(skip)]
    pub share: Share,
    /// How long past `duration` it may draw what other shards would.
    #[serde(skip)]
    pub spare_time: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Share {
    /// Those of every shard.
    #[default]
    All,
    OfShard(u64),
    One {
        shard: u64,
        number: u64,
    },
}

impl Simulation {
    /// Takes a behaviour's name as a failure prints it: its shard's seed, a colon, and its number.
    pub fn choose(&mut self, name: &str) -> Result<()> {
        let parsed = name.split_once(':').and_then(|(seed, number)| {
            let seed: i64 = seed.parse().ok()?;
            // The target's own seed is what fits a signed 32 bits.
            let shard = u64::try_from(seed.checked_sub((seed as i32).into())? >> SEED_BITS).ok()?;
            Some((i64::from(seed as i32), Share::One { shard, number: number.parse::<u32>().ok()?.into() }))
        });
        (self.seed, self.share) = parsed.with_context(|| {
            format!("`{BEHAVIOUR_FLAG}{name}` names no behaviour. Write it as a failure prints it, such as 0:17.")
        })?;
        Ok(())
    }

    pub fn shard(&self) -> Option<u64> {
        match self.share {
            Share::All => None,
            Share::OfShard(shard) | Share::One { shard, .. } => Some(shard),
        }
    }

    pub fn seed_of_shard(&self) -> i64 {
        self.seed + ((self.shard().unwrap_or(0) as i64) << SEED_BITS)
    }

    /// How many behaviours this test must draw, unless its time is up first.
    pub fn owed(&self) -> Option<u64> {
        match self.share {
            Share::All => self.traces,
            Share::OfShard(index) => self.traces.map(|total| Shard { index, count: self.shards }.share_of(total)),
            Share::One { .. } => Some(1),
        }
    }

    pub fn add_to(&self, settings: Settings) -> Settings {
        let only = if let Share::One { number, .. } = self.share { Some(number) } else { None };
        settings
            .set("seed", self.seed)
            .set("depth", self.depth)
            .list("traces", self.traces)
            .set("shards", self.shards.max(1))
            .set("shard", self.shard().map_or(-1, |shard| shard as i64))
            .list("only", only)
            .set("spareMillis", self.spare_time.as_millis())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_back_its_seed_and_shard() {
        for (seed, shard) in [(0, 0), (-1, 0), (-7, 3), (i32::MAX.into(), 1), (i32::MIN.into(), 49)] {
            let named = Simulation { seed, share: Share::OfShard(shard), ..Simulation::default() };
            let mut chosen = Simulation::default();
            chosen.choose(&format!("{}:17", named.seed_of_shard())).unwrap();
            assert_eq!((chosen.seed, chosen.share), (seed, Share::One { shard, number: 17 }));
        }
        for name in ["", "7", "a:1", "1:-1", "-5000000000:1", "9223372036854775807:1"] {
            assert!(Simulation::default().choose(name).is_err(), "{name}");
        }
    }
}
