//! `formal review accept` and `formal review reject`.

use crate::render::Format;
use anyhow::{Context, Result, bail, ensure};
use bazel_client::Bazel;
use diagnostics::Diagnostics;
use reviews::decision::{self, Decision, Disposition, Origin};
use reviews::decision_file;
use reviews::review::{Review, Status};
use serde_json::json;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::time::SystemTime;
use std::{env, fs, process};
use system::files;

const MERGE_RULE: &str = "*.decisions.jsonl merge=union";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Record that the claim is true of today's inputs.
    Accept(Arguments),
    /// Record that it is not.
    Reject(Arguments),
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A formal_review or a tla_summary.
    label: String,
    /// Why, for whoever reads the decision later.
    #[arg(long, allow_hyphen_values = true)]
    rationale: String,
    /// Who judged it. By default `human` at a terminal, and `agent` elsewhere.
    #[arg(long, value_parser = ["human", "agent"])]
    origin: Option<String>,
    /// Their name. For a human, by default Git's user.name.
    #[arg(long)]
    reviewer: Option<String>,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(command: Command, format: Option<Format>) -> Result<u8> {
    let as_json = super::wants_json(format)?;
    let (disposition, arguments) = match command {
        Command::Accept(arguments) => (Disposition::Accepted, arguments),
        Command::Reject(arguments) => (Disposition::Rejected, arguments),
    };
    ensure!(arguments.rationale.chars().any(char::is_alphanumeric), "--rationale must say why");
    let is_human = arguments.origin.as_deref().map_or_else(|| io::stdin().is_terminal(), |origin| origin == "human");
    let workspace = bazel_client::workspace()?;
    let mut review = todays(&arguments)?;
    let decision = Decision {
        schema_version: decision::SCHEMA_VERSION,
        disposition,
        origin: if is_human { Origin::Human } else { Origin::Agent },
        reviewer: arguments.reviewer.unwrap_or_else(|| if is_human { user_name(&workspace) } else { String::new() }),
        recorded_at: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        rationale: arguments.rationale,
        id: String::new(),
        follows: Vec::new(),
        covers: review.covers.clone(),
    };
    let shown = review.obligation.decision_file.clone();
    let path = workspace.join(&shown);
    let decision = decision_file::append(&path, &shown, decision)?;
    if let Err(error) = let_git_merge(&workspace, &shown) {
        super::remark(&format!("warning: {error:#}. Add `{MERGE_RULE}` to a .gitattributes file."));
    }
    review.diagnostics.clear();
    review.judge(&decision_file::read(&path, &shown)?);

    if as_json {
        return super::print_json(&json!({"recorded": decision, "review": review})).map(|()| 0);
    }
    let (label, status) = (&review.obligation.label, review.status.name());
    let mut text = format!("Recorded in {shown}: {decision}.\nThe review {label} is {status}.\n");
    if disposition == Disposition::Accepted && review.status != Status::Accepted {
        text += "It needs a human, and an agent's acceptance does not count. A person who has judged it gives --origin human.\n";
    }
    if !review.open_dependencies.is_empty() {
        text += &format!("It also needs {} to be accepted.\n", review.open_dependencies.join(", "));
    }
    super::print(&text).map(|()| 0)
}

fn todays(Arguments { label: typed, bazel, .. }: &Arguments) -> Result<Review> {
    let is_pattern = typed.ends_with("...") || [":all", ":*", ":all-targets"].iter().any(|end| typed.ends_with(end));
    ensure!(!is_pattern, "{typed} is a pattern. A decision is on one review, so name that.");
    let plans = super::plans_of(bazel, std::slice::from_ref(typed))?;
    ensure!(plans.gaps.is_empty(), "{}", plans.gaps.join("\n"));
    let label = super::meant(typed, plans.reviews.keys())?.filter(|_| plans.checks.is_empty());
    let Some(review) = label.map(|label| plans.reviews[label].clone()) else {
        let cited = plans.reviews.keys().cloned().collect::<Vec<_>>().join(", ");
        let hint = if cited.is_empty() { cited } else { format!(" It rests on {cited}.") };
        bail!("{typed} is not a formal_review or a tla_summary.{hint}");
    };
    ensure!(review.obligation.label.starts_with("//"), "{typed} is in another repository. Record the decision there.");
    if review.status == Status::Incomplete {
        super::remark(&format!("Nothing was recorded, because {typed} cannot be judged:"));
        return Err(Diagnostics(review.diagnostics).into());
    }
    Ok(review)
}

fn git(workspace: &Path, arguments: &[&str]) -> Option<String> {
    let output = process::Command::new("git").args(arguments).current_dir(workspace).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn user_name(workspace: &Path) -> String {
    let login = || ["USER", "USERNAME"].iter().find_map(|name| env::var(name).ok());
    git(workspace, &["config", "user.name"]).or_else(login).unwrap_or_default()
}

/// In a Git checkout that has no rule for merging this file, adds one that keeps both sides' lines.
fn let_git_merge(workspace: &Path, decision_file: &str) -> Result<()> {
    if !git(workspace, &["check-attr", "merge", "--", decision_file])
        .is_some_and(|rule| rule.ends_with(": unspecified"))
    {
        return Ok(());
    }
    let shown = Path::new(decision_file).with_file_name(".gitattributes");
    let path = workspace.join(&shown);
    let mut rules = fs::read(&path).or_else(|error| if path.exists() { Err(error) } else { Ok(Vec::new()) })?;
    if rules.last().is_some_and(|last| *last != b'\n') {
        rules.push(b'\n');
    }
    writeln!(rules, "{MERGE_RULE}")?;
    if path.exists() { files::replace_atomically(&path, &rules) } else { files::write(&path, rules) }
        .context("cannot tell Git how to merge decisions")?;
    super::remark(&format!(
        "Added `{MERGE_RULE}` to {}, so that two branches' decisions merge. Commit it too.",
        shown.display()
    ));
    Ok(())
}
