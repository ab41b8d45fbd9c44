//! Gives a search with several workers the outcome that it would have with one.
//!
//! The bridge tells when the order of the workers may have chosen the failure. Only then is the search repeated.

use anyhow::Result;
use diagnostics::Diagnostic;
use harness::Exhibit;
use harness::report::say;
use std::time::Duration;
use system::process::Ending;
use tlc::judge;
use tlc::live_output::LOG_FILE;
use tlc::run::Setting;
use tlc::search::Search;
use verdicts::finding::Finding;

/// Whoever waits for a counterexample gets it within about twice the time, and this.
const PATIENCE: Duration = Duration::from_secs(30);

/// Without `must_settle_order`, it gives up on one worker soon, and reports the failure that it has.
pub fn search(setting: &Setting, search: &Search, must_settle_order: bool, finding: &mut Finding) -> Result<Exhibit> {
    let (mut transcript, mut ending) = setting.search(&setting.test.outputs, search, finding)?;
    if search.simulation.is_none()
        && transcript.depends_on_order()
        && search.workers_for(setting.model, &setting.runtime.read_features()?) > 1
    {
        say("The search failed. It is repeated with one worker, so that the counterexample does not vary.");
        let hurried = setting.test.ending_within(setting.test.elapsed() + PATIENCE);
        let test = if must_settle_order { setting.test } else { &hurried };
        let alone = Setting { test, runtime: setting.runtime.clone(), ..*setting };
        let outputs = tempfile::tempdir_in(&test.scratch)?;
        let search = Search { workers: 1, duration: None, engine: None, ..search.clone() };
        match alone.search(outputs.path(), &search, &mut Finding::default())? {
            (mut again, end @ Ending::Exited(1..)) if again.has_ended() => {
                std::fs::copy(outputs.path().join(LOG_FILE), test.outputs.join(LOG_FILE))?;
                again.compiled = transcript.compiled;
                (transcript, ending) = (again, end);
            }
            _ => finding.diagnostics.push(Diagnostic::note(
                "One worker did not get as far, so another run may show another counterexample.",
            )),
        }
    }
    Ok(judge::judge(setting.model, search, transcript, ending, finding)?)
}
