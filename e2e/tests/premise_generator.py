"""Seeded small methods, and programs that run each of them with every sequence of choices.

`c()` gives the next choice, and `work()` and the gate's methods throw on it. A run prints the method's name and a
letter for each event: Y or N from the gate, A for an acquire that returned, E for an effect or a release.
"""

import random
import re
from typing import Any

from premise_cases import Case

# Any later choice of a run is false.
CHOICES = 10

SPELLING = {
    "csharp": {
        "self": "this",
        "flag": "bool f = false;",
        "protect": "try { BODY } finally { LAST }",
        "catch": "try { BODY } catch (CAUGHT) { LAST }",
        "case": "class Case : R { readonly R gate = new R(); public void run() { BODY } }",
        "run": 'R.all("ID", new Case().run);',
    },
    "java": {
        "self": "this",
        "flag": "boolean f = false;",
        "protect": "try { BODY } finally { LAST }",
        "catch": "try { BODY } catch (CAUGHT e@) { LAST }",
        "case": "class Case extends R { final R gate = new R(); void run() { BODY } }",
        "run": 'R.all("ID", new Case()::run);',
    },
    "go": {
        "self": "p",
        "flag": "f := false; _ = f;",
        "protect": "defer func() { LAST }(); BODY",
        "case": "type Case struct { R; gate R }; func (p *Case) run() { BODY }",
        "run": 'all("ID", new(Case).run);',
    },
    "rust": {
        "self": "self",
        "flag": "let mut f = false;",
        "case": "struct Case { gate: R } impl Case { fn effect(&self) { R.release(); } fn run(&self) { BODY } }",
        "run": 'all("ID", || Case { gate: R }.run());',
    },
}
CAUGHT = {"csharp": ["Exception", "ArgumentException"], "java": ["Throwable", "IllegalArgumentException"]}

RUNTIME = {
    "csharp": """
class R {
    static int bits, used; static string log = "";
    public static bool c() => used < N && (bits >> (N - ++used) & 1) == 1;
    public static void work() { if (c()) throw new InvalidOperationException(); }
    public bool enter() { work(); bool won = c(); log += won ? "Y" : "N"; return won; }
    public void acquire() { work(); log += "A"; }
    public void release() { log += "E"; work(); }
    public void effect() => release();
    public static void all(string id, Action body) {
        var logs = new System.Collections.Generic.HashSet<string>();
        for (bits = 0; bits < 1 << N; bits += 1 << (N - used)) {
            used = 0; log = ""; try { body(); } catch { }
            if (logs.Add(log)) Console.WriteLine(id + ":" + log);
        }
    }
    static void Main() { RUNS }
}
""",
    "java": """
class R {
    static int bits, used; static String log;
    static boolean c() { return used < N && (bits >> (N - ++used) & 1) == 1; }
    static void work() { if (c()) throw new IllegalStateException(); }
    boolean enter() { work(); boolean won = c(); log += won ? "Y" : "N"; return won; }
    void acquire() { work(); log += "A"; }
    void release() { log += "E"; work(); }
    void effect() { release(); }
    static void all(String id, Runnable body) {
        for (bits = 0; bits < 1 << N; bits += 1 << (N - used)) {
            used = 0; log = ""; try { body.run(); } catch (IllegalStateException e) { }
            System.out.println(id + ":" + log);
        }
    }
    public static void main(String[] arguments) { RUNS }
}
""",
    "go": """package main
import "os"
type R struct{}
var bits, used int
var log string
func c() bool { if used == N { return false }; used++; return bits>>(N-used)&1 == 1 }
func work() { if c() { panic(0) } }
func (R) enter() bool { work(); if c() { log += "Y"; return true }; log += "N"; return false }
func (R) acquire() { work(); log += "A" }
func (R) release() { log += "E"; work() }
func (r R) effect() { r.release() }
func all(id string, body func()) {
    for bits = 0; bits < 1<<N; bits += 1 << (N - used) {
        used, log = 0, ""
        func() { defer func() { recover() }(); body() }()
        os.Stdout.WriteString(id + ":" + log + "\\n")
    }
}
func main() { RUNS }
""",
    "rust": """
use std::sync::{Mutex, atomic::{AtomicU32, Ordering::Relaxed}};
static BITS: AtomicU32 = AtomicU32::new(0);
static USED: AtomicU32 = AtomicU32::new(0);
static LOG: Mutex<String> = Mutex::new(String::new());
fn c() -> bool { USED.load(Relaxed) < N && BITS.load(Relaxed) >> (N - 1 - USED.fetch_add(1, Relaxed)) & 1 == 1 }
fn work() { if !std::thread::panicking() && c() { std::panic::resume_unwind(Box::new(0)) } }
fn log(letter: char) { LOG.lock().unwrap().push(letter) }
struct R;
impl R {
    fn enter(&self) -> bool { work(); let won = c(); log(if won { 'Y' } else { 'N' }); won }
    fn acquire(&self) { work(); log('A') }
    fn release(&self) { log('E'); work() }
}
struct Ticket<'a>(&'a R);
impl Drop for Ticket<'_> { fn drop(&mut self) { self.0.release(); } }
fn all(id: &str, body: fn()) {
    BITS.store(0, Relaxed);
    while BITS.load(Relaxed) < 1 << N {
        USED.store(0, Relaxed);
        std::panic::catch_unwind(body);
        println!("{id}:{}", std::mem::take(&mut *LOG.lock().unwrap()));
        BITS.fetch_add(1 << (N - USED.load(Relaxed)), Relaxed);
    }
}
fn main() { RUNS }
""",
}


