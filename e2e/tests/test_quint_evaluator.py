"""Quint's Rust evaluator, as a stand-in that repeats what its version 0.6.0 answered.

With RULES_FORMAL_TEST_QUINT_EVALUATOR, that program answers, and each answer is recorded again.
"""

import hashlib
import os
import shlex
from pathlib import Path

import pytest

from harness import REPO, Tested, Workspace
from quint_cases import LOADS, Case, verify
from tla_cases import target

ANSWERS = REPO / "e2e/quint/rust_answers"
REAL = os.getenv("RULES_FORMAL_TEST_QUINT_EVALUATOR")
SHORT = {"invariants": ["positive"], "traces": 10, "depth": 3}
OVERFLOW = ("[QNT601]", "64-bit integers")
RECORDED = {
    "passing_test": Case("quint_test", {"match": "copies"}, "passed", ("1 test passed.",)),
    "failing_test": Case(
        "quint_test", {"match": "stays"}, "rejected", ("wide.qnt:22:19: in staysTest: [QNT508]", "= 9007199254740993")
    ),
    "large_exponent": Case("quint_test", {"match": "power"}, "incomplete", ("wide.qnt:23:19", *OVERFLOW)),
    "large_literal": Case("quint_test", {"match": "literal"}, "incomplete", ("wide.qnt:24:21", *OVERFLOW)),
    "simulation": Case(
        "quint_simulate",
        SHORT | {"witnesses": ["not(small)"]},
        "passed",
        ("Checked positive and that not(small) is reached in 10 random behaviours of up to 3 steps.",),
    ),
    "violation": Case(
        "quint_simulate",
        SHORT | {"invariants": ["positive", "small"]},
        "rejected",
        ("Invariant small is violated", "wide.qnt:19:7: this is violated.", ". copy"),
    ),
    "overflow": Case("quint_simulate", SHORT | {"depth": 50}, "incomplete", ("wide.qnt:14:44", *OVERFLOW)),
    "unreached_witness": Case("quint_simulate", SHORT | {"witnesses": ["m < 0"]}, "incomplete", ("reached m < 0",)),
    "no_start": Case("quint_simulate", SHORT | {"init": "never"}, "incomplete", ("an `init` that is false",)),
}
# Each with what its evaluator does after it has read the request.
FAULTY = {
    "crash": ("echo panicked >&2; exit 101", Case("quint_test", {}, "incomplete", ("broke off (101)", "panicked"))),
    "silence": ("", Case("quint_test", {}, "incomplete", ("not understood",))),
    "too_few": (
        """echo '{"status": "ok", "errors": [], "samples": 9, "witnessingTraces": []}'""",
        Case("quint_simulate", SHORT, "incomplete", ("not understood",)),
    ),
}
CASES = RECORDED | {name: case for name, (_, case) in FAULTY.items()}


def program(name: str) -> str:
    answer = ANSWERS / f"{name}.json"
    if name in RECORDED and REAL:
        return f'#!/bin/sh\n{shlex.quote(str(Path(REAL).resolve()))} "$@" | /usr/bin/tee {shlex.quote(str(answer))}\n'
    reply = FAULTY[name][0] if name in FAULTY else f"printf '%s' {shlex.quote(answer.read_text())}"
    return f"#!/bin/sh\nwhile read -r _; do :; done\n{reply}\n"


@pytest.fixture(scope="module")
def tested(module_workspace: Workspace) -> Tested:
    build = LOADS
    for name, case in CASES.items():
        module_workspace.write({f"models/{name}.sh": program(name)})
        build += target(case.rule, name, module="wide.qnt", evaluator=f"{name}.sh", **case.attributes)
    model = (REPO / "e2e/quint/wide.qnt").read_text()
    module_workspace.write({"models/BUILD.bazel": build, "models/wide.qnt": model})
    return module_workspace.test("//...", *([f"--sandbox_writable_path={ANSWERS}"] if REAL else []))


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested: Tested, name: str) -> None:
    verify(tested, name, CASES[name])


def test_the_result_names_the_evaluator(tested: Tested) -> None:
    digest = hashlib.sha256(program("simulation").encode()).hexdigest()
    named = {"name": "quint evaluator", "version": "rust", "sha256": digest}
    assert named in tested["//models:simulation"].result["tools"]
