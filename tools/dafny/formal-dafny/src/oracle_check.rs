//! The test behind `dafny_oracle_check`.

use crate::peers::{Conversation, Peers};
use crate::proofs::Proofs;
use anyhow::{Context as _, Result, bail, ensure};
use dafny_oracle::compare::{Answer, Comparison, Mismatch, Plan, Tally};
use dafny_oracle::notation::{Notation, parse_json};
use dafny_oracle::signature::{Range, Signature};
use diagnostics::text::{counted, did_you_mean, shortened};
use diagnostics::{Diagnostic, Severity};
use harness::{Check, Context, Exhibit};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::env;
use system::bazel_test::{BazelTest, Shard};
use system::files;
use system::program::Driver;
use verdicts::caveat::Caveat;
use verdicts::finding::{Finding, Scope};
use verdicts::result::{Fields, Property, PropertyResult, Status};

const SHOWN_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
pub struct Request {
    proofs: Proofs,
    function: String,
    signature: String,
    oracle: Driver,
    driver: Driver,
    /// For the driver that calls C#.
    csharp_method: Option<String>,
    /// JSON texts.
    cases: Vec<String>,
    ranges: BTreeMap<String, Range>,
    samples: u64,
    seed: i32,
    max_length: usize,
    case_timeout: u64,
}

impl Check for Request {
    fn run(self, context: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let shard = context.test.accept_sharding()?;
        let is_proved = self.proofs.judge(&context.runfiles, finding)?.is_some();
        (finding.bounds, finding.metrics, finding.properties) = (Fields::default(), Fields::default(), Vec::new());
        finding.diagnostics.retain(|each| each.severity != Severity::Note || each.location.is_some());
        let mut status = Status::Unknown;
        // The proofs are a premise here. A failed one must not pass for the mismatch that a control expects.
        if !is_proved {
            finding.stop("Nothing was compared, as the oracle is not verified.");
        } else if let Err(error) = self.compare(context, shard, finding) {
            finding.diagnostics.extend(diagnostics::from_error(error));
            finding.stop(format!("The comparison with {} did not finish.", self.function));
        } else {
            status = if finding.violations.is_empty() { Status::Holds } else { Status::Violated };
        }
        finding.properties.push(PropertyResult { property: Property::named("agreement", &self.function), status });
        Ok(Exhibit::default())
    }
}

impl Request {
    fn plan(&self, signature: &Signature, shard: Shard) -> Result<Plan> {
        ensure!(self.samples >= shard.count || shard.count == 1, "there are more shards than `samples`");
        let read = |(case, number): (&String, u32)| {
            let read = parse_json(case.as_bytes()).and_then(|value| signature.read_fields(&signature.inputs, &value));
            read.with_context(|| format!("case {number} of `cases`, {}", shortened(case, 200)))
        };
        Ok(Plan {
            cases: self.cases.iter().zip(1..).map(read).collect::<Result<_>>()?,
            samples: shard.share_of(self.samples),
            seed: u64::from(self.seed.cast_unsigned()) + (shard.index << 32),
            max_length: self.max_length,
        })
    }

    fn compare(&self, Context { test, runfiles, .. }: &Context, shard: Shard, finding: &mut Finding) -> Result<()> {
        let signature = &self.narrowed(files::read_json(&runfiles.path(&self.signature)?)?)?;
        let plan = self.plan(signature, shard)?;
        let oracle = Conversation::start("oracle", self.oracle.command(runfiles)?, self.case_timeout, test)?;
        let mut command = self.driver.command(runfiles)?;
        command.args(&self.csharp_method).args(env::args_os().skip(1));
        let driver = Conversation::start("driver", command, self.case_timeout, test)?;
        let mut comparison =
            Comparison { signature, sides: &mut Peers { signature, oracle, driver }, tally: Tally::default() };
        let (outcome, tally) = (comparison.run(&plan), comparison.tally);
        finding.metrics.extend([
            ("cases", json!(tally.cases)),
            ("samples", json!(tally.samples)),
            ("outside_precondition", json!(tally.outside_precondition)),
            ("skipped", json!(tally.skipped)),
        ]);
        if let Some(reason) = &tally.first_skip {
            finding.raise(Caveat::SkippedInputs {
                inputs: counted(tally.skipped, "allowed input"),
                reason: reason.clone(),
            });
        }
        match outcome? {
            Some(mismatch) => self.reject(signature, &mismatch, &tally, test, finding),
            None => {
                self.finish(&plan, &tally, finding);
                Ok(())
            }
        }
    }

