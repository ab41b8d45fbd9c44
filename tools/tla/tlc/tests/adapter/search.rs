use crate::{VERSIONS, recorded};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use system::process::Ending;
use tla_model::model::{Goal, Model, Source};
use tlc::search::Search;
use tlc::simulation::Simulation;
use tlc::transcript::Transcript;
use verdicts::finding::Finding;
use verdicts::policy::{self, Terms};
use verdicts::result::{CheckResult, Verdict, Verdict::*};

struct Judged {
    result: CheckResult,
    /// Each as `action: variable = value`.
    steps: Vec<String>,
    loop_start: Option<usize>,
}

fn judge(log: &str, ending: Ending) -> Judged {
    let goals =
        |names: &str| names.split(' ').map(|name| Goal { name: name.into(), definition: name.into() }).collect();
    let source = Source {
        module: "Gate".into(),
        path: "specs/Gate.tla".into(),
        code: recorded("Gate.tla"),
        ..Source::default()
    };
    let model = Model {
        sources: vec![source],
        has_behaviour: true,
        invariants: goals("Bounded Small"),
        properties: goals("Returns Settles Grows Stays"),
        ..Model::default()
    };
    let simulation =
        log.contains("Random Simulation").then_some(Simulation { traces: Some(5), depth: 4, ..Simulation::default() });
    let mut transcript = Transcript::new(&std::env::temp_dir());
    for line in log.lines() {
        transcript.feed(line);
    }
    let mut finding = Finding::default();
    let search = Search { simulation, ..Search::default() };
    let trace = tlc::judge::judge(&model, &search, transcript, ending, &mut finding).unwrap().trace;
    let result = policy::judge(&Terms::new("//specs:gate", "tla_check", "pass"), finding);
    let loop_start = trace.as_ref().and_then(|trace| Some(trace.lasso.as_ref()?.start));
    let steps = trace.into_iter().flat_map(|trace| trace.steps).map(Result::unwrap).map(|step| {
        let values: String = step.state.iter().map(|(name, value)| format!(" {name} = {value}")).collect();
        format!("{}:{values}", step.action.unwrap_or_default())
    });
    Judged { steps: steps.collect(), result, loop_start }
}

fn log_of(version: &str, case: &str) -> String {
    recorded(&format!("{version}/{case}.log"))
}

/// The bridge exits with the status that it printed.
fn own_ending(log: &str) -> Ending {
    Ending::Exited(log.rsplit("\"status\":").next().and_then(|rest| rest.split(',').next()?.parse().ok()).unwrap())
}

fn replay(version: &str, case: &str) -> Judged {
    let log = log_of(version, case);
    judge(&log, own_ending(&log))
}

const CASES: [(&str, Verdict, &str, &str); 11] = [
    ("pass", Passed, "", "every reachable state: 3 distinct states"),
    ("simulation", Passed, "", "5 random behaviours"),
    ("invariant", Rejected, "invariant:Small", "after 2 steps"),
    ("liveness", Rejected, "property:Settles", "endless"),
    ("action", Rejected, "property:Grows", "after 3 steps"),
    ("deadlock", Rejected, "deadlock", "after 2 steps"),
    ("assertion", Rejected, "assertion", "\"too large\""),
    ("continue", Incomplete, "", "exited as if it had succeeded"),
    ("evaluation", Incomplete, "", "could not evaluate"),
    ("exit", Incomplete, "", "1 state unexplored"),
    ("no_init", Incomplete, "", "No state satisfies"),
];

#[test]
fn each_recording_has_its_verdict() {
    for version in VERSIONS {
        for (case, verdict, violation, words) in CASES {
            let result = replay(version, case).result;
            let violations: String = result.violations.iter().map(ToString::to_string).collect();
            assert_eq!((result.verdict, &*violations), (verdict, violation), "{version} {case}: {}", result.summary);
            assert!(result.summary.contains(words), "{version} {case}: {}", result.summary);
        }
    }
}

