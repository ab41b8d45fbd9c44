"""`formal links` and `formal symbols`, on labels and on plain files."""

import json
import os
import shlex
import subprocess

import pytest

from binding_cases import link, model
from harness import REPO, raises

CODE = """struct Pool { free: u8 }
impl Pool {
    fn take(&self, n: u8) {
        let mut state = self.state.lock();
        if n > 0 {
            state.free -= cost(n) + tax(n);
        }
    }
    fn refill(&self) { let guard = self.state.lock(); drop(guard); self.take(0); }
}
fn cost(n: u8) -> u8 {
    n
}
fn tax(n: u8) -> u8 { n }
"""
STEP = {
    "bind": [{"id": "pool::take", "source": {"symbol": "Pool::take", "tokens": "state.free -= cost(n) + tax(n);"}}],
    "capture": [
        {
            "binding": "pool::take",
            "point": "commit",
            "classification": "transition",
            "actor": "n",
            "operation": "1",
            "observe": ["pool::free"],
        }
    ],
}
STATE = {
    "bind": [{"id": "pool::free", "source": {"symbol": "Pool::free"}}],
    "capture": [{"binding": "pool::free", "guard": "self.state"}],
}
MODEL = model(f"(* @link {json.dumps(STATE)} *)", f"(* @link {json.dumps(STEP, indent=1)} *)")
BUILD = """load("@rules_formal//rules:defs.bzl", "source_set", "tla_binding")
source_set(name = "code", srcs = ["pool.rs"])
tla_binding(name = "links", module = "Pool.tla", sources = [":code"], hidden_actions = {"Refill": "A timer."})
source_set(name = "csharp", srcs = ["Pool.cs"])
"""
CSHARP = """partial class Pool { int free; int a; int b;
  void Take(int n) {
    lock (this) { if (n < 0) throw new System.Exception(); else free -= System.Math.Abs(n); }
  } }
partial class Pool { void Take() => Take(free); }
"""


@pytest.fixture(scope="module")
def program(module_workspace):
    script = module_workspace.root.parent / "formal"
    module_workspace.bazel("run", f"--script_path={script}", "@rules_formal//:formal")
    return script


@pytest.fixture
def formal(module_workspace, program):
    """Runs a command line on fresh files, checks its exit code, and returns what it printed."""
    module_workspace.write({"BUILD.bazel": BUILD, "Pool.tla": MODEL, "pool.rs": CODE, "Pool.cs": CSHARP})

    def run(line, code=0):
        env = os.environ | {"FORMAL_BAZEL": str(REPO / "bazelw")}
        done = subprocess.run(
            [program, *shlex.split(line)], cwd=module_workspace.root, env=env, capture_output=True, text=True
        )
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout) if "--format json" in line else done.stdout + done.stderr

    return run


def test_list_and_check(formal, module_workspace):
    rows = [line.split()[1:5] for line in formal("links list :links").splitlines()]
    assert ["action", "Take", "pool::take", "Pool::take"] in rows
    assert ["action", "Refill", "(hidden)"] in rows
    assert formal("links check Pool.tla pool.rs --format json")["unbound_actions"] == ["Refill"]
    assert "pool::gone is required" in formal("links check Pool.tla pool.rs --required pool::gone", 1)
    assert "has no `_test`" in formal("links check //:links_test", 2)


def test_plain_files_say_that_their_translation_was_trusted(formal, module_workspace):
    assert not raises(formal("links check Pool.tla pool.rs --format json"), "translation_trusted")
    algorithm = "(* --algorithm A begin L: skip; end algorithm; *)\n\\* BEGIN TRANSLATION\n\\* END TRANSLATION\n"
    module_workspace.write({"Pool.tla": MODEL.replace("Init ==", algorithm + "Init ==")})
    assert raises(formal("links check Pool.tla pool.rs --format json"), "translation_trusted")


def test_inspect_shows_both_ends_with_locks_branches_and_callees(formal):
    shown = formal(
        "links inspect //:links --binding take --context 0 --callee-source --callee-limit 1 --callee-max-lines 2"
    )
    for part in [
        "| Take(n) == free >= n",
        ">    6 |             state.free -= cost(n) + tax(n);\n    under lock (by name) at line 4",
        "under branch at line 5: if n > 0",
        "observes pool::free: free is Pool::free, guarded by self.state",
        "   12 |     n\n       | ... 1 more",
        "Callee tax at pool.rs:14:1: budget-omitted",
    ]:
        assert part in shown, shown


def test_inspect_filters_and_pages(formal, module_workspace):
    def names(flags, code=0):
        return [each["name"] for each in formal(f"links inspect //:links --format json {flags}", code)["endpoints"]]

    assert names("--status unlinked --status declared-hidden --search FREE") == ["Init", "Refill"]
    assert names("--kind state --kind step --capture-point none --source-file pool.rs") == ["free"]
    assert names("--symbol take --syntax block") == []
    page = formal("links inspect //:links --format json --offset 1 --limit 1 --group-by member --section source")
    assert (page["total"], page["next_offset"], page["members"][0]["links"]) == (3, 2, ["pool::take"])
    assert "model" not in page["endpoints"][0]
    assert len(page["members"][0]["source"]["lines"]) == 6
    assert "Did you mean Take?" in formal("links inspect //:links --endpoint Tale", 2)
    module_workspace.write({"pool.rs": CODE.replace("-=", "+=")})
    assert "has no statement" in formal("links inspect //:links --kind state --format markdown", 1)


