//! `formal accept`.

use crate::archive::{self, Opened};
use crate::judge;
use crate::plan::Plans;
use crate::render::Format;
use crate::report::{Report, State};
use anyhow::Result;
use bazel_client::Bazel;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// What `formal report --archive` wrote.
    archive: PathBuf,
    /// The checks that it must cover, as target patterns. By default, those that it holds.
    patterns: Vec<String>,
    #[command(flatten)]
    bazel: Bazel,
}

/// Separate answers. Of a damaged archive, only the first is known.
#[derive(Default, Serialize)]
struct Answers {
    accepted: bool,
    intact: bool,
    damage: Vec<String>,
    applies: Option<bool>,
    complete: Option<bool>,
    as_expected: Option<bool>,
    reviews_current: Option<bool>,
    report: Option<Report>,
}

pub fn run(arguments: &Arguments, format: Option<Format>) -> Result<u8> {
    let as_json = super::wants_json(format)?;
    let answers = match archive::open(&arguments.archive)? {
        Opened::Damaged(damage) => Answers { damage, ..Answers::default() },
        Opened::Intact(mut run) => {
            let archived = std::mem::take(&mut run.plans);
            let labels: Vec<_> = archived.checks.keys().chain(archived.reviews.keys()).map(String::as_str).collect();
            let mut gone = Vec::new();
            if !arguments.patterns.is_empty() {
                run.plans = super::plans_of(&arguments.bazel, &arguments.patterns)?;
            } else if !labels.is_empty() {
                run.plans = Plans::build(&arguments.bazel, &bazel_client::workspace()?, &labels)?;
                let is_planned =
                    |label: &str| run.plans.checks.contains_key(label) || run.plans.reviews.contains_key(label);
                gone = labels.into_iter().filter(|label| !is_planned(label)).collect();
            }
            let was_whole = run.gaps.is_empty() && archived.gaps.is_empty();
            run.gaps.extend(archived.gaps.iter().map(|gap| format!("When it was archived: {gap}")));
            run.gaps.extend(gone.iter().map(|label| format!("The archive has {label}, which today's sources do not.")));
            let applies = gone.is_empty() && run.plans.gaps.is_empty();
            judge(judge::report(&run), was_whole, applies)
        }
    };
    if as_json { super::print_json(&answers) } else { super::print(&answers.text()?) }?;
    Ok(answers.report.as_ref().map_or(1, Report::exit_code))
}

fn judge(report: Report, was_whole: bool, has_all_targets: bool) -> Answers {
    let has = |states: &[State]| report.checks.values().any(|check| states.contains(&check.state));
    let reviews_current = report.open_reviews().next().is_none();
    Answers {
        accepted: report.exit_code() == 0,
        intact: true,
        damage: Vec::new(),
        applies: Some(has_all_targets && !has(&[State::Stale])),
        complete: Some(
            was_whole && !report.is_empty() && !has(&[State::Incomplete, State::NoResult, State::Unavailable]),
        ),
        as_expected: Some(!report.checks.values().any(|check| check.is_unexpected())),
        reviews_current: Some(reviews_current),
        report: Some(report),
    }
}

impl Answers {
    fn text(&self) -> Result<String> {
        let mut text = match &self.report {
            Some(report) => Format::Text.render(report)? + "\n",
            None => format!("The archive is damaged.\n  {}\n\n", self.damage.join("\n  ")),
        };
        let answers = [
            ("The archive is intact", Some(self.intact)),
            ("It applies to today's sources", self.applies),
            ("Every check finished", self.complete),
            ("No outcome is unexpected", self.as_expected),
            ("Today's reviews are current", self.reviews_current),
        ];
        for (question, answer) in answers {
            text.extend(
                answer.map(|answer| format!("{:<32}{}\n", format!("{question}:"), if answer { "yes" } else { "NO" })),
            );
        }
        Ok(text + if self.accepted { "Accepted.\n" } else { "Not accepted.\n" })
    }
}
