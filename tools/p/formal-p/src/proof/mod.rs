//! The test behind `p_check(engine = "pverifier")`. P wrote the queries, and this puts each to UCLID5.

pub mod answer;

use crate::bridge::own_tool;
use crate::jvm;
use crate::publish::publish;
use answer::{Answer, Judge, Proof};
use anyhow::{Context, Result};
use harness::report;
use p_model::Model;
use serde::Deserialize;
use std::ops::ControlFlow;
use system::bazel_test::BazelTest;
use system::files;
use system::process;
use system::runfiles::Runfiles;
use verdicts::result::{CheckResult, Tool};

/// Files are named as runfiles.
#[derive(Deserialize)]
pub struct Request {
    label: String,
    expect: String,
    java: String,
    jars: Vec<String>,
    description: String,
    proof: String,
}

/// Returns the test's exit code.
pub fn run(request: &Request) -> Result<u8> {
    let (test, runfiles) = (BazelTest::from_environment()?, Runfiles::locate()?);
    let model: Model = files::read_json(&runfiles.path(&request.description)?)?;
    let mut result = CheckResult::new(&request.label, "p_check", &request.expect);
    result.tools =
        vec![Tool { name: "p".to_owned(), version: Some(model.p_version.clone()), sha256: None }, own_tool()?];
    for jar in &request.jars {
        let name = jar.rsplit('/').next().unwrap_or(jar).to_owned();
        result.tools.push(Tool { name, version: None, sha256: Some(files::sha256_of_file(&runfiles.path(jar)?)?) });
    }
    result.inputs.clone_from(&model.sources);
    let ending = prove(request, &model, &test, &runfiles, &mut result);
    publish(&test, result, ending.map(|()| None))
}

fn prove(
    request: &Request,
    model: &Model,
    test: &BazelTest,
    runfiles: &Runfiles,
    result: &mut CheckResult,
) -> Result<()> {
    let proof: Proof = files::read_json(&runfiles.path(&request.proof)?)?;
    let jars = request.jars.iter().map(|jar| runfiles.path(jar)).collect::<Result<Vec<_>>>()?;
    let ask = |query: &str| -> Result<Answer> {
        let home = tempfile::tempdir_in(&test.scratch).context("cannot create a scratch directory")?;
        files::write(&home.path().join("query.ucl"), query)?;
        let mut command = jvm::command(&runfiles.path(&request.java)?, &jars, home.path())?;
        // Z3 does the long work, so the JVM's optimiser would only slow the start.
        command.args(["-XX:TieredStopAtLevel=1", "-Xss16m", "uclid.UclidMain", "-M", "query.ucl"]);
        let mut output = String::new();
        let ending = process::run(command, test.deadline(), |line| {
            output.extend([line, "\n"]);
            ControlFlow::Continue(())
        })?;
        Ok(Answer { ending, output })
    };
    let mut judge = Judge::new(model, &proof);
    for (number, query) in (1..).zip(&proof.queries) {
        report::say(&format!("Query {number} of {}", proof.queries.len()));
        let answer = ask(query)?;
        let heard = judge.hear(query, &answer);
        if heard != ControlFlow::Continue(true) {
            files::write(&test.outputs.join(format!("query_{number}.ucl")), query)?;
            files::write(&test.outputs.join(format!("query_{number}.log")), &answer.output)?;
        }
        if heard.is_break() {
            break;
        }
    }
    if let Some(query) = judge.query_for_contradiction()? {
        judge.hear_of_contradiction(&query, &ask(&query)?);
    }
    judge.conclude(result);
    Ok(())
}
