//! The judge, on the recordings of Apalache 0.62.2 in `../shared/fixtures/apalache`, beside the checkout.

use crate::judge::{Judge, Next};
use crate::stages::Stage::{self, *};
use apalache::behaviour::Behaviour;
use apalache::checker::Answer;
use apalache::finding::{self, Finding};
use apalache::pipe::Run;
use apalache::transcript::Transcript;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use system::process::Ending;
use tla_model::model::{Goal, Model, Source, Symbolic};
use tla_model::source_map::SourceMap;
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Verdict, Verdict::*};

fn recordings() -> Option<PathBuf> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/fixtures/apalache");
    if !directory.is_dir() {
        // Unlike `eprintln!`, this shows for a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped: Apalache's recordings are not at {}", directory.display());
    }
    directory.is_dir().then_some(directory)
}

struct Recording {
    run: Run,
    model: Model,
    length: u32,
}

fn recording(directory: &Path, edit: impl Fn(String) -> String) -> Recording {
    let read = |name: &str| fs::read_to_string(directory.join(name)).unwrap();
    let (arguments, transcript) = (read("args"), Transcript::of(&edit(read("stdout"))));
    let option = |name: &str| arguments.lines().find_map(|line| line.strip_prefix(name));
    let file = arguments.lines().last().unwrap();
    let (module, code) = (file.replace(".tla", ""), fs::read_to_string(directory.join(file)).unwrap_or_default());
    let goals: Vec<_> =
        transcript.invariants.iter().map(|(name, _)| Goal { name: name.clone(), definition: name.clone() }).collect();
    let is_temporal = option("--temporal=").is_some();
    let model = Model {
        root: module.clone(),
        sources: vec![Source { module, path: format!("specs/{file}"), code, ..Source::default() }],
        symbolic: Some(Symbolic { inductive_invariant: goals.first().cloned(), ..Symbolic::default() }),
        properties: if is_temporal { goals.clone() } else { Vec::new() },
        invariants: if is_temporal { Vec::new() } else { goals },
        ..Model::default()
    };
    let (ending, traces) =
        (Ending::Exited(read("exit").trim().parse().unwrap()), Run::traces_in(&directory.join("run")).unwrap());
    let length = option("--length=").map_or(10, |length| length.parse().unwrap());
    Recording { run: Run { transcript, ending, traces }, model, length }
}

/// The result, what its log says, and the states that it shows.
fn judged(
    Recording { run, model, length }: Recording,
    stage: Stage,
    expect: &str,
) -> (CheckResult, String, Option<Behaviour>) {
    let finding = if stage == Types { finding::of_typecheck(&run) } else { finding::of_search(&run, length) };
    let (terms, stages, mut found) = (Terms::new("//:t", "apalache_check", expect), [stage], Default::default());
    let answer = Answer { finding, transcript: run.transcript, faults: Vec::new() };
    let next =
        Judge::new(&model, length, &stages, &terms, &mut found).hear(stage, answer, SourceMap::exact(&model.sources));
    let Next::Stop(behaviour) = next else { panic!("the only stage gave no verdict") };
    let result = policy::judge(&terms, found);
    let log = result.diagnostics.iter().fold(result.summary.clone(), |log, each| format!("{log}\n{each}"));
    (result, log, behaviour)
}

/// They were recorded without `--output-traces`, so they lack the execution that a pass needs.
const NO_WITNESS: &str = "it showed no execution of the full length";

const VERDICTS: [(&str, Stage, Verdict, &str); 25] = [
    ("typecheck_ok", Types, Passed, "Module Door is well typed."),
    ("typed_ir", Types, Passed, "Module Lib is well typed."),
    ("type_error", Types, Rejected, "specs/Mistyped.tla:9:14: An operator with the signature ((Int, Int) => Int)"),
    ("missing_annotation", Types, Incomplete, "Expected a type annotation for VARIABLE n\n    Put a comment such as"),
    ("syntax_error", Types, Incomplete, "Could not parse module Broken"),
    ("unknown_invariant", Invariants, Incomplete, "Operator Missing not found"),
    ("usage_error", Invariants, Incomplete, "it exited with 1 before it finished"),
    ("unsupported_expression", Invariants, Incomplete, "specs/Unsupported.tla:11:21: unsupported expression: Seq(_)"),
    ("bounded_pass", Invariants, Passed, "Checked Safe in every execution of up to 3 steps."),
    ("itf_values", Invariants, Incomplete, "The target has nothing to check."),
    ("simulate", Invariants, Incomplete, NO_WITNESS),
    ("induction_base", Base, Incomplete, NO_WITNESS),
    ("induction_step", Step, Incomplete, NO_WITNESS),
    ("induction_implies", Implication, Incomplete, NO_WITNESS),
    ("induction_step_fails", Step, Rejected, "does not preserve WeakInv. Its first state may be unreachable."),
    ("invariant_violation", Invariants, Rejected, "Invariant UsedAtMostOnce is violated after 3 steps."),
    ("temporal_violation", Properties, Rejected, "Property StaysGreen is violated."),
    ("config", Invariants, Rejected, "is violated after"),
    ("several_traces", Invariants, Rejected, "Invariant NotFull is violated after 2 steps."),
    ("deadlock", Invariants, Incomplete, "No execution has 5 steps: every one stops within 2 steps."),
    ("executions_too_short", Invariants, Incomplete, "No execution has 5 steps: every one stops within 2 steps."),
    ("unsat_init", Invariants, Incomplete, "No state satisfies Init"),
    ("unsat_init_no_deadlock", Invariants, Incomplete, "No state satisfies Init"),
    ("false_assume", Invariants, Rejected, "An assumption is false"),
    ("smt_timeout", Invariants, Incomplete, "The solver gave up"),
];

