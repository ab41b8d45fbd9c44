//! What Bazel tells a test through its environment.

use anyhow::{Context, Result};
use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// This shard's part of `total` pieces of work.
    pub fn share_of(self, total: u64) -> u64 {
        total / self.count + u64::from(self.index < total % self.count)
    }
}

#[derive(Clone)]
pub struct BazelTest {
    pub outputs: PathBuf,
    pub scratch: PathBuf,
    pub xml_file: Option<PathBuf>,
    pub timeout: Option<Duration>,
    /// Where `bazel coverage` wants the LCOV.
    pub coverage_file: Option<PathBuf>,
    started: Instant,
}

fn number(name: &str) -> Result<Option<u64>> {
    env::var(name).ok().map(|text| text.parse().with_context(|| format!("{name} is not a number: {text}"))).transpose()
}

fn margin(timeout: Duration) -> Duration {
    (timeout / 20).clamp(Duration::from_secs(2), Duration::from_secs(30)).min(timeout / 2)
}

impl BazelTest {
    pub fn from_environment() -> Result<Self> {
        let directory = |name| -> Result<PathBuf> {
            let path = env::var_os(name).with_context(|| format!("{name} is not set. Run this through Bazel."))?;
            std::fs::create_dir_all(&path).with_context(|| format!("cannot create {}", path.display()))?;
            Ok(std::path::absolute(path)?)
        };
        Ok(Self {
            outputs: directory("TEST_UNDECLARED_OUTPUTS_DIR")?,
            scratch: directory("TEST_TMPDIR")?,
            xml_file: env::var_os("XML_OUTPUT_FILE").map(PathBuf::from),
            timeout: number("TEST_TIMEOUT")?.map(Duration::from_secs),
            coverage_file: env::var_os("COVERAGE_OUTPUT_FILE").map(std::path::absolute).transpose()?,
            started: Instant::now(),
        })
    }

    /// For a check that runs in a build action, which has no time limit.
    pub fn in_action(outputs: PathBuf, scratch: PathBuf, coverage_file: Option<PathBuf>) -> Self {
        Self { outputs, scratch, xml_file: None, timeout: None, coverage_file, started: Instant::now() }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The same test, with no more than about this much time left.
    pub fn ending_within(&self, time: Duration) -> Self {
        let shorter = self.elapsed() + time;
        Self { timeout: Some(self.timeout.map_or(shorter, |timeout| timeout.min(shorter))), ..self.clone() }
    }

    /// When to stop the checker, so that there is time to write a result before Bazel stops us.
    pub fn deadline(&self) -> Option<Instant> {
        self.timeout.map(|timeout| self.started + timeout - margin(timeout))
    }

    /// When to give up on a check that has still not ended.
    pub fn last_moment(&self) -> Option<Instant> {
        self.timeout.map(|timeout| self.started + timeout - margin(timeout) / 4)
    }

    /// Tells Bazel that this test honours sharding, and returns its shard.
    pub fn accept_sharding(&self) -> Result<Shard> {
        if let Some(path) = env::var_os("TEST_SHARD_STATUS_FILE") {
            crate::files::write(path.as_ref(), "")?;
        }
        let count = number("TEST_TOTAL_SHARDS")?.unwrap_or(1).max(1);
        Ok(Shard { index: number("TEST_SHARD_INDEX")?.unwrap_or(0), count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_add_up_to_the_total() {
        assert_eq!([0, 1, 2].map(|index| Shard { index, count: 3 }.share_of(11)), [4, 4, 3]);
    }
}
