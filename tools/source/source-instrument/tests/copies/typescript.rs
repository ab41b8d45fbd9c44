use crate::snippet::check;

const FRAME: &str = "class P {
  free = 1
  async *f(n: P) {
BODY
  }
}";
const OBSERVE: &str = "observe=t::free";

#[test]
fn a_field_is_read_from_its_owner() {
    let cases = [
        ("«g()»", OBSERVE, "this.free).guard(this)"),
        ("g(() => { «h()» })", OBSERVE, "this.free).guard(this)"),
        ("g(function () { «h()» })", OBSERVE, "!`this` does not have t::free"),
        ("g({ m() { «h()» } })", OBSERVE, "!`this` does not have t::free"),
        ("«g()»", "observe=t::free guard=n", "n.free).guard(n)"),
    ];
    check("a.ts", FRAME, "", &cases);
    check("a.ts", &FRAME.replace("free =", "static free ="), "", &[("«g()»", OBSERVE, "P.free).guard(P)")]);
    let cases = [("«g()»", OBSERVE, "free).guard(globalThis)"), ("const { free } = g(); «h()»", OBSERVE, "!may hide")];
    check("a.ts", "let free = 1\nfunction f() { BODY }", "", &cases);
}

#[test]
fn code_without_semicolons_keeps_its_meaning() {
    let cases = [
        ("h()\n«g()»", "point=invoke", "h()\n; (globalThis"),
        ("«g()»\nh()", "", "g(); (globalThis"),
        ("'use strict'\n«g()»", "operation=$call", "'use strict' ; const formalCall1"),
        ("«const x: T = await g()»", "point=fault", "} } const x: T = formalValue"),
    ];
    check("a.ts", FRAME, "", &cases);
}

#[test]
fn unsound_shapes_are_refused() {
    let cases = [
        ("if (n) «g();»", "", "!does not stand directly in a block"),
        ("«return;»", "", "!has an end to observe"),
        ("«return yield 1;»", "point=fault", "!a statement of its own"),
        ("«const a = g(), b = h();»", "point=fault", "!one name or pattern"),
        ("«using r = g();»", "point=cleanup", "!release of a `using`"),
        ("«await using r = g();»", "point=fault", "!release of a `using`"),
        ("«'use strict';»", "point=invoke", "!a directive"),
        ("«g(() => this.free++);»", "", "!may run at another time"),
        ("«g();»", "point=invoke observe=t::free hook=before", "!read before a `hook`"),
        ("«g();»", "actor=absent", "!no variable `absent`"),
    ];
    check("a.ts", FRAME, "", &cases);
    check(
        "a.ts",
        "class P extends Q { constructor() { BODY } }",
        "",
        &[("«super();»", "point=invoke", "!before `super`")],
    );
}
