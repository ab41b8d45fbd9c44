use crate::{Fixture, bind};
use link_resolver::model::Action;
use link_table::Verdict;
use serde_json::{Value, json};

const CODE: &str = "struct Pool { free: u8 }
impl Pool {
    fn take(&mut self) { log(1); self.free -= 1; }
    fn audit(&mut self) { trace::info!(1); self.size(); }
    fn size(&self) {}
}
fn log(n: u8) {}";
const FILES: crate::Files<'static> = &[("pool.rs", CODE)];

fn state() -> Value {
    bind("m::free", json!({"symbol": "Pool::free"}))
}

fn step() -> Value {
    bind("m::take", json!({"symbol": "Pool::take", "tokens": "self.free -= 1;"}))
}

fn sound() -> Fixture {
    Fixture::new(&[("free", state()), ("Take", step()), ("Crash", Value::Null), ("Tick", Value::Null)])
}

fn excluding(sources: &[Value]) -> Fixture {
    let exclude = |(source, index): (&Value, u8)| json!({"id": format!("e{index}"), "from": ["m"], "reason": "r", "source": source});
    let exclusions: Vec<_> = sources.iter().zip(1..).map(exclude).collect();
    Fixture::new(&[("free", state()), ("Take", step()), ("Other", json!({"exclude": exclusions}))])
}

/// `changes` replace keys of a sound capture of `Take(who, n)`.
fn captured(head: &str, changes: Value) -> Fixture {
    let mut capture = json!({"binding": "m::take", "point": "commit", "classification": "transition", "actor": "a", "operation": "1", "arguments": ["n"], "observe": ["m::free"]});
    capture.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let (mut state, mut step) = (state(), step());
    (state["capture"], step["capture"]) = (json!([{"binding": "m::free", "guard": "self.lock"}]), json!([capture]));
    Fixture::new(&[("free", state), (head, step)])
}

#[test]
fn actions_that_are_neither_bound_nor_hidden_are_listed() {
    let mut fixture = sound();
    assert_eq!(fixture.resolve(FILES).unbound_actions, ["Crash", "Tick"]);
    fixture.settings.hidden_actions.insert("Tick".into(), String::new());
    let wrapper = |choice: &str| Action { choices: vec![choice.into()], has_own_steps: false };
    fixture.outline.actions.extend([("Fail".into(), wrapper("Crash")), ("Try".into(), wrapper("Take"))]);
    fixture.outline.actions.get_mut("Next").unwrap().choices = ["Fail", "Try", "Tick"].map(String::from).into();
    let table = fixture.resolve(FILES);
    assert_eq!((table.verdict, table.unbound_actions), (Verdict::Passed, vec!["Fail".to_owned()]));
}

#[test]
fn attributes_must_agree_with_the_model() {
    let problems = |change: fn(&mut link_resolver::request::Settings)| {
        let mut fixture = sound();
        change(&mut fixture.settings);
        fixture.problems(FILES)
    };
    assert_eq!(problems(|it| it.required = vec!["m::take".into(), "m::gone".into()]), ["required m::gone"]);
    assert_eq!(problems(|it| it.required = vec!["take".into()]), ["input take"]);
    assert_eq!(problems(|it| drop(it.hidden_actions.insert("Take".into(), String::new()))), ["conflict m::take"]);
    assert_eq!(problems(|it| drop(it.hidden_actions.insert("free".into(), String::new()))), ["input"]);
    assert_eq!(problems(|it| it.next = "Nxt".into()), ["input"]);
    assert_eq!(problems(|it| it.alias = "other".into()), ["input"]);
}

#[test]
fn with_several_aliases_one_must_be_chosen() {
    let mut fixture = Fixture::new(&[("Take", step()), ("Other", bind("n::gone", json!({"symbol": "gone"})))]);
    assert_eq!(fixture.resolve(FILES).verdict, Verdict::Incomplete);
    fixture.settings.alias = "m".into();
    assert_eq!(fixture.resolve(FILES).verdict, Verdict::Passed);
}

#[test]
fn a_link_needs_exactly_one_of_each_end() {
    assert_eq!(Fixture::new(&[("A", step()), ("B", step())]).problems(FILES), ["duplicate m::take"]);
    assert_eq!(Fixture::new(&[("A", bind("m::a", Value::Null))]).problems(FILES), ["missing m::a"]);
    assert_eq!(Fixture::new(&[("A", step())]).problems(&[FILES[0], ("copy.rs", CODE)]), ["ambiguous m::take"]);
    assert_eq!(Fixture::new(&[("A", Value::Null)]).resolve(FILES).verdict, Verdict::Incomplete);
}

