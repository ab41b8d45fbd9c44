"""`bazel coverage`, against what TLC's own `-coverage` says."""

import re
from collections import defaultdict

import pytest

from tla_cases import LOADS, module, target, use_tlc_under_test
from trace_cases import event, log

DOOR = module(r"""EXTENDS Naturals
VARIABLES open, knocks
vars == <<open, knocks>>
Init == open = FALSE /\ knocks = 0
Knock ==
    /\ ~open /\ knocks < 2
    /\ knocks' = IF knocks > 5
                 THEN 0
                 ELSE knocks + 1
    /\ UNCHANGED open
Open ==
    /\ knocks = 2
    /\ open' = TRUE
    /\ knocks' = 0
Kick ==
    /\ knocks > 2
    /\ open' = TRUE
    /\ UNCHANGED knocks
Late == open' = open /\ knocks' = knocks /\ knocks > 7
Close == open /\ open' = FALSE /\ UNCHANGED knocks
Next == Knock \/ Open \/ Kick \/ Late \/ Close
Small == knocks < 3
Unused == knocks < 4
Spec == Init /\ [][Next]_vars""")

ALGORITHM = module("""EXTENDS Naturals
(* --algorithm M
variables n = 0;
begin
  Count: while n < 2 do
    if n > 5 then
      n := 0;
    else
      n := n + 1;
    end if;
  end while;
  Test: if n = 9 then
    Lost: n := 3;
  end if;
end algorithm *)
Small == n < 3
Unused == n < 4""")

DRIVER = """import formal_driver
class Door:
    def reset(self, initial):
        self.open, self.knocks = False, 0
    def step(self, action, arguments):
        self.open, self.knocks = action == "Open", self.knocks + 1 if action == "Knock" else 0
    def state(self):
        return {"open": self.open, "knocks": self.knocks}
formal_driver.run(Door())
"""


def line_of(text, code):
    return next(number for number, line in enumerate(text.splitlines(), 1) if code in line)


def read(path):
    """By file and kind of record: the keys that ran, and those that did not."""
    counts = defaultdict(lambda: defaultdict(int))
    for line in path.read_text().splitlines():
        kind, _, rest = line.partition(":")
        if kind == "SF":
            source = rest
        elif kind in ("DA", "BRDA", "FNDA"):
            key, count = rest.rsplit(",", 1) if kind != "FNDA" else reversed(rest.split(",", 1))
            counts[source, kind][int(key) if kind == "DA" else key] += int(count)
    return counts


def idle(counts):
    return sorted(key for key, count in counts.items() if not count)


@pytest.fixture(scope="module")
def covered(module_workspace):
    use_tlc_under_test(module_workspace)
    door = {"module": "M.tla", "size": "small"}
    build = LOADS + 'load("@rules_formal//rules:defs.bzl", "tla_replay_check", "tla_traces")\n'
    build += target("tla_check", "check", invariants=["Small"], ignore_layout=True, workers=2, **door)
    build += target("tla_check", "once", invariants=["Small"], search_once=True, **door)
    build += target("tla_check", "tlc", invariants=["Small"], tlc_flags=["-coverage", "1"], **door)
    build += target("tla_simulate", "sampled", invariants=["Small"], traces=5, **door)
    build += target("tla_trace_check", "trace", traces=["run.ndjson"], **door)
    build += target("tla_traces", "all", module="M.tla") + target("tla_traces", "short", module="M.tla", length=1)
    for name in ("all", "short"):
        build += target("tla_replay_check", f"replay_{name}", traces=f":{name}", driver="driver.py", size="small")
    algorithm = LOADS + target("pluscal_library", "lib", srcs=["M.tla"])
    algorithm += target("tla_check", "check", deps=[":lib"], invariants=["Small"], **door)
    module_workspace.write(
        {"door/M.tla": DOOR, "door/BUILD.bazel": build, "door/driver.py": DRIVER}
        | {"door/run.ndjson": log(event("Knock")), "built/M.tla": ALGORITHM, "built/BUILD.bazel": algorithm}
        | {
            "kept/M.tla": ALGORITHM,
            "kept/BUILD.bazel": LOADS + target("tla_check", "check", invariants=["Small"], **door),
        }
    )
    module_workspace.bazel("run", "//kept:check.update")
    module_workspace.bazel(
        "coverage", "--combined_report=lcov", "--test_output=errors", "//door:*", "//built:check", "//kept:check"
    )
    logs = (module_workspace.root / "bazel-testlogs").resolve()
    reports = {str(path.parent.relative_to(logs)): read(path) for path in logs.rglob("coverage.dat")}
    reports["combined"] = read(module_workspace.root / "bazel-out/_coverage/_coverage_report.dat")
    return reports, (logs / "door/tlc/test.outputs/tlc.log").read_text()


NEVER = ["THEN 0", "Kick ==", "UNCHANGED knocks", "Late ==", "Unused =="]


@pytest.mark.parametrize("name", ["door/check", "door/once", "combined"])
def test_a_search_shows_the_lines_and_definitions_that_never_ran(covered, name):
    report = covered[0][name]
    after_the_guard = line_of(DOOR, "knocks > 2") + 1
    lines = [line_of(DOOR, code) for code in NEVER if name != "combined" or code != "Late =="] + [after_the_guard]
    assert idle(report["door/M.tla", "DA"]) == sorted(lines)
    assert set(idle(report["door/M.tla", "FNDA"])) | {"Late"} == {"Kick", "Late", "Unused"}


def test_tlc_agrees_on_what_never_ran(covered):
    reports, output = covered
    ours = reports["door/tlc"]
    counts = re.findall(r"^ *\|*line (\d+), col \d+ to line \d+, col \d+ of module M: (\d+)", output, re.MULTILINE)
    evaluated = {int(line) for line, count in counts if count != "0"}
    actions = re.findall(r"^<(\w+) line .*>: \d+:0$", output, re.MULTILINE)
    assert (
        sorted(actions) == [name for name in idle(ours["door/M.tla", "FNDA"]) if name != "Unused"] == ["Kick", "Late"]
    )
    assert evaluated & set(idle(ours["door/M.tla", "DA"])) <= {line_of(DOOR, "Late ==")}
    assert {int(line) for line, count in counts if count == "0"} - evaluated <= set(idle(ours["door/M.tla", "DA"]))


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("sampled", {"Kick"}),
        ("trace", {"Open", "Kick", "Late", "Close"}),
        ("replay_all", {"Kick"}),
        ("replay_short", {"Open", "Kick", "Late", "Close"}),
    ],
)
def test_other_checks_show_the_actions_that_they_never_took(covered, name, actions):
    definitions = covered[0][f"door/{name}"]["door/M.tla", "FNDA"]
    assert (definitions["Knock"], set(idle(definitions)) - {"Next", "Small", "Unused"}) == (1, actions)


@pytest.mark.parametrize("package", ["built", "kept"])
def test_pluscal_has_the_lines_of_its_algorithm(covered, module_workspace, package):
    text = module_workspace.read(f"{package}/M.tla")
    lines = covered[0][f"{package}/check"][f"{package}/M.tla", "DA"]
    assert idle(lines) == [line_of(text, code) for code in ("n := 0", "Lost:", "Unused ==")]
    assert lines[line_of(text, "n := n + 1")] == lines[line_of(text, "Small ==")] == 1
    assert not [line for line in lines if line_of(text, "end algorithm") < line < line_of(text, "Small ==")]
