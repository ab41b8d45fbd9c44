"""Which edits repeat a search. A search that is not repeated must be one whose result cannot have changed."""

import pytest

from tla_cases import LOADS, module, target, use_tlc_under_test

MODEL = r"""EXTENDS Used
(* A comment. *)
VARIABLE x \* Another.
Init == /\ x = 0
        /\ \/ "(* text *)" # ""
           \/ FALSE
Next == x' = Limit
Holds == x \in {0, Limit}"""
ALGORITHM = "(* --algorithm A { variable y = 1; \\* Starts at one.\n { Step: y := 2 } } *)"
CHECK = {"module": "M.tla", "config": "M.cfg", "deps": [":lib"], "data": ["input.txt"]}
FILES = {
    "M.tla": module(MODEL),
    "M.cfg": "\\* The cfg.\nINIT Init\nNEXT Next\nINVARIANT Holds\n",
    "Used.tla": module("Limit == 1 \\* The limit.", "Used"),
    "Unused.tla": module("Other == 1", "Unused"),
    "A.tla": module(ALGORITHM, "A"),
    "input.txt": "1",
    "BUILD.bazel": LOADS
    + target("tla_library", "lib", srcs=["M.tla", "Used.tla", "Unused.tla"])
    + target("pluscal_library", "algorithm", srcs=["A.tla"])
    + target("tla_check", "exact", **CHECK)
    + target("tla_check", "loose", ignore_layout=True, **CHECK)
    + target("tla_check", "pluscal", module="A.tla", deps=[":algorithm"]),
}
BOTH = {"exact", "loose"}

EDITS = {
    "block_comment": ("M.tla", "A comment.", "Longer (* and nested *), with é.", set()),
    "line_comment": ("M.tla", " \\* Another.", "", set()),
    "imported_comment": ("Used.tla", "The limit.", "Changed.", set()),
    "text_after_the_end": ("M.tla", "====\n", "====\nModified yesterday.\n", set()),
    "line_ends": ("M.tla", "\n", "\r\n", set()),
    "cfg_comment_and_layout": ("M.cfg", "\\* The cfg.\nINIT Init\n", "(* New\nlines. *)\n\nINIT   Init ", set()),
    "module_not_imported": ("Unused.tla", "Other == 1", "Other == 2\nMore == 3", set()),
    "comment_in_algorithm": ("A.tla", "Starts at one.", "Changed.", set()),
    "comment_line_added": ("M.tla", "(* A comment. *)", "(* Two\n   lines. *)\n\\* Three.", {"exact"}),
    "comment_line_removed": ("M.tla", "(* A comment. *)\n", "", {"exact"}),
    "code": ("M.tla", "x = 0", "x = 1", BOTH),
    "imported_code": ("Used.tla", "Limit == 1", "Limit == 2", BOTH),
    "comment_like_string": ("M.tla", "(* text *)", "(* test *)", BOTH),
    "column_of_a_list_item": ("M.tla", "           \\/ FALSE", "(* *)       \\/ FALSE", BOTH),
    "code_commented_out": ("M.tla", "           \\/ FALSE", "\\*         \\/ FALSE", BOTH),
    "cfg": ("M.cfg", "INVARIANT Holds", "", BOTH),
    "data": ("input.txt", "1", "2", BOTH),
    "algorithm": ("A.tla", "y := 2", "y := 3", {"pluscal"}),
    "workers": ("BUILD.bazel", "'exact',", "'exact', workers = 2,", {"exact"}),
    "timeout": ("BUILD.bazel", "'exact',", "'exact', timeout = 'long',", {"exact"}),
}


@pytest.fixture(scope="module")
def after_edits(module_workspace):
    """Each edit has a package of its own."""
    use_tlc_under_test(module_workspace)
    for name in EDITS:
        module_workspace.write({f"{name}/{path}": text for path, text in FILES.items()})
    targets = [label for name in EDITS for label in labels(name).values()]
    module_workspace.test(*targets, check=True)
    for name, (path, old, new, _) in EDITS.items():
        assert old in FILES[path]
        module_workspace.write({f"{name}/{path}": FILES[path].replace(old, new)})
    return module_workspace.test(*targets, check=True)


def labels(name):
    checks = ["pluscal"] if EDITS[name][0] == "A.tla" else BOTH
    return {check: f"//{name}:{check}" for check in checks}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_repeats_just_the_searches_that_it_can_affect(after_edits, name):
    assert {check for check, label in labels(name).items() if not after_edits[label].cached} == EDITS[name][3]


def test_without_layout_a_position_is_a_definition_and_an_excerpt(module_workspace, after_edits):
    module_workspace.write({"code/M.tla": FILES["M.tla"].replace("x' = Limit", "\n\n  x' = <<1>>[x]")})
    tested = module_workspace.test("//code:exact", "//code:loose")
    assert "code/M.tla:10:8: " in tested["//code:exact"].log
    assert "code/M.tla, in Next: `x' = <<1>>[x]`: " in tested["//code:loose"].log
    assert "M.tla:" not in tested["//code:loose"].log