#[test]
fn a_warning_is_a_doubt_unless_it_is_known() {
    let warned = |code: u32| {
        let log =
            format!("@!@!@STARTMSG {code}:3 @!@!@\nTake care.\n@!@!@ENDMSG {code} @!@!@\n{}", log_of("1.8.0", "pass"));
        judge(&log, own_ending(&log)).result
    };
    assert!(warned(2999).verdict == Incomplete && warned(2999).raises("checker_warning"));
    assert!(warned(2258).verdict == Passed && warned(2258).raises("property_is_assumed"));
}

#[test]
fn a_lasso_has_its_steps_and_its_loop() {
    for version in VERSIONS {
        let judged = replay(version, "liveness");
        assert_eq!(judged.steps, [": x = 0", "Up(1): x = 1", "Up(1): x = 2"]);
        assert_eq!(judged.loop_start, Some(1));
    }
}

#[test]
fn an_evaluation_error_points_at_the_innermost_expression() {
    for version in VERSIONS {
        let error = replay(version, "evaluation").result.diagnostics[0].to_string();
        assert!(error.starts_with("specs/Gate.tla:16:15: "), "{version}: {error}");
    }
}

#[test]
fn postconditions_and_aliases_are_read() {
    assert_eq!(replay("1.8.0", "postcondition").result.violations[0].to_string(), "postcondition:Never");
    assert_eq!(replay("1.8.0", "alias").steps, [": double = 0", "Up(1): double = 2", "Up(1): double = 4"]);
}

#[test]
fn a_temporal_property_may_be_violated_by_a_finite_behaviour() {
    assert_eq!(replay("1.8.0", "finite").result.summary, "Property Stays is violated after 3 steps.");
}

#[test]
fn messages_and_exit_code_must_agree() {
    for version in VERSIONS {
        let (pass, violation) = (log_of(version, "pass"), log_of(version, "invariant"));
        for ending in [Ending::Exited(12), Ending::Signalled(9), Ending::TimedOut] {
            assert_eq!(judge(&pass, ending).result.verdict, Incomplete);
        }
        // Old versions exit with 0 on a violation.
        for log in [violation.replace("\"status\":12", "\"status\":0"), violation] {
            assert_eq!(judge(&log, Ending::Exited(0)).result.verdict, Incomplete);
        }
    }
}

#[test]
fn output_that_is_cut_short_is_incomplete() {
    for (version, (case, ..)) in VERSIONS.iter().flat_map(|version| CASES.map(|case| (version, case))) {
        let log = log_of(version, case);
        for (end, _) in log.trim_end().match_indices('\n') {
            assert_eq!(judge(&log[..end], own_ending(&log)).result.verdict, Incomplete, "{version} {case} {end}");
        }
    }
}

#[test]
fn a_pass_needs_each_confirmation_and_no_unknown_error() {
    let pass = log_of("1.7.4", "pass");
    let unknown = "@!@!@STARTMSG 9999:1 @!@!@\nSomething new.\n@!@!@ENDMSG 9999 @!@!@\n".to_owned() + &pass;
    for log in [pass.replace("2193", "2194"), pass.replace("2199", "2198"), pass.replace("coverage", "other"), unknown]
    {
        assert_eq!(judge(&log, Ending::Exited(0)).result.verdict, Incomplete);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_output_of_a_violation_never_passes(
        version in prop::sample::select(&VERSIONS[..]),
        (case, ..) in prop::sample::select(&CASES[2..7]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), "[é0-9: ]{0,3}"), 1..5),
        code in prop::sample::select(&[0, 11, 12, 13, 14][..]),
    ) {
        let log = log_of(version, case);
        let mut lines: Vec<_> = log.lines().map(str::to_owned).collect();
        for (line, cut, noise) in damage {
            let line = line.get_mut(&mut lines);
            *line = line.chars().take(cut.index(line.len() + 1)).chain(noise.chars()).collect();
        }
        prop_assert_ne!(judge(&lines.join("\n"), Ending::Exited(code)).result.verdict, Passed);
    }
}
