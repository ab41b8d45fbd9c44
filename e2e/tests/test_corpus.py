"""Public models, unchanged, give their published verdicts and state counts."""

import json
import subprocess
from pathlib import Path

import pytest

from direct import BuiltCheck
from harness import REPO, raises
from tla_cases import LOADS, target, use_tlc_under_test

EXPECTED = REPO.parent / "shared" / "corpus" / "tla-examples" / "expected.json"
# Without the corpus, one row stands for all, and is reported as skipped.
ROWS = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else [{"config": "corpus"}]

# These check liveness under a constraint that cuts steps, so their published passes say less than they seem to.
UNDER_CONSTRAINT = ["Disruptor_MPMC_liveliness", "Disruptor_SPMC", "MCAlternatingBit", "MCInnerSequential"]
# Echo prints, and the others have only assumptions.
LEFT_TO_TLC = ["MCEcho", "PrintValues", "SimpleMath", "Stones"]


def label(row):
    config = Path(row["config"])
    return f"//{config.parent}:{config.stem}"


@pytest.fixture(scope="module")
def models(module_workspace, corpus):
    """A package for each directory, with a library of all its modules."""
    use_tlc_under_test(module_workspace)
    for directory in {path.parent for path in corpus.rglob("*.tla")}:
        package = directory.relative_to(corpus)
        build = LOADS + 'tla_library(name = "modules", srcs = glob(["*.tla"]))\n'
        for row in (row for row in ROWS if Path(row["config"]).parent == package):
            files = {key: Path(row[key]).name for key in ("module", "config")}
            published = {key: row[key] for key in ("expect", "distinct_states") if key in row}
            if Path(row["config"]).stem in UNDER_CONSTRAINT:
                published["accept"] = {"liveness_under_constraint": "It is published this way."}
            for suffix, engine in [("", "tlc"), (".compiled", "compiled")]:
                name = Path(row["config"]).stem + suffix
                build += target("tla_check", name, deps=[":modules"], engine=engine, **files, **published)
        module_workspace.write({f"{package}/{path.name}": path.read_bytes() for path in directory.glob("*.*")})
        module_workspace.write({f"{package}/BUILD.bazel": build})
    return module_workspace


@pytest.fixture(scope="module")
def tested(models):
    return models.test(*(label(row) + suffix for row in ROWS for suffix in ("", ".compiled")))


@pytest.mark.parametrize("suffix", ["", ".compiled"])
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["config"])
def test_published_result(tested, row, suffix):
    outcome = tested[label(row) + suffix]
    is_compiled = bool(suffix) and Path(row["config"]).stem not in LEFT_TO_TLC
    assert (outcome.result.get("engine", {}).get("name") == "compiled") == is_compiled, outcome.log
    assert outcome.status == "PASSED", tested.output
    assert outcome.result["verdict"] == ("passed" if row["expect"] == "pass" else "rejected")
    assert raises(outcome.result, "liveness_under_constraint") == (Path(row["config"]).stem in UNDER_CONSTRAINT)
    if "distinct_states" in row:
        assert outcome.result["metrics"]["distinct_states"] == row["distinct_states"]


TRICKY = r"""Prose with "a quote, (* an opening and ---- dashes.
------------ MODULE Tricky ------------
EXTENDS Naturals (* nested (* twice "*) \* *) , Sequences
a // b == a
A == /\ TRUE (* 𝔸 é *) /\ "(* no comment \" \\* *)" # ""
(*→tab *)→/\ \/ TRUE \* (* not opened
→→   \/\* right after the operator
→→      FALSE
B == 1 //\* another
  (*)*) 2 (**) + 3
(* ==== *) ---- MODULE Inner ---- (* ---- MODULE Not ---- *)
C == 1
====
D == 2 \* ====
=======================================
(* Never closed, and ---- MODULE Second ----
E == "(*" \* gone
====
""".replace("→", "\t")


def test_removing_comments_leaves_sanys_tree_the_same(models, tested, corpus, tmp_path):
    """Kinds, text, lines and columns. Without layout, all but the lines."""
    models.write(
        {
            "tricky/Tricky.tla": TRICKY,
            "tricky/BUILD.bazel": LOADS + target("tla_library", "modules", srcs=["Tricky.tla"]),
        }
    )
    packages = [
        str(path.parent.relative_to(models.root))
        for path in models.root.glob("**/BUILD.bazel")
        if any(path.parent.glob("*.tla"))
    ]
    models.bazel("build", *(f"//{package}:modules" for package in packages))
    triples = []
    for package in packages:
        for parsed in json.loads((models.root / "bazel-bin" / package / "modules.parsed.json").read_text())["modules"]:
            path, code = parsed["source"]["path"], parsed["source"]["code"]
            stripped, squeezed = tmp_path / f"{len(triples)}.stripped", tmp_path / f"{len(triples)}.squeezed"
            stripped.write_text(code)
            squeezed.write_text("".join(line + "\n" for line in code.split("\n") if line))
            triples.append((models.root / path, stripped, squeezed))
    assert len(triples) == len(list(corpus.rglob("*.tla"))) + 1

    tools = BuiltCheck(models, "DieHard", "DieHard")
    files = [file for triple in triples for file in triple]
    command = [
        tools.java,
        "-Dfile.encoding=UTF-8",
        "-cp",
        tools.jar,
        Path(__file__).with_name("SyntaxTree.java"),
        *files,
    ]
    trees = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.split("TREE\n")[1:]
    assert len(trees) == len(files)

    def without_lines(tree):
        return [node.split(" ", 1)[1] for node in tree.splitlines()]

    for (source, *_), original, stripped, squeezed in zip(triples, trees[::3], trees[1::3], trees[2::3], strict=True):
        assert len(original.splitlines()) > 10, source
        assert stripped == original, source
        assert without_lines(squeezed) == without_lines(original), source
    assert (
        sum(stripped.read_text() != source.read_text(errors="replace") for source, stripped, _ in triples)
        > len(triples) / 2
    )
