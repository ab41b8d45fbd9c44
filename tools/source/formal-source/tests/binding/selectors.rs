use crate::{Files, index};
use link_table::LinkKind;
use link_table::annotation::Selector;
use serde_json::{Value, json};
use source_index::Sources;
use source_index::select::Failure;

/// The selected node's line, or why there is none.
fn select(files: Files<'_>, selector: Value) -> String {
    let sets = index(files);
    assert_eq!(sets[0].errors, []);
    match Sources::new(&sets).select(&serde_json::from_value(selector).unwrap()) {
        Ok(found) if found.kind == LinkKind::Declaration => format!("line {}", found.syntax.lines().0),
        Ok(found) => format!("{:?} {}", found.kind, found.syntax.lines().0),
        Err(Failure::SeveralSymbols(symbols)) => format!("{} symbols", symbols.len()),
        Err(Failure::Matches(_, nodes)) => format!("{} matches", nodes.len()),
        Err(_) => "none".to_owned(),
    }
}

fn check(file: (&str, &str), cases: &[(&str, &str)]) {
    for (symbol, expected) in cases {
        assert_eq!(select(&[file], json!({"symbol": symbol})), *expected, "{symbol}");
    }
    let sets = index(&[file]);
    let sources = Sources::new(&sets);
    for symbol in sources.symbols().filter(|each| !each.declaration.is_prototype) {
        assert!(sources.selector_for(symbol, &Selector::default()).is_some(), "{} has no selector", symbol.id());
    }
}

#[test]
fn rust_goes_by_modules_impls_and_traits() {
    let code = "mod a { pub struct Pool<T> { free: T }
        impl<T> Pool<T> { fn free(&self) {}
            fn take(&mut self, n: usize, who: &str) {} }
        impl fmt::Debug for Pool<u8> { fn fmt(&self) {} }
        impl From<b::C> for Pool<u8> { fn fmt(&self) {} } }
        fn take() {}
        struct Count(u8); static TOTAL: u8 = 0;";
    let cases = [
        ("Pool::free", "State 1"),
        ("Pool::free()", "line 2"),
        ("a.Pool.take", "line 3"),
        ("take", "2 symbols"),
        ("::take", "line 6"),
        ("take(usize,& str)", "line 3"),
        ("take(usize)", "none"),
        ("ool::take", "none"),
        ("Pool::fmt", "2 symbols"),
        ("<Pool as Debug>::fmt", "line 4"),
        ("<Pool as From<b::C>>::fmt", "line 5"),
        ("Count.0", "State 7"),
        ("TOTAL", "State 7"),
        ("Pool", "line 1"),
    ];
    check(("a.rs", code), &cases);
}

#[test]
fn a_go_method_goes_by_its_receiver() {
    let code = "package p\ntype Pool[T any] struct { free, size int }\nfunc (p *Pool[T]) Take(a, b int, c ...string) {}
        func (Other) Take() {}\nvar total int";
    let cases = [
        ("Pool.size", "State 2"),
        ("p.Pool.Take", "line 3"),
        ("Take", "2 symbols"),
        ("Take(int, int, ...string)", "line 3"),
        ("Other.Take", "line 4"),
        ("p.total", "State 5"),
    ];
    check(("a.go", code), &cases);
}

#[test]
fn java_overloads_differ_by_parameters() {
    let code = "package a.b; class Pool { int free, size;\nPool(int n) {}\nvoid take(final int[] n, String... who) {}
        void take(List<String> who) {}\nclass Slot { int free; } }";
    let cases = [
        ("a.b.Pool", "line 1"),
        ("Pool(int)", "line 2"),
        ("take", "2 symbols"),
        ("take(int[], String...)", "line 3"),
        ("take(List<String>)", "line 4"),
        ("free", "2 symbols"),
        ("Pool.free", "State 1"),
        ("Slot.free", "State 5"),
    ];
    check(("A.java", code), &cases);
}

#[test]
fn python_fields_are_declared_by_assignment() {
    let code = "total = 0\nclass Pool:\n  size: int\n  def take(self, n: int = 1, *rest):\n    self.free = 0\n    local = 1\n  def __init__(self):\n    self.free = 2\n";
    let cases = [
        ("total", "State 1"),
        ("Pool.size", "State 3"),
        ("Pool.free", "State 8"),
        ("take(self, n, *rest)", "line 4"),
        ("local", "none"),
    ];
    check(("a.py", code), &cases);
}

