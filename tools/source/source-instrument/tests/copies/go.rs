use crate::snippet::check;

const FRAME: &str = "package a
const limit = 1
var turn, fixed int
type P struct { mu, other Mutex; free, id, owner int }
func (p *P) set() { p.owner = 1; turn++ }
func (p *P) f(n int) {
BODY
}";
const OBSERVE: &str = "observe=t::free";
const SEEN: &str = r#"Observe("t::free", p.free).Guard(&p.mu)"#;
const CALLERS: &str = r#""commit").Held(&p.mu).Identity"#;
const NOT_HELD: &str = "!`p.mu` is not certainly held";

#[test]
fn a_lock_counts_only_where_it_is_certainly_held() {
    let cases = [
        ("p.mu.Lock(); defer p.mu.Unlock(); «p.free++»", SEEN),
        ("p.mu.RLock(); if n > 0 { for { «g()» } }; p.mu.RUnlock()", SEEN),
        ("p.mu.Lock(); if n > 0 { p.mu.Unlock(); g(); return }; «p.free++»", SEEN),
        ("p.mu.Lock(); if n > 0 { p.mu.Unlock(); g(); p.mu.Lock() }; «p.free++»", SEEN),
        ("for { p.mu.Lock(); if n > 0 { p.mu.Unlock(); continue }; «p.free++»; p.mu.Unlock() }", SEEN),
        ("if p.mu.TryLock() { «p.free++» }", SEEN),
        ("«p.free++»", CALLERS),
        ("p.other.Lock(); «p.free++»", CALLERS),
        ("defer p.mu.Unlock(); «p.free++»", CALLERS),
        ("«p.free++»; p.mu.Unlock(); g(); p.mu.Lock()", CALLERS),
        ("p.mu.Unlock(); «p.free++»; p.mu.Lock()", NOT_HELD),
        ("for { «p.free++»; p.mu.Unlock() }", NOT_HELD),
        ("«p.free++»; p.mu.Lock()", NOT_HELD),
        ("go func() { «p.free++» }()", NOT_HELD),
        ("p.mu.Lock(); p.mu.Unlock(); «p.free++»", NOT_HELD),
        ("p.mu.Lock(); «p.mu.Unlock()»", NOT_HELD),
        ("if n > 0 { p.mu.Lock() }; «p.free++»", NOT_HELD),
        ("if p.mu.TryLock() { g() } else { «p.free++» }", NOT_HELD),
        ("p.mu.Lock(); if n > 0 { p.mu.Unlock() }; «p.free++»", NOT_HELD),
        ("p.mu.Lock(); for { «p.free++»; p.mu.Unlock() }", NOT_HELD),
        ("p.mu.Lock(); for { if n > 0 { p.mu.Unlock(); continue }; «p.free++» }", NOT_HELD),
        ("p.mu.Lock(); for { p.mu.Unlock(); break }; «p.free++»", NOT_HELD),
        ("p.mu.Lock(); for { p.mu.Unlock(); if n > 0 { break }; p.mu.Lock() }; «p.free++»", NOT_HELD),
        ("p.mu.Lock(); func() { p.mu.Unlock(); return }(); «p.free++»", NOT_HELD),
        ("p.mu.Lock(); func() { defer p.mu.Unlock(); g() }(); «p.free++»", NOT_HELD),
        ("p.mu.Lock(); go func() { «p.free++» }()", NOT_HELD),
        ("p.mu.Lock(); { p := g(); «p.free++» }", NOT_HELD),
        ("goto in; p.mu.Lock(); in: g(); «p.free++»", NOT_HELD),
    ];
    check("a.go", FRAME, "p.mu", &cases.map(|(body, expected)| (body, OBSERVE, expected)));
    check("a.go", FRAME, "p", &[("p.Lock(); «p.free++»", OBSERVE, "p.free).Guard(&p)")]);
    check("a.go", FRAME, "all", &[("all.Lock(); «p.free++»", OBSERVE, "p.free).Guard(&all)")]);
    check("a.go", &FRAME.replace("(p *P) f", "(p *Q) f"), "all", &[("all.Lock(); «g()»", OBSERVE, "!only a method")]);
    check("a.go", FRAME, "", &[("«p.free++»", OBSERVE, "!needs a `guard`")]);
}

