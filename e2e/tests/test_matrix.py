"""`tla_matrix` with its tiers and its table, and searches that are kept whatever their budget."""

import json

import pytest

from formal_cli import Formal
from remote_module import run_tests
from tla_cases import CYCLE, LOADS, module, target

SIZED = CYCLE.replace("VARIABLE", "CONSTANTS N, Limit\nVARIABLE").replace("3", "N") + "Small == x <= Limit"
MATRIX = """tla_matrix(
    name = "cycle",
    module = "M.tla",
    constants = {"N": 2, "Limit": 5},
    invariants = ["Small"],
    size = "small",
    state_graph = False,
    tags = ["models"],
    rows = {
        "two": {"distinct_states": 3},
        "broken": {"constants": {"Limit": 1}, "expect": "invariant:Small"},
        "sampled": {"rule": tla_simulate, "traces": 6, "shard_count": 2, "state_graph": None},
        "five": {"constants": {"N": 5}, "tier": "full", "size": "medium", "tags": ["slow"]},
    },
)
"""
QUICK = ["//m:cycle_broken", "//m:cycle_sampled", "//m:cycle_two"]


@pytest.fixture(scope="module")
def formal(module_workspace):
    module_workspace.write({"m/M.tla": module(SIZED), "m/BUILD.bazel": LOADS + MATRIX})
    return Formal(module_workspace)


def ran(tested):
    return sorted(label for label, outcome in tested.tests.items() if outcome.runs)


def test_a_tier_has_its_rows_and_status_has_its_table(formal, tmp_path):
    assert ran(formal.workspace.test("//m:cycle_quick", check=True)) == QUICK
    rows = [line.split() for line in formal("status", "//m:all", exits=2).stdout.splitlines()]
    assert rows[1][:6] == ["row", "tier", "Limit", "N", "expects", "outcome"]
    assert rows[2][:6] == ["two", "quick", "pass", "passed", "3", "states"]
    assert rows[3][:5] == ["broken", "quick", "1", "invariant:Small", "rejected,"]
    assert (rows[4][4:6], rows[5]) == (["6", "behaviours"], ["five", "full", "5", "pass", "no", "result", "here"])

    summary = tmp_path / "summary.md"
    summary.write_text("Earlier.\n")
    formal("status", "//m:all", "--tier=quick", f"--summary={summary}")
    assert summary.read_text().startswith("Earlier.\n## Formal evidence\n\n**3 of 3 checks")
    assert "| ✅ | two | quick |  | pass | passed | 3 states |" in summary.read_text()
    assert "has a tier `fast`" in formal("status", "//m:all", "--tier=fast", exits=2).stderr

    assert ran(formal.workspace.test("//m:cycle_full", check=True)) == sorted(["//m:cycle_five", *QUICK])
    assert ran(formal.workspace.test("//m:all", "--test_tag_filters=models,-tier-full", check=True)) == QUICK


def test_the_log_ends_with_the_command_that_opens_the_page(formal):
    last = formal.workspace.test("//m:cycle_broken")["//m:cycle_broken"].log.splitlines()[-1]
    page = formal(*last.partition("//:formal -- ")[2].split(), "--print").stdout.strip()
    assert page.endswith("/m/cycle_broken/test.outputs/trace.html")
    assert "left no trace.html" in formal("open", "//m:cycle_two", exits=2).stderr


def test_a_row_in_no_tier_is_refused(module_workspace):
    module_workspace.write({"bad/BUILD.bazel": LOADS + MATRIX.replace('"full"', '"weekly"')})
    assert "five is in the tier weekly" in module_workspace.bazel("query", "//bad:all", check=False).stderr


def test_a_search_is_kept_whatever_the_budget_and_the_name(module_workspace):
    def searches(name, body=CYCLE, **attributes):
        check = target("tla_check", name, module="M.tla", search_once=True, invariants=["x < 3"], **attributes)
        module_workspace.write({"once/M.tla": module(body), "once/BUILD.bazel": LOADS + check})
        build = run_tests(module_workspace, f"//once:{name}", "--disk_cache=")
        return len(build.of_kind("FormalSearch")), build.tested[f"//once:{name}"]

    count, first = searches("nightly", size="enormous", expect="invariant:x < 3")
    assert (count, first.status, "4. Up" in first.log) == (1, "PASSED", True)
    count, second = searches("quick", size="small", workers=1, heap="100m")
    assert (count, second.status, second.result["label"]) == (0, "FAILED", "//once:quick")
    assert len(json.loads(second.outputs["counterexample.itf.json"])["states"]) == 4
    count, third = searches("quick", CYCLE.replace("3", "2"))
    assert (count, third.result["verdict"], third.result["bounds"]["scope"]) == (1, "passed", "every_reachable_state")


def test_an_unfinished_search_is_not_kept(module_workspace):
    check = target("tla_check", "t", module="M.tla", search_once=True, invariants=["1 \\div (2 - x) < 2"])
    module_workspace.write({"fails/M.tla": module(CYCLE), "fails/BUILD.bazel": LOADS + check})
    for _ in range(2):
        tested = module_workspace.test("//fails:t")
        assert (tested["//fails:t"].status, "INCOMPLETE: TLC could not evaluate" in tested.output) == (
            "FAILED_TO_BUILD",
            True,
        )
