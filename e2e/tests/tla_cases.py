"""Small models as table rows. Each becomes a package, so that one `bazel test` runs a whole table.

To run the tables on a TLC that you built, set RULES_FORMAL_TEST_TLC to its jar.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from harness import Tested, Workspace, raises

LOADS = (
    'load("@rules_formal//rules:defs.bzl", "pluscal_library", "tla_check", "tla_library", "tla_simulate",'
    ' "tla_matrix", "tla_trace_check")\n'
)

# Counts 0, 1, 2, 3 and starts again. A row's own definitions start on line 10.
CYCLE = r"""EXTENDS Naturals, TLC
VARIABLE x
Init == x = 0
Up == x < 3 /\ x' = x + 1
Reset == x = 3 /\ x' = 0
Never == x > 5 /\ x' = 0
Next == Up \/ Reset \/ Never
Spec == Init /\ [][Next]_x /\ WF_x(Next)
"""

ENDLESS = (
    "EXTENDS Naturals\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' \\in {x, x + 1} /\\ y' \\in {y, y + 1}\n"
)

# No test may reach the network, least of all with a TLC that reports statistics.
NO_NETWORK = "--sandbox_default_allow_network=false"


def module(body: str, name: str = "M") -> str:
    return f"---- MODULE {name} ----\n{body.rstrip()}\n====\n"


def target(rule: str, name: str, **attributes: object) -> str:
    arguments = "".join(f", {key} = {value!r}" for key, value in attributes.items())
    return f"{rule}(name = {name!r}{arguments})\n"


def selecting(rule: str, name: str, **attributes: object) -> str:
    """Like `target`, with each attribute in a select()."""
    chosen = "".join(f", {key} = select({ {'//conditions:default': value} })" for key, value in attributes.items())
    return f"{rule}(name = {name!r}{chosen})\n"


@dataclass(frozen=True)
class Case:
    """A check of module M, with the verdict that it must get and the phrases that its log must have."""

    body: str
    verdict: str
    attributes: Mapping[str, object] = field(default_factory=dict)
    says: tuple[str, ...] = ()
    cfg: str | None = None
    # The names of caveats that its result must have.
    raises: tuple[str, ...] = ()
    rule: str = "tla_check"
    # By default, whether the verdict is the one that `expect` asks for.
    succeeds: bool | None = None
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    # More of the BUILD file.
    build: str = ""
    # What it shows is true only of the 1.7 line.
    only_on_1_7: bool = False

    def package(self, name: str) -> dict[str, str | bytes]:
        attributes = {"module": "M.tla", "size": "small", **self.attributes}
        files: dict[str, str | bytes] = {"M.tla": module(self.body), **self.files}
        if self.cfg is not None:
            attributes["config"], files["M.cfg"] = "M.cfg", self.cfg
        files["BUILD.bazel"] = LOADS + target(self.rule, "t", **attributes) + self.build
        return {f"{name}/{path}": content for path, content in files.items()}

    def verify(self, tested: Tested, name: str) -> None:
        outcome = tested[f"//{name}:t"]
        assert outcome.runs, tested.output
        expected_verdict = "passed" if self.attributes.get("expect", "pass") == "pass" else "rejected"
        succeeds = self.verdict == expected_verdict if self.succeeds is None else self.succeeds
        assert outcome.status == ("PASSED" if succeeds else "FAILED"), outcome.runs[0].log
        for run in outcome.runs:
            assert (run.result["verdict"], run.result["expectation_met"]) == (self.verdict, succeeds), run.log
            assert all(raises(run.result, caveat) for caveat in self.raises), run.log
            for phrase in self.says:
                assert phrase in run.log, run.log


def use_tlc(workspace: Workspace, jar: Path) -> None:
    """Makes `jar` the workspace's default TLC."""
    build = 'load("@rules_formal//toolchains:tlc.bzl", "tlc_toolchain")\n'
    build += target("tlc_toolchain", "tlc", jar="tla2tools.jar", visibility=["//visibility:public"])
    workspace.write({"tlc/tla2tools.jar": jar.read_bytes(), "tlc/BUILD.bazel": build})
    workspace.append("MODULE.bazel", 'formal = use_extension("@rules_formal//toolchains:extensions.bzl", "formal")')
    workspace.append("MODULE.bazel", 'formal.default_tlc(toolchain = "//tlc")')


def use_tlc_under_test(workspace: Workspace) -> None:
    workspace.append(".bazelrc", f"build {NO_NETWORK}")
    if jar := os.environ.get("RULES_FORMAL_TEST_TLC"):
        use_tlc(workspace, Path(jar))
    if engine := os.environ.get("RULES_FORMAL_TEST_ENGINE"):
        workspace.append(".bazelrc", f"build --@rules_formal//rules:engine={engine}")


def run_table(workspace: Workspace, cases: Mapping[str, Case]) -> Tested:
    for name, case in cases.items():
        workspace.write(case.package(name))
    return workspace.test(*(f"//{name}:t" for name in cases))
