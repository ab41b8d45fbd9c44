"""The checks that test_p.py runs on the models in e2e/p, each with the verdict and the phrases that it must give."""

import json
from dataclasses import dataclass, field

from tla_cases import target

LOADS = 'load("@rules_formal//rules:p.bzl", "p_check", "p_library", "p_log_check")\n'


@dataclass(frozen=True)
class Case:
    verdict: str
    attributes: dict[str, object]
    says: tuple[str, ...] = ()
    violations: tuple[str, ...] = ()
    # For a log check, its files.
    logs: dict[str, str] = field(default_factory=dict)
    raises: tuple[str, ...] = ()

    def target(self, name: str) -> str:
        if self.logs or "program" in self.attributes:
            return target("p_log_check", name, deps=[":bank"], traces=list(self.logs), **self.attributes)
        return target("p_check", name, deps=[":cases"], **self.attributes)


def lines(*events: dict[str, object]) -> str:
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)


def spend(key: str, amount: int, time: int) -> dict[str, object]:
    return {"msg": "spent", "account": key, "amount": amount, "timestamp": time}


EVERY_TYPE = {
    "flag": True,
    "big": 2**32,
    "ratio": 0.5,
    "text": "é",
    "kind": "CASH",
    "who": "node.1",
    "what": "eOpen",
    "pair": [1, "a"],
    "list": [4, 5],
    "members": ["node.1", "other.1", "node.1"],
    "table": {"3": "c"},
    "anything": {"x": 1},
}
SPENDING: dict[str, object] = {
    "specs": ["WithinLimit"],
    "events": {"spent": "eSpend"},
    "fields": {"event": "msg", "key": "account", "eSpend.payload": "."},
    "broadcast_events": ["eLimit"],
    "order": "timestamp",
}
LIMIT = lines({"msg": "eLimit", "payload": 10, "timestamp": 1})
SPENT = lines(spend("a", 5, 2), spend("b", 9, 3), spend("a", 5, 4))
LEFT_OPEN = lines({"event": "eOpen", "key": 1}, {"event": "eOpen", "key": 2}, {"event": "eClose", "key": 1})
RARE = {"test_cases": ["tcFineButRare"]}
ENDLESS: dict[str, object] = {"test_cases": ["tcEndless"], "max_steps": 20, "schedules": 5}

