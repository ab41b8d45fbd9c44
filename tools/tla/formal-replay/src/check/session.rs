//! One run of the driver, through any number of traces.

use super::driver::Launcher;
use diagnostics::Diagnostic;
use diagnostics::text::shortened;
use model_values::trace::State;
use replay_protocol::difference::{Comparison, Difference};
use replay_protocol::step::{ACTION_VARIABLE, Role, Step, USUAL_PARAMETER_VARIABLE};
use replay_protocol::wire::{self, NoReport};
use std::borrow::Borrow;
use std::fs::File;
use std::time::{Duration, Instant};
use system::peer::{Fault, MAX_LINE_BYTES, Peer};
use system::process::Ending;

const MAX_SHOWN_BYTES: usize = 600;
/// For a driver to clean up after a mismatch.
const TIME_TO_LEAVE: Duration = Duration::from_secs(1);
const ONLY_MESSAGES: &str = "Only messages may go to stdout: send the rest to stderr.";

pub struct Mismatch {
    /// How many steps came before it.
    pub place: u64,
    pub action: String,
    pub call: String,
    pub differences: Vec<Difference>,
}

/// Why a replay has no verdict.
pub enum Halt {
    Trace(Diagnostic),
    Driver { summary: String, last_output: Vec<Diagnostic> },
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Trace(error)
    }
}

/// What the driver did, what to do about it, and the output that shows it.
struct Offence(String, &'static str, String);

pub struct Session<'a> {
    launcher: &'a Launcher,
    peer: Peer,
    /// `step_ok` waits here for the next message, which saves waking the driver twice.
    outbox: Vec<u8>,
    pub deadline: Option<Instant>,
}

impl<'a> Session<'a> {
    pub fn start(launcher: &'a Launcher, log: Option<File>) -> anyhow::Result<Self> {
        Ok(Self {
            launcher,
            peer: launcher.start(log)?,
            outbox: wire::SPEC_IS_VALID.to_vec(),
            deadline: launcher.deadline,
        })
    }

    fn flush(&mut self) {
        self.peer.send(&self.outbox);
        self.outbox.clear();
    }

    /// After a mismatch or a halt, the session is of no further use.
    pub fn replay<S: Borrow<Step>>(
        &mut self,
        mut steps: impl Iterator<Item = Result<S, Diagnostic>>,
        trace_name: &dyn Fn() -> String,
        mut on_step: impl FnMut(&Step),
    ) -> Result<Option<Mismatch>, Halt> {
        let (mut next, mut place) = (steps.next(), 0);
        if next.is_none() {
            return Err(Diagnostic::error(format!("There are no states in {}.", trace_name())).into());
        }
        while let Some(step) = next.transpose()? {
            let step = step.borrow();
            wire::write_step(&mut self.outbox, step);
            self.flush();
            // While the driver works.
            next = steps.next();
            on_step(step);
            let reported = self.receive(step).map_err(|offence| {
                self.halt(offence, &format!("at step {} of {}, {}", place + 1, trace_name(), step.call()))
            })?;
            let differences = Comparison::TLA.differences(step.compared(), &reported);
            if !differences.is_empty() {
                wire::write_mismatch(&mut self.outbox, step, &reported, &differences);
                return Ok(Some(Mismatch { place, action: step.action.clone(), call: step.call(), differences }));
            }
            self.outbox.extend_from_slice(wire::STEP_OK);
            place += 1;
        }
        Ok(None)
    }

    fn step_deadline(&self) -> Instant {
        let own = Instant::now() + self.launcher.step_timeout;
        self.deadline.map_or(own, |deadline| deadline.min(own))
    }

