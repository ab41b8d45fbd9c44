//! The compiled engine. TLC's JVM starts it, and sends one request in each line.
//!
//! ```text
//! model ─ resolve ─▶ tree ─ steps, membership, units ─▶ program ─▶ machine, native ─▶ search ─▶ report
//! ```

mod crew;
mod gates;
mod machine;
mod membership;
mod memo;
mod model;
mod native;
mod program;
mod report;
mod resolve;
mod search;
mod simulation;
mod steps;
mod tree;
mod units;
mod values;
mod witnesses;
mod worker;

use anyhow::{Context, Result, ensure};
use crew::Crew;
use machine::{Machine, STACK_BYTES};
use model::{Limits, Model, Request, Task};
use native::Compiler;
use program::Program;
use report::Report;
use search::Search;
use std::io::{self, BufWriter, Write};
use values::store::Store;

fn main() -> Result<()> {
    let mut out = BufWriter::new(io::stdout());
    for line in io::stdin().lines() {
        let request: Request = serde_json::from_str(&line?).context("cannot read the bridge's request")?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(request.limits.workers.max(1));
        threads.stack_size(STACK_BYTES).build()?.install(|| answer(&request, &mut Report::new(&mut out)))?;
        out.flush()?;
    }
    Ok(())
}

fn answer(Request { model, limits, task }: &Request, report: &mut Report<'_>) -> Result<()> {
    let store = Store::new(limits.heap_bytes).context("cannot reserve memory for `heap`")?;
    if let Task::Evaluate(terms) = task {
        return evaluate(model, limits, &Program::new(model, terms, &store), &store, report);
    }
    ensure!(model.variables > 0 && model.must_fire.len() <= 32, "the model has no variable, or too many `must_fire`");
    let program = Program::new(model, &[], &store);
    let mut crew = Crew::new(&program, &store, limits)?;
    let (mut figures, setback) = match task {
        Task::Simulate(draws) => simulation::run(model, (limits, draws), &mut crew, report)?,
        _ => Search::new(model, limits, &mut crew, report)?.run()?,
    };
    figures.compiled_units = crew.compiled_units;
    Ok(report.end(model, &crew.worker(), &figures, setback)?)
}

/// For the fuzzer: each expression's value, on which the evaluator and native code must agree.
fn evaluate(model: &Model, limits: &Limits, program: &Program, store: &Store, report: &mut Report<'_>) -> Result<()> {
    let mut compiler = Compiler::new()?;
    let [mut plain, mut native] =
        [(); 2].map(|()| worker::Worker::new(Machine::new(program, store, limits.heap_bytes, 0)));
    let values = Vec::from_iter(program.expressions.iter().map(|unit| plain.machine.run(*unit)));
    let used =
        Vec::from_iter((0..program.units.len() as u32).filter(|unit| plain.machine.units[*unit as usize].heat > 0));
    for (unit, code) in used.iter().zip(compiler.compile(&used, &native.machine)?) {
        native.machine.units[*unit as usize].code = Some(code);
    }
    for (unit, value) in program.expressions.iter().zip(values) {
        match (value, native.machine.run(*unit)) {
            (Ok(value), Ok(same)) if value == same => report.show("value", &plain, &[value])?,
            (Err(fault), Err(_)) => report.line(report::describe(model, fault.into()))?,
            (plain, native) => {
                report.line(format_args!("crash 0 the evaluator gives {plain:?}, native code {native:?}"))?
            }
        }
    }
    Ok(())
}
