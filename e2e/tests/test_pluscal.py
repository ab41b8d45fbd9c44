"""Translating PlusCal in the build, and keeping committed translations true."""

import re

import pytest

from tla_cases import LOADS, Case, module, run_table, target, use_tlc_under_test

ALGORITHM = """EXTENDS Naturals, TLC
(* --algorithm Steps {
\tvariables a = 0, b = 0, note = "text"; \\* größe ✓
    { First: a := a + 1;
      Second: assert a > 0; }
} *)
Small == a < 2
Broken == <<1>>[a + 1] = 1"""
BUILD = LOADS + target("tla_library", "lib", srcs=["M.tla"])
BUILD += target("tla_check", "t", module="M.tla", deps=[":lib"], invariants=["Small"])


def translated_in_build(body, verdict, says, **attributes):
    library = target("pluscal_library", "lib", srcs=["M.tla"])
    return Case(body, verdict, {"deps": [":lib"], **attributes}, says, build=library)


@pytest.fixture(scope="module")
def committed(module_workspace):
    """The module, with the translation that `.update` gives it."""
    use_tlc_under_test(module_workspace)
    module_workspace.write({"first/M.tla": module(ALGORITHM), "first/BUILD.bazel": BUILD})
    module_workspace.bazel("run", "//first:lib.update")
    return module_workspace.read("first/M.tla")


def edited(text, *replacements):
    for old, new in replacements:
        text, count = re.subn(old, lambda _, new=new: new, text)
        assert count, old
    return text


def cases(committed):
    def with_text(text, verdict, *says, **attributes):
        return Case("", verdict, {"invariants": ["Small"], **attributes}, says, files={"M.tla": text})

    stale = edited(committed, (r"a := a \+ 1", "a := a + 2"))
    by_older_translator = edited(
        committed,
        (r"BEGIN TRANSLATION.*", "BEGIN TRANSLATION"),
        (r"VARIABLES .*", "VARIABLES note, pc, b, a"),
        (r"vars == .*", "vars == << note, pc, b, a >>"),
        (r"UNCHANGED << b, note >>", "UNCHANGED << note, b >>"),
        (r"UNCHANGED << a, b, note >>", "a' = a /\\ UNCHANGED << b, note >>"),
        (r"Terminating == .*", ""),
        (r"\\/ Terminating", '\\/ (pc = "Done" /\\ UNCHANGED vars)'),
    )
    return {
        "in_build": translated_in_build(ALGORITHM, "passed", ("3 distinct states",), invariants=["Small"]),
        "over_stale_translation": translated_in_build(
            stale.split("\n", 1)[1].rsplit("====", 1)[0], "rejected", (), invariants=["Small"]
        ),
        "source_positions": translated_in_build(
            ALGORITHM, "incomplete", ("source_positions/M.tla:9:1",), invariants=["Broken"]
        ),
        "assertion": translated_in_build(
            ALGORITHM.replace("a > 0", "a > 1"),
            "rejected",
            ("line 6", "2. First  at assertion/M.tla:5:7"),
            expect="assertion",
        ),
        "fresh": with_text(committed, "passed"),
        "crlf": with_text(committed.replace("\n", "\r\n"), "passed"),
        "comment_above": with_text(committed.replace("EXTENDS", "\\* Moves the assertion.\nEXTENDS"), "passed"),
        "other_translator": with_text(by_older_translator, "passed"),
        "stale": with_text(
            stale, "incomplete", "stale/M.tla:8:1", "They differ in: First.", "bazel run //stale:t.update"
        ),
        "stale_control": with_text(stale, "incomplete", expect="invariant:Small"),
        "stale_initial_value": with_text(
            edited(committed, ("variables a = 0", "variables a = 5")), "incomplete", "Init"
        ),
        "stale_string": with_text(edited(committed, ('note = "text";', 'note = "size";')), "incomplete", "Init"),
        "stale_fairness": with_text(edited(committed, ("--algorithm", "--fair algorithm")), "incomplete", "Spec"),
        "stale_new_variable": with_text(edited(committed, ("variables a", "variables c = 1, a")), "incomplete", " c,"),
        "translation_edited": with_text(
            edited(committed, (r"a' = a \+ 1", "a' = 1")), "incomplete", "check_translation"
        ),
        "opted_out": with_text(stale, "passed", "was not compared", check_translation=False),
    }


def test_translations(module_workspace, committed, subtests):
    table = cases(committed)
    tested = run_table(module_workspace, table)
    for name, case in table.items():
        with subtests.test(name):
            case.verify(tested, name)


def test_update_repairs_a_stale_library_and_touches_nothing_else(module_workspace, committed):
    stale = "\ufeff" + edited(committed, (r"a := a \+ 1", "a := a + 2")).replace("\n", "\r\n")
    module_workspace.write({"repair/M.tla": stale, "repair/BUILD.bazel": BUILD})
    assert "bazel run //repair:lib.update" in module_workspace.test("//repair:t")["//repair:t"].log

    assert "repair/M.tla: translation updated" in module_workspace.bazel("run", "//repair:lib.update").output
    repaired = module_workspace.read("repair/M.tla")
    outside = re.compile("BEGIN TRANSLATION.*END TRANSLATION *", re.DOTALL)
    assert outside.sub("", repaired) == outside.sub("", stale)
    assert "\n" not in repaired.replace("\r\n", "")
    assert module_workspace.test("//repair:t")["//repair:t"].result["violations"] == [
        {"kind": "invariant", "name": "Small"}
    ]
    assert "already up to date" in module_workspace.bazel("run", "//repair:lib.update").output
    assert sorted(path.name for path in (module_workspace.root / "repair").iterdir()) == ["BUILD.bazel", "M.tla"]


def test_broken_pluscal_fails_the_build_though_sany_accepts_it(module_workspace, committed):
    broken = edited(committed, (r"a := a \+ 1", "a := "))
    build = (
        LOADS + target("tla_library", "lib", srcs=["M.tla"]) + target("pluscal_library", "translated", srcs=["M.tla"])
    )
    module_workspace.write({"broken/M.tla": broken, "broken/BUILD.bazel": build})
    for command in (("build", "//broken:lib"), ("build", "//broken:translated"), ("run", "//broken:lib.update")):
        done = module_workspace.bazel(*command, check=False)
        assert done.exit_code != 0
        assert re.search(r"broken/M.tla:5:\d+: PlusCal: Empty right-hand side", done.output)
    assert module_workspace.read("broken/M.tla") == broken
