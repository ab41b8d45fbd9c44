"""`dafny_binding` and `p_binding`, with the real parsers. Each language has one model, and the code varies."""

import json
import re

import pytest

import checkers
from formal_cli import Formal, states
from tla_cases import target

CODE = """struct Pool { free: u8 }
impl Pool {
    fn take(&mut self) { self.free -= 1; }
    fn is_empty(&self) -> bool { self.free == 0 }
}
"""


def link(identifier, **source):
    return f"@link {json.dumps({'bind': [{'id': identifier, 'source': source}]})}"


FREE = link("pool::free", symbol="Pool::free")
TAKE = link("pool::take", symbol="Pool::take", tokens="self.free -= 1;")
# The only link of its alias, and in a file of its own.
STRAY = link("stray::take", symbol="Pool::take")

# Every form of declaration, as people save files: with a byte-order mark, CRLF, tabs and text beyond ASCII.
MODELS = {
    "dafny": {
        "Base.dfy": """module Base {
  datatype Mood = Calm | Busy(depth: nat)
  newtype Byte = x: int | 0 <= x < 256 witness 7
  type Count = nat
  const Limit: nat := 2 + 1
  trait Sized { function Size(): nat }
  type Even = n: nat | n % 2 == 0
  function Pick(n: nat): seq<nat> requires n > 1 decreases n
  iterator Walk() yields (n: nat) { yield; }
}""",
        "Pool.dfy": f"""include "Base.dfy"
class Pool {{
\t/* 😀 /* é */ {'"'} */ /* {FREE} */ var free: nat
  ghost var a: int, b: int
  constructor() {{ free := 2; }}
  // {TAKE}
  @IsolateAssertions
  method Take() modifies this {{ var x' := '"'; if free > 0 {{ free := free - 1; }} }}
  ghost predicate IsEmpty() reads this {{ free == 0 }}
  static lemma {{:axiom}} Given(n: nat) ensures n >= 0
  function Twice(n: nat): nat {{ 2 * n }} by method {{ return n + n; }}
}}""",
    },
    "p": {
        "Base.p": """type tAsk = (who: machine, count: int);
enum tMood { CALM, BUSY }
event eTake: tAsk;
spec Never observes eTake { start state Watch { on eTake do {} } }""",
        "Pool.p": f"""machine Pool {{
\t/* 😀 /* é */ /* {FREE} */ var free: int;
  var a, b: int;
  start state Open {{ entry {{ free = 2; }} on eTake do Take; }}
  // {TAKE}
  fun Take(ask: tAsk) {{ print "/* \\" "; if (free > 0) {{ free = free - 1; }} }}
  fun IsEmpty(): bool {{ return free == 0; }}
}}
test tcPool [main = Pool]: {{ Pool }};""",
    },
}
ENDPOINTS = {
    "dafny": "module Base, type Base.Mood, type Base.Byte, type Base.Count, field Base.Limit, type Base.Sized, "
    "function Base.Sized.Size, type Base.Even, function Base.Pick, type Base.Walk, "
    "type Pool, field Pool.free, field Pool.a, field Pool.b, method Pool._ctor, "
    "method Pool.Take, predicate Pool.IsEmpty, lemma Pool.Given, function Pool.Twice",
    "p": "type tAsk, type tMood, event eTake, spec Never, state Never.Watch, machine Pool, field Pool.free, "
    "field Pool.a, field Pool.b, state Pool.Open, function Pool.Take, function Pool.IsEmpty, test tcPool",
}
MISPLACED = {"dafny": f"ghost /* {STRAY} */ const c := 1", "p": f"machine M {{ start /* {STRAY} */ state S {{}} }}"}

# Each binding's code, its verdict, and a phrase of its log.
CASES = {
    "links": (CODE, "passed", "Resolved 2 links in 1 file"),
    "renamed": (CODE.replace("fn take", "fn grab"), "rejected", "links fix //LANGUAGE:renamed --write"),
    "new_write": (CODE + "fn reset(pool: &mut Pool) { pool.free = 0; }", "rejected", "outside every bound step"),
    "unparsable": (CODE + "fn (", "incomplete", "could not be checked"),
}


