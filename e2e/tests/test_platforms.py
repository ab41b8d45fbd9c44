"""A Mac sends its build to Linux. What `bazel run` starts must still be the Mac's. Only the analysis is run."""

import json
from functools import cache

import pytest

import checkers
from checkouts import execution_platform
from harness import REPO
from tla_cases import CYCLE, module

SDK = [
    "dotnet",
    "packs/Microsoft.NETCore.App.Ref/10/ref/net10.0/System.Runtime.dll",
    *(
        f"sdk/10/Roslyn/bincore/{name}.dll"
        for name in ("csc", "Microsoft.CodeAnalysis", "Microsoft.CodeAnalysis.CSharp")
    ),
]
FAMILIES = ["tla", "explore", "format", "fuzz", "mirror", "p", "source"]
MAC = f"""
load("@rules_formal//toolchains:dotnet.bzl", "dotnet_toolchain")
load("@rules_formal//toolchains:jdk.bzl", "jdk_toolchain")
load("@rules_formal//toolchains:tools.bzl", "tools_toolchain")
jdk_toolchain(name = "jdk", java = "java")
dotnet_toolchain(name = "dotnet_sdk", dotnet = "dotnet", srcs = {SDK})
tools_toolchain(name = "tools", binary = "tool")
[toolchain(
    name = kind + "_toolchain",
    exec_compatible_with = ["@platforms//os:osx"],
    toolchain = target,
    toolchain_type = "@rules_formal//toolchains:%s_type" % kind,
) for kind, target in [("jdk", "jdk"), ("dotnet", "dotnet_sdk")] + [(each + "_tools", "tools") for each in {FAMILIES}]]
"""
BUILD = """
load("@rules_formal//rules:defs.bzl", "p_check", "p_library", "tla_check")
tla_check(name = "check", module = "M.tla", spec = "Spec")
p_library(name = "ping", srcs = ["Ping.p"])
p_check(name = "schedules", deps = [":ping"])
"""
ON_JAVA = {"mac/tool", "mac/java"}


@pytest.fixture(scope="module")
def aquery(module_workspace):
    files = {"BUILD": BUILD, "M.tla": module(CYCLE), "Ping.p": (REPO / "e2e/remote/p/Ping.p").read_text()}
    module_workspace.write(files | {"mac/BUILD": MAC} | {f"mac/{name}": "#!" for name in [*SDK, "java", "tool"]})
    # The last of these flags holds, so one names both.
    mac = execution_platform(module_workspace, "osx", "aarch64").partition("=")[2]
    flags = [f"{execution_platform(module_workspace, 'linux', 'x86_64')},{mac}", f"--platforms={mac}"]
    flags += ["--extra_toolchains=//mac:all", "--output=jsonproto"]
    # The mirror and the fuzzer then take Apalache's launcher along.
    env = {"RULES_FORMAL_APALACHE_JAR": str(module_workspace.root / "mac/tool")}
    return lambda query: json.loads(module_workspace.bazel("aquery", *flags, query, env=env).stdout)


def files_at_run_time(graph, target):
    """The paths of a target's runfiles, with links followed."""
    fragments, artifacts, sets = (
        {each["id"]: each for each in graph[kind]} for kind in ("pathFragments", "artifacts", "depSetOfFiles")
    )
    links = {each["primaryOutputId"]: each for each in graph["actions"] if each["mnemonic"].endswith("Symlink")}

    @cache
    def path(fragment):
        parent, name = fragments[fragment].get("parentId"), fragments[fragment]["label"]
        return f"{path(parent)}/{name}" if parent else name

    def inputs(set_ids):
        for each in map(sets.get, set_ids):
            yield from inputs(each.get("transitiveDepSetIds", []))
            for file in each.get("directArtifactIds", []):
                if file in links:
                    yield from inputs(links[file]["inputDepSetIds"])
                else:
                    yield path(artifacts[file]["pathFragmentId"])

    labels = {each["id"]: each["label"] for each in graph["targets"]}
    trees = {labels[each["targetId"]]: each for each in graph["actions"] if each["mnemonic"] == "RunfilesTree"}
    [runfiles] = [tree for label, tree in trees.items() if label.partition("//")[2] == target.partition("//")[2]]
    return set(inputs(runfiles["inputDepSetIds"]))


@pytest.mark.parametrize(
    ("target", "programs"),
    [
        ("//:check.update", ON_JAVA),
        ("//:check.explore", ON_JAVA),
        ("@rules_formal//:mirror", ON_JAVA),
        ("@rules_formal//rules/lib:formatter", ON_JAVA),
        ("@rules_formal//rules/lib/fuzz:fuzzer", ON_JAVA),
        ("@rules_formal//rules/readers:sources", ON_JAVA),
        ("@rules_formal//rules/readers:csharp", ON_JAVA | {"mac/dotnet", f"mac/{SDK[-1]}"}),
        pytest.param("//:schedules.replay", {"mac/tool", "mac/dotnet"}, marks=checkers.needs("p")),
    ],
)
def test_a_program_gets_the_target_platforms_files_and_none_of_the_workers(aquery, target, programs):
    files = files_at_run_time(aquery(f'mnemonic("RunfilesTree|.*Symlink", deps({target}))'), target)
    assert programs <= files
    assert [file for file in files if "linux" in file or "_local/" in file] == []


def test_the_build_goes_to_the_worker_and_the_command_line_is_the_macs(aquery):
    def platforms(query):
        return {action["executionPlatform"].lstrip("@") for action in aquery(query)["actions"]}

    assert platforms('mnemonic("TlaPrepare", deps(//:check))') == {"//linux:x86_64"}
    assert platforms('mnemonic("ExecutableSymlink", deps(@rules_formal//:formal))') == {"//osx:aarch64"}
