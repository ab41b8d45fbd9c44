use crate::snippet::index;
use serde_json::{Value, json};
use source_index::Sources;
use source_instrument::mutate::{apply, resolve};
use system::files::decode_source;

const CODE: &str = "fn take() {\n    lock(\n        1,\n    );\n    free -= 1; // é\n    log();\n    log();\n}\n";

fn mutation(source: Value, replacement: &str) -> Value {
    json!({"source": source, "replacement": replacement, "reason": "a control"})
}

fn statement(tokens: &str, replacement: &str) -> Value {
    mutation(json!({"symbol": "take", "tokens": tokens}), replacement)
}

fn mutated(stored: &str, mutations: &[Value]) -> Result<String, String> {
    let sets = [index("a.rs", &decode_source(stored.as_bytes()))];
    let changes = resolve("//p:m", &Sources::new(&sets), mutations).map_err(|errors| errors.to_string())?;
    Ok(String::from_utf8(apply(&changes, "a.rs", stored.as_bytes()).unwrap()).unwrap())
}

#[test]
fn only_the_selected_code_changes_and_lines_keep_their_numbers() {
    let second = json!({"symbol": "take", "tokens": "log();", "match": 2, "expected_matches": 2});
    let mutations = [mutation(second, ""), statement("lock(1,);", "skip();")];
    let expected = "fn take() {\n    skip();\n\n\n    free -= 1; // é\n    log();\n    \n}\n";
    assert_eq!(mutated(CODE, &mutations).unwrap(), expected);
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(mutated(&on_windows(CODE), &mutations).unwrap(), on_windows(expected));
}

#[test]
fn a_mutation_that_cannot_be_made_as_declared_is_an_error() {
    let whole = mutation(json!({"symbol": "take"}), "fn take() {}");
    for (mutations, expected) in [
        (
            vec![statement("free -= 2;", "")],
            "a.rs:1:1: mutation 1 of //p:m: its selector has 0 matches in `take`, and not 1. The nearest is `free -= 1;`.",
        ),
        (vec![statement("log();", "")], "has 2 matches in `take`, and not 1.\n    a.rs:6:5\n    a.rs:7:5"),
        (vec![mutation(json!({"symbol": "tak"}), "")], "nothing is named `tak`. The nearest is `take`."),
        (
            vec![statement("free -= 1;", "free-=1 ;")],
            "a.rs:5:5: mutation 1 of //p:m: its `replacement` is the code that is there",
        ),
        (vec![whole, statement("free -= 1;", "")], "a.rs:5:5: mutation 2 of //p:m: it overlaps"),
        (vec![json!({"source": {"symbol": "take"}, "replacement": ""})], "missing field `reason`"),
        (vec![json!({"source": {"symbol": "take"}, "replacement": "", "reason": " "})], "`reason` is blank"),
        (vec![mutation(json!({"symbol": "take", "token": "x"}), "")], "unknown field `token`"),
        (vec![mutation(json!({"symbol": "take", "match": 2}), "")], "`match` must be from 1"),
    ] {
        let error = mutated(CODE, &mutations).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
