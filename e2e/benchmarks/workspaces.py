"""What the rules cost Bazel: in a large workspace, and on first use."""

import os
import re
import resource
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from checkouts import fetched
from harness import Workspace
from tla_cases import CYCLE, LOADS, Case, module, target

CHECKS_PER_LIBRARY = 5

RELEASED = """bazel_dep(name = "rules_formal")
archive_override(module_name = "rules_formal", strip_prefix = "{prefix}", urls = ["{url}"])
"""
TRIVIAL_RULE = """def _impl(ctx):
    ctx.actions.write(ctx.outputs.executable, "#!/bin/sh\\n", is_executable = True)

trivial_test = rule(implementation = _impl, test = True)
"""


def write_checks(workspace: Workspace, root: str, checks: int) -> None:
    """Each library has a package of its own, and imports another, so that they form a tree."""
    for index in range(checks // CHECKS_PER_LIBRARY):
        parent = (index - 1) // 2
        body = f"EXTENDS L{parent}\nLimit{index} == {index}" if index else CYCLE
        deps = [f"//{root}/p{parent}:lib"] if index else []
        build = LOADS + target(
            "tla_library", "lib", srcs=[f"L{index}.tla"], deps=deps, visibility=["//visibility:public"]
        )
        for check in range(CHECKS_PER_LIBRARY):
            build += target("tla_check", f"t{check}", module=f"L{index}.tla", deps=[":lib"], distinct_states=4)
        workspace.write(
            {f"{root}/p{index}/L{index}.tla": module(body, f"L{index}"), f"{root}/p{index}/BUILD.bazel": build}
        )


def write_trivial_tests(workspace: Workspace, tests: int) -> None:
    workspace.write({"trivial.bzl": TRIVIAL_RULE, "BUILD.bazel": ""})
    build = 'load("//:trivial.bzl", "trivial_test")\n'
    build += "".join(target("trivial_test", f"t{test}") for test in range(CHECKS_PER_LIBRARY))
    workspace.write({f"p{index}/BUILD.bazel": build for index in range(tests // CHECKS_PER_LIBRARY)})


def seconds(workspace: Workspace, *arguments: str) -> float:
    start = time.perf_counter()
    workspace.bazel(*arguments)
    return time.perf_counter() - start


def unchanged(workspace: Workspace, scratch: Path) -> Iterator[str]:
    write_checks(workspace, "thousand", 1000)
    with Workspace(scratch / "trivial") as trivial:
        write_trivial_tests(trivial, 1000)
        pairs = [(seconds(workspace, "test", "//thousand/..."), seconds(trivial, "test", "//...")) for _ in range(31)]
    # The first pair runs the tests, and the next few warm Bazel's JVM.
    ours, theirs = (statistics.median(times) for times in zip(*pairs[10:], strict=True))
    yield f"1,000 checks: {ours / theirs:.2f} times 1,000 trivial tests ({ours:.2f} s against {theirs:.2f} s)"


def analysis(workspace: Workspace, scratch: Path) -> Iterator[str]:
    def cost(checks: int) -> tuple[float, int]:
        workspace.bazel("clean")
        # Leaves out what any number of checks pays once: the module graph and the toolchains.
        workspace.bazel("build", "--nobuild", "//checks5/...")
        before = heap_megabytes()
        return seconds(workspace, "build", "--nobuild", f"//checks{checks}/..."), heap_megabytes() - before

    def heap_megabytes() -> int:
        return int(re.sub(r"\D", "", workspace.bazel("info", "used-heap-size-after-gc").stdout))

    for checks in (5, 100, 1000):
        write_checks(workspace, f"checks{checks}", checks)
    rounds = [(*cost(100), *cost(1000)) for _ in range(6)][1:]
    few_time, few_heap, many_time, many_heap = (statistics.median(values) for values in zip(*rounds, strict=True))
    yield f"ten times as many: {many_time / few_time:.1f} times the time ({many_time:.2f} s against {few_time:.2f} s)"
    yield f"ten times as many: {many_heap / few_heap:.1f} times the memory ({many_heap} MB against {few_heap} MB)"


def first_use(_: Workspace, scratch: Path) -> Iterator[str]:
    with Workspace(scratch / "first", env={"RULES_FORMAL_TOOLS_DIR": None}) as fresh:
        fresh.write(Case(CYCLE, "passed").package("first"))
        fresh.bazel("build", "--nobuild", "//first:t")
        fresh.bazel("shutdown")
        yield f"{seconds(fresh, 'test', '//first:t'):.0f} s, with Bazel's start and without downloads"


def cpu_seconds(workspace: Workspace) -> float:
    """Of our children, and of the Bazel server, if it runs, with its own."""
    usage, server = resource.getrusage(resource.RUSAGE_CHILDREN), workspace.output_base / "server/server.pid.txt"
    ticks = (
        Path("/proc", server.read_text(), "stat").read_text().rpartition(")")[2].split()[11:15]
        if server.exists()
        else []
    )
    return usage.ru_utime + usage.ru_stime + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def first_verdict(_: Workspace, scratch: Path) -> Iterator[str]:
    """Nothing is unpacked or built beforehand, but for Bazel itself."""
    if "RELEASE" not in os.environ:
        yield "left out: set RELEASE to a mirror that also holds the output of tools/release"
        return
    mirror = Path(os.environ["RELEASE"]).resolve()
    [archive] = mirror.glob("rules_formal-*.tar.gz")
    prefix = archive.name.removesuffix(".tar.gz")
    env = {"RULES_FORMAL_MIRROR": str(mirror), "RULES_FORMAL_TOOLS_DIR": None, "RULES_FORMAL_TEST_REPOSITORIES": None}
    for attempt in range(3):
        with Workspace(scratch / f"first{attempt}", env=env) as fresh:
            fresh.write(
                {"MODULE.bazel": RELEASED.format(url=archive.as_uri(), prefix=prefix)}
                | Case(CYCLE, "passed").package("first")
            )
            fresh.append(".bazelrc", "common --repository_cache= --repo_contents_cache=")
            fresh.bazel("--version")
            before = cpu_seconds(fresh)
            wall = seconds(fresh, "test", "//first:t")
            cpu = cpu_seconds(fresh) - before
            assert not [name for name in fetched(fresh) if name.startswith(("rust", "zig"))]
            yield f"{wall:.0f} s, and {cpu:.0f} s of CPU time, at a load of {os.getloadavg()[0]:.1f}"
