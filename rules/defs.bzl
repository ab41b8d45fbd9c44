"""Every rule of rules_formal. Each family also has a file of its own, such as `tla.bzl`."""

load(
    ":apalache.bzl",
    _apalache_check = "apalache_check",
    _apalache_check_test = "apalache_check_test",
)
load(
    ":binding.bzl",
    _dafny_binding = "dafny_binding",
    _dafny_binding_test = "dafny_binding_test",
    _p_binding = "p_binding",
    _p_binding_test = "p_binding_test",
    _quint_binding = "quint_binding",
    _quint_binding_test = "quint_binding_test",
    _source_set = "source_set",
    _tla_binding = "tla_binding",
    _tla_binding_test = "tla_binding_test",
)
load(
    ":dafny.bzl",
    _dafny_check = "dafny_check",
    _dafny_check_test = "dafny_check_test",
    _dafny_library = "dafny_library",
    _dafny_oracle = "dafny_oracle",
    _dafny_oracle_check = "dafny_oracle_check",
    _dafny_oracle_check_test = "dafny_oracle_check_test",
)
load(
    ":evidence.bzl",
    _formal_evidence = "formal_evidence",
    _formal_evidence_test = "formal_evidence_test",
    _formal_review = "formal_review",
    _tla_summary = "tla_summary",
)
load(
    ":fuzz.bzl",
    _tla_fuzz = "tla_fuzz",
    _tla_fuzz_test = "tla_fuzz_test",
    _tla_operator_library = "tla_operator_library",
)
load(
    ":instrumentation.bzl",
    _instrumented_sources = "instrumented_sources",
    _mutated_sources = "mutated_sources",
)
load(
    ":mutation.bzl",
    _tla_mutation_check = "tla_mutation_check",
    _tla_mutation_check_test = "tla_mutation_check_test",
)
load(
    ":p.bzl",
    _p_check = "p_check",
    _p_check_test = "p_check_test",
    _p_library = "p_library",
    _p_log_check = "p_log_check",
    _p_log_check_test = "p_log_check_test",
    _p_pex_check_test = "p_pex_check_test",
    _p_verifier_check_test = "p_verifier_check_test",
)
load(
    ":premises.bzl",
    _source_premise_check = "source_premise_check",
    _source_premise_check_test = "source_premise_check_test",
)
load(
    ":quint.bzl",
    _quint_check = "quint_check",
    _quint_library = "quint_library",
    _quint_model = "quint_model",
    _quint_runs_test = "quint_runs_test",
    _quint_simulate = "quint_simulate",
    _quint_simulate_test = "quint_simulate_test",
    _quint_test = "quint_test",
)
load(
    ":replay.bzl",
    _tla_replay_check = "tla_replay_check",
    _tla_replay_check_test = "tla_replay_check_test",
    _tla_traces = "tla_traces",
)
load(
    ":tla.bzl",
    _pluscal_library = "pluscal_library",
    _tla_check = "tla_check",
    _tla_check_test = "tla_check_test",
    _tla_format_test = "tla_format_test",
    _tla_library = "tla_library",
    _tla_matrix = "tla_matrix",
    _tla_simulate = "tla_simulate",
    _tla_simulate_test = "tla_simulate_test",
)
load(
    ":trace.bzl",
    _tla_trace_check = "tla_trace_check",
    _tla_trace_check_test = "tla_trace_check_test",
)

apalache_check = _apalache_check
apalache_check_test = _apalache_check_test
dafny_binding = _dafny_binding
dafny_binding_test = _dafny_binding_test
dafny_check = _dafny_check
dafny_check_test = _dafny_check_test
dafny_library = _dafny_library
dafny_oracle = _dafny_oracle
dafny_oracle_check = _dafny_oracle_check
dafny_oracle_check_test = _dafny_oracle_check_test
formal_evidence = _formal_evidence
formal_evidence_test = _formal_evidence_test
formal_review = _formal_review
instrumented_sources = _instrumented_sources
mutated_sources = _mutated_sources
p_binding = _p_binding
p_binding_test = _p_binding_test
p_check = _p_check
p_check_test = _p_check_test
p_library = _p_library
p_log_check = _p_log_check
p_log_check_test = _p_log_check_test
p_pex_check_test = _p_pex_check_test
p_verifier_check_test = _p_verifier_check_test
pluscal_library = _pluscal_library
quint_binding = _quint_binding
quint_binding_test = _quint_binding_test
quint_check = _quint_check
quint_library = _quint_library
quint_model = _quint_model
quint_runs_test = _quint_runs_test
quint_simulate = _quint_simulate
quint_simulate_test = _quint_simulate_test
quint_test = _quint_test
source_premise_check = _source_premise_check
source_premise_check_test = _source_premise_check_test
source_set = _source_set
tla_binding = _tla_binding
tla_binding_test = _tla_binding_test
tla_check = _tla_check
tla_check_test = _tla_check_test
tla_fuzz = _tla_fuzz
tla_fuzz_test = _tla_fuzz_test
tla_format_test = _tla_format_test
tla_library = _tla_library
tla_matrix = _tla_matrix
tla_mutation_check = _tla_mutation_check
tla_mutation_check_test = _tla_mutation_check_test
tla_operator_library = _tla_operator_library
tla_replay_check = _tla_replay_check
tla_replay_check_test = _tla_replay_check_test
tla_simulate = _tla_simulate
tla_simulate_test = _tla_simulate_test
tla_summary = _tla_summary
tla_trace_check = _tla_trace_check
tla_trace_check_test = _tla_trace_check_test
tla_traces = _tla_traces
