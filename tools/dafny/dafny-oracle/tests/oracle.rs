//! The comparison, with closures for the oracle and the program.

use anyhow::Result;
use dafny_oracle::compare::{Answer, Comparison, Mismatch, Plan, Sides, Tally};
use dafny_oracle::generate::Generator;
use dafny_oracle::notation::{Notation, parse_json};
use dafny_oracle::signature::Signature;
use dafny_oracle::term::Term;
use serde_json::json;

const INT: usize = 0;
const INT32: usize = 1;
const SEQ: usize = 2;
const STRING: usize = 4;
const TREE: usize = 5;
const BOOL: usize = 6;
const PAIR: usize = 7;
const DIGIT: usize = 8;

fn signature(inputs: &[usize]) -> Signature {
    let field = |name: &str, shape: usize| json!({"name": name, "type": shape});
    let node = [field("left", TREE), field("key", INT), field("right", TREE)];
    let types = json!([
        {"kind": "int"},
        {"kind": "int", "min": "-2147483648", "max": "2147483647"},
        {"kind": "seq", "item": INT32},
        {"kind": "char"},
        {"kind": "seq", "item": 3},
        {"kind": "datatype", "constructors": [{"name": "Node", "fields": node}, {"name": "Leaf", "fields": []}]},
        {"kind": "bool"},
        {"kind": "tuple", "constructors": [{"name": "", "fields": [field("0", BOOL), field("1", 3)]}]},
        {"kind": "int", "min": "0", "max": "9"},
    ]);
    let inputs: Vec<_> =
        inputs.iter().zip(["a", "b", "c", "d", "e"]).map(|(shape, name)| field(name, *shape)).collect();
    let outputs = [field("result", INT)];
    serde_json::from_value(json!({"inputs": inputs, "outputs": outputs, "types": types, "literals": ["4242"]})).unwrap()
}

struct Functions(fn(&[Term]) -> Option<i128>, fn(&[Term]) -> i128);

impl Sides for Functions {
    fn oracle(&mut self, input: &[Term]) -> Result<Option<Vec<Term>>> {
        Ok(self.0(input).map(|number| vec![Term::leaf(number)]))
    }

    fn program(&mut self, input: &[Term]) -> Result<Answer> {
        Ok(Answer::Results(vec![Term::leaf(self.1(input))]))
    }
}

fn compare(signature: &Signature, seed: u64, mut functions: Functions) -> (Result<Option<Mismatch>>, Tally) {
    let mut comparison = Comparison { signature, sides: &mut functions, tally: Tally::default() };
    (comparison.run(&Plan { cases: Vec::new(), samples: 500, seed, max_length: 12 }), comparison.tally)
}

fn number(term: &Term) -> i128 {
    term.small().unwrap()
}

/// What each of several seeds shrinks the failure to.
fn shrunk(inputs: &[usize], oracle: fn(&[Term]) -> Option<i128>, program: fn(&[Term]) -> i128) -> Vec<Mismatch> {
    let found = |seed| compare(&signature(inputs), seed, Functions(oracle, program)).0.unwrap().expect("a mismatch");
    (1..=4).map(found).collect()
}

#[test]
fn an_overflowing_midpoint_is_shrunk_to_the_edge() {
    let oracle = |input: &[Term]| {
        let (low, high) = (number(&input[0]), number(&input[1]));
        (0 <= low && low <= high).then_some((low + high) / 2)
    };
    for mismatch in shrunk(&[INT32, INT32], oracle, |input| ((number(&input[0]) + number(&input[1])) as i32 / 2).into())
    {
        assert_eq!(mismatch.input.iter().map(number).sum::<i128>(), 1 << 31);
        assert_eq!(mismatch.overflow_width(), Some(32));
    }
}

