//! The commands, and what each prints.

use crate::questions::{Move, Oracle, Outlook};
use anyhow::{Context, Result, bail, ensure};
use diagnostics::Diagnostics;
use diagnostics::text::counted;
use harness::report::say;
use harness::trace_log::{TraceLog, changes};
use serde::Deserialize;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};
use system::files;
use system::runfiles::Runfiles;
use tla_model::model::Model;
use tlc::jvm::Jvm;
use tlc::live_output::LOG_FILE;
use tlc::runtime::Runtime;
use tlc::search::Search;
use tlc::working_files::{self, DataFile};

const HELP: &str = "\
  EXPRESSION  evaluate it in this state
  :actions    list the steps that are possible here
  :take N     take the step of that number. :N does the same.
  :back       undo the last step
  :state      show this state
  :trace      show the steps so far
  :load       follow the check's last counterexample
  :quit";

#[derive(Deserialize)]
pub struct Request {
    runtime: Runtime,
    model: String,
    search: Search,
    data: Vec<DataFile>,
    /// The check's directory within `bazel-testlogs`.
    test_logs: String,
}

struct Session {
    oracle: Oracle,
    test_logs: PathBuf,
    path: Vec<Move>,
    outlook: Outlook,
}

pub fn run(request: Request) -> Result<()> {
    let runfiles = Runfiles::locate()?;
    let model: Model = files::read_json(&runfiles.path(&request.model)?)?;
    Diagnostics::check(model.diagnostics.iter().filter(|each| each.is_error()).cloned().collect())?;
    let jvm = Jvm::stage(&request.runtime.found_in(&runfiles)?, &env::temp_dir())?;
    working_files::stage(&request.data, &runfiles, &jvm.working_directory())?;
    let jars = model.jars.iter().map(|jar| runfiles.path(jar)).collect::<Result<_>>()?;
    // The runfiles are in <configuration>/bin, beside <configuration>/testlogs.
    let here = env::current_dir()?;
    let configuration = here.ancestors().find(|each| each.join("testlogs").is_dir()).unwrap_or(&here);
    let test_logs = configuration.join("testlogs").join(&request.test_logs);
    let oracle = Oracle { jvm, model, search: request.search, jars };
    let mut session = Session { oracle, test_logs, path: Vec::new(), outlook: Outlook::default() };

    say(&format!("Module {}. Type an expression, or :help.", session.oracle.model.root));
    if session.oracle.model.has_behaviour {
        session.start().unwrap_or_else(complain);
    }
    loop {
        if io::stdin().is_terminal() {
            write!(io::stdout(), "{}> ", session.path.len()).and_then(|()| io::stdout().flush())?;
        }
        match io::stdin().lines().next().transpose()?.as_deref().map(str::trim) {
            None | Some(":quit" | ":q") => return Ok(()),
            Some(line) => session.obey(line).unwrap_or_else(complain),
        }
    }
}

fn complain(error: anyhow::Error) {
    diagnostics::from_error(error).iter().for_each(|each| say(&each.to_string()));
}

impl Session {
    fn start(&mut self) -> Result<()> {
        self.outlook = self.oracle.follow(&[], 0)?;
        if self.outlook.count == 1 { self.take(1) } else { self.list_choices() }
    }

    fn digests(&self) -> Vec<String> {
        self.path.iter().map(|step| step.digest.clone()).collect()
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let Some(command) = line.strip_prefix(':') else {
            return if line.is_empty() {
                Ok(())
            } else {
                self.oracle.evaluate(&self.digests(), line).map(|value| say(&value))
            };
        };
        match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["help"] => say(HELP),
            ["actions"] => self.list_choices()?,
            ["state"] => say(&changes(&Vec::new(), &self.path.last().context("no state is chosen yet")?.step().state)),
            ["trace"] => self.show_path(),
            ["back"] => {
                self.path.pop().context("there is no step to undo")?;
                self.arrive()?;
            }
            ["load"] => self.load()?,
            ["take", number] | [number] if let Ok(number) = number.parse() => self.take(number)?,
            _ => bail!("there is no command :{command}. These are the commands:\n{HELP}"),
        }
        Ok(())
    }

    fn take(&mut self, number: usize) -> Result<()> {
        let choice = number.checked_sub(1).and_then(|index| self.outlook.choices.get(index));
        let choice = choice.with_context(|| format!("there is no step {number} here. :actions lists them."))?.clone();
        say(&self.described(&format!("Step {}:", self.path.len() + 1), &choice));
        self.path.push(choice);
        self.arrive()
    }

    fn arrive(&mut self) -> Result<()> {
        self.outlook = Outlook::default();
        self.outlook = self.oracle.follow(&self.digests(), self.path.len())?;
        self.list_choices()
    }

    fn described(&self, heading: &str, next: &Move) -> String {
        let (before, step) = (self.path.last().map(|last| last.step().state).unwrap_or_default(), next.step());
        format!("{heading} {}\n{}", step.action.as_deref().unwrap_or("Initial state"), changes(&before, &step.state))
    }

    fn list_choices(&self) -> Result<()> {
        let Outlook { choices, count, violated, guards, .. } = &self.outlook;
        ensure!(*count > 0 || !self.path.is_empty(), "the model has no initial state");
        violated.iter().for_each(|name| say(&format!("This state violates {name}.")));
        say(&if *count == 0 {
            "No step is possible.".to_owned()
        } else {
            format!("{}:", counted(*count as u64, "choice"))
        });
        guards.iter().for_each(|guard| say(&guard.to_string()));
        (1..).zip(choices).for_each(|(number, choice)| say(&self.described(&format!("  :{number}"), choice)));
        if choices.len() < *count {
            say(&format!("  ... and {} more, which cannot be chosen.", count - choices.len()));
        }
        Ok(())
    }

    fn show_path(&self) {
        let mut log = TraceLog::new(self.path.len(), None);
        self.path.iter().for_each(|each| log.step(each.step()));
        say(log.finish().trim_end());
    }

    fn load(&mut self) -> Result<()> {
        let wanted = last_counterexample(&self.test_logs);
        ensure!(
            !wanted.is_empty(),
            "the check's last run left no counterexample on this machine. Run it with `bazel test`."
        );
        self.outlook = self.oracle.follow(&wanted, 0)?;
        self.path = std::mem::take(&mut self.outlook.passed);
        self.show_path();
        if self.path.len() < wanted.len() {
            say(&format!("The model no longer allows step {} of the {}.", self.path.len() + 1, wanted.len()));
        }
        self.list_choices()
    }
}

/// Of the test, or of the first of its shards that has one.
fn last_counterexample(test_logs: &Path) -> Vec<String> {
    let mut shards: Vec<_> =
        fs::read_dir(test_logs).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    shards.sort();
    let logs = [test_logs.to_owned()].into_iter().chain(shards).map(|each| each.join("test.outputs").join(LOG_FILE));
    let mut paths = logs.flat_map(fs::read).map(|log| tlc::path::in_log(&files::decode_source(&log)));
    paths.find(|path| !path.is_empty()).unwrap_or_default()
}
