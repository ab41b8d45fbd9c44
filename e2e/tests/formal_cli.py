"""Runs `formal` in a scratch workspace."""

import json
import subprocess
from pathlib import Path

from harness import REPO, Completed, Json, Workspace

LOADS = """load(
    "@rules_formal//rules:defs.bzl",
    "formal_evidence", "formal_review", "source_set", "tla_binding", "tla_check", "tla_simulate", "tla_summary",
)
load("//:script_test.bzl", "script_test")
"""

SCRIPT_TEST = """def _impl(ctx):
    ctx.actions.write(ctx.outputs.executable, "#!/bin/bash\\n" + ctx.attr.script, is_executable = True)
    return [DefaultInfo(runfiles = ctx.runfiles(ctx.files.data)), RunEnvironmentInfo(environment = ctx.attr.env)]

script_test = rule(
    implementation = _impl,
    attrs = {"data": attr.label_list(allow_files = True), "env": attr.string_dict(), "script": attr.string()},
    test = True,
)
"""


class Formal:
    """Also gives the workspace a rule `script_test`, which stands for a user's own tests."""

    def __init__(self, workspace: Workspace):
        workspace.write({"script_test.bzl": SCRIPT_TEST, "BUILD.bazel": ""})
        self.workspace = workspace
        self.program: Path = workspace.root.parent / "formal"
        # A copy, which `bazel clean` spares.
        workspace.bazel("run", f'--run_under=bash -c \'cp -L "$0" "{self.program}"\'', "@rules_formal//:formal")

    def start(self, *args: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.program, *args],
            cwd=self.workspace.root,
            env=self.workspace.environment({"FORMAL_BAZEL": str(REPO / "bazelw")}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(self, *args: str, exits: int | None = 0) -> Completed:
        """Unless `exits` is None, any other exit code fails the calling test."""
        process = self.start(*args)
        stdout, stderr = process.communicate()
        done = Completed(process.returncode, stdout, stderr)
        assert exits in (None, done.exit_code), f"formal {' '.join(args)} exited {done.exit_code}:\n{done.output}"
        return done

    def json(self, *args: str, exits: int | None = 0) -> Json:
        done = self(*args, "--format=json", exits=exits)
        assert done.stdout, done.stderr
        answer: Json = json.loads(done.stdout)
        return answer

    def accept(self, label: str, *flags: str) -> Completed:
        return self("review", "accept", label, "--rationale=A test says so.", *flags)


def states(report: Json) -> dict[str, str]:
    """The state of each check and the status of each review, by the target's name."""
    found = {label: check["state"] for label, check in report["checks"].items()}
    found |= {label: review["status"] for label, review in report["reviews"].items()}
    return {label.partition(":")[2]: state for label, state in found.items()}