#[test]
fn only_what_can_be_read_safely_is_recorded() {
    let cases = [
        ("«g()»", "actor=p.id operation=limit entity=fixed", r#"Identity("entity", fixed)"#),
        ("«id := g()»", "actor=id", r#"Identity("actor", id)"#),
        ("«id := g()»", "actor=id point=invoke", "!no variable `id`"),
        ("{ id := 1 }; «g()»", "actor=id", "!no variable `id`"),
        ("for _, id := range n { «g()» }", "actor=id", r#"Identity("actor", id)"#),
        ("«g()»", "actor=p.owner", "!another thread may change `p.owner`"),
        ("«g()»", "actor=turn", "!another thread may change `turn`"),
        ("«g()»", "actor=p.owner guard=p.mu", CALLERS),
        ("«g()»", "actor=p.owner guard=q.mu", "!`q.mu` is not certainly held"),
        ("p.mu.Lock(); «g()»", "actor=p.owner guard=p.mu", r#"Identity("actor", p.owner)"#),
        ("«g()»", "actor=g()", "!in `actor`, `g()` is not a name"),
        ("«g()»", "actor=true", "!cannot be a Boolean"),
    ];
    check("a.go", FRAME, "p.mu", &cases);
    let global = "package a\nvar mu Mutex\nvar free int\nfunc f() { mu.Lock(); BODY }";
    check(
        "a.go",
        global,
        "mu",
        &[("«free++»", OBSERVE, r#""t::free", free)"#), ("free := 1; «g()»", OBSERVE, "!hides")],
    );
    for (declared, cause) in
        [("float64", "!cannot be observed"), ("[]int", "!not the `type`"), ("bool", "!not the `type`")]
    {
        check("a.go", &global.replace("free int", &format!("free {declared}")), "mu", &[("«g()»", OBSERVE, cause)]);
    }
}

#[test]
fn the_goroutine_is_asked_for_once_in_a_call_and_not_if_one_lock_orders_all() {
    let cases = [
        ("p.mu.Lock(); «p.free++»", OBSERVE, "Guard(&p.mu).Serial().Emit(&formalGoroutine)"),
        ("p.mu.Lock(); «g()»", "guard=p.mu", "0).Emit(&formalGoroutine)"),
        ("for { «g()» }", "", "f(n int) { var formalGoroutine"),
        ("go func() { «g()» }()", "", "func() { var formalGoroutine"),
        ("for range n { «g()» }", "", "range n { var formalGoroutine"),
        ("«defer g()»", "point=cleanup", "Emit(new(formalRecorder.Goroutine))"),
    ];
    check("a.go", FRAME, "p.mu", &cases);
}

#[test]
fn unsound_shapes_are_refused() {
    let cases = [
        ("if «g()»; x {}", "", "!does not stand directly in a block"),
        ("«return»", "", "!has an end to observe"),
        ("«go g()»", "", "!has an end to observe"),
        ("«defer g()»", "", "!Capture its `cleanup`"),
        ("«panic(1)»", "", "!never ends normally"),
        ("«x := g()»", "point=fault", "!can fault here"),
        ("«n = recover()»", "point=fault", "!`recover` would no longer work"),
        ("«g(func() { p.free++ })»", "", "!may run at another time"),
        ("p.mu.Lock(); «g()»", "point=fault observe=t::free", "!takes no `observe`"),
        ("«defer g()»", "point=cleanup hook=after", "!takes no `observe`, `guard` or `hook`"),
        ("«g()»", "hook=before guard=p.mu", "!while `p.mu` is held"),
        ("p.other.Lock(); «g()»", "hook=before", "!while `p.other` is held"),
    ];
    check("a.go", FRAME, "p.mu", &cases);
}
