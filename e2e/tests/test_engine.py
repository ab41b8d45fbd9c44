"""The compiled engine gives TLC's results, and TLC catches it when it does not."""

import json
import os
import re

import pytest

from engine_cases import ABSTRACT, CASES, NETWORK, steps
from generated_models import generated
from harness import raises
from tla_cases import CYCLE, ENDLESS, LOADS, module, target, use_tlc_under_test

MORE_LOADS = 'load("@rules_formal//rules:defs.bzl", "tla_check_test", "tla_fuzz", "tla_mutation_check")\n'
ENGINE = "@rules_formal//rules/private/tla:engine"
NODES = {"module": "Network.tla", "spec": "Spec", "constants": {"Node": "{a, b, c}"}, "check_deadlock": False}
SEEDS = range(int(os.environ.get("RULES_FORMAL_TEST_GENERATED", "16")))

# Each stands between TLC and the real engine, and changes the model on the way. TLC must say this of it.
FAULTS = {
    "wrong_operator": (
        's/"standard":"LT"/"standard":"LE"/',
        {"check_deadlock": "false"},
        "The engine has a step of Up that TLC lacks",
    ),
    "lost_step": ('s/"standard":"Plus"/"standard":"Times"/', {}, "The engine lacks a step of Up"),
    "lost_invariant": (r's/"invariants":\[[0-9]*\]/"invariants":[]/', {"invariants": ["x < 2"]}, "is violated"),
    "other_start": (r's/"value":\[0,0\]/"value":[0,1]/', {}, "The initial states differ"),
    "false_alarm": ('s/"standard":"LE"/"standard":"LT"/', {"invariants": ["x <= 3"]}, "that TLC does not confirm"),
}


def others() -> dict[str, str]:
    compiled = {"engine": "compiled"}
    cycle = steps(module="Cycle.tla")
    endless = steps(module="Endless.tla", invariants=["x >= 0"], **compiled)
    winner = NODES | {"invariants": ["OneWinner"], "expect": "invariant:OneWinner"} | compiled
    build = LOADS + MORE_LOADS + target("tla_library", "a", srcs=["A.tla"], visibility=["//visibility:public"])
    build += target("tla_check", "by_flag", **cycle) + target("tla_check", "insists", engine="tlc", **cycle)
    build += target("tla_check", "once", search_once=True, **cycle, **compiled)
    build += target("tla_check", "out_of_time", duration="2s", **endless)
    build += target("tla_check", "out_of_memory", heap="48m", **endless)
    for workers in (1, 3):
        build += target("tla_check", f"search_{workers}", workers=workers, **winner)
        build += target("tla_simulate", f"drawn_{workers}", workers=workers, **winner)
    build += target(
        "tla_simulate", "drawn", traces=300, must_fire=["Win"], reachable=["Len(log) = 2"], **NODES, **compiled
    )
    build += target("tla_simulate", "drawn_short", depth=2, must_fire=["Win"], **NODES, **compiled)
    typed = NODES | {"invariants": ["TypeOK"]} | compiled
    build += target("tla_simulate", "swarm", traces=300, shard_count=3, must_fire=["Win"], **typed)
    build += target(
        "tla_simulate", "drawn_live", traces=5, module="Cycle.tla", spec="Spec", properties=["[]<>(x = 0)"], **compiled
    )
    for engine in ("tlc", "compiled"):
        mutated = NODES | {"constants": {"Node": "{a, b}"}, "invariants": ["TypeOK"], "properties": ["AllAsk"]}
        build += target("tla_mutation_check", f"mutants_{engine}", engine=engine, **mutated)
    build += target("tla_fuzz", "fuzz", cases=1500, machine_percent=6, apalache_percent=0, **compiled)
    files = {"A.tla": ABSTRACT, "Network.tla": module(NETWORK, "Network"), "Cycle.tla": module(CYCLE, "Cycle")}
    files["Endless.tla"] = module(ENDLESS, "Endless")
    real = {"data": [ENGINE], "env": {"ENGINE": f"$(rlocationpath {ENGINE})"}}
    for name, (edit, attributes, _) in FAULTS.items():
        files[f"{name}.sh"] = f"#!/bin/sh\n/bin/sed -u '{edit}' | \"$RUNFILES_DIR/$ENGINE\"\n"
        build += target("tla_check_test", name, engine_binary=f"{name}.sh", **cycle, **attributes, **real, **compiled)
    files["silent.sh"] = '#!/bin/sh\n"$RUNFILES_DIR/$ENGINE" | /bin/sed -u /^figures/d\n'
    build += target("tla_check_test", "silent", engine_binary="silent.sh", **cycle, **real, **compiled)
    files["broken.sh"] = "#!/bin/sh\necho no such luck\nexit 9\n"
    build += target("tla_check_test", "broken", engine_binary="broken.sh", **cycle, **compiled)
    return files | {"BUILD.bazel": build}


