use crate::snippet::{check, instrumented};

const FRAME: &str = "class P:
    def __init__(self):
        self.free = 1

    def f(self, n):
        BODY
";
const OBSERVE: &str = "observe=t::free";

#[test]
fn a_field_is_read_from_its_owner_and_its_lock_is_left_to_the_run() {
    check("a.py", FRAME, "self.lock", &[("«g()»", OBSERVE, r#""commit").held(self.lock).identity"#)]);
    check("a.py", FRAME, "n.lock", &[("«g()»", OBSERVE, "n.free).guard(n.lock)")]);
    check("a.py", FRAME, "", &[("«g()»", OBSERVE, "self.free).guard(self)")]);
    check("a.py", FRAME, "absent", &[("«g()»", OBSERVE, "!no variable `absent`")]);
    let other = FRAME.replace("    def f", "class Q:\n    def f");
    check("a.py", &other, "", &[("«g()»", OBSERVE, "!only a method of its class")]);
    check("a.py", &other.replace("Q:", "Q(P):"), "", &[("«g()»", OBSERVE, "self.free")]);
    check("a.py", &FRAME.replace("free =", "free: float ="), "", &[("«g()»", OBSERVE, "!cannot be observed")]);
}

#[test]
fn unsound_shapes_are_refused() {
    let cases = [
        ("«return 1»", "", "!has an end to observe"),
        ("«if n: g()»", "point=invoke", "!only a simple statement"),
        ("«\"Text.\"»", "point=invoke", "!docstring"),
        ("if n: «g()»", "", "g(); __import__"),
        ("if n: «g()»", "point=fault", "!a line of its own"),
        ("«g()»; h()", "point=fault", "!a line of its own"),
        ("«with g(): pass»", "", "!has an end to observe"),
        ("«g(lambda: self.free)»", "", "!may run at another time"),
        ("with self.lock:\n            «g()»", "hook=after", "!while `self.lock` is held"),
        ("«g()»", "point=invoke observe=t::free hook=before", "!read before a `hook`"),
        ("«g()»", "actor=true", "!cannot be a Boolean"),
        ("«g()»", "actor=n::x", "!this is not Python"),
        ("«g()»", r#"actor="\né""#, r#""actor", "\U0000000a\U000000e9""#),
    ];
    check("a.py", FRAME, "", &cases);
    check("a.py", "class P:\n    BODY\n", "", &[("«g()»", "", "!not in a function's body")]);
}

#[test]
fn a_with_stays_one_however_it_is_written() {
    for items in ["(a as b)", "(\n  a as b,  # Why.\n  c,\n)", "a, \\\n  c", "(a)", "(a, c)"] {
        let copy =
            instrumented("a.py", &format!("def f():\n  «with {items}:\n    g()»\n"), "", "point=cleanup").unwrap();
        assert_eq!(copy.matches(".Release(").count(), 1 + items.matches('c').count(), "{copy}");
        assert!(!copy.contains("(a as b)") && !copy.contains("(a, c)"), "{copy}");
    }
}
