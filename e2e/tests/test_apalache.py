"""`apalache_check`, and Apalache's traces and explorer.

Tests with `recorded` in their names run everywhere, on e2e/apalache/recordings. The others need Apalache. To record
again, run the former with RULES_FORMAL_TEST_RECORD_APALACHE set to the path of a real jar.
"""

import json
import os
import subprocess
import zipfile
from dataclasses import replace

import pytest

import checkers
from apalache_cases import BROKEN_GROUP, COUNTER, LIVE, LOAD, PAIR, RECORDED, SPLIT
from harness import REPO
from remote_module import spawns_in
from replay_cases import JUGS, jug_steps, package, read_traces
from tla_cases import NO_NETWORK, module, target

RECORDINGS = REPO / "e2e/apalache/recordings"
RECORD_FROM = os.environ.get("RULES_FORMAL_TEST_RECORD_APALACHE")
live = checkers.needs("apalache")

TYPED_JUGS = JUGS.replace("a, b, moves", "(* @type: Int; *) a, (* @type: Int; *) b, (* @type: Int; *) moves", 1)
CHOSEN = COUNTER + "CONSTANT (* @type: Int; *) N"
GOAL = {"engine": "apalache", "cinit": "N \\in 2..9", "goals": ["x = N"]}


def write(workspace, name, case):
    files = case.package(name)
    workspace.write(files | {f"{name}/BUILD.bazel": LOAD + files[f"{name}/BUILD.bazel"]})


def played_back(name):
    recording = [f"-Drecord.from={RECORD_FROM}", f"-Drecord.to={RECORDINGS}"] if RECORD_FROM else []
    return {"jvm_flags": [f"-Drecording={name}.txt", *recording]}


@pytest.fixture(scope="module")
def player(module_workspace, tmp_path_factory):
    """Runs `bazel test` with a jar that only plays recordings back."""
    rule = 'load("@rules_formal//toolchains/shared:java.bzl", "apalache_launcher")\n'
    build = rule + target("apalache_launcher", "player", srcs=["Tool.java"])
    module_workspace.write(
        {"player/BUILD.bazel": build, "player/Tool.java": (RECORDINGS.parent / "Tool.java").read_text()}
    )
    module_workspace.append(".bazelrc", f"build {NO_NETWORK}")
    module_workspace.bazel("build", "//player")
    jar = tmp_path_factory.mktemp("player") / "apalache.jar"
    jar.write_bytes((module_workspace.root / "bazel-bin/player/player.jar").read_bytes())
    with zipfile.ZipFile(jar, "a") as archive:
        for recording in sorted(RECORDINGS.iterdir()):
            archive.writestr(zipfile.ZipInfo(recording.name), recording.read_bytes())
            if RECORD_FROM:
                recording.unlink()
    flags = [f"--sandbox_writable_path={RECORDINGS}", "--disk_cache="] if RECORD_FROM else []
    return lambda *targets: module_workspace.test(*flags, *targets, env={"RULES_FORMAL_APALACHE_JAR": str(jar)})


@pytest.fixture(scope="module")
def recorded(module_workspace, player):
    for name, case in RECORDED.items():
        write(module_workspace, name, replace(case, attributes={**case.attributes, **played_back(name)}))
    module_workspace.write(package("goal", CHOSEN, {"traces": GOAL | played_back("goal")}))
    tested = player("//goal:traces", *(f"//{name}:t" for name in RECORDED))
    tested.tests["traces"] = (module_workspace.root / "bazel-bin/goal/traces").resolve()
    return tested


@pytest.mark.parametrize("name", RECORDED)
def test_recorded_answers_give_the_verdict(recorded, name):
    RECORDED[name].verify(recorded, name)


def test_recorded_answers_give_a_result_and_a_counterexample(recorded):
    result = recorded["//inductive:t"].result
    assert (result["bounds"], result["metrics"]["queries"]) == ({"scope": "inductive"}, 3)
    assert [(tool["name"], len(tool.get("sha256", ""))) for tool in result["tools"][:2]] == [
        ("apalache", 64),
        ("java", 0),
    ]
    itf = json.loads(recorded["//temporal:t"].outputs["counterexample.itf.json"])
    assert (itf["vars"], [state["x"]["#bigint"] for state in itf["states"]], itf["loop"]) == (["x"], list("0123"), 3)


