"""`source_set` and `tla_binding`, with real SANY and Roslyn. Most cases are packages of one `bazel test`."""

import json

import pytest

from binding_cases import POOLS, link, model
from harness import REPO, raises

LOAD = """
load("@rules_formal//rules:defs.bzl", "pluscal_library", "source_premise_check")
load("@rules_formal//rules:defs.bzl", "source_set", "tla_binding", "tla_check")
"""
RUST, CSHARP = POOLS["rust"], POOLS["csharp"]
TAKE = link("pool::take", **RUST.step)


def build_file(file="pool.rs", binding="", sources="", module="Pool.tla"):
    return (
        f'{LOAD}source_set(name = "code", srcs = ["{file}"], {sources})\n'
        f'tla_binding(name = "links", module = "{module}", sources = [":code"], {binding})\n'
    )


def rust(text, binding="", module="Pool.tla", more=""):
    return {"BUILD.bazel": build_file(binding=binding, module=module) + more, "pool.rs": RUST.code, "Pool.tla": text}


def csharp(code, text, sources="", binding=""):
    return {"BUILD.bazel": build_file("Pool.cs", binding, sources), "Pool.cs": code, "Pool.tla": text}


def guarded(binding):
    """A binding with a doubt, and a check that rests on it."""
    premise = {"id": "locked", "kind": "guarded-field", "binding": "pool::free", "guard": "this"}
    check = f'source_premise_check(name = "premises", binding = ":links", premises = [{premise}])\n'
    java = POOLS["java"]
    return {
        "BUILD.bazel": build_file(java.file, binding) + check,
        java.file: java.code.replace("void Take", "synchronized void Take"),
        "Pool.tla": java.model().replace("\n\nNext", '\n\\* As in @link {"bind":[]}\nNext'),
    }


UNTRANSLATED = "(* --algorithm A begin L: skip; end algorithm; *)\n"
ALGORITHM = f"""---- MODULE Pool ----
EXTENDS Naturals
(* --algorithm Pool
variables free = 2;
process Worker \\in 1..2 begin
  {TAKE} \\* Other: a comment
  Take: free := free - 1;
  Rest: skip;
end process; end algorithm; *)
TRANSLATION
{link("pool::free", symbol=RUST.field)}
Free == free
====
"""
OLD_TRANSLATION = "\\* BEGIN TRANSLATION\nVARIABLES free, pc\nTake(self) == free' = 0 /\\ pc' = pc\n\\* END TRANSLATION"
TRANSLATED = 'pluscal_library(name = "model", srcs = ["Pool.tla"])\n'

CHOICES = """Crash(n) == free' = n
Guarded == free > 0 /\\ Crash(1)
Idle == UNCHANGED free
Quiet == free' = 1
Step == LET Either(n) == IF n = 1 THEN Take(n) ELSE Crash(n) IN
    \\E n \\in 1..2 : Either(n) \\/ Guarded \\/ Idle \\/ Quiet
    \\/ CASE free = 1 -> Refill [] OTHER -> free' = 7"""

CSHARP_WRITES = (REPO / "e2e/bindings/Writes.cs").read_text()
WRITTEN = ["F:Acme.Pool`1.free", "F:Acme.Hall.free", "F:Acme.Stalls.free", "F:Acme.Counter.free"]
WRITTEN += ["F:Acme.Door.free", "P:Acme.Automatic.Free", "P:Acme.Backed.Free"]

CSHARP_IDS = """namespace Acme; class Box<T> : System.IDisposable { class Slot {} public int Size => 1; int a, b;
  public event System.Action? Drained; public int this[int i] => i; Box(ref int n) {} static Box() {}
  void Map<U>(T t, U[] u, int? n, (int, string?) p) {} void System.IDisposable.Dispose() {}
  public static implicit operator int(Box<T> b) => 1; public static Box<T> operator +(Box<T> x, int y) => x; }
partial class Split {} partial class Split {}
"""
IDS = [
    "T:Acme.Box`1.Slot",
    "P:Acme.Box`1.Size",
    "P:Acme.Box`1.Item(System.Int32)",
    "E:Acme.Box`1.Drained",
    "M:Acme.Box`1.#ctor(System.Int32@)",
    "M:Acme.Box`1.#cctor",
    "M:Acme.Box`1.Map``1(`0,``0[],System.Nullable{System.Int32},System.ValueTuple{System.Int32,System.String})",
    "M:Acme.Box`1.System#IDisposable#Dispose",
    "M:Acme.Box`1.op_Implicit(Acme.Box{`0})~System.Int32",
    "M:Acme.Box`1.op_Addition(Acme.Box{`0},System.Int32)",
]

