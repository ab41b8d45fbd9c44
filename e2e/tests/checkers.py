"""Marks for tests that run a checker which the packages profile cannot get by itself.

pytestmark = checkers.needs("dafny")
"""

import os
from pathlib import Path

import pytest

from checkouts import pins


def _profile() -> str:
    """The one that bazelw uses."""
    cache = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache")
    remembered = Path(os.getenv("RULES_FORMAL_CACHE") or cache / "rules_formal") / "profile"
    return os.getenv("RULES_FORMAL_PROFILE") or (remembered.read_text().strip() if remembered.exists() else "upstream")


def why_missing(checker: str) -> str | None:
    """None if Bazel can get `checker`, which is "apalache", "dafny" or "p"."""
    if checker == "apalache" and (jar := os.getenv("RULES_FORMAL_APALACHE_JAR")):
        return "RULES_FORMAL_APALACHE_JAR is none" if jar == "none" else None
    [pin] = pins(checker, "upstream")
    mirror = os.getenv("RULES_FORMAL_MIRROR")
    if _profile() == "upstream" or (mirror and Path(mirror, pin["file"]).exists()):
        return None
    also = ", and RULES_FORMAL_APALACHE_JAR is not set" if checker == "apalache" else ""
    return f"{checker} is left out: RULES_FORMAL_MIRROR has no {pin['file']}{also}"


def needs(*checkers: str) -> pytest.MarkDecorator:
    """Skips a test, with the reason, unless Bazel can get them all."""
    reasons = [reason for checker in checkers if (reason := why_missing(checker))]
    return pytest.mark.skipif(bool(reasons), reason="; ".join(reasons))
