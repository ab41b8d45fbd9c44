//! Both driver libraries give back whatever value they are given.

use crate::formal_driver::{self, Driver, Value};
use crate::scene::Scene;
use model_values::value::{Itf, ModelValues, Value as Model};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use std::collections::{BTreeMap, HashSet};

/// Booleans are apart from the rest, since in Python a set cannot hold both 1 and True. TLC's cannot either.
fn any_value() -> impl Strategy<Value = Model> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(Model::Bool),
        any::<i64>().prop_filter("no Boolean", |n| !(0..=1).contains(n)).prop_map(Model::Int),
        "-?[1-9][0-9]{20,45}".prop_map(|digits| Model::BigInt(digits.parse().unwrap())),
        "[\\x00-\\x1f\"\\\\/#a-z é€😀]{0,6}".prop_map(Model::Str),
        Just(Model::Unserializable("Nat".into())),
    ];
    leaf.prop_recursive(4, 30, 4, |inner| {
        let list = || prop::collection::vec(inner.clone(), 0..4);
        let pairs = prop::collection::btree_map(inner.clone().prop_map(Model::canonical), inner.clone(), 0..3);
        let fields = prop::collection::btree_map("[a-c\"]{0,2}", inner.clone(), 0..3);
        prop_oneof![
            list().prop_map(Model::Seq),
            list().prop_map(Model::Tuple),
            list().prop_map(Model::Set),
            pairs.prop_map(|pairs| Model::Map(pairs.into_iter().collect())),
            fields.prop_map(|fields| Model::Record(fields.into_iter().collect())),
        ]
    })
}

/// `Set(to)` gives `x` each of many seeded values.
fn assignments() -> Scene {
    let mut runner = TestRunner::deterministic();
    let values =
        (0..300).map(|_| json!(Itf(&any_value().new_tree(&mut runner).unwrap().current(), ModelValues::AsStrings)));
    let states: Vec<_> = values
        .map(|x| json!({"x": x, "mbt::actionTaken": "Set", "mbt::nondetPicks": {"to": {"tag": "Some", "value": x}}}))
        .collect();
    Scene::new().trace(json!({"vars": ["x"], "states": states}))
}

#[test]
fn python_returns_every_value_and_may_print() {
    let driver = "
print('at import')
def reset(self, initial): print('chat'); os.system('echo child; cat'); self.now = initial
def step(self, action, arguments): self.now = {'x': arguments['to']}
def state(self): return self.now";
    let scene = assignments().python(driver);
    scene.run().is("passed", &["299 steps"]);
    assert!(std::fs::read_to_string(scene.output("driver.log")).unwrap().starts_with("at import\nchat\nchild\n"));
}

#[test]
fn python_takes_its_usual_types_and_names_the_others() {
    let run = |value: &str| {
        let trace = json!({"vars": ["x"], "states": vec![json!({"x": {"colour": "RED", "ids": {"#map": [[0, {"#set": [2]}]]}}}); 2]});
        let driver = format!(
            "
import dataclasses, enum
Colour, Box = enum.IntEnum('Colour', 'RED'), dataclasses.make_dataclass('Box', ['colour', 'ids'])
def reset(self, *_): pass
step = reset
def state(self): return {{'x': self.Box(self.Colour.RED, {value})}}"
        );
        Scene::new().trace(trace).python(&driver).run()
    };
    run("{0: {2}}").is("passed", &[]);
    run("None").is("incomplete", &["TLA+ has no value of type NoneType"]);
}

struct Echo(Value);

impl Driver for Echo {
    fn reset(&mut self, initial: &Value) {
        self.0 = initial.clone();
    }

    fn step(&mut self, _action: &str, arguments: &Value) {
        println!("chat");
        self.0 = Value::record([("x", arguments["to"].clone())]);
    }

    fn state(&self) -> Value {
        self.0.clone()
    }
}

/// This test is its own driver: it starts itself again, with the harness's output out of the way.
#[test]
fn rust_returns_every_value_and_may_print() {
    if std::env::var_os("BE_THE_DRIVER").is_some() {
        unsafe extern "C" {
            fn dup2(from: i32, to: i32) -> i32;
        }
        // SAFETY: the shell below opened descriptor 3.
        unsafe { dup2(3, 1) };
        formal_driver::run(Echo(Value::Bool(false))).unwrap();
        std::process::exit(0);
    }
    let this = std::env::current_exe().unwrap();
    let scene = assignments()
        .shell(&format!("BE_THE_DRIVER=1 exec '{}' --nocapture rust_returns_every 3>&1 >&2", this.display()));
    scene.run().is("passed", &["299 steps"]);
    assert!(std::fs::read_to_string(scene.output("driver.log")).unwrap().contains("chat\n"));
}

#[test]
fn rust_converts_its_usual_types() {
    let value = Value::from(&BTreeMap::from([(1_u8, (vec![true], HashSet::from(["a\n".to_owned()])))]));
    assert_eq!(value.to_string(), r##"{"#map":[[1,[[true],{"#set":["a\u000a"]}]]]}"##);
    let (key, pair) = value.entries().remove(0);
    assert_eq!((key.int::<u8>(), pair.items()[0].entries()[0].1.bool()), (1, true));
}

#[test]
#[should_panic(expected = "expected u8, but the model gave 256")]
fn rust_never_narrows() {
    Value::Int(256).int::<u8>();
}
