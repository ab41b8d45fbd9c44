"""`formal update`, on packages that real Bazel reads."""

import pytest

from formal_cli import Formal
from tla_cases import CYCLE, module

OWN = """# Mine.
load("@rules_formal//rules:defs.bzl", "tla_library", "tla_matrix")

tla_library(
    name = "model",  # The name is mine too.
    srcs = ["Main.tla"],
    deps = [
        ":old",
        ":spare",  # keep
    ],
)

tla_library(name = "old", srcs = ["Old.tla"])

tla_library(name = "spare", srcs = ["Spare.tla"])

tla_matrix(name = "all_sizes", module = "Main.tla", deps = [":model"], rows = {"a": {"config": "A.cfg"}})

# formal:exclude drafts
"""
UPDATED = """# Mine.
load("@rules_formal//rules:defs.bzl", "tla_check", "tla_library", "tla_matrix")

tla_library(
    name = "model",  # The name is mine too.
    srcs = ["Main.tla"],
    deps = [
        ":New",
        ":spare",  # keep
        "//shared:Base",
    ],
)

tla_library(name = "spare", srcs = ["Spare.tla"])

tla_matrix(name = "all_sizes", module = "Main.tla", deps = [":model"], rows = {"a": {"config": "A.cfg"}})

# formal:exclude drafts

tla_check(
    name = "Main_live_check",
    config = "Main_live.cfg",
    module = "Main.tla",
    deps = [":model"],
)

tla_library(
    name = "New",
    srcs = ["New.tla"],
)
"""
SPEC = "SPECIFICATION Spec"


def modules(package, **bodies):
    return {f"{package}/{name}.tla": module(body, name) for name, body in bodies.items()}


@pytest.fixture(scope="module")
def formal(module_workspace):
    return Formal(module_workspace)


@pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_it_follows_files_and_imports_and_keeps_the_rest(formal, saved):
    workspace = formal.workspace
    workspace.write(modules("own", Main=CYCLE.replace("Naturals", "New, Base, Naturals"), New="", Spare=""))
    workspace.write(modules("own/drafts", Broken="EXTENDS Nowhere") | modules("shared", Base=""))
    workspace.write({"own/A.cfg": SPEC, "own/Main_live.cfg": SPEC, "own/BUILD.bazel": saved(OWN)})
    workspace.write({"shared/BUILD.bazel": 'package(default_visibility = ["//visibility:public"])\n'})

    outdated = formal("update", "--check", "own", exits=1).stdout
    assert "own/BUILD.bazel is out of date" in outdated
    assert "remove old, since Old.tla is gone" in outdated
    assert workspace.read("own/BUILD.bazel") == saved(OWN)
    formal("update", "own/Main.tla", "shared/...")
    assert workspace.read("own/BUILD.bazel") == saved(UPDATED)
    assert formal("update", "--check", "own", "shared").stdout == "Up to date.\n"
    assert len(workspace.test("//own:all", check=True).tests) == 2


def test_it_drops_an_import_that_is_gone_and_feeds_a_module_that_stands_alone(formal):
    workspace = formal.workspace
    workspace.write(modules("small", A="EXTENDS B", B="") | {"small/A.cfg": ""})
    formal("init", "small")
    workspace.append("small/BUILD.bazel", 'tla_check(name = "alone", module = "M.tla")')
    workspace.write(modules("small", A="", M=CYCLE.replace("Naturals", "B, Naturals")))
    [changed] = formal.json("update", "small")["build_files"]
    assert changed["changes"] == ["remove :B from the deps of A", "add :B to the deps of alone"]
    assert 'tla_check(name = "alone", module = "M.tla", deps = [":B"])' in workspace.read("small/BUILD.bazel")


def test_what_it_cannot_change_is_an_error_at_its_place(formal):
    build = 'load("@rules_formal//rules:tla.bzl", "tla_check", "tla_library")\n'
    build += '[tla_library(name = each, srcs = [each + ".tla"]) for each in ["A", "B"]]\n'
    build += 'tla_check(name = "t", module = "Gone.tla", claim = "Is this kept?")\n'
    formal.workspace.write(modules("hard", A="EXTENDS B", B="") | {"hard/BUILD.bazel": build})
    said = formal("update", "hard", exits=1).stdout
    assert "hard/BUILD.bazel:3:1: t names Gone.tla, which is gone" in said
    assert "add :B to the deps of A yourself" in said
    assert formal.workspace.read("hard/BUILD.bazel") == build


def test_it_follows_quint_files_and_their_imports(formal: Formal) -> None:
    def qnt(name: str, body: str = "", imported: str = "") -> dict[str, str]:
        link = f'import {imported}.* from "./{imported}"' if imported else ""
        return {f"quint/{name}.qnt": f"module {name} {{ {link}\n{body} }}\n"}

    workspace = formal.workspace
    machine = "var n: int\naction init = n' = 0\naction step = n' = n\ninvariant zero = n == 0"
    workspace.write(qnt("old", "val oldTest = true") | qnt("main", "val mainTest = true", "old"))
    formal("init", "quint")
    assert formal("update", "--check", "quint/...").stdout == "Up to date.\n"

    workspace.append("quint/BUILD.bazel", 'quint_check(name = "search", module = "alone.qnt")')
    build = workspace.read("quint/BUILD.bazel").replace('"quint_library"', '"quint_check", "quint_library"')
    workspace.write({"quint/BUILD.bazel": build} | qnt("main", "val mainTest = true", "new"))
    workspace.write(qnt("new") | qnt("alone", machine, "new") | qnt("clock", machine))
    (workspace.root / "quint/old.qnt").unlink()
    [changed] = formal.json("update", "quint")["build_files"]
    assert sorted(changed["changes"]) == [
        "add :new to the deps of main",
        "add :new to the deps of search",
        "add quint_library clock",
        "add quint_library new",
        "add quint_simulate clock_simulate",
        "remove :old from the deps of main",
        "remove old, since old.qnt is gone",
        "remove old_test, since old.qnt is gone",
    ]
    assert formal("update", "--check", "quint").stdout == "Up to date.\n"
    assert len(workspace.test("//quint:all", check=True).tests) == 3


def test_it_changes_nothing_that_init_wrote_for_the_corpus(formal, corpus):
    formal.workspace.copy(corpus, "corpus")
    directories = [f"corpus/{each.name}" for each in corpus.iterdir() if each.is_dir()]
    for directory in directories:
        formal("init", directory, exits=None)
    assert len(directories) >= 20
    assert formal.json("update", "--check", *directories, exits=None)["build_files"] == []
