"""One suite for the driver libraries of every language, on the real checks, in one `bazel test`.

e2e/drivers has the same program in each language, whose argument is its mode.

- As `replay` or `replay_wide` (TypeScript then takes `bigint`), its state is `total` and `x`. `Add(by)` prints and adds
  to a 32-bit total. `Echo(to)` sets `x` to any value. `Change` reads each argument as a native type, changes it, and
  puts them all in `x`. `Halve` sets `x` to 0.5. `Twins` and `TwinKeys` set it to a set and a map with two objects that
  are both `[2]`. `Throw` throws, and `Refuse` returns an error or a failed task.
- As `agrees`, it prints and implements Mix.dfy with 32 bits for `small`. `wrong` gives another text, `throws` throws on
  two items, and `misreads` asks for an input that does not exist.
"""

import json
import re
from dataclasses import dataclass

import pytest

import checkers
import driver_programs
from driver_programs import LANGUAGES
from harness import REPO, raises
from tla_cases import target

LOADS = 'load("@rules_formal//rules:defs.bzl", "dafny_oracle", "dafny_oracle_check", "tla_replay_check")\n'


def big(number):
    return {"#bigint": str(number)}


def set_of(*items):
    return {"#set": list(items)}


def tuple_of(*items):
    return {"#tup": list(items)}


def function(*pairs):
    return {"#map": [list(pair) for pair in pairs]}


def nested(depth):
    return set_of([nested(depth - 1)]) if depth else 0


TEXT = 'é€😀 "quoted" \\ / \\u0041 -12 <&> \u2028\ufeff\x7f' + "".join(map(chr, range(32)))
EDGES = [sign * 2**bits + offset for bits in (31, 53, 63, 64, 127, 300) for sign in (1, -1) for offset in (-1, 0, 1)]
VALUES = [
    *(True, False, 0, -1, *map(big, EDGES)),
    # The long one splits characters between reads.
    *("", "None", "#set", TEXT, "é😀€" * 30_000),
    *([], [1, [2, []]], tuple_of(), tuple_of(1, "a", tuple_of(True))),
    *(set_of(), set_of(2, 3), set_of(set_of(), set_of("a")), set_of({"a": 2}, {"a": 3}), set_of([2], [2, 3])),
    *({}, {"a": 1, "A": {"b": set_of()}}, {"": 1, TEXT: 2}, {"__proto__": {"a": 1}, "then": 2, "constructor": 3}),
    *(function(), function((0, "a"), (big(2**70), "b")), function((True, 2), (False, 3)), function(("#set", [2]))),
    function((tuple_of(2, "a"), set_of(2)), (tuple_of(2, "b"), set_of())),
    function((set_of(2, 3), 4), (set_of(), 5)),
    function(({"a": 2}, function((function((5, 6)), 7)))),
    {"#unserializable": "Nat"},
    nested(50),
]
OWNER = (tuple_of(2, "é"), set_of("a", "b"))
UNCHANGED = {
    "big": big(2**100),
    "text": TEXT,
    "flag": True,
    "ids": set_of(2, 255),
    "owners": function(OWNER),
    "row": {"name": "n", "count": 4},
    "squares": [1, 4],
    "ages": {"a": 1},
    "colour": "Red",
}
CHANGED = {
    "big": big(2**100 + 1),
    "text": TEXT + "é",
    "flag": False,
    "ids": set_of(0, 2, 255),
    "owners": function(OWNER, (tuple_of(0, "z"), set_of())),
    "row": {"name": "n", "count": 5},
    "squares": function((0, 0), (1, 1), (2, 4)),
    "ages": function(("a", 1), ("#b", 2)),
    "colour": "Green",
}
# TLC sends an empty function as a sequence.
EMPTY = UNCHANGED | {"ids": set_of(), "owners": [], "squares": [], "ages": []}
FILLED = CHANGED | {
    "ids": set_of(0),
    "owners": function((tuple_of(0, "z"), set_of())),
    "squares": function((0, 0)),
    "ages": function(("#b", 2)),
}


def step(action, total=1, x="start", **arguments):
    picks = {name: {"tag": "Some", "value": value} for name, value in arguments.items()}
    return {"total": total, "x": x, "mbt::actionTaken": action, "mbt::nondetPicks": picks}


@dataclass(frozen=True)
class Replay:
    steps: list
    verdict: str
    # What the log must match.
    patterns: tuple[str, ...]
    # The languages in which this cannot happen.
    excused: tuple[str, ...] = ()
    mode: str = "replay"


