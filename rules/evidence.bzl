"""Rules for reviews, method summaries and users' own tests."""

formal_evidence = None
formal_review = None
tla_summary = None
