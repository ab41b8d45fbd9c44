"""A Quint target in the package `models`, and what it must say."""

from dataclasses import dataclass

from harness import Tested

LOADS = (
    'load("@rules_formal//rules:defs.bzl", "quint_binding", "quint_check", "quint_library", "quint_model",'
    ' "quint_simulate", "quint_test", "source_set", "tla_trace_check")\n'
)


@dataclass(frozen=True)
class Case:
    rule: str
    attributes: dict[str, object]
    verdict: str
    says: tuple[str, ...] = ()


def verify(tested: Tested, name: str, case: Case) -> None:
    outcome = tested[f"//models:{name}"]
    assert outcome.runs, tested.output
    for run in outcome.runs:
        assert run.result["verdict"] == case.verdict, run.log
        assert run.result["check"] == case.rule
        assert [phrase for phrase in case.says if phrase not in run.log] == [], run.log
    assert outcome.status == ("PASSED" if case.verdict == "passed" or "expect" in case.attributes else "FAILED")
