//! What a driver is told of traces in the forms that other tools write.

use crate::scene::Scene;
use serde_json::{Value, json};

/// The questions that a driver gets, whose `x` is 0 and then 1.
fn questions(scene: Scene) -> Vec<Value> {
    let scene = scene.shell(r#"for x in 0 1; do question; printf '%s\n' "$line" >&2; report $x; done; cat >/dev/null"#);
    scene.run().is("passed", &[]);
    let log = std::fs::read_to_string(scene.output("driver.log")).unwrap();
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn step(action: &str, parameters: Value) -> Value {
    json!({"proto_step": "next_step", "action": action, "parameters": parameters})
}

#[test]
fn quint() {
    let (none, some) =
        (json!({"tag": "None", "value": {"#tup": []}}), json!({"tag": "Some", "value": {"#tup": ["a"]}}));
    let trace = json!({
        "#meta": {"format": "ITF", "timestamp": 1700000000000_u64},
        "vars": ["main::c::x", "mbt::actionTaken", "mbt::nondetPicks", "mbt::actionTaken"],
        "states": [
            {"main::c::x": 0, "mbt::actionTaken": "init", "mbt::nondetPicks": {"who": none, "n": none}},
            {"main::c::x": 1, "mbt::actionTaken": "go", "mbt::nondetPicks": {"who": some, "n": none}},
        ],
    });
    let state = json!({"action_taken": "init", "x": {"#bigint": "0"}});
    let initial = json!({"proto_step": "initial_state", "action": "init", "state": state});
    assert_eq!(questions(Scene::new().trace(trace)), [initial, step("go", json!({"who": {"#tup": ["a"]}}))]);
}

#[test]
fn apalache_with_constants_its_own_variables_and_the_specs_bookkeeping() {
    let trace = json!({
        "params": ["N"],
        "vars": ["x", "action_taken", "parameters", "__InLoop", "__saved_x"],
        "states": [
            {"N": 3, "x": 0, "action_taken": "init", "parameters": {"to": ""}, "__InLoop": false, "__saved_x": 0},
            {"x": 1, "action_taken": "tick", "parameters": {"to": "b"}, "__InLoop": true, "__saved_x": 0},
        ],
    });
    let asked = questions(Scene::new().trace(trace));
    assert_eq!(asked[0]["state"], json!({"action_taken": "init", "x": {"#bigint": "0"}}));
    assert_eq!(asked[1], step("tick", json!({"parameters": {"to": "b"}})));
}

#[test]
fn parameter_variables_come_from_the_attribute_or_the_trace() {
    let mut trace = json!({"vars": ["x", "who"], "states": [{"x": 0, "who": ""}, {"x": 1, "who": "me"}]});
    let named = |name| Scene::new().trace(&trace).set("param_vars", json!([name]));
    assert_eq!(questions(named("who"))[1], step("", json!({"who": "me"})));
    named("why")
        .shell("answer 0")
        .run()
        .is("incomplete", &["names why, which is no variable of the trace. Did you mean who?"]);
    trace["param_vars"] = json!(["who"]);
    assert_eq!(questions(Scene::new().trace(trace))[1], step("", json!({"who": "me"})));
}

#[test]
fn a_counterexample_of_tla_check() {
    let trace = json!({"states": [{"x": 0}, {"#meta": {"action": "Take(w1, {\"a, b\"})"}, "x": 1}], "vars": ["x"]});
    assert_eq!(questions(Scene::new().trace(trace))[1], step("Take", json!({"1": "w1", "2": {"#set": ["a, b"]}})));
}

#[test]
fn a_variable_that_is_merely_called_parameters_is_compared() {
    let trace = json!({"vars": ["x", "parameters"], "states": [{"x": 0, "parameters": 1}]});
    let scene = Scene::new().trace(trace).shell(r#"answer '0,"parameters":2'"#);
    scene.run().is("rejected", &["parameters: the model has 1, the driver has 2"]);
}