def test_recorded_answers_give_traces_without_times(recorded):
    [path] = recorded.tests["traces"].iterdir()
    [trace] = read_traces(path.parent)
    assert [(step.call, step.state) for step in trace[1:]] == [("Add(n=1)", {"x": 1}), ("Add(n=1)", {"x": 2})]
    assert ("Created by" in path.read_text(), json.loads(path.read_text())["params"]) == (False, ["N"])


@pytest.mark.skipif(bool(RECORD_FROM), reason="it would record one case several times")
def test_an_annotation_is_an_edit_for_recorded_apalache_alone_and_prose_for_neither(module_workspace, player):
    common = {"module": "M.tla", "deps": [":lib"], "size": "small"}
    build = target("tla_library", "lib", srcs=["M.tla"]) + target("tla_check", "tlc", max_depth=1, **common)
    common |= {"mode": "typecheck", "expect": "type_error", **played_back("mistyped")}
    loads = LOAD + 'load("@rules_formal//rules:tla.bzl", "tla_check", "tla_library")\n'
    module_workspace.write({"edits/BUILD.bazel": loads + build + target("apalache_check", "apalache", **common)})

    def ran(comment):
        module_workspace.write({"edits/M.tla": module(COUNTER.replace("(* @type: Int; *)", comment))})
        tested = player("//edits:all")
        assert tested.exit_code == 0
        return tested["//edits:apalache"].ran, tested["//edits:tlc"].ran

    ran("(* @type: Int; one *)")
    assert ran("(* @type: Int; two *)") == (False, False)
    assert ran("(* @type: Str; two *)") == (True, False)


def with_recordings(case):
    return replace(case, attributes={**case.attributes, **played_back("piece-%")})


def test_recorded_pieces_give_the_verdict(module_workspace, player):
    for name, case in (SPLIT | {"broken_group": BROKEN_GROUP}).items():
        write(module_workspace, name, with_recordings(case))
    tested = player("//broken_group:t", *(f"//{name}:t" for name in SPLIT), "--jobs=1" if RECORD_FROM else "--jobs=2")
    for name, case in SPLIT.items():
        case.verify(tested, name)
    assert tested["//lemmas:t"].result["metrics"]["pieces"] == 4
    assert sorted(run.result["verdict"] for run in tested["//broken_group:t"].runs) == ["passed", "rejected"]


def test_an_edit_to_a_lemma_repeats_the_recorded_pieces_that_rely_on_it(module_workspace, player, tmp_path):
    def repeated(body):
        write(module_workspace, "edited", with_recordings(replace(SPLIT["lemmas"], body=body)))
        tested = player("//edited:t", f"--execution_log_json_file={tmp_path}/log", "--disk_cache=")
        assert tested.exit_code == 0, tested.output
        searches = [spawn for spawn in spawns_in(tmp_path / "log") if spawn.mnemonic == "FormalSearch"]
        return sorted({path.split(".pieces/")[1].partition(".")[0] for spawn in searches for path in spawn.outputs})

    assert repeated(PAIR) == ["Above", "Behind", "Even", "inductive_invariant"]
    assert repeated(PAIR.replace("x >= 0", "\n  x > -1")) == ["Above", "Behind"]


def test_a_lemma_cannot_rely_on_what_nothing_shows(module_workspace, player):
    write(
        module_workspace,
        "unshown",
        replace(BROKEN_GROUP, attributes={**BROKEN_GROUP.attributes, "lemmas": {"Behind": ["Above"]}}),
    )
    assert "Behind relies on Above, which is no lemma" in player("//unshown:t").output


def test_without_a_jar_the_error_names_the_fix(module_workspace):
    write(module_workspace, "absent", RECORDED["mistyped"])
    done = module_workspace.bazel("build", "//absent:t", env={"RULES_FORMAL_APALACHE_JAR": "none"}, check=False)
    assert (done.exit_code, "Set RULES_FORMAL_APALACHE_JAR" in done.output) == (1, True)


TRACES = {
    "goals": {"goals": ["Four", "a = 3"], "length": 6},
    "several": {"invariant": "a /= 2 /\\ b /= 3", "count": 3, "length": 3},
    "walks": {"count": 4, "length": 5, "seed": 1},
    "walks_again": {"count": 4, "length": 5, "seed": 1},
    "other_walks": {"count": 4, "length": 5, "seed": 2},
}


@pytest.fixture(scope="module")
def checked(module_workspace):
    module_workspace.append(".bazelrc", f"build {NO_NETWORK}")
    for name, case in LIVE.items():
        write(module_workspace, name, case)
    traces = {name: {"engine": "apalache", **attributes} for name, attributes in TRACES.items()}
    module_workspace.write(package("jugs", TYPED_JUGS, traces))
    return module_workspace.test(
        "--test_timeout=600", "//jugs:all", "@rules_formal//:mirror", *(f"//{name}:t" for name in LIVE)
    )