#[test]
fn shrinking_keeps_the_precondition_and_equal_values() {
    let first = |input: &[Term]| {
        let position = input[0].items.iter().position(|item| *item == input[1]);
        input[0].items.is_sorted_by_key(number).then_some(position.map_or(-1, |index| index as i128))
    };
    let last = |input: &[Term]| input[0].items.iter().rposition(|item| *item == input[1]).map_or(-1, |at| at as i128);
    for mismatch in shrunk(&[SEQ, INT32], first, last) {
        assert_eq!(mismatch.input, [Term::new(0, vec![Term::leaf(0); 2]), Term::leaf(0)]);
        assert_eq!(mismatch.overflow_width(), None);
    }
}

#[test]
fn a_number_from_the_specification_is_found_deep_in_a_tree() {
    fn holds(tree: &Term) -> bool {
        tree.number == "4242" || tree.items.iter().any(holds)
    }
    for mismatch in shrunk(&[TREE], |_| Some(0), |input| holds(&input[0]).into()) {
        assert_eq!(signature(&[]).write(Notation::Dafny, TREE, &mismatch.input[0]), "Node(Leaf, 4242, Leaf)");
    }
}

#[test]
fn too_few_inputs_are_a_pass_only_if_there_are_no_more() {
    let (outcome, tally) =
        compare(&signature(&[DIGIT, BOOL]), 1, Functions(|input| input[1].small().filter(|b| *b == 1), |_| 1));
    assert!(outcome.unwrap().is_none() && tally.is_exhaustive);
    assert_eq!((tally.samples, tally.outside_precondition), (10, 10));

    let (outcome, _) = compare(&signature(&[INT]), 1, Functions(|input| input[0].small().filter(|a| *a == 0), |_| 0));
    assert!(outcome.unwrap_err().to_string().starts_with("only 1 of the 500 samples could be found"));
    let (outcome, _) = compare(&signature(&[BOOL]), 1, Functions(|_| None, |_| 0));
    assert!(outcome.unwrap_err().to_string().starts_with("only 0 of"));
}

#[test]
fn inputs_follow_the_seed_and_survive_each_notation() {
    let signature = signature(&[INT, SEQ, STRING, TREE, PAIR]);
    let drawn = |seed| {
        let mut generator = Generator::new(&signature, seed, 12);
        (0..300).map(|_| generator.draw()).collect::<Vec<_>>()
    };
    assert!(drawn(1) == drawn(1) && drawn(1) != drawn(2));
    for input in drawn(1) {
        let text = signature.write_fields(Notation::Json, &signature.inputs, &input);
        assert_eq!(signature.read_fields(&signature.inputs, &parse_json(text.as_bytes()).unwrap()).unwrap(), input);
        let whole = Term::new(0, input);
        assert_eq!(Term::parse(&whole.to_string()), Some(whole));
    }
}

#[test]
fn a_value_of_the_wrong_shape_is_explained() {
    let signature = signature(&[INT, TREE]);
    let read = |text: &str| {
        let read = parse_json(text.as_bytes()).and_then(|value| signature.read_fields(&signature.inputs, &value));
        read.map_or_else(
            |error| format!("{error:#}"),
            |terms| signature.write_fields(Notation::Dafny, &signature.inputs, &terms),
        )
    };
    let huge = "9".repeat(60);
    assert_eq!(read(&format!("\u{feff}[{huge}, \"Leaf\"]\r")), format!("a := {huge}, b := Leaf"));
    assert_eq!(read(r#"{"a": "1", "b": "Leaf"}"#), "in `a`: expected an integer, but found \"1\"");
    assert_eq!(read(r#"{"a": 1}"#), "`b` is missing");
    assert_eq!(read(r#"{"A": 1}"#), "there is no `A`, only: a, b. Did you mean a?");
    assert_eq!(read("[1]"), "expected a and b, but found an array of 1");
    assert!(read("[1.0, \"Leaf\"]").contains("not written as an integer"));
    assert!(read("[1, \"Node\"]").contains("for one of Node, Leaf, but found \"Node\""));
}
