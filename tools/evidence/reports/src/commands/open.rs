//! `formal open`.

use crate::sources::test_logs;
use anyhow::{Context, Result, bail};
use bazel_client::Bazel;
use verdicts::result::Verdict;

const PAGE_FILE: &str = "trace.html";

#[derive(clap::Args)]
pub struct Arguments {
    /// The check.
    label: String,
    /// Only print the page's path.
    #[arg(long)]
    print: bool,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let label = &arguments.label;
    let run = test_logs::read(super::plans_of(&arguments.bazel, std::slice::from_ref(label))?);
    let check = super::meant(label, run.executions.keys())?.with_context(|| format!("{label} is not a check"))?;
    let mut executions: Vec<_> = run.executions[check].iter().collect();
    executions.sort_by_key(|each| each.result.as_ref().is_none_or(|result| result.verdict != Verdict::Rejected));
    let mut pages = executions.iter().filter_map(|each| each.output(PAGE_FILE).transpose());
    let Some(page) = pages.next().transpose()? else {
        bail!(
            "the last run of {check} left no {PAGE_FILE} on this machine. Run: bazel test {check} --remote_download_outputs=all"
        );
    };
    super::print(&format!("{}\n", page.display()))?;
    if !arguments.print && opener::open_browser(&page).is_err() {
        super::remark("No browser could be started. Open that file in one, or name one in BROWSER.");
    }
    Ok(0)
}