# With one function for all actions, these two leave it to the user to know each.
ONE_FUNCTION = ("python", "rust")
REPLAYS = {
    "passes": Replay([step("Add", 3, by=2), step("Add", -4, by=-7)], "passed", ("2 steps",)),
    "every_value": Replay(
        [step("Echo", x=value, to=value) for value in VALUES], "passed", (f"{len(VALUES)} steps",), mode="replay_wide"
    ),
    "native_types": Replay(
        [step("Change", x=CHANGED, **UNCHANGED), step("Change", x=FILLED, **EMPTY)],
        "passed",
        ("2 steps",),
        mode="replay_wide",
    ),
    "mismatch": Replay([step("Add", 4, by=2)], "rejected", ("total: the model has 4, the driver has 3",)),
    "throws": Replay([step("Throw")], "incomplete", ("The driver exited with", "at step 2", "out of luck é")),
    "refuses": Replay([step("Refuse")], "incomplete", ("Refuse failed: ", "out of luck é"), (*ONE_FUNCTION, "java")),
    "unknown_action": Replay([step("Absent")], "incomplete", ('no action "Absent", only', "Echo"), ONE_FUNCTION),
    "unknown_argument": Replay([step("Add", amount=0)], "incomplete", ("[\"'`]by[\"'`]",)),
    "other_kind": Replay([step("Add", by="0")], "incomplete", ('the model gave "0"',), ("python", "typescript")),
    "too_large": Replay([step("Add", by=big(2**64))], "incomplete", (f"{2**64} does not fit|i32, but",), ("python",)),
    # In Rust, the user's own code makes each value.
    "twins": Replay([step("Twins", x=set_of([2]))], "incomplete", (r"has \[2\] twice",), ("rust",)),
    "twin_keys": Replay([step("TwinKeys", x=function(([2], 0)))], "incomplete", (r"has \[2\] twice",), ("rust",)),
    "no_such_value": Replay([step("Halve", x=0)], "incomplete", ("has no value",), ("rust",)),
}
# By mode: the verdict, and what the log must say.
COMPARISONS = {
    "agrees": ("passed", "on 1 listed case and 200 distinct generated inputs", "does not fit"),
    "wrong": ("rejected", 'longer := "é"', 'longer := "e"'),
    "throws": ("rejected", "items := [0, 0]", "the program gives: an error: ", "out of luck é"),
    "misreads": ("incomplete", "the driver exited with", "absent"),
}
CASE = {"big": -(2**200), "small": 2**31 - 1, "text": TEXT, "items": EDGES, "pair": [True, "😀"], "shape": "Dot"}

REPLAYED = [(language, name) for language in LANGUAGES for name in REPLAYS if language not in REPLAYS[name].excused]
COMPARED = [(language, mode) for language in LANGUAGES for mode in COMPARISONS]


def check(rule, language, name, mode, **attributes):
    if driver_programs.why_missing(language):
        return ""
    return target(rule, f"{language}.{name}", args=[mode], **driver_programs.attributes(language, rule), **attributes)


@pytest.fixture(scope="module")
def outcome(module_workspace):
    build = [driver_programs.LOADS, LOADS]
    build += [driver_programs.declare(language) for language in LANGUAGES if not driver_programs.why_missing(language)]
    for language, name in REPLAYED:
        build.append(check("tla_replay_check", language, name, REPLAYS[name].mode, traces=[f"{name}.itf.json"]))
    if not checkers.why_missing("dafny"):
        build.append(target("dafny_oracle", "mix", srcs=["Mix.dfy"], function="Mixing.Mix"))
        plan = {"oracle": ":mix", "samples": 200, "cases": [json.dumps(CASE)], "case_timeout": 120}
        build += [check("dafny_oracle_check", language, f"oracle_{mode}", mode, **plan) for language, mode in COMPARED]
    module_workspace.copy(REPO / "e2e/drivers", "p")
    module_workspace.write({"p/BUILD.bazel": "".join(build)})
    for name, case in REPLAYS.items():
        trace = {"vars": ["total", "x"], "states": [{"total": 1, "x": "start"}, *case.steps]}
        module_workspace.write({f"p/{name}.itf.json": json.dumps(trace)})
    tested = module_workspace.test("//p:all", "--test_output=summary")

    def outcome(language, name):
        if reason := driver_programs.why_missing(language):
            pytest.skip(reason)
        found = tested[f"//p:{language}.{name}"]
        assert found.runs, tested.output
        return found

    return outcome


@pytest.mark.parametrize(("language", "name"), REPLAYED)
def test_replay(outcome, language, name):
    found, case = outcome(language, name), REPLAYS[name]
    assert found.result["verdict"] == case.verdict, found.log
    assert [pattern for pattern in case.patterns if not re.search(pattern, found.log)] == [], found.log


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_a_replayed_program_prints_is_in_its_log(outcome, language):
    assert outcome(language, "passes").outputs["driver.log"].decode().count("chatter é\n") == 2


@checkers.needs("dafny")
@pytest.mark.parametrize(("language", "mode"), COMPARED)
def test_oracle(outcome, language, mode):
    found, (verdict, *phrases) = outcome(language, f"oracle_{mode}"), COMPARISONS[mode]
    assert found.result["verdict"] == verdict, found.log
    assert [phrase for phrase in phrases if phrase not in found.log] == [], found.log
    if verdict == "passed":
        assert raises(found.result, "skipped_inputs")
        assert "chatter é\n" in found.outputs["driver.log"].decode()