MARKED = """class Pool { readonly object gate = new();
  /* @link {"bind":[{"id":"pool::free"}],"capture":[{"binding":"pool::free","guard":"gate","type":"int"}]} */
  private int free;
  void Take(int n) { lock (gate) { // @link {"bind":[{"id":"pool::take"}]}
    free -= n; }
    /* @link {"exclude":[{"id":"log","from":["pool"],"reason":"Logging."}]} */ Log();
    RulesFormal.Recorder.Complete(); TlaLink.Runtime.TraceRuntime.Complete("path"); }
  void Log() { System.Console.WriteLine(free); } }
"""
BY_ID = model('(* @link {"bind":[{"id":"pool::free"}]} *)', '\\* @link {"bind":[{"id":"pool::take"}]}')
INSTANCE = '(* @link {"instance":[{"id":"pool::gate","field":"F:Pool.other","kind_instance":"Gate","model":"1"}]} *)'

# Each package's files, its verdict, and what its log must say.
CASES = {
    "tabs": (
        rust(model(step=f"(* é😀 *)\t{TAKE}\t(* a (* nested *) one *) LOCAL").replace("LOCAL\n", "LOCAL ")),
        "passed",
        "",
    ),
    "windows": (rust("\ufeff" + RUST.model().replace("\n", "\r\n").rstrip()), "passed", "2 links"),
    "choices": (
        rust(model(step=TAKE, rest=CHOICES), 'next = "Step", hidden_actions = ["Quiet"]'),
        "passed",
        "of Step are neither bound nor hidden: Step, Crash, Guarded, Refill.",
    ),
    "pluscal": (
        rust(ALGORITHM.replace("TRANSLATION", OLD_TRANSLATION), 'deps = [":model"]', more=TRANSLATED),
        "passed",
        "nor hidden: Rest.",
    ),
    "pluscal_copy": (rust(ALGORITHM.replace("TRANSLATION", ""), module=":model", more=TRANSLATED), "passed", "2 links"),
    "stale": (rust(ALGORITHM.replace("TRANSLATION", OLD_TRANSLATION)), "incomplete", "bazel run //stale:links.update"),
    "deleted": (rust(model(step=TAKE), 'required = ["pool::free"]'), "rejected", "pool::free is required"),
    "control": (
        rust(model(step=TAKE), 'required = ["pool::free"], expect = "required:pool::free"'),
        "rejected",
        "succeeds",
    ),
    "untranslated": (
        rust(RUST.model().replace("Init ==", UNTRANSLATED + "Init ==")),
        "incomplete",
        "has no translation",
    ),
    "doubted": (guarded(""), "incomplete", "doubted/Pool.tla:10:10: An `@link` is no link"),
    "accepted": (guarded('accept = {"stray_link": "It is an example."}'), "passed", "Accepted doubt `stray_link`"),
    "no_links": (rust(model(), 'expect = "rejected"'), "incomplete", "has no link"),
    "malformed": (rust(model(step=TAKE.replace("}]", "]"))), "incomplete", "malformed/Pool.tla:7:112: in this @link"),
    "unknown_key": (rust(model(step=TAKE.replace("tokens", "token"))), "incomplete", "unknown key `token`"),
    "misplaced": (
        rust(model().replace("VARIABLES", f"{TAKE} VARIABLES")),
        "incomplete",
        "3:1: put this @link comment after",
    ),
    "unparsed": (
        rust(RUST.model()) | {"pool.rs": "fn f() {\n  (1;\n}"},
        "incomplete",
        "unparsed/pool.rs:2:5: syntax error",
    ),
    "uncompiled": (csharp("class Pool {\n  Gone g; }", CSHARP.model()), "incomplete", "uncompiled/Pool.cs:2:3: CS0246"),
    "uncompiled_body": (
        csharp("class Pool {\n  void Take() { gone--; } }", CSHARP.model()),
        "incomplete",
        "uncompiled_body/Pool.cs:2:17: CS0103",
    ),
    "uncompiled_initializer": (
        csharp("class Pool {\n  int free = gone; }", CSHARP.model()),
        "incomplete",
        "uncompiled_initializer/Pool.cs:2:14: CS0103",
    ),
    "writes": (
        csharp(
            CSHARP_WRITES,
            model("\n".join(link(f"p::n{n}", symbol=it) for n, it in enumerate(WRITTEN))),
            'defines = ["EXTRA"]',
        ),
        "rejected",
        "",
    ),
    "ids": (
        csharp(CSHARP_IDS, model(step="\n".join(link(f"p::n{n}", symbol=it) for n, it in enumerate(IDS)))),
        "passed",
        "10 links",
    ),
    "parts": (
        csharp(CSHARP_IDS, model(link("p::a", symbol="F:Acme.Box`1.a"), link("p::b", symbol="T:Acme.Split"))),
        "rejected",
        "2 broken links",
    ),
    "marked": (
        csharp(MARKED, BY_ID, binding='omissions = ["M:System.Console.WriteLine(System.Int32)"]'),
        "passed",
        "2 links",
    ),
    "mistyped": (
        csharp(MARKED.replace("private int", "ulong").replace("-= n", "--"), BY_ID),
        "rejected",
        "type is ulong",
    ),
    "logs_a_write": (csharp(MARKED.replace("(free)", "(free++)"), BY_ID), "rejected", "log is outside the model, but"),
    "referenced": (
        csharp(
            "class Pool : Base { int other; }",
            model(rest=f"{INSTANCE}\nGate == INSTANCE Sequences"),
            'references = [":base"]',
        ),
        "passed",
        "only its field is checked",
    ),
}
CASES["referenced"][0]["BUILD.bazel"] += 'source_set(name = "base", srcs = ["Base.cs"])\n'
CASES["referenced"][0]["Base.cs"] = "class Base {}"

