"""`formal init` writes BUILD files that Bazel accepts, and whose checks reach the models' published results."""

import json
from pathlib import Path

from harness import Json, Workspace


def init(workspace: Workspace, directory: str, exit_code: int = 0) -> Json:
    done = workspace.bazel("run", "@rules_formal//:formal", "--", "init", directory, "--format=json", check=False)
    assert done.exit_code == exit_code, done.output
    report: Json = json.loads(done.stdout)
    return report


def module(name: str, body: str) -> str:
    return f"---- MODULE {name} ----\n{body}\n====\n"


def test_public_models_reach_their_published_results(module_workspace: Workspace, corpus: Path) -> None:
    published = {model["config"]: model for model in json.loads((corpus / "expected.json").read_text())}
    expected: dict[str, Json] = {}
    # Between them: imports, proofs, PlusCal, Toolbox models, a doubt, and models that are meant to fail.
    directories = ["DieHard", "Majority", "N-Queens", "SpecifyingSystems/TLC"]
    for directory in directories:
        module_workspace.copy(corpus / directory, directory)
        checks = [target for target in init(module_workspace, directory)["targets"] if "config" in target]
        found = {f"{directory}/{check['config']}": check["name"] for check in checks}
        assert set(found) == {config for config in published if config.startswith(f"{directory}/")}
        expected |= {f"//{directory}:{name}": published[config] for config, name in found.items()}

    tested = module_workspace.test(*(f"//{directory}:all" for directory in directories))
    assert set(tested.tests) == set(expected)
    for label, model in expected.items():
        result = tested[label].result
        if model["expect"] == "pass":
            assert tested[label].status == "PASSED"
            assert result["metrics"]["distinct_states"] == model["distinct_states"]
        else:
            assert (tested[label].status, result["verdict"]) == ("FAILED", "rejected")
            assert model["expect"].removeprefix("invariant:") in result["summary"]


def test_awkward_files_and_imports_from_other_packages(module_workspace: Workspace) -> None:
    counter = (
        "EXTENDS Limit, Step\n(* --algorithm count\nvariable n = 0;\nbegin A: while n < Max do n := Up(n); end while;"
    )
    module_workspace.write(
        {
            "limits/Limit.tla": module("Limit", "EXTENDS Naturals\nMax == 2"),
            "steps/lib/Step.tla": module("Step", "EXTENDS Naturals\nUp(k) == k + 1"),
            "steps/BUILD.bazel": """
load("@rules_formal//rules:defs.bzl", "tla_library")

package(default_visibility = [":friends"])

package_group(name = "friends", packages = ["//counter/...", "//stranger", "-//stranger"])

tla_library(name = "steps", srcs = glob(["**/*.tla"]))
""",
            "counter/Counter.tla": module("Counter", f"{counter}\nend algorithm *)"),
            "counter/@Counter (é).cfg": "\ufeffSPECIFICATION Spec\r\n",
            "stranger/Stranger.tla": module("Stranger", "EXTENDS Step"),
        }
    )
    init(module_workspace, "limits")
    library, check = init(module_workspace, "counter")["targets"]
    assert (library["rule"], sorted(library["deps"])) == ("pluscal_library", ["//limits:Limit", "//steps"])
    label = f"//counter:{check['name']}"
    assert module_workspace.test(label, check=True)[label].result["metrics"]["distinct_states"] == 4

    [problem] = init(module_workspace, "stranger", exit_code=1)["diagnostics"]
    assert 'Add "//stranger:__pkg__" to its `visibility`' in problem["message"]
    # Bazel agrees.
    assert "not visible" in module_workspace.bazel("build", "//stranger:all", check=False).output
