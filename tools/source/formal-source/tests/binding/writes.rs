use crate::{Fixture, bind};
use link_table::{ProblemKind, Verdict};
use serde_json::json;
use std::collections::BTreeSet;

/// With `symbol` bound and no step, the unbound writes must be exactly the lines that end in `W`, and the doubts those
/// that end in `D`.
fn check(path: &str, symbol: &str, code: &str) {
    let table = Fixture::new(&[("x", bind("m::x", json!({"symbol": symbol})))]).resolve(&[(path, code)]);
    assert!(table.problems.iter().all(|each| each.kind == ProblemKind::UnboundWrite), "{:?}", table.problems);
    let writes = table.problems.iter().map(|each| (&each.diagnostic.location, 'W'));
    let doubts = table.caveats.iter().filter(|each| each.is_open()).map(|each| (&each.location, 'D'));
    let line = |number: u32| code.lines().nth(number as usize - 1).unwrap();
    let found: BTreeSet<_> = writes.chain(doubts).map(|(at, mark)| (mark, line(at.as_ref().unwrap().line))).collect();
    let marked =
        |mark| code.lines().filter(move |line| line.ends_with(&format!(" {mark}"))).map(move |line| (mark, line));
    let wanted: BTreeSet<_> = marked('W').chain(marked('D')).collect();
    assert!(found == wanted, "missed: {:#?}\nwrongly found: {:#?}", &wanted - &found, &found - &wanted);
}

/// Each case starts with `##` and the symbol.
fn check_cases(path: &str, cases: &str) {
    let cases: Vec<_> = cases.split("## ").skip(1).map(|case| case.split_once('\n').unwrap()).collect();
    let passes = |(symbol, code): &&(&str, &str)| std::panic::catch_unwind(|| check(path, symbol, code)).is_ok();
    assert_eq!(cases.iter().filter(passes).count(), cases.len());
}