CHOSEN = f"""{LOAD}load("@rules_formal//rules:defs.bzl", "mutated_sources")
genrule(name = "generated", srcs = ["Pool.txt"], outs = ["Pool.cs"], cmd = "cp $< $@", testonly = True)
source_set(name = "code", srcs = select({{"//conditions:default": [":generated"]}}), testonly = True)
mutated_sources(
    name = "copy",
    sources = select({{"//conditions:default": [":code"]}}),
    mutations = select({{"//conditions:default": [json.encode({{
        "source": {{"symbol": "M:Pool.Log"}}, "replacement": "void Log() {{}}", "reason": "Silent.",
    }})]}}),
    testonly = True,
)
tla_binding(
    name = "links",
    module = select({{"//conditions:default": "Pool.tla"}}),
    sources = [":copy"],
    hidden_actions = select({{"//conditions:default": ["Refill"]}}),
    omissions = select({{"//conditions:default": {{"M:Pool.Log": "Logging."}}}}),
    testonly = True,
)
source_premise_check(name = "premises", binding = ":links", premises = select({{"//conditions:default": [
    json.encode({{"id": "locked", "kind": "guarded-field", "binding": "pool::free", "guard": "gate"}}),
]}}))

constraint_setting(name = "place")
constraint_value(name = "nowhere", constraint_setting = ":place")
NOWHERE = [":nowhere"]
filegroup(name = "foreign", srcs = ["Pool.txt"], target_compatible_with = NOWHERE)
source_set(name = "skipped", srcs = ["Pool.txt"], target_compatible_with = NOWHERE)
source_set(name = "skipped_with_its_files", srcs = [":foreign"], language = "go")
"""
CASES["chosen"] = ({"BUILD.bazel": CHOSEN, "Pool.txt": MARKED, "Pool.tla": BY_ID}, "passed", "Refill")

# Each package's files, and why it does not build.
REFUSED = {
    "misspelt": (rust(RUST.model(), 'accept = {"stray": "Why."}'), "stray, which is no doubt"),
    "defines": (rust(RUST.model()) | {"BUILD.bazel": build_file(sources='defines = ["A"]')}, "is only for C#"),
    "dicts": (
        rust(RUST.model(), more='source_premise_check("p", ":links", select({"//conditions:default": [{"id": "a"}]}))'),
        "In `premises`, write each as `json.encode({...})`",
    ),
}


@pytest.fixture(scope="module")
def tested(module_workspace):
    module_workspace.write({f"{name}/{path}": text for name, case in CASES.items() for path, text in case[0].items()})
    return module_workspace.test(*[f"//{name}:all" for name in CASES])


def table(workspace, package):
    return json.loads(workspace.read(f"bazel-bin/{package}/links.links.json"))


@pytest.fixture(scope="module")
def edited(module_workspace):
    """For each variant of the code and each language: the test's outcome, and the binding's ID."""
    for language, pool in POOLS.items():
        module_workspace.write({f"{language}/BUILD.bazel": build_file(pool.file), f"{language}/Pool.tla": pool.model()})
    outcomes = {}
    for variant in RUST.variants():
        module_workspace.write({f"{name}/{pool.file}": pool.variants()[variant][0] for name, pool in POOLS.items()})
        tested = module_workspace.test(*[f"//{language}:all" for language in POOLS])
        for name in POOLS:
            outcomes[variant, name] = (tested[f"//{name}:links_test"], table(module_workspace, name)["binding_id"])
    return outcomes


