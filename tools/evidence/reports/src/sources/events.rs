//! The results of one `bazel test`, from its build events.

use super::test_logs::{Layout, status_name};
use crate::delivered::DOWNLOAD_FLAG;
use crate::delivered::Delivered;
use crate::digest;
use crate::plan::{self, Plans};
use crate::run::{self, Execution, Run, ZIPPED_OUTPUTS};
use bazel_client::events::{File, TestResult, as_meant};
use bazel_client::{Bazel, BuiltTarget, Invocation};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// The flags with which Bazel delivers all that a report needs.
pub const PLAN_FLAG: &str = "--output_groups=+formal_plan";

pub fn read(invocation: &Invocation, bazel: &Bazel) -> Run {
    let mut run = Run { source: describe(invocation), gaps: gaps(invocation), ..Run::default() };
    let was_requested = invocation.targets.values().any(|target| !invocation.files(target, plan::GROUP).is_empty());
    let mut unplanned = Vec::new();
    for (label, target) in invocation.targets.iter().filter(|(_, target)| !target.is_skipped) {
        let is_read = run.plans.add(invocation, target, output).is_ok();
        let is_settled = run.plans.checks.contains_key(label) || (was_requested && target.is_built);
        if !is_read || (!is_settled && target.rule.ends_with("_test")) {
            unplanned.push(label.as_str());
        } else if target.has_failed && target.rule.is_empty() {
            run.gaps.push(format!("Bazel could not analyse {label}, which may be a check."));
        }
    }
    if !unplanned.is_empty() {
        let delivered = run.plans.checks.len() + run.plans.reviews.len();
        add_todays_plans(&mut run.plans, &unplanned, bazel, &mut run.gaps);
        if run.plans.checks.len() + run.plans.reviews.len() > delivered {
            run.source += ", judged by today's sources and reviews";
        }
    }
    for (label, plan) in &mut run.plans.checks {
        let Some(target) = invocation.targets.get(label) else { continue };
        plan.fingerprint.take_if(|_| target.has_failed);
        let directory = invocation.test_logs(target).unwrap_or_default().join(run::directory_of(label));
        run.executions.insert(label.clone(), executions(invocation, target, &directory));
    }
    run
}

fn add_todays_plans(plans: &mut Plans, labels: &[&str], bazel: &Bazel, gaps: &mut Vec<String>) {
    if let Err(error) = bazel_client::workspace().and_then(|root| plans.add_built(bazel, &root, labels)) {
        gaps.push(format!(
            "The build events delivered no plan for {}, so those that are checks are missing here. Give `bazel test` \
             {PLAN_FLAG}, and with a remote cache also {DOWNLOAD_FLAG}. Building the plans now failed: {error:#}",
            diagnostics::text::counted(labels.len() as u64, "test")
        ));
    }
}

fn describe(invocation: &Invocation) -> String {
    let Some(started) = &invocation.started else { return "build events".to_owned() };
    let time = time(started.start_time_millis).map(|time| format!(" at {}", humantime::format_rfc3339_seconds(time)));
    format!("bazel {}{} (invocation {})", started.command, time.unwrap_or_default(), started.uuid)
}

fn time(milliseconds: i64) -> Option<SystemTime> {
    const YEAR_9999: i64 = 253_370_764_800_000;
    (1..YEAR_9999).contains(&milliseconds).then(|| SystemTime::UNIX_EPOCH + Duration::from_millis(milliseconds as u64))
}

fn gaps(invocation: &Invocation) -> Vec<String> {
    let exit = invocation.finished.as_ref().and_then(|finished| finished.exit_code.as_ref());
    match exit.map(|exit| exit.name.as_str()) {
        _ if !invocation.is_whole => vec!["The build events were cut off before Bazel's last one.".to_owned()],
        Some("SUCCESS" | "TESTS_FAILED" | "NO_TESTS_FOUND") => Vec::new(),
        exit => vec![format!("Bazel ended with {}, so checks may be missing.", exit.unwrap_or("no exit code"))],
    }
}

fn output(invocation: &Invocation, file: &File) -> Delivered {
    Delivered { digest: Some(file.digest.clone()), ..Delivered::just_built(invocation, file) }
}

fn executions(invocation: &Invocation, target: &BuiltTarget, directory: &Path) -> Vec<Execution> {
    let count = |index: fn(&(i32, i32)) -> i32| target.tests.keys().map(index).max().unwrap_or(1).unsigned_abs();
    let layout = Layout { runs: count(|key| key.0), shards: count(|key| key.1) };
    // Bazel notes the time just before it writes its last files.
    let ended = invocation.finished.as_ref().and_then(|finished| time(finished.finish_time_millis));
    let ended = ended.map(|time| time + Duration::from_millis(500));
    let each = |(&(run, shard), (attempt, result)): (&(i32, i32), &(i32, TestResult))| {
        let directory = directory.join(layout.directory(run.unsigned_abs(), shard.unsigned_abs()));
        let status = status_name(result.status);
        let is_remote_hit = result.execution_info.as_ref().is_some_and(|execution| execution.cached_remotely);
        Execution {
            milliseconds: status.as_ref().and(result.test_attempt_duration_millis.try_into().ok()),
            cached: status.as_ref().and(Some(result.cached_locally || is_remote_hit)),
            retries: attempt.unsigned_abs().saturating_sub(1),
            files: result.test_action_output.iter().filter_map(|file| test_output(file, &directory, ended)).collect(),
            status,
            ..Execution::default()
        }
        .with_result()
    };
    target.tests.iter().map(each).collect()
}

fn test_output(file: &File, directory: &Path, ended: Option<SystemTime>) -> Option<(String, Delivered)> {
    let name = if file.name == "test.outputs__outputs.zip" { ZIPPED_OUTPUTS } else { &file.name };
    if (name != "test.log" && !name.starts_with("test.outputs/")) || name.split('/').any(|part| part == "..") {
        return None;
    }
    let path = match file.uri.strip_prefix("file://") {
        Some(path) => local_path(&as_meant(&percent_decode_str(path).decode_utf8_lossy())),
        None => directory.join(name),
    };
    Some((
        name.to_owned(),
        Delivered { path, digest: digest::in_address(&file.uri).map(str::to_owned), written_by: ended },
    ))
}

fn local_path(path: &str) -> PathBuf {
    if cfg!(windows) { path.trim_start_matches('/') } else { path }.into()
}