def test_fix_repairs_a_rename_and_touches_only_the_selectors(formal, module_workspace):
    original = "\ufeff" + MODEL.replace("\n", "\r\n")
    module_workspace.write({"Pool.tla": original, "pool.rs": CODE.replace("take", "grab").replace("free", "left")})
    assert '+    "symbol": "Pool::grab",' in formal("links fix //:links", 1)
    assert module_workspace.read("Pool.tla") == original
    formal("links fix //:links --write")
    assert module_workspace.read("Pool.tla") == original.replace("Pool::take", "Pool::grab").replace(
        "Pool::free", "Pool::left"
    ).replace("state.free", "state.left")
    formal("links check //:links")


def test_fix_never_chooses_but_its_commands_work(formal, module_workspace):
    twins = CODE.replace("take(&", "one(&") + "fn two() { state.free -= cost(n) + tax(n); }"
    module_workspace.write({"pool.rs": twins})
    shown = formal("links fix //:links --write", 1)
    assert module_workspace.read("Pool.tla") == MODEL
    commands = [line.split(" -- ", 1)[1] for line in shown.splitlines() if " -- links set" in line]
    assert len(commands) == 2, shown
    formal(commands[0])
    assert module_workspace.read("Pool.tla") == MODEL.replace("Pool::take", "Pool::one")


def test_set_and_remove_undo_each_other(formal, module_workspace):
    add = "links set Pool.tla pool.rs --binding pool::init --endpoint Init --symbol refill --reason 'a (* b'"
    assert "Nothing was written" in formal(f"{add} --tokens 'gone();'", 1)
    assert "`alias::name`" in formal(add.replace("pool::init", "init"), 2)
    assert module_workspace.read("Pool.tla") == MODEL
    formal(f"{add} --tokens 'self.take(0);'")
    (added,) = formal("links inspect //:links --endpoint Init --format json")["endpoints"][0]["links"]
    assert (added["reason"], added["code"]["kind"], added["context"]) == ("a (* b", "step", [])
    formal("links remove //:links --binding pool::init")
    assert module_workspace.read("Pool.tla") == MODEL


def test_symbols_without_types(formal):
    def sites(line):
        return [
            (each["location"]["line"], each["usage"], each["by_name"])
            for each in formal(f"symbols {line} --format json")["sites"]
        ]

    assert '{"symbol":"Pool::take"}' in formal("symbols find pool.rs --name 'take(u8)'")
    assert "Did you mean take?" in formal("symbols show :code --id Pool::tale", 1)
    assert '"tokens":"state.free -= cost(n) + tax(n);"' in formal("symbols resolve :links --line 6")
    assert sites("references :code --id Pool::free") == [(6, "write", True)]
    assert sites("callers :code --id take") == [(9, "call", False)]
    assert [each["name"] for each in formal("symbols callees :code --id take --format json")["sites"]] == [
        "lock",
        "cost",
        "tax",
    ]


def test_symbols_say_what_did_not_parse(formal, module_workspace):
    module_workspace.write(
        {"pool.cc": "void take() {}\nvoid wait() { take(); sleep(2 SECONDS); }\nint spare A(b) C;\n"}
    )
    assert "This leaves out 2 unparsed parts" in formal("symbols callers pool.cc --id take")
    found = formal("symbols find pool.cc --name take --format json")
    assert [each["location"]["line"] for each in found["symbols"] + found["unparsed"]] == [1, 2, 3]
    assert "`spare` may be declared in code that did not parse" in formal("symbols show pool.cc --id spare", 1)
    assert "pool.cc:2 has code that did not parse" in formal("symbols resolve pool.cc --line 2", 1)


def test_symbols_in_csharp(formal, module_workspace):
    assert len(formal("symbols show :csharp --id T:Pool --format json")["symbols"]) == 2
    assert "M:Pool.Take(System.Int32)" in formal("symbols describe :csharp --id Take", 1)
    assert "ambiguous" in formal("symbols resolve :csharp --line 1", 1)
    assert "F:Pool.a" in formal("symbols resolve :csharp --line 1 --column 36")
    assert "Pool.cs:3:" in formal("symbols callers :csharp --id 'M:System.Math.Abs(System.Int32)'")
    described = formal("symbols describe :csharp --id 'Pool.Take(int)' --format json")
    assert [each["role"] for each in described["regions"]] == ["lock", "throw"]
    assert [(each["usage"], each["targets"]) for each in described["sites"]] == [("write", ["F:Pool.free"])]
    step = link("p::t", symbol="M:Pool.Take(System.Int32)", syntax="ExpressionStatement")
    module_workspace.write({"Pool.tla": model(step=step)})
    (shown,) = formal("links inspect Pool.tla Pool.cs --format json")["endpoints"][0]["links"]
    assert [each["text"] for each in shown["context"]] == [
        "lock (this)",
        "if (n < 0) throw new System.Exception();",
        "else",
    ]
