//! The test behind `dafny_check`. Build actions have done the verifying, so it only reads and judges.

use crate::proofs::Proofs;
use anyhow::{Result, bail};
use harness::{Check, Context, Exhibit};
use serde::Deserialize;
use verdicts::finding::{Finding, Scope};

#[derive(Deserialize)]
pub struct Request {
    proofs: Proofs,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        if let Some(argument) = std::env::args().nth(1) {
            bail!("the argument {argument} cannot reach Dafny, which ran in the build. Use `dafny_flags`.");
        }
        match self.proofs.judge(&context.runfiles, finding)? {
            Some(_) if finding.metrics["proofs"] == 0 => finding.stop("The program has nothing to prove."),
            Some(summary) => finding.finish(Scope::Proved, summary),
            None => {}
        }
        Ok(Exhibit::default())
    }
}