class Method:
    """Writes one method. Most of what it writes is an idiom, so that a fair share of the methods pass."""

    def __init__(self, language: str, rule: str, seed: int):
        self.language, self.rule, self.spelling = language, rule, SPELLING[language]
        self.random = random.Random(f"{rule} {seed}")
        self.own = self.spelling["self"]
        self.handlers = 0

    def block(self, depth: int, jumps: tuple[str, ...]) -> str:
        return " ".join(self.statement(depth, jumps) for _ in range(self.random.randint(1, 2)))

    def condition(self) -> str:
        atoms = ["c()", "c()", "f", "!f"]
        if self.rule == "guarded-effect":
            atoms += [f"{self.own}.gate.enter()", f"!{self.own}.gate.enter()"]
        first, second = self.random.choices(atoms, k=2)
        return self.random.choice([first, first, f"{first} && {second}", f"{first} || {second}"])

    def statement(self, depth: int, jumps: tuple[str, ...]) -> str:
        pick, own = self.random.choice, self.own
        kinds = ["idiom"] * 3 + ["if", "else", "jump", "loop", "protect", "catch"] if depth else []
        kind = pick(kinds + ["work", "work", "flag", "flag"] + ["stray"] * (self.random.random() < 0.5))
        if kind == "flag":
            return f"f = {pick(['true', 'false', self.condition()])};"
        if kind == "stray":
            calls = ["effect"] if self.rule == "guarded-effect" else ["gate.acquire", "gate.release"]
            return f"{own}.{pick(calls)}();"
        if kind == "jump" and jumps:
            return f"if ({self.condition()}) {{ {pick(jumps)}; }};"
        if kind == "loop":
            head = "for" if self.language == "go" else "while"
            return f"{head} (c()) {{ {self.block(depth - 1, (*jumps, 'break', 'continue'))} }};"
        if kind in ("if", "else"):
            other = f" else {{ {self.block(depth - 1, jumps)} }}" if kind == "else" else ""
            return f"if ({self.condition()}) {{ {self.block(depth - 1, jumps)} }}{other};"
        if kind in ("protect", "catch") and kind in self.spelling:
            last = self.block(depth - 1, () if kind == "protect" and self.language == "csharp" else jumps[:1])
            return self.around(kind, self.block(depth - 1, jumps), last)
        return self.idiom(depth, jumps) if kind == "idiom" else "work();"

    def around(self, kind: str, body: str, last: str) -> str:
        self.handlers += 1
        text = self.spelling[kind].replace("@", str(self.handlers))
        text = text.replace("CAUGHT", self.random.choice(CAUGHT.get(self.language, [""])))
        return text.replace("LAST", last).replace("BODY", body)

    def idiom(self, depth: int, jumps: tuple[str, ...]) -> str:
        pick, own, body = self.random.choice, self.own, self.block(depth - 1, jumps)
        if self.rule == "guarded-effect":
            asked, effect = f"{own}.gate.enter()", f"{own}.effect();"
            shapes = [f"if ({asked}) {{ {body} {effect} }};", f"f = {asked}; {body} if (f) {{ {effect} }};"]
            return pick(shapes + [f"if (!{asked}) {{ {jump}; }}; {body} {effect}" for jump in jumps[-1:]])
        start = f"{own}.gate.acquire(); " + (self.statement(0, jumps) if self.random.random() < 0.3 else "")
        if self.language == "rust":
            end = pick(["", "", "if (c()) { drop(permit); };", "if (f) { std::mem::forget(permit); };"])
            return f"{{ {start} let permit = Ticket(&self.gate); {body} {end} }};"
        release = f"{own}.gate.release();"
        return start + self.around("protect", body, pick([release, release, f"if (!f) {{ {release} }};"]))

    def text(self) -> str:
        statements = [self.idiom(2, ("return",)), self.statement(3, ("return",))]
        self.random.shuffle(statements)
        return self.spelling["case"].replace("BODY", " ".join([self.spelling["flag"], *statements]))


def cases(language: str, count: int) -> list[Case]:
    """`count` methods for each of the two rules."""
    premises: list[dict[str, Any]] = [
        {"kind": "guarded-effect", "storage": "gate", "gate": "enter", "effect": "effect", "when": True},
        {"kind": "balanced-gate", "storage": "gate", "gate": "acquire", "effect": "release"},
    ]
    if language == "csharp":
        for premise in premises:
            premise |= {"storage": "F:Case.gate"} | {key: f"M:R.{premise[key]}" for key in ("gate", "effect")}
    return [
        Case(f"seed{seed}_{premise['kind'][0]}", premise, Method(language, premise["kind"], seed).text())
        for premise in premises
        for seed in range(count)
    ]


def runtime(language: str, generated: list[Case]) -> str:
    runs = " ".join(case.renamed(SPELLING[language]["run"]).replace("ID", case.id) for case in generated)
    text = re.sub(r"""(?<!["'])\bN\b""", str(CHOICES), RUNTIME[language])
    return text.replace("RUNS", runs)


def breaks_rule(case: Case, log: str) -> bool:
    """Judges one run, by what the premise means."""
    if case.premise["kind"] == "guarded-effect":
        return "E" in log.replace("YE", "")
    while "AE" in log:
        log = log.replace("AE", "")
    return log != ""