@live
@pytest.mark.parametrize("name", LIVE)
def test_verdict(checked, name):
    LIVE[name].verify(checked, name)


@live
def test_traces_are_true_named_distinct_and_repeatable(checked, module_workspace):
    built = module_workspace.root / "bazel-bin/jugs"
    traces = {name: read_traces(built / name) for name in TRACES}
    for trace in (trace for each in traces.values() for trace in each):
        states = [(step.state["a"], step.state["b"], step.state["moves"]) for step in trace]
        assert all(jug_steps(states[index])[step.call] == states[index + 1] for index, step in enumerate(trace[1:]))
    assert [len(trace) - 1 for trace in traces["goals"]] == [6, 1]
    assert len({str(trace) for trace in traces["several"]}) == 3
    files = {name: [path.read_bytes() for path in sorted((built / name).iterdir())] for name in TRACES}
    assert files["walks"] == files["walks_again"]
    assert traces["walks"] != traces["other_walks"]


def converse(workspace, *messages):
    program = workspace.root / "bazel-bin/external/rules_formal+/mirror"
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    done = subprocess.run([program], input=lines, env={}, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def reports(*values):
    return [{"proto_step": "report_state", "state": {"x": value}} for value in values]


SPEC = {"spec": {"sources": [module(COUNTER + "Small == x >= 0 /\\ x < 2")]}}


@live
def test_the_mirror_generates_and_validates_with_apalache(checked, module_workspace):
    config = {"specPath": "", "invariant": "x_is_chosen", "constInit": "Choice"}
    spec = {"sources": [module(CHOSEN + "\nChoice == N \\in 1..5\nx_is_chosen == x /= N")]}
    register = {"proto_step": "register", "apalacheConfig": config, "traceConfig": {}, "spec": spec}
    replies, said = converse(module_workspace, register, *reports(0, 1))
    assert "using the Apalache" in said
    assert (replies[3]["action"], replies[-1]["proto_step"], len(replies)) == ("Add", "all_steps_done", 6)
    validate = {"proto_step": "register_validate", "apalacheConfig": {"specPath": "", "invariant": "Small"}, **SPEC}
    results = [converse(module_workspace, validate | {"bound": bound})[0][0]["result"] for bound in (1, 2)]
    assert results == ["valid", {"invalid": "The invariant Small is violated.\n1. x = 0\n2. x = 1\n3. x = 2"}]


@live
def test_the_mirror_explores_up_to_a_violation(checked, module_workspace):
    register = {"proto_step": "register_explore", "invariants": ["Small"], "exports": [], **SPEC}
    replies, _ = converse(module_workspace, register, *reports(0, 1, 2))
    assert replies[3] == {"proto_step": "next_step", "action": "explore", "parameters": {"x": {"#bigint": "1"}}}
    assert [reply["proto_step"] for reply in replies[5:]] == ["next_step", "step_ok", "step_mismatch"]


@live
def test_the_mirror_follows_a_session(checked, module_workspace):
    exchange = [
        ("assume_transition", {"transitionId": 0}, {"status": "ENABLED"}),
        ("next_step", {}, {"stepNo": 1}),
        ("assume_transition", {"transitionId": 9}, {"proto_step": "protocol_error"}),
        ("assume_state", {"state": {"x": 5}}, {"status": "DISABLED"}),
        ("assume_state", {"state": {"x": 0}}, {"status": "ENABLED"}),
        ("query_state", {}, {"state": {"x": {"#bigint": "0"}}}),
        ("check_invariant", {"invariantId": 1}, {"status": "SATISFIED"}),
        ("rollback", {"snapshotId": 0}, {"snapshotId": 0}),
        ("done", {}, {"proto_step": "explore_session_done"}),
    ]
    register = {"proto_step": "register_explore_session", "invariants": ["Small"], "exports": [], **SPEC}
    commands = [{"proto_step": f"explore_{name}", **fields} for name, fields, _ in exchange]
    (ready, *replies), _ = converse(module_workspace, register, *commands)
    assert ready == {"proto_step": "explorer_ready", "initTransitions": 1, "nextTransitions": 1, "stateInvariants": 2}
    assert [reply | wanted for reply, (_, _, wanted) in zip(replies, exchange, strict=True)] == replies
