"""Trace checks of what programs record: compound values, named parameters, several bindings, and C++ by hand."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import instrumented_programs
from harness import REPO
from tla_cases import target

BY_HAND = {"cpp": REPO / "e2e/instrumentation/by_hand.cc"}
LOADS = """
load("@rules_formal//rules:defs.bzl", "instrumented_sources", "mutated_sources", "source_set")
load("@rules_formal//rules:defs.bzl", "tla_binding", "tla_trace_check")
"""
PYTHON = """import dataclasses, threading

@dataclasses.dataclass
class Job:
    owner: object
    size: int
    started: float = 0.5

class Queue:
    def __init__(self):
        self.lock, self.jobs, self.last, self.served = threading.Lock(), [], None, 0

    def put(self, owner, size):
        with self.lock:
            self.jobs.append(Job(owner, size))

    def get(self):
        with self.lock:
            self.last = self.jobs.pop(0).size
            self.served += 1
"""
PYTHON_HARNESS = """#!/usr/bin/env python3
import sys, threading
import formal_recorder
from python import queued

queue = queued.Queue()
threads = [threading.Thread(target=lambda size=size: queue.put(threading.current_thread(), size)) for size in (1, 2)]
for method in (threading.Thread.start, threading.Thread.join):
    list(map(method, threads))
if sys.argv[1:] != ["no_get"]:
    queue.get()
formal_recorder.complete()
"""
TYPESCRIPT = """export class Queue {
  jobs: { owner: object; size: number; started: number }[] = []
  last: number | undefined
  served: number = 0

  put(owner: object, size: number) {
    this.jobs.push({ owner, size, started: 0.5 })
  }

  async get() {
    await null
    this.last = this.jobs.shift()!.size
    this.served += 1
  }
}
"""
TYPESCRIPT_HARNESS = """
import { complete } from "./COPIES/formal_recorder.ts";
import { Queue } from "./COPIES/queued.ts";

const queue = new Queue();
for (const size of [1, 2]) queue.put(new (class {})(), size);
if (process.argv[2] !== "no_get") await queue.get();
complete();
"""
# The statements of Put, Get and Serve, and a Get that takes the newest job.
STATEMENTS = {
    "python": (
        "self.jobs.append(Job(owner, size))",
        "self.last = self.jobs.pop(0).size",
        "self.served += 1",
        "self.last = self.jobs.pop().size",
    ),
    "typescript": (
        "this.jobs.push({ owner, size, started: 0.5 })",
        "this.last = this.jobs.shift()!.size",
        "this.served += 1",
        "this.last = this.jobs.pop()!.size",
    ),
}
HAND_MODEL = r"""---- MODULE Queue ----
EXTENDS Naturals, Sequences
VARIABLE jobs
Init == jobs = <<>>
Put(w) == jobs' = Append(jobs, [worker |-> w, note |-> "a\"\\\n"])
Get == jobs # <<>> /\ jobs' = Tail(jobs)
Next == Get \/ \E w \in 1..3 : Put(w)
====
"""


def link(name, symbol, tokens=None, **capture):
    source = {"symbol": f"Queue.{symbol}"} | ({"tokens": tokens} if tokens else {})
    step = {"point": "commit", "classification": "transition"} if tokens else {}
    entries = {"bind": [{"id": name, "source": source}], "capture": [{"binding": name} | step | capture]}
    return f"(* @link {json.dumps(entries)} *)"


def models(language):
    put, get, serve, _ = STATEMENTS[language]
    guard = {"guard": "self.lock"} if language == "python" else {}
    observe = ["queue::jobs", "queue::last"]
    queue = rf"""---- MODULE Queue ----
EXTENDS Naturals, Sequences
CONSTANT Owners
VARIABLES {link("queue::jobs", "jobs", fields=["owner", "size"], **guard)} jobs,
    {link("queue::last", "last", **guard)} last
Init == jobs = <<>> /\ last = 0
{link("queue::put", "put", put, actor="owner", parameters={"who": "$actor", "n": "size"}, observe=observe)}
Put(n, who) == jobs' = Append(jobs, [owner |-> who, size |-> n]) /\ UNCHANGED last
{link("queue::get", "get", get, observe=observe)}
Get == jobs # <<>> /\ jobs' = Tail(jobs) /\ last' = Head(jobs).size
Next == Get \/ \E n \in 1..2, who \in Owners : Put(n, who)
====
"""
    meter = f"""---- MODULE Meter ----
