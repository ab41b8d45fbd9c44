//! How schedules are drawn.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use system::bazel_test::Shard;

/// A prime, so that the shards of targets with nearby seeds draw different schedules.
const SEED_STRIDE: u64 = 1_000_003;

#[derive(Clone, Deserialize, Serialize)]
pub struct Search {
    pub schedules: u64,
    pub seed: u64,
    pub strategy: String,
    pub strategy_bound: u64,
    pub max_steps: u64,
}

impl Search {
    pub fn share(&self, shard: Shard) -> Result<Self> {
        if self.schedules < shard.count {
            bail!("there are more shards ({}) than `schedules` ({})", shard.count, self.schedules);
        }
        // P's generator takes 31 bits.
        let seed = (self.seed + shard.index * SEED_STRIDE) % (1 << 31);
        Ok(Self { schedules: shard.share_of(self.schedules), seed, ..self.clone() })
    }
}
