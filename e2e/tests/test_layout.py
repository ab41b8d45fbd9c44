"""Dependencies point one way, as docs/architecture.md draws them. This reads sources, and starts no Bazel."""

import graphlib
import re
import tomllib
from pathlib import Path

import pytest

from harness import REPO

TOOLS = REPO / "tools"
CRATES = {path.parent.name: path.parent for path in TOOLS.glob("*/*/Cargo.toml")}
FOLDERS_BELOW = {
    "base": set(),
    "tla": {"base"},
    "dafny": {"base"},
    "p": {"base"},
    "quint": {"base", "tla"},
    "source": {"base", "tla", "dafny", "p", "quint"},
    "evidence": {"base", "tla", "source"},
    "cli": {"base", "tla", "quint", "source", "evidence"},
}
# Within a folder: what each of these must not depend on, at any depth.
FORBIDDEN = {
    "apalache": {"tlc"},
    "tlc": {"apalache"},
    "source-index": {"link-table", "link-resolver"},
    "source-syntax": {"link-table", "link-resolver"},
    "source-instrument": {"link-resolver"},
    "source-premises": {"link-resolver"},
}


def dependencies(crate: str) -> set[str]:
    direct = tomllib.loads((CRATES[crate] / "Cargo.toml").read_text()).get("dependencies", {}).keys() & CRATES.keys()
    return direct.union(*map(dependencies, direct))


@pytest.mark.parametrize("crate", sorted(CRATES))
def test_a_crate_depends_only_on_libraries_below_it(crate):
    folder, below = CRATES[crate].parent.name, dependencies(crate)
    assert {CRATES[each].parent.name for each in below} <= FOLDERS_BELOW[folder] | {folder}
    assert not below & FORBIDDEN.get(crate, set())
    assert (CRATES[crate] / "src/main.rs").exists() == (crate.split("-")[0] == "formal")
    # The command line includes `formal toolchain`, which is also a program of its own.
    assert not [each for each in below if each.startswith("formal") and (crate, each) != ("formal", "formal-toolchain")]


def module_of(source: Path, root: Path) -> tuple[str, ...]:
    parts = source.relative_to(root).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts


def code_of(source: Path) -> str:
    """Without its comments and its tests."""
    return re.sub(r"//.*", "", re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", source.read_text())[0])


def mentions(module: tuple[str, ...], code: str) -> list[tuple[str, ...]]:
    paths = []
    for start, rest, group in re.findall(r"\b(crate::|(?:super::)+)((?:\w+::)*)(\{[^;]*\}|\w+)", code):
        base = () if start == "crate::" else module[: -start.count("super")]
        paths += [(*base, *rest.split("::")[:-1], name) for name in re.findall(r"\w+", group)]
    return paths


@pytest.mark.parametrize("crate", sorted(CRATES))
def test_the_files_of_a_crate_form_no_circle(crate):
    """A module and its own parts may use each other. Its siblings, with their parts, must not."""
    root = CRATES[crate] / "src"
    sources = {module_of(path, root): path for path in root.rglob("*.rs")}
    graph = graphlib.TopologicalSorter()
    for module, path in sources.items():
        for other in mentions(module, "" if "tests" in module else code_of(path)):
            fork = next((at for at, pair in enumerate(zip(module, other, strict=False)) if pair[0] != pair[1]), None)
            if fork is not None and other[: fork + 1] in sources:
                graph.add(module[: fork + 1], other[: fork + 1])
    assert len(list(graph.static_order())) <= len(sources)


def loads(directory: Path) -> set[str]:
    files = [*directory.rglob("*.bzl"), *directory.rglob("*BUILD*")]
    return {
        label
        for path in files
        for label in re.findall(r'^load\(\s*"(?:@rules_formal)?//([^"]+)"', path.read_text(), re.M)
    }


def test_toolchains_load_nothing_of_the_rules():
    assert not [label for label in loads(REPO / "toolchains") if not label.startswith("toolchains")]


@pytest.mark.parametrize("folder", ["common", "tla", "dafny", "p", "quint", "source", "evidence"])
def test_rules_load_only_what_is_below_them(folder):
    below = {"common", folder} | (set() if folder == "common" else FOLDERS_BELOW[folder])
    allowed = ("toolchains/shared:", *(f"rules/private/{each}:" for each in below))
    assert not [label for label in loads(REPO / "rules/private" / folder) if not label.startswith(allowed)]
