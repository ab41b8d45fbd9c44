"""The table in docs/languages.md is that of the languages which the tests run. This starts no Bazel."""

import re

import binding_cases
import premise_cases
import test_drivers
import test_instrumentation
import test_recorded_runs
from harness import REPO

NAMES = {
    "csharp": "C#",
    "cpp": "C++",
    "go": "Go",
    "java": "Java",
    "python": "Python",
    "rust": "Rust",
    "typescript": "TypeScript",
}
TESTED = {
    "Bindings": set(binding_cases.POOLS),
    "Recorders": {*test_instrumentation.SOURCES, *test_recorded_runs.BY_HAND},
    "Replay drivers": {language for language, _ in test_drivers.REPLAYED},
    "Oracle drivers": {language for language, _ in test_drivers.COMPARED},
    "Premises": set(premise_cases.EXTENSIONS),
}


def test_the_table_says_yes_to_just_what_is_tested():
    page = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", (REPO / "docs/languages.md").read_text())
    shown = [line.strip("| ").split(" | ") for line in page.splitlines() if line.startswith("| ")]
    rows = [
        [NAMES[language], *("Yes" if language in tested else "No" for tested in TESTED.values())]
        for language in set().union(*TESTED.values())
    ]
    assert shown == [["Language", *TESTED], *sorted(rows)]
