"""The manual says what the product does."""

import ast
import functools
import re
import runpy
import shlex
import subprocess

import pytest

import checkers
from doc_pages import PAGES, anchors, blocks, lacking, prose
from formal_cli import Formal
from harness import REPO

BLOCKS = [block for page in PAGES for block in blocks(page)]
# Other rule sets' rules, which snippets show beside ours.
FOREIGN = re.compile(r"\b((?:csharp|go|java|js|py|rust|sh)_(?:binary|library|test))\(")


def is_of_a_module_file(block):
    return re.search(r"^(bazel_dep\(|formal\.|register_toolchains\()", block.text, re.M)


@pytest.fixture(scope="module")
def formal(module_workspace):
    return Formal(module_workspace)


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!https://)([^)\s]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(REPO)}: {link}")
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (REPO / "README.md").read_text()
    assert [page.name for page in REPO.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_rule_reference_is_that_of_the_docstrings(module_workspace):
    target = "@rules_formal//docs/reference"
    module_workspace.bazel("build", target)
    first = module_workspace.bazel("cquery", "--output=files", target).stdout.splitlines()[0]
    rendered = runpy.run_path(REPO / "docs/reference/generate.py")["render"]((module_workspace.root / first).parent)
    assert rendered == (REPO / "docs/rules.md").read_text(), "run docs/reference/generate.py"


def test_bazel_loads_every_build_snippet(module_workspace):
    """That checks each rule's name, and its attributes' names, types and presence."""
    public = re.findall(r"^(\w+) = _", (REPO / "rules/defs.bzl").read_text(), re.M)
    snippets = [block for block in BLOCKS if block.language == "starlark" and not is_of_a_module_file(block)]
    module_workspace.write({"snippets/BUILD.bazel": "", "snippets/foreign.bzl": "def foreign(**_):\n    pass\n"})
    for block in snippets:
        needed = [name for name in public if f"{name}(" in block.text and f'"{name}"' not in block.text]
        loads = [f'load("@rules_formal//rules:defs.bzl", "{name}")\n' for name in needed]
        loads += [f'load("//snippets:foreign.bzl", {name} = "foreign")\n' for name in set(FOREIGN.findall(block.text))]
        package = "snippets/" + block.place.replace(":", "_line_")
        module_workspace.write({f"{package}/BUILD.bazel": "".join(loads) + block.text})
    found = module_workspace.bazel("query", "--noincompatible_disallow_empty_glob", "--keep_going", "//snippets/...")
    assert len({label.partition(":")[0] for label in found.stdout.split()}) > 20


def test_module_snippets_use_only_the_extensions_tags_and_their_attributes():
    reference = (REPO / "docs/rules.md").read_text()
    tags = dict(re.findall(r"^### `formal\.(\w+)`\n(.*?)(?=^###|\Z)", reference, re.M | re.S))
    calls = [
        (block.place, node)
        for block in BLOCKS
        if block.language == "starlark" and is_of_a_module_file(block)
        for node in ast.walk(ast.parse(block.text))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    ]
    assert calls
    for place, call in calls:
        for keyword in call.keywords:
            assert keyword.arg == "name" or f"| `{keyword.arg}` |" in tags[call.func.attr], f"{place}: {keyword.arg}"


def test_formal_has_every_command_and_flag_that_is_shown(formal):
    @functools.cache
    def help_of(*command):
        return formal(*command, "--help").stdout

    shown = [
        (page.name, line)
        for page in PAGES
        for line in re.findall(r"(?:(?:^|`|^\$ )formal|:formal --) ([a-z][^`#\n]*)", page.read_text(), re.M)
    ]
    assert len(shown) > 40
    for page, line in shown:
        command = ()
        for word in re.match(r"[a-z -]*", line).group().split():
            if "Commands:" not in help_of(*command) or word.startswith("-"):
                break
            assert f"\n  {word} " in help_of(*command), f"{page}: formal {line}"
            command += (word,)
        for flag in re.findall(r"(?<= )--[a-z-]+", line):
            assert re.search(rf"{flag}\b", help_of(*command)), f"{page}: formal {line}"


def test_bash_completes_commands_and_flags(formal):
    def complete(*words):
        call = f"COMP_WORDS=({' '.join(words)}) COMP_CWORD={len(words) - 1}; _formal formal {words[-1]} {words[-2]}"
        script = f'{formal("completions", "bash").stdout}\n{call}\necho "${{COMPREPLY[@]}}"'
        return subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert complete("formal", "re") == ["report", "review"]
    assert complete("formal", "init", "--a") == ["--agents"]


def how_to(page):
    marks = [checkers.needs(page.stem)] if page.stem in ("apalache", "dafny", "p") else []
    return pytest.param(page, marks=marks, id=page.stem)


@pytest.mark.parametrize("page", [how_to(page) for page in PAGES if "\n```console\n" in page.read_text()])
def test_each_command_prints_what_the_page_shows(module_workspace, formal, page):
    module_workspace.reset()
    # The README's model is the tutorial's.
    model = next(block for block in blocks(REPO / "docs/tutorial.md") if block.file == "Pool.tla")
    ran = []
    for block in [model, *blocks(REPO / page)]:
        if block.file and block.file != "MODULE.bazel":
            module_workspace.write({block.file: block.text})
        for program, command, shown in re.findall(r"^\$ (bazel|formal) (.*)\n((?:[^$].*\n)*)", block.text, re.M):
            words = shlex.split(command)
            ran.append(formal(*words) if program == "formal" else module_workspace.bazel(*words, check=not shown))
            assert lacking(shown, ran[-1].output) is None, block.place
    assert ran
