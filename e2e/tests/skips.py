"""Fails unless e2e/allowed_skips.toml lists every skip in the output of Bazel, pytest and cargo.

python skips.py LOG COUNT, where COUNT is how many the runners' totals gave.
"""

import os
import re
import sys
import tomllib
from pathlib import Path

ALLOWED = Path(__file__).parents[1] / "allowed_skips.toml"
_COUNTED = [
    r"^SKIPPED \[(?P<count>\d+)\] \S+ (?P<skip>.*)$",
    r"^(?P<skip>@*//\S+) +SKIPPED$",
    r"^test (?P<skip>.+) \.\.\. ignored",
]
# A Rust test cannot skip itself once it runs, so it says this and passes.
_UNCOUNTED = r"\bskipped: (.*)$"


def complaints(log: str, count: int, allowed: str) -> list[str]:
    """`allowed` is the text of the list."""
    entries = [entry for entry in tomllib.loads(allowed)["skip"] if not os.getenv(entry.get("unless_set", ""))]
    found = [match.groupdict() for pattern in _COUNTED for match in re.finditer(pattern, log, re.M)]
    skips = {each["skip"] for each in found} | set(re.findall(_UNCOUNTED, log, re.M))
    problems = [f"{entry['matches']} has no reason" for entry in entries if not entry.get("reason", "").strip()]
    for skip in sorted(skips):
        if not any(re.fullmatch(entry["matches"], skip) for entry in entries):
            problems.append(f"this skip is not in e2e/{ALLOWED.name}: {skip}")
    if (named := sum(int(each.get("count", 1)) for each in found)) != count:
        problems.append(f"the runners count {count} skips, but name {named}")
    return problems


if __name__ == "__main__":
    output = Path(sys.argv[1]).read_text(errors="replace")
    sys.exit("\n".join(complaints(output, int(sys.argv[2]), ALLOWED.read_text())) or None)
