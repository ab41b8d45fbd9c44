use crate::snippet::check;

const FRAME: &str = "struct State { free: u32 }
impl Pool { fn f(&self, n: u32, given: &mut State) {
BODY
} }";
const OBSERVE: &str = "observe=t::free";
const SEEN: &str = r#"observe("t::free", &s.free).guard(&*s)"#;
const NOT_HELD: &str = "!`self.state` is not certainly held";

#[test]
fn state_is_read_through_a_live_guard() {
    let cases = [
        ("let mut s = self.state.lock().unwrap(); if n > 0 { «s.free -= 1;» }", SEEN),
        ("let mut s = self.state.write().await; «s.free -= 1;»", SEEN),
        ("if let Ok(mut s) = self.state.try_lock() { «s.free -= 1;» }", SEEN),
        ("let s = self.state.lock()?; let mut s = self.ready.wait(s)?; «s.free -= 1;»", SEEN),
        ("«let s = self.state.lock()?;»", SEEN),
        ("«self.state.lock().unwrap().free -= 1;»", NOT_HELD),
        ("let s = self.state.lock().unwrap().clone(); «g();»", NOT_HELD),
        ("let s = self.other.lock().unwrap(); «g();»", NOT_HELD),
        ("{ let s = self.state.lock(); } «g();»", NOT_HELD),
        ("let s = self.state.lock(); drop(s); «g();»", NOT_HELD),
        ("let s = self.state.lock(); g(|| { «g();» });", NOT_HELD),
        ("let s = self.state.lock(); let s = s.clone(); «g();»", "!hides the guard"),
    ];
    check("a.rs", FRAME, "self.state", &cases.map(|(body, expected)| (body, OBSERVE, expected)));
    check(
        "a.rs",
        FRAME,
        "",
        &[("«g();»", "observe=t::free guard=given", "&given.free"), ("«g();»", OBSERVE, "!needs a `guard`")],
    );
    check("a.rs", &FRAME.replace("Pool", "State"), "", &[("«g();»", OBSERVE, "&self.free).guard(&*self)")]);
    let own = FRAME.replace("State { free: u32", "Pool { free: Mutex<u32>");
    check("a.rs", &own, "", &[("let mut f = self.free.lock()?; «*f += 1;»", OBSERVE, "&*f).guard(&*f)")]);
    check("a.rs", &FRAME.replace("free: u32", "free: AtomicU32"), "", &[("«g();»", OBSERVE, "!cannot be observed")]);
}

#[test]
fn a_resource_must_stay_where_it_is() {
    let moved = "!may move or hide `r`";
    let cases = [
        ("«let r = g();» h(&r); r.run(); other.r();", "(*&r).run(); other.r();"),
        ("«let mut r = g();» assert!(r.run());", "assert!((*&mut r).run());"),
        ("«let r = g();» if n > 0 { forget(r); }", moved),
        ("«let r = g();» r", moved),
        ("«let r = g();» let held = Holder { r };", moved),
        ("«let r = g();» let all = vec![r];", moved),
        ("«let r = g();» spawn(move || r.run());", moved),
        ("«let r = g();» let both = n & r;", moved),
        ("«let _ = g();»", "!one named variable"),
        ("«let (a, b) = g();»", "!one named variable"),
        ("«let r;»", "!give its variable a value"),
    ];
    check("a.rs", FRAME, "", &cases.map(|(body, expected)| (body, "point=cleanup", expected)));
}

#[test]
fn unsound_shapes_are_refused() {
    let cases = [
        ("«return;»", "", "!jumps"),
        ("«if n > 0 { g(); return; }» g();", "", "!jumps"),
        ("«let Some(x) = g() else { return };»", "actor=x", r#""actor", &x"#),
        ("«let Some(x) = g() else { return };»", "point=fault", "!jumps"),
        ("«panic!();»", "", "!never ends normally"),
        ("#[cfg(test)] «g();»", "", "!has an attribute"),
        ("match n { _ => «g()», }", "", "!does not stand directly in a block"),
        ("«g(|| given.free += 1);»", "", "!may run at another time"),
        ("«g();»", "actor=self", "!has no identity"),
        ("«g();»", "actor=absent", "!no variable `absent`"),
        ("let s = self.other.lock(); «g();»", "hook=after", "!while `self.other` is held"),
        ("let s = self.other.lock(); drop(s); «g();»", "hook=after", r#".hook("after")"#),
        ("g(|| if n > 0 { «g();» });", "operation=$call", "!whose body is a block"),
    ];
    check("a.rs", FRAME, "", &cases);
    check("a.rs", "const fn f() { BODY }", "", &[("«g();»", "", "!`const fn`")]);
}
