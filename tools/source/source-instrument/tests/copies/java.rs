use crate::snippet::check;

const FRAME: &str = "class P {
  static final int LIMIT = 1; final Object lock = g(); Object loose; final int id = 1; int owner; int free;
  enum Kind { BIG }
  void f(int n) {
BODY
  }
}";
const OBSERVE: &str = "observe=t::free";
const SEEN: &str = r#"observe("t::free", this.free).guard(P.this.lock)"#;
const NOT_HELD: &str = "!`lock` is not certainly held";

#[test]
fn a_lock_counts_only_where_it_is_certainly_held() {
    let cases = [
        ("synchronized (this.lock) { if (n > 0) { «free++;» } }", SEEN),
        ("lock.lock(); try { «free++;» } finally { lock.unlock(); }", SEEN),
        ("if (lock.tryLock()) { try { «free++;» } finally { lock.unlock(); } }", SEEN),
        ("«free++;»", ".held(P.this.lock)"),
        ("synchronized (this) { «free++;» }", ".held(P.this.lock)"),
        ("synchronized (lock) { g(); } «free++;»", NOT_HELD),
        ("synchronized (lock) { g(() -> { «free++;» }); }", NOT_HELD),
        ("lock.lock(); try { g(); } finally { lock.unlock(); } «free++;»", NOT_HELD),
        ("lock.lock(); try { if (n > 0) { lock.unlock(); return; } } finally { «free++;» }", NOT_HELD),
        ("Object lock = g(); synchronized (lock) { «free++;» }", "!is not `this`, a class literal or a final field"),
        ("new Runnable() { public void run() { synchronized (lock) { «free++;» } } };", "!not a field of the class"),
    ];
    check("P.java", FRAME, "lock", &cases.map(|(body, expected)| (body, OBSERVE, expected)));
    check("P.java", FRAME, "loose", &[("synchronized (loose) { «free++;» }", OBSERVE, "!or a final field")]);
    let method = FRAME.replace("void f", "synchronized void f");
    check("P.java", &method, "this", &[("«free++;»", OBSERVE, ".guard(this)")]);
    let class = FRAME.replace("void f", "static synchronized void f").replace("int free", "static int free");
    check("P.java", &class, "P.class", &[("«free++;»", OBSERVE, r#"P.free).guard(P.class)"#)]);
    check("P.java", &class, "this", &[("«free++;»", OBSERVE, "!not certainly held")]);
    let atomic = method.replace("int free", "AtomicInteger free");
    check("P.java", &atomic, "this", &[("«g();»", OBSERVE, "!is a `AtomicInteger`")]);
}

#[test]
fn only_what_can_be_read_safely_is_recorded() {
    let cases = [
        ("«g();»", "actor=this.id operation=P.LIMIT entity=Kind.BIG connection=this", r#""entity", Kind.BIG"#),
        ("«g();»", "actor=owner", "!another thread may change `owner`"),
        ("int owner = 1; «g();»", "actor=owner", r#""actor", owner"#),
        ("synchronized (lock) { «g();» }", "actor=owner guard=lock", r#""actor", owner"#),
        ("«g();»", "actor=n.id", "!a field of another object"),
        ("«g();»", "actor=absent", "!is no local"),
        ("«g();»", r#"actor="\n\\u000aé""#, r#""actor", "\012\\u000a\u00e9""#),
    ];
    check("P.java", FRAME, "lock", &cases);
}

#[test]
fn unsound_shapes_are_refused() {
    let cases = [
        ("if (n > 0) «g();»", "", "!does not stand directly in a block"),
        ("«return;»", "", "!has an end to observe"),
        ("«int x = g();»", "point=fault", "!can fault here"),
        ("«try (R a = g(); R b = g()) {}»", "point=cleanup", "!several resources"),
        ("«g(() -> free++);»", "", "!may run at another time"),
        ("synchronized (loose) { «g();» }", "hook=after", "!is held would stop"),
    ];
    check("P.java", FRAME, "lock", &cases);
    check("P.java", "class P { P() { BODY } }", "", &[("«this(1);»", "point=invoke", "!another constructor")]);
    check("P.java", "class P { { BODY } }", "", &[("«g();»", "operation=$call", "!needs an enclosing function")]);
}
