"""Rules for reviews, method summaries and users' own tests. docs/evidence.md is their manual."""

load("//rules/private/evidence:formal_evidence.bzl", _formal_evidence = "formal_evidence", _formal_evidence_test = "formal_evidence_test")
load("//rules/private/evidence:review_macros.bzl", _formal_review = "formal_review", _tla_summary = "tla_summary")

formal_evidence = _formal_evidence
formal_evidence_test = _formal_evidence_test
formal_review = _formal_review
tla_summary = _tla_summary
