//! The test behind `p_check(engine = "pverifier")`. P wrote the queries, and this puts each to UCLID5.

pub mod answer;

use crate::bridge::own_tool;
use answer::{Answer, Judge, Proof};
use anyhow::Result;
use harness::{Check, Context, Exhibit, report};
use p_model::Model;
use serde::Deserialize;
use std::ops::ControlFlow;
use system::bazel_test::BazelTest;
use system::files;
use system::jvm::JvmHome;
use system::process;
use system::runfiles::Runfiles;
use verdicts::finding::Finding;
use verdicts::result::Tool;

/// Files are named as runfiles.
#[derive(Deserialize)]
pub struct Request {
    java: String,
    jars: Vec<String>,
    description: String,
    proof: String,
}

impl Check for Request {
    fn run(self, Context { test, runfiles, .. }: &Context, finding: &mut Finding) -> Result<Exhibit> {
        let model: Model = files::read_json(&runfiles.path(&self.description)?)?;
        finding.tools =
            vec![Tool { name: "p".to_owned(), version: Some(model.p_version.clone()), sha256: None }, own_tool()?];
        for jar in &self.jars {
            let name = jar.rsplit('/').next().unwrap_or(jar).to_owned();
            finding.tools.push(Tool {
                name,
                version: None,
                sha256: Some(files::sha256_of_file(&runfiles.path(jar)?)?),
            });
        }
        finding.inputs.clone_from(&model.sources);
        prove(&self, &model, test, runfiles, finding).map(|()| Exhibit::default())
    }
}

fn prove(request: &Request, model: &Model, test: &BazelTest, runfiles: &Runfiles, finding: &mut Finding) -> Result<()> {
    let proof: Proof = files::read_json(&runfiles.path(&request.proof)?)?;
    let jars = request.jars.iter().map(|jar| runfiles.path(jar)).collect::<Result<Vec<_>>>()?;
    let ask = |query: &str| -> Result<Answer> {
        let home = JvmHome::new(&test.scratch)?;
        home.write("query.ucl", query)?;
        // Z3 does the long work, so the JVM's optimiser would only slow the start.
        let flags = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xss16m"];
        let mut command = home.java(&runfiles.path(&request.java)?, flags, &jars)?;
        command.args(["uclid.UclidMain", "-M", "query.ucl"]);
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
    judge.conclude(finding);
    Ok(())
}