@pytest.fixture(scope="module")
def tested(module_workspace):
    use_tlc_under_test(module_workspace)
    module_workspace.write(others())
    for name, case in CASES.items():
        checks = (target("tla_check", it, module="M.tla", engine=it, **case.attributes) for it in ("tlc", "compiled"))
        module_workspace.write({f"{name}/M.tla": module(case.body), f"{name}/BUILD.bazel": LOADS + "".join(checks)})
    for seed in SEEDS:
        body, config = generated(seed)
        checks = (target("tla_check", it, module="M.tla", engine=it) for it in ("tlc", "compiled"))
        files = {"M.tla": module(body), "M.cfg": config, "BUILD.bazel": LOADS + "".join(checks)}
        module_workspace.write({f"seed{seed}/{name}": text for name, text in files.items()})
    return module_workspace.test("//...")


def engine_of(outcome):
    return outcome.result.get("engine", {}).get("name", "tlc")


def comparable(outcome):
    """All of a result that must not depend on the engine."""
    result = outcome.result
    kept = {name: result.get(name) for name in ("verdict", "summary", "bounds", "caveats", "properties", "violations")}
    if result["verdict"] == "passed":
        kept["metrics"] = result["metrics"] | {"fingerprint_collision_probability": None}
    kept["errors"] = [each for each in result["diagnostics"] if each["severity"] == "error"]
    trace = json.loads(outcome.outputs.get("counterexample.itf.json", "{}"))
    # Any fair cycle will do.
    return kept | {"states": "loop" in trace or trace.get("states"), "page": "trace.html" in outcome.outputs}


@pytest.mark.parametrize("name", CASES)
def test_both_engines_give_one_result(tested, name):
    case, ours, theirs = CASES[name], tested[f"//{name}:compiled"], tested[f"//{name}:tlc"]
    assert all([ours.runs, theirs.runs]), tested.output
    assert theirs.result["verdict"] == case.verdict, theirs.log
    assert comparable(ours) == comparable(theirs), ours.log
    assert engine_of(ours) == ("tlc" if case.declined else "compiled"), ours.log
    assert case.declined in ours.log


def test_generated_protocols_give_one_result(tested):
    pairs = [(tested[f"//seed{seed}:compiled"], tested[f"//seed{seed}:tlc"]) for seed in SEEDS]
    for ours, theirs in pairs:
        assert comparable(ours) == comparable(theirs), ours.log
    assert {"passed", "rejected"} <= {ours.result["verdict"] for ours, _ in pairs if engine_of(ours) == "compiled"}


def test_a_pass_states_its_audit_and_the_chance_of_a_collision(tested):
    outcome = tested["//messages:compiled"]
    result = outcome.result
    audit, states = result["engine"]["audit"], result["metrics"]["distinct_states"]
    assert result["engine"]["compiled_units"] > 0
    assert audit["initial_states"] == 1
    assert result["metrics"]["depth"] <= audit["states"] < audit["steps"]
    assert result["metrics"]["fingerprint_collision_probability"] == pytest.approx(states**2 / 2**65)
    assert f"TLC agrees on the initial states, and on a sample of {audit['states']} states" in outcome.log
    assert "formal-engine" in [tool["name"] for tool in result["tools"]]


@pytest.mark.parametrize("name", FAULTS)
def test_a_faulty_engine_gives_no_verdict(tested, name):
    outcome = tested[f"//:{name}"]
    assert (outcome.status, outcome.result["verdict"]) == ("FAILED", "incomplete"), outcome.log
    assert FAULTS[name][2] in outcome.log
    assert 'Set `engine = "tlc"`' in outcome.log