#[test]
fn rust() {
    check_cases("a.rs", include_str!("writes/rust.cases"));
    let code = "struct Pool { free: u8 } struct Other { free: u8 }
    impl Other { fn f(&mut self) { self.free = 1; } }
    impl Pool { fn f(&mut self, mut free: u8) {
        let a = Pool { free: self.free }; free = 1; a[self.free] = self.free.len(); g(&self.free);
        println!(\"{free}\", free = self.free == 1);
        self.free = 1; // W
        (self.free, a) = (1, 2); // W
        self.free.part[0] += 1; // W
        *self.free.lock().unwrap() -= 1; // W
        self.state.lock()?.free -= 1; // W
        guard.free = 1; // W
        g(&mut self.free); // W
        self.free.fetch_add(1, SeqCst); // W
        select! { a => self.free -= 1 } // W
        assert!(self.free.pop().is_some()); // W
        spawn(|| self.free = 1); // W
    } }";
    check("a.rs", "Pool::free", code);
    check(
        "a.rs",
        "N",
        "static N: A = A::new(0);\nfn f() { N.load(); self.N = 1;\nN.store(1); // W\ncrate::N.store(1); // W\n}",
    );
}

#[test]
fn go() {
    check_cases("a.go", include_str!("writes/go.cases"));
    let code = "package p
    type Pool struct { free Any }; type Other struct { free int }
    func (o *Other) f() { o.free = 1 }
    func (p *Pool) f(free int) {
        a := Pool{free: p.free}; free = 1; a[p.free] = 1
        a, p.free = 1, 2 // W
        p.free++ // W
        (*p).free -= 1 // W
        p.free[k] = 1 // W
        delete(p.free, k) // W
        atomic.AddInt32(&p.free, 1) // W
        p.free.Store(1) // W
        for p.free = range a {} // W
        select { case p.free = <-c: } // W
        go func() { q.free = 1 }() // W
    }";
    check("a.go", "Pool.free", code);
    check(
        "a.go",
        "n",
        "package p\nvar n = 1\nfunc f(n int) { n++ }\nfunc g() { { n := 1; n++ }\nn++ // W\nfor n = range a {} // W\n}",
    );
}

#[test]
fn java() {
    check_cases("A.java", include_str!("writes/java.cases"));
    let code = "class Other { int free; void f() { free = 1; this.free = 1; } }
    class Pool { Count free = 1;
        Pool(int free) { free = 2;
            this.free = free; // W
        }
        class Own { int free; void f() { free++; } }
        class Inner { void f() {
            free++; // W
        } }
        void f() { a[free] = -free; { int free; free = 1; } for (int free : a) free++; g(free -> free++);
            --free; // W
            free[0] += 1; // W
            other.free = 1; // W
            free.incrementAndGet(); // W
            g(() -> this.free.add(1)); // W
        } }
    class Sub extends Pool { void f() {
        free = 1; // W
    } }";
    check("A.java", "Pool.free", code);
}

#[test]
fn python() {
    check_cases("a.py", include_str!("writes/python.cases"));
    let code = "class Other:
  def f(self): self.free = 1
class Pool:
  def __init__(self):
    self.free = []
    self.free = [2] # W
  def f(self):
    free = a[self.free] = len(self.free)
    a, (b, self.free) = c # W
    self.free -= 1 # W
    self.free[k].part = 1 # W
    del self.free[0] # W
    self.free.append(1) # W
    heapq.heappush(self.free, 1) # W
    x = f'{self.free.pop()}' # W
    for self.free in a: pass # W
    with a as self.free: pass # W
    other.free = 1 # W
class Middle(a.Pool): pass
class Sub(Middle):
  def f(self): self.free = 1 # W";
    check("a.py", "Pool.free", code);
    let code = "n = []\nn = 1 # W\ndef f():\n  global n\n  n = 1 # W\ndef g():\n  if a: n = 1\n  n += 1\ndef h():\n  n[0] = 1 # W\n  n.append(1) # W\ndef i(n): n[0] = 1";
    check("a.py", "n", code);
}

#[test]
fn typescript() {
    check_cases("a.ts", include_str!("writes/typescript.cases"));
    let code = "class Other { free = 1; f() { this.free = 1 } }
    class Pool { free = []; f(free) {
        free = a[this.free] = this.free.length;
        this.free ??= 1; // W
        this.free!.part++; // W
        [a, this.free] = b; // W
        ({ a: this.free } = b); // W
        delete this.free[k]; // W
        (this as any).free = 1; // W
        g(() => this.free.push(1)); // W
        a = `${this.free--}`; // W
    } }
    class Sub extends Pool { free = 2; f() { this.free = 3 } } // W";
    check("a.ts", "Pool.free", code);
    check("a.ts", "n", "let n = 0;\nfunction f(n) { n++ }\nfunction g() { let n; n++ }\nfunction h() {\nn++ // W\n}");
}

#[test]
fn cpp() {
    check_cases("a.cc", include_str!("writes/cpp.cases"));
    let code = "class Other { int free; void f() { free = 1; } };
    class Pool { int free = 1; Pool() : free(2) {} void f(int); };
    void Pool::g(int free) { free = 1; }
    void Pool::f(int) { a[free] = free; { int *free = 0; free++; }
        free -= 1; // W
        ++this->free; // W
        (*this).free[0].part = 1; // W
        *free = 1; // W
        Pool::free = 1; // W
        g(&free); // W
        free.store(1); // W
        g([&] { other->free = 1; }); // W
    }";
    check("a.cc", "Pool::free", code);
}

#[test]
fn a_place_that_reaches_much_code_is_one_doubt() {
    let chain = |length: usize, mark: &str| {
        let calls: String = (0..length).map(|at| format!("def f{at}(seats): f{}(seats)\n", at + 1)).collect();
        format!("free = []\ndef g():\n  f0(free) # {mark}\n{calls}def f{length}(seats): seats.clear()")
    };
    check("a.py", "free", &chain(100, "W"));
    check("a.py", "free", &chain(1000, "D"));
}

/// In real code, names that are shared tie each field to nearly every other.
#[test]
fn a_guess_is_not_followed_into_a_further_field() {
    let code = "class Hall:
  free = []
  def f(self): self.kept = self.free
  kept = None
class Other:
  kept = None
  next = None
def g(a, b):
  a.kept.clear() # D
  b.next = a.kept # D
def h(b): b.next.clear()";
    check("a.py", "Hall.free", code);
}

#[test]
fn a_bare_call_is_no_method_unless_the_language_allows_it() {
    let code = "package a\ntype Pool struct { free []int }\nfunc (p *Pool) len() int { return len(p.free) }";
    check("a.go", "Pool.free", code);
    let code = "class Box<T> { Box(List<T> all) { all.clear(); } }
    class Pool { List<String> free; void f() {
        new Box<String>(free); // W
    } }";
    check("a.java", "Pool.free", code);
}

#[test]
fn replacing_one_of_many_objects_is_only_a_doubt() {
    let code = "class Seat { boolean taken; static int made; }
    class Hall { Seat best; Seat[] all; void f() { show(best.taken, Seat.made);
        best = new Seat(); // W
        all[0] = new Seat(); // D
    } }";
    check("a.java", "Seat.taken", code);
    check("a.java", "Seat.made", &code.replace("// ", "//"));
    check("a.py", "Seat.taken", "names = ['Seat']\nclass Seat: taken = False\nnames += [Seat.taken]");
}

const HALL: &str = "class Hall { List<Seat> free;
    void sit() { List<Seat> seats = free; seats.remove(0); drop(free); Outside.use(free); }
    void drop(List<Seat> seats) { seats.clear(); }
    void show() { Outside.show(free.get(0)); } }";

