"""Rules that check recorded executions against a model."""

tla_trace_check = None
tla_trace_check_test = None
