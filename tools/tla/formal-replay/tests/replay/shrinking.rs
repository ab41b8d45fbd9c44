use crate::scene::{COUNTER, Scene, counting};
use serde_json::json;

/// Goes wrong where `condition` holds of the amounts so far, `self.seen`.
fn wrong_when(condition: &str) -> String {
    format!(
        "
def reset(self, initial): self.seen = []
def step(self, action, arguments): self.seen.append(arguments['by'])
def state(self): return {{'x': -1 if {condition} else sum(self.seen)}}"
    )
}

fn steps_flag(outcome: &crate::scene::Outcome) -> String {
    outcome.result["mismatch"]["command"]
        .as_str()
        .unwrap()
        .strip_prefix("bazel test //:t --test_arg=")
        .unwrap()
        .to_owned()
}

#[test]
fn loops_are_cut_but_not_the_one_that_the_bug_needs() {
    let amounts = [[1, -1].repeat(20), vec![2, -2], [1, -1].repeat(20), vec![5, 1, 1]].concat();
    let driver = wrong_when("2 in self.seen and 5 in self.seen");
    let mut scene = Scene::new().trace(counting(&amounts)).python(&driver);
    let outcome = scene.run();
    outcome.is("rejected", &["step 84 of trace 1", "At its step 4, Add(by = 5)", "3. Add(by = -2)", "No shorter path"]);
    assert_eq!(steps_flag(&outcome), "--steps=1:1,1:42-43,1:84");

    let saved = std::fs::read_to_string(scene.output("counterexample.itf.json")).unwrap();
    Scene::new().trace(&saved).python(&driver).run().is("rejected", &["step 4 of trace 1"]);
    Scene::new().trace(&saved).python(COUNTER).run().is("passed", &["3 steps"]);
    scene.arguments.push(steps_flag(&outcome));
    scene.run().is("rejected", &["step 4 of --steps=1:1,1:42-43,1:84, Add(by = 5)"]);
}

#[test]
fn only_traces_of_one_model_are_joined() {
    let (traces, driver) = ([counting(&[1, 1, 1, 7]), counting(&[3])], wrong_when("7 in self.seen"));
    assert_eq!(steps_flag(&Scene::new().generated(&traces).python(&driver).run()), "--steps=1:1,2:2,1:5");
    let mut apart = Scene::new().trace(&traces[0]).trace(&traces[1]).python(&driver);
    assert_eq!(steps_flag(&apart.run()), "--steps=1:1-5");
    apart.arguments.push("--steps=2:1-2,1:5".into());
    apart.run().is("incomplete", &["step 5 of trace 1 does not follow"]);
}

#[test]
fn a_shorter_failure_that_no_trace_holds_is_found() {
    let driver = wrong_when("self.seen[:2] == [1, 2] or 9 in self.seen");
    let outcome = Scene::new().generated(&[counting(&[5, 5, 5, 9]), counting(&[1, 1, -1, 2])]).python(&driver).run();
    assert_eq!(outcome.result["mismatch"]["shortest"]["step"], 3, "{}", outcome.log);
    assert_eq!(outcome.result["mismatch"]["first"]["action"], "Add(by = 9)");
}

#[test]
fn a_reset_that_leaks_is_pointed_out() {
    let leaky = format!("\nx = 0{}", COUNTER.replace("self.x = initial['x']", "pass"));
    let scene = Scene::new().trace(counting(&[1])).trace(counting(&[1])).python(&leaky);
    scene.run().is("rejected", &["step 1 of trace 2", "reset leaves something behind"]);
}

#[test]
fn a_crash_while_shrinking_leaves_the_rejection() {
    let driver = wrong_when("len(self.seen) == 3 or (self.seen == [5] and os._exit(1))");
    let outcome = Scene::new().trace(counting(&[1, -1, 5])).python(&driver).run();
    assert_eq!(outcome.is("rejected", &["step 4"]).result["violations"], json!([{"kind": "mismatch", "name": "Add"}]));
    assert!(!outcome.log.contains("No shorter path"));
}

#[test]
fn faulty_steps_are_refused() {
    for (steps, phrase) in [
        ("", "takes ranges such as"),
        ("1:0", "takes ranges such as"),
        ("1:2-1", "takes ranges such as"),
        ("2:1", "names trace 2, but this check has 1 trace"),
        ("1:1-9", "names step 9 of trace 1, which is shorter"),
        ("1:2-3", "step 2 of trace 1 does not follow"),
        ("1:1,1:3", "step 3 of trace 1 does not follow"),
        ("1:1-2,1:1", "step 1 of trace 1 does not follow"),
    ] {
        let mut scene = Scene::new().trace(counting(&[1, 1])).python(COUNTER);
        scene.arguments.push(format!("--steps={steps}"));
        scene.run().is("incomplete", &[phrase]);
    }
}

#[test]
fn calls_are_left_out_where_too_many_paths_are_shorter_to_try_them_all() {
    // Each state has 21 ways on, and only the first trace leads to where it fails.
    let fan = |start: &[i64]| counting(&[start, &(101..121).flat_map(|by| [by, -by]).collect::<Vec<_>>()].concat());
    let (failing, shorter) = ([1000, 1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6]);
    let mut traces = vec![counting(&failing)];
    for length in 0..shorter.len() {
        traces.push(fan(&shorter[..length]));
    }
    // The last call occurs there, but only after a detour that hides the fault.
    traces.push(counting(&[1, 2, 3, 4, 5, 101, -101, 6]));
    let outcome = Scene::new().generated(&traces).python(&wrong_when("self.seen[-6:] == [1, 2, 3, 4, 5, 6]")).run();
    assert_eq!(outcome.result["mismatch"]["shortest"]["step"], 7, "{}", outcome.log);
}
