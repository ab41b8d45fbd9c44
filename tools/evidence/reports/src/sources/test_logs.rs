//! The last results on this machine, in `bazel-testlogs`. They may be of any age.

use crate::delivered::Delivered;
use crate::plan::{Plan, Plans};
use crate::run::{self, Execution, Run};
use bazel_client::events::TEST_STATUSES;
use prost::Message;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// What Bazel notes of a test's last execution, in `test.cache_status`.
#[derive(Message)]
struct CacheStatus {
    #[prost(int32, tag = "3")]
    status: i32,
    #[prost(int64, optional, tag = "12")]
    run_duration_millis: Option<i64>,
}

pub fn read(plans: Plans) -> Run {
    let executions = plans.checks.iter().map(|(label, plan)| (label.clone(), executions(plan))).collect();
    Run { source: "the last results on this machine".to_owned(), gaps: Vec::new(), plans, executions }
}

fn executions(plan: &Plan) -> Vec<Execution> {
    let Some(test_logs) = &plan.test_logs else { return Vec::new() };
    let root = test_logs.join(run::directory_of(&plan.claim.label));
    // A change of `shard_count` or `--runs_per_test` leaves the old directories beside the new.
    let names =
        fs::read_dir(&root).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let layouts = names.chain([String::new()]).filter_map(|name| {
        let written = fs::metadata(root.join(&name).join("test.log"))
            .ok()
            .or(fs::metadata(root.join(&name).join("test.cache_status")).ok());
        Some((Layout::of(&name)?, written?.modified().ok()?))
    });
    let newest = layouts.max_by_key(|(layout, written)| (layout.shards == plan.claim.shards, *written));
    let Some((layout, _)) = newest else { return Vec::new() };
    let all = (1..=layout.runs).flat_map(|run| (1..=layout.shards).map(move |shard| (run, shard)));
    all.map(|(run, shard)| execution(&root.join(layout.directory(run, shard)))).collect()
}

fn execution(directory: &Path) -> Execution {
    let noted = fs::read(directory.join("test.cache_status")).ok().and_then(|bytes| CacheStatus::decode(&*bytes).ok());
    let mut files = BTreeMap::new();
    let mut pending = vec![PathBuf::from("test.log"), PathBuf::from("test.outputs")];
    while let Some(name) = pending.pop() {
        let path = directory.join(&name);
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_dir() => {
                pending.extend(
                    fs::read_dir(path).into_iter().flatten().flatten().map(|entry| name.join(entry.file_name())),
                );
            }
            Ok(_) => drop(files.insert(name.to_string_lossy().replace('\\', "/"), Delivered::at(path))),
            Err(_) => {}
        }
    }
    Execution {
        status: noted.as_ref().and_then(|noted| status_name(noted.status)),
        milliseconds: noted.and_then(|noted| noted.run_duration_millis?.try_into().ok()),
        files,
        ..Execution::default()
    }
    .with_result()
}

/// None for a test that did not get to run.
pub fn status_name(status: i32) -> Option<String> {
    let name = TEST_STATUSES.get(usize::try_from(status).ok()?)?;
    (!["NO_STATUS", "FAILED_TO_BUILD", "TOOL_HALTED_BEFORE_TESTING"].contains(name)).then(|| (*name).to_owned())
}

/// How Bazel names the directories of one test's executions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub shards: u32,
    pub runs: u32,
}

impl Layout {
    fn of(directory: &str) -> Option<Self> {
        let (shards, runs) = match directory.split('_').collect::<Vec<_>>()[..] {
            [""] => ("1", "1"),
            ["shard", _, "of", shards] => (shards, "1"),
            ["run", _, "of", runs] => ("1", runs),
            ["shard", _, "of", shards, "run", _, "of", runs] => (shards, runs),
            _ => return None,
        };
        Some(Self { shards: shards.parse().ok()?, runs: runs.parse().ok()? })
    }

    /// Both count from 1.
    pub fn directory(self, run: u32, shard: u32) -> String {
        let parts = [("shard", shard, self.shards), ("run", run, self.runs)];
        let parts = parts
            .iter()
            .filter(|(.., count)| *count > 1)
            .map(|(word, index, count)| format!("{word}_{index}_of_{count}"));
        parts.collect::<Vec<_>>().join("_")
    }
}
