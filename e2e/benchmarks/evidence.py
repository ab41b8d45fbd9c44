"""How the time of `formal report` grows with the number of checks. The method and results are in the manual."""

import resource
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from formal_cli import LOADS, Formal
from harness import Workspace
from tla_cases import CYCLE, module, target

# By the number of checks. The larger set includes the smaller.
DIRECTORIES = {100: "evidence/few", 1000: "evidence"}
SIZES = list(DIRECTORIES)
CHECKS_PER_PACKAGE = 25
PAIRS = 7
OUTPUTS = [f"--output=report.{extension}" for extension in ("html", "md", "json", "sarif")]


def write_checks(workspace: Workspace) -> None:
    """Each package has a review, and every fourth a search. The other checks are users' tests, which run quickly."""
    prose = {"assumptions": ["The clock is right."], "reviews": [":design"]}
    search = target("tla_check", "search", module="M.tla", spec="Spec", claim="Does it go round?", **prose)
    own_tests = [
        target("formal_evidence", f"t{index}", test=":own_test", claim=f"Does case {index} hold?", **prose)
        for index in range(CHECKS_PER_PACKAGE)
    ]
    shared = LOADS + target("formal_review", "design", claim="Is the design sound?", inputs=["M.tla"])
    shared += target("script_test", "own_test", script="true", tags=["manual"])
    for package in range(max(SIZES) // CHECKS_PER_PACKAGE):
        directory = DIRECTORIES[min(size for size in SIZES if package * CHECKS_PER_PACKAGE < size)] + f"/p{package}"
        checks = [search, *own_tests[1:]] if package % 4 == 0 else own_tests
        workspace.write({f"{directory}/BUILD.bazel": shared + "".join(checks), f"{directory}/M.tla": module(CYCLE)})


def prepare(workspace: Workspace) -> Formal:
    formal = Formal(workspace)
    write_checks(workspace)
    for checks, directory in DIRECTORIES.items():
        events = f"--build_event_json_file=n{checks}.json"
        # The reviews are pending, so their tests fail.
        workspace.bazel("test", f"//{directory}/...", "--output_groups=+formal_plan", events, check=False)
        reported = formal.json("report", f"--events=n{checks}.json")["checks"]
        assert [check["state"] for check in reported.values()] == ["passed"] * checks
    return formal


def cost(formal: Formal, source: str) -> tuple[float, float]:
    """Wall time, and CPU time apart from that of Bazel's server."""

    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    before = clocks()
    formal("report", source, *OUTPUTS)
    after = clocks()
    return after[0] - before[0], after[1] - before[1]


def report(workspace: Workspace, _: Path) -> Iterator[str]:
    formal = prepare(workspace)
    for name, source in [("from build events", "--events=n{0}.json"), ("from test logs", "//{1}/...")]:
        # The first pair warms the caches.
        pairs = [[cost(formal, source.format(*size)) for size in DIRECTORIES.items()] for _ in range(PAIRS + 1)][1:]
        for index, clock in enumerate(["wall", "CPU"]):
            few, many = (statistics.median(pair[size][index] for pair in pairs) for size in (0, 1))
            yield f"{name}, {clock} time: {many / few:.1f} times ({many:.3f} s against {few:.3f} s)"