CASES = {
    # P would also run tcFineButRare, whose name starts the same.
    "exact_name": Case(
        "passed",
        {"test_cases": ["tcFine", "tcSizes"], "schedules": 5, "shard_count": 2, "accept": {"idle_spec": "A test."}},
        ("of each of 3 test cases", "Accepted doubt `idle_spec`: Idle observed no event in tcFine"),
    ),
    "idle": Case(
        "incomplete",
        {"test_cases": ["tcFine"], "schedules": 5},
        ("Cases.p:25:1: Idle observed no event in tcFine",),
        raises=("idle_spec",),
    ),
    "unknown_name": Case(
        "incomplete",
        {"test_cases": ["tcFin", "tcDeaf"], "expect": "rejected"},
        ("no test has exactly that name. Did you mean tcFine?",),
    ),
    "one_schedule": Case("passed", {**RARE, "schedules": 1}, ("No bug in 1 schedule of",)),
    "many_schedules": Case(
        "rejected",
        {**RARE},
        ("has a safety bug", "Cases.p:45:7: an assertion of Rare(1) fails", "prints all heads", "drawn = [true, true,"),
        ("safety:Rare",),
    ),
    "other_strategy": Case("rejected", {**RARE, "strategy": "fairpct", "seed": 5}, (), ("safety:Rare",)),
    "cut": Case("incomplete", ENDLESS, ("Schedule 1 of tcEndless was cut",), raises=("cut_schedules",)),
    "cut_allowed": Case(
        "passed",
        {**ENDLESS, "allow_cut_schedules": True, "strategy": "pct"},
        ("5 schedules reached `max_steps`, 20",),
        raises=("unfair_strategy",),
    ),
    "never_cools": Case(
        "rejected",
        {"test_cases": ["tcNeverCools"], "max_steps": 3000, "expect": "safety"},
        ("Cases.p:20:3: Cools is still in its hot state Hot", "it expects safety, and found liveness:Cools"),
        ("liveness:Cools",),
    ),
    "kinds": Case(
        "rejected",
        {"test_cases": ["tcStuck", "tcDeaf", "tcThrower", "tcBraces", "tcRemembers"]},
        (
            "Stuck(1) is waiting to receive an event",
            "Cases.p:67:3: in tcDeaf, Deaf(1) has no handler for eTick in state Init",
            "Foreign.cs:22:1: in tcThrower, Thrower(1) throws System.InvalidOperationException in state Init: out of",
            "The schedule of tcRemembers did not give its bug again",
        ),
        ("deadlock", "unhandled_event:Deaf", "runtime_error:Thrower", "safety:Braces", "safety:Remembers"),
    ),
    "exits_with_0": Case("incomplete", {"test_cases": ["tcQuitter"]}, ("exited with code 0 before it had finished",)),
    "log_of_every_type": Case(
        "passed",
        {"specs": ["ReadsAll"]},
        ("violates ReadsAll.",),
        logs={"all.ndjson": lines({"event": "eAll", "payload": EVERY_TYPE})},
    ),
    "log_by_key": Case(
        "passed",
        {**SPENDING, "params": {"fee": 0}},
        ("4 events of 2 keys",),
        logs={"spent.ndjson": SPENT, "limit.ndjson": LIMIT},
    ),
    "log_overdrawn": Case(
        "rejected",
        {**SPENDING, "params": {"fee": 2}},
        (
            "spent.ndjson:2:1: eSpend (amount = 9) is refused by WithinLimit, for the key b",
            "spent.ndjson:3:1: eSpend (amount = 5) is refused by WithinLimit, for the key a",
            "Bank.p:23:7: an assertion of WithinLimit fails: overdrawn",
            "WithinLimit.left = -1",
        ),
        ("safety:WithinLimit",),
        logs={"spent.ndjson": SPENT, "limit.ndjson": LIMIT},
    ),
    "log_ends_hot": Case(
        "rejected",
        {"specs": ["Closes"]},
        ("open.ndjson:2:1: eOpen starts a wait that never ends in Closes, for the key 2",),
        ("liveness:Closes",),
        logs={"open.ndjson": LEFT_OPEN},
    ),
    "log_may_end_hot": Case(
        "passed",
        {"specs": ["Closes"], "allow_hot_end": True},
        logs={"open.ndjson": LEFT_OPEN},
        raises=("hot_end",),
    ),
    "log_control_met_by_one": Case(
        "rejected",
        {"specs": ["Closes"], "expect": "liveness"},
        ("each part must show liveness, and p/closed.ndjson did not",),
        ("liveness:Closes",),
        logs={"open.ndjson": LEFT_OPEN, "closed.ndjson": lines({"event": "eOpen"}, {"event": "eClose"})},
    ),
    "log_unobserved": Case(
        "incomplete",
        {"specs": ["ReadsAll"]},
        ("no spec observes anything in this trace. It has 3 events that none observes",),
        logs={"open.ndjson": LEFT_OPEN},
    ),
    "log_of_program": Case(
        "rejected",
        {"specs": ["Closes"], "program": "closes_twice.sh", "runs": 2, "line_pattern": "^INFO"},
        ("traces/seed_2/stdout:4:1: eClose is refused by Closes", "Closes has no handler for eClose in state Closed"),
        ("safety:Closes",),
    ),
}

PROGRAM = """#!/bin/sh
echo starting
echo 'INFO {"event": "eOpen"}'
echo 'INFO {"event": "eClose"}'
if [ "$FORMAL_SEED" = 2 ]; then echo 'INFO {"event": "eClose"}'; fi
"""

WATCHED = """event eSent; event eNever;
spec Idle observes eNever { start state Init { on eNever do {} } }
spec Busy observes eSent { start state Init { on eSent do { goto Done; } } state Done {} }
machine Sender { start state Init { entry { send this, eSent; } on eSent do {} } }
"""
BUSY_TEST = "test tc [main = Sender]: assert Busy in { Sender };\n"
IDLE_TEST = "test tc [main = Sender]: assert Idle, Busy in { Sender };\n"

MACHINE = "machine M {\n  var n: int;\n  start state S {\n    entry { %s }\n  }\n}\n"

# Libraries that must not build: their files, and the errors.
FAULTY: dict[str, tuple[dict[str, str], list[str]]] = {
    "syntax": (
        {"A.p": "\ufeff// é\r\nevent e\r\nevent f;", "B.p": "event g; #", "C.p": "event is;", "D.p": "(" * 300},
        ["syntax/A.p:3:1: ", "syntax/B.p:1:10: ", "syntax/C.p:1:7: ", "syntax/D.p:1:201: brackets are nested deeper"],
    ),
    # P only collects these, and throws nothing.
    "types": (
        {"A.p": MACHINE % 'n = "one"; n = missing;'},
        ["types/A.p:4:17: got type: string, expected: int", "types/A.p:4:28: could not find"],
    ),
    "foreign": (
        {"A.p": "fun Now(): int;\n" + MACHINE % "n = Now();"},
        ["foreign/A.p:1:1: `Now` is foreign, and no C# file in `srcs` defines it"],
    ),
    "csharp": (
        {"A.p": MACHINE % "", "F.cs": 'class F {\n  int n = "one";\n}'},
        ["csharp/F.cs:2:11: Cannot implicitly convert"],
    ),
}
