//! `bazel run <check>.replay`: runs one schedule on today's model, and prints its events.

use crate::bridge::{Record, Runtime};
use crate::bug::Bug;
use crate::story::Story;
use anyhow::{Context, Result, bail};
use diagnostics::text::{counted, grouped, shortened};
use diagnostics::{Diagnostic, Location};
use harness::Exhibit;
use harness::report::{self, PAGE_FILE};
use serde::Deserialize;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::{env, fs};
use system::files;
use system::runfiles::Runfiles;
use verdicts::finding::{Finding, Scope};
use verdicts::policy::{self, Terms};

const EVENTS_KEPT: usize = 2000;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    runtime: Runtime,
    /// Where Bazel leaves the results of the check.
    test_logs: String,
}

/// A file in P's own format, which `p check --replay` also reads.
#[derive(Debug, PartialEq)]
struct Schedule {
    test: String,
    text: String,
}

impl Schedule {
    fn parse(text: &str, shown: &str) -> Result<Self, Diagnostic> {
        let (mut test, mut options, mut choices) = (None, Vec::new(), Vec::new());
        for (number, line) in
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with("//"))
        {
            let is_count =
                |text: Option<&str>| text.is_some_and(|digits| digits.parse::<i32>().is_ok_and(|count| count >= 0));
            let machine = line.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            if let Some(name) = line.strip_prefix("--test-method:") {
                test = Some(name.to_owned());
                options.push(line);
            } else if line == "--fair-scheduling" || is_count(line.strip_prefix("--liveness-temperature-threshold:")) {
                options.push(line);
            } else if line == "True" || line == "False" || is_count(machine.or(Some(line))) {
                choices.push(line);
            } else {
                let cause =
                    format!("`{}` is no line of a P schedule, such as `(3)`, `True` or `7`", shortened(line, 60));
                return Err(Diagnostic::error(cause).at(Location::new(shown, number, 1)));
            }
        }
        let nameless = || {
            Diagnostic::error("this schedule does not name its test case, with `--test-method:NAME`")
                .at(Location::new(shown, 1, 1))
        };
        Ok(Self { test: test.ok_or_else(nameless)?, text: [options, choices].concat().join("\n") })
    }
}

fn schedules_in(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let is_schedule = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "schedule");
    paths.into_iter().flat_map(|path| if is_schedule(&path) { vec![path] } else { schedules_in(&path) }).collect()
}

fn find_schedule(request: &Request) -> Result<(PathBuf, String)> {
    let directory = |name| PathBuf::from(env::var_os(name).unwrap_or_default());
    let workspace = directory("BUILD_WORKSPACE_DIRECTORY");
    match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [given] => {
            // The test's log gives the path from the workspace's root.
            let here = directory("BUILD_WORKING_DIRECTORY").join(given);
            Ok((if here.exists() { here } else { workspace.join(given) }, given.display().to_string()))
        }
        [] => {
            let found = schedules_in(&workspace.join(&request.test_logs));
            let shown: Vec<_> =
                found.iter().map(|path| path.strip_prefix(&workspace).unwrap_or(path).display().to_string()).collect();
            match &found[..] {
                [only] => Ok((only.clone(), shown[0].clone())),
                [] => bail!(
                    "{} has no schedule. Run the test first, or give one: bazel run {} -- FILE.schedule",
                    request.test_logs,
                    request.label
                ),
                _ => bail!("the test left several schedules. Give one of them:\n{}", shown.join("\n")),
            }
        }
        _ => bail!("give one schedule: bazel run {} -- FILE.schedule", request.label),
    }
}

