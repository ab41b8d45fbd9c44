"""The step of tools/test-all that refuses skips."""

from skips import ALLOWED, complaints

LOG = """\
//examples/apalache:bounded                                  SKIPPED
SKIPPED [3] e2e/tests/test_p.py:171: RULES_FORMAL_TEST_PEX does not name a jar of PEx
"""


def test_listed_skips_pass():
    assert complaints(LOG, 4, ALLOWED.read_text()) == []


def test_a_checkout_without_a_mirror_may_leave_out_dafny_and_p(monkeypatch):
    monkeypatch.delenv("RULES_FORMAL_MIRROR", raising=False)
    assert complaints("//examples/p:bank  SKIPPED", 1, ALLOWED.read_text()) == []


def test_each_runners_other_skips_are_named(monkeypatch):
    monkeypatch.setenv("RULES_FORMAL_MIRROR", "mirror")
    more = """\
//examples/p:bank                                            SKIPPED
SKIPPED [2] e2e/tests/test_trace_page.py:98: Chromium is not on PATH
test slow::search ... ignored, too slow
test judge ... skipped: no fixtures
"""
    named = [problem.partition(": ")[2] for problem in complaints(LOG + more, 8, ALLOWED.read_text())]
    assert named == ["//examples/p:bank", "Chromium is not on PATH", "no fixtures", "slow::search"]


def test_a_skip_that_is_counted_but_not_named_fails():
    assert complaints(LOG, 5, ALLOWED.read_text()) == ["the runners count 5 skips, but name 4"]


def test_an_entry_needs_a_reason():
    assert complaints("", 0, '[[skip]]\nmatches = "x"') == ["x has no reason"]