    fn narrowed(&self, mut signature: Signature) -> Result<Signature> {
        for (name, range) in &self.ranges {
            let advice = did_you_mean(name, signature.inputs.iter().map(|input| &*input.name));
            let Some(input) = signature.inputs.iter_mut().find(|input| input.name == *name) else {
                bail!("`ranges` names {name}, which is no parameter of {}.{advice}", self.function)
            };
            input.range = input.range.within(*range);
        }
        Ok(signature)
    }

    fn finish(&self, plan: &Plan, tally: &Tally, finding: &mut Finding) {
        let ranges = self.ranges.iter().map(|(name, range)| {
            let end = |bound: Option<i128>| bound.map(|bound| bound.to_string()).unwrap_or_default();
            (name, format!("{}..{}", end(range.min), end(range.max)))
        });
        let is_total = tally.is_exhaustive && tally.skipped == 0;
        finding.bounds.extend([
            ("cases", json!(tally.cases)),
            ("samples", json!(tally.samples)),
            ("seed", json!(plan.seed)),
            ("max_length", json!(plan.max_length)),
            ("ranges", json!(ranges.collect::<BTreeMap<_, _>>())),
        ]);
        let (cases, samples) =
            (counted(tally.cases, "listed case"), counted(tally.samples, "distinct generated input"));
        let reach = match is_total {
            true if self.ranges.is_empty() => "Those are all that meet the precondition.".to_owned(),
            true => "Those are all within `ranges` that meet the precondition.".to_owned(),
            false => format!("The seed was {}.", plan.seed),
        };
        if !is_total || !self.ranges.is_empty() {
            finding.raise(Caveat::UntriedInputs);
        }
        let summary =
            format!("The program agrees with the verified {} on {cases} and {samples}. {reach}", self.function);
        finding.finish(if is_total { Scope::EveryInput } else { Scope::Sampled }, summary);
    }

    fn reject(
        &self,
        signature: &Signature,
        mismatch: &Mismatch,
        tally: &Tally,
        test: &BazelTest,
        finding: &mut Finding,
    ) -> Result<()> {
        let input = |notation, terms: &[_]| signature.write_fields(notation, &signature.inputs, terms);
        let expected = |notation| signature.write_results(notation, &mismatch.expected);
        let actual = |notation| match &mismatch.actual {
            Answer::Results(terms) => signature.write_results(notation, terms),
            Answer::Error(text) | Answer::Skip(text) if notation == Notation::Dafny => format!("an error: {text}"),
            Answer::Error(text) | Answer::Skip(text) => json!({"error": text}).to_string(),
        };
        let cut = |text: String| shortened(&text, SHOWN_CHARACTERS);
        let call = cut(format!("{}({})", self.function, input(Notation::Dafny, &mismatch.input)));
        let (wanted, found) = (cut(expected(Notation::Dafny)), cut(actual(Notation::Dafny)));
        let mut text = format!("{call}\nDafny gives:       {wanted}\nthe program gives: {found}");
        if let Some(width) = mismatch.overflow_width() {
            text += &format!("\nThe difference is that of an overflow at {width} bits.");
        }
        finding.diagnostics.push(Diagnostic::error(text));
        if let Some(first) = tally.first_failure.as_ref().filter(|first| **first != mismatch.input) {
            finding.diagnostics.push(Diagnostic::note(format!("shrunk from {}", cut(input(Notation::Dafny, first)))));
        }
        let case = cut(input(Notation::Starlark, &mismatch.input));
        finding.diagnostics.push(Diagnostic::note(format!("to keep this input, add to `cases`: {case}")));
        finding.sections.insert("mismatch", json!({"call": call, "expected": wanted, "actual": found}));

        // By hand, since serde_json would round a large integer.
        let (inputs, wanted, found) =
            (input(Notation::Json, &mismatch.input), expected(Notation::Json), actual(Notation::Json));
        let stored =
            format!("{{\"schema_version\": 1, \"inputs\": {inputs}, \"expected\": {wanted}, \"actual\": {found}}}\n");
        files::write(&test.outputs.join("mismatch.json"), stored)?;
        let agreed = counted(tally.cases + tally.samples, "input");
        let summary = format!("The program differs from the verified {}, after agreeing on {agreed}.", self.function);
        finding.violate([Property::named("mismatch", &self.function)], summary);
        Ok(())
    }
}