#[test]
fn typescript_has_many_ways_to_declare() {
    let code = "namespace A.B { export class Pool { #free = 1;\nconstructor(private size: number, n: number) {}
        take(n: string): void;\ntake(n: any) {}\nrun = (n: number) => {};\nget x() {}\nset x(v: number) {} } }
        export const helper = function () {};\nlet total = 0;";
    let cases = [
        ("B.Pool.#free", "State 1"),
        ("Pool.size", "State 2"),
        ("Pool.n", "none"),
        ("take", "line 4"),
        ("run(number)", "line 5"),
        ("x()", "line 6"),
        ("x(number)", "line 7"),
        ("helper", "line 8"),
        ("total", "State 9"),
    ];
    check(("a.ts", code), &cases);
    check(("a.tsx", "function View() { return <p>it's {1}</p>; }"), &[("View", "line 1")]);
}

#[test]
fn a_cpp_definition_stands_for_its_prototype() {
    let code = "namespace a::b { template <class T> class Pool { int *free GUARDED_BY(mu), size; void (*hook)(int);
        int* take(const std::string& who, int n = 1);\nstatic int total;\nbool operator()(int) {}\n~Pool() {} }; }
        int* Pool<T>::take(const std::string &who, int n) {}\nint Pool::total = 0;";
    let cases = [
        ("a::b::Pool::free", "State 1"),
        ("hook", "State 1"),
        ("Pool::take", "line 6"),
        ("take(const std::string&, int)", "line 6"),
        ("Pool::total", "State 3"),
        ("Pool::operator()", "line 4"),
        ("operator()(int)", "line 4"),
        ("Pool::~Pool", "line 5"),
    ];
    check(("a.cc", code), &cases);
    let header = ("pool.h", "namespace a { class Pool { void take(); }; }");
    assert_eq!(select(&[header, ("pool.cc", "\nvoid Pool::take() {}")], json!({"symbol": "a::Pool::take"})), "line 1");
}

#[test]
fn file_tells_twins_apart() {
    let files = [("x/a.rs", "fn f() {}"), ("y/ba.rs", "\nfn f() {}")];
    let found = [json!(null), json!("a.rs"), json!("y/ba.rs"), json!("c.rs")]
        .map(|file| select(&files, json!({"symbol": "f", "file": file})));
    assert_eq!(found, ["2 symbols", "line 1", "line 2", "none"]);
}

#[test]
fn tokens_select_a_whole_statement_and_counts_are_exact() {
    let files = [("a.rs", "fn f() {\nx += 1;\nif c { x += 1; }\ng(|| h(1));\nmatch a { A => y = 2, }\nz = 3 }")];
    let cases = [
        (json!({"tokens": "x += 1;"}), "2 matches"),
        (json!({"tokens": "x += 1;", "match": 2, "expected_matches": 2}), "Step 3"),
        (json!({"tokens": "x += 1;", "expected_matches": 3}), "2 matches"),
        (json!({"tokens": "x += 1"}), "0 matches"),
        (json!({"tokens": "h(1)"}), "0 matches"),
        (json!({"tokens": "h(1)", "syntax": "call_expression"}), "Step 4"),
        (json!({"tokens": "y = 2", "syntax": "assignment_expression"}), "Step 5"),
        (json!({"tokens": "z = 3"}), "Step 6"),
        (json!({"syntax": "closure_expression"}), "line 4"),
    ];
    for (mut selector, expected) in cases {
        selector["symbol"] = json!("f");
        assert_eq!(select(&files, selector.clone()), expected, "{selector}");
    }
}

#[test]
fn code_that_does_not_parse_has_a_position_and_a_cause() {
    let cases = [
        ("a.rs", "fn f() {\n  let é = (1;\n}", "a.rs:2:13: syntax error in Rust: expected `)` here."),
        ("a.go", "package p\nfunc f() {\n  x := := 1\n}", "a.go:3:"),
        ("A.java", "class A {\n  int x = 1\n}", "A.java:2:12: syntax error in Java: expected `;` here."),
        ("a.py", "def f():\n  x = = 1\n", "a.py:2:"),
        ("a.ts", "class A {\n  f() { x = ); }\n}", "a.ts:2:"),
        ("a.cc", "class A {\n  int x LOCKED(a)) b c;\n};", "a.cc:2:"),
        (
            "a.rs",
            &format!("fn f() {{ {}1{} }}", "(".repeat(6000), ")".repeat(6000)),
            "a.rs:1:5007: the code is nested more than",
        ),
    ];
    for (path, code, expected) in cases {
        let [set] = index(&[(path, code)]);
        assert!(set.files.is_empty() && set.errors[0].to_string().starts_with(expected), "{}", set.errors[0]);
    }
}

#[test]
fn a_file_with_no_code_is_empty() {
    for file in [("a.rs", ""), ("a.py", "# a\n"), ("a.ts", ";"), ("a.cc", "\n")] {
        let [set] = index(&[file]);
        assert!(set.errors.is_empty() && set.files[0].root().is_none(), "{file:?}");
    }
}