fn hall(steps: &[&str]) -> Fixture {
    let step = |(tokens, number): (&&str, u8)| json!({"id": format!("m::s{number}"), "source": {"symbol": "Hall", "tokens": tokens}});
    let steps: Vec<_> = steps.iter().zip(1..).map(step).collect();
    Fixture::new(&[("x", bind("m::x", json!({"symbol": "Hall.free"}))), ("Sit", json!({"bind": steps}))])
}

#[test]
fn a_step_covers_the_write_through_an_alias_and_either_end_of_a_call() {
    let verdict = |steps: &[&str]| hall(steps).resolve(&[("Hall.java", HALL)]).verdict;
    for call in ["drop(free);", "seats.clear();"] {
        assert_eq!(verdict(&["seats.remove(0);", call, "Outside.use(free);"]), Verdict::Passed);
        assert_eq!(verdict(&["List<Seat> seats = free;", call, "Outside.use(free);"]), Verdict::Rejected);
    }
}

#[test]
fn a_write_that_cannot_be_decided_stops_what_consumes_the_binding_unless_it_is_accepted() {
    let (mut fixture, files) = (hall(&["seats.remove(0);", "drop(free);"]), &[("Hall.java", HALL)]);
    let (result, (table, events)) = (fixture.result(files), fixture.with(files, |binding| binding.tables()));
    assert!(result.raises("possible_write") && result.verdict == Verdict::Incomplete);
    assert!(events.errors[0].to_string().starts_with("Hall.java:2:84: `Outside.use(free);` may change"), "{events:?}");
    assert!(table.vouch().is_err());

    fixture.settings.accept.insert("possible_write".to_owned());
    let (result, (table, events)) = (fixture.result(files), fixture.with(files, |binding| binding.tables()));
    assert!(result.raises("elements_handed_out") && result.verdict == Verdict::Passed && events.errors.is_empty());
    assert_eq!(table.vouch().unwrap()[0].name, "binding_accepts_doubt");
}