def package(language):
    (base, _), (pool, _) = MODELS[language].items()
    rule, stray = f"{language}_binding", base.replace("Base", "Stray")
    build = f"""load("@rules_formal//rules:binding.bzl", "{rule}", "source_set")
load("@rules_formal//rules:{language}.bzl", "{language}_library")
load("@rules_formal//rules:evidence.bzl", "formal_review")
"""
    build += target(f"{language}_library", "model", srcs=[base, pool])
    for name in CASES:
        build += target("source_set", f"{name}_code", srcs=[f"{name}.rs"])
        reviews = [":judged"] if name == "links" else []
        build += target(
            rule, name, deps=[":model"], sources=[f":{name}_code"], required=["pool::take"], reviews=reviews
        )
    build += target(rule, "misplaced", srcs=[pool, stray], deps=[":model"], sources=[":links_code"], alias="stray")
    build += target("formal_review", "judged", claim="?", inputs=[":links#pool::take"], origin="agent", tags=["manual"])
    files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in MODELS[language].items()}
    files |= {f"{name}.rs": case[0] for name, case in CASES.items()}
    return files | {stray: MISPLACED[language], "BUILD.bazel": build}


@pytest.fixture(scope="module")
def formal(module_workspace):
    return Formal(module_workspace)


@pytest.fixture(scope="module", params=[pytest.param(it, marks=checkers.needs(it)) for it in MODELS])
def bound(request, formal):
    """The language, and the outcomes of its tests."""
    formal.workspace.write({f"{request.param}/{name}": text for name, text in package(request.param).items()})
    return request.param, formal.workspace.test(f"//{request.param}:all")


@pytest.mark.parametrize("name", CASES)
def test_verdict(bound, name):
    (language, tested), (_, verdict, phrase) = bound, CASES[name]
    check = tested[f"//{language}:{name}_test"]
    assert (check.result["verdict"], check.result["check"]) == (verdict, f"{language}_binding"), check.log
    assert (check.status == "PASSED") == (verdict == "passed")
    assert phrase.replace("LANGUAGE", language) in check.log


def test_a_misplaced_comment_is_incomplete_at_its_place(bound):
    language, tested = bound
    check = tested[f"//{language}:misplaced_test"]
    assert check.result["verdict"] == "incomplete"
    assert re.search(
        rf"{language}/Stray\.\w+:1:{MISPLACED[language].index('/*') + 1}: .*before any modifier", check.log
    )


def test_every_declaration_is_an_endpoint(bound, formal):
    language, _ = bound
    table = json.loads(formal.workspace.read(f"bazel-bin/{language}/links.links.json"))
    assert ", ".join(f"{each['kind']} {each['name']}" for each in table["endpoints"]) == ENDPOINTS[language]
    assert [each["endpoint"]["name"] for each in table["links"]] == ["Pool.free", "Pool.Take"]


def test_a_declaration_reaches_to_its_last_token(bound, formal):
    """Or else a review would outlive an edit of the rest. In these models, one ends with each line that has any."""
    language, _ = bound
    [outline] = json.loads(formal.workspace.read(f"bazel-bin/{language}/links.bind.json"))["bind"]["inputs"]["outlines"]
    for file in json.loads(formal.workspace.read(outline))["files"]:
        lines = MODELS[language][file["path"].removeprefix(f"{language}/")].splitlines()
        for line, column in dict(
            sorted((each["last_line"], each["last_column"]) for each in file["declarations"])
        ).items():
            rest = lines[line - 1].encode("utf-16-le")[2 * (column - 1) :].decode("utf-16-le")
            assert re.fullmatch(r"\w+|\W", rest), lines[line - 1]


def test_commands_edit_only_comments_and_an_edit_of_the_model_is_stale(bound, formal):
    language, _ = bound
    workspace, label = formal.workspace, f"//{language}:links"
    path = f"{language}/{list(MODELS[language])[1]}"
    before = workspace.read(path)
    assert "Pool::grab" in formal("links", "fix", f"//{language}:renamed", exits=1).stdout
    formal.accept(f"//{language}:judged")

    new = ["--binding=pool::empty", "--endpoint=IsEmpty", "--symbol=is_empty", "--reason=Not */ or /* here."]
    formal("links", "set", label, *new)
    assert "free == 0" in formal("links", "inspect", label, "--endpoint=IsEmpty", "--section=model").stdout
    formal("links", "remove", label, "--binding=pool::empty")
    assert workspace.read(path) == before
    assert states(formal.json("status", f"{label}_test")) == {"links_test": "passed", "judged": "accepted"}

    workspace.write({path: before.replace("free - 1", "free - 0")})
    status = formal.json("status", f"{label}_test", exits=None)
    assert states(status) == {"links_test": "stale", "judged": "stale"}
    assert "Pool.Take" in json.dumps(status)
    assert f"label of its {language}_binding" in formal("links", "check", path, exits=2).stderr
