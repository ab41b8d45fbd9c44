//! What verifying one file showed. It is cached, so it holds only what another run would show again.

use crate::record::{Assumption, Fault, Message, Outcome, Proof, Record};
use crate::sources::Unit;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use system::files;

pub const SCHEMA_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verification {
    pub schema_version: u32,
    pub root: String,
    /// Of the code of the root and of all that it includes.
    pub digests: BTreeMap<String, String>,
    pub resource_limit: u64,
    pub flags: Vec<String>,
    pub dafny_version: String,
    pub solver_version: Option<String>,
    /// Those about no one proof. After an error among them, the proofs show nothing.
    pub messages: Vec<Message>,
    pub findings: Vec<Assumption>,
    #[serde(default)]
    pub faults: Vec<Fault>,
    pub proofs: Vec<Proof>,
}

impl Verification {
    /// Fails on whatever might go another way the next time, and whenever Dafny's accounts of the run disagree.
    pub fn from_records(unit: &Unit, records: Vec<Record>) -> Result<Self> {
        let digests = unit.files.iter().map(|(path, code)| (path.clone(), files::sha256(code.as_bytes()))).collect();
        let mut this = Self { schema_version: SCHEMA_VERSION, root: unit.root.clone(), digests, ..Self::default() };
        let (mut scheduled, mut exit) = (None, None);
        for record in records {
            match record {
                Record::Crash { message } => bail!("Dafny had an internal error: {message}"),
                Record::Resolved { files } => {
                    let read: BTreeSet<_> = files.iter().collect();
                    let strangers: Vec<_> = read.into_iter().filter(|path| !unit.files.contains_key(*path)).collect();
                    ensure!(strangers.is_empty(), "Dafny read {strangers:?}, which is in neither `srcs` nor `deps`");
                }
                Record::Message(message) => match this.proofs.last_mut() {
                    Some(proof) if message.is_from_verifier && !(message.is_error && proof.holds()) => {
                        proof.messages.push(message);
                    }
                    _ if message.is_error && (scheduled.is_some() || message.is_from_verifier) => {
                        bail!("Dafny could not go on: {}", message.text)
                    }
                    _ => this.messages.push(message),
                },
                Record::Refusal(message) => this.messages.push(message),
                Record::Finding(finding) => this.findings.push(finding),
                Record::Fault(fault) => this.faults.push(fault),
                Record::Scheduled { proofs, solver } => (scheduled, this.solver_version) = (Some(proofs), solver),
                Record::Proof(proof) if proof.has(Outcome::Unsettled) => {
                    bail!("the solver failed on {}, or ran out of time or memory", proof.name)
                }
                Record::Proof(proof) => this.proofs.push(proof),
                Record::Exit { code, printed } => exit = Some((code, printed)),
                Record::Finished { version } => this.dafny_version = version,
                _ => {}
            }
        }
        let (code, printed) = exit.filter(|_| !this.dafny_version.is_empty()).context("Dafny did not finish")?;
        let is_consistent = match scheduled {
            Some(count) => count == this.proofs.len() && this.agrees_with(code, &printed),
            None => code == 2 && this.messages.iter().any(|message| message.is_error),
        };
        ensure!(is_consistent, "Dafny's summary, exit code ({code}) and proofs do not agree. It printed:\n{printed}");
        Ok(this)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|each| each == flag)
    }

    /// The search for contradictions makes some proofs far dearer. Those that it exhausted are taken from a run without it.
    pub fn settle_with(&mut self, plain: Self) {
        for again in plain.proofs.into_iter().filter(|proof| !proof.has(Outcome::OutOfResource)) {
            let is_same = |proof: &&mut Proof| proof.name == again.name && proof.location == again.location;
            if let Some(proof) = self.proofs.iter_mut().find(is_same).filter(|it| it.has(Outcome::OutOfResource)) {
                *proof = Proof { is_second_try: true, ..again };
            }
        }
    }

    /// Checks every counter of the summary line. One that we do not know is a disagreement.
    fn agrees_with(&self, code: i32, printed: &str) -> bool {
        let mut summaries =
            printed.lines().filter_map(|line| line.strip_prefix("Dafny program verifier finished with "));
        let (Some(summary), None) = (summaries.next(), summaries.next()) else { return false };
        let count =
            |wanted| self.proofs.iter().flat_map(|proof| &proof.outcomes).filter(|each| **each == wanted).count();
        let (mut verified, mut errors, mut exhausted) = (None, None, 0);
        for counter in summary.split(", ") {
            match counter.split_once(' ').and_then(|(number, what)| Some((number.parse::<usize>().ok()?, what))) {
                Some((number, "verified")) => verified = Some(number),
                Some((number, "error" | "errors")) => errors = Some(number),
                Some((number, "out of resource")) => exhausted = number,
                _ => return false,
            }
        }
        verified == Some(count(Outcome::Valid))
            && errors.is_some_and(|errors| (errors == 0) == (count(Outcome::Invalid) == 0))
            && exhausted == count(Outcome::OutOfResource)
            && code == if self.proofs.iter().all(Proof::holds) { 0 } else { 4 }
    }
}