@pytest.mark.parametrize(
    ("name", "reason"), [("broken", "it broke off: no such luck it exited with 9"), ("silent", "it gave no figures")]
)
def test_tlc_searches_if_the_engine_does_not_finish(tested, name, reason):
    outcome = tested[f"//:{name}"]
    assert (outcome.result["verdict"], outcome.result["metrics"]["distinct_states"]) == ("passed", 4), outcome.log
    assert engine_of(outcome) == "tlc"
    assert reason in outcome.log


@pytest.mark.parametrize("kind", ["search", "drawn"])
def test_workers_change_nothing(tested, kind):
    one, three = tested[f"//:{kind}_1"], tested[f"//:{kind}_3"]
    assert (one.status, engine_of(one), engine_of(three)) == ("PASSED", "compiled", "compiled"), one.log
    assert (comparable(one), one.result["metrics"]) == (comparable(three), three.result["metrics"])


def test_limits_of_time_and_memory_say_how_far_it_got(tested):
    timed, full = tested["//:out_of_time"], tested["//:out_of_memory"]
    assert (timed.status, engine_of(timed)) == ("PASSED", "compiled"), timed.log
    assert raises(timed.result, "time_limit")
    assert timed.result["bounds"]["scope"] == "bounded_depth"
    assert full.result["verdict"] == "incomplete"
    assert re.search(r"ran out of memory\. Raise `heap`.* It had reached [\d,]+ distinct states", full.log), full.log


def test_simulations(tested):
    drawn, short, live = (tested[f"//:{name}"] for name in ("drawn", "drawn_short", "drawn_live"))
    assert (drawn.status, engine_of(drawn), drawn.result["bounds"]["traces"]) == ("PASSED", "compiled", 300), drawn.log
    assert (short.result["verdict"], engine_of(short)) == ("incomplete", "compiled")
    assert "none takes Win" in short.log
    assert (live.status, engine_of(live)) == ("PASSED", "tlc"), live.log
    assert "no liveness in a simulation" in live.log


def test_the_first_shard_draws_no_more_than_its_share_once_it_has_its_witnesses(tested):
    assert tested["//:swarm"].status == "PASSED"
    assert [run.result["metrics"]["traces"] for run in tested["//:swarm"].runs] == [100] * 3


def test_a_drawn_behaviour_can_be_drawn_again(module_workspace, tested):
    first = tested["//:drawn_3"]
    [argument] = re.findall(r"--test_arg=--behaviour=0:\d+c", first.log)
    again = module_workspace.test("//:drawn_3", argument)["//:drawn_3"]
    assert comparable(again)["states"] == comparable(first)["states"]


def test_mutants_fare_the_same(tested):
    ours, theirs = (tested[f"//:mutants_{engine}"] for engine in ("compiled", "tlc"))
    assert engine_of(ours) == "compiled", ours.log
    assert ours.result["mutants"] == theirs.result["mutants"]
    assert ours.result["metrics"]["caught"] > 0
    assert ours.result["metrics"]["survivors"] > 0


def test_generated_expressions_and_models_agree(tested):
    outcome = tested["//:fuzz"]
    assert outcome.status == "PASSED", outcome.log
    assert outcome.result["metrics"]["judgements"]["compiled"]["agreed"] > 1300
    assert outcome.result["metrics"]["machines"] > 50


def test_a_flag_sets_the_default(module_workspace, tested):
    assert (engine_of(tested["//:by_flag"]), engine_of(tested["//:once"])) == ("tlc", "compiled")
    flagged = module_workspace.test("//:by_flag", "//:insists", "--@rules_formal//rules:engine=compiled")
    assert [engine_of(flagged[label]) for label in ("//:by_flag", "//:insists")] == ["compiled", "tlc"]
    refused = module_workspace.bazel("build", "//:by_flag", "--@rules_formal//rules:engine=fast", check=False)
    assert "must be `tlc` or `compiled`" in refused.output


def test_a_check_on_tlc_depends_on_nothing_of_the_engine(module_workspace, tested):
    def engine_targets(label):
        targets = module_workspace.bazel("cquery", f"deps({label})").stdout
        return re.findall(r".*formal.engine(?!/java).*", targets)

    assert engine_targets("//:once")
    assert not engine_targets("//:by_flag")