#[test]
fn a_renamed_field_does_not_leave_its_link_to_a_getter() {
    let code = "struct Pool { left: u8 } impl Pool { fn free(&self) {} }";
    assert_eq!(Fixture::new(&[("free", state())]).problems(&[("a.rs", code)]), ["missing m::free"]);
}

#[test]
fn bad_input_is_incomplete_and_brings_no_false_findings() {
    let mut fixture = sound();
    fixture.settings.required = vec!["m::take".into()];
    assert_eq!(fixture.problems(&[("pool.rs", "fn (")]), ["input"]);
    fixture.text = fixture.text.replace("\"tokens\"", "\"token\"");
    let table = fixture.resolve(FILES);
    assert_eq!((table.verdict, table.problems.len()), (Verdict::Incomplete, 1));
    assert!(table.errors()[0].to_string().starts_with("M.tla:3:"), "{:?}", table.errors());
    fixture.text = sound().text + "(* @link {\"bind\":[{\"id\":\"m::last\"}]} *)";
    assert_eq!(fixture.problems(FILES), ["input"]);
}

#[test]
fn excluded_code_holds_no_link_and_reaches_no_bound_write() {
    let audit = || json!({"symbol": "audit"});
    assert_eq!(excluding(&[audit()]).problems(FILES), [""; 0]);
    assert_eq!(excluding(&[json!({"symbol": "gone"})]).problems(FILES), ["missing e1"]);
    assert_eq!(
        excluding(&[audit(), json!({"symbol": "audit", "tokens": "self.size();"})]).problems(FILES),
        ["conflict e1"]
    );
    assert_eq!(excluding(&[json!({"symbol": "take"})]).problems(FILES), ["conflict e1", "unbound_write m::free"]);
    let through_a_call = CODE.replace("fn size(&self) {}", "fn size(&self) { self.take(); }");
    assert_eq!(excluding(&[audit()]).problems(&[("pool.rs", &through_a_call)]), ["unbound_write m::free"]);
}

#[test]
fn a_write_that_only_shares_the_name_stays_a_doubt_when_it_is_excluded() {
    let code = CODE.replace("self.size();", "stats.free = 0;");
    assert_eq!(sound().problems(&[("pool.rs", &code)]), ["unbound_write m::free"]);
    let result = excluding(&[json!({"symbol": "audit", "tokens": "stats.free = 0;"})]).result(&[("pool.rs", &code)]);
    assert!(result.verdict == Verdict::Incomplete && result.raises("excluded_write"), "{result:?}");
}

#[test]
fn an_omission_names_real_calls_that_write_no_bound_field() {
    let problems = |names: &[&str], code: &str| {
        let mut fixture = sound();
        fixture.settings.omissions = names.iter().map(|name| ((*name).to_owned(), String::new())).collect();
        fixture.problems(&[("pool.rs", code)])
    };
    assert_eq!(problems(&["log", "trace::info!", "Pool::size"], CODE), [""; 0]);
    assert_eq!(problems(&["other::info"], CODE), ["missing other::info"]);
    assert_eq!(problems(&["size", "Pool::size"], CODE), ["conflict size"]);
    assert_eq!(problems(&["take"], &CODE.replace("self.size();", "self.take();")), ["unbound_write m::free"]);
}

#[test]
fn a_capture_must_fit_its_action_and_its_states() {
    let faulty = [
        ("Take", json!({}), "arity 0"),
        ("Take(a, b, c, d, n)", json!({"entity": "e"}), "arity 5"),
        ("Take(a, b, c, n)", json!({}), "needs `entity`"),
        ("take", json!({}), "is not one"),
        ("Take(who, n)", json!({"actor": null}), "needs `actor`"),
        ("Take(who, call, n)", json!({"operation": null}), "needs `operation`"),
        ("Take(n)", json!({"parameters": {"n": "n"}}), "not both"),
        ("Take(n)", json!({"arguments": [], "parameters": {"m": "n"}}), "has no parameter `m`. It has n."),
        ("Take(n, w)", json!({"arguments": [], "parameters": {"n": "n"}}), "lacks `w`"),
        ("Take(n)", json!({"arguments": [], "parameters": {"n": "$entity"}}), "needs `entity`"),
        ("Take(n)", json!({"arguments": [], "parameters": {"n": " "}}), "is blank"),
        ("Take(n)", json!({"fields": ["a"]}), "no `fields`"),
        ("Take(n)", json!({"type": "int"}), "no `type`"),
        ("Take(n)", json!({"classification": "stutter"}), "only a transition"),
        ("Take(n)", json!({"observe": ["m::take"]}), "not bound to a field"),
        ("Take(n)", json!({"observe": ["m::gone"]}), "not a link"),
        ("Take(n)", json!({"observe": ["m::free", "m::free"]}), "repeats"),
    ];
    for (head, changes, cause) in faulty {
        let table = captured(head, changes).resolve(FILES);
        assert!(
            table.verdict == Verdict::Rejected && table.errors()[0].message.contains(cause),
            "{cause}: {:?}",
            table.errors()
        );
    }
    let events = captured("Take(who, n)", json!({})).with(FILES, |binding| binding.tables().1);
    let (step, state) = (&events.steps[0], &events.states[0]);
    assert_eq!((&*step.action, step.arity, step.argument_count, step.location.line), ("Take", 2, 1, 3));
    assert_eq!((&*state.binding, &*state.endpoint, &events.errors[..]), ("m::free", "free", &[][..]));
}

