use crate::{Fixture, bind};
use link_resolver::repair;
use serde_json::json;

const CODE: &str = "struct Pool { free: u8, size: u8 }
impl Pool {
    fn take(&mut self, n: u8) { self.free -= n; }
    fn give(&mut self, n: u8) { self.free += n; }
}";

fn fixture() -> Fixture {
    Fixture::new(&[
        ("free", bind("m::free", json!({"symbol": "Pool::free"}))),
        ("Take", bind("m::take", json!({"symbol": "Pool::take", "tokens": "self.free -= n;"}))),
        ("Give", bind("m::give", json!({"symbol": "Pool::give", "tokens": "self.free += n;"}))),
    ])
}

/// For each broken link, its repair, or `?` and how many candidates it has.
fn advice(fixture: &Fixture, code: &str) -> Vec<String> {
    fixture.with(&[("a.rs", code)], |binding| {
        let describe = |advice: &repair::Advice<'_>| match advice.candidates.first().filter(|_| advice.is_certain) {
            Some(only) => format!("{} {}", only.selector.symbol, only.selector.tokens.as_deref().unwrap_or_default()),
            None => format!("? {}", advice.candidates.len()),
        };
        repair::advise(binding, usize::MAX).iter().map(|(_, advice)| describe(advice).trim().to_owned()).collect()
    })
}

#[test]
fn renames_and_moves_are_repaired() {
    let cases = [
        (CODE.replace("take", "grab"), vec!["Pool::grab self.free -= n;"]),
        (CODE.replace("Pool", "Bag"), vec!["Bag::free", "Bag::take self.free -= n;", "Bag::give self.free += n;"]),
        (CODE.replace("free", "left"), vec!["Pool::left", "Pool::take self.left -= n;", "Pool::give self.left += n;"]),
        (CODE.replace("n: u8) { self.free -= n", "k: u8) { self.free -= k"), vec!["Pool::take self.free -= k;"]),
        (
            CODE.replace("{ self.free -= n; }", "{ self.sub(n); } fn sub(&mut self, n: u8) { self.free -= n; }"),
            vec!["Pool::sub self.free -= n;"],
        ),
    ];
    for (code, expected) in cases {
        assert_eq!(advice(&fixture(), &code), expected, "{code}");
    }
}

#[test]
fn anything_else_is_left_to_a_person() {
    let take = "fn take(&mut self, n: u8) { self.free -= n; }";
    let cases = [
        (CODE.replace("-= n", "-= n + 1"), "? 1"),
        (CODE.replace("-= n", "-= 1"), "? 1"),
        (CODE.replace("self.free -=", "self.size -="), "? 1"),
        (CODE.replace("-= n;", "-= n; self.free -= n;"), "? 2"),
        (CODE.replace(take, &(take.replace("take", "a") + &take.replace("take", "b"))), "? 3"),
        (CODE.replace(take, &(take.replace("-= n", "-= 2") + &take.replace("take", "b"))), "? 2"),
        (CODE.replace("free: u8, ", ""), "? 1"),
    ];
    for (code, expected) in cases {
        assert_eq!(advice(&fixture(), &code), [expected], "{code}");
    }
}

#[test]
fn code_that_another_link_has_or_wants_is_never_proposed() {
    let step = |name: &str| bind(&format!("m::{name}"), json!({"symbol": name, "tokens": "x += 1;"}));
    let twins = Fixture::new(&[("A", step("a")), ("B", step("b"))]);
    assert_eq!(advice(&twins, "fn a() { x += 1; }"), ["? 1"]);
    assert_eq!(advice(&twins, "fn c() { x += 1; }"), ["? 1", "? 1"]);
}

#[test]
fn a_broken_link_shows_the_model_the_candidate_and_the_command() {
    let table = fixture().resolve(&[("a.rs", &CODE.replace("-= n", "-= n * 'a'"))]);
    let expected = r"M.tla:3:25: m::take: Pool::take (a.rs:3:5) has no statement `self.free -= n;`.
    In the model, line 4: Take
    The nearest in the code:
      a.rs:3:33: Pool::take: self.free -= n * 'a';
    If the model describes the first: bazel run @rules_formal//:formal -- links set //:links --binding m::take --symbol Pool::take --tokens 'self.free -= n * '\''a'\'';'";
    assert_eq!(table.errors()[0].to_string(), expected);
}
