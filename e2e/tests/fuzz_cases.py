"""Libraries with planted faults, for the fuzzer's tests."""

import json
from pathlib import Path

from harness import REPO, Workspace
from tla_cases import module, target

LOADS = """load("@rules_formal//rules:fuzz.bzl", "tla_fuzz", "tla_operator_library")
load("@rules_formal//rules:defs.bzl", "tla_library")
load("//:override_jar.bzl", "override_jar")
"""

LISTS = r"""EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT Limit
VARIABLE log
ASSUME Limit > 0
LOCAL Last(s) == s[Len(s)]
\* @type: Seq(a) => Seq(a);
Rotate(s) == IF s = <<>> THEN s ELSE <<Last(s)>> \o SubSeq(s, 1, Len(s) - 1)
\* @type: Set(Int) => Int;
Any1(S) == CHOOSE x \in S : TRUE
\* @type: Int => Int;
Sleep(n) == n
\* @type: Int => Int;
Never(n) == CHOOSE x \in {} : x = n
\* @type: Int => Int;
Digits(n) == Len(ToString(n))
Untyped(n) == n
Apply(F(_), n) == F(n)
Logged == Len(log)
Limited(n) == n < Limit
Grow == log' = Append(log, 1)
Lucky(S) == RandomElement(S)
RECURSIVE Down(_)
Down(n) == IF n = 0 THEN 0 ELSE Down(n - 1)
\* @type: [f: Int] => Int;
Old(r) == r.f
"""

OVERRIDES = """import tlc2.value.impl.*;

public final class Lists {
  // Wrong from three items on: it rotates the other way.
  public static Value Rotate(Value sequence) {
    Value[] items = ((TupleValue) sequence.toTuple()).elems.clone();
    java.util.Collections.rotate(java.util.Arrays.asList(items), -1);
    return new TupleValue(items);
  }

  // Not the witness that TLC would choose, but a right one.
  public static Value Any1(Value set) {
    return ((SetEnumValue) set.toSetEnum().normalize()).elems.lastElement();
  }

  public static Value Sleep(Value n) throws InterruptedException {
    Thread.sleep(1_000_000);
    return n;
  }
}
"""

# One of twenty operators is wrong, for one pair of arguments.
MANY = [f"Op{number}" for number in range(20)]
SUMS = "EXTENDS Integers\n" + "".join(f"\\* @type: (Int, Int) => Int;\n{name}(a, b) == a + b\n" for name in MANY)
RARE = SUMS.replace("Op7(a, b) == a + b", "Op7(a, b) == IF a = 3 /\\ b = -3 THEN 1 ELSE a + b")

KNOWN = """version = 1

[[difference]]
id = "rare-sum"
description = "The twin is known to be wrong."
kind = "wrong_value"
match = ["(Sums!Op7 3 -3)"]
"""

REFUSALS = {
    "Untyped": "it has no `@type` annotation",
    "Apply": "it is not first-order: its parameter 1 is an operator",
    "Logged": "it is not free of state: it uses the variable log",
    "Limited": "it is not free of state: it uses the constant Limit",
    "Grow": "it is not free of state: it is an action",
    "Lucky": "it is not free of state: it uses TLC!RandomElement",
    "Down": "Lists!Down is recursive",
    "Old": "in its type `[f: Int] => Int`, records in the old style",
    "Rotat": "module Lists does not define Rotat, or defines it as LOCAL. Did you mean Rotate?",
}


def library(name: str, operators: list[str], deps: list[str], **attributes: object) -> str:
    return target("tla_operator_library", name, operators=operators, deps=deps, **attributes)


def fuzz(name: str, **attributes: object) -> str:
    return target("tla_fuzz", name, **{"apalache_percent": 0, "machine_percent": 0, "max_findings": 1} | attributes)


def files() -> dict[str, str]:
    lists, sums = [":lists"], [f"Sums!{name}" for name in MANY]
    weights = {"Sums!Op7": 100}
    build = [
        target("override_jar", "overrides", src="Lists.java"),
        target("tla_library", "lists", srcs=["Lists.tla"], jars=[":overrides"]),
        library("rotate", ["Lists!Rotate", "Lists!Any1"], lists, link="instance"),
        fuzz("wrong_override", library=":rotate"),
        library("sleep", ["Lists!Sleep"], lists, link="instance"),
        fuzz("hangs", library=":sleep", cases=4, case_timeout=1, seed=1),
        library("plain", ["Lists!Rotate", "Lists!Never", "Lists!Digits"], lists),
        fuzz("inline", library=":plain", cases=100, weights={"Lists!Never": 0, "Lists!Digits": 0}),
        fuzz("mostly_undefined", library=":plain", cases=100, weights={"Lists!Never": 500, "Lists!Digits": 500}),
        # The first directory's Twin hides the second's.
        library("sums", sums, ["first", "second"], link="diff", tlc_module="Twin"),
        fuzz("rare_weighted", library=":sums", weights=weights, max_nodes=1, cases=2000),
        fuzz("rare_known", library=":sums", weights=weights, max_nodes=1, cases=2000, known_differences=["known.toml"]),
        fuzz("rare_unweighted", library=":sums", max_nodes=1, cases=2000),
        fuzz("standard", cases=1200, machine_percent=2, shard_count=2),
        fuzz("asks_for_apalache", cases=20, apalache_percent=5),
        fuzz("does_without", cases=20, apalache_percent=5, accept={"apalache_missing": "Another machine has it."}),
        target("tla_fuzz", "by_default", cases=20),
        library("partly", ["Lists!Any1", "Lists!Digits"], lists, link="instance"),
        fuzz("partly_overridden", library=":partly", cases=100),
        fuzz("recursion", library="@rules_formal//rules/lib/fuzz:recursion", cases=500),
        library("refused", [f"Lists!{name}" for name in REFUSALS], lists),
        library("shadowing", ["Sums!Op0"], ["first", "shadow/Integers.tla"]),
    ]
    return {
        "BUILD.bazel": LOADS + "".join(build),
        "override_jar.bzl": (REPO / "e2e/remote/override_jar.bzl").read_text(),
        "Lists.tla": module(LISTS, "Lists"),
        "Lists.java": OVERRIDES,
        "first/Sums.tla": module(SUMS, "Sums"),
        "first/Twin.tla": module(RARE, "Twin"),
        "second/Twin.tla": module(SUMS, "Twin"),
        "shadow/Integers.tla": module("", "Integers"),
        "known.toml": KNOWN,
    }


class BuiltFuzz:
    """A `tla_fuzz` of the root package that Bazel has built, and the JDK and TLC in its runfiles."""

    def __init__(self, workspace: Workspace, name: str):
        self.executable = (workspace.root / "bazel-bin").resolve() / name
        self.runfiles = Path(f"{self.executable}.runfiles")
        self.request = f"_main/{name}.fuzz.json"
        runtime = json.loads((self.runfiles / self.request).read_text())["fuzz"]["runtime"]
        self.java: Path = self.runfiles / runtime["java"]
        self.jar: Path = self.runfiles / runtime["jar"]
