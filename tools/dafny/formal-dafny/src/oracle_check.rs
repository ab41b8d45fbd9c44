//! The test behind `dafny_oracle_check`.

use crate::check::Proofs;
use crate::peers::{Peers, Program};
use anyhow::{Context, Result, bail, ensure};
use dafny_oracle::compare::{Answer, Comparison, Mismatch, Plan, Tally};
use dafny_oracle::notation::{Notation, parse_json};
use dafny_oracle::signature::{Range, Signature};
use diagnostics::text::{counted, did_you_mean, shortened};
use diagnostics::{Diagnostic, Severity};
use harness::report;
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::env;
use system::bazel_test::BazelTest;
use system::files;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Fields, Property, PropertyResult, Status, Verdict};

const SHOWN_CHARACTERS: usize = 2000;

#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    proofs: Proofs,
    function: String,
    signature: String,
    oracle: Program,
    driver: Program,
    /// JSON texts.
    cases: Vec<String>,
    ranges: BTreeMap<String, Range>,
    samples: u64,
    seed: i32,
    max_length: usize,
    case_timeout: u64,
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let shard = test.accept_sharding()?;
    let mut result = CheckResult::new(&request.label, "dafny_oracle_check", &request.expect);
    let (proved, proof_summary) = request.proofs.judge(&runfiles, &mut result)?;
    // The proofs are a premise here. A failed one must not pass for the mismatch that a control expects.
    (result.violations, result.properties) = (Vec::new(), Vec::new());
    (result.bounds, result.metrics) = (Fields::default(), Fields::default());
    result.diagnostics.retain(|each| each.severity != Severity::Note || each.location.is_some());

    let plan = |signature: &Signature| -> Result<Plan> {
        ensure!(request.samples >= shard.count || shard.count == 1, "there are more shards than `samples`");
        let read = |(case, number): (&String, u32)| {
            let read = parse_json(case.as_bytes()).and_then(|value| signature.read_fields(&signature.inputs, &value));
            read.with_context(|| format!("case {number} of `cases`, {}", shortened(case, 200)))
        };
        Ok(Plan {
            cases: request.cases.iter().zip(1..).map(read).collect::<Result<_>>()?,
            samples: shard.share_of(request.samples),
            seed: u64::from(request.seed.cast_unsigned()) + (shard.index << 32),
            max_length: request.max_length,
        })
    };
    let (verdict, summary) = match proved {
        Verdict::Passed => request.compare(&test, &runfiles, plan, &mut result).unwrap_or_else(|error| {
            result.diagnostics.push(Diagnostic::error(format!("{error:#}")));
            (Verdict::Incomplete, format!("The comparison with {} did not finish.", request.function))
        }),
        _ => (Verdict::Incomplete, format!("Nothing was compared, as the oracle is not verified. {proof_summary}")),
    };
    let status = match verdict {
        Verdict::Passed => Status::Holds,
        Verdict::Rejected => Status::Violated,
        Verdict::Incomplete => Status::Unknown,
    };
    result.properties.push(PropertyResult { property: Property::named("agreement", &request.function), status });
    result.conclude(verdict, summary);
    report::publish(&test, &result, None, None)?;
    Ok(result.exit_code())
}

impl Request {
    fn compare(
        &self,
        test: &BazelTest,
        runfiles: &Runfiles,
        plan: impl Fn(&Signature) -> Result<Plan>,
        result: &mut CheckResult,
    ) -> Result<(Verdict, String)> {
        let signature = &self.narrowed(files::read_json(&runfiles.path(&self.signature)?)?)?;
        let plan = plan(signature)?;
        let oracle = self.oracle.start("oracle", self.case_timeout, test, runfiles)?;
        let driver = self.driver.with(env::args().skip(1)).start("driver", self.case_timeout, test, runfiles)?;
        let mut comparison =
            Comparison { signature, sides: &mut Peers { signature, oracle, driver }, tally: Tally::default() };
        let (outcome, tally) = (comparison.run(&plan), comparison.tally);
        result.metrics.extend([
            ("cases", json!(tally.cases)),
            ("samples", json!(tally.samples)),
            ("outside_precondition", json!(tally.outside_precondition)),
            ("skipped", json!(tally.skipped)),
        ]);
        if let Some(reason) = &tally.first_skip {
            let inputs = counted(tally.skipped, "allowed input");
            let text =
                format!("the program could not take {inputs}, so it covers less than the proof. The first: {reason}");
            result.diagnostics.push(Diagnostic::warning(text));
        }
        match outcome? {
            Some(mismatch) => self.reject(signature, &mismatch, &tally, test, result),
            None => Ok((Verdict::Passed, self.shown(&plan, &tally, result))),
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

    fn shown(&self, plan: &Plan, tally: &Tally, result: &mut CheckResult) -> String {
        let ranges = self.ranges.iter().map(|(name, range)| {
            let end = |bound: Option<i128>| bound.map(|bound| bound.to_string()).unwrap_or_default();
            (name, format!("{}..{}", end(range.min), end(range.max)))
        });
        let is_total = tally.is_exhaustive && tally.skipped == 0;
        result.bounds.extend([
            ("scope", json!(if is_total { "every_input" } else { "sampled" })),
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
            false => format!("The seed was {}. Other inputs were not tried.", plan.seed),
        };
        format!("The program agrees with the verified {} on {cases} and {samples}. {reach}", self.function)
    }

    fn reject(
        &self,
        signature: &Signature,
        mismatch: &Mismatch,
        tally: &Tally,
        test: &BazelTest,
        result: &mut CheckResult,
    ) -> Result<(Verdict, String)> {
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
        result.diagnostics.push(Diagnostic::error(text));
        if let Some(first) = tally.first_failure.as_ref().filter(|first| **first != mismatch.input) {
            result.diagnostics.push(Diagnostic::note(format!("shrunk from {}", cut(input(Notation::Dafny, first)))));
        }
        let case = cut(input(Notation::Starlark, &mismatch.input));
        result.diagnostics.push(Diagnostic::note(format!("to keep this input, add to `cases`: {case}")));
        result.violations.push(Property::named("mismatch", &self.function));
        result.sections.insert("mismatch", json!({"call": call, "expected": wanted, "actual": found}));

        // By hand, since serde_json would round a large integer.
        let (inputs, wanted, found) =
            (input(Notation::Json, &mismatch.input), expected(Notation::Json), actual(Notation::Json));
        let stored =
            format!("{{\"schema_version\": 1, \"inputs\": {inputs}, \"expected\": {wanted}, \"actual\": {found}}}\n");
        files::write(&test.outputs.join("mismatch.json"), stored)?;
        let agreed = counted(tally.cases + tally.samples, "input");
        Ok((
            Verdict::Rejected,
            format!("The program differs from the verified {}, after agreeing on {agreed}.", self.function),
        ))
    }
}
