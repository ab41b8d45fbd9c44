"""The rules behind each macro, where defs.bzl does not export them under the macro's name with `_test`.

The macros set these themselves, so the reference leaves them out: `dafny_binding.binding`, `p_binding.binding`,
`tla_binding.binding`, `formal_review.decisions`, `formal_review.symbols`, `tla_summary.binding`, `tla_summary.decisions`,
`tla_summary.library`, `tla_summary.symbols`, `tla_traces.reachable`, `source_set.csharp_tools`, `mutated_sources.source_list`,
`tla_binding.hidden_names`, `tla_binding.omitted_names`, `dafny_binding.omitted_names`, `p_binding.omitted_names`,
`quint_binding.binding`, `quint_binding.omitted_names`, `quint_check.definitions`.
"""

load("//rules/private/dafny:dafny_oracle.bzl", "dafny_oracle")
load("//rules/private/evidence:review.bzl", "review", "summary")
load("//rules/private/quint:quint_model.bzl", _quint_model = "quint_model")
load("//rules/private/source:instrumented_sources.bzl", "instrumented_sources_rule")
load("//rules/private/source:library_binding.bzl", _dafny_binding = "dafny_binding", _p_binding = "p_binding", _quint_binding = "quint_binding")
load("//rules/private/source:mutated_sources.bzl", "mutated_sources_rule")
load("//rules/private/source:source_set.bzl", _source_set = "source_set")
load("//rules/private/source:tla_binding.bzl", _tla_binding = "tla_binding")
load("//rules/private/tla:tla_library.bzl", _pluscal_library = "pluscal_library", _tla_library = "tla_library")
load("//rules/private/tla:tla_operator_library.bzl", _tla_operator_library = "tla_operator_library")
load("//rules/private/tla:tla_traces.bzl", "tlc_traces")

dafny_binding = _dafny_binding
dafny_oracle_check = dafny_oracle
formal_review = review
instrumented_sources = instrumented_sources_rule
mutated_sources = mutated_sources_rule
p_binding = _p_binding
pluscal_library = _pluscal_library
quint_binding = _quint_binding
quint_check = _quint_model
quint_model = _quint_model
source_set = _source_set
tla_binding = _tla_binding
tla_library = _tla_library
tla_operator_library = _tla_operator_library
tla_summary = summary
tla_traces = tlc_traces
