//! What tools/dafny/dafny/csharp prints: one record a line. Its places are in the code, not in the user's files.

use crate::sources::Sources;
use diagnostics::text::shortened;
use diagnostics::{Diagnostic, Location};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Message(Message),
    /// The bridge's own objection to a program that Dafny accepts.
    Refusal(Message),
    Crash {
        message: String,
    },
    /// A root has resolved, and these are the files that Dafny read for it.
    Resolved {
        files: Vec<String>,
    },
    Declaration(Declaration),
    Finding(Assumption),
    Fault(Fault),
    Scheduled {
        proofs: usize,
        solver: Option<String>,
    },
    Proving {
        name: String,
    },
    Proof(Proof),
    Signature(serde_json::Value),
    /// What could be an oracle, when the name given is not found.
    Candidates {
        names: Vec<String>,
    },
    /// One of Dafny's commands has ended.
    Exit {
        code: i32,
        printed: String,
    },
    Finished {
        version: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    #[serde(default)]
    pub is_error: bool,
    #[serde(default)]
    pub is_from_verifier: bool,
    pub location: Option<Location>,
    pub text: String,
    #[serde(default)]
    pub related: Vec<Message>,
}

#[derive(Deserialize)]
pub struct Declaration {
    pub name: String,
    pub kind: String,
    pub arity: u32,
    pub first: Location,
    pub last: Location,
}

/// Something that is taken on trust.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assumption {
    pub kind: String,
    pub name: String,
    pub location: Option<Location>,
}

/// A place where a fault of Dafny's that we cannot mend may let it prove what is false.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub name: String,
    /// What Dafny does there, as a predicate.
    pub fault: String,
    pub location: Option<Location>,
}

/// One member's verification.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    pub name: String,
    pub location: Option<Location>,
    pub seed: Option<u32>,
    /// Of each query to the solver.
    pub outcomes: Vec<Outcome>,
    pub obligations: u64,
    pub resources: u64,
    #[serde(default)]
    pub messages: Vec<Message>,
    /// Whether it lacks a postcondition that the search for contradictory assumptions would look at.
    #[serde(default)]
    pub promises_nothing: bool,
    /// Whether it fitted its limit only without the search for contradictory assumptions.
    #[serde(default)]
    pub is_second_try: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Valid,
    Invalid,
    OutOfResource,
    /// A timeout, a lack of memory, or a solver that failed. Another run may differ.
    #[serde(other)]
    Unsettled,
}

impl Proof {
    pub fn has(&self, outcome: Outcome) -> bool {
        self.outcomes.contains(&outcome)
    }

    pub fn holds(&self) -> bool {
        self.outcomes.iter().all(|outcome| *outcome == Outcome::Valid)
    }
}

impl Message {
    /// At the place in the user's file. An error quotes its line, and each line that it points to.
    pub fn diagnostic(&self, sources: &Sources, prefix: &str) -> Diagnostic {
        let place = |message: &Self| message.location.as_ref().and_then(|place| sources.locate(place));
        let quoted = |message: &Self| {
            let line = message.location.as_ref().filter(|_| self.is_error).and_then(|place| sources.quote(place));
            let line = line.map(|line| format!("\n| {}", shortened(line, 160)));
            message.text.trim_end().to_owned() + &line.unwrap_or_default()
        };
        let mut text = prefix.to_owned() + &quoted(self);
        for related in &self.related {
            text += &format!("\n{}{}", place(related).map(|at| format!("{at}: ")).unwrap_or_default(), quoted(related));
        }
        if self.is_error { Diagnostic::error(text) } else { Diagnostic::warning(text) }.at(place(self))
    }
}
