"""Modules across packages, repositories and jars, and what SANY says of them."""

import hashlib
import io
import subprocess
import zipfile

import pytest

from direct import BuiltCheck
from harness import raises
from tla_cases import CYCLE, LOADS, Case, module, run_table, target, use_tlc_under_test

PUBLIC = ["//visibility:public"]


def jar(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def library(package, modules, **attributes):
    files = {f"{package}/{name}.tla": module(body, name) for name, body in modules.items()}
    srcs = [f"{name}.tla" for name in modules]
    build = LOADS + target("tla_library", "lib", srcs=srcs, visibility=PUBLIC, **attributes)
    return files | {f"{package}/BUILD.bazel": build}


@pytest.fixture(scope="module")
def shared(module_workspace):
    use_tlc_under_test(module_workspace)
    module_workspace.write(library("base", {"Base": "One == 1"}))
    module_workspace.write(library("middle", {"Middle": "EXTENDS Base"}, deps=["//base:lib"]))
    module_workspace.write(library("rival", {"Base": "One == 2"}))
    module_workspace.write(library("copy", {"Base": "One == 1 \\* The same code."}))
    module_workspace.write(library("packed", {}, jars=["modules.jar"]))
    packed = {"Base.tla": module("One == 3", "Base"), "Packed.tla": module("EXTENDS Base", "Packed")}
    module_workspace.write({"packed/modules.jar": jar(packed)})
    module_workspace.write(library("../other/far", {"Far": "Far == <<1>>[2]"}))
    module_workspace.write({"../other/MODULE.bazel": 'module(name = "other")\nbazel_dep(name = "rules_formal")\n'})
    module_workspace.append("MODULE.bazel", 'bazel_dep(name = "other")')
    module_workspace.append("MODULE.bazel", 'local_path_override(module_name = "other", path = "../other")')
    return module_workspace


PROOFS = """EXTENDS TLAPS, FiniteSetTheorems, NaturalsInduction, SequenceTheorems
THEOREM IsFiniteSet({})
<1>1. Cardinality({}) = 0 BY FS_EmptySet, Zenon, SMTT(30)
<1> QED BY <1>1, NatInduction, EmptySeq, PTL
ASSUME Cardinality({1}) = 1"""

CASES = {
    "across_packages": Case("EXTENDS Middle\nASSUME One = 1", "passed", {"deps": ["//middle:lib"]}),
    "across_repositories": Case(
        "EXTENDS Far\nVARIABLE x\nInit == x = 0\nNext == x' = Far",
        "incomplete",
        {"deps": ["@other//far:lib"]},
        ("/far/Far.tla:2:8",),
    ),
    "equal_copies": Case("EXTENDS Base\nASSUME One = 1", "passed", {"deps": ["//base:lib", "//copy:lib"]}),
    "from_jar": Case("EXTENDS Packed\nASSUME One = 3", "passed", {"deps": ["//packed:lib"]}),
    "source_shadows_jar": Case("EXTENDS Packed\nASSUME One = 1", "passed", {"deps": ["//packed:lib", "//base:lib"]}),
    "in_directory": Case(
        "",
        "passed",
        {"module": "deep/er/D.tla", "deps": ["//base:lib"]},
        files={"deep/er/D.tla": module("EXTENDS Base\nASSUME One = 1", "D")},
    ),
    # TLC would load these, were they beside the module that it reads.
    "undeclared_neighbours": Case(
        "EXTENDS Naturals\nASSUME 1 + 1 = 2",
        "passed",
        {"tags": ["no-sandbox"]},
        files={"Naturals.tla": "junk", "M.class": b"junk"},
    ),
    "proofs": Case(PROOFS, "passed", {}, ("Proofs were not checked",)),
}


@pytest.fixture(scope="module")
def tested(shared):
    return run_table(shared, CASES)


@pytest.mark.parametrize("name", CASES)
def test_imports(tested, name):
    CASES[name].verify(tested, name)


def test_only_a_result_with_proofs_mentions_them(tested):
    assert raises(tested["//proofs:t"].result, "proofs_not_checked")
    assert not raises(tested["//across_packages:t"].result, "proofs_not_checked")


BROKEN = {
    # SANY exits with 0 on this one.
    "undefined": ({"M": "\nA == Missing"}, [], "undefined/M.tla:3:6: Unknown operator: `Missing'"),
    "syntax": ({"M": "A == (1,\nB == 2"}, [], "syntax/M.tla:2:8: syntax error"),
    "lexical": ({"M": "A == 1 ` 2"}, [], "lexical/M.tla:2:8: Lexical error"),
    "level": ({"M": "VARIABLE x\nA == x''"}, [], "level/M.tla:3:6: Level error"),
    "in_import": ({"M": "EXTENDS N", "N": "A == (* c *) B"}, [], "in_import/N.tla:2:14: Unknown operator: `B'"),
    "comment": ({"M": "A == 1 (* (* *)"}, [], "comment/M.tla:2:8: this comment is never closed"),
    "cycle": (
        {"M": "EXTENDS N", "N": "EXTENDS M"},
        [],
        "cycle/N.tla:2:9: modules import each other in a cycle: M -> N -> M",
    ),
    "missing": (
        {"M": "EXTENDS Base"},
        [],
        "missing/M.tla:2:9: cannot find module Base. Add the tla_library that has Base.tla to `deps`",
    ),
    "community": (
        {"M": "LOCAL INSTANCE SequencesExt"},
        [],
        'add "@rules_formal//rules/lib:community_modules" to `deps`',
    ),
    "twins": (
        {"M": ""},
        ["//middle:lib", "//rival:lib"],
        "two different modules are named Base: base/Base.tla and rival/Base.tla",
    ),
}


@pytest.fixture(scope="module")
def built(shared):
    for name, (modules, deps, _) in BROKEN.items():
        shared.write(library(name, modules, deps=deps))
    shared.write(library("misnamed", {"M": ""}) | {"misnamed/M.tla": module("", "Other")})
    shared.write(library("junk_jar", {}, jars=["junk.jar"]) | {"junk_jar/junk.jar": "junk"})
    labels = [f"//{name}:lib" for name in [*BROKEN, "misnamed", "junk_jar"]]
    return shared.bazel("build", "--keep_going", *labels, check=False)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_library_fails_to_build(built, name):
    assert f"Parsing TLA+ library //{name}:lib failed" in built.output
    assert BROKEN[name][2] in built.output


def test_bad_files_are_named(built):
    assert "misnamed/M.tla:1:13: module Other must be in a file named Other.tla" in built.output
    assert "cannot read junk_jar/junk.jar as a jar" in built.output


def test_the_query_in_the_message_finds_the_missing_library(shared, built):
    query = built.output.split("This finds it: bazel query '")[1].split("'")[0]
    assert "//base:lib" in shared.bazel("query", query).stdout.split()


def test_a_checks_own_module_is_parsed_in_the_build(shared):
    shared.write(Case(CYCLE + "A == B", "").package("own"))
    assert "own/M.tla:10:6: Unknown operator" in shared.bazel("build", "//own:t", check=False).output


OVERRIDES = """package tlc2.overrides;
public class TLCOverrides implements ITLCOverrides {
    public Class<?>[] get() { return new Class<?>[] {TLCOverrides.class}; }
    @TLAPlusOperator(identifier = "Is", module = "Fast", warn = false)
    public static tlc2.value.IValue is(tlc2.value.IValue ignored) { return tlc2.value.impl.BoolValue.ValTrue; }
}
"""
TOO_NEW = """package tlc2.overrides;
public class TLCOverrides implements ITLCOverrides {
    public Class<?>[] get() { return new Class<?>[] {FromNewerTlc.class}; }
}
class FromNewerTlc {}
"""


def test_java_overrides(shared, tested, tmp_path):
    tools = BuiltCheck(shared, "proofs", "t")

    def overriding_jar(source):
        (tmp_path / "TLCOverrides.java").write_text(source)
        javac = [tools.java, "-m", "jdk.compiler/com.sun.tools.javac.Main", "-cp", tools.jar, "TLCOverrides.java"]
        subprocess.run(javac, cwd=tmp_path, check=True)
        compiled = (tmp_path / "TLCOverrides.class").read_bytes()
        return jar({"tlc2/overrides/TLCOverrides.class": compiled, "Fast.tla": module("Is(v) == FALSE", "Fast")})

    shared.write(library("fast", {}, jars=["fast.jar"]) | {"fast/fast.jar": overriding_jar(OVERRIDES)})
    shared.write(library("new", {}, jars=["new.jar"]) | {"new/new.jar": overriding_jar(TOO_NEW)})
    shared.write(library("own_fast", {"Fast": "Is(v) == v = 2\nSlow == TRUE"}))
    body = "EXTENDS Fast\nASSUME Is(1)"
    cases = {
        "overridden": Case(body, "passed", {"deps": ["//fast:lib"]}),
        "shadowed_override": Case(
            body, "incomplete", {"deps": ["//fast:lib", "//own_fast:lib"]}, raises=("module_replaced",)
        ),
        "shadowed_by_other_names": Case(
            "EXTENDS Fast\nASSUME Slow", "passed", {"deps": ["//fast:lib", "//own_fast:lib"]}
        ),
        "jar_for_newer_tlc": Case(body, "incomplete", {"deps": ["//new:lib"]}, ("built for another TLC",)),
    }
    outcomes = run_table(shared, cases)
    for name, case in cases.items():
        case.verify(outcomes, name)


def test_community_modules_give_tlc_1_7_only_their_definitions(workspace, tmp_path):
    """The jar stands in for the real one: its class would crash TLC, as the real ones crash TLC 1.7."""
    modules = {"SequencesExt.tla": module("Two == 2", "SequencesExt"), "CSV.tla": module("Read == TRUE", "CSV")}
    content = jar(modules | {"tlc2/overrides/TLCOverrides.class": "junk"})
    (tmp_path / "community.jar").write_bytes(content)
    url, digest = (tmp_path / "community.jar").as_uri(), hashlib.sha256(content).hexdigest()
    workspace.append("MODULE.bazel", 'formal = use_extension("@rules_formal//toolchains:extensions.bzl", "formal")')
    workspace.append("MODULE.bazel", f'formal.community_modules(urls = ["{url}"], sha256 = "{digest}")')
    deps = {"deps": ["@rules_formal//rules/lib:community_modules"]}
    cases = {
        "defined": Case("EXTENDS SequencesExt\nASSUME Two = 2", "passed", deps),
        "java_only": Case("EXTENDS CSV\nASSUME Read", "", deps),
        "json": Case("EXTENDS Json", ""),
        "two_in_one": Case("EXTENDS Later\n====\n---- MODULE Later ----", ""),
        "unicode": Case("ASSUME 1 ∈ {1}", ""),
    }
    outcomes = run_table(workspace, cases)
    cases["defined"].verify(outcomes, "defined")
    assert "java_only/M.tla:2:9: module CSV works only through Java code that needs TLC 1.8.0" in outcomes.output
    assert "json/M.tla:2:9: cannot find module Json. It comes with TLC 1.8.0" in outcomes.output
    assert "module Later imported in module M. Only TLC 1.8.0 finds" in outcomes.output
    assert "unicode/M.tla:2:10: this TLC cannot read `∈`" in outcomes.output