#[test]
fn parameters_go_by_name_and_need_no_identity() {
    let step = |head, changes| {
        let events = captured(head, changes).with(FILES, |binding| binding.tables().1);
        assert_eq!(events.errors, []);
        serde_json::to_value(&events.steps[0]).unwrap()
    };
    let bare = step("Take(n)", json!({"actor": null, "operation": null}));
    assert_eq!([&bare["has_actor"], &bare["has_operation"]], [false, false]);
    let named = step("Take(z, who, a)", json!({"arguments": [], "parameters": {"a": "n", "who": "$actor", "z": "1"}}));
    let expected = json!([
        {"name": "z", "given": {"argument": 1}},
        {"name": "who", "given": {"identity": "actor"}},
        {"name": "a", "given": {"argument": 0}},
    ]);
    assert_eq!((&named["parameters"], &named["argument_count"]), (&expected, &json!(2)));
}

#[test]
fn prose_in_the_model_changes_neither_table() {
    let mut fixture = sound();
    let before = fixture.with(FILES, |binding| binding.tables());
    fixture.text = fixture.text.replace("Crash\n", "Crash \\* Why.\n");
    assert_eq!(fixture.with(FILES, |binding| binding.tables()), before);
}

#[test]
fn what_only_looks_like_a_link_is_a_doubt_unless_it_is_commented_out() {
    let is_doubted = |before: &str, after: &str, code: &str| {
        let mut fixture = sound();
        fixture.text = format!("{before}---- MODULE M ----{}{after}", fixture.text);
        let result = fixture.result(&[("pool.rs", &format!("{CODE}{code}"))]);
        assert_eq!(result.raises("stray_link"), result.verdict == Verdict::Incomplete);
        result.verdict == Verdict::Incomplete
    };
    for comment in [r#"(** @link {"a"} *)"#, r#"\* See http://a. @link{ "a"}"#, "(* @Link\n * {\n \"a\"} *)"] {
        assert!(is_doubted("", comment, ""), "{comment}");
    }
    assert!(is_doubted(r#"(* @link {"a"} *) "#, "", "") && is_doubted("", "", r#"// @link {"bind":[]}"#));
    assert!(!is_doubted("", r#"\* (* @link {"a"} *) a @link"#, r##"const A: &str = r#"@link {"a"}"#; // {@link A}"##));
}

#[test]
fn a_pass_says_what_it_leaves_unchecked() {
    let mut fixture = excluding(&[json!({"symbol": "audit"})]);
    assert!(fixture.result(FILES).raises("code_left_out") && fixture.result(FILES).raises("unbound_actions"));
    fixture.settings.hidden_actions.insert("Other".into(), String::new());
    assert!(fixture.result(FILES).raises("actions_without_code") && !fixture.result(FILES).raises("unbound_actions"));
    fixture.outline.actions.remove("Next");
    assert!(fixture.result(FILES).raises("actions_not_listed"));
    let second = json!({"symbol": "Pool::audit", "syntax": "expression_statement", "match": 2, "expected_matches": 2});
    let fixture =
        Fixture::new(&[("free", bind("m::free", json!({"symbol": "size()"}))), ("Size", bind("m::size", second))]);
    let result = fixture.result(FILES);
    assert!(
        result.raises("writes_unchecked") && result.raises("match_by_position") && result.verdict == Verdict::Passed
    );
}

#[test]
fn the_binding_id_follows_tokens_and_captures_only() {
    let id = |changes, code: &str| captured("Take(n)", changes).resolve(&[("pool.rs", code)]).binding_id;
    let original = id(json!({}), CODE);
    assert_eq!(id(json!({"reason": "why"}), &CODE.replace(' ', " /**/\n").replace("(1)", "(1,)")), original);
    assert_ne!(id(json!({}), &CODE.replace("log(1)", "log(2)")), original);
    assert_ne!(id(json!({"point": "invoke"}), CODE), original);
}