#[test]
fn every_recording_gives_its_verdict_and_message() {
    let Some(directory) = recordings() else { return };
    let transition = ("smt_timeout_transition", Invariants, Incomplete, "The solver gave up");
    for (name, stage, verdict, phrase) in VERDICTS.into_iter().chain([transition]) {
        let (result, log, _) = judged(recording(&directory.join(name), |text| text), stage, "pass");
        assert!(result.verdict == verdict && log.contains(phrase), "{name} is {}: {log}", result.verdict);
    }
}

#[test]
fn with_a_witness_each_induction_query_passes() {
    let Some(directory) = recordings() else { return };
    for (name, stage) in [("induction_base", Base), ("induction_step", Step), ("induction_implies", Implication)] {
        let mut recorded = recording(&directory.join(name), |text| text);
        let states = vec![serde_json::json!({"n": 0}); recorded.length as usize + 1];
        let witness = serde_json::json!({"vars": ["n"], "states": states});
        recorded.run.traces.insert("example0".to_owned(), witness.to_string().into_bytes());
        let (result, log, _) = judged(recorded, stage, "pass");
        assert_eq!((result.verdict, &result.bounds["scope"]), (Passed, &"inductive".into()), "{log}");
    }
}

#[test]
fn a_lasso_has_only_the_models_variables_and_a_deadlock_meets_its_control() {
    let Some(directory) = recordings() else { return };
    let lasso = judged(recording(&directory.join("temporal_violation"), |text| text), Properties, "pass").2.unwrap();
    assert!(lasso.states.iter().flatten().all(|(name, _)| name == "colour"));
    assert_eq!((lasso.states.len(), lasso.loop_start), (2, Some(0)));
    let (result, _, stuck) = judged(recording(&directory.join("deadlock"), |text| text), Invariants, "deadlock");
    assert_eq!((result.expectation_met, stuck.unwrap().steps()), (true, 2));
    let Finding::Sampled(runs) = finding::of_simulation(&recording(&directory.join("simulate"), |text| text).run)
    else {
        panic!()
    };
    assert_eq!(runs.len(), 3);
}

#[test]
fn a_warning_is_a_doubt_unless_it_is_known_to_be_harmless() {
    let Some(directory) = recordings() else { return };
    let warned = |warning: &str| {
        let edit = |text| format!("{warning} W@00:00:00.000\n{text}");
        judged(recording(&directory.join("bounded_pass"), edit), Invariants, "pass").0
    };
    let result = warned("Sequence length should belong to 0..3, found: 4");
    assert!(result.verdict == Incomplete && result.raises("checker_warning"));
    let result = warned("The set $C$9 is expanded, producing O(2^12) constraints. This may slow down the solver.");
    assert_eq!((result.verdict, result.diagnostics.len()), (Passed, 1));
}

#[test]
fn a_pass_needs_every_one_of_its_signs() {
    let Some(directory) = recordings() else { return };
    let pass = directory.join("bounded_pass");
    let verdict = |recorded| judged(recorded, Invariants, "pass").0.verdict;
    for (sign, other) in [
        ("The outcome is: NoError", "The outcome is: Unheard"),
        ("Constructing an example run", "The outcome is: NoError"),
        ("computation length 3", "computation length 2"),
        ("EXITCODE: OK", ""),
        ("invariant 0 holds.", "invariant 0 violated."),
        ("invariant 0 holds.", "invariant 0 => TIMEOUT. Assuming it holds true."),
    ] {
        assert_eq!(verdict(recording(&pass, |text| text.replace(sign, other))), Incomplete, "{other}");
    }
    let spoilers: [fn(&mut Run); 5] = [
        |run| run.ending = Ending::TimedOut,
        |run| run.ending = Ending::Signalled(9),
        |run| run.ending = Ending::Exited(12),
        |run| run.traces.clear(),
        |run| run.traces.values_mut().for_each(|itf| *itf = br#"{"vars": [], "states": [{}, {}, {}]}"#.into()),
    ];
    for spoil in spoilers {
        let mut recorded = recording(&pass, |text| text);
        spoil(&mut recorded.run);
        assert_eq!(verdict(recorded), Incomplete);
    }
}