    fn receive(&mut self, step: &Step) -> Result<State, Offence> {
        let deadline = self.step_deadline();
        let line = match self.peer.receive(deadline) {
            Ok(line) => line,
            Err(fault) => return Err(self.offence_of(fault)),
        };
        let mut reported = wire::read_report(line).map_err(|fault| match fault {
            NoReport::Undecodable(cause) => {
                Offence(format!("printed a line that is no valid report_state ({cause})"), ONLY_MESSAGES, shown(line))
            }
            NoReport::OtherMessage(name) => Offence(
                format!("sent `{name}` in place of report_state"),
                "The check speaks first, and a driver does not register.",
                shown(line),
            ),
        })?;
        if !self.peer.unread().is_empty() {
            return Err(Offence(
                "printed more than its one answer".to_owned(),
                ONLY_MESSAGES,
                shown(self.peer.unread()),
            ));
        }
        if self.peer.is_behind() {
            return Err(Offence("answered without reading its input".to_owned(), "", String::new()));
        }
        reported.retain(|(name, _)| match step.variables.iter().find(|variable| variable.name == *name) {
            Some(variable) => variable.role == Role::Compared,
            None => name != ACTION_VARIABLE && name != USUAL_PARAMETER_VARIABLE,
        });
        Ok(reported)
    }

    fn offence_of(&self, fault: Fault) -> Offence {
        let (deed, advice) = match fault {
            Fault::Ended(Ending::Signalled(signal)) => (format!("was killed by signal {signal}"), ""),
            Fault::Ended(Ending::Exited(code)) => (format!("exited with code {code}"), ""),
            Fault::Ended(_) | Fault::ClosedItsOutput => ("closed its stdout".to_owned(), ""),
            Fault::LineTooLong => (format!("printed a line of over {} MiB", MAX_LINE_BYTES >> 20), ""),
            Fault::Silent if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) => (
                "was still at work when the test's time ran out".to_owned(),
                "If it is only slow, raise `timeout` or `shard_count`.",
            ),
            Fault::Silent => (
                format!("gave no answer for {} s", self.launcher.step_timeout.as_secs()),
                "It must answer initial_state and next_step with one line, and flush it. If it is only slow, raise \
                 `step_timeout`.",
            ),
        };
        Offence(deed, advice, shown(self.peer.unread()))
    }

    fn halt(&mut self, Offence(deed, advice, printed): Offence, when: &str) -> Halt {
        let errors = self.peer.stop();
        let mut last_output = Vec::new();
        for (stream, text) in [("stdout", printed), ("stderr", errors)].into_iter().filter(|(_, text)| !text.is_empty())
        {
            last_output.push(Diagnostic::error(format!("Its last output on {stream}:\n{text}")));
        }
        if last_output.is_empty() {
            last_output.push(Diagnostic::note("It printed nothing else."));
        }
        Halt::Driver { summary: format!("The driver {deed}, {when}. {advice}").trim_end().to_owned(), last_output }
    }

    fn say_goodbye(&mut self) {
        self.outbox.extend_from_slice(wire::ALL_STEPS_DONE);
        self.flush();
        self.peer.close_input();
    }

    /// A pass needs a clean exit, since some faults show only then.
    pub fn finish(&mut self) -> Result<(), Halt> {
        self.say_goodbye();
        let deadline = self.step_deadline();
        let fault = match self.peer.receive(deadline).map(shown) {
            Err(Fault::ClosedItsOutput) => Err(self.peer.exit_by(deadline).map_or(Fault::Silent, Fault::Ended)),
            other => other,
        };
        let offence = match fault {
            Err(Fault::Ended(Ending::Exited(0))) if self.peer.unread().is_empty() => return Ok(()),
            Err(Fault::Ended(Ending::Exited(0))) => {
                Offence("printed more".to_owned(), ONLY_MESSAGES, shown(self.peer.unread()))
            }
            Ok(line) => Offence("printed more".to_owned(), ONLY_MESSAGES, line),
            Err(Fault::Silent) => Offence("did not exit".to_owned(), "It must exit on all_steps_done.", String::new()),
            Err(fault) => self.offence_of(fault),
        };
        Err(self.halt(offence, "after the last step"))
    }

    pub fn abandon(mut self) {
        self.say_goodbye();
        self.peer.exit_by(Instant::now() + TIME_TO_LEAVE);
        self.peer.stop();
    }
}

fn shown(output: &[u8]) -> String {
    let start = &output[..output.len().min(4 * MAX_SHOWN_BYTES + 4)];
    shortened(String::from_utf8_lossy(start).trim_end(), MAX_SHOWN_BYTES)
}
