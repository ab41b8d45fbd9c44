//! Whatever a driver does wrong, the result is incomplete, names the step, and shows its last output.

use crate::scene::{Outcome, Scene, counting};
use serde_json::json;

const AT_STEP_2: &str = "at step 2 of trace 1 (t1.itf.json), Add(by = 1)";

fn run(script: &str) -> Outcome {
    Scene::new().trace(counting(&[1])).shell(script).run()
}

fn run_impatiently(scene: Scene, script: &str) -> Outcome {
    let mut scene = scene.shell(script);
    scene.request["driver"]["step_timeout"] = json!(2);
    scene.run()
}

/// Its first message is larger than any pipe.
fn large() -> Scene {
    Scene::new().trace(json!({"vars": ["x"], "states": [{"x": "x".repeat(2 << 20)}, {"x": 1}]}))
}

#[test]
fn the_plain_script_passes() {
    run("answer 0; echo; printf '\\r\\n'; answer 1; cat >/dev/null").is("passed", &[]);
}

#[test]
fn a_crash_or_an_early_exit() {
    run("answer 0; question; echo boom >&2; kill -9 $$").is("incomplete", &["killed by signal 9", AT_STEP_2, "boom"]);
    run("answer 0; exit 0").is("incomplete", &["exited with code 0", AT_STEP_2]);
    run("answer 0; question; printf '{\"half'; exit 3").is("incomplete", &["exited with code 3", AT_STEP_2, "{\"half"]);
    run("exec >&-; sleep 600").is("incomplete", &["closed its stdout", "step 1 of trace 1 (t1.itf.json), the initial"]);
}

#[test]
fn a_program_that_cannot_start() {
    Scene::new().trace(counting(&[1])).run().is("incomplete", &["cannot start the driver //:driver: No such file"]);
}

#[test]
fn a_child_that_outlives_the_driver_holds_nothing_up_and_is_killed() {
    let scene = Scene::new().trace(counting(&[1]));
    let lock = scene.write("lock", "");
    let script = format!("exec 5<{}; flock 5; sleep 600 & answer 0; exit 4", lock.display());
    let scene = scene.shell(&script);
    scene.run().is("incomplete", &["exited with code 4", AT_STEP_2]);
    // This would wait for as long as `sleep` lives.
    std::fs::File::open(lock).unwrap().lock().unwrap();
}

#[test]
fn a_hang() {
    let outcome = run_impatiently(
        Scene::new().trace(counting(&[1])),
        "answer 0; question; echo stuck >&2; printf partial; sleep 600",
    );
    outcome.is("incomplete", &["gave no answer for 2 s", AT_STEP_2, "stuck", "partial", "step_timeout"]);
}

#[test]
fn a_hang_past_the_tests_own_time() {
    let mut scene = Scene::new().trace(counting(&[1])).shell("sleep 600");
    scene.env.push(("TEST_TIMEOUT", "2".into()));
    scene.run().is("incomplete", &["the test's time ran out", "step 1"]);
}

#[test]
fn junk_on_stdout() {
    for (script, phrase) in [
        ("echo 'debug: hi'", "column 1: expected an object, but found `d`"),
        ("printf '\\377\\376\\n'", "no valid report_state"),
        ("echo '{}'", "has no `proto_step`"),
        (r#"echo '{"proto_step":"report_state"}'"#, "has no `state`"),
        (r#"echo '{"proto_step":"register"}'"#, "sent `register` in place of report_state"),
        ("report 1.0", "`1.0` is not written as an integer"),
        ("report $(yes [ | head -n 100000 | tr -d '\\n')", "deeper than the limit of 600"),
        ("yes", "no valid report_state"),
        ("cat /dev/zero", "a line of over 64 MiB"),
        (r#"printf '%s\nextra\n' "$(report 1)""#, "printed more than its one answer"),
    ] {
        let outcome = run(&format!("answer 0; question; {script}; sleep 600"));
        assert!(outcome.is("incomplete", &[phrase, AT_STEP_2, "last output on stdout"]).log.len() < 5000);
    }
}

#[test]
fn endless_blank_lines() {
    run_impatiently(Scene::new().trace(counting(&[1])), "yes ''").is("incomplete", &["gave no answer"]);
}

#[test]
fn a_flood_on_stderr_blocks_nothing_and_is_cut() {
    let flood = "head -c 40000000 /dev/zero | tr '\\0' e >&2";
    let scene = Scene::new().trace(counting(&[1])).shell(&format!("answer 0; {flood}; echo last words >&2; exit 1"));
    assert!(scene.run().is("incomplete", &[AT_STEP_2, "... eee", "last words"]).log.len() < 5000);
    assert_eq!(scene.output("driver.log").metadata().unwrap().len(), 16 << 20);
    run_impatiently(Scene::new().trace(counting(&[1])), "answer 0; yes flood >&2")
        .is("incomplete", &[AT_STEP_2, "flood"]);
}

#[test]
fn full_pipes_in_both_directions() {
    large().shell("yes junk").run().is("incomplete", &["no valid report_state", "junk"]);
    large().shell("report 0; sleep 600").run().is("incomplete", &["answered without reading its input"]);
    run_impatiently(large(), "sleep 600").is("incomplete", &["gave no answer"]);
    let echo = "\ndef reset(self, initial): self.x = initial['x']\ndef step(self, *_): self.x = 1\ndef state(self): return {'x': self.x}";
    large().python(echo).run().is("passed", &[]);
}

#[test]
fn a_bad_end_spoils_a_pass() {
    let all = "answer 0; answer 1; cat >/dev/null";
    run(&format!("{all}; echo leak >&2; exit 23"))
        .is("incomplete", &["exited with code 23, after the last step", "leak"]);
    run(&format!("{all}; report 2")).is("incomplete", &["printed more, after the last step"]);
    run_impatiently(Scene::new().trace(counting(&[1])), &format!("{all}; sleep 600"))
        .is("incomplete", &["did not exit"]);
}
