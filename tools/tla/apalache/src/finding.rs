//! What a run showed. Apalache's exit code is 0 for several outcomes that show nothing, so all its signs must agree.

use crate::behaviour::Behaviour;
use crate::pipe::Run;
use system::process::Ending;

const COUNTEREXAMPLE: i32 = 12;
const UNSUPPORTED: i32 = 75;
const MISTYPED: i32 = 120;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    WellTyped,
    /// Nothing is violated, and this execution has the full length.
    Holds(Behaviour),
    /// At least one, in the order found.
    Violated(Vec<Behaviour>),
    /// The runs of a simulation.
    Sampled(Vec<Behaviour>),
    /// Every execution stops before the full length. If Apalache looked for deadlocks, here is one.
    TooShort(Option<Behaviour>),
    NoInitialState,
    /// No values satisfy the assumptions and the constants' predicate.
    NoConstants,
    SolverGaveUp,
    Mistyped,
    Unsupported,
    OutOfMemory,
    TimedOut,
    /// The transcript's errors say why.
    Failed,
    /// The signs disagree, or one is missing, as this says.
    Unconfirmed(String),
}

impl Finding {
    pub fn behaviours(&mut self) -> &mut [Behaviour] {
        match self {
            Self::Holds(behaviour) | Self::TooShort(Some(behaviour)) => std::slice::from_mut(behaviour),
            Self::Violated(behaviours) | Self::Sampled(behaviours) => behaviours,
            _ => &mut [],
        }
    }
}

/// What is known without the outcome of a search, or else the exit code.
fn confirmed_exit_code(run: &Run) -> Result<i32, Finding> {
    Err(match run.ending {
        _ if run.transcript.ran_out_of_memory => Finding::OutOfMemory,
        Ending::TimedOut => Finding::TimedOut,
        Ending::Signalled(signal) => Finding::Unconfirmed(format!("its JVM was killed by signal {signal}")),
        Ending::Stopped => Finding::Unconfirmed("its output broke off".to_owned()),
        Ending::Exited(code) if run.transcript.exit_code != Some(code) => {
            Finding::Unconfirmed(format!("it exited with {code} before it finished"))
        }
        Ending::Exited(MISTYPED) if !run.transcript.errors.is_empty() => Finding::Mistyped,
        Ending::Exited(UNSUPPORTED) => Finding::Unsupported,
        Ending::Exited(code @ (0 | COUNTEREXAMPLE)) => return Ok(code),
        Ending::Exited(_) => Finding::Failed,
    })
}

pub fn of_typecheck(run: &Run) -> Finding {
    match confirmed_exit_code(run) {
        Ok(0) if run.transcript.is_well_typed && run.transcript.errors.is_empty() => Finding::WellTyped,
        Ok(_) => Finding::Unconfirmed("it did not say that the model is well typed".to_owned()),
        Err(finding) => finding,
    }
}

/// Of a search that was asked for `length` steps and an example.
pub fn of_search(run: &Run, length: u32) -> Finding {
    confirmed_exit_code(run).and_then(|code| search_outcome(run, code, length)).unwrap_or_else(|finding| finding)
}

/// Of a simulation that checks nothing.
pub fn of_simulation(run: &Run) -> Finding {
    let runs = (1..).map_while(|number| run.traces.get(&format!("example{number}")));
    match (confirmed_exit_code(run), runs.map(|itf| Behaviour::read(itf)).collect::<Result<Vec<_>, _>>()) {
        (Err(finding), _) => finding,
        (Ok(0), _) if run.transcript.steps.is_none() => Finding::NoInitialState,
        (Ok(0), Ok(runs)) if !runs.is_empty() => Finding::Sampled(runs),
        (_, Err(error)) => Finding::Unconfirmed(error.to_string()),
        _ => Finding::Unconfirmed("its simulation left no runs".to_owned()),
    }
}

fn search_outcome(run: &Run, code: i32, length: u32) -> Result<Finding, Finding> {
    let transcript = &run.transcript;
    let unconfirmed = |reason: &str| Finding::Unconfirmed(reason.to_owned());
    let read = |itf: &Vec<u8>| Behaviour::read(itf).map_err(|error| Finding::Unconfirmed(error.to_string()));
    let [outcome] = &transcript.outcomes[..] else { return Err(unconfirmed("it did not state one outcome")) };
    let has_no_model = transcript.errors.iter().any(|error| error.text.ends_with("No SMT model."));
    Ok(match (&**outcome, code) {
        // When it looks for several violations, the end of all executions hides those that it found.
        ("Error", COUNTEREXAMPLE) | ("ExecutionsTooShort", 0) if transcript.violated.is_some() => {
            let traces = (1..).map_while(|number| run.traces.get(&format!("violation{number}")));
            let traces = traces.map(|itf| Ok(read(itf)?.with_loop_closed())).collect::<Result<Vec<_>, _>>()?;
            if traces.is_empty() || traces.iter().any(|trace| trace.states.is_empty()) {
                return Err(unconfirmed("it reported a violation, and wrote no counterexample"));
            }
            Finding::Violated(traces)
        }
        ("SmtTimeout" | "RuntimeError", _) => Finding::SolverGaveUp,
        _ if transcript.solver_gave_up => Finding::SolverGaveUp,
        ("Deadlock", COUNTEREXAMPLE) if transcript.steps.is_none() && has_no_model => Finding::NoConstants,
        ("Deadlock" | "ExecutionsTooShort", _) if transcript.steps.is_none() => Finding::NoInitialState,
        ("Deadlock" | "ExecutionsTooShort", _) => {
            Finding::TooShort(run.traces.get("violation0").map(read).transpose()?)
        }
        ("NoError", 0) if transcript.violated.is_some() || !transcript.errors.is_empty() => {
            unconfirmed("it reported both success and an error")
        }
        ("NoError", 0) if transcript.reported_length != Some(length) => unconfirmed("it reported another length"),
        ("NoError", 0) => match run.traces.get("example0").map(read).transpose()? {
            Some(witness) if witness.states.len() == length as usize + 1 => Finding::Holds(witness),
            _ if transcript.warnings.iter().any(|each| each.text.contains("shorter than")) => Finding::TooShort(None),
            _ => unconfirmed("it showed no execution of the full length"),
        },
        _ => Finding::Unconfirmed(format!("its outcome is {outcome}, and its exit code {code}")),
    })
}