@pytest.mark.parametrize("language", POOLS)
def test_changes_are_caught_and_a_reformat_passes(edited, language):
    for variant, (_, violations) in POOLS[language].variants().items():
        check, _ = edited[variant, language]
        assert [f"{each['kind']}:{each['name']}" for each in check.result["violations"]] == violations, check.log
        assert (check.status, check.result["verdict"]) == (
            ("FAILED", "rejected") if violations else ("PASSED", "passed")
        )
    assert f"links fix //{language}:links --write" in edited["renamed", language][0].log
    assert f"links set //{language}:links --binding pool::take" in edited["changed", language][0].log
    ids = [edited[variant, language][1] for variant in ("unchanged", "reformatted", "new_write")]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize("name", CASES)
def test_verdict(tested, name):
    _, verdict, message = CASES[name]
    check = tested[f"//{name}:links_test"]
    assert check.result["verdict"] == verdict, check.log
    assert message in check.log
    assert (check.status == "PASSED") == (verdict == "passed" or name == "control")


def test_what_a_select_or_a_rule_gives_is_read(tested):
    assert tested["//chosen:premises"].status == "PASSED"
    assert [line for line in tested.stderr.splitlines() if line.startswith("ERROR") and "//chosen:" in line] == []


@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_attribute_fails_the_build(module_workspace, name):
    files, message = REFUSED[name]
    module_workspace.write({f"{name}/{path}": text for path, text in files.items()})
    done = module_workspace.test(f"//{name}:links_test")
    assert done.exit_code != 0
    assert message in done.stderr


def test_only_a_module_that_can_be_rewritten_has_an_update_target(tested, module_workspace):
    listed = module_workspace.bazel("query", "//stale:all + //pluscal_copy:all").stdout.split()
    assert [f"//{name}:links.update" in listed for name in ("stale", "pluscal_copy")] == [True, False]


def test_roslyn_sees_each_kind_of_write(tested):
    result = tested["//writes:links_test"].result
    found = {"W": result["diagnostics"], "D": [each for each in result["caveats"] if each["class"] == "doubt"]}
    for mark, places in found.items():
        expected = [number for number, line in enumerate(CSHARP_WRITES.splitlines(), 1) if line.endswith(f"// {mark}")]
        assert sorted({each["location"]["line"] for each in places}) == expected


def test_a_binding_passes_on_what_it_leaves_open(tested):
    assert raises(tested["//referenced:links_test"].result, "instance_unchecked")
    assert raises(tested["//untranslated:links_test"].result, "untranslated_algorithm")
    assert raises(tested["//accepted:premises"].result, "binding_accepts_doubt")
    assert raises(tested["//accepted:premises"].result, "guard_covers_field_only")
    consumer = tested["//doubted:premises"]
    assert consumer.result["verdict"] == "incomplete"
    assert "because it does not start its comment" in consumer.log


@pytest.mark.parametrize(("package", "line"), [("pluscal", 15), ("pluscal_copy", 12)])
def test_positions_are_those_of_the_users_file(tested, module_workspace, package, line):
    ends = [each["endpoint"] for each in table(module_workspace, package)["links"]]
    found = [(end["kind"], end["arity"], end["location"]["path"], end["location"]["line"]) for end in ends]
    assert found == [("label", 1, f"{package}/Pool.tla", 7), ("operator", 0, f"{package}/Pool.tla", line)]


def test_updating_a_selector_reruns_the_binding_and_no_search(module_workspace):
    workspace = module_workspace
    search = 'tla_check(name = "search", module = "Pool.tla", init = "Init", next = "Next")\n'
    workspace.write({f"cache/{path}": text for path, text in rust(RUST.model(), more=search).items()})
    workspace.test("//cache:all", check=True)
    workspace.write({"cache/pool.rs": RUST.code.replace("Take", "TakeSome")})
    workspace.write({"cache/Pool.tla": RUST.model().replace("::Take", "::TakeSome")})
    after = workspace.test("//cache:all", check=True)
    assert after["//cache:links_test"].ran
    assert after["//cache:search"].cached


def test_only_csharp_needs_dotnet(edited, module_workspace):
    def needs_dotnet(label):
        return "dotnet" in module_workspace.bazel("cquery", f"deps({label})").stdout

    assert [needs_dotnet(f"//{language}:links_test") for language in ("rust", "csharp")] == [False, True]