/// Returns 1 for a bug, 0 if the schedule runs to its end without one, and 2 if it no longer fits the model.
pub fn run(request: &Request) -> Result<u8> {
    let runfiles = Runfiles::locate()?;
    let model = request.runtime.model(&runfiles)?;
    let (path, shown) = find_schedule(request)?;
    let Schedule { test, text } = Schedule::parse(&files::read_source(&path, &shown)?, &shown)?;
    if !model.tests.iter().any(|each| each.instances.contains(&test)) {
        bail!("{shown} is a schedule of the test case {test}, which this model lacks");
    }
    let task = json!({"replay": {"test": test, "schedule": text, "window": EVENTS_KEPT}});
    let transcript = request.runtime.run(&runfiles, &env::temp_dir(), None, task)?;
    let replayed = transcript
        .records
        .iter()
        .find_map(|each| if let Record::Replayed(replayed) = each { Some(replayed) } else { None });
    let (None, Some(replayed)) = (transcript.breakdown(), replayed) else {
        bail!(transcript.breakdown().unwrap_or_default())
    };
    let mut story = Story::new(&model, EVENTS_KEPT);
    transcript.records.iter().for_each(|record| story.hear(record));

    // P takes a schedule that it cannot follow for one that has ended, and would find hot specs and deadlocks there.
    let failure = replayed.bug.as_ref().filter(|_| replayed.divergence.is_empty());
    let bug =
        failure.map(|failure| Bug::new(&model, &failure.message, &failure.machine, story.state_of(&failure.machine)));
    let mut finding = Finding::default();
    let (taken, all) = (grouped(replayed.steps_taken), counted(replayed.steps, "step"));
    match &bug {
        Some(bug) => {
            finding.violate(bug.violation.clone(), format!("This schedule of {test} has {}: {}.", bug.kind(), bug.headline));
        }
        None if replayed.divergence.is_empty() && replayed.steps_taken == replayed.steps => {
            finding.finish(Scope::Sampled, format!("This schedule of {test} runs to its end without a bug."));
        }
        None => finding.stop(format!(
            "The model follows {taken} of the schedule's {all} without a bug, and then goes another way. If it has changed, run the test again."
        )),
    }
    let result = policy::judge(&Terms::new(&request.label, "p_check", "pass"), finding);
    report::say(&format!("{}\n{}", story.in_order(EVENTS_KEPT), story.by_machine()));
    report::say(&format!("{}: {}", result.verdict, result.summary));
    bug.iter().for_each(|bug| report::say(&bug.diagnostic().to_string()));
    let pages = tempfile::Builder::new()
        .prefix("p_replay.")
        .tempdir()
        .context("cannot create a directory for the page")?
        .keep();
    Exhibit { execution: Some(story.execution(bug.as_ref())), ..Exhibit::default() }.write(&pages, &result)?;
    report::say(&format!("Step through it in {}", pages.join(PAGE_FILE).display()));
    Ok(result.exit_code())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn spaces_blank_lines_and_comments_change_nothing() {
        let parsed =
            Schedule::parse("// kept for the record\n--test-method:tc \n\n (2)\n--fair-scheduling\nTrue\n7", "s")
                .unwrap();
        assert_eq!(
            parsed,
            Schedule { test: "tc".into(), text: "--test-method:tc\n--fair-scheduling\n(2)\nTrue\n7".into() }
        );
    }

    #[test]
    fn a_faulty_schedule_is_refused_at_its_line() {
        let error = |text| Schedule::parse(text, "s").unwrap_err().to_string();
        assert!(error("--test-method:tc\n(1)\n(x)").starts_with("s:3:1: `(x)` is no line of a P schedule"));
        assert!(error("--test-method:tc\n99999999999").starts_with("s:2:1:"));
        assert!(error("(1)").starts_with("s:1:1: this schedule does not name its test case"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_refused_with_a_place_or_read_the_same_again(text in "--test-method:t\n([-()0-9 \n]|True|//|é){0,12}") {
            match Schedule::parse(&text, "s") {
                Ok(schedule) => prop_assert_eq!(Schedule::parse(&schedule.text, "s").unwrap(), schedule),
                Err(error) => prop_assert!(error.location.is_some()),
            }
        }
    }
}
