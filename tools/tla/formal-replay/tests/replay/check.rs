use crate::scene::{COUNTER, Scene, counting};
use serde_json::{Value, json};

/// A check of one step, after which the model's `x` is `expected` and the driver's is `actual`.
fn compare(expected: &str, actual: &str) -> crate::scene::Outcome {
    let scene = Scene::new().trace(format!(r#"{{"vars":["x"],"states":[{{"x":0}},{{"x":{expected}}}]}}"#));
    scene.shell(&format!("answer 0; answer '{actual}'; cat >/dev/null")).run()
}

#[test]
fn a_pass_says_what_was_replayed() {
    let outcome = Scene::new().trace(counting(&[1, -1, 1])).trace(counting(&[2])).python(COUNTER).run();
    outcome.is(
        "passed",
        &["4 steps of 2 traces", "3 distinct transitions. The model may have other transitions", "Add 4."],
    );
    assert!(outcome.raises("untaken_transitions"));
    assert_eq!(outcome.result["metrics"], json!({"traces": 2, "steps": 4, "transitions": 3, "actions": {"Add": 4}}));
    assert_eq!((outcome.code, &outcome.result["bounds"]["scope"]), (0, &json!("given_traces")));
}

#[test]
fn equal_values_match_in_any_form() {
    for (expected, actual) in [
        (r##"{"#set":[1,{"#set":[2,3]}]}"##, r##"{"#set":[{"#set":[3,2]},{"#bigint":"1"},1]}"##),
        (r##"{"#map":[[[1],"a"],[[2],"b"]]}"##, r##"{"#map":[[{"#tup":[2]},"b"],[[1],"a"]]}"##),
        (r##"{"#map":[["k",[]]]}"##, r#"{"k":{}}"#),
        (r#"["a","b"]"#, r##"{"#map":[[2,"b"],[1,"a"]]}"##),
        (r##"{"#bigint":"123456789012345678901234567890"}"##, "123456789012345678901234567890"),
    ] {
        compare(expected, actual).is("passed", &[]);
    }
}

#[test]
fn a_difference_is_shown_by_its_path() {
    for (expected, actual, line) in [
        ("123456789012345678901234567890", "123456789012345678901234567891", "x: the model has 1234"),
        ("1", r#""1""#, r#"x: the model has 1, the driver has "1""#),
        ("1", "null", "x: the model has 1, the driver has null"),
        ("[1,2]", "[2,1]", "x[2]: the model has 2, the driver has 1"),
        ("[1]", r##"{"#set":[1]}"##, "x: the model has <<1>>, the driver has {1}"),
        (
            r#"{"a":{"b c":[true]}}"#,
            r#"{"a":{"b c":[]}}"#,
            r#"x.a["b c"][1]: the model has TRUE, the driver has nothing"#,
        ),
        ("[]", r#"{"k":1}"#, "x.k: the model has nothing, the driver has 1"),
        (
            r##"{"#set":[1,2]}"##,
            r##"{"#set":[2,3]}"##,
            "only the model's set has 1\n    x: only the driver's set has 3",
        ),
        (r##"{"#map":[[7,1]]}"##, r##"{"#map":[["7",1]]}"##, "x[7]: the model has 1, the driver has nothing"),
        (r##"{"#map":[[7,1]]}"##, r##"{"#map":[[7,2],[7,1]]}"##, "x[7]: the model has 1, the driver has 2"),
        (
            r##"{"#map":[[7,2]]}"##,
            r##"{"#map":[[7,2],[7,1]]}"##,
            "x: the model has (7 :> 2), the driver has (7 :> 1 @@",
        ),
        ("1", r#"1,"y":2"#, "y: the model has nothing, the driver has 2"),
    ] {
        assert_eq!(compare(expected, actual).is("rejected", &["step 2 of trace 1 (t1.itf.json)", line]).code, 1);
    }
}

#[test]
fn only_the_expected_mismatch_succeeds() {
    let wrong = COUNTER.replace("+=", "-=");
    let code =
        |expect, driver| Scene::new().trace(counting(&[1])).python(driver).set("expect", json!(expect)).run().code;
    let codes = [("mismatch", &*wrong), ("mismatch:Add", &wrong), ("mismatch:Sub", &wrong), ("mismatch", COUNTER)];
    assert_eq!(codes.map(|(expect, driver)| code(expect, driver)), [0, 0, 1, 1]);
    assert_eq!(code("mismatch", &COUNTER.replace("'by'", "'typo'")), 2);
}

#[test]
fn each_entry_of_a_control_must_show_the_mismatch_and_generated_traces_count_as_one() {
    let wrong_at_3 = COUNTER.replace("arguments['by']", "min(arguments['by'], 2)");
    let run = |scene: Scene| scene.python(&wrong_at_3).set("expect", json!("mismatch:Add")).run();
    let generated = || Scene::new().generated(&[counting(&[1]), counting(&[1, 3]), counting(&[2])]);
    assert_eq!(run(generated()).code, 0);
    assert_eq!(run(generated().trace(counting(&[3]))).code, 0);
    let unmet = run(generated().trace(counting(&[2])));
    assert_eq!(unmet.is("rejected", &["each part must show mismatch:Add, and t2.itf.json did not"]).code, 1);
    let elsewhere = counting(&[3]).to_string().replace("Add", "Other");
    assert_eq!(run(generated().trace(elsewhere)).result["expectation_unmet_in"], json!(["t2.itf.json"]));
}

#[test]
fn the_caveats_that_a_trace_carries_are_raised() {
    let doubt = json!([{"name": "random_choice", "class": "doubt", "message": "Drawn."}]);
    let scene = |caveats: &str| {
        let mut trace = counting(&[1]);
        trace["#meta"] = json!({"caveats": caveats, "bounds": r#"{"constraints":["x < 2"]}"#});
        Scene::new().trace(counting(&[2])).trace(trace).python(COUNTER)
    };
    scene(&doubt.to_string()).run().is("incomplete", &["Doubt `random_choice`: Drawn."]);
    let accepted = scene(&doubt.to_string()).set("accept", json!(["random_choice"])).run();
    assert!(accepted.is("passed", &["Accepted doubt", "keep within x < 2."]).raises("traces_within_constraints"));
    scene("[{").run().is("incomplete", &["`#meta.caveats` of trace 2 (t2.itf.json) cannot be read"]);
}

#[test]
fn an_ignored_variable_may_be_missing_or_wrong_and_the_pass_says_so() {
    let trace = json!({"vars": ["x", "log"], "states": [{"x": 0, "log": 1}, {"x": 0, "log": 2}]});
    let scene = |ignored: Value| {
        Scene::new().trace(&trace).set("ignore_vars", ignored).shell(r#"answer 0; answer '0,"log":9'; cat >/dev/null"#)
    };
    assert!(scene(json!(["log"])).run().is("passed", &["Not compared: log."]).raises("variables_not_compared"));
    let misspelt = scene(json!(["lag"])).set("expect", json!("mismatch")).run();
    misspelt.is("incomplete", &["names lag, which no trace has. Did you mean log?"]);
    scene(json!([]))
        .run()
        .is("rejected", &["log: the model has 1, the driver has nothing", "must report every variable"]);
    scene(json!(["x", "log"])).run().is("incomplete", &["No variable of trace 1 (t1.itf.json) is left to compare"]);
}

#[test]
fn nothing_to_replay_is_incomplete() {
    Scene::new().python(COUNTER).run().is("incomplete", &["There are no traces"]);
    Scene::new().trace(counting(&[])).python(COUNTER).run().is("incomplete", &["No trace goes past its initial state"]);
    let empty = json!({"vars": ["x"], "states": []});
    Scene::new().trace(counting(&[1])).trace(empty).python(COUNTER).run().is("incomplete", &["no states in trace 2"]);
}

#[test]
fn a_trace_that_is_cut_short_is_incomplete_though_every_step_matched() {
    let text = format!(r#"{{"vars":["x"],"states":{}"#, counting(&[1, 1])["states"]);
    Scene::new().trace(text).python(COUNTER).run().is("incomplete", &["t1.itf.json:1:", "but the text ends"]);
}

#[test]
fn shards_share_the_traces_and_none_passes_idle() {
    let shard = |index: u32, count: u32, expect: &str, driver: &str| {
        let mut traces = [counting(&[1]), counting(&[2, 2]), counting(&[3, 3, 3, 3])];
        let mut number = 0..;
        for trace in &mut traces {
            trace["#meta"] = json!({"transitions": "7"});
            for state in &mut trace["states"].as_array_mut().unwrap()[1..] {
                state["#meta"] = json!({"transition": number.next().unwrap().to_string()});
            }
        }
        let mut scene = Scene::new().generated(&traces).python(driver).set("expect", json!(expect));
        scene.env = vec![("TEST_SHARD_INDEX", index.to_string()), ("TEST_TOTAL_SHARDS", count.to_string())];
        scene.run()
    };
    let whole = shard(0, 1, "pass", COUNTER);
    assert_eq!(whole.is("passed", &["all of the model's 7 transitions"]).result["bounds"]["scope"], "every_transition");
    assert!(whole.raises("untaken_paths") && !whole.raises("untaken_transitions"));
    let part = shard(0, 2, "pass", COUNTER);
    assert_eq!(
        part.is("passed", &["5 of the model's 7 transitions", "shard 1 of 2"]).result["bounds"]["scope"],
        "given_traces"
    );
    shard(1, 2, "pass", COUNTER).is("passed", &["2 steps of 1 trace"]);
    shard(5, 6, "pass", COUNTER).is("passed", &["4 steps of 1 trace"]);
    let wrong_at_3 = COUNTER.replace("arguments['by']", "min(arguments['by'], 2)");
    assert_eq!(shard(1, 2, "mismatch", &wrong_at_3).is("rejected", &["trace 3"]).code, 0);
}

#[test]
fn the_driver_gets_the_tests_arguments_and_its_environment_but_not_ours() {
    let checks = "assert (sys.argv[1:], os.environ['A'], os.getenv('FORMAL_REQUEST')) == (['-v'], 'b', None)";
    let mut scene = Scene::new().trace(counting(&[1])).python(&format!("\n{checks}{COUNTER}"));
    scene.request["driver"]["env"] = json!({"A": "b"});
    scene.arguments = vec!["-v".into(), "--steps=1:1-2".into()];
    assert!(scene.run().is("passed", &["Only the steps in --steps"]).raises("chosen_steps"));
}