EXTENDS Naturals
VARIABLE {link("meter::served", "served", **guard)} served
Init == served = 0
{link("meter::serve", "get", serve, observe=["meter::served"])}
Next == served' = served + 1
====
"""
    return {"Queue.tla": queue, "Meter.tla": meter}


def node():
    """The one beside tsc, which is new enough to run TypeScript."""
    beside = Path(shutil.which("tsc") or "").with_name("node")
    return beside if beside.exists() else shutil.which("node")


def instrumented(language):
    """A package with both models of one file, on its code and on a mutant."""
    _, get, _, newest = STATEMENTS[language]
    source = "queued.py" if language == "python" else "queued.ts"
    files = models(language) | {source: PYTHON if language == "python" else TYPESCRIPT}
    files["Mutant.tla"] = files["Queue.tla"].replace(get, newest).replace("MODULE Queue", "MODULE Mutant")
    mutation = {"source": {"symbol": "Queue.get", "tokens": get}, "replacement": newest, "reason": "A stack."}
    build = LOADS + target("source_set", "code", srcs=[source])
    build += target("mutated_sources", "mutant", sources=":code", mutations=[mutation])
    for variant, module in (("code", "Queue.tla"), ("mutant", "Mutant.tla")):
        copies, harness = f"{variant}_copies", f"{variant}_harness" + (".py" if language == "python" else ".mts")
        if language == "python":
            files[harness] = PYTHON_HARNESS
            env = {"PYTHONPATH": f"{language}/{copies}", "PYTHONSAFEPATH": "1"}
        else:
            files[harness] = f"#!{node()}" + TYPESCRIPT_HARNESS.replace("COPIES", copies)
            env = {"NODE_OPTIONS": "--preserve-symlinks --preserve-symlinks-main"}
        build += target("tla_binding", f"{variant}_queue", module=module, sources=[variant])
        build += target("tla_binding", f"{variant}_meter", module="Meter.tla", sources=[variant])
        build += target("instrumented_sources", copies, bindings=[f"{variant}_queue", f"{variant}_meter"])
        run = {"program": harness, "data": [copies], "env": env, "init": "Init", "next": "Next"}
        meanings = {
            "constants": {"Owners": "{a, b}"},
            "ids": {"parameters.who": "Owners", "queue::jobs.*.owner": "Owners"},
            "nulls": {"queue::last": 0},
        }
        build += target("tla_trace_check", f"{variant}_queue_check", binding=f"{variant}_queue", **run, **meanings)
        if variant == "code":
            build += target("tla_trace_check", "meter_check", binding="code_meter", **run)
            build += target("tla_trace_check", "idle_meter_check", binding="code_meter", program_args=["no_get"], **run)
    return files | {"BUILD.bazel": build}


@pytest.fixture(scope="module")
def by_hand(tmp_path_factory):
    return instrumented_programs.compile_cpp(BY_HAND["cpp"], tmp_path_factory.mktemp("cpp") / "program")


@pytest.fixture(scope="module")
def tested(module_workspace, by_hand, tmp_path_factory):
    for language in STATEMENTS:
        module_workspace.write({f"{language}/{name}": text for name, text in instrumented(language).items()})
    model = {"module": "Queue.tla", "init": "Init", "next": "Next", "select": {"model": "queue"}}
    build = LOADS + target("tla_trace_check", "passes", program="program", **model)
    build += target("tla_trace_check", "last_first", program="program", program_args=["last_first"], **model)
    build += target("tla_trace_check", "killed", traces=["killed.ndjson"], **model)
    trace = instrumented_programs.killed(by_hand, tmp_path_factory.mktemp("killed") / "traces")
    module_workspace.write({"cpp/BUILD.bazel": build, "cpp/Queue.tla": HAND_MODEL, "cpp/killed.ndjson": trace})
    shutil.copy(by_hand, module_workspace.root / "cpp/program")
    return module_workspace.test("//...")


@pytest.mark.parametrize(
    ("label", "verdict", "said"),
    [
        *(
            case
            for language in STATEMENTS
            for case in [
                (f"//{language}:code_queue_check", "passed", "3 events"),
                (f"//{language}:meter_check", "passed", "1 event"),
                (f"//{language}:mutant_queue_check", "rejected", "jobs[1].size"),
                (
                    f"//{language}:idle_meter_check",
                    "incomplete",
                    f"no event of //{language}:code_meter, but only of: queue",
                ),
            ]
        ),
        ("//cpp:passes", "passed", "4 events"),
        ("//cpp:last_first", "rejected", "jobs[1].worker"),
        ("//cpp:killed", "incomplete", "the trace is unfinished"),
    ],
)
def test_a_run_gets_its_verdict(tested, label, verdict, said):
    check = tested[label]
    assert check.runs, tested.output
    assert (check.result["verdict"], said in check.log) == (verdict, True), check.log


def run(program, mode, directory=""):
    env = os.environ | {"FORMAL_TRACE_DIR": str(directory)}
    return subprocess.run([program, mode], env=env, capture_output=True, text=True, timeout=60)


def test_cpp_writes_each_kind_of_value(by_hand):
    _, event, end = map(json.loads, run(by_hand, "values").stdout.splitlines())
    assert event == {
        "action": "Values",
        "args": [True, 3, "text", None, [1, 2], [1, 1]],
        "model": "other",
        "state": {"owners": {"#map": [["a", {"#set": [1, 2]}]]}, "count": -1},
    }
    assert end == {"end": {"events": 1}}


@pytest.mark.parametrize(
    ("mode", "directory", "cause"),
    [
        ("no_events", "", "no event was recorded"),
        ("dropped", "", "never emitted"),
        ("twins", "", "both recorded as 1"),
        ("", "absent", "cannot create"),
    ],
)
def test_a_faulty_cpp_recording_is_never_finished(by_hand, mode, directory, cause, tmp_path):
    done = run(by_hand, mode, directory and tmp_path / directory)
    assert (done.returncode, cause in done.stderr, '"end"' in done.stdout) == (1, True, False)
