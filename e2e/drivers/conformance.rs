//! The drivers that test_drivers.py describes, in Rust.

use formal_driver::{Driver, Value};
use formal_oracle::{Skip, Value as Term};
use std::collections::{BTreeMap, BTreeSet};

struct Replayed {
    total: i32,
    x: Value,
}

fn changed(given: &Value) -> Value {
    let function = |name, key: Value, value: Value| {
        Value::map(given[name].entries().into_iter().map(|(key, value)| (key, value.clone())).chain([(key, value)]))
    };
    let ids: BTreeSet<u8> = given["ids"].items().iter().map(Value::int).chain([0]).collect();
    let row = [("name", given["row"]["name"].clone()), ("count", (given["row"]["count"].int::<u8>() + 1).into())];
    Value::from(BTreeMap::from([
        ("big", (given["big"].int::<i128>() + 1).into()),
        ("text", format!("{}é", given["text"].str()).into()),
        ("flag", (!given["flag"].bool()).into()),
        ("ids", ids.into()),
        ("owners", function("owners", (0, "z").into(), BTreeSet::<String>::new().into())),
        ("row", Value::record(row)),
        ("squares", function("squares", 0.into(), 0.into())),
        ("ages", function("ages", "#b".into(), 2.into())),
        ("colour", if given["colour"].str() == "Red" { "Green" } else { "Red" }.into()),
    ]))
}

impl Driver for Replayed {
    fn reset(&mut self, initial: &Value) {
        (self.total, self.x) = (initial["total"].int(), initial["x"].clone());
    }

    fn step(&mut self, action: &str, arguments: &Value) {
        match action {
            "Add" => {
                println!("chatter é");
                self.total += arguments["by"].int::<i32>();
            }
            "Echo" => self.x = arguments["to"].clone(),
            "Change" => self.x = changed(arguments),
            _ => panic!("out of luck é"),
        }
    }

    fn state(&self) -> Value {
        Value::record([("total", self.total.into()), ("x", self.x.clone())])
    }
}

fn mix(mode: &str, inputs: &Term) -> Result<Term, Skip> {
    println!("chatter é");
    let small: i32 = inputs[if mode == "misreads" { "absent" } else { "small" }].int()?;
    let (text, pair, shape) = (inputs["text"].str(), inputs["pair"].items(), &inputs["shape"]);
    assert!(mode != "throws" || inputs["items"].items().len() < 2, "out of luck é");
    let boxed = |side: bool, name: &str| Term::constructor("Box", [("side", side.into()), ("name", name.into())]);
    let turned = match shape.tag() {
        "Box" => boxed(!shape["Box"]["side"].bool(), shape["Box"]["name"].str()),
        _ if pair[0].bool() => boxed(true, text),
        _ => "Dot".into(),
    };
    Ok(Term::Seq(vec![
        inputs["big"].clone(),
        (small > 0).then_some(small).into(),
        format!("{text}{}", if mode == "wrong" { "e" } else { "é" }).into(),
        (inputs["items"].clone(), pair[1].str()).into(),
        turned,
    ]))
}

fn main() -> std::io::Result<()> {
    let mode = std::env::args().nth(1).expect("a mode");
    if mode.starts_with("replay") {
        formal_driver::run(Replayed { total: 0, x: false.into() })
    } else {
        formal_oracle::run(|inputs| mix(&mode, inputs))
    }
}
